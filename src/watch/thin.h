/* Drops most of the old events of a run that is still growing, so that its memory is bounded.
 *
 * What stays is the start-up, the recent past in full, and between them short stretches around the low points of the
 * heap and of metaspace, which is what a slow leak is judged by. A MARKER_GAP stands for each stretch that went, so the
 * model treats the result as it does any log with files missing. */
#ifndef GCWHY_WATCH_THIN_H
#define GCWHY_WATCH_THIN_H

#include "parse/builder.h"

/* Until a run has this many events, nothing is dropped. An event takes about 300 bytes. */
enum { THIN_MOST_EVENTS = 24000 };

bool thin_is_due(const struct run *growing);

/* `finished` is a finished copy of the builder's run. */
void thin(struct builder *builder, const struct run *finished);

void thin_to_last_event(struct builder *builder);

#endif

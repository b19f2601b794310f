/* What can be worked out only from a whole run, whichever format it came in. */
#ifndef GCWHY_TIMELINE_FINISH_H
#define GCWHY_TIMELINE_FINISH_H

#include "timeline/run.h"

/* Drops repeated lines, merges nested pauses, links the ends of cycles to their starts, numbers collections, and
 * settles the facts about the JVM. `user_flags` may be NULL. Afterwards the run is as run.h and event.h describe it,
 * but for its window. */
void run_finish(struct run *run, const struct jvm_flags *user_flags);

#endif

/* Committed metaspace sizes for a log that has none, from a jstat dump of the same JVM. */
#ifndef GCWHY_TIMELINE_BORROW_H
#define GCWHY_TIMELINE_BORROW_H

#include "timeline/run.h"

/* jstat shows the sizes as of the last collection, so each row that follows a new one gives that pause its "after"
 * sizes. Both runs are finished. Returns false, and changes nothing, if the dump does not fit the log. */
bool run_borrow_metaspace(struct run *log, const struct run *dump);

#endif

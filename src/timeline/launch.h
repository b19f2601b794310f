/* Whether a run without a header starts where its JVM did. */
#ifndef GCWHY_TIMELINE_LAUNCH_H
#define GCWHY_TIMELINE_LAUNCH_H

#include "timeline/run.h"

/* Sets `from_launch` if nothing was collected before the run's first event. This is for a joined run whose collections
 * have not been numbered yet: a mere part of a log can start with the first collection and still follow a header. */
void launch_infer(struct run *run);

#endif

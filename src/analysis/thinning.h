/* Which events of a long run are charted. */
#ifndef GCWHY_ANALYSIS_THINNING_H
#define GCWHY_ANALYSIS_THINNING_H

#include "timeline/run.h"

/* Returns NULL if the window has at most `most_pauses` pauses and twice as many events. Otherwise returns a flag for
 * each of its events, which the caller frees, and sets it for under half of `most_pauses`: the longest of all, the
 * markers, and in each short stretch the longest pause and the lowest and highest heap, so that no spike is lost. */
bool *thinning_choose(const struct run *run, size_t most_pauses);

/* The value that at most `most` of the values exceed. Reorders them. */
double thinning_cutoff(double *values, size_t count, size_t most);

#endif

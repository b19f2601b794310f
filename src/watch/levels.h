/* The live set and the heap's floors of a thinned run. They rest on a sample of its low points, so they get bounds that
 * hold what the whole run would give. */
#ifndef GCWHY_WATCH_LEVELS_H
#define GCWHY_WATCH_LEVELS_H

#include "analysis/analysis.h"

/* The gaps are the events at which thinning first and last left something out. */
void levels_widen(struct analysis *analysis, size_t first_gap, size_t last_gap);

#endif

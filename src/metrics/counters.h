/* What happened between two jstat rows, by what their columns mean under the run's collector. */
#ifndef GCWHY_METRICS_COUNTERS_H
#define GCWHY_METRICS_COUNTERS_H

#include "timeline/run.h"

/* The best values, as the metrics of the same names have them; NAN where unknown. */
struct counted {
    double pause_count, pause_ms, young_gc_count, full_gc_count;
};

struct counted counters_between(const struct run *run, const struct counters *first, const struct counters *last);

#endif

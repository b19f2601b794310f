/* What collections cost on a run's machine: fitted on its pauses, and carried over to another collector. */
#ifndef GCWHY_MODEL_HEAP_COSTS_H
#define GCWHY_MODEL_HEAP_COSTS_H

#include "model/heap/demand.h"
#include "timeline/run.h"

/* A zeroed one has no samples. */
struct cost_samples {
    struct young_samples young;
    struct line_fit full, cycles; /* milliseconds against the live set */
    double minor_cycles, minor_cycle_ms;
    double paused_cycles, cycle_pause_ms;
};

/* What a Full GC works through, in live bytes. */
double costs_full_work_bytes(double before_bytes, double live_bytes);

/* `starts_warm` is the demand's. */
struct heap_costs costs_fit(const struct cost_samples *samples, const struct run *run, bool starts_warm);

struct heap_costs costs_carried_over(const struct heap_costs *costs, enum collector from, enum collector to);

#endif

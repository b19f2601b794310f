/* What collections cost on a run's machine: fitted on its pauses, and carried over to another collector. */
#ifndef GCWHY_MODEL_HEAP_COSTS_H
#define GCWHY_MODEL_HEAP_COSTS_H

#include "model/heap/demand.h"
#include "timeline/run.h"

/* Each line is of milliseconds against bytes. A zeroed one has no samples. */
struct cost_samples {
    struct line_fit young; /* against the bytes copied */
    double untouched_bytes,
        untouched_by_copied; /* promoted to unused memory: its sum, and that of its products with the bytes copied */
    double touching_bytes, touching_ms; /* the same sum, and the time, of the pauses that did mostly that */
    struct line_fit full, cycles;       /* against the live set */
    double minor_cycles, minor_cycle_ms;
    double paused_cycles, cycle_pause_ms;
};

void costs_add_young(struct cost_samples *samples, double copied_bytes, double untouched_bytes, double ms);

/* What is known before any pause is read. */
struct heap_costs costs_of_machine(const struct run *run, bool starts_warm);

void costs_fit(const struct cost_samples *samples, enum collector collector, struct heap_costs *costs);

struct heap_costs costs_carried_over(const struct heap_costs *costs, enum collector from, enum collector to);

#endif

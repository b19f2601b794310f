/* A run's demand on the heap, played against a collector's policy. */
#ifndef GCWHY_MODEL_HEAP_SIMULATION_H
#define GCWHY_MODEL_HEAP_SIMULATION_H

#include "model/heap/lifetimes.h"

/* One reading of a demand that is not known exactly. */
struct heap_reading {
    const struct lifetimes *lifetimes;
    double live_shift;      /* -1 for the least that can have been live, 0 for the best guess, 1 for the most */
    double load_scale;      /* of what survives a young GC, and of a concurrent collector's allocation rate */
    double most_live_bytes; /* the live set is cut off here; INFINITY for no limit */
};

struct heap_outcome {
    double tallies[TALLY_COUNT];
    double young_max_ms, full_max_ms;
    double eden_bytes, old_bytes;        /* at the end; `old_bytes` is NAN where old has no size of its own */
    double old_collections[MOST_PHASES]; /* in each phase */
};

bool heap_has_policy(enum collector collector);

/* It takes time in proportion to the phases, and not to the collections. `costs` are the collector's. */
void heap_simulate(const struct heap_demand *demand, const struct heap_costs *costs,
                   const struct heap_settings *settings, struct heap_reading reading, struct heap_outcome *outcome);

/* The most live data that a heap holds before the JVM dies: surely `low`, and surely not `high`. */
struct estimate heap_capacity_bytes(const struct heap_demand *demand, const struct heap_settings *settings);

#endif

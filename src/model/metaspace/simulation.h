/* A run's demand for metaspace, played against a policy. */
#ifndef GCWHY_MODEL_METASPACE_SIMULATION_H
#define GCWHY_MODEL_METASPACE_SIMULATION_H

#include "model/metaspace/metaspace.h"

enum live_curve { LIVE_BEST, LIVE_LOW, LIVE_HIGH };

/* One reading of a demand that is not known exactly. */
struct demand_reading {
    enum live_curve live;
    double scale;        /* of all sizes */
    double unseen_share; /* how much of the demand's `unseen_bytes` was loaded */
};

struct metaspace_simulated {
    double gcs, full_gcs, cycles; /* in the run's window; `gcs` leaves out last resorts */
    double peak_bytes;
    bool cut_short; /* it ran out of memory, or collected too often to follow */
};

/* From `time_ns` on the run's clock, the threshold would have been `threshold_bytes`. */
struct predicted_threshold {
    int64_t time_ns;
    double threshold_bytes;
    bool hit; /* a metadata GC led to it */
};

typedef ARRAY(struct predicted_threshold) predicted_staircase;

/* Adds the thresholds to `staircase` unless that is NULL. */
struct metaspace_simulated metaspace_simulate(const struct run *run, const struct traits *traits,
                                              const struct metaspace_demand *demand,
                                              const struct metaspace_policy *policy, struct demand_reading reading,
                                              predicted_staircase *staircase);

/* So many collections that unload classes, evenly spaced from the end of the slice before to `to_ns`. */
struct collection_slice {
    int64_t to_ns;
    double count;
};

/* The heap's side of a what-if: the collector, and the Full GCs and cycles that the heap itself would ask for. */
struct heap_collections {
    const struct traits *traits;
    const struct collection_slice *slices; /* in time order, for the whole run */
    size_t slice_count;
};

/* The demand with those collections in place of the ones that the run's own heap asked for. Free its points. */
struct metaspace_demand metaspace_demand_beside(const struct metaspace_demand *demand,
                                                const struct heap_collections *heap);

#endif

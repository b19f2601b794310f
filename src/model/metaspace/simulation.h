/* A run's demand for metaspace, played against a policy. Private to the metaspace what-if. */
#ifndef GCWHY_MODEL_METASPACE_SIMULATION_H
#define GCWHY_MODEL_METASPACE_SIMULATION_H

#include "model/whatif/metaspace.h"

enum live_curve { LIVE_BEST, LIVE_LOW, LIVE_HIGH };

/* One reading of a demand that is not known exactly. */
struct reading {
    enum live_curve live;
    double scale;        /* of all sizes */
    double unseen_share; /* how much of the demand's `unseen_bytes` was loaded */
};

struct simulated {
    double gcs, full_gcs, cycles; /* in the run's window; `gcs` leaves out last resorts */
    double peak_bytes;
    bool cut_short; /* it ran out of memory, or collected too often to follow */
};

/* Adds the thresholds to `whatif`'s staircase unless that is NULL. */
struct simulated metaspace_simulate(const struct run *run, const struct metaspace_demand *demand,
                                    const struct metaspace_policy *policy, struct reading reading,
                                    struct metaspace_whatif *whatif);

#endif

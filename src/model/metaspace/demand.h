/* What the application asked of metaspace, apart from how the JVM answered: the input of a what-if.
 *
 * Sizes are the committed bytes that the classes would take if they were packed as tightly as when metaspace is full.
 */
#ifndef GCWHY_MODEL_METASPACE_DEMAND_H
#define GCWHY_MODEL_METASPACE_DEMAND_H

#include <stdint.h>

#include "base/array.h"

enum demand_flag {
    DEMAND_UNLOADED = 1 << 0,   /* a collection unloaded classes here */
    DEMAND_FORCED = 1 << 1,     /* and metaspace did not ask for it, so it would happen under any flags */
    DEMAND_RECOMPUTED = 1 << 2, /* and it recomputed the threshold */
    DEMAND_PROVEN = 1 << 3,     /* and the input shows that what it left was reachable */
    DEMAND_REQUESTED = 1 << 4,  /* and the heap did not ask for it either, but System.gc() or a tool */
};

struct demand_point {
    double loaded_bytes; /* all that has been loaded so far: the axis on which a what-if runs */
    int64_t time_ns;
    float live_bytes, live_low_bytes, live_high_bytes; /* what a collection here would leave */
    /* From the nearest collection. */
    float retained_share; /* of the memory that it frees, what stays committed */
    float creep_bytes;    /* loaded between the hit and the unloading */
    uint8_t flags;        /* enum demand_flag */
};

struct metaspace_demand {
    ARRAY(struct demand_point) points;
    double start_threshold_bytes; /* NAN if the run is seen from launch, where it is MetaspaceSize */
    double unseen_bytes;          /* at most this much more was loaded after the last point */
    double final_slope;           /* the share of it that is taken to stay live */
    double uncertainty;           /* of `loaded_bytes`, as a share of it */
    double held_bytes;            /* the most that a collection left and that soft references do not explain */
    double startup_bytes;         /* what a start-up loaded, where nothing shows that any class died; otherwise 0 */
    double class_share;           /* of the class space in committed metaspace; NAN if unknown */
    double peak_bytes;            /* committed; NAN if unknown */
    bool has_sizes;               /* otherwise it is only what the hits imply, if nothing was unloaded */
    bool died;                    /* of a metaspace OutOfMemoryError, so the demand is cut short */
    bool concurrent;
};

#endif

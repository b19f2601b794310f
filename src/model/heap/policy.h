/* HotSpot's sizing of a heap with a young and an old generation: Serial, Parallel and CMS. The replay and the what-if
 * both use these. Sizes are bytes, and an unknown (NAN) size gives an unknown result or a false test. */
#ifndef GCWHY_MODEL_HEAP_POLICY_H
#define GCWHY_MODEL_HEAP_POLICY_H

#include "jvm/traits.h"

enum { DEFAULT_NEW_RATIO = 2, DEFAULT_MIN_HEAP_FREE_PCT = 40 };

/* How a heap is divided. */
struct heap_split {
    double young_bytes;    /* -Xmn, which beats the ratio; NAN if it is not set */
    double new_ratio;      /* old / young */
    double survivor_ratio; /* eden / one survivor */
};

struct heap_geometry {
    double young_bytes, eden_bytes, survivor_bytes, old_bytes;
};

struct heap_geometry heap_geometry(const struct traits *traits, double heap_bytes, struct heap_split split);

/* What Serial grows old to after a Full GC that left this much in it. */
double heap_grown_old_bytes(double used_bytes, double min_free_pct);

/* The JVM's forecast of the next promotion: a decaying average plus three times its deviation. Start it zeroed. */
struct promotion_average {
    double average_bytes, deviation_bytes;
    unsigned count;
};

void promotion_sample(struct promotion_average *average, const struct traits *traits, double promoted_bytes);

static inline double promotion_padded_bytes(const struct promotion_average *average)
{
    return average->average_bytes + 3 * average->deviation_bytes;
}

/* What old must have free for a young GC to be tried. With less, the JVM runs a Full GC instead. */
static inline double promotion_need_bytes(double padded_bytes, double young_used_bytes)
{
    return young_used_bytes < padded_bytes ? young_used_bytes : padded_bytes;
}

#endif

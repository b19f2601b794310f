/* Garbage that outlives a collection. An object with a finalizer, and all that it points to, needs a second one. So
 * does what a dead old object keeps alive in young, and what dies while a cycle marks. There is the more of it the more
 * has come into the heap since the collection before, so a larger heap seems to have a larger live set. */
#ifndef GCWHY_MODEL_HEAP_LINGERING_H
#define GCWHY_MODEL_HEAP_LINGERING_H

#include "base/array.h"

/* A collection that covered the whole heap. */
struct live_reading {
    double clock_bytes;
    double kept_bytes, least_kept_bytes; /* what it took for live: the best guess, and the lower bound */
    double fresh_bytes;                  /* what had come into the part that it measures since the reading before */
    double turnover_bytes;               /* those of them by which it did not keep more than that one */
    bool is_low_point;                   /* it shows only what a cycle left; the others count what is reachable */
};

typedef ARRAY(struct live_reading) live_readings;

/* The shares of the fresh bytes that linger. */
struct lingering {
    double full_share, most_full_share; /* after a Full GC: the best guess, and the upper bound */
    double cycle_share;                 /* after a cycle of G1 or CMS, as a share of the turnover */
    double steady_bytes;                /* ZGC: a live set that its cycles agree on; otherwise 0 */
};

struct lingering lingering_of(const live_readings *readings, bool evacuates_concurrently);

/* The best guess at the garbage among what a reading kept. */
double lingering_bytes(const struct lingering *lingering, const struct live_reading *reading);

/* What was live even if as much lingered as can have. */
double lingering_proven_bytes(const struct lingering *lingering, const struct live_reading *reading);

#endif

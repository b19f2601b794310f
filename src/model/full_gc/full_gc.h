/* Why each Full GC, degenerated GC and ZGC stall happened. */
#ifndef GCWHY_MODEL_FULL_GC_FULL_GC_H
#define GCWHY_MODEL_FULL_GC_FULL_GC_H

#include "timeline/run.h"

enum gc_reason {
    REASON_UNEXPLAINED,
    REASON_METASPACE_THRESHOLD,
    REASON_METASPACE_CAP,
    REASON_CLASS_SPACE,
    REASON_METASPACE_LIMIT, /* one of the last two, and the input does not show which */
    REASON_PERMGEN_FULL,
    REASON_OLD_FULL,           /* the old generation had no room for what had to go there */
    REASON_PROMOTION_FORECAST, /* Serial, Parallel, CMS: the next promotion was expected not to fit */
    REASON_PROMOTION_FAILURE,
    REASON_HEAP_GROWTH,      /* the committed heap was full but could grow: a higher -Xms removes it */
    REASON_LARGE_ALLOCATION, /* Serial, Parallel, CMS: one object fitted neither eden nor old */
    REASON_HEAP_FULL,        /* live objects fill the whole heap */
    REASON_EVACUATION_FAILURE,
    REASON_HUMONGOUS_ALLOCATION,
    REASON_CONCURRENT_MODE_FAILURE,
    REASON_ALLOCATION_OUTRAN_GC, /* G1, ZGC, Shenandoah: memory ran out before the concurrent cycle freed any */
    REASON_DEGENERATED_FAILED,   /* Shenandoah: degenerated GCs did not help */
    REASON_NO_ROOM,              /* one of the heap's reasons above, and the input does not show which */
    REASON_EXPLICIT,
    REASON_TOOL,
    REASON_REQUESTED, /* one of the last two: the log names no cause, but nothing was short */
    REASON_PERIODIC,
    REASON_CODE_CACHE,
    REASON_COUNT
};

enum reason_family { FAMILY_NONE, FAMILY_METASPACE, FAMILY_HEAP, FAMILY_REQUESTED, FAMILY_OTHER };

struct reason_info {
    const char *id; /* "metaspace-threshold" */
    enum reason_family family;
};

const struct reason_info *reason_info(enum gc_reason reason);

/* The reason that a logged cause gives by itself, as System.gc() does; otherwise REASON_UNEXPLAINED. */
enum gc_reason reason_of_cause(unsigned cause);

static const uint32_t NO_EVENT = UINT32_MAX;

struct full_gc {
    uint32_t event;      /* index of its EVENT_FULL, EVENT_DEGENERATED or EVENT_STALL, or of the sample after it */
    uint32_t count;      /* 1, or the Full GCs that the counters prove since the sample before */
    uint32_t open_cycle; /* the event that opened the concurrent cycle which was running; or NO_EVENT */
    uint32_t degenerated_before; /* degenerated GCs in a row before it */
    enum gc_reason reason;
    bool after_young_gc;    /* a young GC came first in the same stop */
    bool is_retry;          /* the Full GC just before it had freed too little for the same allocation */
    bool lacks_generations; /* the log gives only the sizes of the whole heap */
    bool fragmented;        /* a promotion failed although old had room for all that young held */
    bool disagrees;         /* by the replayed promotion forecast, the JVM would not have run it */
    double timer_period_s;  /* of the timer that a call of System.gc() was deduced from; otherwise 0 */
    double duration_ms;     /* the pause or the wait; between samples, its share of their difference */

    /* The sizes behind the reason, as the stop began or at the sample before. Each is NAN where it is not known. */
    double heap_capacity_bytes;  /* what the heap can hold */
    double heap_committed_bytes; /* only where the log lacks the generations */
    double live_bytes;
    double young_used_bytes, eden_free_bytes;
    double old_committed_bytes, old_free_bytes, old_used_pct;
    double old_room_bytes;    /* what the JVM counts as free for a promotion, which may include uncommitted space */
    double forecast_bytes;    /* the promotion that it expected */
    double shrunk_from_bytes; /* the size, of old or else of the heap, that adaptive sizing gave up and that had room */
    double permgen_committed_bytes;
    double old_committed_after_bytes, old_used_after_bytes;
};

typedef ARRAY(struct full_gc) full_gc_list;

/* Rows are in time order, and only those in the run's window are kept. */
struct full_gc_replay {
    full_gc_list full, degenerated, stalls;
    size_t count_by_reason[REASON_COUNT]; /* of `full`: sums of `count` */
    double ms_by_reason[REASON_COUNT];    /* of `full`: sums of `duration_ms` */
    size_t disagreement_count;            /* of `full`: those that `disagrees` marks */
};

void full_gc_replay_free(struct full_gc_replay *replay);

#endif

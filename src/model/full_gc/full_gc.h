/* Why each Full GC, degenerated GC and ZGC stall happened. */
#ifndef GCWHY_MODEL_FULL_GC_FULL_GC_H
#define GCWHY_MODEL_FULL_GC_FULL_GC_H

#include "base/text.h"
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
    REASON_EXPLICIT,
    REASON_TOOL,
    REASON_PERIODIC,
    REASON_CODE_CACHE,
    REASON_COUNT
};

enum reason_family { FAMILY_NONE, FAMILY_METASPACE, FAMILY_HEAP, FAMILY_REQUESTED, FAMILY_OTHER };

struct reason_info {
    const char *id;    /* "metaspace-threshold" */
    const char *title; /* "metaspace reached its threshold": lower case, and fit to follow a count */
    enum reason_family family;
};

const struct reason_info *reason_info(enum gc_reason reason);

struct full_gc {
    uint32_t event;    /* index of its EVENT_FULL, EVENT_DEGENERATED or EVENT_STALL, or of the jstat row after it */
    uint32_t count;    /* 1, or the Full GCs that jstat's counters prove since the row before */
    uint32_t evidence; /* the rest is private to full_gc*.c */
    struct amount need_kb, room_kb;
    uint8_t reason; /* enum gc_reason */
    uint8_t basis;
};

typedef ARRAY(struct full_gc) full_gc_list;

/* Rows are in time order, and only those in the run's window are kept. */
struct full_gc_replay {
    full_gc_list full, degenerated, stalls;
    size_t count_by_reason[REASON_COUNT]; /* of `full`: sums of `count` */
    double ms_by_reason[REASON_COUNT];    /* of `full`: sums of full_gc_duration_ms() */
    size_t disagreement_count;            /* of `full`: see full_gc_disagrees() */
};

void full_gc_replay_free(struct full_gc_replay *replay);

/* Whether the replayed policy would not have run this Full GC. Its explanation says so. */
bool full_gc_disagrees(const struct full_gc *row);

struct replay;

/* The pause or the wait; for jstat, its share of the time between the rows. NAN if that is not known. */
double full_gc_duration_ms(const struct run *run, const struct full_gc *row);

/* Adds whole sentences that give the reason with its numbers, on one line, starting with a capital. */
void full_gc_explain(const struct replay *replay, const struct full_gc *row, struct text *out);

#endif

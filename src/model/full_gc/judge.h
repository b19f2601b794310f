/* What the files that find and word the reasons share. */
#ifndef GCWHY_MODEL_FULL_GC_JUDGE_H
#define GCWHY_MODEL_FULL_GC_JUDGE_H

#include "model/full_gc/full_gc.h"
#include "model/heap/replay.h"
#include "model/metaspace/metaspace.h"

/* The evidence for a reason, which decides its wording. The comments say what a row's `need` and `room` hold. */
enum basis {
    BASIS_NONE,
    BASIS_NO_SIZES,        /* unexplained: the log lacks the generations */
    BASIS_NO_TEST_HOLDS,   /* unexplained: the forecast, and old's free space, which was enough */
    BASIS_CAUSE,           /* the logged cause says who asked */
    BASIS_METASPACE_HIT,   /* see metaspace_hit_at() */
    BASIS_PERMGEN,         /* its use, and its capacity */
    BASIS_SKIPPED_YOUNG,   /* the forecast, or unknown; old's free space */
    BASIS_AFTER_YOUNG,     /* likewise, tested after a young GC */
    BASIS_FORECAST_MISSED, /* the JVM acted on a forecast, but the replayed one would have fitted */
    BASIS_OLD_FULL,        /* old's capacity, and its free space */
    BASIS_PROMOTION,       /* what young held, and old's free space, before the young GC that failed */
    BASIS_OLD_EXPANDED,    /* old's capacity after and before */
    BASIS_COMMITTED_FULL,  /* the forecast, and the free part of committed old */
    BASIS_LARGE_OBJECT,    /* eden's free space, and old's */
    BASIS_LIVE_SET,        /* what stayed, and the capacity */
    BASIS_RETRY,           /* the Full GC just before it freed too little */
    BASIS_IN_CYCLE,        /* `evidence` opened the cycle that was running; old's free space */
    BASIS_EVACUATION,      /* `evidence` opened the cycle that was running, if one was */
    BASIS_HUMONGOUS,       /* the humongous regions, and the heap's free space */
    BASIS_NO_FREE_REGION,
    BASIS_DEGENERATED,      /* `evidence` opened the cycle that was running, if one was */
    BASIS_DEGENERATED_RUN,  /* `evidence` is the number of degenerated GCs in a row before it */
    BASIS_STALL,            /* the live set and the maximum heap; `evidence` opened the cycle that was running */
    BASIS_SAMPLED_OLD_FULL, /* old's capacity and free space at the sample before, `evidence` */
    BASIS_SAMPLED_GROWTH,   /* old's capacity after and before */
    BASIS_SAMPLED_NOTHING,
};

static const uint32_t NO_EVENT = UINT32_MAX;

/* The state of the JVM just before the event that is judged. */
struct judge {
    const struct run *run;
    const struct metaspace_replay *metaspace;
    const struct heap_tracker *heap;
    struct full_gc_replay *replay;
    const struct event *pause;       /* the last young, mixed, full or degenerated one */
    const struct event *before_that; /* the one before it */
    const struct event *open_cycle, *ended_cycle, *sample;
    struct full_gc last;       /* the row of the last Full GC */
    double old_capacity_bytes; /* committed */
    double permgen_capacity_bytes;
    struct promotion_average sampled_promotion; /* of one young GC, from jstat */
    uint32_t degenerated_in_a_row;
    size_t next_hit;
};

struct judge judge_start(const struct heap_tracker *heap, const struct metaspace_replay *metaspace,
                         struct full_gc_replay *replay);

/* Takes every event in turn, before the tracker does. */
void judge_add(struct judge *judge, const struct event *event, const struct generations *sizes);

/* Each fills in the reason for a collection that the heap itself forced, or leaves it unexplained. */
void judge_split_heap(const struct judge *judge, const struct event *event, const struct generations *sizes,
                      struct full_gc *row);
void judge_g1(const struct judge *judge, const struct event *event, struct full_gc *row);
void judge_shenandoah(const struct judge *judge, const struct event *event, struct full_gc *row);
void judge_stall(const struct judge *judge, struct full_gc *row);
void judge_sample(const struct judge *judge, const struct event *event, struct full_gc *row);

/* Whether the application allocated nothing between two pauses: they answer one request. */
bool pauses_adjoin(const struct run *run, const struct event *first, const struct event *second);

/* Gives the row REASON_HEAP_FULL if live objects fill a heap that cannot grow. */
bool judge_heap_full(const struct judge *judge, const struct event *event, struct full_gc *row);

static inline uint32_t judge_index(const struct judge *judge, const struct event *event)
{
    return event != NULL ? (uint32_t)(event - judge->run->events.items) : NO_EVENT;
}

static inline void row_set(struct full_gc *row, enum gc_reason reason, enum basis basis, double need_bytes,
                           double room_bytes)
{
    row->reason = (uint8_t)reason;
    row->basis = (uint8_t)basis;
    row->need_kb = amount_of(need_bytes >= 0 ? (int64_t)(need_bytes / KB) : -1);
    row->room_kb = amount_of(room_bytes >= 0 ? (int64_t)(room_bytes / KB) : -1);
}

#endif

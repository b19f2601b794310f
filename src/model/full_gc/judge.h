/* What the files that find the reasons share. */
#ifndef GCWHY_MODEL_FULL_GC_JUDGE_H
#define GCWHY_MODEL_FULL_GC_JUDGE_H

#include "base/unknown.h"
#include "derive/step.h"
#include "model/full_gc/full_gc.h"
#include "model/heap/replay.h"
#include "model/metaspace/metaspace.h"

/* The state of the JVM just before the event that is judged. */
struct judge {
    const struct run *run;
    const struct metaspace_replay *metaspace;
    const struct heap_tracker *heap;
    struct full_gc_replay *replay;
    const struct event *pause;       /* the last young, mixed, full or degenerated one */
    const struct event *before_that; /* the one before it */
    const struct event *last_full;
    double last_wait_s; /* from the Full GC before that one, if it was whole minutes; otherwise 0 */
    const struct event *open_cycle, *ended_cycle, *sample;
    enum gc_reason last_reason;             /* of the last Full or degenerated GC */
    double old_capacity_bytes;              /* committed */
    double old_peak_bytes, heap_peak_bytes; /* the most that was committed, or that -Xms committed */
    double eden_fill_bytes;                 /* what was allocated before the latest young GC that ran on its own */
    bool grows_in_young_gcs; /* the heap has grown with no Full GC, which shows a newer Serial in a log without a
                                version */
    double permgen_capacity_bytes;
    struct step_cursor steps;                   /* at the latest sample */
    struct promotion_average sampled_promotion; /* of one young GC, from jstat */
    uint32_t degenerated_in_a_row;
    size_t next_hit;
};

struct judge judge_start(const struct heap_tracker *heap, const struct metaspace_replay *metaspace,
                         struct full_gc_replay *replay);

/* Takes every event in turn, before the tracker does. */
void judge_add(struct judge *judge, const struct event *event, const struct generations *sizes);

/* Each gives the reason for a collection that the heap itself may have forced, and fills in the row's sizes for it. */
enum gc_reason judge_split_heap(const struct judge *judge, const struct event *event, const struct generations *sizes,
                                struct full_gc *row);
enum gc_reason judge_g1(const struct judge *judge, const struct event *event, struct full_gc *row);
enum gc_reason judge_shenandoah(const struct judge *judge, const struct event *event, struct full_gc *row);
enum gc_reason judge_stall(const struct judge *judge, struct full_gc *row);
enum gc_reason judge_sample(const struct judge *judge, const struct event *event, struct full_gc *row);

/* For a Full GC without a cause: the period of the timer that it keeps to, or 0; and whether nothing was short. The
 * first must see every Full GC. */
double judge_timer_period_s(struct judge *judge, const struct event *event);
bool judge_had_room(const struct judge *judge, const struct event *event, const struct full_gc *row);

/* Whether the application allocated nothing between two pauses: they answer one request. */
bool pauses_adjoin(const struct run *run, const struct event *first, const struct event *second);

/* Whether live objects fill a heap that cannot grow. If so, the row gets those two sizes. */
bool judge_heap_is_full(const struct judge *judge, const struct event *event, struct full_gc *row);

#endif

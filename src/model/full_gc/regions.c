/* Why a collector that works in regions (G1, Shenandoah, ZGC) stopped the application or a thread for memory. */
#include "model/full_gc/judge.h"

/* Above this there is no room, as each of them holds back a reserve and loses some to part-filled regions. */
static const double CROWDED_SHARE = 0.85, ZGC_FULL_SHARE = 0.9;

static double capacity_bytes(const struct judge *judge, const struct event *event)
{
    /* A Full GC may shrink the heap, so the pause before it has the capacity that ran out. */
    double earlier = judge->pause != NULL ? amount_bytes(judge->pause->heap_capacity_kb) : NAN;
    double committed = fmax(earlier, amount_bytes(event->heap_capacity_kb));
    return fmax(amount_bytes(event->heap_before_kb) > committed ? NAN : committed, judge->heap->replay->max_bytes);
}

static bool evacuation_failed(const struct event *pause)
{
    return pause != NULL && (pause->flags & EVENT_EVACUATION_FAILED) != 0;
}

void judge_g1(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    const struct run *run = judge->run;
    const struct event *lead = pauses_adjoin(run, judge->pause, event) ? judge->pause : NULL;
    double capacity = capacity_bytes(judge, event), used = amount_bytes(event->heap_before_kb);
    bool crowded = used >= CROWDED_SHARE * capacity;
    bool failed = evacuation_failed(lead) || (lead != NULL && evacuation_failed(judge->before_that) &&
                                              pauses_adjoin(run, judge->before_that, lead));
    /* Without a cause (JDK 7) it may be System.gc() however full the heap is, unless the pause before it failed. */
    bool retried = lead != NULL && lead->kind == EVENT_FULL && reason_info(judge->last.reason)->family == FAMILY_HEAP;
    if (event->cause == NAME_NONE && !failed && !retried)
        return;

    row->evidence = judge_index(judge, judge->open_cycle);
    if (judge_heap_full(judge, event, row))
        return;
    if (retried)
        row_set(row, judge->last.reason, BASIS_RETRY, NAN, NAN);
    else if (event->cause == CAUSE_G1_HUMONGOUS || (lead != NULL && lead->cause == CAUSE_G1_HUMONGOUS))
        row_set(row, REASON_HUMONGOUS_ALLOCATION, BASIS_HUMONGOUS,
                amount_bytes(run_detail(run, event)->humongous_before_kb), capacity - used);
    else if (failed || (crowded && evacuation_failed(judge->pause)))
        row_set(row, REASON_EVACUATION_FAILURE, BASIS_EVACUATION, capacity, capacity - used);
    else if (crowded)
        row_set(row, judge->open_cycle != NULL ? REASON_ALLOCATION_OUTRAN_GC : REASON_OLD_FULL, BASIS_NO_FREE_REGION,
                capacity, capacity - used);
}

void judge_shenandoah(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    double capacity = capacity_bytes(judge, event);
    double used = amount_bytes(event->heap_before_kb);
    /* Its Full GCs have no cause in the log unless a trigger line gave one, so the heap has to show the shortage. */
    bool failed = event->kind == EVENT_DEGENERATED || event->cause == CAUSE_ALLOCATION_FAILURE ||
                  event->cause == CAUSE_EVACUATION_FAILURE || event->cause == CAUSE_UPGRADE_TO_FULL ||
                  (event->cause == NAME_NONE && used >= CROWDED_SHARE * capacity);

    if (event->cause == CAUSE_HUMONGOUS_FAILURE) {
        row_set(row, REASON_HUMONGOUS_ALLOCATION, BASIS_HUMONGOUS, NAN, capacity - used);
    } else if (!failed || judge_heap_full(judge, event, row)) {
        return;
    } else if (event->kind == EVENT_FULL && judge->degenerated_in_a_row > 0) {
        row_set(row, REASON_DEGENERATED_FAILED, BASIS_DEGENERATED_RUN, capacity, capacity - used);
        row->evidence = judge->degenerated_in_a_row;
    } else if (!(used < CROWDED_SHARE * CROWDED_SHARE * capacity)) {
        row_set(row, REASON_ALLOCATION_OUTRAN_GC, BASIS_DEGENERATED, capacity, capacity - used);
        row->evidence = judge_index(judge, judge->open_cycle);
    }
}

void judge_stall(const struct judge *judge, struct full_gc *row)
{
    const struct event *cycle = judge->ended_cycle;
    double live = cycle != NULL ? amount_bytes(run_detail(judge->run, cycle)->collection.live_kb) : NAN;
    double max_bytes = judge->heap->replay->max_bytes;
    row_set(row, live >= ZGC_FULL_SHARE * max_bytes ? REASON_HEAP_FULL : REASON_ALLOCATION_OUTRAN_GC, BASIS_STALL, live,
            max_bytes);
    row->evidence = judge_index(judge, judge->open_cycle);
}

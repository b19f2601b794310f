/* Why a collector that works in regions (G1, Shenandoah, ZGC) stopped the application or a thread for memory. */
#include "model/full_gc/judge.h"

/* Above this there is no room, as each of them holds back a reserve and loses some to part-filled regions. */
static const double CROWDED_SHARE = 0.85, ZGC_FULL_SHARE = 0.9;
static const double BRIMMING_SHARE = 0.98;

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

enum gc_reason judge_g1(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    const struct run *run = judge->run;
    const struct event *lead = pauses_adjoin(run, judge->pause, event) ? judge->pause : NULL;
    /* Sizes in whole M may hide a little allocation, and without a cause that is time enough for a request. */
    if (lead != NULL && event->cause == NAME_NONE &&
        amount_value(event->heap_before_kb) > amount_value(lead->heap_after_kb))
        lead = NULL;
    row->heap_capacity_bytes = capacity_bytes(judge, event);
    double used_share = amount_bytes(event->heap_before_kb) / row->heap_capacity_bytes;
    bool crowded = used_share >= CROWDED_SHARE;
    bool failed = evacuation_failed(lead) || (lead != NULL && evacuation_failed(judge->before_that) &&
                                              pauses_adjoin(run, judge->before_that, lead));
    bool retried = lead != NULL && lead->kind == EVENT_FULL && reason_info(judge->last_reason)->family == FAMILY_HEAP;

    /* Without a cause (JDK 7) it may be System.gc(), unless the pause before it failed or hardly a region was free. */
    bool forced = event->cause != NAME_NONE || failed || retried;
    if ((forced || used_share >= BRIMMING_SHARE) && judge_heap_is_full(judge, event, row))
        return REASON_HEAP_FULL;
    if (!forced)
        return REASON_UNEXPLAINED;
    row->is_retry = retried;
    if (retried)
        return judge->last_reason;
    if (event->cause == CAUSE_G1_HUMONGOUS || (lead != NULL && lead->cause == CAUSE_G1_HUMONGOUS))
        return REASON_HUMONGOUS_ALLOCATION;
    if (failed || (crowded && evacuation_failed(judge->pause)))
        return REASON_EVACUATION_FAILURE;
    return !crowded ? REASON_NO_ROOM : judge->open_cycle != NULL ? REASON_ALLOCATION_OUTRAN_GC : REASON_OLD_FULL;
}

enum gc_reason judge_shenandoah(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    row->heap_capacity_bytes = capacity_bytes(judge, event);
    double used_share = amount_bytes(event->heap_before_kb) / row->heap_capacity_bytes;
    /* Its Full GCs have no cause in the log unless a trigger line gave one, so the heap has to show the shortage. */
    bool failed = event->kind == EVENT_DEGENERATED || event->cause == CAUSE_ALLOCATION_FAILURE ||
                  event->cause == CAUSE_EVACUATION_FAILURE || event->cause == CAUSE_UPGRADE_TO_FULL ||
                  (event->cause == NAME_NONE && used_share >= CROWDED_SHARE);

    if (event->cause == CAUSE_HUMONGOUS_FAILURE)
        return REASON_HUMONGOUS_ALLOCATION;
    if (!failed)
        return REASON_UNEXPLAINED;
    if (judge_heap_is_full(judge, event, row))
        return REASON_HEAP_FULL;
    if (event->kind == EVENT_FULL && judge->degenerated_in_a_row > 0)
        return REASON_DEGENERATED_FAILED;
    if (!(used_share < CROWDED_SHARE * CROWDED_SHARE))
        return REASON_ALLOCATION_OUTRAN_GC;
    /* A large object can find no room in a heap that has much free. */
    return event->cause == CAUSE_ALLOCATION_FAILURE ? REASON_NO_ROOM : REASON_UNEXPLAINED;
}

enum gc_reason judge_stall(const struct judge *judge, struct full_gc *row)
{
    if (judge->ended_cycle != NULL)
        row->live_bytes = amount_bytes(run_detail(judge->run, judge->ended_cycle)->collection.live_kb);
    row->heap_capacity_bytes = judge->heap->replay->max_bytes;
    return row->live_bytes >= ZGC_FULL_SHARE * row->heap_capacity_bytes ? REASON_HEAP_FULL
                                                                        : REASON_ALLOCATION_OUTRAN_GC;
}

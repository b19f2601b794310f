#include "derive/step.h"

#include "base/unknown.h"

enum {
    LOOK_BACK_EVENTS = 256, /* enough to reach the collection before any event, stalls aside */
    LOOK_AHEAD_EVENTS = 8,
};

/* G1 leaves a region alone while it is over 85% live (G1MixedGCLiveThresholdPercent), and ends its mixed pauses when
 * they could free no more than 5% of the heap (G1HeapWastePercent). */
static const double G1_DENSE_SHARE = 0.85, G1_WASTE_SHARE = 0.05;

/* CMS takes every young object for live, and so keeps the old ones that dead young ones point to. We allow a tenth. */
static const double CMS_DENSE_SHARE = 0.9;

/* Between two jstat rows, G1's eden counts as unchanged if its capacity moved by less than this share. */
static const double STEADY_EDEN_SHARE = 0.1;

/* An old generation that a Full GC leaves this full had no room for all live objects, and the rest stayed in eden. */
static const double OVERFLOWED_SHARE = 0.98;

static void forget(struct step_cursor *cursor)
{
    cursor->heap_bytes = cursor->young_bytes = cursor->old_bytes = cursor->humongous_bytes = NAN;
    cursor->unmarked_bytes = INFINITY;
    cursor->stranded_bytes = 0;
    cursor->row = NULL;
    cursor->cycle_ended = cursor->is_sweeping = false;
}

struct step_cursor steps_between(const struct run *run, size_t first, size_t end)
{
    size_t start = first > LOOK_BACK_EVENTS ? first - LOOK_BACK_EVENTS : 0;
    struct step_cursor cursor = { .run = run, .next = start, .end = first, .unmarked_bytes = INFINITY };
    if (start == 0 && run->from_launch && run->shows.pauses)
        cursor.since_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
    else
        forget(&cursor);
    for (struct heap_step ignored; step_next(&cursor, &ignored);)
        continue;
    cursor.end = end;
    return cursor;
}

static inline void set_after(struct heap_step *step, double bytes, double old_bytes)
{
    step->after_bytes = bytes;
    step->old_after_bytes = old_bytes;
    if (!isnan(bytes))
        step->live = estimate_of(NAN, 0, (step->event->flags & EVENT_HEAP_IN_MB) != 0 ? bytes + MB : bytes);
}

/* The heap after this collection stands for the live set, though all but `low_bytes` of it may be garbage. */
static void take_as_live(struct heap_step *step, double low_bytes)
{
    step->live.value = step->after_bytes;
    step->live.low = larger(0, low_bytes);
}

/* G1 and CMS reach their low point at the first young GC after a cycle, or at the last mixed one that follows it. */
static bool is_low_point(const struct step_cursor *cursor, const struct event *event)
{
    if (event->kind != EVENT_MIXED && (event->kind != EVENT_YOUNG || !cursor->cycle_ended))
        return false;
    const struct event *last = array_last(&cursor->run->events);
    for (const struct event *next = event + 1; next <= last && next - event <= LOOK_AHEAD_EVENTS; next++) {
        if (next->kind <= EVENT_FULL)
            return next->kind == EVENT_YOUNG;
    }
    return (event->flags & EVENT_PREPARES_MIXED) == 0;
}

/* Some CMS logs lack the concurrent phases. The sweep still shows, as a fall of old between young GCs that then ends.
 */
static void follow_sweep(struct step_cursor *cursor, double old_before_bytes)
{
    bool fell = old_before_bytes < cursor->old_bytes - 2 * KB;
    cursor->cycle_ended |= cursor->is_sweeping && !fell;
    cursor->is_sweeping = fell;
}

static void find_live_set(struct step_cursor *cursor, struct heap_step *step)
{
    const struct event *event = step->event;
    if (event->kind == EVENT_FULL || (event->flags & EVENT_UPGRADED) != 0) {
        step->live = estimate_exact(step->after_bytes);
    } else if (event->kind == EVENT_DEGENERATED && (event->flags & EVENT_MINOR) == 0) {
        take_as_live(step, 0);
    } else if (is_low_point(cursor, event)) {
        double marked_bytes = either(step->old_after_bytes, step->after_bytes) - cursor->unmarked_bytes;
        take_as_live(step,
                     cursor->run->traits.split_heap
                         ? CMS_DENSE_SHARE * marked_bytes
                         : G1_DENSE_SHARE * (marked_bytes - G1_WASTE_SHARE * amount_bytes(event->heap_capacity_kb)));
        step->live.value = larger(step->live.low, step->after_bytes - cursor->stranded_bytes);
    } else {
        return;
    }
    cursor->cycle_ended = cursor->is_sweeping = false;
}

/* When Serial goes on from a young GC to a Full GC, it logs the generations once, for the two together. */
static const struct event *full_gc_with_sizes_of(const struct run *run, const struct event *young)
{
    if (run->jvm.collector != COLLECTOR_SERIAL || !run->traits.unified_logging || young->kind != EVENT_YOUNG ||
        young == array_last(&run->events) || amount_known(run_detail(run, young)->young.before_kb) ||
        amount_known(run_detail(run, young)->old.before_kb))
        return NULL;
    const struct event *next = young + 1;
    /* If the heap grew between the two, the application ran, and the young GC's own lines are lost. */
    bool is_at_once = !(amount_bytes(next->heap_before_kb) > amount_bytes(young->heap_after_kb) + MB);
    return next->kind == EVENT_FULL && is_at_once && (next->flags & (EVENT_BEGAN_YOUNG | EVENT_AFTER_LOSS)) == 0 &&
                   amount_known(run_detail(run, next)->old.before_kb)
               ? next
               : NULL;
}

ALWAYS_INLINE void set_allocated(const struct step_cursor *cursor, struct heap_step *step, const struct detail *detail,
                                 const struct generations *sizes)
{
    const struct traits *traits = &cursor->run->traits;
    const struct event *event = step->event;
    double humongous_bytes = amount_bytes(detail->humongous_before_kb);
    double before = traits->split_heap ? heap_before_bytes(event, sizes) : amount_bytes(event->heap_before_kb);
    step->direct_bytes = !isnan(humongous_bytes) ? rise_of(cursor->humongous_bytes, humongous_bytes, 0)
                         : traits->split_heap    ? rise_of(cursor->old_bytes, sizes->old_before_bytes, 2 * KB)
                                                 : NAN;
    /* CMS and Shenandoah free memory between pauses, which hides as much allocation. CMS frees none in young. */
    bool sweeps_old = traits->split_heap && traits->concurrent;
    if (sweeps_old && !isnan(sizes->young_before_bytes)) {
        step->allocated_bytes =
            rise_of(cursor->young_bytes, sizes->young_before_bytes, 2 * KB) + either(step->direct_bytes, 0);
    } else {
        step->allocated_bytes = rise_of(cursor->heap_bytes, before, MB);
        step->hidden_bytes = sweeps_old || traits->evacuates_concurrently ? INFINITY : 0;
    }
}

ALWAYS_INLINE void set_promoted(const struct run *run, struct heap_step *step, const struct detail *detail,
                                const struct generations *sizes)
{
    step->promoted_bytes =
        amount_known(detail->humongous_before_kb)
            ? rise_of(amount_bytes(detail->old.before_kb), amount_bytes(detail->old.after_kb), 0)
            : rise_of(sizes->old_before_bytes, sizes->old_after_bytes, run->traits.split_heap ? 2 * KB : MB);
}

/* Whether a line with a generation's sizes is lost, or was cut inside G1's count of regions, which has no unit to end
 * it. Its regions hold all of the heap but for the archived objects of JDK 12 to 20, which can count as two whole
 * regions. On JDK 8 it does not log old at all. */
ALWAYS_INLINE bool lacks_sizes(const struct run *run, const struct generations *sizes, double after_bytes)
{
    double archived_bytes = 4.0 * MB + 2 * either(amount_bytes(run->jvm.region_kb), 32.0 * MB);
    return (run->traits.unified_logging || run->traits.split_heap) &&
           !(sizes->young_after_bytes + sizes->old_after_bytes + archived_bytes >= after_bytes);
}

ALWAYS_INLINE bool step_pause_with(struct step_cursor *cursor, struct heap_step *step, const struct detail *detail,
                                   struct generations sizes, bool is_pair)
{
    const struct run *run = cursor->run;
    const struct event *event = step->event;
    double after = run->traits.split_heap ? heap_after_bytes(event, &sizes) : amount_bytes(event->heap_after_kb);
    if (isnan(after)) {
        if (event->kind <= EVENT_DEGENERATED)
            forget(cursor);
        return false;
    }
    if (event->flags & EVENT_AFTER_LOSS) /* old may have gained what a lost collection promoted */
        cursor->old_bytes = cursor->humongous_bytes = NAN;
    step->lacks_sizes = event->kind <= EVENT_FULL && run->shows.generations && lacks_sizes(run, &sizes, after);
    set_allocated(cursor, step, detail, &sizes);
    if (event->kind <= EVENT_MIXED && !is_pair && (event->flags & EVENT_PROMOTION_FAILED) == 0) {
        step->survived_bytes = sizes.young_after_bytes;
        if (event->kind == EVENT_YOUNG)
            set_promoted(run, step, detail, &sizes);
    }

    if (event->kind <= EVENT_DEGENERATED) {
        /* Where the log does not show what entered old, we take a mixed pause to move all the survivors before it. */
        double entered_bytes = either(step->promoted_bytes, either(cursor->young_bytes, 0));
        cursor->unmarked_bytes += larger(entered_bytes + either(step->direct_bytes, 0), after - cursor->heap_bytes);
        if (event->flags & EVENT_EVACUATION_FAILED)
            cursor->stranded_bytes += larger(0, after - cursor->heap_bytes);
        if (run->traits.old_fragments && !cursor->logs_cycle_ends)
            follow_sweep(cursor, sizes.old_before_bytes);
        /* After a failed promotion the pause's own line counts the copies twice. */
        if ((event->flags & EVENT_PROMOTION_FAILED) == 0 || !isnan(sizes.old_after_bytes) ||
            !run->traits.unified_logging)
            set_after(step, after, sizes.old_after_bytes);
        if (event->kind != EVENT_YOUNG || cursor->cycle_ended || (event->flags & EVENT_UPGRADED) != 0)
            find_live_set(cursor, step);
    } else {
        cursor->unmarked_bytes += either(step->direct_bytes, 0);
    }
    /* The next collection's sizes are to the K, so what this one's line cut off must not count as allocation. */
    cursor->heap_bytes =
        step->lacks_sizes && run->traits.split_heap && (event->flags & EVENT_HEAP_IN_MB) != 0 ? after + MB : after;
    if (event->kind <= EVENT_FULL) {
        cursor->young_bytes = sizes.young_after_bytes;
        cursor->old_bytes = step->lacks_sizes ? NAN : sizes.old_after_bytes;
        cursor->humongous_bytes = step->lacks_sizes ? NAN : amount_bytes(detail->humongous_after_kb);
    }
    return true;
}

/* The pauses of a plain log have no details, and there are millions of them. For those the compiler makes a copy of the
 * step in which all that is unknown has been left out. */
static bool step_pause(struct step_cursor *cursor, struct heap_step *step)
{
    static const struct detail no_detail;
    const struct run *run = cursor->run;
    const struct event *event = step->event, *pair = run->details.count > 1 ? full_gc_with_sizes_of(run, event) : NULL;
    if (event->detail == 0 && pair == NULL)
        return step_pause_with(cursor, step, &no_detail, heap_generations(run, event), false);
    struct generations sizes = heap_generations(run, pair != NULL ? pair : event);
    if (pair != NULL) {
        sizes.young_after_bytes = sizes.young_before_bytes;
        sizes.old_after_bytes = sizes.old_before_bytes;
    }
    return step_pause_with(cursor, step, run_detail(run, event), sizes, pair != NULL);
}

static bool step_cycle(struct step_cursor *cursor, struct heap_step *step)
{
    const struct run *run = cursor->run;
    const struct event *event = step->event;
    if ((event->flags & EVENT_ABORTED) != 0)
        return false;
    if (!run->traits.evacuates_concurrently) {
        cursor->cycle_ended = cursor->logs_cycle_ends = true;
        return false;
    }
    const struct collection_detail *found = &run_detail(run, event)->collection;
    double before = amount_bytes(event->heap_before_kb), after = amount_bytes(event->heap_after_kb);
    if (isnan(after))
        return false;
    set_after(step, after, NAN);
    if ((event->flags & EVENT_MINOR) == 0 && amount_known(found->live_kb)) {
        /* A young object counts as live if any old one points to it, even a dead one. */
        step->live = estimate_exact(amount_bytes(found->live_kb));
        step->live.low -= either(amount_bytes(found->young_live_kb), 0);
    } else if ((event->flags & EVENT_MINOR) == 0) {
        take_as_live(step, 0);
        /* What the heap gained since marking ended is copies, or new objects, of which nearly all are dead by now. */
        if (amount_known(event->gc_id) && cursor->marked_id.plus_one == event->gc_id.plus_one)
            step->live.value -= smaller(larger(before - cursor->heap_bytes, 0), after / 2);
    }

    /* Without ZGC's table, a cycle freed at least what the heap fell by. */
    bool has_table = amount_known(found->reclaimed_kb);
    double freed = has_table ? amount_bytes(found->reclaimed_kb) : larger(0, before - after);
    double allocated = after + freed - cursor->heap_bytes;
    step->hidden_bytes = has_table ? 0 : INFINITY;
    /* ZGC reports what a major cycle freed only after the minor cycles inside it, whose allocation therefore comes out
     * negative. We count 0 for those, and carry the difference over to the step that has the report. */
    step->allocated_bytes = allocated < 0 ? 0 : allocated;
    cursor->heap_bytes = allocated < 0 && has_table ? after - allocated : after;
    return true;
}

/* Between two jstat rows, each young GC stands for one full eden. */
static double sampled_allocation(const struct detail *from, const struct detail *to, double young_gcs)
{
    double capacity = amount_bytes(from->eden.capacity_after_kb), used = amount_bytes(to->eden.after_kb);
    if (young_gcs == 0)
        return rise_of(amount_bytes(from->eden.after_kb), used, 0);
    double later_capacity = (capacity + amount_bytes(to->eden.capacity_after_kb)) / 2;
    return rise_of(amount_bytes(from->eden.after_kb), capacity, 0) + (young_gcs - 1) * later_capacity + used;
}

/* The row comes some time after the Full GC. Each young GC since may have promoted all of the young generation, and we
 * allow as much again for large objects. */
static void set_sampled_live_set(struct heap_step *step, const struct detail *to, double young_gcs)
{
    double old_bytes = amount_bytes(to->old.after_kb);
    bool overflowed = old_bytes > OVERFLOWED_SHARE * amount_bytes(to->old.capacity_after_kb);
    double bytes = overflowed ? amount_bytes(step->event->heap_after_kb) : old_bytes;
    step->live = estimate_between(
        bytes, larger(0, old_bytes - (young_gcs + 1) * amount_bytes(to->young.capacity_after_kb)), bytes);
}

/* ZGC and Shenandoah free memory while the application runs, so it is a low point among the rows that shows what a
 * cycle left, or rather at most that. In a full heap, one that freed nothing leaves a level row, with more counted than
 * in the one before. */
static bool is_lowest_row(const struct run *run, const struct event *earlier, const struct event *row)
{
    static const double FULL_HEAP_SHARE = 0.85;
    if (earlier == NULL || row == array_last(&run->events))
        return false;
    const struct counters *from = &run_detail(run, earlier)->counters, *to = &run_detail(run, row)->counters;
    double kb = amount_value(row->heap_after_kb), earlier_kb = amount_value(earlier->heap_after_kb);
    bool has_counted = amount_value(to->full_count) > amount_value(from->full_count) ||
                       amount_value(to->concurrent_count) > amount_value(from->concurrent_count);
    bool is_full = kb >= FULL_HEAP_SHARE * amount_value(run->jvm.heap_max_kb);
    return (kb < earlier_kb || (kb == earlier_kb && has_counted && is_full)) &&
           amount_value(row[1].heap_after_kb) >= kb;
}

/* A cycle shows in the rows by its pauses. G1's first mixed pause is the second young GC after it, so the low point is
 * taken at the first row from then on in which the old generation has stopped falling. */
static void follow_sampled_cycle(struct step_cursor *cursor, struct heap_step *step, bool in_cycle, double young_gcs,
                                 double old_rise)
{
    cursor->cycle_ended |= in_cycle;
    cursor->young_gcs_since_cycle = in_cycle ? 0 : cursor->young_gcs_since_cycle + young_gcs;
    if (cursor->cycle_ended && young_gcs > 0 && cursor->young_gcs_since_cycle >= 2 && !isnan(old_rise)) {
        take_as_live(step, 0);
        cursor->cycle_ended = false;
    }
}

static bool step_row(struct step_cursor *cursor, struct heap_step *step)
{
    const struct run *run = cursor->run;
    const struct event *row = step->event, *earlier = cursor->row;
    const struct detail *to = run_detail(run, row);
    double old_bytes = amount_bytes(to->old.after_kb);
    if (!run->traits.evacuates_concurrently && counters_between(run, NULL, row).pause_count.value > 0)
        set_after(step, old_bytes + either(amount_bytes(to->survivor.after_kb), 0), old_bytes);
    else if (run->traits.evacuates_concurrently && is_lowest_row(run, earlier, row))
        set_after(step, amount_bytes(row->heap_after_kb), NAN);
    cursor->row = row;
    if (earlier == NULL || !run_window_holds(run, (size_t)(earlier - run->events.items))) {
        cursor->since_ns = row->end_ns;
        return false;
    }
    const struct detail *from = run_detail(run, earlier);
    struct counts counts = counters_between(run, earlier, row);
    double young_gcs = counts.young_gc_count.value, old_rise = rise_of(amount_bytes(from->old.after_kb), old_bytes, 0);
    bool in_cycle = amount_value(to->counters.concurrent_count) > amount_value(from->counters.concurrent_count);
    step->earlier_row = earlier;

    if (run->traits.evacuates_concurrently) {
        step->allocated_bytes = rise_of(amount_bytes(earlier->heap_after_kb), amount_bytes(row->heap_after_kb), 0);
        step->hidden_bytes = INFINITY;
    } else if (counts.full_gc_count.low > 0) {
        set_sampled_live_set(step, to, young_gcs);
    } else if (counts.full_gc_count.high == 0 && young_gcs == 0) {
        step->direct_bytes = old_rise;
        step->allocated_bytes = sampled_allocation(from, to, 0) + either(old_rise, 0);
    } else if (counts.full_gc_count.high == 0) {
        step->promoted_bytes = in_cycle ? NAN : old_rise;
        /* G1 sizes each eden anew, and cuts one short to start a cycle, which JDK 8's jstat does not show. */
        bool surely_no_cycle = !in_cycle && amount_known(to->counters.concurrent_count);
        double resized = amount_value(to->eden.capacity_after_kb) / amount_value(from->eden.capacity_after_kb);
        bool lacks_edens = (row->flags & EVENT_AFTER_LOSS) != 0; /* whose sizes were in the rows that are lost */
        if (!lacks_edens &&
            (!run->traits.cycles_start_in_young_gc || (surely_no_cycle && fabs(resized - 1) < STEADY_EDEN_SHARE)))
            step->allocated_bytes = sampled_allocation(from, to, young_gcs);
    }
    if (counts.full_gc_count.low > 0)
        cursor->cycle_ended = false;
    else if (!run->traits.evacuates_concurrently)
        follow_sampled_cycle(cursor, step, in_cycle || (run->traits.old_fragments && counts.full_gc_count.high > 0),
                             young_gcs, old_rise);
    step->has_hole = isnan(step->allocated_bytes);
    step->hides_promotion = young_gcs > 0 && isnan(step->promoted_bytes);
    return true;
}

/* Whether a cycle began and did not finish before this event, so that nothing tells what it freed. */
static bool follows_unfinished_cycle(const struct run *run, const struct event *event)
{
    for (int i = 0; i < LOOK_BACK_EVENTS && event > run->events.items; i++) {
        event--;
        if (event->kind == EVENT_CYCLE_START || event->kind == EVENT_CYCLE)
            return event->kind == EVENT_CYCLE_START || (event->flags & EVENT_ABORTED) != 0;
    }
    return false;
}

/* The summary at the exit, or one of Epsilon's reports. */
static bool step_sample(struct step_cursor *cursor, struct heap_step *step)
{
    const struct run *run = cursor->run;
    const struct event *event = step->event;
    if ((event->flags & EVENT_AT_EXIT) == 0 && run->traits.collects)
        return false;
    struct generations sizes = heap_generations(run, event);
    double used = heap_after_bytes(event, &sizes);
    if (isnan(used))
        return false;
    step->allocated_bytes = run->traits.split_heap && run->traits.concurrent
                                ? rise_of(cursor->young_bytes, sizes.young_after_bytes, 2 * KB)
                                : rise_of(cursor->heap_bytes, used, MB);
    if (run->traits.evacuates_concurrently && follows_unfinished_cycle(run, event)) {
        step->allocated_bytes = either(step->allocated_bytes, 0);
        step->hidden_bytes = either(amount_bytes(run->jvm.heap_max_kb), INFINITY);
    }
    step->is_untimed = event > run->events.items && event[-1].end_ns == event->end_ns && !run->traits.unified_logging;
    cursor->heap_bytes = used;
    return true;
}

/* Returns whether the event shows the heap's size. */
static bool take_step(struct step_cursor *cursor, struct heap_step *step)
{
    const struct event *event = step->event;
    switch (event->kind) {
    case EVENT_YOUNG:
    case EVENT_MIXED:
    case EVENT_FULL:
    case EVENT_DEGENERATED:
        return step_pause(cursor, step);
    case EVENT_REMARK:
    case EVENT_CLEANUP: /* G1 frees empty regions in these */
        return cursor->run->traits.cycles_start_in_young_gc && step_pause(cursor, step);
    case EVENT_INITIAL_MARK:
    case EVENT_CYCLE_START:
        cursor->unmarked_bytes = cursor->stranded_bytes = 0;
        return false;
    case EVENT_CYCLE:
        return step_cycle(cursor, step);
    case EVENT_SAMPLE:
        if ((event->flags & EVENT_COUNTERS) != 0)
            return cursor->run->shows.only_totals && step_row(cursor, step);
        if (!amount_known(event->heap_before_kb))
            return step_sample(cursor, step);
        /* One with a size "before" is the early cleanup of a Shenandoah cycle, which follows its marking. */
        cursor->marked_id = event->gc_id;
        return step_pause(cursor, step);
    default:
        if (event->kind == EVENT_MARKER && event->name == MARKER_GAP)
            forget(cursor);
        return false;
    }
}

bool step_next(struct step_cursor *cursor, struct heap_step *step)
{
    if (cursor->next >= cursor->end)
        return false;
    const struct event *event = &cursor->run->events.items[cursor->next++];
    /* Member by member, as compilers fill a struct of this size with a string instruction that is slow to start. */
    step->event = event;
    step->earlier_row = NULL;
    step->elapsed_ns = 0;
    step->allocated_bytes = step->direct_bytes = step->promoted_bytes = step->survived_bytes = NAN;
    step->after_bytes = step->old_after_bytes = NAN;
    step->hidden_bytes = 0;
    step->live = estimate_unknown();
    step->has_hole = step->hides_promotion = step->lacks_sizes = step->is_untimed = false;
    if (take_step(cursor, step)) {
        bool is_measured = !isnan(step->allocated_bytes) || step->earlier_row != NULL;
        step->elapsed_ns = is_measured ? event->end_ns - cursor->since_ns : 0;
        cursor->since_ns = event->end_ns;
    }
    return true;
}

struct counts step_counts(const struct run *run, const struct heap_step *step)
{
    const struct event *event = step->event;
    if (step->earlier_row != NULL)
        return counters_between(run, step->earlier_row, event);
    double pauses = run->shows.pauses ? (double)event_is_pause(event) : NAN;
    double young_gcs = run->shows.collections ? (double)event_is_young_gc(event) : NAN;
    double full_gcs = run->shows.collections ? (double)(event->kind == EVENT_FULL) : NAN;
    struct estimate ms = estimate_exact(pauses > 0 ? event_duration_ms(event) : NAN), unknown = estimate_unknown();
    return (struct counts){ .pause_count = estimate_exact(pauses),
                            .pause_total_ms = ms,
                            .pause_max_ms = ms,
                            .young_gc_count = estimate_exact(young_gcs),
                            .young_pause_total_ms = event->kind <= EVENT_MIXED ? ms : unknown,
                            .full_gc_count = estimate_exact(full_gcs),
                            .full_gc_total_ms = full_gcs > 0 ? ms : unknown,
                            .full_gc_max_ms = full_gcs > 0 ? ms : unknown };
}

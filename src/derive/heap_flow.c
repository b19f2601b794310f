#include "derive/heap_flow.h"

#include "base/units.h"

enum {
    LOOK_BACK_EVENTS = 256, /* enough to reach the collection before any event, stalls aside */
    LOOK_AHEAD_EVENTS = 8,
};

static const double STEADY_EDEN_SHARE = 0.1;

static double known_or(double value, double fallback)
{
    return isnan(value) ? fallback : value;
}

/* A fall means that something unlogged freed memory, unless rounding explains it. */
static double rise(double from_bytes, double to_bytes, double rounding_bytes)
{
    double change = to_bytes - from_bytes;
    return change >= 0 ? change : change >= -rounding_bytes ? 0 : NAN;
}

struct generations heap_generations(const struct run *run, const struct event *event)
{
    const struct detail *detail = run_detail(run, event);
    struct generations sizes = {
        amount_bytes(detail->young.before_kb),
        amount_bytes(detail->young.after_kb),
        amount_bytes(detail->young.capacity_after_kb),
        amount_bytes(detail->old.before_kb) + known_or(amount_bytes(detail->humongous_before_kb), 0),
        amount_bytes(detail->old.after_kb) + known_or(amount_bytes(detail->humongous_after_kb), 0),
        amount_bytes(detail->old.capacity_after_kb),
    };
    if (isnan(sizes.young_after_bytes)) {
        sizes.young_before_bytes = amount_bytes(detail->eden.before_kb) + amount_bytes(detail->survivor.before_kb);
        sizes.young_after_bytes = amount_bytes(detail->eden.after_kb) + amount_bytes(detail->survivor.after_kb);
        sizes.young_capacity_bytes =
            amount_bytes(detail->eden.capacity_after_kb) + amount_bytes(detail->survivor.capacity_after_kb);
    }
    if ((event->flags & EVENT_HEAP_IN_MB) != 0)
        return sizes;

    double before = amount_bytes(event->heap_before_kb), after = amount_bytes(event->heap_after_kb);
    double capacity = amount_bytes(event->heap_capacity_kb);
    if (isnan(sizes.old_after_bytes)) {
        sizes.old_before_bytes = rise(sizes.young_before_bytes, before, MB);
        sizes.old_after_bytes = rise(sizes.young_after_bytes, after, MB);
        sizes.old_capacity_bytes = capacity - sizes.young_capacity_bytes;
    } else if (isnan(sizes.young_after_bytes)) {
        sizes.young_before_bytes = rise(sizes.old_before_bytes, before, KB);
        sizes.young_after_bytes = rise(sizes.old_after_bytes, after, KB);
        sizes.young_capacity_bytes = capacity - sizes.old_capacity_bytes;
    }
    return sizes;
}

double heap_full_gcs_between(const struct run *run, const struct event *earlier, const struct event *later)
{
    const struct counters *from = &run_detail(run, earlier)->counters, *to = &run_detail(run, later)->counters;
    enum collector collector = run->jvm.collector;
    /* CMS on JDK 8 adds its marking pauses to FGC, and Shenandoah, which has no eden, the phases of its cycles. */
    const struct detail *detail = run_detail(run, later);
    bool has_eden = amount_value(detail->eden.capacity_after_kb) > 0 || amount_value(to->young_count) > 0;
    bool counts_only_full = collector == COLLECTOR_SERIAL || collector == COLLECTOR_PARALLEL ||
                            collector == COLLECTOR_G1 ||
                            (collector != COLLECTOR_SHENANDOAH &&
                             (amount_known(to->concurrent_count) || (run->jvm.min_version > 8 && has_eden)));
    double count = rise(amount_value(from->full_count), amount_value(to->full_count), 0);
    return counts_only_full || count == 0 ? count : NAN;
}

static void forget(struct heap_cursor *cursor)
{
    *cursor = (struct heap_cursor){ cursor->run, NAN, NAN, NAN, NAN, .sample = NULL };
}

struct heap_cursor heap_cursor_at(const struct run *run, size_t first_event)
{
    struct heap_cursor cursor = { .run = run };
    size_t start = first_event > LOOK_BACK_EVENTS ? first_event - LOOK_BACK_EVENTS : 0;
    if (start == 0 && run->from_launch && run->shows.pauses)
        cursor.since_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
    else
        forget(&cursor);
    struct heap_step ignored;
    for (size_t i = start; i < first_event; i++)
        heap_cursor_step(&cursor, &run->events.items[i], &ignored);
    return cursor;
}

static const struct event *next_collection(const struct run *run, const struct event *event)
{
    const struct event *last = array_last(&run->events);
    for (int i = 0; i < LOOK_AHEAD_EVENTS && event++ < last; i++) {
        if (event->kind <= EVENT_FULL)
            return event;
    }
    return NULL;
}

static void set_live(struct heap_step *step, const struct event *event, double bytes, enum live_quality quality)
{
    bool cut_short = quality == LIVE_UPPER_BOUND && (event->flags & EVENT_HEAP_IN_MB) != 0;
    step->live_bytes = cut_short ? bytes + MB : bytes;
    step->live = isnan(bytes) ? LIVE_UNKNOWN : quality;
}

/* G1 and CMS reach their low point at the first young GC after a cycle, or at the last mixed one that follows it. */
static void find_live_point(struct heap_cursor *cursor, const struct event *event, double after, struct heap_step *step)
{
    if (event->kind == EVENT_FULL) {
        set_live(step, event, after, LIVE_EXACT);
        cursor->cycle_ended = false;
    } else if (event->kind == EVENT_DEGENERATED && (event->flags & EVENT_MINOR) == 0) {
        set_live(step, event, after, (event->flags & EVENT_UPGRADED) != 0 ? LIVE_EXACT : LIVE_UPPER_BOUND);
    } else if (event->kind == EVENT_MIXED || (event->kind == EVENT_YOUNG && cursor->cycle_ended)) {
        const struct event *next = next_collection(cursor->run, event);
        bool goes_on = next != NULL ? next->kind != EVENT_YOUNG : (event->flags & EVENT_PREPARES_MIXED) != 0;
        if (!goes_on) {
            set_live(step, event, after, LIVE_UPPER_BOUND);
            cursor->cycle_ended = false;
        }
    }
}

/* When Serial goes on from a young GC to a Full GC, it logs the generations once, for the two together. */
static const struct event *full_gc_with_sizes_of(const struct run *run, const struct event *young)
{
    if (run->jvm.collector != COLLECTOR_SERIAL || young->kind != EVENT_YOUNG || young == array_last(&run->events) ||
        amount_known(run_detail(run, young)->young.before_kb))
        return NULL;
    const struct event *next = young + 1;
    return next->kind == EVENT_FULL && amount_known(run_detail(run, next)->old.before_kb) ? next : NULL;
}

static bool step_pause(struct heap_cursor *cursor, const struct event *event, struct heap_step *step)
{
    const struct run *run = cursor->run;
    const struct event *pair = full_gc_with_sizes_of(run, event);
    struct generations sizes = heap_generations(run, pair != NULL ? pair : event);
    if (pair != NULL) {
        sizes.young_after_bytes = sizes.young_before_bytes;
        sizes.old_after_bytes = sizes.old_before_bytes;
    }
    bool split = run->traits.split_heap;
    double before = split ? heap_before_bytes(event, &sizes) : amount_bytes(event->heap_before_kb);
    double after = split ? heap_after_bytes(event, &sizes) : amount_bytes(event->heap_after_kb);
    if (isnan(after)) {
        if (event->kind <= EVENT_DEGENERATED)
            forget(cursor);
        return false;
    }

    const struct detail *detail = run_detail(run, event);
    double humongous_before = amount_bytes(detail->humongous_before_kb);
    bool cms = run->jvm.collector == COLLECTOR_CMS;
    step->direct_bytes = !isnan(humongous_before) ? rise(cursor->humongous_bytes, humongous_before, 0)
                         : split                  ? rise(cursor->old_bytes, sizes.old_before_bytes, 2 * KB)
                                                  : NAN;
    step->allocated_bytes = rise(cursor->heap_bytes, before, MB);
    step->lower_bound = cms || run->jvm.collector == COLLECTOR_SHENANDOAH;
    if (cms && !isnan(sizes.young_before_bytes)) {
        step->allocated_bytes =
            rise(cursor->young_bytes, sizes.young_before_bytes, 2 * KB) + known_or(step->direct_bytes, 0);
        step->lower_bound = false;
    }
    if (event->kind == EVENT_YOUNG && pair == NULL && (event->flags & EVENT_PROMOTION_FAILED) == 0) {
        step->promoted_bytes = isnan(humongous_before)
                                   ? rise(sizes.old_before_bytes, sizes.old_after_bytes, split ? 2 * KB : MB)
                                   : rise(amount_bytes(detail->old.before_kb), amount_bytes(detail->old.after_kb), 0);
    }
    find_live_point(cursor, event, after, step);

    cursor->heap_bytes = after;
    if (event->kind <= EVENT_FULL) {
        cursor->young_bytes = sizes.young_after_bytes;
        cursor->old_bytes = sizes.old_after_bytes;
        cursor->humongous_bytes = amount_bytes(detail->humongous_after_kb);
    }
    return true;
}

static bool step_cycle(struct heap_cursor *cursor, const struct event *event, struct heap_step *step)
{
    const struct run *run = cursor->run;
    if ((event->flags & EVENT_ABORTED) != 0)
        return false;
    if (run->jvm.collector != COLLECTOR_ZGC && run->jvm.collector != COLLECTOR_SHENANDOAH) {
        cursor->cycle_ended = true;
        return false;
    }
    const struct collection_detail *found = &run_detail(run, event)->collection;
    double before = amount_bytes(event->heap_before_kb), after = amount_bytes(event->heap_after_kb);
    if (isnan(after))
        return false;
    if ((event->flags & EVENT_MINOR) == 0 && amount_known(found->live_kb))
        set_live(step, event, amount_bytes(found->live_kb), LIVE_EXACT);
    else if ((event->flags & EVENT_MINOR) == 0)
        set_live(step, event, after, LIVE_UPPER_BOUND);

    /* Without ZGC's table, a cycle freed at least what the heap fell by. */
    step->lower_bound = !amount_known(found->reclaimed_kb);
    double freed = known_or(amount_bytes(found->reclaimed_kb), before > after ? before - after : 0);
    double allocated = after + freed - cursor->heap_bytes;
    /* What the young half of a major cycle frees is reported after the minor cycles inside it: it is owed until then.
     */
    step->allocated_bytes = allocated < 0 ? 0 : allocated;
    cursor->heap_bytes = allocated < 0 && !step->lower_bound ? after - allocated : after;
    return true;
}

/* Between two jstat rows, each young GC stands for one full eden. */
static double sampled_allocation(const struct detail *from, const struct detail *to, double young_gcs)
{
    double capacity = amount_bytes(from->eden.capacity_after_kb), used = amount_bytes(to->eden.after_kb);
    if (young_gcs == 0)
        return rise(amount_bytes(from->eden.after_kb), used, 0);
    double later_capacity = (capacity + amount_bytes(to->eden.capacity_after_kb)) / 2;
    return rise(amount_bytes(from->eden.after_kb), capacity, 0) + (young_gcs - 1) * later_capacity + used;
}

static bool step_counters(struct heap_cursor *cursor, const struct event *event, struct heap_step *step)
{
    const struct run *run = cursor->run;
    const struct event *earlier = cursor->sample;
    cursor->sample = event;
    if (earlier == NULL) {
        cursor->since_ns = event->end_ns;
        return false;
    }
    const struct detail *from = run_detail(run, earlier), *to = run_detail(run, event);
    double young_gcs = rise(amount_value(from->counters.young_count), amount_value(to->counters.young_count), 0);
    double full_gcs = heap_full_gcs_between(run, earlier, event);
    double old_bytes = amount_bytes(to->old.after_kb), old_rise = rise(amount_bytes(from->old.after_kb), old_bytes, 0);
    bool in_cycle = amount_value(to->counters.concurrent_count) > amount_value(from->counters.concurrent_count);

    if (run->jvm.collector == COLLECTOR_ZGC || run->jvm.collector == COLLECTOR_SHENANDOAH) {
        step->allocated_bytes = rise(amount_bytes(earlier->heap_after_kb), amount_bytes(event->heap_after_kb), 0);
        step->lower_bound = true;
    } else if (full_gcs > 0) {
        /* A full old generation may have left live objects in eden. */
        bool overflowed = old_bytes > 0.98 * amount_bytes(to->old.capacity_after_kb);
        set_live(step, event, overflowed ? amount_bytes(event->heap_after_kb) : old_bytes, LIVE_UPPER_BOUND);
    } else if (full_gcs == 0 && young_gcs == 0) {
        step->direct_bytes = old_rise;
        step->allocated_bytes = sampled_allocation(from, to, 0) + known_or(old_rise, 0);
    } else if (full_gcs == 0) {
        step->promoted_bytes = in_cycle ? NAN : old_rise;
        /* G1 sizes each eden anew, and cuts one short to start a cycle, which JDK 8's jstat does not show. */
        bool surely_no_cycle = !in_cycle && amount_known(to->counters.concurrent_count);
        double resized = amount_value(to->eden.capacity_after_kb) / amount_value(from->eden.capacity_after_kb);
        if (run->jvm.collector != COLLECTOR_G1 || (surely_no_cycle && fabs(resized - 1) < STEADY_EDEN_SHARE))
            step->allocated_bytes = sampled_allocation(from, to, young_gcs);
    }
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
static bool step_sample(struct heap_cursor *cursor, const struct event *event, struct heap_step *step)
{
    enum collector collector = cursor->run->jvm.collector;
    struct generations sizes = heap_generations(cursor->run, event);
    double used = heap_after_bytes(event, &sizes);
    if (isnan(used) || ((event->flags & EVENT_AT_EXIT) == 0 && collector != COLLECTOR_EPSILON))
        return false;
    step->allocated_bytes = collector == COLLECTOR_CMS ? rise(cursor->young_bytes, sizes.young_after_bytes, 2 * KB)
                                                       : rise(cursor->heap_bytes, used, MB);
    if ((collector == COLLECTOR_ZGC || collector == COLLECTOR_SHENANDOAH) &&
        follows_unfinished_cycle(cursor->run, event)) {
        step->allocated_bytes = known_or(step->allocated_bytes, 0);
        step->hidden_bytes = amount_bytes(cursor->run->jvm.heap_max_kb);
        step->lower_bound = isnan(step->hidden_bytes);
    }
    cursor->heap_bytes = used;
    return true;
}

/* A collection, G1's remark or cleanup, or the early cleanup of a Shenandoah cycle. */
static bool shows_a_change(const struct run *run, const struct event *event)
{
    return event->kind <= EVENT_DEGENERATED || (event_is_pause(event) && run->jvm.collector == COLLECTOR_G1) ||
           (event->kind == EVENT_SAMPLE && amount_known(event->heap_before_kb));
}

bool heap_cursor_advance(struct heap_cursor *cursor, const struct event *event, struct heap_step *step)
{
    const struct run *run = cursor->run;
    struct heap_step found = { NAN, NAN, NAN, NAN, NAN, event->end_ns - cursor->since_ns, LIVE_UNKNOWN, false, false };
    bool tells = false;

    if ((event->flags & EVENT_COUNTERS) != 0)
        tells = !run->shows.pauses && step_counters(cursor, event, &found);
    else if (shows_a_change(run, event))
        tells = step_pause(cursor, event, &found);
    else if (event->kind == EVENT_SAMPLE)
        tells = step_sample(cursor, event, &found);
    else if (event->kind == EVENT_CYCLE)
        tells = step_cycle(cursor, event, &found);
    else if (event->name == MARKER_GAP)
        forget(cursor);
    if (!tells)
        return false;
    if (isnan(found.allocated_bytes))
        found.elapsed_ns = 0;
    cursor->since_ns = event->end_ns;
    *step = found;
    return true;
}

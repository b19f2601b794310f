#include "model/whatif/heap.h"

#include "base/stats.h"
#include "derive/step.h"

enum { MIN_FULL_GCS = 5 };

/* Beyond this share of old lies a cliff, where every collection can become a Full GC. */
static const double MAX_LIVE_SHARE = 0.65;
static const double FLAT_LIVE_SHARE = 0.15, SAFETY_SHARE = 0.1;

/* How far reruns stray from the formulas, as a share of the count. */
static const double FIXED_EDEN_SPREAD = 0.05, ADAPTIVE_EDEN_SPREAD = 0.35, FULL_GC_SPREAD = 0.3;

/* What the run's window shows of the application, apart from the sizes that it ran with. */
struct window_demand {
    double young_gcs, full_gcs;
    double forced_full_gcs, growth_full_gcs,
        replacing_full_gcs;  /* by the heap; of those, to grow, and with no young GC */
    double filled_young_gcs; /* because eden was full */
    double eden_fills, filled_eden_bytes, eden_min_bytes, eden_max_bytes;
    double_list stretches;  /* bytes allocated in eden between two collections that something else asked for */
    bool tail_seen;         /* the last stretch reaches the JVM's exit */
    double tenured_bytes;   /* at most this much is in old at the end, if nothing ever leaves it */
    double kept_peak_bytes; /* the most that any collection left, so no less than was live then */
    double live_peak_bytes; /* the most that a Full GC left */
    double direct_peak_bytes;
    double_list live_points; /* after the forced Full GCs */
    bool died;
};

struct heap_question {
    const struct traits *traits;
    struct heap_layout was, now;
    struct heap_geometry before, after; /* at the maximum heap */
    bool adaptive;
};

bool whatif_heap_models(const char *flag_name)
{
    static const char *const names[] = { "Xmn",           "NewSize",         "MaxNewSize", "NewRatio",
                                         "SurvivorRatio", "InitialHeapSize", "MaxHeapSize" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (strcmp(flag_name, names[i]) == 0)
            return true;
    }
    return false;
}

static bool asked_for_by_heap(const struct event *event, const struct full_gc *row)
{
    if (row != NULL && row->reason != REASON_UNEXPLAINED)
        return reason_info(row->reason)->family == FAMILY_HEAP;
    return event->cause == CAUSE_ALLOCATION_FAILURE || event->cause == CAUSE_ERGONOMICS ||
           event->cause == CAUSE_GC_LOCKER || (event->cause == NAME_NONE && row == NULL);
}

static void add_collection(struct window_demand *demand, const struct run *run, const struct event *event,
                           const struct full_gc *row, const struct heap_step *step)
{
    struct generations sizes = heap_generations(run, event);
    double direct = fmax(0, step->direct_bytes), in_eden = fmax(0, step->allocated_bytes - direct);
    bool forced = asked_for_by_heap(event, row), young = event_is_young_gc(event);

    *array_last(&demand->stretches) += in_eden;
    if (!forced) {
        *array_push(&demand->stretches) = 0;
    } else if (in_eden > 256 * KB) {
        double capacity = amount_bytes(run_detail(run, event)->eden.capacity_before_kb);
        demand->eden_fills++;
        demand->filled_eden_bytes += in_eden;
        demand->eden_min_bytes = fmin(demand->eden_min_bytes, isnan(capacity) ? sizes.young_capacity_bytes : capacity);
        demand->eden_max_bytes = fmax(demand->eden_max_bytes, isnan(capacity) ? sizes.young_capacity_bytes : capacity);
        demand->filled_young_gcs += young;
        demand->replacing_full_gcs += !young;
    }
    if (isnan(demand->tenured_bytes))
        demand->tenured_bytes = heap_before_bytes(event, &sizes);
    demand->tenured_bytes += direct + (row != NULL ? sizes.young_before_bytes : fmax(0, step->promoted_bytes));
    demand->direct_peak_bytes = fmax(demand->direct_peak_bytes, direct);
    if (!isnan(sizes.old_after_bytes) && (event->flags & EVENT_PROMOTION_FAILED) == 0)
        demand->kept_peak_bytes = fmax(demand->kept_peak_bytes, heap_after_bytes(event, &sizes));
    if (row == NULL)
        return;
    demand->live_peak_bytes = fmax(demand->live_peak_bytes, step->live.value);
    demand->forced_full_gcs += forced;
    demand->growth_full_gcs += row->reason == REASON_HEAP_GROWTH;
    /* A retry that frees much after a full heap is the clearing up after an OutOfMemoryError. */
    demand->died = row->reason == REASON_HEAP_FULL || (demand->died && row->is_retry);
    if (forced && !isnan(step->live.value))
        *array_push(&demand->live_points) = step->live.value;
}

static struct window_demand demand_of(const struct replay *replay)
{
    const struct run *run = replay->run;
    struct window_demand demand = { .eden_min_bytes = NAN,
                                    .eden_max_bytes = NAN,
                                    .tenured_bytes = NAN,
                                    .kept_peak_bytes = NAN,
                                    .live_peak_bytes = NAN };
    struct step_cursor cursor = steps_of_window(run);
    const struct full_gc *rows = replay->full_gcs.full.items;
    bool out_of_memory = false;
    *array_push(&demand.stretches) = 0;

    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        const struct event *event = &run->events.items[i];
        const struct full_gc *row = event->kind == EVENT_FULL ? &rows[(size_t)demand.full_gcs++] : NULL;
        struct heap_step step;
        demand.young_gcs += event_is_young_gc(event);
        out_of_memory |= event->name == MARKER_OOM_HEAP || event->name == MARKER_OOM_OVERHEAD;
        if (!step_next(&cursor, &step) || (event->kind <= EVENT_FULL && isnan(step.after_bytes)))
            continue;
        if (event->kind <= EVENT_FULL) {
            add_collection(&demand, run, event, row, &step);
        } else if ((event->flags & EVENT_AT_EXIT) != 0 && !isnan(step.allocated_bytes)) {
            *array_last(&demand.stretches) += step.allocated_bytes;
            demand.tail_seen = true;
        }
    }
    demand.died |= out_of_memory;
    return demand;
}

static struct heap_prediction declined(double actual, const char *why_not)
{
    return (struct heap_prediction){ actual, NAN, NAN, NAN, why_not };
}

static struct heap_prediction around(double actual, double fixed, double varying, double spread)
{
    return (struct heap_prediction){ actual, round(fixed + varying), floor(fixed + varying * (1 - spread)),
                                     ceil(fixed + varying * (1 + spread)), NULL };
}

static bool is_fixed(const struct heap_layout *layout)
{
    return layout->initial_bytes >= layout->max_bytes;
}

static bool young_is_fixed(const struct heap_layout *layout)
{
    return is_fixed(layout) || !isnan(layout->split.young_bytes);
}

static bool same_young(const struct heap_question *q)
{
    return q->before.young_bytes == q->after.young_bytes && q->before.eden_bytes == q->after.eden_bytes &&
           young_is_fixed(&q->was) && young_is_fixed(&q->now);
}

/* Whether old, as it is committed at the start, would hold all that ever went into it and a young generation more. */
static bool old_never_fills(const struct heap_question *q, const struct window_demand *demand)
{
    struct heap_geometry initial = heap_geometry(q->traits, q->now.initial_bytes, q->now.split);
    return initial.eden_bytes >= fmin(q->before.eden_bytes, demand->eden_max_bytes) &&
           initial.old_bytes >= demand->tenured_bytes + initial.young_bytes;
}

static bool live_is_flat(const double_list *points, double old_bytes)
{
    struct line_fit fit = { 0 };
    for (size_t i = 0; i < points->count; i++)
        line_fit_add(&fit, (double)i, points->items[i]);
    return fabs(line_fit_slope(&fit)) * fit.count <= FLAT_LIVE_SHARE * old_bytes;
}

static struct heap_prediction predict_full_gcs(const struct heap_question *q, struct window_demand *demand)
{
    double actual = demand->full_gcs, others = actual - demand->forced_full_gcs;
    double old_bytes = q->before.old_bytes, new_old_bytes = q->after.old_bytes;
    if (old_never_fills(q, demand) || (demand->forced_full_gcs == 0 && same_young(q) &&
                                       q->now.initial_bytes >= q->was.initial_bytes && new_old_bytes >= old_bytes))
        return around(actual, others, 0, 0);
    if (!is_fixed(&q->now))
        return declined(actual, "old is resized as the JVM runs unless -Xms equals -Xmx");
    if (!is_fixed(&q->was))
        return declined(actual, "old was resized during the run, so its Full GCs do not show what a fixed size buys");
    if (demand->live_points.count < MIN_FULL_GCS)
        return declined(actual, "fewer than five Full GCs were forced by the heap, too few to know the live set");
    if (!live_is_flat(&demand->live_points, old_bytes))
        return declined(actual, "the live set changed during the run");

    double live = stats_percentile(demand->live_points.items, demand->live_points.count, 50);
    if (live > MAX_LIVE_SHARE * fmin(old_bytes, new_old_bytes) ||
        fmin(old_bytes - q->before.eden_bytes / 2, new_old_bytes - q->after.eden_bytes / 2) < live)
        return declined(actual, "the live set crowds old, where any collection can turn into a Full GC");
    struct heap_prediction scaled = around(
        actual, others, heap_scaled_full_gcs(demand->forced_full_gcs, live, old_bytes, new_old_bytes), FULL_GC_SPREAD);
    if (same_young(q))
        return scaled;
    const char *why_not = "another young size changes promotion, and a log does not hold the lifetimes of objects";
    if (q->after.eden_bytes < q->before.eden_bytes || q->after.survivor_bytes < q->before.survivor_bytes ||
        new_old_bytes < live + 2 * q->after.young_bytes)
        return declined(actual, why_not);
    return (struct heap_prediction){ actual, NAN, others, scaled.high, why_not };
}

/* Each collection that something else asked for empties eden, so every stretch between two starts afresh. */
static double count_fills(const struct window_demand *demand, double eden_bytes, double unseen_bytes)
{
    double fills = 0;
    array_each (stretch, &demand->stretches) {
        double bytes = *stretch + (stretch == array_last(&demand->stretches) ? unseen_bytes : 0);
        fills += floor(bytes / eden_bytes + 0.02);
    }
    return fills;
}

static struct heap_prediction predict_young_gcs(const struct heap_question *q, const struct window_demand *demand,
                                                const struct heap_prediction *full)
{
    double actual = demand->young_gcs, others = actual - demand->filled_young_gcs;
    double mean_eden = demand->filled_eden_bytes / demand->eden_fills;
    if (!young_is_fixed(&q->now))
        return declined(actual, "young is resized as the JVM runs unless -Xmn is given or -Xms equals -Xmx");
    if (q->adaptive && q->now.split.survivor_ratio != q->was.split.survivor_ratio)
        return declined(actual, "adaptive sizing moves the survivors whatever SurvivorRatio says");
    if (demand->live_peak_bytes > q->after.old_bytes || demand->live_peak_bytes > q->before.old_bytes)
        return declined(actual, "live objects overflow old, and stay in eden");
    if (demand->direct_peak_bytes > q->before.eden_bytes / 2 && !same_young(q))
        return declined(actual, "large objects go to eden or to old according to their sizes, which are not logged");

    double eden = q->after.eden_bytes, spread = q->adaptive ? ADAPTIVE_EDEN_SPREAD : FIXED_EDEN_SPREAD;
    if (q->adaptive && young_is_fixed(&q->was) && demand->eden_fills > 0)
        eden = mean_eden * q->after.young_bytes / q->before.young_bytes;
    double unseen = demand->tail_seen ? 0 : demand->eden_fills > 0 ? mean_eden : q->before.eden_bytes;
    bool same = same_young(q);
    double fills = same ? demand->eden_fills : count_fills(demand, eden, unseen / 2);
    struct heap_prediction young = around(actual, others, fills, same && !q->adaptive ? 0 : spread);
    if (!same) {
        young.low = fmin(young.low, others + count_fills(demand, eden, 0));
        young.high = fmax(young.high, others + count_fills(demand, eden, unseen));
    }

    /* Where a Full GC takes the place of a young one, it is missing from the count. */
    double others_full = demand->full_gcs - demand->forced_full_gcs;
    double share = demand->forced_full_gcs > 0 ? demand->replacing_full_gcs / demand->forced_full_gcs : 0;
    if (!isnan(full->predicted)) {
        young.predicted -= round(share * (full->predicted - others_full));
        young.low -= ceil(share * (full->high - others_full));
        young.high -= floor(share * (full->low - others_full));
    } else if (demand->replacing_full_gcs > SAFETY_SHARE * demand->eden_fills) {
        return declined(actual, "Full GCs take the place of many young GCs here, and their number is not known");
    } else {
        young.low -= 2 * demand->replacing_full_gcs;
    }
    young.predicted = fmax(young.predicted, others);
    young.low = fmax(young.low, others);
    young.high = fmax(young.high, young.predicted);
    return young;
}

static enum heap_outcome predict_outcome(const struct heap_question *q, const struct window_demand *demand,
                                         const struct heap_prediction *full)
{
    double room = q->after.old_bytes + q->after.eden_bytes;
    if (demand->live_peak_bytes > (1 + SAFETY_SHARE) * (room + q->after.survivor_bytes))
        return HEAP_DIES;
    if (demand->died)
        return HEAP_CANNOT_TELL;
    bool no_smaller = q->after.old_bytes >= q->before.old_bytes && room >= q->before.old_bytes + q->before.eden_bytes;
    /* Between two collections, as much as a whole eden may have been live. */
    double most_live = demand->kept_peak_bytes + demand->direct_peak_bytes;
    bool fits = most_live <= (1 - SAFETY_SHARE) * q->after.old_bytes && most_live + q->before.eden_bytes / 2 <= room;
    return no_smaller || fits || !isnan(full->predicted) ? HEAP_SURVIVES : HEAP_CANNOT_TELL;
}

static const char *why_unanswerable(const struct run *run, const struct heap_question *q,
                                    const struct jvm_flags *changes)
{
    if (run->jvm.collector == COLLECTOR_UNKNOWN)
        return "the input does not show which collector ran";
    if (!q->traits->split_by_ratio)
        return "this collector sizes its heap by timing, which a log cannot replay";
    if (!run->shows.pauses)
        return "jstat samples do not show single collections";
    if (run->losses.gaps > 0 || run->losses.missing_gcs > 0)
        return "collections are missing from the log";
    if (isnan(q->before.old_bytes))
        return "the log does not show the heap's flags: give them with --flags";
    if (q->now.initial_bytes > q->now.max_bytes)
        return "-Xms would be more than -Xmx: give both";
    if (q->now.split.young_bytes >= q->now.max_bytes)
        return "-Xmn would leave no room for old";
    if (jvm_flags_find(changes, "NewSize") != NULL &&
        jvm_flags_value(changes, "NewSize") != jvm_flags_value(changes, "MaxNewSize"))
        return "young is resized as the JVM runs unless NewSize equals MaxNewSize, as under -Xmn";
    if (jvm_flags_find(changes, "MaxNewSize") != NULL && jvm_flags_find(changes, "NewSize") == NULL)
        return "young is resized as the JVM runs unless NewSize equals MaxNewSize, as under -Xmn";
    return NULL;
}

static struct heap_question question_of(const struct replay *replay, const struct jvm_flags *changes)
{
    struct heap_question q = { &replay->run->traits, .was = replay->heap.layout, .now = replay->heap.layout };
    /* An -Xmn that was only inferred may have been a NewRatio, which a new one replaces. */
    if (q.was.split_inferred && jvm_flags_find(changes, "NewRatio") != NULL)
        q.now.split.young_bytes = NAN;
    heap_layout_apply(&q.now, changes);
    q.before = heap_geometry(q.traits, q.was.max_bytes, q.was.split);
    q.after = heap_geometry(q.traits, q.now.max_bytes, q.now.split);
    return q;
}

static bool changes_heap(const struct jvm_flags *changes)
{
    array_each (flag, &changes->list) {
        if (whatif_heap_models(flag->name))
            return true;
    }
    return false;
}

struct whatif_heap whatif_heap(const struct replay *replay, const struct jvm_flags *changes)
{
    const struct run *run = replay->run;
    struct heap_question q = question_of(replay, changes);
    struct window_demand demand = demand_of(replay);
    double young_gcs = run->shows.pauses ? demand.young_gcs : NAN, full_gcs = run->shows.pauses ? demand.full_gcs : NAN;
    struct whatif_heap answer = {
        .eden_before_bytes = NAN, .eden_after_bytes = NAN, .old_before_bytes = NAN, .old_after_bytes = NAN
    };
    const char *why_not = why_unanswerable(run, &q, changes);
    if (why_not == NULL && isnan(demand.kept_peak_bytes) && young_gcs + full_gcs > 0)
        why_not = "the log lacks the sizes of the generations";

    if (!changes_heap(changes)) {
        answer.young_gcs = around(young_gcs, young_gcs, 0, 0);
        answer.full_gcs = around(full_gcs, full_gcs, 0, 0);
        answer.outcome = demand.died ? HEAP_CANNOT_TELL : HEAP_SURVIVES;
    } else if (why_not != NULL) {
        answer.young_gcs = declined(young_gcs, why_not);
        answer.full_gcs = declined(full_gcs, why_not);
    } else {
        double adaptive = jvm_flags_value(&run->flags, "UseAdaptiveSizePolicy");
        bool seen_fixed =
            !run->flags_complete && demand.eden_fills >= 8 && demand.eden_min_bytes == demand.eden_max_bytes;
        q.adaptive = q.traits->adaptive_sizing && adaptive != 0 && !seen_fixed;
        answer.full_gcs = predict_full_gcs(&q, &demand);
        answer.young_gcs = predict_young_gcs(&q, &demand, &answer.full_gcs);
        answer.outcome = predict_outcome(&q, &demand, &answer.full_gcs);
        answer.eden_before_bytes = young_is_fixed(&q.was) ? q.before.eden_bytes : replay->heap.eden_bytes;
        answer.eden_after_bytes = young_is_fixed(&q.now) ? q.after.eden_bytes : NAN;
        answer.old_before_bytes = is_fixed(&q.was) ? q.before.old_bytes : replay->heap.old_bytes;
        answer.old_after_bytes = is_fixed(&q.now) ? q.after.old_bytes : NAN;
    }
    array_free(&demand.stretches);
    array_free(&demand.live_points);
    return answer;
}

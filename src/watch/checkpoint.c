#include "watch/checkpoint.h"

#include "base/unknown.h"
#include "watch/levels.h"
#include "watch/past_trouble.h"

/* Each bucket of pauses is 1% wider than the one before, from a microsecond to more than a month. */
enum { PAUSE_BUCKETS = 2900 };
static const double BUCKET_GROWTH = 1.01;

struct checkpoint {
    int64_t at_ns; /* the run's last time when it was thinned */
    struct estimate before[METRIC_ID_COUNT], after[METRIC_ID_COUNT];
    struct past_trouble trouble;

    /* What was dropped. */
    int64_t pauses[PAUSE_BUCKETS];
    int64_t count_by_reason[REASON_COUNT];
    double ms_by_reason[REASON_COUNT];
    int64_t ids; /* of a log without GC ids, whose collections gcwhy numbers */
    uint64_t missing_gcs;
};

static void count_pauses(const struct run *run, int sign, int64_t buckets[PAUSE_BUCKETS])
{
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        const struct event *event = &run->events.items[i];
        if (event_is_pause(event)) {
            double bucket = log(fmax((double)event->duration_ns / NS_PER_US, 1)) / log(BUCKET_GROWTH);
            buckets[(size_t)fmin(bucket, PAUSE_BUCKETS - 1)] += sign;
        }
    }
}

static int64_t last_id(const struct run *run)
{
    size_t end = run->events.count;
    while (end > 0 && !amount_known(run->events.items[end - 1].gc_id))
        end--;
    return end > 0 ? run->events.items[end - 1].gc_id.plus_one : 0;
}

struct checkpoint *checkpoint_before(struct checkpoint *earlier, const struct analysis *whole)
{
    struct checkpoint *checkpoint = earlier != NULL ? earlier : alloc_zeroed(1, sizeof *checkpoint);
    checkpoint->at_ns = whole->run->events.count > 0 ? array_last(&whole->run->events)->end_ns : whole->run->first_ns;
    memcpy(checkpoint->before, whole->metrics, sizeof checkpoint->before);
    past_trouble_before(&checkpoint->trouble, &whole->trouble);
    count_pauses(whole->run, 1, checkpoint->pauses);
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++) {
        checkpoint->count_by_reason[reason] = (int64_t)whole->replay.full_gcs.count_by_reason[reason];
        checkpoint->ms_by_reason[reason] = whole->replay.full_gcs.ms_by_reason[reason];
    }
    checkpoint->ids = last_id(whole->run);
    checkpoint->missing_gcs = whole->run->losses.missing_gcs;
    return checkpoint;
}

void checkpoint_after(struct checkpoint *checkpoint, const struct analysis *thinned)
{
    memcpy(checkpoint->after, thinned->metrics, sizeof checkpoint->after);
    past_trouble_after(&checkpoint->trouble, &thinned->trouble);
    count_pauses(thinned->run, -1, checkpoint->pauses);
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++) {
        checkpoint->count_by_reason[reason] -= (int64_t)thinned->replay.full_gcs.count_by_reason[reason];
        checkpoint->ms_by_reason[reason] -= thinned->replay.full_gcs.ms_by_reason[reason];
    }
    checkpoint->ids -= last_id(thinned->run);
}

void checkpoint_free(struct checkpoint *checkpoint)
{
    if (checkpoint != NULL)
        past_trouble_free(&checkpoint->trouble);
    free(checkpoint);
}

/* One text has no gaps of its own, so each is from thinning. */
static bool is_gap(const struct event *event)
{
    return event->kind == EVENT_MARKER && event->name == MARKER_GAP;
}

void checkpoint_prepare(const struct checkpoint *checkpoint, struct run *run)
{
    if (checkpoint == NULL)
        return;
    struct losses *losses = &run->losses;
    size_t kept = 0;
    losses->missing_gcs = checkpoint->missing_gcs;
    array_each (loss, &losses->list) {
        bool is_of_ids = loss->kind == LOSS_IDS || loss->kind == LOSS_IDS_IN_GAP || loss->kind == LOSS_UNCOUNTED;
        if (is_of_ids && loss->to_ns <= checkpoint->at_ns)
            continue;
        losses->missing_gcs += is_of_ids ? loss->count : 0;
        losses->list.items[kept++] = *loss;
    }
    losses->list.count = kept;
}

/* What a sum has gained since the checkpoint. A bound that was open then says nothing of that. */
static double gain(double now, double then, double otherwise)
{
    return isinf(then) ? otherwise : either(now, 0) - either(then, 0);
}

static struct estimate corrected_sum(struct estimate before, struct estimate after, struct estimate now)
{
    if (isnan(before.value))
        return isnan(after.value) ? now : before;
    double more = gain(now.value, after.value, 0);
    return estimate_between(fmax(before.value + more, 0), fmax(before.low + gain(now.low, after.low, more), 0),
                            before.high + gain(now.high, after.high, more));
}

/* Only a maximum above the one that thinning left can be news. */
static bool is_new_most(const struct checkpoint *checkpoint, size_t metric, struct estimate now)
{
    return !isnan(now.value) && !(now.value <= checkpoint->before[metric].value) &&
           !(now.value <= checkpoint->after[metric].value);
}

/* Metrics that describe a maximum, by the start of their names. */
static const struct {
    enum metric_id most;
    const char *prefix;
} descriptions[] = {
    { METRIC_pause_max_ms, "longest_pause_" },
    { METRIC_full_gc_max_ms, "longest_full_gc_" },
    { METRIC_futile_full_gc_streak_count, "futile_full_gc_at_s" },
    { METRIC_futile_full_gc_time_pct, "futile_full_gc_time_pct" },
    { METRIC_promotion_burst_bytes, "promotion_burst_" },
    { METRIC_allocation_surge_bytes_per_s, "allocation_surge_" },
    { METRIC_worst_window_pause_pct, "worst_window_" },
    { METRIC_other_stop_operation_ms, "other_stop_operation" },
};

/* Means and shares, each with the total that it is taken over. */
static const struct {
    enum metric_id mean, weight;
} means[] = {
    { METRIC_pause_mean_ms, METRIC_pause_count },
    { METRIC_pause_time_pct, METRIC_span_s },
    { METRIC_throughput_pct, METRIC_span_s },
    { METRIC_allocation_rate_bytes_per_s, METRIC_span_s },
    { METRIC_promotion_rate_bytes_per_s, METRIC_span_s },
    { METRIC_steady_pause_time_pct, METRIC_steady_span_s },
    { METRIC_steady_young_time_pct, METRIC_steady_span_s },
    { METRIC_steady_cycle_time_pct, METRIC_steady_span_s },
    { METRIC_explicit_gc_regular_pct, METRIC_explicit_full_gc_count },
    { METRIC_explicit_gc_heap_used_pct, METRIC_explicit_full_gc_count },
    { METRIC_old_freed_pct, METRIC_promoted_bytes },
    { METRIC_survivor_full_pct, METRIC_young_gc_count },
    { METRIC_steady_young_interval_s, METRIC_young_gc_count },
};

static struct estimate weighted(const struct estimate *metrics, size_t mean, size_t weight)
{
    return estimate_scaled(metrics[mean], metrics[weight].value);
}

static void correct_metrics(const struct checkpoint *checkpoint, struct estimate *metrics)
{
    struct estimate now[METRIC_ID_COUNT];
    memcpy(now, metrics, sizeof now);
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        if (metric_course(i) == COURSE_SUM)
            metrics[i] = corrected_sum(checkpoint->before[i], checkpoint->after[i], now[i]);
        else if (metric_course(i) == COURSE_MOST && !is_new_most(checkpoint, i, now[i]))
            metrics[i] = checkpoint->before[i];
    }
    for (size_t row = 0; row < COUNT_OF(descriptions); row++) {
        size_t most = descriptions[row].most;
        for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
            if (span_starts_with(span_of(metric_at(i)->name), descriptions[row].prefix))
                metrics[i] = is_new_most(checkpoint, most, now[most]) ? now[i] : checkpoint->before[i];
        }
    }
    for (size_t row = 0; row < COUNT_OF(means); row++) {
        size_t mean = means[row].mean, weight = means[row].weight;
        struct estimate sum = corrected_sum(weighted(checkpoint->before, mean, weight),
                                            weighted(checkpoint->after, mean, weight), weighted(now, mean, weight));
        if (!isnan(now[mean].value) && !isnan(sum.value) && metrics[weight].value > 0)
            metrics[mean] = estimate_scaled(sum, 1 / metrics[weight].value);
    }
}

/* A jump in the live set is over in minutes, so thinning leaves no trace of it but the level that it led to. */
static void correct_jump(const struct checkpoint *checkpoint, struct estimate *metrics)
{
    static const enum metric_id jump[] = { METRIC_live_jump_from_bytes, METRIC_live_jump_to_bytes,
                                           METRIC_live_jump_at_s, METRIC_live_jump_span_s };
    double halfway = (checkpoint->before[jump[0]].value + checkpoint->before[jump[1]].value) / 2;
    bool still_holds = isnan(metrics[jump[0]].value) && metrics[METRIC_live_set_bytes].value > halfway;
    for (size_t i = 0; still_holds && i < COUNT_OF(jump); i++)
        metrics[jump[i]] = checkpoint->before[jump[i]];
}

/* Each becomes the bucket that its pause is in. */
static void correct_percentiles(const struct checkpoint *checkpoint, const struct run *run, struct estimate *metrics)
{
    static const struct {
        enum metric_id metric;
        double share;
    } percentiles[] = { { METRIC_pause_p50_ms, 0.5 },
                        { METRIC_pause_p90_ms, 0.9 },
                        { METRIC_pause_p95_ms, 0.95 },
                        { METRIC_pause_p99_ms, 0.99 },
                        { METRIC_pause_p999_ms, 0.999 } };
    int64_t buckets[PAUSE_BUCKETS], below = 0;
    memcpy(buckets, checkpoint->pauses, sizeof buckets);
    count_pauses(run, 1, buckets);
    size_t bucket = 0;
    for (size_t i = 0; i < COUNT_OF(percentiles); i++) {
        double rank = ceil(percentiles[i].share * metrics[METRIC_pause_count].value);
        for (; bucket + 1 < PAUSE_BUCKETS && (double)(below + buckets[bucket]) < rank; bucket++)
            below += buckets[bucket];
        double low_ms = pow(BUCKET_GROWTH, (double)bucket) / 1000;
        double high_ms = fmin(low_ms * BUCKET_GROWTH, metrics[METRIC_pause_max_ms].value);
        if (!isnan(metrics[percentiles[i].metric].value))
            metrics[percentiles[i].metric] = estimate_between((low_ms + high_ms) / 2, bucket > 0 ? low_ms : 0, high_ms);
    }
}

/* The model has too little of what came before these collections to be trusted on their reasons. */
static void drop_rows_between(full_gc_list *rows, size_t first_event, size_t end_event)
{
    size_t kept = 0;
    array_each (row, rows) {
        if (row->event < first_event || row->event >= end_event)
            rows->items[kept++] = *row;
    }
    rows->count = kept;
}

static void correct_rows(const struct checkpoint *checkpoint, struct analysis *analysis, size_t first_gap,
                         size_t last_gap)
{
    struct full_gc_replay *rows = &analysis->replay.full_gcs;
    drop_rows_between(&rows->full, first_gap, last_gap);
    drop_rows_between(&rows->degenerated, first_gap, last_gap);
    drop_rows_between(&rows->stalls, first_gap, last_gap);
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++) {
        int64_t count = (int64_t)rows->count_by_reason[reason] + checkpoint->count_by_reason[reason];
        rows->count_by_reason[reason] = count > 0 ? (size_t)count : 0;
        rows->ms_by_reason[reason] += checkpoint->ms_by_reason[reason];
    }
    for (size_t i = first_gap; checkpoint->ids != 0 && i < analysis->run->events.count; i++) {
        struct amount *id = &analysis->run->events.items[i].gc_id;
        *id = amount_of(i > last_gap && amount_known(*id) ? id->plus_one - 1 + checkpoint->ids : -1);
    }
}

void checkpoint_correct(const struct checkpoint *checkpoint, struct analysis *analysis)
{
    if (checkpoint == NULL)
        return;
    struct run *run = analysis->run;
    correct_metrics(checkpoint, analysis->metrics);
    correct_jump(checkpoint, analysis->metrics);
    size_t first_gap = 0, last_gap = 0;
    for (size_t i = 0; i < run->events.count; i++) {
        last_gap = is_gap(&run->events.items[i]) ? i : last_gap;
        first_gap = first_gap == 0 ? last_gap : first_gap;
    }
    if (last_gap == 0)
        return;
    past_trouble_correct(&checkpoint->trouble, checkpoint->at_ns, analysis);
    correct_percentiles(checkpoint, run, analysis->metrics);
    correct_rows(checkpoint, analysis, first_gap, last_gap);
    levels_widen(analysis, first_gap, last_gap);
    run->losses.gaps = 0;
    run_note(
        run,
        "To bound its memory, watch keeps only a sample of the collections before the last %s. Counts, totals, "
        "maxima, rates and incidents cover all of them. Lists leave them out, and other figures rest on the sample.",
        run->clock == RUN_CLOCK_NONE
            ? units_count((double)(run->events.count - last_gap)).text
            : units_duration((double)(run->last_ns - run->events.items[last_gap].end_ns) / NS_PER_MS).text);
}

/* Full GCs by the reasons that the model gave them, and the patterns among them. */
#include "metrics/measure.h"
#include "model/full_gc/futile.h"

static const double FLUSHED_SHARE = 0.1, FRAGMENTED_SHARE = 0.7, REGULAR_SHARE = 0.02;

enum { THRASH_ROWS = 3 };

/* Full GCs in a row that freed next to nothing. */
struct streak {
    size_t rows;
    double count, longest_count, highest_time_pct;
    int64_t start_ns, longest_start_ns;
    struct {
        int64_t start_ns;
        double ms, count;
    } recent[THRASH_ROWS];
};

struct requests {
    double_list intervals_s;
    int64_t previous_ns;
    double count, max_ms, used_kb, capacity_kb;
};

static void extend_streak(struct streak *streak, const struct run *run, const struct full_gc *row,
                          const struct event *event)
{
    bool sampled = (event->flags & EVENT_COUNTERS) != 0 && row->event > 0;
    int64_t start_ns = sampled ? event[-1].end_ns : event_start_ns(event);
    /* The row that stands for a running JVM's launch has no sizes. Of all the Full GCs since, only the last is seen. */
    bool follows_launch = sampled && isnan(counters_old_pct(run, event - 1));
    double row_count = follows_launch ? 1 : row->count, row_ms = row->duration_ms * row_count / row->count;
    if (follows_launch)
        start_ns = event->end_ns - (int64_t)fmin(row_ms * NS_PER_MS, (double)(event->end_ns - start_ns));
    if (streak->rows == 0) {
        streak->start_ns = start_ns;
        streak->count = 0;
    }
    size_t slot = streak->rows++ % THRASH_ROWS;
    streak->recent[slot].start_ns = start_ns;
    streak->recent[slot].ms = row_ms;
    streak->recent[slot].count = row_count;
    streak->count += row_count;
    if (streak->count > streak->longest_count) {
        streak->longest_count = streak->count;
        streak->longest_start_ns = streak->start_ns;
    }
    double count = 0, ms = 0;
    for (size_t back = 1; back <= streak->rows && count < THRASH_ROWS; back++) {
        slot = (streak->rows - back) % THRASH_ROWS;
        count += streak->recent[slot].count;
        ms += streak->recent[slot].ms;
    }
    if (count >= THRASH_ROWS && run->clock != RUN_CLOCK_NONE)
        streak->highest_time_pct =
            larger(streak->highest_time_pct, percent(ms, ms_of(event->end_ns - streak->recent[slot].start_ns)));
}

static void add_request(struct requests *requests, const struct run *run, const struct event *event)
{
    if (event->flags & EVENT_COUNTERS)
        return;
    if (requests->count++ > 0 && run->clock != RUN_CLOCK_NONE)
        *array_push(&requests->intervals_s) = seconds_of(event_start_ns(event) - requests->previous_ns);
    requests->previous_ns = event_start_ns(event);
    requests->max_ms = larger(requests->max_ms, event_duration_ms(event));

    /* Parallel up to JDK 21 empties the young generation in a pause of its own first. */
    bool paired = event > run->events.items && event[-1].kind == EVENT_YOUNG && event[-1].cause == event->cause;
    requests->used_kb += amount_value((paired ? event - 1 : event)->heap_before_kb);
    requests->capacity_kb += amount_value(event->heap_capacity_kb);
}

static void set_requests(struct measure *m, struct requests *requests)
{
    double median_s = stats_percentile(requests->intervals_s.items, requests->intervals_s.count, 50), regular = 0;
    array_each (interval_s, &requests->intervals_s)
        regular += fabs(*interval_s - median_s) <= REGULAR_SHARE * median_s;
    if (!m->run->shows.only_totals)
        SET(m, explicit_full_gc_max_ms, requests->max_ms);
    SET(m, explicit_gc_interval_s, median_s);
    SET(m, explicit_gc_regular_pct, percent(regular, (double)requests->intervals_s.count));
    SET(m, explicit_gc_heap_used_pct, percent(requests->used_kb, requests->capacity_kb));
    array_free(&requests->intervals_s);
}

static void measure_patterns(struct measure *m)
{
    struct streak streak = { .highest_time_pct = NAN };
    struct requests requests = { 0 };
    double flushes = 0, fragmented = 0, fragmented_free_bytes = NAN, shrunk = 0, shrunk_ms = 0, final_count = 0;
    const struct full_gc *final = full_gc_final_futile(m->run, &m->replay->full_gcs.full);
    array_each (row, &m->replay->full_gcs.full) {
        const struct event *event = measure_event(m, row->event);
        if (full_gc_is_futile(m->run, row))
            extend_streak(&streak, m->run, row, event);
        else
            streak.rows = 0;
        final_count = row == final ? streak.count : final_count;
        if (row->reason == REASON_EXPLICIT)
            add_request(&requests, m->run, event);
        flushes += (event->flags & EVENT_CLEARS_SOFT_REFS) && reason_is_for_room(row->reason) &&
                   freed_share(event) > FLUSHED_SHARE;
        fragmented += row->reason == REASON_HUMONGOUS_ALLOCATION &&
                      amount_bytes(event->heap_before_kb) <
                          FRAGMENTED_SHARE * either(GET(m, heap_max_bytes), amount_bytes(event->heap_capacity_kb));
        fragmented += row->fragmented;
        fragmented_free_bytes =
            row->fragmented ? larger(fragmented_free_bytes, row->old_room_bytes) : fragmented_free_bytes;
        shrunk += !isnan(row->shrunk_from_bytes);
        shrunk_ms += isnan(row->shrunk_from_bytes) ? 0 : row->duration_ms;
        if (event->kind == EVENT_FULL && event->duration_ns == m->census.kinds[EVENT_FULL].max_ns)
            SET_TEXT(m, longest_full_gc_reason, reason_info(row->reason)->id);
    }
    set_requests(m, &requests);
    SET(m, soft_reference_flush_count, flushes);
    SET(m, fragmentation_full_gc_count, fragmented);
    SET(m, fragmentation_free_bytes, fragmented_free_bytes);
    SET(m, shrunk_full_gc_count, shrunk);
    SET(m, shrunk_full_gc_total_ms, shrunk_ms);
    SET(m, futile_full_gc_streak_count, streak.longest_count);
    SET(m, futile_full_gc_time_pct, streak.highest_time_pct > 100 ? 100 : streak.highest_time_pct);
    SET(m, final_futile_full_gc_count, final_count);
    SET(m, ends_with_last_try, full_gc_ends_with_last_try(m->run, &m->replay->full_gcs));
    if (streak.longest_count > 0)
        SET(m, futile_full_gc_at_s, run_time_s(m->run, streak.longest_start_ns));
}

/* The part of all Full GCs, as a count or a time, that had some reason. The model lists `listed` of them, and gave that
 * reason to `part`. Lost ones may have had it too; and where jstat counts other pauses among them, some may be none. */
static struct estimate part_of(struct estimate all, double listed, double part)
{
    return estimate_between(part, fmax(part - fmax(listed - all.low, 0), 0), part + fmax(all.high - listed, 0));
}

/* An unexplained Full GC may have had any reason, unless its cause is logged. */
static struct estimate full_gcs_counted(const struct measure *m, size_t count)
{
    const size_t *counts = m->replay->full_gcs.count_by_reason;
    double listed = 0, unexplained = (double)counts[REASON_UNEXPLAINED];
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++)
        listed += (double)counts[reason];
    struct estimate part = part_of(VALUE(m, full_gc_count), listed, (double)count);
    part.high += m->run->shows.only_totals ? unexplained
                                           : fmin(unexplained, (double)m->census.full_gcs_by_cause[NAME_NONE].count);
    return part;
}

static struct estimate requests_counted(const struct measure *m, enum gc_reason reason)
{
    const size_t *counts = m->replay->full_gcs.count_by_reason;
    return estimate_sum(full_gcs_counted(m, counts[reason]), estimate_of(0, 0, (double)counts[REASON_REQUESTED]));
}

static struct estimate full_gcs_timed(const struct measure *m, double ms)
{
    struct estimate all = VALUE(m, full_gc_total_ms);
    double listed_ms = 0;
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++)
        listed_ms += m->replay->full_gcs.ms_by_reason[reason];
    return estimate_is_exact(all) ? estimate_exact(ms) : part_of(all, listed_ms, ms);
}

void measure_full_gcs(struct measure *m)
{
    const size_t *counts = m->replay->full_gcs.count_by_reason;
    const double *ms = m->replay->full_gcs.ms_by_reason;
    if (isnan(VALUE(m, full_gc_count).high))
        return;
    size_t room_count = 0;
    double room_ms = 0;
    for (enum gc_reason reason = 0; reason < REASON_COUNT; reason++) {
        room_count += reason_is_for_room(reason) ? counts[reason] : 0;
        room_ms += reason_is_for_room(reason) ? ms[reason] : 0;
    }
    SET_VALUE(m, heap_full_gc_count, full_gcs_counted(m, room_count));
    SET_VALUE(m, heap_full_gc_total_ms, full_gcs_timed(m, room_ms));
    SET_VALUE(m, growth_full_gc_count, full_gcs_counted(m, counts[REASON_HEAP_GROWTH]));
    SET_VALUE(m, growth_full_gc_total_ms, full_gcs_timed(m, ms[REASON_HEAP_GROWTH]));
    SET_VALUE(m, large_object_full_gc_count,
              full_gcs_counted(m, counts[REASON_LARGE_ALLOCATION] + counts[REASON_HUMONGOUS_ALLOCATION]));
    SET_VALUE(m, explicit_full_gc_count, requests_counted(m, REASON_EXPLICIT));
    SET_VALUE(m, explicit_full_gc_total_ms, full_gcs_timed(m, ms[REASON_EXPLICIT]));
    SET_VALUE(m, tool_full_gc_count, requests_counted(m, REASON_TOOL));
    SET_VALUE(m, tool_full_gc_total_ms, full_gcs_timed(m, ms[REASON_TOOL]));
    SET_VALUE(m, periodic_full_gc_count, full_gcs_counted(m, counts[REASON_PERIODIC]));
    SET_VALUE(m, periodic_full_gc_total_ms, full_gcs_timed(m, ms[REASON_PERIODIC]));
    SET_COUNT(m, concurrent_mode_failure_count, (int64_t)counts[REASON_CONCURRENT_MODE_FAILURE]);
    SET(m, unexplained_full_gc_count, (double)counts[REASON_UNEXPLAINED]);
    measure_patterns(m);
}

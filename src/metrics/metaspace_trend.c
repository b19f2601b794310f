/* Whether metaspace levels off, churns or keeps rising. */
#include "metrics/measure.h"

static const double FLAT_FACTOR = 1.02, UNLOADED_SHARE = 0.05;

/* Sizes reach "up to the end" if the last is no older than this share of the span. */
static const double RECENT_SHARE = 0.1;

/* The bytes that a collection unloaded, if they were many; otherwise 0. */
static double many_unloaded_bytes(const struct metaspace_unloading *unloading)
{
    double before_bytes = amount_bytes(unloading->used_before_kb);
    double bytes = before_bytes - amount_bytes(unloading->used_after_kb);
    return bytes >= MB && bytes >= UNLOADED_SHARE * before_bytes ? bytes : 0;
}

/* Returns the event of the second to last such collection, or 0: unloading has not recurred after it. */
static size_t measure_unloading(struct measure *m)
{
    size_t last_event = 0, earlier_event = 0;
    double seen = 0, count = 0, total_bytes = 0;
    array_each (unloading, &m->replay->metaspace.unloadings) {
        if (!run_window_holds(m->run, unloading->event))
            continue;
        seen += amount_known(unloading->used_before_kb) && amount_known(unloading->used_after_kb);
        double bytes = many_unloaded_bytes(unloading);
        if (bytes == 0)
            continue;
        count++;
        total_bytes += bytes;
        earlier_event = last_event;
        last_event = unloading->event;
        SET(m, metaspace_kept_bytes,
            either(amount_bytes(unloading->committed_after_kb), amount_bytes(unloading->used_after_kb)));
    }
    if (seen > 0 || GET(m, metadata_gc_count) == 0) {
        SET(m, metaspace_unloading_count, count);
        SET_VALUE(m, metaspace_unloaded_bytes, estimate_at_least(total_bytes, count > 0 && m->run->shows.only_totals));
    }
    return earlier_event;
}

/* Likewise for hits, which are the only sign of unloading in a log that has sizes only after it, as ZGC's has. */
static size_t second_to_last_hit(const struct measure *m)
{
    const struct metaspace_hit *hits = m->replay->metaspace.hits.items;
    size_t end = m->replay->metaspace.hits.count;
    while (end > 0 && hits[end - 1].event >= m->run->window.end_event)
        end--;
    return end >= 2 ? hits[end - 2].event : 0;
}

/* Walks back from the last size for as long as no later one is 2% higher. Unknown where sizes are too sparse to tell:
 * none near the end, or only the one of the exit summary. */
static double flat_seconds(const struct measure *m, size_t recurring_event)
{
    const struct run *run = m->run;
    const struct metaspace_size *sizes = m->replay->metaspace.sizes.items;
    size_t end = m->replay->metaspace.sizes.count;
    while (end > 0 && sizes[end - 1].event >= run->window.end_event)
        end--;
    if (end < 2 || !run_window_holds(run, sizes[end - 2].event))
        return NAN;
    int64_t last_ns = measure_event(m, sizes[end - 1].event)->end_ns;
    if (seconds_of(run->window.to_ns - last_ns) > RECENT_SHARE * GET(m, span_s))
        return NAN;
    size_t first = end - 1;
    double highest_kb = amount_value(sizes[first].committed_kb);
    for (; first > 0 && run_window_holds(run, sizes[first - 1].event); first--) {
        double committed_kb = amount_value(sizes[first - 1].committed_kb);
        if (highest_kb >= FLAT_FACTOR * committed_kb ||
            (recurring_event > 0 && sizes[first - 1].event <= recurring_event))
            break;
        highest_kb = larger(highest_kb, committed_kb);
    }
    return seconds_of(last_ns - measure_event(m, sizes[first].event)->end_ns);
}

static struct trend_summary unloading_trend(const struct measure *m, bool only_proven, double ceiling_bytes)
{
    struct trend trend;
    trend_begin(&trend, m->steady.period.from_ns, m->run->window.to_ns, ceiling_bytes);
    array_each (unloading, &m->replay->metaspace.unloadings) {
        if (run_window_holds(m->run, unloading->event) && (unloading->proves_live || !only_proven))
            trend_add(&trend, measure_event(m, unloading->event)->end_ns, amount_bytes(unloading->used_after_kb));
    }
    return only_proven ? trend_summarize_rise(&trend) : trend_summarize(&trend);
}

static struct trend_summary size_trend(const struct measure *m)
{
    struct trend trend;
    trend_begin(&trend, m->steady.period.from_ns, m->run->window.to_ns, NAN);
    array_each (size, &m->replay->metaspace.sizes) {
        if (run_window_holds(m->run, size->event))
            trend_add(&trend, measure_event(m, size->event)->end_ns, amount_bytes(size->used_kb));
    }
    return trend_summarize(&trend);
}

/* The cap limits what is committed, and the trend follows what is used. We take the two to keep their ratio; at best,
 * all that is committed gets used. */
static struct estimate room_above(const struct measure *m, double used_bytes)
{
    struct estimate cap = m->run->jvm.has_permgen ? estimate_exact(jvm_flags_value(&m->run->flags, "MaxPermSize"))
                                                  : VALUE(m, metaspace_cap_bytes);
    double used_share = fmin(GET(m, metaspace_used_peak_bytes) / GET(m, metaspace_committed_peak_bytes), 1);
    return estimate_between(used_share * cap.value - used_bytes, used_share * cap.low - used_bytes,
                            cap.high - used_bytes);
}

/* Takes the best evidence that reaches towards the end: proven live sizes, any sizes after unloading, or any sizes. */
static void measure_trend(struct measure *m)
{
    /* At the cap, what is in use stops rising some way below it. */
    double ceiling_bytes = GET(m, metaspace_cap_gc_count) > 0 ? GET(m, metaspace_used_peak_bytes) : NAN;
    struct trend_summary trend = unloading_trend(m, true, ceiling_bytes);
    bool is_proven = trend_is_current(&trend);
    if (!is_proven)
        trend = unloading_trend(m, false, ceiling_bytes);
    if (!trend_is_current(&trend))
        trend = size_trend(m);
    SET(m, metaspace_trend_is_proven, isnan(trend.span_s) ? (double)NAN : is_proven);
    SET(m, metaspace_trend_point_count, trend.point_count);
    SET(m, metaspace_trend_span_s, trend.span_s);
    SET(m, metaspace_trend_age_s, trend.age_s);
    SET(m, metaspace_trend_start_bytes, trend.start_bytes);
    SET(m, metaspace_trend_end_bytes, trend.end_bytes);
    SET(m, metaspace_trend_bytes_per_s, trend.rate_bytes_per_s.value);
    SET(m, metaspace_trend_steadiness_pct, trend.steadiness_pct);
    if (isnan(trend.span_s))
        return;
    SET(m, metaspace_trend_load_ratio, is_proven ? trend_load_ratio(m->run, &trend) : NAN);
    SET(m, metaspace_trend_start_at_s, run_time_s(m->run, trend.start_ns));
    SET(m, metaspace_trend_end_at_s, run_time_s(m->run, trend.end_ns));
    SET_VALUE(m, metaspace_full_in_s, trend_time_left_s(&trend, room_above(m, trend.end_bytes), m->run->window.to_ns));
}

void measure_metaspace_trend(struct measure *m)
{
    size_t unloading_event = measure_unloading(m), hit_event = second_to_last_hit(m);
    if (m->run->clock == RUN_CLOCK_NONE)
        return;
    SET(m, metaspace_flat_s, flat_seconds(m, unloading_event > hit_event ? unloading_event : hit_event));
    SET(m, metaspace_quiet_s, run_time_s(m->run, m->run->window.to_ns) - GET(m, metadata_gc_last_at_s));
    measure_trend(m);
}

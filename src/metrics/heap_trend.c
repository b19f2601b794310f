/* Whether the live set keeps rising, or has jumped. */
#include "metrics/measure.h"

/* G1, ZGC and Shenandoah need free regions to copy to, and all collectors thrash before the last byte is used. */
static const double USABLE_SHARE = 0.85;

/* A smaller rise is not worth another pass over the events. */
static const double NOTABLE_FACTOR = 1.1;

/* A jump is a doubling within ten minutes, from a level that three measurements showed to one that three more show, in
 * a JVM that is old enough to have loaded its data. A level is the median of up to ten. */
enum { JUMP_FACTOR = 2, JUMP_S = 600, SETTLED_S = 600, FEWEST_AT_LEVEL = 3, MOST_AT_LEVEL = 10 };
static const double ARRIVED_SHARE = 0.8;

static double level_before(const struct live_set *live, size_t end)
{
    double bytes[MOST_AT_LEVEL];
    size_t count = end < MOST_AT_LEVEL ? end : MOST_AT_LEVEL;
    for (size_t i = 0; i < count; i++)
        bytes[i] = live->points.items[end - 1 - i].bytes.value;
    return count >= FEWEST_AT_LEVEL ? stats_percentile(bytes, count, 50) : NAN;
}

/* Walks back from the end: over the new level, and then over the rise. */
static void measure_jump(struct measure *m, const struct live_set *live)
{
    const struct live_point *points = live->points.items;
    size_t end = live->points.count;
    double to_bytes = level_before(live, end);
    while (end > 0 && end + FEWEST_AT_LEVEL > live->points.count &&
           points[end - 1].bytes.value < ARRIVED_SHARE * to_bytes)
        end--; /* what a shutdown left */
    size_t arrived = end;
    while (arrived > 0 && points[arrived - 1].bytes.value >= ARRIVED_SHARE * to_bytes)
        arrived--;
    size_t left = arrived;
    while (left > 0 && JUMP_FACTOR * points[left - 1].bytes.value > to_bytes)
        left--;
    double from_bytes = level_before(live, left);
    if (end - arrived < FEWEST_AT_LEVEL || !(JUMP_FACTOR * from_bytes <= to_bytes))
        return;
    int64_t from_ns = points[left - 1].event->end_ns, to_ns = points[arrived].event->end_ns;
    bool may_be_start_up =
        (m->run->clock == RUN_CLOCK_UPTIME || m->run->from_launch) && run_time_s(m->run, from_ns) < SETTLED_S;
    if (to_ns - from_ns > JUMP_S * NS_PER_S || may_be_start_up)
        return;
    SET(m, live_jump_from_bytes, from_bytes);
    SET(m, live_jump_to_bytes, to_bytes);
    SET(m, live_jump_at_s, run_time_s(m->run, from_ns));
    SET(m, live_jump_span_s, seconds_of(to_ns - from_ns));
}

/* Without the maximum, all that is sure is the room in what is committed. */
static struct estimate room_above(const struct measure *m, double bytes)
{
    double limit_bytes = m->replay->heap.old_max_bytes;
    double sure_bytes = either(limit_bytes, either(m->replay->heap.old_bytes, GET(m, heap_committed_peak_bytes)));
    /* A Full GC leaves in the young generation what old has no room for. */
    double most_bytes = either(fmax(limit_bytes, m->replay->heap.max_bytes), INFINITY);
    return estimate_of(sure_bytes - bytes, USABLE_SHARE * sure_bytes - bytes, most_bytes - bytes);
}

static double allocation_rate(const struct run *run, int64_t from_ns, int64_t to_ns)
{
    return conditions_between(run, run_first_event_from(run, from_ns + 1), run_first_event_from(run, to_ns + 1))
        .allocation_bytes_per_s;
}

double trend_load_ratio(const struct run *run, const struct trend_summary *trend)
{
    int64_t third_ns = (trend->end_ns - trend->start_ns) / 3;
    if (!(trend->steadiness_pct > 0 && trend->end_bytes > NOTABLE_FACTOR * trend->start_bytes))
        return NAN;
    return quotient(allocation_rate(run, trend->end_ns - third_ns, trend->end_ns),
                    allocation_rate(run, trend->start_ns, trend->start_ns + third_ns));
}

void measure_heap_trend(struct measure *m, const struct live_set *live, const struct trend *after_trend)
{
    const struct run *run = m->run;
    if (run->clock == RUN_CLOCK_NONE)
        return;
    struct trend live_trend;
    trend_begin(&live_trend, m->steady.period.from_ns, run->window.to_ns, m->replay->heap.old_max_bytes);
    array_each (point, &live->points)
        trend_add(&live_trend, point->event->end_ns, point->bytes.value);
    struct trend_summary trend = trend_summarize_rise(&live_trend);
    bool is_live_set = trend_is_current(&trend);
    if (is_live_set)
        SET_VALUE(m, heap_full_in_s, trend_time_left_s(&trend, room_above(m, trend.end_bytes), run->window.to_ns));
    else
        trend = trend_summarize(after_trend);
    SET(m, heap_trend_load_ratio, is_live_set ? trend_load_ratio(run, &trend) : NAN);
    SET(m, heap_trend_is_live_set, is_live_set);
    SET(m, heap_trend_point_count, trend.point_count);
    SET(m, heap_trend_span_s, trend.span_s);
    SET(m, heap_trend_start_bytes, trend.start_bytes);
    SET(m, heap_trend_end_bytes, trend.end_bytes);
    SET(m, heap_trend_bytes_per_s, trend.rate_bytes_per_s.value);
    SET(m, heap_trend_steadiness_pct, trend.steadiness_pct);
    if (!isnan(trend.span_s)) {
        SET(m, heap_trend_start_at_s, run_time_s(run, trend.start_ns));
        SET(m, heap_trend_end_at_s, run_time_s(run, trend.end_ns));
    }
    measure_jump(m, live);
}

/* Collections by kind and by cause. */
#include "metrics/measure.h"

static void measure_kinds(struct measure *m)
{
    const struct census *census = &m->census;
    SET_COUNT(m, mixed_gc_count, census->kinds[EVENT_MIXED].count);
    SET_COUNT(m, degenerated_gc_count, census->kinds[EVENT_DEGENERATED].count);
    SET_MS(m, degenerated_gc_total_ms, census->kinds[EVENT_DEGENERATED].total_ns);
    SET_COUNT(m, upgraded_gc_count, census->upgrades);
    SET_MS(m, remark_max_ms, census->kinds[EVENT_REMARK].max_ns);
    SET_COUNT(m, evacuation_failure_count, census->evacuation_failures);
    SET_COUNT(m, promotion_failure_count, census->promotion_failures);
    SET(m, mark_overflow_count, (double)census->markers[MARKER_MARK_OVERFLOW]);
    if (m->run->shows.pauses)
        SET_MS(m, young_pause_max_ms, m->all.young.max_ns);
    if (census->pacing.count > 0)
        SET(m, pacing_total_ms, ms_of(census->pacing.total_ns));
    bool cycles_are_timed = census->steady_cycles.count == 0 || census->steady_cycles.total_ns > 0;
    double cycle_pct = percent(seconds_of(census->steady_cycles.total_ns), GET(m, steady_span_s));
    if (cycles_are_timed && !isnan(cycle_pct))
        SET_VALUE(m, steady_cycle_time_pct,
                  estimate_between(fmin(cycle_pct, 100), 100, m->steady.lost_in_span > 0 ? 100 : 0));
}

static int64_t old_gcs_for(const struct census *census, enum name cause)
{
    return census->full_gcs_by_cause[cause].count + census->cycles_by_cause[cause];
}

static void measure_causes(struct measure *m)
{
    const struct census *census = &m->census;
    const struct tally *by_cause = census->pauses_by_cause;
    int64_t aggressive = old_gcs_for(census, CAUSE_CODE_CACHE_AGGRESSIVE);
    SET_COUNT(m, explicit_gc_count, old_gcs_for(census, CAUSE_SYSTEM_GC));
    /* These causes are younger than the logs that name none. */
    SET_COUNT(m, preventive_pause_count, by_cause[CAUSE_G1_PREVENTIVE].count);
    SET_COUNT(m, code_cache_gc_count, aggressive + old_gcs_for(census, CAUSE_CODE_CACHE_THRESHOLD));
    SET_COUNT(m, code_cache_aggressive_gc_count, aggressive);
    if (!m->run->shows.causes) {
        VALUE(m, explicit_gc_count).high += (double)old_gcs_for(census, NAME_NONE);
        return;
    }
    SET_COUNT(m, humongous_pause_count, by_cause[CAUSE_G1_HUMONGOUS].count);
    SET_MS(m, humongous_pause_total_ms, by_cause[CAUSE_G1_HUMONGOUS].total_ns);
    SET_COUNT(m, gc_locker_pause_count, by_cause[CAUSE_GC_LOCKER].count);
}

void measure_collections(struct measure *m)
{
    /* ZGC's counters have no stalls, but name one as the cause of the cycle that it began. */
    double sampled_stalls = m->run->jvm.collector == COLLECTOR_ZGC ? sampled_cause_count(m, CAUSE_ALLOCATION_STALL) : 0;
    if (sampled_stalls > 0)
        SET_VALUE(m, stall_count, estimate_at_least(sampled_stalls, true));
    const int64_t *markers = m->census.markers;
    SET(m, heap_oom_count, (double)markers[MARKER_OOM_HEAP]);
    SET(m, overhead_oom_count, (double)markers[MARKER_OOM_OVERHEAD]);
    SET(m, direct_oom_count, (double)markers[MARKER_OOM_DIRECT]);
    if (m->run->shows.collections || markers[MARKER_GC_LOCKER_RETRIES] > 0)
        SET(m, gc_locker_failure_count, (double)markers[MARKER_GC_LOCKER_RETRIES]);
    if (!m->run->shows.collections)
        return;
    measure_kinds(m);
    measure_causes(m);
}

/* A cause stays until the next collection, so a stretch of rows that have it proves only one. */
double sampled_cause_count(const struct measure *m, enum name cause)
{
    double count = 0;
    uint16_t latest = NAME_NONE;
    for (size_t i = m->run->window.first_event; m->run->shows.only_totals && i < m->run->window.end_event; i++) {
        const struct event *row = measure_event(m, i);
        count += row->cause == cause && latest != cause;
        latest = row->cause != NAME_NONE ? row->cause : latest;
    }
    return count;
}

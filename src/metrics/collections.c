/* Collections by kind and by cause. */
#include "metrics/measure.h"

static void measure_kinds(struct measure *m)
{
    const struct census *census = &m->census;
    const struct tally *full = &census->kinds[EVENT_FULL], *degenerated = &census->kinds[EVENT_DEGENERATED];
    SET_VALUE(m, young_gc_count, seen_count(m, census->young_gcs));
    SET_VALUE(m, mixed_gc_count, seen_count(m, census->kinds[EVENT_MIXED].count));
    SET_VALUE(m, full_gc_count, seen_count(m, full->count));
    SET_VALUE(m, full_gc_total_ms, seen_total_ms(m, full->total_ns));
    SET_VALUE(m, full_gc_max_ms, seen_max_ms(m, full));
    SET_VALUE(m, degenerated_gc_count, seen_count(m, degenerated->count));
    SET_VALUE(m, degenerated_gc_total_ms, seen_total_ms(m, degenerated->total_ns));
    SET_VALUE(m, upgraded_gc_count, seen_count(m, census->upgrades));
    SET_VALUE(m, concurrent_cycle_count, seen_count(m, census->cycles));
    SET_VALUE(m, remark_max_ms, seen_max_ms(m, &census->kinds[EVENT_REMARK]));
    SET_VALUE(m, stall_count, seen_count(m, census->stalls.count));
    SET_VALUE(m, stall_total_ms, seen_total_ms(m, census->stalls.total_ns));
    SET_VALUE(m, stall_max_ms, seen_max_ms(m, &census->stalls));
    if (census->pacing.count > 0)
        SET(m, pacing_total_ms, ms_of(census->pacing.total_ns));
    bool cycles_are_timed = census->steady.cycles.count == 0 || census->steady.cycles.total_ns > 0;
    double cycle_pct = percent(seconds_of(census->steady.cycles.total_ns), census->steady.span_s);
    if (cycles_are_timed && !isnan(cycle_pct))
        SET(m, steady_cycle_time_pct, fmin(cycle_pct, 100));
}

static void measure_young_pauses(struct measure *m)
{
    const struct census *census = &m->census;
    struct tally young = tally_sum(census->kinds[EVENT_YOUNG], census->kinds[EVENT_MIXED]);
    SET_VALUE(m, young_pause_total_ms, seen_total_ms(m, young.total_ns));
    SET_VALUE(m, young_pause_max_ms, seen_max_ms(m, &young));
    SET(m, steady_young_time_pct, percent(seconds_of(census->steady.young.total_ns), census->steady.span_s));
    SET(m, steady_young_interval_s, quotient(census->steady.span_s, (double)census->steady.young.count));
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
    SET_VALUE(m, evacuation_failure_count, seen_count(m, census->evacuation_failures));
    SET_VALUE(m, promotion_failure_count, seen_count(m, census->promotion_failures));
    SET_VALUE(m, concurrent_mode_failure_count, seen_count(m, census->concurrent_mode_failures));
    SET_VALUE(m, humongous_pause_count, seen_count(m, by_cause[CAUSE_G1_HUMONGOUS].count));
    SET_VALUE(m, humongous_pause_total_ms, seen_total_ms(m, by_cause[CAUSE_G1_HUMONGOUS].total_ns));
    SET_VALUE(m, preventive_pause_count, seen_count(m, by_cause[CAUSE_G1_PREVENTIVE].count));
    SET_VALUE(m, gc_locker_pause_count, seen_count(m, by_cause[CAUSE_GC_LOCKER].count));
    SET_VALUE(m, explicit_gc_count, seen_count(m, old_gcs_for(census, CAUSE_SYSTEM_GC)));
    SET_VALUE(m, code_cache_gc_count, seen_count(m, aggressive + old_gcs_for(census, CAUSE_CODE_CACHE_THRESHOLD)));
    SET_VALUE(m, code_cache_aggressive_gc_count, seen_count(m, aggressive));
}

static void measure_markers(struct measure *m)
{
    const int64_t *markers = m->census.markers;
    SET(m, gc_locker_failure_count, (double)markers[MARKER_GC_LOCKER_RETRIES]);
    SET(m, mark_overflow_count, (double)markers[MARKER_MARK_OVERFLOW]);
    SET(m, heap_oom_count, (double)markers[MARKER_OOM_HEAP]);
    SET(m, overhead_oom_count, (double)markers[MARKER_OOM_OVERHEAD]);
    SET(m, direct_oom_count, (double)markers[MARKER_OOM_DIRECT]);
}

void measure_collections(struct measure *m)
{
    measure_markers(m);
    if (!measure_has_records(m))
        return;
    measure_kinds(m);
    measure_causes(m);
    if (m->run->shows.pauses)
        measure_young_pauses(m);
}

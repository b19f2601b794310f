#include "metrics/counters.h"

#include "metrics/measure.h"

/* The difference between two rows, or a row's own totals. NAN for a column that is not there. */
struct activity {
    double young, full, concurrent;
    double young_ms, full_ms, concurrent_ms;
};

static struct activity activity_of(const struct counters *row)
{
    return (struct activity){ amount_value(row->young_count),      amount_value(row->full_count),
                              amount_value(row->concurrent_count), amount_value(row->young_ms),
                              amount_value(row->full_ms),          amount_value(row->concurrent_ms) };
}

static struct activity activity_between(const struct counters *first, const struct counters *last)
{
    struct activity a = activity_of(first), b = activity_of(last);
    return (struct activity){ b.young - a.young,       b.full - a.full,       b.concurrent - a.concurrent,
                              b.young_ms - a.young_ms, b.full_ms - a.full_ms, b.concurrent_ms - a.concurrent_ms };
}

/* Before JDK 9 there is no CGC column, and CMS adds its initial marks and remarks to FGC. */
static bool may_lack_concurrent_column(const struct run *run, const struct activity *activity)
{
    return isnan(activity->concurrent) && run->jvm.min_version <= 8 && run->jvm.version <= 8;
}

/* What a count or time from the FGC columns says of Full GCs. */
static struct estimate full_gc_share(const struct run *run, const struct activity *activity, double figure)
{
    bool mixed_up = may_lack_concurrent_column(run, activity) && figure > 0;
    switch (run->jvm.collector) {
    case COLLECTOR_ZGC:
        return estimate_exact(0);
    case COLLECTOR_SHENANDOAH: /* FGC counts the phases of normal cycles */
        return estimate_exact(figure == 0 ? 0 : NAN);
    case COLLECTOR_CMS:
        return estimate_exact(mixed_up ? NAN : figure);
    case COLLECTOR_UNKNOWN:
        return estimate_between(figure, mixed_up ? 0 : figure, figure);
    default:
        return estimate_exact(figure);
    }
}

/* ZGC's and Shenandoah's YGC counts pauses or phases, not collections. */
static double young_gcs(const struct run *run, const struct activity *activity)
{
    bool counts_phases = run->jvm.collector == COLLECTOR_ZGC || run->jvm.collector == COLLECTOR_SHENANDOAH;
    return counts_phases ? NAN : activity->young;
}

/* The sum of the three columns, as counts or as times, where that is what the application stood still for. */
static struct estimate all_pauses(const struct run *run, double young, double full, double concurrent)
{
    switch (run->jvm.collector) {
    case COLLECTOR_SHENANDOAH:
        return estimate_exact(NAN);
    case COLLECTOR_ZGC:
        return estimate_exact(fmax(young, 0) + concurrent);
    case COLLECTOR_G1: /* without CGC, remarks and cleanups are in no column */
        return estimate_at_least(young + full + fmax(concurrent, 0), isnan(concurrent));
    default:
        return estimate_exact(young + full + fmax(concurrent, 0));
    }
}

struct counted counters_between(const struct run *run, const struct counters *first, const struct counters *last)
{
    struct activity seen = activity_between(first, last);
    return (struct counted){
        .pause_count = all_pauses(run, seen.young, seen.full, seen.concurrent).value,
        .pause_ms = all_pauses(run, seen.young_ms, seen.full_ms, seen.concurrent_ms).value,
        .young_gc_count = young_gcs(run, &seen),
        .full_gc_count = full_gc_share(run, &seen, seen.full).value,
    };
}

static void measure_interval(struct measure *m, const struct counters *first, const struct counters *last)
{
    const struct run *run = m->run;
    struct activity seen = activity_between(first, last);
    struct estimate pauses = all_pauses(run, seen.young, seen.full, seen.concurrent);
    /* Serial and CMS may run a Full GC inside a young pause, which then is in both columns. */
    bool may_nest = run->jvm.collector == COLLECTOR_SERIAL || run->jvm.collector == COLLECTOR_CMS ||
                    run->jvm.collector == COLLECTOR_UNKNOWN;
    if (may_nest && run->jvm.min_version < 17)
        pauses.low -= fmin(seen.young, seen.full);
    SET_VALUE(m, pause_count, pauses);
    SET_VALUE(m, pause_total_ms, all_pauses(run, seen.young_ms, seen.full_ms, seen.concurrent_ms));
    SET(m, young_gc_count, young_gcs(run, &seen));
    SET(m, young_pause_total_ms, isnan(young_gcs(run, &seen)) ? NAN : seen.young_ms);
    SET_VALUE(m, full_gc_count, full_gc_share(run, &seen, seen.full));
    SET_VALUE(m, full_gc_total_ms, full_gc_share(run, &seen, seen.full_ms));
    SET(m, classes_loaded_count, amount_value(last->classes_loaded) - amount_value(first->classes_loaded));
    SET(m, classes_unloaded_count, amount_value(last->classes_unloaded) - amount_value(first->classes_unloaded));
}

static void measure_steady(struct measure *m, const struct event *first, const struct event *last)
{
    const struct run *run = m->run;
    struct activity seen = activity_between(&run_detail(run, first)->counters, &run_detail(run, last)->counters);
    double span_ms = ms_of(last->end_ns - first->end_ns), young = young_gcs(run, &seen);
    SET_VALUE(m, steady_pause_time_pct,
              estimate_scaled(all_pauses(run, seen.young_ms, seen.full_ms, seen.concurrent_ms), percent(1, span_ms)));
    if (young > 0 && span_ms > 0) {
        SET(m, steady_young_time_pct, percent(seen.young_ms, span_ms));
        SET(m, steady_young_interval_s, span_ms / 1000 / young);
    }
}

void measure_counters(struct measure *m)
{
    const struct run *run = m->run;
    if (m->census.samples == 0)
        return;
    const struct counters *last = &run_detail(run, m->census.last_sample)->counters;
    struct activity total = activity_of(last);
    SET(m, lifetime_young_gc_count, young_gcs(run, &total));
    SET_VALUE(m, lifetime_full_gc_count, full_gc_share(run, &total, total.full));
    SET_VALUE(m, lifetime_full_gc_total_ms, full_gc_share(run, &total, total.full_ms));
    SET_VALUE(m, lifetime_pause_total_ms, all_pauses(run, total.young_ms, total.full_ms, total.concurrent_ms));
    if (m->census.samples == 1 || measure_has_records(m))
        return;
    measure_interval(m, &run_detail(run, m->census.first_sample)->counters, last);
    if (m->census.steady.first_sample != NULL)
        measure_steady(m, m->census.steady.first_sample, m->census.last_sample);
}

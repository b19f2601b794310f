#include "analysis/outlook.h"

#include "model/whatif/metaspace.h"

enum { STEPS_KEPT_WHOLE = 500, SLICES = 2000 };

static void add_step(point_list *steps, struct point step, double slice_s)
{
    if (steps->count > 0 && array_last(steps)->bytes == step.bytes)
        return;
    bool is_close = steps->count > STEPS_KEPT_WHOLE && step.x - array_last(steps)[-1].x < slice_s;
    if (steps->count > 0 && (is_close || array_last(steps)->x == step.x))
        steps->count--;
    *array_push(steps) = step;
}

point_list outlook_thresholds(const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    point_list steps = { 0 };
    double given[METASPACE_FLAG_COUNT];
    bool changed = false;
    memcpy(given, analysis->replay.metaspace.given, sizeof given);
    array_each (flag, &analysis->advice.flags) {
        struct error unused;
        if (metaspace_whatif_models(flag->name))
            changed |= units_parse_bytes(flag->new_value, &given[metaspace_flag_named(flag->name)], &unused);
    }
    if (!changed || run->clock == RUN_CLOCK_NONE)
        return steps;

    double from_x = run_time_s(run, run->window.from_ns), to_x = run_time_s(run, run->window.to_ns);
    struct metaspace_whatif whatif = { 0 };
    metaspace_whatif(run, &analysis->replay.metaspace, given, &whatif);
    array_each (stair, &whatif.staircase) {
        struct point step = { fmax(run_time_s(run, stair->time_ns), from_x), stair->threshold_bytes };
        if (step.x <= to_x)
            add_step(&steps, step, (to_x - from_x) / SLICES);
    }
    metaspace_whatif_free(&whatif);
    return steps;
}

#define TREND_METRICS(place)                                                                                \
    METRIC_##place##_trend_start_at_s, METRIC_##place##_trend_start_bytes, METRIC_##place##_trend_end_at_s, \
        METRIC_##place##_trend_end_bytes, METRIC_##place##_trend_bytes_per_s, METRIC_##place##_full_in_s

bool outlook_leak(const struct analysis *analysis, enum leak_place place, struct leak *leak)
{
    static const struct trend_source {
        const char *finding;
        enum metric_id start_at, start, end_at, end, rate, full_in;
    } sources[] = { [LEAK_IN_HEAP] = { "heap-leak", TREND_METRICS(heap) },
                    [LEAK_IN_METASPACE] = { "classloader-leak", TREND_METRICS(metaspace) } };
    const struct trend_source *source = &sources[place];
    const struct estimate *metrics = analysis->metrics;
    *leak = (struct leak){ .start = { metrics[source->start_at].value, metrics[source->start].value },
                           .end = { metrics[source->end_at].value, metrics[source->end].value },
                           .full_in_s = metrics[source->full_in] };
    double last_x = run_time_s(analysis->run, analysis->run->window.to_ns);
    leak->ahead.x = leak->full_in_s.value > 0 ? last_x + leak->full_in_s.value : leak->end.x;
    leak->ahead.bytes = leak->end.bytes + metrics[source->rate].value * (leak->ahead.x - leak->end.x);
    return advice_finding(&analysis->advice, source->finding) != NULL &&
           isfinite(leak->ahead.bytes + leak->start.bytes);
}

#include "metrics/measure.h"

static const struct metric table[] = {
// NOLINTNEXTLINE(bugprone-macro-parentheses): `logging` may go on with further members
#define METRIC(name, unit, logging, help) { #name, unit, help, .topic = TOPIC, .needs = logging },
#include "metrics/table/all.def"
#undef METRIC
};

size_t metric_count(void)
{
    return COUNT_OF(table);
}

const struct metric *metric_at(size_t index)
{
    return &table[index];
}

bool metric_find(struct span name, size_t *index)
{
    for (size_t i = 0; name.len > 0 && i < COUNT_OF(table); i++) {
        if (table[i].name[0] == name.ptr[0] && span_is(name, table[i].name)) {
            *index = i;
            return true;
        }
    }
    return false;
}

/* The ending of its name tells, but for the exceptions. */
enum metric_course metric_course(size_t index)
{
    static const enum metric_id sums[] = {
        METRIC_span_s,       METRIC_steady_span_s,        METRIC_allocated_bytes,    METRIC_promoted_bytes,
        METRIC_copied_bytes, METRIC_pause_user_cpu_ms,    METRIC_large_object_bytes, METRIC_metaspace_unloaded_bytes,
        METRIC_pause_cpu_ms, METRIC_starved_pause_cpu_ms, METRIC_incident_total_s,   METRIC_incident_lost_ms
    };
    static const enum metric_id levels[] = { METRIC_max_tenuring_count, METRIC_heap_trend_point_count,
                                             METRIC_metaspace_trend_point_count, METRIC_growth_metadata_gc_count,
                                             METRIC_earlier_metadata_gc_count };
    struct span name = span_of(table[index].name);
    for (size_t i = 0; i < COUNT_OF(sums); i++) {
        if (index == sums[i])
            return COURSE_SUM;
    }
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (index == levels[i])
            return COURSE_OTHER;
    }
    if (span_ends_with(name, "_max_ms") || span_ends_with(name, "_peak_bytes") || span_ends_with(name, "_streak_count"))
        return COURSE_MOST;
    bool is_setting = strcmp(table[index].topic, table[METRIC_cpu_count].topic) == 0;
    return span_ends_with(name, "_total_ms") || (table[index].unit == UNIT_COUNT && !is_setting) ? COURSE_SUM
                                                                                                 : COURSE_OTHER;
}

const char *metric_unit_id(enum unit unit)
{
    static const char *const ids[] = {
        [UNIT_COUNT] = "count",         [UNIT_MS] = "ms",       [UNIT_S] = "s",          [UNIT_BYTES] = "bytes",
        [UNIT_BYTES_PER_S] = "bytes/s", [UNIT_PCT] = "percent", [UNIT_RATIO] = "number", [UNIT_BOOL] = "boolean",
        [UNIT_TEXT] = "text",
    };
    return ids[unit];
}

/* Warm-up is the JVM's first minute, or the first fifth of a life that is shorter than five. */
static int64_t steady_from_ns(const struct run *run)
{
    enum { WARM_UP_S = 60, WARM_UP_PARTS = 5 };
    const struct window *window = &run->window;
    if (run->clock == RUN_CLOCK_NONE || (run->clock != RUN_CLOCK_UPTIME && !run->from_launch))
        return window->from_ns;
    int64_t launch_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
    int64_t part_ns = (window->to_ns - launch_ns) / WARM_UP_PARTS;
    int64_t warm_ns = launch_ns + (part_ns < WARM_UP_S * NS_PER_S ? part_ns : WARM_UP_S * NS_PER_S);
    return warm_ns > window->from_ns ? warm_ns : window->from_ns;
}

static void take_steps(struct measure *m)
{
    const struct run *run = m->run;
    m->all = totals_begin(run, run->window.from_ns, run->window.to_ns);
    m->steady = totals_begin(run, steady_from_ns(run), run->window.to_ns);
    m->heap = heap_tally_new(m);
    array_reserve(&m->census.pause_ns, (size_t)(m->end - m->first));
    struct heap_step step;
    for (struct step_cursor cursor = steps_of_window(run); step_next(&cursor, &step);) {
        /* The time between two jstat rows goes to the side of the warm-up's end on which most of it lies. */
        int64_t at_ns = step.event->end_ns - (step.earlier_row != NULL ? step.elapsed_ns / 2 : 0);
        bool is_steady = at_ns >= m->steady.period.from_ns;
        totals_add(&m->all, &step);
        if (is_steady)
            totals_add_counts(&m->steady, &step);
        census_add(&m->census, run, step.event, is_steady);
        heap_tally_add(m->heap, &step, is_steady);
    }
}

static void set_figures(struct measure *m)
{
    struct figures all = totals_figures(&m->all), steady = totals_figures(&m->steady);
#define X(name) SET_VALUE(m, name, all.name);
    STRETCH_FIGURES(X)
#undef X
#define X(name) SET_VALUE(m, name, all.counts.name);
    COUNT_FIGURES(X)
#undef X
    SET_VALUE(m, steady_span_s, steady.span_s);
    SET_VALUE(m, steady_pause_time_pct, steady.pause_time_pct);
    SET_VALUE(m, steady_young_time_pct, steady.young_time_pct);
    SET_VALUE(m, steady_young_interval_s, steady.young_interval_s);
}

struct measure *metrics_begin(const struct run *run, const struct deployment *deployment)
{
    static const struct event no_events;
    const struct event *events = run->events.count > 0 ? run->events.items : &no_events;
    struct measure *m = alloc_zeroed(1, sizeof *m);
    m->run = run;
    m->deployment = deployment;
    m->first = events + run->window.first_event;
    m->end = events + run->window.end_event;
    m->values = alloc_resize(NULL, COUNT_OF(table), sizeof *m->values);
    for (size_t i = 0; i < COUNT_OF(table); i++)
        m->values[i] = estimate_exact(NAN);

    take_steps(m);
    set_figures(m);
    measure_input(m);
    measure_jvm(m);
    measure_process(m);
    measure_pauses(m);
    measure_worst_window(m);
    measure_collections(m);
    measure_marking(m);
    measure_cpu(m);
    measure_safepoints(m);
    return m;
}

struct estimate *metrics_finish(struct measure *measure, const struct replay *replay, const struct trouble *trouble)
{
    measure->replay = replay;
    measure_trouble(measure, trouble);
    measure_heap(measure);
    measure_full_gcs(measure);
    measure_metaspace(measure);
    measure_metaspace_trend(measure);
    measure_losses(measure);
    struct estimate *values = measure->values;
    array_free(&measure->census.pause_ns);
    free(measure);
    return values;
}

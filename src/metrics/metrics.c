#include "metrics/measure.h"

static const struct metric table[] = {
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

const char *metric_unit_id(enum unit unit)
{
    static const char *const ids[] = {
        [UNIT_COUNT] = "count",         [UNIT_MS] = "ms",       [UNIT_S] = "s",          [UNIT_BYTES] = "bytes",
        [UNIT_BYTES_PER_S] = "bytes/s", [UNIT_PCT] = "percent", [UNIT_RATIO] = "number", [UNIT_BOOL] = "boolean",
        [UNIT_TEXT] = "text",
    };
    return ids[unit];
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

    census_take(run, &m->census);
    measure_input(m);
    measure_jvm(m);
    measure_counters(m);
    measure_pauses(m);
    measure_collections(m);
    measure_marking(m);
    measure_heap_flow(m);
    measure_cpu(m);
    measure_safepoints(m);
    return m;
}

struct estimate *metrics_finish(struct measure *measure, const struct replay *replay)
{
    measure->replay = replay;
    measure_heap(measure);
    measure_full_gcs(measure);
    measure_metaspace(measure);
    measure_metaspace_trend(measure);
    struct estimate *values = measure->values;
    census_free(&measure->census);
    free(measure);
    return values;
}

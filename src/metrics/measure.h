/* What the files that compute metrics share. Nothing outside this folder includes it. */
#ifndef GCWHY_METRICS_MEASURE_H
#define GCWHY_METRICS_MEASURE_H

#include "metrics/census.h"
#include "metrics/metrics.h"

struct measure {
    const struct run *run;
    const struct replay *replay; /* NULL during the first step */
    const struct deployment *deployment;
    const struct event *first, *end; /* the window */
    struct census census;
    struct heap_tally *heap; /* what measure_heap_flow() leaves for measure_heap() */
    struct estimate *values;
};

/* SET(m, pause_count, 12) and its kin take a metric by its name. NAN leaves it unknown. */
#define SET(m, name, number) ((m)->values[METRIC_##name] = estimate_exact(number))
#define SET_VALUE(m, name, value) ((m)->values[METRIC_##name] = (value))
#define SET_TEXT(m, name, string) ((m)->values[METRIC_##name].text = (string))
#define VALUE(m, name) ((m)->values[METRIC_##name])
#define GET(m, name) ((m)->values[METRIC_##name].value)

/* NAN unless the divisor is positive. */
static inline double quotient(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : NAN;
}

static inline double percent(double part, double whole)
{
    return 100 * quotient(part, whole);
}

static inline double ms_of(int64_t ns)
{
    return (double)ns / NS_PER_MS;
}

static inline double seconds_of(int64_t ns)
{
    return (double)ns / NS_PER_S;
}

static inline double either(double preferred, double fallback)
{
    return isnan(preferred) ? fallback : preferred;
}

/* fmax() and fmin() without the call: the first argument may be NAN, and a second that is NAN is ignored. */
static inline double larger(double so_far, double next)
{
    return next > so_far || isnan(so_far) ? next : so_far;
}

static inline double smaller(double so_far, double next)
{
    return next < so_far || isnan(so_far) ? next : so_far;
}

/* The share of the heap in use that a collection freed; NAN without sizes. */
static inline double freed_share(const struct event *event)
{
    return 1 - quotient(amount_value(event->heap_after_kb), amount_value(event->heap_before_kb));
}

static inline const struct event *measure_event(const struct measure *m, size_t index)
{
    return &m->run->events.items[index];
}

static inline bool measure_is_steady(const struct measure *m, const struct event *event)
{
    return event->end_ns >= m->census.steady.from_ns;
}

/* Whether the input has a record for each collection, as jstat has not. */
static inline bool measure_has_records(const struct measure *m)
{
    return !m->run->shows.only_totals;
}

/* A count, and a sum or maximum of durations, widened by the collections that the input lost. */
struct estimate seen_count(const struct measure *m, int64_t count);
struct estimate seen_total_ms(const struct measure *m, int64_t total_ns);
struct estimate seen_max_ms(const struct measure *m, const struct tally *tally);

/* In the order in which they run: each may read the values that those before it set. */
void measure_input(struct measure *m);
void measure_jvm(struct measure *m);
void measure_counters(struct measure *m);
void measure_pauses(struct measure *m);
void measure_collections(struct measure *m);
void measure_marking(struct measure *m);
void measure_heap_flow(struct measure *m);
void measure_cpu(struct measure *m);
void measure_safepoints(struct measure *m);
/* These read the replay. */
void measure_heap(struct measure *m);
void measure_full_gcs(struct measure *m);
void measure_metaspace(struct measure *m);
void measure_metaspace_trend(struct measure *m);

#endif

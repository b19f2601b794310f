/* What the files that compute metrics share. Nothing outside this folder includes it. */
#ifndef GCWHY_METRICS_MEASURE_H
#define GCWHY_METRICS_MEASURE_H

#include "base/unknown.h"
#include "derive/live_set.h"
#include "metrics/census.h"
#include "metrics/metrics.h"
#include "metrics/trend.h"

struct measure {
    const struct run *run;
    const struct replay *replay; /* NULL during the first step */
    const struct deployment *deployment;
    const struct event *first, *end; /* the window */
    struct totals all, steady;       /* of the window, and of its part after the JVM's warm-up */
    struct census census;
    struct period worst_window;
    struct heap_tally *heap; /* private to heap.c */
    struct estimate *values;
};

/* SET(m, pause_count, 12) and its kin take a metric by its name. NAN leaves it unknown. */
#define SET(m, name, number) ((m)->values[METRIC_##name] = estimate_exact(number))
#define SET_VALUE(m, name, value) ((m)->values[METRIC_##name] = (value))
#define SET_TEXT(m, name, string) ((m)->values[METRIC_##name].text = (string))
#define VALUE(m, name) ((m)->values[METRIC_##name])
#define GET(m, name) ((m)->values[METRIC_##name].value)

static inline const struct event *measure_event(const struct measure *m, size_t index)
{
    return &m->run->events.items[index];
}

/* See totals_count() and totals_ms(). */
#define SET_COUNT(m, name, count) SET_VALUE(m, name, totals_count(&(m)->all, count))
#define SET_MS(m, name, ns) SET_VALUE(m, name, totals_ms(&(m)->all, ns))

/* The heap's part of the one pass over the steps. */
struct heap_tally *heap_tally_new(const struct measure *m);
void heap_tally_add(struct heap_tally *tally, const struct heap_step *step, bool is_steady);

/* The part of a pause in which the collector waited for a CPU or worked in the kernel, if that is a large part. */
double pause_host_ms(const struct run *run, const struct event *pause);

/* A percentile of some of the pauses, with bounds for the lost ones. It uses up their durations. */
struct estimate pause_percentile_ms(const struct measure *m, double_list *ns, int per_mille);

/* The allocation rate in the last third of a rising trend, over that in its first third; NAN if it does not rise. */
double trend_load_ratio(const struct run *run, const struct trend_summary *trend);

/* At least so many collections had this cause, by the last causes in rows of counters. */
double sampled_cause_count(const struct measure *m, enum name cause);

/* In the order in which they run: each may read the values that those before it set. */
void measure_input(struct measure *m);
void measure_jvm(struct measure *m);
void measure_process(struct measure *m);
void measure_pauses(struct measure *m);
void measure_worst_window(struct measure *m);
void measure_collections(struct measure *m);
void measure_marking(struct measure *m);
void measure_cpu(struct measure *m);
void measure_safepoints(struct measure *m);
/* These read the replay. */
void measure_trouble(struct measure *m, const struct trouble *trouble);
void measure_heap(struct measure *m);
void measure_heap_trend(struct measure *m, const struct live_set *live, const struct trend *after_trend);
void measure_full_gcs(struct measure *m);
void measure_metaspace(struct measure *m);
void measure_metaspace_trend(struct measure *m);
void measure_losses(struct measure *m);

#endif

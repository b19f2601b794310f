/* What the running totals in jstat's rows say of pauses and collections. The meaning of a column depends on the
 * collector, and is decided here alone. */
#ifndef GCWHY_DERIVE_COUNTERS_H
#define GCWHY_DERIVE_COUNTERS_H

#include "base/estimate.h"
#include "base/unknown.h"
#include "timeline/run.h"

/* Each is defined as the metric of its name is. */
#define COUNT_FIGURES(X)    \
    X(pause_count)          \
    X(pause_total_ms)       \
    X(pause_max_ms)         \
    X(young_gc_count)       \
    X(young_pause_total_ms) \
    X(full_gc_count)        \
    X(full_gc_total_ms)     \
    X(full_gc_max_ms)

struct counts {
#define X(name) struct estimate name;
    COUNT_FIGURES(X)
#undef X
};

/* How full the committed old generation is in a row; NAN if the row does not show it. */
double counters_old_pct(const struct run *run, const struct event *row);

/* How much of a rise of FGC by `count` was surely Full GCs, where the column may hold CMS's marking too. */
double counters_sure_full_gcs(const struct run *run, const struct event *earlier, const struct event *row,
                              double young_gcs, double count);

/* Whether no count or time of pauses has changed between two rows. */
static inline bool counters_stand_still(const struct run *run, const struct event *earlier, const struct event *row)
{
    return memcmp(&run_detail(run, earlier)->counters, &run_detail(run, row)->counters,
                  offsetof(struct counters, classes_loaded)) == 0;
}

/* The rise of a pair of columns, such as YGC and YGCT. NAN for columns that are not there. */
struct counter_column {
    double count, ms;
};

/* Up to JDK 8 there is no CGC column, and CMS adds its initial marks and remarks to FGC. */
static inline bool counters_may_count_marking(const struct run *run, struct counter_column concurrent)
{
    enum collector collector = run->jvm.collector;
    return isnan(concurrent.count) && run->jvm.min_version <= 8 &&
           (collector == COLLECTOR_CMS || collector == COLLECTOR_UNKNOWN);
}

/* The longest of some pauses is at least their mean, and at most their sum. */
static inline struct estimate counters_longest_ms(double mean_ms, double sum_ms)
{
    return estimate_of(mean_ms == sum_ms ? sum_ms : NAN, isnan(sum_ms) ? NAN : mean_ms, sum_ms);
}

static inline double counters_mean_ms(struct counter_column column)
{
    return either(quotient(column.ms, column.count), 0);
}

static inline void counters_set_full_gcs(struct counts *counts, struct counter_column full, double sure_count,
                                         bool is_best_guess)
{
    bool is_sure = sure_count == full.count;
    counts->full_gc_count = estimate_of(is_sure || is_best_guess ? full.count : NAN, sure_count, full.count);
    counts->full_gc_total_ms = estimate_of(is_sure || is_best_guess ? full.ms : NAN, is_sure ? full.ms : 0, full.ms);
    counts->full_gc_max_ms = counters_longest_ms(is_sure ? counters_mean_ms(full) : 0, full.ms);
}

/* Sets the pauses to the sum of the columns. */
ALWAYS_INLINE void counters_set_pauses(struct counts *counts, const struct run *run, struct counter_column young,
                                       struct counter_column full, struct counter_column concurrent)
{
    enum collector collector = run->jvm.collector;
    bool lacks_remarks = collector == COLLECTOR_G1 && isnan(concurrent.count);
    counts->pause_count = estimate_at_least(young.count + full.count + either(concurrent.count, 0), lacks_remarks);
    counts->pause_total_ms = estimate_at_least(young.ms + full.ms + either(concurrent.ms, 0), lacks_remarks);
    counts->pause_max_ms = counters_longest_ms(
        larger(larger(counters_mean_ms(young), counters_mean_ms(full)), counters_mean_ms(concurrent)),
        counts->pause_total_ms.high);
    /* Older Serial and CMS may run a Full GC inside a young pause, which then is in both columns. */
    if (run->jvm.min_version < 17 &&
        (collector == COLLECTOR_SERIAL || collector == COLLECTOR_CMS || collector == COLLECTOR_UNKNOWN))
        counts->pause_count.low -= smaller(young.count, full.count);
}

/* What happened between two rows, or from the start of the JVM if `earlier` is NULL. It runs a dozen times for each
 * row, and most callers read one or two members, so it is inline, for the compiler to drop the rest. */
ALWAYS_INLINE struct counts counters_between(const struct run *run, const struct event *earlier,
                                             const struct event *row)
{
    const struct counters *from = earlier != NULL ? &run_detail(run, earlier)->counters : NULL;
    const struct counters *to = &run_detail(run, row)->counters;
#define RISE(member) (amount_value(to->member) - (from != NULL ? amount_value(from->member) : 0))
    struct counter_column young = { RISE(young_count), RISE(young_ms) }, full = { RISE(full_count), RISE(full_ms) };
    struct counter_column concurrent = { RISE(concurrent_count), RISE(concurrent_ms) };
#undef RISE
    const struct counter_column none = { 0, 0 };
    const struct estimate unknown = estimate_unknown();
    struct counts counts = { unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown };

    if (run->jvm.collector == COLLECTOR_SHENANDOAH) { /* both of its columns count the phases of normal cycles */
        if (full.count == 0)
            counters_set_full_gcs(&counts, none, 0, true);
    } else if (run->jvm.collector == COLLECTOR_ZGC) { /* YGC counts the pauses of minor cycles */
        counters_set_full_gcs(&counts, none, 0, true);
        if (!isnan(concurrent.count))
            counters_set_pauses(&counts, run, isnan(young.count) ? none : young, none, concurrent);
    } else {
        double sure_count = full.count;
        if (full.count > 0 && counters_may_count_marking(run, concurrent))
            sure_count = earlier != NULL ? counters_sure_full_gcs(run, earlier, row, young.count, full.count) : 0;
        counters_set_full_gcs(&counts, full, sure_count, run->jvm.collector != COLLECTOR_CMS);
        counters_set_pauses(&counts, run, young, full, concurrent);
        counts.young_gc_count = estimate_exact(young.count);
        counts.young_pause_total_ms = estimate_exact(young.ms);
    }
    return counts;
}

#endif

#include "derive/counters.h"

#include "base/unknown.h"

/* The rise of a pair of columns, such as YGC and YGCT. NAN for columns that are not there. */
struct column {
    double count, ms;
};

enum { FULL_PCT = 99 };

double counters_old_pct(const struct run *run, const struct event *row)
{
    const struct detail *detail = run_detail(run, row);
    return either(percent(amount_value(detail->old.after_kb), amount_value(detail->old.capacity_after_kb)),
                  amount_value(detail->counters.old_used_bp) / 100);
}

/* Up to JDK 8 there is no CGC column, and CMS adds its initial marks and remarks to FGC. */
static bool may_count_marking(const struct run *run, struct column concurrent)
{
    enum collector collector = run->jvm.collector;
    return isnan(concurrent.count) && run->jvm.min_version <= 8 &&
           (collector == COLLECTOR_CMS || collector == COLLECTOR_UNKNOWN);
}

/* With old full no young GC can run, so a JVM that shows none is running Full GCs in their place, and CMS gets no cycle
 * done between them. That is unless eden is merely filling, as in an idle JVM. Where the rows do not show eden, we
 * assume that it is not. */
static bool is_stuck(const struct run *run, const struct event *earlier, const struct event *row)
{
    const struct space *from = &run_detail(run, earlier)->eden, *to = &run_detail(run, row)->eden;
    bool is_filling = amount_value(to->after_kb) >= amount_value(from->after_kb) &&
                      percent(amount_value(to->after_kb), amount_value(to->capacity_after_kb)) < FULL_PCT;
    return !is_filling && counters_old_pct(run, earlier) >= FULL_PCT && counters_old_pct(run, row) >= FULL_PCT;
}

/* How much of a rise of FGC was surely Full GCs. Only a Full GC empties both survivors, or empties eden without a young
 * GC; and marking leaves a cause of its own, which a young GC then replaces. */
static double sure_full_gcs(const struct run *run, const struct event *earlier, const struct event *row,
                            double young_gcs, double count)
{
    const struct detail *from = run_detail(run, earlier), *to = run_detail(run, row);
    bool names_marking = row->cause == CAUSE_CMS_INITIAL_MARK || row->cause == CAUSE_CMS_FINAL_REMARK;
    bool is_routine = names_marking || row->cause == NAME_NONE || row->cause == CAUSE_NO_GC ||
                      row->cause == CAUSE_GC_LOCKER || (row->cause == CAUSE_ALLOCATION_FAILURE && young_gcs > 0);
    if (young_gcs == 0 && !names_marking && is_stuck(run, earlier, row))
        return count;
    return !is_routine || (amount_value(from->survivor.after_kb) > 0 && amount_value(to->survivor.after_kb) == 0) ||
           (young_gcs == 0 && amount_value(to->eden.after_kb) < amount_value(from->eden.after_kb));
}

/* The longest of some pauses is at least their mean, and at most their sum. */
static struct estimate longest_ms(double mean_ms, double sum_ms)
{
    return estimate_of(mean_ms == sum_ms ? sum_ms : NAN, isnan(sum_ms) ? NAN : mean_ms, sum_ms);
}

static double mean_ms(struct column column)
{
    return either(quotient(column.ms, column.count), 0);
}

static void set_full_gcs(struct counts *counts, struct column full, double sure_count, bool is_best_guess)
{
    bool is_sure = sure_count == full.count;
    counts->full_gc_count = estimate_of(is_sure || is_best_guess ? full.count : NAN, sure_count, full.count);
    counts->full_gc_total_ms = estimate_of(is_sure || is_best_guess ? full.ms : NAN, is_sure ? full.ms : 0, full.ms);
    counts->full_gc_max_ms = longest_ms(is_sure ? mean_ms(full) : 0, full.ms);
}

/* Sets the pauses to the sum of the columns. */
static void set_pauses(struct counts *counts, const struct run *run, struct column young, struct column full,
                       struct column concurrent)
{
    enum collector collector = run->jvm.collector;
    bool lacks_remarks = collector == COLLECTOR_G1 && isnan(concurrent.count);
    counts->pause_count = estimate_at_least(young.count + full.count + either(concurrent.count, 0), lacks_remarks);
    counts->pause_total_ms = estimate_at_least(young.ms + full.ms + either(concurrent.ms, 0), lacks_remarks);
    counts->pause_max_ms =
        longest_ms(fmax(fmax(mean_ms(young), mean_ms(full)), mean_ms(concurrent)), counts->pause_total_ms.high);
    /* Older Serial and CMS may run a Full GC inside a young pause, which then is in both columns. */
    if (run->jvm.min_version < 17 &&
        (collector == COLLECTOR_SERIAL || collector == COLLECTOR_CMS || collector == COLLECTOR_UNKNOWN))
        counts->pause_count.low -= fmin(young.count, full.count);
}

struct counts counters_between(const struct run *run, const struct event *earlier, const struct event *row)
{
    const struct counters *from = earlier != NULL ? &run_detail(run, earlier)->counters : NULL;
    const struct counters *to = &run_detail(run, row)->counters;
#define RISE(member) (amount_value(to->member) - (from != NULL ? amount_value(from->member) : 0))
    struct column young = { RISE(young_count), RISE(young_ms) }, full = { RISE(full_count), RISE(full_ms) };
    struct column concurrent = { RISE(concurrent_count), RISE(concurrent_ms) };
#undef RISE
    const struct column none = { 0, 0 };
    const struct estimate unknown = estimate_unknown();
    struct counts counts = { unknown, unknown, unknown, unknown, unknown, unknown, unknown, unknown };

    if (run->jvm.collector == COLLECTOR_SHENANDOAH) { /* both of its columns count the phases of normal cycles */
        if (full.count == 0)
            set_full_gcs(&counts, none, 0, true);
    } else if (run->jvm.collector == COLLECTOR_ZGC) { /* YGC counts the pauses of minor cycles */
        set_full_gcs(&counts, none, 0, true);
        if (!isnan(concurrent.count))
            set_pauses(&counts, run, isnan(young.count) ? none : young, none, concurrent);
    } else {
        double sure_count = full.count;
        if (full.count > 0 && may_count_marking(run, concurrent))
            sure_count = earlier != NULL ? sure_full_gcs(run, earlier, row, young.count, full.count) : 0;
        set_full_gcs(&counts, full, sure_count, run->jvm.collector != COLLECTOR_CMS);
        set_pauses(&counts, run, young, full, concurrent);
        counts.young_gc_count = estimate_exact(young.count);
        counts.young_pause_total_ms = estimate_exact(young.ms);
    }
    return counts;
}

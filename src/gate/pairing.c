#include "gate/pairing.h"

#include "base/stats.h"
#include "base/text.h"

/* Between equal runs, allocation differs by less than this. */
static const double SAME_WORK_SHARE = 0.15;

/* Metadata GCs mostly belong to start-up, so a shorter run has no fewer of them. */
struct estimate repetition_value(const struct repetition *repetition, size_t metric)
{
    struct estimate value = repetition->side->pooled.metrics[metric];
    if (metric_course(metric) != COURSE_SUM)
        return value;
    return estimate_scaled(value, metric == METRIC_metadata_gc_count ? fmax(repetition->scale, 1) : repetition->scale);
}

struct estimate pairing_baseline(const struct side_pairing *pairing, size_t metric)
{
    size_t count = pairing->before_count;
    if (count == 1 || metric_at(metric)->unit == UNIT_TEXT)
        return repetition_value(&pairing->before[0], metric);
    double *numbers = alloc_resize(NULL, 3 * count, sizeof *numbers), *lows = numbers + count, *highs = lows + count;
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        struct estimate value = repetition_value(&pairing->before[i], metric);
        known &= !isnan(value.value);
        numbers[i] = value.value;
        lows[i] = value.low;
        highs[i] = value.high;
    }
    struct estimate median = estimate_unknown();
    if (known)
        median = estimate_of(stats_percentile(numbers, count, 50), stats_percentile(lows, count, 50),
                             stats_percentile(highs, count, 50));
    free(numbers);
    return median;
}

bool pairing_same_collector(const struct side_pairing *pairing)
{
    const struct profile *before = &pairing->before[0].side->pooled, *after = &pairing->after->pooled;
    return before->target.collector == after->target.collector && before->generational == after->generational;
}

double pairing_least(const struct side_pairing *pairing, size_t metric)
{
    double least = pairing_after(pairing, metric);
    for (size_t i = 0; i < pairing->before_count; i++) {
        double number = pairing->before[i].side->pooled.metrics[metric].value;
        least = isnan(number) || number < least ? number : least;
    }
    return least;
}

/* What follows the last collection shows only in the JVM's exit summary, and a cycle of ZGC that the exit cuts short
 * frees memory unlogged. At most, that is what fits between two collections. */
double pairing_unseen_bytes(const struct side_pairing *pairing)
{
    if (pairing_least(pairing, METRIC_exited) == 1 && pairing->after->pooled.target.collector != COLLECTOR_ZGC)
        return 0;
    double floor_bytes = fmax(pairing_before(pairing, METRIC_heap_after_gc_floor_bytes), 0);
    return fmax(pairing_before(pairing, METRIC_heap_used_peak_bytes) - floor_bytes, 0);
}

char *pairing_no_exit(const struct side_pairing *pairing)
{
    size_t count = pairing->after->pooled.jvm_count, unfinished = count - pairing->after->exited_count;
    for (size_t i = 0; i < pairing->before_count; i++) {
        const struct side *side = pairing->before[i].side;
        if (side->exited_count == 0 || side->pooled.jvm_count - side->exited_count >= unfinished)
            return NULL;
    }
    struct label which =
        count == 1 ? units_label("The log has") : units_label("%zu of the %zu logs have", unfinished, count);
    return text_format("%s no exit summary, unlike the baseline: a JVM was killed, crashed or is still running.",
                       which.text);
}

static double allocated_after_bytes(const struct side_pairing *pairing)
{
    double bytes = pairing_after(pairing, METRIC_allocated_bytes);
    return isnan(bytes) && pairing_after(pairing, METRIC_pause_count) == 0 ? 0 : bytes;
}

/* The input's allocation as a share of the baseline's, at most. */
static double work_share_of(const struct side_pairing *pairing)
{
    return (allocated_after_bytes(pairing) + pairing_unseen_bytes(pairing)) /
           pairing_before(pairing, METRIC_allocated_bytes);
}

/* Allocation measures work best, as it repeats to a few percent. A span varies severalfold with the load on the
 * machine, so a short one counts only if the allocation fell too or is not shown, or if no load can explain it. */
char *pairing_less_work(const struct side_pairing *pairing)
{
    static const double LEAST_WORK_SHARE = 0.6, SMALL_SHARE = 0.5, TINY_SHARE = 0.05, LEAST_FALL_S = 10;
    double work_share = work_share_of(pairing);
    double before_s = pairing_before(pairing, METRIC_span_s), after_s = pairing_after(pairing, METRIC_span_s);
    double unscaled_s = pairing->before[0].side->pooled.metrics[METRIC_span_s].value;

    bool is_long_fall = before_s - after_s > LEAST_FALL_S;
    bool is_brief = (after_s < SMALL_SHARE * before_s &&
                     (work_share < 1 - SAME_WORK_SHARE || (isnan(work_share) && is_long_fall))) ||
                    (after_s < TINY_SHARE * before_s && is_long_fall) ||
                    (after_s < 1 && after_s < TINY_SHARE * unscaled_s);
    if (work_share < LEAST_WORK_SHARE)
        return text_format("The run did far less work than the baseline: it allocated %s, against %s.",
                           units_bytes(allocated_after_bytes(pairing)).text,
                           units_bytes(pairing_before(pairing, METRIC_allocated_bytes)).text);
    if (is_brief)
        return text_format("The run was far shorter than the baseline: %s, against %s.",
                           units_duration(after_s * 1000).text, units_duration(fmax(before_s, unscaled_s) * 1000).text);
    return NULL;
}

/* After SIGTERM the JVM logs the same exit as at the program's end, so no log tells these two apart. */
char *pairing_leaner_or_stopped(const struct side_pairing *pairing)
{
    double work_share = work_share_of(pairing);
    if (!(work_share < 1 - SAME_WORK_SHARE))
        return NULL;
    return text_format(
        "The run allocated %.0f%% less than the baseline. If the program did not get leaner, the test was "
        "stopped early, and a rise in its totals would not show.",
        100 * (1 - work_share));
}

bool pairing_same_work(const struct side_pairing *pairing)
{
    return pairing->before[0].scale == 1 &&
           fabs(pairing_factor(pairing, METRIC_allocated_bytes) - 1) <= SAME_WORK_SHARE;
}

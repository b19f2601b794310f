#include "gate/comparison.h"

#include "base/text.h"

static const struct {
    size_t metric;
    const char *title;
} shown[] = {
    { METRIC_span_s, "Span" },
    { METRIC_throughput_pct, "Throughput" },
    { METRIC_pause_count, "Pauses" },
    { METRIC_pause_total_ms, "Pause time" },
    { METRIC_pause_user_cpu_ms, "User CPU time in pauses" },
    { METRIC_pause_p50_ms, "Median pause" },
    { METRIC_pause_p90_ms, "p90 pause" },
    { METRIC_pause_p99_ms, "p99 pause" },
    { METRIC_pause_max_ms, "Longest pause" },
    { METRIC_young_gc_count, "Young GCs" },
    { METRIC_concurrent_cycle_count, "Concurrent cycles" },
    { METRIC_full_gc_count, "Full GCs" },
    { METRIC_explicit_gc_count, "System.gc() calls" },
    { METRIC_metadata_gc_count, "Metadata GCs" },
    { METRIC_stall_total_ms, "Stall time" },
    { METRIC_allocated_bytes, "Allocated" },
    { METRIC_copied_bytes, "Copied by young GCs" },
    { METRIC_promoted_bytes, "Promoted" },
    { METRIC_live_set_bytes, "Live set" },
    { METRIC_heap_after_gc_floor_bytes, "Heap after GC (at least the live set)" },
    { METRIC_heap_after_gc_early_floor_bytes, "Heap after GC, from early on" },
    { METRIC_heap_committed_peak_bytes, "Heap committed" },
    { METRIC_heap_max_bytes, "Heap maximum" },
    { METRIC_metaspace_used_peak_bytes, "Metaspace used" },
    { METRIC_metaspace_committed_peak_bytes, "Metaspace committed" },
};

static void note(struct comparison *comparison, char *sentence)
{
    phrase_list_add_once(&comparison->notes, arena_adopt(&comparison->arena, sentence));
}

static struct label collector_label(const struct profile *profile)
{
    return units_label("%s%s", profile->generational ? "generational " : "",
                       collector_info(profile->target.collector)->title);
}

static struct label jdk_label(struct jvm_target target)
{
    struct estimate versions = estimate_of(target.min_jdk, target.min_jdk != 0 ? (double)target.min_jdk : -INFINITY,
                                           target.max_jdk != 0 ? (double)target.max_jdk : INFINITY);
    return value_label(versions, type_of_unit(UNIT_COUNT));
}

static bool is_older(struct jvm_target a, struct jvm_target b)
{
    return a.max_jdk != 0 && a.max_jdk < b.min_jdk;
}

static void note_changes(struct comparison *comparison, const struct profile *before, const struct profile *after)
{
    static const struct {
        size_t metric;
        const char *what;
    } settings[] = { { METRIC_heap_max_bytes, "maximum heap" }, { METRIC_cpu_count, "number of CPUs" } };
    if (is_older(before->target, after->target) || is_older(after->target, before->target))
        note(comparison, text_format("The JDK changed from %s to %s.", jdk_label(before->target).text,
                                     jdk_label(after->target).text));
    if (before->target.collector != COLLECTOR_UNKNOWN && after->target.collector != COLLECTOR_UNKNOWN &&
        strcmp(collector_label(before).text, collector_label(after).text) != 0)
        note(comparison, text_format("The collector changed from %s to %s.", collector_label(before).text,
                                     collector_label(after).text));
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        struct estimate was = before->metrics[settings[i].metric], is = after->metrics[settings[i].metric];
        struct type type = type_of_unit(metric_at(settings[i].metric)->unit);
        if (was.low > is.high * 1.01 || is.low > was.high * 1.01)
            note(comparison, text_format("The %s changed from %s to %s.", settings[i].what, value_label(was, type).text,
                                         value_label(is, type).text));
    }
    if (before->jvm_count > 1 || after->jvm_count > 1)
        note(comparison,
             text_format("The JVMs of each side are pooled (%zu before, %zu after): totals are added up, and "
                         "of sizes and percentiles the worst JVM's counts.",
                         before->jvm_count, after->jvm_count));
}

static bool find_scale(struct comparison *comparison, const struct profile *before,
                       const struct comparison_options *options, double *scale, struct error *err)
{
    const struct profile *after = &comparison->after->pooled;
    double before_s = before->metrics[METRIC_span_s].value, after_s = after->metrics[METRIC_span_s].value;
    *scale = options->per_second ? after_s / before_s : options->work_ratio > 0 ? options->work_ratio : 1;
    if (options->per_second && !(before_s > 0 && after_s > 0))
        return error_set(err, "%s: --per-second needs %s", before_s > 0 ? after->name : before->name,
                         metric_at(METRIC_span_s)->needs);
    if (options->per_second || *scale != 1)
        note(comparison, text_format("The totals of %s are multiplied by %.3g, for the same %s.", before->name, *scale,
                                     options->per_second ? "span" : "work"));
    else if (after_s > 3 * before_s + 10)
        note(comparison, text_format("The span changed from %s to %s, but totals are compared as if the work was the "
                                     "same. If it was not, pass --work or --per-second.",
                                     units_duration(before_s * 1000).text, units_duration(after_s * 1000).text));
    return true;
}

static bool was_evaluated(const struct profile *profile, const char *id)
{
    array_each (unevaluated, &profile->unevaluated_ids) {
        if (strcmp(*unevaluated, id) == 0)
            return false;
    }
    return true;
}

/* A rule that one side could not evaluate has neither appeared nor gone. */
static void sort_findings(struct comparison *comparison)
{
    const struct profile *after = &comparison->after->pooled, *first = &comparison->before[0].pooled;
    array_each (finding, &after->findings) {
        bool was_there = false, could_tell = true;
        for (size_t i = 0; i < comparison->before_count; i++) {
            was_there |= finding_list_find(&comparison->before[i].pooled.findings, finding->id) != NULL;
            could_tell &= was_evaluated(&comparison->before[i].pooled, finding->id);
        }
        if (was_there)
            *array_push(&comparison->stayed) = finding;
        else if (could_tell)
            *array_push(&comparison->appeared) = finding;
        else
            note(comparison, text_format("%s is found now, and could not be evaluated before.", finding->id));
    }
    array_each (finding, &first->findings) {
        if (finding_list_find(&after->findings, finding->id) != NULL)
            continue;
        if (was_evaluated(after, finding->id))
            *array_push(&comparison->gone) = finding;
        else
            note(comparison, text_format("%s was found before, and cannot be evaluated now.", finding->id));
    }
}

static bool rests_on_pause_times(const struct profile_finding *finding)
{
    for (size_t i = 0; i < finding->evidence_count; i++) {
        const struct metric *metric = metric_at(finding->evidence[i]);
        if (metric->unit == UNIT_MS || span_ends_with(span_of(metric->name), "_time_pct"))
            return true;
    }
    return false;
}

/* A finding about pause times comes and goes with the load on the machine: its figure crosses a threshold, or a starved
 * JVM gets another diagnosis. So it is no news if the pauses took no more CPU time, and a like share of the run. */
static void find_new_critical(struct comparison *comparison, const struct side_pairing *pairing)
{
    bool pauses_are_alike =
        regression_in_pause_cpu(pairing) == ANSWER_NO &&
        pairing_after(pairing, METRIC_pause_time_pct) < 2 * pairing_before(pairing, METRIC_pause_time_pct);
    array_each (finding, &comparison->after->pooled.findings) {
        bool is_new = finding->severity == SEVERITY_CRITICAL;
        for (size_t i = 0; i < comparison->before_count; i++) {
            const struct profile_finding *earlier =
                finding_list_find(&comparison->before[i].pooled.findings, finding->id);
            is_new &= earlier == NULL || earlier->severity < SEVERITY_CRITICAL;
        }
        if (is_new && pauses_are_alike && rests_on_pause_times(finding) &&
            !finding_is_death(finding->id, finding->severity))
            note(comparison,
                 text_format("%s is critical now, but the pauses cost about what they did before.", finding->id));
        else if (is_new)
            *array_push(&comparison->new_critical) = *finding;
    }
}

static bool fails_on(const check_list *checks, size_t metric)
{
    array_each (check, checks) {
        if (check->result == CHECK_FAILED && check->metric == metric_at(metric)->name)
            return true;
    }
    return false;
}

/* Better is what would be worse the other way round. */
static void add_rows(struct comparison *comparison, const struct comparison_options *options)
{
    const struct profile *after = &comparison->after->pooled;
    struct side typical = comparison->before[0];
    memcpy(typical.pooled.metrics, comparison->before_values, sizeof typical.pooled.metrics);
    check_list reversed = { 0 };
    regression_judge(&(struct side_pairing){ &(struct repetition){ comparison->after, 1 }, 1, &typical }, options,
                     &reversed, &comparison->arena);
    for (size_t i = 0; i < COUNT_OF(shown); i++) {
        size_t metric = shown[i].metric;
        double was = comparison->before_values[metric].value, is = after->metrics[metric].value;
        if (isnan(was) && isnan(is))
            continue;
        struct comparison_row row = { metric, shown[i].title, was > 0 ? 100 * (is - was) / was : NAN, TREND_NONE };
        if (fails_on(&comparison->checks, metric))
            row.trend = TREND_WORSE;
        else if (fails_on(&reversed, metric))
            row.trend = TREND_BETTER;
        *array_push(&comparison->rows) = row;
    }
    check_list_free(&reversed);
}

bool comparison_make(struct comparison *comparison, const struct side *before, size_t before_count,
                     const struct side *after, const struct comparison_options *options, struct error *err)
{
    *comparison = (struct comparison){ .before = before, .after = after, .before_count = before_count };
    struct repetition *repetitions = arena_alloc(&comparison->arena, before_count, sizeof *repetitions);
    for (size_t i = 0; i < before_count; i++) {
        repetitions[i].side = &before[i];
        note_changes(comparison, &before[i].pooled, &after->pooled);
        if (!find_scale(comparison, &before[i].pooled, options, &repetitions[i].scale, err))
            return false;
    }
    const struct side_pairing pairing = { repetitions, before_count, after };
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        comparison->before_values[i] = pairing_baseline(&pairing, i);
    comparison->no_exit = arena_adopt(&comparison->arena, pairing_no_exit(&pairing));
    comparison->less_work = arena_adopt(&comparison->arena, pairing_less_work(&pairing));
    char *leaner = comparison->less_work == NULL ? pairing_leaner_or_stopped(&pairing) : NULL;
    if (leaner != NULL)
        note(comparison, leaner);
    regression_judge(&pairing, options, &comparison->checks, &comparison->arena);
    add_rows(comparison, options);
    sort_findings(comparison);
    find_new_critical(comparison, &pairing);
    return true;
}

void comparison_free(struct comparison *comparison)
{
    check_list_free(&comparison->checks);
    array_free(&comparison->notes);
    array_free(&comparison->rows);
    array_free(&comparison->appeared);
    array_free(&comparison->gone);
    array_free(&comparison->new_critical);
    array_free(&comparison->stayed);
    arena_free(&comparison->arena);
}

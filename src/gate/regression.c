#include "gate/regression.h"

#include "base/text.h"
#include "gate/live_data.h"

const char *const aspect_names[] = { "pause-time",   "median-pause", "tail-pauses", "collections", "full-gcs",
                                     "explicit-gcs", "metadata-gcs", "allocation",  "live-set",    "metaspace",
                                     "stalls",       "pause-cpu",    "copying",     NULL };

static const struct allowance usual[ASPECT_COUNT] = {
    [ASPECT_PAUSE_TIME] = { METRIC_pause_total_ms, 9, 100, NULL },
    [ASPECT_MEDIAN_PAUSE] = { METRIC_pause_p50_ms, 9, 0.2, NULL },
    [ASPECT_TAIL_PAUSES] = { METRIC_pause_max_ms, 9, 500, "Too few pauses for a percentile: this is the longest." },
    [ASPECT_COLLECTIONS] = { METRIC_young_gc_count, 1, 10, NULL },
    [ASPECT_FULL_GCS] = { METRIC_full_gc_count, 0.5, 1, NULL },
    [ASPECT_EXPLICIT_GCS] = { METRIC_explicit_gc_count, 0.25, 0, NULL },
    [ASPECT_METADATA_GCS] = { METRIC_metadata_gc_count, 0.25, 1, NULL },
    [ASPECT_ALLOCATION] = { METRIC_allocated_bytes, 0.15, 16 * MB, NULL },
    [ASPECT_LIVE_SET] = { METRIC_live_set_bytes, 0.15, 4 * MB, NULL },
    [ASPECT_METASPACE] = { METRIC_metaspace_used_peak_bytes, 0.15, MB, NULL },
    [ASPECT_STALLS] = { METRIC_stall_total_ms, 9, 1000, NULL },
    [ASPECT_PAUSE_CPU] = { METRIC_pause_user_cpu_ms, 0.6, 30, NULL },
    [ASPECT_COPYING] = { METRIC_copied_bytes, 0.75, 64 * MB, NULL },
};

enum { PAUSES_FOR_TIMING = 6, CPU_TICK_MS = 10 };

/* Margins for the wall time of pauses, by what their CPU time says. The benchmark's busiest runs stretch them tenfold.
 */
static const double MARGIN_IF_CPU_ROSE = 1, MARGIN_IF_CPU_LEVEL = 19;

/* A rise of about five times. Within the margin, it is at least pointed out. */
static const double SUSPECT_MARGIN = 3.8;

/* The highest percentile that has at least three pauses beyond it in each JVM. */
static void choose_tail(const struct side_pairing *pairing, struct allowance *allowance)
{
    double pauses = pairing_least(pairing, METRIC_pause_count) / (double)pairing->after->pooled.jvm_count;
    if (pauses >= 30)
        *allowance = (struct allowance){ pauses >= 300 ? METRIC_pause_p99_ms : METRIC_pause_p90_ms, 9, 25, NULL };
}

/* A busy machine stretches pauses and adds little to their CPU time, whereas dearer pauses take longer in step with it.
 */
static bool wall_time_rose_in_step(const struct side_pairing *pairing)
{
    static const double LEAST_FACTOR = 1.8, MOST_STRETCH = 1.25;
    return pairing_factor(pairing, METRIC_pause_p50_ms) > LEAST_FACTOR &&
           pairing_factor(pairing, METRIC_pause_total_ms) < MOST_STRETCH * pairing_factor(pairing, METRIC_pause_cpu_ms);
}

/* A busy machine stretches pauses several times over, but adds little to their user time. (System time is mostly page
 * faults, which vary widely.) The JVM cuts each pause's figure to whole ticks, so the sum is off by a random amount,
 * whose variance is at most a quarter for each pause and one for each tick. The least amount is a number of standard
 * deviations of the difference. Wall times are not rounded, so fewer will do where they tell the same story. Both
 * numbers were fitted on Lucene, whose pauses take about 200 ms in all. */
static const char *choose_pause_cpu(const struct side_pairing *pairing, struct allowance *allowance)
{
    static const double DEVIATIONS = 4, DEVIATIONS_IF_IN_STEP = 2.5;
    bool has_user_time = !isnan(pairing_least(pairing, METRIC_pause_user_cpu_ms));
    if (!has_user_time || !pairing_same_collector(pairing) || pairing_differs(pairing, METRIC_cpu_count, 0)) {
        *allowance = (struct allowance){ METRIC_pause_cpu_ms, 1.5, 200, NULL }; /* enough to weigh the wall times by */
        return has_user_time ? "The CPU time of another collector or number of CPUs cannot be compared."
                             : "The baseline lacks pause_user_cpu_ms. If it is saved JSON, save it again.";
    }
    double pauses = pairing_most(pairing, METRIC_pause_count);
    double ticks = pairing_most(pairing, allowance->metric) / CPU_TICK_MS;
    double deviations = wall_time_rose_in_step(pairing) ? DEVIATIONS_IF_IN_STEP : DEVIATIONS;
    allowance->least = fmax(allowance->least, deviations * CPU_TICK_MS * sqrt(2 * fmin(pauses / 4, ticks)));
    return NULL;
}

/* Collectors adapt, so their counts wander; a smaller heap is a known cause, and needs less proof. */
static bool heap_shrank(const struct side_pairing *pairing)
{
    return pairing_after(pairing, METRIC_heap_max_bytes) < 0.9 * pairing_before(pairing, METRIC_heap_max_bytes);
}

static const char smaller_heap[] = "The heap is smaller, so less of a rise counts.";

static const char *choose_collections(const struct side_pairing *pairing, struct allowance *allowance)
{
    const struct profile *after = &pairing->after->pooled;
    if (!pairing_same_collector(pairing))
        return "The collections of different collectors cannot be compared.";
    if (collector_info(after->target.collector)->concurrent && pairing_most(pairing, METRIC_young_gc_count) == 0)
        allowance->metric = METRIC_concurrent_cycle_count;
    if (heap_shrank(pairing))
        *allowance = (struct allowance){ allowance->metric, 0.15, 2, smaller_heap };
    return NULL;
}

/* Serial and Parallel may just reach one more. For a concurrent collector the first is a failure. But once it loses
 * some races with the application, how many is chance, and such a count varies by about its square root. */
static void choose_full_gcs(const struct side_pairing *pairing, struct allowance *allowance)
{
    if (collector_info(pairing->after->pooled.target.collector)->concurrent)
        allowance->least = 2 * sqrt(pairing_before(pairing, allowance->metric));
}

static void choose_allocation(const struct side_pairing *pairing, struct allowance *allowance)
{
    allowance->least = fmax(allowance->least, pairing_unseen_bytes(pairing));
    if (isinf(pairing_baseline(pairing, METRIC_allocated_bytes).high)) {
        allowance->margin = 0.6;
        allowance->remark = "The baseline shows only part of what was allocated, so only a large rise counts.";
    }
}

/* Fits the allowance to what the runs show. Returns why the aspect cannot be compared, or NULL. */
static const char *choose(const struct side_pairing *pairing, enum aspect aspect, struct allowance *allowance)
{
    bool few_pauses = pairing_least(pairing, METRIC_pause_count) < PAUSES_FOR_TIMING;
    switch (aspect) {
    case ASPECT_PAUSE_TIME:
        allowance->least *= few_pauses ? 5 : 1;
        return NULL;
    case ASPECT_MEDIAN_PAUSE:
        return few_pauses ? "Too few pauses for a median that repeats." : NULL;
    case ASPECT_TAIL_PAUSES:
        choose_tail(pairing, allowance);
        return NULL;
    case ASPECT_COLLECTIONS:
        return choose_collections(pairing, allowance);
    case ASPECT_FULL_GCS:
        choose_full_gcs(pairing, allowance);
        return NULL;
    case ASPECT_ALLOCATION:
        choose_allocation(pairing, allowance);
        return NULL;
    case ASPECT_LIVE_SET:
        return live_data_choose(pairing, allowance);
    case ASPECT_STALLS:
        if (heap_shrank(pairing))
            *allowance = (struct allowance){ METRIC_stall_count, 0.5, 0, smaller_heap };
        return NULL;
    case ASPECT_PAUSE_CPU:
        return choose_pause_cpu(pairing, allowance);
    case ASPECT_COPYING:
        return pairing_same_collector(pairing) ? NULL : "The copying of different collectors cannot be compared.";
    default:
        return NULL;
    }
}

/* Repetitions that spread widely raise the limit: it clears the highest by half of their range. */
static double limit_from(const struct side_pairing *pairing, struct allowance allowance, double baseline)
{
    double lowest = INFINITY, highest = 0;
    for (size_t i = 0; i < pairing->before_count; i++) {
        double number = repetition_value(&pairing->before[i], allowance.metric).value;
        lowest = fmin(lowest, number);
        highest = fmax(highest, number);
    }
    double limit = fmax(baseline * (1 + allowance.margin), baseline + allowance.least);
    if (pairing->before_count > 1)
        limit = fmax(limit, highest + (highest - lowest) / 2);
    return metric_at(allowance.metric)->unit == UNIT_COUNT ? floor(limit) : limit;
}

enum answer regression_in_pause_cpu(const struct side_pairing *pairing)
{
    struct allowance allowance = usual[ASPECT_PAUSE_CPU];
    choose_pause_cpu(pairing, &allowance);
    if (isnan(pairing_least(pairing, allowance.metric)))
        return ANSWER_UNKNOWN;
    double before_ms = pairing_before(pairing, allowance.metric), after_ms = pairing_after(pairing, allowance.metric);
    if (after_ms > limit_from(pairing, allowance, before_ms))
        return ANSWER_YES;
    /* A steep rise of a few ticks proves nothing, but it excuses nothing either. The baseline may be low by chance, so
     * it is taken one standard deviation higher. */
    return after_ms > 3 * (before_ms + CPU_TICK_MS * sqrt(before_ms / CPU_TICK_MS + 1)) ? ANSWER_UNKNOWN : ANSWER_NO;
}

static bool any_lost_pauses(const struct side_pairing *pairing)
{
    bool lost = profile_lost_pauses(&pairing->after->pooled);
    for (size_t i = 0; i < pairing->before_count; i++)
        lost |= profile_lost_pauses(&pairing->before[i].side->pooled);
    return lost;
}

static void judge_missing(enum aspect aspect, size_t metric, struct check *check, struct arena *arena)
{
    const char *needs = metric_at(metric)->needs;
    check->result = aspect == ASPECT_PAUSE_TIME ? CHECK_UNKNOWN : CHECK_SKIPPED;
    check->reason =
        arena_adopt(arena, text_format("The %s does not show %s%s%s.", isnan(check->value.value) ? "input" : "baseline",
                                       aspect == ASPECT_PAUSE_TIME ? "pause times" : check->metric,
                                       needs != NULL ? ", which needs " : "", needs != NULL ? needs : ""));
}

static void judge(const struct side_pairing *pairing, enum aspect aspect, struct allowance allowance,
                  struct check *check, struct arena *arena)
{
    struct estimate value = check->value, baseline = check->baseline;
    double limit = limit_from(pairing, allowance, baseline.value);
    check->limit = estimate_exact(limit);
    check->reason = allowance.remark;
    if (value.low > limit_from(pairing, allowance, baseline.high)) {
        check->result = CHECK_FAILED;
    } else if (value.high <= limit_from(pairing, allowance, baseline.low)) {
        check->result = CHECK_PASSED;
    } else if (any_lost_pauses(pairing)) {
        check->result = CHECK_UNKNOWN;
        check->reason = "Lost or unreadable lines could change the verdict.";
    } else if (aspect == ASPECT_METADATA_GCS || aspect == ASPECT_EXPLICIT_GCS) {
        check->result = CHECK_SKIPPED;
        check->reason = "The input does not name the causes, and the estimates overlap.";
    } else { /* Both sides are estimated in the same way. */
        check->result = value.value > limit ? CHECK_FAILED : CHECK_PASSED;
    }
    if (check->result != CHECK_FAILED)
        return;
    double times = value.value / baseline.value;
    struct label rise = baseline.value == 0 ? units_label("There were none in")
                        : times < 3         ? units_label("Up %.0f%% on", 100 * (times - 1))
                                            : units_label("%.1f times", times);
    check->reason =
        arena_adopt(arena, text_format("%s the baseline.%s%s", rise.text, allowance.remark != NULL ? " " : "",
                                       allowance.remark != NULL ? allowance.remark : ""));
    check_blame(check, &pairing->after->pooled, allowance.metric, arena);
}

/* Wall times cannot tell a slower collector from a busier machine, so a large rise within the margin needs a word. */
static void weigh_wall_time(const struct side_pairing *pairing, struct allowance allowance, enum answer cpu_rose,
                            struct check *check, struct arena *arena)
{
    double times = check->value.value / check->baseline.value;
    if (check->result != CHECK_PASSED || !(times > 1 + SUSPECT_MARGIN) || !isfinite(times))
        return;
    allowance.margin = SUSPECT_MARGIN;
    const char *why = "but by too little to tell from noise.";
    if (cpu_rose == ANSWER_NO) {
        why = "but the CPU time of the pauses did not rise, so the machine was busier.";
    } else if (check->value.value > limit_from(pairing, allowance, check->baseline.value)) {
        check->result = CHECK_UNKNOWN;
        why =
            "and no CPU times show whether the machine was just busier. Log with -Xlog:gc*, or set this check's margin "
            "under `comparison` in a policy.";
    }
    check->reason = arena_adopt(arena, text_format("%.1f times the baseline, %s", times, why));
}

/* The rounding error can be as large as the sum itself. A pass that rests on it must not read as "no change". */
static void point_out_rounding(struct allowance allowance, struct check *check)
{
    if (check->result == CHECK_PASSED && check->value.value > check->baseline.value * (1 + allowance.margin) &&
        check->value.value > check->baseline.value + allowance.least / 2)
        check->reason = "This rise may be the JVM's rounding of each pause to 10 ms. A longer test would tell.";
}

/* Checks that most collectors or most logs have no figure for are not listed as skipped. */
static bool applies(const struct side_pairing *pairing, enum aspect aspect)
{
    if (aspect == ASPECT_STALLS)
        return pairing->after->pooled.target.collector == COLLECTOR_ZGC;
    return aspect < ASPECT_PAUSE_CPU ||
           !isnan(pairing_after(pairing, aspect == ASPECT_PAUSE_CPU ? METRIC_pause_cpu_ms : METRIC_copied_bytes));
}

void regression_judge(const struct side_pairing *pairing, const struct comparison_options *options, check_list *checks,
                      struct arena *arena)
{
    enum answer cpu_rose = regression_in_pause_cpu(pairing);
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        if (options->aspects[aspect].is_off || !applies(pairing, aspect))
            continue;
        bool has_margin = options->aspects[aspect].has_margin,
             is_wall_time = aspect <= ASPECT_TAIL_PAUSES && !has_margin;
        struct allowance allowance = usual[aspect];
        if (has_margin)
            allowance.margin = options->aspects[aspect].margin;
        struct check *check = check_add(checks, CHECK_OF_BASELINE, aspect_names[aspect]);
        check->reason = choose(pairing, aspect, &allowance);
        if (has_margin) /* again, as a choice may have brought a margin of its own */
            allowance.margin = options->aspects[aspect].margin;
        else if (is_wall_time && cpu_rose != ANSWER_UNKNOWN)
            allowance.margin = cpu_rose == ANSWER_YES ? MARGIN_IF_CPU_ROSE : MARGIN_IF_CPU_LEVEL;
        if (is_wall_time && cpu_rose == ANSWER_YES && allowance.remark == NULL)
            allowance.remark = "The collector's CPU time rose too.";
        check->metric = metric_at(allowance.metric)->name;
        check->type = type_of_unit(metric_at(allowance.metric)->unit);
        check->value = pairing->after->pooled.metrics[allowance.metric];
        check->baseline = pairing_baseline(pairing, allowance.metric);
        if (check->reason != NULL)
            check->result = CHECK_SKIPPED;
        else if (isnan(check->value.value) || isnan(check->baseline.value))
            judge_missing(aspect, allowance.metric, check, arena);
        else
            judge(pairing, aspect, allowance, check, arena);
        if (is_wall_time)
            weigh_wall_time(pairing, allowance, cpu_rose, check, arena);
        if (aspect == ASPECT_PAUSE_CPU)
            point_out_rounding(allowance, check);
    }
}

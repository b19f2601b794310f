#include "gate/regression.h"

#include "base/stats.h"
#include "base/text.h"

const char *const aspect_names[] = { "pause-time", "median-pause", "tail-pauses",  "collections",
                                     "full-gcs",   "explicit-gcs", "metadata-gcs", "allocation",
                                     "live-set",   "metaspace",    "stalls",       NULL };

/* A regression is a rise beyond both the margin and the least amount. */
struct allowance {
    size_t metric;
    double margin, least;
    const char *remark; /* what the reader should know of this choice; may be NULL */
};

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
};

enum { PAUSES_FOR_TIMING = 6 };

struct trial {
    struct references before;
    const struct profile *after;
    struct arena *arena;
};

/* Metadata GCs mostly belong to start-up, so a shorter run has no fewer of them. */
static struct estimate scaled(const struct reference_run *run, size_t metric)
{
    struct estimate value = run->profile->metrics[metric];
    double scale = !metric_is_total(metric) ? 1 : metric == METRIC_metadata_gc_count ? fmax(run->scale, 1) : run->scale;
    return (struct estimate){ value.value * scale, value.low * scale, value.high * scale, value.text };
}

struct estimate references_median(struct references references, size_t metric)
{
    size_t count = references.count;
    if (count == 1 || metric_at(metric)->unit == UNIT_TEXT)
        return scaled(&references.runs[0], metric);
    double *numbers = alloc_resize(NULL, 3 * count, sizeof *numbers), *lows = numbers + count, *highs = lows + count;
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        struct estimate value = scaled(&references.runs[i], metric);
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

/* The least value on either side, unscaled; NAN if any run lacks it. */
static double least_of_all(const struct trial *trial, size_t metric)
{
    double least = trial->after->metrics[metric].value;
    for (size_t i = 0; i < trial->before.count; i++) {
        double number = trial->before.runs[i].profile->metrics[metric].value;
        least = isnan(number) || number < least ? number : least;
    }
    return least;
}

static double baseline_of(const struct trial *trial, size_t metric)
{
    return references_median(trial->before, metric).value;
}

/* The highest percentile that has at least three pauses beyond it in each JVM. */
static void choose_tail(const struct trial *trial, struct allowance *allowance)
{
    double pauses = least_of_all(trial, METRIC_pause_count) / (double)trial->after->jvm_count;
    if (pauses >= 30)
        *allowance = (struct allowance){ pauses >= 300 ? METRIC_pause_p99_ms : METRIC_pause_p90_ms, 9, 25, NULL };
}

/* A busy machine stretches pauses several times over, but adds far less to the CPU time that they take. */
static bool collector_works_harder(const struct trial *trial)
{
    double before_ms = baseline_of(trial, METRIC_pause_cpu_ms),
           after_ms = trial->after->metrics[METRIC_pause_cpu_ms].value;
    return after_ms > 2.5 * before_ms && after_ms > before_ms + 200;
}

/* Collectors adapt, so their counts wander; a smaller heap is a known cause, and needs less proof. */
static bool heap_shrank(const struct trial *trial)
{
    return trial->after->metrics[METRIC_heap_max_bytes].value < 0.9 * baseline_of(trial, METRIC_heap_max_bytes);
}

static const char smaller_heap[] = "The heap is smaller, so less of a rise counts.";

static const char *choose_collections(const struct trial *trial, struct allowance *allowance)
{
    const struct profile *before = trial->before.runs[0].profile, *after = trial->after;
    if (before->target.collector != after->target.collector || before->generational != after->generational)
        return "The collections of different collectors cannot be compared.";
    if (collector_info(after->target.collector)->concurrent && after->metrics[METRIC_young_gc_count].value == 0)
        allowance->metric = METRIC_concurrent_cycle_count;
    if (heap_shrank(trial))
        *allowance = (struct allowance){ allowance->metric, 0.15, 2, smaller_heap };
    return NULL;
}

static void choose_allocation(const struct trial *trial, struct allowance *allowance)
{
    /* What follows the last collection shows only in the JVM's exit summary, and a cycle of ZGC that the exit
     * cuts short frees memory unlogged. */
    double one_gap_bytes =
        baseline_of(trial, METRIC_heap_used_peak_bytes) - fmax(baseline_of(trial, METRIC_heap_after_gc_floor_bytes), 0);
    if (least_of_all(trial, METRIC_exited) != 1 || trial->after->target.collector == COLLECTOR_ZGC)
        allowance->least = fmax(allowance->least, one_gap_bytes);
    if (isinf(references_median(trial->before, METRIC_allocated_bytes).high)) {
        allowance->margin = 0.6;
        allowance->remark = "The baseline shows only part of what was allocated, so only a large rise counts.";
    }
}

static const char *choose_live_set(const struct trial *trial, struct allowance *allowance)
{
    enum collector collector = trial->after->target.collector;
    /* The odd Full GC of Serial or Parallel is mostly one of start-up, which says nothing of what came later. */
    double least_points = collector_info(collector)->concurrent ? 1 : 3 * (double)trial->after->jvm_count;
    bool is_measured = !isnan(least_of_all(trial, METRIC_live_set_bytes)) &&
                       !(least_of_all(trial, METRIC_live_set_point_count) < least_points);
    if (collector == COLLECTOR_ZGC)
        return is_measured
                   ? NULL
                   : "No cycle measured the live set, and what ZGC leaves after one varies too much to stand in.";
    if (is_measured && !collector_info(collector)->concurrent)
        return NULL;
    allowance->metric = is_measured ? METRIC_live_set_bytes : METRIC_heap_after_gc_floor_bytes;
    allowance->remark = is_measured
                            ? "This collector's cycles leave garbage, so this is an upper bound of the live set."
                            : "This is the floor of the heap after GC, an upper bound of the live set.";
    /* The garbage in such a figure depends on when the collections came, by as much as the heap after GC swings. */
    allowance->least = fmax(allowance->least, baseline_of(trial, METRIC_heap_after_gc_peak_bytes) -
                                                  baseline_of(trial, METRIC_heap_after_gc_floor_bytes));
    return NULL;
}

/* Fits the allowance to what the runs show. Returns why the aspect cannot be compared, or NULL. */
static const char *choose(const struct trial *trial, enum aspect aspect, struct allowance *allowance)
{
    const struct profile *after = trial->after;
    bool few_pauses = least_of_all(trial, METRIC_pause_count) < PAUSES_FOR_TIMING;
    *allowance = usual[aspect];
    switch (aspect) {
    case ASPECT_PAUSE_TIME:
        allowance->least *= few_pauses ? 5 : 1;
        return NULL;
    case ASPECT_MEDIAN_PAUSE:
        return few_pauses ? "Too few pauses for a median that repeats." : NULL;
    case ASPECT_TAIL_PAUSES:
        choose_tail(trial, allowance);
        return NULL;
    case ASPECT_COLLECTIONS:
        return choose_collections(trial, allowance);
    case ASPECT_FULL_GCS: /* Serial and Parallel may just reach one more; for the others the first is a failure. */
        if (collector_info(after->target.collector)->concurrent && baseline_of(trial, METRIC_full_gc_count) == 0)
            allowance->least = 0;
        return NULL;
    case ASPECT_ALLOCATION:
        choose_allocation(trial, allowance);
        return NULL;
    case ASPECT_LIVE_SET:
        return choose_live_set(trial, allowance);
    case ASPECT_STALLS:
        if (heap_shrank(trial))
            *allowance = (struct allowance){ METRIC_stall_count, 0.5, 0, smaller_heap };
        return NULL;
    default:
        return NULL;
    }
}

/* Repetitions that spread widely raise the limit: it clears the highest by half of their range. */
static double limit_from(const struct trial *trial, struct allowance allowance, double baseline)
{
    double lowest = INFINITY, highest = 0;
    for (size_t i = 0; i < trial->before.count; i++) {
        double number = scaled(&trial->before.runs[i], allowance.metric).value;
        lowest = fmin(lowest, number);
        highest = fmax(highest, number);
    }
    double limit = fmax(baseline * (1 + allowance.margin), baseline + allowance.least);
    if (trial->before.count > 1)
        limit = fmax(limit, highest + (highest - lowest) / 2);
    return metric_at(allowance.metric)->unit == UNIT_COUNT ? floor(limit) : limit;
}

static bool any_lost_pauses(const struct trial *trial)
{
    bool lost = profile_lost_pauses(trial->after);
    for (size_t i = 0; i < trial->before.count; i++)
        lost |= profile_lost_pauses(trial->before.runs[i].profile);
    return lost;
}

static void judge_missing(const struct trial *trial, enum aspect aspect, size_t metric, struct check *check)
{
    const char *needs = metric_at(metric)->needs;
    check->result = aspect == ASPECT_PAUSE_TIME ? CHECK_UNKNOWN : CHECK_SKIPPED;
    check->reason = arena_adopt(
        trial->arena, text_format("The %s does not show %s%s%s.", isnan(check->value.value) ? "input" : "baseline",
                                  aspect == ASPECT_PAUSE_TIME ? "pause times" : check->metric,
                                  needs != NULL ? ", which needs " : "", needs != NULL ? needs : ""));
}

static void judge(const struct trial *trial, enum aspect aspect, struct allowance allowance, struct check *check)
{
    struct estimate value = check->value, baseline = check->baseline;
    double limit = limit_from(trial, allowance, baseline.value);
    check->limit = estimate_exact(limit);
    check->reason = allowance.remark;
    if (value.low > limit_from(trial, allowance, baseline.high)) {
        check->result = CHECK_FAILED;
    } else if (value.high <= limit_from(trial, allowance, baseline.low)) {
        check->result = CHECK_PASSED;
    } else if (any_lost_pauses(trial)) {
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
        arena_adopt(trial->arena, text_format("%s the baseline.%s%s", rise.text, allowance.remark != NULL ? " " : "",
                                              allowance.remark != NULL ? allowance.remark : ""));
    check_blame(check, trial->after, allowance.metric, trial->arena);
}

void regression_judge(struct references before, const struct profile *after, const struct comparison_options *options,
                      check_list *checks, struct arena *arena)
{
    const struct trial trial = { before, after, arena };
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        bool logs_no_stalls = after->target.collector != COLLECTOR_ZGC;
        if (options->aspects[aspect].is_off || (aspect == ASPECT_STALLS && logs_no_stalls))
            continue;
        struct allowance allowance;
        struct check *check = check_add(checks, CHECK_OF_BASELINE, aspect_names[aspect]);
        check->reason = choose(&trial, aspect, &allowance);
        if (aspect <= ASPECT_TAIL_PAUSES && collector_works_harder(&trial)) {
            allowance.margin = 1;
            allowance.remark = allowance.remark != NULL ? allowance.remark : "The collector's CPU time rose too.";
        }
        if (options->aspects[aspect].has_margin)
            allowance.margin = options->aspects[aspect].margin;
        check->metric = metric_at(allowance.metric)->name;
        check->type = type_of_unit(metric_at(allowance.metric)->unit);
        check->value = after->metrics[allowance.metric];
        check->baseline = references_median(before, allowance.metric);
        if (check->reason != NULL)
            check->result = CHECK_SKIPPED;
        else if (isnan(check->value.value) || isnan(check->baseline.value))
            judge_missing(&trial, aspect, allowance.metric, check);
        else
            judge(&trial, aspect, allowance, check);
    }
}

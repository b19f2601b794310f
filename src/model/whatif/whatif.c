#include "model/whatif/whatif.h"

#include "base/units.h"

bool whatif_models(const char *flag_name)
{
    return metaspace_whatif_models(flag_name) || whatif_heap_models(flag_name);
}

static void sort_flags(const struct run *run, const struct jvm_flags *changes, struct whatif *whatif)
{
    array_each (flag, &changes->list) {
        if (whatif->flags.count > 0 && strcmp(*array_last(&whatif->flags), flag->written) == 0)
            continue; /* -Xmn stands for several */
        *array_push(&whatif->flags) = alloc_string(flag->written);
        bool as_before = flag->value == jvm_flags_value(&run->flags, flag->name);
        whatif->changes_metaspace |= metaspace_whatif_models(flag->name);
        whatif->changes_heap |= whatif_heap_models(flag->name);
        if (!whatif_models(flag->name) && !as_before)
            *array_push(&whatif->not_modelled) = alloc_string(flag->written);
    }
}

static struct whatif_figure figure_of(struct heap_prediction prediction)
{
    return (struct whatif_figure){ estimate_exact(prediction.actual),
                                   estimate_of(prediction.predicted, prediction.low, prediction.high),
                                   prediction.why_not };
}

/* The heap model takes the Full GCs that metaspace asked for to stay as they were. */
static void add_metaspace_full_gcs(const struct metaspace_whatif *metaspace, struct whatif_figure *full_gcs)
{
    struct estimate actual = metaspace->actual_full_gc_count, *predicted = &full_gcs->predicted;
    *predicted = estimate_sum(*predicted, estimate_of(-actual.value, -actual.high, -actual.low));
    predicted->low = predicted->low < 0 ? 0 : predicted->low;
    *predicted = estimate_sum(*predicted, metaspace->full_gc_count);
}

/* A metadata GC empties eden too, so with more or fewer of them the young GCs change by up to as many. */
static void widen_young_gcs(const struct metaspace_whatif *metaspace, struct whatif_figure *young_gcs)
{
    struct estimate actual = metaspace->actual_gc_count, predicted = metaspace->gc_count;
    double most = fmax(fabs(predicted.high - actual.low), fabs(predicted.low - actual.high));
    if (most == 0)
        return;
    young_gcs->predicted.value = NAN;
    young_gcs->predicted.low = isnan(most + young_gcs->predicted.low) ? NAN : fmax(young_gcs->predicted.low - most, 0);
    young_gcs->predicted.high += most;
}

static void combine_outcomes(struct whatif *whatif)
{
    enum whatif_outcome metaspace = whatif->metaspace.outcome;
    enum heap_outcome heap = whatif->heap.outcome;
    whatif->outcome = metaspace == OUTCOME_DIES || heap == HEAP_DIES           ? OUTCOME_DIES
                      : metaspace == OUTCOME_SURVIVES && heap == HEAP_SURVIVES ? OUTCOME_SURVIVES
                                                                               : OUTCOME_CANNOT_TELL;
    if (whatif_models_nothing(whatif)) {
        whatif->outcome = OUTCOME_CANNOT_TELL;
        for (size_t i = 0; i < WHATIF_FIGURE_COUNT; i++)
            whatif->figures[i].predicted = estimate_unknown();
    }
}

static void lay_over(const struct metaspace_replay *replay, const struct jvm_flags *changes,
                     double given[METASPACE_FLAG_COUNT])
{
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        double value = jvm_flags_value(changes, metaspace_flag_name(flag));
        given[flag] = isnan(value) ? replay->given[flag] : value;
    }
}

void whatif_run(const struct replay *replay, const struct jvm_flags *changes, struct whatif *whatif)
{
    *whatif = (struct whatif){ .replay = replay, .heap = whatif_heap(replay, changes) };
    sort_flags(replay->run, changes, whatif);
    const struct metaspace_whatif *metaspace = &whatif->metaspace;
    double given[METASPACE_FLAG_COUNT];
    lay_over(&replay->metaspace, changes, given);
    metaspace_whatif(replay->run, &replay->metaspace, given, &whatif->metaspace);

    struct whatif_figure *figures = whatif->figures;
    figures[WHATIF_METADATA_GCS] = (struct whatif_figure){ metaspace->actual_gc_count, metaspace->gc_count, NULL };
    figures[WHATIF_METADATA_PAUSE_MS] = (struct whatif_figure){ metaspace->actual_pause_ms, metaspace->pause_ms, NULL };
    figures[WHATIF_PEAK_BYTES] = (struct whatif_figure){ metaspace->actual_peak_bytes, metaspace->peak_bytes, NULL };
    figures[WHATIF_YOUNG_GCS] = figure_of(whatif->heap.young_gcs);
    figures[WHATIF_FULL_GCS] = figure_of(whatif->heap.full_gcs);
    if (whatif->changes_metaspace) {
        add_metaspace_full_gcs(metaspace, &figures[WHATIF_FULL_GCS]);
        widen_young_gcs(metaspace, &figures[WHATIF_YOUNG_GCS]);
    }
    combine_outcomes(whatif);
}

void whatif_free(struct whatif *whatif)
{
    metaspace_whatif_free(&whatif->metaspace);
    string_list_free(&whatif->flags);
    string_list_free(&whatif->not_modelled);
}

static const struct sweep_point *add_point(const struct replay *replay, const struct jvm_flags *changes,
                                           struct sweep *sweep, double value)
{
    double given[METASPACE_FLAG_COUNT];
    lay_over(&replay->metaspace, changes, given);
    given[sweep->flag] = value;
    struct metaspace_whatif whatif;
    metaspace_whatif(replay->run, &replay->metaspace, given, &whatif);
    bool is_actual = value == replay->metaspace.settings[sweep->flag].is.value;
    *array_push(&sweep->points) =
        (struct sweep_point){ value, whatif.gc_count, whatif.peak_bytes, whatif.outcome, is_actual };
    metaspace_whatif_free(&whatif);
    return array_last(&sweep->points);
}

/* 10, 20, ... for a ratio; 16M, 24M, 32M, 48M, 64M, ... for a size. */
static double sweep_value(bool ratio, int index)
{
    return ratio ? 10.0 * (index + 1) : ldexp(index % 2 == 0 ? 16 * MB : 24 * MB, index / 2);
}

void whatif_sweep(const struct replay *replay, const struct jvm_flags *changes, enum metaspace_flag flag,
                  struct sweep *sweep)
{
    enum { RATIO_VALUES = 9, SIZE_VALUES = 17 };
    *sweep = (struct sweep){ .flag = flag };
    bool ratio = metaspace_flag_is_ratio(flag);
    const struct metaspace_replay *metaspace = &replay->metaspace;
    double actual = metaspace->settings[flag].is.value, previous = -1;
    double enough = 2 * fmax(metaspace->demand.peak_bytes, 32 * MB);
    for (int i = 0; i < (ratio ? RATIO_VALUES : SIZE_VALUES); i++) {
        double value = sweep_value(ratio, i);
        if (actual > previous && actual < value)
            add_point(replay, changes, sweep, actual);
        const struct sweep_point *point = add_point(replay, changes, sweep, previous = value);
        bool settled = flag == METASPACE_SIZE ? !(point->gc_count.high > 0) && (value >= actual || isnan(actual))
                                              : value >= enough;
        if (!ratio && settled)
            break;
    }
}

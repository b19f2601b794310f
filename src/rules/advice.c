#include "rules/advice.h"

#include "rules/judge.h"

/* Lays the merged flags over the settings. False if the model reads none of them. */
static bool apply_flags(const struct merge *merge, bool with_levers, struct settings *settings)
{
    bool modelled = false;
    array_each (removal, &merge->removals) {
        /* A flag that the JVM is only presumed to have counts if the model has inferred it too. */
        struct heap_settings before = settings->heap;
        modelled |= settings_set(settings, removal->name, NAN) &&
                    (!removal->is_presumed || !heap_settings_equal(&before, &settings->heap));
    }
    array_each (setting, &merge->settings) {
        if (!isnan(setting->value) && (with_levers || !setting->is_lever))
            modelled |= settings_set(settings, setting->flag->name, setting->value);
    }
    return modelled;
}

/* The search is not told of the memory limit. The merge cuts its answer to fit, and can then say what was needed. */
static bool search(const struct simulator *simulator, struct merge *merge)
{
    struct settings settings = simulator_settings(simulator);
    apply_flags(merge, false, &settings);
    struct search_options options = { .memory_limit_bytes = NAN };
    return search_cure(simulator, &options, merge->levers.items, merge->levers.count, &settings);
}

static struct estimate whole(struct estimate count)
{
    if (isnan(count.low) || isnan(count.high))
        return estimate_unknown();
    return estimate_of(fmax(round(count.value), round(count.low)), round(count.low), round(count.high));
}

static void predict(const struct simulator *simulator, const struct merge *merge, struct estimate *values)
{
    static const enum figure figures[SIZED_HEAP] = {
        [PREDICTED_METADATA_GCS] = FIGURE_METADATA_GC_COUNT,
        [PREDICTED_FULL_GCS] = FIGURE_FULL_GC_COUNT,
        [PREDICTED_YOUNG_GCS] = FIGURE_YOUNG_GC_COUNT,
        [PREDICTED_CYCLES] = FIGURE_CONCURRENT_CYCLE_COUNT,
        [PREDICTED_STALLS] = FIGURE_STALL_COUNT,
        [PREDICTED_PAUSE_TOTAL] = FIGURE_PAUSE_TOTAL_MS,
        [PREDICTED_PAUSE_MAX] = FIGURE_PAUSE_MAX_MS,
    };
    struct settings settings = simulator_settings(simulator);
    bool modelled = apply_flags(merge, true, &settings);
    struct prediction prediction = simulator_predict(simulator, &settings);
    for (enum predicted_name name = 0; name < SIZED_HEAP; name++) {
        struct estimate figure = modelled ? prediction.figures[figures[name]] : estimate_unknown();
        values[name] = prediction_unit(name) == UNIT_COUNT ? whole(figure) : figure;
    }
}

static void find_size(const struct simulator *simulator, struct estimate *values)
{
    struct settings settings = simulator_settings(simulator);
    struct size size;
    size_find(simulator, &(struct search_options){ .memory_limit_bytes = NAN }, &settings, &size);
    values[SIZED_HEAP] = estimate_exact(size.heap_bytes);
    values[SIZED_PAUSE_TOTAL] = size.declined == HEAP_OBSTACLE_NONE
                                    ? simulator_predict(simulator, &size.settings).figures[FIGURE_PAUSE_TOTAL_MS]
                                    : estimate_unknown();
}

/* -Xms goes along, since a heap that starts small may never use the room. */
static void double_heap(const struct simulator *simulator, struct estimate *values)
{
    struct settings settings = simulator_settings(simulator);
    double bytes = 2 * heap_settings_max_bytes(&settings.heap);
    settings_set(&settings, "MaxHeapSize", bytes);
    settings_set(&settings, "InitialHeapSize", bytes);
    settings.heap.memory_bytes = NAN;
    values[DOUBLED_PAUSE_TOTAL] =
        isnan(bytes) ? estimate_unknown() : simulator_predict(simulator, &settings).figures[FIGURE_PAUSE_TOTAL_MS];
}

void advise(const struct rules *rules, const struct simulator *simulator, const struct estimate *metrics,
            struct advice *advice)
{
    advise_on_facts(rules, facts_of_run(simulator->replay->run, metrics),
                    (struct predictor){ search, predict, find_size, double_heap, .simulator = simulator }, advice);
}

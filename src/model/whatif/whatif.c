#include "model/whatif/whatif.h"

#include "base/units.h"

bool whatif_models(const char *flag_name)
{
    struct settings ignored = { 0 };
    return settings_set(&ignored, flag_name, NAN);
}

/* The collector goes first, since what other flags mean depends on it. */
struct settings whatif_settings(const struct simulator *simulator, const struct flag_changes *changes)
{
    struct settings settings = simulator_settings(simulator);
    enum collector collector = jvm_flags_collector(&changes->set);
    if (collector != COLLECTOR_UNKNOWN)
        settings_set(&settings, collector_info(collector)->flag, 1);
    array_each (name, &changes->removed)
        settings_set(&settings, *name, NAN);
    array_each (flag, &changes->set.list)
        settings_set(&settings, flag->name, flag->value);
    return settings;
}

/* Flags that change how large objects are, or how long the JVM keeps them, or that set a limit of their own. */
static bool may_decide(const char *name)
{
    static const char *const parts[] = { "Compressed",     "CompactObjectHeaders",
                                         "CompactStrings", "ObjectAlignment",
                                         "Deduplication",  "SoftRef",
                                         "ClassUnloading", "noclassgc",
                                         "Perm",           "Direct",
                                         "ExplicitGC",     "OverheadLimit",
                                         "GCTimeLimit",    "GCHeapFreeLimit",
                                         "RAMFraction",    "OldSize",
                                         "AggressiveHeap", "ThreadStackSize" };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (strstr(name, parts[i]) != NULL)
            return true;
    }
    return false;
}

static void sort_flag(const char *name, const char *written, bool as_before, struct whatif *whatif)
{
    bool of_metaspace = metaspace_whatif_models(name), modelled = whatif_models(name);
    whatif->changes_metaspace |= of_metaspace;
    whatif->changes_heap |= modelled && !of_metaspace;
    if (!modelled && !as_before) {
        *array_push(&whatif->not_modelled) = alloc_string(written);
        whatif->may_decide |= may_decide(name);
    }
}

static void sort_flags(const struct run *run, struct whatif *whatif)
{
    array_each (flag, &whatif->changes->set.list) {
        if (whatif->flags.count > 0 && strcmp(*array_last(&whatif->flags), flag->written) == 0)
            continue; /* -Xmn stands for several */
        *array_push(&whatif->flags) = alloc_string(flag->written);
        bool unlocks = strncmp(flag->name, "Unlock", strlen("Unlock")) == 0;
        sort_flag(flag->name, flag->written, unlocks || flag->value == jvm_flags_value(&run->flags, flag->name),
                  whatif);
    }
    array_each (name, &whatif->changes->removed)
        sort_flag(*name, *name, false, whatif);
}

static double needed_heap_bytes(const struct whatif *whatif)
{
    const struct simulator *simulator = whatif->simulator;
    struct size size;
    if (!traits_of(whatif->settings.heap.kind).evacuates_concurrently ||
        simulator->replay->run->traits.evacuates_concurrently)
        return NAN;
    size_find(simulator, &(struct search_options){ .memory_limit_bytes = NAN }, &whatif->settings, &size);
    return size.heap_bytes;
}

/* A JVM that does not start has no figures. */
static void heed_objection(struct objection objection, struct prediction *prediction)
{
    if (objection.kind != OBJECTION_NONE && prediction->outcome == OUTCOME_SURVIVES)
        prediction->outcome = OUTCOME_CANNOT_TELL;
    if (!objection.is_sure)
        return;
    prediction->outcome = OUTCOME_DIES;
    prediction->obstacle = HEAP_OBSTACLE_DIES;
    prediction->eden_bytes = prediction->old_bytes = NAN;
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++)
        prediction->figures[figure] = estimate_unknown();
}

void whatif_run(const struct simulator *simulator, const struct flag_changes *changes, struct whatif *whatif)
{
    *whatif =
        (struct whatif){ .simulator = simulator, .changes = changes, .settings = whatif_settings(simulator, changes) };
    sort_flags(simulator->replay->run, whatif);
    struct prediction *prediction = &whatif->prediction;
    *prediction = simulator_explain(simulator, &whatif->settings, &whatif->metaspace);
    whatif->needed_heap_bytes = needed_heap_bytes(whatif);
    bool starts = prediction->fate.grounds != HEAP_REFUSED && whatif->metaspace.grounds != GROUNDS_REFUSED;
    if ((whatif->may_decide && starts) || whatif_models_nothing(whatif))
        prediction->outcome = OUTCOME_CANNOT_TELL;
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT && whatif_models_nothing(whatif); figure++)
        prediction->figures[figure] = estimate_unknown();
    whatif->objection = objection_to(simulator->replay->run, changes);
    heed_objection(whatif->objection, prediction);
}

void whatif_free(struct whatif *whatif)
{
    metaspace_whatif_free(&whatif->metaspace);
    string_list_free(&whatif->flags);
    string_list_free(&whatif->not_modelled);
}

static const struct sweep_point *add_point(const struct whatif *whatif, const struct heap_demand *demand,
                                           struct sweep *sweep, double value, double actual)
{
    struct settings settings = whatif->settings;
    if (sweep->of_heap)
        settings_resize(&settings, value);
    else
        settings_set(&settings, sweep->flag, value);
    struct sweep_point *point = array_push(&sweep->points);
    *point =
        (struct sweep_point){ value,
                              sweep->of_heap ? simulator_predict_heap(whatif->simulator, demand, &settings.heap, true)
                                             : simulator_predict(whatif->simulator, &settings),
                              value == actual };
    enum whatif_outcome *outcome = &point->prediction.outcome;
    if (sweep->of_heap && *outcome != OUTCOME_DIES && whatif->metaspace.outcome != OUTCOME_SURVIVES)
        *outcome = whatif->metaspace.outcome;
    if (whatif->may_decide)
        *outcome = OUTCOME_CANNOT_TELL;
    heed_objection(whatif->objection, &point->prediction);
    return point;
}

/* From the live set, or a quarter of today's heap, up to four times that heap: 96M, 128M, 192M, 256M, ... */
static void sweep_heap(const struct whatif *whatif, struct sweep *sweep)
{
    const struct simulator *simulator = whatif->simulator;
    double actual = heap_settings_max_bytes(&simulator->heap.settings), previous = 0;
    double live = simulator->heap.demand.live_peak_bytes.value;
    if (simulator->obstacle != HEAP_OBSTACLE_NONE)
        return;
    struct heap_demand demand;
    simulator_demand(simulator, &whatif->settings, &demand);
    double most = fmax(fmin(4 * actual, 32 * live), actual);
    for (int rung = size_rung_from(fmax(live, actual / 64)) / 2 * 2; previous < most; rung += 2) {
        double value = size_rung_bytes(rung);
        if (actual > previous && actual < value)
            add_point(whatif, &demand, sweep, actual, actual);
        add_point(whatif, &demand, sweep, previous = value, actual);
    }
}

/* 10, 20, ... for a ratio; 16M, 24M, 32M, 48M, 64M, ... for a size. */
static void sweep_metaspace(const struct whatif *whatif, enum metaspace_flag flag, struct sweep *sweep)
{
    enum { RATIO_VALUES = 9, SIZE_VALUES = 17 };
    const struct metaspace_replay *metaspace = &whatif->simulator->replay->metaspace;
    double actual = metaspace->settings[flag].is.value, previous = -1;
    double enough = 2 * fmax(metaspace->demand.peak_bytes, 32 * MB);
    sweep->is_ratio = metaspace_flag_is_ratio(flag);
    for (int i = 0; i < (sweep->is_ratio ? RATIO_VALUES : SIZE_VALUES); i++) {
        double value = sweep->is_ratio ? 10.0 * (i + 1) : size_rung_bytes(2 * i);
        if (actual > previous && actual < value)
            add_point(whatif, NULL, sweep, actual, actual);
        struct estimate gcs =
            add_point(whatif, NULL, sweep, previous = value, actual)->prediction.figures[FIGURE_METADATA_GC_COUNT];
        bool settled = flag == METASPACE_SIZE ? !(gcs.high > 0) && (value >= actual || isnan(actual)) : value >= enough;
        if (!sweep->is_ratio && settled)
            break;
    }
}

void whatif_sweep(const struct whatif *whatif, const char *flag, struct sweep *sweep)
{
    *sweep = (struct sweep){ .flag = flag, .of_heap = !metaspace_whatif_models(flag) };
    if (sweep->of_heap)
        sweep_heap(whatif, sweep);
    else
        sweep_metaspace(whatif, metaspace_flag_named(flag), sweep);
}

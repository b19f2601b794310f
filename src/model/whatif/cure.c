/* The cheapest cure among the flags that the rules name. */
#include "model/whatif/search.h"

/* A lever must save this share of the cost to be worth a line of advice. */
static const double LEAST_GAIN = 0.1;

/* One that saves this share is a cure by itself. */
static const double CURING_GAIN = 0.25;

/* The knee can lie where the last Full GC goes, far beyond any demand that the JVM hid. A heap that is so many times
 * both the live set and today's gets no headroom. */
static const double AMPLE_LIVE_SETS = 7, AMPLE_GROWTH = 3;

/* A cure may go on to this many times the live set, where even a program that promotes much gains no more. */
static const double FLAT_LIVE_SETS = 5.5;

/* No memory is spent on pauses that take less than this share of the time. */
static const double NEGLIGIBLE_OF_TIME = 0.01;

enum { MOST_VALUES = 8 };

struct trial {
    const struct simulator *simulator;
    struct heap_demand demand;
    bool had_doubt; /* of some settings, the model could not tell whether the JVM lives */
};

/* The time that the application loses. A shortage of room is a risk beyond its time, so any counts as half as much
 * again, and a JVM that may die is worse than all that live. */
static double cost_of(struct trial *trial, const struct settings *settings)
{
    struct prediction prediction = simulator_predict_heap(trial->simulator, &trial->demand, &settings->heap, false);
    trial->had_doubt |= prediction.outcome == OUTCOME_CANNOT_TELL;
    if (prediction.obstacle != HEAP_OBSTACLE_NONE || prediction.outcome != OUTCOME_SURVIVES)
        return INFINITY;
    double shortages = prediction_shortages(&prediction).value;
    return (fmax(prediction.figures[FIGURE_PAUSE_TOTAL_MS].value, 0) + prediction.stall_ms + 1e-3) *
           (1 + shortages / (2 * shortages + 1));
}

static bool gains(double before, double after)
{
    return after < (1 - LEAST_GAIN) * before;
}

static bool is_negligible(const struct trial *trial, double cost)
{
    return cost < NEGLIGIBLE_OF_TIME * trial->demand.seen[TALLY_RUNNING_MS];
}

static struct settings with_removals(struct settings settings, const struct lever *levers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (levers[i].kind == LEVER_REMOVE && levers[i].pulled)
            settings_set(&settings, levers[i].name, NAN);
    }
    return settings;
}

/* Flags can do their harm only together, so all are taken away, and then each is put back that makes no difference.
 * Levers that name one setting, as -Xmn and NewSize do, stand or fall together. */
static void pull_removals(struct trial *trial, struct lever *levers, size_t count, struct settings *settings)
{
    for (size_t i = 0; i < count; i++)
        levers[i].pulled = levers[i].kind == LEVER_REMOVE;
    struct settings all = with_removals(*settings, levers, count);
    double cost = cost_of(trial, &all);
    bool helps = gains(cost_of(trial, settings), cost);
    for (size_t i = 0; i < count; i++) {
        if (!levers[i].pulled)
            continue;
        levers[i].pulled = false;
        struct settings rest = with_removals(*settings, levers, count), alone = *settings;
        settings_set(&alone, levers[i].name, NAN);
        bool is_covered =
            heap_settings_equal(&rest.heap, &all.heap) && !heap_settings_equal(&alone.heap, &settings->heap);
        levers[i].pulled = helps && (is_covered || cost_of(trial, &rest) > (1 + LEAST_GAIN / 2) * cost);
    }
    *settings = with_removals(*settings, levers, count);
}

/* The values that are tried for a flag. Of two that are as good, the earlier is kept. */
static size_t values_of(const char *name, const struct settings *settings, double values[MOST_VALUES])
{
    static const struct {
        const char *name;
        bool of_heap, of_region; /* the values are factors on that size */
        double values[MOST_VALUES];
    } table[] = {
        { "InitialHeapSize", true, false, { 0.25, 0.5, 1 } },
        { "Xmn", true, false, { 0.33, 0.25, 0.5, 0.15 } },
        { "NewRatio", false, false, { 2, 1, 3, 5 } },
        { "SurvivorRatio", false, false, { 8, 6, 4, 2 } },
        { "MaxTenuringThreshold", false, false, { 15, 6, 2 } },
        { "MaxGCPauseMillis", false, false, { 50, 100, 200, 500 } },
        { "InitiatingHeapOccupancyPercent", false, false, { 45, 35, 55, 25, 70 } },
        { "G1ReservePercent", false, false, { 10, 15, 20, 25 } },
        { "G1HeapRegionSize", false, true, { 2, 4, 8 } },
    };
    size_t count = 0;
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        double unit = table[i].of_heap     ? heap_settings_max_bytes(&settings->heap)
                      : table[i].of_region ? heap_settings_region_bytes(&settings->heap)
                                           : 1;
        for (; strcmp(name, table[i].name) == 0 && table[i].values[count] > 0; count++)
            values[count] = unit == 1 ? table[i].values[count] : ceil(table[i].values[count] * unit / MB) * MB;
    }
    return count;
}

static void pull_value(struct trial *trial, struct lever *lever, struct settings *settings)
{
    double values[MOST_VALUES], least = cost_of(trial, settings);
    struct settings base = *settings;
    for (size_t i = 0, count = values_of(lever->name, &base, values); i < count; i++) {
        struct settings tried = base;
        settings_set(&tried, lever->name, values[i]);
        /* A smaller start can look cheaper by chance, but cures nothing. */
        if (heap_settings_initial_bytes(&tried.heap) < heap_settings_initial_bytes(&base.heap))
            continue;
        double cost = cost_of(trial, &tried);
        if (gains(least, cost)) {
            *lever = (struct lever){ lever->name, lever->kind, true, values[i] };
            *settings = tried;
            least = cost;
        }
    }
}

static struct lever *lever_named(struct lever *levers, size_t count, const char *name, enum lever_kind kind)
{
    for (size_t i = 0; i < count; i++) {
        if (levers[i].kind == kind && strcmp(levers[i].name, name) == 0)
            return &levers[i];
    }
    return NULL;
}

/* At the knee a JVM is only just well, and one that was starved has hidden some of its demand. So a cure goes on from
 * there, until little more is to be had. */
static double with_headroom(struct trial *trial, const struct settings *settings, double knee_bytes)
{
    double ample_bytes = fmax(AMPLE_LIVE_SETS * trial->demand.live_peak_bytes.value,
                              AMPLE_GROWTH * heap_settings_max_bytes(&settings->heap));
    double measured_bytes = trial->demand.live_points > 0 ? trial->demand.live_peak_bytes.value : 0;
    double most_bytes = fmax(fmin(2 * knee_bytes, fmax(knee_bytes, ample_bytes)), FLAT_LIVE_SETS * measured_bytes);
    struct settings tried = *settings;
    settings_set(&tried, "MaxHeapSize", most_bytes);
    settings_set(&tried, "InitialHeapSize", most_bytes);
    double least_cost = cost_of(trial, &tried), bytes = knee_bytes;
    for (int rung = size_rung_from(knee_bytes); (bytes = size_rung_bytes(rung)) < most_bytes; rung++) {
        settings_set(&tried, "MaxHeapSize", bytes);
        settings_set(&tried, "InitialHeapSize", bytes);
        double cost = cost_of(trial, &tried);
        if (is_negligible(trial, cost) || (!gains(cost, least_cost) && bytes >= STEEP_LIVE_SETS * measured_bytes))
            break;
    }
    return bytes;
}

/* Whether the changes that take no memory are a cure by themselves. A larger start adds no room, and does not count. */
static bool is_cured(struct trial *trial, const struct settings *settings)
{
    struct settings actual = simulator_settings(trial->simulator);
    actual.heap.given[HEAP_INITIAL_SIZE] = settings->heap.given[HEAP_INITIAL_SIZE];
    double cost = cost_of(trial, settings), actual_cost = cost_of(trial, &actual);
    return is_negligible(trial, cost) || cost < (1 - CURING_GAIN) * actual_cost;
}

/* Goes straight to the size that the run needs, so that one round is enough. A heap that is at its knee already gets
 * only the headroom, and only if there is no cheaper cure. */
static void pull_heap(struct trial *trial, const struct search_options *options, struct lever *max,
                      struct lever *initial, bool may_raise_reserve, struct settings *settings)
{
    double today_bytes = heap_settings_max_bytes(&settings->heap);
    struct settings tried = *settings;
    double bytes = size_knee_bytes(trial->simulator, options, &trial->demand, &tried, may_raise_reserve);
    if (isnan(bytes) || (bytes <= today_bytes && is_cured(trial, settings)))
        return;
    bytes = with_headroom(trial, &tried, fmax(bytes, today_bytes));
    if (!(bytes > today_bytes))
        return;
    settings_resize(&tried, bytes);
    tried.heap.memory_bytes =
        bytes > tried.heap.memory_bytes ? bytes : tried.heap.memory_bytes; /* the rules fit it to the limit */
    struct settings fixed = tried;
    settings_set(&fixed, "InitialHeapSize", bytes);
    if (initial == NULL)
        tried.heap.given[HEAP_INITIAL_SIZE] = settings->heap.given[HEAP_INITIAL_SIZE];
    else if (initial->pulled || traits_of(settings->heap.kind).split_heap ||
             gains(cost_of(trial, &tried), cost_of(trial, &fixed)))
        tried = fixed;
    if (!gains(cost_of(trial, settings), cost_of(trial, &tried)))
        return;
    *max = (struct lever){ max->name, max->kind, true, bytes };
    if (initial != NULL && tried.heap.given[HEAP_INITIAL_SIZE] == bytes)
        *initial = (struct lever){ initial->name, initial->kind, true, bytes };
    *settings = tried;
}

/* A value that suited today's heap may be useless or too small for a larger one, so it is chosen again. `given` has the
 * settings without any of these values. */
static void choose_again(struct trial *trial, struct lever *levers, size_t count, const struct settings *given,
                         struct settings *settings)
{
    struct settings resized = *given;
    resized.heap.given[HEAP_MAX_SIZE] = settings->heap.given[HEAP_MAX_SIZE];
    resized.heap.given[HEAP_INITIAL_SIZE] = settings->heap.given[HEAP_INITIAL_SIZE];
    resized.heap.memory_bytes = settings->heap.memory_bytes;
    *settings = resized;
    for (size_t i = 0; i < count; i++) {
        if (levers[i].kind == LEVER_CHOOSE && strstr(levers[i].name, "HeapSize") == NULL) {
            levers[i].pulled = false;
            pull_value(trial, &levers[i], settings);
        }
    }
}

bool search_cure(const struct simulator *simulator, const struct search_options *options, struct lever *levers,
                 size_t lever_count, struct settings *settings)
{
    for (size_t i = 0; i < lever_count; i++)
        levers[i].pulled = false;
    if (simulator_obstacle(simulator, &settings->heap) != HEAP_OBSTACLE_NONE)
        return false;
    struct trial trial = { .simulator = simulator };
    simulator_demand(simulator, settings, &trial.demand);
    pull_removals(&trial, levers, lever_count, settings);
    struct settings without_values = *settings;
    for (size_t i = 0; i < lever_count; i++) {
        if (levers[i].kind == LEVER_CHOOSE)
            pull_value(&trial, &levers[i], settings);
    }
    struct lever *max = lever_named(levers, lever_count, "MaxHeapSize", LEVER_CHOOSE);
    if (max != NULL && !options->leaks)
        pull_heap(&trial, options, max, lever_named(levers, lever_count, "InitialHeapSize", LEVER_CHOOSE),
                  lever_named(levers, lever_count, "G1ReservePercent", LEVER_CHOOSE) != NULL, settings);
    if (max != NULL && max->pulled)
        choose_again(&trial, levers, lever_count, &without_values, settings);
    bool any_pulled = false;
    for (size_t i = 0; i < lever_count; i++)
        any_pulled |= levers[i].pulled;
    return any_pulled || !trial.had_doubt;
}

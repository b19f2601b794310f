#include "analysis/sizing.h"

#include "base/text.h"
#include "expr/eval.h"
#include "expr/expr.h"

/* Where the input shows no metaspace, a container limit allows for that of a large server application. */
static const double ASSUMED_METASPACE_BYTES = 192 * MB;

enum metric_id figure_metric(enum figure figure)
{
    static const enum metric_id metrics[] = {
#define X(id, metric) METRIC_##metric,
        PREDICTED_METRICS(X)
#undef X
    };
    return metrics[figure];
}

static void find_unpredicted(const struct expr *expr, const char **name)
{
    bool predicted = false;
    for (enum figure figure = FIRST_HEAP_FIGURE; figure < PREDICTED_FIGURE_COUNT; figure++)
        predicted |= expr->op == OP_METRIC && expr->index == figure_metric(figure);
    if (!predicted && (expr->op == OP_METRIC || expr->op == OP_BASELINE))
        *name = metric_at(expr->index)->name;
    for (const struct expr *const *arg = expr->args; *arg != NULL; arg++)
        find_unpredicted(*arg, name);
}

bool goals_add(struct goals *goals, const char *expression, struct error *err)
{
    const struct expr *expr = expr_compile_as(&(struct scope){ .compiler = &goals->compiler }, (struct item){ 0 },
                                              span_of(expression), type_of_unit(UNIT_BOOL), err);
    if (expr == NULL)
        return false;
    const char *unpredicted = expr->varies ? NULL : "that";
    find_unpredicted(expr, &unpredicted);
    if (unpredicted != NULL) {
        struct text names = { 0 };
        for (enum figure figure = FIRST_HEAP_FIGURE; figure < PREDICTED_FIGURE_COUNT; figure++)
            text_addf(&names, "%s%s", names.len > 0 ? ", " : "", metric_at(figure_metric(figure))->name);
        error_format(err, "a size cannot change %s; a goal can read %s", unpredicted, text_string(&names));
        text_free(&names);
        return false;
    }
    *array_push(&goals->list) = expr;
    *array_push(&goals->texts) = text_printable(span_trim(span_of(expression)));
    return true;
}

void goals_free(struct goals *goals)
{
    compiler_free(&goals->compiler);
    array_free(&goals->list);
    string_list_free(&goals->texts);
}

struct goal_test {
    const struct goals *goals;
    const struct run *run;
};

static bool meets_goals(const struct prediction *prediction, void *context)
{
    const struct goal_test *test = context;
    struct estimate metrics[METRIC_ID_COUNT];
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++)
        metrics[figure_metric(figure)] = prediction->figures[figure];
    struct arena arena = { 0 };
    struct evaluation evaluation = evaluation_start(&test->goals->compiler, facts_of_run(test->run, metrics), &arena);
    bool met = true;
    array_each (goal, &test->goals->list)
        met = met && expr_truth(&evaluation, *goal) == ANSWER_YES;
    arena_free(&arena);
    return met;
}

/* A job that builds up its data and then ends has a rising trend too, but its log holds all of that rise. */
static bool is_still_growing(const struct analysis *analysis)
{
    bool goes_on = !analysis->run->exited || analysis->run->window.narrowed;
    return advice_finding(&analysis->advice, "heap-leak") != NULL ||
           advice_finding(&analysis->advice, "heap-growth") != NULL ||
           (goes_on && analysis->metrics[METRIC_heap_full_in_s].value >= 0);
}

static struct search_options options_of(const struct analysis *analysis)
{
    struct search_options options = { .footprint = analysis->advice.footprint,
                                      .memory_limit_bytes = NAN,
                                      .leaks = is_still_growing(analysis) };
    if (isnan(options.footprint.metaspace_bytes))
        options.footprint.metaspace_bytes = ASSUMED_METASPACE_BYTES;
    return options;
}

static bool sizes_metaspace(const struct recommended_flag *flag)
{
    return metaspace_whatif_models(flag->name);
}

/* A cure has headroom beyond the least heap that would do. A report names one heap, so the cure's is its size. */
static void follow_advice(const struct advice *advice, const struct search_options *options, struct size *size)
{
    if (size->declined != HEAP_OBSTACLE_NONE || !(advice->heap_bytes > size->today_heap_bytes))
        return;
    size->meets_goal &= advice->heap_bytes >= size->heap_bytes;
    size->raises_reserve = false;
    size->heap_bytes = advice->heap_bytes;
    size->memory_bytes = footprint_bytes(&options->footprint, advice->heap_bytes);
    settings_resize(&size->settings, advice->heap_bytes);
}

void sizing_find(struct analysis *analysis, const struct goals *goals, double memory_limit_bytes)
{
    struct goal_test test = { goals, analysis->run };
    struct search_options options = options_of(analysis);
    options.memory_limit_bytes = memory_limit_bytes;
    options.meets_goal = goals != NULL && goals->list.count > 0 ? meets_goals : NULL;
    options.context = &test;
    struct settings settings = simulator_settings(analysis->simulator);
    array_each (flag, &analysis->advice.flags) {
        if (sizes_metaspace(flag))
            settings_set(&settings, flag->name, flag->value);
    }
    size_find(analysis->simulator, &options, &settings, &analysis->size);
    if (goals == NULL)
        follow_advice(&analysis->advice, &options, &analysis->size);
}

void sizing_add_curve(const struct analysis *analysis, struct size *size)
{
    struct search_options options = options_of(analysis);
    size_add_curve(analysis->simulator, &options, size);
}

static struct recommended_flag heap_flag_of(struct advice *advice, const char *name, double was, double value)
{
    const struct flag_info *flag = flag_table_find(span_of(name));
    return (struct recommended_flag){
        .name = flag->name,
        .option = arena_adopt(&advice->arena, flag_option(flag, value)),
        .old_value = arena_adopt(&advice->arena, alloc_string(flag_value_label(flag, was).text)),
        .new_value = arena_adopt(&advice->arena, alloc_string(flag_value_label(flag, value).text)),
        .value = value,
    };
}

/* A young size that only the log shows is named as the -Xmn that would give it. */
static void remove_young_size(const struct analysis *analysis, struct advice *advice)
{
    static const char *const names[] = { "NewSize", "MaxNewSize", "NewRatio" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct jvm_flag *given = jvm_flags_find(&analysis->run->flags, names[i]);
        if (given != NULL)
            phrase_list_add_once(&advice->remove_flags, given->written);
    }
    double bytes = analysis->simulator->heap.settings.given[HEAP_MAX_NEW_SIZE];
    if (advice->remove_flags.count == 0 && !isnan(bytes))
        *array_push(&advice->remove_flags) =
            arena_adopt(&advice->arena, flag_option(flag_table_find(span_of("Xmn")), round(bytes / MB) * MB));
}

void sizing_recommend(struct analysis *analysis)
{
    struct advice *advice = &analysis->advice;
    const struct size *size = &analysis->size;
    const struct heap_settings *today = &analysis->simulator->heap.settings;
    __typeof__(advice->flags) flags = { 0 };
    advice->remove_flags.count = advice->notes.count = 0;
    advice->extra_memory_bytes = fmax(size->heap_bytes - size->today_heap_bytes, 0);
    if (size->declined == HEAP_OBSTACLE_NONE) {
        *array_push(&flags) =
            heap_flag_of(advice, "InitialHeapSize", heap_settings_initial_bytes(today), size->heap_bytes);
        *array_push(&flags) = heap_flag_of(advice, "MaxHeapSize", size->today_heap_bytes, size->heap_bytes);
        if (size->raises_reserve)
            *array_push(&flags) = heap_flag_of(advice, "G1ReservePercent", heap_setting(today, HEAP_RESERVE_PCT),
                                               heap_setting(&size->settings.heap, HEAP_RESERVE_PCT));
        array_each (flag, &advice->flags) {
            if (sizes_metaspace(flag))
                *array_push(&flags) = *flag;
        }
    }
    if (size->drops_young_size)
        remove_young_size(analysis, advice);
    array_free(&advice->flags);
    advice->flags = flags;
}

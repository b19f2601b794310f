/* Keeping the recommended flags within the memory that there is. */
#include "base/text.h"
#include "rules/merge.h"

enum { HALVINGS = 24 };

/* Today's use; any figure may be NAN. */
struct use {
    double figures[FIGURE_COUNT];
};

static struct use use_today(const struct merge *merge)
{
    struct use use;
    for (enum memory_figure figure = 0; figure < FIGURE_COUNT; figure++)
        use.figures[figure] = expr_value(merge->evaluation, merge->rules->memory[figure]).value;
    return use;
}

static bool is_new_fuse(const struct setting *setting)
{
    return setting->flag->is_fuse && isnan(setting->in_force);
}

static bool takes_memory(const struct setting *setting)
{
    return setting->flag->memory != MEMORY_NONE && !(setting->wanted <= setting->in_force);
}

enum counted { COUNT_NONE, COUNT_GROWTH, COUNT_ALL };

/* The process if it fills what the flags allow. Growth leaves out limits that it is not expected to reach. */
static double footprint(const struct merge *merge, const struct use *use, enum counted counted, double heap_overhead)
{
    double heap = fmax(use->figures[FIGURE_HEAP], 0), initial_heap = 0;
    double metaspace = fmax(use->figures[FIGURE_METASPACE], 0), native = fmax(use->figures[FIGURE_NATIVE], 0);
    array_each (setting, &merge->settings) {
        if (counted == COUNT_NONE || isnan(setting->value) || setting->value == setting->in_force ||
            (counted == COUNT_GROWTH && (!setting->needs_memory || is_new_fuse(setting))))
            continue;
        if (setting->flag->memory == MEMORY_HEAP)
            *(setting->flag->within != NULL ? &initial_heap : &heap) = setting->value;
        else if (setting->flag->memory == MEMORY_METASPACE)
            metaspace = fmax(metaspace, setting->value);
        else if (setting->flag->memory == MEMORY_NATIVE)
            native += setting->value - fmax(setting->in_force, 0);
    }
    /* -Xms ends up within a known -Xmx, and raises one that was left to the JVM. */
    if (isnan(use->figures[FIGURE_HEAP]))
        heap = fmax(heap, initial_heap);
    return heap * (1 + heap_overhead) + metaspace + native;
}

static double full_footprint(const struct merge *merge, const struct use *use, enum counted counted)
{
    return footprint(merge, use, counted, fmax(use->figures[FIGURE_HEAP_OVERHEAD], 0));
}

static void note(struct advice *advice, char *sentence)
{
    *array_push(&advice->notes) = arena_adopt(&advice->arena, sentence);
}

static void note_setting(struct advice *advice, const struct setting *setting, double needed_bytes)
{
    char *option = flag_option(setting->flag, setting->wanted);
    note(advice, text_format("%s %s: it needs about %s in all, and the limit is %s.", option,
                             isnan(setting->value) ? "is left out" : "is cut to fit", units_bytes(needed_bytes).text,
                             units_bytes(advice->memory_limit_bytes).text));
    free(option);
}

/* Gives each setting, in the order of rank, the least that helps, if that fits. */
static void grant_least(struct merge *merge, const struct use *use, double limit_bytes)
{
    array_each (setting, &merge->settings) {
        if (takes_memory(setting))
            setting->value = NAN;
    }
    array_each (setting, &merge->settings) {
        if (!takes_memory(setting))
            continue;
        double before = full_footprint(merge, use, COUNT_ALL);
        setting->value = setting->at_least;
        bool fits = full_footprint(merge, use, COUNT_ALL) <= fmax(limit_bytes, setting->flag->is_fuse ? 0 : before);
        bool fits_alone = setting->value + fmax(use->figures[FIGURE_NATIVE], 0) <= limit_bytes;
        if (!fits && (setting->needs_memory || setting->flag->is_fuse || !fits_alone))
            setting->value = NAN;
    }
}

/* Moves the settings that are in by the same share of the way from their least to what was wanted. */
static void grant_share(struct merge *merge, double share)
{
    array_each (setting, &merge->settings) {
        if (takes_memory(setting) && !isnan(setting->value))
            setting->value = setting->at_least + floor((setting->wanted - setting->at_least) * share / MB) * MB;
    }
}

void merge_fit(struct merge *merge, struct advice *advice)
{
    double limit = merge->evaluation->facts.metrics[METRIC_memory_limit_bytes].value;
    advice->memory_limit_bytes = limit;
    if (isnan(limit) || merge->settings.count == 0)
        return;
    struct use use = use_today(merge);
    double needed = full_footprint(merge, &use, COUNT_ALL);
    if (needed <= limit)
        return;
    grant_least(merge, &use, limit);
    double allowed = fmax(limit, full_footprint(merge, &use, COUNT_ALL)), fitting = 0, too_much = 2;
    for (int i = 0; i < HALVINGS && fitting < 1; i++) {
        double share = (fitting + too_much) / 2;
        grant_share(merge, share);
        *(full_footprint(merge, &use, COUNT_ALL) <= allowed ? &fitting : &too_much) = share;
    }
    grant_share(merge, fitting);
    array_each (setting, &merge->settings) {
        if (setting->value != setting->wanted)
            note_setting(advice, setting, needed);
    }
}

void merge_count_memory(struct merge *merge, struct advice *advice)
{
    if (merge->settings.count == 0)
        return;
    struct use use = use_today(merge);
    bool from_unknown = false;
    array_each (setting, &merge->settings) {
        enum flag_memory memory = setting->flag->memory;
        if (takes_memory(setting) && !isnan(setting->value) && setting->needs_memory && !is_new_fuse(setting))
            from_unknown |=
                memory != MEMORY_NATIVE && isnan(use.figures[memory == MEMORY_HEAP ? FIGURE_HEAP : FIGURE_METASPACE]);
    }
    double extra = fmax(footprint(merge, &use, COUNT_GROWTH, 0) - footprint(merge, &use, COUNT_NONE, 0), 0);
    advice->extra_memory_bytes = from_unknown ? NAN : extra;
    double needed = full_footprint(merge, &use, COUNT_GROWTH);
    if (needed > advice->memory_limit_bytes && needed < full_footprint(merge, &use, COUNT_NONE))
        note(advice, text_format("Even with these flags the JVM may need about %s in all, and the limit is %s.",
                                 units_bytes(needed).text, units_bytes(advice->memory_limit_bytes).text));
    if (extra == 0)
        return;
    const char *bound = from_unknown ? "in all for what they size" : "more than now";
    if (isnan(advice->memory_limit_bytes))
        note(advice,
             text_format("These flags let the JVM take up to %s %s. Check that the machine or container has it, "
                         "or pass --memory.",
                         units_bytes(extra).text, bound));
    else
        note(advice, text_format("These flags let the JVM take up to %s %s, within the limit of %s.",
                                 units_bytes(extra).text, bound, units_bytes(advice->memory_limit_bytes).text));
}

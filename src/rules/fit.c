#include "rules/fit.h"

#include "base/text.h"

enum { HALVINGS = 24 };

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
static double footprint(const struct memory_plan *plan, enum counted counted, double heap_overhead)
{
    double heap = fmax(plan->figures[FIT_HEAP], 0), initial_heap = 0;
    double metaspace = fmax(plan->figures[FIT_METASPACE], 0), native = fmax(plan->figures[FIT_NATIVE], 0);
    array_each (setting, plan->settings) {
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
    if (isnan(plan->figures[FIT_HEAP]))
        heap = fmax(heap, initial_heap);
    return heap * (1 + heap_overhead) + metaspace + native;
}

static double full_footprint(const struct memory_plan *plan, enum counted counted)
{
    return footprint(plan, counted, fmax(plan->figures[FIT_HEAP_OVERHEAD], 0));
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
static void grant_least(const struct memory_plan *plan, double limit_bytes)
{
    array_each (setting, plan->settings) {
        if (takes_memory(setting))
            setting->value = NAN;
    }
    array_each (setting, plan->settings) {
        if (!takes_memory(setting))
            continue;
        double before = full_footprint(plan, COUNT_ALL);
        setting->value = setting->at_least;
        bool fits = full_footprint(plan, COUNT_ALL) <= fmax(limit_bytes, setting->flag->is_fuse ? 0 : before);
        bool fits_alone = setting->value + fmax(plan->figures[FIT_NATIVE], 0) <= limit_bytes;
        if (!fits && (setting->needs_memory || setting->flag->is_fuse || !fits_alone))
            setting->value = NAN;
    }
}

/* Moves the settings that are in by the same share of the way from their least to what was wanted. */
static void grant_share(const struct memory_plan *plan, double share)
{
    array_each (setting, plan->settings) {
        if (takes_memory(setting) && !isnan(setting->value))
            setting->value = setting->at_least + floor((setting->wanted - setting->at_least) * share / MB) * MB;
    }
}

/* As -Xms does where one rule sets it equal to -Xmx. What is said of the limit then goes for both. */
static bool follows_its_limit(const struct memory_plan *plan, const struct setting *inner)
{
    array_each (outer, plan->settings) {
        if (inner->flag->within != NULL && strcmp(inner->flag->within, outer->flag->name) == 0)
            return outer->wanted == inner->wanted;
    }
    return false;
}

void fit_to_limit(const struct memory_plan *plan, struct advice *advice)
{
    double limit = advice->memory_limit_bytes, needed = full_footprint(plan, COUNT_ALL);
    if (!(needed > limit))
        return;
    grant_least(plan, limit);
    double allowed = fmax(limit, full_footprint(plan, COUNT_ALL)), fitting = 0, too_much = 2;
    for (int i = 0; i < HALVINGS && fitting < 1; i++) {
        double share = (fitting + too_much) / 2;
        grant_share(plan, share);
        *(full_footprint(plan, COUNT_ALL) <= allowed ? &fitting : &too_much) = share;
    }
    grant_share(plan, fitting);
    array_each (setting, plan->settings) {
        if (setting->value != setting->wanted && !follows_its_limit(plan, setting))
            note_setting(advice, setting, needed);
    }
}

void fit_count_memory(const struct memory_plan *plan, struct advice *advice)
{
    bool from_unknown = false;
    array_each (setting, plan->settings) {
        enum flag_memory memory = setting->flag->memory;
        if (takes_memory(setting) && !isnan(setting->value) && setting->needs_memory && !is_new_fuse(setting))
            from_unknown |=
                memory != MEMORY_NATIVE && isnan(plan->figures[memory == MEMORY_HEAP ? FIT_HEAP : FIT_METASPACE]);
    }
    double extra = fmax(footprint(plan, COUNT_GROWTH, 0) - footprint(plan, COUNT_NONE, 0), 0);
    advice->extra_memory_bytes = from_unknown ? NAN : extra;
    double needed = full_footprint(plan, COUNT_GROWTH);
    if (needed > advice->memory_limit_bytes && needed < full_footprint(plan, COUNT_NONE))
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

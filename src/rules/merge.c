#include "rules/merge.h"

#include "base/text.h"

static struct setting *setting_of(const struct merge *merge, const char *name)
{
    array_each (setting, &merge->settings) {
        if (strcmp(setting->flag->name, name) == 0)
            return setting;
    }
    return NULL;
}

static const struct jvm_flag *given_flag(const struct merge *merge, const char *name)
{
    return jvm_flags_find(merge->evaluation->facts.flags, name);
}

/* -Xmn stands for NewSize and MaxNewSize too. */
static bool is_from_xmn(const struct jvm_flag *given)
{
    return span_starts_with(span_of(given->written), "-Xmn");
}

static bool is_removed(const struct merge *merge, const char *name)
{
    const struct jvm_flag *given = given_flag(merge, name);
    array_each (removal, &merge->removals) {
        if (given != NULL && strcmp(removal->option, given->written) == 0)
            return true;
    }
    return false;
}

static double in_force(const struct merge *merge, const struct flag_info *flag)
{
    const struct jvm_flag *given = given_flag(merge, flag->name);
    const struct definition *shown = definition_find(merge->rules->in_force, span_of(flag->name));
    double value = jvm_flags_in_effect(merge->evaluation->facts.flags, flag->name);
    if (given != NULL && flag->type == FLAG_WORD)
        value = 1;
    else if (given == NULL && isnan(value) && shown != NULL)
        value = expr_value(merge->evaluation, shown->expr).value;
    return isfinite(value) ? value : NAN;
}

static bool raises(const struct setting *setting)
{
    return setting->flag->type == FLAG_SIZE && !(setting->wanted < setting->in_force);
}

static bool changes(const struct setting *setting)
{
    return !isnan(setting->value) && setting->value != setting->in_force;
}

static struct lever *lever_of(struct merge *merge, const char *name, enum lever_kind kind)
{
    array_each (lever, &merge->levers) {
        if (lever->kind == kind && strcmp(lever->name, name) == 0)
            return lever;
    }
    *array_push(&merge->levers) = (struct lever){ .name = name, .kind = kind };
    return array_last(&merge->levers);
}

static void add_setting(struct merge *merge, const struct rule *rule, const struct flag_step *step, bool is_lever)
{
    struct evaluation *evaluation = merge->evaluation;
    struct jvm_target target = evaluation->facts.target;
    const struct flag_info *flag = step->flag;
    double value = expr_value(evaluation, step->value).value;
    if (!flag_works_on(flag, target) || is_removed(merge, flag->name))
        return;
    const struct lever *lever = is_lever ? lever_of(merge, flag->name, LEVER_CHOOSE) : NULL;
    if (lever != NULL && merge->levers_are_settled)
        value = lever->pulled ? lever->value : NAN;
    if (!isfinite(value) || (flag->type == FLAG_SIZE && value <= 0))
        return;
    struct setting wish = { flag, rule, in_force(merge, flag), .needs_memory = true, .is_lever = is_lever };
    wish.value = wish.wanted = flag_valid_value(flag, value, target);
    double least = expr_number(evaluation, step->at_least);
    if (isnan(least))
        least = isnan(wish.in_force) ? wish.wanted : (wish.in_force + wish.wanted) / 2;
    wish.at_least = fmin(flag_valid_value(flag, fmax(least, wish.in_force), target), wish.wanted);
    if (step->needs_memory != NULL)
        wish.needs_memory = expr_truth(evaluation, step->needs_memory) != ANSWER_NO;

    struct setting *earlier = setting_of(merge, flag->name);
    if (earlier == NULL) {
        *array_push(&merge->settings) = wish;
    } else if (raises(earlier) && raises(&wish)) {
        wish.at_least = earlier->at_least;
        wish.needs_memory = earlier->needs_memory = earlier->needs_memory || wish.needs_memory;
        if (wish.wanted > earlier->wanted)
            *earlier = wish;
    } else if (earlier->wanted != wish.wanted) {
        return;
    }
    *array_push(&merge->requests) = (struct flag_request){ rule, flag };
}

static void add_removals(struct merge *merge, const struct rule *rule, const char *names, bool is_lever)
{
    struct span rest = span_of(names != NULL ? names : "");
    for (struct span word; (word = span_take_word(&rest)).len > 0;) {
        array_each (given, &merge->evaluation->facts.flags->list) {
            if (!(span_is(word, given->name) || span_is(word, given->written)) ||
                setting_of(merge, given->name) != NULL)
                continue;
            if (!is_lever || lever_of(merge, is_from_xmn(given) ? "Xmn" : given->name, LEVER_REMOVE)->pulled)
                *array_push(&merge->removals) = (struct removal){ rule, given->name, given->written, false };
        }
    }
}

/* The value is unknown, so the option stands without one. */
static void add_presumed_removals(struct merge *merge, const struct rule *rule, const char *names)
{
    struct span rest = span_of(names != NULL ? names : "");
    for (struct span word; (word = span_take_word(&rest)).len > 0;) {
        const struct flag_info *flag = flag_table_find(word);
        if (flag == NULL || setting_of(merge, flag->name) != NULL)
            continue;
        struct text option = { 0 };
        text_addf(&option, "%s%s",
                  flag->prefix != NULL ? "" : "-XX:", flag->prefix != NULL ? flag->prefix : flag->name);
        *array_push(&merge->removals) =
            (struct removal){ rule, flag->name, arena_adopt(merge->evaluation->arena, text_take(&option)), true };
    }
}

void merge_add(struct merge *merge, const struct rule *rule)
{
    steps_each (step, merge->evaluation, rule->steps[KEY_FLAGS]) {
        if (step->kind == STEP_SET)
            add_setting(merge, rule, &step->set, step->is_lever);
        else if (step->is_presumed && !merge->evaluation->facts.flags_complete)
            add_presumed_removals(merge, rule, sentence_write(merge->evaluation, step->sentence));
        else
            add_removals(merge, rule, sentence_write(merge->evaluation, step->sentence), step->is_lever);
    }
}

void merge_start_again(struct merge *merge)
{
    merge->requests.count = merge->removals.count = merge->settings.count = 0;
    merge->levers_are_settled = true;
}

static double share_within(const struct flag_info *flag, double limit)
{
    double step = flag->type == FLAG_SIZE ? MB : 1;
    return fmax(floor(limit * flag->share_within / step), 1) * step;
}

/* Equal values are a choice that one rule makes, never an accident of merging or cutting. */
static void keep_within(const struct merge *merge, struct setting *inner)
{
    const struct setting *outer = setting_of(merge, inner->flag->within);
    bool outer_is_set = outer != NULL && !isnan(outer->value);
    double limit = outer_is_set ? outer->value : in_force(merge, flag_table_find(span_of(inner->flag->within)));
    if (!outer_is_set && is_removed(merge, inner->flag->within))
        return;
    bool paired = outer != NULL && outer->rule == inner->rule && outer->wanted == inner->wanted;
    if (paired && (outer_is_set || inner->value > limit))
        inner->value = outer->value;
    else if (inner->value > limit || (outer_is_set && inner->value == limit))
        inner->value = share_within(inner->flag, limit);
    if (inner->wanted > inner->in_force && inner->value < inner->in_force && inner->in_force <= limit)
        inner->value = NAN;
}

/* A JVM does not start with -Xms above -Xmx, so lowering a limit lowers what stood under it. */
static void lower_inner_flags(struct merge *merge, struct setting outer)
{
    for (size_t i = 0; i < flag_table_count() && outer.value < outer.in_force; i++) {
        const struct flag_info *flag = flag_table_at(i);
        if (flag->within == NULL || strcmp(flag->within, outer.flag->name) != 0)
            continue;
        const struct jvm_flag *given = given_flag(merge, flag->name);
        bool comes_from_xmn = given != NULL && flag->prefix == NULL && is_from_xmn(given);
        double now = in_force(merge, flag), value = share_within(flag, outer.value);
        if (!(now > outer.value) || comes_from_xmn || setting_of(merge, flag->name) != NULL ||
            is_removed(merge, flag->name) || !flag_works_on(flag, merge->evaluation->facts.target))
            continue;
        *array_push(&merge->settings) =
            (struct setting){ flag, outer.rule, now, .wanted = value, .at_least = value, .value = value };
        *array_push(&merge->requests) = (struct flag_request){ outer.rule, flag };
    }
}

static bool changes_anything(const struct merge *merge, const struct rule *rule)
{
    array_each (request, &merge->requests) {
        if (request->rule == rule && changes(setting_of(merge, request->flag->name)))
            return true;
    }
    return false;
}

/* A flag that keeps its value stays only beside a change that the same finding asks for. */
static void drop_idle(struct merge *merge)
{
    array_each (request, &merge->requests) {
        if (!changes_anything(merge, request->rule))
            request->rule = NULL;
    }
    array_each (setting, &merge->settings) {
        bool wanted = false;
        array_each (request, &merge->requests)
            wanted |= request->rule != NULL && request->flag == setting->flag;
        if (!wanted)
            setting->value = NAN;
    }
}

static const char *label_of(const struct merge *merge, const struct flag_info *flag, double value)
{
    return isnan(value) ? NULL : arena_copy(merge->evaluation->arena, span_of(flag_value_label(flag, value).text));
}

/* The flag that sets the same as a share of the memory, if the JVM is sized that way; else the flag itself. -Xmx would
 * silently override MaxRAMPercentage, and not follow the container's limit. */
static const struct flag_info *as_written(const struct merge *merge, const struct flag_info *flag, double *value)
{
    double ram_bytes = expr_number(merge->evaluation, merge->rules->memory[FIT_RAM]);
    if (flag->memory != MEMORY_HEAP || isnan(ram_bytes) || given_flag(merge, flag->name) != NULL)
        return flag;
    *value = fmin(round(1000 * *value / ram_bytes) / 10, 100);
    return flag_table_find(span_of(flag->within == NULL ? "MaxRAMPercentage" : "InitialRAMPercentage"));
}

const char *merge_option(const struct merge *merge, const struct flag_info *flag, double value)
{
    flag = as_written(merge, flag, &value);
    return arena_adopt(merge->evaluation->arena, flag_option_on(flag, value, merge->evaluation->facts.target));
}

static void recommend(const struct merge *merge, const struct setting *setting, struct advice *advice)
{
    double value = setting->value;
    const struct flag_info *flag = as_written(merge, setting->flag, &value);
    enum flag_unlock unlock = flag_unlock_on(flag, merge->evaluation->facts.target);
    if (unlock != UNLOCK_NONE) {
        const struct flag_info *key = flag_that_unlocks(unlock);
        recommend(merge, &(struct setting){ key, setting->rule, .value = 1 }, advice);
    }
    array_each (known, &advice->flags) {
        if (strcmp(known->name, flag->name) == 0)
            return;
    }
    *array_push(&advice->flags) = (struct recommended_flag){ flag->name,
                                                             merge_option(merge, flag, value),
                                                             label_of(merge, flag, in_force(merge, flag)),
                                                             label_of(merge, flag, value),
                                                             setting->rule->id,
                                                             value };
}

void merge_finish(struct merge *merge, struct advice *advice)
{
    struct memory_plan plan = { .settings = &merge->settings };
    for (enum memory_figure figure = 0; figure < FIT_COUNT; figure++)
        plan.figures[figure] = expr_number(merge->evaluation, merge->rules->memory[figure]);
    advice->memory_limit_bytes = merge->evaluation->facts.metrics[METRIC_memory_limit_bytes].value;
    advice->footprint =
        (struct footprint){ plan.figures[FIT_HEAP_OVERHEAD], plan.figures[FIT_METASPACE], plan.figures[FIT_NATIVE] };
    fit_to_limit(&plan, advice);
    for (size_t i = 0, count = merge->settings.count; i < count; i++)
        lower_inner_flags(merge, merge->settings.items[i]);
    array_each (setting, &merge->settings) {
        if (setting->flag->within != NULL && !isnan(setting->value))
            keep_within(merge, setting);
    }
    drop_idle(merge);
    fit_count_memory(&plan, advice);
    const struct setting *heap = setting_of(merge, "MaxHeapSize");
    advice->heap_bytes = heap != NULL ? heap->value : NAN;
    array_each (setting, &merge->settings) {
        if (!isnan(setting->value))
            recommend(merge, setting, advice);
    }
    array_each (removal, &merge->removals) {
        phrase_list_add_once(&advice->remove_flags, removal->option);
        advice->presumes_flags |= removal->is_presumed;
    }
}

double merge_advised(const struct merge *merge, const struct rule *rule, const struct flag_info *flag)
{
    array_each (request, &merge->requests) {
        if (request->rule == rule && request->flag == flag)
            return setting_of(merge, flag->name)->value;
    }
    return NAN;
}

void merge_share(const struct merge *merge, const struct rule *rule, struct finding *finding)
{
    array_each (request, &merge->requests) {
        double value = setting_of(merge, request->flag->name)->value;
        if (request->rule != rule || isnan(value))
            continue;
        enum flag_unlock unlock = flag_unlock_on(request->flag, merge->evaluation->facts.target);
        if (unlock != UNLOCK_NONE)
            phrase_list_add_once(&finding->flags, merge_option(merge, flag_that_unlocks(unlock), 1));
        phrase_list_add_once(&finding->flags, merge_option(merge, request->flag, value));
    }
    array_each (removal, &merge->removals) {
        if (removal->rule == rule)
            phrase_list_add_once(&finding->remove_flags, removal->option);
    }
}

void merge_free(struct merge *merge)
{
    array_free(&merge->requests);
    array_free(&merge->removals);
    array_free(&merge->settings);
    array_free(&merge->levers);
}

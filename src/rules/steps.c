#include "rules/steps.h"

#include "base/text.h"

/* Lists that use other lists could multiply without end. */
enum { MOST_USED_LISTS = 32 };

struct step_compiler {
    const struct scope *scope;
    const struct rules *rules;
    struct rule *rule;
    enum rule_key key;
    size_t *used_count; /* of named lists, so far */
    struct error *err;
};

static bool compile_early(const struct scope *scope, struct item item, struct span text, struct type type,
                          const struct expr **expr, struct error *err)
{
    *expr = expr_compile_as(scope, item, text, type, err);
    return *expr != NULL &&
           (!(*expr)->late ||
            item_error(item, err,
                       "advised() and predicted values exist only in sentences, after the flags are merged"));
}

bool early_expr_compile(const struct scope *scope, struct item item, struct type type, const struct expr **expr,
                        struct error *err)
{
    return item.node == NULL || compile_early(scope, item, item_text(item), type, expr, err);
}

static bool fail_at(const struct step_compiler *compiling, struct item item, const char *place)
{
    item_locate(item, (size_t)(place - item_text(item).ptr), compiling->err);
    return false;
}

static bool compile_sentence(const struct step_compiler *compiling, struct item item, const struct sentence_part **link)
{
    if (!item_expect(item, NODE_SCALAR, compiling->err))
        return false;
    for (struct span rest = item_text(item); rest.len > 0;) {
        struct sentence_part *part = arena_alloc(&compiling->scope->compiler->arena, 1, sizeof *part);
        *link = part;
        link = &part->next;
        const char *open = memchr(rest.ptr, '{', rest.len);
        part->text = span_between(rest.ptr, open != NULL ? open : span_end(rest));
        rest = span_after(rest, part->text.len);
        if (span_take(&rest, "{{")) {
            part->text.len++;
        } else if (span_take(&rest, "{")) {
            const char *close = memchr(rest.ptr, '}', rest.len);
            if (close == NULL) {
                error_format(compiling->err, "this '{' is never closed");
                return fail_at(compiling, item, open);
            }
            part->value = expr_compile(compiling->scope, item, span_between(rest.ptr, close), compiling->err);
            if (part->value == NULL)
                return false;
            rest = span_between(close + 1, span_end(rest));
        }
    }
    return true;
}

/* The name, as struct jvm_flag has it, and the value of an option whose expression stands as "1". */
static bool read_option(const struct step_compiler *compiling, struct span option, bool computed, struct flag_step *set,
                        double *value)
{
    struct jvm_flags parsed = { 0 };
    struct text sample = { 0 };
    text_add(&sample, option);
    text_add(&sample, span_of(computed ? "1" : ""));
    bool ok = jvm_flags_parse(&parsed, text_span(&sample), FLAG_FROM_USER, compiling->err);
    if (ok && (parsed.list.count == 0 || strcmp(parsed.list.items[0].written, text_string(&sample)) != 0))
        ok = error_set(compiling->err, "expected one JVM option, such as -XX:+Name, -XX:Name=256m or -Xmx{size}");
    if (ok) {
        set->flag = compiler_flag(compiling->scope->compiler, span_of(parsed.list.items[0].name), compiling->err);
        ok = set->flag != NULL;
        *value = ok && set->flag->type == FLAG_WORD ? 1 : parsed.list.items[0].value;
    }
    bool as_switch = span_starts_with(option, "-XX:+") || span_starts_with(option, "-XX:-");
    if (ok && as_switch != (set->flag->type == FLAG_SWITCH))
        ok = error_set(compiling->err, as_switch ? "%s takes a value" : "%s is a switch: write + or - before it",
                       set->flag->name);
    if (ok && (isnan(*value) || (computed && *value != 1 && !span_is(option, "-XX:ThreadStackSize="))))
        ok = error_set(compiling->err, "the value must be a number, or one {expression}");
    text_free(&sample);
    jvm_flags_free(&parsed);
    return ok;
}

static bool compile_option(const struct step_compiler *compiling, struct item item, struct flag_step *set)
{
    if (!item_expect(item, NODE_SCALAR, compiling->err))
        return false;
    struct span text = item_text(item);
    const char *open = span_ends_with(text, "}") ? memchr(text.ptr, '{', text.len) : NULL;
    double value;
    if (!read_option(compiling, open != NULL ? span_between(text.ptr, open) : text, open != NULL, set, &value))
        return fail_at(compiling, item, text.ptr);
    struct type type = type_of_flag(set->flag);
    set->value = expr_constant(compiling->scope->compiler, value, type);
    return open == NULL || compile_early(compiling->scope, item, span_between(open + 1, span_end(text) - 1), type,
                                         &set->value, compiling->err);
}

static bool compile_removal(const struct step_compiler *compiling, struct item item, struct step *step)
{
    step->kind = STEP_REMOVE;
    if (!compile_sentence(compiling, item, &step->sentence))
        return false;
    for (const struct sentence_part *part = step->sentence; part != NULL; part = part->next) {
        struct span rest = part->text;
        for (struct span name; (name = span_take_word(&rest)).len > 0;) {
            if (compiler_flag(compiling->scope->compiler, name, compiling->err) == NULL)
                return fail_at(compiling, item, name.ptr);
        }
        if (part->value != NULL && (part->value->late || part->value->type.kind != TYPE_TEXT))
            return item_error(item, compiling->err, "'remove' takes names of flags, or {obsolete_flags()}");
    }
    return true;
}

static bool compile_flag(const struct step_compiler *compiling, struct item item, struct step *step)
{
    enum { SET, CHOOSE, REMOVE, REMOVE_IF_SET, TRY_REMOVING, AT_LEAST, NEEDS_MEMORY, IF, FIELD_COUNT };
    static const char *const keys[] = { "set",          "choose", "remove", "remove_if_set", "try_removing", "at_least",
                                        "needs_memory", "if",     NULL };
    struct item fields[FIELD_COUNT] = { 0 };
    if (!item_is(item, NODE_MAP))
        fields[SET] = item;
    else if (!item_fields(item, keys, fields, compiling->err))
        return false;
    size_t action = SET, action_count = 0;
    for (size_t i = SET; i <= TRY_REMOVING; i++) {
        action = fields[i].node != NULL ? i : action;
        action_count += fields[i].node != NULL;
    }
    if (action_count != 1)
        return item_error(item, compiling->err,
                          "expected either 'set' or 'remove', or else 'choose', 'remove_if_set' or 'try_removing'");
    step->is_lever = action == CHOOSE || action == TRY_REMOVING;
    step->is_presumed = action == REMOVE_IF_SET;
    if (action >= REMOVE)
        return compile_removal(compiling, fields[action], step);
    step->kind = STEP_SET;
    return compile_option(compiling, fields[action], &step->set) &&
           early_expr_compile(compiling->scope, fields[AT_LEAST], type_of_flag(step->set.flag), &step->set.at_least,
                              compiling->err) &&
           early_expr_compile(compiling->scope, fields[NEEDS_MEMORY], type_of_kind(TYPE_TRUTH), &step->set.needs_memory,
                              compiling->err);
}

static bool compile_list(const struct step_compiler *compiling, struct item list, const struct step *choice,
                         const struct step **link);

static bool compile_choice(const struct step_compiler *compiling, struct item item, struct step *step)
{
    enum { IF, THEN, ELSE, FIELD_COUNT };
    static const char *const keys[] = { "if", "then", "else", NULL };
    struct item fields[FIELD_COUNT] = { 0 };
    if (!item_fields(item, keys, fields, compiling->err))
        return false;
    if (fields[THEN].node == NULL)
        return item_error(item, compiling->err, "'if' needs a 'then'");
    bool in_sentence = compiling->key == KEY_MESSAGE || (compiling->key >= KEY_WHY && compiling->key <= KEY_EFFECT);
    step->kind = STEP_CHOICE;
    if (in_sentence)
        step->condition = expr_compile_as(compiling->scope, fields[IF], item_text(fields[IF]), type_of_kind(TYPE_TRUTH),
                                          compiling->err);
    else if (!early_expr_compile(compiling->scope, fields[IF], type_of_kind(TYPE_TRUTH), &step->condition,
                                 compiling->err))
        return false;
    return step->condition != NULL && compile_list(compiling, fields[THEN], step, &step->then) &&
           compile_list(compiling, fields[ELSE], step, &step->otherwise);
}

/* A named list becomes a choice that is always taken. */
static bool compile_use(const struct step_compiler *compiling, struct item item, struct step *step)
{
    static const char *const keys[] = { "use", NULL };
    struct item name = { 0 };
    if (!item_fields(item, keys, &name, compiling->err) || !item_expect(name, NODE_SCALAR, compiling->err))
        return false;
    const struct definition *list = definition_find(compiling->rules->lists, item_text(name));
    if (list == NULL) {
        struct suggestion suggestion = { .typed = item_text(name) };
        for (list = compiling->rules->lists; list != NULL; list = list->next)
            suggestion_offer(&suggestion, list->name.ptr);
        suggestion_explain(&suggestion, "list", "", compiling->err);
        return fail_at(compiling, name, item_text(name).ptr);
    }
    if (++*compiling->used_count > MOST_USED_LISTS)
        return item_error(name, compiling->err, "more than the limit of %d uses of lists; does one use itself?",
                          MOST_USED_LISTS);
    definition_refer(&compiling->rule->condition, list, &compiling->scope->compiler->arena);
    step->kind = STEP_CHOICE;
    return compile_list(compiling, list->source, step, &step->then);
}

static bool compile_step(const struct step_compiler *compiling, struct item item, struct step *step)
{
    if (item_get(item, "if").node != NULL)
        return compile_choice(compiling, item, step);
    if (item_get(item, "use").node != NULL)
        return compile_use(compiling, item, step);
    switch (compiling->key) {
    case KEY_FLAGS:
        return compile_flag(compiling, item, step);
    case KEY_SEVERITY:
        step->kind = STEP_SEVERITY;
        return severity_read(item, &step->severity, compiling->err);
    case KEY_SUPPRESSES:
    case KEY_EXPLAINS:
        if (!item_expect(item, NODE_SCALAR, compiling->err))
            return false;
        step->kind = STEP_RULE;
        step->rule = rules_find(compiling->rules, item_text(item), compiling->err);
        return step->rule != NULL || fail_at(compiling, item, item_text(item).ptr);
    default:
        step->kind = STEP_SENTENCE;
        return compile_sentence(compiling, item, &step->sentence);
    }
}

static bool compile_list(const struct step_compiler *compiling, struct item list, const struct step *choice,
                         const struct step **link)
{
    item_each_listed (item, list) {
        struct step *step = arena_alloc(&compiling->scope->compiler->arena, 1, sizeof *step);
        if (!compile_step(compiling, item, step))
            return false;
        step->choice = choice;
        *link = step;
        link = &step->next;
    }
    return true;
}

static bool always_gives_one(const struct step *step)
{
    while (step != NULL && step->kind == STEP_CHOICE &&
           !(always_gives_one(step->then) && (step->condition == NULL || always_gives_one(step->otherwise))))
        step = step->next;
    return step != NULL;
}

bool steps_compile(const struct scope *scope, const struct rules *rules, struct rule *rule, enum rule_key key,
                   struct error *err)
{
    size_t used_count = 0;
    if (!compile_list(&(struct step_compiler){ scope, rules, rule, key, &used_count, err }, rule->source[key], NULL,
                      &rule->steps[key]))
        return false;
    return key != KEY_SEVERITY || always_gives_one(rule->steps[key]) ||
           item_error(rule->source[key], err, "end the list with a severity that has no condition");
}

/* The lists in a rule: choices, sentences, severities, ids and flags. */
#include "base/text.h"
#include "expr/build.h"
#include "rules/rule.h"

struct builder {
    const struct scope *scope;
    const struct rules *rules;
    enum rule_key key;
    struct error *err;
};

static bool fail_at(const struct builder *builder, struct item item, const char *place)
{
    item_locate(item, (size_t)(place - item_text(item).ptr), builder->err);
    return false;
}

static bool compile_sentence(const struct builder *builder, struct item item, const struct piece **link)
{
    if (!item_expect(item, NODE_SCALAR, builder->err))
        return false;
    for (struct span rest = item_text(item); rest.len > 0;) {
        struct piece *piece = arena_alloc(&builder->scope->compiler->arena, 1, sizeof *piece);
        *link = piece;
        link = &piece->next;
        const char *open = memchr(rest.ptr, '{', rest.len);
        piece->text = span_between(rest.ptr, open != NULL ? open : span_end(rest));
        rest = span_after(rest, piece->text.len);
        if (span_take(&rest, "{{")) {
            piece->text.len++;
        } else if (span_take(&rest, "{")) {
            const char *close = memchr(rest.ptr, '}', rest.len);
            if (close == NULL) {
                error_format(builder->err, "this '{' is never closed");
                return fail_at(builder, item, open);
            }
            piece->value = expr_compile(builder->scope, item, span_between(rest.ptr, close), builder->err);
            if (piece->value == NULL)
                return false;
            rest = span_between(close + 1, span_end(rest));
        }
    }
    return true;
}

/* The name, as struct jvm_flag has it, and the value of an option whose expression stands as "1". */
static bool read_option(const struct builder *builder, struct span option, bool computed, struct flag_step *set,
                        double *value)
{
    struct jvm_flags parsed = { 0 };
    struct text sample = { 0 };
    text_add(&sample, option);
    text_add(&sample, span_of(computed ? "1" : ""));
    bool ok = jvm_flags_parse(&parsed, text_span(&sample), FLAG_FROM_USER, builder->err);
    if (ok && (parsed.list.count == 0 || strcmp(parsed.list.items[0].written, text_string(&sample)) != 0))
        ok = error_set(builder->err, "expected one JVM option, such as -XX:+Name, -XX:Name=256m or -Xmx{size}");
    if (ok) {
        set->flag = compiler_flag(builder->scope->compiler, span_of(parsed.list.items[0].name), builder->err);
        ok = set->flag != NULL;
        *value = ok && set->flag->type == FLAG_WORD ? 1 : parsed.list.items[0].value;
    }
    bool as_switch = span_starts_with(option, "-XX:+") || span_starts_with(option, "-XX:-");
    if (ok && as_switch != (set->flag->type == FLAG_SWITCH))
        ok = error_set(builder->err, as_switch ? "%s takes a value" : "%s is a switch: write + or - before it",
                       set->flag->name);
    if (ok && (isnan(*value) || (computed && *value != 1 && !span_is(option, "-XX:ThreadStackSize="))))
        ok = error_set(builder->err, "the value must be a number, or one {expression}");
    text_free(&sample);
    jvm_flags_free(&parsed);
    return ok;
}

static bool compile_option(const struct builder *builder, struct item item, struct flag_step *set)
{
    if (!item_expect(item, NODE_SCALAR, builder->err))
        return false;
    struct span text = item_text(item);
    const char *open = span_ends_with(text, "}") ? memchr(text.ptr, '{', text.len) : NULL;
    double value;
    if (!read_option(builder, open != NULL ? span_between(text.ptr, open) : text, open != NULL, set, &value))
        return fail_at(builder, item, text.ptr);
    struct type type = type_of_flag(set->flag);
    set->value = open == NULL ? expr_constant(builder->scope->compiler, value, type)
                              : early_expr_compile(builder->scope, item, span_between(open + 1, span_end(text) - 1),
                                                   type, builder->err);
    return set->value != NULL;
}

static bool compile_removal(const struct builder *builder, struct item item, struct step *step)
{
    step->kind = STEP_REMOVE;
    if (!compile_sentence(builder, item, &step->sentence))
        return false;
    for (const struct piece *piece = step->sentence; piece != NULL; piece = piece->next) {
        struct span rest = piece->text;
        for (struct span name; (name = span_take_word(&rest)).len > 0;) {
            if (compiler_flag(builder->scope->compiler, name, builder->err) == NULL)
                return fail_at(builder, item, name.ptr);
        }
        if (piece->value != NULL && (piece->value->late || piece->value->type.kind != TYPE_TEXT))
            return item_error(item, builder->err, "'remove' takes names of flags, or {obsolete_flags()}");
    }
    return true;
}

static bool compile_optional(const struct builder *builder, struct item item, struct type type,
                             const struct expr **expr)
{
    if (item.node != NULL)
        *expr = early_expr_compile(builder->scope, item, item_text(item), type, builder->err);
    return item.node == NULL || *expr != NULL;
}

static bool compile_flag(const struct builder *builder, struct item item, struct step *step)
{
    enum { SET, AT_LEAST, NEEDS_MEMORY, REMOVE, IF, FIELD_COUNT };
    static const char *const keys[] = { "set", "at_least", "needs_memory", "remove", "if", NULL };
    struct item fields[FIELD_COUNT] = { 0 };
    if (!item_is(item, NODE_MAP))
        fields[SET] = item;
    else if (!item_fields(item, keys, fields, builder->err))
        return false;
    if ((fields[SET].node == NULL) == (fields[REMOVE].node == NULL))
        return item_error(item, builder->err, "expected either 'set' or 'remove'");
    if (fields[REMOVE].node != NULL)
        return compile_removal(builder, fields[REMOVE], step);
    step->kind = STEP_SET;
    return compile_option(builder, fields[SET], &step->set) &&
           compile_optional(builder, fields[AT_LEAST], type_of_flag(step->set.flag), &step->set.at_least) &&
           compile_optional(builder, fields[NEEDS_MEMORY], type_of_kind(TYPE_TRUTH), &step->set.needs_memory);
}

static bool compile_list(const struct builder *builder, struct item list, const struct step **link);

static bool compile_choice(const struct builder *builder, struct item item, struct step *step)
{
    enum { IF, THEN, ELSE, FIELD_COUNT };
    static const char *const keys[] = { "if", "then", "else", NULL };
    struct item fields[FIELD_COUNT] = { 0 };
    if (!item_fields(item, keys, fields, builder->err))
        return false;
    if (fields[THEN].node == NULL)
        return item_error(item, builder->err, "'if' needs a 'then'");
    bool in_sentence = builder->key == KEY_MESSAGE || (builder->key >= KEY_WHY && builder->key <= KEY_EFFECT);
    step->kind = STEP_CHOICE;
    step->condition = (in_sentence ? expr_compile_as : early_expr_compile)(
        builder->scope, fields[IF], item_text(fields[IF]), type_of_kind(TYPE_TRUTH), builder->err);
    return step->condition != NULL && compile_list(builder, fields[THEN], &step->then) &&
           compile_list(builder, fields[ELSE], &step->otherwise);
}

static bool compile_step(const struct builder *builder, struct item item, struct step *step)
{
    if (item_get(item, "if").node != NULL)
        return compile_choice(builder, item, step);
    switch (builder->key) {
    case KEY_FLAGS:
        return compile_flag(builder, item, step);
    case KEY_SEVERITY:
        step->kind = STEP_SEVERITY;
        return severity_read(item, &step->severity, builder->err);
    case KEY_SUPPRESSES:
    case KEY_EXPLAINS:
        if (!item_expect(item, NODE_SCALAR, builder->err))
            return false;
        step->kind = STEP_RULE;
        step->rule = rules_find(builder->rules, item_text(item), builder->err);
        return step->rule != NULL || fail_at(builder, item, item_text(item).ptr);
    default:
        step->kind = STEP_SENTENCE;
        return compile_sentence(builder, item, &step->sentence);
    }
}

static bool compile_list(const struct builder *builder, struct item list, const struct step **link)
{
    item_each_listed(item, list)
    {
        struct step *step = arena_alloc(&builder->scope->compiler->arena, 1, sizeof *step);
        if (!compile_step(builder, item, step))
            return false;
        *link = step;
        link = &step->next;
    }
    return true;
}

static bool always_gives_one(const struct step *step)
{
    while (step != NULL && step->kind == STEP_CHOICE &&
           !(always_gives_one(step->then) && always_gives_one(step->otherwise)))
        step = step->next;
    return step != NULL;
}

bool steps_compile(const struct scope *scope, const struct rules *rules, enum rule_key key, struct item item,
                   const struct step **steps, struct error *err)
{
    if (!compile_list(&(struct builder){ scope, rules, key, err }, item, steps))
        return false;
    return key != KEY_SEVERITY || always_gives_one(*steps) ||
           item_error(item, err, "end the list with a severity that has no condition");
}

bool severity_read(struct item item, enum severity *severity, struct error *err)
{
    const char *ids[SEVERITY_COUNT + 1] = { 0 };
    for (enum severity each = SEVERITY_INFO; each < SEVERITY_COUNT; each++)
        ids[each] = severity_id(each);
    size_t index;
    if (!item_choose(item, "severity", ids, &index, err))
        return false;
    *severity = (enum severity)index;
    return true;
}

void steps_each(struct evaluation *evaluation, const struct step *steps, step_visitor *visit, void *context)
{
    for (const struct step *step = steps; step != NULL; step = step->next) {
        if (step->kind != STEP_CHOICE)
            visit(step, context);
        else
            steps_each(evaluation, expr_truth(evaluation, step->condition) == ANSWER_YES ? step->then : step->otherwise,
                       visit, context);
    }
}

const char *sentence_write(struct evaluation *evaluation, const struct piece *sentence)
{
    /* Text without values ends where the document's string does. */
    if (sentence != NULL && sentence->value == NULL && sentence->next == NULL && *span_end(sentence->text) == '\0')
        return sentence->text.ptr;
    struct text text = { 0 };
    for (const struct piece *piece = sentence; piece != NULL; piece = piece->next) {
        text_add(&text, piece->text);
        if (piece->value == NULL)
            continue;
        struct estimate value = expr_value(evaluation, piece->value);
        if (!estimate_is_known(value)) {
            text_free(&text);
            return NULL;
        }
        struct label label = value_label(value, piece->value->type);
        text_add(&text, span_of(value.text != NULL ? value.text : label.text));
    }
    return sentence != NULL ? arena_adopt(evaluation->arena, text_take(&text)) : NULL;
}

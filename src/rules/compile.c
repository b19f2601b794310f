#include "rules/compile.h"

#include "base/hash.h"
#include "rules/steps.h"

/* Where an expression stands, which decides the names that it can use. */
struct place {
    struct rules *rules;
    struct rule *rule; /* NULL among the shared names */
    struct definition *user;
};

static bool find(const struct scope *scope, enum name_kind kind, struct span name, const struct expr **found,
                 struct error *err);
static void offer(const struct scope *scope, struct suggestion *suggestion);

/* Every name in every expression is looked for among the shared ones, each time that the program starts. */
static struct definition **chain_of(struct rules *rules, struct span name)
{
    return &rules->shared_by_hash[hash_span(0, name) % COUNT_OF(rules->shared_by_hash)];
}

static struct definition *find_shared(struct rules *rules, struct span name)
{
    struct definition *definition = *chain_of(rules, name);
    while (definition != NULL && !span_equals(definition->name, name))
        definition = definition->same_hash;
    return definition;
}

static struct scope scope_of(struct place *place)
{
    return (struct scope){ &place->rules->compiler, find, offer, place };
}

static const struct expr *both(struct compiler *compiler, enum op op, const struct expr *a, const struct expr *b)
{
    const struct expr *args[] = { a, b };
    return a == NULL ? b : expr_node(compiler, op, type_of_kind(TYPE_TRUTH), args, 2);
}

static const struct expr *jdk_test(struct compiler *compiler, enum op op, int version)
{
    struct type count = type_of_kind(TYPE_COUNT);
    return both(compiler, op, expr_leaf(compiler, OP_JDK, count), expr_constant(compiler, version, count));
}

static const struct expr *compile_condition(const struct scope *scope, const struct rule *rule, struct error *err)
{
    struct compiler *compiler = scope->compiler;
    int first_jdk, last_jdk;
    unsigned collectors;
    if (!jdks_read(rule->source[KEY_JDKS], &first_jdk, &last_jdk, err) ||
        !collectors_read(rule->source[KEY_COLLECTORS], &collectors, err))
        return NULL;
    struct expr *among = collectors != 0 ? expr_leaf(compiler, OP_COLLECTOR_AMONG, type_of_kind(TYPE_TRUTH)) : NULL;
    if (among != NULL)
        among->index = collectors;
    const struct expr *applies = among;
    if (first_jdk != 0)
        applies = both(compiler, OP_AND, applies, jdk_test(compiler, OP_AT_LEAST, first_jdk));
    if (last_jdk != 0)
        applies = both(compiler, OP_AND, applies, jdk_test(compiler, OP_AT_MOST, last_jdk));
    const struct expr *when = NULL;
    bool ok = early_expr_compile(scope, rule->source[KEY_WHEN], type_of_kind(TYPE_TRUTH), &when, err);
    return ok ? both(compiler, OP_AND, applies, when) : NULL;
}

static const struct expr *compile_value(const struct scope *scope, enum name_kind kind,
                                        const struct definition *definition, struct error *err)
{
    struct item source = definition->source;
    const struct expr *expr = NULL;
    if (kind == NAME_OF_FLAG_IN_FORCE) {
        const struct flag_info *flag = compiler_flag(scope->compiler, definition->name, err);
        if (flag == NULL)
            item_locate(item_key(source), 0, err);
        return flag != NULL && early_expr_compile(scope, source, type_of_flag(flag), &expr, err) ? expr : NULL;
    }
    expr = expr_compile(scope, source, item_text(source), err);
    if (expr != NULL && expr->varies && definition->is_threshold) {
        (void)item_error(source, err, "a threshold is a constant; put what depends on the log under 'let'");
        return NULL;
    }
    return expr;
}

static bool compile_definition(struct place place, enum name_kind kind, struct definition *definition,
                               struct error *err)
{
    if (definition->expr != NULL)
        return true;
    place.user = place.rule != NULL ? &place.rule->condition : definition;
    struct scope scope = scope_of(&place);
    if (definition->is_compiling)
        return item_error(kind == NAME_OF_RULE ? place.rule->source[KEY_WHEN] : definition->source, err,
                          "'%s' depends on itself", definition->name.ptr);
    definition->is_compiling = true;
    const struct expr *expr = kind == NAME_OF_RULE ? compile_condition(&scope, place.rule, err)
                                                   : compile_value(&scope, kind, definition, err);
    if (expr != NULL)
        definition->expr = expr_named(scope.compiler, expr);
    return expr != NULL;
}

static bool find(const struct scope *scope, enum name_kind kind, struct span name, const struct expr **found,
                 struct error *err)
{
    struct place place = *(const struct place *)scope->context;
    const struct expr *cost = place.rule != NULL ? place.rule->cost : NULL;
    struct definition *definition = NULL;
    if (kind == NAME_OF_RULE) {
        place.rule = rules_find(place.rules, name, err);
        definition = place.rule != NULL ? &place.rule->condition : NULL;
    } else {
        if (kind == NAME_OF_VALUE && place.rule != NULL)
            definition = definition_find(place.rule->definitions, name);
        if (definition == NULL)
            place.rule = NULL;
        if (definition == NULL && kind == NAME_OF_VALUE && !item_is_built_in(scope->compiler->item))
            definition = definition_find(place.rules->own, name);
        if (definition == NULL)
            definition =
                kind == NAME_OF_VALUE ? find_shared(place.rules, name) : definition_find(place.rules->in_force, name);
    }
    if (definition == NULL && kind == NAME_OF_VALUE && span_is(name, rule_keys[KEY_COST]))
        *found = cost;
    if (definition == NULL)
        return true;
    definition->is_used = true;
    if (place.rule == NULL && kind == NAME_OF_VALUE && place.user != NULL)
        definition_refer(place.user, definition, &scope->compiler->arena);
    if (!compile_definition(place, kind, definition, err))
        return false;
    *found = definition->expr;
    return true;
}

static void offer_list(const struct definition *list, bool only_used, struct suggestion *suggestion)
{
    for (; list != NULL; list = list->next) {
        if (!only_used || (list->is_used && list->is_threshold))
            suggestion_offer(suggestion, list->name.ptr);
    }
}

static void offer(const struct scope *scope, struct suggestion *suggestion)
{
    const struct place *place = scope->context;
    offer_list(place->rule != NULL ? place->rule->definitions : NULL, false, suggestion);
    offer_list(place->rules->own, false, suggestion);
    offer_list(place->rules->shared, false, suggestion);
}

static bool compile_list(struct place place, enum name_kind kind, struct definition *list, struct error *err)
{
    for (; list != NULL; list = list->next) {
        if (!compile_definition(place, kind, list, err))
            return false;
    }
    return true;
}

/* A misspelt override would otherwise change nothing, and say nothing. */
static bool check_used(const struct rules *rules, const struct definition *list, struct error *err)
{
    for (const struct definition *definition = list; definition != NULL; definition = definition->next) {
        if (definition->is_used || !definition->is_threshold || item_is_built_in(definition->source))
            continue;
        struct suggestion suggestion = { .typed = definition->name };
        offer_list(list, true, &suggestion);
        offer_list(rules->shared, true, &suggestion);
        struct item key = item_key(definition->source);
        if (suggestion.nearest == NULL)
            return item_error(key, err, "nothing uses the threshold '%s'", definition->name.ptr);
        return item_error(key, err, "nothing uses the threshold '%s'; the nearest in use is '%s'", definition->name.ptr,
                          suggestion.nearest);
    }
    return true;
}

static bool compile_rule(struct rules *rules, struct rule *rule, struct error *err)
{
    static const enum rule_key lists[] = { KEY_SEVERITY, KEY_MESSAGE, KEY_WHY,        KEY_CONFIRM,  KEY_SUGGEST,
                                           KEY_EFFECT,   KEY_FLAGS,   KEY_SUPPRESSES, KEY_EXPLAINS, KEY_PAUSE_CAUSES };
    static const char *const kinds[] = { "cause", "symptom", "doubt", NULL };
    size_t kind = FINDING_CAUSE;
    if (!item_is_empty(rule->source[KEY_KIND]) && !item_choose(rule->source[KEY_KIND], "kind", kinds, &kind, err))
        return false;
    rule->kind = (enum finding_kind)kind;
    struct place place = { rules, rule, &rule->condition };
    struct scope scope = scope_of(&place);
    if (!compile_definition(place, NAME_OF_RULE, &rule->condition, err) ||
        !compile_list(place, NAME_OF_VALUE, rule->definitions, err))
        return false;
    struct item cost = rule->source[KEY_COST];
    if (!item_is_empty(cost) && !early_expr_compile(&scope, cost, type_of_unit(UNIT_MS), &rule->cost, err))
        return false;
    for (const enum rule_key *key = lists; key < lists + COUNT_OF(lists); key++) {
        if (!steps_compile(&scope, rules, rule, *key, err))
            return false;
    }
    return check_used(rules, rule->definitions, err);
}

static bool compile_memory(struct rules *rules, struct error *err)
{
    static const char *const names[] = { "fit_heap", "fit_heap_overhead", "fit_metaspace", "fit_native", "fit_ram" };
    struct place place = { .rules = rules };
    struct scope scope = scope_of(&place);
    for (enum memory_figure figure = 0; figure < FIT_COUNT; figure++) {
        struct definition *definition = definition_find(rules->shared, span_of(names[figure]));
        struct type type = type_of_unit(figure == FIT_HEAP_OVERHEAD ? UNIT_RATIO : UNIT_BYTES);
        definition->is_used = true;
        if (!early_expr_compile(&scope, definition->source, type, &rules->memory[figure], err))
            return false;
    }
    return true;
}

bool rules_compile(struct rules *rules, struct error *err)
{
    struct place shared = { .rules = rules };
    for (struct definition *definition = rules->shared; definition != NULL; definition = definition->next) {
        definition->same_hash = *chain_of(rules, definition->name);
        *chain_of(rules, definition->name) = definition;
    }
    if (!compile_list(shared, NAME_OF_VALUE, rules->shared, err) ||
        !compile_list(shared, NAME_OF_VALUE, rules->own, err) ||
        !compile_list(shared, NAME_OF_FLAG_IN_FORCE, rules->in_force, err) || !compile_memory(rules, err))
        return false;
    array_each (rule, &rules->list) {
        if (!compile_rule(rules, *rule, err))
            return false;
    }
    return check_used(rules, rules->own, err);
}

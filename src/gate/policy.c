#include "gate/policy.h"

#include "rules/rule.h"

static bool add_budget(struct policy *policy, struct item item, struct span text, bool optional, struct error *err)
{
    const struct expr *expr =
        expr_compile_as(&(struct scope){ .compiler = &policy->compiler }, item, text, type_of_unit(UNIT_BOOL), err);
    if (expr == NULL)
        return false;
    const char *printable = arena_adopt(&policy->compiler.arena, text_printable(span_trim(text)));
    if (!expr->varies) {
        error_format(err, "'%s' reads no metric, so it cannot judge a log", printable);
        item_locate(item, 0, err);
        return false;
    }
    *array_push(&policy->budgets) = (struct budget){ printable, expr, optional };
    return true;
}

bool policy_add_budget(struct policy *policy, const char *expression, struct error *err)
{
    return add_budget(policy, (struct item){ 0 }, span_of(expression), false, err);
}

const char *const acceptance_names[] = { "no-exit", "less-work", "unjudged-fork", NULL };

bool policy_accept(struct policy *policy, const char *name, struct error *err)
{
    for (enum acceptance each = 0; each < ACCEPTANCE_COUNT; each++) {
        if (strcmp(name, acceptance_names[each]) == 0)
            return policy->accepts[each] = true;
    }
    return error_set(err, "--accept takes no-exit, less-work or unjudged-fork, not '%s'", name);
}

static bool read_truth(struct item item, bool *truth, struct error *err)
{
    static const char *const words[] = { "false", "true", "no", "yes", "False", "True", "FALSE", "TRUE", NULL };
    size_t index = 0;
    bool ok = item.node == NULL || item_choose(item, "answer", words, &index, err);
    *truth = index % 2 == 1;
    return ok;
}

static bool read_budget(struct policy *policy, struct item item, struct error *err)
{
    enum { WHEN, OPTIONAL, FIELD_COUNT };
    static const char *const keys[] = { "when", "optional", NULL };
    struct item fields[FIELD_COUNT] = { 0 };
    bool optional;
    if (!item_is(item, NODE_MAP))
        fields[WHEN] = item;
    else if (!item_fields(item, keys, fields, err))
        return false;
    if (fields[WHEN].node == NULL)
        return item_error(item, err, "this budget needs a 'when'");
    return read_truth(fields[OPTIONAL], &optional, err) &&
           add_budget(policy, fields[WHEN], item_text(fields[WHEN]), optional, err);
}

static bool read_comparison(struct policy *policy, struct item map, struct error *err)
{
    struct item margins[ASPECT_COUNT] = { 0 };
    if (!item_fields(map, aspect_names, margins, err))
        return false;
    policy->has_comparison = map.node != NULL;
    for (enum aspect aspect = 0; aspect < ASPECT_COUNT; aspect++) {
        struct item item = margins[aspect];
        policy->comparison.aspects[aspect].is_off =
            span_is(item_text(item), "off") || span_is(item_text(item), "false");
        if (item.node == NULL || policy->comparison.aspects[aspect].is_off)
            continue;
        const struct expr *margin =
            expr_compile(&(struct scope){ .compiler = &policy->compiler }, item, item_text(item), err);
        if (margin == NULL || margin->op != OP_CONSTANT || margin->type.kind != TYPE_PERCENT)
            return item_error(item, err, "expected the rise to allow, such as 25%%, or off");
        policy->comparison.aspects[aspect].has_margin = true;
        policy->comparison.aspects[aspect].margin = margin->number / 100;
    }
    return true;
}

static bool read_warm_up(struct policy *policy, struct item item, struct error *err)
{
    if (item.node == NULL || units_parse_duration(item_text(item).ptr, &policy->warm_up_ns, err))
        return true;
    item_locate(item, 0, err);
    return false;
}

bool policy_read(struct policy *policy, const char *path, struct error *err)
{
    enum { FORMAT_VERSION, FAIL_IF, FAIL_ON, WARM_UP, IGNORE, ACCEPT, COMPARISON, FIELD_COUNT };
    static const char *const keys[] = { "version", "fail_if", "fail_on",    "warm_up",
                                        "ignore",  "accept",  "comparison", NULL };
    struct item fields[FIELD_COUNT] = { 0 };
    const struct document *document = document_read(&policy->compiler.arena, path, err);
    if (document == NULL || !document_check_version(document, POLICY_VERSION, err) ||
        !item_fields(document_root(document), keys, fields, err))
        return false;
    item_each_listed (budget, fields[FAIL_IF]) {
        if (!read_budget(policy, budget, err))
            return false;
    }
    item_each_listed (id, fields[IGNORE]) {
        if (!item_expect(id, NODE_SCALAR, err))
            return false;
        *array_push(&policy->ignored_ids) = item_text(id).ptr;
    }
    item_each_listed (name, fields[ACCEPT]) {
        size_t acceptance;
        if (!item_choose(name, "difference to accept", acceptance_names, &acceptance, err))
            return false;
        policy->accepts[acceptance] = true;
    }
    policy->has_fail_on = fields[FAIL_ON].node != NULL;
    return (!policy->has_fail_on || severity_read(fields[FAIL_ON], &policy->fail_on, err)) &&
           read_warm_up(policy, fields[WARM_UP], err) && read_comparison(policy, fields[COMPARISON], err);
}

void policy_free(struct policy *policy)
{
    array_free(&policy->budgets);
    array_free(&policy->ignored_ids);
    compiler_free(&policy->compiler);
}

#include "rules/examples.h"

#include "base/text.h"
#include "rules/judge.h"

enum field { NAME, GIVEN, JVM_FLAGS, EXPECT, FLAGS, REMOVE, SAYS, FIELD_COUNT };
enum { QUIET = SEVERITY_COUNT, NOT_EVALUATED };

static const char *const outcomes[] = { "info", "warning", "critical", "quiet", "not-evaluated", NULL };

struct example {
    struct item fields[FIELD_COUNT];
    struct compiler compiler;
    struct estimate metrics[METRIC_ID_COUNT];
    struct jvm_flags flags;
    struct facts facts;
    struct predictor predictor;
    size_t expected; /* index of an outcome */
};

static bool read_constant(struct example *example, struct item item, struct span text, struct type type, double *number,
                          struct error *err)
{
    if (span_is(span_trim(text), "unlimited")) {
        *number = INFINITY;
        return true;
    }
    const struct expr *expr = expr_compile_as(&(struct scope){ .compiler = &example->compiler }, item, text, type, err);
    if (expr == NULL)
        return false;
    if (expr->varies)
        return item_error(item, err, "expected a constant");
    struct evaluation evaluation = evaluation_start(&example->compiler, example->facts, &example->compiler.arena);
    *number = expr_value(&evaluation, expr).value;
    return true;
}

static bool read_value(struct example *example, struct item item, struct type type, struct estimate *value,
                       struct error *err)
{
    struct span text = item_text(item);
    const char *dots = span_find(text, "..");
    *value = estimate_unknown();
    if (!item_expect(item, NODE_SCALAR, err))
        return false;
    if (span_is(text, "unknown"))
        return true;
    if (type.kind == TYPE_TEXT) {
        value->text = text.ptr;
        return true;
    }
    if (!read_constant(example, item, dots != NULL ? span_between(text.ptr, dots) : text, type, &value->low, err))
        return false;
    value->value = value->high = value->low;
    return dots == NULL ||
           read_constant(example, item, span_between(dots + 2, span_end(text)), type, &value->high, err);
}

static bool read_given(struct example *example, struct item item, struct error *err)
{
    struct item key = item_key(item);
    struct jvm_target *target = &example->facts.target;
    for (enum predicted_name prediction = 0; prediction < PREDICTION_COUNT; prediction++) {
        if (span_is(item_text(key), prediction_name(prediction)))
            return read_value(example, item, type_of_unit(prediction_unit(prediction)),
                              &example->predictor.values[prediction], err);
    }
    const struct expr *leaf = expr_compile(&(struct scope){ .compiler = &example->compiler }, key, item_text(key), err);
    struct estimate value;
    if (leaf == NULL || !read_value(example, item, leaf->type, &value, err))
        return false;
    if (leaf->op == OP_METRIC) {
        example->metrics[leaf->index] = value;
    } else if (leaf->op == OP_JDK) {
        target->min_jdk = value.low >= 1 && value.low < 1000 ? (int)value.low : 0;
        target->max_jdk = value.high >= 1 && value.high < 1000 ? (int)value.high : 0;
    } else if (leaf->op == OP_COLLECTOR) {
        unsigned checked;
        target->collector = collector_from_id(item_text(item));
        return value.text == NULL || collectors_read(item, &checked, err);
    } else {
        return item_error(key, err, "only metrics, jdk, collector and predicted values can be given");
    }
    return true;
}

static bool example_read(struct example *example, struct item item, struct error *err)
{
    static const char *const keys[] = { "name", "given", "jvm_flags", "expect", "flags", "remove", "says", NULL };
    struct item *fields = example->fields;
    *example = (struct example){ .facts = { .metrics = example->metrics, .flags = &example->flags } };
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        example->metrics[i] = estimate_unknown();
    for (size_t i = 0; i < PREDICTION_COUNT; i++)
        example->predictor.values[i] = estimate_unknown();
    if (!item_fields(item, keys, fields, err) || !item_expect(fields[GIVEN], NODE_MAP, err))
        return false;
    if (fields[EXPECT].node == NULL)
        return item_error(item, err, "an example needs 'expect': a severity, quiet or not-evaluated");
    example->facts.flags_complete = fields[JVM_FLAGS].node != NULL;
    example->metrics[METRIC_flags_known] = estimate_exact(example->facts.flags_complete);
    item_each (given, fields[GIVEN]) {
        if (!read_given(example, given, err))
            return false;
    }
    item_each_listed (words, fields[JVM_FLAGS]) {
        if (!jvm_flags_parse(&example->flags, item_text(words), FLAG_FROM_USER, err)) {
            item_locate(words, 0, err);
            return false;
        }
    }
    return item_choose(fields[EXPECT], "outcome", outcomes, &example->expected, err);
}

static void example_free(struct example *example)
{
    compiler_free(&example->compiler);
    jvm_flags_free(&example->flags);
}

bool examples_check(const struct rule *rule, struct error *err)
{
    item_each_listed (item, rule->source[KEY_EXAMPLES]) {
        struct example example;
        bool ok = example_read(&example, item, err);
        example_free(&example);
        if (!ok)
            return false;
    }
    return true;
}

static bool check_options(struct item expected, const phrase_list *actual, struct error *err)
{
    struct text want = { 0 };
    item_each_listed (option, expected)
        text_add_item(&want, " ", item_text(option).ptr);
    char *got = phrase_list_join(actual, " ");
    bool ok = expected.node == NULL || strcmp(text_string(&want), got) == 0 ||
              error_set(err, "expected %s [%s], got [%s]", item_text(item_key(expected)).ptr, text_string(&want), got);
    text_free(&want);
    free(got);
    return ok;
}

static bool check_words(struct item expected, const struct finding *finding, struct error *err)
{
    struct text said = { 0 };
    text_add_item(&said, " ", finding->message);
    text_add_item(&said, " ", finding->effect);
    array_each (suggestion, &finding->suggestions)
        text_add_item(&said, " ", *suggestion);
    text_add_item(&said, " ", finding->why);
    text_add_item(&said, " ", finding->confirm);
    bool ok = true;
    item_each_listed (part, expected) {
        if (ok && strstr(text_string(&said), item_text(part).ptr) == NULL)
            ok = error_set(err, "expected it to say '%s', but it says: %s", item_text(part).ptr, text_string(&said));
    }
    text_free(&said);
    return ok;
}

static bool check_advice(const struct example *example, const struct rule *rule, const struct advice *advice,
                         struct error *err)
{
    const struct finding *finding = advice_finding(advice, rule->id);
    const struct unevaluated_rule *unevaluated = advice_unevaluated(advice, rule->id);
    size_t outcome = finding != NULL ? (size_t)finding->severity : unevaluated != NULL ? NOT_EVALUATED : QUIET;
    if (outcome != example->expected)
        return error_set(err, "expected %s, got %s%s%s", outcomes[example->expected], outcomes[outcome],
                         unevaluated != NULL ? " for lack of " : "", unevaluated != NULL ? unevaluated->missing : "");
    static const struct finding nothing;
    if (finding == NULL)
        finding = &nothing;
    return check_options(example->fields[FLAGS], &finding->flags, err) &&
           check_options(example->fields[REMOVE], &finding->remove_flags, err) &&
           check_words(example->fields[SAYS], finding, err);
}

static bool example_run(const struct rules *rules, const struct rule *rule, struct item item, size_t *expected,
                        struct error *err)
{
    struct example example;
    bool ok = example_read(&example, item, err);
    if (ok) {
        struct advice advice;
        advise_on_facts(rules, example.facts, example.predictor, &advice);
        ok = check_advice(&example, rule, &advice, err);
        advice_free(&advice);
        if (!ok && example.fields[NAME].node != NULL)
            error_format_prefix(err, "%s", item_text(example.fields[NAME]).ptr);
        if (!ok)
            item_locate(item, 0, err);
    }
    *expected = example.expected;
    example_free(&example);
    return ok;
}

size_t examples_run(const struct rules *rules, const struct rule *rule, string_list *failures)
{
    size_t count = 0, firing = 0;
    struct error err;
    item_each_listed (item, rule->source[KEY_EXAMPLES]) {
        size_t expected;
        if (!example_run(rules, rule, item, &expected, &err))
            *array_push(failures) = alloc_string(err.message);
        count++;
        firing += expected < SEVERITY_COUNT;
    }
    if (firing == 0 || firing == count) {
        (void)item_error(rule->source[KEY_ID], &err, "it has no example that %s",
                         firing == 0 ? "fires" : "does not fire");
        *array_push(failures) = alloc_string(err.message);
    }
    return count;
}

#include "expr/names.h"

#include "base/number.h"

const char *prediction_name(enum predicted_name prediction)
{
    static const char *const names[] = { "predicted.metadata_gc_count", "predicted.full_gc_count",
                                         "predicted.young_gc_count",    "predicted.concurrent_cycle_count",
                                         "predicted.stall_count",       "predicted.pause_total_ms",
                                         "predicted.pause_max_ms",      "sized.heap_bytes",
                                         "sized.pause_total_ms",        "doubled.pause_total_ms" };
    return names[prediction];
}

enum unit prediction_unit(enum predicted_name prediction)
{
    return prediction == SIZED_HEAP ? UNIT_BYTES : prediction < PREDICTED_PAUSE_TOTAL ? UNIT_COUNT : UNIT_MS;
}

static bool read_unit(struct span word, double *number, struct type *type, struct error *err)
{
    static const struct {
        const char *word;
        enum unit unit;
        double times, over;
    } units[] = { { "%", UNIT_PCT, 1, 1 },   { "ms", UNIT_MS, 1, 1 },  { "s", UNIT_S, 1, 1 },
                  { "min", UNIT_S, 60, 1 },  { "h", UNIT_S, 3600, 1 }, { "d", UNIT_S, 86400, 1 },
                  { "us", UNIT_MS, 1, 1000 } };
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        if (span_is(word, units[i].word)) {
            *number = *number * units[i].times / units[i].over;
            *type = type_of_unit(units[i].unit);
            return true;
        }
    }
    if (span_is(word, "m"))
        return error_set(err, "'m' could be minutes or megabytes: write 'min' or 'M'");
    int shift = number_unit_shift((char)(word.ptr[0] & ~0x20));
    struct span rest = span_after(word, 1);
    if (shift < 0 ||
        !(rest.len == 0 || (shift > 0 && (span_is(rest, "B") || span_is(rest, "iB") || span_is(rest, "i")))))
        return error_set(err, "unknown unit '%.*s': use us, ms, s, min, h, d, B, K, M, G, T or %%", SPAN_ARGS(word));
    *number = ldexp(*number, shift);
    *type = type_of_unit(UNIT_BYTES);
    return true;
}

static size_t letters_in(struct span text)
{
    size_t len = 0;
    while (len < text.len && (is_letter(text.ptr[len]) || text.ptr[len] == '_'))
        len++;
    return len;
}

const struct expr *expr_take_number(struct compiler *compiler, struct span *text, struct error *err)
{
    /* One division of two whole numbers gives the same double as strtod(), without its locale. */
    double digits = 0, divisor = 1;
    bool in_fraction = false;
    struct span rest = *text;
    for (; rest.len > 0; rest = span_after(rest, 1)) {
        if (rest.ptr[0] == '.' && !in_fraction && rest.len > 1 && is_digit(rest.ptr[1])) {
            in_fraction = true;
            continue;
        }
        if (!is_digit(rest.ptr[0]))
            break;
        digits = digits * 10 + (rest.ptr[0] - '0');
        divisor *= in_fraction ? 10 : 1;
    }
    if (text->len - rest.len > 24) {
        error_format(err, "this number has too many digits");
        return NULL;
    }
    double number = digits / divisor;
    struct type type = type_of_kind(TYPE_BARE);

    struct span after = rest;
    bool spaced = span_take(&after, " ");
    struct span unit = { after.ptr, span_starts_with(after, "%") ? 1 : letters_in(after) };
    if (unit.len > 0 && read_unit(unit, &number, &type, err))
        rest = span_after(after, unit.len);
    else if (unit.len > 0 && (!spaced || span_is(unit, "m")))
        return NULL;
    err->message[0] = '\0';
    if (type.time == 0 && span_starts_with(rest, "/s") && letters_in(span_after(rest, 1)) == 1) {
        rest = span_after(rest, 2);
        type = (struct type){ TYPE_MEASURE, type.bytes, -1, true };
    }
    *text = rest;
    return expr_constant(compiler, number, type);
}

static const struct {
    const char *name;
    enum op op;
    enum type_kind kind;
} words[] = { { "jdk", OP_JDK, TYPE_COUNT },
              { "collector", OP_COLLECTOR, TYPE_TEXT },
              { "concurrent", OP_CONCURRENT, TYPE_TRUTH } };

static const struct expr *indexed_leaf(struct compiler *compiler, enum op op, enum unit unit, size_t index)
{
    struct expr *leaf = expr_leaf(compiler, op, type_of_unit(unit));
    leaf->index = index;
    leaf->late = op == OP_PREDICTED && index < SIZED_HEAP;
    return leaf;
}

static const struct expr *metric_leaf(struct compiler *compiler, size_t index)
{
    if (compiler->metric_leaves[index] == NULL)
        compiler->metric_leaves[index] = indexed_leaf(compiler, OP_METRIC, metric_at(index)->unit, index);
    return compiler->metric_leaves[index];
}

static const struct expr *unknown_name(const struct scope *scope, struct span name, bool of_baseline, struct error *err)
{
    struct suggestion suggestion = { .typed = name };
    for (size_t i = 0; i < metric_count(); i++)
        suggestion_offer(&suggestion, metric_at(i)->name);
    for (size_t i = 0; i < COUNT_OF(words) && !of_baseline; i++)
        suggestion_offer(&suggestion, words[i].name);
    if (scope->offer != NULL) {
        scope->offer(scope, &suggestion);
        for (enum predicted_name prediction = 0; prediction < PREDICTION_COUNT; prediction++)
            suggestion_offer(&suggestion, prediction_name(prediction));
    }
    if (collector_from_id(name) != COLLECTOR_UNKNOWN)
        error_format(err, "a collector's name needs quotes: '%.*s'", SPAN_ARGS(name));
    else
        suggestion_explain(&suggestion, scope->offer != NULL ? "name" : "metric",
                           " (`gcwhy metrics` lists the metrics)", err);
    return NULL;
}

const struct expr *expr_of_name(const struct scope *scope, struct span name, bool *located, struct error *err)
{
    struct compiler *compiler = scope->compiler;
    const struct expr *found = NULL;
    size_t index;
    if (span_is(name, "true") || span_is(name, "false"))
        return expr_constant(compiler, name.ptr[0] == 't', type_of_kind(TYPE_TRUTH));
    /* Definitions come first, so that a metric of a later release cannot change what a stored rule means. */
    if (scope->find != NULL && !scope->find(scope, NAME_OF_VALUE, name, &found, err))
        *located = true;
    if (found != NULL || *located)
        return found;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (span_is(name, words[i].name))
            return expr_leaf(compiler, words[i].op, type_of_kind(words[i].kind));
    }
    bool of_baseline = scope->find == NULL && span_take(&name, "baseline.");
    if (metric_find(name, &index))
        return of_baseline ? indexed_leaf(compiler, OP_BASELINE, metric_at(index)->unit, index)
                           : metric_leaf(compiler, index);
    for (enum predicted_name prediction = 0; prediction < PREDICTION_COUNT && scope->find != NULL; prediction++) {
        if (span_is(name, prediction_name(prediction)))
            return indexed_leaf(compiler, OP_PREDICTED, prediction_unit(prediction), prediction);
    }
    return unknown_name(scope, name, of_baseline, err);
}

static bool is_property(struct span name)
{
    for (size_t i = 0; i < name.len; i++) {
        if (!is_letter(name.ptr[i]) && !is_digit(name.ptr[i]) && strchr("._-", name.ptr[i]) == NULL)
            return false;
    }
    return span_starts_with(name, "D") && span_find(name, ".") != NULL;
}

const struct flag_info *compiler_flag(struct compiler *compiler, struct span name, struct error *err)
{
    array_each (declared, &compiler->declared_flags) {
        if (span_is(name, (*declared)->name))
            return *declared;
    }
    const struct flag_info *flag = flag_table_find(name);
    if (flag != NULL)
        return flag;
    if (is_property(name)) {
        struct flag_info *property = arena_alloc(&compiler->arena, 1, sizeof *property);
        *property = (struct flag_info){ .name = arena_copy(&compiler->arena, name), .type = FLAG_NUMBER };
        return *array_push(&compiler->declared_flags) = property;
    }
    struct suggestion suggestion = { .typed = name };
    for (size_t i = 0; i < flag_table_count(); i++) {
        flag = flag_table_at(i);
        if (flag->prefix != NULL && span_is(name, flag->prefix + 1))
            suggestion = (struct suggestion){ name, flag->name, 0 };
        suggestion_offer(&suggestion, flag->name);
    }
    array_each (declared, &compiler->declared_flags)
        suggestion_offer(&suggestion, (*declared)->name);
    suggestion_explain(&suggestion, "JVM flag", " (a rule file can declare more under 'jvm_flags')", err);
    return NULL;
}

struct naming_function {
    const char *name;
    enum op op;
    enum type_kind kind; /* TYPE_MEASURE stands for the flag's own type */
    bool for_rules;
};

static const struct naming_function naming_functions[] = {
    { "flag", OP_FLAG, TYPE_MEASURE, false },
    { "has_flag", OP_HAS_FLAG, TYPE_TRUTH, false },
    { "written", OP_WRITTEN, TYPE_TEXT, false },
    { "accepts", OP_ACCEPTS, TYPE_TRUTH, false },
    { "in_force", OP_FLAG_IN_EFFECT, TYPE_MEASURE, true },
    { "advised", OP_ADVISED, TYPE_TEXT, true },
    { "advised_value", OP_ADVISED_VALUE, TYPE_MEASURE, true },
    { "fired", OP_FIRED, TYPE_TRUTH, true },
};

const struct naming_function *naming_function_find(struct span name)
{
    for (size_t i = 0; i < COUNT_OF(naming_functions); i++) {
        if (span_is(name, naming_functions[i].name))
            return &naming_functions[i];
    }
    return NULL;
}

const struct expr *naming_function_call(const struct scope *scope, const struct naming_function *function,
                                        struct span argument, bool *located, struct error *err)
{
    if (function->for_rules && scope->find == NULL) {
        error_format(err, "%s() is for rules only", function->name);
        return NULL;
    }
    if (function->op == OP_FIRED) {
        const struct expr *condition = NULL;
        *located = !scope->find(scope, NAME_OF_RULE, argument, &condition, err);
        return condition != NULL ? expr_node(scope->compiler, OP_FIRED, condition->type, &condition, 1) : NULL;
    }
    const struct flag_info *flag = compiler_flag(scope->compiler, argument, err);
    if (flag == NULL)
        return NULL;
    struct expr *leaf = expr_leaf(scope->compiler, function->op,
                                  function->kind == TYPE_MEASURE ? type_of_flag(flag) : type_of_kind(function->kind));
    leaf->flag = flag;
    const struct expr *args[] = { leaf, NULL };
    if (function->op == OP_FLAG_IN_EFFECT)
        *located = !scope->find(scope, NAME_OF_FLAG_IN_FORCE, argument, &args[1], err);
    return *located ? NULL : args[1] == NULL ? leaf : expr_node(scope->compiler, OP_FIRST, leaf->type, args, 2);
}

const struct function *function_find(struct span name, struct error *err)
{
    for (const struct function *function = expr_functions; function->name != NULL; function++) {
        if (span_is(name, function->name))
            return function;
    }
    struct suggestion suggestion = { .typed = name };
    for (const struct function *function = expr_functions; function->name != NULL; function++)
        suggestion_offer(&suggestion, function->name);
    for (size_t i = 0; i < COUNT_OF(naming_functions); i++)
        suggestion_offer(&suggestion, naming_functions[i].name);
    suggestion_explain(&suggestion, "function", "", err);
    return NULL;
}

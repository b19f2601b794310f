#include "expr/node.h"

#include "base/suggest.h"

enum { MOST_POWER = 4 };

void compiler_free(struct compiler *compiler)
{
    array_free(&compiler->declared_flags);
    arena_free(&compiler->arena);
}

struct expr *expr_node(struct compiler *compiler, enum op op, struct type type, const struct expr *const *args,
                       size_t count)
{
    struct expr *expr = arena_alloc(&compiler->arena, 1, sizeof *expr + (count + 1) * sizeof expr->args[0]);
    expr->op = (uint8_t)op;
    expr->type = type;
    for (size_t i = 0; i < count; i++) {
        expr->args[i] = args[i];
        expr->varies |= args[i]->varies;
        expr->late |= args[i]->late;
        expr->reads_baseline |= args[i]->reads_baseline;
        if (args[i]->height >= expr->height)
            expr->height = args[i]->height < UINT8_MAX ? (uint8_t)(args[i]->height + 1) : UINT8_MAX;
    }
    return expr;
}

struct expr *expr_leaf(struct compiler *compiler, enum op op, struct type type)
{
    struct expr *expr = expr_node(compiler, op, type, NULL, 0);
    expr->varies = true;
    expr->reads_baseline = op == OP_BASELINE;
    expr->late = op == OP_ADVISED || op == OP_ADVISED_VALUE;
    return expr;
}

const struct expr *expr_constant(struct compiler *compiler, double number, struct type type)
{
    struct expr *expr = expr_node(compiler, OP_CONSTANT, type, NULL, 0);
    expr->number = number;
    return expr;
}

const struct expr *expr_named(struct compiler *compiler, const struct expr *expr)
{
    if (expr->args[0] == NULL)
        return expr;
    struct expr *named = expr_node(compiler, OP_NAMED, expr->type, &expr, 1);
    named->index = compiler->slot_count++;
    return named;
}

struct type type_of_unit(enum unit unit)
{
    static const struct type types[] = {
        [UNIT_COUNT] = { .kind = TYPE_COUNT },
        [UNIT_MS] = { .kind = TYPE_MEASURE, .time = 1 },
        [UNIT_S] = { .kind = TYPE_MEASURE, .time = 1, .in_seconds = true },
        [UNIT_BYTES] = { .kind = TYPE_MEASURE, .bytes = 1 },
        [UNIT_BYTES_PER_S] = { .kind = TYPE_MEASURE, .bytes = 1, .time = -1, .in_seconds = true },
        [UNIT_PCT] = { .kind = TYPE_PERCENT },
        [UNIT_RATIO] = { .kind = TYPE_RATIO },
        [UNIT_BOOL] = { .kind = TYPE_TRUTH },
        [UNIT_TEXT] = { .kind = TYPE_TEXT },
    };
    return types[unit];
}

struct type type_of_flag(const struct flag_info *flag)
{
    static const enum unit units[] = {
        [FLAG_SWITCH] = UNIT_BOOL,     [FLAG_SIZE] = UNIT_BYTES,  [FLAG_NUMBER] = UNIT_COUNT,
        [FLAG_WORD] = UNIT_BOOL,       [FLAG_PERCENT] = UNIT_PCT, [FLAG_DECIMAL_PERCENT] = UNIT_PCT,
        [FLAG_MILLISECONDS] = UNIT_MS,
    };
    return type_of_unit(units[flag->type]);
}

static enum unit unit_of_type(struct type type)
{
    if (type.kind == TYPE_TRUTH || type.kind == TYPE_PERCENT)
        return type.kind == TYPE_TRUTH ? UNIT_BOOL : UNIT_PCT;
    if (type.bytes == 1)
        return type.time == -1 ? UNIT_BYTES_PER_S : UNIT_BYTES;
    return type.bytes != 0 || type.time != 1 ? UNIT_RATIO : type.in_seconds ? UNIT_S : UNIT_MS;
}

struct label value_label(struct estimate value, struct type type)
{
    enum unit unit = unit_of_type(type);
    struct label label = estimate_label(unit, value);
    bool is_plain_rate = unit == UNIT_RATIO && type.time == -1 && isfinite(value.value);
    return is_plain_rate ? units_label("%s/s", label.text) : label;
}

const char *type_description(struct type type)
{
    static const char *const kinds[] = { "a condition", "text", "a number", "a count", "a quotient", "a percentage" };
    if (type.kind != TYPE_MEASURE)
        return kinds[type.kind];
    if (type.bytes == 1 && (type.time == 0 || type.time == -1))
        return type.time == 0 ? "a size" : "a size per second";
    if (type.bytes == 0 && abs(type.time) == 1)
        return type.time == 1 ? "a time" : "a count per second";
    return "a product of units";
}

/* Dividing, where multiplying by the inverse would not, makes 200ms exactly the 0.2 of a metric in seconds. */
static const struct expr *rescale(struct compiler *compiler, const struct expr *expr, double base, int power,
                                  struct type type)
{
    double factor = power == 0 ? 1 : pow(base, abs(power));
    if (expr->op == OP_CONSTANT)
        return expr_constant(compiler, power < 0 ? expr->number / factor : expr->number * factor, type);
    if (power == 0)
        return expr_node(compiler, OP_FIRST, type, &expr, 1);
    const struct expr *args[] = { expr, expr_constant(compiler, factor, type_of_kind(TYPE_BARE)) };
    return expr_node(compiler, power < 0 ? OP_DIVIDE : OP_MULTIPLY, type, args, 2);
}

static const struct expr *in_time_unit(struct compiler *compiler, const struct expr *expr, bool in_seconds)
{
    struct type type = expr->type;
    if (type.time == 0 || type.in_seconds == in_seconds)
        return expr;
    type.in_seconds = in_seconds;
    return rescale(compiler, expr, 1000, in_seconds ? -type.time : type.time, type);
}

static const struct expr *as_factor(struct compiler *compiler, const struct expr *expr)
{
    return expr->type.kind == TYPE_PERCENT ? rescale(compiler, expr, 100, -1, type_of_kind(TYPE_RATIO)) : expr;
}

static bool is_plain(struct type type)
{
    return type.kind == TYPE_COUNT || type.kind == TYPE_RATIO;
}

const struct expr *expr_convert(struct compiler *compiler, const struct expr *expr, struct type type, struct error *err)
{
    struct type own = expr->type;
    if (own.kind == type.kind && own.bytes == type.bytes && own.time == type.time)
        return in_time_unit(compiler, expr, type.in_seconds);
    if ((own.kind == TYPE_BARE && type_is_number(type)) || (is_plain(own) && is_plain(type)))
        return rescale(compiler, expr, 1, 0, type);
    if (own.kind == TYPE_RATIO && type.kind == TYPE_PERCENT)
        return rescale(compiler, expr, 100, 1, type);
    if (own.kind == TYPE_PERCENT && type.kind == TYPE_RATIO)
        return as_factor(compiler, expr);
    error_format(err, "expected %s, but this is %s", type_description(type), type_description(own));
    return NULL;
}

/* Metrics keep their unit and constants follow them, so that a bare number beside the result means what it seems to. */
static int precedence(const struct expr *expr)
{
    return expr->type.kind == TYPE_BARE ? 0 : !expr->varies ? 1 : expr->type.kind == TYPE_PERCENT ? 3 : 2;
}

bool expr_unify(struct compiler *compiler, const struct expr **exprs, size_t count, struct error *err)
{
    const struct expr *leader = exprs[0];
    for (size_t i = 1; i < count; i++) {
        if (precedence(exprs[i]) > precedence(leader))
            leader = exprs[i];
    }
    for (size_t i = 0; i < count; i++) {
        const struct expr *converted = expr_convert(compiler, exprs[i], leader->type, err);
        if (converted == NULL)
            return error_set(err, "%s and %s do not go together%s", type_description(leader->type),
                             type_description(exprs[i]->type),
                             exprs[i]->type.kind == TYPE_PERCENT ? "; for a share of it, multiply: x * 120%" : "");
        exprs[i] = converted;
    }
    return true;
}

static struct type unitless_product(enum op op, struct type left, struct type right)
{
    if (left.kind == TYPE_BARE && right.kind == TYPE_BARE)
        return left;
    bool counts = left.kind == TYPE_COUNT || right.kind == TYPE_COUNT;
    return type_of_kind((op == OP_MULTIPLY ? counts : left.kind == TYPE_COUNT && right.kind == TYPE_BARE) ? TYPE_COUNT
                                                                                                          : TYPE_RATIO);
}

static const struct expr *product(struct compiler *compiler, enum op op, const struct expr **args, struct error *err)
{
    struct type left = args[0]->type, right = args[1]->type;
    /* A percentage that is scaled stays one; beside anything else it is a factor. */
    if (left.kind == TYPE_PERCENT && (right.kind == TYPE_BARE || (right.kind == TYPE_PERCENT && op == OP_MULTIPLY))) {
        args[1] = as_factor(compiler, args[1]);
        return expr_node(compiler, op, left, args, 2);
    }
    if (left.kind == TYPE_BARE && right.kind == TYPE_PERCENT && op == OP_MULTIPLY)
        return expr_node(compiler, op, right, args, 2);

    int sign = op == OP_MULTIPLY ? 1 : -1;
    struct type type = { TYPE_MEASURE, (int8_t)(left.bytes + sign * right.bytes),
                         (int8_t)(left.time + sign * right.time), left.in_seconds || right.in_seconds };
    if (abs(type.bytes) > MOST_POWER || abs(type.time) > MOST_POWER) {
        error_format(err, "this product of units means nothing");
        return NULL;
    }
    type.in_seconds |= type.time < 0;
    for (size_t i = 0; i < 2; i++)
        args[i] = in_time_unit(compiler, as_factor(compiler, args[i]), type.in_seconds);
    type.in_seconds &= type.time != 0;
    return expr_node(compiler, op, type.bytes != 0 || type.time != 0 ? type : unitless_product(op, left, right), args,
                     2);
}

/* A misspelt collector would make a condition false for ever. */
static bool check_collector(const struct expr *subject, const struct expr *name, struct error *err)
{
    if (subject->op != OP_COLLECTOR || name->op != OP_TEXT || collector_from_id(span_of(name->text)))
        return true;
    struct suggestion suggestion = { .typed = span_of(name->text) };
    for (enum collector collector = COLLECTOR_SERIAL; collector < COLLECTOR_COUNT; collector++)
        suggestion_offer(&suggestion, collector_info(collector)->id);
    suggestion_explain(&suggestion, "collector", "", err);
    return false;
}

static bool check_operand(enum op op, struct type type, struct error *err)
{
    if (op == OP_AND || op == OP_OR)
        return type.kind == TYPE_TRUTH ||
               error_set(err, "'%s' joins conditions, not %s", op == OP_AND ? "and" : "or", type_description(type));
    return op == OP_EQUAL || op == OP_UNEQUAL || type_is_number(type) ||
           error_set(err, "this operator takes numbers, not %s", type_description(type));
}

const struct expr *expr_binary(struct compiler *compiler, enum op op, const struct expr *left, const struct expr *right,
                               struct error *err)
{
    const struct expr *args[] = { left, right };
    if (!check_operand(op, left->type, err) || !check_operand(op, right->type, err))
        return NULL;
    if (op == OP_MULTIPLY || op == OP_DIVIDE)
        return product(compiler, op, args, err);
    if (!check_collector(left, right, err) || !check_collector(right, left, err) || !expr_unify(compiler, args, 2, err))
        return NULL;
    return expr_node(compiler, op, op == OP_ADD || op == OP_SUBTRACT ? args[0]->type : type_of_kind(TYPE_TRUTH), args,
                     2);
}

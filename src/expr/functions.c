#include "expr/functions.h"

static const struct expr *alike(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                struct error *err)
{
    return expr_unify(compiler, args, count, err) ? expr_node(compiler, op, args[0]->type, args, count) : NULL;
}

static bool check_number(const struct expr *expr, struct error *err)
{
    return type_is_number(expr->type) || error_set(err, "expected a number, not %s", type_description(expr->type));
}

static const struct expr *numeric(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                  struct error *err)
{
    return check_number(args[0], err) ? alike(compiler, op, args, count, err) : NULL;
}

static const struct expr *known(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                struct error *err)
{
    (void)err;
    return expr_node(compiler, op, type_of_kind(TYPE_TRUTH), args, count);
}

static const struct expr *percent(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                  struct error *err)
{
    (void)op, (void)count;
    const struct expr *ratio = expr_convert(compiler, args[0], type_of_kind(TYPE_RATIO), err);
    return ratio != NULL ? expr_convert(compiler, ratio, type_of_kind(TYPE_PERCENT), err) : NULL;
}

static const struct expr *choice(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                 struct error *err)
{
    if (expr_convert(compiler, args[0], type_of_kind(TYPE_TRUTH), err) == NULL ||
        !expr_unify(compiler, args + 1, 2, err))
        return NULL;
    return expr_node(compiler, op, args[1]->type, args, count);
}

static const struct expr *one_of(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                 struct error *err)
{
    const struct expr *subject = expr_named(compiler, args[0]), *any = NULL;
    for (size_t i = 1; i < count; i++) {
        const struct expr *equal = expr_binary(compiler, op, subject, args[i], err);
        if (equal == NULL)
            return NULL;
        any = any == NULL ? equal : expr_binary(compiler, OP_OR, any, equal, err);
    }
    return any;
}

static const struct expr *counted(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                  struct error *err)
{
    for (size_t i = 0; i < count; i++) {
        args[i] = expr_convert(compiler, args[i], type_of_kind(i == 0 ? TYPE_COUNT : TYPE_TEXT), err);
        if (args[i] == NULL)
            return NULL;
    }
    return expr_node(compiler, op, type_of_kind(TYPE_TEXT), args, count);
}

static const struct expr *moment(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                 struct error *err)
{
    args[0] = expr_convert(compiler, args[0], type_of_unit(UNIT_S), err);
    return args[0] != NULL ? expr_node(compiler, op, type_of_kind(TYPE_TEXT), args, count) : NULL;
}

static const struct expr *obsolete(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                   struct error *err)
{
    (void)args, (void)count, (void)err;
    return expr_leaf(compiler, op, type_of_kind(TYPE_TEXT));
}

const struct function expr_functions[] = {
    { "min", OP_MIN, 2, EXPR_MOST_ARGS, numeric },
    { "max", OP_MAX, 2, EXPR_MOST_ARGS, numeric },
    { "abs", OP_ABS, 1, 1, numeric },
    { "round_up", OP_ROUND_UP, 2, 2, numeric },
    { "round_down", OP_ROUND_DOWN, 2, 2, numeric },
    { "power_of_two", OP_POWER_OF_TWO, 1, 1, numeric },
    { "percent", OP_MULTIPLY, 1, 1, percent },
    { "low", OP_LOW, 1, 1, numeric },
    { "high", OP_HIGH, 1, 1, numeric },
    { "best", OP_BEST, 1, 1, numeric },
    { "known", OP_KNOWN, 1, 1, known },
    { "first", OP_FIRST, 2, EXPR_MOST_ARGS, alike },
    { "if", OP_IF, 3, 3, choice },
    { "one_of", OP_EQUAL, 2, EXPR_MOST_ARGS, one_of },
    { "count", OP_COUNT, 2, 3, counted },
    { "moment", OP_MOMENT, 1, 1, moment },
    { "obsolete_flags", OP_OBSOLETE_FLAGS, 0, 0, obsolete },
    { 0 },
};

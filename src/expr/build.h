/* Making the nodes of an expression, with their units checked and converted. Functions that can fail return NULL. */
#ifndef GCWHY_EXPR_BUILD_H
#define GCWHY_EXPR_BUILD_H

#include "expr/expr.h"

enum { EXPR_MOST_ARGS = 16, EXPR_MOST_HEIGHT = 200 };

struct expr *expr_node(struct compiler *compiler, enum op op, struct type type, const struct expr *const *args,
                       size_t count);

/* A node that reads something of a run. */
struct expr *expr_leaf(struct compiler *compiler, enum op op, struct type type);
const struct expr *expr_constant(struct compiler *compiler, double number, struct type type);

const struct expr *expr_convert(struct compiler *compiler, const struct expr *expr, struct type type,
                                struct error *err);

/* Converts the expressions, in place, to one type. */
bool expr_unify(struct compiler *compiler, const struct expr **exprs, size_t count, struct error *err);

const struct expr *expr_binary(struct compiler *compiler, enum op op, const struct expr *left, const struct expr *right,
                               struct error *err);

/* "a time", "a size", ... */
const char *type_description(struct type type);

static inline struct type type_of_kind(enum type_kind kind)
{
    return (struct type){ .kind = (uint8_t)kind };
}

static inline bool type_is_number(struct type type)
{
    return type.kind >= TYPE_BARE;
}

/* A function that takes values. Those that take a name are the parser's. */
struct function {
    const char *name;
    enum op op;
    size_t least_args, most_args;
    const struct expr *(*build)(struct compiler *compiler, enum op op, const struct expr **args, size_t count,
                                struct error *err);
};

/* Ended by one without a name. */
extern const struct function expr_functions[];

#endif

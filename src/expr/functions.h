/* The functions that take values. Those that take a name are in names.h. */
#ifndef GCWHY_EXPR_FUNCTIONS_H
#define GCWHY_EXPR_FUNCTIONS_H

#include "expr/node.h"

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

/* The expression language of rules and gates: see docs/writing-rules.md. */
#ifndef GCWHY_EXPR_EXPR_H
#define GCWHY_EXPR_EXPR_H

#include "expr/eval.h"
#include "expr/names.h"

/* Compiles `text`, which is all or part of the item's text. Errors name the place in the item, or only the column if
 * the item is absent. NULL on failure. */
const struct expr *expr_compile(const struct scope *scope, struct item item, struct span text, struct error *err);

/* Likewise, and converts the result to the type or fails. */
const struct expr *expr_compile_as(const struct scope *scope, struct item item, struct span text, struct type type,
                                   struct error *err);

#endif

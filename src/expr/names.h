/* What the words and numbers in an expression stand for. Each function returns NULL on failure. */
#ifndef GCWHY_EXPR_NAMES_H
#define GCWHY_EXPR_NAMES_H

#include "base/suggest.h"
#include "expr/functions.h"

enum name_kind { NAME_OF_VALUE, NAME_OF_RULE, NAME_OF_FLAG_IN_FORCE };

struct scope {
    struct compiler *compiler;
    /* For rules; NULL in a gate. `find` leaves *found alone for a name that it does not know, with an error if that is
     * a rule's. It fails, with the place in the error, if the name's own expression is faulty. */
    bool (*find)(const struct scope *scope, enum name_kind kind, struct span name, const struct expr **found,
                 struct error *err);
    void (*offer)(const struct scope *scope, struct suggestion *suggestion);
    void *context;
};

/* "predicted.full_gc_count" */
const char *prediction_name(enum predicted_name prediction);
enum unit prediction_unit(enum predicted_name prediction);

/* The flag of that name, or NULL with an error that names the nearest. */
const struct flag_info *compiler_flag(struct compiler *compiler, struct span name, struct error *err);

/* Removes a number with its unit from the text. */
const struct expr *expr_take_number(struct compiler *compiler, struct span *text, struct error *err);

/* *located is set if the error already names its place, in another expression. */
const struct expr *expr_of_name(const struct scope *scope, struct span name, bool *located, struct error *err);

/* A function whose one argument is the name of a flag or a rule. */
struct naming_function;
const struct naming_function *naming_function_find(struct span name);
const struct expr *naming_function_call(const struct scope *scope, const struct naming_function *function,
                                        struct span argument, bool *located, struct error *err);

/* NULL with an error that names the nearest function of either sort. */
const struct function *function_find(struct span name, struct error *err);

#endif

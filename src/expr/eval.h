/* Evaluating expressions over bounds. A truth is 0, 1 or unknown. */
#ifndef GCWHY_EXPR_EVAL_H
#define GCWHY_EXPR_EVAL_H

#include "expr/node.h"

/* What expressions can read of one run. */
struct facts {
    const struct estimate *metrics;
    const struct estimate *baseline; /* may be NULL */
    struct jvm_target target;
    const struct jvm_flags *flags;
    bool flags_complete;
};

struct facts facts_of_run(const struct run *run, const struct estimate *metrics);

/* The value of a name, which is evaluated once. */
struct name_slot {
    struct estimate value;
    unsigned valid_in, visited_in;
};

struct evaluation {
    struct facts facts;
    struct arena *arena; /* for the slots, and text that expressions make */
    struct name_slot *slots;
    unsigned round, walk;
    const struct run *run; /* for the dates of moment(); may be NULL */
    /* What late expressions read; NULL in a gate. Increase `round` whenever their answers change. */
    struct estimate (*advised)(void *context, const struct flag_info *flag, bool as_option);
    struct estimate (*predicted)(void *context, enum predicted_name prediction);
    void *context;
};

struct evaluation evaluation_start(const struct compiler *compiler, struct facts facts, struct arena *arena);

struct estimate expr_value(struct evaluation *evaluation, const struct expr *expr);
enum answer expr_truth(struct evaluation *evaluation, const struct expr *expr);

/* The best value; NAN for an expression that is NULL. */
static inline double expr_number(struct evaluation *evaluation, const struct expr *expr)
{
    return expr != NULL ? expr_value(evaluation, expr).value : NAN;
}

/* Visits what an expression reads of a run, leaving out other rules' conditions. With `only_undecided`, visits just
 * what is unknown or an estimate and keeps the result from being exact, also in other rules. */
typedef void leaf_visitor(const struct expr *leaf, void *context);
void expr_each_leaf(struct evaluation *evaluation, const struct expr *expr, bool only_undecided, leaf_visitor *visit,
                    void *context);

#endif

/* An expression that must not be true of a run. */
#ifndef GCWHY_GATE_BUDGET_H
#define GCWHY_GATE_BUDGET_H

#include "gate/check.h"

struct budget {
    const char *text; /* printable */
    const struct expr *fails_if;
    bool optional; /* it is skipped where the input cannot supply it */
};

/* Adds its check. `baseline` has a value for each metric, or is NULL. */
void budget_judge(const struct budget *budget, const struct compiler *compiler, const struct profile *profile,
                  const struct estimate *baseline, check_list *checks, struct arena *arena);

#endif

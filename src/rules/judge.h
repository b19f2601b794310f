/* Which rules fire on the facts of a run, in what order, and under which cause. */
#ifndef GCWHY_RULES_JUDGE_H
#define GCWHY_RULES_JUDGE_H

#include "rules/merge.h"

/* Where `predicted.NAME` comes from: the model for a run, or fixed values for an example. */
struct predictor {
    void (*predict)(const struct simulator *simulator, const struct merge *merge, struct estimate *values);
    const struct simulator *simulator;
    struct estimate values[PREDICTION_COUNT]; /* given if there is no `predict` */
};

void advise_on_facts(const struct rules *rules, struct facts facts, struct predictor predictor, struct advice *advice);

#endif

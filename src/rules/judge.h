/* Which rules fire on the facts of a run, in what order, and under which cause. */
#ifndef GCWHY_RULES_JUDGE_H
#define GCWHY_RULES_JUDGE_H

#include "rules/merge.h"

/* What rules ask the model. An example has no model, and gives the `values`. */
struct predictor {
    /* Settles the merge's levers, on top of its other flags. False if the run cannot be simulated. */
    bool (*search)(const struct simulator *simulator, struct merge *merge);
    /* Fills in the values of `predicted.NAME` under the merged flags. */
    void (*predict)(const struct simulator *simulator, const struct merge *merge, struct estimate *values);
    /* Fills in those of `sized.NAME`. */
    void (*size)(const struct simulator *simulator, struct estimate *values);
    /* Fills in that of `doubled.pause_total_ms`. */
    void (*double_heap)(const struct simulator *simulator, struct estimate *values);
    const struct simulator *simulator;
    struct estimate values[PREDICTION_COUNT];
};

void advise_on_facts(const struct rules *rules, struct facts facts, struct predictor predictor, struct advice *advice);

#endif

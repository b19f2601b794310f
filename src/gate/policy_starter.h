/* The policy file that `check --init` writes. */
#ifndef GCWHY_GATE_POLICY_STARTER_H
#define GCWHY_GATE_POLICY_STARTER_H

#include "gate/policy.h"

/* What the policy must allow for, gathered from run to run. A zeroed one has seen none. */
struct starter {
    double worst[METRIC_ID_COUNT];
    size_t known_count[METRIC_ID_COUNT];
    bool findings_are_unsure, has_unjudged_fork;
    finding_list critical;
    struct arena arena;
};

void starter_add_run(struct starter *starter, const struct profile *run);
void starter_free(struct starter *starter);

/* Adds a commented policy file that every run of the side passes with headroom. */
bool starter_write(struct text *out, const struct starter *starter, const struct side *side, int64_t warm_up_ns,
                   const string_list *ignored_ids, struct error *err);

#endif

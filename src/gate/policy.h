/* What a gate demands: from options, from a policy file, or both. See docs/gate.md. */
#ifndef GCWHY_GATE_POLICY_H
#define GCWHY_GATE_POLICY_H

#include "base/text.h"
#include "gate/budget.h"
#include "gate/comparison.h"

enum { POLICY_VERSION = 1 };

/* What leaves a gate without evidence, unless the user says that it is meant. */
enum acceptance { ACCEPT_NO_EXIT, ACCEPT_LESS_WORK, ACCEPT_UNJUDGED_FORK, ACCEPTANCE_COUNT };

/* The words for them, which also name their checks: in that order, and ended by NULL. */
extern const char *const acceptance_names[];

/* A zeroed one demands nothing. */
struct policy {
    struct compiler compiler;
    ARRAY(struct budget) budgets;
    bool has_fail_on;
    enum severity fail_on;
    int64_t warm_up_ns;
    phrase_list ignored_ids;
    bool accepts[ACCEPTANCE_COUNT];
    bool has_comparison; /* it asks for the default comparison, whatever its budgets read */
    struct comparison_options comparison;
};

bool policy_read(struct policy *policy, const char *path, struct error *err);
bool policy_add_budget(struct policy *policy, const char *expression, struct error *err);
bool policy_accept(struct policy *policy, const char *name, struct error *err);
void policy_free(struct policy *policy);

#endif

/* What a gate demands: from options, from a policy file, or both. See docs/ci.md. */
#ifndef GCWHY_GATE_POLICY_H
#define GCWHY_GATE_POLICY_H

#include "base/text.h"
#include "gate/comparison.h"

enum { POLICY_VERSION = 1 };

struct budget {
    const char *text; /* printable */
    const struct expr *fails_if;
    bool optional; /* it is skipped where the input cannot supply it */
};

/* A zeroed one demands nothing. */
struct policy {
    struct compiler compiler;
    ARRAY(struct budget) budgets;
    bool has_fail_on;
    enum severity fail_on;
    int64_t warm_up_ns;
    phrase_list ignored_ids;
    bool has_comparison; /* it asks for the default comparison, whatever its budgets read */
    struct comparison_options comparison;
};

bool policy_read(struct policy *policy, const char *path, struct error *err);
bool policy_add_budget(struct policy *policy, const char *expression, struct error *err);
void policy_free(struct policy *policy);

/* Adds a commented policy file that every run of the side passes with headroom. */
bool policy_write_starter(struct text *out, const struct side *side, int64_t warm_up_ns, const string_list *ignored_ids,
                          struct error *err);

#endif

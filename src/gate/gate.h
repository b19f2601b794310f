/* Judging runs by a policy and against baselines. What cannot be judged never passes. */
#ifndef GCWHY_GATE_GATE_H
#define GCWHY_GATE_GATE_H

#include "gate/policy.h"

/* The checks on one run, or on all runs pooled. */
struct gate_subject {
    const char *name;
    bool pooled;
    enum check_result result;
    check_list checks;
};

/* Start with `{ .policy = ... }`, add each run as it passes, and finish. It borrows from the policy and the sides. Its
 * strings are printable. */
struct gate {
    const struct policy *policy;
    bool has_baseline;
    enum check_result result; /* never CHECK_SKIPPED */
    size_t counts[CHECK_RESULT_COUNT];
    ARRAY(struct gate_subject) subjects;
    struct comparison comparison; /* zeroed without a baseline */
    struct arena arena;
};

/* Judges a run by itself. The gate keeps only the checks. */
void gate_add_run(struct gate *gate, const struct profile *run);

struct gate_inputs {
    const struct side *current, *baselines; /* the second is an array */
    size_t baseline_count;
    const string_list *failures, *lost_logs; /* see struct load_report */
};

/* Judges the runs together. Fails where the inputs and the policy do not go together. Free the gate either way. */
bool gate_finish(struct gate *gate, const struct gate_inputs *inputs, struct error *err);
void gate_free(struct gate *gate);

#endif

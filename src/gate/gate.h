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

/* It borrows from the policy and the sides. Its strings are printable. */
struct gate {
    enum check_result result; /* never CHECK_SKIPPED */
    size_t counts[CHECK_RESULT_COUNT];
    ARRAY(struct gate_subject) subjects;
    phrase_list notes;
    struct comparison comparison;
    struct arena arena;
};

struct gate_inputs {
    const struct side *current, *baselines; /* pooled; the second is an array */
    size_t baseline_count;
    const string_list *failures; /* sentences about files that could not be read */
};

/* Fails where the inputs and the policy do not go together. Free the gate either way. */
bool gate_judge(struct gate *gate, const struct policy *policy, const struct gate_inputs *inputs, struct error *err);
void gate_free(struct gate *gate);

#endif

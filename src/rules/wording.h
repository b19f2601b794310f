/* Filling in a rule's sentences, and saying what an undecided condition lacks. */
#ifndef GCWHY_RULES_WORDING_H
#define GCWHY_RULES_WORDING_H

#include "rules/rule.h"

/* Sets the sentences and the evidence of a finding that has its flags. */
void word_finding(struct evaluation *evaluation, const struct rule *rule, struct finding *finding);

/* The name of what a leaf reads, and the logging or option that supplies it, which may be NULL. */
struct source_of_leaf {
    const char *name, *needs;
};

struct source_of_leaf word_leaf(const struct expr *leaf);

struct unevaluated_rule word_unevaluated(struct evaluation *evaluation, const struct rule *rule);

#endif

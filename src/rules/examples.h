/* The examples that come with a rule. */
#ifndef GCWHY_RULES_EXAMPLES_H
#define GCWHY_RULES_EXAMPLES_H

#include "rules/rule.h"

/* Checks that they are well formed, without running them. */
bool examples_check(const struct rule *rule, struct error *err);

/* Runs them, adds a sentence to `failures` for each that fails or is missing, and returns how many ran. */
size_t examples_run(const struct rules *rules, const struct rule *rule, string_list *failures);

#endif

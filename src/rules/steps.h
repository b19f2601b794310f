/* Compiling the lists in a rule: choices, sentences, severities, ids and flags. */
#ifndef GCWHY_RULES_STEPS_H
#define GCWHY_RULES_STEPS_H

#include "rules/rule.h"

/* Compiles the value of one of a rule's keys that takes choices. */
bool steps_compile(const struct scope *scope, const struct rules *rules, struct rule *rule, enum rule_key key,
                   struct error *err);

/* Compiles an item that is needed before the flags are merged. An absent one gives NULL. */
bool early_expr_compile(const struct scope *scope, struct item item, struct type type, const struct expr **expr,
                        struct error *err);

#endif

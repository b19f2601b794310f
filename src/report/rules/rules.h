/* The rules themselves, as `gcwhy rules` lists and shows them. */
#ifndef GCWHY_REPORT_RULES_RULES_H
#define GCWHY_REPORT_RULES_RULES_H

#include "report/text/terminal.h"
#include "rules/rule.h"

void report_rules_text(struct terminal *terminal, const struct rules *rules);

/* These take one rule, or NULL for all. */
void report_rules_json(FILE *out, const struct rules *rules, const struct rule *only);
void report_rules_markdown(FILE *out, const struct rules *rules, const struct rule *only);

/* A rule file that holds the rule and the shared names that it uses. */
void report_rule_yaml(FILE *out, const struct rule *rule);

/* The shared thresholds and expressions that a rule uses, directly or not. The caller frees the list. */
typedef ARRAY(const struct definition *) definition_list;
definition_list rule_shared_definitions(const struct rule *rule);

#endif

/* Making one line of flags out of what the findings ask for. */
#ifndef GCWHY_RULES_MERGE_H
#define GCWHY_RULES_MERGE_H

#include "model/whatif/search.h"
#include "rules/fit.h"

/* One finding's wish for one flag. */
struct flag_request {
    const struct rule *rule; /* NULL once it is dropped */
    const struct flag_info *flag;
};

struct removal {
    const struct rule *rule;
    const char *name, *option;
    bool is_presumed; /* the log only suggests that the JVM has the flag */
};

/* Start with the first two members. */
struct merge {
    const struct rules *rules;
    struct evaluation *evaluation;
    ARRAY(struct flag_request) requests;
    ARRAY(struct removal) removals;
    setting_list settings;
    ARRAY(struct lever) levers;
    bool levers_are_settled; /* by the model; until then each has the value that its rule gave */
};

/* Takes the flags of a rule that fired. Call it in the order of rank. */
void merge_add(struct merge *merge, const struct rule *rule);

/* Forgets all but the levers, once the model has settled them, so that the rules can be added again. */
void merge_start_again(struct merge *merge);

/* Settles the values, and fills in the advice's flags, memory and notes. */
void merge_finish(struct merge *merge, struct advice *advice);

/* The final value of a flag that the rule asked for; NAN if it did not, or the flag is left out. */
double merge_advised(const struct merge *merge, const struct rule *rule, const struct flag_info *flag);

/* The option that sets the flag, in the evaluation's arena. A heap size becomes a percentage for a JVM that is sized
 * so. */
const char *merge_option(const struct merge *merge, const struct flag_info *flag, double value);

/* Fills in a finding's own flags. */
void merge_share(const struct merge *merge, const struct rule *rule, struct finding *finding);

void merge_free(struct merge *merge);

#endif

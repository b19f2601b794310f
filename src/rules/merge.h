/* Making one line of flags out of what the findings ask for. */
#ifndef GCWHY_RULES_MERGE_H
#define GCWHY_RULES_MERGE_H

#include "rules/rule.h"

/* One finding's wish for one flag. */
struct request {
    const struct rule *rule;
    const struct flag_info *flag;
};

struct removal {
    const struct rule *rule;
    const struct jvm_flag *given;
};

struct setting {
    const struct flag_info *flag;
    const struct rule *rule; /* whose value won */
    double in_force;         /* NAN if it is not known, or a fuse is not set */
    double wanted, at_least;
    double value; /* NAN once it is left out */
    bool needs_memory;
};

/* Start with the first two members. */
struct merge {
    const struct rules *rules;
    struct evaluation *evaluation;
    ARRAY(struct request) requests;
    ARRAY(struct removal) removals;
    ARRAY(struct setting) settings;
};

/* Takes the flags of a rule that fired. Call it in the order of rank. */
void merge_add(struct merge *merge, const struct rule *rule);

/* Settles the values, and fills in the advice's flags, memory and notes. */
void merge_finish(struct merge *merge, struct advice *advice);

/* The final value of a flag that the rule asked for; NAN if it did not, or the flag is left out. */
double merge_advised(const struct merge *merge, const struct rule *rule, const struct flag_info *flag);

/* Fills in a finding's own flags. */
void merge_share(const struct merge *merge, const struct rule *rule, struct finding *finding);

void merge_free(struct merge *merge);

/* Steps of merge_finish(), in fit.c and predict.c. */

/* Cuts or leaves out the settings that take memory until they fit the limit. */
void merge_fit(struct merge *merge, struct advice *advice);

/* Works out the memory that the final settings add. */
void merge_count_memory(struct merge *merge, struct advice *advice);

/* What the model predicts under the final settings. */
void merge_predict(const struct merge *merge, const struct replay *replay, struct estimate *predictions);

#endif

/* Keeping the recommended flags within the memory that there is. */
#ifndef GCWHY_RULES_FIT_H
#define GCWHY_RULES_FIT_H

#include "rules/rule.h"

/* A flag on the line, as the merge settles it. */
struct setting {
    const struct flag_info *flag;
    const struct rule *rule; /* whose value won */
    double in_force;         /* NAN if it is not known, or a fuse is not set */
    double wanted, at_least;
    double value; /* NAN once it is left out */
    bool needs_memory;
    bool is_lever; /* only levers asked for it */
};

typedef ARRAY(struct setting) setting_list;

/* The settings, and the memory that the JVM takes today; any figure may be NAN. */
struct memory_plan {
    setting_list *settings;
    double figures[FIT_COUNT];
};

/* Cuts or leaves out the settings that take memory until they fit the advice's limit. */
void fit_to_limit(const struct memory_plan *plan, struct advice *advice);

/* Works out the memory that the final settings add. */
void fit_count_memory(const struct memory_plan *plan, struct advice *advice);

#endif

/* What the rules find in a run, and the one set of flags that follows. */
#ifndef GCWHY_ADVISE_ADVICE_H
#define GCWHY_ADVISE_ADVICE_H

#include "metrics/metrics.h"

/* Loaded rules. Threads may share them. */
struct rules;

/* The built-in rules, extended or overridden by those in the folders, without the ignored ids. NULL on failure. */
struct rules *rules_load(const string_list *folders, const string_list *ignored_ids, struct error *err);
void rules_free(struct rules *rules);

struct advice {
    int placeholder;
};

void advise(const struct rules *rules, const struct replay *replay, const struct metric_value *metrics,
            struct advice *advice);
void advice_free(struct advice *advice);

#endif

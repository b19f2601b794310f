/* One execution of a test against earlier ones: what `compare` shows, and what `check --baseline` judges.
 * docs/gate.md gives the method. */
#ifndef GCWHY_GATE_COMPARISON_H
#define GCWHY_GATE_COMPARISON_H

#include "gate/regression.h"

/* A line of the side-by-side table. */
struct comparison_row {
    size_t metric;     /* the values are in `before_values` and `after->pooled.metrics` */
    const char *title; /* "Pause time" */
    double change_pct; /* NAN if either side is unknown, or it was 0 before */
    enum { TREND_NONE, TREND_BETTER, TREND_WORSE } trend; /* only where the change is beyond the noise allowed for */
};

/* It borrows from the sides. Its strings are printable. */
struct comparison {
    const struct side *before, *after; /* `before` is an array: one for each repetition */
    size_t before_count;
    struct estimate before_values[METRIC_ID_COUNT]; /* the medians, with totals scaled to the work of `after` */
    phrase_list notes;                              /* sentences: another JDK, collector or heap; pooling; scaling */
    check_list checks;                              /* the default comparison */
    ARRAY(struct comparison_row) rows;              /* metrics that at least one side knows */
    ARRAY(const struct profile_finding *) appeared, gone, stayed; /* those that stayed are as `after` has them */
    finding_list
        new_critical; /* critical in `after` and in no repetition, unless the load on the machine explains that */
    const char *no_exit, *less_work; /* see pairing.h */
    struct arena arena;
};

/* Fails if a side has no span to scale by. Free the comparison either way. */
bool comparison_make(struct comparison *comparison, const struct side *before, size_t before_count,
                     const struct side *after, const struct comparison_options *options, struct error *err);
void comparison_free(struct comparison *comparison);

#endif

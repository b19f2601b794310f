/* Whether a difference between two sides is more than noise. */
#ifndef GCWHY_GATE_REGRESSION_H
#define GCWHY_GATE_REGRESSION_H

#include "gate/comparison.h"

/* One side's repetitions, each with the factor that scales its totals to the work of the other side. */
struct reference_run {
    const struct profile *profile;
    double scale;
};

struct references {
    const struct reference_run *runs;
    size_t count;
};

/* The median over the repetitions; unknown if any of them lacks the metric. */
struct estimate references_median(struct references references, size_t metric);

/* Adds a check for each aspect that is not turned off. */
void regression_judge(struct references before, const struct profile *after, const struct comparison_options *options,
                      check_list *checks, struct arena *arena);

#endif

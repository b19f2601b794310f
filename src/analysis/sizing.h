/* Joins the simulator to the rest of an analysis: to the metrics, the rules' findings and the user's goals. */
#ifndef GCWHY_ANALYSIS_SIZING_H
#define GCWHY_ANALYSIS_SIZING_H

#include "analysis/analysis.h"
#include "expr/node.h"

enum metric_id figure_metric(enum figure figure);

/* Expressions over predicted metrics, which a size must make true. A zeroed one has none. */
struct goals {
    struct compiler compiler;
    ARRAY(const struct expr *) list;
    string_list texts; /* printable */
};

bool goals_add(struct goals *goals, const char *expression, struct error *err);
void goals_free(struct goals *goals);

/* Sets the analysis's `size`, without its curve. `memory_limit_bytes` may be NAN. Metaspace gets the flags that the
 * rules recommend for it. `goals` is NULL for a diagnosis, whose size is the advised heap if that is larger than
 * today's. */
void sizing_find(struct analysis *analysis, const struct goals *goals, double memory_limit_bytes);

/* Adds the curve to a copy of the analysis's size, or to that itself. */
void sizing_add_curve(const struct analysis *analysis, struct size *size);

/* Replaces the advice's flags by those of the size. */
void sizing_recommend(struct analysis *analysis);

#endif

/* The whole job for each run of the inputs: load, replay, measure, advise. Reports start from here. */
#ifndef GCWHY_ANALYSIS_ANALYSIS_H
#define GCWHY_ANALYSIS_ANALYSIS_H

#include "load/load.h"
#include "rules/advice.h"

struct analysis {
    size_t index, run_count; /* its place among the runs of the inputs, from 0 */
    struct run *run;
    struct replay replay;
    struct trouble trouble;
    struct estimate *metrics; /* in the order of the metric table */
    struct simulator *simulator;
    struct advice advice;
    struct size size; /* without its curve */
};

/* The last step that an analysis takes; the members for later ones stay zeroed. A report that shows less can spare the
 * simulations behind the advice and the size. */
enum analysis_depth {
    ANALYSIS_WITH_SIZE,
    ANALYSIS_WITH_ADVICE, /* the caller may still find the size, for the runs whose size it shows */
    ANALYSIS_WITH_SIMULATOR,
    ANALYSIS_WITH_METRICS,
};

struct analysis_options {
    struct load_options load;
    struct deployment deployment;
    const struct rules *rules;
    enum analysis_depth depth;
};

/* Gets the runs one at a time and in order, though not always on the same thread. Returning false, with *err set, stops
 * the work. The analysis is freed afterwards, which keeps a fleet's memory small. */
typedef bool analysis_visitor(struct analysis *analysis, void *context, struct error *err);

/* Analyses runs side by side. One that cannot be loaded is a failure in the report. Runs that the time range misses are
 * left out (so `index` may skip); it is an error if it misses all. */
bool analysis_each(const string_list *inputs, const struct analysis_options *options, analysis_visitor *visit,
                   void *context, struct load_report *report, struct error *err);

/* Takes ownership of the run. */
struct analysis *analysis_new(struct run *run, const struct analysis_options *options);
void analysis_free(struct analysis *analysis);

/* Steps of analysis_new(), for a caller that amends the metrics between them. The last is sizing_find(). */
struct analysis *analysis_measure(struct run *run, const struct analysis_options *options);
void analysis_advise(struct analysis *analysis, const struct analysis_options *options);

#endif

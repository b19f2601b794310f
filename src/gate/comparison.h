/* One execution of a test against earlier ones: what `compare` shows, and what `check --baseline` judges.
 * docs/comparison.md gives the method. */
#ifndef GCWHY_GATE_COMPARISON_H
#define GCWHY_GATE_COMPARISON_H

#include "gate/check.h"

enum aspect {
    ASPECT_PAUSE_TIME,
    ASPECT_MEDIAN_PAUSE,
    ASPECT_TAIL_PAUSES,
    ASPECT_COLLECTIONS,
    ASPECT_FULL_GCS,
    ASPECT_EXPLICIT_GCS,
    ASPECT_METADATA_GCS,
    ASPECT_ALLOCATION,
    ASPECT_LIVE_SET,
    ASPECT_METASPACE,
    ASPECT_STALLS,
    ASPECT_COUNT
};

/* The names of their checks, in that order and ended by NULL. */
extern const char *const aspect_names[];

/* A zeroed one compares totals, with the built-in margins. */
struct comparison_options {
    double work_ratio; /* the work of `after` over that of `before`; 0 is 1 */
    bool per_second;   /* the ratio of the spans is that of the work */
    struct {
        bool is_off, has_margin;
        double margin; /* the rise that is allowed: 0.15 */
    } aspects[ASPECT_COUNT];
};

/* A line of the side-by-side table. */
struct comparison_row {
    size_t metric;     /* the values are in `before_values` and `after->pooled->metrics` */
    const char *title; /* "Pause time" */
    double change_pct; /* NAN if either side is unknown, or it was 0 before */
    enum { TREND_NONE, TREND_BETTER, TREND_WORSE } trend; /* only where the change is beyond the noise allowed for */
};

/* It borrows from the sides, which must be pooled. Its strings are printable. */
struct comparison {
    const struct side *before, *after; /* `before` is an array: one for each repetition */
    size_t before_count;
    struct estimate before_values[METRIC_ID_COUNT]; /* the medians, with totals scaled to the work of `after` */
    phrase_list notes;                              /* sentences: another JDK, collector or heap; pooling; scaling */
    check_list checks;                              /* the default comparison */
    ARRAY(struct comparison_row) rows;              /* metrics that at least one side knows */
    ARRAY(const struct profile_finding *) appeared, gone, stayed; /* those that stayed are as `after` has them */
    struct arena arena;
};

/* Fails if a side has no span to scale by. Free the comparison either way. */
bool comparison_make(struct comparison *comparison, const struct side *before, size_t before_count,
                     const struct side *after, const struct comparison_options *options, struct error *err);
void comparison_free(struct comparison *comparison);

#endif

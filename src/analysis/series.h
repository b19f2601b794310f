/* A run's window as series for charts. A long one is thinned to the lowest and the highest point of each slice of time,
 * so that no spike disappears. */
#ifndef GCWHY_ANALYSIS_SERIES_H
#define GCWHY_ANALYSIS_SERIES_H

#include "analysis/analysis.h"

enum series_id {
    /* Bytes. */
    SERIES_HEAP_BEFORE,
    SERIES_HEAP_AFTER,
    SERIES_HEAP_SAMPLED,
    SERIES_HEAP_COMMITTED,
    SERIES_HEAP_LIMIT,
    SERIES_YOUNG_BEFORE,
    SERIES_YOUNG_AFTER,
    SERIES_OLD_BEFORE,
    SERIES_OLD_AFTER,
    SERIES_YOUNG_SAMPLED,
    SERIES_OLD_SAMPLED,
    SERIES_METASPACE_USED,
    SERIES_METASPACE_COMMITTED,
    SERIES_THRESHOLD,
    SERIES_THRESHOLD_LOW, /* these two are empty where the replay is exact */
    SERIES_THRESHOLD_HIGH,
    SERIES_THRESHOLD_ADVISED, /* under the recommended flags */
    SERIES_METASPACE_CAP,
    SERIES_HITS,
    /* Percent of committed, where jstat gives no sizes. */
    SERIES_OLD_PCT,
    SERIES_METASPACE_PCT,
    /* Milliseconds. */
    SERIES_YOUNG_PAUSES,
    SERIES_MIXED_PAUSES,
    SERIES_CYCLE_PAUSES,
    SERIES_SAMPLED_PAUSES, /* all pause time between two jstat rows */
    SERIES_STALLS,
    SERIES_DEGENERATED_GCS,
    SERIES_FULL_GCS,
    /* Bytes per second. */
    SERIES_ALLOCATION,
    SERIES_PROMOTION,
    SERIES_COUNT
};

struct point {
    double x; /* see series_x() */
    double y; /* NAN at a gap in the input */
    size_t event;
};

typedef ARRAY(struct point) point_list;

/* A point of the charts that has an explanation: one or both of the last two. */
struct mark {
    size_t event;
    const struct full_gc *explained;
    const struct metaspace_hit *hit;
};

struct run_series {
    point_list series[SERIES_COUNT];
    ARRAY(struct mark) marks; /* in time order */
    double from_x, to_x;
    struct date date_at_zero; /* the wall clock at x = 0, if there is one that kept step with the run's clock */
    bool thinned, marks_thinned;
};

/* A thinned series has two points for each slice. The result borrows from the analysis. */
void series_of(const struct analysis *analysis, size_t slices, struct run_series *series);
void series_free(struct run_series *series);

/* run_time_s(); for a run without a clock, the event's index. */
static inline double series_x(const struct run *run, size_t event_index, int64_t time_ns)
{
    return run->clock == RUN_CLOCK_NONE ? (double)event_index : run_time_s(run, time_ns);
}

#endif

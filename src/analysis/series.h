/* A run's window as a table for charts: a row for each event, between one row for each edge of the window. A long run
 * is thinned (see thinning.h), and then each row also sums up the events that were left out just before it. */
#ifndef GCWHY_ANALYSIS_SERIES_H
#define GCWHY_ANALYSIS_SERIES_H

#include "analysis/analysis.h"

/* Each column has an id, its name in the HTML page, and what it holds. */
#define SERIES_COLUMNS(X)                                                                                   \
    X(END, end, TIME)         /* see series_x() */                                                          \
    X(DURATION, duration, MS) /* of a pause, stall, cycle or gap */                                         \
    X(GC_ID, gcId, WHOLE)                                                                                   \
    X(WALL_OFFSET, wallOffset, WHOLE) /* ms from its end to what the wall clock showed in the log's zone */ \
    X(HEAP_BEFORE, heapBefore, BYTES)                                                                       \
    X(HEAP_AFTER, heapAfter, BYTES)                                                                         \
    X(HEAP_COMMITTED, heapCommitted, BYTES)                                                                 \
    X(YOUNG_BEFORE, youngBefore, BYTES)                                                                     \
    X(YOUNG_AFTER, youngAfter, BYTES)                                                                       \
    X(OLD_BEFORE, oldBefore, BYTES)                                                                         \
    X(OLD_AFTER, oldAfter, BYTES)                                                                           \
    X(METASPACE_BEFORE, metaspaceBefore, BYTES)                                                             \
    X(METASPACE_AFTER, metaspaceAfter, BYTES)                                                               \
    X(COMMITTED_BEFORE, committedBefore, BYTES) /* of metaspace */                                          \
    X(COMMITTED_AFTER, committedAfter, BYTES)                                                               \
    X(THRESHOLD, threshold, BYTES)        /* in force after it */                                           \
    X(THRESHOLD_LOW, thresholdLow, BYTES) /* these two are unknown where the replay is exact */             \
    X(THRESHOLD_HIGH, thresholdHigh, BYTES)                                                                 \
    X(HIT, hit, BYTES)          /* the level at which metaspace asked for it */                             \
    X(OLD_PCT, oldPercent, PCT) /* of committed, where jstat gives no sizes */                              \
    X(METASPACE_PCT, metaspacePercent, PCT)                                                                 \
    X(ALLOCATION, allocation, BYTES) /* a second, since the last row that has a rate */                     \
    X(PROMOTION, promotion, BYTES)                                                                          \
    X(SAMPLED_PAUSES, sampledPauses, WHOLE) /* what a jstat row's totals rose by, at least */               \
    X(SAMPLED_MS, sampledMs, MS)                                                                            \
    X(SAMPLED_FULL_GCS, sampledFullGcs, WHOLE)                                                              \
    X(SAMPLED_FULL_MS, sampledFullMs, MS)                                                                   \
    X(LEFT_OUT_EVENTS, leftOutEvents, WHOLE)                                                                \
    X(LEFT_OUT_PAUSES, leftOutPauses, WHOLE)                                                                \
    X(LEFT_OUT_MS, leftOutMs, MS)                                                                           \
    X(LEFT_OUT_LONGEST, leftOutLongest, MS)                                                                 \
    X(LEFT_OUT_FULL_GCS, leftOutFullGcs, WHOLE)                                                             \
    X(LEFT_OUT_STALLS, leftOutStalls, WHOLE)                                                                \
    X(UNSURE, unsure, WHOLE) /* 1 if there may have been more pauses since the row before */

enum series_column {
#define X(id, name, form) SERIES_##id,
    SERIES_COLUMNS(X)
#undef X
        SERIES_COLUMN_COUNT
};

/* In place of a size that the log cut to "0M". */
enum { SERIES_UNDER_1M = -1 };

struct series_row {
    const struct event *event;          /* NULL at the edges */
    const struct full_gc *explained;    /* as in struct walk_stop */
    double values[SERIES_COLUMN_COUNT]; /* NAN where they are unknown */
};

typedef void series_visitor(const struct series_row *row, void *context);

void series_each(const struct replay *replay, size_t most_pauses, series_visitor *visit, void *context);

/* run_time_s(); for a run without a clock, the event's index. */
static inline double series_x(const struct run *run, size_t event_index, int64_t time_ns)
{
    return run->clock == RUN_CLOCK_NONE ? (double)event_index : run_time_s(run, time_ns);
}

/* The whole milliseconds of such a time. A double may fall just short of a time that is whole. */
static inline double series_whole_ms(double x)
{
    return floor(x * 1000 + 1e-4);
}

#endif

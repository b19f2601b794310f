/* The table of named metrics: the one vocabulary of rules, gates, JSON, CSV and the docs. */
#ifndef GCWHY_METRICS_METRICS_H
#define GCWHY_METRICS_METRICS_H

#include "metrics/incidents.h"

/* Indexes of the table and of its values, for code that wants one metric: `values[METRIC_pause_count]`. */
enum metric_id {
#define METRIC(name, unit, needs, help) METRIC_##name,
#include "metrics/table/all.def"
#undef METRIC
    METRIC_ID_COUNT
};

/* The start floor and the early floor of the heap after GC leave out the first of this many parts of the allocation. */
enum { START_FLOOR_PARTS = 64, EARLY_FLOOR_PARTS = 8 };

struct metric {
    const char *name;
    enum unit unit;
    const char *help;
    const char *needs; /* the logging that supplies it, for a report to name when it is unknown; may be NULL */
    const char *topic; /* the heading that it is listed under */
    const char *unified_needs, *legacy_needs; /* the part of `needs` for JDK 9 and later, and for older; may be NULL */
};

/* What the user said that no log shows. NAN where nothing was said. */
struct deployment {
    double memory_bytes; /* the container's limit */
    double thread_count;
};

size_t metric_count(void);
const struct metric *metric_at(size_t index);
bool metric_find(struct span name, size_t *index);

/* What becomes of a metric as its run goes on. */
enum metric_course {
    COURSE_SUM,  /* each stretch of the run adds to it */
    COURSE_MOST, /* it is the largest that any stretch has */
    COURSE_OTHER,
};

enum metric_course metric_course(size_t index);

/* "count", "ms", "bytes/s", ... */
const char *metric_unit_id(enum unit unit);

/* The metrics over a run's window are computed in two steps, of which the first can run beside the replay. */
struct measure;
struct measure *metrics_begin(const struct run *run, const struct deployment *deployment);

/* Frees `measure`. The caller frees the result, which has metric_count() values. */
struct estimate *metrics_finish(struct measure *measure, const struct replay *replay, const struct trouble *trouble);

#endif

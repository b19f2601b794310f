/* What the running totals in jstat's rows say of pauses and collections. The meaning of a column depends on the
 * collector, and is decided here alone. */
#ifndef GCWHY_DERIVE_COUNTERS_H
#define GCWHY_DERIVE_COUNTERS_H

#include "base/estimate.h"
#include "timeline/run.h"

/* Each is defined as the metric of its name is. */
#define COUNT_FIGURES(X)    \
    X(pause_count)          \
    X(pause_total_ms)       \
    X(pause_max_ms)         \
    X(young_gc_count)       \
    X(young_pause_total_ms) \
    X(full_gc_count)        \
    X(full_gc_total_ms)     \
    X(full_gc_max_ms)

struct counts {
#define X(name) struct estimate name;
    COUNT_FIGURES(X)
#undef X
};

/* What happened between two rows, or from the start of the JVM if `earlier` is NULL. */
struct counts counters_between(const struct run *run, const struct event *earlier, const struct event *row);

/* How full the committed old generation is in a row; NAN if the row does not show it. */
double counters_old_pct(const struct run *run, const struct event *row);

#endif

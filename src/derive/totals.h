/* The one accumulator of steps, for any stretch of a run: its window, an interval of a table, a slice of a chart.
 *
 * Begin it with the stretch, add the steps that end in it, and read its figures. What the input lost in that stretch
 * widens them, and what it lost elsewhere does not. */
#ifndef GCWHY_DERIVE_TOTALS_H
#define GCWHY_DERIVE_TOTALS_H

#include "derive/step.h"

/* Events of one kind, and their durations. */
struct tally {
    int64_t count, total_ns, max_ns;
};

static inline void tally_add(struct tally *tally, int64_t duration_ns)
{
    tally->count++;
    if (__builtin_add_overflow(tally->total_ns, duration_ns, &tally->total_ns))
        tally->total_ns = INT64_MAX;
    tally->max_ns = duration_ns > tally->max_ns ? duration_ns : tally->max_ns;
}

/* The bytes that flow through the heap. It can be used alone, where only rates are wanted. A rate is the sum of the
 * bytes over the sum of their times, never a mean of rates. */
struct flows {
    double allocated_bytes, promoted_bytes, direct_bytes, copied_bytes; /* NAN until a step tells them */
    double hidden_bytes, untimed_bytes;
    int64_t elapsed_ns, allocating_ns; /* of all steps, and of those that tell what was allocated */
    bool has_holes, hides_promotion;
};

struct flows flows_begin(void);
void flows_add(struct flows *flows, const struct heap_step *step);
struct estimate flows_allocation_rate(const struct flows *flows);
struct estimate flows_promotion_rate(const struct flows *flows);

/* The metrics that any stretch has, beside those of struct counts. */
#define STRETCH_FIGURES(X)         \
    X(span_s)                      \
    X(pause_time_pct)              \
    X(concurrent_cycle_count)      \
    X(stall_count)                 \
    X(stall_total_ms)              \
    X(stall_max_ms)                \
    X(pause_user_cpu_ms)           \
    X(pause_cpu_ms)                \
    X(allocated_bytes)             \
    X(allocation_rate_bytes_per_s) \
    X(promoted_bytes)              \
    X(promotion_rate_bytes_per_s)  \
    X(large_object_bytes)          \
    X(copied_bytes)                \
    X(heap_used_peak_bytes)        \
    X(heap_after_gc_peak_bytes)    \
    X(heap_committed_peak_bytes)   \
    X(metaspace_used_peak_bytes)   \
    X(metaspace_committed_peak_bytes)

struct figures {
    struct counts counts;
#define X(name) struct estimate name;
    STRETCH_FIGURES(X)
#undef X
    struct estimate young_time_pct, young_interval_s, heap_after_gc_min_bytes;
};

struct totals {
    const struct run *run;
    struct period period;

    /* At most so many pauses are missing, which may be INFINITY: in all, and outside the gaps between files. */
    double lost_pauses, lost_in_span;
    bool lost_details, lost_time;
    bool lacks_cpu_times; /* some pause does */
    size_t first_loss;    /* those before it ended before the period */

    struct tally pauses, young, full, stalls;
    int64_t young_gcs, cycles;
    const struct event *last_pause;
    int64_t early_ns;      /* of the first pause, before the period began */
    struct counts sampled; /* the sum over jstat's rows, */
    int64_t sampled_ns;    /* and the time from the row before the first to the last */
    size_t rows;
    struct flows flows;
    double user_ms, sys_ms, after_min_bytes, after_peak_bytes;
    struct amount used_kb, committed_kb, metaspace_used_kb, metaspace_committed_kb; /* peaks */
};

struct totals totals_begin(const struct run *run, int64_t from_ns, int64_t to_ns);

/* Empties it for the stretch that follows, which spares a new search through the run's losses. */
void totals_begin_next(struct totals *totals, int64_t to_ns);

void totals_add(struct totals *totals, const struct heap_step *step);

/* Quicker, for a caller that reads only the counts and times. */
void totals_add_counts(struct totals *totals, const struct heap_step *step);

struct figures totals_figures(const struct totals *totals);

/* A count of collections or pauses in the stretch, and a sum or maximum of their durations, widened by those that were
 * lost. Unknown where the run does not show each collection. */
struct estimate totals_count(const struct totals *totals, int64_t count);
struct estimate totals_ms(const struct totals *totals, int64_t ns);

#endif

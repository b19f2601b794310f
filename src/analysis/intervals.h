/* A run's window in stretches of equal length, which start at multiples of that length on the run's time axis. An event
 * belongs to the stretch in which it ends. */
#ifndef GCWHY_ANALYSIS_INTERVALS_H
#define GCWHY_ANALYSIS_INTERVALS_H

#include "analysis/walk.h"

/* NAN where unknown: a stretch that the input does not cover has no counts, not zeros. */
struct interval {
    int64_t from_ns, to_ns; /* the first and the last are cut to the window */
    struct date date;       /* at `from_ns` */
    size_t first_event;     /* in it or after it */
    double covered_s;       /* its length less any gap in the input */
    struct counted counted;
    double pause_max_ms, pause_time_pct, cycle_count, metadata_gc_count, stall_count, stall_ms;
    double allocation_bytes_per_s, promotion_bytes_per_s;
    double heap_used_peak_bytes, heap_after_gc_min_bytes, heap_committed_peak_bytes;
    double metaspace_used_peak_bytes, metaspace_committed_peak_bytes;
};

/* 0 for a run without a clock. */
uint64_t intervals_count(const struct run *run, int64_t every_ns);

void intervals_each(const struct replay *replay, int64_t every_ns,
                    void (*visit)(const struct interval *interval, void *context), void *context);

#endif

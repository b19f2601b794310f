/* A run's window in stretches of equal length, which start at multiples of that length on the run's time axis. An event
 * belongs to the stretch in which it ends. */
#ifndef GCWHY_ANALYSIS_INTERVALS_H
#define GCWHY_ANALYSIS_INTERVALS_H

#include "derive/totals.h"
#include "model/replay.h"

struct interval {
    int64_t from_ns;    /* the first and the last are cut to the window */
    struct date date;   /* at `from_ns` */
    size_t first_event; /* in it or after it */
    struct figures figures;
    struct estimate metadata_gc_count; /* unknown unless the input names the cause of each */
};

/* 0 for a run without a clock. */
uint64_t intervals_count(const struct run *run, int64_t every_ns);

void intervals_each(const struct replay *replay, int64_t every_ns,
                    void (*visit)(const struct interval *interval, void *context), void *context);

#endif

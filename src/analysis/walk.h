/* The events of a run's window one by one, each with what the replay made of it. */
#ifndef GCWHY_ANALYSIS_WALK_H
#define GCWHY_ANALYSIS_WALK_H

#include "metrics/counters.h"
#include "model/replay.h"

struct moment {
    size_t index;
    const struct event *event;
    const struct detail *detail;
    const struct full_gc *explained; /* NULL unless it is a Full GC, a degenerated GC or a stall, or follows one */
    const struct threshold_row *threshold; /* in force after it; NULL if there is none */
    const struct metaspace_hit *hits;      /* those that belong to it */
    size_t hit_count;
    struct counted counted; /* its share of the run's totals; for a jstat row, since the row before */
    struct heap_step step;
};

/* May be copied, to go on from the same place twice. */
struct walk {
    const struct replay *replay;
    size_t next, end; /* events */
    size_t next_threshold, next_hit, next_full, next_degenerated, next_stall;
    const struct counters *counters; /* of the previous jstat row */
    struct heap_cursor heap;
};

struct walk walk_begin(const struct replay *replay);
bool walk_next(struct walk *walk, struct moment *moment);

/* Removes the next events, `count` at most, and returns a walk over them. */
struct walk walk_split(struct walk *walk, size_t count);

#endif

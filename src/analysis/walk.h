/* The events of a run's window one by one, each with what the replay made of it. */
#ifndef GCWHY_ANALYSIS_WALK_H
#define GCWHY_ANALYSIS_WALK_H

#include "derive/step.h"
#include "model/replay.h"

struct walk_stop {
    size_t index;
    const struct event *event;
    const struct detail *detail;
    const struct full_gc *explained; /* NULL unless it is a Full GC, a degenerated GC or a stall, or follows one */
    const struct threshold_row *threshold; /* in force after it; NULL if there is none */
    const struct metaspace_hit *hits;      /* those that belong to it */
    size_t hit_count;
    struct heap_step step;
};

/* May be copied, to go on from the same place twice. */
struct walk {
    const struct replay *replay;
    struct step_cursor steps;
    size_t next_threshold, next_hit, next_full, next_degenerated, next_stall;
};

struct walk walk_begin(const struct replay *replay);
bool walk_next(struct walk *walk, struct walk_stop *stop);

/* Removes the next events, `count` at most, and returns a walk over them. */
struct walk walk_split(struct walk *walk, size_t count);

#endif

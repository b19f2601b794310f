/* The metaspace threshold's rows within a run's window: all of them for machines, and a few steps for people. */
#ifndef GCWHY_ANALYSIS_STAIRCASE_H
#define GCWHY_ANALYSIS_STAIRCASE_H

#include "model/replay.h"

struct threshold_change {
    const struct threshold_row *row;
    struct amount gc_id; /* unknown for the initial row */
    int64_t time_ns;
    struct date date;
    const struct metaspace_hit
        *hit;      /* the first that this row ended; NULL if metaspace did not ask for the collection */
    double hit_ms; /* the pauses of all those hits; NAN if unknown */
};

/* Start with `{ .replay = replay }`. */
struct change_cursor {
    const struct replay *replay;
    size_t next_row, next_hit;
};

bool change_next(struct change_cursor *cursor, struct threshold_change *change);

/* A recomputation that moved the threshold or ended a hit. The small steps on failed allocations are no stairs of their
 * own, except for those after the last recomputation. */
struct stair {
    struct threshold_change change;
    struct amount from_kb;
};

enum { STAIRS_FIRST = 5, STAIRS_LAST = 2 };

struct staircase {
    struct stair stairs[STAIRS_FIRST + STAIRS_LAST]; /* the first few and the last few */
    size_t count;
    size_t omitted_count, omitted_hit_count; /* of the stairs between those */
    double omitted_ms;
    bool omitted_deduced; /* the input does not name the cause of all those hits */
    size_t hit_count;     /* stairs that ended a hit, omitted or not */
};

struct staircase staircase_of(const struct replay *replay);

#endif

/* A window's pause time divided up: by length, by cause, by phase and by reason. */
#ifndef GCWHY_ANALYSIS_BREAKDOWN_H
#define GCWHY_ANALYSIS_BREAKDOWN_H

#include "model/replay.h"

struct share {
    const char *name; /* borrowed from the run, or static */
    double count, total_ms, max_ms;
    double time_pct; /* of all pause time */
};

typedef ARRAY(struct share) share_list;

/* The pauses of at least `from_ms` and under `to_ms`, which may be INFINITY. */
struct band {
    double from_ms, to_ms;
    struct share share;
};

struct breakdown {
    ARRAY(struct band) bands; /* from the shortest pause to the longest */
    share_list causes;        /* the costliest first; a pause without a cause goes by its own name */
    share_list phases;        /* likewise; of each pause, only its PHASES_KEPT longest */
};

void breakdown_of(const struct run *run, struct breakdown *breakdown);
void breakdown_free(struct breakdown *breakdown);

struct reason_share {
    enum gc_reason reason;
    double count, total_ms; /* the time is NAN if any part of it is unknown */
    bool deduced;           /* for some of them jstat names no cause, and the model stands in */
};

struct reason_shares {
    struct reason_share items[REASON_COUNT]; /* the costliest first */
    size_t count;
};

struct reason_shares reason_shares_of(const struct replay *replay, const full_gc_list *rows);

#endif

/* Where the time that the application lost went, by what made each pause necessary. */
#ifndef GCWHY_METRICS_CAUSES_H
#define GCWHY_METRICS_CAUSES_H

#include "model/replay.h"

enum pause_cause {
    PAUSE_FOR_YOUNG,       /* eden was full */
    PAUSE_FOR_MIXED,       /* G1's mixed pauses */
    PAUSE_FOR_MARKING,     /* the pauses of a concurrent cycle */
    PAUSE_FOR_FULL_HEAP,   /* Full and degenerated GCs for lack of room, and young GCs that found none */
    PAUSE_FOR_HEAP_GROWTH, /* Full GCs that only grew the heap */
    PAUSE_FOR_METASPACE,   /* or PermGen */
    PAUSE_FOR_EXPLICIT,    /* System.gc() */
    PAUSE_FOR_TOOL,
    PAUSE_FOR_UPKEEP,      /* periodic collections, and those for the code cache */
    PAUSE_FOR_HOST,        /* the part of any pause in which the collector waited for the machine */
    PAUSE_FOR_STALL,       /* no pause: the time in which at least one thread waited for ZGC */
    PAUSE_FOR_UNEXPLAINED, /* Full GCs whose reason the input does not show */
    PAUSE_CAUSE_COUNT
};

/* "young", "heap-full", ...: its name in JSON, metrics and rules. */
const char *pause_cause_id(enum pause_cause cause);

/* The host has no count, as it only lengthens pauses that have another cause. */
struct pause_causes {
    double count[PAUSE_CAUSE_COUNT], ms[PAUSE_CAUSE_COUNT];
    enum pause_cause costliest; /* PAUSE_CAUSE_COUNT if no time was lost */
};

/* Sets `costliest` from the times. */
void pause_causes_rank(struct pause_causes *causes);

/* Of the events from `first` up to `end`, which lie in the run's window. */
struct pause_causes pause_causes_between(const struct replay *replay, size_t first, size_t end);

#endif

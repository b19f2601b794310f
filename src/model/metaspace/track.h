/* The track: what a run shows of metaspace, with the habits of each collector and input format taken out. The stages of
 * the replay, which are declared here in their order, all work on it. Private to this folder. */
#ifndef GCWHY_MODEL_METASPACE_TRACK_H
#define GCWHY_MODEL_METASPACE_TRACK_H

#include "model/metaspace/metaspace.h"

/* A hit comes when a request does not fit under the threshold, so committed metaspace is then a little below it. The
 * log does not show the request. The gap was at most 92K in 646 hits on JDK 8 to 25, and a large class can widen it. */
#define HIT_USUAL_GAP_BYTES ((double)(128 * KB))
#define HIT_LARGEST_GAP_BYTES ((double)MB)

/* Chunks that are partly empty make committed metaspace up to this many times the used. Small class loaders on JDK 8
 * reached 3.7. */
#define MAX_COMMITTED_PER_USED 4.0

/* Where nothing shows that ratio it is taken to be this, as for loaders of 20 classes or more. */
#define USUAL_COMMITTED_PER_USED 1.1

enum moment_kind {
    MOMENT_SIZE,   /* metaspace was seen */
    MOMENT_HIT,    /* it asked for a collection */
    MOMENT_UNLOAD, /* a collection unloaded what it could; the sizes are those after it */
    MOMENT_GAP,    /* part of the input is missing */
};

enum moment_flag {
    MOMENT_FULL = 1 << 0,        /* of a Full GC */
    MOMENT_OPENS_CYCLE = 1 << 1, /* a cycle that can unload classes begins here */
    MOMENT_IN_CYCLE = 1 << 2,    /* the threshold may have taken steps that left no trace */
    MOMENT_IN_MB = 1 << 3,       /* the sizes were cut to whole M */
    MOMENT_LATE = 1 << 4,        /* the sizes were read a little later, while classes were being loaded */
    /* Hits. */
    MOMENT_LAST_RESORT = 1 << 5,
    MOMENT_UNHELPED = 1 << 6,  /* its collection did not help, so a last resort followed */
    MOMENT_STEP_ONLY = 1 << 7, /* G1 paused and took a step, but could not start a cycle yet */
    MOMENT_PERHAPS = 1 << 8,   /* a collection whose cause is not known */
    MOMENT_HEAP_FULL = 1 << 9, /* and the heap would explain it too */
    /* Unloadings. */
    MOMENT_NO_RECOMPUTE = 1 << 10,
    MOMENT_PROVES_LIVE = 1 << 11,
    /* Set by the walk. */
    MOMENT_COUNTED = 1 << 12, /* a hit, named or deduced */
};

struct moment {
    int64_t work_ns; /* the time that the application has run: the run's clock less the pauses */
    uint32_t event;
    struct amount committed_kb, used_kb, class_kb; /* the last is committed too */
    union {
        float pause_ms;    /* of a hit */
        float unloaded_ns; /* of an unloading: how long before `work_ns` it began to free memory */
        float collections; /* of a gap between jstat rows: how many it hides */
    };
    float late_ns; /* from a recomputation to its MOMENT_LATE sizes, or from a hit to its jstat row */
    /* Filled in by the walk, and NAN where it has no idea: the best value of committed metaspace, and for an unloading
     * the least that it can have been and the best value just before. */
    float solved_kb, solved_low_kb, peak_kb;
    uint16_t flags; /* enum moment_flag */
    uint8_t kind;   /* enum moment_kind */
};

struct track {
    ARRAY(struct moment) moments;
    const struct traits *traits;
    bool jdk_is_sure;                          /* the input shows whether its metaspace is the elastic one */
    bool concurrent;                           /* a hit is met with a step and a cycle */
    bool from_start;                           /* nothing has moved the threshold before the first moment */
    bool out_of_metaspace, out_of_class_space; /* the OutOfMemoryErrors, by their text */
    bool allocation_failed;                    /* either of them, or the line that the JVM logs before it throws */
    bool has_last_resort;
    double peak_bytes, class_peak_bytes; /* committed; NAN if never seen */
};

/* track.c. Fills the track, and the replay's traits, sizes and obstacle. */
void track_read(const struct run *run, struct track *track, struct metaspace_replay *replay);

/* A moment's committed or used size as logged, with the width that its rounding leaves. */
struct estimate moment_size(const struct moment *moment, struct amount kb);

static inline bool moment_is(const struct moment *moment, unsigned flags)
{
    return (moment->flags & flags) != 0;
}

/* Whether the cause is a call by the application or a tool. */
static inline bool cause_is_request(unsigned cause)
{
    return cause == CAUSE_SYSTEM_GC || cause == CAUSE_DIAGNOSTIC_COMMAND || cause == CAUSE_HEAP_INSPECTION ||
           cause == CAUSE_HEAP_DUMP || cause == CAUSE_JVMTI;
}

/* A hit that the input names as one. */
static inline bool moment_is_named_hit(const struct moment *moment)
{
    return moment->kind == MOMENT_HIT && !moment_is(moment, MOMENT_PERHAPS);
}

/* hidden.c estimates committed metaspace where the input does not show it, from the moments around. */

/* A concurrent cycle takes CPU time from the application, which then loads classes at about this share of its pace.
 * Fitted on the fixtures' traces, which were recorded on two cores. */
#define IN_CYCLE_PACE 0.7

/* What follows an unloading, up to the next recomputation. Members are NULL where there is none. */
struct outlook {
    const struct moment *size; /* the first moment that shows committed metaspace */
    const struct moment *hit;  /* the first hit that the input names */
    bool still_loading;        /* metaspace went on growing after `size` */
};

/* NULL stands for the start of the track. */
struct outlook hidden_outlook(const struct track *track, const struct moment *unload);

/* How much is committed in `span_ns` of work at the pace of the solved moments up to `last`, and of the way from there
 * to `next` unless that is NULL. `last` may be NULL, and then nothing is known. */
struct estimate hidden_growth(const struct track *track, const struct moment *last, const struct moment *next,
                              double span_ns);

/* What is known of an unloading besides the moments. */
struct unloading_clues {
    const struct moment *last; /* the latest solved moment before it */
    struct outlook outlook;
    struct estimate before;    /* committed */
    double used_before_bytes;  /* NAN unless it was read in the same pause */
    double earlier_left_bytes; /* committed after the unloading before, if that freed much; otherwise NAN */
    double retained_share;     /* of what the latest unloadings freed, what stayed committed */
};

/* What the next size and the pace say that an unloading left, had all that it freed been given back. May be NAN. */
double hidden_packed_bytes(const struct track *track, const struct moment *unload, const struct unloading_clues *clues);

/* Committed metaspace after an unloading, whether logged, rounded, read late or not shown at all. */
struct estimate hidden_left(const struct track *track, const struct moment *unload,
                            const struct unloading_clues *clues);

/* walk.c. Replaces the replay's thresholds, hits, doubts and misses with those that its settings give, and solves the
 * moments. Returns the moment of the first miss and that of the recomputation before it; each may be NULL. */
struct first_miss {
    const struct moment *moment, *unload;
};

struct first_miss metaspace_walk(struct track *track, struct metaspace_replay *replay);

/* `class_bytes` is what it had committed, or NAN. */
enum answer metaspace_class_space_is_full(const struct track *track, const struct metaspace_replay *replay,
                                          double class_bytes);

/* settings.c. Sets the replay's settings from the run's flags and from what the track shows at a glance. */
void metaspace_settle(const struct run *run, const struct track *track, struct metaspace_replay *replay);

/* Walks the track. If the model misses and a flag is not known, it walks again with the value that would explain the
 * miss, and keeps that value if it does. */
void metaspace_fit(const struct run *run, struct track *track, struct metaspace_replay *replay);

/* demand.c. Fills the replay's `demand` and `unloadings` from a track that has been walked. */
void metaspace_demand_recover(const struct run *run, const struct track *track, struct metaspace_replay *replay);

#endif

/* What a run shows of metaspace, with the habits of each collector and input format taken out: the first stage of the
 * replay. Private to this folder. */
#ifndef GCWHY_MODEL_METASPACE_TRACK_H
#define GCWHY_MODEL_METASPACE_TRACK_H

#include "model/metaspace/metaspace.h"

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
    MOMENT_UNHELPED = 1 << 6,  /* a last resort followed */
    MOMENT_STEP_ONLY = 1 << 7, /* G1 paused and took a step, but could not start a cycle yet */
    MOMENT_PERHAPS = 1 << 8,   /* a collection whose cause is not known */
    MOMENT_HEAP_FULL = 1 << 9, /* and the heap would explain it too */
    /* Unloadings. */
    MOMENT_NO_RECOMPUTE = 1 << 10,
    MOMENT_PROVES_LIVE = 1 << 11,
    /* Set by the walk. */
    MOMENT_COUNTED = 1 << 12, /* it takes this one for a hit */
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
    int jdk;                                   /* whose policy applies */
    bool jdk_is_sure;                          /* or at least its generation of metaspace */
    bool concurrent;                           /* a hit is met with a step and a cycle */
    bool hits_unnamed;                         /* and nothing but the step shows it: CMS */
    bool from_start;                           /* nothing has moved the threshold before the first moment */
    bool out_of_metaspace, out_of_class_space; /* the OutOfMemoryErrors, by their text */
    bool allocation_failed;                    /* either of them, or the line that the JVM logs before it throws */
    bool has_last_resort;
    double peak_bytes, class_peak_bytes; /* committed; NAN if never seen */
};

/* Each fills the track and the replay's `sizes`, and may set its `why_not` and add to its notes. */
void track_log(const struct run *run, struct track *track, struct metaspace_replay *replay);
void track_jstat(const struct run *run, struct track *track, struct metaspace_replay *replay);

/* The JDK whose policy a run follows; `sure` is false if the input leaves the generation open. */
int track_jdk(const struct run *run, bool *sure);

/* The result is valid until the next moment is added. */
struct moment *track_add(struct track *track, enum moment_kind kind, unsigned flags, size_t event, int64_t work_ns);

/* Gives a moment the sizes from before or after a collection, and keeps the track's peaks. */
void track_set_sizes(struct track *track, struct moment *moment, const struct detail *detail, bool after);

/* Adds a MOMENT_SIZE. Of a series of equal ones, only the first and the last are kept. */
void track_add_size(struct track *track, unsigned flags, size_t event, int64_t work_ns, const struct detail *detail,
                    bool after);

/* Adds to the replay's `sizes`, if the detail has any. */
void track_list_size(struct metaspace_replay *replay, size_t event, const struct detail *detail);

/* A moment's committed or used size as logged, with the width that its rounding leaves. */
struct estimate moment_size(const struct moment *moment, struct amount kb);

static inline bool moment_is(const struct moment *moment, unsigned flags)
{
    return (moment->flags & flags) != 0;
}

/* A hit that the input names as one. */
static inline bool moment_is_named_hit(const struct moment *moment)
{
    return moment->kind == MOMENT_HIT && !moment_is(moment, MOMENT_PERHAPS);
}

#endif

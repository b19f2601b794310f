/* The metaspace threshold of a run, replayed through HotSpot's policy. docs/model.md describes the method.
 *
 * Every list covers the whole run in event order: use run_window_holds() on `event` to keep to the window. */
#ifndef GCWHY_MODEL_METASPACE_METASPACE_H
#define GCWHY_MODEL_METASPACE_METASPACE_H

#include "model/metaspace/demand.h"
#include "model/metaspace/policy.h"
#include "timeline/run.h"

enum setting_origin {
    SETTING_UNKNOWN, /* the value is NAN, though it may have bounds */
    SETTING_ASSUMED, /* the JVM's default: the input does not say, and nothing in it speaks against that */
    SETTING_DEFAULT, /* the JVM's default: the flags leave it out, or the log shows that value */
    SETTING_INFERRED,
    SETTING_OOM_REPORT,
    SETTING_HEADER,
    SETTING_USER,
};

/* A flag as it was in force, after the JVM's own adjustments. No cap is INFINITY. */
struct metaspace_setting {
    struct estimate is;
    enum setting_origin origin;
};

enum threshold_reason { THRESHOLD_INITIAL, THRESHOLD_GROW, THRESHOLD_SHRINK, THRESHOLD_HOLD, THRESHOLD_STEP };

/* Where a recomputation's committed size came from. */
enum threshold_input { INPUT_UNKNOWN, INPUT_LOGGED, INPUT_ESTIMATED, INPUT_GUESSED, INPUT_FROM_NEXT_HIT };

/* Thresholds are whole K, so amount_bytes() is exact. Any size may be unknown. */
struct threshold_row {
    uint32_t event; /* the collection that recomputed it, or that a step went with; 0 for the initial row, which belongs
                       to the start of the run and is there even if the run has no events */
    struct amount from_kb, to_kb, low_kb, high_kb;
    struct amount committed_kb; /* what went into a recomputation */
    struct amount freed_kb;     /* the used metaspace that the collection unloaded */
    uint8_t reason;             /* enum threshold_reason */
    uint8_t input;              /* enum threshold_input */
    uint8_t rule;               /* enum resize_rule */
    uint8_t shrink_pct;
    bool cannot_fall; /* whatever the input hides, the threshold was no higher before this row */
};

enum hit_kind {
    HIT_THRESHOLD,
    HIT_CAP,         /* MaxMetaspaceSize */
    HIT_CLASS_SPACE, /* CompressedClassSpaceSize */
    HIT_LIMIT,       /* one of those two, and the input does not show which */
};

enum { NO_ROW = -1 };

/* A hit is an allocation that did not fit under the threshold or a limit, with the collection that it asked for.
 * Parallel's young and full pauses are one hit. */
struct metaspace_hit {
    uint32_t event; /* the Full GC, the event that opens the cycle, or the jstat sample that follows them */
    int32_t row;    /* the recomputation that ended it, in `thresholds`; or NO_ROW */
    float pause_ms; /* all of its pauses; NAN if unknown */
    struct amount committed_kb, threshold_kb; /* when it happened */
    uint8_t kind;                             /* enum hit_kind */
    bool full;                                /* a Full GC, and not a concurrent cycle */
    bool last_resort; /* it cleared soft references: the last try before an OutOfMemoryError, and no "metadata GC" */
    bool certain;     /* the input names the cause; otherwise (jstat, CMS) the model deduced it */
    bool proven;      /* named, or deduced beyond doubt */
};

/* Collections that may have been hits, though the model's best guess is that they were not. */
struct metaspace_doubt {
    uint32_t event, count;
};

/* A committed size that was current at its event: never a stale jstat value. */
struct metaspace_size {
    uint32_t event;
    struct amount committed_kb; /* the larger of before and after */
    struct amount used_kb;      /* likewise */
};

/* A collection that can unload classes, where the input shows what it left. */
struct metaspace_unloading {
    uint32_t event;
    struct amount used_before_kb, used_after_kb, committed_before_kb, committed_after_kb;
    bool proves_live; /* what it left was reachable: false for cycles of G1 and generational collectors, which keep
                         dead young loaders, and where "after" was read later, with new classes in it */
};

/* A point at which the input contradicted the model. */
struct metaspace_miss {
    uint32_t event;
    struct estimate expected; /* the threshold */
    struct estimate seen;     /* what the input allows it to be; `high` is INFINITY unless this is a hit */
};

enum { MISSES_KEPT = 3 };

/* A flag that the JVM's OutOfMemoryError report gives another value. */
struct metaspace_conflict {
    enum metaspace_flag flag;
    double given_bytes, reported_bytes;
};

/* Why there are no thresholds. The other lists still hold. */
enum metaspace_obstacle {
    METASPACE_REPLAYED,
    METASPACE_IS_PERMGEN,
    METASPACE_NEVER_COLLECTED,
    METASPACE_CYCLES_UNCOUNTED, /* by the counters that were sampled */
    METASPACE_GCS_UNCOUNTED,
    METASPACE_SIZES_UNSAMPLED,
};

struct metaspace_replay {
    enum metaspace_obstacle obstacle;
    struct traits traits; /* of the likeliest JDK, where the input leaves that open */
    struct metaspace_setting settings[METASPACE_FLAG_COUNT];
    double given[METASPACE_FLAG_COUNT]; /* the flags before the JVM adjusted them; NAN for a default */
    struct metaspace_policy policy;     /* the best values, as they were replayed */

    ARRAY(struct threshold_row) thresholds;
    ARRAY(struct metaspace_hit) hits;
    ARRAY(struct metaspace_doubt) doubts;
    ARRAY(struct metaspace_size) sizes;
    ARRAY(struct metaspace_unloading) unloadings;
    struct metaspace_demand demand; /* for what-if */

    size_t checked_hits, miss_count;           /* hits that measured the threshold, and those that the model missed */
    struct metaspace_miss misses[MISSES_KEPT]; /* the first of those */
    ARRAY(struct metaspace_conflict) conflicts;

    /* What the replay had to assume or leave open. */
    bool collector_assumed; /* samples name none: G1 if they count cycles, else one that has no cycles */
    bool size_assumed;      /* the thresholds rest on MetaspaceSize being the default */
    bool hits_unmeasured;   /* Full GCs name metaspace, but the log shows no committed size */
};

void metaspace_replay(const struct run *run, struct metaspace_replay *replay);
void metaspace_replay_free(struct metaspace_replay *replay);

static inline size_t metaspace_disagreement_count(const struct metaspace_replay *replay)
{
    return replay->miss_count + replay->conflicts.count;
}

/* The hits in a run's window. Counts are exact where causes are logged, bounded for jstat and CMS, or unknown. */
struct metaspace_tally {
    struct estimate gc_count;            /* the metadata GCs: hits other than last resorts */
    double full_count, named_full_count; /* those that were Full GCs; and of those, the ones whose cause is named */
    double pause_ms, named_pause_ms;
    const struct metaspace_hit *first, *last; /* of the metadata GCs; NULL without any */
    double last_resort_count, full_last_resort_count;
    double at_cap_count, at_class_space_count; /* last resorts too */
};

struct metaspace_tally metaspace_tally(const struct run *run, const struct metaspace_replay *replay);

static inline struct estimate metaspace_gc_count(const struct run *run, const struct metaspace_replay *replay)
{
    return metaspace_tally(run, replay).gc_count;
}

/* The first hit of an event; NULL if it has none. */
const struct metaspace_hit *metaspace_hit_at(const struct metaspace_replay *replay, size_t event_index);

/* Names in JSON and CSV: "grow"; "threshold", "cap", "class-space", "limit"; "default", "inferred", "flags", ... */
const char *threshold_reason_id(enum threshold_reason reason);
const char *hit_kind_id(enum hit_kind kind);
const char *setting_origin_id(enum setting_origin origin);

#endif

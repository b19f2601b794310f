/* The shape of a run's heap, as its window shows it. Sizes that are unknown are NAN. */
#ifndef GCWHY_MODEL_HEAP_REPLAY_H
#define GCWHY_MODEL_HEAP_REPLAY_H

#include "derive/generations.h"
#include "model/heap/layout.h"

struct heap_replay {
    struct heap_layout layout;

    /* Committed, at the last collection or sample that gave them. `young_bytes` holds eden and both survivors. */
    double young_bytes, eden_bytes, survivor_bytes, old_bytes;
    double new_ratio, survivor_ratio; /* old / young and eden / survivor; Serial, Parallel and CMS only */

    double max_bytes;     /* -Xmx, from the flags or the log */
    double old_max_bytes; /* what old can grow to; for a collector without a fixed split, `max_bytes` */
    double committed_min_bytes, committed_peak_bytes; /* as logged, so less one survivor where there are two */
    size_t grow_count, shrink_count;                  /* changes of the committed size */
    size_t swing_count;                               /* times that it fell by a fifth and grew back by as much */

    double tenuring_mean, tenuring_min, max_tenuring; /* thresholds */
    size_t survivor_seen_count, survivor_full_count;  /* young GCs that show the survivor, and that filled it */
    double promotion_forecast_bytes;                  /* the padded average after the last young GC */
};

/* Follows a run from its first event, as the JVM's own policy did. */
struct heap_tracker {
    const struct run *run;
    struct heap_replay *replay;
    struct promotion_average promotion;
    bool promotion_whole; /* every young GC since the launch went into the average */
    double committed_bytes, high_bytes, low_bytes, tenuring_sum, tenuring_count;
    const struct event *shaped;    /* the last event that gave the generations' capacities */
    struct generations last_young; /* at the last young GC */
};

struct heap_tracker heap_tracker_start(const struct run *run, struct heap_replay *replay);
void heap_tracker_add(struct heap_tracker *tracker, const struct event *event, const struct generations *sizes);
void heap_tracker_finish(struct heap_tracker *tracker);

/* Serial logs a young GC that it did not dare to run as one that changes nothing and takes no time. */
static inline bool heap_young_gc_was_skipped(const struct event *young)
{
    return young->heap_before_kb.plus_one == young->heap_after_kb.plus_one && young->duration_ns < NS_PER_MS / 2;
}

/* The padded average as it stands; NAN until enough young GCs have been seen to know it. */
double heap_tracker_forecast_bytes(const struct heap_tracker *tracker);

#endif

/* The second stage of the replay: the threshold, driven along a track. Private to this folder. */
#ifndef GCWHY_MODEL_METASPACE_WALK_H
#define GCWHY_MODEL_METASPACE_WALK_H

#include "base/units.h"
#include "model/metaspace/track.h"

/* A hit comes when a request does not fit under the threshold, so committed metaspace is then a little below it: as a
 * rule by less than the first of these, and for a large request by up to the second. */
#define HIT_USUAL_GAP_BYTES ((double)(128 * KB))
#define HIT_LARGEST_GAP_BYTES ((double)MB)

/* Where the input contradicted the model. */
struct miss {
    const struct moment *moment;
    const struct moment *unload; /* the last recomputation before it; may be NULL */
    struct estimate expected;    /* the threshold */
    struct estimate seen;        /* what the moment allows it to be; `high` is INFINITY unless it is a hit */
};

enum { MISSES_KEPT = 3 };

struct misses {
    size_t count;
    struct miss first[MISSES_KEPT];
};

/* Replaces the replay's thresholds, hits and doubts with those that its settings give, and solves the moments. */
struct misses metaspace_walk(struct track *track, struct metaspace_replay *replay);

/* `class_bytes` is what it had committed, or NAN. */
enum answer metaspace_class_space_is_full(const struct track *track, const struct metaspace_replay *replay,
                                          double class_bytes);

/* Which limit a hit met, given what the model expected of the threshold. */
enum hit_kind metaspace_hit_kind(const struct track *track, const struct metaspace_replay *replay,
                                 const struct moment *hit, struct estimate threshold);

/* The threshold as a range, and its damping at each end. */
struct threshold_range {
    struct estimate bytes;
    int shrink_pct, low_shrink_pct, high_shrink_pct;
};

/* The policy with the best value of each flag, and with those that make the threshold least and greatest. */
struct policy_range {
    struct metaspace_policy best, low, high;
};

struct policy_range policy_range_of(const struct metaspace_replay *replay);

/* The policy's functions over ranges. The rule is that of the best value. */
enum resize_rule range_recompute(const struct policy_range *policies, struct threshold_range *threshold,
                                 struct estimate committed);
struct estimate range_step(const struct policy_range *policies, struct estimate threshold);
struct estimate range_stepped_to(const struct policy_range *policies, struct estimate threshold,
                                 struct estimate committed);

#endif

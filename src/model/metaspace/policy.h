/* How HotSpot sizes the metaspace threshold, as pure functions. Sizes are whole bytes, held in doubles.
 *
 * The threshold limits committed metaspace. MetaspaceSize is its first value and its floor, and MaxMetaspaceSize (the
 * cap) its ceiling. */
#ifndef GCWHY_MODEL_METASPACE_POLICY_H
#define GCWHY_MODEL_METASPACE_POLICY_H

#include "base/estimate.h"
#include "jvm/traits.h"

static inline double multiple_below(double bytes, double unit)
{
    return floor(bytes / unit) * unit;
}

static inline double multiple_above(double bytes, double unit)
{
    return ceil(bytes / unit) * unit;
}

enum metaspace_flag {
    METASPACE_SIZE,
    METASPACE_MAX_SIZE,
    METASPACE_CLASS_SPACE_SIZE,
    METASPACE_MIN_FREE_RATIO,
    METASPACE_MAX_FREE_RATIO,
    METASPACE_MIN_EXPANSION,
    METASPACE_MAX_EXPANSION,
    METASPACE_FLAG_COUNT
};

/* "MetaspaceSize", ... */
const char *metaspace_flag_name(enum metaspace_flag flag);

static inline bool metaspace_flag_is_ratio(enum metaspace_flag flag)
{
    return flag == METASPACE_MIN_FREE_RATIO || flag == METASPACE_MAX_FREE_RATIO;
}

/* METASPACE_FLAG_COUNT if the name is none of them. */
enum metaspace_flag metaspace_flag_named(const char *name);

/* The cap shrinks the class space: under elastic metaspace to this share of itself, and before that to what it leaves
 * after two initial chunks of 4M. */
#define CLASS_SPACE_SHARE_OF_CAP 0.8
#define BOOT_CHUNKS_BYTES ((double)(8 * MB))

struct metaspace_policy {
    double granule_bytes;               /* in which memory is committed */
    double flags[METASPACE_FLAG_COUNT]; /* as the JVM adjusts them; no cap is INFINITY */
};

/* The policy of a 64-bit server JVM that is given these flags, where NAN leaves one at its default. */
struct metaspace_policy metaspace_policy_of(const struct traits *traits, const double given[METASPACE_FLAG_COUNT]);

/* Why the JVM would not start with these flags. */
enum metaspace_refusal {
    METASPACE_ACCEPTED,
    REFUSED_MIN_FREE_RATIO,
    REFUSED_MAX_FREE_RATIO,
    REFUSED_CROSSED_RATIOS,
    REFUSED_CLASS_SPACE_SIZE,
    REFUSED_SMALL_CAP,
};

enum metaspace_refusal metaspace_policy_refusal(const struct traits *traits, const double given[METASPACE_FLAG_COUNT]);

struct threshold {
    double bytes;
    int shrink_pct; /* how much of its excess the next recomputation may remove: 0, 10, 40 or 100 */
};

/* Which branch of the policy a recomputation took. */
enum resize_rule {
    RESIZE_UNKNOWN,
    RESIZE_GROWN,
    RESIZE_GROWN_TO_CAP,
    RESIZE_GROWTH_TOO_SMALL,
    RESIZE_GROWTH_PAST_CAP, /* rounding up would pass a cap that is no multiple of the granule */
    RESIZE_AT_CAP,
    RESIZE_AT_FLOOR,
    RESIZE_IN_BAND,
    RESIZE_SHRINK_DELAYED,
    RESIZE_SHRINK_TOO_SMALL,
    RESIZE_SHRUNK,
};

/* The band in which a recomputation leaves the threshold alone. */
double metaspace_lowest_threshold(const struct metaspace_policy *policy, double committed_bytes);
double metaspace_highest_threshold(const struct metaspace_policy *policy, double committed_bytes);

/* Recomputes the threshold after a collection that left so much committed. */
enum resize_rule metaspace_recompute(const struct metaspace_policy *policy, struct threshold *threshold,
                                     double committed_bytes);

/* Raises the threshold for an allocation that failed. False if that would pass the cap. */
bool metaspace_step(const struct metaspace_policy *policy, struct threshold *threshold, double request_bytes);

/* The threshold after as many small steps as it takes to hold `committed_bytes`, or as the cap allows. */
double metaspace_stepped_to(const struct metaspace_policy *policy, double threshold_bytes, double committed_bytes);

/* How far down the JVM's ladder of remedies an allocation had to go. */
enum metaspace_rung { RUNG_COLLECTION, RUNG_STEP, RUNG_OUT_OF_MEMORY };

/* A Full GC for an allocation that hit the threshold and left so much committed, then whatever else that takes: a step,
 * a collection that clears soft references (which is taken to free nothing more), and the error. */
enum metaspace_rung metaspace_ladder(const struct metaspace_policy *policy, struct threshold *threshold,
                                     double committed_bytes, double request_bytes);

/* The threshold as a range, and its damping at each end. */
struct threshold_range {
    struct estimate bytes;
    int shrink_pct, low_shrink_pct, high_shrink_pct;
};

/* The policy with the best value of each flag, and with those that make the threshold least and greatest. */
struct policy_range {
    struct metaspace_policy best, low, high;
};

/* The functions above over ranges of their inputs. The rule is that of the best value. */
enum resize_rule range_recompute(const struct policy_range *policies, struct threshold_range *threshold,
                                 struct estimate committed);
struct estimate range_step(const struct policy_range *policies, struct estimate threshold);
struct estimate range_stepped_to(const struct policy_range *policies, struct estimate threshold,
                                 struct estimate committed);

#endif

/* The metaspace policy over ranges of its inputs. */
#include "model/metaspace/walk.h"

struct policy_range policy_range_of(const struct metaspace_replay *replay)
{
    struct policy_range range = { replay->policy, replay->policy, replay->policy };
    const double granule = replay->policy.granule_bytes;
    struct estimate size = replay->settings[METASPACE_SIZE].is, cap = replay->settings[METASPACE_MAX_SIZE].is;
    range.low.flags[METASPACE_SIZE] = floor(size.low / granule) * granule;
    range.high.flags[METASPACE_SIZE] = fmin(size.high, cap.high);
    if (replay->settings[METASPACE_MAX_SIZE].origin != SETTING_ASSUMED && cap.high - cap.low > granule) {
        range.low.flags[METASPACE_MAX_SIZE] = fmax(floor(cap.low / granule) * granule, range.low.flags[METASPACE_SIZE]);
        range.high.flags[METASPACE_MAX_SIZE] = ceil(cap.high / granule) * granule;
    }
    return range;
}

static bool is_single(const struct policy_range *policies, const struct threshold_range *threshold,
                      struct estimate committed)
{
    return estimate_is_exact(threshold->bytes) && estimate_is_exact(committed) &&
           threshold->low_shrink_pct == threshold->high_shrink_pct &&
           policies->low.flags[METASPACE_SIZE] == policies->high.flags[METASPACE_SIZE] &&
           policies->low.flags[METASPACE_MAX_SIZE] == policies->high.flags[METASPACE_MAX_SIZE];
}

/* The result rises with the threshold and with committed, except that a change under one step is skipped. So each end
 * of a range must allow for the values just inside it that are on the other side of that jump. */

/* The lowest threshold that a recomputation shrinks. */
static double first_shrunk(const struct metaspace_policy *policy, double committed, int pct)
{
    double excess = pct > 0 ? policy->flags[METASPACE_MIN_EXPANSION] * 100 / pct : INFINITY;
    return metaspace_highest_threshold(policy, committed) + excess;
}

static double low_end(const struct metaspace_policy *policy, struct estimate was, double committed, int pct)
{
    double step = policy->flags[METASPACE_MIN_EXPANSION], granule = policy->granule_bytes;
    struct threshold end = { was.low, pct };
    metaspace_recompute(policy, &end, committed);
    if (end.bytes > was.low && end.bytes - step < was.high)
        end.bytes -= step - granule;
    if (was.high >= first_shrunk(policy, committed, pct))
        end.bytes = fmin(end.bytes - (end.bytes < was.low ? granule : 0),
                         fmax(first_shrunk(policy, committed, pct) - step, end.bytes - step));
    return fmax(floor(end.bytes / granule) * granule, policy->flags[METASPACE_SIZE]);
}

static double high_end(const struct metaspace_policy *policy, struct estimate was, struct estimate committed, int pct)
{
    double step = policy->flags[METASPACE_MIN_EXPANSION], granule = policy->granule_bytes;
    double cap = policy->flags[METASPACE_MAX_SIZE], lowest = metaspace_lowest_threshold(policy, committed.high);
    if (isinf(was.high) || isinf(lowest))
        return cap;
    struct threshold end = { was.high, pct };
    if (metaspace_recompute(policy, &end, committed.high) == RESIZE_GROWTH_PAST_CAP)
        return estimate_is_exact(committed) ? end.bytes : cap;
    if (end.bytes < was.high) {
        double unshrunk = first_shrunk(policy, committed.high, pct) + granule;
        end.bytes = fmin(was.high, fmax(end.bytes + granule, was.low <= unshrunk ? unshrunk : 0));
    } else if (was.low <= lowest - step + granule) {
        end.bytes = fmax(end.bytes, lowest);
    }
    return fmin(ceil(end.bytes / granule) * granule, fmax(cap, was.high));
}

static void recompute_ends(const struct policy_range *policies, struct threshold_range *threshold,
                           struct estimate committed)
{
    double granule = policies->best.granule_bytes;
    struct estimate was = estimate_of(NAN, floor(threshold->bytes.low / granule) * granule,
                                      ceil(threshold->bytes.high / granule) * granule);
    bool may_shrink = was.high > metaspace_highest_threshold(&policies->low, committed.low);
    bool must_shrink = was.low > metaspace_highest_threshold(&policies->high, committed.high);
    threshold->bytes.low = low_end(&policies->low, was, committed.low, threshold->high_shrink_pct);
    threshold->bytes.high =
        fmax(high_end(&policies->high, was, committed, threshold->low_shrink_pct), threshold->bytes.low);
    threshold->low_shrink_pct = must_shrink ? metaspace_next_shrink_pct(threshold->low_shrink_pct) : 0;
    threshold->high_shrink_pct = may_shrink ? metaspace_next_shrink_pct(threshold->high_shrink_pct) : 0;
}

enum resize_rule range_recompute(const struct policy_range *policies, struct threshold_range *threshold,
                                 struct estimate committed)
{
    struct threshold best = { threshold->bytes.value, threshold->shrink_pct };
    bool known = !isnan(best.bytes) && !isnan(committed.value);
    enum resize_rule rule = known ? metaspace_recompute(&policies->best, &best, committed.value) : RESIZE_UNKNOWN;
    if (is_single(policies, threshold, committed)) {
        *threshold =
            (struct threshold_range){ estimate_exact(best.bytes), best.shrink_pct, best.shrink_pct, best.shrink_pct };
        return rule;
    }
    recompute_ends(policies, threshold, committed);
    threshold->shrink_pct = best.shrink_pct;
    threshold->bytes.value = known ? best.bytes : estimate_is_exact(threshold->bytes) ? threshold->bytes.low : NAN;
    threshold->bytes = estimate_tidied(threshold->bytes);
    return rule;
}

static double stepped(const struct metaspace_policy *policy, double bytes)
{
    struct threshold threshold = { bytes, 0 };
    metaspace_step(policy, &threshold, 1);
    return threshold.bytes;
}

struct estimate range_step(const struct policy_range *policies, struct estimate threshold)
{
    struct estimate after =
        estimate_of(stepped(&policies->best, threshold.value), stepped(&policies->low, threshold.low),
                    stepped(&policies->high, threshold.high));
    after.high = fmax(after.high, fmax(after.low, after.value));
    return estimate_tidied(after);
}

struct estimate range_stepped_to(const struct policy_range *policies, struct estimate threshold,
                                 struct estimate committed)
{
    struct estimate after = estimate_of(metaspace_stepped_to(&policies->best, threshold.value, committed.value),
                                        metaspace_stepped_to(&policies->low, threshold.low, committed.low),
                                        metaspace_stepped_to(&policies->high, threshold.high, committed.high));
    if (!estimate_is_exact(threshold)) {
        double step = policies->best.flags[METASPACE_MIN_EXPANSION];
        after.low = fmin(after.low, fmax(threshold.low, committed.low));
        if (committed.high > threshold.low)
            after.high = fmin(fmax(after.high, committed.high + step), policies->high.flags[METASPACE_MAX_SIZE]);
    }
    return estimate_tidied(after);
}

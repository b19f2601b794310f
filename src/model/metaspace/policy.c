#include "model/metaspace/policy.h"

static const char *const flag_names[METASPACE_FLAG_COUNT] = {
    [METASPACE_SIZE] = "MetaspaceSize",
    [METASPACE_MAX_SIZE] = "MaxMetaspaceSize",
    [METASPACE_CLASS_SPACE_SIZE] = "CompressedClassSpaceSize",
    [METASPACE_MIN_FREE_RATIO] = "MinMetaspaceFreeRatio",
    [METASPACE_MAX_FREE_RATIO] = "MaxMetaspaceFreeRatio",
    [METASPACE_MIN_EXPANSION] = "MinMetaspaceExpansion",
    [METASPACE_MAX_EXPANSION] = "MaxMetaspaceExpansion",
};

const char *metaspace_flag_name(enum metaspace_flag flag)
{
    return flag_names[flag];
}

enum metaspace_flag metaspace_flag_named(const char *name)
{
    enum metaspace_flag flag = 0;
    while (flag < METASPACE_FLAG_COUNT && strcmp(name, flag_names[flag]) != 0)
        flag++;
    return flag;
}

static double given_or_default(const struct traits *traits, const double given[METASPACE_FLAG_COUNT],
                               enum metaspace_flag flag)
{
    /* The odd sizes are 256K and 4M, scaled by 1.3 for 64-bit words. */
    const double defaults[METASPACE_FLAG_COUNT] = {
        traits->metaspace_size_bytes, INFINITY, GB, 40, 70, 340784, 5452592
    };
    return isnan(given[flag]) ? defaults[flag] : given[flag];
}

static double adjusted_class_space(const struct traits *traits, double bytes, double cap_bytes)
{
    double unit = traits->class_space_unit_bytes;
    if (!traits->elastic_metaspace)
        return fmax(multiple_below(fmin(bytes, cap_bytes - BOOT_CHUNKS_BYTES), unit), unit);
    return fmax(multiple_above(fmin(bytes, floor(cap_bytes * CLASS_SPACE_SHARE_OF_CAP)), unit), unit);
}

struct metaspace_policy metaspace_policy_of(const struct traits *traits, const double given[METASPACE_FLAG_COUNT])
{
    double granule = traits->metaspace_granule_bytes;
    struct metaspace_policy policy = { .granule_bytes = granule };
    double *flags = policy.flags;
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++)
        flags[flag] = given_or_default(traits, given, flag);

    double cap = fmax(flags[METASPACE_MAX_SIZE], granule);
    flags[METASPACE_MAX_SIZE] = cap = traits->rounds_metaspace_cap ? multiple_below(cap, granule) : cap;
    flags[METASPACE_SIZE] = fmax(multiple_below(fmin(flags[METASPACE_SIZE], cap), granule), granule);
    flags[METASPACE_CLASS_SPACE_SIZE] = adjusted_class_space(traits, flags[METASPACE_CLASS_SPACE_SIZE], cap);
    flags[METASPACE_MIN_EXPANSION] = fmax(multiple_below(flags[METASPACE_MIN_EXPANSION], granule), granule);
    flags[METASPACE_MAX_EXPANSION] = fmax(multiple_below(flags[METASPACE_MAX_EXPANSION], granule), granule);
    flags[METASPACE_MIN_FREE_RATIO] = fmin(fmax(flags[METASPACE_MIN_FREE_RATIO], 0), 99);
    flags[METASPACE_MAX_FREE_RATIO] = fmin(fmax(flags[METASPACE_MAX_FREE_RATIO], flags[METASPACE_MIN_FREE_RATIO]), 100);
    return policy;
}

enum metaspace_refusal metaspace_policy_refusal(const struct traits *traits, const double given[METASPACE_FLAG_COUNT])
{
    double min_free = given_or_default(traits, given, METASPACE_MIN_FREE_RATIO);
    double max_free = given_or_default(traits, given, METASPACE_MAX_FREE_RATIO);
    double class_space = given_or_default(traits, given, METASPACE_CLASS_SPACE_SIZE);
    if (min_free < 0 || min_free > 99)
        return REFUSED_MIN_FREE_RATIO;
    if (max_free < 0 || max_free > 100)
        return REFUSED_MAX_FREE_RATIO;
    if (min_free > max_free)
        return REFUSED_CROSSED_RATIOS;
    if (class_space < MB || class_space > traits->class_space_most_bytes)
        return REFUSED_CLASS_SPACE_SIZE;
    if (!traits->elastic_metaspace && given[METASPACE_MAX_SIZE] <= BOOT_CHUNKS_BYTES)
        return REFUSED_SMALL_CAP;
    return METASPACE_ACCEPTED;
}

/* The threshold at which `committed_bytes` leaves that share free, within the floor and the cap. */
static double threshold_leaving(const struct metaspace_policy *policy, double committed_bytes, double free_pct)
{
    double wanted = free_pct < 100 ? committed_bytes / (1.0 - free_pct / 100.0) : INFINITY;
    double cap = policy->flags[METASPACE_MAX_SIZE], least = policy->flags[METASPACE_SIZE];
    wanted = wanted < cap ? floor(wanted) : cap;
    return wanted > least ? wanted : least;
}

double metaspace_lowest_threshold(const struct metaspace_policy *policy, double committed_bytes)
{
    return threshold_leaving(policy, committed_bytes, policy->flags[METASPACE_MIN_FREE_RATIO]);
}

double metaspace_highest_threshold(const struct metaspace_policy *policy, double committed_bytes)
{
    return threshold_leaving(policy, committed_bytes, policy->flags[METASPACE_MAX_FREE_RATIO]);
}

static enum resize_rule grow(const struct metaspace_policy *policy, struct threshold *threshold, double lowest)
{
    double cap = policy->flags[METASPACE_MAX_SIZE];
    double more = multiple_above(lowest - threshold->bytes, policy->granule_bytes);
    if (more < policy->flags[METASPACE_MIN_EXPANSION])
        return lowest == cap ? RESIZE_AT_CAP : RESIZE_GROWTH_TOO_SMALL;
    if (threshold->bytes + more > cap)
        return RESIZE_GROWTH_PAST_CAP;
    threshold->bytes += more;
    return lowest == cap ? RESIZE_GROWN_TO_CAP : RESIZE_GROWN;
}

/* Shrinking is damped, so that a few calls of System.gc() in a row do not undo the growth. */
static int next_shrink_pct(int pct)
{
    return pct == 0 ? 10 : pct * 4 < 100 ? pct * 4 : 100;
}

static enum resize_rule shrink(const struct metaspace_policy *policy, struct threshold *threshold, double highest,
                               int pct)
{
    double less = multiple_below(floor((threshold->bytes - highest) / 100) * pct, policy->granule_bytes);
    threshold->shrink_pct = next_shrink_pct(pct);
    if (less < policy->flags[METASPACE_MIN_EXPANSION] || threshold->bytes - less < policy->flags[METASPACE_SIZE])
        return pct == 0 ? RESIZE_SHRINK_DELAYED : RESIZE_SHRINK_TOO_SMALL;
    threshold->bytes -= less;
    return RESIZE_SHRUNK;
}

enum resize_rule metaspace_recompute(const struct metaspace_policy *policy, struct threshold *threshold,
                                     double committed_bytes)
{
    int pct = threshold->shrink_pct;
    threshold->shrink_pct = 0;
    double lowest = metaspace_lowest_threshold(policy, committed_bytes);
    if (threshold->bytes < lowest)
        return grow(policy, threshold, lowest);
    double highest = metaspace_highest_threshold(policy, committed_bytes);
    if (threshold->bytes > highest)
        return shrink(policy, threshold, highest, pct);
    if (lowest == policy->flags[METASPACE_SIZE] && threshold->bytes == lowest)
        return RESIZE_AT_FLOOR;
    return lowest == policy->flags[METASPACE_MAX_SIZE] ? RESIZE_AT_CAP : RESIZE_IN_BAND;
}

bool metaspace_step(const struct metaspace_policy *policy, struct threshold *threshold, double request_bytes)
{
    double small = policy->flags[METASPACE_MIN_EXPANSION], big = policy->flags[METASPACE_MAX_EXPANSION];
    double request = multiple_above(request_bytes, policy->granule_bytes);
    double more = request <= small ? small : request <= big ? big : request + small;
    if (threshold->bytes + more > policy->flags[METASPACE_MAX_SIZE])
        return false;
    threshold->bytes += more;
    return true;
}

double metaspace_stepped_to(const struct metaspace_policy *policy, double threshold_bytes, double committed_bytes)
{
    if (!(committed_bytes > threshold_bytes))
        return threshold_bytes;
    double step = policy->flags[METASPACE_MIN_EXPANSION];
    double room = multiple_below(policy->flags[METASPACE_MAX_SIZE] - threshold_bytes, step);
    return threshold_bytes + fmax(fmin(multiple_above(committed_bytes - threshold_bytes, step), room), 0);
}

enum metaspace_rung metaspace_ladder(const struct metaspace_policy *policy, struct threshold *threshold,
                                     double committed_bytes, double request_bytes)
{
    double needed = committed_bytes + multiple_above(request_bytes, policy->granule_bytes);
    metaspace_recompute(policy, threshold, committed_bytes);
    if (needed <= threshold->bytes)
        return RUNG_COLLECTION;
    if (metaspace_step(policy, threshold, request_bytes) && needed <= threshold->bytes)
        return RUNG_STEP;
    metaspace_recompute(policy, threshold, committed_bytes);
    return RUNG_OUT_OF_MEMORY;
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
    return fmax(multiple_below(end.bytes, granule), policy->flags[METASPACE_SIZE]);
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
    return fmin(multiple_above(end.bytes, granule), fmax(cap, was.high));
}

static void recompute_ends(const struct policy_range *policies, struct threshold_range *threshold,
                           struct estimate committed)
{
    double granule = policies->best.granule_bytes;
    struct estimate was =
        estimate_of(NAN, multiple_below(threshold->bytes.low, granule), multiple_above(threshold->bytes.high, granule));
    bool may_shrink = was.high > metaspace_highest_threshold(&policies->low, committed.low);
    bool must_shrink = was.low > metaspace_highest_threshold(&policies->high, committed.high);
    threshold->bytes.low = low_end(&policies->low, was, committed.low, threshold->high_shrink_pct);
    threshold->bytes.high =
        fmax(high_end(&policies->high, was, committed, threshold->low_shrink_pct), threshold->bytes.low);
    threshold->low_shrink_pct = must_shrink ? next_shrink_pct(threshold->low_shrink_pct) : 0;
    threshold->high_shrink_pct = may_shrink ? next_shrink_pct(threshold->high_shrink_pct) : 0;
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

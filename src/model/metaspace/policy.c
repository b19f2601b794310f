#include "model/metaspace/policy.h"

#include <math.h>

#include "base/span.h"
#include "base/units.h"

static const char *const flag_names[METASPACE_FLAG_COUNT] = {
    [METASPACE_SIZE] = "MetaspaceSize",
    [METASPACE_MAX_SIZE] = "MaxMetaspaceSize",
    [METASPACE_CLASS_SPACE_SIZE] = "CompressedClassSpaceSize",
    [METASPACE_MIN_FREE_RATIO] = "MinMetaspaceFreeRatio",
    [METASPACE_MAX_FREE_RATIO] = "MaxMetaspaceFreeRatio",
    [METASPACE_MIN_EXPANSION] = "MinMetaspaceExpansion",
    [METASPACE_MAX_EXPANSION] = "MaxMetaspaceExpansion",
};

enum { ELASTIC_METASPACE_JDK = 16 };

/* Before elastic metaspace, the class space gets what the cap leaves after two initial chunks of 4M. */
#define BOOT_CHUNKS_BYTES ((double)(8 * MB))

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

static double round_down(double bytes, double unit)
{
    return floor(bytes / unit) * unit;
}

static double round_up(double bytes, double unit)
{
    return ceil(bytes / unit) * unit;
}

static double given_or_default(int jdk, const double given[METASPACE_FLAG_COUNT], enum metaspace_flag flag)
{
    /* The odd sizes are 16M, 256K and 4M scaled by 1.3 for 64-bit words. */
    static const double defaults[METASPACE_FLAG_COUNT] = { 21810376, INFINITY, GB, 40, 70, 340784, 5452592 };
    if (!isnan(given[flag]))
        return given[flag];
    return flag == METASPACE_SIZE && jdk > ELASTIC_METASPACE_JDK ? 21 * MB : defaults[flag];
}

static double adjusted_class_space(int jdk, double bytes, double cap_bytes)
{
    if (jdk < ELASTIC_METASPACE_JDK)
        return fmax(round_down(fmin(bytes, cap_bytes - BOOT_CHUNKS_BYTES), 4 * KB), 4 * KB);
    double root_chunk_bytes = (double)(jdk == ELASTIC_METASPACE_JDK ? 4 * MB : 16 * MB);
    return fmax(round_up(fmin(bytes, floor(cap_bytes * 0.8)), root_chunk_bytes), root_chunk_bytes);
}

struct metaspace_policy metaspace_policy_of(int jdk, const double given[METASPACE_FLAG_COUNT])
{
    double granule = (double)(jdk < ELASTIC_METASPACE_JDK ? 4 * KB : 64 * KB);
    struct metaspace_policy policy = { .jdk = jdk, .granule_bytes = granule };
    double *flags = policy.flags;
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++)
        flags[flag] = given_or_default(jdk, given, flag);

    double cap = fmax(flags[METASPACE_MAX_SIZE], granule);
    flags[METASPACE_MAX_SIZE] = cap = jdk <= ELASTIC_METASPACE_JDK ? round_down(cap, granule) : cap;
    flags[METASPACE_SIZE] = fmax(round_down(fmin(flags[METASPACE_SIZE], cap), granule), granule);
    flags[METASPACE_CLASS_SPACE_SIZE] = adjusted_class_space(jdk, flags[METASPACE_CLASS_SPACE_SIZE], cap);
    flags[METASPACE_MIN_EXPANSION] = fmax(round_down(flags[METASPACE_MIN_EXPANSION], granule), granule);
    flags[METASPACE_MAX_EXPANSION] = fmax(round_down(flags[METASPACE_MAX_EXPANSION], granule), granule);
    flags[METASPACE_MIN_FREE_RATIO] = fmin(fmax(flags[METASPACE_MIN_FREE_RATIO], 0), 99);
    flags[METASPACE_MAX_FREE_RATIO] = fmin(fmax(flags[METASPACE_MAX_FREE_RATIO], flags[METASPACE_MIN_FREE_RATIO]), 100);
    return policy;
}

const char *metaspace_policy_refusal(int jdk, const double given[METASPACE_FLAG_COUNT])
{
    double min_free = given_or_default(jdk, given, METASPACE_MIN_FREE_RATIO);
    double max_free = given_or_default(jdk, given, METASPACE_MAX_FREE_RATIO);
    double class_space = given_or_default(jdk, given, METASPACE_CLASS_SPACE_SIZE);
    if (min_free < 0 || min_free > 99)
        return "MinMetaspaceFreeRatio must be from 0 to 99";
    if (max_free < 0 || max_free > 100)
        return "MaxMetaspaceFreeRatio must be from 0 to 100";
    if (min_free > max_free)
        return "MinMetaspaceFreeRatio must not exceed MaxMetaspaceFreeRatio";
    if (class_space < MB || class_space > (double)(jdk < 25 ? 3 * GB : 4 * GB))
        return jdk < 25 ? "CompressedClassSpaceSize must be from 1m to 3g"
                        : "CompressedClassSpaceSize must be from 1m to 4g";
    if (jdk < ELASTIC_METASPACE_JDK && given[METASPACE_MAX_SIZE] <= BOOT_CHUNKS_BYTES)
        return "MaxMetaspaceSize must be above 8m";
    return NULL;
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
    double more = round_up(lowest - threshold->bytes, policy->granule_bytes);
    if (more < policy->flags[METASPACE_MIN_EXPANSION])
        return lowest == cap ? RESIZE_AT_CAP : RESIZE_GROWTH_TOO_SMALL;
    if (threshold->bytes + more > cap)
        return RESIZE_GROWTH_PAST_CAP;
    threshold->bytes += more;
    return lowest == cap ? RESIZE_GROWN_TO_CAP : RESIZE_GROWN;
}

int metaspace_next_shrink_pct(int pct)
{
    return pct == 0 ? 10 : pct * 4 < 100 ? pct * 4 : 100;
}

static enum resize_rule shrink(const struct metaspace_policy *policy, struct threshold *threshold, double highest,
                               int pct)
{
    double less = round_down(floor((threshold->bytes - highest) / 100) * pct, policy->granule_bytes);
    threshold->shrink_pct = metaspace_next_shrink_pct(pct);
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
    double request = round_up(request_bytes, policy->granule_bytes);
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
    double room = round_down(policy->flags[METASPACE_MAX_SIZE] - threshold_bytes, step);
    return threshold_bytes + fmax(fmin(round_up(committed_bytes - threshold_bytes, step), room), 0);
}

enum metaspace_rung metaspace_ladder(const struct metaspace_policy *policy, struct threshold *threshold,
                                     double committed_bytes, double request_bytes)
{
    double needed = committed_bytes + round_up(request_bytes, policy->granule_bytes);
    metaspace_recompute(policy, threshold, committed_bytes);
    if (needed <= threshold->bytes)
        return RUNG_COLLECTION;
    if (metaspace_step(policy, threshold, request_bytes) && needed <= threshold->bytes)
        return RUNG_STEP;
    metaspace_recompute(policy, threshold, committed_bytes);
    return RUNG_OUT_OF_MEMORY;
}

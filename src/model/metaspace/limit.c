/* Which limit a hit met: the log gives one cause for the threshold, the cap and the class space. */
#include "model/metaspace/walk.h"

/* The class space counts as full from this share on, as some of its last chunks are never committed. */
#define FULL_CLASS_SPACE_SHARE 0.85

enum answer metaspace_class_space_is_full(const struct track *track, const struct metaspace_replay *replay,
                                          double class_bytes)
{
    double full_bytes = FULL_CLASS_SPACE_SHARE * replay->policy.flags[METASPACE_CLASS_SPACE_SIZE];
    bool size_known = replay->settings[METASPACE_CLASS_SPACE_SIZE].origin != SETTING_ASSUMED;
    if (size_known && !isnan(class_bytes))
        return class_bytes >= full_bytes ? ANSWER_YES : ANSWER_NO;
    if (track->out_of_class_space)
        return ANSWER_YES;
    if ((size_known && track->peak_bytes < full_bytes) || (track->out_of_metaspace && track->jdk >= 16))
        return ANSWER_NO;
    return ANSWER_UNKNOWN;
}

enum hit_kind metaspace_hit_kind(const struct track *track, const struct metaspace_replay *replay,
                                 const struct moment *hit, struct estimate threshold)
{
    const struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    double bytes = amount_known(hit->committed_kb) ? amount_bytes(hit->committed_kb) : threshold.low;
    double room_bytes = replay->policy.flags[METASPACE_MIN_EXPANSION] + HIT_USUAL_GAP_BYTES;
    bool in_vain = moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED);
    bool at_cap = bytes + (in_vain ? HIT_LARGEST_GAP_BYTES : room_bytes) > cap->is.value;
    if (at_cap && (amount_known(hit->committed_kb) || !in_vain))
        return HIT_CAP;
    bool early = bytes + HIT_LARGEST_GAP_BYTES < threshold.low;
    bool forced = track->concurrent && moment_is(hit, MOMENT_FULL);
    bool class_at_peak =
        track->concurrent &&
        (track->has_last_resort || track->class_peak_bytes > 0.97 * replay->policy.flags[METASPACE_CLASS_SPACE_SIZE]) &&
        amount_bytes(hit->class_kb) >= track->class_peak_bytes;
    if (!in_vain && !early && !forced && !class_at_peak)
        return HIT_THRESHOLD;
    double class_bytes = amount_known(hit->class_kb) ? amount_bytes(hit->class_kb) : track->class_peak_bytes;
    enum answer class_full = metaspace_class_space_is_full(track, replay, class_bytes);
    bool no_cap = cap->origin == SETTING_DEFAULT;
    if (class_full == ANSWER_YES || (in_vain && no_cap && class_full == ANSWER_UNKNOWN))
        return HIT_CLASS_SPACE;
    if (!in_vain || no_cap || (amount_known(hit->committed_kb) && class_full == ANSWER_NO))
        return forced && isfinite(cap->is.value) && !amount_known(hit->committed_kb) ? HIT_CAP : HIT_THRESHOLD;
    bool clamped =
        isfinite(cap->is.value) && isnan(replay->given[METASPACE_CLASS_SPACE_SIZE]) && cap->is.value > 32 * MB;
    return class_full == ANSWER_NO || clamped ? HIT_CAP : HIT_LIMIT;
}

/* Flags that only show in the misses of a replay that assumed their defaults. */
#include "model/metaspace_settings.h"

/* Each of these sets the value of one flag that would explain a miss, and is false if it has none to offer. */
typedef bool explainer(const struct run *run, const struct track *track, const struct miss *miss,
                       struct metaspace_replay *replay);

static bool explain_by_size(const struct run *run, const struct track *track, const struct miss *miss,
                            struct metaspace_replay *replay)
{
    (void)run;
    if (replay->settings[METASPACE_SIZE].origin != SETTING_ASSUMED)
        return false;
    struct estimate seen = miss->seen;
    /* The threshold was higher than expected: its floor is then what the next hit shows, or what the JVM went on to
     * commit if there is none. jstat shows the size after that hit, which is a round number if it was the floor. */
    const struct moment *end = track->moments.items + track->moments.count;
    for (const struct moment *moment = miss->moment; isinf(seen.high) && moment < end; moment++) {
        double bytes = amount_bytes(moment->committed_kb);
        bool sampled_hit =
            moment->kind == MOMENT_UNLOAD && moment > track->moments.items && moment[-1].kind == MOMENT_HIT;
        bool is_round = !isnan(setting_roundest(bytes, bytes + HIT_USUAL_GAP_BYTES, NAN));
        if (moment_is_named_hit(moment) ? !isnan(bytes) : sampled_hit && bytes >= seen.low && is_round)
            seen = setting_first_threshold(moment);
        else if (moment->kind == MOMENT_UNLOAD)
            break;
        else
            seen.low = fmax(seen.low, bytes);
    }
    setting_infer_size(replay, seen);
    return true;
}

static bool explain_by_cap(const struct run *run, const struct track *track, const struct miss *miss,
                           struct metaspace_replay *replay)
{
    return setting_cap_is_open(replay) && miss->seen.high < miss->expected.low &&
           miss->seen.high >= track->peak_bytes && setting_infer_cap(run, track, replay, track->peak_bytes);
}

static bool explain_by_ratio(const struct run *run, const struct track *track, const struct miss *miss,
                             struct metaspace_replay *replay)
{
    (void)run, (void)track;
    if (!setting_is_open(&replay->settings[METASPACE_MIN_FREE_RATIO]) || miss->unload == NULL)
        return false;
    double pct = round(100 * (1 - amount_bytes(miss->unload->committed_kb) / miss->seen.value));
    if (!(pct >= 0 && pct < 100))
        return false;
    setting_set(replay, METASPACE_MIN_FREE_RATIO, estimate_exact(pct), SETTING_INFERRED);
    return true;
}

/* The flags of a replay, to go back to. */
struct guess {
    struct metaspace_setting settings[METASPACE_FLAG_COUNT];
    double given[METASPACE_FLAG_COUNT];
};

static struct guess guess_of(const struct metaspace_replay *replay)
{
    struct guess guess;
    memcpy(guess.settings, replay->settings, sizeof guess.settings);
    memcpy(guess.given, replay->given, sizeof guess.given);
    return guess;
}

static void go_back(struct metaspace_replay *replay, const struct guess *guess)
{
    memcpy(replay->settings, guess->settings, sizeof guess->settings);
    memcpy(replay->given, guess->given, sizeof guess->given);
    settings_adjust(replay);
}

struct misses metaspace_fit(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    static explainer *const explainers[] = { explain_by_cap, explain_by_size, explain_by_ratio };
    struct misses misses = metaspace_walk(track, replay);
    bool stale = false;
    for (size_t i = 0; i < COUNT_OF(explainers) && misses.count > 0; i++) {
        struct guess before = guess_of(replay);
        if (!explainers[i](run, track, &misses.first[0], replay))
            continue;
        struct misses again = metaspace_walk(track, replay);
        stale = again.count > misses.count / 10;
        if (stale)
            go_back(replay, &before);
        else
            misses = again;
    }
    return stale ? metaspace_walk(track, replay) : misses;
}

/* Flags that only show in the misses of a replay that assumed their defaults. */
#include "model/metaspace/settings.h"

#define FAR_MISS 1.03
enum { ROUND_RATIO_PCT = 5 };

/* Each of these sets the value of one flag that would explain a miss, and is false if it has none to offer. */
typedef bool explainer(const struct run *run, const struct track *track, const struct miss *miss,
                       struct metaspace_replay *replay);

/* What a moment says of the threshold if it shows a hit, or else unknown. jstat and ZGC show only the size after one.
 */
static struct estimate threshold_hit_at(const struct track *track, const struct moment *moment)
{
    double bytes = amount_bytes(moment->committed_kb);
    if (moment_is_named_hit(moment))
        return setting_first_threshold(moment);
    if (moment->kind == MOMENT_HIT || moment == track->moments.items || moment[-1].kind != MOMENT_HIT ||
        (moment->kind != MOMENT_UNLOAD && !moment_is(moment, MOMENT_IN_MB)))
        return estimate_unknown();
    if (moment_is(moment, MOMENT_IN_MB))
        return estimate_of(bytes * 0.97, bytes * 0.85, bytes + MB);
    bool is_round = !isnan(setting_roundest(bytes, bytes + HIT_USUAL_GAP_BYTES, NAN));
    return is_round ? setting_first_threshold(moment) : estimate_unknown();
}

/* The threshold was higher than expected. MetaspaceSize is then what the first hit shows, unless growth can have taken
 * the threshold there; without a hit it is only known to be above the miss. */
static bool explain_by_size(const struct run *run, const struct track *track, const struct miss *miss,
                            struct metaspace_replay *replay)
{
    (void)run;
    if (replay->settings[METASPACE_SIZE].origin != SETTING_ASSUMED)
        return false;
    struct estimate seen = miss->seen;
    double grown_bytes = 0; /* the most that recomputations alone make of the threshold */
    array_each (moment, &track->moments) {
        struct estimate hit = threshold_hit_at(track, moment);
        double bytes = amount_bytes(moment->committed_kb);
        if (moment_is_named_hit(moment) && isnan(bytes) && moment + 1 < miss->moment)
            return false; /* ZGC had a hit at a threshold that fitted the default */
        if (moment >= miss->moment && isinf(seen.high) && hit.high >= seen.low) {
            seen = grown_bytes < hit.low ? hit : estimate_of(hit.value, seen.low, hit.high);
            break;
        }
        if (moment > miss->moment && moment[-1].kind == MOMENT_HIT && moment_is_named_hit(&moment[-1]))
            break;
        if (moment >= miss->moment && isinf(seen.high) && bytes > grown_bytes && !moment_is(moment, MOMENT_IN_CYCLE))
            seen.low = fmax(seen.low, bytes);
        if (moment->kind == MOMENT_UNLOAD)
            grown_bytes =
                fmax(grown_bytes, metaspace_lowest_threshold(&replay->policy, isnan(bytes) ? INFINITY : bytes));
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

/* Some ratio explains any one miss, and where cycles hide their sizes nothing else can contradict it. So there it takes
 * a miss that hidden steps cannot have caused, and a ratio that someone would set. */
static bool explain_by_ratio(const struct run *run, const struct track *track, const struct miss *miss,
                             struct metaspace_replay *replay)
{
    (void)run;
    if (!setting_is_open(&replay->settings[METASPACE_MIN_FREE_RATIO]) || miss->unload == NULL)
        return false;
    double pct = round(100 * (1 - amount_bytes(miss->unload->committed_kb) / miss->seen.value));
    bool is_far = miss->seen.value > miss->expected.high * FAR_MISS || miss->seen.value < miss->expected.low / FAR_MISS;
    if (!(pct >= 0 && pct < 100) || (track->concurrent && (!is_far || fmod(pct, ROUND_RATIO_PCT) != 0)))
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

/* Until a hit shows the threshold, any higher MetaspaceSize would have left the same input. A hit without a size
 * shows it only as long as the model fits. */
static void allow_for_larger_size(struct metaspace_replay *replay, const struct misses *misses)
{
    struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    if (size->origin != SETTING_ASSUMED)
        return;
    struct amount most_kb = { 0 };
    size_t rows = replay->thresholds.count;
    if (replay->hits.count > 0 && (replay->checked_hits > 0 || misses->count == 0)) {
        for (rows = 1;
             rows < replay->thresholds.count && replay->thresholds.items[rows].event < replay->hits.items[0].event;)
            rows++;
        most_kb = replay->thresholds.items[rows - 1].high_kb;
    }
    size->is.high = amount_known(most_kb) ? fmax(amount_bytes(most_kb), size->is.high) : INFINITY;
    for (size_t i = 0; i < rows; i++) {
        struct amount *high_kb = &replay->thresholds.items[i].high_kb;
        *high_kb = amount_known(most_kb) && !(high_kb->plus_one < most_kb.plus_one && amount_known(*high_kb)) ? *high_kb
                                                                                                              : most_kb;
    }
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
    if (stale)
        misses = metaspace_walk(track, replay);
    allow_for_larger_size(replay, &misses);
    return misses;
}

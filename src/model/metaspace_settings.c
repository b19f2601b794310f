/* Which metaspace flags were in force: as told, as the log reports them, or as its sizes imply. */
#include "model/metaspace_walk.h"

/* The OutOfMemoryError report rounds to 0.01M. */
#define REPORT_ROUNDING_BYTES ((double)(6 * KB))

/* The class space counts as full from this share on, as some of its last chunks are never committed. */
#define FULL_CLASS_SPACE_SHARE 0.85

static bool is_told(const struct metaspace_setting *setting)
{
    return setting->origin >= SETTING_OOM_REPORT;
}

static bool is_open(const struct metaspace_setting *setting)
{
    return setting->origin <= SETTING_ASSUMED;
}

/* The number in a range that someone would most likely have typed. */
static double roundest(double low, double high, double otherwise)
{
    for (int64_t unit = GB; unit >= MB; unit /= 2) {
        double value = floor(high / (double)unit) * (double)unit;
        if (value >= low)
            return value;
    }
    return otherwise;
}

/* One flag may change what the JVM makes of the others. */
static void adjust(struct metaspace_replay *replay)
{
    replay->policy = metaspace_policy_of(replay->policy.jdk, replay->given);
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        struct metaspace_setting *setting = &replay->settings[flag];
        if (setting->origin != SETTING_UNKNOWN && estimate_is_exact(setting->is))
            setting->is = estimate_exact(replay->policy.flags[flag]);
    }
}

/* A flag with no best value is replayed at its lower bound, or as absent if it is a limit. */
static void set(struct metaspace_replay *replay, enum metaspace_flag flag, struct estimate is,
                enum setting_origin origin)
{
    replay->settings[flag] = (struct metaspace_setting){ is, origin };
    replay->given[flag] = isnan(is.value) && flag == METASPACE_SIZE ? is.low : is.value;
    adjust(replay);
}

static void take_flags(const struct run *run, struct metaspace_replay *replay)
{
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        const struct jvm_flag *given = jvm_flags_find(&run->flags, metaspace_flag_name(flag));
        bool usable = given != NULL && given->value >= 0;
        replay->given[flag] = usable ? given->value : NAN;
        replay->settings[flag].is = estimate_exact(0);
        replay->settings[flag].origin = usable ? (given->origin == FLAG_FROM_USER ? SETTING_USER : SETTING_HEADER)
                                        : run->flags_complete ? SETTING_DEFAULT
                                                              : SETTING_ASSUMED;
    }
    /* HotSpot prints "no cap" as the largest size, and lists a class space that only the cap has set. */
    if (replay->given[METASPACE_MAX_SIZE] > (double)(GB * GB))
        replay->given[METASPACE_MAX_SIZE] = NAN;
    if (replay->given[METASPACE_CLASS_SPACE_SIZE] == replay->given[METASPACE_MAX_SIZE] - 8 * MB)
        replay->given[METASPACE_CLASS_SPACE_SIZE] = NAN;
    adjust(replay);
}

static void take_reported(struct metaspace_replay *replay, enum metaspace_flag flag, struct amount kb)
{
    double bytes = amount_bytes(kb), low = bytes - REPORT_ROUNDING_BYTES, high = bytes + REPORT_ROUNDING_BYTES;
    struct metaspace_setting *setting = &replay->settings[flag];
    if (isnan(bytes))
        return;
    if (setting->is.value >= low && setting->is.value <= high) {
        if (setting->origin == SETTING_ASSUMED)
            setting->origin = flag == METASPACE_SIZE && high < replay->policy.flags[METASPACE_MAX_SIZE]
                                  ? SETTING_DEFAULT
                                  : SETTING_OOM_REPORT;
        return;
    }
    if (!is_open(setting))
        *array_push(&replay->disagreements) = text_format(
            "By the flags %s was %s, but the JVM's OutOfMemoryError report says %s.", metaspace_flag_name(flag),
            isinf(setting->is.value) ? "not set" : units_bytes(setting->is.value).text, units_bytes(bytes).text);
    double round = roundest(low, high, NAN);
    bool on_granule = flag == METASPACE_SIZE && replay->policy.granule_bytes > 2 * REPORT_ROUNDING_BYTES;
    struct estimate is = !isnan(round) ? estimate_exact(round)
                         : on_granule  ? estimate_exact(high)
                                       : (struct estimate){ bytes, low, high };
    set(replay, flag, is, SETTING_OOM_REPORT);
}

/* The caps for which the JVM shrinks the class space to what it reserved. An explicit size looks the same. */
static struct estimate caps_reserving(int jdk, double reserved_bytes)
{
    if (jdk < 16)
        return estimate_exact(reserved_bytes + 8 * MB);
    double high = 1.25 * reserved_bytes,
           low = 1.25 * (reserved_bytes - (double)(jdk == 16 ? 4 * MB : 16 * MB)) + MB / 4;
    return (struct estimate){ roundest(low, high, high), low, high };
}

static void take_class_space(const struct run *run, const struct track *track, struct metaspace_replay *replay)
{
    double reserved_bytes = amount_bytes(run->jvm.class_space_reserved_kb);
    struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    struct metaspace_setting *class_space = &replay->settings[METASPACE_CLASS_SPACE_SIZE];
    if (isnan(reserved_bytes) || is_told(class_space) || (track->jdk <= 8 && reserved_bytes == GB))
        return;
    struct estimate caps = caps_reserving(track->jdk, reserved_bytes);
    if (is_open(cap) && reserved_bytes < GB && !(track->peak_bytes > caps.high)) {
        /* People who set the class space choose round sizes, and what a round cap leaves of it is not round. */
        bool odd = fmod(reserved_bytes, (double)(track->jdk < 16 ? 16 * MB : 64 * MB)) != 0 && reserved_bytes > 32 * MB;
        caps.low = fmax(caps.low, track->peak_bytes);
        if (odd)
            set(replay, METASPACE_MAX_SIZE, estimate_tidied(caps), SETTING_INFERRED);
        else
            set(replay, METASPACE_MAX_SIZE, (struct estimate){ NAN, caps.low, INFINITY }, SETTING_UNKNOWN);
    }
    if (class_space->is.value != reserved_bytes)
        set(replay, METASPACE_CLASS_SPACE_SIZE, estimate_exact(reserved_bytes), SETTING_HEADER);
    else if (class_space->origin == SETTING_ASSUMED)
        class_space->origin = reserved_bytes == GB ? SETTING_DEFAULT : SETTING_HEADER;
}

static enum answer class_space_is_full(const struct track *track, const struct metaspace_replay *replay,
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

/* Makes `bytes`, which committed metaspace reached and never passed, the cap. False if the class space rules it out. */
static bool infer_cap(const struct run *run, const struct track *track, struct metaspace_replay *replay, double bytes)
{
    struct estimate cap = { bytes, bytes, bytes + HIT_LARGEST_GAP_BYTES - KB };
    double reserved_bytes = amount_bytes(run->jvm.class_space_reserved_kb);
    if (track->jdk > 8 && caps_reserving(track->jdk, reserved_bytes).low > cap.high)
        return false;
    cap.value = roundest(cap.low, cap.high, bytes + replay->policy.granule_bytes / 2);
    bool as_reserved = caps_reserving(track->jdk, reserved_bytes).high >= cap.low;
    if (as_reserved && replay->settings[METASPACE_CLASS_SPACE_SIZE].origin == SETTING_HEADER)
        replay->given[METASPACE_CLASS_SPACE_SIZE] = NAN;
    set(replay, METASPACE_MAX_SIZE, cap.value == bytes ? estimate_exact(bytes) : cap, SETTING_INFERRED);
    return true;
}

/* A concurrent collector answers a hit with a Full GC when it cannot take a step. */
static bool ran_out_of_steps(const struct track *track)
{
    if (track->has_last_resort || !track->concurrent)
        return track->has_last_resort;
    bool cycles = track->hits_unnamed;
    array_each (moment, &track->moments) {
        if (!moment_is_named_hit(moment))
            continue;
        if (cycles && moment_is(moment, MOMENT_FULL) &&
            amount_bytes(moment->committed_kb) + HIT_LARGEST_GAP_BYTES > track->peak_bytes)
            return true;
        cycles |= moment_is(moment, MOMENT_OPENS_CYCLE);
    }
    return false;
}

/* Whether the cap is a matter of inference. */
static bool cap_is_open(const struct metaspace_replay *replay)
{
    const struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    return is_open(cap) || (cap->origin == SETTING_INFERRED && !estimate_is_exact(cap->is));
}

/* MetaspaceSize, from a threshold that nothing had moved. */
static void infer_size(struct metaspace_replay *replay, struct estimate seen)
{
    double granule = replay->policy.granule_bytes;
    double high = isinf(seen.high) ? seen.high : floor(seen.high / granule) * granule;
    double low = fmin(ceil(seen.low / granule) * granule, high);
    double value = isinf(high) ? NAN : roundest(low, high, floor(seen.value / granule) * granule);
    bool exact = value == seen.low;
    set(replay, METASPACE_SIZE, exact ? estimate_exact(value) : estimate_tidied((struct estimate){ value, low, high }),
        isnan(value) ? SETTING_UNKNOWN : SETTING_INFERRED);
}

/* What a hit allows the threshold to be, if it is the first. */
static struct estimate first_threshold(const struct moment *hit)
{
    double bytes = amount_bytes(hit->committed_kb);
    return (struct estimate){ bytes, moment_is(hit, MOMENT_LATE) ? bytes - fmax(2 * MB, bytes / 32) : bytes,
                              bytes + HIT_USUAL_GAP_BYTES };
}

static void read_size_from_first_hit(const struct track *track, struct metaspace_replay *replay)
{
    struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    const struct moment *hit = NULL;
    array_each (moment, &track->moments) {
        hit = moment;
        if (moment->kind != MOMENT_SIZE)
            break;
    }
    if (hit == NULL || !moment_is_named_hit(hit) || !amount_known(hit->committed_kb) || track->hits_unnamed ||
        (class_space_is_full(track, replay, amount_bytes(hit->class_kb)) == ANSWER_YES &&
         moment_is(hit, MOMENT_UNHELPED)))
        return;
    struct estimate seen = first_threshold(hit);
    bool typed = fmod(seen.value, MB) == 0 && seen.value != size->is.value && !moment_is(hit, MOMENT_LATE);
    if (size->is.value >= seen.low && size->is.value < seen.value + HIT_LARGEST_GAP_BYTES / 2 && !typed)
        size->origin = SETTING_DEFAULT;
    else
        infer_size(replay, seen);
}

void metaspace_settle(const struct run *run, const struct track *track, struct metaspace_replay *replay)
{
    replay->policy.jdk = track->jdk;
    take_flags(run, replay);
    take_reported(replay, METASPACE_MAX_SIZE, run->jvm.oom_max_metaspace_kb);
    take_reported(replay, METASPACE_SIZE, run->jvm.oom_initial_threshold_kb);
    take_reported(replay, METASPACE_CLASS_SPACE_SIZE, run->jvm.oom_class_space_kb);
    take_class_space(run, track, replay);

    bool hinted = replay->settings[METASPACE_MAX_SIZE].origin != SETTING_ASSUMED;
    if (cap_is_open(replay) && (track->has_last_resort || hinted) && ran_out_of_steps(track) &&
        class_space_is_full(track, replay, track->class_peak_bytes) == ANSWER_NO) {
        if (isnan(track->peak_bytes))
            set(replay, METASPACE_MAX_SIZE, (struct estimate){ NAN, 0, INFINITY }, SETTING_UNKNOWN);
        else
            infer_cap(run, track, replay, track->peak_bytes);
    }
    struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    if (size->origin == SETTING_ASSUMED && track->from_start)
        read_size_from_first_hit(track, replay);
    if (!track->jdk_is_sure && size->origin <= SETTING_DEFAULT && isnan(replay->given[METASPACE_SIZE]))
        size->is.low = fmin(size->is.low, metaspace_policy_of(11, replay->given).flags[METASPACE_SIZE]);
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
    bool class_at_peak = track->has_last_resort && amount_bytes(hit->class_kb) >= track->class_peak_bytes;
    if (!in_vain && !early && !forced && !class_at_peak)
        return HIT_THRESHOLD;
    double class_bytes = amount_known(hit->class_kb) ? amount_bytes(hit->class_kb) : track->class_peak_bytes;
    enum answer class_full = class_space_is_full(track, replay, class_bytes);
    bool no_cap = cap->origin == SETTING_DEFAULT;
    if (class_full == ANSWER_YES || (in_vain && no_cap && class_full == ANSWER_UNKNOWN))
        return HIT_CLASS_SPACE;
    if (!in_vain || no_cap || (amount_known(hit->committed_kb) && class_full == ANSWER_NO))
        return forced && isfinite(cap->is.value) && !amount_known(hit->committed_kb) ? HIT_CAP : HIT_THRESHOLD;
    bool clamped =
        isfinite(cap->is.value) && isnan(replay->given[METASPACE_CLASS_SPACE_SIZE]) && cap->is.value > 32 * MB;
    return class_full == ANSWER_NO || clamped ? HIT_CAP : HIT_LIMIT;
}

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
        if (moment_is_named_hit(moment) && !isnan(bytes))
            seen = first_threshold(moment);
        else if (sampled_hit && bytes >= seen.low && !isnan(roundest(bytes, bytes + HIT_USUAL_GAP_BYTES, NAN)))
            seen = first_threshold(moment);
        else if (moment->kind == MOMENT_UNLOAD)
            break;
        else
            seen.low = fmax(seen.low, bytes);
    }
    infer_size(replay, seen);
    return true;
}

static bool explain_by_cap(const struct run *run, const struct track *track, const struct miss *miss,
                           struct metaspace_replay *replay)
{
    return cap_is_open(replay) && miss->seen.high < miss->expected.low && miss->seen.high >= track->peak_bytes &&
           infer_cap(run, track, replay, track->peak_bytes);
}

static bool explain_by_ratio(const struct run *run, const struct track *track, const struct miss *miss,
                             struct metaspace_replay *replay)
{
    (void)run, (void)track;
    if (!is_open(&replay->settings[METASPACE_MIN_FREE_RATIO]) || miss->unload == NULL)
        return false;
    double pct = round(100 * (1 - amount_bytes(miss->unload->committed_kb) / miss->seen.value));
    if (!(pct >= 0 && pct < 100))
        return false;
    set(replay, METASPACE_MIN_FREE_RATIO, estimate_exact(pct), SETTING_INFERRED);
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
    adjust(replay);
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

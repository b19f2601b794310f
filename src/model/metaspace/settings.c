#include "model/metaspace/settings.h"

/* The OutOfMemoryError report rounds to 0.01M. */
#define REPORT_ROUNDING_BYTES ((double)(6 * KB))

static bool is_told(const struct metaspace_setting *setting)
{
    return setting->origin >= SETTING_OOM_REPORT;
}

bool setting_is_open(const struct metaspace_setting *setting)
{
    return setting->origin <= SETTING_ASSUMED;
}

/* The number in a range that someone would most likely have typed. */
double setting_roundest(double low, double high, double otherwise)
{
    for (int64_t unit = GB; unit >= MB; unit /= 2) {
        double value = floor(high / (double)unit) * (double)unit;
        if (value >= low)
            return value;
    }
    return otherwise;
}

/* One flag may change what the JVM makes of the others. */
void settings_adjust(struct metaspace_replay *replay)
{
    replay->policy = metaspace_policy_of(replay->policy.jdk, replay->given);
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        struct metaspace_setting *setting = &replay->settings[flag];
        if (setting->origin != SETTING_UNKNOWN && estimate_is_exact(setting->is))
            setting->is = estimate_exact(replay->policy.flags[flag]);
    }
}

/* A flag with no best value is replayed at its lower bound, or as absent if it is a limit. */
void setting_set(struct metaspace_replay *replay, enum metaspace_flag flag, struct estimate is,
                 enum setting_origin origin)
{
    replay->settings[flag] = (struct metaspace_setting){ is, origin };
    replay->given[flag] = isnan(is.value) && flag == METASPACE_SIZE ? is.low : is.value;
    settings_adjust(replay);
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
    settings_adjust(replay);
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
    if (!setting_is_open(setting))
        *array_push(&replay->disagreements) = text_format(
            "By the flags %s was %s, but the JVM's OutOfMemoryError report says %s.", metaspace_flag_name(flag),
            isinf(setting->is.value) ? "not set" : units_bytes(setting->is.value).text, units_bytes(bytes).text);
    double round = setting_roundest(low, high, NAN);
    bool on_granule = flag == METASPACE_SIZE && replay->policy.granule_bytes > 2 * REPORT_ROUNDING_BYTES;
    struct estimate is = !isnan(round) ? estimate_exact(round)
                         : on_granule  ? estimate_exact(high)
                                       : estimate_of(bytes, low, high);
    setting_set(replay, flag, is, SETTING_OOM_REPORT);
}

/* The caps for which the JVM shrinks the class space to what it reserved. An explicit size looks the same. */
static struct estimate caps_reserving(int jdk, double reserved_bytes)
{
    if (jdk < 16)
        return estimate_exact(reserved_bytes + 8 * MB);
    double high = 1.25 * reserved_bytes,
           low = 1.25 * (reserved_bytes - (double)(jdk == 16 ? 4 * MB : 16 * MB)) + 256 * KB;
    return estimate_of(setting_roundest(low, high, high), low, high);
}

static void take_class_space(const struct run *run, const struct track *track, struct metaspace_replay *replay)
{
    double reserved_bytes = amount_bytes(run->jvm.class_space_reserved_kb);
    struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    struct metaspace_setting *class_space = &replay->settings[METASPACE_CLASS_SPACE_SIZE];
    if (isnan(reserved_bytes) || is_told(class_space) || (track->jdk <= 8 && reserved_bytes == GB))
        return;
    struct estimate caps = caps_reserving(track->jdk, reserved_bytes);
    if (setting_is_open(cap) && reserved_bytes < GB && !(track->peak_bytes > caps.high)) {
        /* People who set the class space choose round sizes, and what a round cap leaves of it is not round. */
        bool odd = fmod(reserved_bytes, (double)(track->jdk < 16 ? 16 * MB : 64 * MB)) != 0 && reserved_bytes > 32 * MB;
        caps.low = fmax(caps.low, track->peak_bytes);
        if (odd)
            setting_set(replay, METASPACE_MAX_SIZE, estimate_tidied(caps), SETTING_INFERRED);
        else
            setting_set(replay, METASPACE_MAX_SIZE, estimate_of(NAN, caps.low, INFINITY), SETTING_UNKNOWN);
    }
    if (class_space->is.value != reserved_bytes)
        setting_set(replay, METASPACE_CLASS_SPACE_SIZE, estimate_exact(reserved_bytes), SETTING_HEADER);
    else if (class_space->origin == SETTING_ASSUMED)
        class_space->origin = reserved_bytes == GB ? SETTING_DEFAULT : SETTING_HEADER;
}

/* Makes `bytes`, which committed metaspace reached and never passed, the cap. False if the class space rules it out. */
bool setting_infer_cap(const struct run *run, const struct track *track, struct metaspace_replay *replay, double bytes)
{
    struct estimate cap = estimate_of(bytes, bytes, bytes + HIT_LARGEST_GAP_BYTES - KB);
    double reserved_bytes = amount_bytes(run->jvm.class_space_reserved_kb);
    if (track->jdk > 8 && caps_reserving(track->jdk, reserved_bytes).low > cap.high)
        return false;
    cap.value = setting_roundest(cap.low, cap.high, bytes + replay->policy.granule_bytes / 2);
    bool as_reserved = caps_reserving(track->jdk, reserved_bytes).high >= cap.low;
    if (as_reserved && replay->settings[METASPACE_CLASS_SPACE_SIZE].origin == SETTING_HEADER)
        replay->given[METASPACE_CLASS_SPACE_SIZE] = NAN;
    setting_set(replay, METASPACE_MAX_SIZE, cap.value == bytes ? estimate_exact(bytes) : cap, SETTING_INFERRED);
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

/* Whether a later hit came at a round size that metaspace never passed. Growth alone seldom gives a round threshold. */
static bool hit_a_round_ceiling(const struct track *track)
{
    bool first = true;
    array_each (moment, &track->moments) {
        if (!moment_is_named_hit(moment))
            continue;
        double bytes = amount_bytes(moment->committed_kb);
        if (!first && bytes == track->peak_bytes)
            return !isnan(setting_roundest(bytes, bytes + HIT_USUAL_GAP_BYTES, NAN));
        first &= isnan(bytes) || bytes == track->peak_bytes;
    }
    return false;
}

/* Whether the cap is a matter of inference. */
bool setting_cap_is_open(const struct metaspace_replay *replay)
{
    const struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    return setting_is_open(cap) || (cap->origin == SETTING_INFERRED && !estimate_is_exact(cap->is));
}

/* MetaspaceSize, from a threshold that nothing had moved. */
void setting_infer_size(struct metaspace_replay *replay, struct estimate seen)
{
    double granule = replay->policy.granule_bytes;
    double high = isinf(seen.high) ? seen.high : floor(seen.high / granule) * granule;
    double low = fmin(ceil(seen.low / granule) * granule, high);
    double value =
        isinf(high) ? NAN : setting_roundest(fmax(low, seen.value * 0.9), high, floor(seen.value / granule) * granule);
    bool exact = value == seen.low;
    setting_set(replay, METASPACE_SIZE, exact ? estimate_exact(value) : estimate_tidied(estimate_of(value, low, high)),
                isnan(value) ? SETTING_UNKNOWN : SETTING_INFERRED);
}

/* What a hit allows the threshold to be, if it is the first. */
struct estimate setting_first_threshold(const struct moment *hit)
{
    double bytes = amount_bytes(hit->committed_kb);
    return estimate_of(bytes, moment_is(hit, MOMENT_LATE) ? bytes - fmax(2 * MB, bytes / 32) : bytes,
                       bytes + HIT_USUAL_GAP_BYTES);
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
        (metaspace_class_space_is_full(track, replay, amount_bytes(hit->class_kb)) == ANSWER_YES &&
         moment_is(hit, MOMENT_UNHELPED)))
        return;
    struct estimate seen = setting_first_threshold(hit);
    bool typed = fmod(seen.value, MB) == 0 && seen.value != size->is.value && !moment_is(hit, MOMENT_LATE);
    if (size->is.value >= seen.low && size->is.value < seen.value + HIT_LARGEST_GAP_BYTES / 2 && !typed)
        size->origin = SETTING_DEFAULT;
    else
        setting_infer_size(replay, seen);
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
    if (setting_cap_is_open(replay) &&
        (hinted ? ran_out_of_steps(track) || hit_a_round_ceiling(track) : track->has_last_resort) &&
        metaspace_class_space_is_full(track, replay, track->class_peak_bytes) == ANSWER_NO) {
        if (isnan(track->peak_bytes))
            setting_set(replay, METASPACE_MAX_SIZE, estimate_of(NAN, 0, INFINITY), SETTING_UNKNOWN);
        else
            setting_infer_cap(run, track, replay, track->peak_bytes);
    }
    struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    if (size->origin == SETTING_ASSUMED && track->from_start)
        read_size_from_first_hit(track, replay);
    if (!track->jdk_is_sure && size->origin <= SETTING_DEFAULT && isnan(replay->given[METASPACE_SIZE]))
        size->is.low = fmin(size->is.low, metaspace_policy_of(11, replay->given).flags[METASPACE_SIZE]);
}

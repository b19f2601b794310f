/* Which metaspace flags were in force: as told, as the log reports them, or as its sizes imply. */
#include "model/metaspace/track.h"

/* The OutOfMemoryError report rounds to 0.01M. */
#define REPORT_ROUNDING_BYTES ((double)(6 * KB))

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
        double value = multiple_below(high, (double)unit);
        if (value >= low)
            return value;
    }
    return otherwise;
}

/* One flag may change what the JVM makes of the others. */
static void adjust_settings(struct metaspace_replay *replay)
{
    replay->policy = metaspace_policy_of(&replay->traits, replay->given);
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        struct metaspace_setting *setting = &replay->settings[flag];
        if (setting->origin != SETTING_UNKNOWN && estimate_is_exact(setting->is))
            setting->is = estimate_exact(replay->policy.flags[flag]);
    }
}

/* A flag with no best value is replayed at its lower bound, or as absent if it is a limit. */
static void set_flag(struct metaspace_replay *replay, enum metaspace_flag flag, struct estimate is,
                     enum setting_origin origin)
{
    replay->settings[flag] = (struct metaspace_setting){ is, origin };
    replay->given[flag] = isnan(is.value) && flag == METASPACE_SIZE ? is.low : is.value;
    adjust_settings(replay);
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
    if (replay->given[METASPACE_CLASS_SPACE_SIZE] == replay->given[METASPACE_MAX_SIZE] - BOOT_CHUNKS_BYTES)
        replay->given[METASPACE_CLASS_SPACE_SIZE] = NAN;
    adjust_settings(replay);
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
        *array_push(&replay->conflicts) = (struct metaspace_conflict){ flag, setting->is.value, bytes };
    double round = roundest(low, high, NAN);
    bool on_granule = flag == METASPACE_SIZE && replay->traits.elastic_metaspace;
    struct estimate is = !isnan(round) ? estimate_exact(round)
                         : on_granule  ? estimate_exact(high)
                                       : estimate_of(bytes, low, high);
    set_flag(replay, flag, is, SETTING_OOM_REPORT);
}

/* The caps for which the JVM shrinks the class space to what it reserved. An explicit size looks the same. */
static struct estimate caps_reserving(const struct traits *traits, double reserved_bytes)
{
    if (!traits->elastic_metaspace)
        return estimate_exact(reserved_bytes + BOOT_CHUNKS_BYTES);
    double high = reserved_bytes / CLASS_SPACE_SHARE_OF_CAP;
    double low = (reserved_bytes - traits->class_space_unit_bytes) / CLASS_SPACE_SHARE_OF_CAP + 256 * KB;
    return estimate_of(roundest(low, high, high), low, high);
}

static void take_class_space(const struct run *run, const struct track *track, struct metaspace_replay *replay)
{
    double reserved_bytes = amount_bytes(run->jvm.class_space_reserved_kb);
    struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    struct metaspace_setting *class_space = &replay->settings[METASPACE_CLASS_SPACE_SIZE];
    if (isnan(reserved_bytes) || is_told(class_space) ||
        (!track->traits->logs_shrunken_class_space && reserved_bytes == GB))
        return;
    struct estimate caps = caps_reserving(track->traits, reserved_bytes);
    if (is_open(cap) && reserved_bytes < GB && !(track->peak_bytes > caps.high)) {
        /* People who set the class space choose round sizes, and what a round cap leaves of it is not round. */
        bool odd = fmod(reserved_bytes, (double)(track->traits->elastic_metaspace ? 64 * MB : 16 * MB)) != 0 &&
                   reserved_bytes > 32 * MB;
        caps.low = fmax(caps.low, track->peak_bytes);
        if (odd)
            set_flag(replay, METASPACE_MAX_SIZE, estimate_tidied(caps), SETTING_INFERRED);
        else
            set_flag(replay, METASPACE_MAX_SIZE, estimate_of(NAN, caps.low, INFINITY), SETTING_UNKNOWN);
    }
    if (class_space->is.value != reserved_bytes)
        set_flag(replay, METASPACE_CLASS_SPACE_SIZE, estimate_exact(reserved_bytes), SETTING_HEADER);
    else if (class_space->origin == SETTING_ASSUMED)
        class_space->origin = reserved_bytes == GB ? SETTING_DEFAULT : SETTING_HEADER;
}

/* Makes `bytes`, which committed metaspace reached and never passed, the cap. False if the class space rules it out. */
static bool infer_cap(const struct run *run, const struct track *track, struct metaspace_replay *replay, double bytes)
{
    struct estimate cap = estimate_of(bytes, bytes, bytes + HIT_LARGEST_GAP_BYTES - KB);
    double reserved_bytes = amount_bytes(run->jvm.class_space_reserved_kb);
    if (track->traits->logs_shrunken_class_space && caps_reserving(track->traits, reserved_bytes).low > cap.high)
        return false;
    cap.value = roundest(cap.low, cap.high, bytes + replay->policy.granule_bytes / 2);
    bool as_reserved = caps_reserving(track->traits, reserved_bytes).high >= cap.low;
    if (as_reserved && replay->settings[METASPACE_CLASS_SPACE_SIZE].origin == SETTING_HEADER)
        replay->given[METASPACE_CLASS_SPACE_SIZE] = NAN;
    set_flag(replay, METASPACE_MAX_SIZE, cap.value == bytes ? estimate_exact(bytes) : cap, SETTING_INFERRED);
    return true;
}

/* A concurrent collector answers a hit with a Full GC when it cannot take a step. */
static bool ran_out_of_steps(const struct track *track)
{
    if (track->has_last_resort || !track->concurrent)
        return track->has_last_resort;
    bool cycles = track->traits->cycles_start_when_polled;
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
            return !isnan(roundest(bytes, bytes + HIT_USUAL_GAP_BYTES, NAN));
        first &= isnan(bytes) || bytes == track->peak_bytes;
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
    double high = isinf(seen.high) ? seen.high : multiple_below(seen.high, granule);
    double low = fmin(multiple_above(seen.low, granule), high);
    double value = isinf(high) ? NAN : roundest(fmax(low, seen.value * 0.9), high, multiple_below(seen.value, granule));
    bool exact = value == seen.low;
    set_flag(replay, METASPACE_SIZE, exact ? estimate_exact(value) : estimate_tidied(estimate_of(value, low, high)),
             isnan(value) ? SETTING_UNKNOWN : SETTING_INFERRED);
}

/* What a hit allows the threshold to be, if it is the first. */
static struct estimate first_threshold(const struct moment *hit)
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
    if (hit == NULL || !moment_is_named_hit(hit) || !amount_known(hit->committed_kb) ||
        track->traits->cycles_start_when_polled ||
        (metaspace_class_space_is_full(track, replay, amount_bytes(hit->class_kb)) == ANSWER_YES &&
         moment_is(hit, MOMENT_UNHELPED)))
        return;
    struct estimate seen = first_threshold(hit);
    /* A hit at a whole number of M, other than the default, is at a size that someone typed. */
    bool typed = fmod(seen.value, MB) == 0 && seen.value != size->is.value && !moment_is(hit, MOMENT_LATE);
    if (size->is.value >= seen.low && size->is.value < seen.value + HIT_LARGEST_GAP_BYTES / 2 && !typed)
        size->origin = SETTING_DEFAULT;
    else
        infer_size(replay, seen);
}

void metaspace_settle(const struct run *run, const struct track *track, struct metaspace_replay *replay)
{
    take_flags(run, replay);
    take_reported(replay, METASPACE_MAX_SIZE, run->jvm.oom_max_metaspace_kb);
    take_reported(replay, METASPACE_SIZE, run->jvm.oom_initial_threshold_kb);
    take_reported(replay, METASPACE_CLASS_SPACE_SIZE, run->jvm.oom_class_space_kb);
    take_class_space(run, track, replay);

    /* A last resort shows a limit. Where the class space already hints at a cap, weaker signs are enough. */
    bool hinted = replay->settings[METASPACE_MAX_SIZE].origin != SETTING_ASSUMED;
    if (cap_is_open(replay) &&
        (hinted ? ran_out_of_steps(track) || hit_a_round_ceiling(track) : track->has_last_resort) &&
        metaspace_class_space_is_full(track, replay, track->class_peak_bytes) == ANSWER_NO) {
        if (isnan(track->peak_bytes))
            set_flag(replay, METASPACE_MAX_SIZE, estimate_of(NAN, 0, INFINITY), SETTING_UNKNOWN);
        else
            infer_cap(run, track, replay, track->peak_bytes);
    }
    struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    if (size->origin == SETTING_ASSUMED && track->from_start)
        read_size_from_first_hit(track, replay);
    if (!track->jdk_is_sure && size->origin <= SETTING_DEFAULT && isnan(replay->given[METASPACE_SIZE])) {
        /* The default of the oldest JDK that this can be is a little lower. */
        size->is.low = fmin(size->is.low, metaspace_policy_of(&run->traits, replay->given).flags[METASPACE_SIZE]);
    }
}

/* Other flags show only in the misses of a replay that assumed their defaults. */

/* Hidden steps move the threshold by up to 3%, and people set ratios in steps of 5. */
#define FAR_MISS 1.03
enum { ROUND_RATIO_PCT = 5 };

/* Each of these sets the value of one flag that would explain a miss, and is false if it has none to offer. */
typedef bool explainer(const struct run *run, const struct track *track, struct first_miss at,
                       struct metaspace_replay *replay);

/* What a moment says of the threshold if it shows a hit, or else unknown. jstat and ZGC show only the size after one.
 */
static struct estimate threshold_hit_at(const struct track *track, const struct moment *moment)
{
    double bytes = amount_bytes(moment->committed_kb);
    if (moment_is_named_hit(moment))
        return first_threshold(moment);
    if (moment->kind == MOMENT_HIT || moment == track->moments.items || moment[-1].kind != MOMENT_HIT ||
        (moment->kind != MOMENT_UNLOAD && !moment_is(moment, MOMENT_IN_MB)))
        return estimate_unknown();
    if (moment_is(moment, MOMENT_IN_MB)) /* classes were loaded during the cycle, so the hit came a little lower */
        return estimate_of(bytes * 0.97, bytes * 0.85, bytes + MB);
    bool is_round = !isnan(roundest(bytes, bytes + HIT_USUAL_GAP_BYTES, NAN));
    return is_round ? first_threshold(moment) : estimate_unknown();
}

/* The threshold was higher than expected. MetaspaceSize is then what the first hit shows, unless growth can have taken
 * the threshold there; without a hit it is only known to be above the miss. */
static bool explain_by_size(const struct run *run, const struct track *track, struct first_miss at,
                            struct metaspace_replay *replay)
{
    (void)run;
    if (replay->settings[METASPACE_SIZE].origin != SETTING_ASSUMED)
        return false;
    struct estimate seen = replay->misses[0].seen;
    double grown_bytes = 0; /* the most that recomputations alone make of the threshold */
    array_each (moment, &track->moments) {
        struct estimate hit = threshold_hit_at(track, moment);
        double bytes = amount_bytes(moment->committed_kb);
        if (moment_is_named_hit(moment) && isnan(bytes) && moment + 1 < at.moment)
            return false; /* ZGC had a hit at a threshold that fitted the default */
        if (moment >= at.moment && isinf(seen.high) && hit.high >= seen.low) {
            seen = grown_bytes < hit.low ? hit : estimate_of(hit.value, seen.low, hit.high);
            break;
        }
        if (moment > at.moment && moment[-1].kind == MOMENT_HIT && moment_is_named_hit(&moment[-1]))
            break;
        if (moment >= at.moment && isinf(seen.high) && bytes > grown_bytes && !moment_is(moment, MOMENT_IN_CYCLE))
            seen.low = fmax(seen.low, bytes);
        if (moment->kind == MOMENT_UNLOAD)
            grown_bytes =
                fmax(grown_bytes, metaspace_lowest_threshold(&replay->policy, isnan(bytes) ? INFINITY : bytes));
    }
    infer_size(replay, seen);
    return true;
}

static bool explain_by_cap(const struct run *run, const struct track *track, struct first_miss at,
                           struct metaspace_replay *replay)
{
    (void)at;
    const struct metaspace_miss *miss = &replay->misses[0];
    return cap_is_open(replay) && miss->seen.high < miss->expected.low && miss->seen.high >= track->peak_bytes &&
           infer_cap(run, track, replay, track->peak_bytes);
}

/* Some ratio explains any one miss, and where cycles hide their sizes nothing else can contradict it. So there it takes
 * a miss that hidden steps cannot have caused, and a ratio that someone would set. */
static bool explain_by_ratio(const struct run *run, const struct track *track, struct first_miss at,
                             struct metaspace_replay *replay)
{
    (void)run;
    if (!is_open(&replay->settings[METASPACE_MIN_FREE_RATIO]) || at.unload == NULL)
        return false;
    const struct metaspace_miss *miss = &replay->misses[0];
    double pct = round(100 * (1 - amount_bytes(at.unload->committed_kb) / miss->seen.value));
    bool is_far = miss->seen.value > miss->expected.high * FAR_MISS || miss->seen.value < miss->expected.low / FAR_MISS;
    if (!(pct >= 0 && pct < 100) || (track->concurrent && (!is_far || fmod(pct, ROUND_RATIO_PCT) != 0)))
        return false;
    set_flag(replay, METASPACE_MIN_FREE_RATIO, estimate_exact(pct), SETTING_INFERRED);
    return true;
}

/* Until a hit shows the threshold, any higher MetaspaceSize would have left the same input. A hit without a size
 * shows it only as long as the model fits. */
static void allow_for_larger_size(struct metaspace_replay *replay)
{
    struct metaspace_setting *size = &replay->settings[METASPACE_SIZE];
    if (size->origin != SETTING_ASSUMED)
        return;
    struct amount most_kb = { 0 };
    size_t rows = replay->thresholds.count;
    if (replay->hits.count > 0 && (replay->checked_hits > 0 || replay->miss_count == 0)) {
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

/* A guess is kept if it removes nine misses in ten. */
void metaspace_fit(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    static explainer *const explainers[] = { explain_by_cap, explain_by_size, explain_by_ratio };
    struct first_miss at = metaspace_walk(track, replay);
    for (size_t i = 0; i < COUNT_OF(explainers) && replay->miss_count > 0; i++) {
        const struct metaspace_replay before = *replay;
        if (!explainers[i](run, track, at, replay))
            continue;
        at = metaspace_walk(track, replay);
        if (replay->miss_count > before.miss_count / 10) {
            memcpy(replay->settings, before.settings, sizeof before.settings);
            memcpy(replay->given, before.given, sizeof before.given);
            replay->policy = before.policy;
            at = metaspace_walk(track, replay);
        }
    }
    allow_for_larger_size(replay);
}

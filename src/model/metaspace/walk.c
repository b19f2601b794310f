/* The walk drives the threshold along a track. It applies the policy at each unloading, and checks the result against
 * each size and hit. Where a size is hidden, the threshold becomes a range, which the next hit narrows again. */
#include "model/metaspace/track.h"

/* Classes are loaded while a cycle runs, and the threshold creeps up with them. The size at which the cycle started is
 * worked back from the pace, and may be less than that suggests by this factor. */
#define CREEP_MARGIN 1.1

/* Without sizes, each hit is taken to have unloaded nothing. After so many, that is no longer a fair guess. */
enum { MAX_BLIND_HITS = 7 };

/* Without sizes, the threshold's upper bound grows by two thirds at each hit. Past this it says nothing. */
#define LARGEST_USEFUL_BYTES ((double)(16 * GB))

/* Metaspace that the JVM commits as it starts, without class data sharing. It may exceed a small MetaspaceSize. */
#define START_UP_BYTES ((double)(8 * MB))

/* Metaspace that its pace has taken this close to the threshold may well have reached it. */
#define NEAR_THRESHOLD_SHARE 0.9

/* Of the memory that unloading frees, the JVM gives back only whole granules, and before JDK 16 only whole mappings.
 * The log may hide how much that was. Until a hit shows it, we assume that these shares stay committed, as measured
 * under class loader churn on JDK 8 to 25. */
#define ELASTIC_RETAINED_SHARE 0.1
#define PLAIN_RETAINED_SHARE 0.7

struct threshold_walk {
    struct track *track;
    struct metaspace_replay *replay;
    struct policy_range policies;
    struct first_miss first_miss;
    double step_bytes;

    struct threshold_range threshold;
    struct estimate committed;   /* at `last` */
    const struct moment *last;   /* the latest moment that showed or implied it */
    const struct moment *cycle;  /* that opened the cycle under way */
    const struct moment *unload; /* the latest recomputation */
    const struct moment *hit;    /* the latest, while no unloading has answered it */
    size_t answered_hits;        /* those before this index have their row */
    double earlier_left_bytes;   /* see struct unloading_clues */
    double packing;              /* committed per used at the first hit */
    double retained_share;       /* see struct unloading_clues */
    bool blind;                  /* the input has no sizes, and too many hits to guess them */
};

static struct policy_range policy_range_of(const struct metaspace_replay *replay)
{
    struct policy_range range = { replay->policy, replay->policy, replay->policy };
    const double granule = replay->policy.granule_bytes;
    struct estimate size = replay->settings[METASPACE_SIZE].is, cap = replay->settings[METASPACE_MAX_SIZE].is;
    range.low.flags[METASPACE_SIZE] = multiple_below(size.low, granule);
    range.high.flags[METASPACE_SIZE] = fmin(size.high, cap.high);
    if (replay->settings[METASPACE_MAX_SIZE].origin != SETTING_ASSUMED && cap.high - cap.low > granule) {
        range.low.flags[METASPACE_MAX_SIZE] = fmax(multiple_below(cap.low, granule), range.low.flags[METASPACE_SIZE]);
        range.high.flags[METASPACE_MAX_SIZE] = multiple_above(cap.high, granule);
    }
    return range;
}

static struct amount kb_of(double bytes)
{
    return amount_of(bytes < (double)UINT32_MAX * KB ? (int64_t)bytes / KB : -1);
}

static struct threshold_row *add_row(struct threshold_walk *walk, uint32_t event, enum threshold_reason reason)
{
    struct estimate is = walk->threshold.bytes;
    struct amount from_kb = { 0 };
    if (walk->replay->thresholds.count > 0)
        from_kb = array_last(&walk->replay->thresholds)->to_kb;
    struct threshold_row *row = array_push(&walk->replay->thresholds);
    *row = (struct threshold_row){ .event = event,
                                   .from_kb = from_kb,
                                   .to_kb = kb_of(is.value),
                                   .low_kb = kb_of(is.low),
                                   .high_kb = kb_of(is.high < LARGEST_USEFUL_BYTES ? is.high + KB - 1 : NAN),
                                   .reason = (uint8_t)reason,
                                   .cannot_fall = reason == THRESHOLD_STEP };
    return row;
}

/* A burst of steps is one row. */
static void take_steps(struct threshold_walk *walk, const struct moment *moment, struct estimate to)
{
    bool rose = to.value > walk->threshold.bytes.value;
    walk->threshold.bytes = to;
    const struct threshold_row *last = array_last(&walk->replay->thresholds);
    uint32_t event = moment->event;
    if (last->reason == THRESHOLD_STEP) {
        event = last->event;
        walk->replay->thresholds.count--;
    } else if (!rose) {
        return;
    }
    add_row(walk, event, THRESHOLD_STEP);
}

static void forget_threshold(struct threshold_walk *walk)
{
    struct estimate any =
        estimate_of(NAN, walk->policies.low.flags[METASPACE_SIZE], walk->policies.high.flags[METASPACE_MAX_SIZE]);
    if (estimate_is_exact(any))
        any.value = any.low;
    walk->threshold = (struct threshold_range){ any, 0, 0, 100 };
    walk->committed = estimate_of(NAN, 0, any.high);
    walk->last = walk->cycle = walk->hit = NULL;
    walk->earlier_left_bytes = NAN;
}

static void set_committed(struct threshold_walk *walk, struct moment *moment, struct estimate committed)
{
    walk->committed = committed;
    walk->last = moment;
    moment->solved_kb = (float)(committed.value / KB);
}

/* The input contradicts the model, so the walk goes on from what the input shows. */
static void record_miss(struct threshold_walk *walk, const struct moment *moment, struct estimate seen)
{
    struct metaspace_replay *replay = walk->replay;
    if (replay->miss_count == 0)
        walk->first_miss = (struct first_miss){ moment, walk->unload };
    if (replay->miss_count < MISSES_KEPT)
        replay->misses[replay->miss_count] = (struct metaspace_miss){ moment->event, walk->threshold.bytes, seen };
    replay->miss_count++;
    walk->threshold = (struct threshold_range){ seen, 0, 0, 100 };
}

/* Committed metaspace never exceeds the threshold. Where steps can go unlogged, a larger size reveals them. */
static void hold_committed(struct threshold_walk *walk, const struct moment *moment, struct estimate seen,
                           bool may_step)
{
    struct estimate *is = &walk->threshold.bytes;
    double cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    if (seen.low > (may_step ? cap : is->high + 2 * walk->step_bytes))
        record_miss(walk, moment, estimate_of(NAN, seen.low, INFINITY));
    else if (may_step ? seen.high > is->low : seen.low > is->high)
        take_steps(walk, moment, range_stepped_to(&walk->policies, *is, seen));
    else if (seen.low > is->low)
        *is = estimate_tidied(estimate_of(is->value, seen.low, is->high));
}

/* CMS takes a step for a hit, and starts its cycle seconds later. */
static bool steps_unlogged(const struct threshold_walk *walk, const struct moment *moment)
{
    return moment_is(moment, MOMENT_IN_CYCLE | MOMENT_LATE) || walk->track->traits->cycles_start_when_polled;
}

/* ZGC shows no size as a cycle starts. But if a later one is far more than the threshold and its steps can hold, the
 * threshold was higher. */
static void check_cycle(struct threshold_walk *walk, const struct moment *moment, struct estimate seen)
{
    if (walk->cycle == NULL || walk->last == NULL || walk->last > walk->cycle ||
        walk->track->traits->cycles_start_when_polled || amount_known(walk->cycle->committed_kb))
        return;
    /* After a hit, the pace from there to this size would explain anything. */
    double span_ns = (double)(moment->work_ns - walk->cycle->work_ns);
    struct estimate creep = hidden_growth(walk->track, walk->last, walk->hit != NULL ? NULL : moment, span_ns);
    struct estimate at_start = estimate_of(seen.value - creep.value, seen.low - creep.high, seen.high);
    at_start.low /= CREEP_MARGIN;
    if (at_start.low > walk->threshold.bytes.high)
        record_miss(walk, moment, walk->hit != NULL ? at_start : estimate_of(NAN, at_start.low, INFINITY));
}

static void see_size(struct threshold_walk *walk, struct moment *moment)
{
    if (!amount_known(moment->committed_kb))
        return;
    struct estimate seen = moment_size(moment, moment->committed_kb);
    if (moment->kind == MOMENT_SIZE && moment_is(moment, MOMENT_IN_MB))
        check_cycle(walk, moment, seen);
    /* Had a cycle started well above the threshold, it would have named metadata as its cause. */
    bool unasked = moment->kind == MOMENT_SIZE && moment_is(moment, MOMENT_OPENS_CYCLE) &&
                   seen.low > walk->threshold.bytes.high + 2 * HIT_LARGEST_GAP_BYTES;
    hold_committed(walk, moment, seen, steps_unlogged(walk, moment) && !unasked);
    set_committed(walk, moment, seen);
}

/* Committed metaspace at a time after the last sight of it. */
static struct estimate committed_at(const struct threshold_walk *walk, const struct moment *next, double work_ns)
{
    if (walk->last == NULL)
        return estimate_of(NAN, 0, INFINITY);
    double span_ns = work_ns - (double)walk->last->work_ns;
    return estimate_sum(walk->committed, hidden_growth(walk->track, walk->last, next, span_ns));
}

static void record_doubt(struct threshold_walk *walk, const struct moment *moment, double count)
{
    *array_push(&walk->replay->doubts) = (struct metaspace_doubt){ moment->event, (uint32_t)fmin(count, UINT32_MAX) };
}

/* Which limit a hit met. The log gives one cause for the threshold, the cap and the class space. */

/* Some of the last chunks of a class space are never committed. It counts as full from the first share on if something
 * else shows that a limit was met, and from the second on without that. */
#define FULL_CLASS_SPACE_SHARE 0.85
#define BRIMMING_CLASS_SPACE_SHARE 0.97

/* Above this size a cap leaves the class space more than classes take of it, so it is the cap that is met. */
#define ROOMY_CAP_BYTES ((double)(32 * MB))

enum answer metaspace_class_space_is_full(const struct track *track, const struct metaspace_replay *replay,
                                          double class_bytes)
{
    double full_bytes = FULL_CLASS_SPACE_SHARE * replay->policy.flags[METASPACE_CLASS_SPACE_SIZE];
    bool size_known = replay->settings[METASPACE_CLASS_SPACE_SIZE].origin != SETTING_ASSUMED;
    if (size_known && !isnan(class_bytes))
        return class_bytes >= full_bytes ? ANSWER_YES : ANSWER_NO;
    if (track->out_of_class_space)
        return ANSWER_YES;
    if ((size_known && track->peak_bytes < full_bytes) || (track->out_of_metaspace && track->traits->elastic_metaspace))
        return ANSWER_NO;
    return ANSWER_UNKNOWN;
}

static enum hit_kind kind_of_hit(const struct track *track, const struct metaspace_replay *replay,
                                 const struct moment *hit, struct estimate threshold)
{
    const struct metaspace_setting *cap = &replay->settings[METASPACE_MAX_SIZE];
    double bytes = amount_known(hit->committed_kb) ? amount_bytes(hit->committed_kb) : threshold.low;
    double room_bytes = replay->policy.flags[METASPACE_MIN_EXPANSION] + HIT_USUAL_GAP_BYTES;
    bool in_vain = moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED);
    bool at_cap = bytes + (in_vain ? HIT_LARGEST_GAP_BYTES : room_bytes) > cap->is.value;
    if (at_cap && (amount_known(hit->committed_kb) || !in_vain))
        return HIT_CAP;
    /* A full class space makes the hit come early. It also turns a concurrent collector's cycle into a Full GC. */
    bool early = bytes + HIT_LARGEST_GAP_BYTES < threshold.low;
    bool instead_of_cycle = track->concurrent && moment_is(hit, MOMENT_FULL);
    bool class_at_peak =
        track->concurrent &&
        (track->has_last_resort ||
         track->class_peak_bytes > BRIMMING_CLASS_SPACE_SHARE * replay->policy.flags[METASPACE_CLASS_SPACE_SIZE]) &&
        amount_bytes(hit->class_kb) >= track->class_peak_bytes;
    if (!in_vain && !early && !instead_of_cycle && !class_at_peak)
        return HIT_THRESHOLD;
    double class_bytes = amount_known(hit->class_kb) ? amount_bytes(hit->class_kb) : track->class_peak_bytes;
    enum answer class_full = metaspace_class_space_is_full(track, replay, class_bytes);
    bool no_cap = cap->origin == SETTING_DEFAULT;
    if (class_full == ANSWER_YES || (in_vain && no_cap && class_full == ANSWER_UNKNOWN))
        return HIT_CLASS_SPACE;
    if (!in_vain || no_cap || (amount_known(hit->committed_kb) && class_full == ANSWER_NO))
        return instead_of_cycle && isfinite(cap->is.value) && !amount_known(hit->committed_kb) ? HIT_CAP
                                                                                               : HIT_THRESHOLD;
    bool clamped =
        isfinite(cap->is.value) && isnan(replay->given[METASPACE_CLASS_SPACE_SIZE]) && cap->is.value > ROOMY_CAP_BYTES;
    return class_full == ANSWER_NO || clamped ? HIT_CAP : HIT_LIMIT;
}

/* A hit measures the threshold. */

/* How far committed per used metaspace is taken to drift between hits that show only the latter. */
#define PACKING_DRIFT 1.25

/* What a hit says of the threshold. Shenandoah reads its sizes when the cycle starts, some steps later. */
static struct estimate measured_by(const struct threshold_walk *walk, const struct moment *hit)
{
    double bytes = amount_bytes(hit->committed_kb), cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    struct estimate is = estimate_of(bytes, bytes, fmax(fmin(bytes + HIT_USUAL_GAP_BYTES, cap), bytes));
    if (moment_is(hit, MOMENT_LATE))
        is.low -= fmax(4 * walk->step_bytes, bytes / 32);
    return is;
}

/* Narrows `is` to what a hit measured. False if the two do not meet. */
static bool narrow(struct estimate *is, struct estimate measured)
{
    if (measured.low > is->high || measured.value + HIT_LARGEST_GAP_BYTES < is->low)
        return false;
    double low = fmax(is->low, measured.low), high = fmax(fmin(is->high, measured.high), low);
    bool fits = is->value >= low && is->value <= high && is->high - is->low <= measured.high - measured.low;
    *is = estimate_tidied(estimate_of(fits ? is->value : measured.value, low, high));
    return true;
}

/* The hit that measures what an unloading left of the threshold, if there is one. */
static const struct moment *measuring_hit(const struct threshold_walk *walk, const struct outlook *outlook)
{
    const struct moment *hit = outlook->hit;
    if (hit == NULL || !amount_known(hit->committed_kb) || walk->track->traits->cycles_start_when_polled ||
        moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED | MOMENT_IN_CYCLE))
        return NULL;
    struct estimate any = estimate_of(NAN, 0, INFINITY);
    return kind_of_hit(walk->track, walk->replay, hit, any) == HIT_THRESHOLD ? hit : NULL;
}

/* JDK 8 logs only used metaspace at a hit, which bounds the threshold loosely. */
static void narrow_by_used(struct threshold_walk *walk, const struct moment *hit, struct estimate *is)
{
    double used = amount_bytes(hit->used_kb);
    if (isnan(walk->packing) && used <= is->value)
        walk->packing = is->value / used;
    double likely = used * (isnan(walk->packing) ? USUAL_COMMITTED_PER_USED : walk->packing);
    if (!(is->value < likely * PACKING_DRIFT && is->value > likely / PACKING_DRIFT))
        is->value = multiple_below(likely, walk->policies.best.granule_bytes);
    double high = fmin(is->high, fmax(used * MAX_COMMITTED_PER_USED + START_UP_BYTES, is->low));
    *is = estimate_tidied(estimate_of(is->value, fmin(fmax(is->low, used), high), high));
}

static void check_hit(struct threshold_walk *walk, const struct moment *hit)
{
    struct estimate *is = &walk->threshold.bytes;
    if (amount_known(hit->committed_kb)) {
        walk->replay->checked_hits++;
        struct estimate measured = measured_by(walk, hit);
        bool crept =
            walk->track->concurrent && moment_is(hit, MOMENT_IN_CYCLE | MOMENT_FULL) && measured.low > is->high;
        if (crept)
            hold_committed(walk, hit, estimate_exact(measured.value), true);
        else if (!narrow(is, measured))
            record_miss(walk, hit, measured);
    } else if (amount_bytes(hit->used_kb) > is->high) {
        record_miss(walk, hit, estimate_of(NAN, amount_bytes(hit->used_kb), INFINITY));
        narrow_by_used(walk, hit, is);
    } else if (amount_known(hit->used_kb)) {
        narrow_by_used(walk, hit, is);
    }
}

enum hit_odds { NO_HIT, PERHAPS_HIT, LIKELY_HIT, PROVEN_HIT };

/* A sampled size may lie this far below the threshold at a hit. If the threshold grew out of hits that no sample
 * showed, their gaps grew with it, to the share that the usual gap has of the default MetaspaceSize. */
static double sampled_gap(const struct threshold_walk *walk)
{
    struct estimate is = walk->threshold.bytes;
    return estimate_is_exact(is) || isnan(is.value) ? HIT_USUAL_GAP_BYTES : fmax(HIT_USUAL_GAP_BYTES, is.value / 160);
}

/* The size that a jstat row shows after a collection, and the most that the threshold can have been at the last of the
 * row's collections. For a log, the same of the one collection. */
static double size_after(const struct threshold_walk *walk, const struct moment *moment, double *last_threshold)
{
    *last_threshold = walk->threshold.bytes.high - sampled_gap(walk);
    for (const struct moment *after = moment;
         after++ != array_last(&walk->track->moments) && after->event == moment->event;) {
        if (amount_known(after->committed_kb))
            return amount_bytes(after->committed_kb);
        if (after->kind == MOMENT_UNLOAD && after != array_last(&walk->track->moments) && after[1].kind != MOMENT_SIZE)
            *last_threshold = metaspace_lowest_threshold(&walk->policies.high, *last_threshold);
    }
    return NAN;
}

/* Whether a collection with no known cause was a hit: it was if committed metaspace got to the threshold. */
static enum hit_odds odds_of_hit(const struct threshold_walk *walk, const struct moment *moment)
{
    struct estimate is = walk->threshold.bytes;
    double last_threshold, later = size_after(walk, moment, &last_threshold);
    bool stepped = array_last(&walk->replay->thresholds)->reason == THRESHOLD_STEP &&
                   walk->track->traits->cycles_start_when_polled;
    if (!walk->track->concurrent && later >= last_threshold)
        return PROVEN_HIT;
    if (stepped || later + sampled_gap(walk) >= is.value)
        return LIKELY_HIT;
    /* Classes were unloaded, or it was no hit. Only the pace before it can tell. */
    struct estimate reached = committed_at(walk, NULL, (double)moment->work_ns + moment->late_ns);
    if (walk->last == NULL || walk->last->kind != MOMENT_SIZE || later >= is.low)
        return PERHAPS_HIT;
    if (reached.high + HIT_LARGEST_GAP_BYTES < is.low)
        return NO_HIT;
    bool near = reached.high >= is.value && reached.value >= is.value * NEAR_THRESHOLD_SHARE;
    return near && !moment_is(moment, MOMENT_HEAP_FULL) ? LIKELY_HIT : PERHAPS_HIT;
}

static void list_hit(struct threshold_walk *walk, const struct moment *hit, enum hit_kind kind, bool proven)
{
    *array_push(&walk->replay->hits) = (struct metaspace_hit){
        .event = hit->event,
        .row = NO_ROW,
        .pause_ms = hit->pause_ms,
        .committed_kb = hit->committed_kb,
        .threshold_kb = kb_of(walk->threshold.bytes.value),
        .kind = (uint8_t)kind,
        .full = moment_is(hit, MOMENT_FULL),
        .last_resort = moment_is(hit, MOMENT_LAST_RESORT),
        .certain = !moment_is(hit, MOMENT_PERHAPS),
        .proven = proven,
    };
}

static void see_hit(struct threshold_walk *walk, struct moment *hit)
{
    enum hit_odds odds = moment_is(hit, MOMENT_PERHAPS) ? odds_of_hit(walk, hit) : PROVEN_HIT;
    if (odds == PERHAPS_HIT)
        record_doubt(walk, hit, 1);
    if (odds < LIKELY_HIT)
        return;
    enum hit_kind kind = kind_of_hit(walk->track, walk->replay, hit, walk->threshold.bytes);
    bool at_threshold = kind == HIT_THRESHOLD && !moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED);
    if (at_threshold)
        check_hit(walk, hit);
    if (!moment_is(hit, MOMENT_STEP_ONLY))
        list_hit(walk, hit, kind, odds == PROVEN_HIT);
    bool stepped_already = walk->hit != NULL && moment_is(hit, MOMENT_FULL);
    hit->flags |= MOMENT_COUNTED;
    walk->hit = hit;
    if (walk->track->traits->cycles_start_when_polled && moment_is(hit, MOMENT_PERHAPS))
        return;
    struct estimate is = walk->threshold.bytes;
    /* A concurrent collector lets the allocation go on with a step. Its Full GC shows that the cap forbade one. */
    if (walk->track->concurrent && !stepped_already && !moment_is(hit, MOMENT_LAST_RESORT) &&
        (!moment_is(hit, MOMENT_FULL) || kind == HIT_CLASS_SPACE))
        take_steps(walk, hit, range_step(&walk->policies, is));
    if (amount_known(hit->committed_kb))
        see_size(walk, hit);
    else if (!at_threshold && !isfinite(walk->replay->settings[METASPACE_MAX_SIZE].is.value) && kind != HIT_CLASS_SPACE)
        set_committed(walk, hit, estimate_of(NAN, 0, is.high));
    else if (at_threshold || kind == HIT_CAP)
        set_committed(walk, hit, estimate_of(is.value, is.low - HIT_USUAL_GAP_BYTES, is.high));
}

/* A collection unloads classes and recomputes the threshold. */

/* An unloading that leaves less than this share makes it likely that the next one frees much too. */
#define MUCH_FREED_SHARE 0.95

/* One unloading, as it is being worked out. */
struct unloading {
    struct moment *moment;
    struct unloading_clues clues;
    struct estimate left;     /* committed after it */
    struct estimate measured; /* the threshold at the next hit; unknown if that does not show it */
};

static struct estimate at_most(struct estimate size, struct estimate limit)
{
    return estimate_of(size.value > limit.value ? limit.value : size.value, fmin(size.low, limit.low),
                       fmin(size.high, limit.high));
}

/* Committed metaspace just before an unloading. Only during a cycle can it pass the threshold unlogged. */
static struct estimate peak_before(const struct threshold_walk *walk, const struct moment *unload,
                                   const struct moment *next)
{
    if (walk->last != NULL && walk->last->event == unload->event && moment_is(unload, MOMENT_FULL))
        return walk->committed;
    double end_ns = (double)unload->work_ns - unload->unloaded_ns;
    struct estimate peak = committed_at(walk, next, end_ns), limit = walk->threshold.bytes;
    if (walk->last != NULL && walk->hit == NULL)
        peak.low = walk->committed.low; /* nothing shows that classes were still being loaded */
    /* With no hit and no size since the last unloading, an earlier pace says nothing of this stretch. */
    bool unseen = walk->hit == NULL && (walk->last == NULL || walk->last->kind == MOMENT_UNLOAD);
    if (unseen && !amount_known(unload->committed_kb) && next == NULL)
        peak.value = walk->committed.value;
    if (unseen || (walk->hit == NULL && walk->cycle == NULL))
        peak.high = INFINITY;
    if (walk->track->traits->cycles_start_when_polled) {
        limit = estimate_exact(INFINITY);
    } else if (walk->cycle != NULL && (walk->hit != NULL || peak.value > NEAR_THRESHOLD_SHARE * limit.low)) {
        struct estimate creep = hidden_growth(walk->track, walk->last, next, end_ns - (double)walk->cycle->work_ns);
        creep.high = isinf(creep.high) ? limit.high / 4 : creep.high;
        peak.value -= (1 - IN_CYCLE_PACE) * creep.value;
        limit = estimate_sum(limit, walk->hit != NULL ? creep : estimate_of(0, 0, creep.high));
    }
    return estimate_tidied(
        at_most(at_most(peak, limit), estimate_exact(walk->policies.high.flags[METASPACE_MAX_SIZE])));
}

/* Works out what an unloading left, and what the next hit says of the threshold after it. */
static struct unloading weigh_unloading(const struct threshold_walk *walk, struct moment *unload)
{
    struct unloading unloading = { .moment = unload,
                                   .clues = { .last = walk->last,
                                              .used_before_bytes = NAN,
                                              .earlier_left_bytes = walk->earlier_left_bytes,
                                              .retained_share = walk->retained_share } };
    struct unloading_clues *clues = &unloading.clues;
    if (!estimate_is_exact(walk->threshold.bytes) || !amount_known(unload->committed_kb) ||
        !moment_is(unload, MOMENT_FULL))
        clues->outlook = hidden_outlook(walk->track, unload);
    if (unload > walk->track->moments.items && unload[-1].event == unload->event)
        clues->used_before_bytes = amount_bytes(unload[-1].used_kb);
    clues->before = peak_before(walk, unload, clues->outlook.size);
    unloading.left = hidden_left(walk->track, unload, clues);
    if (walk->blind)
        unloading.left.value = NAN;

    const struct moment *hit = measuring_hit(walk, &clues->outlook);
    unloading.measured = hit != NULL ? measured_by(walk, hit) : estimate_unknown();
    if (hit != NULL && !amount_known(unload->committed_kb)) {
        /* The hit is better evidence than the pace. */
        unloading.left.low = 0;
        if (!moment_is(unload, MOMENT_FULL) && clues->outlook.size != NULL)
            unloading.left.high = amount_bytes(clues->outlook.size->committed_kb);
    }
    return unloading;
}

/* With the threshold after an unloading known from the next hit: did it grow to that, or had steps taken it there? */
static void work_back(const struct threshold_walk *walk, double measured, struct estimate *stepped,
                      struct estimate *left)
{
    const struct metaspace_policy *policy = &walk->policies.best;
    double gap = walk->track->traits->elastic_metaspace ? 0 : HIT_USUAL_GAP_BYTES;
    double on_step = metaspace_stepped_to(policy, walk->threshold.bytes.value, measured);
    double most_left =
        multiple_below(measured * (1 - policy->flags[METASPACE_MIN_FREE_RATIO] / 100), policy->granule_bytes);
    bool only_steps =
        measured <= stepped->high && (on_step - measured <= gap || measured <= walk->threshold.bytes.high);
    if (only_steps || left->high < most_left - HIT_LARGEST_GAP_BYTES) {
        *stepped = estimate_tidied(estimate_of(on_step, stepped->low, stepped->high));
        left->value = fmin(left->value, most_left);
    } else if (!estimate_is_exact(*left)) {
        *left = estimate_tidied(estimate_of(most_left, left->low, left->high));
        stepped->value = fmax(fmin(stepped->value, measured - walk->step_bytes), stepped->low);
    }
}

/* The steps that the threshold took while the cycle ran. */
static void take_hidden_steps(struct threshold_walk *walk, struct unloading *unloading)
{
    const struct moment *unload = unloading->moment;
    bool may_step = steps_unlogged(walk, unload);
    double measured = unloading->measured.value;
    struct estimate stepped = walk->threshold.bytes;
    if (may_step)
        stepped = range_stepped_to(&walk->policies, stepped, unloading->clues.before);
    if (!isnan(measured)) {
        /* Even a cycle that the pace gives no time for may have taken a few steps. */
        if (walk->track->concurrent && !moment_is(unload, MOMENT_FULL))
            stepped.high = fmax(stepped.high, fmin(measured, stepped.high + 8 * walk->step_bytes));
        if (moment_is(unload, MOMENT_NO_RECOMPUTE))
            narrow(&stepped, unloading->measured);
        else
            work_back(walk, measured, &stepped, &unloading->left);
    }
    if (may_step)
        stepped.value = metaspace_stepped_to(&walk->policies.best, stepped.value, unloading->left.value);
    take_steps(walk, unload, estimate_tidied(stepped));
}

/* A size is a guess if it may be a fifth less. */
static enum threshold_input input_of(struct estimate left)
{
    if (isnan(left.value))
        return INPUT_UNKNOWN;
    return estimate_is_exact(left) ? INPUT_LOGGED : left.low > left.value * 0.8 ? INPUT_ESTIMATED : INPUT_GUESSED;
}

static void list_recomputation(struct threshold_walk *walk, const struct moment *unload, struct estimate left,
                               enum resize_rule rule, int shrink_pct)
{
    struct threshold_row *row = add_row(walk, unload->event, THRESHOLD_HOLD);
    double change = amount_bytes(row->to_kb) - amount_bytes(row->from_kb);
    bool grown = rule == RESIZE_GROWN || rule == RESIZE_GROWN_TO_CAP;
    bool as_ruled = isnan(change) || (grown                   ? change > 0
                                      : rule == RESIZE_SHRUNK ? change < 0
                                                              : fabs(change) < walk->step_bytes);
    if (as_ruled ? grown : change > 0)
        row->reason = THRESHOLD_GROW;
    else if (as_ruled ? rule == RESIZE_SHRUNK : change < 0)
        row->reason = THRESHOLD_SHRINK;
    row->rule = (uint8_t)(as_ruled ? rule : RESIZE_UNKNOWN);
    row->shrink_pct = (uint8_t)shrink_pct;
    row->committed_kb = kb_of(left.value);
    row->input = (uint8_t)input_of(left);
    if (unload > walk->track->moments.items && unload[-1].event == unload->event && unload[-1].kind != MOMENT_UNLOAD) {
        double freed_bytes = amount_bytes(unload[-1].used_kb) - amount_bytes(unload->used_kb);
        row->freed_kb = kb_of(freed_bytes < 0 ? 0 : freed_bytes);
    }
    for (; walk->answered_hits < walk->replay->hits.count; walk->answered_hits++)
        walk->replay->hits.items[walk->answered_hits].row = (int32_t)(walk->replay->thresholds.count - 1);
}

/* If the Full GC for a hit left no room, the JVM takes a step before it tries anything more drastic. */
static void step_after_full_gc(struct threshold_walk *walk, const struct moment *unload,
                               const struct threshold_row *row)
{
    const struct moment *hit = walk->hit;
    if (hit == NULL || !moment_is(hit, MOMENT_FULL) || moment_is(hit, MOMENT_LAST_RESORT))
        return;
    struct estimate is = walk->threshold.bytes, after = range_step(&walk->policies, is);
    bool no_room = walk->committed.low + HIT_USUAL_GAP_BYTES > is.high && row->reason == THRESHOLD_HOLD;
    const struct moment *next = no_room ? hidden_outlook(walk->track, unload).size : NULL;
    bool shown = next != NULL && amount_bytes(next->committed_kb) > is.high;
    if (moment_is(hit, MOMENT_UNHELPED) || (no_room && (shown || (next == NULL && amount_value(row->freed_kb) == 0))))
        take_steps(walk, unload, after);
}

/* A size that the next hit has revealed teaches how much of what is freed stays committed. */
static void learn_retention(struct threshold_walk *walk, const struct unloading *unloading)
{
    double packed = hidden_packed_bytes(walk->track, unloading->moment, &unloading->clues);
    double freed = unloading->clues.before.value - packed;
    if (unloading->clues.outlook.still_loading && freed > 2 * MB && !isnan(walk->earlier_left_bytes))
        walk->retained_share = fmin(fmax((unloading->left.value - packed) / freed, 0), 1);
}

static void recompute(struct threshold_walk *walk, const struct unloading *unloading)
{
    struct moment *unload = unloading->moment;
    const struct moment *next = unloading->clues.outlook.size;
    struct estimate *is = &walk->threshold.bytes;
    int shrink_pct = walk->threshold.shrink_pct;
    bool cannot_fall = walk->threshold.high_shrink_pct == 0 ||
                       is->high <= metaspace_highest_threshold(&walk->policies.low, unloading->left.low);
    enum resize_rule rule = range_recompute(&walk->policies, &walk->threshold, unloading->left);
    bool measured = !isnan(unloading->measured.value), read_back = measured && narrow(is, unloading->measured);
    if (!measured && next != NULL && !steps_unlogged(walk, next))
        *is = estimate_tidied(estimate_of(is->value, fmax(is->low, amount_bytes(next->committed_kb)), is->high));

    list_recomputation(walk, unload, unloading->left, rule, shrink_pct);
    struct threshold_row *row = array_last(&walk->replay->thresholds);
    row->cannot_fall = cannot_fall;
    if (read_back && !amount_known(unload->committed_kb) && row->rule == RESIZE_GROWN) {
        row->input = INPUT_FROM_NEXT_HIT;
        unload->solved_low_kb = unload->solved_kb;
        learn_retention(walk, unloading);
    }
    walk->unload = unload;
    step_after_full_gc(walk, unload, row);
}

static void see_unloading(struct threshold_walk *walk, struct moment *unload)
{
    struct unloading unloading = weigh_unloading(walk, unload);
    if (amount_known(unload->committed_kb)) {
        check_cycle(walk, unload, unloading.left);
        hold_committed(walk, unload, unloading.left, steps_unlogged(walk, unload));
    }
    take_hidden_steps(walk, &unloading);

    bool freed_much = unloading.left.value < MUCH_FREED_SHARE * walk->committed.value;
    walk->earlier_left_bytes = freed_much && (walk->hit != NULL || walk->cycle != NULL) ? unloading.left.value : NAN;
    unload->peak_kb = (float)(fmax(unloading.clues.before.value, unloading.left.value) / KB);
    unload->solved_low_kb = (float)(unloading.left.low / KB);
    set_committed(walk, unload, unloading.left);
    if (!moment_is(unload, MOMENT_NO_RECOMPUTE))
        recompute(walk, &unloading);
    walk->answered_hits = walk->replay->hits.count;
    walk->cycle = walk->hit = NULL;
}

/* The whole track. */

/* Whether the log names many hits, and shows no size but the one at exit. */
static bool is_blind(const struct track *track)
{
    size_t unloadings = 0;
    array_each (moment, &track->moments) {
        if (amount_known(moment->committed_kb) || amount_known(moment->used_kb)) {
            if (moment->kind != MOMENT_SIZE || moment + 1 < track->moments.items + track->moments.count)
                return false;
        }
        unloadings += moment_is_named_hit(moment);
    }
    return unloadings > MAX_BLIND_HITS;
}

/* From launch the threshold is MetaspaceSize. Otherwise it is unknown until the first hit, which is read ahead. */
static void begin(struct threshold_walk *walk)
{
    forget_threshold(walk);
    if (walk->track->from_start) {
        struct estimate size = walk->replay->settings[METASPACE_SIZE].is;
        if (size.high < START_UP_BYTES)
            size.high = fmin(START_UP_BYTES, walk->threshold.bytes.high);
        walk->threshold = (struct threshold_range){ size, 0, 0, 0 };
    }
    struct outlook outlook = hidden_outlook(walk->track, NULL);
    const struct moment *hit = measuring_hit(walk, &outlook);
    if (hit != NULL)
        narrow(&walk->threshold.bytes, measured_by(walk, hit));
    add_row(walk, 0, THRESHOLD_INITIAL);
}

/* Without cycles, a threshold can only have grown out of one that held what was committed then. */
static void raise_low_bounds(const struct threshold_walk *walk)
{
    const struct metaspace_policy *policy = &walk->policies.high;
    double granule = policy->granule_bytes, used_share = 1 - policy->flags[METASPACE_MIN_FREE_RATIO] / 100;
    for (struct threshold_row *row = array_last(&walk->replay->thresholds); row > walk->replay->thresholds.items;
         row--) {
        double low = amount_bytes(row->low_kb), before = multiple_above((low - granule) * used_share + 1, granule);
        if (row->reason != THRESHOLD_STEP && low > policy->flags[METASPACE_SIZE] &&
            before > amount_bytes(row[-1].low_kb) && before <= amount_bytes(row[-1].to_kb))
            row[-1].low_kb = kb_of(before);
    }
}

/* The row's threshold turns out to be lower than was thought, so the arithmetic that led to it no longer stands. */
static void lower_row(const struct threshold_walk *walk, struct threshold_row *row, struct amount to_kb)
{
    row->to_kb = row[1].from_kb = to_kb;
    for (struct threshold_row *changed = row; changed <= row + 1; changed++) {
        if (changed->reason == THRESHOLD_STEP)
            continue;
        bool rose = amount_bytes(changed->to_kb) - amount_bytes(changed->from_kb) >= walk->step_bytes;
        changed->reason = rose ? THRESHOLD_GROW : THRESHOLD_HOLD;
        changed->rule = RESIZE_UNKNOWN;
        if (changed == row && changed->input != INPUT_LOGGED) {
            changed->input = INPUT_UNKNOWN;
            changed->committed_kb = (struct amount){ 0 };
        }
    }
}

/* A hit measures the threshold after the last recomputation, and bounds it after earlier ones where it cannot have
 * fallen since. */
static void lower_high_bounds(const struct threshold_walk *walk)
{
    for (struct threshold_row *row = array_last(&walk->replay->thresholds); row > walk->replay->thresholds.items + 1;
         row--) {
        struct threshold_row *earlier = row - 1;
        double high = amount_value(row->high_kb);
        if (!row->cannot_fall || !(high >= amount_value(earlier->low_kb)) || amount_value(earlier->high_kb) <= high)
            continue;
        earlier->high_kb = row->high_kb;
        if (amount_value(earlier->to_kb) > high)
            lower_row(walk, earlier,
                      amount_value(row->to_kb) >= amount_value(earlier->low_kb) ? row->to_kb : row->high_kb);
    }
}

struct first_miss metaspace_walk(struct track *track, struct metaspace_replay *replay)
{
    struct threshold_walk walk = {
        .track = track, .replay = replay, .policies = policy_range_of(replay), .packing = NAN
    };
    walk.step_bytes = replay->policy.flags[METASPACE_MIN_EXPANSION];
    walk.retained_share = track->traits->elastic_metaspace ? ELASTIC_RETAINED_SHARE : PLAIN_RETAINED_SHARE;
    walk.blind = is_blind(track);
    replay->thresholds.count = replay->hits.count = replay->doubts.count = replay->checked_hits = replay->miss_count =
        0;
    bool unbroken = true;
    begin(&walk);
    array_each (moment, &track->moments) {
        moment->solved_kb = moment->solved_low_kb = moment->peak_kb = NAN;
        moment->flags &= (uint16_t)~MOMENT_COUNTED;
        if (moment->kind == MOMENT_SIZE) {
            see_size(&walk, moment);
        } else if (moment->kind == MOMENT_HIT) {
            see_hit(&walk, moment);
        } else if (moment->kind == MOMENT_UNLOAD) {
            see_unloading(&walk, moment);
        } else {
            unbroken = false;
            forget_threshold(&walk);
            if (moment->collections > 0)
                record_doubt(&walk, moment, moment->collections);
        }
        if (moment_is(moment, MOMENT_OPENS_CYCLE))
            walk.cycle = moment;
    }
    /* With no gap and no miss, later rows also bound earlier ones. */
    if (unbroken && replay->miss_count == 0)
        lower_high_bounds(&walk);
    if (unbroken && !track->concurrent && replay->miss_count == 0)
        raise_low_bounds(&walk);
    return walk.first_miss;
}

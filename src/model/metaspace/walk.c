#include "model/metaspace/walk.h"

#include "model/metaspace/walker.h"

/* The size at which a cycle started may be less than the pace suggests by this factor. */
#define CREEP_MARGIN 1.1

/* Without sizes, each hit is taken to have unloaded nothing. After so many, that is no longer a fair guess. */
enum { MAX_BLIND_HITS = 7 };

struct amount walk_kb_of(double bytes)
{
    return amount_of(bytes < (double)UINT32_MAX * KB ? (int64_t)bytes / KB : -1);
}

struct threshold_row *walk_add_row(struct walk *walk, uint32_t event, enum threshold_reason reason)
{
    struct estimate is = walk->threshold.bytes;
    struct amount from_kb = { 0 };
    if (walk->replay->thresholds.count > 0)
        from_kb = array_last(&walk->replay->thresholds)->to_kb;
    struct threshold_row *row = array_push(&walk->replay->thresholds);
    *row = (struct threshold_row){ .event = event,
                                   .from_kb = from_kb,
                                   .to_kb = walk_kb_of(is.value),
                                   .low_kb = walk_kb_of(is.low),
                                   .high_kb = walk_kb_of(
                                       is.high < 4 * fmax(is.value, (double)(4 * GB)) ? is.high + KB - 1 : NAN),
                                   .reason = (uint8_t)reason,
                                   .cannot_fall = reason == THRESHOLD_STEP };
    return row;
}

/* A burst of steps is one row. */
void walk_take_steps(struct walk *walk, const struct moment *moment, struct estimate to)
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
    walk_add_row(walk, event, THRESHOLD_STEP);
}

static void forget_threshold(struct walk *walk)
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

void walk_set_committed(struct walk *walk, struct moment *moment, struct estimate committed)
{
    walk->committed = committed;
    walk->last = moment;
    moment->solved_kb = (float)(committed.value / KB);
}

void walk_miss(struct walk *walk, const struct moment *moment, struct estimate seen)
{
    if (walk->misses.count < MISSES_KEPT)
        walk->misses.first[walk->misses.count] = (struct miss){ moment, walk->unload, walk->threshold.bytes, seen };
    walk->misses.count++;
    walk->threshold = (struct threshold_range){ seen, 0, 0, 100 };
}

/* Committed metaspace never exceeds the threshold. Where steps can go unlogged, a larger size reveals them. */
void walk_hold_committed(struct walk *walk, const struct moment *moment, struct estimate seen, bool may_step)
{
    struct estimate *is = &walk->threshold.bytes;
    double cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    if (seen.low > (may_step ? cap : is->high + 2 * walk->step_bytes))
        walk_miss(walk, moment, estimate_of(NAN, seen.low, INFINITY));
    else if (may_step ? seen.high > is->low : seen.low > is->high)
        walk_take_steps(walk, moment, range_stepped_to(&walk->policies, *is, seen));
    else if (seen.low > is->low)
        *is = estimate_tidied(estimate_of(is->value, seen.low, is->high));
}

/* CMS takes a step for a hit, and starts its cycle seconds later. */
bool walk_steps_unlogged(const struct walk *walk, const struct moment *moment)
{
    return moment_is(moment, MOMENT_IN_CYCLE | MOMENT_LATE) || walk->track->hits_unnamed;
}

/* ZGC shows no size as a cycle starts. But if a later one is far more than the threshold and its steps can hold, the
 * threshold was higher. */
void walk_check_cycle(struct walk *walk, const struct moment *moment, struct estimate seen)
{
    if (walk->cycle == NULL || walk->last == NULL || walk->last > walk->cycle || walk->track->hits_unnamed ||
        amount_known(walk->cycle->committed_kb))
        return;
    /* After a hit, the pace from there to this size would explain anything. */
    double span_ns = (double)(moment->work_ns - walk->cycle->work_ns);
    struct estimate creep = hidden_growth(walk->track, walk->last, walk->hit != NULL ? NULL : moment, span_ns);
    struct estimate at_start = estimate_of(seen.value - creep.value, seen.low - creep.high, seen.high);
    at_start.low /= CREEP_MARGIN;
    if (at_start.low > walk->threshold.bytes.high)
        walk_miss(walk, moment, walk->hit != NULL ? at_start : estimate_of(NAN, at_start.low, INFINITY));
}

void walk_see_size(struct walk *walk, struct moment *moment)
{
    if (!amount_known(moment->committed_kb))
        return;
    struct estimate seen = moment_size(moment, moment->committed_kb);
    if (moment->kind == MOMENT_SIZE && moment_is(moment, MOMENT_IN_MB))
        walk_check_cycle(walk, moment, seen);
    /* Had a cycle started well above the threshold, it would have named metadata as its cause. */
    bool unasked = moment->kind == MOMENT_SIZE && moment_is(moment, MOMENT_OPENS_CYCLE) &&
                   seen.low > walk->threshold.bytes.high + 2 * HIT_LARGEST_GAP_BYTES;
    walk_hold_committed(walk, moment, seen, walk_steps_unlogged(walk, moment) && !unasked);
    walk_set_committed(walk, moment, seen);
}

/* Committed metaspace at a time after the last sight of it. */
struct estimate walk_committed_at(const struct walk *walk, const struct moment *next, double work_ns)
{
    if (walk->last == NULL)
        return estimate_of(NAN, 0, INFINITY);
    double span_ns = work_ns - (double)walk->last->work_ns;
    return estimate_sum(walk->committed, hidden_growth(walk->track, walk->last, next, span_ns));
}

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

static void begin(struct walk *walk)
{
    forget_threshold(walk);
    if (walk->track->from_start) {
        struct estimate size = walk->replay->settings[METASPACE_SIZE].is;
        if (size.high < START_UP_BYTES)
            size.high = fmin(START_UP_BYTES, walk->threshold.bytes.high);
        walk->threshold = (struct threshold_range){ size, 0, 0, 0 };
    }
    struct outlook outlook = hidden_outlook(walk->track, NULL);
    const struct moment *hit = walk_measuring_hit(walk, &outlook);
    if (hit != NULL)
        walk_narrow(&walk->threshold.bytes, walk_measured_by(walk, hit));
    walk_add_row(walk, 0, THRESHOLD_INITIAL);
}

/* Without cycles, a threshold can only have grown out of one that held what was committed then. */
static void raise_low_bounds(const struct walk *walk)
{
    const struct metaspace_policy *policy = &walk->policies.high;
    double granule = policy->granule_bytes, used_share = 1 - policy->flags[METASPACE_MIN_FREE_RATIO] / 100;
    for (struct threshold_row *row = array_last(&walk->replay->thresholds); row > walk->replay->thresholds.items;
         row--) {
        double low = amount_bytes(row->low_kb), before = ceil(((low - granule) * used_share + 1) / granule) * granule;
        if (row->reason != THRESHOLD_STEP && low > policy->flags[METASPACE_SIZE] &&
            before > amount_bytes(row[-1].low_kb) && before <= amount_bytes(row[-1].to_kb))
            row[-1].low_kb = walk_kb_of(before);
    }
}

/* The row's threshold turns out to be lower than was thought, so the arithmetic that led to it no longer stands. */
static void lower_row(const struct walk *walk, struct threshold_row *row, struct amount to_kb)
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
static void lower_high_bounds(const struct walk *walk)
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

struct misses metaspace_walk(struct track *track, struct metaspace_replay *replay)
{
    struct walk walk = { .track = track, .replay = replay, .policies = policy_range_of(replay), .packing = NAN };
    walk.step_bytes = replay->policy.flags[METASPACE_MIN_EXPANSION];
    walk.retained_share = track->jdk < 16 ? 0.7 : 0.1;
    walk.blind = is_blind(track);
    replay->thresholds.count = replay->hits.count = replay->doubts.count = replay->checked_hits = 0;
    bool unbroken = true;
    begin(&walk);
    array_each (moment, &track->moments) {
        moment->solved_kb = moment->solved_low_kb = moment->peak_kb = NAN;
        moment->flags &= (uint16_t)~MOMENT_COUNTED;
        if (moment->kind == MOMENT_SIZE) {
            walk_see_size(&walk, moment);
        } else if (moment->kind == MOMENT_HIT) {
            walk_see_hit(&walk, moment);
        } else if (moment->kind == MOMENT_UNLOAD) {
            walk_see_unloading(&walk, moment);
        } else {
            unbroken = false;
            forget_threshold(&walk);
            if (moment->collections > 0)
                walk_doubt(&walk, moment, moment->collections);
        }
        if (moment_is(moment, MOMENT_OPENS_CYCLE))
            walk.cycle = moment;
    }
    if (unbroken && walk.misses.count == 0)
        lower_high_bounds(&walk);
    if (unbroken && !track->concurrent && walk.misses.count == 0)
        raise_low_bounds(&walk);
    return walk.misses;
}

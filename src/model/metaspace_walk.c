#include "model/metaspace_walk.h"

#include "model/metaspace_hidden.h"

/* Metaspace that the JVM commits as it starts, without class data sharing. It may exceed a small MetaspaceSize. */
#define START_UP_BYTES ((double)(8 * MB))

/* An unloading that leaves less than this share makes it likely that the next one frees much too. */
#define MUCH_FREED_SHARE 0.95

/* How far committed per used metaspace is taken to drift between hits that show only the latter, and the most. */
#define PACKING_DRIFT 1.25
#define LOOSEST_PACKING 4.0

/* Without sizes, each hit is taken to have unloaded nothing. After so many, that is no longer a fair guess. */
enum { MAX_BLIND_HITS = 7 };

struct walk {
    struct track *track;
    struct metaspace_replay *replay;
    struct policy_range policies;
    struct misses misses;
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
    bool blind;
};

static struct amount kb_of(double bytes)
{
    return amount_of(bytes < (double)UINT32_MAX * KB ? (int64_t)bytes / KB : -1);
}

static struct threshold_row *add_row(struct walk *walk, uint32_t event, enum threshold_reason reason)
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
                                   .high_kb = kb_of(is.high + KB - 1),
                                   .reason = (uint8_t)reason };
    return row;
}

/* A burst of steps is one row. */
static void take_steps(struct walk *walk, const struct moment *moment, struct estimate to)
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

static void forget_threshold(struct walk *walk)
{
    struct estimate any = { NAN, walk->policies.low.flags[METASPACE_SIZE],
                            walk->policies.high.flags[METASPACE_MAX_SIZE] };
    if (estimate_is_exact(any))
        any.value = any.low;
    walk->threshold = (struct threshold_range){ any, 0, 0, 100 };
    walk->committed = (struct estimate){ NAN, 0, any.high };
    walk->last = walk->cycle = walk->hit = NULL;
    walk->earlier_left_bytes = NAN;
}

static void set_committed(struct walk *walk, struct moment *moment, struct estimate committed)
{
    walk->committed = committed;
    walk->last = moment;
    moment->solved_kb = (float)(committed.value / KB);
}

static void miss(struct walk *walk, const struct moment *moment, struct estimate seen)
{
    if (walk->misses.count < MISSES_KEPT)
        walk->misses.first[walk->misses.count] = (struct miss){ moment, walk->unload, walk->threshold.bytes, seen };
    walk->misses.count++;
    walk->threshold = (struct threshold_range){ seen, 0, 0, 100 };
}

/* Committed metaspace never exceeds the threshold. Where steps can go unlogged, a larger size reveals them. */
static void hold_committed(struct walk *walk, const struct moment *moment, struct estimate seen, bool may_step)
{
    struct estimate *is = &walk->threshold.bytes;
    double cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    if (seen.low > (may_step ? cap : is->high + 2 * walk->step_bytes))
        miss(walk, moment, (struct estimate){ NAN, seen.low, INFINITY });
    else if (may_step ? seen.high > is->low : seen.low > is->high)
        take_steps(walk, moment, range_stepped_to(&walk->policies, *is, seen));
    else if (seen.low > is->low)
        *is = estimate_tidied((struct estimate){ is->value, seen.low, is->high });
}

/* CMS takes a step for a hit, and starts its cycle seconds later. */
static bool steps_unlogged(const struct walk *walk, const struct moment *moment)
{
    return moment_is(moment, MOMENT_IN_CYCLE | MOMENT_LATE) || walk->track->hits_unnamed;
}

static void see_size(struct walk *walk, struct moment *moment)
{
    if (!amount_known(moment->committed_kb))
        return;
    struct estimate seen = moment_size(moment, moment->committed_kb);
    hold_committed(walk, moment, seen, steps_unlogged(walk, moment));
    set_committed(walk, moment, seen);
}

/* Committed metaspace at a time after the last sight of it. */
static struct estimate committed_at(const struct walk *walk, const struct moment *next, double work_ns)
{
    if (walk->last == NULL)
        return (struct estimate){ NAN, 0, INFINITY };
    double span_ns = work_ns - (double)walk->last->work_ns;
    return estimate_sum(walk->committed, hidden_growth(walk->track, walk->last, next, span_ns));
}

static struct estimate at_most(struct estimate size, struct estimate limit)
{
    return (struct estimate){ fmin(size.value, limit.value), fmin(size.low, limit.low), fmin(size.high, limit.high) };
}

/* What a hit says of the threshold. Shenandoah reads its sizes when the cycle starts, some steps later. */
static struct estimate measured_by(const struct walk *walk, const struct moment *hit)
{
    double bytes = amount_bytes(hit->committed_kb), cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    struct estimate is = { bytes, bytes, fmax(fmin(bytes + HIT_USUAL_GAP_BYTES, cap), bytes) };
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
    *is = estimate_tidied((struct estimate){ fits ? is->value : measured.value, low, high });
    return true;
}

/* JDK 8 logs only used metaspace at a hit, which bounds the threshold loosely. */
static void narrow_by_used(struct walk *walk, const struct moment *hit, struct estimate *is)
{
    double used = amount_bytes(hit->used_kb);
    if (isnan(walk->packing) && used <= is->value)
        walk->packing = is->value / used;
    double likely = used * (isnan(walk->packing) ? 1.1 : walk->packing);
    if (!(is->value < likely * PACKING_DRIFT && is->value > likely / PACKING_DRIFT))
        is->value = floor(likely / walk->policies.best.granule_bytes) * walk->policies.best.granule_bytes;
    double high = fmin(is->high, fmax(used * LOOSEST_PACKING + START_UP_BYTES, is->low));
    *is = estimate_tidied((struct estimate){ is->value, fmin(fmax(is->low, used), high), high });
}

static void check_hit(struct walk *walk, const struct moment *hit)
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
            miss(walk, hit, measured);
    } else if (amount_bytes(hit->used_kb) > is->high) {
        miss(walk, hit, (struct estimate){ NAN, amount_bytes(hit->used_kb), INFINITY });
        narrow_by_used(walk, hit, is);
    } else if (amount_known(hit->used_kb)) {
        narrow_by_used(walk, hit, is);
    }
}

enum verdict { NO_HIT, PERHAPS_HIT, LIKELY_HIT, PROVEN_HIT };

/* Whether a collection with no known cause was a hit: it was if committed metaspace got to the threshold. */
static enum verdict judge(const struct walk *walk, const struct moment *moment)
{
    struct estimate is = walk->threshold.bytes;
    const struct moment *end = walk->track->moments.items + walk->track->moments.count, *after = moment + 1;
    while (after < end && after - moment < 4 && after->kind != MOMENT_GAP && !amount_known(after->committed_kb))
        after++;
    double later = after < end ? amount_bytes(after->committed_kb) : NAN;
    bool stepped = array_last(&walk->replay->thresholds)->reason == THRESHOLD_STEP && walk->track->hits_unnamed;
    if (!walk->track->concurrent && later + HIT_USUAL_GAP_BYTES >= is.high && after - moment <= 2)
        return PROVEN_HIT;
    if (stepped || (later + HIT_USUAL_GAP_BYTES >= is.value && after - moment <= 2))
        return LIKELY_HIT;
    struct estimate reached = committed_at(walk, NULL, (double)moment->work_ns);
    bool watched = walk->last != NULL && walk->last->kind == MOMENT_SIZE;
    if (watched && reached.high + HIT_LARGEST_GAP_BYTES < is.low && !(later >= is.low))
        return NO_HIT;
    bool heap_explains = moment_is(moment, MOMENT_HEAP_FULL);
    return (later >= is.value || (watched && reached.value >= is.value * 0.9)) && !heap_explains ? LIKELY_HIT
                                                                                                 : PERHAPS_HIT;
}

static void list_hit(struct walk *walk, const struct moment *hit, enum hit_kind kind, bool proven)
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

static void doubt(struct walk *walk, const struct moment *moment, double count)
{
    *array_push(&walk->replay->doubts) = (struct metaspace_doubt){ moment->event, (uint32_t)count };
}

static void see_hit(struct walk *walk, struct moment *hit)
{
    enum verdict verdict = moment_is(hit, MOMENT_PERHAPS) ? judge(walk, hit) : PROVEN_HIT;
    if (verdict == PERHAPS_HIT)
        doubt(walk, hit, 1);
    if (verdict < LIKELY_HIT)
        return;
    enum hit_kind kind = metaspace_hit_kind(walk->track, walk->replay, hit, walk->threshold.bytes);
    bool at_threshold = kind == HIT_THRESHOLD && !moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED);
    if (at_threshold)
        check_hit(walk, hit);
    if (!moment_is(hit, MOMENT_STEP_ONLY))
        list_hit(walk, hit, kind, verdict == PROVEN_HIT);
    hit->flags |= MOMENT_COUNTED;
    walk->hit = hit;
    if (walk->track->hits_unnamed && moment_is(hit, MOMENT_PERHAPS))
        return;
    struct estimate is = walk->threshold.bytes;
    if (walk->track->concurrent && !moment_is(hit, MOMENT_LAST_RESORT) &&
        (!moment_is(hit, MOMENT_FULL) || kind == HIT_CLASS_SPACE))
        take_steps(walk, hit, range_step(&walk->policies, is));
    if (amount_known(hit->committed_kb))
        see_size(walk, hit);
    else if (at_threshold || kind == HIT_CAP)
        set_committed(walk, hit, (struct estimate){ is.value, is.low - HIT_USUAL_GAP_BYTES, is.high });
}

/* Committed metaspace just before an unloading. Only during a cycle can it pass the threshold unlogged. */
static struct estimate peak_before(const struct walk *walk, const struct moment *unload, const struct moment *next)
{
    if (walk->last != NULL && walk->last->event == unload->event && moment_is(unload, MOMENT_FULL))
        return walk->committed;
    double end_ns = (double)unload->work_ns - unload->unloaded_ns;
    struct estimate peak = committed_at(walk, next, end_ns), limit = walk->threshold.bytes;
    if (walk->track->hits_unnamed)
        limit = estimate_exact(INFINITY);
    else if (walk->cycle != NULL)
        limit =
            estimate_sum(limit, hidden_growth(walk->track, walk->last, next, end_ns - (double)walk->cycle->work_ns));
    if (walk->last != NULL && walk->hit == NULL)
        peak.low = walk->committed.low; /* nothing shows that classes were still being loaded */
    if (isinf(peak.high) && walk->cycle != NULL && !walk->track->hits_unnamed)
        limit.high = fmin(limit.high, walk->threshold.bytes.high * 1.25);
    double cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    struct estimate bounded = at_most(at_most(peak, limit), (struct estimate){ cap, cap, cap });
    bounded.value = isnan(peak.value) ? NAN : bounded.value;
    return estimate_tidied(bounded);
}

/* The hit that measures what an unloading left of the threshold, if there is one. */
static const struct moment *measuring_hit(const struct walk *walk, const struct outlook *outlook)
{
    const struct moment *hit = outlook->hit;
    if (hit == NULL || !amount_known(hit->committed_kb) || walk->track->hits_unnamed ||
        moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED | MOMENT_IN_CYCLE))
        return NULL;
    struct estimate any = { NAN, 0, INFINITY };
    return metaspace_hit_kind(walk->track, walk->replay, hit, any) == HIT_THRESHOLD ? hit : NULL;
}

/* With the threshold after an unloading known from the next hit: did it grow to that, or had steps taken it there? */
static void work_back(const struct walk *walk, double measured, struct estimate *stepped, struct estimate *left)
{
    const struct metaspace_policy *policy = &walk->policies.best;
    double gap = policy->jdk < 16 ? HIT_USUAL_GAP_BYTES : 0;
    double on_step = metaspace_stepped_to(policy, walk->threshold.bytes.value, measured);
    double most_left = floor(measured * (1 - policy->flags[METASPACE_MIN_FREE_RATIO] / 100) / policy->granule_bytes) *
                       policy->granule_bytes;
    bool only_steps =
        measured <= stepped->high && (on_step - measured <= gap || measured <= walk->threshold.bytes.high);
    if (only_steps || left->high < most_left - HIT_LARGEST_GAP_BYTES) {
        *stepped = estimate_tidied((struct estimate){ on_step, stepped->low, stepped->high });
        left->value = fmin(left->value, most_left);
    } else if (!estimate_is_exact(*left)) {
        *left = estimate_tidied((struct estimate){ most_left, left->low, left->high });
        stepped->value = fmax(fmin(stepped->value, measured - walk->step_bytes), stepped->low);
    }
}

static void list_recomputation(struct walk *walk, const struct moment *unload, struct estimate left,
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
    row->input = isnan(left.value) ? INPUT_UNKNOWN : estimate_is_exact(left) ? INPUT_LOGGED : INPUT_ESTIMATED;
    if (unload > walk->track->moments.items && unload[-1].event == unload->event && unload[-1].kind != MOMENT_UNLOAD) {
        double freed_bytes = amount_bytes(unload[-1].used_kb) - amount_bytes(unload->used_kb);
        row->freed_kb = kb_of(freed_bytes < 0 ? 0 : freed_bytes);
    }
    for (; walk->answered_hits < walk->replay->hits.count; walk->answered_hits++)
        walk->replay->hits.items[walk->answered_hits].row = (int32_t)(walk->replay->thresholds.count - 1);
}

/* If the Full GC for a hit left no room, the JVM takes a step before it tries anything more drastic. */
static void step_after_full_gc(struct walk *walk, const struct moment *unload, const struct threshold_row *row)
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

static void see_unloading(struct walk *walk, struct moment *unload)
{
    bool exact = estimate_is_exact(walk->threshold.bytes) && amount_known(unload->committed_kb) &&
                 moment_is(unload, MOMENT_FULL);
    struct unloading_clues clues = { .last = walk->last,
                                     .used_before_bytes = NAN,
                                     .earlier_left_bytes = walk->earlier_left_bytes };
    if (!exact)
        clues.outlook = hidden_outlook(walk->track, unload);
    if (unload > walk->track->moments.items && unload[-1].event == unload->event)
        clues.used_before_bytes = amount_bytes(unload[-1].used_kb);
    clues.before = peak_before(walk, unload, clues.outlook.size);
    struct estimate left = hidden_left(walk->track, unload, &clues);
    if (walk->blind)
        left.value = NAN;
    if (amount_known(unload->committed_kb)) {
        bool may_step = steps_unlogged(walk, unload);
        if (may_step && walk->hit != NULL && walk->unload == NULL &&
            left.low > clues.before.high + HIT_LARGEST_GAP_BYTES && !walk->track->hits_unnamed)
            miss(walk, unload,
                 (struct estimate){ left.value - (clues.before.value - walk->committed.value),
                                    left.low - (clues.before.high - walk->committed.high), left.high });
        hold_committed(walk, unload, left, may_step);
    }

    struct estimate stepped = walk->threshold.bytes;
    if (steps_unlogged(walk, unload))
        stepped = range_stepped_to(&walk->policies, stepped, clues.before);
    const struct moment *hit = measuring_hit(walk, &clues.outlook);
    bool guessed = !amount_known(unload->committed_kb), recomputes = !moment_is(unload, MOMENT_NO_RECOMPUTE);
    struct estimate measured = hit != NULL ? measured_by(walk, hit) : estimate_unknown();
    if (hit != NULL && guessed)
        left.low = 0; /* the hit is better evidence than the pace */
    if (hit != NULL && guessed && clues.outlook.size != NULL && !moment_is(unload, MOMENT_FULL))
        left.high = amount_bytes(clues.outlook.size->committed_kb);
    if (hit != NULL && recomputes)
        work_back(walk, measured.value, &stepped, &left);
    if (hit != NULL && walk->track->concurrent && !moment_is(unload, MOMENT_FULL))
        stepped.high = fmax(stepped.high, fmin(measured.value, stepped.high * 1.25));
    if (hit != NULL && !recomputes)
        narrow(&stepped, measured);
    stepped.value = fmax(stepped.value, steps_unlogged(walk, unload)
                                            ? metaspace_stepped_to(&walk->policies.best, stepped.value, left.value)
                                            : NAN);
    take_steps(walk, unload, estimate_tidied(stepped));

    unload->peak_kb = (float)(fmax(clues.before.value, left.value) / KB);
    unload->solved_low_kb = (float)(left.low / KB);
    set_committed(walk, unload, left);
    walk->earlier_left_bytes = left.value < MUCH_FREED_SHARE * clues.before.value ? left.value : NAN;
    if (recomputes) {
        int shrink_pct = walk->threshold.shrink_pct;
        enum resize_rule rule = range_recompute(&walk->policies, &walk->threshold, left);
        bool read_back = hit != NULL && narrow(&walk->threshold.bytes, measured);
        if (hit == NULL && clues.outlook.size != NULL && !steps_unlogged(walk, clues.outlook.size)) {
            struct estimate *is = &walk->threshold.bytes;
            *is = estimate_tidied((struct estimate){
                is->value, fmax(is->low, amount_bytes(clues.outlook.size->committed_kb)), is->high });
        }
        list_recomputation(walk, unload, left, rule, shrink_pct);
        struct threshold_row *row = array_last(&walk->replay->thresholds);
        if (read_back && guessed && row->rule == RESIZE_GROWN) {
            row->input = INPUT_FROM_NEXT_HIT;
            unload->solved_low_kb = unload->solved_kb;
        }
        walk->unload = unload;
        step_after_full_gc(walk, unload, row);
    }
    walk->answered_hits = walk->replay->hits.count;
    walk->cycle = walk->hit = NULL;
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
    const struct moment *hit = measuring_hit(walk, &outlook);
    if (hit != NULL)
        narrow(&walk->threshold.bytes, measured_by(walk, hit));
    add_row(walk, 0, THRESHOLD_INITIAL);
}

struct misses metaspace_walk(struct track *track, struct metaspace_replay *replay)
{
    struct walk walk = { .track = track, .replay = replay, .policies = policy_range_of(replay), .packing = NAN };
    walk.step_bytes = replay->policy.flags[METASPACE_MIN_EXPANSION];
    walk.blind = is_blind(track);
    replay->thresholds.count = replay->hits.count = replay->doubts.count = replay->checked_hits = 0;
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
            forget_threshold(&walk);
            if (moment->collections > 0)
                doubt(&walk, moment, moment->collections);
        }
        if (moment_is(moment, MOMENT_OPENS_CYCLE))
            walk.cycle = moment;
    }
    return walk.misses;
}

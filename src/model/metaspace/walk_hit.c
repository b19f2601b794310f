/* The walk at a hit, which measures the threshold. */
#include "model/metaspace/walker.h"

/* How far committed per used metaspace is taken to drift between hits that show only the latter, and the most. */
#define PACKING_DRIFT 1.25
#define LOOSEST_PACKING 4.0

/* What a hit says of the threshold. Shenandoah reads its sizes when the cycle starts, some steps later. */
struct estimate walk_measured_by(const struct walk *walk, const struct moment *hit)
{
    double bytes = amount_bytes(hit->committed_kb), cap = walk->policies.high.flags[METASPACE_MAX_SIZE];
    struct estimate is = estimate_of(bytes, bytes, fmax(fmin(bytes + HIT_USUAL_GAP_BYTES, cap), bytes));
    if (moment_is(hit, MOMENT_LATE))
        is.low -= fmax(4 * walk->step_bytes, bytes / 32);
    return is;
}

/* Narrows `is` to what a hit measured. False if the two do not meet. */
bool walk_narrow(struct estimate *is, struct estimate measured)
{
    if (measured.low > is->high || measured.value + HIT_LARGEST_GAP_BYTES < is->low)
        return false;
    double low = fmax(is->low, measured.low), high = fmax(fmin(is->high, measured.high), low);
    bool fits = is->value >= low && is->value <= high && is->high - is->low <= measured.high - measured.low;
    *is = estimate_tidied(estimate_of(fits ? is->value : measured.value, low, high));
    return true;
}

/* The hit that measures what an unloading left of the threshold, if there is one. */
const struct moment *walk_measuring_hit(const struct walk *walk, const struct outlook *outlook)
{
    const struct moment *hit = outlook->hit;
    if (hit == NULL || !amount_known(hit->committed_kb) || walk->track->hits_unnamed ||
        moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED | MOMENT_IN_CYCLE))
        return NULL;
    struct estimate any = estimate_of(NAN, 0, INFINITY);
    return metaspace_hit_kind(walk->track, walk->replay, hit, any) == HIT_THRESHOLD ? hit : NULL;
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
    *is = estimate_tidied(estimate_of(is->value, fmin(fmax(is->low, used), high), high));
}

static void check_hit(struct walk *walk, const struct moment *hit)
{
    struct estimate *is = &walk->threshold.bytes;
    if (amount_known(hit->committed_kb)) {
        walk->replay->checked_hits++;
        struct estimate measured = walk_measured_by(walk, hit);
        bool crept =
            walk->track->concurrent && moment_is(hit, MOMENT_IN_CYCLE | MOMENT_FULL) && measured.low > is->high;
        if (crept)
            walk_hold_committed(walk, hit, estimate_exact(measured.value), true);
        else if (!walk_narrow(is, measured))
            walk_miss(walk, hit, measured);
    } else if (amount_bytes(hit->used_kb) > is->high) {
        walk_miss(walk, hit, estimate_of(NAN, amount_bytes(hit->used_kb), INFINITY));
        narrow_by_used(walk, hit, is);
    } else if (amount_known(hit->used_kb)) {
        narrow_by_used(walk, hit, is);
    }
}

enum verdict { NO_HIT, PERHAPS_HIT, LIKELY_HIT, PROVEN_HIT };

/* Where the threshold grew out of unseen hits, their gaps have grown with it. */
static double sampled_gap(const struct walk *walk)
{
    struct estimate is = walk->threshold.bytes;
    return estimate_is_exact(is) || isnan(is.value) ? HIT_USUAL_GAP_BYTES : fmax(HIT_USUAL_GAP_BYTES, is.value / 160);
}

/* The size that a jstat row shows after a collection, and the most that the threshold can have been at the last of the
 * row's collections. For a log, the same of the one collection. */
static double size_after(const struct walk *walk, const struct moment *moment, double *last_threshold)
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
static enum verdict judge(const struct walk *walk, const struct moment *moment)
{
    struct estimate is = walk->threshold.bytes;
    double last_threshold, later = size_after(walk, moment, &last_threshold);
    bool stepped = array_last(&walk->replay->thresholds)->reason == THRESHOLD_STEP && walk->track->hits_unnamed;
    if (!walk->track->concurrent && later >= last_threshold)
        return PROVEN_HIT;
    if (stepped || later + sampled_gap(walk) >= is.value)
        return LIKELY_HIT;
    /* Classes were unloaded, or it was no hit. Only the pace before it can tell. */
    struct estimate reached = walk_committed_at(walk, NULL, (double)moment->work_ns + moment->late_ns);
    if (walk->last == NULL || walk->last->kind != MOMENT_SIZE || later >= is.low)
        return PERHAPS_HIT;
    if (reached.high + HIT_LARGEST_GAP_BYTES < is.low)
        return NO_HIT;
    bool near = reached.high >= is.value && reached.value >= is.value * NEAR_THRESHOLD_SHARE;
    return near && !moment_is(moment, MOMENT_HEAP_FULL) ? LIKELY_HIT : PERHAPS_HIT;
}

static void list_hit(struct walk *walk, const struct moment *hit, enum hit_kind kind, bool proven)
{
    *array_push(&walk->replay->hits) = (struct metaspace_hit){
        .event = hit->event,
        .row = NO_ROW,
        .pause_ms = hit->pause_ms,
        .committed_kb = hit->committed_kb,
        .threshold_kb = walk_kb_of(walk->threshold.bytes.value),
        .kind = (uint8_t)kind,
        .full = moment_is(hit, MOMENT_FULL),
        .last_resort = moment_is(hit, MOMENT_LAST_RESORT),
        .certain = !moment_is(hit, MOMENT_PERHAPS),
        .proven = proven,
    };
}

void walk_doubt(struct walk *walk, const struct moment *moment, double count)
{
    *array_push(&walk->replay->doubts) = (struct metaspace_doubt){ moment->event, (uint32_t)fmin(count, UINT32_MAX) };
}

void walk_see_hit(struct walk *walk, struct moment *hit)
{
    enum verdict verdict = moment_is(hit, MOMENT_PERHAPS) ? judge(walk, hit) : PROVEN_HIT;
    if (verdict == PERHAPS_HIT)
        walk_doubt(walk, hit, 1);
    if (verdict < LIKELY_HIT)
        return;
    enum hit_kind kind = metaspace_hit_kind(walk->track, walk->replay, hit, walk->threshold.bytes);
    bool at_threshold = kind == HIT_THRESHOLD && !moment_is(hit, MOMENT_LAST_RESORT | MOMENT_UNHELPED);
    if (at_threshold)
        check_hit(walk, hit);
    if (!moment_is(hit, MOMENT_STEP_ONLY))
        list_hit(walk, hit, kind, verdict == PROVEN_HIT);
    bool stepped_already = walk->hit != NULL && moment_is(hit, MOMENT_FULL);
    hit->flags |= MOMENT_COUNTED;
    walk->hit = hit;
    if (walk->track->hits_unnamed && moment_is(hit, MOMENT_PERHAPS))
        return;
    struct estimate is = walk->threshold.bytes;
    if (walk->track->concurrent && !stepped_already && !moment_is(hit, MOMENT_LAST_RESORT) &&
        (!moment_is(hit, MOMENT_FULL) || kind == HIT_CLASS_SPACE))
        walk_take_steps(walk, hit, range_step(&walk->policies, is));
    if (amount_known(hit->committed_kb))
        walk_see_size(walk, hit);
    else if (!at_threshold && !isfinite(walk->replay->settings[METASPACE_MAX_SIZE].is.value) && kind != HIT_CLASS_SPACE)
        walk_set_committed(walk, hit, estimate_of(NAN, 0, is.high));
    else if (at_threshold || kind == HIT_CAP)
        walk_set_committed(walk, hit, estimate_of(is.value, is.low - HIT_USUAL_GAP_BYTES, is.high));
}

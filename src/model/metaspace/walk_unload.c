/* The walk at a collection that unloads classes and recomputes the threshold. */
#include "model/metaspace/walker.h"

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
static struct estimate peak_before(const struct walk *walk, const struct moment *unload, const struct moment *next)
{
    if (walk->last != NULL && walk->last->event == unload->event && moment_is(unload, MOMENT_FULL))
        return walk->committed;
    double end_ns = (double)unload->work_ns - unload->unloaded_ns;
    struct estimate peak = walk_committed_at(walk, next, end_ns), limit = walk->threshold.bytes;
    if (walk->last != NULL && walk->hit == NULL)
        peak.low = walk->committed.low; /* nothing shows that classes were still being loaded */
    /* With no hit and no size since the last unloading, an earlier pace says nothing of this stretch. */
    bool unseen = walk->hit == NULL && (walk->last == NULL || walk->last->kind == MOMENT_UNLOAD);
    if (unseen && !amount_known(unload->committed_kb) && next == NULL)
        peak.value = walk->committed.value;
    if (unseen || (walk->hit == NULL && walk->cycle == NULL))
        peak.high = INFINITY;
    if (walk->track->hits_unnamed) {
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

static struct unloading gather(const struct walk *walk, struct moment *unload)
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

    const struct moment *hit = walk_measuring_hit(walk, &clues->outlook);
    unloading.measured = hit != NULL ? walk_measured_by(walk, hit) : estimate_unknown();
    if (hit != NULL && !amount_known(unload->committed_kb)) {
        /* The hit is better evidence than the pace. */
        unloading.left.low = 0;
        if (!moment_is(unload, MOMENT_FULL) && clues->outlook.size != NULL)
            unloading.left.high = amount_bytes(clues->outlook.size->committed_kb);
    }
    return unloading;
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
        *stepped = estimate_tidied(estimate_of(on_step, stepped->low, stepped->high));
        left->value = fmin(left->value, most_left);
    } else if (!estimate_is_exact(*left)) {
        *left = estimate_tidied(estimate_of(most_left, left->low, left->high));
        stepped->value = fmax(fmin(stepped->value, measured - walk->step_bytes), stepped->low);
    }
}

/* The steps that the threshold took while the cycle ran. */
static void take_hidden_steps(struct walk *walk, struct unloading *unloading)
{
    const struct moment *unload = unloading->moment;
    bool may_step = walk_steps_unlogged(walk, unload);
    double measured = unloading->measured.value;
    struct estimate stepped = walk->threshold.bytes;
    if (may_step)
        stepped = range_stepped_to(&walk->policies, stepped, unloading->clues.before);
    if (!isnan(measured)) {
        if (walk->track->concurrent && !moment_is(unload, MOMENT_FULL))
            stepped.high = fmax(stepped.high, fmin(measured, stepped.high + 8 * walk->step_bytes));
        if (moment_is(unload, MOMENT_NO_RECOMPUTE))
            walk_narrow(&stepped, unloading->measured);
        else
            work_back(walk, measured, &stepped, &unloading->left);
    }
    if (may_step)
        stepped.value = metaspace_stepped_to(&walk->policies.best, stepped.value, unloading->left.value);
    walk_take_steps(walk, unload, estimate_tidied(stepped));
}

static enum threshold_input input_of(struct estimate left)
{
    if (isnan(left.value))
        return INPUT_UNKNOWN;
    return estimate_is_exact(left) ? INPUT_LOGGED : left.low > left.value * 0.8 ? INPUT_ESTIMATED : INPUT_GUESSED;
}

static void list_recomputation(struct walk *walk, const struct moment *unload, struct estimate left,
                               enum resize_rule rule, int shrink_pct)
{
    struct threshold_row *row = walk_add_row(walk, unload->event, THRESHOLD_HOLD);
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
    row->committed_kb = walk_kb_of(left.value);
    row->input = (uint8_t)input_of(left);
    if (unload > walk->track->moments.items && unload[-1].event == unload->event && unload[-1].kind != MOMENT_UNLOAD) {
        double freed_bytes = amount_bytes(unload[-1].used_kb) - amount_bytes(unload->used_kb);
        row->freed_kb = walk_kb_of(freed_bytes < 0 ? 0 : freed_bytes);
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
        walk_take_steps(walk, unload, after);
}

/* A size that the next hit has revealed teaches how much of what is freed stays committed. */
static void learn_retention(struct walk *walk, const struct unloading *unloading)
{
    double packed = hidden_packed_bytes(walk->track, unloading->moment, &unloading->clues);
    double freed = unloading->clues.before.value - packed;
    if (unloading->clues.outlook.still_loading && freed > 2 * MB && !isnan(walk->earlier_left_bytes))
        walk->retained_share = fmin(fmax((unloading->left.value - packed) / freed, 0), 1);
}

static void recompute(struct walk *walk, const struct unloading *unloading)
{
    struct moment *unload = unloading->moment;
    const struct moment *next = unloading->clues.outlook.size;
    struct estimate *is = &walk->threshold.bytes;
    int shrink_pct = walk->threshold.shrink_pct;
    bool cannot_fall = walk->threshold.high_shrink_pct == 0 ||
                       is->high <= metaspace_highest_threshold(&walk->policies.low, unloading->left.low);
    enum resize_rule rule = range_recompute(&walk->policies, &walk->threshold, unloading->left);
    bool measured = !isnan(unloading->measured.value), read_back = measured && walk_narrow(is, unloading->measured);
    if (!measured && next != NULL && !walk_steps_unlogged(walk, next))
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

void walk_see_unloading(struct walk *walk, struct moment *unload)
{
    struct unloading unloading = gather(walk, unload);
    if (amount_known(unload->committed_kb)) {
        walk_check_cycle(walk, unload, unloading.left);
        walk_hold_committed(walk, unload, unloading.left, walk_steps_unlogged(walk, unload));
    }
    take_hidden_steps(walk, &unloading);

    bool freed_much = unloading.left.value < MUCH_FREED_SHARE * walk->committed.value;
    walk->earlier_left_bytes = freed_much && (walk->hit != NULL || walk->cycle != NULL) ? unloading.left.value : NAN;
    unload->peak_kb = (float)(fmax(unloading.clues.before.value, unloading.left.value) / KB);
    unload->solved_low_kb = (float)(unloading.left.low / KB);
    walk_set_committed(walk, unload, unloading.left);
    if (!moment_is(unload, MOMENT_NO_RECOMPUTE))
        recompute(walk, &unloading);
    walk->answered_hits = walk->replay->hits.count;
    walk->cycle = walk->hit = NULL;
}

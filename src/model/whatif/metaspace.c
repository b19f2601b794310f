#include "model/whatif/metaspace.h"

/* A limit must clear the live classes by this factor, either way, for a verdict; and the committed peak by the second,
 * as two runs of one program differ a little. */
#define LIVE_MARGIN 1.1
#define PEAK_MARGIN 1.03

/* A start-up's classes are only assumed to be live, so a limit must be this far below them. */
#define STARTUP_MARGIN 1.25

const char *whatif_outcome_id(enum whatif_outcome outcome)
{
    static const char *const ids[] = { "cannot-tell", "survives", "dies" };
    return ids[outcome];
}

bool metaspace_whatif_models(const char *flag_name)
{
    return metaspace_flag_named(flag_name) != METASPACE_FLAG_COUNT;
}

static void measure_actual(const struct run *run, const struct metaspace_replay *replay,
                           struct metaspace_whatif *whatif)
{
    struct metaspace_tally tally = metaspace_tally(run, replay);
    whatif->actual_gc_count = tally.gc_count;
    if (replay->obstacle != METASPACE_REPLAYED)
        return;
    struct estimate full = replay->demand.concurrent
                               ? estimate_of(tally.full_count, tally.named_full_count, tally.full_count)
                               : tally.gc_count;
    whatif->actual_full_gc_count = estimate_sum(full, estimate_exact(tally.full_last_resort_count));
    whatif->actual_pause_ms = estimate_exact(tally.pause_ms);
    double peak_bytes = replay->demand.peak_bytes;
    if (run->window.narrowed) {
        peak_bytes = NAN;
        array_each (size, &replay->sizes)
            peak_bytes =
                run_window_holds(run, size->event) ? fmax(peak_bytes, amount_bytes(size->committed_kb)) : peak_bytes;
    }
    whatif->actual_peak_bytes = estimate_exact(peak_bytes);
}

/* The committed metaspace at which the cap or the class space is met. Without the class space's share it has a range.
 */
static struct estimate limit_of(const struct metaspace_demand *demand, const struct metaspace_policy *policy)
{
    double cap = policy->flags[METASPACE_MAX_SIZE], class_space = policy->flags[METASPACE_CLASS_SPACE_SIZE];
    if (demand->class_share > 0)
        return estimate_exact(fmin(cap, class_space / demand->class_share));
    /* What the cap leaves to the class space is more than even classes without methods take. */
    return estimate_of(NAN, class_space < CLASS_SPACE_SHARE_OF_CAP * cap - BOOT_CHUNKS_BYTES ? class_space : cap, cap);
}

/* The most that was live at any time: what collections proved, and what the input allows. */
static struct estimate live_need(const struct metaspace_demand *demand)
{
    struct estimate need = estimate_of(NAN, 0, array_last(&demand->points)->live_high_bytes + demand->unseen_bytes);
    array_each (point, &demand->points) {
        need.low = fmax(need.low, point->flags & DEMAND_PROVEN ? point->live_low_bytes : 0);
        need.high = fmax(need.high, point->live_high_bytes);
    }
    return need;
}

static enum outcome_grounds grounds_of(const struct metaspace_replay *replay, const struct metaspace_whatif *whatif)
{
    const struct metaspace_demand *demand = &replay->demand;
    const double *was = replay->policy.flags, *is = whatif->policy.flags;
    double more_cap =
        is[METASPACE_MAX_SIZE] == was[METASPACE_MAX_SIZE] ? 0 : is[METASPACE_MAX_SIZE] - was[METASPACE_MAX_SIZE];
    double more_class_space = is[METASPACE_CLASS_SPACE_SIZE] - was[METASPACE_CLASS_SPACE_SIZE];
    struct estimate live = whatif->live_bytes, limit = whatif->limit_bytes;

    if (demand->died) {
        bool cap_unseen =
            replay->settings[METASPACE_MAX_SIZE].origin <= SETTING_ASSUMED && isfinite(is[METASPACE_MAX_SIZE]);
        return more_cap > 0 || more_class_space > 0 || cap_unseen ? GROUNDS_DIED_WITH_LESS_ROOM
                                                                  : GROUNDS_DIED_WITH_AS_MUCH;
    }
    if (more_cap >= 0 && more_class_space >= 0)
        return GROUNDS_NO_ROOM_LOST;
    if (whatif->most_bytes * PEAK_MARGIN <= limit.low)
        return GROUNDS_PEAK_FITS;
    if (replay->obstacle != METASPACE_REPLAYED || array_last(&demand->points)->loaded_bytes + demand->unseen_bytes == 0)
        return GROUNDS_LIVE_UNKNOWN;
    if (live.high * LIVE_MARGIN <= limit.low)
        return GROUNDS_LIVE_FITS;
    if (demand->held_bytes / LIVE_MARGIN > limit.high)
        return GROUNDS_LIVE_EXCEEDS;
    if (demand->startup_bytes / STARTUP_MARGIN > limit.high)
        return GROUNDS_STARTUP_EXCEEDS;
    if (live.low / LIVE_MARGIN > limit.high)
        return GROUNDS_MAY_BE_SOFTLY_HELD;
    return isfinite(live.high) ? GROUNDS_TOO_CLOSE : GROUNDS_LIVE_UNKNOWN;
}

static void conclude(struct metaspace_whatif *whatif, enum outcome_grounds grounds)
{
    static const enum whatif_outcome outcomes[GROUNDS_TOO_CLOSE + 1] = {
        [GROUNDS_PERMGEN] = OUTCOME_DIES,           [GROUNDS_REFUSED] = OUTCOME_DIES,
        [GROUNDS_DIED_WITH_AS_MUCH] = OUTCOME_DIES, [GROUNDS_LIVE_EXCEEDS] = OUTCOME_DIES,
        [GROUNDS_NO_ROOM_LOST] = OUTCOME_SURVIVES,  [GROUNDS_PEAK_FITS] = OUTCOME_SURVIVES,
        [GROUNDS_STARTUP_EXCEEDS] = OUTCOME_DIES,   [GROUNDS_LIVE_FITS] = OUTCOME_SURVIVES,
    };
    whatif->grounds = grounds;
    whatif->outcome = outcomes[grounds];
}

static void widen(struct estimate *estimate, double value, bool open_ended)
{
    estimate->low = fmin(estimate->low, value);
    estimate->high = open_ended ? INFINITY : fmax(estimate->high, value);
}

/* Corrects a count by how far the model is off on the flags that the JVM really had. */
static void calibrate(struct estimate *count, struct estimate actual, double modelled)
{
    if (!(modelled > 0 && actual.value > 0))
        return;
    count->low = floor(count->low * fmin(actual.low / modelled, 1));
    count->high = ceil(count->high * fmax(actual.high / modelled, 1));
    count->value = round(count->value * actual.value / modelled);
}

/* Collections that come more seldom have more to unload, so each may take longer than those in the log. */
static struct estimate pause_of(const struct metaspace_replay *replay, struct estimate count, bool full)
{
    double total_ms = 0, hits = 0;
    array_each (hit, &replay->hits) {
        total_ms += hit->full == full ? hit->pause_ms : 0;
        hits += hit->full == full;
    }
    double mean_ms = hits > 0 ? total_ms / hits : NAN;
    return estimate_of(count.value == 0 ? 0 : count.value * mean_ms, count.low == 0 ? 0 : count.low * mean_ms / 2,
                       count.high == 0 ? 0
                       : hits > 0      ? count.high * mean_ms * 4
                                       : INFINITY);
}

static void predict(const struct run *run, const struct metaspace_replay *replay, const struct traits *traits,
                    const struct metaspace_demand *demand, struct metaspace_whatif *whatif)
{
    struct metaspace_policy policy = whatif->policy;
    if (whatif->limit_bytes.high <
        policy.flags[METASPACE_MAX_SIZE]) { /* a class space that fills first acts as the cap */
        policy.flags[METASPACE_MAX_SIZE] = multiple_below(whatif->limit_bytes.high, policy.granule_bytes);
        policy.flags[METASPACE_SIZE] = fmin(policy.flags[METASPACE_SIZE], policy.flags[METASPACE_MAX_SIZE]);
    }
    const struct demand_reading likeliest = { LIVE_BEST, 1, 0.5 };
    struct metaspace_simulated best = metaspace_simulate(run, traits, demand, &policy, likeliest, &whatif->staircase);
    struct estimate gcs = estimate_exact(best.gcs), full_gcs = estimate_exact(best.full_gcs);
    struct estimate cycles = estimate_exact(best.cycles), peak = estimate_exact(best.peak_bytes);
    for (int i = 0; i < 4; i++) {
        bool more = i & 1;
        struct demand_reading reading = { i & 2 ? LIVE_HIGH : LIVE_LOW,
                                          1 + (more ? demand->uncertainty : -demand->uncertainty), more };
        struct metaspace_simulated other = metaspace_simulate(run, traits, demand, &policy, reading, NULL);
        bool open_ended = demand->died || isinf(demand->unseen_bytes);
        widen(&gcs, other.gcs, open_ended || other.cut_short);
        widen(&full_gcs, other.full_gcs, other.cut_short || (open_ended && !demand->concurrent));
        widen(&cycles, other.cycles, demand->concurrent && (open_ended || other.cut_short));
        widen(&peak, other.peak_bytes, open_ended);
    }
    if (gcs.high > 0 && demand->concurrent) { /* whether another cycle comes first is a matter of timing */
        widen(&gcs, fmax(gcs.low - 1, 0), false);
        widen(&gcs, gcs.high + 1, false);
    }
    if (gcs.high > 0) {
        double modelled =
            metaspace_simulate(run, &replay->traits, &replay->demand, &replay->policy, likeliest, NULL).gcs;
        calibrate(&gcs, whatif->actual_gc_count, modelled);
        calibrate(demand->concurrent ? &cycles : &full_gcs, whatif->actual_gc_count, modelled);
    }
    if (best.cut_short) {
        whatif->at_limit = true;
        gcs.value = full_gcs.value = cycles.value = NAN;
        gcs.high = full_gcs.high = INFINITY;
    }
    whatif->gc_count = gcs;
    whatif->full_gc_count = full_gcs;
    whatif->pause_ms = estimate_sum(pause_of(replay, full_gcs, true), pause_of(replay, cycles, false));
    whatif->peak_bytes = peak;
}

/* Flags that change nothing give the run as it was. */
static void repeat_actual(const struct run *run, const struct metaspace_replay *replay, struct metaspace_whatif *whatif)
{
    whatif->gc_count = whatif->actual_gc_count;
    whatif->full_gc_count = whatif->actual_full_gc_count;
    whatif->pause_ms = whatif->actual_pause_ms;
    whatif->peak_bytes = whatif->actual_peak_bytes;
    const struct metaspace_hit *hit = replay->hits.items;
    for (size_t i = 0; i < replay->thresholds.count; i++) {
        const struct threshold_row *row = &replay->thresholds.items[i];
        bool answers = false;
        for (; replay->hits.count > 0 && hit <= array_last(&replay->hits) && hit->row <= (int32_t)i; hit++)
            answers |= hit->row != NO_ROW;
        if (amount_known(row->to_kb))
            *array_push(&whatif->staircase) =
                (struct predicted_threshold){ i == 0 ? run->first_ns : run->events.items[row->event].end_ns,
                                              amount_bytes(row->to_kb), answers };
    }
}

static bool differs(double a, double b)
{
    return a != b && !(isnan(a) && isnan(b));
}

void metaspace_whatif_beside(const struct run *run, const struct metaspace_replay *replay,
                             const double given[METASPACE_FLAG_COUNT], const struct heap_collections *heap,
                             struct metaspace_whatif *whatif)
{
    const struct metaspace_demand *demand = &replay->demand;
    const struct estimate unknown = estimate_unknown();
    *whatif = (struct metaspace_whatif){ unknown,
                                         unknown,
                                         unknown,
                                         unknown,
                                         unknown,
                                         unknown,
                                         unknown,
                                         unknown,
                                         .policy = metaspace_policy_of(&replay->traits, given),
                                         .refusal = metaspace_policy_refusal(&replay->traits, given),
                                         .live_bytes = live_need(demand),
                                         .most_bytes = demand->peak_bytes + demand->unseen_bytes };
    const double *flags = whatif->policy.flags;
    bool changed = false, replayed = replay->obstacle == METASPACE_REPLAYED;
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++)
        changed |= flags[flag] != replay->policy.flags[flag] ||
                   (differs(given[flag], replay->given[flag]) && given[flag] != replay->settings[flag].is.value);
    enum setting_origin cap_origin = replay->settings[METASPACE_MAX_SIZE].origin;
    whatif->keeps_cap = !differs(given[METASPACE_MAX_SIZE], replay->given[METASPACE_MAX_SIZE]) && replayed &&
                        cap_origin != SETTING_DEFAULT && cap_origin != SETTING_ASSUMED;
    whatif->lowers_size = given[METASPACE_SIZE] > flags[METASPACE_MAX_SIZE];
    whatif->cannot_step = (heap != NULL ? heap->traits->concurrent : demand->concurrent) &&
                          flags[METASPACE_SIZE] + flags[METASPACE_MIN_EXPANSION] > flags[METASPACE_MAX_SIZE];
    whatif->limit_bytes = limit_of(demand, &whatif->policy);
    measure_actual(run, replay, whatif);

    whatif->differs = changed;
    if (changed && (run->jvm.has_permgen || whatif->refusal != METASPACE_ACCEPTED)) {
        conclude(whatif, run->jvm.has_permgen ? GROUNDS_PERMGEN : GROUNDS_REFUSED);
        return;
    }
    conclude(whatif, grounds_of(replay, whatif));
    if (!replayed)
        return;
    if (!changed && heap == NULL) {
        repeat_actual(run, replay, whatif);
    } else if (!demand->has_sizes && !amount_known(array_last(&replay->thresholds)->to_kb)) {
        whatif->lacks_sizes = true;
    } else if (heap == NULL) {
        predict(run, replay, &replay->traits, demand, whatif);
    } else {
        struct metaspace_demand beside = metaspace_demand_beside(demand, heap);
        predict(run, replay, heap->traits, &beside, whatif);
        array_free(&beside.points);
    }
}

void metaspace_whatif(const struct run *run, const struct metaspace_replay *replay,
                      const double given[METASPACE_FLAG_COUNT], struct metaspace_whatif *whatif)
{
    metaspace_whatif_beside(run, replay, given, NULL, whatif);
}

void metaspace_whatif_free(struct metaspace_whatif *whatif)
{
    array_free(&whatif->staircase);
}

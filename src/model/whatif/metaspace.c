#include "model/whatif/metaspace.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/units.h"
#include "model/metaspace/simulation.h"

/* A limit must clear the live classes by this factor, either way, for a verdict; and the committed peak by the second,
 * as two runs of one program differ a little. */
#define LIVE_MARGIN 1.1
#define PEAK_MARGIN 1.03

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
    whatif->actual_gc_count = metaspace_gc_count(run, replay);
    if (replay->why_not != NULL)
        return;
    double doubt = whatif->actual_gc_count.high - whatif->actual_gc_count.value;
    struct estimate full = estimate_of(0, 0, replay->demand.concurrent ? 0 : doubt), pause_ms = estimate_exact(0);
    array_each (hit, &replay->hits) {
        if (!run_window_holds(run, hit->event))
            continue;
        full = estimate_sum(full, estimate_of(hit->full, hit->full && hit->proven, hit->full));
        pause_ms = estimate_sum(pause_ms, estimate_exact(hit->pause_ms));
    }
    whatif->actual_full_gc_count = full;
    whatif->actual_pause_ms = pause_ms;
    double peak_bytes = replay->demand.peak_bytes;
    if (run->window.narrowed) {
        peak_bytes = NAN;
        array_each (size, &replay->sizes)
            peak_bytes =
                run_window_holds(run, size->event) ? fmax(peak_bytes, amount_bytes(size->committed_kb)) : peak_bytes;
    }
    whatif->actual_peak_bytes = estimate_exact(peak_bytes);
}

/* The committed metaspace at which the class space would be full. Without its share, no more than that can be said. */
static double class_space_limit(const struct metaspace_demand *demand, const struct metaspace_policy *policy,
                                bool least)
{
    double bytes = policy->flags[METASPACE_CLASS_SPACE_SIZE];
    /* What the cap leaves to the class space is more than even classes without methods take. */
    if (!(demand->class_share > 0))
        return least && bytes < 0.8 * policy->flags[METASPACE_MAX_SIZE] - 8 * MB ? bytes : INFINITY;
    return bytes / demand->class_share;
}

static double limit_of(const struct metaspace_demand *demand, const struct metaspace_policy *policy, bool least)
{
    return fmin(policy->flags[METASPACE_MAX_SIZE], class_space_limit(demand, policy, least));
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

static void conclude(struct metaspace_whatif *whatif, enum whatif_outcome outcome, const char *format, ...)
    PRINTF_LIKE(3);

static void conclude(struct metaspace_whatif *whatif, enum whatif_outcome outcome, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(whatif->outcome_reason, sizeof whatif->outcome_reason, format, arguments);
    va_end(arguments);
    whatif->outcome = outcome;
}

static void judge_after_death(const struct metaspace_replay *replay, struct metaspace_whatif *whatif)
{
    const double *was = replay->policy.flags, *is = whatif->policy.flags;
    bool more_room = is[METASPACE_MAX_SIZE] > was[METASPACE_MAX_SIZE] ||
                     is[METASPACE_CLASS_SPACE_SIZE] > was[METASPACE_CLASS_SPACE_SIZE];
    bool cap_unseen =
        replay->settings[METASPACE_MAX_SIZE].origin <= SETTING_ASSUMED && isfinite(is[METASPACE_MAX_SIZE]);
    if (more_room || cap_unseen)
        conclude(whatif, OUTCOME_CANNOT_TELL,
                 "The JVM ran out of metaspace, so the input does not show how much more it needed.");
    else
        conclude(whatif, OUTCOME_DIES, "The JVM ran out of metaspace, and these flags give it no more room.");
}

static void judge_outcome(const struct metaspace_replay *replay, struct metaspace_whatif *whatif)
{
    const struct metaspace_demand *demand = &replay->demand;
    const double *was = replay->policy.flags, *is = whatif->policy.flags;
    double least = limit_of(demand, &whatif->policy, true), most = limit_of(demand, &whatif->policy, false);
    const char *limit = least < is[METASPACE_MAX_SIZE] ? "the class space is full at" : "the cap is";
    double peak = demand->peak_bytes + demand->unseen_bytes;
    struct estimate need = live_need(demand);
    bool sized = replay->why_not == NULL && array_last(&demand->points)->loaded_bytes + demand->unseen_bytes > 0;

    if (demand->died)
        judge_after_death(replay, whatif);
    else if (is[METASPACE_MAX_SIZE] >= was[METASPACE_MAX_SIZE] &&
             is[METASPACE_CLASS_SPACE_SIZE] >= was[METASPACE_CLASS_SPACE_SIZE])
        conclude(whatif, OUTCOME_SURVIVES, "These flags take no room away from metaspace.");
    else if (peak * PEAK_MARGIN <= least)
        conclude(whatif, OUTCOME_SURVIVES, "Committed metaspace never passed %s, and %s %s.", units_bytes(peak).text,
                 limit, units_bytes(least).text);
    else if (sized && need.high * LIVE_MARGIN <= least)
        conclude(whatif, OUTCOME_SURVIVES, "Live classes took at most %s, and %s %s.", units_bytes(need.high).text,
                 limit, units_bytes(least).text);
    else if (sized && demand->held_bytes / LIVE_MARGIN > most)
        conclude(whatif, OUTCOME_DIES, "Classes that survived a complete collection took %s, and %s %s.",
                 units_bytes(need.low).text, limit, units_bytes(most).text);
    else if (sized && need.low / LIVE_MARGIN > most)
        conclude(whatif, OUTCOME_CANNOT_TELL,
                 "Classes that survived a complete collection took %s, and %s %s. The JVM would die, unless only soft "
                 "references hold them, as with Groovy's scripts.",
                 units_bytes(need.low).text, limit, units_bytes(most).text);
    else if (sized && isfinite(need.high))
        conclude(whatif, OUTCOME_CANNOT_TELL, "Live classes took %s%s%s%s, and %s %s.", need.low > 0 ? "from " : "",
                 need.low > 0 ? units_bytes(need.low).text : "up", " to ", units_bytes(need.high).text, limit,
                 units_bytes(least).text);
    else
        conclude(whatif, OUTCOME_CANNOT_TELL, "The input does not show how much metaspace the live classes took.");
}

/* A class space that fills first acts as the cap. */
static struct metaspace_policy with_class_space_as_cap(const struct metaspace_demand *demand,
                                                       struct metaspace_policy policy)
{
    double bytes = floor(class_space_limit(demand, &policy, false) / policy.granule_bytes) * policy.granule_bytes;
    policy.flags[METASPACE_MAX_SIZE] = fmin(policy.flags[METASPACE_MAX_SIZE], bytes);
    policy.flags[METASPACE_SIZE] = fmin(policy.flags[METASPACE_SIZE], bytes);
    return policy;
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
                       count.high == 0 ? 0 : count.high * mean_ms * 4);
}

static void predict(const struct run *run, const struct metaspace_replay *replay, struct metaspace_whatif *whatif)
{
    const struct metaspace_demand *demand = &replay->demand;
    const struct metaspace_policy policy = with_class_space_as_cap(demand, whatif->policy);
    const struct reading likeliest = { LIVE_BEST, 1, 0.5 };
    struct simulated best = metaspace_simulate(run, demand, &policy, likeliest, whatif);
    struct estimate gcs = estimate_exact(best.gcs), full_gcs = estimate_exact(best.full_gcs);
    struct estimate cycles = estimate_exact(best.cycles), peak = estimate_exact(best.peak_bytes);
    for (int i = 0; i < 4; i++) {
        bool more = i & 1;
        struct reading reading = { i & 2 ? LIVE_HIGH : LIVE_LOW,
                                   1 + (more ? demand->uncertainty : -demand->uncertainty), more };
        struct simulated other = metaspace_simulate(run, demand, &policy, reading, NULL);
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
        double modelled = metaspace_simulate(run, demand, &replay->policy, likeliest, NULL).gcs;
        calibrate(&gcs, whatif->actual_gc_count, modelled);
        calibrate(demand->concurrent ? &cycles : &full_gcs, whatif->actual_gc_count, modelled);
    }
    if (best.cut_short) {
        whatif->why_not = "metaspace would be at its limit, where the number of collections cannot be predicted";
        gcs.value = full_gcs.value = cycles.value = NAN;
        gcs.high = full_gcs.high = INFINITY;
    }
    whatif->gc_count = gcs;
    whatif->full_gc_count = full_gcs;
    whatif->pause_ms = estimate_sum(pause_of(replay, full_gcs, true), pause_of(replay, cycles, false));
    whatif->peak_bytes = peak;
}

static bool same_flags(const struct metaspace_policy *a, const struct metaspace_policy *b)
{
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        if (a->flags[flag] != b->flags[flag])
            return false;
    }
    return true;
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

void metaspace_whatif(const struct run *run, const struct metaspace_replay *replay, const struct jvm_flags *changes,
                      struct metaspace_whatif *whatif)
{
    const struct estimate unknown = estimate_unknown();
    *whatif = (struct metaspace_whatif){ replay->why_not, unknown, unknown, unknown, unknown,
                                         unknown,         unknown, unknown, unknown, .outcome = OUTCOME_CANNOT_TELL };
    double given[METASPACE_FLAG_COUNT];
    bool changed = false;
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        double value = jvm_flags_value(changes, metaspace_flag_name(flag));
        given[flag] = isnan(value) ? replay->given[flag] : value;
        changed |= !isnan(value) && value != replay->settings[flag].is.value;
    }
    whatif->policy = metaspace_policy_of(replay->policy.jdk, given);
    changed |= !same_flags(&whatif->policy, &replay->policy);
    measure_actual(run, replay, whatif);

    const char *refusal = metaspace_policy_refusal(replay->policy.jdk, given);
    if (changed && run->jvm.has_permgen) {
        conclude(whatif, OUTCOME_DIES, "The JVM would not start: before JDK 8 it has no metaspace flags.");
        return;
    }
    if (changed && refusal != NULL) {
        whatif->why_not = "the JVM would not start";
        conclude(whatif, OUTCOME_DIES, "The JVM would not start: %s.", refusal);
        return;
    }
    judge_outcome(replay, whatif);
    if (replay->why_not != NULL)
        return;
    if (!changed)
        repeat_actual(run, replay, whatif);
    else if (!replay->demand.has_sizes && !amount_known(array_last(&replay->thresholds)->to_kb))
        whatif->why_not = "the log shows no metaspace sizes: use -Xlog:gc*";
    else
        predict(run, replay, whatif);
}

void metaspace_whatif_free(struct metaspace_whatif *whatif)
{
    array_free(&whatif->staircase);
}

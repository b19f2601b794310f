#include "gate/live_data.h"

enum { FEWEST_LIVE_POINTS = 3 };

static const size_t START_FLOOR = METRIC_heap_after_gc_start_floor_bytes,
                    EARLY_FLOOR = METRIC_heap_after_gc_early_floor_bytes, LATE_FLOOR = METRIC_heap_after_gc_floor_bytes;

/* How far one collection can set two equal runs apart; 0 where too few show it.
 *
 * A young GC keeps whatever is in use at that moment, and how much that is depends on where in the program's work it
 * falls. Between equal runs of Lucene under Parallel, the standard deviation of this step was 0.8 times the scatter. */
static double step_bytes(const struct side_pairing *pairing)
{
    static const double SCATTERS = 3;
    return SCATTERS * fmax(pairing_most(pairing, METRIC_heap_after_gc_scatter_bytes), 0);
}

/* How far their floors can drift apart in this share of the collections. What a step promotes stays until the old
 * generation is collected, so the difference is a random walk, and grows with the root of the number of steps. */
static double drift_bytes(const struct side_pairing *pairing, double share)
{
    double collections =
        fmax(pairing_most(pairing, METRIC_young_gc_count), pairing_most(pairing, METRIC_concurrent_cycle_count));
    /* Without the JVM's start, an unknown number of steps came before. All that are shown stand in for them. */
    double steps = fmax(isnan(pairing_after(pairing, START_FLOOR)) ? collections : share * collections, 1);
    double drift = step_bytes(pairing) * sqrt(steps);
    /* Where collections of the old generation bring the heap back to where it started, no garbage has stayed. */
    double climb_bytes = pairing_after(pairing, LATE_FLOOR) - pairing_after(pairing, START_FLOOR);
    bool collects_old = pairing_after(pairing, METRIC_live_set_point_count) >= FEWEST_LIVE_POINTS;
    return collects_old && climb_bytes < drift ? climb_bytes : drift;
}

/* Data that just came sooner leaves the late floor as it was. But a Full GC of the input lowers that floor by chance,
 * so then one more of them, or more promotion, shows that the data is new. */
static bool rise_stays(const struct side_pairing *pairing, double rise_bytes)
{
    return pairing_rise(pairing, LATE_FLOOR) > 0 || pairing_rise(pairing, METRIC_full_gc_count) > 0 ||
           (pairing_after(pairing, METRIC_full_gc_count) > 0 &&
            pairing_rise(pairing, METRIC_promoted_bytes) > rise_bytes / 2);
}

/* Early on, little garbage has gathered. A rise then is live data if it is more than the drift, or if it was there from
 * the start, when the drift was smaller still. */
static bool use_early_floor(const struct side_pairing *pairing, struct allowance *allowance)
{
    static const double LEAST_SHARE_OF_LATE_FLOOR = 0.1;
    double rise_bytes = pairing_rise(pairing, EARLY_FLOOR), start_rise_bytes = pairing_rise(pairing, START_FLOOR);
    double least = fmax(allowance->least, LEAST_SHARE_OF_LATE_FLOOR * pairing_before(pairing, LATE_FLOOR));
    bool is_large = rise_bytes > fmax(least, allowance->margin * pairing_before(pairing, EARLY_FLOOR));
    bool is_no_drift = rise_bytes > drift_bytes(pairing, 1.0 / EARLY_FLOOR_PARTS) ||
                       (start_rise_bytes > least && start_rise_bytes > drift_bytes(pairing, 1.0 / START_FLOOR_PARTS));
    if (!is_large || !is_no_drift || !rise_stays(pairing, rise_bytes))
        return false;
    *allowance = (struct allowance){ EARLY_FLOOR, allowance->margin, least,
                                     "For the same work, the heap after GC is higher from early on." };
    return true;
}

/* Where the odd Full GC falls is chance, and it leaves far less than other collections do: 50M or 112M in equal runs of
 * Lucene. Those that Serial and Parallel run for metaspace mostly belong to start-up, and miss the late floor. */
static bool late_floor_may_be_lucky(const struct side_pairing *pairing, bool collects_old)
{
    double full_gcs = pairing_before(pairing, METRIC_full_gc_count);
    if (collector_info(pairing->after->pooled.target.collector)->concurrent)
        return full_gcs > 0;
    return !collects_old && full_gcs > fmax(pairing_before(pairing, METRIC_metadata_gc_count), 0);
}

/* More live data is left by each collection of the old generation. With few of those, it shows as more promotion. That
 * drifts, and it also varies with the size that the collector picks for eden, for which the margin is widened. */
static bool use_late_floor(const struct side_pairing *pairing, struct allowance *allowance)
{
    static const double EDEN_MARGIN = 0.1;
    bool collects_old = pairing_least(pairing, METRIC_live_set_point_count) >= FEWEST_LIVE_POINTS;
    if (late_floor_may_be_lucky(pairing, collects_old))
        return false;
    double margin = allowance->margin + (collects_old ? 0 : EDEN_MARGIN),
           rise_bytes = pairing_rise(pairing, LATE_FLOOR);
    double least = fmax(allowance->least, collects_old ? step_bytes(pairing) : drift_bytes(pairing, 0.5));
    if (!(pairing_rise(pairing, collects_old ? METRIC_live_set_bytes : METRIC_promoted_bytes) > rise_bytes / 2) ||
        rise_bytes <= fmax(least, margin * pairing_before(pairing, LATE_FLOOR)))
        return false;
    *allowance =
        (struct allowance){ LATE_FLOOR, margin, least,
                            "For the same work, more survives, and the floor of the heap after GC is higher." };
    return true;
}

/* The same work in the same heap leaves about the same garbage, unless the baseline happened to collect the old
 * generation where the input did not. So a higher floor counts in full if other figures bear it out. */
static bool use_same_work(const struct side_pairing *pairing, struct allowance *allowance)
{
    static const double SAME_HEAP_SHARE = 0.15;
    if (pairing->after->pooled.jvm_count > 1 || !pairing_same_work(pairing) || !pairing_same_collector(pairing) ||
        pairing_differs(pairing, METRIC_heap_max_bytes, SAME_HEAP_SHARE) ||
        pairing_rise(pairing, METRIC_full_gc_count) < 0)
        return false;
    return use_early_floor(pairing, allowance) || use_late_floor(pairing, allowance);
}

const char *live_data_choose(const struct side_pairing *pairing, struct allowance *allowance)
{
    enum collector collector = pairing->after->pooled.target.collector;
    /* The odd Full GC of Serial or Parallel is mostly one of start-up, which says nothing of what came later. */
    double least_points =
        collector_info(collector)->concurrent ? 1 : FEWEST_LIVE_POINTS * (double)pairing->after->pooled.jvm_count;
    bool is_measured = !isnan(pairing_least(pairing, METRIC_live_set_bytes)) &&
                       !(pairing_least(pairing, METRIC_live_set_point_count) < least_points);
    if (collector == COLLECTOR_ZGC)
        return is_measured
                   ? NULL
                   : "No cycle measured the live set, and what ZGC leaves after one varies too much to stand in.";
    if ((is_measured && !collector_info(collector)->concurrent) || use_same_work(pairing, allowance))
        return NULL;
    allowance->metric = is_measured ? METRIC_live_set_bytes : LATE_FLOOR;
    allowance->remark = is_measured
                            ? "This collector's cycles leave garbage, so this is an upper bound of the live set."
                            : "This is the floor of the heap after GC, an upper bound of the live set.";
    /* The garbage in such a figure depends on when the collections came: by as much as the baseline's heap after GC
     * swings, and by an unlucky step that the baseline was spared. */
    double swing_bytes = pairing_before(pairing, METRIC_heap_after_gc_peak_bytes) - pairing_before(pairing, LATE_FLOOR);
    allowance->least = fmax(allowance->least, swing_bytes + step_bytes(pairing));
    return NULL;
}

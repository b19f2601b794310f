/* Metaspace or PermGen, and the collections that it asks for. */
#include "metrics/measure.h"

static const double PERMGEN_FULL_SHARE = 0.98;

static struct estimate value_of(struct estimate estimate)
{
    return isfinite(estimate.value) ? estimate_between(estimate.value, estimate.low, estimate.high)
                                    : estimate_exact(NAN);
}

static struct estimate threshold_of(const struct threshold_row *row)
{
    return estimate_between(amount_bytes(row->to_kb), either(amount_bytes(row->low_kb), 0),
                            either(amount_bytes(row->high_kb), INFINITY));
}

/* Where the count is an estimate, the Full GCs share its bounds if that is all that a hit can be. */
static struct estimate full_hits(const struct measure *m, const struct metaspace_tally *tally)
{
    struct estimate all = VALUE(m, metadata_gc_count);
    if (!m->run->shows.only_totals)
        return totals_count(&m->all, (int64_t)tally->full_count);
    if (isnan(all.value) || !m->run->traits.concurrent)
        return all;
    return estimate_between(tally->full_count, tally->named_full_count, fmin(all.high, VALUE(m, full_gc_count).high));
}

/* jstat times collections only in sums, so a hit's pause is its share of those. That is sure only if the hits took all
 * the GC time. Where causes are not logged, neither is it sure which pauses were hits. */
static struct estimate hit_pauses_ms(const struct measure *m, const struct metaspace_tally *tally)
{
    struct estimate count = VALUE(m, metadata_gc_count), all_ms = VALUE(m, pause_total_ms);
    double ms = tally->pause_ms;
    if (count.high == 0 || (!m->run->shows.only_totals && count.low == count.high))
        return estimate_exact(ms);
    bool all_full_gcs = VALUE(m, metadata_full_gc_count).low >= VALUE(m, full_gc_count).high;
    double low_ms = !m->run->shows.only_totals ? tally->named_pause_ms
                    : all_full_gcs             ? VALUE(m, full_gc_total_ms).low
                                               : 0;
    return estimate_between(ms, either(low_ms, 0), either(all_ms.high, INFINITY));
}

static void measure_hits(struct measure *m)
{
    const int64_t *markers = m->census.markers;
    struct metaspace_tally tally = metaspace_tally(m->run, &m->replay->metaspace);
    struct estimate count = value_of(tally.gc_count);
    bool is_shown = m->run->shows.collections || m->run->shows.only_totals;
    count.high += m->all.lost_pauses;
    if (m->run->shows.only_totals && m->all.lost_details) /* the lost rows would have shown the threshold's steps */
        count.high = m->run->traits.concurrent ? INFINITY : fmax(count.high, VALUE(m, full_gc_count).high);
    if (!m->run->traits.concurrent && count.low > VALUE(m, full_gc_count).low) /* each of them is a Full GC */
        count.low = VALUE(m, full_gc_count).low;
    count = is_shown ? count : estimate_unknown();
    SET_VALUE(m, metadata_gc_count, count);
    SET_VALUE(m, metadata_full_gc_count, full_hits(m, &tally));
    if (!isnan(count.value))
        SET_VALUE(m, metadata_pause_total_ms, hit_pauses_ms(m, &tally));
    if (tally.first != NULL) {
        SET(m, metadata_gc_first_at_s, run_time_s(m->run, event_start_ns(measure_event(m, tally.first->event))));
        SET(m, metadata_gc_last_at_s, run_time_s(m->run, event_start_ns(measure_event(m, tally.last->event))));
        if (tally.last->row != NO_ROW)
            SET_VALUE(m, metaspace_hit_threshold_bytes,
                      threshold_of(&m->replay->metaspace.thresholds.items[tally.last->row]));
    }
    SET(m, metaspace_cap_gc_count, is_shown ? tally.at_cap_count : NAN);
    SET(m, class_space_gc_count, is_shown ? tally.at_class_space_count : NAN);
    SET(m, metaspace_last_resort_gc_count, is_shown ? tally.last_resort_count : NAN);
    /* One failure can leave a line of each kind. */
    SET(m, metaspace_oom_count,
        fmax((double)(markers[MARKER_OOM_METASPACE] + markers[MARKER_OOM_CLASS_SPACE]),
             (double)(markers[MARKER_METASPACE_DATA_FAILED] + markers[MARKER_METASPACE_CLASS_FAILED])));
    SET(m, class_space_oom_count, (double)markers[MARKER_OOM_CLASS_SPACE]);
}

/* Counters that leave out a collector's cycles cannot be replayed, but their last cause can still show that the JVM got
 * as far as its last try. */
static void measure_sampled_last_resorts(struct measure *m)
{
    static const double NEAR_CAP_SHARE = 0.95;
    if (!m->run->shows.only_totals || m->replay->metaspace.obstacle == METASPACE_REPLAYED)
        return;
    double count = sampled_cause_count(m, CAUSE_METADATA_CLEAR_SOFT_REFS) + sampled_cause_count(m, CAUSE_LAST_DITCH);
    if (count > 0)
        SET_VALUE(m, metaspace_last_resort_gc_count, estimate_at_least(count, true));
    /* G1 follows its last try with a cycle at once, whose cause is then the one that is seen. */
    else if (GET(m, metaspace_committed_bytes) >= GET(m, metaspace_cap_bytes))
        count = fmin(sampled_cause_count(m, CAUSE_METADATA_THRESHOLD), 1);
    if (count > 0 && GET(m, metaspace_committed_peak_bytes) >= NEAR_CAP_SHARE * GET(m, metaspace_cap_bytes))
        SET_VALUE(m, metaspace_cap_gc_count, estimate_at_least(count, true));
}

static void measure_settings(struct measure *m)
{
    const struct metaspace_replay *replay = &m->replay->metaspace;
    SET_VALUE(m, metaspace_size_bytes, value_of(replay->settings[METASPACE_SIZE].is));
    SET_VALUE(m, metaspace_cap_bytes, value_of(replay->settings[METASPACE_MAX_SIZE].is));
    SET_VALUE(m, class_space_size_bytes, value_of(replay->settings[METASPACE_CLASS_SPACE_SIZE].is));
    size_t end = replay->thresholds.count;
    while (end > 1 && replay->thresholds.items[end - 1].event >= m->run->window.end_event)
        end--;
    if (end > 0)
        SET_VALUE(m, metaspace_threshold_bytes, threshold_of(&replay->thresholds.items[end - 1]));
}

/* The collections that metaspace takes to grow to a size from the start of the JVM, if nothing is unloaded. */
static double gcs_to_reach(const struct metaspace_replay *replay, double committed_bytes)
{
    if (replay->obstacle != METASPACE_REPLAYED || isnan(committed_bytes))
        return NAN;
    struct threshold threshold = { .bytes = replay->policy.flags[METASPACE_SIZE] };
    double count = 0;
    while (threshold.bytes < committed_bytes &&
           metaspace_recompute(&replay->policy, &threshold, threshold.bytes) == RESIZE_GROWN)
        count++;
    return count;
}

/* A dump that begins late still tells of start-up: the threshold cannot have got there without so many Full GCs. */
static void measure_earlier_hits(struct measure *m)
{
    const struct run *run = m->run;
    if (!m->run->shows.only_totals || m->census.first_sample == NULL || run->window.narrowed || run->traits.concurrent)
        return;
    const struct detail *first = run_detail(run, m->census.first_sample);
    double needed = gcs_to_reach(&m->replay->metaspace, amount_bytes(first->metaspace.committed_after_kb));
    if (needed <= amount_value(first->counters.full_count))
        SET(m, earlier_metadata_gc_count, needed);
}

static void measure_permgen(struct measure *m)
{
    const struct full_gc_replay *full_gcs = &m->replay->full_gcs;
    double stuck = 0, previous_bytes = NAN;
    array_each (row, &full_gcs->full) {
        const struct metaspace_sizes *sizes = &run_detail(m->run, measure_event(m, row->event))->metaspace;
        double committed_bytes = amount_bytes(sizes->committed_after_kb);
        stuck += row->reason == REASON_PERMGEN_FULL && committed_bytes <= previous_bytes &&
                 amount_bytes(sizes->used_after_kb) > PERMGEN_FULL_SHARE * committed_bytes;
        previous_bytes = committed_bytes;
    }
    SET(m, permgen_oom_count, (double)m->census.markers[MARKER_OOM_PERMGEN]);
    if (isnan(GET(m, permgen_used_peak_bytes)) && GET(m, full_gc_count) != 0)
        return;
    SET(m, permgen_full_gc_count, (double)full_gcs->count_by_reason[REASON_PERMGEN_FULL]);
    SET(m, permgen_full_gc_total_ms, full_gcs->ms_by_reason[REASON_PERMGEN_FULL]);
    SET(m, permgen_stuck_gc_count, stuck);
}

static void measure_sizes(struct measure *m)
{
    if (m->run->jvm.has_permgen) {
        SET_VALUE(m, permgen_used_peak_bytes, VALUE(m, metaspace_used_peak_bytes));
        SET_VALUE(m, permgen_committed_peak_bytes, VALUE(m, metaspace_committed_peak_bytes));
        VALUE(m, metaspace_used_peak_bytes) = VALUE(m, metaspace_committed_peak_bytes) = estimate_unknown();
        return;
    }
    const struct metaspace_size *sizes = m->replay->metaspace.sizes.items;
    size_t end = m->replay->metaspace.sizes.count;
    while (end > 0 && sizes[end - 1].event >= m->run->window.end_event)
        end--;
    if (end > 0 && run_window_holds(m->run, sizes[end - 1].event)) {
        SET(m, metaspace_used_bytes, amount_bytes(sizes[end - 1].used_kb));
        SET(m, metaspace_committed_bytes, amount_bytes(sizes[end - 1].committed_kb));
    }
}

void measure_metaspace(struct measure *m)
{
    measure_sizes(m);
    if (m->run->jvm.has_permgen) {
        measure_permgen(m);
        return;
    }
    measure_hits(m);
    measure_settings(m);
    measure_sampled_last_resorts(m);
    measure_earlier_hits(m);
    SET(m, growth_metadata_gc_count, gcs_to_reach(&m->replay->metaspace, GET(m, metaspace_committed_peak_bytes)));
}

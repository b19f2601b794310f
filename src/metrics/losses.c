/* Widens the figures that count, sum or take the largest of some of the collections, as lost ones may be among those.
 */
#include "metrics/measure.h"

static void widen(struct measure *m, const enum metric_id *ids, size_t count, bool rest_on_details)
{
    double lost = rest_on_details && m->all.lost_details ? INFINITY : m->all.lost_pauses;
    for (size_t i = 0; i < count && lost > 0; i++)
        m->values[ids[i]].high += metric_at(ids[i])->unit == UNIT_COUNT ? lost : INFINITY;
}

void measure_losses(struct measure *m)
{
    static const enum metric_id of_pauses[] = {
        METRIC_explicit_full_gc_max_ms,    METRIC_soft_reference_flush_count,     METRIC_late_marking_full_gc_count,
        METRIC_final_futile_full_gc_count, METRIC_metaspace_last_resort_gc_count, METRIC_incident_total_s,
        METRIC_incident_lost_ms,
    };
    /* These need the lines of a pause's details too. */
    static const enum metric_id of_details[] = {
        METRIC_fragmentation_full_gc_count,
        METRIC_fragmentation_free_bytes,
        METRIC_shrunk_full_gc_count,
        METRIC_shrunk_full_gc_total_ms,
        METRIC_young_size_peak_bytes,
        METRIC_growth_metadata_gc_count,
        METRIC_permgen_full_gc_count,
        METRIC_permgen_full_gc_total_ms,
        METRIC_permgen_stuck_gc_count,
        METRIC_kernel_heavy_pause_count,
        METRIC_kernel_heavy_pause_total_ms,
        METRIC_kernel_heavy_pause_max_ms,
        METRIC_starved_pause_count,
        METRIC_starved_pause_total_ms,
        METRIC_starved_pause_max_ms,
        METRIC_starved_pause_cpu_ms,
        METRIC_unlogged_pause_count,
        METRIC_unlogged_pause_total_ms,
        METRIC_unlogged_pause_max_ms,
        METRIC_reference_heavy_pause_count,
        METRIC_reference_heavy_total_ms,
        METRIC_reference_max_ms,
        METRIC_pacing_total_ms,
    };
    widen(m, of_pauses, COUNT_OF(of_pauses), false);
    widen(m, of_details, COUNT_OF(of_details), true);
}

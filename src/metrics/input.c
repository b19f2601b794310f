/* What the input covers, and jstat's totals from before it. */
#include "metrics/measure.h"

static void measure_lifetime(struct measure *m, const struct event *first_row, const struct event *last_row)
{
    const struct counters *first = &run_detail(m->run, first_row)->counters;
    const struct counters *last = &run_detail(m->run, last_row)->counters;
    struct counts total = counters_between(m->run, NULL, last_row);
    /* The Full GCs that the rows prove are among the total. */
    total.full_gc_count.low = larger(total.full_gc_count.low, VALUE(m, full_gc_count).low);
    total.full_gc_total_ms.low = larger(total.full_gc_total_ms.low, VALUE(m, full_gc_total_ms).low);
    SET_VALUE(m, lifetime_young_gc_count, total.young_gc_count);
    SET_VALUE(m, lifetime_full_gc_count, estimate_tidied(total.full_gc_count));
    SET_VALUE(m, lifetime_full_gc_total_ms, estimate_tidied(total.full_gc_total_ms));
    SET_VALUE(m, lifetime_pause_total_ms, total.pause_total_ms);
    SET(m, old_used_pct, counters_old_pct(m->run, last_row));
    if (first_row == last_row)
        return;
    SET(m, classes_loaded_count, amount_value(last->classes_loaded) - amount_value(first->classes_loaded));
    SET(m, classes_unloaded_count, amount_value(last->classes_unloaded) - amount_value(first->classes_unloaded));
}

void measure_input(struct measure *m)
{
    const struct run *run = m->run;
    if (m->census.samples > 0)
        measure_lifetime(m, m->census.first_sample, m->census.last_sample);
    SET(m, has_details, run->details.count > 1);
    SET_VALUE(m, end_uptime_s, estimate_at_least(run_uptime_s(run, run->window.to_ns), m->all.lost_time));
    SET(m, from_launch, run->from_launch);
    SET(m, exited, run->exited);
    SET(m, shows_pauses, run->shows.pauses);
    SET(m, sample_count, (double)m->census.samples);
    SET(m, flags_known, run->flags_complete);
    SET(m, gc_line_count, (double)run->losses.gc_lines);
    SET(m, unrecognized_line_count, (double)run->losses.unrecognized_lines);
    SET(m, dropped_message_count, (double)run->losses.dropped_messages);
    SET(m, cut_record_count, (double)run->losses.cut_records);
    SET(m, missing_gc_count, (double)run->losses.missing_gcs);
    SET(m, gap_count, (double)m->census.markers[MARKER_GAP]);
}

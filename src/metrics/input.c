/* What the input covers, and what its losses do to the figures. */
#include "metrics/measure.h"

struct estimate seen_count(const struct measure *m, int64_t count)
{
    return estimate_between((double)count, (double)count, (double)count + m->census.lost_pauses);
}

struct estimate seen_total_ms(const struct measure *m, int64_t total_ns)
{
    return estimate_at_least(ms_of(total_ns), m->census.lost_pauses > 0);
}

struct estimate seen_max_ms(const struct measure *m, const struct tally *tally)
{
    return seen_total_ms(m, tally->max_ns);
}

void measure_input(struct measure *m)
{
    const struct run *run = m->run;
    SET(m, span_s, run_span_s(run));
    SET(m, steady_span_s, m->census.steady.span_s);
    SET(m, has_details, run->details.count > 1);
    SET(m, end_uptime_s, run_uptime_s(run, run->window.to_ns));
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

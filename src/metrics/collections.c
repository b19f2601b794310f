/* Collections by kind. */
#include "metrics/measure.h"

void measure_collections(struct measure *m)
{
    const struct census *census = &m->census;
    if (!measure_has_records(m))
        return;
    const struct tally *full = &census->kinds[EVENT_FULL];
    SET_VALUE(m, young_gc_count, seen_count(m, (double)census->young_gcs));
    SET_VALUE(m, mixed_gc_count, seen_count(m, (double)census->kinds[EVENT_MIXED].count));
    SET_VALUE(m, full_gc_count, seen_count(m, (double)full->count));
    SET_VALUE(m, full_gc_total_ms, seen_total_ms(m, full->total_ns));
    SET_VALUE(m, full_gc_max_ms, seen_max_ms(m, full));
    SET_VALUE(m, degenerated_gc_count, seen_count(m, (double)census->kinds[EVENT_DEGENERATED].count));
    SET_VALUE(m, concurrent_cycle_count, seen_count(m, (double)census->cycles));
    SET_VALUE(m, stall_count, seen_count(m, (double)census->stalls.count));
    SET_VALUE(m, stall_total_ms, seen_total_ms(m, census->stalls.total_ns));
    SET_VALUE(m, stall_max_ms, seen_max_ms(m, &census->stalls));
    if (!m->run->shows_pauses)
        return;
    struct tally young = tally_sum(census->kinds[EVENT_YOUNG], census->kinds[EVENT_MIXED]);
    SET_VALUE(m, young_pause_total_ms, seen_total_ms(m, young.total_ns));
    SET_VALUE(m, young_pause_max_ms, seen_max_ms(m, &young));
}

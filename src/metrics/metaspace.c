/* Metaspace and the collections that it asks for. */
#include "metrics/measure.h"

void measure_metaspace(struct measure *m)
{
    const struct census *census = &m->census;
    double used_bytes = NAN, committed_bytes = NAN;
    for (const struct event *event = m->first; event < m->end; event++) {
        const struct metaspace_sizes *sizes = &run_detail(m->run, event)->metaspace;
        used_bytes = fmax(used_bytes, fmax(amount_bytes(sizes->used_before_kb), amount_bytes(sizes->used_after_kb)));
        committed_bytes = fmax(committed_bytes,
                               fmax(amount_bytes(sizes->committed_before_kb), amount_bytes(sizes->committed_after_kb)));
    }
    SET(m, metaspace_used_peak_bytes, used_bytes);
    SET(m, metaspace_committed_peak_bytes, committed_bytes);
    if (!measure_has_records(m) || m->run->jvm.collector == COLLECTOR_CMS)
        return;
    int64_t full_gcs = census->full_gcs_by_cause[CAUSE_METADATA_THRESHOLD].count;
    SET_VALUE(m, metadata_gc_count,
              seen_count(m, (double)(full_gcs + census->cycles_by_cause[CAUSE_METADATA_THRESHOLD])));
    SET_VALUE(m, metadata_full_gc_count, seen_count(m, (double)full_gcs));
    SET_VALUE(m, metadata_pause_total_ms, seen_total_ms(m, census->pauses_by_cause[CAUSE_METADATA_THRESHOLD].total_ns));
}

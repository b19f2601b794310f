/* A running JVM's process: where its memory is, and the limits of its cgroup. */
#include "metrics/measure.h"

/* Memory that is committed is not resident until it is touched. Where the heap's mapping was not found, the heap's
 * share lies between what it uses and what it has committed. */
static void measure_budget(struct measure *m, const struct process_facts *process)
{
    double repeated = fmax(amount_bytes(process->repeated_kb), 0), metaspace = amount_bytes(process->metaspace_kb);
    double resident = amount_bytes(process->heap_resident_kb) + amount_bytes(process->outside_heap_kb);
    struct estimate heap = estimate_exact(amount_bytes(process->heap_resident_kb));
    if (isnan(resident)) {
        resident = amount_bytes(process->resident_kb);
        double most = fmin(amount_bytes(process->heap_committed_kb), fmax(resident - fmax(metaspace, 0), 0));
        double used = amount_bytes(process->heap_used_kb); /* more than that if the heap is swapped out */
        heap = estimate_between(most, used <= most ? used : 0, most);
    }
    metaspace = fmin(fmax(metaspace, 0), resident - heap.value);
    double rest = resident - metaspace;
    SET(m, resident_bytes, resident);
    SET(m, resident_peak_bytes, repeated > 0 ? NAN : fmax(amount_bytes(process->resident_peak_kb), resident));
    SET_VALUE(m, resident_heap_bytes, heap);
    SET(m, resident_metaspace_bytes, metaspace);
    SET_VALUE(m, resident_native_bytes, estimate_between(rest - heap.value, rest - heap.high, rest - heap.low));
}

void measure_process(struct measure *m)
{
    const struct process_facts *process = &m->run->process;
    if (!amount_known(process->resident_kb))
        return;
    measure_budget(m, process);
    SET(m, swapped_bytes, amount_bytes(process->swapped_kb));
    SET(m, container_limit_bytes, amount_bytes(process->limit_kb));
    SET(m, container_used_bytes, amount_bytes(process->charged_kb));
    SET(m, oom_kill_count, amount_value(process->oom_kills));
    SET(m, cpu_limit_pct, amount_value(process->cpu_limit_millis) / 10);
    SET(m, cpu_throttled_pct, percent(amount_value(process->throttled_periods), amount_value(process->cpu_periods)));
    SET(m, cpu_throttled_total_ms, amount_value(process->throttled_ms));
}

/* The JVM, its settings and its machine. */
#include "metrics/measure.h"

static double either(double preferred, double fallback)
{
    return isnan(preferred) ? fallback : preferred;
}

void measure_jvm(struct measure *m)
{
    const struct jvm_facts *jvm = &m->run->jvm;
    const struct jvm_flags *flags = &m->run->flags;
    SET(m, cpu_count, either(amount_value(jvm->cpus), jvm_flags_value(flags, "ActiveProcessorCount")));
    SET(m, gc_thread_count, either(amount_value(jvm->parallel_workers), jvm_flags_value(flags, "ParallelGCThreads")));
    SET(m, concurrent_gc_thread_count,
        either(amount_value(jvm->concurrent_workers), jvm_flags_value(flags, "ConcGCThreads")));
    SET(m, machine_memory_bytes, amount_bytes(jvm->memory_kb));
    SET(m, memory_limit_bytes, either(m->deployment->memory_bytes, amount_bytes(jvm->memory_kb)));
    SET(m, thread_count, m->deployment->thread_count);
    SET(m, heap_initial_bytes, either(amount_bytes(jvm->heap_initial_kb), jvm_flags_value(flags, "InitialHeapSize")));
    SET(m, heap_max_bytes, either(amount_bytes(jvm->heap_max_kb), jvm_flags_value(flags, "MaxHeapSize")));
    SET(m, region_bytes, either(amount_bytes(jvm->region_kb), jvm_flags_value(flags, "G1HeapRegionSize")));
}

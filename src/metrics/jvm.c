/* The JVM, its settings and its machine. */
#include "metrics/measure.h"

void measure_jvm(struct measure *m)
{
    const struct jvm_facts *jvm = &m->run->jvm;
    const struct jvm_flags *flags = &m->run->flags;
    SET(m, cpu_count, either(amount_value(jvm->cpus), jvm_flags_value(flags, "ActiveProcessorCount")));
    SET(m, gc_thread_count, either(amount_value(jvm->parallel_workers), jvm_flags_value(flags, "ParallelGCThreads")));
    SET(m, concurrent_gc_thread_count,
        either(amount_value(jvm->concurrent_workers), jvm_flags_in_effect(flags, "ConcGCThreads")));
    SET(m, generational, jvm->generational);
    SET(m, incremental_cms, jvm->incremental_cms);
    SET(m, has_permgen, jvm->has_permgen);
    SET(m, single_threaded_old, jvm->serial_old);
    SET(m, large_pages_failed, jvm->large_pages_failed);
    SET(m, compressed_oops,
        jvm->compressed_oops != ANSWER_UNKNOWN ? jvm->compressed_oops == ANSWER_YES
                                               : jvm_flags_value(flags, "UseCompressedOops"));
    SET(m, machine_memory_bytes, amount_bytes(jvm->memory_kb));
    SET(m, memory_limit_bytes, either(m->deployment->memory_bytes, amount_bytes(jvm->memory_kb)));
    SET(m, thread_count, either(m->deployment->thread_count, amount_value(m->run->process.threads)));
    SET(m, heap_initial_bytes, either(amount_bytes(jvm->heap_initial_kb), jvm_flags_value(flags, "InitialHeapSize")));
    SET(m, region_bytes, either(amount_bytes(jvm->region_kb), jvm_flags_value(flags, "G1HeapRegionSize")));
}

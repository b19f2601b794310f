/* The numbers among a JVM's facts, by name, so that a scanned line can say which one it gives. */
#ifndef GCWHY_TIMELINE_FACTS_H
#define GCWHY_TIMELINE_FACTS_H

#include "timeline/run.h"

// clang-format off
#define JVM_AMOUNTS(X) \
    X(cpus) X(parallel_workers) X(concurrent_workers) X(memory_kb) X(heap_initial_kb) X(heap_max_kb) X(region_kb) \
    X(class_space_reserved_kb) X(oom_max_metaspace_kb) X(oom_class_space_kb) X(oom_initial_threshold_kb)
// clang-format on

enum jvm_amount {
#define X(member) JVM_##member,
    JVM_AMOUNTS(X)
#undef X
        JVM_AMOUNT_COUNT
};

static inline struct amount *jvm_amount(struct jvm_facts *jvm, enum jvm_amount which)
{
#define X(member) &jvm->member,
    return (struct amount *[]){ JVM_AMOUNTS(X) }[which];
#undef X
}

#endif

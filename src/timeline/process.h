/* What the operating system showed of a running JVM when it was last looked at. Zeroed fields are unknown. */
#ifndef GCWHY_TIMELINE_PROCESS_H
#define GCWHY_TIMELINE_PROCESS_H

#include "timeline/event.h"

struct process_facts {
    struct amount pid, threads;
    struct amount resident_kb, resident_peak_kb, swapped_kb;
    /* The resident size at the last look at the mappings, divided up; unknown if the heap was not found among them. */
    struct amount heap_resident_kb, outside_heap_kb;
    struct amount repeated_kb; /* pages of the heap that it counts more than once */
    struct amount machine_kb;

    /* From the counters, at the same moment. Metaspace is as of the last collection. */
    struct amount heap_max_kb, heap_used_kb, heap_committed_kb, metaspace_kb;

    /* Of its cgroup, or of the one above it that has the tightest limit. */
    struct amount limit_kb;
    struct amount charged_kb; /* by all its processes, less the cache of files, which the kernel drops when it must */
    struct amount oom_kills;
    struct amount cpu_limit_millis; /* thousandths of a CPU */
    struct amount cpu_periods, throttled_periods, throttled_ms;
};

#endif

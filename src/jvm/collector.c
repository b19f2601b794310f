#include "jvm/collector.h"

static const struct collector_info collectors[COLLECTOR_COUNT] = {
    [COLLECTOR_UNKNOWN] = { NULL, "unknown collector", NULL, NULL, false, 0, 0 },
    [COLLECTOR_SERIAL] = { "serial", "Serial", "Serial", "UseSerialGC", false, 0, 0 },
    [COLLECTOR_PARALLEL] = { "parallel", "Parallel", "Parallel", "UseParallelGC", false, 0, 0 },
    [COLLECTOR_CMS] = { "cms", "CMS", "Concurrent Mark Sweep", "UseConcMarkSweepGC", true, 0, 13 },
    [COLLECTOR_G1] = { "g1", "G1", "G1", "UseG1GC", true, 0, 0 },
    [COLLECTOR_ZGC] = { "zgc", "ZGC", "The Z Garbage Collector", "UseZGC", true, 11, 0 },
    [COLLECTOR_SHENANDOAH] = { "shenandoah", "Shenandoah", "Shenandoah", "UseShenandoahGC", true, 8, 0 },
    [COLLECTOR_EPSILON] = { "epsilon", "Epsilon", "Epsilon", "UseEpsilonGC", false, 11, 0 },
};

const struct collector_info *collector_info(enum collector collector)
{
    return &collectors[collector];
}

enum collector collector_from_id(struct span id)
{
    for (enum collector collector = COLLECTOR_SERIAL; collector < COLLECTOR_COUNT; collector++) {
        if (span_is(id, collectors[collector].id))
            return collector;
    }
    return COLLECTOR_UNKNOWN;
}

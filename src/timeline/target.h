/* The JVMs that a run could be from. */
#ifndef GCWHY_TIMELINE_TARGET_H
#define GCWHY_TIMELINE_TARGET_H

#include "timeline/run.h"

static inline struct jvm_target run_target(const struct run *run)
{
    const struct jvm_facts *jvm = &run->jvm;
    const struct collector_info *collector = collector_info(jvm->collector);
    struct jvm_target target = { jvm->min_version, jvm->max_version, jvm->collector };
    if (target.min_jdk < collector->first_jdk)
        target.min_jdk = collector->first_jdk;
    if (target.max_jdk == 0 || (collector->last_jdk != 0 && collector->last_jdk < target.max_jdk))
        target.max_jdk = collector->last_jdk;
    if (jvm->version != 0)
        target.min_jdk = target.max_jdk = jvm->version;
    return target;
}

#endif

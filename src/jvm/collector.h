/* HotSpot's garbage collectors. */
#ifndef GCWHY_JVM_COLLECTOR_H
#define GCWHY_JVM_COLLECTOR_H

#include "base/span.h"

enum collector {
    COLLECTOR_UNKNOWN,
    COLLECTOR_SERIAL,
    COLLECTOR_PARALLEL,
    COLLECTOR_CMS,
    COLLECTOR_G1,
    COLLECTOR_ZGC,
    COLLECTOR_SHENANDOAH,
    COLLECTOR_EPSILON,
    COLLECTOR_COUNT
};

struct collector_info {
    const char *id;          /* in JSON and rules: "g1"; NULL for the unknown collector */
    const char *title;       /* for people: "G1" */
    const char *logged;      /* after "Using " in a unified log */
    const char *flag;        /* that selects it: "UseG1GC" */
    bool concurrent;         /* it collects old objects and classes while the application runs */
    int first_jdk, last_jdk; /* that can have it; 0 is open-ended */
};

const struct collector_info *collector_info(enum collector collector);
enum collector collector_from_id(struct span id);

#endif

#include "timeline/event.h"

const char *event_kind_id(enum event_kind kind)
{
    static const char *const ids[EVENT_KIND_COUNT] = {
        [EVENT_YOUNG] = "young",
        [EVENT_MIXED] = "mixed",
        [EVENT_FULL] = "full",
        [EVENT_DEGENERATED] = "degenerated",
        [EVENT_INITIAL_MARK] = "initial-mark",
        [EVENT_REMARK] = "remark",
        [EVENT_CLEANUP] = "cleanup",
        [EVENT_PHASE] = "phase",
        [EVENT_CYCLE_START] = "cycle-start",
        [EVENT_CYCLE] = "cycle",
        [EVENT_STALL] = "stall",
        [EVENT_SAMPLE] = "sample",
        [EVENT_MARKER] = "marker",
    };
    return ids[kind];
}

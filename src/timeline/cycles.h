/* Pairs the ends of concurrent cycles with their starts, in one pass over a run's events. */
#ifndef GCWHY_TIMELINE_CYCLES_H
#define GCWHY_TIMELINE_CYCLES_H

#include "timeline/run.h"

/* A zeroed one has seen no cycle. Each index is one more than the event's, and 0 for none. */
struct cycles {
    struct cycle {
        size_t start, end;
    } whole, minor; /* the latest of each sort: generational collectors run the two at once */
};

/* Takes an event that is no pause and will stand at `index`, after all that were kept so far. Returns false if it only
 * added to an earlier event and is to be dropped. */
bool cycles_link(struct cycles *cycles, struct run *run, struct event *event, size_t index);

/* Takes a Full GC, which ends any cycle that is running. */
void cycles_interrupt(struct cycles *cycles, const struct run *run, struct event *full);

#endif

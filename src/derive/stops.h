/* The times at which the application lost time to the collector, in order. It is much quicker than the steps, for
 * callers that need no sizes. */
#ifndef GCWHY_DERIVE_STOPS_H
#define GCWHY_DERIVE_STOPS_H

#include "derive/counters.h"

/* A pause; the part of a stall that no earlier stall covers; or the time between two jstat rows, which holds pauses. */
struct stop {
    const struct event *event;
    const struct event *earlier_row; /* NULL unless the event is a jstat row */
    struct period period;
    int64_t lost_ns;
};

struct stop_cursor {
    const struct run *run;
    size_t next, end; /* events */
    int64_t covered_ns;
    bool with_stalls;
};

static inline struct stop_cursor stops_between(const struct run *run, size_t first, size_t end, bool with_stalls)
{
    return (struct stop_cursor){ run, first, end, INT64_MIN, with_stalls };
}

/* False for a row that has no row before it in the run's window, or no pause since. */
bool stop_of_row(const struct run *run, size_t index, struct stop *stop);

static inline bool stop_next(struct stop_cursor *cursor, struct stop *stop)
{
    while (cursor->next < cursor->end) {
        const struct event *event = &cursor->run->events.items[cursor->next++];
        bool is_stall = cursor->with_stalls && event->kind == EVENT_STALL && event->name != STALL_PACING;
        if (event_is_pause(event) || is_stall) {
            int64_t from_ns = event_start_ns(event);
            if (is_stall && cursor->run->clock != RUN_CLOCK_NONE && from_ns < cursor->covered_ns)
                from_ns = cursor->covered_ns;
            cursor->covered_ns = is_stall ? event->end_ns : cursor->covered_ns;
            *stop = (struct stop){ event, NULL, { from_ns, event->end_ns }, event->end_ns - from_ns };
            return true;
        }
        if ((event->flags & EVENT_COUNTERS) != 0 && stop_of_row(cursor->run, cursor->next - 1, stop))
            return true;
    }
    return false;
}

#endif

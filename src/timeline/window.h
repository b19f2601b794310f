/* Narrowing a run to the time that the user asks about. */
#ifndef GCWHY_TIMELINE_WINDOW_H
#define GCWHY_TIMELINE_WINDOW_H

#include "timeline/run.h"

struct time_limit {
    enum { LIMIT_NONE, LIMIT_UPTIME, LIMIT_DATE, LIMIT_TIME_OF_DAY } kind;
    int64_t uptime_ns; /* where the uptime is unknown, it counts from the first line */
    struct date date;  /* without a zone, it is in the log's own; a time of day is on 2 January 1970 */
};

/* A zeroed one is the whole run. */
struct time_range {
    struct time_limit from, to;
};

/* Reads an uptime ("90s", "8d16h40m", "1,234 s"), a time of day ("14:32"), or a date with an optional time ("2027-01-02
 * 16:25"). */
bool time_limit_parse(const char *text, struct time_limit *limit, struct error *err);

/* Sets the run's window to the events that end within the range. Fails if the run lacks the clock to tell. */
bool window_select(struct run *run, const struct time_range *range, struct error *err);

/* Whether the range missed the run altogether. */
static inline bool window_is_empty(const struct window *window)
{
    return window->narrowed && window->from_ns >= window->to_ns && window->first_event == window->end_event;
}

#endif

/* Dates for times that no event carries. */
#ifndef GCWHY_ANALYSIS_WALL_CLOCK_H
#define GCWHY_ANALYSIS_WALL_CLOCK_H

#include "timeline/event.h"

/* What the wall clock showed at a time on the run's clock, going by an event near it. No date if that has none. */
static inline struct date date_near(const struct event *event, int64_t time_ns)
{
    int64_t epoch_ms = event->end_epoch_ms != 0 ? event->end_epoch_ms + (time_ns - event->end_ns) / NS_PER_MS : 0;
    return (struct date){ epoch_ms > 0 ? epoch_ms : 0, event->utc_offset_min };
}

#endif

/* A time in a run, as a reader finds it in the log. */
#ifndef GCWHY_TIMELINE_MOMENT_H
#define GCWHY_TIMELINE_MOMENT_H

#include "base/units.h"
#include "timeline/run.h"

/* What the wall clock showed at a time on the run's clock, going by an event near it. No date if that has none. */
static inline struct date date_near(const struct event *event, int64_t time_ns)
{
    int64_t epoch_ms = event->end_epoch_ms != 0 ? event->end_epoch_ms + (time_ns - event->end_ns) / NS_PER_MS : 0;
    return (struct date){ epoch_ms > 0 ? epoch_ms : 0, event->utc_offset_min };
}

/* False for a JVM that is still in its first ten minutes, whose uptime reads better. */
bool moment_prefers_dates(const struct run *run);

/* "2027-01-02 16:25:24" where the log has dates and the JVM is past its first ten minutes, else "751,256 s". The time
 * is as run_time_s() gives it. The run may be NULL. */
struct label moment_label(const struct run *run, double time_s);

#endif

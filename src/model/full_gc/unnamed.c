/* Full GCs whose cause the log does not name, as before JDK 8, and that no test of the heap explains. */
#include "model/full_gc/judge.h"

/* RMI's timer wakes within this time of its period, and the young GC before the Full GC takes some of it too. */
static const double TIMER_SLACK_S = 2;

/* With no more than these shares in use, neither old nor PermGen can have asked for a collection. */
static const double ROOMY_OLD_SHARE = 0.5, ROOMY_PERMGEN_SHARE = 0.9;

/* The whole minutes that a wait lasted, in seconds; otherwise 0. */
static double whole_minutes_s(int64_t wait_ns)
{
    double period_s = round(seconds_of(wait_ns) / 60) * 60;
    return fabs(seconds_of(wait_ns) - period_s) <= TIMER_SLACK_S ? period_s : 0;
}

/* RMI calls System.gc() once no Full GC has run for an hour, and other timers call it at a fixed rate. People set such
 * periods in whole minutes. One wait in fifteen is that long by chance, so it takes whole hours, or the same wait
 * twice.
 */
double judge_timer_period_s(struct judge *judge, const struct event *event)
{
    const struct event *last = judge->last_full;
    const struct event *first =
        pauses_adjoin(judge->run, judge->pause, event) && judge->pause != last ? judge->pause : event;
    double earlier_s = judge->last_wait_s;
    if (last == NULL || judge->run->clock == RUN_CLOCK_NONE)
        return judge->last_wait_s = 0;
    judge->last_wait_s = fmax(whole_minutes_s(event_start_ns(first) - last->end_ns),
                              whole_minutes_s(event_start_ns(event) - event_start_ns(last)));
    return fmod(judge->last_wait_s, 3600) == 0 || judge->last_wait_s == earlier_s ? judge->last_wait_s : 0;
}

/* With room everywhere, only a request is left. An object too large for all that room would show in old afterwards. */
bool judge_had_room(const struct judge *judge, const struct event *event, const struct full_gc *row)
{
    const struct run *run = judge->run;
    double permgen_bytes = amount_bytes(run_detail(run, event)->metaspace.used_before_kb);
    bool next_is_pause = event != array_last(&run->events) && event[1].kind <= EVENT_FULL;
    double direct_bytes =
        next_is_pause ? heap_generations(run, event + 1).old_before_bytes - row->old_used_after_bytes : 0;
    return permgen_bytes <= ROOMY_PERMGEN_SHARE * row->permgen_committed_bytes &&
           row->old_free_bytes >= (1 - ROOMY_OLD_SHARE) * row->old_committed_bytes &&
           row->old_free_bytes > row->young_used_bytes && !(row->forecast_bytes > row->old_free_bytes) &&
           !(direct_bytes > row->old_free_bytes);
}

#include "timeline/window.h"

bool time_limit_parse(const char *text, struct time_limit *limit, struct error *err)
{
    struct label midnight = units_label("%.20s 00:00", text);
    struct span rest =
        span_trim(span_of(strlen(text) == strlen("2027-01-02") && text[4] == '-' ? midnight.text : text));
    if (date_take(&rest, &limit->date) && rest.len == 0) {
        limit->kind = LIMIT_DATE;
        return true;
    }
    limit->kind = LIMIT_UPTIME;
    return units_parse_duration(text, &limit->uptime_ns, err) ||
           error_set(err, "'%s' is neither an uptime such as 90s or 10m, nor a time such as 2027-01-02T16:25", text);
}

/* Goes by the nearest dated event, because the wall clock drifts and its offset changes. */
static bool date_to_ns(const struct run *run, struct date date, int64_t *time_ns)
{
    int64_t nearest_ms = INT64_MAX;
    array_each (event, &run->events) {
        bool local = date.utc_offset_min == DATE_NO_ZONE && event->utc_offset_min != DATE_NO_ZONE;
        int64_t ahead_ms = date.epoch_ms - (local ? event->utc_offset_min * INT64_C(60000) : 0) - event->end_epoch_ms;
        if (event->end_epoch_ms != 0 && llabs(ahead_ms) < nearest_ms) {
            nearest_ms = llabs(ahead_ms);
            *time_ns = event->end_ns + (int64_t)fmax(fmin((double)ahead_ms, 4e12), -4e12) * NS_PER_MS;
        }
    }
    return nearest_ms != INT64_MAX;
}

static bool limit_to_ns(const struct run *run, const struct time_limit *limit, int64_t *time_ns, struct error *err)
{
    if (limit->kind == LIMIT_NONE)
        return true;
    if (run->clock == RUN_CLOCK_NONE)
        return error_set(err, "%s has no times, so no part of it can be selected", run->sources.items[0].name);
    if (limit->kind == LIMIT_UPTIME) {
        *time_ns = limit->uptime_ns + (run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns);
        return true;
    }
    if (run->events.count == 0)
        return true;
    return date_to_ns(run, limit->date, time_ns) ||
           error_set(err, "%s has no dates: select by uptime, such as 90s", run->sources.items[0].name);
}

static size_t first_safepoint_from(const struct run *run, int64_t time_ns)
{
    size_t index = run->safepoints.count;
    while (index > 0 && run->safepoints.items[index - 1].end_ns >= time_ns)
        index--;
    return index;
}

bool window_select(struct run *run, const struct time_range *range, struct error *err)
{
    int64_t from_ns = run->first_ns, to_ns = run->last_ns;
    if (!limit_to_ns(run, &range->from, &from_ns, err) || !limit_to_ns(run, &range->to, &to_ns, err))
        return false;
    struct window *window = &run->window;
    *window = (struct window){ 0, run->events.count, 0, run->safepoints.count, run->first_ns, run->last_ns, false };
    if (to_ns < run->last_ns) {
        window->to_ns = to_ns;
        window->end_event = run_first_event_from(run, to_ns + 1);
        window->end_safepoint = first_safepoint_from(run, to_ns + 1);
        window->narrowed = true;
    }
    if (from_ns > run->first_ns) {
        window->from_ns = from_ns;
        window->first_event = from_ns <= to_ns ? run_first_event_from(run, from_ns) : window->end_event;
        window->first_safepoint = from_ns <= to_ns ? first_safepoint_from(run, from_ns) : window->end_safepoint;
        window->narrowed = true;
    }
    return true;
}

#include "timeline/window.h"

enum { MS_PER_DAY = 86400000 };

static bool is_date(const char *text, struct date *date)
{
    struct span rest = span_trim(span_of(text));
    return date_take(&rest, date) && rest.len == 0;
}

/* Reports group the thousands of whole seconds. Anywhere else a comma might be a decimal mark. */
static struct label without_groups(const char *text)
{
    struct label plain = units_label("%s", text);
    for (char *comma; span_ends_with(span_of(plain.text), " s") && (comma = strchr(plain.text, ',')) != NULL &&
                      strspn(comma + 1, "0123456789") == 3;)
        memmove(comma, comma + 1, strlen(comma));
    return plain;
}

bool time_limit_parse(const char *text, struct time_limit *limit, struct error *err)
{
    limit->kind = LIMIT_DATE;
    if (is_date(text, &limit->date) || is_date(units_label("%.20s 00:00", text).text, &limit->date))
        return true;
    limit->kind = LIMIT_TIME_OF_DAY;
    if (is_date(units_label("1970-01-02 %s%.40s", strcspn(text, ":") == 1 ? "0" : "", text).text, &limit->date))
        return true;
    limit->kind = LIMIT_UPTIME;
    return units_parse_duration(without_groups(text).text, &limit->uptime_ns, err) ||
           error_set(err,
                     "'%s' is neither an uptime such as 90s or 2h30m, nor a time such as 14:32 or 2027-01-02T16:25",
                     text);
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

/* The first time after `from_ns` that the clock shows it. If the run ends before that, the time before `from_ns` is
 * meant where that is the nearer: "--from 14:00" takes all of a log that starts at 14:05. */
static bool time_of_day_to_ns(const struct run *run, struct date time_of_day, int64_t from_ns, int64_t *time_ns)
{
    const struct event *near = run->events.items;
    while (near < array_last(&run->events) && (near->end_epoch_ms == 0 || near->end_ns < from_ns))
        near++;
    time_of_day.epoch_ms += (near->end_epoch_ms / MS_PER_DAY - 3) * MS_PER_DAY;
    int64_t earlier_ns = INT64_MIN / 2;
    for (int days = 0;
         near->end_epoch_ms != 0 && date_to_ns(run, time_of_day, time_ns) && *time_ns < from_ns && days < 5; days++) {
        earlier_ns = *time_ns;
        time_of_day.epoch_ms += MS_PER_DAY;
    }
    if (*time_ns > run->last_ns && from_ns - earlier_ns < *time_ns - run->last_ns)
        *time_ns = earlier_ns;
    return near->end_epoch_ms != 0;
}

static bool limit_to_ns(const struct run *run, const struct time_limit *limit, int64_t from_ns, int64_t *time_ns,
                        struct error *err)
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
    return (limit->kind == LIMIT_DATE ? date_to_ns(run, limit->date, time_ns)
                                      : time_of_day_to_ns(run, limit->date, from_ns, time_ns)) ||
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
    if (!limit_to_ns(run, &range->from, from_ns, &from_ns, err) || !limit_to_ns(run, &range->to, from_ns, &to_ns, err))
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

#include "timeline/moment.h"

enum { YOUNG_JVM_S = 600 };

bool moment_prefers_dates(const struct run *run)
{
    return !(run_uptime_s(run, run->window.to_ns) < YOUNG_JVM_S);
}

static struct date date_at(const struct run *run, double time_s)
{
    if (run == NULL || run->events.count == 0 || !moment_prefers_dates(run))
        return (struct date){ 0 };
    int64_t time_ns = (int64_t)(time_s * NS_PER_S) + (run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns);
    size_t index = run_first_event_from(run, time_ns);
    return date_near(&run->events.items[index < run->events.count ? index : index - 1], time_ns);
}

struct label moment_label(const struct run *run, double time_s)
{
    struct date date = date_at(run, time_s);
    if (date.epoch_ms == 0)
        return time_s < 100 ? units_label("%.2f s", time_s) : units_label("%s s", units_count(time_s).text);
    struct label label = date_label(date);
    label.text[sizeof "2027-01-02" - 1] = ' ';
    label.text[sizeof "2027-01-02 16:25:24" - 1] = '\0';
    return label;
}

#include "derive/stops.h"

bool stop_of_row(const struct run *run, size_t index, struct stop *stop)
{
    const struct event *row = &run->events.items[index], *earlier = NULL;
    for (size_t i = index; run->shows.only_totals && earlier == NULL && i > run->window.first_event; i--)
        earlier = (run->events.items[i - 1].flags & EVENT_COUNTERS) != 0 ? &run->events.items[i - 1] : NULL;
    if (earlier == NULL || counters_stand_still(run, earlier, row))
        return false;
    struct counts counts = counters_between(run, earlier, row);
    *stop = (struct stop){
        row, earlier, { earlier->end_ns, row->end_ns }, (int64_t)(larger(0, counts.pause_total_ms.value) * NS_PER_MS)
    };
    return counts.pause_count.value > 0 || stop->lost_ns > 0;
}

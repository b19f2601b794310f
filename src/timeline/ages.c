#include "timeline/ages.h"

void run_add_ages(struct run *run, struct event *event, const struct age_table *table)
{
    run_edit_detail(run, event);
    *array_push(&run->ages) = *table;
    array_last(&run->ages)->detail = event->detail;
}

static int compare_details(const void *key, const void *item)
{
    uint32_t wanted = *(const uint32_t *)key, held = ((const struct age_table *)item)->detail;
    return (wanted > held) - (wanted < held);
}

const struct age_table *run_logged_ages(const struct run *run, const struct event *event)
{
    if (run->ages.count == 0)
        return NULL;
    return bsearch(&event->detail, run->ages.items, run->ages.count, sizeof *run->ages.items, compare_details);
}

/* Until JDK 9, G1 prints the table as a young GC starts, so it is that of the collection before. */
const struct age_table *run_ages(const struct run *run, const struct event *event)
{
    if (run->ages.count == 0 || run->jvm.collector != COLLECTOR_G1 || run->jvm.min_version >= 9)
        return run_logged_ages(run, event);
    const struct event *next = event + 1, *end = run->events.items + run->events.count;
    while (next < end && next->kind > EVENT_FULL && next->name != MARKER_GAP)
        next++;
    return event->kind <= EVENT_MIXED && next < end ? run_logged_ages(run, next) : NULL;
}

#include "timeline/launch.h"

#define LATEST_FIRST_GC_NS (60 * NS_PER_S)

static bool has_counted_nothing(const struct counters *counters)
{
    return (amount_known(counters->full_count) || amount_known(counters->concurrent_count)) &&
           counters->young_count.plus_one <= 1 && counters->full_count.plus_one <= 1 &&
           counters->concurrent_count.plus_one <= 1;
}

/* Before the first collection, everything is in eden. What a later one finds there and in a survivor is seldom a whole
 * number of 64K, as a full eden is. */
static bool found_only_eden(const struct run *run, const struct event *event)
{
    const struct detail *detail = run_detail(run, event);
    double heap_kb = amount_value(event->heap_before_kb);
    if (event->kind != EVENT_YOUNG || (run->clock == RUN_CLOCK_UPTIME && event->end_ns > LATEST_FIRST_GC_NS))
        return false;
    if (amount_known(detail->survivor.before_kb))
        return amount_value(detail->eden.before_kb) == heap_kb;
    return amount_value(detail->young.before_kb) == heap_kb && fmod(heap_kb, 64) == 0;
}

void launch_infer(struct run *run)
{
    bool header_says_rotated = run->jvm.release[0] != '\0';
    if (run->from_launch || run->events.count == 0 || header_says_rotated)
        return;
    const struct event *first = run->events.items;
    if ((first->flags & EVENT_COUNTERS) != 0) {
        run->from_launch = has_counted_nothing(&run_detail(run, first)->counters);
        return;
    }
    run->from_launch = amount_known(first->gc_id) ? amount_value(first->gc_id) == 0 : found_only_eden(run, first);
    if (run->from_launch && run->clock == RUN_CLOCK_UPTIME)
        run->first_ns = 0;
}

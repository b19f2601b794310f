#include "model/full_gc/futile.h"

#include "base/unknown.h"
#include "derive/counters.h"
#include "model/full_gc/judge.h"

static const double FUTILE_SHARE = 0.05;

/* A JVM that has thrown an OutOfMemoryError may still run a few collections as it shuts down. */
enum { LAST_COLLECTIONS = 4, LAST_EVENTS = 64 };

double freed_share(const struct event *event)
{
    return 1 - quotient(amount_value(event->heap_after_kb), amount_value(event->heap_before_kb));
}

bool reason_is_for_room(enum gc_reason reason)
{
    return reason_info(reason)->family == FAMILY_HEAP && reason != REASON_HEAP_GROWTH;
}

/* jstat has no "before", so there it is the old generation's staying full. */
bool full_gc_is_futile(const struct run *run, const struct full_gc *row)
{
    const struct event *event = &run->events.items[row->event];
    if (!reason_is_for_room(row->reason))
        return false;
    if (!(event->flags & EVENT_COUNTERS))
        return freed_share(event) < FUTILE_SHARE;
    return counters_old_pct(run, event) > 100 * (1 - FUTILE_SHARE);
}

/* A sample counts as one collection. */
static size_t first_of_last_collections(const struct run *run)
{
    size_t start = run->window.end_event, collections = 0;
    while (start > run->window.first_event && run->window.end_event - start < LAST_EVENTS &&
           collections < LAST_COLLECTIONS) {
        const struct event *event = &run->events.items[--start];
        collections += event->kind <= EVENT_FULL || (event->flags & EVENT_COUNTERS);
    }
    return start;
}

const struct full_gc *full_gc_final_futile(const struct run *run, const full_gc_list *rows)
{
    size_t start = first_of_last_collections(run);
    for (size_t i = rows->count; i-- > 0 && rows->items[i].event >= start;) {
        if (full_gc_is_futile(run, &rows->items[i]))
            return &rows->items[i];
    }
    return NULL;
}

static bool ends_with_two_full_gcs(const struct run *run, const full_gc_list *rows)
{
    if (rows->count < 2)
        return false;
    const struct full_gc *last = array_last(rows);
    const struct event *first_try = &run->events.items[last[-1].event], *last_try = &run->events.items[last->event];
    return last->event >= first_of_last_collections(run) && first_try->kind == EVENT_FULL &&
           last_try->kind == EVENT_FULL && reason_is_for_room(last[-1].reason) && reason_is_for_room(last->reason) &&
           pauses_adjoin(run, first_try, last_try);
}

static bool ends_with_compaction(const struct run *run, const full_gc_list *rows)
{
    if (rows->count == 0)
        return false;
    const struct full_gc *last = array_last(rows);
    for (size_t i = last->event + 1; i < run->window.end_event; i++) {
        if (event_is_pause(&run->events.items[i]))
            return false;
    }
    const struct event *event = &run->events.items[last->event];
    return (event->kind == EVENT_FULL || (event->flags & EVENT_UPGRADED)) && reason_is_for_room(last->reason);
}

bool full_gc_ends_with_last_try(const struct run *run, const struct full_gc_replay *replay)
{
    if (run->traits.evacuates_concurrently)
        return ends_with_compaction(run, &replay->full) || ends_with_compaction(run, &replay->degenerated);
    return ends_with_two_full_gcs(run, &replay->full);
}

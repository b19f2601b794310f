#include "metrics/causes.h"

#include "derive/stops.h"
#include "metrics/measure.h"

const char *pause_cause_id(enum pause_cause cause)
{
    static const char *const ids[PAUSE_CAUSE_COUNT + 1] = {
        [PAUSE_FOR_YOUNG] = "young",
        [PAUSE_FOR_MIXED] = "mixed",
        [PAUSE_FOR_MARKING] = "marking",
        [PAUSE_FOR_FULL_HEAP] = "heap-full",
        [PAUSE_FOR_HEAP_GROWTH] = "heap-growth",
        [PAUSE_FOR_METASPACE] = "metaspace",
        [PAUSE_FOR_EXPLICIT] = "explicit",
        [PAUSE_FOR_TOOL] = "tool",
        [PAUSE_FOR_UPKEEP] = "upkeep",
        [PAUSE_FOR_HOST] = "host",
        [PAUSE_FOR_STALL] = "stall",
        [PAUSE_FOR_UNEXPLAINED] = "unexplained",
    };
    return ids[cause];
}

static enum pause_cause cause_of_reason(enum gc_reason reason)
{
    switch (reason) {
    case REASON_UNEXPLAINED:
        return PAUSE_FOR_UNEXPLAINED;
    case REASON_HEAP_GROWTH:
        return PAUSE_FOR_HEAP_GROWTH;
    case REASON_EXPLICIT:
        return PAUSE_FOR_EXPLICIT;
    case REASON_TOOL:
        return PAUSE_FOR_TOOL;
    default:
        return reason_info(reason)->family == FAMILY_METASPACE ? PAUSE_FOR_METASPACE
               : reason_info(reason)->family == FAMILY_HEAP    ? PAUSE_FOR_FULL_HEAP
                                                               : PAUSE_FOR_UPKEEP;
    }
}

/* A young pause that opens a Full GC or a cycle belongs to what asked for that. */
static enum pause_cause cause_of_routine(const struct event *event)
{
    if (event->kind > EVENT_MIXED)
        return event->kind == EVENT_STALL ? PAUSE_FOR_STALL : PAUSE_FOR_MARKING;
    if ((event->flags & (EVENT_EVACUATION_FAILED | EVENT_PROMOTION_FAILED)) != 0)
        return PAUSE_FOR_FULL_HEAP;
    enum pause_cause usual = event->kind == EVENT_MIXED ? PAUSE_FOR_MIXED : PAUSE_FOR_YOUNG;
    if (event->cause == CAUSE_ALLOCATION_FAILURE || event->cause == CAUSE_G1_EVACUATION)
        return usual;
    if (event->cause == CAUSE_METADATA_THRESHOLD || event->cause == CAUSE_METADATA_CLEAR_SOFT_REFS ||
        event->cause == CAUSE_LAST_DITCH)
        return PAUSE_FOR_METASPACE;
    enum gc_reason asked = reason_of_cause(event->cause);
    return asked != REASON_UNEXPLAINED ? cause_of_reason(asked) : usual;
}

static void add(struct pause_causes *causes, enum pause_cause cause, double count, double ms)
{
    causes->count[cause] += larger(0, count);
    causes->ms[cause] += larger(0, ms);
}

/* The index of the first row that belongs to the event or to a later one. */
static size_t first_row_from(const full_gc_list *rows, size_t event)
{
    size_t low = 0, high = rows->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (rows->items[middle].event < event)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Adds the explained collections of an event, and returns their count and time. */
static struct full_gc add_rows(struct pause_causes *causes, const full_gc_list *rows, size_t event, double host_ms)
{
    struct full_gc sum = { 0 };
    for (size_t i = first_row_from(rows, event); i < rows->count && rows->items[i].event == event; i++) {
        const struct full_gc *row = &rows->items[i];
        add(causes, cause_of_reason(row->reason), row->count, row->duration_ms - host_ms);
        sum.count += row->count;
        sum.duration_ms += row->duration_ms;
    }
    return sum;
}

/* What is in FGC and was not explained may be a Full GC or CMS's marking. */
static void add_sampled(struct pause_causes *causes, const struct replay *replay, const struct stop *stop, size_t event)
{
    struct counts counts = counters_between(replay->run, stop->earlier_row, stop->event);
    struct full_gc explained = add_rows(causes, &replay->full_gcs.full, event, 0);
    double young_gcs = either(counts.young_gc_count.value, 0), young_ms = either(counts.young_pause_total_ms.value, 0);
    add(causes, PAUSE_FOR_YOUNG, young_gcs, young_ms);
    add(causes, PAUSE_FOR_UNEXPLAINED, counts.full_gc_count.high - explained.count,
        counts.full_gc_total_ms.high - explained.duration_ms);
    add(causes, PAUSE_FOR_MARKING, counts.pause_count.value - young_gcs - counts.full_gc_count.high,
        counts.pause_total_ms.value - young_ms - counts.full_gc_total_ms.high);
}

void pause_causes_rank(struct pause_causes *causes)
{
    causes->costliest = PAUSE_CAUSE_COUNT;
    double most_ms = 0;
    for (enum pause_cause cause = 0; cause < PAUSE_CAUSE_COUNT; cause++) {
        causes->costliest = causes->ms[cause] > most_ms ? cause : causes->costliest;
        most_ms = larger(most_ms, causes->ms[cause]);
    }
}

struct pause_causes pause_causes_between(const struct replay *replay, size_t first, size_t end)
{
    const struct run *run = replay->run;
    struct pause_causes causes = { 0 };
    struct stop stop;
    for (struct stop_cursor cursor = stops_between(run, first, end, true); stop_next(&cursor, &stop);) {
        const struct event *event = stop.event;
        size_t index = (size_t)(event - run->events.items);
        double host_ms = event_is_pause(event) && event->detail != 0 ? pause_host_ms(run, event) : 0;
        causes.ms[PAUSE_FOR_HOST] += host_ms;
        if (stop.earlier_row != NULL)
            add_sampled(&causes, replay, &stop, index);
        else if (event->kind == EVENT_FULL)
            add_rows(&causes, &replay->full_gcs.full, index, host_ms);
        else if (event->kind == EVENT_DEGENERATED)
            add_rows(&causes, &replay->full_gcs.degenerated, index, host_ms);
        else
            add(&causes, cause_of_routine(event), 1, ms_of(stop.lost_ns) - host_ms);
    }
    pause_causes_rank(&causes);
    return causes;
}

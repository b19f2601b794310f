#include "analysis/walk.h"

/* Moves *next past the rows of a list that belong to events before `event_index`. */
#define pass_rows(list, next, event_index)                                              \
    do {                                                                                \
        while (*(next) < (list)->count && (list)->items[*(next)].event < (event_index)) \
            ++*(next);                                                                  \
    } while (0)

/* Only a run without pause records takes its totals from jstat's counters. */
static bool counts_by_rows(const struct run *run)
{
    return run->shows.only_totals;
}

static void seek(struct walk *walk, size_t event_index)
{
    const struct replay *replay = walk->replay;
    const struct run *run = replay->run;
    for (size_t i = event_index; counts_by_rows(run) && i > walk->next; i--) {
        if (run->events.items[i - 1].flags & EVENT_COUNTERS) {
            walk->counters = &run_detail(run, &run->events.items[i - 1])->counters;
            break;
        }
    }
    pass_rows(&replay->metaspace.thresholds, &walk->next_threshold, event_index);
    pass_rows(&replay->metaspace.hits, &walk->next_hit, event_index);
    pass_rows(&replay->full_gcs.full, &walk->next_full, event_index);
    pass_rows(&replay->full_gcs.degenerated, &walk->next_degenerated, event_index);
    pass_rows(&replay->full_gcs.stalls, &walk->next_stall, event_index);
    walk->next = event_index;
    walk->heap = heap_cursor_at(run, event_index);
}

struct walk walk_begin(const struct replay *replay)
{
    const struct window *window = &replay->run->window;
    struct walk walk = { .replay = replay, .next = window->first_event, .end = window->end_event };
    seek(&walk, window->first_event);
    return walk;
}

struct walk walk_split(struct walk *walk, size_t count)
{
    struct walk part = *walk;
    part.end = walk->end - walk->next > count ? walk->next + count : walk->end;
    seek(walk, part.end);
    return part;
}

static const struct full_gc *row_of(const full_gc_list *list, size_t *next, size_t event_index)
{
    pass_rows(list, next, event_index);
    return *next < list->count && list->items[*next].event == event_index ? &list->items[*next] : NULL;
}

static const struct full_gc *explanation_of(struct walk *walk, const struct event *event, size_t index)
{
    const struct full_gc_replay *rows = &walk->replay->full_gcs;
    if (event->kind == EVENT_DEGENERATED)
        return row_of(&rows->degenerated, &walk->next_degenerated, index);
    if (event->kind == EVENT_STALL)
        return row_of(&rows->stalls, &walk->next_stall, index);
    return row_of(&rows->full, &walk->next_full, index);
}

static struct counted share_of(struct walk *walk, const struct event *event, const struct detail *detail)
{
    const struct run *run = walk->replay->run;
    if (!counts_by_rows(run)) {
        bool is_pause = event_is_pause(event);
        return (struct counted){ .pause_count = is_pause,
                                 .pause_ms = is_pause ? event_duration_ms(event) : NAN,
                                 .young_gc_count = event_is_young_gc(event),
                                 .full_gc_count = event->kind == EVENT_FULL };
    }
    const struct counters *previous = walk->counters;
    bool is_row = (event->flags & EVENT_COUNTERS) != 0;
    if (is_row)
        walk->counters = &detail->counters;
    if (is_row && previous != NULL)
        return counters_between(run, previous, &detail->counters);
    return (struct counted){ .pause_count = NAN, .pause_ms = NAN, .young_gc_count = NAN, .full_gc_count = NAN };
}

bool walk_next(struct walk *walk, struct moment *moment)
{
    const struct run *run = walk->replay->run;
    const struct metaspace_replay *metaspace = &walk->replay->metaspace;
    if (walk->next >= walk->end)
        return false;
    size_t index = walk->next++, first_hit = walk->next_hit;
    const struct event *event = &run->events.items[index];
    pass_rows(&metaspace->thresholds, &walk->next_threshold, index + 1);
    pass_rows(&metaspace->hits, &walk->next_hit, index + 1);

    moment->index = index;
    moment->event = event;
    moment->detail = run_detail(run, event);
    moment->explained = explanation_of(walk, event, index);
    moment->threshold = walk->next_threshold > 0 ? &metaspace->thresholds.items[walk->next_threshold - 1] : NULL;
    moment->hit_count = walk->next_hit - first_hit;
    moment->hits = moment->hit_count > 0 ? &metaspace->hits.items[first_hit] : NULL;
    moment->counted = share_of(walk, event, moment->detail);
    if (!heap_cursor_step(&walk->heap, event, &moment->step)) {
        moment->step =
            (struct heap_step){ .allocated_bytes = NAN, .promoted_bytes = NAN, .direct_bytes = NAN, .live_bytes = NAN };
    }
    return true;
}

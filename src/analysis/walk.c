#include "analysis/walk.h"

/* Moves *next past the rows of a list that belong to events before `event_index`. */
#define pass_rows(list, next, event_index)                                              \
    do {                                                                                \
        while (*(next) < (list)->count && (list)->items[*(next)].event < (event_index)) \
            ++*(next);                                                                  \
    } while (0)

static void seek(struct walk *walk, size_t event_index)
{
    const struct replay *replay = walk->replay;
    pass_rows(&replay->metaspace.thresholds, &walk->next_threshold, event_index);
    pass_rows(&replay->metaspace.hits, &walk->next_hit, event_index);
    pass_rows(&replay->full_gcs.full, &walk->next_full, event_index);
    pass_rows(&replay->full_gcs.degenerated, &walk->next_degenerated, event_index);
    pass_rows(&replay->full_gcs.stalls, &walk->next_stall, event_index);
    walk->steps = steps_between(replay->run, event_index, walk->steps.end);
}

struct walk walk_begin(const struct replay *replay)
{
    const struct window *window = &replay->run->window;
    struct walk walk = { .replay = replay, .steps.end = window->end_event };
    seek(&walk, window->first_event);
    return walk;
}

struct walk walk_split(struct walk *walk, size_t count)
{
    struct walk part = *walk;
    if (part.steps.end - part.steps.next > count)
        part.steps.end = part.steps.next + count;
    seek(walk, part.steps.end);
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

bool walk_next(struct walk *walk, struct walk_stop *stop)
{
    const struct run *run = walk->replay->run;
    const struct metaspace_replay *metaspace = &walk->replay->metaspace;
    size_t index = walk->steps.next, first_hit = walk->next_hit;
    if (!step_next(&walk->steps, &stop->step))
        return false;
    const struct event *event = stop->step.event;
    pass_rows(&metaspace->thresholds, &walk->next_threshold, index + 1);
    pass_rows(&metaspace->hits, &walk->next_hit, index + 1);

    stop->index = index;
    stop->event = event;
    stop->detail = run_detail(run, event);
    stop->explained = explanation_of(walk, event, index);
    stop->threshold = walk->next_threshold > 0 ? &metaspace->thresholds.items[walk->next_threshold - 1] : NULL;
    stop->hit_count = walk->next_hit - first_hit;
    stop->hits = stop->hit_count > 0 ? &metaspace->hits.items[first_hit] : NULL;
    return true;
}

#include "analysis/staircase.h"

#include "timeline/moment.h"

static void take_hits(struct change_cursor *cursor, size_t row_index, struct threshold_change *change)
{
    const struct metaspace_replay *metaspace = &cursor->replay->metaspace;
    for (; cursor->next_hit < metaspace->hits.count; cursor->next_hit++) {
        const struct metaspace_hit *hit = &metaspace->hits.items[cursor->next_hit];
        if (hit->row > (int64_t)row_index)
            break;
        if (hit->row == (int64_t)row_index) {
            change->hit = change->hit != NULL ? change->hit : hit;
            change->hit_ms += hit->pause_ms;
        }
    }
}

bool change_next(struct change_cursor *cursor, struct threshold_change *change)
{
    const struct run *run = cursor->replay->run;
    const struct metaspace_replay *metaspace = &cursor->replay->metaspace;
    while (cursor->next_row < metaspace->thresholds.count) {
        size_t index = cursor->next_row++;
        const struct threshold_row *row = &metaspace->thresholds.items[index];
        bool initial = row->reason == THRESHOLD_INITIAL;
        if (initial ? run->window.first_event > 0 : !run_window_holds(run, row->event))
            continue;
        *change = (struct threshold_change){ .row = row };
        if (initial) {
            change->time_ns = run->from_launch && run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
        } else {
            change->gc_id = run->events.items[row->event].gc_id;
            change->time_ns = run->events.items[row->event].end_ns;
        }
        if (run->events.count > 0)
            change->date = date_near(&run->events.items[row->event], change->time_ns);
        take_hits(cursor, index, change);
        return true;
    }
    return false;
}

static void add_stair(struct staircase *staircase, struct stair stair)
{
    staircase->hit_count += stair.change.hit != NULL;
    if (staircase->count == COUNT_OF(staircase->stairs)) {
        struct stair *oldest = &staircase->stairs[STAIRS_FIRST];
        staircase->omitted_count++;
        staircase->omitted_hit_count += oldest->change.hit != NULL;
        staircase->omitted_deduced |= oldest->change.hit != NULL && !oldest->change.hit->certain;
        staircase->omitted_ms += oldest->change.hit_ms;
        memmove(oldest, oldest + 1, (STAIRS_LAST - 1) * sizeof *oldest);
        staircase->count--;
    }
    staircase->stairs[staircase->count++] = stair;
}

/* A row that cost nothing is worth showing only if the input pins its value down. */
static bool is_news(const struct threshold_row *row)
{
    return row->reason != THRESHOLD_INITIAL && row->reason != THRESHOLD_HOLD &&
           amount_value(row->high_kb) <= 1.5 * amount_value(row->low_kb);
}

struct staircase staircase_of(const struct replay *replay)
{
    struct staircase staircase = { 0 };
    struct stair steps = { 0 }; /* since the last stair */
    struct threshold_change change;
    for (struct change_cursor cursor = { .replay = replay }; change_next(&cursor, &change);) {
        const struct threshold_row *row = change.row;
        struct amount from_kb = steps.change.row != NULL ? steps.from_kb : row->from_kb;
        if (row->reason == THRESHOLD_STEP) {
            steps = (struct stair){ change, from_kb };
        } else if (change.hit != NULL || is_news(row)) {
            add_stair(&staircase, (struct stair){ change, from_kb });
            steps.change.row = NULL;
        }
    }
    if (steps.change.row != NULL && is_news(steps.change.row))
        add_stair(&staircase, steps);
    return staircase;
}

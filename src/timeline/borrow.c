#include "timeline/borrow.h"

/* jstat's timestamps are tenths of a second, from a clock that starts a little apart from the log's. */
#define SKEW_NS (200 * NS_PER_MS)

/* Walks the log's pauses and counts them as jstat does. */
struct pause_cursor {
    const struct run *log;
    size_t next;
    const struct event *pause; /* the last one passed */
    double young, full, concurrent, young_ms;
};

static const struct event *upcoming(struct pause_cursor *cursor)
{
    const struct run *log = cursor->log;
    while (cursor->next < log->events.count && !event_is_pause(&log->events.items[cursor->next]))
        cursor->next++;
    return cursor->next < log->events.count ? &log->events.items[cursor->next] : NULL;
}

static struct pause_cursor passed(struct pause_cursor cursor, const struct event *pause, bool counts_concurrent)
{
    bool of_cycle = pause->kind >= EVENT_INITIAL_MARK && pause->kind <= EVENT_CLEANUP;
    cursor.young += event_is_young_gc(pause);
    cursor.young_ms += pause->kind <= EVENT_MIXED ? event_duration_ms(pause) : 0;
    cursor.full +=
        pause->kind == EVENT_FULL || (of_cycle && !counts_concurrent && cursor.log->jvm.collector == COLLECTOR_CMS);
    cursor.concurrent += of_cycle;
    cursor.pause = pause;
    cursor.next++;
    return cursor;
}

static bool within_counts(const struct pause_cursor *cursor, const struct counters *counters)
{
    return !(cursor->young > amount_value(counters->young_count)) &&
           !(cursor->full > amount_value(counters->full_count)) &&
           !(cursor->concurrent > amount_value(counters->concurrent_count));
}

struct pairing {
    bool by_counts, by_time;
    size_t rows, misfits;
};

/* Moves the cursor to the last pause before the row. Returns it if the row's sizes are surely that pause's. */
static const struct event *pause_before(struct pause_cursor *cursor, struct pairing *pairing, const struct event *row,
                                        const struct counters *counters)
{
    const struct event *next;
    while ((next = upcoming(cursor)) != NULL) {
        struct pause_cursor moved = passed(*cursor, next, amount_known(counters->concurrent_count));
        if ((pairing->by_counts && !within_counts(&moved, counters)) ||
            (pairing->by_time && next->end_ns > row->end_ns + (pairing->by_counts ? SKEW_NS : -SKEW_NS)))
            break;
        *cursor = moved;
    }
    bool clear_of_next = next == NULL || event_start_ns(next) > row->end_ns + SKEW_NS;
    if (cursor->pause == NULL ||
        (pairing->by_time && row->end_ns > cursor->log->last_ns + SKEW_NS && !cursor->log->exited))
        return NULL;
    pairing->rows++;
    if (!pairing->by_counts)
        return clear_of_next ? cursor->pause : NULL;

    /* The counts go up as a collection starts, and the sizes change as it ends. */
    bool agrees =
        cursor->young == amount_value(counters->young_count) &&
        !(fabs(cursor->young_ms - amount_value(counters->young_ms)) > 0.25 * cursor->young_ms + 20 + cursor->young) &&
        (!pairing->by_time || next == NULL || next->end_ns > row->end_ns - 5 * SKEW_NS);
    pairing->misfits += !agrees;
    bool has_ended = !pairing->by_time || cursor->pause->end_ns < row->end_ns - SKEW_NS / 2;
    return agrees && has_ended ? cursor->pause : NULL;
}

static void borrow(struct run *log, struct event *pause, const struct detail *row)
{
    if (amount_known(run_detail(log, pause)->metaspace.committed_after_kb) &&
        !(pause->flags & EVENT_METASPACE_BORROWED))
        return;
    struct detail *detail = run_edit_detail(log, pause);
    detail->metaspace.committed_after_kb = row->metaspace.committed_after_kb;
    detail->class_space.committed_after_kb = row->class_space.committed_after_kb;
    if (!amount_known(detail->metaspace.used_after_kb))
        detail->metaspace.used_after_kb = row->metaspace.used_after_kb;
    if (!amount_known(detail->class_space.used_after_kb))
        detail->class_space.used_after_kb = row->class_space.used_after_kb;
    pause->flags |= EVENT_METASPACE_BORROWED;
}

static struct pairing pair_rows(struct run *log, const struct run *dump, bool change)
{
    enum collector collector = log->jvm.collector;
    struct pairing pairing = { .by_counts = log->from_launch && log->losses.gaps == 0 && collector != COLLECTOR_ZGC &&
                                            collector != COLLECTOR_SHENANDOAH,
                               .by_time = log->clock == RUN_CLOCK_UPTIME && dump->clock == RUN_CLOCK_UPTIME };
    struct pause_cursor cursor = { .log = log };
    for (size_t i = 0; i < dump->events.count && (pairing.by_counts || pairing.by_time); i++) {
        const struct event *row = &dump->events.items[i];
        const struct detail *detail = run_detail(dump, row);
        if ((row->flags & EVENT_COUNTERS) == 0 || !amount_known(detail->metaspace.committed_after_kb))
            continue;
        const struct event *pause = pause_before(&cursor, &pairing, row, &detail->counters);
        /* ZGC and Shenandoah log their own sizes, and refresh jstat's outside pauses. */
        if (change && pause != NULL && pause->kind != EVENT_PHASE)
            borrow(log, &log->events.items[pause - log->events.items], detail);
    }
    return pairing;
}

bool run_borrow_metaspace(struct run *log, const struct run *dump)
{
    struct pairing trial = pair_rows(log, dump, false);
    if (trial.rows == 0 || trial.misfits > trial.rows / 3)
        return false;
    pair_rows(log, dump, true);
    return true;
}

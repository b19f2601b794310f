#include "timeline/shows.h"

#include "timeline/run.h"

/* A JVM logs all its collections with the same options, so the first few tell what each one shows. */
enum { EVENTS_LOOKED_AT = 1000 };

static void see_event(struct shows *shows, const struct run *run, const struct event *event)
{
    const struct detail *detail = run_detail(run, event);
    shows->causes |= event->cause != NAME_NONE;
    shows->generations |= amount_known(detail->young.after_kb) || amount_known(detail->eden.after_kb) ||
                          amount_known(detail->old.after_kb);
    shows->committed_metaspace |= amount_known(detail->metaspace.committed_after_kb);
    shows->cpu_times |= event_is_pause(event) && amount_known(detail->collection.user_ms);
}

void shows_settle(struct run *run, bool logs_gc)
{
    struct shows shows = { .ages = run->ages.count > 0 };
    bool has_cycles = false;
    size_t seen = 0;
    for (size_t i = 0; i < run->events.count && (seen < EVENTS_LOOKED_AT || !shows.pauses); i++) {
        const struct event *event = &run->events.items[i];
        if (event->kind == EVENT_MARKER || (event->flags & EVENT_AT_EXIT) != 0)
            continue;
        shows.pauses |= event_is_pause(event);
        has_cycles |= event->kind == EVENT_CYCLE_START || event->kind == EVENT_CYCLE || event->kind == EVENT_STALL;
        if (seen++ < EVENTS_LOOKED_AT)
            see_event(&shows, run, event);
    }

    /* With no sign of any collection there were none, provided that the log would have shown them. */
    bool is_quiet = logs_gc && seen == 0;
    for (size_t i = 0; is_quiet && i < run->safepoints.count; i++)
        is_quiet = !run->safepoints.items[i].for_gc;
    if (is_quiet)
        shows.pauses = shows.causes = shows.generations = shows.committed_metaspace = shows.cpu_times = true;
    shows.only_totals = run->has_counters && !shows.pauses;
    /* ZGC has no Full GC, and Epsilon no collection at all, that a log without pauses could hide. */
    shows.collections =
        shows.pauses ||
        (!shows.only_totals && (!run->traits.collects || (has_cycles && run->jvm.collector == COLLECTOR_ZGC)));
    run->shows = shows;

    if (shows.only_totals && run->jvm.collector == COLLECTOR_CMS && run->jvm.min_version <= 8)
        run_note(run, "Under CMS up to JDK 8, jstat's FGC also counts the two short pauses of each marking cycle, so "
                      "a rising FGC alone is no sign of Full GCs. A GC log tells them apart.");

    run->gaps.count = 0;
    for (size_t i = 0; run->losses.gaps > 0 && i < run->events.count; i++) {
        const struct event *event = &run->events.items[i];
        if (event->kind == EVENT_MARKER && event->name == MARKER_GAP)
            *array_push(&run->gaps) = (struct period){ event_start_ns(event), event->end_ns };
    }
}

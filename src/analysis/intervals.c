#include "analysis/intervals.h"

#include "analysis/walk.h"
#include "timeline/moment.h"

static int64_t origin_ns(const struct run *run)
{
    return run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
}

static int64_t first_slot(const struct run *run, int64_t every_ns)
{
    int64_t offset_ns = run->window.from_ns - origin_ns(run);
    return offset_ns > 0 ? offset_ns / every_ns : 0;
}

uint64_t intervals_count(const struct run *run, int64_t every_ns)
{
    if (run->clock == RUN_CLOCK_NONE)
        return 0;
    int64_t count = (run->window.to_ns - origin_ns(run) - 1) / every_ns + 1 - first_slot(run, every_ns);
    return count > 1 ? (uint64_t)count : 1;
}

/* Returns the metadata GCs among the events that it adds. */
static int64_t add_events(struct totals *totals, struct walk *walk, bool takes_the_rest)
{
    const struct event *events = totals->run->events.items;
    int64_t metadata_gcs = 0;
    struct walk_stop stop;
    while (walk->steps.next < walk->steps.end &&
           (takes_the_rest || events[walk->steps.next].end_ns < totals->period.to_ns) && walk_next(walk, &stop)) {
        totals_add(totals, &stop.step);
        for (size_t i = 0; i < stop.hit_count; i++)
            metadata_gcs += !stop.hits[i].last_resort;
    }
    return metadata_gcs;
}

void intervals_each(const struct replay *replay, int64_t every_ns,
                    void (*visit)(const struct interval *interval, void *context), void *context)
{
    const struct run *run = replay->run;
    bool hits_known = estimate_is_exact(metaspace_gc_count(run, &replay->metaspace));
    struct walk walk = walk_begin(replay);
    struct totals totals = totals_begin(run, run->window.from_ns, run->window.from_ns);
    int64_t slot = first_slot(run, every_ns);
    for (uint64_t left = intervals_count(run, every_ns); left > 0; left--) {
        totals_begin_next(&totals, left == 1 ? run->window.to_ns : origin_ns(run) + ++slot * every_ns);
        struct interval interval = { .from_ns = totals.period.from_ns, .first_event = walk.steps.next };
        size_t near = walk.steps.next < run->events.count ? walk.steps.next : run->events.count - 1;
        if (run->events.count > 0)
            interval.date = date_near(&run->events.items[near], interval.from_ns);
        int64_t metadata_gcs = add_events(&totals, &walk, left == 1);
        interval.figures = totals_figures(&totals);
        interval.metadata_gc_count = hits_known ? totals_count(&totals, metadata_gcs) : estimate_unknown();
        visit(&interval, context);
    }
}

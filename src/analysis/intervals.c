#include "analysis/intervals.h"

#include "analysis/wall_clock.h"

struct rate {
    double bytes, elapsed_ns;
};

struct slicer {
    const struct run *run;
    struct walk walk;
    size_t next_gap; /* an event: the first gap that may still reach into a stretch */
    bool hits_known; /* the input names the cause of each metadata GC */
};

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

/* A sum of what is known, which stays unknown until something is. */
static void add_known(double *sum, double value)
{
    if (!isnan(value))
        *sum = isnan(*sum) ? value : *sum + value;
}

static void add_flow(struct rate *rate, double bytes, int64_t elapsed_ns)
{
    if (!isnan(bytes) && elapsed_ns > 0) {
        rate->bytes += bytes;
        rate->elapsed_ns += (double)elapsed_ns;
    }
}

static double per_second(struct rate rate)
{
    return rate.elapsed_ns > 0 ? rate.bytes / rate.elapsed_ns * NS_PER_S : NAN;
}

static double larger_bytes(struct amount a_kb, struct amount b_kb)
{
    return fmax(amount_bytes(a_kb), amount_bytes(b_kb));
}

static void add_sizes(struct interval *sum, const struct moment *moment)
{
    const struct event *event = moment->event;
    const struct metaspace_sizes *metaspace = &moment->detail->metaspace;
    sum->heap_used_peak_bytes =
        fmax(sum->heap_used_peak_bytes, larger_bytes(event->heap_before_kb, event->heap_after_kb));
    if (event->kind != EVENT_SAMPLE)
        sum->heap_after_gc_min_bytes = fmin(sum->heap_after_gc_min_bytes, amount_bytes(event->heap_after_kb));
    sum->heap_committed_peak_bytes = fmax(sum->heap_committed_peak_bytes, amount_bytes(event->heap_capacity_kb));
    sum->metaspace_used_peak_bytes =
        fmax(sum->metaspace_used_peak_bytes, larger_bytes(metaspace->used_before_kb, metaspace->used_after_kb));
    sum->metaspace_committed_peak_bytes =
        fmax(sum->metaspace_committed_peak_bytes,
             larger_bytes(metaspace->committed_before_kb, metaspace->committed_after_kb));
}

static void add_counts(struct interval *sum, const struct moment *moment, const struct run *run)
{
    const struct event *event = moment->event;
    if (run->shows.pauses || run->shows.only_totals) {
        add_known(&sum->counted.pause_count, moment->counted.pause_count);
        add_known(&sum->counted.pause_ms, moment->counted.pause_ms);
    }
    add_known(&sum->counted.young_gc_count, moment->counted.young_gc_count);
    add_known(&sum->counted.full_gc_count, moment->counted.full_gc_count);
    if (event_is_pause(event))
        sum->pause_max_ms = fmax(sum->pause_max_ms, event_duration_ms(event));
    sum->cycle_count += event_opens_cycle(event);
    if (event->kind == EVENT_STALL && event->name != STALL_PACING) {
        sum->stall_count++;
        sum->stall_ms += event_duration_ms(event);
    }
    for (size_t i = 0; i < moment->hit_count; i++)
        sum->metadata_gc_count += !moment->hits[i].last_resort;
}

static double covered_s(struct slicer *slicer, int64_t from_ns, int64_t to_ns)
{
    const struct run *run = slicer->run;
    int64_t covered_ns = to_ns - from_ns;
    for (; run->losses.gaps > 0 && slicer->next_gap < run->events.count; slicer->next_gap++) {
        const struct event *gap = &run->events.items[slicer->next_gap];
        if (gap->kind != EVENT_MARKER || gap->name != MARKER_GAP)
            continue;
        int64_t start_ns = event_start_ns(gap) > from_ns ? event_start_ns(gap) : from_ns;
        int64_t end_ns = gap->end_ns < to_ns ? gap->end_ns : to_ns;
        covered_ns -= end_ns > start_ns ? end_ns - start_ns : 0;
        if (gap->end_ns > to_ns)
            break;
    }
    return covered_ns > 0 ? (double)covered_ns / NS_PER_S : 0;
}

/* Zeros for what the input would have shown had it happened. */
static struct interval empty_interval(struct slicer *slicer, int64_t from_ns, int64_t to_ns)
{
    const struct run *run = slicer->run;
    size_t near = slicer->walk.next < run->events.count ? slicer->walk.next : run->events.count - 1;
    double covered = covered_s(slicer, from_ns, to_ns);
    bool in_gap = covered == 0 && to_ns > from_ns;
    double logged = !in_gap && (!run->shows.only_totals) ? 0 : NAN;
    double pauses = run->shows.pauses ? logged : NAN;
    return (struct interval){
        .from_ns = from_ns,
        .to_ns = to_ns,
        .date = run->events.count > 0 ? date_near(&run->events.items[near], from_ns) : (struct date){ 0 },
        .first_event = slicer->walk.next,
        .covered_s = covered,
        .counted = { .pause_count = pauses, .pause_ms = pauses, .young_gc_count = logged, .full_gc_count = logged },
        .cycle_count = logged,
        .metadata_gc_count = slicer->hits_known ? logged : NAN,
        .stall_count = logged,
        .stall_ms = logged,
        .pause_max_ms = NAN,
        .heap_used_peak_bytes = NAN,
        .heap_after_gc_min_bytes = NAN,
        .heap_committed_peak_bytes = NAN,
        .metaspace_used_peak_bytes = NAN,
        .metaspace_committed_peak_bytes = NAN,
    };
}

static void fill(struct slicer *slicer, struct interval *interval, bool takes_the_rest)
{
    struct walk *walk = &slicer->walk;
    struct rate allocation = { 0 }, promotion = { 0 };
    struct moment moment;
    while (walk->next < walk->end &&
           (takes_the_rest || slicer->run->events.items[walk->next].end_ns < interval->to_ns) &&
           walk_next(walk, &moment)) {
        add_counts(interval, &moment, slicer->run);
        add_sizes(interval, &moment);
        add_flow(&allocation, moment.step.allocated_bytes, moment.step.elapsed_ns);
        add_flow(&promotion, moment.step.promoted_bytes, moment.step.elapsed_ns);
    }
    interval->allocation_bytes_per_s = per_second(allocation);
    interval->promotion_bytes_per_s = per_second(promotion);
    interval->pause_time_pct = interval->covered_s > 0 ? interval->counted.pause_ms / 10 / interval->covered_s : NAN;
}

void intervals_each(const struct replay *replay, int64_t every_ns,
                    void (*visit)(const struct interval *interval, void *context), void *context)
{
    const struct run *run = replay->run;
    struct slicer slicer = { .run = run,
                             .walk = walk_begin(replay),
                             .hits_known = estimate_is_exact(metaspace_gc_count(run, &replay->metaspace)) };
    uint64_t count = intervals_count(run, every_ns);
    int64_t slot = first_slot(run, every_ns), from_ns = run->window.from_ns;
    for (uint64_t i = 1; i <= count; i++) {
        int64_t to_ns = i == count ? run->window.to_ns : origin_ns(run) + ++slot * every_ns;
        struct interval interval = empty_interval(&slicer, from_ns, to_ns);
        fill(&slicer, &interval, i == count);
        visit(&interval, context);
        from_ns = to_ns;
    }
}

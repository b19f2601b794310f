#include "metrics/census.h"

/* A major cycle of generational ZGC, with its two young collections, has the most pauses under one GC id. */
enum { MOST_PAUSES_PER_ID = 8 };

/* Warm-up is the JVM's first minute, or the first fifth of a life that is shorter than five. */
enum { WARM_UP_S = 60, WARM_UP_PARTS = 5 };

static unsigned place_of(unsigned name)
{
    return name < KNOWN_NAME_COUNT ? name : KNOWN_NAME_COUNT;
}

static void count_pause(struct census *census, const struct event *event)
{
    if (census->longest_pause == NULL || event->duration_ns > census->pauses.max_ns)
        census->longest_pause = event;
    census->pause_ns.items[census->pause_ns.count++] = (double)event->duration_ns;
    tally_add(&census->pauses, event->duration_ns);
    tally_add(&census->pauses_by_cause[place_of(event->cause)], event->duration_ns);
    census->evacuation_failures += (event->flags & EVENT_EVACUATION_FAILED) != 0;
    census->promotion_failures += (event->flags & EVENT_PROMOTION_FAILED) != 0;
    census->concurrent_mode_failures += (event->flags & EVENT_CONCURRENT_MODE_FAILURE) != 0;
    census->upgrades += (event->flags & EVENT_UPGRADED) != 0;
    if (event->kind == EVENT_FULL)
        tally_add(&census->full_gcs_by_cause[place_of(event->cause)], event->duration_ns);
}

static void count_other(struct census *census, const struct event *event)
{
    if (event_opens_cycle(event)) {
        census->cycles++;
        census->cycles_by_cause[place_of(event->cause)]++;
    } else if (event->kind == EVENT_STALL) {
        tally_add(event->name == STALL_PACING ? &census->pacing : &census->stalls, event->duration_ns);
    } else if (event->kind == EVENT_MARKER) {
        census->markers[place_of(event->name)]++;
    } else if (event->flags & EVENT_COUNTERS) {
        census->first_sample = census->samples++ == 0 ? event : census->first_sample;
        census->last_sample = event;
    }
}

static void count_steady(struct steady_part *steady, const struct run *run, const struct event *event)
{
    if (event_is_pause(event)) {
        tally_add(&steady->pauses, event->duration_ns);
        if (event->kind <= EVENT_MIXED)
            tally_add(&steady->young, event->duration_ns);
    } else if (event->kind == EVENT_CYCLE) {
        if (!run->jvm.generational || (event->flags & EVENT_MINOR))
            tally_add(&steady->cycles, event->duration_ns);
    } else if (event->kind == EVENT_MARKER && event->name == MARKER_GAP) {
        steady->span_s -= (double)event->duration_ns / NS_PER_S;
    } else if ((event->flags & EVENT_COUNTERS) && steady->first_sample == NULL) {
        steady->first_sample = event;
    }
}

static struct steady_part steady_part_of(const struct run *run)
{
    const struct window *window = &run->window;
    int64_t from_ns = window->from_ns;
    if (run->clock == RUN_CLOCK_NONE)
        return (struct steady_part){ .from_ns = from_ns, .span_s = NAN };
    if (run->clock == RUN_CLOCK_UPTIME || run->from_launch) {
        int64_t launch_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
        int64_t part_ns = (window->to_ns - launch_ns) / WARM_UP_PARTS;
        int64_t warm_ns = launch_ns + (part_ns < WARM_UP_S * NS_PER_S ? part_ns : WARM_UP_S * NS_PER_S);
        from_ns = warm_ns > from_ns ? warm_ns : from_ns;
    }
    return (struct steady_part){ .from_ns = from_ns, .span_s = (double)(window->to_ns - from_ns) / NS_PER_S };
}

static double most_pauses_lost(const struct run *run, int64_t gaps_in_window)
{
    const struct losses *losses = &run->losses;
    bool gaps_are_elsewhere = losses->gaps > 0 && gaps_in_window == 0;
    if (losses->partial || (gaps_in_window > 0 && losses->missing_gcs == 0))
        return INFINITY;
    enum collector collector = run->jvm.collector;
    double per_id = collector == COLLECTOR_SERIAL || collector == COLLECTOR_PARALLEL ? 1 : MOST_PAUSES_PER_ID;
    return (double)losses->unrecognized_pauses + (double)losses->dropped_messages +
           (gaps_are_elsewhere ? 0 : (double)losses->missing_gcs * per_id);
}

void census_take(const struct run *run, struct census *census)
{
    const struct window *window = &run->window;
    *census = (struct census){ .steady = steady_part_of(run) };
    array_reserve(&census->pause_ns, window->end_event - window->first_event);
    for (size_t i = window->first_event; i < window->end_event; i++) {
        const struct event *event = &run->events.items[i];
        tally_add(&census->kinds[event->kind], event->duration_ns);
        census->young_gcs += event_is_young_gc(event);
        if (event_is_pause(event))
            count_pause(census, event);
        else
            count_other(census, event);
        if (event->end_ns >= census->steady.from_ns)
            count_steady(&census->steady, run, event);
    }
    census->lost_pauses = most_pauses_lost(run, census->markers[MARKER_GAP]);
}

void census_free(struct census *census)
{
    array_free(&census->pause_ns);
}

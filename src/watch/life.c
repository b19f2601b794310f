#include "watch/life.h"

#include "base/clock.h"
#include "load/piece.h"
#include "timeline/finish.h"
#include "watch/thin.h"

/* What matters is analysed at once, though not over and over while a JVM thrashes. Routine collections change a finding
 * only slowly, so they get a fixed share of one core, up to a longest wait. */
#define URGENT_WAIT_NS (500 * NS_PER_MS)
#define SHORTEST_WAIT_NS NS_PER_S
#define LONGEST_WAIT_NS (60 * NS_PER_S)
enum { ROUTINE_WAIT_PER_COST = 500 };

void life_free(struct life *life)
{
    segment_free(life->segment);
    analysis_free(life->analysis);
    checkpoint_free(life->checkpoint);
    news_memory_free(&life->said);
    free(life);
}

static bool is_routine(const struct life *life, const struct run *run, const struct event *event)
{
    if (event->cause == CAUSE_METADATA_THRESHOLD && !(event->flags & EVENT_COUNTERS))
        return false;
    if (event->flags & EVENT_COUNTERS) {
        const struct event *earlier =
            event > run->events.items && (event[-1].flags & EVENT_COUNTERS) ? event - 1 : event;
        const struct counters *from = &run_detail(run, earlier)->counters, *to = &run_detail(run, event)->counters;
        bool counts_phases = run->jvm.collector == COLLECTOR_SHENANDOAH;
        return (counts_phases || from->full_count.plus_one == to->full_count.plus_one) &&
               (event->cause != CAUSE_METADATA_THRESHOLD || earlier->cause == event->cause);
    }
    if (event->kind == EVENT_FULL || event->kind == EVENT_DEGENERATED || event->kind == EVENT_MARKER ||
        (event->kind == EVENT_STALL && event->name != STALL_PACING))
        return false;
    return (event->flags & (EVENT_EVACUATION_FAILED | EVENT_PROMOTION_FAILED | EVENT_AT_EXIT)) == 0 &&
           event->cause != CAUSE_SYSTEM_GC && !(event_is_pause(event) && event->duration_ns > life->longest_pause_ns);
}

bool life_notice_growth(struct life *life)
{
    const struct run *run = life->segment->builder.run;
    bool has_grown = run->events.count != life->seen_events || run->losses.gc_lines != life->seen_lines;
    for (; life->seen_events < run->events.count; life->seen_events++) {
        const struct event *event = &run->events.items[life->seen_events];
        life->is_urgent |= !is_routine(life, run, event);
        if (event_is_pause(event) && event->duration_ns > life->longest_pause_ns)
            life->longest_pause_ns = event->duration_ns;
    }
    struct run *held = has_grown ? segment_held_back(life->segment) : NULL;
    for (size_t i = 0; held != NULL && i < held->events.count; i++)
        life->is_urgent |= !is_routine(life, held, &held->events.items[i]);
    run_free(held);
    life->seen_lines = run->losses.gc_lines;
    life->has_changed |= has_grown;
    return has_grown;
}

void life_notice_change(struct life *life, bool is_urgent)
{
    life->has_changed = true;
    life->is_urgent |= is_urgent;
}

bool life_is_due(const struct life *life, int64_t now_ns)
{
    int64_t wait_ns = life->cost_ns * ROUTINE_WAIT_PER_COST;
    wait_ns = wait_ns < SHORTEST_WAIT_NS ? SHORTEST_WAIT_NS : wait_ns > LONGEST_WAIT_NS ? LONGEST_WAIT_NS : wait_ns;
    return life->has_changed && now_ns - life->analysed_ns >= (life->is_urgent ? URGENT_WAIT_NS : wait_ns);
}

/* An analysis without advice; NULL on failure. */
static struct analysis *measure(const struct life *life, const struct analysis_options *options, struct error *err)
{
    struct run *run = segment_snapshot(life->segment);
    if (life->jvm != NULL)
        running_describe(life->jvm, run);
    run_finish(run, options->load.flags);
    checkpoint_prepare(life->checkpoint, run);
    if (window_select(run, &options->load.range, err))
        return analysis_measure(run, options);
    run_free(run);
    return NULL;
}

bool life_analyse(struct life *life, const struct analysis_options *options, enum news_age age, news_reader *reader,
                  void *context, struct error *err)
{
    int64_t begun_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
    analysis_free(life->analysis);
    struct analysis *analysis = life->analysis = measure(life, options, err);
    if (analysis == NULL)
        return false;
    analysis->index = life->number;
    checkpoint_correct(life->checkpoint, analysis);
    if (age != NEWS_PAST)
        analysis_advise(analysis, options);
    /* A prediction would be for the collections that were kept, and not for all of them. */
    array_each (finding, &analysis->advice.findings)
        finding->effect = life->checkpoint == NULL ? finding->effect : NULL;
    if (life_is_shown(life))
        news_tell(&life->said, analysis, age, reader, context);
    life->has_changed = age == NEWS_PAST;
    life->is_urgent = false;
    life->analysed_ns = clock_ns(CLOCK_MONOTONIC);
    life->cost_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID) - begun_ns;
    return true;
}

bool life_is_shown(const struct life *life)
{
    return life->analysis != NULL && !window_is_empty(&life->analysis->run->window) &&
           run_stands_alone(life->analysis->run, false);
}

void life_thin(struct life *life, const struct analysis_options *options)
{
    struct error ignored; /* the window was selected a moment ago */
    life->checkpoint = checkpoint_before(life->checkpoint, life->analysis);
    thin(&life->segment->builder, life->analysis->run);
    life->seen_events = life->segment->builder.run->events.count;
    struct analysis *thinned = measure(life, options, &ignored);
    if (thinned != NULL) {
        checkpoint_after(life->checkpoint, thinned);
        news_memory_skip(&life->said, thinned->run);
    }
    analysis_free(thinned);
}

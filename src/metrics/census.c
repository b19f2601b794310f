#include "metrics/census.h"

static unsigned place_of(unsigned name)
{
    return name < KNOWN_NAME_COUNT ? name : KNOWN_NAME_COUNT;
}

static void count_pause(struct census *census, const struct event *event)
{
    if (census->longest_pause == NULL || event->duration_ns > census->longest_pause->duration_ns)
        census->longest_pause = event;
    *array_push(&census->pause_ns) = (double)event->duration_ns;
    tally_add(&census->pauses_by_cause[place_of(event->cause)], event->duration_ns);
    census->evacuation_failures += (event->flags & EVENT_EVACUATION_FAILED) != 0;
    census->promotion_failures += (event->flags & EVENT_PROMOTION_FAILED) != 0;
    census->upgrades += (event->flags & EVENT_UPGRADED) != 0;
    if (event->kind == EVENT_FULL)
        tally_add(&census->full_gcs_by_cause[place_of(event->cause)], event->duration_ns);
}

static void count_other(struct census *census, const struct event *event)
{
    if (event_opens_cycle(event)) {
        census->cycles_by_cause[place_of(event->cause)]++;
    } else if (event->kind == EVENT_STALL && event->name == STALL_PACING) {
        tally_add(&census->pacing, event->duration_ns);
    } else if (event->kind == EVENT_MARKER) {
        census->markers[place_of(event->name)]++;
    } else if (event->flags & EVENT_COUNTERS) {
        census->first_sample = census->samples++ == 0 ? event : census->first_sample;
        census->last_sample = event;
    }
}

void census_add(struct census *census, const struct run *run, const struct event *event, bool is_steady)
{
    tally_add(&census->kinds[event->kind], event->duration_ns);
    if (event_is_pause(event))
        count_pause(census, event);
    else
        count_other(census, event);
    if (is_steady && event->kind == EVENT_CYCLE && (!run->jvm.generational || (event->flags & EVENT_MINOR)))
        tally_add(&census->steady_cycles, event->duration_ns);
}

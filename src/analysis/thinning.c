#include "analysis/thinning.h"

#include "base/stats.h"
#include "derive/counters.h"

/* Of the limit on pauses, these parts go to the longest events and to the stretches, each of which keeps three. */
enum { LONGEST_DIVISOR = 10, STRETCH_DIVISOR = 20, EVENTS_PER_PAUSE = 2 };

double thinning_cutoff(double *values, size_t count, size_t most)
{
    return count <= most ? -INFINITY : stats_percentile(values, count, 100 * (double)(count - most) / (double)count);
}

static bool holds_application(const struct event *event)
{
    return event_is_pause(event) || event->kind == EVENT_STALL;
}

/* A jstat row hides its pauses in running totals, so it goes by their rise. */
static double weight_ms(const struct run *run, const struct event *event)
{
    if ((event->flags & EVENT_COUNTERS) == 0 || event == run->events.items || (event[-1].flags & EVENT_COUNTERS) == 0)
        return holds_application(event) ? event_duration_ms(event) : 0;
    return fmax(counters_between(run, event - 1, event).pause_total_ms.value, 0);
}

static void choose_in_stretch(const struct event *events, const double *weights, size_t count, bool *chosen)
{
    size_t longest = 0, lowest = 0, highest = 0;
    for (size_t i = 1; i < count; i++) {
        /* An unknown size is stored as 0, so with 1 taken off it is the largest and never the lowest. */
        if (events[i].heap_after_kb.plus_one - 1 < events[lowest].heap_after_kb.plus_one - 1)
            lowest = i;
        if (events[i].heap_before_kb.plus_one > events[highest].heap_before_kb.plus_one)
            highest = i;
        if (weights[i] > weights[longest])
            longest = i;
    }
    chosen[longest] = chosen[lowest] = chosen[highest] = true;
}

static bool fits(const struct event *events, size_t count, size_t most_pauses)
{
    if (count <= most_pauses || count > EVENTS_PER_PAUSE * most_pauses)
        return count <= most_pauses;
    size_t pauses = 0;
    for (size_t i = 0; i < count; i++)
        pauses += event_is_pause(&events[i]);
    return pauses <= most_pauses;
}

bool *thinning_choose(const struct run *run, size_t most_pauses)
{
    size_t count = run->window.end_event - run->window.first_event;
    const struct event *events = count > 0 ? &run->events.items[run->window.first_event] : NULL;
    if (fits(events, count, most_pauses))
        return NULL;
    bool *chosen = alloc_zeroed(count, sizeof *chosen);
    double *weights = alloc_zeroed(count, sizeof *weights);
    size_t stretch = count / (most_pauses / STRETCH_DIVISOR + 1) + 1, markers = 0;
    for (size_t i = 0; i < count; i++) {
        weights[i] = weight_ms(run, &events[i]);
        chosen[i] = events[i].kind == EVENT_MARKER && markers++ < most_pauses / STRETCH_DIVISOR;
    }
    for (size_t i = 0; i < count; i += stretch)
        choose_in_stretch(events + i, weights + i, count - i < stretch ? count - i : stretch, chosen + i);
    double cutoff_ms = thinning_cutoff(weights, count, most_pauses / LONGEST_DIVISOR);
    for (size_t i = 0; i < count; i++)
        chosen[i] |= weight_ms(run, &events[i]) > cutoff_ms;
    free(weights);
    return chosen;
}

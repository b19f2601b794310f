/* The bytes that flow through the heap, worked out event by event so that callers can fold it into their own pass:
 *
 *     struct heap_cursor cursor = heap_cursor_at(run, run->window.first_event);
 *     for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
 *         struct heap_step step;
 *         if (heap_cursor_step(&cursor, &run->events.items[i], &step))
 *             ...
 *     }
 *
 * A rate is the sum of the known bytes over the sum of their `elapsed_ns`, never a mean of rates. */
#ifndef GCWHY_DERIVE_HEAP_FLOW_H
#define GCWHY_DERIVE_HEAP_FLOW_H

#include "timeline/run.h"

enum live_quality {
    LIVE_UNKNOWN,
    LIVE_UPPER_BOUND, /* the low point after a concurrent cycle, or a jstat sample some time after a Full GC */
    LIVE_EXACT,       /* the heap after a Full GC, or what ZGC marked */
};

/* What one event tells. Each size is NAN where it tells nothing. */
struct heap_step {
    double allocated_bytes; /* by the application, in the `elapsed_ns` up to this event; for jstat, edens filled */
    double promoted_bytes;  /* from young to old, by this young GC or since the last jstat sample */
    double direct_bytes;    /* allocated in old or in humongous regions since the previous collection */
    double hidden_bytes;    /* at most this much more was allocated: what a cycle freed before the exit cut it short */
    double live_bytes;      /* a point of the live set, for the whole heap */
    int64_t elapsed_ns;     /* since the event that `allocated_bytes` counts from */
    enum live_quality live;
    bool lower_bound;     /* `allocated_bytes` misses what a concurrent cycle freed meanwhile */
    bool hides_promotion; /* young GCs lie between two jstat rows, but other collections changed old too */
};

/* Private to heap_flow.c. */
struct heap_cursor {
    const struct run *run;
    double heap_bytes, young_bytes, old_bytes, humongous_bytes; /* in use after the previous collection */
    int64_t since_ns;
    const struct event *sample; /* the previous jstat row */
    bool cycle_ended;           /* and the low point after it is still to come */
};

/* A cursor whose first step is to be this event. It looks back, so that the first step is complete too. */
struct heap_cursor heap_cursor_at(const struct run *run, size_t first_event);

bool heap_cursor_advance(struct heap_cursor *cursor, const struct event *event, struct heap_step *step);

/* Takes every event in turn. False, leaving *step alone, for one that tells nothing about the heap. */
static inline bool heap_cursor_step(struct heap_cursor *cursor, const struct event *event, struct heap_step *step)
{
    if (event->kind == EVENT_STALL || event->kind == EVENT_PHASE || event->kind == EVENT_CYCLE_START)
        return false;
    return heap_cursor_advance(cursor, event, step);
}

/* The young and old generations at a pause, from whichever sizes its log gives. G1's old includes humongous regions. */
struct generations {
    double young_before_bytes, young_after_bytes, young_capacity_bytes; /* the capacity leaves out one survivor */
    double old_before_bytes, old_after_bytes, old_capacity_bytes;       /* committed, after the pause */
};

struct generations heap_generations(const struct run *run, const struct event *event);

/* The heap in use around a pause, to the K where the generations give that. */
static inline double heap_before_bytes(const struct event *event, const struct generations *sizes)
{
    double sum = sizes->young_before_bytes + sizes->old_before_bytes;
    return isnan(sum) ? amount_bytes(event->heap_before_kb) : sum;
}

static inline double heap_after_bytes(const struct event *event, const struct generations *sizes)
{
    double sum = sizes->young_after_bytes + sizes->old_after_bytes;
    return isnan(sum) ? amount_bytes(event->heap_after_kb) : sum;
}

/* The Full GCs between two jstat rows; NAN where FGC counts other things too, or may. */
double heap_full_gcs_between(const struct run *run, const struct event *earlier, const struct event *later);

#endif

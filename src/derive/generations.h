/* The young and old generations at an event, from whichever sizes its log gives. Sizes that it lacks are NAN. */
#ifndef GCWHY_DERIVE_GENERATIONS_H
#define GCWHY_DERIVE_GENERATIONS_H

#include "timeline/run.h"

/* G1's old generation includes its humongous regions. */
struct generations {
    double young_before_bytes, young_after_bytes, young_capacity_bytes; /* the capacity leaves out one survivor */
    double old_before_bytes, old_after_bytes, old_capacity_bytes;       /* committed, after the pause */
};

struct generations heap_generations_in_detail(const struct run *run, const struct event *event);

static inline struct generations heap_generations(const struct run *run, const struct event *event)
{
    return event->detail != 0 ? heap_generations_in_detail(run, event)
                              : (struct generations){ NAN, NAN, NAN, NAN, NAN, NAN };
}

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

/* How far a figure that should only rise has risen. It is NAN after a fall that rounding does not explain. */
static inline double rise_of(double from, double to, double rounding)
{
    double change = to - from;
    return change >= 0 ? change : change >= -rounding ? 0 : NAN;
}

#endif

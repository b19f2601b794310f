/* The stretches of a run in which the application lost much of its time, which an average over days would hide. */
#ifndef GCWHY_METRICS_INCIDENTS_H
#define GCWHY_METRICS_INCIDENTS_H

#include "metrics/causes.h"

/* What the application was doing; NAN where the input does not show it. */
struct conditions {
    double kept_bytes; /* the least that a collection left in the heap */
    double allocation_bytes_per_s;
};

/* Of the events from `first` up to `end`. */
struct conditions conditions_between(const struct run *run, size_t first, size_t end);

struct incident {
    struct period period; /* from the start of its first pause to the end of its last */
    size_t first_event, end_event;
    double lost_ms, pause_pct; /* in pauses, and in stalls under ZGC */
    struct pause_causes causes;
    struct conditions before, during; /* of the half hour before it, and of the later half of its collections */
};

/* Where and when a run's window lost time. */
struct trouble {
    struct pause_causes causes;
    ARRAY(struct incident) incidents; /* in time order */
    const struct incident *worst;     /* the one that lost most; NULL if there is none */
};

void trouble_find(const struct replay *replay, struct trouble *trouble);
void trouble_free(struct trouble *trouble);

#endif

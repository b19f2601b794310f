/* What a young pause costs: its kinds of work, and their prices as a run's pauses show them. */
#ifndef GCWHY_MODEL_HEAP_YOUNG_COST_H
#define GCWHY_MODEL_HEAP_YOUNG_COST_H

enum young_work {
    WORK_PAUSE, /* stopping and scanning the roots, once */
    WORK_COPY,  /* bytes copied */
    WORK_TOUCH, /* those of them that went to memory which the kernel had yet to provide */
    WORK_EDEN,  /* bytes of eden, as far as they pushed the collector's own data out of the caches */
    YOUNG_WORK_COUNT
};

/* A young GC, logged or simulated. */
struct young_gc {
    double eden_bytes, copied_bytes;
    double after_bytes; /* in old and the survivor space */
};

/* `touched_bytes` is the most that earlier collections left, which this one may raise. */
void young_work_of(struct young_gc gc, double *touched_bytes, double work[YOUNG_WORK_COUNT]);

double young_work_ms(const double work[YOUNG_WORK_COUNT], const double prices_ms[YOUNG_WORK_COUNT]);

/* The sums that a fit by least squares needs. A zeroed one has no pauses. */
struct young_samples {
    double count, ms, squared_ms;
    double work[YOUNG_WORK_COUNT], work_by_ms[YOUNG_WORK_COUNT], products[YOUNG_WORK_COUNT][YOUNG_WORK_COUNT];
};

void young_samples_add(struct young_samples *samples, const double work[YOUNG_WORK_COUNT], double ms);

/* Moves the usual prices as far as the pauses call for. Their total then comes out as it was logged. */
void young_prices_fit(const struct young_samples *samples, double prices_ms[YOUNG_WORK_COUNT]);

#endif

/* The part of a checkpoint that remembers where a thinned run lost time: its incidents, and the causes. */
#ifndef GCWHY_WATCH_PAST_TROUBLE_H
#define GCWHY_WATCH_PAST_TROUBLE_H

#include "analysis/analysis.h"

/* A zeroed one remembers nothing. */
struct past_trouble {
    struct trouble before, after; /* as measured around the latest thinning, without `worst` */
};

/* These are called as the checkpoint's functions of the same names are. */
void past_trouble_before(struct past_trouble *past, const struct trouble *whole);
void past_trouble_after(struct past_trouble *past, const struct trouble *thinned);
void past_trouble_free(struct past_trouble *past);

/* `at_ns` is the time of the run's last event when it was thinned. */
void past_trouble_correct(const struct past_trouble *past, int64_t at_ns, struct analysis *analysis);

#endif

/* One execution of a test beside the repetitions of its baseline. */
#ifndef GCWHY_GATE_PAIRING_H
#define GCWHY_GATE_PAIRING_H

#include "gate/side.h"

/* One repetition, with the factor that scales its totals to the work of the other side. */
struct repetition {
    const struct side *side;
    double scale;
};

struct side_pairing {
    const struct repetition *before;
    size_t before_count;
    const struct side *after;
};

struct estimate repetition_value(const struct repetition *repetition, size_t metric);

/* The median over the repetitions; unknown if any of them lacks the metric. */
struct estimate pairing_baseline(const struct side_pairing *pairing, size_t metric);

/* The best values of the two sides. */
static inline double pairing_before(const struct side_pairing *pairing, size_t metric)
{
    return pairing_baseline(pairing, metric).value;
}

static inline double pairing_after(const struct side_pairing *pairing, size_t metric)
{
    return pairing->after->pooled.metrics[metric].value;
}

/* The least value on either side, unscaled; NAN if any run lacks it. */
double pairing_least(const struct side_pairing *pairing, size_t metric);

/* How much of the allocation a log may miss at its end. */
double pairing_unseen_bytes(const struct side_pairing *pairing);

/* Less work looks like less GC. Each of these is a sentence on how `after` ended unlike its baseline, which the caller
 * frees, or NULL. */
char *pairing_no_exit(const struct side_pairing *pairing);
char *pairing_less_work(const struct side_pairing *pairing);

#endif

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

static inline double pairing_rise(const struct side_pairing *pairing, size_t metric)
{
    return pairing_after(pairing, metric) - pairing_before(pairing, metric);
}

static inline double pairing_factor(const struct side_pairing *pairing, size_t metric)
{
    return pairing_after(pairing, metric) / pairing_before(pairing, metric);
}

/* The larger of the two, or the one that is known. */
static inline double pairing_most(const struct side_pairing *pairing, size_t metric)
{
    return fmax(pairing_before(pairing, metric), pairing_after(pairing, metric));
}

/* False where a side does not show the metric. */
static inline bool pairing_differs(const struct side_pairing *pairing, size_t metric, double share)
{
    return fabs(pairing_factor(pairing, metric) - 1) > share;
}

bool pairing_same_collector(const struct side_pairing *pairing);

/* The least value on either side, unscaled; NAN if any run lacks it. */
double pairing_least(const struct side_pairing *pairing, size_t metric);

/* How much of the allocation a log may miss at its end. */
double pairing_unseen_bytes(const struct side_pairing *pairing);

/* Less work looks like less GC. Each of these is a sentence on how `after` ended unlike its baseline, which the caller
 * frees, or NULL. */
char *pairing_no_exit(const struct side_pairing *pairing);
char *pairing_less_work(const struct side_pairing *pairing);
char *pairing_leaner_or_stopped(const struct side_pairing *pairing);

/* Whether both sides are known to have allocated about as much, with no scaling. */
bool pairing_same_work(const struct side_pairing *pairing);

#endif

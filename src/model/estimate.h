/* A figure that the input may not pin down. */
#ifndef GCWHY_MODEL_ESTIMATE_H
#define GCWHY_MODEL_ESTIMATE_H

#include <math.h>
#include <stdbool.h>

/* The truth lies from `low` to `high`, and `value` is the best guess. An unknown value may still have bounds. */
struct estimate {
    double value, low, high; /* NAN where unknown; `high` may be INFINITY */
};

static inline struct estimate estimate_exact(double value)
{
    return (struct estimate){ value, value, value };
}

static inline struct estimate estimate_unknown(void)
{
    return estimate_exact(NAN);
}

static inline bool estimate_is_exact(struct estimate estimate)
{
    return estimate.low == estimate.high;
}

#endif

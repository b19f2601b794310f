/* A figure that the input may not pin down. */
#ifndef GCWHY_BASE_ESTIMATE_H
#define GCWHY_BASE_ESTIMATE_H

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

/* With the low bound no higher than the high one, and the value, if it is known, moved between them. */
static inline struct estimate estimate_tidied(struct estimate estimate)
{
    double low = estimate.low > estimate.high ? estimate.high : estimate.low;
    double value = estimate.value < low ? low : estimate.value > estimate.high ? estimate.high : estimate.value;
    return (struct estimate){ value, low, estimate.high };
}

static inline struct estimate estimate_sum(struct estimate a, struct estimate b)
{
    return (struct estimate){ a.value + b.value, a.low + b.low, a.high + b.high };
}

#endif

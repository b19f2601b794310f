/* A figure that the input may not pin down: the one type of metrics, of the models' results and of expressions. */
#ifndef GCWHY_BASE_ESTIMATE_H
#define GCWHY_BASE_ESTIMATE_H

#include <math.h>
#include <stdbool.h>
#include <stddef.h>

#include "base/units.h"

/* The truth lies from `low` to `high`, and `value` is the best guess. An unknown value may still have bounds. */
struct estimate {
    double value, low, high; /* NAN where unknown; `high` may be INFINITY */
    const char *text;        /* borrowed; stands in place of the numbers where the figure is a name, else NULL */
};

static inline struct estimate estimate_of(double value, double low, double high)
{
    return (struct estimate){ value, low, high, NULL };
}

static inline struct estimate estimate_exact(double value)
{
    return estimate_of(value, value, value);
}

static inline struct estimate estimate_unknown(void)
{
    return estimate_exact(NAN);
}

/* With bounds that are widened to hold the value; wholly unknown if the value is. */
static inline struct estimate estimate_between(double value, double low, double high)
{
    return isnan(value) ? estimate_unknown()
                        : estimate_of(value, low < value ? low : value, high > value ? high : value);
}

/* A figure that is exact unless something `may_be_missing` from it. */
static inline struct estimate estimate_at_least(double value, bool may_be_missing)
{
    return estimate_between(value, value, may_be_missing ? INFINITY : value);
}

static inline bool estimate_is_known(struct estimate estimate)
{
    return !isnan(estimate.value) || estimate.text != NULL;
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
    return estimate_of(value, low, estimate.high);
}

static inline struct estimate estimate_sum(struct estimate a, struct estimate b)
{
    return estimate_of(a.value + b.value, a.low + b.low, a.high + b.high);
}

/* Times a factor that is not negative. */
static inline struct estimate estimate_scaled(struct estimate estimate, double factor)
{
    return estimate_between(estimate.value * factor, estimate.low * factor, estimate.high * factor);
}

/* The bounds alone: "3 to 5", "at least 3" or "at most 5". It is "" if they are unknown, or read the same. */
struct label estimate_range_label(enum unit unit, struct estimate estimate);

/* The text or number if that is all there is, else the bounds, or "about 4 (3 to 5)" with a best value inside them. */
struct label estimate_label(enum unit unit, struct estimate estimate);

#endif

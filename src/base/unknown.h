/* Arithmetic on numbers that are NAN where they are unknown. */
#ifndef GCWHY_BASE_UNKNOWN_H
#define GCWHY_BASE_UNKNOWN_H

#include <math.h>

#include "base/units.h"

/* NAN unless the divisor is positive. */
static inline double quotient(double dividend, double divisor)
{
    return divisor > 0 ? dividend / divisor : NAN;
}

static inline double percent(double part, double whole)
{
    return 100 * quotient(part, whole);
}

static inline double either(double preferred, double fallback)
{
    return isnan(preferred) ? fallback : preferred;
}

/* fmax() and fmin() without the call: the first argument may be NAN, and a second that is NAN is ignored. */
static inline double larger(double so_far, double next)
{
    return next > so_far || isnan(so_far) ? next : so_far;
}

static inline double smaller(double so_far, double next)
{
    return next < so_far || isnan(so_far) ? next : so_far;
}

/* A sum of what is known, which stays unknown until something is. */
static inline double plus_known(double sum, double next)
{
    return isnan(sum) ? next : isnan(next) ? sum : sum + next;
}

static inline double ms_of(int64_t ns)
{
    return (double)ns / NS_PER_MS;
}

static inline double seconds_of(int64_t ns)
{
    return (double)ns / NS_PER_S;
}

#endif

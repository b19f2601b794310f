/* The machine's clocks, for work that waits. */
#ifndef GCWHY_BASE_CLOCK_H
#define GCWHY_BASE_CLOCK_H

#include <time.h>

#include "base/units.h"

/* CLOCK_MONOTONIC, CLOCK_REALTIME or CLOCK_PROCESS_CPUTIME_ID. */
static inline int64_t clock_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * NS_PER_S + now.tv_nsec;
}

/* A signal cuts it short. */
static inline void clock_sleep(int64_t ns)
{
    nanosleep(&(struct timespec){ (time_t)(ns / NS_PER_S), (long)(ns % NS_PER_S) }, NULL);
}

#endif

/* The window's events, counted and timed by kind and by cause. */
#ifndef GCWHY_METRICS_CENSUS_H
#define GCWHY_METRICS_CENSUS_H

#include "base/stats.h"
#include "derive/totals.h"

/* Names that gcwhy has no number for share the last place of the arrays that are indexed by name. */
enum { CENSUS_NAMES = KNOWN_NAME_COUNT + 1 };

/* Start with a zeroed one. */
struct census {
    struct tally kinds[EVENT_KIND_COUNT];
    struct tally pauses_by_cause[CENSUS_NAMES], full_gcs_by_cause[CENSUS_NAMES];
    int64_t cycles_by_cause[CENSUS_NAMES];
    int64_t markers[CENSUS_NAMES];
    int64_t evacuation_failures, promotion_failures, upgrades;
    struct tally pacing;
    struct tally steady_cycles;        /* of a generational ZGC, only the minor ones: its majors are meant to be slow */
    const struct event *longest_pause; /* NULL without pauses */
    const struct event *first_sample, *last_sample; /* jstat rows; NULL without them */
    int64_t samples;
    double_list pause_ns; /* every pause, until the percentiles use it up */
};

void census_add(struct census *census, const struct run *run, const struct event *event, bool is_steady);

#endif

/* The window's events, counted and timed by kind and by cause in one pass. */
#ifndef GCWHY_METRICS_CENSUS_H
#define GCWHY_METRICS_CENSUS_H

#include "base/stats.h"
#include "timeline/run.h"

struct tally {
    int64_t count, total_ns, max_ns;
};

/* Names that gcwhy has no number for share the last place of the arrays that are indexed by name. */
enum { CENSUS_NAMES = KNOWN_NAME_COUNT + 1 };

/* The window less the JVM's warm-up. */
struct steady_part {
    int64_t from_ns;
    double span_s; /* less gaps; NAN without a clock */
    struct tally pauses, young;
    struct tally cycles;              /* of a generational ZGC, only the minor ones: its majors are meant to be slow */
    const struct event *first_sample; /* NULL without jstat rows */
};

struct census {
    struct tally pauses, kinds[EVENT_KIND_COUNT];
    struct tally pauses_by_cause[CENSUS_NAMES], full_gcs_by_cause[CENSUS_NAMES];
    int64_t cycles, cycles_by_cause[CENSUS_NAMES];
    int64_t markers[CENSUS_NAMES];
    int64_t young_gcs;
    int64_t evacuation_failures, promotion_failures, concurrent_mode_failures, upgrades;
    struct steady_part steady;
    struct tally stalls, pacing;
    const struct event *longest_pause;              /* NULL without pauses */
    const struct event *first_sample, *last_sample; /* jstat rows; NULL without them */
    int64_t samples;
    double_list pause_ns; /* every pause, until the percentiles use it up */
    double lost_pauses;   /* at most this many pauses are missing from the input; may be INFINITY */
};

void census_take(const struct run *run, struct census *census);
void census_free(struct census *census);

static inline void tally_add(struct tally *tally, int64_t duration_ns)
{
    tally->count++;
    if (__builtin_add_overflow(tally->total_ns, duration_ns, &tally->total_ns))
        tally->total_ns = INT64_MAX;
    tally->max_ns = duration_ns > tally->max_ns ? duration_ns : tally->max_ns;
}

static inline struct tally tally_sum(struct tally a, struct tally b)
{
    struct tally sum = a;
    tally_add(&sum, b.total_ns);
    return (struct tally){ a.count + b.count, sum.total_ns, a.max_ns > b.max_ns ? a.max_ns : b.max_ns };
}

#endif

/* Whether a difference between two sides is more than noise. docs/gate.md gives the method. */
#ifndef GCWHY_GATE_REGRESSION_H
#define GCWHY_GATE_REGRESSION_H

#include "gate/check.h"
#include "gate/pairing.h"

enum aspect {
    ASPECT_PAUSE_TIME,
    ASPECT_MEDIAN_PAUSE,
    ASPECT_TAIL_PAUSES,
    ASPECT_COLLECTIONS,
    ASPECT_FULL_GCS,
    ASPECT_EXPLICIT_GCS,
    ASPECT_METADATA_GCS,
    ASPECT_ALLOCATION,
    ASPECT_LIVE_SET,
    ASPECT_METASPACE,
    ASPECT_STALLS,
    ASPECT_PAUSE_CPU,
    ASPECT_COPYING,
    ASPECT_COUNT
};

/* The names of their checks, in that order and ended by NULL. */
extern const char *const aspect_names[];

/* A zeroed one compares totals, with the built-in margins. */
struct comparison_options {
    double work_ratio; /* the work of `after` over that of `before`; 0 is 1 */
    bool per_second;   /* the ratio of the spans is that of the work */
    struct {
        bool is_off, has_margin;
        double margin; /* the rise that is allowed: 0.15 */
    } aspects[ASPECT_COUNT];
};

/* Adds a check for each aspect that is not turned off. */
void regression_judge(const struct side_pairing *pairing, const struct comparison_options *options, check_list *checks,
                      struct arena *arena);

/* Whether pauses took more CPU time than in the baseline; unknown where a side does not show it. */
enum answer regression_in_pause_cpu(const struct side_pairing *pairing);

#endif

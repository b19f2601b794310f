/* Whether a size keeps rising, judged by its low points so that garbage and bursts do not count. */
#ifndef GCWHY_METRICS_TREND_H
#define GCWHY_METRICS_TREND_H

#include "base/estimate.h"

enum { TREND_SLOTS = 96 };

/* The lowest of the points in a slot of time. */
struct trend_point {
    int64_t time_ns;
    double bytes;
    int64_t count;
};

/* Takes points in time order. Its slots divide the time from the first point to `to_ns`. */
struct trend {
    int64_t from_ns, to_ns; /* points before `from_ns` are ignored */
    double slots_per_ns;
    double ceiling_bytes; /* a size that has come close to this can rise no further; NAN if there is none */
    int64_t count, first_ns, last_ns;
    int64_t risen_ns; /* of the last point that did not merely stay at the ceiling */
    double last_bytes;
    struct trend_point lows[TREND_SLOTS];
};

/* All but the count is NAN with fewer than three points that lie apart. */
struct trend_summary {
    double point_count;
    double span_s, age_s; /* from the first point to the last or to the ceiling, and from the last to the end */
    int64_t start_ns, end_ns;
    double start_bytes, end_bytes;    /* the low points at those times */
    struct estimate rate_bytes_per_s; /* over the last two thirds; its bounds are the rates of each of them */
    double steadiness_pct; /* the lesser rise of those two thirds, as a share of an even rise; 0 if it ever fell far */
};

void trend_begin(struct trend *trend, int64_t from_ns, int64_t to_ns, double ceiling_bytes);

/* Ignores NAN. */
void trend_add(struct trend *trend, int64_t time_ns, double bytes);

struct trend_summary trend_summarize(const struct trend *trend);

/* The same, but of only the later points if a steady rise began among them. That suits sizes without garbage alone:
 * with garbage, the time since the last Full GC is such a rise. */
struct trend_summary trend_summarize_rise(const struct trend *trend);

/* Whether there is a trend, and its points cover more time than has passed since. */
static inline bool trend_is_current(const struct trend_summary *summary)
{
    return summary->age_s < summary->span_s;
}

/* The time from `now_ns` until the trend has used up the room that was left at its end. Unknown unless it rises. */
struct estimate trend_time_left_s(const struct trend_summary *summary, struct estimate room_bytes, int64_t now_ns);

#endif

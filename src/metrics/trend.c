#include "metrics/trend.h"

#include <math.h>

#include "base/units.h"

enum { MOST_LOWS = 12, FEWEST_LOWS = 3 };

static const double NEAR_CEILING = 0.95;
static const double FAR_FALL = 0.25; /* of the whole rise */

void trend_begin(struct trend *trend, int64_t from_ns, int64_t to_ns, double ceiling_bytes)
{
    *trend = (struct trend){ .from_ns = from_ns, .to_ns = to_ns, .ceiling_bytes = ceiling_bytes };
    trend->slots_per_ns = to_ns > from_ns ? TREND_SLOTS / (double)(to_ns - from_ns) : 0;
}

void trend_add(struct trend *trend, int64_t time_ns, double bytes)
{
    if (isnan(bytes) || time_ns < trend->from_ns)
        return;
    if (trend->count++ == 0)
        trend->first_ns = time_ns;
    double high_bytes = trend->ceiling_bytes * NEAR_CEILING;
    bool stays_at_ceiling = bytes >= high_bytes && trend->last_bytes >= high_bytes;
    trend->last_ns = time_ns;
    trend->risen_ns = stays_at_ceiling ? trend->risen_ns : time_ns;
    trend->last_bytes = bytes;
    double slot = (double)(time_ns - trend->from_ns) * trend->slots_per_ns;
    struct trend_point *low = &trend->lows[slot < TREND_SLOTS ? (int)slot : TREND_SLOTS - 1];
    if (!stays_at_ceiling && (!low->is_set || bytes < low->bytes))
        *low = (struct trend_point){ time_ns, bytes, true };
}

/* Divides the slots from the first used one to the last into MOST_LOWS groups, and keeps the lowest point of each. */
static int gather_lows(const struct trend *trend, struct trend_point lows[MOST_LOWS])
{
    int first = 0, end = TREND_SLOTS, count = 0, last_group = -1;
    while (first < end && !trend->lows[first].is_set)
        first++;
    while (end > first && !trend->lows[end - 1].is_set)
        end--;
    for (int slot = first; slot < end; slot++) {
        struct trend_point point = trend->lows[slot];
        int group = (slot - first) * MOST_LOWS / (end - first);
        if (!point.is_set)
            continue;
        if (group != last_group)
            lows[count++] = point;
        else if (point.bytes < lows[count - 1].bytes)
            lows[count - 1] = point;
        last_group = group;
    }
    return count;
}

/* On the line that joins the points, at a share of the time from the first to the last. */
static double bytes_at(const struct trend_point *lows, int count, double share)
{
    double at_ns = (double)lows[0].time_ns + share * (double)(lows[count - 1].time_ns - lows[0].time_ns);
    int next = 1;
    while (next < count - 1 && (double)lows[next].time_ns < at_ns)
        next++;
    struct trend_point a = lows[next - 1], b = lows[next];
    return a.bytes + (b.bytes - a.bytes) * (at_ns - (double)a.time_ns) / (double)(b.time_ns - a.time_ns);
}

static double deepest_fall(const struct trend_point *lows, int count)
{
    double highest = 0, fall = 0;
    for (int i = 0; i < count; i++) {
        highest = fmax(highest, lows[i].bytes);
        fall = fmax(fall, highest - lows[i].bytes);
    }
    return fall;
}

struct trend_summary trend_summarize(const struct trend *trend)
{
    struct trend_point lows[MOST_LOWS];
    int count = trend->count >= FEWEST_LOWS ? gather_lows(trend, lows) : 0;
    if (count < FEWEST_LOWS)
        return (struct trend_summary){ (double)trend->count, NAN, NAN, NAN, NAN, NAN, NAN };

    double start = lows[0].bytes, end = lows[count - 1].bytes, rise = end - start;
    double early = bytes_at(lows, count, 1.0 / 3), late = bytes_at(lows, count, 2.0 / 3);
    double third_s = (double)(lows[count - 1].time_ns - lows[0].time_ns) / NS_PER_S / 3;
    bool rises = rise > 0 && deepest_fall(lows, count) <= FAR_FALL * rise;
    return (struct trend_summary){
        .point_count = (double)trend->count,
        .span_s = (double)(trend->risen_ns - trend->first_ns) / NS_PER_S,
        .age_s = (double)(trend->to_ns - trend->last_ns) / NS_PER_S,
        .start_bytes = start,
        .end_bytes = end,
        .rate_bytes_per_s = (end - early) / (2 * third_s),
        .steadiness_pct = rises ? fmax(0, 100 * fmin(late - early, end - late) / (rise / 3)) : 0,
    };
}

#include "metrics/trend.h"

#include "base/unknown.h"

enum { MOST_LOWS = 12, FEWEST_LOWS = 3 };

/* An application that shuts down lets go of its data. A fall in this many last slots, 2% of the time, is taken for
 * that. */
enum { SHUTDOWN_SLOTS = 2 };

/* Under the first, a rise is levelling off, and no time of death follows from it. A rise of all the points counts from
 * the second. One of only the later points needs the third, as trying several beginnings finds more by chance. */
enum { RISING_PCT = 25, STEADY_PCT = 50, LATE_STEADY_PCT = 65 };

static const double NEAR_CEILING = 0.95;
static const double FAR_FALL = 0.25, SAME_LEVEL = 0.02; /* of the whole rise */

void trend_begin(struct trend *trend, int64_t from_ns, int64_t to_ns, double ceiling_bytes)
{
    *trend = (struct trend){ .from_ns = from_ns, .to_ns = to_ns, .ceiling_bytes = ceiling_bytes };
}

void trend_add(struct trend *trend, int64_t time_ns, double bytes)
{
    if (isnan(bytes) || time_ns < trend->from_ns)
        return;
    if (trend->count++ == 0) {
        trend->first_ns = time_ns;
        trend->slots_per_ns = either(quotient(TREND_SLOTS, (double)(trend->to_ns - time_ns)), 0);
    }
    double high_bytes = trend->ceiling_bytes * NEAR_CEILING;
    bool stays_at_ceiling = bytes >= high_bytes && trend->last_bytes >= high_bytes;
    trend->last_ns = time_ns;
    trend->risen_ns = stays_at_ceiling ? trend->risen_ns : time_ns;
    trend->last_bytes = bytes;
    double slot = (double)(time_ns - trend->first_ns) * trend->slots_per_ns;
    struct trend_point *low = &trend->lows[slot < TREND_SLOTS ? (int)slot : TREND_SLOTS - 1];
    if (!stays_at_ceiling && (low->count++ == 0 || bytes < low->bytes))
        *low = (struct trend_point){ time_ns, bytes, low->count };
}

/* The slot after the last one that counts. */
static int end_slot(const struct trend *trend)
{
    int end = TREND_SLOTS, earlier = TREND_SLOTS - SHUTDOWN_SLOTS - 1;
    while (earlier > 0 && trend->lows[earlier].count == 0)
        earlier--;
    while (end > 0 && (trend->lows[end - 1].count == 0 ||
                       (end - 1 > earlier && trend->lows[end - 1].bytes < trend->lows[earlier].bytes)))
        end--;
    return end;
}

/* Divides the slots into MOST_LOWS groups, and keeps the lowest point of each. */
static int gather_lows(const struct trend *trend, int first, int end, struct trend_point lows[MOST_LOWS])
{
    int count = 0, last_group = -1;
    while (first < end && trend->lows[first].count == 0)
        first++;
    for (int slot = first; slot < end; slot++) {
        struct trend_point point = trend->lows[slot];
        int group = (slot - first) * MOST_LOWS / (end - first);
        if (point.count == 0)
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

static struct trend_summary summarize_from(const struct trend *trend, int first_slot)
{
    struct trend_point lows[MOST_LOWS];
    int count = gather_lows(trend, first_slot, end_slot(trend), lows);
    double points = (double)trend->count;
    for (int slot = 0; slot < first_slot; slot++)
        points -= (double)trend->lows[slot].count;
    if (count < FEWEST_LOWS)
        return (struct trend_summary){ points, NAN, NAN, 0, 0, NAN, NAN, estimate_unknown(), NAN };

    double start = lows[0].bytes, end = lows[count - 1].bytes, rise = end - start;
    double early = bytes_at(lows, count, 1.0 / 3), late = bytes_at(lows, count, 2.0 / 3);
    double third_s = seconds_of(lows[count - 1].time_ns - lows[0].time_ns) / 3;
    double lesser = fmin(late - early, end - late), greater = fmax(late - early, end - late);
    bool rises = rise > 0 && deepest_fall(lows, count) <= FAR_FALL * rise;
    /* A later start can be found for any step that puts it across both thirds. So from one, the first third and the
     * last sixth must rise too. */
    bool is_step = first_slot > 0 && fmin(early - start, end - bytes_at(lows, count, 5.0 / 6)) < rise / MOST_LOWS;
    return (struct trend_summary){
        .point_count = points,
        .span_s = seconds_of(trend->risen_ns - (first_slot == 0 ? trend->first_ns : lows[0].time_ns)),
        .age_s = seconds_of(trend->to_ns - trend->last_ns),
        .start_ns = lows[0].time_ns,
        .end_ns = lows[count - 1].time_ns,
        .start_bytes = start,
        .end_bytes = end,
        .rate_bytes_per_s = estimate_between((end - early) / (2 * third_s), lesser / third_s, greater / third_s),
        .steadiness_pct = rises && !is_step ? fmin(fmax(0, 100 * lesser / (rise / 3)), 100) : 0,
    };
}

struct trend_summary trend_summarize(const struct trend *trend)
{
    return summarize_from(trend, 0);
}

/* A load that comes back each day rises too, but to where it has been before. So at least half of a late rise must lie
 * above all that went before it. And the end of a cache's filling looks even too, but is slower than what went before.
 */
static bool is_new_rise(const struct trend_summary *late, const struct trend_summary *whole, double highest_bytes)
{
    double earlier_rate =
        quotient(late->start_bytes - whole->start_bytes, seconds_of(late->start_ns - whole->start_ns));
    return late->steadiness_pct >= LATE_STEADY_PCT && 2 * highest_bytes <= late->start_bytes + late->end_bytes &&
           late->rate_bytes_per_s.value > earlier_rate;
}

/* Of the beginnings that give a new rise, the last one at the first one's level counts. */
struct trend_summary trend_summarize_rise(const struct trend *trend)
{
    struct trend_summary whole = summarize_from(trend, 0), best = whole;
    double highest_bytes = 0, level_bytes = NAN;
    for (int slot = 1; slot <= TREND_SLOTS - TREND_SLOTS / MOST_LOWS && whole.steadiness_pct < STEADY_PCT; slot++) {
        highest_bytes = fmax(highest_bytes, trend->lows[slot - 1].bytes);
        struct trend_summary late = summarize_from(trend, slot);
        if (late.start_bytes > level_bytes)
            break;
        if (is_new_rise(&late, &whole, highest_bytes)) {
            best = late;
            level_bytes = either(level_bytes, late.start_bytes + SAME_LEVEL * (late.end_bytes - late.start_bytes));
        }
    }
    return best;
}

struct estimate trend_time_left_s(const struct trend_summary *summary, struct estimate room_bytes, int64_t now_ns)
{
    if (!(summary->steadiness_pct >= RISING_PCT) || !trend_is_current(summary) || !isfinite(room_bytes.value))
        return estimate_unknown();
    struct estimate rate = summary->rate_bytes_per_s;
    double since_s = seconds_of(now_ns - summary->end_ns);
    return estimate_between(fmax(room_bytes.value / rate.value - since_s, 0),
                            fmax(room_bytes.low / rate.high - since_s, 0),
                            fmax(room_bytes.high / rate.low - since_s, 0));
}

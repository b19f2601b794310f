#include "derive/live_set.h"

#include "base/stats.h"
#include "base/unknown.h"

/* A JVM often runs a Full GC as it starts, before the application has loaded its data. The log cannot tell whether what
 * the heap gains afterwards is that data or garbage. We distrust a lone measurement from a JVM's first ten minutes once
 * collections leave twice as much. */
enum { START_UP_S = 600, OUTGROWN_FACTOR = 2 };

struct live_set live_set_begin(const struct run *run)
{
    return (struct live_set){ .run = run, .late_floor_bytes = NAN, .last_bytes = NAN, .most_bytes = NAN };
}

/* Without a clock, the order of the events stands in for their times. */
static bool is_late(const struct run *run, const struct event *event)
{
    const struct window *window = &run->window;
    if (run->clock == RUN_CLOCK_NONE)
        return 2 * (size_t)(event - run->events.items) + 1 >= window->first_event + window->end_event;
    return event->end_ns - window->from_ns >= window->to_ns - event->end_ns;
}

void live_set_add(struct live_set *live, const struct heap_step *step)
{
    if (isnan(step->live.high))
        return;
    bool late = is_late(live->run, step->event);
    live->last_bytes = step->live.high;
    live->most_bytes = larger(live->most_bytes, step->live.high);
    if (late)
        live->late_floor_bytes = smaller(live->late_floor_bytes, step->live.high);
    if (isnan(step->live.value))
        return;
    *array_push(&live->points) = (struct live_point){ step->event, step->live, step->old_after_bytes };
    live->first_late += !late;
}

void live_set_free(struct live_set *live)
{
    array_free(&live->points);
}

/* A value and its bounds are each cut to the old generation's part. */
static struct estimate bytes_of(const struct live_point *point, bool only_old)
{
    double most_bytes = only_old ? either(point->old_bytes, INFINITY) : INFINITY;
    return estimate_of(fmin(point->bytes.value, most_bytes), fmin(point->bytes.low, most_bytes),
                       fmin(point->bytes.high, most_bytes));
}

/* One reading of a size that changes is no exact figure. So a lone one in the later half is joined by the one before,
 * if that lies in the last three quarters of the time. */
static size_t first_counted(const struct live_set *live)
{
    const struct window *window = &live->run->window;
    size_t first = live->first_late;
    bool is_lone = first > 0 && first + 1 == live->points.count && live->run->clock != RUN_CLOCK_NONE;
    return is_lone && live->points.items[first - 1].event->end_ns - window->from_ns >=
                          (window->to_ns - window->from_ns) / 4
               ? first - 1
               : first;
}

/* Two measurements have no middle one, so there the bounds cover both. */
static struct estimate late_median(const struct live_set *live, bool only_old)
{
    size_t first = first_counted(live), count = live->points.count - first;
    double *values = alloc_resize(NULL, 3 * count, sizeof *values), *lows = values + count, *highs = lows + count;
    for (size_t i = 0; i < count; i++) {
        struct estimate bytes = bytes_of(&live->points.items[first + i], only_old);
        values[i] = bytes.value;
        lows[i] = bytes.low;
        highs[i] = bytes.high;
    }
    struct estimate median = estimate_of(stats_percentile(values, count, 50), stats_percentile(lows, count, 50),
                                         stats_percentile(highs, count, count == 2 ? 100 : 50));
    free(values);
    return median;
}

static bool is_left_from_start_up(const struct live_set *live)
{
    const struct run *run = live->run;
    const struct live_point *last = array_last(&live->points);
    bool knows_age = run->clock == RUN_CLOCK_UPTIME || (run->from_launch && run->clock != RUN_CLOCK_NONE);
    return live->points.count - live->first_late < 2 && live->last_bytes > OUTGROWN_FACTOR * last->bytes.high &&
           (knows_age ? run_time_s(run, last->event->end_ns) < START_UP_S : run->from_launch);
}

static struct estimate settled_bytes(const struct live_set *live, bool only_old)
{
    bool has_late_point = live->first_late < live->points.count;
    double most_bytes = has_late_point ? live->last_bytes : either(live->late_floor_bytes, live->last_bytes);
    if (live->points.count == 0 || is_left_from_start_up(live))
        return isnan(most_bytes) ? estimate_unknown() : estimate_of(NAN, 0, most_bytes);
    if (has_late_point)
        return late_median(live, only_old);
    /* An earlier measurement is the best guess, but proves nothing of what came later. */
    struct estimate last = bytes_of(array_last(&live->points), only_old);
    bool is_last_collection =
        isnan(live->late_floor_bytes) && live->last_bytes == array_last(&live->points)->bytes.high;
    return is_last_collection ? last : estimate_of(fmin(last.value, most_bytes), 0, most_bytes);
}

struct estimate live_set_bytes(const struct live_set *live)
{
    return settled_bytes(live, false);
}

struct estimate live_set_old_bytes(const struct live_set *live)
{
    return settled_bytes(live, live->run->traits.split_heap);
}

struct estimate live_set_peak_bytes(const struct live_set *live)
{
    struct estimate settled = live_set_bytes(live), peak = settled;
    array_each (point, &live->points)
        peak = estimate_of(larger(peak.value, point->bytes.value), larger(peak.low, point->bytes.low),
                           larger(peak.high, point->bytes.high));
    return isnan(settled.value) ? estimate_of(NAN, peak.low, live->most_bytes) : peak;
}

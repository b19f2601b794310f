#include "watch/levels.h"

#include "base/unknown.h"
#include "derive/live_set.h"

static void widen(struct estimate *estimate, double low, double high)
{
    if (!isnan(estimate->value))
        *estimate = estimate_of(estimate->value, fmin(estimate->low, low), fmax(estimate->high, high));
}

/* The live set is a median of the later half. Thinning keeps the lowest of those points, and the checkpoint the peak.
 */
static void widen_live_set(const struct live_set *live, const struct event *last_gap, struct estimate *metrics)
{
    const struct window *window = &live->run->window;
    bool late_half_is_whole =
        live->run->clock != RUN_CLOCK_NONE && last_gap->end_ns - window->from_ns < window->to_ns - last_gap->end_ns;
    double least_bytes = NAN, least_old_bytes = NAN;
    if (late_half_is_whole)
        return;
    for (size_t i = live->first_late; i < live->points.count; i++) {
        least_bytes = smaller(least_bytes, live->points.items[i].bytes.low);
        least_old_bytes = smaller(least_old_bytes, live->points.items[i].old_bytes);
    }
    double most_bytes = metrics[METRIC_live_set_peak_bytes].high;
    widen(&metrics[METRIC_live_set_bytes], least_bytes, most_bytes);
    widen(&metrics[METRIC_old_live_bytes], fmin(least_bytes, least_old_bytes), most_bytes);
}

/* A floor is the least that collections left from some part of the run on, and the sample does not tell where that part
 * begins. It holds the latest events, and for the last half it does not hold the first. */
void levels_widen(struct analysis *analysis, size_t first_gap, size_t last_gap)
{
    const struct run *run = analysis->run;
    struct estimate *metrics = analysis->metrics;
    struct live_set live = live_set_begin(run);
    double least_bytes = NAN, least_later_bytes = NAN, least_recent_bytes = NAN;
    struct heap_step step;
    for (struct step_cursor cursor = steps_of_window(run); step_next(&cursor, &step);) {
        size_t event = (size_t)(step.event - run->events.items);
        live_set_add(&live, &step);
        least_bytes = smaller(least_bytes, step.after_bytes);
        least_later_bytes = smaller(least_later_bytes, event > first_gap ? step.after_bytes : NAN);
        least_recent_bytes = smaller(least_recent_bytes, event > last_gap ? step.after_bytes : NAN);
    }
    widen(&metrics[METRIC_heap_after_gc_floor_bytes], least_later_bytes, least_recent_bytes);
    widen(&metrics[METRIC_heap_after_gc_early_floor_bytes], least_bytes, least_recent_bytes);
    widen(&metrics[METRIC_heap_after_gc_start_floor_bytes], least_bytes, least_recent_bytes);
    widen_live_set(&live, &run->events.items[last_gap], metrics);
    live_set_free(&live);
}

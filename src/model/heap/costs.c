#include "model/heap/costs.h"

#include "base/units.h"

/* What each collector's work costs beside copying a byte in Serial's young GC, on one thread. Measured on the
 * benchmark's tuning programs. These stand in for what a log does not show. */
struct effort {
    double copy, compact, mark; /* for each byte copied, and for each live byte in a Full GC and in a cycle */
    double fixed_ms;            /* of a young pause, or of a concurrent collector's pauses in a cycle */
    bool is_parallel;
};

static struct effort effort_of(enum collector collector)
{
    const struct effort efforts[COLLECTOR_COUNT] = {
        [COLLECTOR_SERIAL] = { 1, 1, 1, 0.3, false },        [COLLECTOR_PARALLEL] = { 1.1, 1.5, 1, 0.4, true },
        [COLLECTOR_G1] = { 1.5, 1.3, 1, 0.8, true },         [COLLECTOR_ZGC] = { 1, 1, 1.5, 0.05, true },
        [COLLECTOR_SHENANDOAH] = { 1, 1.5, 1.5, 0.3, true },
    };
    return efforts[collector];
}

/* Copying is bound by memory, so more threads help less and less. */
static double speed_of(struct effort effort, double workers)
{
    return effort.is_parallel ? pow(workers, 0.7) : 1;
}

/* No program that was measured copies more slowly on one thread, so the rest of a pause is its fixed part. */
static const double SLOWEST_COPY_MS_PER_BYTE = 4.0 / MB;
static const double USUAL_COPY_MS_PER_BYTE = 1.5 / MB;

/* The kernel's work for a page that is used for the first time, which falls in the pause that copies to it. */
static const double TOUCH_MS_PER_BYTE = 0.7 / MB;

/* Where the log does not say. */
enum { ASSUMED_WORKERS = 4 };

/* The line through the samples counts for half once their squared deviations, as shares of the mean, add up to this. */
static const double HALF_TRUSTED_SPREAD = 2;

/* Splits the mean time into a fixed part and a part for each byte. The line through the samples decides as far as they
 * are many and differ in size, and `usual_fixed_ms` otherwise. */
static void split_cost(const struct line_fit *fit, double usual_fixed_ms, double *fixed_ms, double *ms_per_byte)
{
    double spread = fit->xx / fmax(fit->mean_x * fit->mean_x, 1), trust = spread / (spread + HALF_TRUSTED_SPREAD);
    double by_line = fit->xx > 0 ? fit->mean_y - line_fit_slope(fit) * fit->mean_x : 0;
    *fixed_ms = trust * fmin(fmax(by_line, 0), 0.9 * fit->mean_y) + (1 - trust) * usual_fixed_ms;
    *ms_per_byte = (fit->mean_y - *fixed_ms) / fmax(fit->mean_x, 64 * KB);
}

/* Fills in what was not measured from the cost of copying one byte on one thread of Serial. */
static void fill_in(struct heap_costs *costs, struct effort effort, double unit_ms_per_byte)
{
    if (!costs->full_is_measured) {
        costs->full_ms = 2 * costs->young_ms;
        costs->full_ms_per_byte = unit_ms_per_byte * effort.compact / speed_of(effort, costs->workers);
    }
    if (!costs->cycle_is_measured) {
        /* A quarter of the threads mark. */
        costs->cycle_ms = 5 * costs->young_ms;
        costs->cycle_ms_per_byte = unit_ms_per_byte * effort.mark / speed_of(effort, ceil(costs->workers / 4));
        costs->cycle_pause_ms = 2 * effort.fixed_ms;
        costs->minor_cycle_ms = NAN;
    }
}

void costs_add_young(struct cost_samples *samples, double copied_bytes, double untouched_bytes, double ms)
{
    line_fit_add(&samples->young, copied_bytes, ms);
    samples->untouched_bytes += untouched_bytes;
    samples->untouched_by_copied += untouched_bytes * copied_bytes;
    if (untouched_bytes > copied_bytes / 4) {
        samples->touching_bytes += untouched_bytes;
        samples->touching_ms += ms;
    }
}

/* Touching takes at most this share of the pauses that do much of it, which is how a faster machine shows. */
static const double MOST_TOUCH_SHARE = 0.7;

/* The young pauses less the time for touching new memory. */
static struct line_fit without_touching(const struct cost_samples *samples, double *touch_ms_per_byte)
{
    struct line_fit young = samples->young;
    double cost = fmin(*touch_ms_per_byte, MOST_TOUCH_SHARE * samples->touching_ms / samples->touching_bytes);
    *touch_ms_per_byte = cost = fmin(cost, MOST_TOUCH_SHARE * young.mean_y * young.count / samples->untouched_bytes);
    young.mean_y -= cost * samples->untouched_bytes / young.count;
    young.xy -= cost * (samples->untouched_by_copied - samples->untouched_bytes * young.mean_x);
    return young;
}

struct heap_costs costs_of_machine(const struct run *run, bool starts_warm)
{
    double workers = fmin(amount_value(run->jvm.parallel_workers), amount_value(run->jvm.cpus));
    bool touched = starts_warm || jvm_flags_value(&run->flags, "AlwaysPreTouch") == 1;
    return (struct heap_costs){ .workers = isnan(workers) ? ASSUMED_WORKERS : fmax(workers, 1),
                                .touch_ms_per_byte = touched ? 0 : TOUCH_MS_PER_BYTE };
}

void costs_fit(const struct cost_samples *samples, enum collector collector, struct heap_costs *costs)
{
    const struct line_fit copying = without_touching(samples, &costs->touch_ms_per_byte), *young = &copying;
    struct effort effort = effort_of(collector);
    double scale = effort.copy / speed_of(effort, costs->workers);
    costs->young_ms = effort.fixed_ms;
    costs->young_ms_per_byte = USUAL_COPY_MS_PER_BYTE * scale;
    costs->minor_cycle_ms = samples->minor_cycle_ms / samples->minor_cycles;
    costs->cycle_pause_ms = samples->cycle_pause_ms / fmax(samples->paused_cycles, 1);
    costs->full_is_measured = samples->full.count > 0;
    costs->cycle_is_measured = samples->cycles.count > 0;
    if (young->count > 0)
        split_cost(young,
                   fmax(fmin(effort.fixed_ms, 0.3 * young->mean_y),
                        young->mean_y - SLOWEST_COPY_MS_PER_BYTE * scale * young->mean_x),
                   &costs->young_ms, &costs->young_ms_per_byte);
    if (costs->full_is_measured)
        split_cost(&samples->full, 0.1 * samples->full.mean_y, &costs->full_ms, &costs->full_ms_per_byte);
    if (costs->cycle_is_measured)
        split_cost(&samples->cycles, 0.2 * samples->cycles.mean_y, &costs->cycle_ms, &costs->cycle_ms_per_byte);
    fill_in(costs, effort, costs->young_ms_per_byte / scale);
}

struct heap_costs costs_carried_over(const struct heap_costs *costs, enum collector from, enum collector to)
{
    if (from == to)
        return *costs;
    struct effort was = effort_of(from), now = effort_of(to);
    double unit = costs->young_ms_per_byte * speed_of(was, costs->workers) / was.copy;
    double faster = speed_of(now, costs->workers) / speed_of(was, costs->workers);
    struct heap_costs carried = { .young_ms = costs->young_ms * now.fixed_ms / was.fixed_ms,
                                  .young_ms_per_byte = unit * now.copy / speed_of(now, costs->workers),
                                  .full_ms = costs->full_ms,
                                  .full_ms_per_byte = costs->full_ms_per_byte * now.compact / was.compact / faster,
                                  .touch_ms_per_byte = costs->touch_ms_per_byte,
                                  .workers = costs->workers,
                                  .full_is_measured = costs->full_is_measured };
    fill_in(&carried, now, unit);
    return carried;
}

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
        [COLLECTOR_SERIAL] = { 1, 1, 1, 0.3, false },      [COLLECTOR_PARALLEL] = { 1.1, 1.5, 1, 0.6, true },
        [COLLECTOR_G1] = { 1.5, 1.3, 1, 1.1, true },       [COLLECTOR_ZGC] = { 1, 1, 5, 0.05, true },
        [COLLECTOR_SHENANDOAH] = { 1, 1.5, 3, 0.3, true },
    };
    return efforts[collector];
}

/* Copying is bound by memory, so more threads help less and less. */
static double speed_of(struct effort effort, double workers)
{
    return effort.is_parallel ? pow(workers, 0.7) : 1;
}

/* The usual prices on one thread of Serial. Touching is the kernel's work for a page that is used for the first time.
 * Fitted on the benchmark's tuning programs. */
static const double COPY_MS_PER_MB = 0.35, TOUCH_MS_PER_MB = 0.45, EDEN_MS_PER_MB = 0.025;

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

/* A Full GC also passes over the dead objects, for this share of what live ones cost. Fitted on the benchmark's tuning
 * programs. */
static const double DEAD_COST_SHARE = 0.6;

double costs_full_work_bytes(double before_bytes, double live_bytes)
{
    return live_bytes + DEAD_COST_SHARE * fmax(before_bytes - live_bytes, 0);
}

static double copy_scale(struct effort effort, double workers)
{
    return effort.copy / speed_of(effort, workers);
}

/* Fills in what was not measured from the cost of copying one byte on one thread of Serial. A program that copies
 * cheaply, as it does arrays, gains less than that in a Full GC, so there we go halfway to the usual price. */
static void fill_in(struct heap_costs *costs, struct effort effort)
{
    double pause_ms = costs->young_ms[WORK_PAUSE];
    double unit_ms_per_byte = costs->young_ms[WORK_COPY] / copy_scale(effort, costs->workers);
    if (!costs->full_is_measured) {
        costs->full_ms = 2 * pause_ms;
        costs->full_ms_per_byte =
            sqrt(unit_ms_per_byte * COPY_MS_PER_MB / MB) * effort.compact / speed_of(effort, costs->workers);
    }
    if (!costs->cycle_is_measured) {
        /* A quarter of the threads mark. */
        costs->cycle_ms = 5 * pause_ms;
        costs->cycle_ms_per_byte = unit_ms_per_byte * effort.mark / speed_of(effort, ceil(costs->workers / 4));
        costs->cycle_pause_ms = 2 * pause_ms;
        costs->minor_cycle_ms = NAN;
    }
}

struct heap_costs costs_fit(const struct cost_samples *samples, const struct run *run, bool starts_warm)
{
    struct effort effort = effort_of(run->traits.kind.collector);
    double workers = fmin(amount_value(run->jvm.parallel_workers), amount_value(run->jvm.cpus));
    workers = isnan(workers) ? ASSUMED_WORKERS : fmax(workers, 1);
    bool touched = starts_warm || jvm_flags_value(&run->flags, "AlwaysPreTouch") == 1;
    struct heap_costs costs = { .young_ms = { [WORK_PAUSE] = effort.fixed_ms,
                                              [WORK_COPY] = COPY_MS_PER_MB / MB * copy_scale(effort, workers),
                                              [WORK_TOUCH] = touched ? 0 : TOUCH_MS_PER_MB / MB,
                                              [WORK_EDEN] = EDEN_MS_PER_MB / MB },
                                .minor_cycle_ms = samples->minor_cycle_ms / samples->minor_cycles,
                                .cycle_pause_ms = samples->cycle_pause_ms / fmax(samples->paused_cycles, 1),
                                .workers = workers,
                                .full_is_measured = samples->full.count > 0,
                                .cycle_is_measured = samples->cycles.count > 0 };
    young_prices_fit(&samples->young, costs.young_ms);
    if (costs.full_is_measured)
        split_cost(&samples->full, 0.1 * samples->full.mean_y, &costs.full_ms, &costs.full_ms_per_byte);
    if (costs.cycle_is_measured)
        split_cost(&samples->cycles, 0.2 * samples->cycles.mean_y, &costs.cycle_ms, &costs.cycle_ms_per_byte);
    fill_in(&costs, effort);
    return costs;
}

struct heap_costs costs_carried_over(const struct heap_costs *costs, enum collector from, enum collector to)
{
    if (from == to)
        return *costs;
    struct effort was = effort_of(from), now = effort_of(to);
    double faster = speed_of(now, costs->workers) / speed_of(was, costs->workers);
    struct heap_costs carried = *costs;
    carried.young_ms[WORK_PAUSE] *= now.fixed_ms / was.fixed_ms;
    carried.young_ms[WORK_COPY] *= copy_scale(now, costs->workers) / copy_scale(was, costs->workers);
    carried.full_ms_per_byte *= now.compact / was.compact / faster;
    carried.cycle_is_measured = false;
    fill_in(&carried, now);
    return carried;
}

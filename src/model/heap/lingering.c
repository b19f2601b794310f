#include "model/heap/lingering.h"

#include "base/stats.h"
#include "base/unknown.h"

/* While each reading is this many times the one before, the application is still loading its data. */
static const double LOADING_RISE = 1.1;

/* What the counting collections kept against their fresh bytes, from the end of the loading on. */
static struct line_fit fit_after_loading(const live_readings *readings, bool by_lower_bounds)
{
    struct line_fit fit = { 0 };
    bool is_loading = true;
    double before = 0;
    array_each (reading, readings) {
        if (reading->is_low_point)
            continue;
        double kept = by_lower_bounds ? reading->least_kept_bytes : reading->kept_bytes;
        is_loading &= kept >= LOADING_RISE * before;
        before = kept;
        if (is_loading)
            fit = (struct line_fit){ 0 };
        line_fit_add(&fit, reading->fresh_bytes, kept);
    }
    return fit;
}

/* A live set varies by about this share of itself, however well a few readings fit a line. The best guess is so many
 * standard errors under the line's slope, so that chance is not taken for lingering, and the upper bound so many over
 * it. Fitted on the benchmark's tuning programs. */
static const double USUAL_VARIATION = 0.05, ERRORS_UNDER = 1.5, ERRORS_OVER = 2, MOST_GUESSED_SHARE = 0.7;

static void fit_full_share(const live_readings *readings, struct lingering *lingering)
{
    struct line_fit fit = fit_after_loading(readings, false);
    if (!(fit.xx > 0))
        return;
    double slope = line_fit_slope(&fit), usual = USUAL_VARIATION * fit.mean_y;
    double error = sqrt((larger(fit.yy - slope * fit.xy, 0) + usual * usual) / (fit.count - 1) / fit.xx);
    lingering->full_share = smaller(larger(slope - ERRORS_UNDER * error, 0), MOST_GUESSED_SHARE);
    lingering->most_full_share = smaller(larger(slope + ERRORS_OVER * error, 0), 1);
}

/* Without a Full GC to compare with, a cycle is taken to leave this share of the turnover. That guess weighs as much as
 * a turnover of the second share of what was kept. Fitted on the benchmark's tuning programs. */
static const double USUAL_CYCLE_SHARE = 0.45, GUESS_WEIGHT = 0.5, MOST_CYCLE_SHARE = 2;

/* A Full GC that follows a low point shows how much of that was garbage. Without readings the live set is a guess from
 * the promotion, which already holds such garbage. */
static double cycle_share_of(const live_readings *readings)
{
    double excess = 0, turnover = 0, most_kept = 1;
    if (readings->count == 0)
        return 0;
    array_each (reading, readings) {
        most_kept = larger(most_kept, reading->kept_bytes);
        if (reading->is_low_point && reading < array_last(readings) && !reading[1].is_low_point) {
            excess += reading->kept_bytes - reading[1].kept_bytes;
            turnover += reading->turnover_bytes;
        }
    }
    double weight = GUESS_WEIGHT * most_kept;
    return smaller(larger((excess + USUAL_CYCLE_SHARE * weight) / (turnover + weight), 0), MOST_CYCLE_SHARE);
}

/* What lingers after ZGC's cycles depends on their timing more than on the fresh bytes, so it shows as a scatter. So
 * many readings, less so many standard deviations, were live in all of the benchmark's tuning programs. */
static const double FEWEST_STEADY_READINGS = 3, STEADY_DEVIATIONS = 3;

static double steady_bytes_of(const live_readings *readings)
{
    struct line_fit fit = fit_after_loading(readings, true);
    if (fit.count < FEWEST_STEADY_READINGS)
        return 0;
    return larger(fit.mean_y - STEADY_DEVIATIONS * sqrt(fit.yy / (fit.count - 1)), 0);
}

struct lingering lingering_of(const live_readings *readings, bool evacuates_concurrently)
{
    struct lingering lingering = { .most_full_share = 1 };
    if (evacuates_concurrently) {
        lingering.steady_bytes = steady_bytes_of(readings);
    } else {
        fit_full_share(readings, &lingering);
        lingering.cycle_share = cycle_share_of(readings);
    }
    return lingering;
}

/* No more than this share of what a collection kept is guessed to be garbage. */
static const double MOST_GARBAGE_SHARE = 0.75;

double lingering_bytes(const struct lingering *lingering, const struct live_reading *reading)
{
    return smaller(reading->is_low_point ? lingering->cycle_share * reading->turnover_bytes
                                         : lingering->full_share * reading->fresh_bytes,
                   MOST_GARBAGE_SHARE * reading->kept_bytes);
}

/* Garbage can outlast more than one cycle. */
static const double MOST_LOW_POINT_SHARE = 1.5;

double lingering_proven_bytes(const struct lingering *lingering, const struct live_reading *reading)
{
    double share = reading->is_low_point ? MOST_LOW_POINT_SHARE : lingering->most_full_share;
    return reading->least_kept_bytes - share * reading->fresh_bytes;
}

#include "model/heap/young_cost.h"

#include <string.h>

#include "base/units.h"
#include "base/unknown.h"

/* A pause takes longer after a larger eden even if no more survives. We put that down to the processor's caches, and so
 * let it end at this size. Fitted on the benchmark's tuning programs. */
static const double CACHE_BYTES = 96 * MB;

void young_work_of(struct young_gc gc, double *touched_bytes, double work[YOUNG_WORK_COUNT])
{
    work[WORK_PAUSE] = 1;
    work[WORK_COPY] = gc.copied_bytes;
    work[WORK_TOUCH] = smaller(larger(0, gc.after_bytes - *touched_bytes), gc.copied_bytes);
    work[WORK_EDEN] = smaller(gc.eden_bytes, CACHE_BYTES);
    *touched_bytes = larger(*touched_bytes, gc.after_bytes);
}

double young_work_ms(const double work[YOUNG_WORK_COUNT], const double prices_ms[YOUNG_WORK_COUNT])
{
    double ms = 0;
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++)
        ms += work[kind] * prices_ms[kind];
    return ms;
}

void young_samples_add(struct young_samples *restrict samples, const double work[YOUNG_WORK_COUNT], double ms)
{
    samples->count++;
    samples->ms += ms;
    samples->squared_ms += ms * ms;
#pragma GCC unroll 4
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++) {
        samples->work[kind] += work[kind];
        samples->work_by_ms[kind] += work[kind] * ms;
#pragma GCC unroll 4
        for (enum young_work other = 0; other < YOUNG_WORK_COUNT; other++)
            samples->products[kind][other] += work[kind] * work[other];
    }
}

/* How far each price strays from the usual one among programs, as the logarithm of a factor. Neighbouring pauses share
 * their errors, so no log counts for more than so many. Fitted on the benchmark's tuning programs. */
static const double PRICE_SPREADS[YOUNG_WORK_COUNT] = { 0.4, 1.3, 0.3, 0.8 }, MOST_INDEPENDENT_PAUSES = 50;

/* The fit takes so many steps, and none changes a price by more than the factor with this logarithm. */
enum { FIT_STEPS = 16 };
static const double LONGEST_STEP = 0.7;

/* Gaussian elimination, which needs no pivots since the matrix is positive definite. The solution replaces `sides`. */
static void solve(double matrix[YOUNG_WORK_COUNT][YOUNG_WORK_COUNT], double sides[YOUNG_WORK_COUNT])
{
    for (int pivot = 0; pivot < YOUNG_WORK_COUNT; pivot++) {
        for (int row = 0; row < YOUNG_WORK_COUNT; row++) {
            double factor = row == pivot ? 0 : matrix[row][pivot] / matrix[pivot][pivot];
            for (int column = 0; column < YOUNG_WORK_COUNT; column++)
                matrix[row][column] -= factor * matrix[pivot][column];
            sides[row] -= factor * sides[pivot];
        }
    }
    for (int row = 0; row < YOUNG_WORK_COUNT; row++)
        sides[row] /= matrix[row][row];
}

/* A Gauss-Newton step in the logarithms of the prices, which keeps them positive. Where the pauses are all alike, and
 * so do not tell the kinds of work apart, the usual prices and their spreads decide. */
static void step_prices(const struct young_samples *samples, const double usual_ms[YOUNG_WORK_COUNT],
                        double prices_ms[YOUNG_WORK_COUNT])
{
    double unexplained[YOUNG_WORK_COUNT], matrix[YOUNG_WORK_COUNT][YOUNG_WORK_COUNT], steps[YOUNG_WORK_COUNT];
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++)
        unexplained[kind] = samples->work_by_ms[kind] - young_work_ms(samples->products[kind], prices_ms);
    double squared_error =
        samples->squared_ms - young_work_ms(samples->work_by_ms, prices_ms) - young_work_ms(unexplained, prices_ms);
    double weight = 1 / (1 / samples->count + 1 / MOST_INDEPENDENT_PAUSES) /
                    larger(squared_error, 1e-3 * samples->squared_ms + 1e-9);
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++) {
        double firmness = 1 / (PRICE_SPREADS[kind] * PRICE_SPREADS[kind]);
        double stray = prices_ms[kind] > 0 ? log(prices_ms[kind] / usual_ms[kind]) : 0;
        steps[kind] = weight * prices_ms[kind] * unexplained[kind] - firmness * stray;
        for (enum young_work other = 0; other < YOUNG_WORK_COUNT; other++)
            matrix[kind][other] = weight * samples->products[kind][other] * prices_ms[kind] * prices_ms[other];
        matrix[kind][kind] += firmness;
    }
    solve(matrix, steps);
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++)
        prices_ms[kind] *= exp(larger(smaller(steps[kind], LONGEST_STEP), -LONGEST_STEP));
}

void young_prices_fit(const struct young_samples *samples, double prices_ms[YOUNG_WORK_COUNT])
{
    double usual_ms[YOUNG_WORK_COUNT];
    if (!(samples->ms > 0))
        return;
    memcpy(usual_ms, prices_ms, sizeof usual_ms);
    for (int i = 0; i < FIT_STEPS; i++)
        step_prices(samples, usual_ms, prices_ms);
    double scale = samples->ms / young_work_ms(samples->work, prices_ms);
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++)
        prices_ms[kind] *= scale;
}

#include "base/stats.h"

#include <math.h>
#include <stdint.h>

/* Moves the values below `limit` to the front and returns their count. No branch depends on a value. */
static size_t partition(double *values, size_t count, double limit)
{
    size_t below = 0;
    for (size_t i = 0; i < count; i++) {
        double value = values[i];
        values[i] = values[below];
        values[below] = value;
        below += value < limit;
    }
    return below;
}

static double select_rank(double *values, size_t count, size_t rank)
{
    uint64_t random = count;
    while (count > 1) {
        random = random * 6364136223846793005U + 1442695040888963407U;
        double pivot = values[(random >> 24) % count];
        size_t below = partition(values, count, pivot);
        if (rank < below) {
            count = below;
            continue;
        }
        if (below == 0) { /* the pivot is the least value: set aside all its copies */
            below = partition(values, count, nextafter(pivot, INFINITY));
            if (rank < below || below == 0)
                return pivot;
        }
        values += below;
        count -= below;
        rank -= below;
    }
    return values[0];
}

double stats_percentile(double *values, size_t count, double pct)
{
    if (count == 0)
        return NAN;
    /* The small term keeps 99.9% of 1000 at rank 999 in spite of rounding. */
    double rank = fmin(fmax(ceil(pct * (double)count / 100 - 1e-9), 1), (double)count);
    return select_rank(values, count, (size_t)rank - 1);
}

void line_fit_add(struct line_fit *fit, double x, double y)
{
    double dx = x - fit->mean_x, dy = y - fit->mean_y;
    fit->count++;
    fit->mean_x += dx / fit->count;
    fit->mean_y += dy / fit->count;
    fit->xx += dx * (x - fit->mean_x);
    fit->xy += dx * (y - fit->mean_y);
    fit->yy += dy * (y - fit->mean_y);
}

double line_fit_slope(const struct line_fit *fit)
{
    return fit->xx > 0 ? fit->xy / fit->xx : NAN;
}

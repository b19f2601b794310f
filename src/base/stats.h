/* Order statistics and straight-line fits. Without enough values each result is NAN. */
#ifndef GCWHY_BASE_STATS_H
#define GCWHY_BASE_STATS_H

#include "base/array.h"

typedef ARRAY(double) double_list;

/* The exact percentile by nearest rank, in linear time. Reorders the values, none of which may be NAN. */
double stats_percentile(double *values, size_t count, double pct);

/* A least-squares line through points that are added one by one. A zeroed one has no points. */
struct line_fit {
    double count, mean_x, mean_y, xx, xy, yy;
};

void line_fit_add(struct line_fit *fit, double x, double y);
double line_fit_slope(const struct line_fit *fit);

#endif

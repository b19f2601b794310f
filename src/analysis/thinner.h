/* Keeps the lowest and the highest of the points that fall in each slice of the x axis. */
#ifndef GCWHY_ANALYSIS_THINNER_H
#define GCWHY_ANALYSIS_THINNER_H

#include "analysis/series.h"

/* Start with `{ .kept = list, .slice_width = width }`; a width of 0 keeps every point. Points come in the order of x,
 * or nearly: one that is early joins the slice at hand. */
struct thinner {
    point_list *kept;
    size_t kept_whole; /* so many first points are not thinned */
    double slice_width, slice_end;
    struct point low, high;
    bool has_points;
};

/* Ends the slice at hand. */
static inline void thinner_flush(struct thinner *thinner)
{
    if (!thinner->has_points)
        return;
    bool low_first = thinner->low.x <= thinner->high.x;
    *array_push(thinner->kept) = low_first ? thinner->low : thinner->high;
    if (thinner->low.y != thinner->high.y)
        *array_push(thinner->kept) = low_first ? thinner->high : thinner->low;
    thinner->has_points = false;
}

/* Ignores a point whose y is unknown. */
static inline void thinner_add(struct thinner *thinner, struct point point)
{
    if (isnan(point.y))
        return;
    if (thinner->slice_width == 0 || thinner->kept->count < thinner->kept_whole) {
        *array_push(thinner->kept) = point;
    } else if (!thinner->has_points || point.x >= thinner->slice_end) {
        thinner_flush(thinner);
        thinner->slice_end = (floor(point.x / thinner->slice_width) + 1) * thinner->slice_width;
        thinner->low = thinner->high = point;
        thinner->has_points = true;
    } else if (point.y < thinner->low.y) {
        thinner->low = point;
    } else if (point.y > thinner->high.y) {
        thinner->high = point;
    }
}

#endif

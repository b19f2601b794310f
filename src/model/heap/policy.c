#include "model/heap/policy.h"

#include <math.h>

#include "base/units.h"

static double aligned_down(double bytes, double alignment)
{
    return bytes < alignment ? alignment : floor(bytes / alignment) * alignment;
}

struct heap_geometry heap_geometry(const struct traits *traits, double heap_bytes, struct heap_split split)
{
    double alignment = traits->space_alignment_bytes;
    double heap = ceil(heap_bytes / (2 * MB)) * (2 * MB);
    double young = aligned_down(isnan(split.young_bytes) ? heap / (split.new_ratio + 1) : split.young_bytes, alignment);
    if (young >= heap)
        young = heap - alignment;
    double survivor = aligned_down(young / (split.survivor_ratio + 2), alignment);
    return (struct heap_geometry){ young, young - 2 * survivor, survivor, heap - young };
}

double heap_grown_old_bytes(double used_bytes, double min_free_pct)
{
    return used_bytes / (1 - min_free_pct / 100);
}

void promotion_sample(struct promotion_average *average, const struct traits *traits, double promoted_bytes)
{
    /* The first samples weigh more, so that the average does not start from zero. */
    unsigned least_pct = traits->promotion_weight_pct;
    unsigned early_pct = ++average->count < 100 ? 100 / average->count : 0;
    double weight = (early_pct > least_pct ? early_pct : least_pct) / 100.0;

    average->average_bytes += weight * (promoted_bytes - average->average_bytes);
    if (promoted_bytes != 0)
        average->deviation_bytes += weight * (fabs(promoted_bytes - average->average_bytes) - average->deviation_bytes);
}

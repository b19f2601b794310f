#include "model/heap/fate.h"

/* A Full GC leaves dead objects in up to this share of the heap, to save moving the live ones (MarkSweepDeadRatio). */
static const double DEAD_WOOD_SHARE = 0.05;

/* Collections only sample the live set, and it peaks between them. Each collection bounds it from above, and those that
 * cover the whole heap measure it. The fewer there are of either, the more we add. No tuning program of the benchmark
 * needed these margins in full. */
static const double BOUND_MARGIN = 1.05, BOUND_MARGIN_OF_ONE = 2, POINT_MARGIN = 1.25, POINT_MARGIN_OF_ONE = 2.5;

static double most_live_bytes(const struct heap_demand *demand)
{
    double by_bounds = demand->live_peak_bytes.high * (BOUND_MARGIN + BOUND_MARGIN_OF_ONE / demand->live_samples);
    double by_points = demand->measured_peak_bytes * (POINT_MARGIN + POINT_MARGIN_OF_ONE / demand->live_points);
    return fmin(by_bounds, by_points);
}

struct heap_fate heap_fate_of(const struct heap_model *model, const struct heap_settings *settings)
{
    const struct heap_demand *demand = &model->demand;
    struct estimate growth = heap_object_growth(model, settings), was = heap_capacity_bytes(demand, &model->settings);
    double least = fmax(demand->live_peak_bytes.low - DEAD_WOOD_SHARE * demand->committed_peak_bytes, 0);
    struct heap_fate fate = { HEAP_LIVE_UNKNOWN,
                              estimate_of(demand->live_peak_bytes.value * growth.value, least * growth.low,
                                          most_live_bytes(demand) * growth.high),
                              heap_capacity_bytes(demand, settings) };
    struct estimate room = fate.capacity_bytes;
    bool alike = settings->kind.collector == model->settings.kind.collector && growth.high <= 1;
    bool unchanged = heap_settings_equal(settings, &model->settings);

    if (heap_settings_refusal(settings) != HEAP_ACCEPTED)
        fate.grounds = HEAP_REFUSED;
    else if (fate.live_bytes.low > room.high)
        fate.grounds = HEAP_LIVE_EXCEEDS;
    else if (demand->ending == ENDS_IN_ERROR && (unchanged || (alike && room.low <= was.low && room.high <= was.high)))
        fate.grounds = HEAP_DIED_WITH_AS_MUCH;
    else if (demand->ending != ENDS_WELL)
        fate.grounds = HEAP_DIED_WITH_LESS_ROOM;
    else if (unchanged || (alike && room.low >= was.low && room.value >= was.value) ||
             room.low >= was.high * growth.high)
        fate.grounds = HEAP_NO_ROOM_LOST;
    else if (fate.live_bytes.high <= room.low)
        fate.grounds = HEAP_LIVE_FITS;
    else if (isfinite(fate.live_bytes.high + room.low))
        fate.grounds = HEAP_TOO_CLOSE;
    return fate;
}

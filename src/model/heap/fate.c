#include "model/heap/fate.h"

static double without_dead_wood(const struct heap_model *model, double kept_bytes)
{
    double space = traits_of(model->settings.kind).split_heap ? 2 * model->demand.committed_peak_bytes / 3 : kept_bytes;
    return fmax(kept_bytes - DEAD_WOOD_SHARE * space, 0);
}

/* Collections only sample the live set, and it peaks between them. Each bounds it from above, garbage included, and
 * those that cover the whole heap measure it. A few measurements can all miss the peaks, so they count only from
 * FEWEST_POINTS on. The margin is wider the fewer collections there are. Fitted on the benchmark's tuning programs. */
static const double FEWEST_POINTS = 2.5, MARGIN = 1.08, MARGIN_OF_ONE = 2;

/* A job may build up its data as it ends. Where more than this share of the allocation follows the last collection, the
 * others do not speak for it, and all of it may be live. */
static const double MOST_UNCOLLECTED_SHARE = 0.1;

static double most_live_bytes(const struct heap_demand *demand)
{
    double measured = demand->measured_peak_bytes, unproven = demand->live_peak_bytes.high - measured;
    double most = (measured + unproven * fmin(FEWEST_POINTS / demand->live_points, 1)) *
                  (MARGIN + MARGIN_OF_ONE / demand->live_samples);
    bool end_is_unseen = demand->uncollected_bytes > MOST_UNCOLLECTED_SHARE * heap_demand_bytes(demand);
    return end_is_unseen && demand->end_bytes > most ? demand->end_bytes : most;
}

struct heap_fate heap_fate_of(const struct heap_model *model, const struct heap_settings *settings)
{
    const struct heap_demand *demand = &model->demand;
    struct estimate growth = heap_object_growth(model, settings), was = heap_capacity_bytes(demand, &model->settings);
    struct heap_fate fate = { HEAP_LIVE_UNKNOWN,
                              estimate_of(demand->live_peak_bytes.value * growth.value,
                                          without_dead_wood(model, demand->live_peak_bytes.low) * growth.low,
                                          most_live_bytes(demand) * growth.high),
                              without_dead_wood(model, demand->kept_peak_bytes) * growth.low,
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
    else if (fate.kept_bytes > room.high)
        fate.grounds = HEAP_KEPT_EXCEEDS;
    else if (heap_settings_max_bytes(settings) >
                 fmax(settings->memory_bytes, heap_settings_max_bytes(&model->settings)) &&
             !isnan(settings->memory_bytes))
        fate.grounds = HEAP_EXCEEDS_MEMORY;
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

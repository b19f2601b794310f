/* Serial: eden and the survivors keep their shares of young, and both generations are resized after Full GCs alone. */
#include "model/heap/collectors/collector.h"
#include "model/heap/policy.h"

struct serial {
    struct split_sizes sizes;
    double eden_bytes, survivor_bytes, old_bytes; /* committed */
    double shrink_pct; /* of its excess that the next Full GC may take off old: 0, 10, 40 or 100 */
    bool overflows;    /* the last Full GC left objects in eden, so no young GC is tried */
    struct promotion_average promotion;
};

struct split_sizes split_sizes_of(const struct heap_settings *settings)
{
    const double *given = settings->given;
    const struct traits traits = traits_of(settings->kind);
    double max = heap_settings_max_bytes(settings), initial = heap_settings_initial_bytes(settings);
    struct heap_split split = { given[HEAP_MAX_NEW_SIZE], heap_setting(settings, HEAP_NEW_RATIO), 1 };
    if (isnan(split.young_bytes) && given[HEAP_NEW_SIZE] > max / (split.new_ratio + 1))
        split.young_bytes = given[HEAP_NEW_SIZE];
    /* The JVM makes young large enough for its three spaces. */
    double least = 3 * traits.space_alignment_bytes;
    split.young_bytes = split.young_bytes < least ? least : split.young_bytes;
    struct heap_geometry largest = heap_geometry(&traits, max, split);
    if (initial >= max)
        return (struct split_sizes){ largest.young_bytes, largest.young_bytes, largest.old_bytes, largest.old_bytes };
    split.young_bytes = given[HEAP_NEW_SIZE];
    double young = smaller(heap_geometry(&traits, initial, split).young_bytes, largest.young_bytes);
    young = larger(larger(young, least), initial - largest.old_bytes);
    return (struct split_sizes){ young, largest.young_bytes, initial - young, largest.old_bytes };
}

static void size_young(struct heap_simulation *sim, struct serial *serial, double young_bytes)
{
    struct heap_split split = { smaller(larger(young_bytes, serial->sizes.young_initial_bytes),
                                        serial->sizes.young_max_bytes),
                                NAN, sim->flags[HEAP_SURVIVOR_RATIO] };
    struct heap_geometry geometry = heap_geometry(&sim->traits, sim->max_bytes, split);
    sim->outcome->eden_bytes = serial->eden_bytes = geometry.eden_bytes;
    serial->survivor_bytes = geometry.survivor_bytes;
}

static void start(struct heap_simulation *sim, void *state)
{
    struct serial *serial = state;
    struct split_sizes sizes = serial->sizes = split_sizes_of(sim->settings);
    double grown = smaller(sim->demand->start_committed_bytes / sim->max_bytes, 1);
    serial->old_bytes = larger(sizes.old_initial_bytes, grown * sizes.old_max_bytes);
    size_young(sim, serial, grown * sizes.young_max_bytes);
    sim->old_bytes = smaller(sim->old_bytes, serial->old_bytes);
    sim->young.threshold = (int)smaller(sim->flags[HEAP_MAX_TENURING], OLDEST_AGE);
    sim->outcome->old_bytes = sizes.old_max_bytes;
}

/* What a Full GC could not move to old stays in eden. */
static double room_bytes(struct heap_simulation *sim, void *state)
{
    const struct serial *serial = state;
    double left_in_eden = larger(sim->old_bytes - serial->sizes.old_max_bytes, 0);
    return (serial->eden_bytes - left_in_eden - sim->young.eden_bytes) / larger(1 - simulation_large_share(sim), 0.01);
}

/* Old keeps between MinHeapFreeRatio and MaxHeapFreeRatio free, shrinking in steps,
 * and young follows it by NewRatio. */
static void resize(struct heap_simulation *sim, struct serial *serial)
{
    double least = heap_grown_old_bytes(sim->old_bytes, sim->flags[HEAP_MIN_FREE_PCT]);
    double most =
        larger(heap_grown_old_bytes(sim->old_bytes, sim->flags[HEAP_MAX_FREE_PCT]), serial->sizes.old_initial_bytes);
    bool shrinks = serial->old_bytes > most;
    if (shrinks)
        serial->old_bytes -= (serial->old_bytes - most) * serial->shrink_pct / 100;
    serial->shrink_pct = shrinks ? smaller(larger(4 * serial->shrink_pct, 10), 100) : 0;
    serial->old_bytes = smaller(larger(serial->old_bytes, least), serial->sizes.old_max_bytes);
    size_young(sim, serial, serial->old_bytes / sim->flags[HEAP_NEW_RATIO]);
}

static void collect_all(struct heap_simulation *sim, struct serial *serial, enum heap_tally why)
{
    double before = sim->old_bytes, reached = before + young_fresh_bytes(&sim->young) + sim->young.survivor_bytes;
    double room = serial->sizes.old_max_bytes + serial->eden_bytes;
    simulation_full_gc(sim, why, room);
    double dead_wood = smaller(serial_dead_wood_bytes(serial->old_bytes), larger(reached - sim->old_bytes, 0));
    sim->old_bytes = smaller(sim->old_bytes + dead_wood, FULLEST_SHARE * room);
    if (sim->traits.averages_full_gcs)
        promotion_sample(&serial->promotion, &sim->traits,
                         larger(smaller(sim->old_bytes, serial->sizes.old_max_bytes) - before, 0));
    serial->overflows = sim->old_bytes > serial->sizes.old_max_bytes;
    resize(sim, serial);
}

static double old_room_bytes(const struct heap_simulation *sim, const struct serial *serial)
{
    double need = promotion_need_bytes(promotion_padded_bytes(&serial->promotion),
                                       serial->eden_bytes + sim->young.survivor_bytes);
    return serial->sizes.old_max_bytes - sim->old_bytes - need;
}

static void act(struct heap_simulation *sim, void *state)
{
    struct serial *serial = state;
    sim->old_bytes += sim->large_bytes;
    sim->large_bytes = 0;
    if (old_room_bytes(sim, serial) < 0) {
        if (!sim->traits.averages_full_gcs && !serial->overflows) {
            /* The young GC that is skipped is logged all the same, and counts as one that promoted nothing. */
            simulation_count(sim, TALLY_YOUNG_GCS, 1);
            promotion_sample(&serial->promotion, &sim->traits, 0);
        }
        collect_all(sim, serial, TALLY_ROOM_FULL_GCS);
        return;
    }
    struct scavenge gc = young_collect(&sim->young, serial->survivor_bytes);
    young_adjust_threshold(&sim->young, serial->survivor_bytes * sim->flags[HEAP_TARGET_SURVIVOR_PCT] / 100,
                           sim->flags[HEAP_MAX_TENURING]);
    simulation_scavenged(sim, gc, 0);
    promotion_sample(&serial->promotion, &sim->traits, gc.promoted_bytes);
    if (sim->old_bytes > serial->sizes.old_max_bytes)
        collect_all(sim, serial, TALLY_ROOM_FULL_GCS);
    else if (sim->old_bytes > serial->old_bytes && sim->traits.growth_forces_full_gc)
        collect_all(sim, serial, TALLY_GROWTH_FULL_GCS);
    else
        serial->old_bytes = larger(serial->old_bytes, sim->old_bytes);
}

static void request(struct heap_simulation *sim, void *state, enum request request)
{
    (void)request;
    collect_all(sim, state, TALLY_REQUESTED_FULL_GCS);
}

static double repeats(const struct heap_simulation *sim, const void *state, double promoted_bytes, double ms)
{
    const struct serial *serial = state;
    double room = old_room_bytes(sim, serial);
    (void)ms;
    return (sim->traits.growth_forces_full_gc ? smaller(room, serial->old_bytes - sim->old_bytes) : room) /
           promoted_bytes;
}

/* Live objects can fill old and eden, and in the end a survivor too. A large one must fit in one of them. */
static struct estimate capacity_bytes(const struct heap_demand *demand, const struct heap_settings *settings)
{
    struct split_sizes sizes = split_sizes_of(settings);
    double survivor = sizes.young_max_bytes / (heap_setting(settings, HEAP_SURVIVOR_RATIO) + 2);
    double eden = sizes.young_max_bytes - 2 * survivor, usual = sizes.old_max_bytes + eden;
    return estimate_of(usual, usual - smaller(larger(demand->large_peak_bytes, eden / 4), eden), usual + survivor);
}

const struct heap_policy serial_policy = { sizeof(struct serial), start, room_bytes, act, request, repeats,
                                           capacity_bytes };

/* Parallel: after each collection it resizes the survivors to hold what it expects to survive, and eden and old to
 * meet its goals for pauses and for the share of time spent collecting. */
#include "model/heap/collectors/collector.h"
#include "model/heap/policy.h"

enum {
    FIRST_THRESHOLD = 7,
    READY_AFTER_GCS = 5, /* AdaptiveSizePolicyReadyThreshold */
    SUPPLEMENT_PCT = 80, /* added to the growth at first, and halved every so many collections */
    SUPPLEMENT_YOUNG_GCS = 8,
    SUPPLEMENT_FULL_GCS = 2,
    LEAST_SURVIVOR_RATIO = 3, /* young / one survivor */
};

static const double GROWTH_SHARE = 0.2, SHRINK_SHARE = 0.05, COST_WEIGHT = 0.25, COST_TOLERANCE = 1.1;

/* HotSpot pads what it expects to survive by three deviations. A simulated GC follows the logged ones less smoothly
 * than a real one would, so fewer stand for that. Fitted on the benchmark's tuning programs. */
static const double SURVIVOR_PADDING = 3.5;

/* A kind of collection's recent share of the time, and its pauses. */
struct gc_cost {
    double share, pause_ms, last_ms, count;
};

struct parallel {
    struct split_sizes sizes;
    bool adaptive;
    double eden_bytes, survivor_bytes, old_bytes; /* committed */
    double promotion_room_bytes;                  /* what old should have free after a Full GC */
    double settled_eden_bytes;                    /* its recent average */
    struct promotion_average promotion, survival;
    struct gc_cost minor, major;
};

static void start(struct heap_simulation *sim, void *state)
{
    struct parallel *parallel = state;
    struct split_sizes sizes = parallel->sizes = split_sizes_of(sim->settings);
    double grown = smaller(sim->demand->start_committed_bytes / sim->max_bytes, 1);
    struct heap_split split = { larger(sizes.young_initial_bytes, grown * sizes.young_max_bytes), NAN,
                                sim->flags[HEAP_SURVIVOR_RATIO] };
    struct heap_geometry geometry = heap_geometry(&sim->traits, sim->max_bytes, split);
    parallel->adaptive = sim->flags[HEAP_ADAPTIVE_SIZE] != 0;
    sim->outcome->eden_bytes = parallel->eden_bytes = larger(geometry.eden_bytes, sim->traits.space_alignment_bytes);
    parallel->survivor_bytes = geometry.survivor_bytes;
    parallel->old_bytes = larger(sizes.old_initial_bytes, grown * sizes.old_max_bytes);
    parallel->promotion_room_bytes = smaller(geometry.eden_bytes, parallel->old_bytes);
    sim->old_bytes = smaller(sim->old_bytes, parallel->old_bytes);
    double most = smaller(sim->flags[HEAP_MAX_TENURING], OLDEST_AGE);
    sim->young.threshold = (int)(parallel->adaptive ? smaller(most, FIRST_THRESHOLD) : most);
    sim->outcome->old_bytes = sizes.old_max_bytes;
}

static double room_bytes(struct heap_simulation *sim, void *state)
{
    const struct parallel *parallel = state;
    double left_in_eden = larger(sim->old_bytes - parallel->sizes.old_max_bytes, 0);
    return (parallel->eden_bytes - left_in_eden - sim->young.eden_bytes) /
           larger(1 - simulation_large_share(sim), 0.01);
}

static void sample_cost(struct gc_cost *cost, double pause_ms, double now_ms)
{
    double weight = larger(COST_WEIGHT, 1 / ++cost->count);
    cost->share += weight * (pause_ms / larger(now_ms - cost->last_ms, pause_ms) - cost->share);
    cost->pause_ms += weight * (pause_ms - cost->pause_ms);
    cost->last_ms = now_ms;
}

/* The factor by which a space is resized: down if pauses are too long, up by its collections' part of the cost if they
 * take too much of the time, and otherwise down to save memory. */
static double resize_factor(const struct heap_simulation *sim, const struct parallel *parallel,
                            const struct gc_cost *own, double supplement_gcs, double footprint_share)
{
    double cost = parallel->minor.share + parallel->major.share;
    if (larger(parallel->minor.pause_ms, parallel->major.pause_ms) > sim->flags[HEAP_PAUSE_GOAL_MS])
        return own->pause_ms >= larger(parallel->minor.pause_ms, parallel->major.pause_ms) ? 1 - SHRINK_SHARE : 1;
    if (cost * (1 + sim->flags[HEAP_GC_TIME_RATIO]) > 1) {
        double supplement = ldexp(SUPPLEMENT_PCT / 100.0, -(int)smaller(own->count / supplement_gcs, 30));
        return 1 + (GROWTH_SHARE + supplement) * own->share / cost;
    }
    return parallel->minor.count >= READY_AFTER_GCS ? 1 - SHRINK_SHARE * footprint_share : 1;
}

/* The survivor that holds objects cannot be moved, so eden gets what the larger of the old and new survivors leaves. */
static void resize_young(struct heap_simulation *sim, struct parallel *parallel, double survivor_bytes)
{
    const struct split_sizes *sizes = &parallel->sizes;
    double share = parallel->eden_bytes / (parallel->eden_bytes + parallel->promotion_room_bytes);
    double eden = parallel->eden_bytes * resize_factor(sim, parallel, &parallel->minor, SUPPLEMENT_YOUNG_GCS, share);
    double survivors = survivor_bytes + larger(survivor_bytes, parallel->survivor_bytes);
    eden = smaller(larger(eden, sizes->young_initial_bytes - survivors), sizes->young_max_bytes - survivors);
    sim->outcome->eden_bytes = parallel->eden_bytes = larger(eden, sim->traits.space_alignment_bytes);
    parallel->survivor_bytes = survivor_bytes;
}

/* The survivors and the tenuring threshold stay as they are for the first few collections. */
static void adapt_young(struct heap_simulation *sim, struct parallel *parallel, struct scavenge gc)
{
    double alignment = sim->traits.space_alignment_bytes;
    promotion_sample(&parallel->survival, &sim->traits, gc.survived_bytes + (gc.overflowed ? gc.promoted_bytes : 0));
    /* A phase of many collections hides how they differed, which is what pads the forecast. */
    double deviation =
        larger(parallel->survival.deviation_bytes, sim->demand->survival_spread * parallel->survival.average_bytes);
    double wanted =
        larger(ceil((parallel->survival.average_bytes + SURVIVOR_PADDING * deviation) / alignment), 1) * alignment;
    double limit = larger(floor(parallel->sizes.young_max_bytes / LEAST_SURVIVOR_RATIO / alignment), 1) * alignment;

    parallel->settled_eden_bytes += (parallel->eden_bytes - parallel->settled_eden_bytes) / 8;
    if (parallel->minor.count <= READY_AFTER_GCS) {
        resize_young(sim, parallel, parallel->survivor_bytes);
        return;
    }
    int step = gc.overflowed || wanted > limit || parallel->minor.share > COST_TOLERANCE * parallel->major.share ? -1
               : parallel->major.share > COST_TOLERANCE * parallel->minor.share                                  ? 1
                                                                                                                 : 0;
    double most = smaller(sim->flags[HEAP_MAX_TENURING], OLDEST_AGE);
    sim->young.threshold = (int)smaller(larger(sim->young.threshold + step, 1), most);
    resize_young(sim, parallel, smaller(wanted, limit));
}

static void collect_all(struct heap_simulation *sim, struct parallel *parallel, enum heap_tally why)
{
    const struct split_sizes *sizes = &parallel->sizes;
    double ms = simulation_full_gc(sim, why, sizes->old_max_bytes + parallel->eden_bytes);
    double wanted = heap_grown_old_bytes(sim->old_bytes, DEFAULT_MIN_HEAP_FREE_PCT);
    if (parallel->adaptive) {
        sample_cost(&parallel->major, ms, simulation_now_ms(sim));
        double *room = &parallel->promotion_room_bytes, share = *room / (*room + parallel->eden_bytes);
        *room = smaller(*room * resize_factor(sim, parallel, &parallel->major, SUPPLEMENT_FULL_GCS, share),
                        larger(*room, sizes->old_max_bytes - sim->old_bytes));
        wanted = sim->old_bytes + *room + promotion_padded_bytes(&parallel->promotion);
    } else {
        wanted = larger(wanted, parallel->old_bytes);
    }
    parallel->old_bytes = smaller(larger(wanted, sizes->old_initial_bytes), sizes->old_max_bytes);
}

static void collect_young(struct heap_simulation *sim, struct parallel *parallel)
{
    struct scavenge gc = young_collect(&sim->young, parallel->survivor_bytes);
    double ms = simulation_scavenged(sim, gc, 0);
    sample_cost(&parallel->minor, ms, simulation_now_ms(sim));
    promotion_sample(&parallel->promotion, &sim->traits, gc.promoted_bytes);
    parallel->old_bytes = smaller(larger(parallel->old_bytes, sim->old_bytes), parallel->sizes.old_max_bytes);
    if (parallel->adaptive && sim->old_bytes <= parallel->sizes.old_max_bytes)
        adapt_young(sim, parallel, gc);
}

/* What old has free beyond the forecast of the next promotion. */
static double old_room_bytes(const struct heap_simulation *sim, const struct parallel *parallel, double old_bytes)
{
    return old_bytes - sim->old_bytes -
           promotion_need_bytes(promotion_padded_bytes(&parallel->promotion),
                                parallel->eden_bytes + sim->young.survivor_bytes);
}

static double counted_old_bytes(const struct heap_simulation *sim, const struct parallel *parallel)
{
    return sim->traits.counts_uncommitted_old ? parallel->sizes.old_max_bytes : parallel->old_bytes;
}

static void act(struct heap_simulation *sim, void *state)
{
    struct parallel *parallel = state;
    double old_max = parallel->sizes.old_max_bytes;
    sim->old_bytes += sim->large_bytes;
    sim->large_bytes = 0;
    bool skips = old_room_bytes(sim, parallel, counted_old_bytes(sim, parallel)) < 0;
    if (!skips)
        collect_young(sim, parallel);
    bool goes_on = sim->traits.tests_old_after_young_gc && old_room_bytes(sim, parallel, parallel->old_bytes) < 0;
    if (skips || goes_on || sim->old_bytes > old_max)
        collect_all(sim, parallel,
                    old_room_bytes(sim, parallel, old_max) < 0 ? TALLY_ROOM_FULL_GCS : TALLY_GROWTH_FULL_GCS);
}

static void request(struct heap_simulation *sim, void *state, enum request request)
{
    (void)request;
    if (sim->traits.young_gc_before_full_gc)
        collect_young(sim, state);
    collect_all(sim, state, TALLY_REQUESTED_FULL_GCS);
}

static double repeats(const struct heap_simulation *sim, const void *state, double promoted_bytes, double ms)
{
    const struct parallel *parallel = state;
    bool settled = !parallel->adaptive || fabs(parallel->eden_bytes / parallel->settled_eden_bytes - 1) < GROWTH_SHARE;
    (void)ms;
    return settled ? old_room_bytes(sim, parallel, counted_old_bytes(sim, parallel)) / promoted_bytes : 0;
}

/* Once old is full there are no more young GCs, so eden stays as small as the survivors had made it. The JVM also gives
 * up when Full GCs take nearly all of the time. */
static struct estimate capacity_bytes(const struct heap_demand *demand, const struct heap_settings *settings)
{
    (void)demand;
    struct split_sizes sizes = split_sizes_of(settings);
    return estimate_of(sizes.old_max_bytes + sizes.young_max_bytes / LEAST_SURVIVOR_RATIO,
                       sizes.old_max_bytes + sizes.young_max_bytes / 6, sizes.old_max_bytes + sizes.young_max_bytes);
}

const struct heap_policy parallel_policy = { sizeof(struct parallel), start, room_bytes, act, request, repeats,
                                             capacity_bytes };

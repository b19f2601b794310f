/* G1: young takes what the pause goal and the free regions allow. When old passes a threshold a cycle marks it, and
 * mixed collections then free its garbage. A Full GC comes when there is no free region left. */
#include "model/heap/collectors/collector.h"
#include "model/heap/policy.h"

enum {
    MIXED_GCS_AT_MOST = 8,   /* G1MixedGCCountTarget */
    SAMPLES_TO_ADAPT = 3,    /* cycles before the marking threshold adapts */
    SLOW_PAUSES_TO_GROW = 4, /* among the last ten */
    PAUSES_REMEMBERED = 10,
};

static const double FIRST_SURVIVAL_RATE = 0.4;
static const double COPY_SAFETY = 2.2;        /* the free bytes that G1 wants for each that it expects to copy */
static const double WASTE_SHARE = 0.05;       /* of the heap: garbage that is not worth a mixed collection */
static const double MIXED_REGION_SHARE = 0.1; /* of the heap: the old regions that one mixed collection takes */
static const double GROWTH_SHARE = 0.2;       /* of the uncommitted heap */

/* A log does not show how garbage is spread over old's regions. If it were even, each would hold old's own share of it.
 * The regions that mixed collections pick are taken to hold that share to this power, and no more than the second.
 * Fitted on the benchmark's tuning programs. */
static const double GARBAGE_EVENNESS = 0.5, MOST_GARBAGE_SHARE = 0.9;

/* G1's forecast of anything: a decaying average plus half its deviation, and more while there are few samples. */
struct g1_average {
    double average, variance, count;
};

static void add_sample(struct g1_average *seen, double sample)
{
    seen->average = seen->count++ == 0 ? sample : 0.7 * seen->average + 0.3 * sample;
    seen->variance = 0.7 * seen->variance + 0.3 * (sample - seen->average) * (sample - seen->average);
}

static double expected(const struct g1_average *seen)
{
    return seen->average + larger(sqrt(seen->variance), seen->average * (5 - seen->count) / 2) / 2;
}

enum cycle_state { CYCLE_NONE, CYCLE_WANTED, CYCLE_MARKING, CYCLE_MARKED, CYCLE_MIXED };
enum due { DUE_YOUNG_GC, DUE_HUMONGOUS_CYCLE, DUE_REMARK };

struct g1 {
    double region_bytes, committed_bytes, eden_bytes;
    double humongous_bytes; /* that the last collection kept; not part of the simulation's `old_bytes` */
    enum due due;

    double last_eden_bytes;
    struct g1_average survival_rate, ms_per_byte;

    enum cycle_state cycle;
    double cycle_start_ms, marking_end_ms, garbage_bytes;
    double garbage_share, mixed_bytes; /* of the regions that a mixed collection takes, and what it frees */
    struct g1_average marking_ms, old_bytes_per_ms;
    double unrestrained_young_bytes, last_gc_ms;

    double slow_pauses, slow_share_sum, pauses_since_slow;
};

static double whole_regions(const struct g1 *g1, double bytes)
{
    return ceil(bytes / g1->region_bytes) * g1->region_bytes;
}

static double old_regions_bytes(const struct heap_simulation *sim, const struct g1 *g1)
{
    return sim->old_bytes + IDLE_REGIONS * g1->region_bytes;
}

/* Outside eden. */
static double used_bytes(const struct heap_simulation *sim, const struct g1 *g1)
{
    return whole_regions(g1, old_regions_bytes(sim, g1)) + whole_regions(g1, sim->young.survivor_bytes) +
           g1->humongous_bytes + sim->large_bytes;
}

static void commit(const struct heap_simulation *sim, struct g1 *g1, double bytes)
{
    g1->committed_bytes = smaller(whole_regions(g1, bytes), sim->max_bytes);
}

static void young_bounds(const struct heap_simulation *sim, const struct g1 *g1, double *least, double *most)
{
    const double *given = sim->settings->given;
    *least = g1->committed_bytes * sim->flags[HEAP_MIN_YOUNG_PCT] / 100;
    *most = g1->committed_bytes * sim->flags[HEAP_MAX_YOUNG_PCT] / 100;
    if (!isnan(given[HEAP_NEW_SIZE]))
        *most = larger(*most, *least = given[HEAP_NEW_SIZE]);
    if (!isnan(given[HEAP_MAX_NEW_SIZE]))
        *least = smaller(*least, *most = given[HEAP_MAX_NEW_SIZE]);
    if (isnan(given[HEAP_NEW_SIZE]) && isnan(given[HEAP_MAX_NEW_SIZE]) && !isnan(given[HEAP_NEW_RATIO]))
        *least = *most = g1->committed_bytes / (given[HEAP_NEW_RATIO] + 1);
}

/* G1 expects each region that a larger eden adds to be like the oldest that it has seen, in which less than usual
 * survives. Fitted on the benchmark's tuning programs. */
static const double OLDEST_REGION_SHARE = 0.5;

/* The largest eden for which eden_weight x eden + the bytes that G1 expects to copy from it stay within the budget. */
static double eden_within(const struct g1 *g1, double eden_weight, double budget_bytes)
{
    double rate = larger(smaller(expected(&g1->survival_rate), 1), 1e-9),
           as_last = (eden_weight + rate) * g1->last_eden_bytes;
    if (budget_bytes <= as_last || g1->last_eden_bytes == 0)
        return budget_bytes / (eden_weight + rate);
    return g1->last_eden_bytes + (budget_bytes - as_last) / (eden_weight + OLDEST_REGION_SHARE * rate);
}

static void size_eden(struct heap_simulation *sim, struct g1 *g1)
{
    double least, most, region = g1->region_bytes, survivors = whole_regions(g1, sim->young.survivor_bytes);
    young_bounds(sim, g1, &least, &most);
    double free = g1->committed_bytes - used_bytes(sim, g1);
    double reserve = whole_regions(g1, g1->committed_bytes * sim->flags[HEAP_RESERVE_PCT] / 100);
    bool eats_reserve = sim->traits.young_eats_reserve;

    double goal_ms = sim->flags[HEAP_PAUSE_GOAL_MS] - sim->costs->young_ms[WORK_PAUSE];
    double by_pause = eden_within(g1, 0, goal_ms / expected(&g1->ms_per_byte) - sim->young.survivor_bytes);
    double by_space = eden_within(g1, 1 / COPY_SAFETY, (eats_reserve ? free : free - reserve) / COPY_SAFETY);
    double eden = larger(smaller(smaller(by_pause, by_space), most - survivors), least - survivors);
    g1->unrestrained_young_bytes = eden + survivors;
    if (g1->cycle == CYCLE_MIXED && !eats_reserve)
        eden = least - survivors;
    if (eats_reserve)
        eden = smaller(eden, smaller(larger(free - reserve, 0) + smaller(least, reserve / 2), free));
    else
        eden = larger(smaller(eden, free - reserve - survivors), least < most ? least - survivors : 0);
    sim->outcome->eden_bytes = g1->eden_bytes = larger(floor(eden / region), 1) * region;
}

static void start(struct heap_simulation *sim, void *state)
{
    /* What G1 assumes of copying, in ns a byte, by its number of threads. */
    static const double first_ns_per_byte[] = { 60, 30, 30, 15, 15, 10, 10, 9 };
    struct g1 *g1 = state;
    sim->has_humongous = true;
    g1->region_bytes = heap_settings_region_bytes(sim->settings);
    commit(sim, g1, larger(sim->initial_bytes, sim->demand->start_committed_bytes));
    sim->old_bytes = smaller(sim->old_bytes, larger(simulation_live_bytes(sim), g1->committed_bytes / 2));
    sim->young.threshold = (int)smaller(sim->flags[HEAP_MAX_TENURING], OLDEST_AGE);

    add_sample(&g1->survival_rate, FIRST_SURVIVAL_RATE);
    size_t most_threads = COUNT_OF(first_ns_per_byte);
    size_t threads = (size_t)smaller(larger(sim->costs->workers, 1), (double)most_threads);
    add_sample(&g1->ms_per_byte, first_ns_per_byte[threads - 1] / NS_PER_MS);
    if (sim->demand->starts_warm) {
        const struct survival *seen = &sim->phase->survival;
        double rate = seen->gcs > 0 ? (seen->survived_bytes + seen->promoted_bytes) / seen->eden_bytes : 0;
        g1->survival_rate = (struct g1_average){ rate, 0, PAUSES_REMEMBERED };
        g1->last_eden_bytes = sim->max_bytes;
        g1->ms_per_byte = (struct g1_average){ sim->costs->young_ms[WORK_COPY], 0, PAUSES_REMEMBERED };
    }
    size_eden(sim, g1);
}

/* Once it has timed some cycles, G1 starts one so that it ends just before old and young would fill the heap. */
static double marking_threshold_bytes(const struct heap_simulation *sim, const struct g1 *g1)
{
    if (g1->marking_ms.count < SAMPLES_TO_ADAPT || sim->flags[HEAP_ADAPTIVE_MARKING] == 0)
        return g1->committed_bytes * sim->flags[HEAP_MARKING_PCT] / 100;
    double reserve_share = sim->flags[HEAP_RESERVE_PCT] / 100;
    double target =
        smaller(sim->max_bytes * (1 - reserve_share - WASTE_SHARE), g1->committed_bytes * (1 - WASTE_SHARE));
    return target - expected(&g1->marking_ms) * expected(&g1->old_bytes_per_ms) - g1->unrestrained_young_bytes;
}

static double below_threshold_bytes(const struct heap_simulation *sim, const struct g1 *g1)
{
    return marking_threshold_bytes(sim, g1) - (old_regions_bytes(sim, g1) + g1->humongous_bytes + sim->large_bytes);
}

/* The sizes of humongous objects are not logged. At least this many regions of them are taken to come between two
 * collections that they set off. Fitted on the benchmark's tuning programs. */
static const double HUMONGOUS_REGIONS = 7;

static double room_bytes(struct heap_simulation *sim, void *state)
{
    struct g1 *g1 = state;
    double large_share = simulation_large_share(sim);
    double room = smaller((g1->eden_bytes - sim->young.eden_bytes) / larger(1 - large_share, 1e-3),
                          larger(sim->max_bytes - used_bytes(sim, g1), g1->region_bytes) - sim->young.eden_bytes);
    g1->due = DUE_YOUNG_GC;
    if (g1->cycle == CYCLE_MARKING) {
        double marking =
            (g1->marking_end_ms - simulation_now_ms(sim)) * sim->phase->allocated_bytes / sim->phase->running_ms;
        if (marking < room) {
            g1->due = DUE_REMARK;
            return marking;
        }
    } else if (large_share > 0 && g1->cycle <= CYCLE_WANTED) {
        /* Each humongous allocation tests the threshold. */
        double crossing =
            larger(below_threshold_bytes(sim, g1), HUMONGOUS_REGIONS * g1->region_bytes - sim->large_bytes) /
            large_share;
        if (crossing < room) {
            g1->due = DUE_HUMONGOUS_CYCLE;
            return crossing;
        }
    }
    return room;
}

/* After a Full GC or Remark, the heap keeps between MinHeapFreeRatio and MaxHeapFreeRatio free. */
static void resize_by_free_ratios(const struct heap_simulation *sim, struct g1 *g1)
{
    double used = used_bytes(sim, g1), floor_bytes = larger(sim->settings->given[HEAP_INITIAL_SIZE], 0);
    double most = larger(heap_grown_old_bytes(used, sim->flags[HEAP_MAX_FREE_PCT]), floor_bytes);
    commit(sim, g1,
           larger(smaller(g1->committed_bytes, most), heap_grown_old_bytes(used, sim->flags[HEAP_MIN_FREE_PCT])));
}

/* The heap grows when pauses keep taking more than their share of the time, and sooner while it is small. */
static void grow_for_pauses(const struct heap_simulation *sim, struct g1 *g1, double pause_share)
{
    double allowed = 1 / (1 + sim->flags[HEAP_GC_TIME_RATIO]);
    double threshold = larger(allowed * smaller(2 * g1->committed_bytes / sim->max_bytes, 1), 0.01);
    if (pause_share > threshold && g1->committed_bytes < sim->max_bytes) {
        g1->slow_pauses++;
        g1->slow_share_sum += pause_share;
    }
    if (g1->slow_pauses == SLOW_PAUSES_TO_GROW) {
        double excess = (g1->slow_share_sum / g1->slow_pauses - threshold) / allowed;
        double scale = excess < 1 ? larger(excess, 0.2) : smaller(1 + larger(excess - 1.5, 0) / 2, 2);
        commit(sim, g1,
               g1->committed_bytes +
                   scale * smaller(GROWTH_SHARE * (sim->max_bytes - g1->committed_bytes), g1->committed_bytes));
    }
    g1->pauses_since_slow += g1->slow_pauses > 0;
    if (g1->slow_pauses == SLOW_PAUSES_TO_GROW || g1->pauses_since_slow > PAUSES_REMEMBERED)
        g1->slow_pauses = g1->slow_share_sum = g1->pauses_since_slow = 0;
}

static void collect_all(struct heap_simulation *sim, struct g1 *g1, enum heap_tally why)
{
    simulation_full_gc(sim, why, sim->max_bytes - 2 * g1->region_bytes);
    g1->humongous_bytes = smaller(sim->phase->large_live_bytes, sim->old_bytes);
    sim->old_bytes -= g1->humongous_bytes;
    g1->cycle = CYCLE_NONE;
    g1->last_gc_ms = simulation_now_ms(sim);
    resize_by_free_ratios(sim, g1);
    size_eden(sim, g1);
}

/* Marking finds the garbage that there was when it began. */
static void start_cycle(struct heap_simulation *sim, struct g1 *g1)
{
    double marked = simulation_live_bytes(sim) + sim->demand->lingering.cycle_share * sim->fresh_bytes;
    double live = larger(marked - g1->humongous_bytes - sim->young.survivor_bytes, 0);
    sim->fresh_bytes = 0;
    g1->cycle = CYCLE_MARKING;
    g1->garbage_bytes = larger(sim->old_bytes - live, 0);
    g1->cycle_start_ms = simulation_now_ms(sim);
    /* The simulation's clock runs at the mean rate of allocation, and the application is slower during a cycle. */
    double ms = sim->costs->cycle_ms + sim->costs->cycle_ms_per_byte * smaller(marked, used_bytes(sim, g1));
    g1->marking_end_ms = g1->cycle_start_ms + sim->demand->cycle_rate_scale * ms;
}

static bool is_worth_mixing(const struct g1 *g1)
{
    return g1->garbage_bytes > WASTE_SHARE * g1->committed_bytes;
}

/* Regions that hold nothing live are freed at once. A program that drops its data in batches leaves many of them. */
static void remark(struct heap_simulation *sim, struct g1 *g1)
{
    double freed = sim->demand->dead_region_share * g1->garbage_bytes;
    sim->old_bytes -= freed;
    g1->garbage_bytes -= freed;
    g1->cycle = sim->traits.always_mixes || is_worth_mixing(g1) ? CYCLE_MARKED : CYCLE_NONE;
    simulation_count(sim, TALLY_CYCLE_PAUSE_MS, sim->costs->cycle_pause_ms);
    if (sim->traits.resizes_at_remark)
        resize_by_free_ratios(sim, g1);
}

/* One more young GC follows marking, and then mixed ones until little garbage is left. Gives the old bytes copied. */
static double advance_cycle(struct heap_simulation *sim, struct g1 *g1)
{
    double copied = 0;
    if (g1->cycle == CYCLE_MARKED) {
        g1->cycle = CYCLE_MIXED;
        g1->garbage_share =
            smaller(pow((g1->garbage_bytes + 1) / (sim->old_bytes + 1), GARBAGE_EVENNESS), MOST_GARBAGE_SHARE);
        g1->mixed_bytes =
            larger(MIXED_REGION_SHARE * g1->committed_bytes * g1->garbage_share, g1->garbage_bytes / MIXED_GCS_AT_MOST);
        add_sample(&g1->marking_ms, simulation_now_ms(sim) - g1->cycle_start_ms);
    } else if (g1->cycle == CYCLE_MIXED) {
        double freed = smaller(g1->garbage_bytes, g1->mixed_bytes);
        sim->old_bytes -= freed;
        g1->garbage_bytes -= freed;
        copied = freed / g1->garbage_share - freed;
        if (!is_worth_mixing(g1))
            g1->cycle = CYCLE_NONE;
    }
    return copied;
}

/* In newer JDKs the first pause replaces what G1 assumed of survival and of copying. */
static void learn(const struct heap_simulation *sim, struct g1 *g1)
{
    if (g1->last_eden_bytes == 0 && sim->traits.drops_first_guesses)
        g1->survival_rate.count = g1->ms_per_byte.count = 0;
    g1->last_eden_bytes = larger(sim->young.eden_bytes, g1->region_bytes);
    add_sample(&g1->survival_rate, young_fresh_bytes(&sim->young) / g1->last_eden_bytes);
    add_sample(&g1->ms_per_byte, sim->costs->young_ms[WORK_COPY]);
}

/* An evacuation fails when it runs out of free regions, and most of young then stays where it is. Whether it does
 * depends on the bursts within a phase, so failures are counted by their chance, and the heap goes on as if there were
 * none. The risk begins where the copying takes the first share of the free regions, and is complete at the second.
 * G1 can leave out some of a mixed collection's old regions, so only the third share of them counts. Fitted on the
 * benchmark's tuning programs. */
static const double RISKY_SHARE = 0.52, RISKIEST_SHARE = 0.8, RISKY_OLD_SHARE = 0.4;

/* What failures add for each young GC at complete risk, if young were all of the heap. Where young eats the reserve,
 * there is often no room left to recover. Elsewhere a cycle and many small collections do that. Fitted likewise. */
static const double EATEN_FULL_GCS = 0.09, EATEN_YOUNG_GCS = 0.4, SPARED_FULL_GCS = 0.02, SPARED_YOUNG_GCS = 3.5;

static double failure_risk(const struct g1 *g1, double copied_bytes, double free_bytes)
{
    double share = copied_bytes / larger(free_bytes, g1->region_bytes);
    return smaller(larger((share - RISKY_SHARE) / (RISKIEST_SHARE - RISKY_SHARE), 0), 1);
}

/* No Full GC follows a failure where the same pause frees enough humongous objects. */
static void count_failures(struct heap_simulation *sim, double young_bytes, double risk, double risk_of_full_gc)
{
    bool eaten = sim->traits.young_eats_reserve;
    double young_share = young_bytes / sim->max_bytes;
    double full_gcs = risk_of_full_gc * young_share * (eaten ? EATEN_FULL_GCS : SPARED_FULL_GCS);
    double young_gcs = risk * young_share * (eaten ? EATEN_YOUNG_GCS : SPARED_YOUNG_GCS);
    double full_ms = simulation_full_gc_ms(sim, sim->max_bytes, simulation_live_bytes(sim));
    simulation_count(sim, TALLY_ROOM_FULL_GCS, full_gcs);
    simulation_count(sim, TALLY_FULL_MS, full_gcs * full_ms);
    simulation_count(sim, TALLY_YOUNG_GCS, young_gcs);
    simulation_count(sim, TALLY_YOUNG_MS, young_gcs * sim->costs->young_ms[WORK_PAUSE]);
}

static void collect_young(struct heap_simulation *sim, struct g1 *g1, bool starts_cycle)
{
    double eden = sim->young.eden_bytes, young = eden + sim->young.survivor_bytes, taken = used_bytes(sim, g1) + eden;
    double survivor_room =
        whole_regions(g1, (g1->eden_bytes + sim->young.survivor_bytes) / sim->flags[HEAP_SURVIVOR_RATIO]);
    double old_before = sim->old_bytes + g1->humongous_bytes, running_ms = simulation_now_ms(sim) - g1->last_gc_ms;
    learn(sim, g1);

    struct scavenge gc = young_collect(&sim->young, survivor_room);
    young_adjust_threshold(&sim->young, survivor_room * sim->flags[HEAP_TARGET_SURVIVOR_PCT] / 100,
                           sim->flags[HEAP_MAX_TENURING]);
    double old_copied = advance_cycle(sim, g1), copied = gc.survived_bytes + gc.promoted_bytes + old_copied;
    double ms = simulation_scavenged(sim, gc, old_copied);
    commit(sim, g1, larger(g1->committed_bytes, taken + copied));
    double humongous = g1->humongous_bytes + sim->large_bytes;
    g1->humongous_bytes = smaller(humongous, sim->phase->large_live_bytes);
    sim->large_bytes = 0;
    double needed = copied - (1 - RISKY_OLD_SHARE) * old_copied, free = sim->max_bytes - taken;
    double risk = failure_risk(g1, needed, free);
    if (risk > 0)
        count_failures(sim, young, risk, failure_risk(g1, needed, free + humongous - g1->humongous_bytes));
    if (used_bytes(sim, g1) + g1->region_bytes > sim->max_bytes) {
        collect_all(sim, g1, TALLY_ROOM_FULL_GCS);
        return;
    }
    if (running_ms > 0 && old_copied == 0)
        add_sample(&g1->old_bytes_per_ms, larger(sim->old_bytes + g1->humongous_bytes - old_before, 0) / running_ms);
    g1->last_gc_ms = simulation_now_ms(sim);
    grow_for_pauses(sim, g1, ms / (ms + running_ms));

    if (starts_cycle) {
        simulation_count(sim, TALLY_CYCLES, 1);
        start_cycle(sim, g1);
    } else if (g1->cycle == CYCLE_NONE && below_threshold_bytes(sim, g1) < 0) {
        g1->cycle = CYCLE_WANTED;
    }
    size_eden(sim, g1);
}

static void act(struct heap_simulation *sim, void *state)
{
    struct g1 *g1 = state;
    if (g1->due == DUE_REMARK) {
        remark(sim, g1);
        return;
    }
    bool for_humongous = g1->due == DUE_HUMONGOUS_CYCLE, starts_cycle = for_humongous || g1->cycle == CYCLE_WANTED;
    collect_young(sim, g1, starts_cycle);
    /* If freeing humongous objects was enough, the cycle is called off. */
    bool undone = for_humongous && sim->traits.undoes_cycles && below_threshold_bytes(sim, g1) > 0;
    if (undone && g1->cycle == CYCLE_MARKING)
        g1->cycle = CYCLE_NONE;
    simulation_count(sim, TALLY_OLD_COLLECTIONS, starts_cycle && !undone);
}

static void request(struct heap_simulation *sim, void *state, enum request request)
{
    struct g1 *g1 = state;
    if (request == REQUEST_FULL_GC)
        collect_all(sim, g1, TALLY_REQUESTED_FULL_GCS);
    else if (g1->cycle != CYCLE_MARKING)
        collect_young(sim, g1, true);
}

/* Eden shrinks as old fills, so no stretch stands for more promotion than this share of the heap. */
static const double STEADY_SHARE = 0.15;

static double repeats(const struct heap_simulation *sim, const void *state, double promoted_bytes, double ms)
{
    const struct g1 *g1 = state;
    double room = STEADY_SHARE * g1->committed_bytes;
    if (g1->slow_pauses > 0)
        return 0;
    if (g1->cycle == CYCLE_MARKING)
        return smaller(smaller(room, (sim->max_bytes - used_bytes(sim, g1)) / 2) / promoted_bytes,
                       (g1->marking_end_ms - simulation_now_ms(sim)) / ms);
    return g1->cycle == CYCLE_NONE ? smaller(below_threshold_bytes(sim, g1), room) / promoted_bytes : 0;
}

/* A few regions are never filled. Humongous objects need neighbouring ones, and waste the rest of their last. */
static struct estimate capacity_bytes(const struct heap_demand *demand, const struct heap_settings *settings)
{
    double heap = heap_settings_max_bytes(settings), usual = heap - 2 * heap_settings_region_bytes(settings);
    return estimate_of(usual, 0.95 * usual - smaller(demand->large_peak_bytes, 0.1 * heap), (usual + heap) / 2);
}

const struct heap_policy g1_policy = { sizeof(struct g1), start, room_bytes, act, request, repeats, capacity_bytes };

#include "model/heap/simulation.h"

#include "model/heap/collectors/collector.h"
#include "model/heap/costs.h"

/* A stretch of young GCs is taken to stand for those that follow once it is this long. */
enum { STEADY_STEPS = 8 };

/* A phase that has not repeated itself after this many steps is taken to go on as it has so far. */
enum { MOST_PHASE_STEPS = 600 };

/* Large objects are mostly arrays of numbers, which move for about this share of what small objects cost. */
static const double LARGE_COST_SHARE = 0.1;

static const struct heap_policy *policy_of(enum collector collector)
{
    static const struct heap_policy *const policies[COLLECTOR_COUNT] = {
        [COLLECTOR_SERIAL] = &serial_policy,  [COLLECTOR_PARALLEL] = &parallel_policy,     [COLLECTOR_G1] = &g1_policy,
        [COLLECTOR_ZGC] = &concurrent_policy, [COLLECTOR_SHENANDOAH] = &concurrent_policy,
    };
    return policies[collector];
}

bool heap_has_policy(enum collector collector)
{
    return policy_of(collector) != NULL;
}

struct estimate heap_capacity_bytes(const struct heap_demand *demand, const struct heap_settings *settings)
{
    double heap = heap_settings_max_bytes(settings);
    const struct heap_policy *policy = policy_of(settings->kind.collector);
    /* Without a policy, only a larger heap with the same young size is known to hold as much. */
    if (policy == NULL)
        return estimate_of(heap, (heap - larger(settings->given[HEAP_MAX_NEW_SIZE], heap / 3)) / 2, heap);
    return isnan(heap) ? estimate_unknown() : policy->capacity_bytes(demand, settings);
}

static double phase_start_bytes(const struct heap_phase *phase)
{
    return phase->end_bytes - phase->allocated_bytes;
}

double simulation_large_share(const struct heap_simulation *sim)
{
    bool stays_large = sim->has_humongous || !(sim->reading.lifetimes->mean_bytes[LIFE_LARGE] > 0);
    return stays_large ? sim->phase->large_bytes / sim->phase->allocated_bytes : 0;
}

static double live_at_end_of(const struct heap_phase *phase, double shift)
{
    struct estimate live = phase->live_bytes;
    return live.value + shift * (shift > 0 ? live.high - live.value : live.value - live.low);
}

double simulation_live_bytes(const struct heap_simulation *sim)
{
    const struct heap_phase *phase = sim->phase;
    double to = live_at_end_of(phase, sim->reading.live_shift);
    double from = phase > sim->demand->phases ? live_at_end_of(phase - 1, sim->reading.live_shift)
                  : sim->demand->starts_warm  ? to
                                              : 0;
    double live = from + (to - from) * (sim->clock_bytes - phase_start_bytes(phase)) / phase->allocated_bytes;
    return smaller(live, sim->reading.most_live_bytes);
}

double simulation_scavenged(struct heap_simulation *sim, struct scavenge gc, double old_copied_bytes)
{
    sim->old_bytes += gc.promoted_bytes;
    sim->fresh_bytes += gc.promoted_bytes;
    simulation_count(sim, TALLY_SURVIVED_BYTES, gc.survived_bytes);
    simulation_count(sim, TALLY_PROMOTED_BYTES, gc.promoted_bytes);
    double work[YOUNG_WORK_COUNT], copied_bytes = gc.survived_bytes + gc.promoted_bytes + old_copied_bytes;
    young_work_of((struct young_gc){ gc.eden_bytes, copied_bytes, sim->old_bytes + gc.survived_bytes },
                  &sim->touched_bytes, work);
    work[WORK_COPY] -= (1 - LARGE_COST_SHARE) * gc.large_bytes;
    double ms = young_work_ms(work, sim->costs->young_ms);
    simulation_count(sim, TALLY_YOUNG_GCS, 1);
    simulation_count(sim, TALLY_YOUNG_MS, ms);
    sim->outcome->young_max_ms = larger(sim->outcome->young_max_ms, ms);
    return ms;
}

double simulation_full_gc_ms(const struct heap_simulation *sim, double before_bytes, double live_bytes)
{
    const struct heap_costs *costs = sim->costs;
    double cheap_bytes =
        costs->full_is_measured ? 0 : (1 - LARGE_COST_SHARE) * smaller(sim->phase->large_live_bytes, live_bytes);
    return costs->full_ms + costs->full_ms_per_byte * (costs_full_work_bytes(before_bytes, live_bytes) - cheap_bytes);
}

double simulation_full_gc(struct heap_simulation *sim, enum heap_tally why, double room_bytes)
{
    double before = sim->old_bytes + sim->large_bytes + sim->young.eden_bytes + sim->young.survivor_bytes;
    double lingering = sim->demand->lingering.full_share * (sim->fresh_bytes + before - sim->old_bytes);
    sim->old_bytes = smaller(simulation_live_bytes(sim) + lingering, FULLEST_SHARE * room_bytes);
    sim->large_bytes = sim->fresh_bytes = 0;
    young_empty(&sim->young);

    double ms = simulation_full_gc_ms(sim, before, sim->old_bytes);
    simulation_count(sim, why, 1);
    simulation_count(sim, TALLY_OLD_COLLECTIONS, why != TALLY_REQUESTED_FULL_GCS);
    simulation_count(sim, TALLY_FULL_MS, ms);
    sim->outcome->full_max_ms = larger(sim->outcome->full_max_ms, ms);
    return ms;
}

/* Within the present phase. */
static void allocate(struct heap_simulation *sim, double bytes)
{
    const struct lifetimes *lifetimes = sim->reading.lifetimes;
    const double *usual = lifetimes->shares[sim->phase - sim->demand->phases];
    double scale = sim->reading.load_scale, large = simulation_large_share(sim) * bytes;
    const double shares[LIFETIME_COUNT] = { [LIFE_SHORT] = scale * usual[LIFE_SHORT],
                                            [LIFE_LONG] = scale * usual[LIFE_LONG],
                                            [LIFE_LARGE] = sim->has_humongous ? 0 : scale * usual[LIFE_LARGE],
                                            [LIFE_LASTING] = usual[LIFE_LASTING] };
    young_allocate(&sim->young, lifetimes, shares, bytes);
    sim->young.eden_bytes += bytes - large;
    sim->large_bytes += large;
    sim->clock_bytes += bytes;
    simulation_count(sim, TALLY_RUNNING_MS, sim->phase->running_ms * bytes / sim->phase->allocated_bytes);
}

/* A phase's requests of each kind are evenly spaced, and the last comes at its end. `done` counts those that have
 * been made. Gives the place of the next one, or INFINITY. */
static double next_request_bytes(const struct heap_phase *phase, const double done[REQUEST_COUNT], enum request *next)
{
    double nearest = INFINITY;
    for (enum request request = 0; request < REQUEST_COUNT; request++) {
        double count = phase->requests[request];
        if (done[request] >= count)
            continue;
        double at = phase->end_bytes - phase->allocated_bytes * (count - done[request] - 1) / count;
        if (at < nearest) {
            nearest = at;
            *next = request;
        }
    }
    return nearest;
}

/* A long phase repeats itself at three scales: from one young GC to the next, from one collection of old to the next,
 * and from one requested collection to the next. Once such a stretch has been played, its repeats are only counted. */
enum scale { SCALE_YOUNG, SCALE_OLD, SCALE_REQUEST, SCALE_COUNT };

/* Where a stretch began. */
struct mark {
    bool is_set;
    unsigned step;
    double clock_bytes, old_bytes, now_ms, tallies[TALLY_COUNT], requests[REQUEST_COUNT];
};

struct play {
    struct heap_simulation sim;
    const struct heap_policy *policy;
    void *state;
    unsigned step;
    double requests[REQUEST_COUNT]; /* made in this phase */
    struct mark marks[SCALE_COUNT];
};

static void set_mark(struct play *play, enum scale scale)
{
    struct mark *mark = &play->marks[scale];
    *mark = (struct mark){ true,  play->step, play->sim.clock_bytes, play->sim.old_bytes, simulation_now_ms(&play->sim),
                           { 0 }, { 0 } };
    memcpy(mark->tallies, play->sim.outcome->tallies, sizeof mark->tallies);
    memcpy(mark->requests, play->requests, sizeof mark->requests);
}

static void count_again(struct play *play, const struct mark *mark, double times)
{
    double *tallies = play->sim.outcome->tallies;
    play->sim.clock_bytes += times * (play->sim.clock_bytes - mark->clock_bytes);
    for (enum heap_tally tally = 0; tally < TALLY_COUNT; tally++)
        tallies[tally] += times * (tallies[tally] - mark->tallies[tally]);
    for (enum request request = 0; request < REQUEST_COUNT; request++)
        play->requests[request] += times * (play->requests[request] - mark->requests[request]);
}

/* Counts the stretch since the mark as often as it fits before `until_bytes`, and starts a new one. */
static void repeat(struct play *play, enum scale scale, double until_bytes)
{
    struct heap_simulation *sim = &play->sim;
    const struct mark *mark = &play->marks[scale];
    double length = sim->clock_bytes - mark->clock_bytes, promoted = sim->old_bytes - mark->old_bytes;
    double times = mark->is_set && length > 0 ? floor((until_bytes - sim->clock_bytes) / length) : 0;
    /* Young GCs repeat only if nothing happened to old between them. */
    const double *tallies = sim->outcome->tallies;
    if (scale == SCALE_YOUNG && (promoted + KB < tallies[TALLY_PROMOTED_BYTES] - mark->tallies[TALLY_PROMOTED_BYTES] ||
                                 tallies[TALLY_CYCLE_PAUSE_MS] > mark->tallies[TALLY_CYCLE_PAUSE_MS]))
        times = 0;
    if (scale == SCALE_YOUNG && times > 0)
        times = smaller(times, floor(play->policy->repeats(sim, play->state, larger(promoted, 1),
                                                           simulation_now_ms(sim) - mark->now_ms)));
    if (times > 0) {
        sim->old_bytes += scale == SCALE_YOUNG ? times * promoted : 0;
        sim->fresh_bytes += scale == SCALE_YOUNG ? times * promoted : 0;
        count_again(play, mark, times);
    }
    set_mark(play, scale);
}

/* Requests of one kind repeat from one to the next, up to the next of another kind. */
static void repeat_requests(struct play *play, enum request request)
{
    struct mark *mark = &play->marks[SCALE_REQUEST];
    double others[REQUEST_COUNT];
    for (enum request kind = 0; kind < REQUEST_COUNT; kind++) {
        others[kind] = kind == request ? INFINITY : play->requests[kind];
        mark->is_set &= kind == request ? mark->requests[kind] > 0 : play->requests[kind] == mark->requests[kind];
    }
    repeat(play, SCALE_REQUEST,
           smaller(next_request_bytes(play->sim.phase, others, &request), play->sim.phase->end_bytes));
}

static void play_phase(struct play *play)
{
    struct heap_simulation *sim = &play->sim;
    const struct heap_phase *phase = sim->phase;
    const double *tallies = sim->outcome->tallies;
    memset(play->requests, 0, sizeof play->requests);
    set_mark(play, SCALE_YOUNG);
    const struct mark start = play->marks[SCALE_YOUNG];
    /* A phase begins with eden part full, and a stretch must begin at a collection. */
    for (enum scale scale = 0; scale < SCALE_COUNT; scale++)
        play->marks[scale].is_set = false;

    for (unsigned end = play->step + MOST_PHASE_STEPS; play->step < end; play->step++) {
        enum request request = REQUEST_COUNT;
        double until = smaller(next_request_bytes(phase, play->requests, &request), phase->end_bytes);
        double room = larger(play->policy->room_bytes(sim, play->state), 0),
               old_collections = tallies[TALLY_OLD_COLLECTIONS];
        bool acts = room < until - sim->clock_bytes;
        allocate(sim, acts ? room : larger(until - sim->clock_bytes, 0));
        if (acts) {
            play->policy->act(sim, play->state);
            if (tallies[TALLY_OLD_COLLECTIONS] > old_collections) {
                repeat(play, SCALE_OLD, until);
                set_mark(play, SCALE_YOUNG);
            } else if (!play->marks[SCALE_YOUNG].is_set || play->step >= play->marks[SCALE_YOUNG].step + STEADY_STEPS) {
                repeat(play, SCALE_YOUNG, until);
            }
        } else if (request != REQUEST_COUNT) {
            play->policy->request(sim, play->state, request);
            play->requests[request]++;
            repeat_requests(play, request);
            play->marks[SCALE_OLD].is_set = false;
            set_mark(play, SCALE_YOUNG);
        } else {
            return;
        }
    }
    count_again(play, &start, (phase->end_bytes - sim->clock_bytes) / larger(sim->clock_bytes - start.clock_bytes, 1));
    sim->clock_bytes = phase->end_bytes;
}

void heap_simulate(const struct heap_demand *demand, const struct heap_costs *costs,
                   const struct heap_settings *settings, struct heap_reading reading, struct heap_outcome *outcome)
{
    *outcome = (struct heap_outcome){ .eden_bytes = NAN, .old_bytes = NAN };
    struct play play = { .sim = { .demand = demand,
                                  .costs = costs,
                                  .settings = settings,
                                  .traits = traits_of(settings->kind),
                                  .reading = reading,
                                  .outcome = outcome,
                                  .max_bytes = heap_settings_max_bytes(settings),
                                  .initial_bytes = heap_settings_initial_bytes(settings),
                                  .phase = demand->phases,
                                  .old_bytes = demand->start_bytes },
                         .policy = policy_of(settings->kind.collector) };
    for (enum heap_flag flag = 0; flag < HEAP_FLAG_COUNT; flag++)
        play.sim.flags[flag] = heap_setting(settings, flag);
    young_empty(&play.sim.young);
    play.state = alloc_zeroed(1, play.policy->state_size);
    play.policy->start(&play.sim, play.state);
    for (size_t i = 0; i < demand->phase_count; i++) {
        double before = outcome->tallies[TALLY_OLD_COLLECTIONS];
        play.sim.phase = &demand->phases[i];
        play_phase(&play);
        outcome->old_collections[i] = outcome->tallies[TALLY_OLD_COLLECTIONS] - before;
    }
    free(play.state);
}

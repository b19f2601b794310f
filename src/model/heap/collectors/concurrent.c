/* ZGC and Shenandoah: a cycle starts when the free memory would just last through it, and frees nothing until it ends.
 * If the memory runs out first, ZGC makes threads wait and Shenandoah finishes the cycle in a pause. */
#include "model/heap/collectors/collector.h"

struct habits {
    double usable_share;                          /* of the heap: the rest is kept for moving objects to */
    double poll_ms;                               /* it decides so often whether to start a cycle */
    double headroom_share;                        /* of the heap: a cycle starts with at least this much free */
    double spike_factor;                          /* on what it expects to be allocated during a cycle */
    double pacing_factor;                         /* it slows threads down by up to this much before it gives up */
    double first_cycles, first_share, first_step; /* its first cycles start as use passes these shares of the heap */
};

/* Fitted on the benchmark's tuning programs. */
static const double ZGC_SPIKE = 1.6, SHENANDOAH_SPIKE = 1.5, SHENANDOAH_PACING = 4, POLL_WAIT_SHARE = 0.7;

static struct habits habits_of(struct jvm_kind kind)
{
    if (kind.collector == COLLECTOR_ZGC)
        return (struct habits){ 0.97, kind.generational ? 10 : 100, 0.05, ZGC_SPIKE, 1, 3, 0.1, 0.1 };
    return (struct habits){ 0.95, 1, 0.1, SHENANDOAH_SPIKE, SHENANDOAH_PACING, 5, 0.3, 0 };
}

/* ZGC also collects when that costs under 2% of the time and a tenth of the heap has been allocated. */
static const double PROACTIVE_WAIT_CYCLES = 49, PROACTIVE_SHARE = 0.1;

struct concurrent {
    struct habits habits;
    bool running, is_minor;
    double started, start_bytes; /* cycles so far, and what was allocated when the last one began or ended */
    double length_ms, wanted_bytes;
};

static void start(struct heap_simulation *sim, void *state)
{
    struct concurrent *cycle = state;
    cycle->habits = habits_of(sim->settings->kind);
    cycle->started = sim->demand->starts_warm ? cycle->habits.first_cycles : 0;
    sim->old_bytes = sim->demand->starts_warm ? simulation_live_bytes(sim) : 0;
}

static double allocated_bytes(const struct heap_simulation *sim)
{
    return sim->young.eden_bytes + sim->large_bytes;
}

static double free_bytes(const struct heap_simulation *sim, const struct concurrent *cycle)
{
    return cycle->habits.usable_share * sim->max_bytes - sim->old_bytes - allocated_bytes(sim);
}

/* Some cycle meets a burst of this many times the usual rate. Fitted on the benchmark's tuning programs. */
static const double BURST_RATE_SCALE = 1.2;

/* Cycles overlap, so the log ties allocation to its time only roughly. The phases on either side even that out. */
static double bytes_per_ms(const struct heap_simulation *sim)
{
    const struct heap_phase *first = sim->demand->phases, *last = first + sim->demand->phase_count - 1;
    double bytes = 0, ms = 1e-3;
    for (const struct heap_phase *phase = sim->phase - (sim->phase > first); phase <= last && phase <= sim->phase + 1;
         phase++) {
        bytes += phase->allocated_bytes;
        ms += phase->running_ms;
    }
    return BURST_RATE_SCALE * sim->reading.load_scale * sim->demand->cycle_rate_scale * bytes / ms;
}

/* Where no log shows a minor cycle, it takes this share of a whole one. Measured on the benchmark's tuning programs. */
static const double MINOR_CYCLE_SHARE = 0.3;

static double length_ms(const struct heap_simulation *sim, bool is_minor)
{
    double whole = sim->costs->cycle_ms + sim->costs->cycle_ms_per_byte * simulation_live_bytes(sim);
    return is_minor ? smaller(either(sim->costs->minor_cycle_ms, MINOR_CYCLE_SHARE * whole), whole) : whole;
}

static bool next_is_minor(const struct heap_simulation *sim, const struct concurrent *cycle)
{
    return sim->settings->kind.generational && cycle->started >= cycle->habits.first_cycles;
}

/* The allocation until the collector would want a cycle. */
static double wait_bytes(const struct heap_simulation *sim, const struct concurrent *cycle)
{
    const struct habits *habits = &cycle->habits;
    double rate = bytes_per_ms(sim), during = rate * length_ms(sim, next_is_minor(sim, cycle));
    double room =
        free_bytes(sim, cycle) - larger(habits->spike_factor * during, habits->headroom_share * sim->max_bytes);
    if (cycle->started < habits->first_cycles) {
        double share = habits->first_share + habits->first_step * cycle->started;
        return smaller(room, share * sim->max_bytes - sim->old_bytes - allocated_bytes(sim));
    }
    if (sim->settings->kind.collector != COLLECTOR_ZGC)
        return room;
    double proactive = larger(PROACTIVE_WAIT_CYCLES * rate * length_ms(sim, false), PROACTIVE_SHARE * sim->max_bytes);
    return smaller(room, proactive - allocated_bytes(sim));
}

static double room_bytes(struct heap_simulation *sim, void *state)
{
    const struct concurrent *cycle = state;
    double since = allocated_bytes(sim) - cycle->start_bytes;
    double room = cycle->running ? cycle->wanted_bytes - since
                                 : larger(wait_bytes(sim, cycle),
                                          POLL_WAIT_SHARE * cycle->habits.poll_ms * bytes_per_ms(sim) - since);
    return smaller(room, free_bytes(sim, cycle));
}

static void begin_cycle(struct heap_simulation *sim, struct concurrent *cycle, bool is_minor)
{
    cycle->running = true;
    cycle->started++;
    cycle->start_bytes = allocated_bytes(sim);
    cycle->length_ms = length_ms(sim, is_minor);
    cycle->wanted_bytes = larger(bytes_per_ms(sim) * cycle->length_ms, 1);
    simulation_count(sim, TALLY_CYCLES, 1);
    simulation_count(sim, TALLY_YOUNG_GCS, is_minor);
    sim->outcome->young_max_ms = sim->costs->cycle_pause_ms;
    simulation_count(sim, TALLY_CYCLE_PAUSE_MS, sim->costs->cycle_pause_ms);
}

/* What was allocated during the cycle stays until the next. */
static void end_cycle(struct heap_simulation *sim, struct concurrent *cycle)
{
    double during = allocated_bytes(sim) - cycle->start_bytes, room = cycle->habits.usable_share * sim->max_bytes;
    double left_ms = cycle->length_ms * (1 - during * cycle->habits.pacing_factor / cycle->wanted_bytes);
    if (left_ms > 1e-6 * cycle->length_ms && sim->settings->kind.collector == COLLECTOR_ZGC) {
        simulation_count(sim, TALLY_STALLS, 1);
        simulation_count(sim, TALLY_STALL_MS, left_ms);
    } else if (left_ms > 1e-6 * cycle->length_ms) {
        simulation_count(sim, TALLY_DEGENERATED_GCS, 1);
        simulation_count(sim, TALLY_FULL_MS, left_ms);
        sim->outcome->full_max_ms = larger(sim->outcome->full_max_ms, left_ms);
    }
    double live = simulation_live_bytes(sim);
    live += left_garbage_share(sim->settings->kind.collector) * larger(sim->max_bytes - live, 0);
    sim->old_bytes = smaller(smaller(live, sim->old_bytes + cycle->start_bytes), 0.95 * room - during);
    young_empty(&sim->young);
    sim->large_bytes = cycle->start_bytes = during;
    cycle->running = false;
    simulation_count(sim, TALLY_OLD_COLLECTIONS, 1);
}

static void act(struct heap_simulation *sim, void *state)
{
    struct concurrent *cycle = state;
    if (cycle->running)
        end_cycle(sim, cycle);
    else
        begin_cycle(sim, cycle, next_is_minor(sim, cycle));
}

static void request(struct heap_simulation *sim, void *state, enum request request)
{
    struct concurrent *cycle = state;
    if (request == REQUEST_FULL_GC && sim->settings->kind.collector != COLLECTOR_ZGC) {
        simulation_full_gc(sim, TALLY_REQUESTED_FULL_GCS, sim->max_bytes);
        cycle->running = false;
    } else if (cycle->running) {
        simulation_count(sim, TALLY_CYCLES, 1);
        simulation_count(sim, TALLY_CYCLE_PAUSE_MS, sim->costs->cycle_pause_ms);
    } else {
        begin_cycle(sim, cycle, false);
    }
}

static double repeats(const struct heap_simulation *sim, const void *state, double promoted_bytes, double ms)
{
    (void)sim, (void)state, (void)promoted_bytes, (void)ms;
    return 0;
}

/* ZGC gives up once a whole cycle has not freed a page for a thread that waits, which happens well before it is full.
 * */
static struct estimate capacity_bytes(const struct heap_demand *demand, const struct heap_settings *settings)
{
    double heap = heap_settings_max_bytes(settings), sure = settings->kind.collector == COLLECTOR_ZGC ? 0.6 : 0.85;
    return estimate_of(0.9 * heap, sure * heap - smaller(demand->large_peak_bytes, 0.1 * heap) - 2 * MB, 0.95 * heap);
}

const struct heap_policy concurrent_policy = {
    sizeof(struct concurrent), start, room_bytes, act, request, repeats, capacity_bytes
};

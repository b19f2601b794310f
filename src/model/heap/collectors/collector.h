/* What the simulation shares with the policy of each collector. Private to the heap model. */
#ifndef GCWHY_MODEL_HEAP_COLLECTORS_COLLECTOR_H
#define GCWHY_MODEL_HEAP_COLLECTORS_COLLECTOR_H

#include "jvm/traits.h"
#include "model/heap/collectors/young.h"
#include "model/heap/simulation.h"

struct heap_simulation {
    const struct heap_demand *demand;
    const struct heap_costs *costs;
    const struct heap_settings *settings;
    double flags[HEAP_FLAG_COUNT]; /* with the defaults filled in */
    struct traits traits;
    struct heap_reading reading;
    struct heap_outcome *outcome;
    double max_bytes, initial_bytes;
    bool has_humongous; /* set by the policy: large objects bypass eden */

    const struct heap_phase *phase;
    double clock_bytes;
    struct young young;
    double old_bytes;     /* in use, garbage included */
    double touched_bytes; /* the most that old and the survivor space have held */
    double fresh_bytes;   /* promoted since the last Full GC, or since marking last began */
    double large_bytes;   /* allocated outside eden since the last collection */
};

/* A policy is asked in turn how much can be allocated before it must act, and then to act. */
struct heap_policy {
    size_t state_size;
    void (*start)(struct heap_simulation *sim, void *state);
    double (*room_bytes)(struct heap_simulation *sim, void *state);
    void (*act)(struct heap_simulation *sim, void *state);
    void (*request)(struct heap_simulation *sim, void *state, enum request request);
    /* How often a stretch of young GCs that promoted so much in so long can repeat before anything changes. */
    double (*repeats)(const struct heap_simulation *sim, const void *state, double promoted_bytes, double ms);
    struct estimate (*capacity_bytes)(const struct heap_demand *demand, const struct heap_settings *settings);
};

extern const struct heap_policy serial_policy, parallel_policy, g1_policy, concurrent_policy;

static inline void simulation_count(struct heap_simulation *sim, enum heap_tally tally, double amount)
{
    sim->outcome->tallies[tally] += amount;
}

static inline double simulation_paused_ms(const struct heap_simulation *sim)
{
    const double *tallies = sim->outcome->tallies;
    return tallies[TALLY_YOUNG_MS] + tallies[TALLY_FULL_MS] + tallies[TALLY_CYCLE_PAUSE_MS];
}

static inline double simulation_now_ms(const struct heap_simulation *sim)
{
    return sim->outcome->tallies[TALLY_RUNNING_MS] + sim->outcome->tallies[TALLY_STALL_MS] + simulation_paused_ms(sim);
}

/* The share of the present allocation that bypasses eden. */
double simulation_large_share(const struct heap_simulation *sim);

/* The live set now, as the reading has it. */
double simulation_live_bytes(const struct heap_simulation *sim);

/* Counts a young pause, adds what it promoted to old, and gives its length. A mixed one copies old objects too. */
double simulation_scavenged(struct heap_simulation *sim, struct scavenge gc, double old_copied_bytes);

/* The length of a Full GC that takes the heap from the one size to the other. */
double simulation_full_gc_ms(const struct heap_simulation *sim, double before_bytes, double live_bytes);

/* A live set that does not fit is cut down to this share of the room, so that the simulation can go on. */
static const double FULLEST_SHARE = 0.98;

/* Runs a Full GC, which moves all that is live to old, and gives its length. `room_bytes` is the most that fits. */
double simulation_full_gc(struct heap_simulation *sim, enum heap_tally why, double room_bytes);

/* Shared by Serial and Parallel, whose generations are two spaces. */
struct split_sizes {
    double young_initial_bytes, young_max_bytes, old_initial_bytes, old_max_bytes;
};

struct split_sizes split_sizes_of(const struct heap_settings *settings);

#endif

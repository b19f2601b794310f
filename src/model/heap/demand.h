/* What the application asked of the heap, apart from how the JVM answered: the input of a simulation.
 *
 * Its clock is the bytes allocated, since that is what brings collections on. It has a fixed size, however long the
 * run. */
#ifndef GCWHY_MODEL_HEAP_DEMAND_H
#define GCWHY_MODEL_HEAP_DEMAND_H

#include "base/estimate.h"
#include "base/stats.h"
#include "jvm/settings.h"
#include "model/heap/lingering.h"
#include "model/heap/young_cost.h"

/* Collections that something other than the heap asked for. */
enum request {
    REQUEST_METASPACE,
    REQUEST_CODE_CACHE, /* like metaspace's, a cycle where the collector has cycles */
    REQUEST_FULL_GC,    /* System.gc() and tools */
    REQUEST_CYCLE,      /* timers, and System.gc() where that is concurrent */
    REQUEST_COUNT
};

/* Sums over the young GCs that showed what survived. */
struct survival {
    double gcs, eden_bytes;
    double aged_bytes;                     /* in the survivor space before them */
    double survived_bytes, promoted_bytes; /* copied to the survivor space, and to old */
    double loaded_bytes;                   /* those promoted, each times the share of its eden that was promoted */
    double first_age_bytes;                /* from the age table; NAN without one */
};

/* A stretch of the run: one collection's in a short log, and many's in a long one. */
struct heap_phase {
    double end_bytes; /* on the allocation clock */
    int64_t end_ns;
    double allocated_bytes;
    double large_bytes; /* those of them that went straight to old or to humongous regions */
    double running_ms;  /* the application's own time: without pauses and stalls */
    double requests[REQUEST_COUNT];
    struct survival survival;
    double points;              /* collections in it that measured the live set */
    struct estimate live_bytes; /* `high` holds for all of it */
    double large_live_bytes;    /* humongous objects that its last collection kept */
};

/* What collections cost on the run's machine. */
struct heap_costs {
    double young_ms[YOUNG_WORK_COUNT];        /* for each unit of a young pause's work */
    double full_ms, full_ms_per_byte;         /* of a Full GC: fixed, and for each live byte */
    double cycle_ms, cycle_ms_per_byte;       /* the length of a concurrent cycle: fixed, and for each live byte */
    double minor_cycle_ms;                    /* of generational ZGC or Shenandoah */
    double cycle_pause_ms;                    /* the pauses that belong to one cycle */
    double workers;                           /* threads that a parallel pause has */
    bool full_is_measured, cycle_is_measured; /* otherwise they are worked out from the young GCs' */
};

/* What a run adds up to, real or simulated. */
enum heap_tally {
    TALLY_YOUNG_GCS,
    TALLY_CYCLES,
    TALLY_ROOM_FULL_GCS, /* for lack of room */
    TALLY_GROWTH_FULL_GCS,
    TALLY_REQUESTED_FULL_GCS,
    TALLY_DEGENERATED_GCS,
    TALLY_STALLS,
    TALLY_YOUNG_MS,
    TALLY_FULL_MS,
    TALLY_CYCLE_PAUSE_MS,
    TALLY_STALL_MS,
    TALLY_PACED_MS, /* for which Shenandoah slowed threads; it is part of the running time */
    TALLY_RUNNING_MS,
    TALLY_SURVIVED_BYTES,
    TALLY_PROMOTED_BYTES,
    TALLY_OLD_COLLECTIONS, /* Full GCs and cycles that the heap asked for */
    TALLY_COUNT
};

/* A cycle of ZGC or Shenandoah passes over regions that hold little garbage, and the more so the more room it has. What
 * it leaves is about this share of the heap beyond the live set. Fitted on the benchmark's tuning programs. */
static inline double left_garbage_share(enum collector collector)
{
    return collector == COLLECTOR_ZGC ? 0.14 : 0.04;
}

/* G1's old takes this many regions more than its objects fill: for the JDK's archived objects, and for those that are
 * being copied to. Fitted on the benchmark's tuning programs. */
static const double IDLE_REGIONS = 2.5;

/* To save moving live objects, a Full GC leaves dead ones in up to this share of old (MarkSweepDeadRatio), or of each
 * region that it keeps. */
static const double DEAD_WOOD_SHARE = 0.05;

/* Serial leaves all of that in three Full GCs of four (MarkSweepAlwaysCompactCount). */
static inline double serial_dead_wood_bytes(double old_capacity_bytes)
{
    return 0.75 * DEAD_WOOD_SHARE * old_capacity_bytes;
}

enum heap_ending { ENDS_WELL, ENDS_WITH_FULL_HEAP, ENDS_IN_ERROR };

enum { MOST_PHASES = 64 };

struct heap_demand {
    struct heap_phase phases[MOST_PHASES];
    size_t phase_count;
    struct heap_costs costs;
    double seen[TALLY_COUNT]; /* in the same stretches of the log, to hold a simulation against */

    /* Where the input starts in mid-run. */
    bool starts_warm;
    double start_bytes, start_committed_bytes; /* in use and committed */

    struct estimate live_peak_bytes;
    double kept_peak_bytes; /* its lower bound, if no more garbage lingered than the best guess */
    struct lingering lingering;
    double live_samples, live_points;    /* collections that bound the live set from above, and that measured it */
    double measured_peak_bytes;          /* the most that one of the latter left */
    double uncollected_bytes, end_bytes; /* allocated after the last collection, and in use with that */
    double young_max_ms;
    double young_before_bytes;   /* the heap in use as young GCs began, summed over them */
    double cycle_rate_scale;     /* the allocation rate during a concurrent cycle, over the mean rate */
    double committed_peak_bytes; /* with both survivors */
    double large_peak_bytes;     /* the most that went straight to old between two collections */
    double survival_spread;      /* how far what one young GC copies is from the one before, as a share of it */
    double dead_region_share;    /* of what G1's cycles freed in old: in regions that held nothing live */
    bool shows_survivors, shows_ages;
    enum heap_ending ending; /* with any but the first, the demand may be cut short */
};

static inline double heap_demand_bytes(const struct heap_demand *demand)
{
    return demand->phase_count > 0 ? demand->phases[demand->phase_count - 1].end_bytes : 0;
}

/* Of all allocation, what went straight to old or to humongous regions. */
double heap_demand_large_share(const struct heap_demand *demand);

struct replay;

/* Reads the run's window. `settings` are those that it ran with. */
void heap_demand_recover(const struct replay *replay, const struct heap_settings *settings, struct heap_demand *demand);

#endif

/* A run under other settings: the heap's and metaspace's simulations together, with ranges. */
#ifndef GCWHY_MODEL_WHATIF_PREDICT_H
#define GCWHY_MODEL_WHATIF_PREDICT_H

#include "model/heap/fate.h"
#include "model/replay.h"
#include "model/whatif/metaspace.h"

/* All that the models read of a JVM's flags. Copy it freely. */
struct settings {
    struct heap_settings heap;
    double metaspace[METASPACE_FLAG_COUNT]; /* NAN leaves a flag to the JVM */
};

/* Sets a flag by its name in struct jvm_flag; NAN takes it away. False if no model reads that flag. */
bool settings_set(struct settings *settings, const char *name, double value);

/* The metrics that a prediction has. */
#define PREDICTED_METRICS(X)                                          \
    X(METADATA_GC_COUNT, metadata_gc_count)                           \
    X(METADATA_PAUSE_TOTAL_MS, metadata_pause_total_ms)               \
    X(METASPACE_COMMITTED_PEAK_BYTES, metaspace_committed_peak_bytes) \
    X(YOUNG_GC_COUNT, young_gc_count)                                 \
    X(CONCURRENT_CYCLE_COUNT, concurrent_cycle_count)                 \
    X(FULL_GC_COUNT, full_gc_count)                                   \
    X(HEAP_FULL_GC_COUNT, heap_full_gc_count)                         \
    X(GROWTH_FULL_GC_COUNT, growth_full_gc_count)                     \
    X(DEGENERATED_GC_COUNT, degenerated_gc_count)                     \
    X(STALL_COUNT, stall_count)                                       \
    X(PAUSE_TOTAL_MS, pause_total_ms)                                 \
    X(PAUSE_MAX_MS, pause_max_ms)                                     \
    X(PAUSE_TIME_PCT, pause_time_pct)                                 \
    X(THROUGHPUT_PCT, throughput_pct)

enum figure {
#define X(id, metric) FIGURE_##id,
    PREDICTED_METRICS(X)
#undef X
        PREDICTED_FIGURE_COUNT,
    FIRST_HEAP_FIGURE = FIGURE_YOUNG_GC_COUNT
};

/* Why the heap's figures, or its size, are unknown. */
enum heap_obstacle {
    HEAP_OBSTACLE_NONE,
    HEAP_OBSTACLE_COLLECTOR,       /* it is unknown, or has no policy here */
    HEAP_OBSTACLE_OTHER_COLLECTOR, /* the log does not show what the other one would depend on */
    HEAP_OBSTACLE_SAMPLES,         /* jstat does not show single collections */
    HEAP_OBSTACLE_NO_SIZES,
    HEAP_OBSTACLE_NO_TIMES,
    HEAP_OBSTACLE_LOSSES, /* much of the log is missing */
    HEAP_OBSTACLE_TOO_SHORT,
    HEAP_OBSTACLE_NO_MEMORY, /* the input does not show the memory that the heap is a percentage of */
    HEAP_OBSTACLE_DIES,      /* the JVM would not start, or not live */
    HEAP_OBSTACLE_MAY_DIE,   /* it is more likely to die than to live */
    HEAP_OBSTACLE_DIED,      /* the run ran out of heap, so its demand is cut short */
    HEAP_OBSTACLE_MISFIT,    /* the simulation does not reproduce the run itself */
    HEAP_OBSTACLE_LEAK,      /* this and the rest only for a size */
    HEAP_OBSTACLE_METASPACE_DIED,
    HEAP_OBSTACLE_LIMIT, /* no heap that lives fits the memory */
};

struct prediction {
    struct estimate figures[PREDICTED_FIGURE_COUNT]; /* over the run's window; unknown where there is no prediction */
    enum whatif_outcome outcome;                     /* heap and metaspace together */
    enum heap_obstacle obstacle;
    struct heap_fate fate;
    double heap_bytes;            /* -Xmx under these settings */
    double eden_bytes, old_bytes; /* eden at the end, and old's maximum where it has one */
    double full_ms;               /* in Full GCs for lack of room */
    double stall_ms;              /* for which the application would wait, or Shenandoah slow it down */
};

/* The Full GCs, degenerated GCs and stalls for lack of room. */
struct estimate prediction_shortages(const struct prediction *prediction);

/* A run's demand, ready to be played. */
struct simulator {
    const struct replay *replay; /* borrowed */
    struct heap_model heap;
    bool is_fitted;
    enum heap_obstacle obstacle;                    /* to any simulation of the heap */
    struct estimate actual[PREDICTED_FIGURE_COUNT]; /* the run's metrics, which the caller fills in */
};

/* It takes a pass over the steps. `memory_bytes` is the container's limit, or NAN. Release it with free(). */
struct simulator *simulator_new(const struct replay *replay, double memory_bytes);

/* The settings that the run had: from its flags, and where those are silent from its sizes. Every question
 * starts from these, so the first call fits the model: most runs of a fleet are never asked one. */
struct settings simulator_settings(const struct simulator *simulator);

/* Why these settings cannot be simulated. */
enum heap_obstacle simulator_obstacle(const struct simulator *simulator, const struct heap_settings *settings);

/* The run's own settings give its own figures. */
struct prediction simulator_predict(const struct simulator *simulator, const struct settings *settings);

/* The same, with metaspace's part in full. The caller frees that. */
struct prediction simulator_explain(const struct simulator *simulator, const struct settings *settings,
                                    struct metaspace_whatif *metaspace);

/* A search over heaps works out metaspace's collections once, and then plays the heap alone, in a time that does not
 * depend on the length of the run. Without `ranges` it is three times as fast, and the bounds are too narrow. */
void simulator_demand(const struct simulator *simulator, const struct settings *settings, struct heap_demand *demand);
struct prediction simulator_predict_heap(const struct simulator *simulator, const struct heap_demand *demand,
                                         const struct heap_settings *settings, bool ranges);

#endif

/* Searches over settings: the heap that a run needs, and the cheapest cure among some flags. */
#ifndef GCWHY_MODEL_WHATIF_SEARCH_H
#define GCWHY_MODEL_WHATIF_SEARCH_H

#include "model/whatif/predict.h"

/* The memory of a JVM beside its heap. src/rules/memory.yaml defines the three. */
struct footprint {
    double heap_overhead; /* the collector's tables, as a share of the heap */
    double metaspace_bytes, native_bytes;
};

/* The container limit that a heap needs. */
static inline double footprint_bytes(const struct footprint *footprint, double heap_bytes)
{
    return heap_bytes * (1 + footprint->heap_overhead) + footprint->metaspace_bytes + footprint->native_bytes;
}

/* In real programs pause time falls steeply up to about this many times the live set. A tight run hides part of that
 * fall from the simulation, so a heap goes that far without a predicted gain. */
static const double STEEP_LIVE_SETS = 4;

struct search_options {
    struct footprint footprint;
    double memory_limit_bytes; /* no heap is chosen whose footprint is above it; NAN for no limit */
    bool leaks;                /* the heap is still growing, so no size holds */
    /* NULL asks for no Full GC and no stall for lack of room, at the knee of the curve. */
    bool (*meets_goal)(const struct prediction *prediction, void *context);
    void *context;
};

enum size_role { SIZE_LEAST = 1 << 0, SIZE_RECOMMENDED = 1 << 1, SIZE_ROOMY = 1 << 2, SIZE_TODAY = 1 << 3 };

struct size_point {
    double heap_bytes, memory_bytes;
    unsigned roles; /* enum size_role; 0 for a point that only draws the curve */
    struct prediction prediction;
};

enum { MOST_SIZE_POINTS = 16 };

struct size {
    enum heap_obstacle declined;     /* with any but HEAP_OBSTACLE_NONE, the sizes are NAN and there are no points */
    double heap_bytes, memory_bytes; /* recommended */
    double today_heap_bytes, today_memory_bytes;
    bool meets_goal, today_meets_goal;
    bool is_capped;                             /* by the memory limit */
    bool drops_young_size;                      /* the flags that fix it are to go */
    bool raises_reserve;                        /* G1's, to that in `settings` */
    struct estimate live_bytes;                 /* at its peak */
    struct settings settings;                   /* recommended */
    struct size_point points[MOST_SIZE_POINTS]; /* by rising heap; only from size_add_curve() */
    size_t point_count;
};

/* The least heap that meets the goal, with -Xms equal to it, a fixed young size taken away unless it is better, and a
 * larger reserve for G1 if that saves memory. `base` has all the other settings. */
void size_find(const struct simulator *simulator, const struct search_options *options, const struct settings *base,
               struct size *size);
void size_add_curve(const struct simulator *simulator, const struct search_options *options, struct size *size);

/* That search alone, under a demand from simulator_demand(); NAN if no heap fits. It changes `settings` only by raising
 * G1's reserve, and only if it may. */
double size_knee_bytes(const struct simulator *simulator, const struct search_options *options,
                       const struct heap_demand *demand, struct settings *settings, bool may_raise_reserve);

/* The sizes that searches try, four to each doubling: 64M, 80M, 96M, 112M, 128M, 160M, ... */
double size_rung_bytes(int rung);
int size_rung_from(double bytes);

/* Sets -Xmx, and with it an -Xms that was equal to it or would be above it. */
void settings_resize(struct settings *settings, double heap_bytes);

/* A flag that a rule names as a possible cure. */
enum lever_kind {
    LEVER_REMOVE, /* take it away */
    LEVER_CHOOSE, /* the search picks a value: MaxHeapSize, InitialHeapSize, Xmn, NewRatio, SurvivorRatio,
                     MaxTenuringThreshold, MaxGCPauseMillis, InitiatingHeapOccupancyPercent, G1ReservePercent,
                     G1HeapRegionSize */
};

struct lever {
    const char *name; /* as in struct jvm_flag */
    enum lever_kind kind;
    bool pulled;  /* set by the search: it is part of the cure */
    double value; /* set by the search for LEVER_CHOOSE */
};

/* Tries removals first, then values that cost no memory, then a larger heap, and keeps a lever only if its predicted
 * gain is not negligible. `settings` holds what is already decided, and gets the cure. False, pulling nothing, if the
 * run cannot be simulated, or if no lever helped and the model could not judge them all. */
bool search_cure(const struct simulator *simulator, const struct search_options *options, struct lever *levers,
                 size_t lever_count, struct settings *settings);

#endif

/* A run's heap, ready to be played under any settings: its demand, the readings of it that the log allows, and the
 * simulation's error on the settings that the run really had. docs/whatif.md describes the method. */
#ifndef GCWHY_MODEL_HEAP_MODEL_H
#define GCWHY_MODEL_HEAP_MODEL_H

#include "model/heap/simulation.h"

enum { READING_BEST, READING_LIGHT, READING_HEAVY, READING_COUNT };

struct heap_model {
    struct heap_settings settings; /* that the run had */
    struct heap_demand demand;
    double live_shift; /* of the best reading */
    struct lifetimes lifetimes[READING_COUNT];
    struct heap_outcome replayed[READING_COUNT]; /* under `settings` */
};

/* Fits the lifetimes to the model's demand, and replays its settings. Where the flags are not known, it sets the
 * pause goal or young size that the collections call for. */
void heap_model_fit(struct heap_model *model, bool flags_are_open);

/* The factor by which objects grow under these settings, as they do where references are no longer compressed. */
struct estimate heap_object_growth(const struct heap_model *model, const struct heap_settings *settings);

struct heap_forecast {
    struct estimate tallies[TALLY_COUNT];
    struct estimate pause_ms;
    struct estimate young_max_ms, full_max_ms;
    struct heap_outcome best;
};

/* `demand` is the model's, or a copy with other requests. Without `ranges` it takes a third of the time, and the bounds
 * are those of the best reading alone. */
void heap_model_predict(const struct heap_model *model, const struct heap_demand *demand,
                        const struct heap_settings *settings, bool ranges, struct heap_forecast *forecast);

#endif

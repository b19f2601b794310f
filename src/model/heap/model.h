/* A run's heap, ready to be played under any settings: its demand, the readings of it that the log allows, and the
 * simulation's error on the settings that the run really had. docs/model.md describes the method. */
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

struct heap_reading heap_model_reading(const struct heap_model *model, int which);

/* The logarithm of the run's number of collections over a simulation's. */
double heap_model_count_error(const struct heap_model *model, const struct heap_outcome *outcome);

/* The Full GCs, degenerated GCs and stalls for lack of room. */
double heap_shortages(const double tallies[TALLY_COUNT]);

#endif

/* How long objects live, in bytes allocated.
 *
 * A young GC copies what is still live of the latest allocation, so a log shows that amount for the edens that the JVM
 * happened to use, and for no other. We take objects to be of a few kinds, each of which dies at a steady rate, and
 * choose how many there are of each in every phase so that the logged collections come out as they did. */
#ifndef GCWHY_MODEL_HEAP_LIFETIMES_H
#define GCWHY_MODEL_HEAP_LIFETIMES_H

#include "model/heap/demand.h"

enum lifetime {
    LIFE_SHORT,
    LIFE_LONG,
    LIFE_LARGE,   /* G1's humongous objects, which other collectors put in eden */
    LIFE_LASTING, /* what makes the live set grow */
    LIFETIME_COUNT
};

struct lifetimes {
    double mean_bytes[LIFE_LASTING];            /* the mean life of each kind that dies */
    double shares[MOST_PHASES][LIFETIME_COUNT]; /* of each phase's allocation; the rest dies at once */
    double misfit;                              /* how badly this explains the log; 0 is perfectly */
};

/* The shares that reproduce the log's young GCs, if passing objects live for about so long. */
void lifetimes_fit(const struct heap_demand *demand, double life_bytes, struct lifetimes *lifetimes);

/* The mean eden of the young GCs that showed what survived. */
double lifetimes_usual_eden_bytes(const struct heap_demand *demand);

#endif

/* The objects in a simulated young generation, by kind and age. Every generational collector treats them alike. */
#ifndef GCWHY_MODEL_HEAP_COLLECTORS_YOUNG_H
#define GCWHY_MODEL_HEAP_COLLECTORS_YOUNG_H

#include "base/unknown.h"
#include "model/heap/lifetimes.h"
#include "timeline/run.h"

struct young {
    double eden_bytes;                  /* allocated since the last collection */
    double fresh_bytes[LIFETIME_COUNT]; /* what is live of that */
    double aged_bytes[OLDEST_AGE + 1]
                     [LIFETIME_COUNT]; /* in the survivor space by age, as the last collection left them */
    double still_live[LIFETIME_COUNT]; /* the share of those that has not died since */
    double survivor_bytes;             /* their sum */
    int ages;                          /* that hold anything */
    int threshold;                     /* objects of this age are promoted */
};

struct scavenge {
    double eden_bytes, survived_bytes, promoted_bytes;
    double large_bytes; /* of the last two: in objects of LIFE_LARGE */
    bool overflowed;    /* the survivor space */
};

void young_empty(struct young *young);

/* Ages the objects by so much allocation, of which `shares` are of each kind. */
void young_allocate(struct young *young, const struct lifetimes *lifetimes, const double shares[LIFETIME_COUNT],
                    double bytes);

/* What is live in eden. */
double young_fresh_bytes(const struct young *young);

/* Copies what is live to a survivor space of this size, and promotes what is too old or does not fit. */
struct scavenge young_collect(struct young *young, double survivor_capacity_bytes);

/* The threshold of Serial and G1: the first age up to which the survivors exceed the desired size. */
void young_adjust_threshold(struct young *young, double desired_bytes, double max_threshold);

#endif

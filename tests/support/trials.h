/* Tries properties on every fixture, with random choices from a fixed seed. Set GCWHY_SEED for other choices, and
 * GCWHY_TRIALS for more of them. */
#ifndef GCWHY_TESTS_TRIALS_H
#define GCWHY_TESTS_TRIALS_H

#include "support/timelines.h"

struct trial {
    const char *name;
    struct span text;
    const struct run *whole;
    unsigned short random[3];
};

struct property {
    const char *name;
    void (*check)(struct trial *trial);
};

size_t random_below(struct trial *trial, size_t limit);

/* Each property of each fixture is a test of its own, so that one failure hides no other. Returns the exit status. */
int try_every_fixture(const struct property *properties, size_t count, unsigned trials);

#endif

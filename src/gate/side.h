/* All the JVMs of one execution of a test, pooled as they pass so that no run needs to be kept. */
#ifndef GCWHY_GATE_SIDE_H
#define GCWHY_GATE_SIDE_H

#include "gate/profile.h"

/* A zeroed one is empty. */
struct side {
    const char *name;      /* as the user gave it, made printable */
    struct profile pooled; /* totals are added up over the runs; of anything else the worst counts */
    size_t exited_count;   /* runs that end with the JVM's exit summary */
};

/* Copies what it keeps of the run. */
void side_add(struct side *side, const struct profile *run);

/* Names the pool, once all runs are in it. */
void side_finish(struct side *side);

#endif

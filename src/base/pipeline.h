/* Work that is done on several threads and finished in order, so that results never depend on the number of threads. */
#ifndef GCWHY_BASE_PIPELINE_H
#define GCWHY_BASE_PIPELINE_H

#include <stdbool.h>
#include <stddef.h>

/* Each item passes through the three steps in one of pipeline_slots() slots, which the caller provides and which are
 * used again and again. `index` counts the items from 0. */
struct pipeline {
    /* One at a time, in order: fills the slot, or returns false when nothing is left. */
    bool (*begin)(void *context, size_t slot, size_t index);
    /* Side by side. */
    void (*work)(void *context, size_t slot);
    /* One at a time, in order, for every item that was begun. After it returns false no more are begun. */
    bool (*finish)(void *context, size_t slot);
    void *context;
    unsigned jobs; /* threads to use at most, the calling one included */
};

size_t pipeline_slots(unsigned jobs);

/* Threads start only once there is a second item. */
void pipeline_run(const struct pipeline *pipeline);

struct task {
    void (*run)(void *context);
    void *context;
};

/* Runs two tasks, side by side if there is more than one job. */
void pipeline_both(struct task first, struct task second, unsigned jobs);

/* The number of processors that this process may use. */
unsigned pipeline_processors(void);

#endif

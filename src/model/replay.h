/* A run with everything that the model makes of it. */
#ifndef GCWHY_MODEL_REPLAY_H
#define GCWHY_MODEL_REPLAY_H

#include "model/full_gc/full_gc.h"
#include "model/heap/replay.h"
#include "model/metaspace/metaspace.h"

struct replay {
    const struct run *run; /* borrowed */
    struct metaspace_replay metaspace;
    struct heap_replay heap;
    struct full_gc_replay full_gcs;
};

void replay_run(const struct run *run, struct replay *replay);
void replay_free(struct replay *replay);

#endif

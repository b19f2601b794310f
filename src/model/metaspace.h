/* The metaspace threshold of a run, replayed through HotSpot's policy. */
#ifndef GCWHY_MODEL_METASPACE_H
#define GCWHY_MODEL_METASPACE_H

#include "timeline/run.h"

struct metaspace_replay {
    int placeholder;
};

void metaspace_replay(const struct run *run, struct metaspace_replay *replay);
void metaspace_replay_free(struct metaspace_replay *replay);

#endif

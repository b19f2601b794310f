#include "model/metaspace.h"

void metaspace_replay(const struct run *run, struct metaspace_replay *replay)
{
    (void)run, (void)replay;
}

void metaspace_replay_free(struct metaspace_replay *replay)
{
    (void)replay;
}

#include "model/replay.h"

void replay_run(const struct run *run, struct replay *replay)
{
    *replay = (struct replay){ .run = run };
    metaspace_replay(run, &replay->metaspace);
}

void replay_free(struct replay *replay)
{
    metaspace_replay_free(&replay->metaspace);
}

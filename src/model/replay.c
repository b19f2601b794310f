#include "model/replay.h"

#include "model/full_gc/judge.h"

void replay_run(const struct run *run, struct replay *replay)
{
    *replay = (struct replay){ .run = run };
    metaspace_replay(run, &replay->metaspace);

    const struct generations unknown = { NAN, NAN, NAN, NAN, NAN, NAN };
    struct heap_tracker tracker = heap_tracker_start(run, &replay->heap);
    struct judge judge = judge_start(&tracker, &replay->metaspace, &replay->full_gcs);
    for (size_t i = 0; i < run->window.end_event; i++) {
        const struct event *event = &run->events.items[i];
        struct generations sizes = event->detail != 0 ? heap_generations(run, event) : unknown;
        judge_add(&judge, event, &sizes);
        heap_tracker_add(&tracker, event, &sizes);
    }
    heap_tracker_finish(&tracker);
}

void replay_free(struct replay *replay)
{
    metaspace_replay_free(&replay->metaspace);
    full_gc_replay_free(&replay->full_gcs);
}

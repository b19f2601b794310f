#include "base/pipeline.h"

#include <pthread.h>
#include <sched.h>
#include <unistd.h>

#include "base/array.h"

struct progress {
    const struct pipeline *pipeline;
    size_t slots;

    pthread_mutex_t begin_lock; /* guards the next three */
    size_t begun;
    bool exhausted;
    ARRAY(pthread_t) threads;

    pthread_mutex_t finish_lock; /* guards the rest */
    pthread_cond_t slot_freed;
    size_t finished;
    bool finishing, stopped;
    bool *worked;
};

static void *work_until_exhausted(void *argument);

/* The locks are held for less time than it takes to fall asleep and wake up. */
static void lock_soon(pthread_mutex_t *lock)
{
    enum { TRIES = 4000 };
    for (int i = 0; i < TRIES; i++) {
        if (pthread_mutex_trylock(lock) == 0)
            return;
    }
    pthread_mutex_lock(lock);
}

static void start_threads(struct progress *progress)
{
    /* A thread that cannot start costs only speed. */
    for (unsigned i = 1; i < progress->pipeline->jobs; i++) {
        pthread_t thread;
        if (pthread_create(&thread, NULL, work_until_exhausted, progress) == 0)
            *array_push(&progress->threads) = thread;
    }
}

static bool wait_for_slot(struct progress *progress)
{
    lock_soon(&progress->finish_lock);
    while (progress->begun - progress->finished >= progress->slots)
        pthread_cond_wait(&progress->slot_freed, &progress->finish_lock);
    bool stopped = progress->stopped;
    pthread_mutex_unlock(&progress->finish_lock);
    return !stopped;
}

static bool begin_next(struct progress *progress, size_t *slot)
{
    const struct pipeline *pipeline = progress->pipeline;
    lock_soon(&progress->begin_lock);
    *slot = progress->begun % progress->slots;
    bool begun =
        !progress->exhausted && wait_for_slot(progress) && pipeline->begin(pipeline->context, *slot, progress->begun);
    if (!begun)
        progress->exhausted = true;
    else if (++progress->begun == 2)
        start_threads(progress);
    pthread_mutex_unlock(&progress->begin_lock);
    return begun;
}

/* No thread waits for its turn: whichever finds the oldest item ready finishes it, and all that are ready after it. */
static void finish_ready(struct progress *progress, size_t worked_slot)
{
    lock_soon(&progress->finish_lock);
    progress->worked[worked_slot] = true;
    while (!progress->finishing && progress->worked[progress->finished % progress->slots]) {
        size_t slot = progress->finished % progress->slots;
        progress->finishing = true;
        pthread_mutex_unlock(&progress->finish_lock);
        bool go_on = progress->pipeline->finish(progress->pipeline->context, slot);
        lock_soon(&progress->finish_lock);
        progress->stopped |= !go_on;
        progress->finishing = progress->worked[slot] = false;
        progress->finished++;
        pthread_cond_signal(&progress->slot_freed);
    }
    pthread_mutex_unlock(&progress->finish_lock);
}

static void *work_until_exhausted(void *argument)
{
    struct progress *progress = argument;
    for (size_t slot; begin_next(progress, &slot);) {
        progress->pipeline->work(progress->pipeline->context, slot);
        finish_ready(progress, slot);
    }
    return NULL;
}

size_t pipeline_slots(unsigned jobs)
{
    return jobs > 1 ? 2 * (size_t)jobs : 1;
}

void pipeline_run(const struct pipeline *pipeline)
{
    struct progress progress = { .pipeline = pipeline,
                                 .slots = pipeline_slots(pipeline->jobs),
                                 .begin_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .finish_lock = PTHREAD_MUTEX_INITIALIZER,
                                 .slot_freed = PTHREAD_COND_INITIALIZER };
    progress.worked = alloc_zeroed(progress.slots, sizeof *progress.worked);
    work_until_exhausted(&progress);
    array_each (thread, &progress.threads)
        pthread_join(*thread, NULL);
    array_free(&progress.threads);
    free(progress.worked);
}

static void *run_task(void *argument)
{
    const struct task *task = argument;
    task->run(task->context);
    return NULL;
}

void pipeline_both(struct task first, struct task second, unsigned jobs)
{
    pthread_t thread;
    bool shared = jobs > 1 && pthread_create(&thread, NULL, run_task, &second) == 0;
    run_task(&first);
    if (shared)
        pthread_join(thread, NULL);
    else
        run_task(&second);
}

unsigned pipeline_processors(void)
{
#ifdef HAVE_SCHED_GETAFFINITY
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (unsigned)CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (unsigned)online : 1;
}

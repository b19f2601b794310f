/* Whether a JVM's live objects fit its heap. This goes by bounds alone, and never by a simulation's best guess. */
#ifndef GCWHY_MODEL_HEAP_FATE_H
#define GCWHY_MODEL_HEAP_FATE_H

#include "model/heap/forecast.h"

enum heap_grounds {
    HEAP_LIVE_UNKNOWN,
    HEAP_TOO_CLOSE,
    HEAP_KEPT_EXCEEDS,        /* it lives only if much of what collections kept was lingering garbage */
    HEAP_DIED_WITH_LESS_ROOM, /* the run ran out of heap, so it does not show how much it needed */
    HEAP_EXCEEDS_MEMORY,      /* it would grow past the machine or container, and the process be killed if it fills */
    HEAP_NO_ROOM_LOST,        /* this and the next survive */
    HEAP_LIVE_FITS,
    HEAP_LIVE_EXCEEDS, /* this and the rest die */
    HEAP_DIED_WITH_AS_MUCH,
    HEAP_REFUSED,
};

struct heap_fate {
    enum heap_grounds grounds;
    struct estimate live_bytes;     /* at its peak, as far as it can be relied on */
    double kept_bytes;              /* its lower bound, if no more garbage lingered than the best guess */
    struct estimate capacity_bytes; /* the live data that the heap holds */
};

struct heap_fate heap_fate_of(const struct heap_model *model, const struct heap_settings *settings);

static inline bool heap_survives(enum heap_grounds grounds)
{
    return grounds == HEAP_NO_ROOM_LOST || grounds == HEAP_LIVE_FITS;
}

static inline bool heap_dies(enum heap_grounds grounds)
{
    return grounds >= HEAP_LIVE_EXCEEDS;
}

#endif

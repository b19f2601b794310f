/* The heap settings that a run had: from its flags, and where those are silent from the sizes in its log. */
#ifndef GCWHY_MODEL_HEAP_FLAGS_H
#define GCWHY_MODEL_HEAP_FLAGS_H

#include "jvm/settings.h"
#include "model/heap/replay.h"

/* `memory_bytes` is the container's limit, or NAN. Where nothing gives -Xmx, it is the most that was committed. */
struct heap_settings heap_settings_of(const struct run *run, const struct heap_replay *replay, double memory_bytes);

#endif

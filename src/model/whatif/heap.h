/* The young and Full GCs that a Serial or Parallel run would have had with other heap sizes. */
#ifndef GCWHY_MODEL_WHATIF_HEAP_H
#define GCWHY_MODEL_WHATIF_HEAP_H

#include "model/replay.h"

/* A count over the run's window. Without an answer `predicted` is NAN and `why_not` says why; `low` and `high` are then
 * NAN too, unless the log still bounds the count. */
struct heap_prediction {
    double actual, predicted, low, high;
    const char *why_not; /* a static phrase in lower case, or NULL */
};

enum heap_outcome { HEAP_CANNOT_TELL, HEAP_SURVIVES, HEAP_DIES };

struct whatif_heap {
    struct heap_prediction young_gcs;
    struct heap_prediction full_gcs; /* all of them: those that the heap did not force are taken to stay as they were */
    enum heap_outcome outcome;       /* as far as the heap decides it */
    /* A space that the JVM resizes is as the run ended, and unknown (NAN) under the new flags. */
    double eden_before_bytes, eden_after_bytes, old_before_bytes, old_after_bytes;
};

/* Whether this is a flag that whatif_heap() reads, by its name in struct jvm_flag. */
bool whatif_heap_models(const char *flag_name);

/* `changes` holds only the flags that differ from the run's own. Those that it does not model are ignored. */
struct whatif_heap whatif_heap(const struct replay *replay, const struct jvm_flags *changes);

#endif

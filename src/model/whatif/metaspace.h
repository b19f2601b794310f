/* A run's metaspace under other flags. docs/whatif.md describes the method. */
#ifndef GCWHY_MODEL_WHATIF_METASPACE_H
#define GCWHY_MODEL_WHATIF_METASPACE_H

#include "model/metaspace/metaspace.h"

enum whatif_outcome { OUTCOME_CANNOT_TELL, OUTCOME_SURVIVES, OUTCOME_DIES };

/* "cannot-tell", "survives" or "dies". */
const char *whatif_outcome_id(enum whatif_outcome outcome);

/* From `time_ns` on the run's clock, the threshold would have been `threshold_bytes`. */
struct predicted_threshold {
    int64_t time_ns;
    double threshold_bytes;
    bool hit; /* a metadata GC led to it */
};

/* Figures are for the run's window, and unknown where they cannot be predicted. */
struct metaspace_whatif {
    const char *why_not; /* why there are no counts, or NULL; a clause in lower case */

    struct estimate actual_gc_count, gc_count;           /* metadata GCs */
    struct estimate actual_full_gc_count, full_gc_count; /* the Full GCs that metaspace asks for, last resorts too */
    struct estimate actual_pause_ms, pause_ms;           /* of all collections that metaspace asks for */
    struct estimate actual_peak_bytes, peak_bytes;       /* committed */

    enum whatif_outcome outcome; /* as far as metaspace goes, and for the work that the input shows */
    char outcome_reason[256];    /* a sentence */

    struct metaspace_policy policy;              /* the flags that would be in force */
    ARRAY(struct predicted_threshold) staircase; /* the first value, then each change or hit, for the whole run */
};

/* Whether a change to this flag is one that metaspace_whatif() answers. */
bool metaspace_whatif_models(const char *flag_name);

/* Predicts the run with `changes` laid over the flags in force, and looks only at the flags that it models. It takes
 * time in proportion to the collections that unloaded classes, actual and predicted, and not to the events. */
void metaspace_whatif(const struct run *run, const struct metaspace_replay *replay, const struct jvm_flags *changes,
                      struct metaspace_whatif *whatif);
void metaspace_whatif_free(struct metaspace_whatif *whatif);

#endif

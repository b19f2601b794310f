/* A run's metaspace under other flags. docs/model.md describes the method. */
#ifndef GCWHY_MODEL_WHATIF_METASPACE_H
#define GCWHY_MODEL_WHATIF_METASPACE_H

#include "model/metaspace/simulation.h"

enum whatif_outcome { OUTCOME_CANNOT_TELL, OUTCOME_SURVIVES, OUTCOME_DIES };

/* "cannot-tell", "survives" or "dies". */
const char *whatif_outcome_id(enum whatif_outcome outcome);

/* What decides an outcome. */
enum outcome_grounds {
    GROUNDS_LIVE_UNKNOWN,
    GROUNDS_PERMGEN, /* the JVM has no metaspace flags */
    GROUNDS_REFUSED,
    GROUNDS_DIED_WITH_LESS_ROOM, /* the run ran out of metaspace, under tighter limits than these */
    GROUNDS_DIED_WITH_AS_MUCH,
    GROUNDS_NO_ROOM_LOST,
    GROUNDS_PEAK_FITS,
    GROUNDS_LIVE_FITS,
    GROUNDS_LIVE_EXCEEDS,
    GROUNDS_STARTUP_EXCEEDS,    /* see `startup_bytes` in the demand */
    GROUNDS_MAY_BE_SOFTLY_HELD, /* what exceeds the limit may go when soft references are cleared */
    GROUNDS_TOO_CLOSE,
};

/* Figures are for the run's window, and unknown where they cannot be predicted. */
struct metaspace_whatif {
    struct estimate actual_gc_count, gc_count;           /* metadata GCs */
    struct estimate actual_full_gc_count, full_gc_count; /* the Full GCs that metaspace asks for, last resorts too */
    struct estimate actual_pause_ms, pause_ms;           /* of the metadata GCs */
    struct estimate actual_peak_bytes, peak_bytes;       /* committed */

    enum whatif_outcome outcome; /* as far as metaspace goes, and for the work that the input shows */
    enum outcome_grounds grounds;
    enum metaspace_refusal refusal;
    struct estimate live_bytes;  /* the most that was live at any time: bounds only */
    struct estimate limit_bytes; /* the committed size at which the cap or the class space is met: bounds only */
    double most_bytes;           /* the most that the run can have had committed */

    bool differs;               /* the flags are not those of the run */
    bool lacks_sizes, at_limit; /* either leaves the counts unknown, as the replay's obstacle does */
    bool lowers_size;           /* the JVM would lower the new MetaspaceSize to the cap */
    bool keeps_cap;             /* the run had a cap, which stays */
    bool cannot_step;           /* MetaspaceSize is at the cap, under a collector that answers a hit with a step */

    struct metaspace_policy policy; /* the flags that would be in force */
    predicted_staircase staircase;  /* the first value, then each change or hit, for the whole run */
};

/* Whether a change to this flag is one that metaspace_whatif() answers. */
bool metaspace_whatif_models(const char *flag_name);

/* Predicts the run under the flags `given`, where NAN is the default: start from a copy of the replay's. It takes
 * time in proportion to the collections that unloaded classes, actual and predicted, and not to the events. */
void metaspace_whatif(const struct run *run, const struct metaspace_replay *replay,
                      const double given[METASPACE_FLAG_COUNT], struct metaspace_whatif *whatif);

/* Likewise with other heap settings, whose collections unload classes too. `heap` may be NULL for the run's own. The
 * staircase tells the heap's simulation when metaspace would ask for a collection. */
void metaspace_whatif_beside(const struct run *run, const struct metaspace_replay *replay,
                             const double given[METASPACE_FLAG_COUNT], const struct heap_collections *heap,
                             struct metaspace_whatif *whatif);
void metaspace_whatif_free(struct metaspace_whatif *whatif);

#endif

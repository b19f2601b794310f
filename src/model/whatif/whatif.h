/* A question about other JVM flags as people ask it, and its answer. */
#ifndef GCWHY_MODEL_WHATIF_WHATIF_H
#define GCWHY_MODEL_WHATIF_WHATIF_H

#include "model/whatif/objection.h"
#include "model/whatif/search.h"

/* Whether either model reads a flag, by its name in struct jvm_flag. */
bool whatif_models(const char *flag_name);

struct settings whatif_settings(const struct simulator *simulator, const struct flag_changes *changes);

struct whatif {
    const struct simulator *simulator; /* borrowed, like the changes */
    const struct flag_changes *changes;
    struct settings settings;
    struct prediction prediction;
    struct metaspace_whatif metaspace;
    struct objection objection;

    string_list flags;        /* as written */
    string_list not_modelled; /* the flags, as written, that no model reads */
    bool may_decide;          /* one of those could change whether the JVM lives */
    bool changes_metaspace, changes_heap;
    double needed_heap_bytes; /* for a move to ZGC or Shenandoah; otherwise NAN */
};

static inline bool whatif_models_nothing(const struct whatif *whatif)
{
    return whatif->not_modelled.count > 0 && !whatif->changes_metaspace && !whatif->changes_heap;
}

void whatif_run(const struct simulator *simulator, const struct flag_changes *changes, struct whatif *whatif);
void whatif_free(struct whatif *whatif);

/* One flag at a series of values, with the other changes in force at each. */
struct sweep_point {
    double value;
    struct prediction prediction;
    bool is_actual; /* the JVM ran with this value */
};

struct sweep {
    const char *flag; /* "MaxHeapSize", or a flag of metaspace */
    bool of_heap, is_ratio;
    ARRAY(struct sweep_point) points;
};

void whatif_sweep(const struct whatif *whatif, const char *flag, struct sweep *sweep);

#endif

/* A run under other JVM flags: what the metaspace and heap models say, put together. */
#ifndef GCWHY_MODEL_WHATIF_WHATIF_H
#define GCWHY_MODEL_WHATIF_WHATIF_H

#include "model/whatif/heap.h"
#include "model/whatif/metaspace.h"

struct whatif_figure {
    struct estimate actual, predicted;
    const char *why_not; /* why the heap model has no prediction, as a clause; or NULL */
};

enum whatif_figure_id {
    WHATIF_METADATA_GCS,
    WHATIF_METADATA_PAUSE_MS,
    WHATIF_PEAK_BYTES,
    WHATIF_YOUNG_GCS,
    WHATIF_FULL_GCS,
    WHATIF_FIGURE_COUNT
};

struct whatif {
    const struct replay *replay; /* borrowed */
    struct whatif_figure figures[WHATIF_FIGURE_COUNT];
    enum whatif_outcome outcome;
    string_list flags;        /* as written */
    string_list not_modelled; /* the flags, as written, that no model reads */
    bool changes_metaspace, changes_heap;
    struct metaspace_whatif metaspace;
    struct whatif_heap heap;
};

static inline bool whatif_models_nothing(const struct whatif *whatif)
{
    return whatif->not_modelled.count > 0 && !whatif->changes_metaspace && !whatif->changes_heap;
}

/* Whether either model reads a flag, by its name in struct jvm_flag. */
bool whatif_models(const char *flag_name);

void whatif_run(const struct replay *replay, const struct jvm_flags *changes, struct whatif *whatif);
void whatif_free(struct whatif *whatif);

/* One metaspace flag at a series of values, with the other changes in force at each. */
struct sweep_point {
    double value;
    struct estimate gc_count, peak_bytes;
    enum whatif_outcome outcome;
    bool is_actual; /* the JVM ran with this value */
};

struct sweep {
    enum metaspace_flag flag;
    ARRAY(struct sweep_point) points;
};

void whatif_sweep(const struct replay *replay, const struct jvm_flags *changes, enum metaspace_flag flag,
                  struct sweep *sweep);

#endif

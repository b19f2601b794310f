/* What a gate or a comparison keeps of a run, whether it was analysed now or saved as JSON. */
#ifndef GCWHY_GATE_PROFILE_H
#define GCWHY_GATE_PROFILE_H

#include "expr/expr.h"
#include "rules/advice.h"

struct profile_finding {
    const char *id, *title, *message;
    enum severity severity;
    const size_t *evidence; /* indexes of metrics */
    size_t evidence_count;
};

/* Kinds of events that can lie behind a broken budget. */
enum culprit_kind {
    CULPRIT_PAUSE,
    CULPRIT_FULL_GC,
    CULPRIT_METADATA_GC,
    CULPRIT_EXPLICIT_GC,
    CULPRIT_STALL,
    CULPRIT_KIND_COUNT
};
enum { CULPRITS_KEPT = 3 };

/* Its strings are printable, and live in the arena that it was made in. */
struct profile {
    const char *name;
    size_t jvm_count; /* more than 1 if it is pooled */
    struct jvm_target target;
    bool generational;
    struct jvm_flags flags; /* empty for saved or pooled runs */
    bool flags_complete;
    double skipped_s; /* the start of the run that was left out; 0 for none */
    struct estimate metrics[METRIC_ID_COUNT];
    ARRAY(struct profile_finding) findings; /* symptoms too */
    phrase_list unevaluated_ids;
    struct culprit {
        double duration_ms;
        const char *words; /* "GC(12) Full (System.gc()) at 3.200 s: 45.0 ms"; NULL ends the list */
    } culprits[CULPRIT_KIND_COUNT][CULPRITS_KEPT]; /* the longest first */
};

/* All the JVMs of one execution of a test. A zeroed one is empty. */
struct side {
    const char *name; /* as the user gave it, made printable */
    ARRAY(struct profile *) runs;
    struct profile *pooled; /* set by side_pool() */
    struct arena arena;
};

/* Adds a profile in which everything is unknown. */
struct profile *side_add(struct side *side);

void side_add_run(struct side *side, const char *name, const struct replay *replay, const struct estimate *metrics,
                  const struct advice *advice);

/* Whether the start of a file is that of `gcwhy analyze --format json`. */
bool side_is_saved(struct span start);
bool side_add_saved(struct side *side, const char *path, struct error *err);

/* Totals are added up over the runs, of which there must be one; of anything else the worst counts. */
void side_pool(struct side *side);
void side_free(struct side *side);

/* Whether a metric grows with the work that is done. */
bool metric_is_total(size_t index);

struct facts facts_of_profile(const struct profile *profile);
const struct profile_finding *profile_finding(const struct profile *profile, const char *id);

/* Whether pauses may be missing from the input. */
bool profile_lost_pauses(const struct profile *profile);

/* A sentence on why the lack of a finding proves nothing, or NULL. */
const char *profile_why_findings_are_unsure(const struct profile *profile);

#endif

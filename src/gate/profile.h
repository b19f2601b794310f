/* What a gate or a comparison reads of a run, whether it was analysed now or saved as JSON. */
#ifndef GCWHY_GATE_PROFILE_H
#define GCWHY_GATE_PROFILE_H

#include "analysis/analysis.h"
#include "expr/expr.h"

struct profile_finding {
    const char *id, *title, *message;
    enum severity severity;
    const size_t *evidence; /* indexes of metrics */
    size_t evidence_count;
};

typedef ARRAY(struct profile_finding) finding_list;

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

struct culprit {
    double duration_ms;
    const char *words;    /* "GC(12) Full (System.gc()) at 3.200 s: 45.0 ms"; NULL ends a list */
    const char *run_name; /* set where runs are pooled */
};

/* Its strings are printable. They live in its arena, or are borrowed from the analysis that it was made from. */
struct profile {
    const char *name;
    size_t jvm_count; /* more than 1 if it is pooled, and 0 if the time range misses the run */
    struct jvm_target target;
    bool generational;
    struct jvm_flags flags; /* empty for saved or pooled runs */
    bool flags_complete;
    double skipped_s; /* the start of the run that was left out; 0 for none */
    struct estimate metrics[METRIC_ID_COUNT];
    finding_list findings; /* symptoms too */
    finding_list deaths;   /* the findings that the JVM died or gave up, over the whole run whatever the time range */
    phrase_list unevaluated_ids;
    struct culprit culprits[CULPRIT_KIND_COUNT][CULPRITS_KEPT]; /* the longest first */
    struct arena arena;
};

/* Starts a profile in which everything is unknown. */
void profile_init(struct profile *profile, const char *name);
void profile_free(struct profile *profile);

/* The first takes the deaths from an analysis of the whole run, and the second all else from one of the time range. */
void profile_take_deaths(struct profile *profile, const struct analysis *whole);
void profile_take_figures(struct profile *profile, const struct analysis *analysis);

/* Gets each run in turn, and may change it. Returning false, with *err set, stops the work. */
typedef bool profile_visitor(struct profile *run, void *context, struct error *err);

/* Whether the start of a file is that of `gcwhy analyze --format json`. */
bool profiles_are_saved(struct span start);
bool profiles_read_saved(const char *path, const char *name, profile_visitor *visit, void *context, struct error *err);

bool finding_is_death(const char *id, enum severity severity);

/* A copy whose strings and evidence are in the arena. */
struct profile_finding profile_finding_copy(struct profile_finding finding, struct arena *arena);

/* NULL if the list has no finding of that rule. */
struct profile_finding *finding_list_find(const finding_list *findings, const char *id);

struct facts facts_of_profile(const struct profile *profile);

/* Whether pauses may be missing from the input. */
bool profile_lost_pauses(const struct profile *profile);

/* A sentence on why the lack of a finding proves nothing, or NULL. */
const char *profile_why_findings_are_unsure(const struct profile *profile);

#endif

/* One thing that a gate judged, and why it came out as it did. */
#ifndef GCWHY_GATE_CHECK_H
#define GCWHY_GATE_CHECK_H

#include "gate/profile.h"

/* In the order in which one outweighs another. */
enum check_result { CHECK_SKIPPED, CHECK_PASSED, CHECK_UNKNOWN, CHECK_FAILED, CHECK_RESULT_COUNT };

enum check_kind { CHECK_OF_BUDGET, CHECK_OF_FINDINGS, CHECK_OF_BASELINE, CHECK_OF_INPUT };

/* "skipped", "passed", "unknown", "failed"; "budget", "findings", "baseline", "input". */
const char *check_result_id(enum check_result result);
const char *check_kind_id(enum check_kind kind);

/* Its strings are printable. */
struct check {
    const char *name; /* the expression, or a word such as "allocation" */
    enum check_kind kind;
    enum check_result result;
    const char *metric;                     /* that `value` is, or NULL */
    struct type type;                       /* of the next three */
    struct estimate value, limit, baseline; /* each unknown where it has no meaning */
    const char *reason;                     /* a sentence; never NULL unless it passed */
    phrase_list behind;                     /* for a failure, the collections and findings that bear on it */
};

typedef ARRAY(struct check) check_list;

/* Adds a check whose figures are unknown. */
struct check *check_add(check_list *checks, enum check_kind kind, const char *name);
void check_list_free(check_list *checks);

/* Adds to `behind` what the profile has on a metric. */
void check_blame(struct check *check, const struct profile *profile, size_t metric, struct arena *arena);
void check_blame_finding(struct check *check, const struct profile_finding *finding, struct arena *arena);

#endif

/* Many runs, each reduced to one line as it passes: their ranking, and their findings grouped. */
#ifndef GCWHY_ANALYSIS_FLEET_H
#define GCWHY_ANALYSIS_FLEET_H

#include "analysis/analysis.h"
#include "base/text.h"

/* What a run comes to, from the best to the worst. */
enum grade { GRADE_OK, GRADE_INFO, GRADE_UNCLEAR, GRADE_WARNING, GRADE_CRITICAL, GRADE_COUNT };

/* Unclear: nothing worse than advice was found, but the input does not even show the pause time. */
enum grade grade_of(const struct analysis *analysis);
enum grade grade_of_severity(enum severity severity);

struct fleet_run {
    size_t index; /* among the runs of the inputs, from 0 */
    char *name;
    struct jvm_facts jvm;
    enum grade grade;
    const char *first_finding; /* an id, borrowed from the rules; NULL if it has none */
    size_t finding_count;
    struct estimate span_s, pause_time_pct, pause_max_ms, full_gc_count;
    struct text report; /* the caller's own text about it, for the worst few only */
};

struct fleet_finding {
    const char *id, *title; /* borrowed from the rules */
    enum severity severity; /* the worst that it had */
    size_t run_count, last_run;
};

/* Start with `{ .report_count = N }`: the number of runs whose reports are kept. */
struct fleet {
    size_t report_count;
    ARRAY(struct fleet_run) runs;
    ARRAY(struct fleet_finding) groups;
    size_t count_by_grade[GRADE_COUNT];
    ARRAY(size_t) reported; /* until the fleet is ranked: indexes into `runs` */
};

/* Takes over the name. Returns the place for the run's report, valid until the next call, or NULL if it is not among
 * the worst so far. */
struct text *fleet_add(struct fleet *fleet, const struct analysis *analysis, char *name);

/* Sorts the runs by grade, then by the share of time paused; and the groups by severity, then by their runs. */
void fleet_rank(struct fleet *fleet);
void fleet_free(struct fleet *fleet);

#endif

/* Looking at the runs that inputs give, and at what the JVM of a fixture said about itself. */
#ifndef GCWHY_TESTS_TIMELINES_H
#define GCWHY_TESTS_TIMELINES_H

#include "support/support.h"

typedef ARRAY(struct run *) run_list;

/* Every run in a file or folder; none if it is refused. Release them with run_list_free(). */
run_list load_runs(const char *path, int64_t sample_interval_ns);
run_list load_runs_or_refusal(const char *path, int64_t sample_interval_ns, struct error *refusal);
void run_list_free(run_list *runs);

/* The one run in a text. */
struct run *run_of_text(const char *text);

/* The events of a kind: how many, and the one at an index among them, which must exist. */
size_t count_of_kind(const struct run *run, enum event_kind kind);
const struct event *event_of_kind(const struct run *run, enum event_kind kind, size_t index);

/* Fails, naming `what`, unless the runs have the same events, details and safepoints. */
void assert_same_timeline(const struct run *expected, const struct run *actual, const char *what);

/* The sum of the answers beside a fixture such as "jdk8-g1-basic.log" whose names are `prefix` followed by one of the
 * `suffixes`, which end with NULL. */
double sum_of_answers(const char *fixture, const char *prefix, const char *const *suffixes);

#define assert_amount(amount, expected) assert_near(amount_value(amount), expected, 0)

#endif

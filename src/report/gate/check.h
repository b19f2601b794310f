/* A gate's verdict, for people and for CI servers. */
#ifndef GCWHY_REPORT_GATE_CHECK_H
#define GCWHY_REPORT_GATE_CHECK_H

#include <jansson.h>

#include "gate/gate.h"
#include "report/text/terminal.h"

void report_check_text(struct terminal *terminal, const struct gate *gate);
void report_check_markdown(FILE *out, const struct gate *gate);
void report_check_json(FILE *out, const struct gate *gate);
void report_check_junit(FILE *out, const struct gate *gate);
void report_check_github(FILE *out, const struct gate *gate);

/* "FAILED: 2 of 9 checks failed". The caller frees it. */
char *check_verdict_words(const struct gate *gate);

/* "412 ms (limit 200 ms, baseline 180 ms). Up 129% on the baseline." The caller frees it. */
char *check_outcome_words(const struct check *check);

/* A new reference. */
json_t *json_of_check(const struct check *check);

#endif

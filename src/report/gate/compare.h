/* Two executions side by side. */
#ifndef GCWHY_REPORT_GATE_COMPARE_H
#define GCWHY_REPORT_GATE_COMPARE_H

#include "gate/comparison.h"
#include "report/text/terminal.h"

void report_compare_text(struct terminal *terminal, const struct comparison *comparison);
void report_compare_markdown(FILE *out, const struct comparison *comparison);
void report_compare_json(FILE *out, const struct comparison *comparison);

/* What the comparison comes to, with the worst news first. The caller frees the words. */
struct compare_verdict {
    const char *id; /* "critical", "unlike", "worse", "better" or "same" */
    enum style style;
    char *words;
};

struct compare_verdict compare_verdict(const struct comparison *comparison);

/* A sentence to show under the table. */
extern const char compare_legend[];

/* The rows, with a header. The caller frees the table. */
struct table compare_table(const struct comparison *comparison);

/* The findings that appeared, went and stayed. */
struct finding_group {
    const char *id, *title;
    const struct profile_finding *const *findings;
    size_t count;
};

enum { FINDING_GROUP_COUNT = 3 };
struct finding_group compare_finding_group(const struct comparison *comparison, size_t index);

#endif

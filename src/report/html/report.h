/* The one-file HTML report. Another page is html_begin_page(), its own markup, a section for each run, and
 * html_end_page(). */
#ifndef GCWHY_REPORT_HTML_REPORT_H
#define GCWHY_REPORT_HTML_REPORT_H

#include "report/html/html.h"
#include "report/words/summary.h"

/* Adds a run's section. `label`, which may be NULL, stands above its verdict: "Before". A run that is not `alone` on
 * its page gets lesser headings, and a share of the page's room for pauses. */
void html_add_run(struct text *out, const struct analysis *analysis, const char *label, bool alone);

/* Adds a banner; `message` may be NULL. A heading tag is "h1" to "h3". */
void html_add_verdict(struct text *out, const char *heading_tag, const struct verdict *verdict, const char *message);

/* Adds the incidents and the charts. A run with more pauses than `most_pauses` is thinned. */
void html_add_timeline(struct text *out, const struct analysis *analysis, const char *heading_tag, size_t most_pauses);

/* Adds the curve of `gcwhy size` under the summary's sentence on it; nothing if that is empty. */
void html_add_size(struct text *out, const struct analysis *analysis, const char *heading_tag, const char *sentence);

/* Adds the start of a finding's <article>, which the caller ends. */
void html_open_finding(struct text *out, enum severity severity, const char *title, const char *id,
                       const char *message);

/* Writes the sections that a fleet kept as its runs' reports. */
void html_write_runs(FILE *out, const struct fleet *fleet);

/* The whole page: the ranked fleet's overview, then the sections that were kept as its runs' reports. */
void html_report_fleet(FILE *out, const struct fleet *fleet, const string_list *failures);

#endif

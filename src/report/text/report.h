/* The report of `gcwhy analyze` for a terminal. */
#ifndef GCWHY_REPORT_TEXT_REPORT_H
#define GCWHY_REPORT_TEXT_REPORT_H

#include "analysis/fleet.h"
#include "report/text/terminal.h"

/* The report of one run, kept for later as it would appear on that terminal. */
void text_report_keep(const struct terminal *terminal, const struct analysis *analysis, struct text *kept);

/* The ranked fleet's overview, then the reports that were kept. */
void text_report_fleet(struct terminal *terminal, const struct fleet *fleet, size_t failed_inputs);

#endif

/* The page of `gcwhy compare`. */
#ifndef GCWHY_REPORT_HTML_COMPARE_H
#define GCWHY_REPORT_HTML_COMPARE_H

#include <stdio.h>

#include "analysis/fleet.h"
#include "gate/comparison.h"

/* The fleets are ranked, and their reports are sections from html_add_run(). A side of saved JSON has none. */
void html_report_compare(FILE *out, const struct comparison *comparison, const struct fleet *before,
                         const struct fleet *after);

#endif

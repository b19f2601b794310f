/* What the page's scripts know of a run. */
#ifndef GCWHY_REPORT_HTML_DATA_H
#define GCWHY_REPORT_HTML_DATA_H

#include "analysis/analysis.h"
#include "base/text.h"
#include "report/html/explanations.h"

/* Adds it as an element that is not shown, and returns the explanations that it holds, which the caller frees. */
explanation_list html_add_data(struct text *out, const struct analysis *analysis, size_t most_pauses);

#endif

/* Blocks of Markdown. Each function escapes the text that it is given. */
#ifndef GCWHY_REPORT_TEXT_MARKDOWN_H
#define GCWHY_REPORT_TEXT_MARKDOWN_H

#include "report/words/table.h"

void markdown_heading(struct text *page, const char *title);

/* The table must have a header. Cells in a style that warns are bold. */
void markdown_table(struct text *page, const struct table *table);

/* An item of a list, with a label in bold unless that is NULL. */
void markdown_item(struct text *page, int indent, const char *label, const char *text);

#endif

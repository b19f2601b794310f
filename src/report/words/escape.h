/* Text from the input stays text in every output. Each function adds `raw` to `out`, made printable (so on one line and
 * valid UTF-8) and then escaped for one place. */
#ifndef GCWHY_REPORT_WORDS_ESCAPE_H
#define GCWHY_REPORT_WORDS_ESCAPE_H

#include "base/text.h"

/* HTML or XML: an element's content, or an attribute's value in either kind of quotes. */
void escape_markup(struct text *out, const char *raw);

/* Markdown prose or a table cell. Not for code spans or fences, where nothing can be escaped. */
void escape_markdown(struct text *out, const char *raw);

/* The message of a GitHub Actions workflow command, and the value of one of its properties. */
void escape_workflow_message(struct text *out, const char *raw);
void escape_workflow_property(struct text *out, const char *raw);

/* A spreadsheet cell that must not become a formula. CSV quoting comes on top of this. */
void escape_cell(struct text *out, const char *raw);

/* One word for a POSIX shell, in quotes only if it needs them. */
void escape_shell_word(struct text *out, const char *raw);

#endif

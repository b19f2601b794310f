/* Writing for a person at a terminal: wrapped paragraphs, aligned tables and colour. All text is made printable here,
 * so it can hold no newline or escape sequence. */
#ifndef GCWHY_REPORT_TEXT_TERMINAL_H
#define GCWHY_REPORT_TEXT_TERMINAL_H

#include <stdio.h>

#include "report/words/table.h"

/* Owns nothing: there is no call to end it. */
struct terminal {
    FILE *out;
    bool colour;
    size_t width; /* the window's, up to a readable limit; that limit for a file or pipe */
    bool verbose; /* reports leave nothing out to fit the screen */
    bool has_written;
};

struct terminal terminal_open(FILE *out, bool colour);

/* An empty line, unless nothing has been written yet. */
void terminal_gap(struct terminal *terminal);

/* A gap, then a line in bold. */
#define terminal_heading(terminal, ...) \
    (terminal_gap(terminal), terminal_paragraph(terminal, 0, STYLE_STRONG, __VA_ARGS__))

/* One line that is never wrapped, for whatever is to be copied. */
void terminal_line(struct terminal *terminal, size_t indent, enum style style, const char *format, ...) PRINTF_LIKE(4);

/* Wrapped at spaces. */
void terminal_paragraph(struct terminal *terminal, size_t indent, enum style style, const char *format, ...)
    PRINTF_LIKE(4);

/* A label in that style, a space, and a plain paragraph whose further lines hang after the label. */
void terminal_item(struct terminal *terminal, size_t indent, enum style style, const char *label, const char *format,
                   ...) PRINTF_LIKE(5);

/* The last column wraps if it is aligned left. */
void terminal_table(struct terminal *terminal, size_t indent, const struct table *table);

#endif

/* Pieces of an HTML page. Markup is written plainly enough to read well where a server blocks style sheets. */
#ifndef GCWHY_REPORT_HTML_HTML_H
#define GCWHY_REPORT_HTML_HTML_H

#include <stdio.h>

#include "report/words/table.h"

/* Adds markup as it is. */
void html_add(struct text *out, const char *markup);

/* Adds markup in which each "%s", and nothing else, is replaced by the next argument, escaped. */
void html_addf(struct text *out, const char *markup, ...) PRINTF_LIKE(2);

/* Add text, escaped. The first keeps each flag on one line. The others are for a rule's sentences, and also set what
 * stands between backticks as code. */
void html_add_words(struct text *out, const char *words);
void html_add_prose(struct text *out, const char *prose);
void html_add_paragraph(struct text *out, enum style style, const char *prose);

/* The class that colours a style. */
const char *html_class(enum style style);

/* Links a column of a table: `anchor` adds the target of a row, or nothing to leave it plain. */
struct html_links {
    size_t column;
    void (*anchor)(const void *context, size_t row, struct text *out);
    const void *context;
};

/* Adds nothing for a table without rows. `links` may be NULL. */
void html_table(struct text *out, const char *class_name, const struct table *table, const struct html_links *links);

/* Everything before and after the body's own markup: the style sheet, and the scripts with dygraphs. */
void html_begin_page(FILE *out, const char *title);
void html_end_page(FILE *out);

/* Writes the markup, and frees it. */
void html_flush(FILE *out, struct text *markup);

#endif

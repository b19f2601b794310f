/* A small table of text, which any renderer can lay out. */
#ifndef GCWHY_REPORT_WORDS_TABLE_H
#define GCWHY_REPORT_WORDS_TABLE_H

#include "base/array.h"
#include "base/text.h"

/* What a piece of text means to the reader; renderers pick the colour. */
enum style { STYLE_PLAIN, STYLE_STRONG, STYLE_FAINT, STYLE_GOOD, STYLE_INFO, STYLE_WARNING, STYLE_CRITICAL };

enum { TABLE_MAX_COLUMNS = 12 };

struct table_cell {
    size_t offset; /* into `strings` */
    enum style style;
};

/* Start with `{ .align = "lrr", .has_header = true }` and add the cells row by row. */
struct table {
    const char *align; /* a letter for each column: l for left, r for right, L for left and never wrapped */
    bool has_header;   /* the first row names the columns */
    ARRAY(struct table_cell) cells;
    struct text strings;
};

/* The text is made printable. */
void table_add(struct table *table, enum style style, const char *text);
void table_addf(struct table *table, enum style style, const char *format, ...) PRINTF_LIKE(3);

/* Adds a row of plain cells, one for each column. */
void table_add_row(struct table *table, const char *const *cells);

void table_free(struct table *table);

static inline size_t table_columns(const struct table *table)
{
    return strlen(table->align);
}

/* The header counts as a row. */
static inline size_t table_rows(const struct table *table)
{
    return table->cells.count / table_columns(table);
}

static inline const struct table_cell *table_cell(const struct table *table, size_t row, size_t column)
{
    return &table->cells.items[row * table_columns(table) + column];
}

static inline const char *table_text(const struct table *table, size_t row, size_t column)
{
    return table->strings.ptr + table_cell(table, row, column)->offset;
}

#endif

#include "report/words/table.h"

void table_add(struct table *table, enum style style, const char *text)
{
    *array_push(&table->cells) = (struct table_cell){ table->strings.len, style };
    text_add_printable(&table->strings, span_of(text));
    text_add(&table->strings, (struct span){ "", 1 });
}

void table_addf(struct table *table, enum style style, const char *format, ...)
{
    struct text text = { 0 };
    TEXT_ADD_ARGUMENTS(&text, format);
    table_add(table, style, text_string(&text));
    text_free(&text);
}

void table_add_row(struct table *table, const char *const *cells)
{
    for (size_t column = 0; column < table_columns(table); column++)
        table_add(table, STYLE_PLAIN, cells[column]);
}

void table_free(struct table *table)
{
    array_free(&table->cells);
    text_free(&table->strings);
}

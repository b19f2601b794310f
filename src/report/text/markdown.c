#include "report/text/markdown.h"

#include "report/words/escape.h"

void markdown_heading(struct text *page, const char *title)
{
    text_addf(page, "\n### ");
    escape_markdown(page, title);
    text_addf(page, "\n\n");
}

void markdown_table(struct text *page, const struct table *table)
{
    for (size_t row = 0; row < table_rows(table); row++) {
        for (size_t column = 0; column < table_columns(table); column++) {
            const char *bold = table_cell(table, row, column)->style >= STYLE_WARNING ? "**" : "";
            text_addf(page, "| %s", bold);
            escape_markdown(page, table_text(table, row, column));
            text_addf(page, "%s ", bold);
        }
        text_addf(page, "|\n");
        for (size_t column = 0; row == 0 && column < table_columns(table); column++)
            text_addf(page, "|--%c%s", table->align[column] == 'r' ? ':' : '-',
                      table->align[column + 1] == '\0' ? "|\n" : "");
    }
}

void markdown_item(struct text *page, int indent, const char *label, const char *text)
{
    text_addf(page, "%*s- ", indent, "");
    if (label != NULL) {
        text_addf(page, "**");
        escape_markdown(page, label);
        text_addf(page, "**: ");
    }
    escape_markdown(page, text);
    text_addf(page, "\n");
}

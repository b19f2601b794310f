#include "report/html/html.h"

#include "base/embedded.h"
#include "report/words/escape.h"

extern const struct embedded_file html_assets[];

void html_add(struct text *out, const char *markup)
{
    text_add(out, span_of(markup));
}

void html_addf(struct text *out, const char *markup, ...)
{
    va_list arguments;
    va_start(arguments, markup);
    for (const char *slot; (slot = strstr(markup, "%s")) != NULL; markup = slot + 2) {
        text_add(out, span_between(markup, slot));
        escape_markup(out, va_arg(arguments, const char *));
    }
    va_end(arguments);
    html_add(out, markup);
}

/* A browser would break a line after the hyphen of a flag or a date. */
static bool is_unbreakable(const char *word)
{
    bool is_date = strspn(word, "0123456789") == strlen("2027") && word[strlen("2027")] == '-';
    return is_date || (word[0] == '-' && (word[1] == 'X' || word[1] == '-'));
}

void html_add_words(struct text *out, const char *words)
{
    for (const char *at = words; *at != '\0';) {
        size_t spaces = strspn(at, " "), len = strcspn(at + spaces, " ");
        char *word = text_format("%.*s", (int)len, at + spaces);
        text_add(out, (struct span){ at, spaces });
        html_addf(out, is_unbreakable(word) ? "<span class=\"flag\">%s</span>" : "%s", word);
        free(word);
        at += spaces + len;
    }
}

void html_add_prose(struct text *out, const char *prose)
{
    char *copy = alloc_string(prose), *at = copy;
    for (char *open, *close; (open = strchr(at, '`')) != NULL && (close = strchr(open + 1, '`')) != NULL;
         at = close + 1) {
        *open = *close = '\0';
        html_add_words(out, at);
        html_add(out, "<code>");
        html_add_words(out, open + 1);
        html_add(out, "</code>");
    }
    html_add_words(out, at);
    free(copy);
}

void html_add_paragraph(struct text *out, enum style style, const char *prose)
{
    html_addf(out, "<p class=\"%s\">", html_class(style));
    html_add_prose(out, prose);
    html_add(out, "</p>\n");
}

const char *html_class(enum style style)
{
    static const char *const names[] = {
        [STYLE_PLAIN] = "plain", [STYLE_STRONG] = "strong",   [STYLE_FAINT] = "faint",      [STYLE_GOOD] = "good",
        [STYLE_INFO] = "info",   [STYLE_WARNING] = "warning", [STYLE_CRITICAL] = "critical"
    };
    return names[style];
}

static void add_cell(struct text *out, const struct table *table, size_t row, size_t column,
                     const struct html_links *links)
{
    enum style style = table_cell(table, row, column)->style;
    bool is_header = (row == 0 && table->has_header) || (column == 0 && style == STYLE_STRONG);
    const char *tag = is_header ? "th" : "td";
    html_addf(out, "<%s", tag);
    if (is_header || table->align[column] == 'r')
        html_addf(out, " align=\"%s\"", table->align[column] == 'r' ? "right" : "left");
    if (style != STYLE_PLAIN)
        html_addf(out, " class=\"%s\"", html_class(style));
    if (table->has_header && row > 0 && table_text(table, row, column)[0] != '\0')
        html_addf(out, " data-label=\"%s\"", table_text(table, 0, column));

    struct text anchor = { 0 };
    if (links != NULL && column == links->column && !is_header)
        links->anchor(links->context, row - table->has_header, &anchor);
    html_add(out, ">");
    if (anchor.len > 0)
        html_addf(out, "<a href=\"#%s\">%s</a>", text_string(&anchor), table_text(table, row, column));
    else if (style == STYLE_FAINT) /* a remark of ours, and never a name from the input */
        html_add_prose(out, table_text(table, row, column));
    else
        html_add_words(out, table_text(table, row, column));
    html_addf(out, "</%s>", tag);
    text_free(&anchor);
}

void html_table(struct text *out, const char *class_name, const struct table *table, const struct html_links *links)
{
    if (table_rows(table) <= table->has_header)
        return;
    html_addf(out, "<div class=\"scroll\"><table class=\"%s\" cellpadding=\"4\">\n", class_name);
    for (size_t row = 0; row < table_rows(table); row++) {
        bool is_header = row == 0 && table->has_header;
        html_add(out, is_header ? "<thead><tr>" : "<tr>");
        for (size_t column = 0; column < table_columns(table); column++)
            add_cell(out, table, row, column, links);
        html_add(out, is_header ? "</tr></thead>\n" : "</tr>\n");
    }
    html_add(out, "</table></div>\n");
}

/* Leaves out a script's pointer to its source map, which a browser's developer tools would try to fetch. */
static void put_asset(FILE *out, const char *opening, const char *name, const char *closing)
{
    const struct embedded_file *asset = html_assets;
    while (strcmp(asset->name, name) != 0)
        asset++;
    const char *source_map = span_find(asset->text, "//# sourceMappingURL=");
    fputs(opening, out);
    fwrite(asset->text.ptr, 1, source_map != NULL ? (size_t)(source_map - asset->text.ptr) : asset->text.len, out);
    fputs(closing, out);
}

void html_flush(FILE *out, struct text *markup)
{
    fwrite(text_string(markup), 1, markup->len, out);
    text_free(markup);
}

void html_begin_page(FILE *out, const char *title)
{
    struct text head = { 0 };
    html_addf(&head,
              "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
              "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
              "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; img-src data:; "
              "style-src 'unsafe-inline'; script-src 'unsafe-inline'\">\n"
              "<link rel=\"icon\" href=\"data:,\">\n<title>%s - gcwhy</title>\n",
              title);
    html_flush(out, &head);
    put_asset(out, "<style>\n", "report.css", "</style>\n</head>\n<body>\n<main>\n");
}

void html_end_page(FILE *out)
{
    fputs("</main>\n<footer><p>Made by gcwhy " PACKAGE_VERSION
          ". Charts by dygraphs, under the MIT licence.</p></footer>\n",
          out);
    put_asset(out, "<!--\n", "dygraphs-licence.txt", "-->\n");
    put_asset(out, "<script>\n", "dygraph.min.js", "</script>\n");
    for (const struct embedded_file *asset = html_assets; asset->name != NULL; asset++) {
        if (strcmp(strchr(asset->name, '.'), ".js") == 0) /* which leaves out dygraph.min.js */
            put_asset(out, "<script>\n", asset->name, "</script>\n");
    }
    fputs("</body>\n</html>\n", out);
}

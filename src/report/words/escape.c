#include "report/words/escape.h"

#include <stdlib.h>

/* Adds printable text, with each character of `special` written by `replace`. */
static void add_replacing(struct text *out, const char *raw, const char *special, void (*replace)(struct text *, char))
{
    char *printable = text_printable(span_of(raw));
    for (const char *at = printable; *at != '\0';) {
        size_t plain = strcspn(at, special);
        text_add(out, (struct span){ at, plain });
        at += plain;
        if (*at != '\0')
            replace(out, *at++);
    }
    free(printable);
}

static void as_entity(struct text *out, char c)
{
    text_add(out, span_of(c == '&' ? "&amp;" : c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '"' ? "&quot;" : "&#39;"));
}

/* Not every Markdown dialect lets a backslash disarm HTML; all of them honour entities. */
static void as_markdown(struct text *out, char c)
{
    if (c == '&' || c == '<' || c == '>')
        as_entity(out, c);
    else
        text_addf(out, "\\%c", c);
}

static void as_percent_code(struct text *out, char c)
{
    text_addf(out, "%%%02X", (unsigned char)c);
}

static void as_quoted_quote(struct text *out, char c)
{
    text_addf(out, "'\\%c'", c);
}

void escape_markup(struct text *out, const char *raw)
{
    add_replacing(out, raw, "&<>\"'", as_entity);
}

void escape_markdown(struct text *out, const char *raw)
{
    add_replacing(out, raw, "&<>\\`*_[]|~#!$@", as_markdown);
}

void escape_workflow_message(struct text *out, const char *raw)
{
    add_replacing(out, raw, "%", as_percent_code);
}

void escape_workflow_property(struct text *out, const char *raw)
{
    add_replacing(out, raw, "%:,", as_percent_code);
}

/* Spreadsheets may trim a cell before they look for a formula. A lone "-" is standard input's name, and harmless. */
void escape_cell(struct text *out, const char *raw)
{
    const char *first = raw + strspn(raw, " ");
    if (*first != '\0' && strchr("=+-@", *first) != NULL && strcmp(raw, "-") != 0)
        text_add(out, span_of("'"));
    text_add_printable(out, span_of(raw));
}

void escape_shell_word(struct text *out, const char *raw)
{
    bool plain = *raw != '\0';
    for (const char *at = raw; *at != '\0'; at++)
        plain = plain && (is_letter(*at) || is_digit(*at) || strchr("-+_=:,./%@", *at) != NULL);
    struct span quote = span_of(plain ? "" : "'");
    text_add(out, quote);
    add_replacing(out, raw, "'", as_quoted_quote);
    text_add(out, quote);
}

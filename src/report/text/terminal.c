#include "report/text/terminal.h"

#include <sys/ioctl.h>

enum { WIDEST = 100, NARROWEST_WRAP = 30, COLUMN_GAP = 2 };

struct terminal terminal_open(FILE *out, bool colour)
{
    struct terminal terminal = { .out = out, .colour = colour, .width = WIDEST };
    struct winsize window = { 0 };
    if (ioctl(fileno(out), TIOCGWINSZ, &window) == 0 && window.ws_col > 0 && window.ws_col < WIDEST)
        terminal.width = window.ws_col;
    return terminal;
}

static size_t characters(struct span text)
{
    size_t count = 0;
    for (size_t i = 0; i < text.len; i++)
        count += ((unsigned char)text.ptr[i] & 0xc0) != 0x80;
    return count;
}

static void put_spaces(struct terminal *terminal, size_t count)
{
    fprintf(terminal->out, "%*s", (int)count, "");
}

/* CI runners take "##[" or "##vso[" for a command wherever it stands in a line. */
static void put_text(struct terminal *terminal, struct span text)
{
    for (const char *hashes; (hashes = span_find(text, "##")) != NULL;
         text = span_between(hashes + 1, span_end(text))) {
        fwrite(text.ptr, 1, (size_t)(hashes + 1 - text.ptr), terminal->out);
        fputc('\\', terminal->out);
    }
    fwrite(text.ptr, 1, text.len, terminal->out);
}

static void put_styled(struct terminal *terminal, enum style style, struct span text)
{
    static const char *const codes[] = {
        [STYLE_STRONG] = "\033[1m", [STYLE_FAINT] = "\033[2m",      [STYLE_GOOD] = "\033[1;32m",
        [STYLE_INFO] = "\033[36m",  [STYLE_WARNING] = "\033[1;33m", [STYLE_CRITICAL] = "\033[1;31m",
    };
    bool coloured = terminal->colour && style != STYLE_PLAIN && text.len > 0;
    if (coloured)
        fputs(codes[style], terminal->out);
    put_text(terminal, text);
    if (coloured)
        fputs("\033[0m", terminal->out);
}

/* GitHub Actions takes a line that starts with "::" for a command, however far it is indented. */
static void start_line(struct terminal *terminal, size_t indent, const char *first_text)
{
    put_spaces(terminal, indent);
    if (span_starts_with(span_trim(span_of(first_text)), "::"))
        fputc('\\', terminal->out);
}

static void end_line(struct terminal *terminal)
{
    fputc('\n', terminal->out);
    terminal->has_written = true;
}

/* Removes the words that fit in `room`, and at least one. */
static struct span take_line(struct span *text, size_t room)
{
    struct span line = *text;
    for (size_t i = 0, used = 0; i < text->len; i++) {
        if (text->ptr[i] == ' ' && i > 0)
            line.len = i;
        used += characters((struct span){ text->ptr + i, 1 });
        if (used > room && line.len < text->len) {
            *text = span_trim(span_after(*text, line.len));
            return span_trim(line);
        }
    }
    line = *text;
    text->len = 0;
    return line;
}

/* The cursor is at `column`, where further lines start too. */
static void put_wrapped(struct terminal *terminal, size_t column, enum style style, struct span text)
{
    size_t room = terminal->width > column + NARROWEST_WRAP ? terminal->width - column : NARROWEST_WRAP;
    for (;;) {
        put_styled(terminal, style, take_line(&text, room));
        end_line(terminal);
        if (text.len == 0)
            return;
        start_line(terminal, column, text.ptr);
    }
}

/* Frees the text. */
static void put_paragraph(struct terminal *terminal, size_t column, enum style style, struct text *text)
{
    char *printable = text_printable(text_span(text));
    put_wrapped(terminal, column, style, span_of(printable));
    free(printable);
    text_free(text);
}

void terminal_gap(struct terminal *terminal)
{
    if (terminal->has_written)
        end_line(terminal);
}

void terminal_line(struct terminal *terminal, size_t indent, enum style style, const char *format, ...)
{
    struct text text = { 0 };
    TEXT_ADD_ARGUMENTS(&text, format);
    char *printable = text_printable(text_span(&text));
    start_line(terminal, indent, printable);
    put_styled(terminal, style, span_of(printable));
    end_line(terminal);
    free(printable);
    text_free(&text);
}

void terminal_paragraph(struct terminal *terminal, size_t indent, enum style style, const char *format, ...)
{
    struct text text = { 0 };
    TEXT_ADD_ARGUMENTS(&text, format);
    start_line(terminal, indent, text_string(&text));
    put_paragraph(terminal, indent, style, &text);
}

void terminal_item(struct terminal *terminal, size_t indent, enum style style, const char *label, const char *format,
                   ...)
{
    struct text text = { 0 };
    TEXT_ADD_ARGUMENTS(&text, format);
    char *printable = text_printable(span_of(label));
    start_line(terminal, indent, printable);
    put_styled(terminal, style, span_of(printable));
    put_spaces(terminal, 1);
    put_paragraph(terminal, indent + characters(span_of(printable)) + 1, STYLE_PLAIN, &text);
    free(printable);
}

static void put_row(struct terminal *terminal, size_t indent, const struct table *table, size_t row,
                    const size_t *widths)
{
    size_t columns = table_columns(table), column = indent, spaces = 0;
    start_line(terminal, indent, table_text(table, row, 0));
    for (size_t i = 0; i < columns; i++) {
        struct span text = span_of(table_text(table, row, i));
        enum style style = row == 0 && table->has_header ? STYLE_FAINT : table_cell(table, row, i)->style;
        size_t padding = widths[i] - characters(text);
        bool left = table->align[i] != 'r';
        spaces += left ? 0 : padding;
        if (text.len > 0) {
            put_spaces(terminal, spaces);
            spaces = 0;
            if (table->align[i] == 'l' && i + 1 == columns) {
                put_wrapped(terminal, column, style, text);
                return;
            }
            put_styled(terminal, style, text);
        }
        spaces += (left ? padding : 0) + COLUMN_GAP;
        column += widths[i] + COLUMN_GAP;
    }
    end_line(terminal);
}

void terminal_table(struct terminal *terminal, size_t indent, const struct table *table)
{
    size_t widths[TABLE_MAX_COLUMNS] = { 0 }, rows = table_rows(table), columns = table_columns(table);
    for (size_t row = 0; row < rows; row++) {
        for (size_t i = 0; i < columns; i++) {
            size_t width = characters(span_of(table_text(table, row, i)));
            widths[i] = width > widths[i] ? width : widths[i];
        }
    }
    for (size_t row = 0; row < rows; row++)
        put_row(terminal, indent, table, row, widths);
}

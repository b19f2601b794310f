/* Lines that a terminal or `fold` broke at a fixed width. */
#include "base/alloc.h"
#include "base/number.h"
#include "input/blocks.h"
#include "input/export/kind.h"
#include "input/fields.h"

enum { NARROWEST = 40, WIDEST = 300, LONGEST_CELL = 12 };

struct wrapped_text {
    size_t width;
    size_t shortest_piece; /* that may go on, if it ends in a space: jstat's rows are also read where words were kept
                              whole */
    struct text line;      /* so far; its last piece filled the width */
    size_t pieces;
    size_t cells; /* words in the first line, which for jstat is the header */
};

/* Whether the text starts as a JVM's line does, and as the rest of a broken one hardly can. */
static bool starts_afresh(struct span text)
{
    static const char *const openings[] = { "GC(",  "[GC",      "[Full GC",    "[info",
                                            "[gc",  "   [",     "      [",     "{Heap",
                                            "Heap", "Memory: ", "CommandLine", "Desired survivor",
                                            "- age" };
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (span_starts_with(text, openings[i]))
            return true;
    }
    struct date date;
    int64_t number;
    bool decorated = span_take(&text, "[");
    if (!date_take(&text, &date) && !number_take_scaled(&text, 0, &number))
        return false;
    return decorated ? text.len > 0 && strchr("]smn", text.ptr[0]) != NULL : span_starts_with(text, ": ");
}

/* A line can also fill the width by chance. The lines of a JDK 8 heap summary are indented, and end in a size or a
 * bracket. */
static bool continues(struct span line, struct span next)
{
    bool is_whole_summary = line.ptr[0] == ' ' && strchr(")K", span_end(line)[-1]) != NULL &&
                            (span_starts_with(next, " ") || span_starts_with(next, "}"));
    return !starts_afresh(next) && !is_whole_summary && span_find(next, "][gc") == NULL;
}

static bool has_same_prefix(struct span line, struct span next)
{
    return line.len >= 2 && next.len >= 2 && memcmp(line.ptr, next.ptr, 2) == 0;
}

/* jstat's header has a counter near its end, and no digits there. */
static bool breaks_jstat_header(struct span start)
{
    struct span first = blocks_take_line(&start), second = blocks_take_line(&start);
    for (size_t i = 0; i < second.len; i++) {
        if (second.ptr[i] != ' ' && (second.ptr[i] < 'A' || second.ptr[i] > 'Z'))
            return false;
    }
    return span_trim(second).len > 0 &&
           (span_find(first, " S1") != NULL || span_find(first, "MN ") != NULL || span_find(first, " MU ") != NULL);
}

/* No line of a wrapped text is longer than the width, and many of that length stop in the middle of a word. */
static void *open_wrapped(struct span start)
{
    size_t width = 0, full_lines = 0, broken_words = 0;
    struct span line = { start.ptr, 0 };
    for (struct span rest = start; rest.len > 0 && width <= WIDEST;) {
        struct span next = blocks_take_line(&rest);
        if (next.len > width) {
            width = next.len;
            full_lines = broken_words = 0;
        } else if (line.len == width && next.len > 0) {
            full_lines++;
            broken_words += strchr("] )sKM", span_end(line)[-1]) == NULL && next.ptr[0] != ' ' &&
                            !has_same_prefix(line, next) && continues(line, next) && field_holds_gc_line(line);
        }
        line = next;
    }
    bool is_jstat = breaks_jstat_header(start);
    if (width < NARROWEST || width > WIDEST || !(is_jstat || (broken_words >= 2 && broken_words * 8 >= full_lines)))
        return NULL;
    struct wrapped_text *wrapped = alloc_zeroed(1, sizeof *wrapped);
    wrapped->width = width;
    wrapped->shortest_piece = is_jstat ? width - LONGEST_CELL : width;
    return wrapped;
}

static size_t count_words(struct span text)
{
    size_t count = 0;
    while (span_take_word(&text).len > 0)
        count++;
    return count;
}

/* Empty lines in place of the pieces keep the numbers of later lines right. */
static void end_line(struct export *export, struct wrapped_text *wrapped)
{
    text_add(&export->lines, text_span(&wrapped->line));
    wrapped->cells = wrapped->cells > 0 ? wrapped->cells : count_words(text_span(&wrapped->line));
    for (; wrapped->pieces > 0; wrapped->pieces--)
        text_add(&export->lines, span_of("\n"));
    text_clear(&wrapped->line);
}

/* jstat's lines all have about one length, so if one ends at the margin, all do. A header ends where figures begin, and
 * a row when it has as many words. */
static bool ends_jstat_line(const struct wrapped_text *wrapped, struct span next)
{
    bool has_figures = span_find(next, ".") != NULL || span_find(next, ",") != NULL;
    return wrapped->shortest_piece < wrapped->width && has_figures && count_words(next) > 2 &&
           count_words(text_span(&wrapped->line)) >= wrapped->cells;
}

static bool convert(struct export *export, void *state)
{
    struct wrapped_text *wrapped = state;
    struct span rest = export_take_line(export);
    bool has_line_end = span_ends_with(rest, "\n");
    struct span piece = blocks_take_line(&rest);
    if (wrapped->line.len > 0 && (ends_jstat_line(wrapped, piece) || !continues(text_span(&wrapped->line), piece) ||
                                  wrapped->line.len > BLOCK_BYTES))
        end_line(export, wrapped);
    text_add(&wrapped->line, piece);
    wrapped->pieces += has_line_end;
    bool is_full = piece.len == wrapped->width ||
                   (piece.len >= wrapped->shortest_piece && piece.len < wrapped->width && span_ends_with(piece, " "));
    if (!is_full || !has_line_end)
        end_line(export, wrapped);
    return has_line_end || piece.len > 0;
}

static void close_wrapped(void *state)
{
    text_free(&((struct wrapped_text *)state)->line);
    free(state);
}

const struct export_kind export_wrapped = { open_wrapped, convert, close_wrapped };

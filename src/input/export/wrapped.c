/* Lines that a terminal or `fold` broke at a fixed width, or at the last space before it. */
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
    size_t pieces, last_piece_len;
    bool at_spaces; /* a log whose words were kept whole */
    size_t cells;   /* words in the first line, which for jstat is the header */
};

/* Whether the text starts as a JVM's line does, and as the rest of a broken one hardly can. */
static bool starts_afresh(struct span text)
{
    static const char *const openings[] = { "GC(",  "[GC",      "[Full GC",    "[info",
                                            "[gc",  "   [",     "      [",     "{Heap",
                                            "Heap", "Memory: ", "CommandLine", "Desired survivor",
                                            "- age" };
    if (span_starts_with(text, "Heap: ")) /* the last part of G1's line of sizes */
        return false;
    for (size_t i = 0; i < COUNT_OF(openings); i++) {
        if (span_starts_with(text, openings[i]))
            return true;
    }
    struct date date;
    int64_t number;
    bool decorated = span_take(&text, "[");
    struct span digits = text;
    if (!date_take(&text, &date) && !number_take_scaled(&text, 0, &number))
        return false;
    bool is_whole = number_take_whole(&digits, &number) && digits.len == text.len; /* the decimals of a broken stamp */
    return decorated ? text.len > 0 && strchr("]smn", text.ptr[0]) != NULL : !is_whole && span_starts_with(text, ": ");
}

static bool is_in_decorators(struct span line)
{
    if (line.len < 2 || line.ptr[0] != '[' || (line.ptr[1] >= 'A' && line.ptr[1] <= 'Z')) /* as a JDK 8 record starts */
        return false;
    return span_find((struct span){ line.ptr, line.len - 1 }, "] ") == NULL && span_find(line, "][") != NULL;
}

/* Whether two lines start with the same decorator, but for its digits. */
static bool start_alike(struct span a, struct span b)
{
    for (;; a = span_after(a, 1), b = span_after(b, 1)) {
        while (a.len > 0 && is_digit(a.ptr[0]))
            a = span_after(a, 1);
        while (b.len > 0 && is_digit(b.ptr[0]))
            b = span_after(b, 1);
        if (a.len == 0 || b.len == 0 || a.ptr[0] != b.ptr[0])
            return false;
        if (a.ptr[0] == ']')
            return true;
    }
}

/* A line can also fill the width by chance. The lines of a JDK 8 heap summary are indented, and end in a size or a
 * bracket. */
static bool continues(struct span line, struct span next)
{
    if (is_in_decorators(line))
        return !start_alike(line, next);
    bool is_whole_summary = line.ptr[0] == ' ' && strchr(")K", span_end(line)[-1]) != NULL &&
                            (span_starts_with(next, " ") || span_starts_with(next, "}"));
    return !starts_afresh(next) && !is_whole_summary && span_find(next, "][gc") == NULL;
}

/* Whether the line's last piece ends in a space where the next word had no room. A JDK 8 record ends in a space too,
 * after its CPU times, but never after a stamp. */
static bool breaks_at_space(struct span line, size_t piece_len, struct span next, size_t width)
{
    enum { LONGEST_REAL_TIME = sizeof "real=1234.56 secs] " };
    if (!span_ends_with(line, " ") || next.len == 0)
        return false;
    const char *space = memchr(next.ptr, ' ', next.len);
    if (piece_len + (space != NULL ? (size_t)(space + 1 - next.ptr) : next.len) <= width)
        return false;
    struct span end = span_after(line, line.len > LONGEST_REAL_TIME ? line.len - LONGEST_REAL_TIME : 0);
    if (span_ends_with(end, " secs] ") && span_find(end, "real=") != NULL)
        return false;
    return (is_digit(line.ptr[0]) && span_ends_with(line, ": ")) || continues(line, next);
}

static bool is_wrapped_at_spaces(struct span text, size_t width)
{
    size_t breaks = 0;
    for (struct span line = blocks_take_line(&text), next; text.len > 0 && breaks < 2; line = next) {
        next = blocks_take_line(&text);
        breaks += line.len < width && breaks_at_space(line, line.len, next, width) &&
                  (field_holds_gc_line(line) || span_starts_with(next, "-XX:"));
    }
    return breaks == 2;
}

static bool has_same_prefix(struct span line, struct span next)
{
    return line.len >= 2 && next.len >= 2 && memcmp(line.ptr, next.ptr, 2) == 0;
}

/* jstat's header has a counter near its end, and digits only in the names of survivor spaces. */
static bool breaks_jstat_header(struct span start)
{
    struct span first = blocks_take_line(&start), second = blocks_take_line(&start);
    for (size_t i = 0; i < second.len; i++) {
        bool is_of_name = i > 0 && second.ptr[i - 1] == 'S' && is_digit(second.ptr[i]);
        if (second.ptr[i] != ' ' && !is_of_name && (second.ptr[i] < 'A' || second.ptr[i] > 'Z'))
            return false;
    }
    return second.len > 0 &&
           (span_find(first, " S1") != NULL || span_find(first, "MN ") != NULL || span_find(first, " MU ") != NULL);
}

static bool breaks_word(struct span line, struct span next)
{
    if (is_in_decorators(line))
        return continues(line, next) && span_find(next, "]") != NULL;
    if (span_starts_with(line, "\"") && span_ends_with(line, "\"")) /* a whole string of JSON */
        return false;
    if (span_starts_with(next, "secs]") || span_starts_with(next, " secs]")) /* the records of a log are much alike */
        return true;
    bool is_in_address = span_find(line, " [0x") != NULL && is_digit(next.ptr[0]); /* of a JDK 8 heap summary */
    return strchr("] )sKM", span_end(line)[-1]) == NULL && next.ptr[0] != ' ' && !has_same_prefix(line, next) &&
           continues(line, next) && (is_in_address || field_holds_gc_line(line));
}

/* No line of a wrapped text is longer than the width, and many of that length stop in the middle of a word. */
static void *open_wrapped(struct span start)
{
    size_t width = 0, full_lines = 0, broken_words = 0;
    bool has_open_end = false;
    struct span line = { start.ptr, 0 };
    for (struct span rest = start; rest.len > 0 && width <= WIDEST;) {
        struct span next = blocks_take_line(&rest);
        if (next.len > width) {
            width = next.len;
            full_lines = broken_words = 0;
        } else if (line.len == width && next.len > 0) {
            full_lines++;
            broken_words += breaks_word(line, next);
        }
        has_open_end |= span_ends_with(line, " ") && !span_ends_with(line, "] ") && !starts_afresh(next);
        line = next;
    }
    if (width < NARROWEST || width > WIDEST)
        return NULL;
    bool is_jstat = breaks_jstat_header(start), at_spaces = has_open_end && is_wrapped_at_spaces(start, width);
    if (!(is_jstat || at_spaces || (broken_words >= 2 && broken_words * 8 >= full_lines)))
        return NULL;
    struct wrapped_text *wrapped = alloc_zeroed(1, sizeof *wrapped);
    wrapped->width = width;
    wrapped->at_spaces = at_spaces;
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

static bool takes_piece(const struct wrapped_text *wrapped, struct span piece)
{
    struct span line = text_span(&wrapped->line);
    if (wrapped->at_spaces && span_ends_with(line, " "))
        return breaks_at_space(line, wrapped->last_piece_len, piece, wrapped->width);
    return !ends_jstat_line(wrapped, piece) && continues(line, piece);
}

/* Where words are kept whole, only one that is wider than the text is broken. */
static bool may_go_on(const struct wrapped_text *wrapped, struct span piece)
{
    if (wrapped->at_spaces)
        return span_ends_with(piece, " ") || (piece.len == wrapped->width && span_find(piece, " ") == NULL);
    return piece.len == wrapped->width ||
           (piece.len >= wrapped->shortest_piece && piece.len < wrapped->width && span_ends_with(piece, " "));
}

static bool convert(struct export *export, void *state)
{
    struct wrapped_text *wrapped = state;
    struct span rest = export_take_line(export);
    bool has_line_end = span_ends_with(rest, "\n");
    struct span piece = blocks_take_line(&rest);
    if (wrapped->line.len > 0 && (!takes_piece(wrapped, piece) || wrapped->line.len > BLOCK_BYTES))
        end_line(export, wrapped);
    text_add(&wrapped->line, piece);
    wrapped->pieces += has_line_end;
    wrapped->last_piece_len = piece.len;
    if (!may_go_on(wrapped, piece) || !has_line_end)
        end_line(export, wrapped);
    return has_line_end || piece.len > 0;
}

static void close_wrapped(void *state)
{
    text_free(&((struct wrapped_text *)state)->line);
    free(state);
}

const struct export_kind export_wrapped = { open_wrapped, convert, close_wrapped };

/* Splits jstat's lines into headers and rows. */
#include "parse/jstat/line.h"

#include <csv.h>
#include <strings.h>

#include "base/alloc.h"
#include "input/dates.h"

enum { LONGEST_LINE = 1024, FEWEST_CELLS = 5 };

static const struct span column_names[COLUMN_COUNT] = {
#define X(name, decimals) [COLUMN_##name] = { #name, sizeof #name - 1 },
    JSTAT_COLUMNS(X)
#undef X
};

static enum column column_named(struct span word)
{
    for (enum column column = COLUMN_OTHER + 1; column < COLUMN_COUNT; column++)
        if (column_names[column].len == word.len && strncasecmp(column_names[column].ptr, word.ptr, word.len) == 0)
            return column;
    return COLUMN_OTHER;
}

static bool has_column(const struct jstat_header *header, enum column column)
{
    return memchr(header->columns, (int)column, header->count) != NULL;
}

/* The modes end in the total GC time, but for -gcnew and two of capacities. If a wide header stops short of its end,
 * its lines were cut, and the last cell of a row may lack digits. */
static bool is_cut_in_counters(const struct jstat_header *header)
{
    enum { FEWEST_COLUMNS = 8 };
    enum column last = header->count > 0 ? header->columns[header->count - 1] : COLUMN_OTHER;
    bool is_wide = header->count >= FEWEST_COLUMNS || /* -gcoldcapacity has few columns, but wide ones */
                   (has_column(header, COLUMN_TIMESTAMP) && has_column(header, COLUMN_OGCMN));
    if (last < COLUMN_YGC || last >= COLUMN_GCT || !is_wide)
        return false;
    if (has_column(header, COLUMN_TT) || has_column(header, COLUMN_NGCMN))
        return last == COLUMN_YGC;
    return has_column(header, COLUMN_OU) || has_column(header, COLUMN_O) || has_column(header, COLUMN_MCMN) ||
           has_column(header, COLUMN_OGCMN);
}

bool jstat_read_header(struct span text, struct jstat_header *header)
{
    *header = (struct jstat_header){ 0 };
    size_t count = 0, known = 0;
    bool has_counter = false;
    for (struct span word; (word = span_take_word(&text)).len > 0;) {
        enum column column = column_named(word);
        if (column == COLUMN_OTHER && count == 0) {
            if (++header->added_before > 4)
                return false;
            continue;
        }
        if (count == MOST_CELLS)
            return false;
        header->columns[count++] = (uint8_t)column;
        if (column != COLUMN_OTHER) {
            header->count = (uint8_t)count;
            known++;
        }
        has_counter |= column == COLUMN_YGC || column == COLUMN_FGC || column == COLUMN_UNLOADED;
    }
    header->added_after = (uint8_t)(count - header->count);
    if (is_cut_in_counters(header))
        header->columns[header->count - 1] = COLUMN_OTHER;
    return has_counter && known >= 4 && known > count - known;
}

/* Old releases print a percentage of nothing as "?", or as a character that did not survive. */
static bool is_dash(struct span word)
{
    return span_is(word, "-") || span_is(word, "?") || span_is(word, "\xef\xbf\xbd") || span_is(word, "NaN");
}

/* "10,752.0" or "1.048.576", from a spreadsheet. A single group with no decimals after it passes for decimals. */
static bool read_grouped(struct span word, int64_t *thousandths)
{
    char digits[32], mark = '\0';
    struct span plain = { digits, 0 };
    for (size_t i = 0; i < word.len && word.len < sizeof digits; i++) {
        if (mark == '\0' && !is_digit(word.ptr[i]))
            mark = word.ptr[i];
        if (word.ptr[i] != mark)
            digits[plain.len++] = word.ptr[i];
        else if (i + 4 > word.len || (i + 4 < word.len && is_digit(word.ptr[i + 4])))
            return false;
    }
    return (mark == ',' || mark == '.' || mark == '\'') && number_take_scaled(&plain, 3, thousandths) && plain.len == 0;
}

/* Removes a cell as jstat writes it: up to seven digits, perhaps a point and up to three more, and a space. */
static inline bool take_plain_cell(struct span *text, int64_t *thousandths, size_t *decimals)
{
    enum { LONGEST_CELL = sizeof "1234567.123 " - 1 };
    uint64_t whole;
    const char *at = text->ptr;
    unsigned digits = text->len >= LONGEST_CELL ? number_leading_digits(at, &whole) : 0;
    if (digits == 0 || digits == 8)
        return false;
    at += digits;
    int64_t value = (int64_t)whole * 1000;
    size_t places = 0;
    if (at[0] == '.' && is_digit(at[1])) {
        places = !is_digit(at[2]) ? 1 : !is_digit(at[3]) ? 2 : 3;
        value += (at[1] - '0') * 100 + (places > 1 ? (at[2] - '0') * 10 : 0) + (places > 2 ? at[3] - '0' : 0);
        at += places + 1;
    }
    if (at[0] != ' ')
        return false;
    *thousandths = value;
    *decimals = places;
    *text = span_between(at, span_end(*text));
    return true;
}

struct cell {
    int64_t thousandths;
    size_t decimals;
    size_t len; /* with the blanks before it; 0 if the word is no cell */
};

__attribute__((noinline)) static struct cell read_any_cell(struct span text, bool is_first)
{
    struct span rest = text, word = span_take_word(&rest), digits = word;
    struct cell cell = { CELL_DAMAGED, 0, text.len - rest.len };
    if (number_take_scaled(&digits, 3, &cell.thousandths) && digits.len == 0) {
        const char *fraction = span_end(word);
        while (fraction > word.ptr && is_digit(fraction[-1]))
            fraction--;
        cell.decimals = fraction > word.ptr ? (size_t)(span_end(word) - fraction) : 0;
    } else if (is_dash(word) || !read_grouped(word, &cell.thousandths)) {
        cell.thousandths = is_dash(word) ? CELL_DASH : CELL_DAMAGED;
        if (cell.thousandths == CELL_DAMAGED && (word.len == 0 || !is_digit(word.ptr[0]) || is_first))
            cell.len = 0;
    }
    return cell;
}

/* Removes the cells that the text starts with, and returns how many are numbers. */
static size_t take_cells(struct span *text, struct jstat_line *line)
{
    struct span rest = *text;
    size_t count = 0, numbers = 0, spaces = 0;
    for (; count < MOST_CELLS && rest.len > 0; count++) {
        struct cell cell;
        spaces += rest.len;
        span_skip_spaces(&rest);
        spaces -= rest.len;
        if (span_take(&rest, "- ")) {
            cell = (struct cell){ .thousandths = CELL_DASH };
        } else if (!take_plain_cell(&rest, &cell.thousandths, &cell.decimals)) {
            cell = read_any_cell(rest, count == 0);
            if (cell.len == 0)
                break;
            rest = span_after(rest, cell.len);
        }
        line->decimals[count] = (uint8_t)(cell.decimals < UINT8_MAX ? cell.decimals : UINT8_MAX);
        line->thousandths[count] = cell.thousandths;
        numbers += cell.thousandths >= 0;
    }
    line->count = (uint8_t)count;
    line->is_padded = spaces > 2 * count;
    *text = rest;
    return numbers;
}

/* LGCC and GCC: two causes with spaces in and between them. The second is "No GC" unless a collection is running. */
static uint16_t last_cause_in(struct names *names, struct span text)
{
    char joined[LONGEST_LINE];
    struct span causes = { joined, 0 };
    for (struct span word; (word = span_take_word(&text)).len > 0 && causes.len + word.len < sizeof joined;) {
        memcpy(joined + causes.len, word.ptr, word.len);
        causes.len += word.len;
        joined[causes.len++] = ' ';
    }
    if (span_ends_with(causes, " No GC "))
        return names_intern(names, (struct span){ joined, causes.len - strlen(" No GC ") });
    for (unsigned cause = CAUSE_ALLOCATION_FAILURE; cause <= CAUSE_NO_GC; cause++)
        if (span_starts_with(causes, names_text(names, cause)))
            return (uint16_t)cause;
    return NAME_NONE;
}

static bool scan_row(struct names *names, struct span text, struct jstat_line *line)
{
    size_t numbers = take_cells(&text, line);
    if (line->count < FEWEST_CELLS || numbers < 2 || line->count == MOST_CELLS)
        return false;
    text = span_trim(text);
    line->has_causes = text.len > 0;
    line->last_cause = line->has_causes ? last_cause_in(names, text) : NAME_NONE;
    return true;
}

static bool scan_words(struct names *names, struct span text, struct jstat_line *line)
{
    line->date = (struct date){ 0 };
    line->time_of_day_ns = -1;
    line->count = 0;
    struct span after_cell = text;
    int64_t first;
    size_t decimals;
    bool dated = !(take_plain_cell(&after_cell, &first, &decimals) && decimals > 0) &&
                 dates_take(&text, &line->date, &line->time_of_day_ns);
    text = span_trim(text);
    line->kind = text.len == 0 ? JSTAT_DATE : is_letter(text.ptr[0]) ? JSTAT_HEADER : JSTAT_ROW;
    if (line->kind == JSTAT_HEADER)
        return is_letter(span_end(text)[-1]) &&
               (span_find(text, "GC") != NULL || span_find(text, "gc") != NULL || span_find(text, "nloaded") != NULL) &&
               jstat_read_header(text, &line->header);
    return line->kind == JSTAT_DATE ? dated : scan_row(names, text, line);
}

/* A CSV line as words. `tr -s ' ' ,` leaves an empty field at either end; one in between is a cell with no value. */
struct words {
    char text[2 * LONGEST_LINE + 2];
    size_t len, empty_fields;
};

static void add_field(void *field, size_t len, void *context)
{
    struct words *words = context;
    if (len == 0) {
        words->empty_fields += words->len > 0;
        return;
    }
    for (; words->empty_fields > 0; words->empty_fields--) {
        words->text[words->len++] = '-';
        words->text[words->len++] = ' ';
    }
    const char *bytes = field;
    bool is_number = is_digit(bytes[0]) && memchr(field, ':', len) == NULL; /* its spaces group thousands */
    for (size_t i = 0; i < len; i++)
        if (!is_number || bytes[i] != ' ')
            words->text[words->len++] = bytes[i];
    words->text[words->len++] = ' ';
}

static size_t count_of(struct span text, char c)
{
    size_t count = 0;
    for (const char *at; count < FEWEST_CELLS && (at = memchr(text.ptr, c, text.len)) != NULL; count++)
        text = span_between(at + 1, span_end(text));
    return count;
}

static bool scan_csv(struct names *names, struct span text, struct jstat_line *line)
{
    int separator = count_of(text, ';') + 1 >= FEWEST_CELLS   ? ';'
                    : count_of(text, ',') + 1 >= FEWEST_CELLS ? ','
                    : text.ptr[0] == '"'                      ? '\t'
                                                              : '\0';
    struct csv_parser parser;
    if (separator == '\0' || csv_init(&parser, 0) != 0)
        return false;
    struct words words;
    words.len = words.empty_fields = 0;
    csv_set_delim(&parser, (unsigned char)separator);
    if (csv_parse(&parser, text.ptr, text.len, add_field, NULL, &words) != text.len)
        alloc_checked(NULL);
    csv_fini(&parser, add_field, NULL, &words);
    csv_free(&parser);
    line->empty_at_end = (uint8_t)(words.empty_fields < MOST_CELLS ? words.empty_fields : MOST_CELLS);
    return scan_words(names, span_trim((struct span){ words.text, words.len }), line);
}

size_t jstat_scan(struct scanner *scanner, struct span text, void *record)
{
    struct jstat_line *line = record;
    const char *end = span_end(text);
    text = span_trim(text);
    bool is_bracketed_date = text.len > 2 && text.len < 40 && text.ptr[0] == '[' && is_digit(text.ptr[1]);
    /* Nearly every line of a JDK 8 log goes no further than this. */
    if (text.len < 5 || text.len > LONGEST_LINE || (span_ends_with(text, "]") && !is_bracketed_date) ||
        span_ends_with(text, ")") || (span_ends_with(text, "K") && is_digit(span_end(text)[-2])) ||
        span_ends_with(text, " seconds") || span_ends_with(text, " total"))
        return 0;
    line->empty_at_end = 0;
    line->ends_in_blank = span_end(text) < end;
    if (!scan_words(scanner->names, text, line) && !scan_csv(scanner->names, text, line))
        return 0;
    return offsetof(struct jstat_line, thousandths) + line->count * sizeof line->thousandths[0];
}

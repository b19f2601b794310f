/* One thread's tools for matching lines. */
#ifndef GCWHY_PARSE_SCANNER_H
#define GCWHY_PARSE_SCANNER_H

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

#include "base/number.h"
#include "parse/decorators.h"

/* Compiled patterns, which threads share. Each is compiled when a line first needs it. */
struct patterns;

struct patterns *patterns_new(void);
void patterns_free(struct patterns *patterns);

/* A unified log's "Pause Young (Normal) (G1 Evacuation Pause)", with what it means: see struct unified_line. */
struct pause_title {
    uint32_t flags;
    uint16_t name, cause;
    uint8_t kind, collector, min_version, max_version;
    bool generational;
    uint8_t len; /* 0 if the text was too long to keep */
    char text[82];
};

struct scanner {
    struct patterns *patterns; /* borrowed */
    struct names *names;       /* borrowed */
    pcre2_match_data *match;
    const PCRE2_SIZE *offsets;
    const char *subject;
    int groups;
    /* Of the latest lines. They only save work on the next. */
    struct date_memo date, wrapper_date;
    struct layout layout;
    struct pause_title titles[6];
    size_t titles_read;
};

void scanner_open(struct scanner *scanner, struct patterns *patterns, struct names *names);
void scanner_close(struct scanner *scanner);

/* Pieces of patterns. SIZE and DECIMAL are one group each. */
#define DECIMAL "([0-9]+(?:[.,][0-9]+)?)"
#define SIZE "([0-9]+(?:[.,][0-9]+)?[BKMGT])"

/* Matches at the start of the text. The pattern is a string literal with at most 23 groups: its address is its
 * identity. */
bool scanner_match(struct scanner *scanner, const char *pattern, struct span text);

/* A group of the last match; empty if it took no part. */
static inline struct span scanner_group(const struct scanner *scanner, int group)
{
    const PCRE2_SIZE *pair = scanner->offsets + 2 * (size_t)group;
    if (group >= scanner->groups || pair[0] == PCRE2_UNSET)
        return (struct span){ scanner->subject, 0 };
    return (struct span){ scanner->subject + pair[0], pair[1] - pair[0] };
}

/* A group that holds a decimal, times 10^decimals; -1 if it is missing or absurdly large. */
static inline int64_t scanner_scaled(const struct scanner *scanner, int group, unsigned decimals)
{
    struct span text = scanner_group(scanner, group);
    int64_t value;
    return number_take_scaled(&text, decimals, &value) ? value : -1;
}

/* A size at the start of a text; `len` is 0 if there is none. It is passed by value to keep callers' spans in
 * registers. */
struct scanned_size {
    struct amount kb;
    size_t len;
};

struct scanned_size scan_any_size(struct span text);

/* Removes a size with its unit. Whole K and M, which nearly all are, take the short way. */
ALWAYS_INLINE bool scan_kb(struct span *text, struct amount *kb)
{
    struct span rest = *text;
    int64_t value;
    if (!number_take_long(&rest, &value) || rest.len == 0)
        return false;
    if (rest.ptr[0] == '.' && rest.len > 2 && rest.ptr[1] == '0') /* as G1 has them on JDK 8 */
        rest = span_after(rest, 2);
    if (rest.ptr[0] == 'K' || (rest.ptr[0] == 'M' && value <= UINT32_MAX)) {
        *kb = amount_of(rest.ptr[0] == 'K' ? value : value * KB);
        *text = span_after(rest, 1);
        return true;
    }
    struct scanned_size size = scan_any_size(*text);
    *kb = size.len > 0 ? size.kb : *kb;
    *text = span_after(*text, size.len);
    return size.len > 0;
}

/* A group that holds one. */
static inline struct amount scanner_kb(const struct scanner *scanner, int group)
{
    struct span text = scanner_group(scanner, group);
    struct amount kb = { 0 };
    scan_kb(&text, &kb);
    return kb;
}

/* Removes seconds with two decimals, as nearly all are, or else with any number, and gives them in milliseconds. */
ALWAYS_INLINE bool scan_cpu_time(struct span *text, int64_t *ms)
{
    const char *at = text->ptr;
    if (text->len < 5 || !is_digit(at[0]) || at[1] != '.' || !is_digit(at[2]) || !is_digit(at[3]) || is_digit(at[4]))
        return number_take_scaled(text, 3, ms);
    *ms = (at[0] - '0') * 1000 + (at[2] - '0') * 100 + (at[3] - '0') * 10;
    *text = span_after(*text, 4);
    return true;
}

/* Removes the user, system and real seconds of a pause, each after its label, and gives them in milliseconds. */
ALWAYS_INLINE bool scan_cpu_times(struct span *text, const char *user, const char *sys, const char *real,
                                  struct amount ms[3])
{
    int64_t values[3];
    if (!span_take(text, user) || !scan_cpu_time(text, &values[0]) || !span_take(text, sys) ||
        !scan_cpu_time(text, &values[1]) || !span_take(text, real) || !scan_cpu_time(text, &values[2]))
        return false;
    for (size_t i = 0; i < COUNT_OF(values); i++)
        ms[i] = amount_of(values[i]);
    return true;
}

/* Reads "- age   2:    1048576 bytes,    3145728 total" as the age and its size in K. */
static inline bool scan_age_row(struct span text, struct amount values[2])
{
    int64_t age, bytes;
    if (!span_take(&text, "- age ") || !span_ends_with(text, " total"))
        return false;
    struct span first = span_take_word(&text), second = span_take_word(&text);
    values[0] = amount_of(number_take_whole(&first, &age) ? age : -1);
    values[1] = amount_of(number_take_whole(&second, &bytes) ? bytes / KB + (bytes % KB >= KB / 2) : -1);
    return true;
}

static inline uint16_t scanner_name(const struct scanner *scanner, int group)
{
    return names_intern(scanner->names, scanner_group(scanner, group));
}

#endif

/* Borrowed pieces of text. A span may hold any bytes and has no terminator. */
#ifndef GCWHY_BASE_SPAN_H
#define GCWHY_BASE_SPAN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* For small functions that are quick only where the compiler sees their arguments, such as the length of a literal. */
#define ALWAYS_INLINE __attribute__((always_inline)) static inline

struct span {
    const char *ptr;
    size_t len;
};

/* The two arguments of printf's "%.*s". */
#define SPAN_ARGS(span) (int)(span).len, (span).ptr

static inline struct span span_of(const char *text)
{
    return (struct span){ text, strlen(text) };
}

static inline struct span span_between(const char *begin, const char *end)
{
    return (struct span){ begin, (size_t)(end - begin) };
}

static inline const char *span_end(struct span text)
{
    return text.ptr + text.len;
}

/* The text without its first `count` bytes, which it must have. */
static inline struct span span_after(struct span text, size_t count)
{
    return (struct span){ text.ptr + count, text.len - count };
}

static inline bool span_equals(struct span a, struct span b)
{
    return a.len == b.len && (a.len == 0 || memcmp(a.ptr, b.ptr, a.len) == 0);
}

ALWAYS_INLINE bool span_is(struct span text, const char *literal)
{
    return text.len == strlen(literal) && (text.len == 0 || memcmp(text.ptr, literal, strlen(literal)) == 0);
}

ALWAYS_INLINE bool span_starts_with(struct span text, const char *prefix)
{
    return text.len >= strlen(prefix) && memcmp(text.ptr, prefix, strlen(prefix)) == 0;
}

ALWAYS_INLINE bool span_ends_with(struct span text, const char *suffix)
{
    size_t len = strlen(suffix);
    return text.len >= len && memcmp(span_end(text) - len, suffix, len) == 0;
}

/* Removes the prefix if the text starts with it, and says whether it did. */
ALWAYS_INLINE bool span_take(struct span *text, const char *prefix)
{
    if (!span_starts_with(*text, prefix))
        return false;
    *text = span_after(*text, strlen(prefix));
    return true;
}

/* Eight bytes as one number, with the first of them lowest. */
static inline uint64_t span_load_eight(const char *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? word : __builtin_bswap64(word);
}

static inline void span_skip_spaces(struct span *text)
{
    for (; text->len >= 8; *text = span_after(*text, 8)) {
        uint64_t others = span_load_eight(text->ptr) ^ 0x2020202020202020U;
        if (others != 0) {
            *text = span_after(*text, (size_t)__builtin_ctzll(others) / 8);
            return;
        }
    }
    while (span_take(text, " "))
        continue;
}

/* The first occurrence of `needle`, which is not empty, or NULL. memmem() spends longer preparing than a line takes. */
static inline const char *span_find(struct span text, const char *needle)
{
    size_t len = strlen(needle);
    while (text.len >= len) {
        const char *at = memchr(text.ptr, needle[0], text.len - len + 1);
        if (at == NULL || memcmp(at, needle, len) == 0)
            return at;
        text = span_between(at + 1, span_end(text));
    }
    return NULL;
}

/* Removes everything up to the end of the first `needle`, and says whether there was one. */
static inline bool span_take_through(struct span *text, const char *needle)
{
    const char *at = span_find(*text, needle);
    if (at != NULL)
        *text = span_between(at + strlen(needle), span_end(*text));
    return at != NULL;
}

/* What follows the last `needle`; the whole text if there is none. */
static inline struct span span_after_last(struct span text, const char *needle)
{
    while (span_take_through(&text, needle))
        continue;
    return text;
}

static inline bool is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline bool is_letter(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

static inline bool is_blank(char c)
{
    return c == ' ' || c == '\t' || c == '\r' || c == '\n';
}

static inline struct span span_trim(struct span text)
{
    if (span_starts_with(text, "  "))
        span_skip_spaces(&text);
    while (text.len > 0 && is_blank(text.ptr[0]))
        text = span_after(text, 1);
    while (text.len > 0 && is_blank(text.ptr[text.len - 1]))
        text.len--;
    return text;
}

/* Removes and returns the next run of bytes that are not blank; it is empty at the end of the text. */
static inline struct span span_take_word(struct span *text)
{
    const char *at = text->ptr, *end = span_end(*text);
    while (at < end && is_blank(*at))
        at++;
    const char *begin = at;
    while (at < end && !is_blank(*at))
        at++;
    *text = span_between(at, end);
    return span_between(begin, at);
}

#endif

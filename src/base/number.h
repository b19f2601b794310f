/* Numbers as logs write them, read without the locale, floating point or overflow. */
#ifndef GCWHY_BASE_NUMBER_H
#define GCWHY_BASE_NUMBER_H

#include <stdint.h>

#include "base/span.h"

/* Each function removes what it reads from the text. On failure, which includes a number too large to be real, it
 * leaves its arguments alone. */

ALWAYS_INLINE bool number_take_whole(struct span *text, int64_t *value)
{
    uint64_t sum = 0, digit;
    size_t len = 0;
    for (; len < text->len && (digit = (uint64_t)(unsigned char)text->ptr[len] - '0') <= 9; len++)
        sum = sum * 10 + digit;
    if (len - 1 >= 18 && (len != 19 || sum > INT64_MAX))
        return false;
    *value = (int64_t)sum;
    *text = span_after(*text, len);
    return true;
}

/* How many digits eight bytes start with, and their value if there are any. It has no loop, which pays from about four
 * digits. */
static inline unsigned number_leading_digits(const char *eight_bytes, uint64_t *value)
{
    uint64_t bytes = span_load_eight(eight_bytes) ^ 0x3030303030303030U;
    uint64_t others = (bytes | (bytes + 0x7676767676767676U)) & 0x8080808080808080U;
    unsigned count = others != 0 ? (unsigned)__builtin_ctzll(others) / 8 : 8;
    bytes <<= (64 - 8 * count) % 64;
    bytes = (bytes * 2561 >> 8) & 0x00ff00ff00ff00ffU;     /* 10 * 2^8 + 1 joins the digits in pairs, */
    bytes = (bytes * 6553601 >> 16) & 0x0000ffff0000ffffU; /* 100 * 2^16 + 1 in fours, */
    *value = bytes * UINT64_C(42949672960001) >> 32;       /* and 10000 * 2^32 + 1 all eight */
    return count;
}

/* As number_take_whole(), for numbers that mostly have several digits. */
ALWAYS_INLINE bool number_take_long(struct span *text, int64_t *value)
{
    uint64_t sum;
    unsigned count = text->len >= 8 && is_digit(text->ptr[2]) ? number_leading_digits(text->ptr, &sum) : 8;
    if (count == 8)
        return number_take_whole(text, value);
    if (count == 0)
        return false;
    *value = (int64_t)sum;
    *text = span_after(*text, count);
    return true;
}

/* Reads "12", "12.5" or "12,5" and gives it times 10^decimals (at most 9), cutting off further digits. */
ALWAYS_INLINE bool number_take_scaled(struct span *text, unsigned decimals, int64_t *value)
{
    static const int64_t powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000 };
    struct span rest = *text;
    int64_t whole;
    if (!number_take_whole(&rest, &whole) || __builtin_mul_overflow(whole, powers[decimals], &whole))
        return false;
    if (rest.len > 1 && (rest.ptr[0] == '.' || rest.ptr[0] == ',') && is_digit(rest.ptr[1])) {
        uint64_t fraction = 0, digit;
        size_t len = 1, end = rest.len < decimals + 1 ? rest.len : decimals + 1;
        /* The JVM writes three decimals, but for the seconds of JDK 8, which have seven. */
        bool has_three = decimals >= 3 && rest.len > 4 && is_digit(rest.ptr[2]) && is_digit(rest.ptr[3]);
        if (has_three && !is_digit(rest.ptr[4])) {
            fraction = (uint64_t)(rest.ptr[1] * 100 + rest.ptr[2] * 10 + rest.ptr[3] - 111 * '0');
            len = 4;
        } else {
            if (has_three && decimals == 9 && rest.len > 8)
                len += number_leading_digits(rest.ptr + 1, &fraction);
            for (; len < end && (digit = (uint64_t)(unsigned char)rest.ptr[len] - '0') <= 9; len++)
                fraction = fraction * 10 + digit;
        }
        if (__builtin_add_overflow(whole, (int64_t)fraction * powers[decimals + 1 - len], &whole))
            return false;
        while (len < rest.len && is_digit(rest.ptr[len]))
            len++;
        rest = span_after(rest, len);
    }
    *value = whole;
    *text = rest;
    return true;
}

/* The power of two that a size's letter stands for, or -1. */
static inline int number_unit_shift(char letter)
{
    switch (letter) {
    case 'B':
        return 0;
    case 'K':
        return 10;
    case 'M':
        return 20;
    case 'G':
        return 30;
    case 'T':
        return 40;
    default:
        return -1;
    }
}

/* Reads a size with its unit, such as "19648K" or "7168.0K". */
static inline bool number_take_size(struct span *text, int64_t *bytes)
{
    struct span rest = *text;
    int64_t value, scale = 1;
    if (!number_take_whole(&rest, &value) || rest.len == 0)
        return false;
    if (rest.ptr[0] == '.' || rest.ptr[0] == ',') {
        rest = *text;
        scale = 1000;
        if (!number_take_scaled(&rest, 3, &value) || rest.len == 0)
            return false;
    }
    int shift = number_unit_shift(rest.ptr[0]);
    if (shift < 0 || value > INT64_MAX >> shift)
        return false;
    *bytes = scale == 1 ? value << shift : (value << shift) / 1000;
    *text = span_after(rest, 1);
    return true;
}

#endif

/* Numbers as logs write them, read without the locale, floating point or overflow. */
#ifndef GCWHY_BASE_NUMBER_H
#define GCWHY_BASE_NUMBER_H

#include <stdint.h>

#include "base/span.h"

/* Each function removes what it reads from the text. On failure, which includes a number too large to be real, it
 * leaves its arguments alone. */

static inline bool number_take_whole(struct span *text, int64_t *value)
{
    uint64_t sum = 0;
    size_t len = 0;
    for (; len < text->len && is_digit(text->ptr[len]); len++)
        sum = sum * 10 + (uint64_t)(text->ptr[len] - '0');
    if (len == 0 || len > 19 || sum > INT64_MAX)
        return false;
    *value = (int64_t)sum;
    *text = span_after(*text, len);
    return true;
}

/* Reads "12", "12.5" or "12,5" and gives it times 10^decimals (at most 9), cutting off further digits. */
static inline bool number_take_scaled(struct span *text, unsigned decimals, int64_t *value)
{
    static const int64_t powers[] = { 1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000 };
    struct span rest = *text;
    int64_t whole, fraction = 0;
    if (!number_take_whole(&rest, &whole) || __builtin_mul_overflow(whole, powers[decimals], &whole))
        return false;
    if (rest.len > 1 && (rest.ptr[0] == '.' || rest.ptr[0] == ',') && is_digit(rest.ptr[1])) {
        size_t len = 1;
        for (; len < rest.len && is_digit(rest.ptr[len]); len++) {
            if (decimals > 0) {
                fraction = fraction * 10 + (rest.ptr[len] - '0');
                decimals--;
            }
        }
        rest = span_after(rest, len);
    }
    if (__builtin_add_overflow(whole, fraction * powers[decimals], &whole))
        return false;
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
__attribute__((always_inline)) static inline bool number_take_size(struct span *text, int64_t *bytes)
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

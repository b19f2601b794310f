/* A hash for telling things apart, not for resisting an adversary. */
#ifndef GCWHY_BASE_HASH_H
#define GCWHY_BASE_HASH_H

#include <stdint.h>

#include "base/span.h"

/* Start from 0, and add each part in turn. */
static inline uint64_t hash_number(uint64_t hash, uint64_t number)
{
    hash = (hash ^ number ^ 0x2545f4914f6cdd1dU) * 0x9e3779b97f4a7c15U;
    return hash ^ hash >> 32;
}

static inline uint64_t hash_span(uint64_t hash, struct span text)
{
    uint64_t word = 0;
    for (; text.len >= sizeof word; text = span_after(text, sizeof word)) {
        memcpy(&word, text.ptr, sizeof word);
        hash = hash_number(hash, word);
    }
    word = text.len;
    for (size_t i = 0; i < text.len; i++)
        word = word << 8 | (unsigned char)text.ptr[i];
    return hash_number(hash, word);
}

#endif

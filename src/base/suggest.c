#include "base/suggest.h"

#include <ctype.h>

enum { LONGEST_COMPARED = 64 };

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static bool same_letter(char a, char b)
{
    return tolower((unsigned char)a) == tolower((unsigned char)b);
}

/* Insertions, deletions, replacements and swaps of neighbours, ignoring case. */
static size_t edit_distance(struct span a, struct span b)
{
    size_t cost[LONGEST_COMPARED + 1][LONGEST_COMPARED + 1];
    size_t rows = smaller(a.len, LONGEST_COMPARED), columns = smaller(b.len, LONGEST_COMPARED), best = 0;
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            best = i + j;
            if (i > 0 && j > 0)
                best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + !same_letter(a.ptr[i - 1], b.ptr[j - 1]));
            if (i > 1 && j > 1 && same_letter(a.ptr[i - 1], b.ptr[j - 2]) && same_letter(a.ptr[i - 2], b.ptr[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return best;
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    struct span typed = suggestion->typed, offered = span_of(candidate);
    size_t distance = edit_distance(typed, offered);
    /* A name that was cut short, often of its unit, is one slip however much is missing. */
    if (typed.len >= 4 && typed.len < offered.len && memcmp(typed.ptr, candidate, typed.len) == 0)
        distance = 1;
    if (suggestion->nearest == NULL || distance < suggestion->distance) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

bool suggestion_is_close(const struct suggestion *suggestion)
{
    return suggestion->nearest != NULL && suggestion->distance <= 1 + suggestion->typed.len / 4;
}

void suggestion_explain(const struct suggestion *suggestion, const char *what, const char *hint, struct error *err)
{
    error_format(err, "unknown %s '%.*s'; the nearest is '%s'%s", what, (int)smaller(suggestion->typed.len, 80),
                 suggestion->typed.ptr, suggestion->nearest != NULL ? suggestion->nearest : "", hint);
}

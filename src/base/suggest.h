/* "Did you mean ...?": the candidate nearest to a mistyped name. */
#ifndef GCWHY_BASE_SUGGEST_H
#define GCWHY_BASE_SUGGEST_H

#include "base/error.h"
#include "base/span.h"

/* Start with `{ .typed = name }` and offer each valid name. */
struct suggestion {
    struct span typed;
    const char *nearest; /* borrowed from the offer; NULL before the first */
    size_t distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);

/* Whether the nearest name is near enough to be what was meant. */
bool suggestion_is_close(const struct suggestion *suggestion);

/* Sets the error "unknown WHAT 'typed'; the nearest is 'name'", followed by the hint. */
void suggestion_explain(const struct suggestion *suggestion, const char *what, const char *hint, struct error *err);

#endif

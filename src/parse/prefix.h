/* A prefix that no wrapper knows: a build tool's, a CI console's, grep's or a logger's.
 *
 * Some of a JVM's lines show beyond doubt where its own text starts. What stands before it on those lines gives the
 * prefix's shape, and that shape is then taken off every line, also off those that do not show where they start. */
#ifndef GCWHY_PARSE_PREFIX_H
#define GCWHY_PARSE_PREFIX_H

#include <stdint.h>

#include "input/wrapper.h"

enum { MOST_PREFIX_PARTS = 64 };

/* A zeroed one is no prefix. */
struct prefix {
    char shape[MOST_PREFIX_PARTS]; /* a byte for each part: a word, a number, a time, or that very punctuation */
    size_t part_count;
    size_t spaces;      /* after the last part */
    uint64_t name_bits; /* the parts that tell one JVM from another */
};

/* Returns false if the lines hold nothing to learn from. Otherwise `prefix` is set, often to none. */
bool prefix_learn(struct span lines, struct prefix *prefix);

/* If the text has the prefix, removes it and adds its date and names to the wrapper. */
bool prefix_remove(const struct prefix *prefix, struct span *text, struct wrapper *wrapper);

#endif

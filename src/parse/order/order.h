/* Puts the lines of one stream back into the order in which they were written.
 *
 * Log stores give lines newest first, sort them by a time that many lines share, and deliver some late. The JVM's own
 * times and ids decide the order, and the wrapper's times serve for lines that have neither. */
#ifndef GCWHY_PARSE_ORDER_ORDER_H
#define GCWHY_PARSE_ORDER_ORDER_H

#include "parse/order/place.h"
#include "parse/streams.h"

struct block_entry;

struct held_line {
    struct line_place place;
    int64_t key; /* of the sort that is under way */
    const struct block_entry *entry;
    const struct origin *origin;
    uint32_t number;   /* the low bits of its line number */
    uint32_t position; /* before that sort; at the end, 1 if it begins another JVM's lines and otherwise 0 */
};

/* Returns why the lines cannot be read, or DOUBT_NONE. */
enum doubt order_lines(struct held_line *lines, size_t count);

/* The rest is for the files that do the work. */

/* Stable, and quick if they are in order already. */
void order_sort_by_key(struct held_line *lines, size_t count);

/* Where the lines that have the key of the one at `start` end. */
size_t order_end_of_tie(const struct held_line *lines, size_t count, size_t start);

int order_compare_texts(const struct held_line *first, const struct held_line *second);

/* Puts lines that share one time in order. `highest_id` is that of all lines before them. */
void order_tied_lines(struct held_line *lines, size_t count, struct amount highest_id);

#endif

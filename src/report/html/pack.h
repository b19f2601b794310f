/* The page's data, packed tightly. assets/unpack.js is the other half.
 *
 * It is base64 of one zlib stream: a JSON object, a zero byte, and the columns of a table one after another. A column
 * is a list of tokens, each a LEB128 number. 0 is a cell that is unknown; 1 and a count repeat the token before; any
 * other, less 2, is the zigzagged difference between the cell's code and the last one that was known. */
#ifndef GCWHY_REPORT_HTML_PACK_H
#define GCWHY_REPORT_HTML_PACK_H

#include <jansson.h>
#include <stdint.h>

#include "base/array.h"
#include "base/text.h"

/* How a value becomes a whole number. */
enum pack_form {
    PACK_WHOLE,
    PACK_TIME, /* seconds, as half milliseconds: odd between two whole ones, so that it compares exactly with those */
    PACK_MS,   /* to the microsecond */
    PACK_FINE_MS, /* to a tenth of that, as JDK 8 logs them */
    PACK_PCT,     /* to a hundredth */
    PACK_BYTES,   /* as its place among the sizes that units_bytes() tells apart; any negative one is -1 */
};

/* Start with `{ .name = name, .form = form }`. */
struct pack_column {
    const char *name;
    enum pack_form form;
    int64_t code;
    uint64_t token, repeats; /* not yet written; `repeats` counts the first too */
    ARRAY(unsigned char) bytes;
};

/* Adds a value to each column. NAN is unknown. */
void pack_add(struct pack_column *columns, const double *values, size_t count);

/* Adds the packed form to `out`, with the layout of the columns put into `header`. Frees the header and the columns. */
void pack_finish(struct text *out, json_t *header, struct pack_column *columns, size_t count);

#endif

/* Byte-order marks. The mark alone decides the encoding; nothing is guessed. */
#ifndef GCWHY_BASE_ENCODING_H
#define GCWHY_BASE_ENCODING_H

#include <iconv.h>

#include "base/span.h"

struct decoder {
    iconv_t converter;
};

/* Removes a byte-order mark from the start of a file. True if the rest is UTF-16, to be read through the decoder. */
bool decoder_open(struct decoder *decoder, struct span *start);

/* Converts as much of `raw` as is complete and fits to UTF-8, removes that from `raw`, and returns the bytes written.
 */
size_t decoder_convert(struct decoder *decoder, struct span *raw, char *out, size_t room);

void decoder_close(struct decoder *decoder);

#endif

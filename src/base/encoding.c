#include "base/encoding.h"

#include <errno.h>
#include <stdint.h>

bool decoder_open(struct decoder *decoder, struct span *start)
{
    if (span_take(start, "\xef\xbb\xbf"))
        return false;
    /* UCS-2 is UTF-16 without the pairs, and unlike it is built into a statically linked glibc. */
    const char *encoding = span_take(start, "\xff\xfe") ? "UCS-2LE" : span_take(start, "\xfe\xff") ? "UCS-2BE" : NULL;
    if (encoding == NULL)
        return false;
    decoder->converter = iconv_open("UTF-8", encoding);
    return (intptr_t)decoder->converter != -1;
}

size_t decoder_convert(struct decoder *decoder, struct span *raw, char *out, size_t room)
{
    char *in = (char *)raw->ptr;
    size_t left = room;
    while (iconv(decoder->converter, &in, &raw->len, &out, &left) == (size_t)-1 && errno == EILSEQ) {
        in += 2; /* half of a surrogate pair, which no GC line holds */
        raw->len -= 2;
    }
    raw->ptr = in;
    return room - left;
}

void decoder_close(struct decoder *decoder)
{
    iconv_close(decoder->converter);
}

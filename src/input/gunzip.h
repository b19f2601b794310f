/* gzip through zlib, because libarchive skips its checksum and would pass most damaged files off as whole. */
#ifndef GCWHY_INPUT_GUNZIP_H
#define GCWHY_INPUT_GUNZIP_H

#define ZLIB_CONST
#include <zlib.h>

#include "input/reader.h"

struct gunzip {
    struct reader reader; /* of the unpacked bytes */
    struct reader *packed;
    z_stream stream;
    bool ended;
};

/* Whether the reader's next bytes begin a gzip stream. */
bool gunzip_is_next(struct reader *packed);

void gunzip_open(struct gunzip *gunzip, struct reader *packed);
void gunzip_close(struct gunzip *gunzip);

#endif

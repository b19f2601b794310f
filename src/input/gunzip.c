#include "input/gunzip.h"

#include <limits.h>

#include "base/alloc.h"

enum { CHUNK_BYTES = 64 * 1024, GZIP_WINDOW_BITS = 16 + MAX_WBITS };

bool gunzip_is_next(struct reader *packed)
{
    return span_is(reader_peek(packed, 3), "\x1f\x8b\x08");
}

/* Files that were joined with cat are one text, even if each was padded to whole blocks. */
static void end_member(struct gunzip *gunzip)
{
    reader_skip_nuls(gunzip->packed);
    gunzip->ended = !gunzip_is_next(gunzip->packed);
    inflateReset(&gunzip->stream);
}

static size_t read_unpacked(struct reader *self, char *buffer, size_t room)
{
    struct gunzip *gunzip = (struct gunzip *)self;
    z_stream *stream = &gunzip->stream;
    stream->next_out = (Bytef *)buffer;
    stream->avail_out = room < UINT_MAX ? (uInt)room : UINT_MAX;
    while (stream->next_out == (Bytef *)buffer && !gunzip->ended) {
        struct span chunk = reader_peek_some(gunzip->packed, CHUNK_BYTES);
        stream->next_in = (const Bytef *)chunk.ptr;
        stream->avail_in = (uInt)chunk.len;
        int status = inflate(stream, Z_NO_FLUSH);
        reader_skip(gunzip->packed, chunk.len - stream->avail_in);
        if (status == Z_STREAM_END) {
            end_member(gunzip);
        } else if (status != Z_OK) {
            gunzip->ended = true;
            reader_fail_damaged(self, status == Z_BUF_ERROR ? NULL : stream->msg);
        }
    }
    return (size_t)((char *)stream->next_out - buffer);
}

void gunzip_open(struct gunzip *gunzip, struct reader *packed)
{
    *gunzip = (struct gunzip){ .reader = { read_unpacked, packed->failure, { 0 }, 0 }, .packed = packed };
    alloc_checked(inflateInit2(&gunzip->stream, GZIP_WINDOW_BITS) == Z_OK ? gunzip : NULL);
}

void gunzip_close(struct gunzip *gunzip)
{
    inflateEnd(&gunzip->stream);
    reader_close(&gunzip->reader);
}

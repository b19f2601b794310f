#include "input/reader.h"

#include "base/alloc.h"

static struct span pending(const struct reader *reader)
{
    return span_after(text_span(&reader->unread), reader->unread_at);
}

size_t reader_fill(struct reader *reader, char *buffer, size_t room)
{
    size_t filled = 0;
    for (size_t got = 1; got > 0 && filled < room; filled += got) {
        struct span first = pending(reader);
        if (first.len > 0) {
            got = first.len < room - filled ? first.len : room - filled;
            memcpy(buffer + filled, first.ptr, got);
            reader->unread_at += got;
        } else {
            got = reader_failed(reader) ? 0 : reader->read(reader, buffer + filled, room - filled);
        }
    }
    return filled;
}

void reader_unread(struct reader *reader, struct span bytes)
{
    struct text joined = { 0 };
    text_add(&joined, bytes);
    text_add(&joined, pending(reader));
    text_free(&reader->unread);
    reader->unread = joined;
    reader->unread_at = 0;
}

struct span reader_peek(struct reader *reader, size_t count)
{
    if (pending(reader).len < count) {
        char *buffer = alloc_resize(NULL, count, 1);
        reader_unread(reader, (struct span){ buffer, reader_fill(reader, buffer, count) });
        free(buffer);
    }
    struct span next = pending(reader);
    return (struct span){ next.ptr, next.len < count ? next.len : count };
}

struct span reader_peek_some(struct reader *reader, size_t count)
{
    size_t waiting = pending(reader).len;
    return reader_peek(reader, waiting > 0 && waiting < count ? waiting : count);
}

void reader_skip(struct reader *reader, size_t peeked_count)
{
    reader->unread_at += peeked_count;
}

bool reader_skip_nuls(struct reader *reader)
{
    enum { FIRST_BYTES = 4096, LATER_BYTES = 128 * 1024 };
    for (size_t wanted = FIRST_BYTES;; wanted = LATER_BYTES) {
        struct span next = reader_peek(reader, wanted);
        size_t nuls = 0;
        while (nuls < next.len && next.ptr[nuls] == '\0')
            nuls++;
        reader_skip(reader, nuls);
        if (nuls < next.len || next.len == 0)
            return next.len > 0;
    }
}

void reader_fail_damaged(struct reader *reader, const char *why)
{
    if (!reader_failed(reader))
        error_format(reader->failure, "damaged archive: %s", why != NULL ? why : "it ends too early");
}

void reader_close(struct reader *reader)
{
    text_free(&reader->unread);
}

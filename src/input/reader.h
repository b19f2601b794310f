/* A stream of bytes, whatever it comes from. */
#ifndef GCWHY_INPUT_READER_H
#define GCWHY_INPUT_READER_H

#include "base/error.h"
#include "base/text.h"

/* Each kind of reader is a struct that starts with this one. */
struct reader {
    /* Reads at least one byte, or returns 0 at the end. After a failure, which sets `failure`, it is not called again.
     */
    size_t (*read)(struct reader *self, char *buffer, size_t room);
    struct error *failure; /* shared by all the layers over one file */
    struct text unread;    /* bytes that were looked at and put back */
    size_t unread_at;
};

/* Reads until the buffer is full or the stream ends, so that a pipe gives the same blocks as a file. */
size_t reader_fill(struct reader *reader, char *buffer, size_t room);

/* Puts bytes back, to be read again first. */
void reader_unread(struct reader *reader, struct span bytes);

/* The next bytes, at most `count`, without using them up. Valid until the next call on the reader. */
struct span reader_peek(struct reader *reader, size_t count);

/* Like reader_peek(), but content with fewer bytes if some are waiting already. */
struct span reader_peek_some(struct reader *reader, size_t count);

void reader_skip(struct reader *reader, size_t peeked_count);

/* Returns false if nothing follows them. */
bool reader_skip_nuls(struct reader *reader);

static inline bool reader_failed(const struct reader *reader)
{
    return reader->failure->message[0] != '\0';
}

/* Fails the stream as a damaged archive, unless a layer below has failed first. Without `why`, it ends too early. */
void reader_fail_damaged(struct reader *reader, const char *why);

void reader_close(struct reader *reader);

#endif

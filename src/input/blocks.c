#include "input/blocks.h"

enum { KEPT_OF_LONG_LINE = 4096 };

size_t blocks_last_line_start(const char *bytes, size_t len)
{
#ifdef HAVE_MEMRCHR
    const char *newline = memrchr(bytes, '\n', len);
    return newline != NULL ? (size_t)(newline - bytes) + 1 : 0;
#else
    while (len > 0 && bytes[len - 1] != '\n')
        len--;
    return len;
#endif
}

/* Only a block without any newline is taken to end its lines in carriage returns. */
static void mend_line_ends(char *block, size_t len)
{
    if (memchr(block, '\n', len) != NULL)
        return;
    for (char *at = block; (at = memchr(at, '\r', len - (size_t)(at - block))) != NULL;)
        *at = '\n';
}

size_t blocks_next(struct reader *text, char *block)
{
    for (size_t kept = 0;; kept = KEPT_OF_LONG_LINE) {
        size_t len = kept + reader_fill(text, block + kept, BLOCK_BYTES - kept);
        mend_line_ends(block, len);
        if (len < BLOCK_BYTES)
            return len;
        size_t whole = blocks_last_line_start(block, len);
        if (whole > 0) {
            reader_unread(text, (struct span){ block + whole, len - whole });
            return whole;
        }
        memcpy(block, block + len - KEPT_OF_LONG_LINE, KEPT_OF_LONG_LINE);
    }
}

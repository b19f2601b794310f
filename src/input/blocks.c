#include "input/blocks.h"

#include "base/alloc.h"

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

size_t blocks_restore_arrows(char *block, size_t len)
{
    char *out = memchr(block, '&', len);
    if (out == NULL)
        return len;
    for (struct span rest = span_between(out, block + len); rest.len > 0;) {
        if (out > block && out[-1] == '-' && span_take(&rest, "&gt;")) {
            *out++ = '>';
            continue;
        }
        const char *next = memchr(rest.ptr + 1, '&', rest.len - 1);
        size_t plain = next != NULL ? (size_t)(next - rest.ptr) : rest.len;
        memmove(out, rest.ptr, plain);
        out += plain;
        rest = span_after(rest, plain);
    }
    return (size_t)(out - block);
}

size_t blocks_restore_spaces(char *block, size_t len)
{
    enum { SEARCHED_BYTES = 16 * 1024 };
    if (span_find((struct span){ block, len < SEARCHED_BYTES ? len : SEARCHED_BYTES }, "\xc2\xa0") == NULL)
        return len;
    char *out = block;
    for (struct span rest = { block, len }; rest.len > 0;) {
        if (span_take(&rest, "\xc2\xa0")) {
            *out++ = ' ';
        } else {
            *out++ = rest.ptr[0];
            rest = span_after(rest, 1);
        }
    }
    return (size_t)(out - block);
}

void blocks_reverse(struct reader *text)
{
    struct text whole = { 0 };
    char *block = alloc_resize(NULL, BLOCK_BYTES, 1);
    for (size_t len; (len = blocks_next(text, block)) > 0;)
        text_add(&whole, (struct span){ block, len });
    free(block);
    if (!span_ends_with(text_span(&whole), "\n"))
        text_add(&whole, span_of("\n"));

    text_clear(&text->unread);
    text->unread_at = 0;
    for (size_t end = whole.len, start; end > 0; end = start) {
        start = blocks_last_line_start(whole.ptr, end - 1);
        text_add(&text->unread, (struct span){ whole.ptr + start, end - start });
    }
    text_free(&whole);
}

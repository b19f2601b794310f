/* A text as blocks of whole lines, which threads can work on side by side. */
#ifndef GCWHY_INPUT_BLOCKS_H
#define GCWHY_INPUT_BLOCKS_H

#include "input/reader.h"

/* Small enough to stay in a core's cache. Of a line that is longer only the end is kept, where a GC line could start.
 */
enum { BLOCK_BYTES = 256 * 1024 };

/* Fills `block`, of BLOCK_BYTES, with the next lines and returns their length; 0 at the end. Only the last line of the
 * text can lack its newline. */
size_t blocks_next(struct reader *text, char *block);

/* Where the last line of the bytes starts. */
size_t blocks_last_line_start(const char *bytes, size_t len);

/* Removes and returns the next line, without its line end. */
static inline struct span blocks_take_line(struct span *lines)
{
    const char *newline = memchr(lines->ptr, '\n', lines->len);
    struct span line = span_between(lines->ptr, newline != NULL ? newline : span_end(*lines));
    *lines = span_after(*lines, line.len + (newline != NULL));
    while (line.len > 0 && line.ptr[line.len - 1] == '\r')
        line.len--;
    return line;
}

#endif

/* From a file to the texts in it: through compression, archives and UTF-16. Nothing is extracted to disk. */
#ifndef GCWHY_INPUT_UNPACK_H
#define GCWHY_INPUT_UNPACK_H

#include <stdint.h>

#include "input/reader.h"

struct unpack_visitor {
    /* `name` is the file's, and for an archive's member "FILE:MEMBER". The text need not be read to its end. */
    void (*text)(void *context, const char *name, bool is_member, struct reader *text);
    /* Some more of the file itself has been read; may be NULL. */
    void (*progress)(void *context, uint64_t more_bytes);
    void *context;
};

/* Reads a file, or standard input for "-". On failure the texts before it, or a part of one, may have been visited. */
bool unpack_file(const char *path, const struct unpack_visitor *visitor, struct error *err);

#endif

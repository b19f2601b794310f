/* Files that people bring to a GC analyzer although they are no HotSpot GC log. */
#ifndef GCWHY_INPUT_FOREIGN_H
#define GCWHY_INPUT_FOREIGN_H

#include "base/span.h"

struct foreign_format {
    const char *signature;
    bool is_binary;        /* the signature starts the file, which is not worth reading on */
    const char *complaint; /* what it is, and what is needed instead */
};

/* From the first few kilobytes of a file; NULL if they show none of these formats. */
const struct foreign_format *foreign_format_of(struct span start);

#endif

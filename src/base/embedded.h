/* Files compiled into the binary by the `embed` script beside this header. */
#ifndef GCWHY_BASE_EMBEDDED_H
#define GCWHY_BASE_EMBEDDED_H

#include "base/span.h"

struct embedded_file {
    const char *name; /* without its folder; NULL ends a table */
    struct span text; /* followed by a NUL */
};

#endif

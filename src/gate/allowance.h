/* What one check of the default comparison reads, and how far that may rise. */
#ifndef GCWHY_GATE_ALLOWANCE_H
#define GCWHY_GATE_ALLOWANCE_H

#include <stddef.h>

/* A regression is a rise beyond both the margin and the least amount. */
struct allowance {
    size_t metric;
    double margin, least;
    const char *remark; /* what the reader should know of this choice; may be NULL */
};

#endif

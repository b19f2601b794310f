/* The lines of a chart that the log does not show: where a leak leads, and the threshold under the advised flags. */
#ifndef GCWHY_ANALYSIS_OUTLOOK_H
#define GCWHY_ANALYSIS_OUTLOOK_H

#include "analysis/analysis.h"

/* `x` is run_time_s(). */
struct point {
    double x, bytes;
};

typedef ARRAY(struct point) point_list;

/* The steps of the metaspace threshold under the recommended flags; none if those do not bear on it. Of steps that
 * follow each other too closely to be told apart, only the last is given. The caller frees the list. */
point_list outlook_thresholds(const struct analysis *analysis);

struct leak {
    struct point start, end; /* of the trend that was measured */
    struct point ahead;      /* where it reaches the limit; `end` if no limit is known, or it is there already */
    struct estimate full_in_s;
};

enum leak_place { LEAK_IN_HEAP, LEAK_IN_METASPACE };

/* False unless a finding says that it leaks there. */
bool outlook_leak(const struct analysis *analysis, enum leak_place place, struct leak *leak);

#endif

/* The live set of a run's window: what the application holds once it has settled, which is what a heap is sized from.
 */
#ifndef GCWHY_DERIVE_LIVE_SET_H
#define GCWHY_DERIVE_LIVE_SET_H

#include "derive/step.h"

/* A collection that covered the whole heap. */
struct live_point {
    const struct event *event;
    struct estimate bytes;
    double old_bytes; /* the part of its value that lay in the old generation; NAN if that is not shown */
};

struct live_set {
    const struct run *run;
    ARRAY(struct live_point) points;
    size_t first_late;             /* the first of them that lies in the later half of the window */
    double late_floor_bytes;       /* the least of the upper bounds that the collections of that half give */
    double last_bytes, most_bytes; /* the last and the largest of all such bounds */
};

struct live_set live_set_begin(const struct run *run);
void live_set_add(struct live_set *live, const struct heap_step *step);
void live_set_free(struct live_set *live);

/* Where no collection measured it, or only one that the application has since outgrown, it has bounds but no value. */
struct estimate live_set_bytes(const struct live_set *live);

/* The part of that which lies in the old generation. */
struct estimate live_set_old_bytes(const struct live_set *live);

struct estimate live_set_peak_bytes(const struct live_set *live);

#endif

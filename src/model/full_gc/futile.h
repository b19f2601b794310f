/* Full GCs that found the heap full of live objects. */
#ifndef GCWHY_MODEL_FULL_GC_FUTILE_H
#define GCWHY_MODEL_FULL_GC_FUTILE_H

#include "model/full_gc/full_gc.h"

/* The share of the heap in use that a collection freed; NAN without sizes. */
double freed_share(const struct event *event);

/* Whether the heap was short of room, and not just waiting to grow. */
bool reason_is_for_room(enum gc_reason reason);

/* Whether it ran for lack of room, and freed next to nothing. */
bool full_gc_is_futile(const struct run *run, const struct full_gc *row);

/* The last futile Full GC, if the run ends with it and so with a full heap; otherwise NULL. */
const struct full_gc *full_gc_final_futile(const struct run *run, const full_gc_list *rows);

/* Whether the run ends with the JVM's last try before an OutOfMemoryError, which for a large object can fail however
 * much it frees. That is a Full GC that followed another at once, or Shenandoah's compaction of the whole heap. */
bool full_gc_ends_with_last_try(const struct run *run, const struct full_gc_replay *replay);

#endif

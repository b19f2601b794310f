/* The heap flags that a run had, from its flags or, where those do not say, from the sizes in its log. */
#ifndef GCWHY_MODEL_HEAP_LAYOUT_H
#define GCWHY_MODEL_HEAP_LAYOUT_H

#include "model/heap/policy.h"
#include "timeline/run.h"

/* Unknown values are NAN. The split is known for Serial and Parallel only, and for CMS under -Xmn. */
struct heap_layout {
    double initial_bytes, max_bytes;
    struct heap_split split;
    bool split_inferred; /* from the sizes, because no flag gave it */
};

struct heap_layout heap_layout_of(const struct run *run);

/* Overwrites what these flags set. */
void heap_layout_apply(struct heap_layout *layout, const struct jvm_flags *flags);

/* The committed generations at an event. A survivor that is not logged is worked out from the ratio. */
struct heap_geometry heap_geometry_at(const struct run *run, const struct event *event, double survivor_ratio);

#endif

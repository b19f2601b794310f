/* G1 logs its generations as counts of regions, and the size of a region only at start-up. */
#ifndef GCWHY_TIMELINE_REGIONS_H
#define GCWHY_TIMELINE_REGIONS_H

#include "timeline/run.h"

/* Turns the counts of an EVENT_IN_REGIONS into sizes, which are unknown if the region size is. */
void regions_to_sizes(struct event *event, struct detail *detail, struct amount region_kb);

/* The region size that the heap sizes of such events show; unknown if they do not agree on one. */
struct amount regions_infer_kb(const struct run *run);

#endif

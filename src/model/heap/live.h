/* The part of a demand that says how much was live, and how much garbage a collection takes for live. */
#ifndef GCWHY_MODEL_HEAP_LIVE_H
#define GCWHY_MODEL_HEAP_LIVE_H

#include "derive/step.h"
#include "model/heap/demand.h"
#include "model/heap/lingering.h"

struct live_reader {
    const struct run *run;
    struct heap_demand *demand;
    double max_bytes;
    double last_bytes;     /* what the latest reading took for live */
    double left_bytes;     /* the same, by the last cycle of ZGC or Shenandoah alone */
    double fresh_bytes;    /* of the next reading, so far */
    double promoted_bytes; /* by the last young GC that showed it */
    live_readings readings;
};

struct live_reader live_reader_start(const struct run *run, double max_bytes, struct heap_demand *demand);

/* Takes the collection with which `phase` ends so far. The one before it left `earlier_bytes`. */
void live_reader_add(struct live_reader *reader, const struct heap_step *step, double earlier_bytes,
                     struct heap_phase *phase);

/* Gives every phase its live set, and frees the reader. */
void live_reader_finish(struct live_reader *reader);

#endif

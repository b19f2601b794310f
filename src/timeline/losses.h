/* What is missing from a timeline, and when it happened. */
#ifndef GCWHY_TIMELINE_LOSSES_H
#define GCWHY_TIMELINE_LOSSES_H

#include <stdint.h>

#include "base/array.h"

enum loss_kind {
    LOSS_DETAIL,     /* an unreadable line that was no pause */
    LOSS_PAUSE,      /* an unreadable line that may have been a pause */
    LOSS_CUT_RECORD, /* a pause began, and its end is lost */
    LOSS_UNFINISHED, /* the input ends inside a pause */
    LOSS_DROPPED,    /* asynchronous logging dropped `count` lines */
    LOSS_IDS,        /* `count` GC ids never appear */
    LOSS_IDS_IN_GAP, /* likewise across a MARKER_GAP, whose time is no part of the run's span */
    LOSS_UNCOUNTED,  /* any number of collections: a gap in a log without ids, lines left out, or the unread rest of a
                        source */
    LOSS_TIME,       /* time passed here that the run's clock leaves out, as when a wall clock was set back */
};

/* While a run is being built, the `to_ns` of a loss that lasts until the next event. */
#define LOSS_UNTIL_NEXT_EVENT INT64_MAX

struct loss {
    int64_t from_ns, to_ns; /* what was lost ended at some time between the two */
    uint32_t count;
    uint8_t kind; /* enum loss_kind */
};

struct losses {
    ARRAY(struct loss) list; /* in the order of `from_ns` once the run is finished */

    /* Sums over the list. */
    uint64_t unrecognized_lines;
    uint64_t unrecognized_pauses; /* those of the unread lines that may have been a pause */
    uint64_t dropped_messages;
    uint64_t cut_records; /* the unfinished one too */
    uint64_t missing_gcs; /* that the ids show, in gaps or elsewhere */

    uint64_t gc_lines; /* lines that came from the JVM's GC logging, read or not */
    uint64_t first_unrecognized_line;
    size_t first_unrecognized_source; /* index into the run's `sources` */
    uint64_t gaps;                    /* stretches that are missing between files; each is a MARKER_GAP event */
    int64_t gap_ns;
    bool partial; /* a source could not be read to its end */
};

struct run;

void run_add_loss(struct run *run, struct loss loss);

/* Adds the losses that gaps and skipped ids show, gives every loss its final times, and marks the events that
 * follow one. The events must be in order, and have only the ids that the JVM gave them. */
void losses_settle(struct run *run);

static inline bool loss_touches(const struct loss *loss, int64_t from_ns, int64_t to_ns)
{
    return loss->from_ns <= to_ns && loss->to_ns >= from_ns;
}

#endif

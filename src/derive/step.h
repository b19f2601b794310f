/* What each event of a run means for the heap. Every figure about allocation, promotion or the live set starts here:
 *
 *     struct heap_step step;
 *     for (struct step_cursor cursor = steps_of_window(run); step_next(&cursor, &step);)
 *         ...
 *
 * Steps are worked out as they are read, and not stored, as a run may have millions. */
#ifndef GCWHY_DERIVE_STEP_H
#define GCWHY_DERIVE_STEP_H

#include "derive/counters.h"
#include "derive/generations.h"

/* Each size is NAN where the event does not tell it. */
struct heap_step {
    const struct event *event;
    const struct event *earlier_row; /* for a jstat row that counts, the row before it; otherwise NULL */
    int64_t elapsed_ns;              /* since the previous event that showed the heap's size; 0 if there is none */

    double allocated_bytes; /* by the application in that time; for jstat, the edens that it filled */
    double direct_bytes;    /* allocated in old or in humongous regions since the previous collection */
    double hidden_bytes;    /* at most this much more was allocated; INFINITY where a cycle freed an unknown amount */
    double promoted_bytes;  /* from young to old, by this young GC or since the earlier row */
    double survived_bytes;  /* left in the survivor space by this young GC */
    double after_bytes;     /* in use after this collection; for jstat, all but eden */
    double old_after_bytes; /* the old generation's part of that */

    /* The live set, which is at most `after_bytes`. Only a collection that covered the whole heap gives it a value. */
    struct estimate live;

    bool has_hole;        /* a jstat row that does not tell what was allocated */
    bool hides_promotion; /* young GCs lie between two jstat rows, but other collections changed old too */
    bool lacks_sizes;     /* its generations' lines were filtered out or cut, as the other collections have them */
    bool is_untimed;      /* it shows bytes but not when, as the exit summary of JDK 8 does, so no rate can use them */
};

/* Only `next` and `end` are for callers. A copy goes on from the same place. */
struct step_cursor {
    const struct run *run;
    size_t next, end;                                           /* events */
    double heap_bytes, young_bytes, old_bytes, humongous_bytes; /* in use after the previous collection */
    double unmarked_bytes; /* what has entered old since marking began, and so may be dead without being found */
    double stranded_bytes; /* of that, young objects that failed evacuations left there, nearly all dead */
    double young_gcs_since_cycle;
    int64_t since_ns;
    struct amount marked_id; /* of Shenandoah's latest cycle that showed the heap as its marking ended */
    const struct event *row;
    bool cycle_ended; /* and the low point after it is still to come */
    bool is_sweeping, logs_cycle_ends;
};

/* The steps of the events from `first` up to `end`. It looks back, so that the first step is complete too. */
struct step_cursor steps_between(const struct run *run, size_t first, size_t end);

static inline struct step_cursor steps_of_window(const struct run *run)
{
    return steps_between(run, run->window.first_event, run->window.end_event);
}

/* Gives a step for every event, also for one that tells nothing. False at the end. */
bool step_next(struct step_cursor *cursor, struct heap_step *step);

/* The step's share of the run's counts; all unknown for an event that has no part in them. */
struct counts step_counts(const struct run *run, const struct heap_step *step);

#endif

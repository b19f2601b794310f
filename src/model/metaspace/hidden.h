/* Committed metaspace where the input does not show it, from the moments around. Private to this folder. */
#ifndef GCWHY_MODEL_METASPACE_HIDDEN_H
#define GCWHY_MODEL_METASPACE_HIDDEN_H

#include "model/metaspace/track.h"

/* A concurrent cycle takes CPU time from the application, which then loads classes at about this share of its pace. */
#define IN_CYCLE_PACE 0.7

/* What follows an unloading, up to the next recomputation. Members are NULL where there is none. */
struct outlook {
    const struct moment *size; /* the first moment that shows committed metaspace */
    const struct moment *hit;  /* the first hit that the input names */
    bool still_loading;        /* metaspace went on growing after `size` */
};

/* NULL stands for the start of the track. */
struct outlook hidden_outlook(const struct track *track, const struct moment *unload);

/* How much is committed in `span_ns` of work at the pace of the solved moments up to `last`, and of the way from there
 * to `next` unless that is NULL. `last` may be NULL, and then nothing is known. */
struct estimate hidden_growth(const struct track *track, const struct moment *last, const struct moment *next,
                              double span_ns);

/* What is known of an unloading besides the moments. */
struct unloading_clues {
    const struct moment *last; /* the latest solved moment before it */
    struct outlook outlook;
    struct estimate before;    /* committed */
    double used_before_bytes;  /* NAN unless it was read in the same pause */
    double earlier_left_bytes; /* committed after the unloading before, if that freed much; otherwise NAN */
    double retained_share;     /* of what the latest unloadings freed, what stayed committed */
};

/* What the next size and the pace say that an unloading left, had all that it freed been given back. May be NAN. */
double hidden_packed_bytes(const struct track *track, const struct moment *unload, const struct unloading_clues *clues);

/* Committed metaspace after an unloading, whether logged, rounded, read late or not shown at all. */
struct estimate hidden_left(const struct track *track, const struct moment *unload,
                            const struct unloading_clues *clues);

#endif

/* Putting two parts of one JVM's life together, as rotated files are. */
#ifndef GCWHY_TIMELINE_JOIN_H
#define GCWHY_TIMELINE_JOIN_H

#include "timeline/run.h"

/* Where a part begins and ends: enough to order parts without holding their events. */
struct edges {
    enum run_clock clock;
    enum collector collector;
    int min_version, max_version;
    bool from_launch, exited, has_counters;
    bool ends_mid_cycle;
    int64_t first_ns, last_ns;
    int64_t
        first_line_ns; /* the start of a first pause, and so first_ns, can lie before the whole of an earlier part */
    int64_t launch_epoch_ms;      /* when the JVM started, if the part has both uptimes and dates; otherwise 0 */
    int64_t last_launch_epoch_ms; /* likewise at its end, which differs if the clock was set */
    int64_t longest_silence_ns;   /* between two events near either end */
    int64_t longest_work_ns;      /* of the pauses and cycles there */
    /* The id of the first collection that begins in it, and the highest of all; for jstat, its counts of collections.
     */
    struct amount first_id, last_id;
    struct amount first_metaspace_kb, last_metaspace_kb; /* in use before its first pause, and after its last */
    struct amount first_old_kb, last_old_kb;             /* likewise, of the old generation */
    struct amount last_capacity_kb;                      /* of the heap, after its last pause */
    struct amount heap_max_kb, region_kb;
    uint64_t release, flags; /* hashes of what its header says; 0 without one */
    uint64_t opening;        /* a hash of its first few collections; 0 if it has none */
    size_t event_count;
    struct event first_pause; /* without a duration if it has none */
};

/* `latest_id` is the id on the part's last line, which may belong to no whole event. */
struct edges edges_of(const struct run *run, struct amount latest_id);

enum succession {
    SUCCESSION_NONE,   /* the second cannot come after the first in one life */
    SUCCESSION_GAP,    /* it can, with something missing between */
    SUCCESSION_DIRECT, /* it can, with nothing missing */
    SUCCESSION_EXACT,  /* it goes on so closely that nothing else need connect the two */
};

enum succession edges_succession(const struct edges *earlier, const struct edges *later);

/* Makes `edges` those of both parts together. */
void edges_extend(struct edges *edges, const struct edges *later);

/* Whether the run has the same pause, as two copies of a growing log do. */
bool run_holds_pause(const struct run *run, const struct event *pause);

/* The start of a part that the part before it has already taken in. */
struct run_prefix {
    bool seamless; /* otherwise the rest is zero, and there may be a gap or an overlap */
    size_t events, safepoints, losses;
};

/* Appends `later` without its prefix, marks a gap between the two, and drops what they have in common. */
void run_append(struct run *run, const struct run *later, const struct run_prefix *taken);

#endif

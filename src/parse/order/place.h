/* What a line's own text says of its place in the log, and what a series of lines says of the order that it is in. */
#ifndef GCWHY_PARSE_ORDER_PLACE_H
#define GCWHY_PARSE_ORDER_PLACE_H

#include "parse/builder.h"

#define PLACE_NO_TIME INT64_C(-1)

/* Threads that log at once are out of order by less than this. */
#define PLACE_LATE_NS (5 * NS_PER_MS)

/* The order in which a JVM writes the lines that concern one pause, and those around them. */
enum place_step {
    STEP_NONE,
    STEP_START_UP,
    STEP_BEFORE_COLLECTION, /* without an id; it belongs to the next collection */
    STEP_CYCLE_START,
    STEP_BEFORE_PAUSE,
    STEP_PAUSE_START,
    STEP_IN_PAUSE,
    STEP_PAUSE_END,
    STEP_AFTER_PAUSE,
    STEP_IN_CYCLE,
    STEP_CYCLE_END,
    STEP_AFTER_COLLECTION, /* without an id */
    STEP_EXIT,
};

/* Some of the stages that unified/place.c gives. Only Shenandoah has pauses after what reads as the end of a cycle, and
 * they are the first pause of updating references, and those after the last. */
enum { STAGE_INIT_MARK = 1, STAGE_CLEANUP = 8, STAGE_INIT_UPDATE, STAGE_FINAL_UPDATE, STAGE_FINAL_ROOTS };

/* Groups of lines whose order among one another is sure. */
enum place_series { SERIES_NONE, SERIES_PAUSE, SERIES_CYCLE, SERIES_HEADER, SERIES_SUMMARY };

enum place_flag {
    PLACE_LAUNCHES = 1 << 0,  /* a JVM writes it once, as it starts */
    PLACE_ID_RISES = 1 << 1,  /* from each such line to the next */
    PLACE_NESTS = 1 << 2,     /* a Full GC, which JDK 11 logs before the young pause with the id before */
    PLACE_CUTS_IN = 1 << 3,   /* another thread's line, which may stand inside a record and be a little late */
    PLACE_CONTINUES = 1 << 4, /* it has no time or id, and is part of a record that begins on another line */
    PLACE_HEADS_ROWS = 1 << 5,
    PLACE_TIME_IS_FIRST_CELL = 1 << 6, /* of a jstat row; it is a time only under a header that has this flag too */
    PLACE_PRECEDES_SIZES = 1 << 7,     /* Shenandoah logs the metaspace of a collection after all its other lines */
};

struct line_place {
    int64_t ns;           /* on the JVM's own clock, or PLACE_NO_TIME */
    uint32_t launch_s;    /* date minus uptime, if the JVM logged both; otherwise 0 */
    struct amount id;     /* of the collection; for a jstat row, its last counter */
    uint16_t duration_ms; /* of the pause that it ends, cut off */
    uint8_t stage;        /* which of the pauses of one id it is part of; 0 if it does not say */
    uint8_t step;         /* enum place_step */
    uint8_t series, rank; /* enum place_series, and its place there */
    uint8_t flags;        /* enum place_flag */
    bool is_wall_time;
};

void place_set_time(struct line_place *place, struct stamp stamp);

/* How often one line was seen to follow another as it should, and how often to come before it. */
struct order_tally {
    size_t rises, falls;
};

/* A zeroed one has seen no line. */
struct order_votes {
    struct order_tally times; /* of lines at different times */
    struct order_tally ties;  /* of the others, by their ids and ranks */
    struct order_tally cells; /* of first cells, which may be no times; here a cell that stays the same is a rise */
    bool has_late_line;
    bool summary_is_early; /* a pause follows one that stands alone: after a thread dump, or mixed with the exit's */
    bool pauses_have_summaries;

    bool has_previous, has_timed;
    struct line_place previous, timed, rising, of_cycle;
    struct amount ended_id; /* of the latest pause, unless another with that id has started */
};

void order_vote(struct order_votes *votes, const struct line_place *place);

/* Keeps the tallies, and compares the next line with none before it. */
static inline void order_votes_break(struct order_votes *votes)
{
    votes->has_previous = votes->has_timed = false;
    votes->rising.id.plus_one = votes->of_cycle.id.plus_one = votes->ended_id.plus_one = 0;
}

/* Whether falls are too common to come from threads that log at once, or from restarts. */
static inline bool order_is_broken(struct order_tally tally)
{
    return tally.falls > 0 && tally.falls * 32 > tally.rises;
}

#endif

/* Where a format's parser puts what it has read: one segment of a run, which grows line by line. */
#ifndef GCWHY_PARSE_BUILDER_H
#define GCWHY_PARSE_BUILDER_H

#include "timeline/run.h"

/* The times that a line carries. A zeroed one has none. */
struct stamp {
    int64_t ns; /* with RUN_CLOCK_UPTIME or RUN_CLOCK_RELATIVE */
    struct date date;
    enum run_clock clock; /* what `ns` counts from; a date alone leaves it RUN_CLOCK_NONE */
};

/* Why the lines of a stream give no figures that could be trusted. */
enum doubt { DOUBT_NONE, DOUBT_SEVERAL_JVMS, DOUBT_RECORDS_SHUFFLED };

/* Date minus uptime is steady to within this, unless the clock is set or the JVM is another. */
enum { CLOCK_STEP_MS = 2000 };

/* What the collections so far lead one to expect of the next. */
struct continuity {
    size_t collections, contradictions, clock_steps;
    int64_t last_end_ns;
    int64_t launch_ms; /* date minus uptime; 0 unless the JVM logs both */
    struct amount highest_id;
    struct amount old_after_kb;
    bool last_was_full;
};

/* The pauses since the latest stop of the application, or that it was too short to hold. */
struct unclaimed_pauses {
    int64_t total_ns, shortest_ns;
};

struct builder {
    struct run *run;
    int64_t sample_interval_ns; /* between jstat rows that carry no time; 0 if the user did not say */
    uint64_t line_number;       /* of the line being fed */
    bool line_is_cut;           /* it is the last of its file and has no line end, so its last word may be cut short */
    struct date wrapper_date;   /* what a container runtime or log shipper stamped on it, if anything */
    bool follows_elision;       /* lines were left out, so the next does not go on with what the last one began */
    size_t events_before_safepoint;
    struct unclaimed_pauses unclaimed;
    size_t forgotten_events; /* see builder_forget_events() */
    int64_t first_line_ns;
    struct amount latest_id; /* on any line; it places a piece of a log that holds no whole collection */
    struct stamp now;        /* the latest time seen, on the run's clock */
    int64_t wall_shift_ns;   /* makes up for the steps back of a wall clock that is the run's */
    struct continuity continuity;
    enum doubt doubt;
};

/* Whether an uptime is so far before the latest that it cannot be a late line. */
bool builder_falls_to_restart(int64_t latest_ns, int64_t ns);

/* Whether the time is so far before the latest that it cannot continue this segment. */
bool builder_is_restart(const struct builder *builder, struct stamp stamp);

/* Appends an event that ends at `now`. `detail` may be NULL. The result is valid until the next event is added. */
struct event *builder_add(struct builder *builder, const struct event *event, const struct detail *detail);
void builder_add_marker(struct builder *builder, enum name marker);
void builder_add_safepoint(struct builder *builder, struct amount total_us, struct amount reaching_us,
                           uint16_t operation);

/* Records that the line being fed, or the record that it interrupts, is lost. It lies between `now` and the next event.
 */
void builder_lose(struct builder *builder, enum loss_kind kind);

/* Likewise for a line whose own time can be read. The `count` lines of a LOSS_DROPPED lie before that time. */
void builder_lose_at(struct builder *builder, enum loss_kind kind, uint32_t count, struct stamp stamp);

/* For builder_add(), with the collection that it has just added. */
void builder_check_continuity(struct builder *builder, struct event *event);

/* Once the segment has ended. */
enum doubt builder_doubt(const struct builder *builder);

/* Records that the rest of the source could not be read. */
void builder_source_failed(struct builder *builder);

/* So many old events have been taken out of the run, which moves the recent ones down. */
static inline void builder_forget_events(struct builder *builder, size_t count)
{
    builder->forgotten_events += count;
    builder->events_before_safepoint -=
        count < builder->events_before_safepoint ? count : builder->events_before_safepoint;
}

/* A duration above this is damage, not a measurement. */
#define LONGEST_DURATION_NS (INT64_C(30) * 86400 * NS_PER_S)

/* Likewise for a time on any clock: about 140 years, so that sums of two cannot overflow. */
#define LATEST_TIME_NS (INT64_MAX / 2 - LONGEST_DURATION_NS)

void builder_advance_any_way(struct builder *builder, struct stamp stamp);

/* Moves `now` on to the stamp, or to the wrapper's date where it has no time, and widens the run's span to it. */
static inline void builder_advance(struct builder *builder, struct stamp stamp)
{
    struct run *run = builder->run;
    bool is_usual = stamp.clock == RUN_CLOCK_UPTIME && run->clock == RUN_CLOCK_UPTIME && stamp.ns >= 0 &&
                    stamp.ns < LATEST_TIME_NS && (stamp.date.epoch_ms != 0 || builder->wrapper_date.epoch_ms == 0) &&
                    (uint64_t)stamp.date.epoch_ms < LATEST_TIME_NS / NS_PER_MS;
    if (!is_usual) {
        builder_advance_any_way(builder, stamp);
        return;
    }
    /* Member by member: a copy of the whole would wait for their stores. */
    run->last_ns = stamp.ns > run->last_ns ? stamp.ns : run->last_ns;
    builder->now.ns = stamp.ns;
    builder->now.date.epoch_ms = stamp.date.epoch_ms;
    builder->now.date.utc_offset_min = stamp.date.utc_offset_min;
    builder->now.clock = RUN_CLOCK_UPTIME;
}

static inline struct stamp stamp_plus(struct stamp stamp, int64_t ns)
{
    stamp.ns += ns;
    if (stamp.date.epoch_ms != 0)
        stamp.date.epoch_ms += ns / NS_PER_MS;
    return stamp;
}

#endif

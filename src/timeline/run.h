/* One life of one JVM, or as much of it as the input shows. */
#ifndef GCWHY_TIMELINE_RUN_H
#define GCWHY_TIMELINE_RUN_H

#include "base/array.h"
#include "jvm/flags.h"
#include "jvm/traits.h"
#include "timeline/event.h"
#include "timeline/losses.h"
#include "timeline/process.h"
#include "timeline/shows.h"

/* What the times of a run count from. */
enum run_clock {
    RUN_CLOCK_NONE,     /* the input has no times, and they are all 0 */
    RUN_CLOCK_RELATIVE, /* only differences mean something */
    RUN_CLOCK_WALL,     /* 1970 */
    RUN_CLOCK_UPTIME,   /* the start of the JVM */
};

enum answer { ANSWER_UNKNOWN, ANSWER_NO, ANSWER_YES };

/* What the input says of the JVM itself. Zeroed fields are unknown. */
struct jvm_facts {
    int version;                  /* 8, 17, ...: stated, or the only one left between the next two */
    int min_version, max_version; /* what the forms of the lines allow */
    char release[40];             /* "17.0.15+6" */
    enum collector collector;
    bool generational; /* ZGC or Shenandoah in that mode */
    bool has_permgen;  /* JDK 7 or older: "metaspace" sizes are PermGen's */
    bool serial_old;   /* Parallel with the single-threaded PSOldGen */
    bool incremental_cms;
    bool large_pages_failed;
    enum answer compressed_oops;
    struct amount cpus, parallel_workers, concurrent_workers;
    struct amount memory_kb;
    struct amount heap_initial_kb, heap_max_kb, region_kb;
    struct amount class_space_reserved_kb; /* from the start-up block or a heap summary */
    /* From the report that comes with a metaspace OutOfMemoryError, which rounds them to 0.01M. */
    struct amount oom_max_metaspace_kb, oom_class_space_kb, oom_initial_threshold_kb;
};

enum { OLDEST_AGE = 15 };

/* The survivors of a young GC by their age: see timeline/ages.h. */
struct age_table {
    uint32_t detail;         /* that of the event which it was logged with */
    uint32_t kb[OLDEST_AGE]; /* from age 1 */
};

/* The part of a run that is reported on. The model is replayed from the start all the same. */
struct window {
    size_t first_event, end_event;
    size_t first_safepoint, end_safepoint;
    int64_t from_ns, to_ns;
    bool narrowed; /* it is less than the whole run */
};

struct period {
    int64_t from_ns, to_ns;
};

struct source {
    char *name;         /* printable */
    size_t first_event; /* it holds the events from this one up to the next source's first */
};

struct run {
    const struct names *names; /* borrowed */
    ARRAY(struct source) sources;
    char *stream; /* printable: the pod, container or pid that sets it apart in its source; may be NULL */

    struct jvm_facts jvm;
    struct traits traits;   /* of the oldest JDK that it can be; set when the run is finished */
    struct jvm_flags flags; /* from the log's header, with the user's over them */
    bool flags_complete; /* the log lists the command line, or the user gave flags: an absent flag is at its default */

    struct process_facts process; /* only of a JVM that was running when it was read */

    enum run_clock clock;
    int64_t first_ns, last_ns; /* of the first and last line */
    bool from_launch;          /* the input starts where the JVM did, before any collection */
    bool exited;               /* it ends with the JVM's exit summary */
    bool has_counters;         /* it has EVENT_COUNTERS samples. Once it is finished, ask `shows` instead. */
    bool has_unnamed_full_gcs; /* some have no cause; set when the run is finished */
    struct shows shows;

    ARRAY(struct event) events;
    ARRAY(struct detail) details;
    ARRAY(struct safepoint) safepoints;
    ARRAY(struct age_table) ages;
    struct window window;
    struct losses losses;
    ARRAY(struct period) gaps; /* the time that is missing between files */
    string_list notes;         /* printable sentences about the input, for the reader of a report */
};

struct run *run_new(const struct names *names);
struct run *run_copy(const struct run *run);
void run_free(struct run *run);

/* Gives back the room for further events. It adds up where one file holds thousands of short runs. */
void run_trim(struct run *run);

/* Never NULL: an event without details has one in which everything is unknown. */
static inline const struct detail *run_detail(const struct run *run, const struct event *event)
{
    return &run->details.items[event->detail];
}

/* A detail in which all is unknown. A copy of it is quicker than a compiler's way of zeroing one. */
static inline const struct detail *run_no_detail(const struct run *run)
{
    return run->details.items;
}

/* The event's own detail, to change; it is made if the event has none. Valid until the next one is made. */
struct detail *run_edit_detail(struct run *run, struct event *event);

/* Appends a copy of the event, and of the detail unless that is NULL. The result is valid until the next call. */
struct event *run_add_event(struct run *run, const struct event *event, const struct detail *detail);

/* Adds a note, unless the run has the same one. */
void run_note(struct run *run, const char *format, ...) PRINTF_LIKE(2);

/* Narrows the versions that the JVM can be; 0 leaves that end as it is. */
void run_limit_version(struct run *run, int min_version, int max_version);

/* Seconds since the JVM started; NAN unless the clock is uptime. */
static inline double run_uptime_s(const struct run *run, int64_t time_ns)
{
    return run->clock != RUN_CLOCK_UPTIME ? NAN : time_ns > 0 ? (double)time_ns / NS_PER_S : 0;
}

/* Seconds for a time axis: the uptime, or else the time since the first line. NAN without a clock. */
static inline double run_time_s(const struct run *run, int64_t time_ns)
{
    if (run->clock == RUN_CLOCK_NONE || run->clock == RUN_CLOCK_UPTIME)
        return run_uptime_s(run, time_ns);
    return (double)(time_ns - run->first_ns) / NS_PER_S;
}

/* The seconds from one time to another, less any gaps. NAN without a clock. */
double run_covered_s(const struct run *run, int64_t from_ns, int64_t to_ns);

static inline double run_span_s(const struct run *run)
{
    return run_covered_s(run, run->window.from_ns, run->window.to_ns);
}

static inline int64_t overlap_ns(struct period a, struct period b)
{
    int64_t from_ns = a.from_ns > b.from_ns ? a.from_ns : b.from_ns, to_ns = a.to_ns < b.to_ns ? a.to_ns : b.to_ns;
    return to_ns > from_ns ? to_ns - from_ns : 0;
}

static inline bool run_window_holds(const struct run *run, size_t event_index)
{
    return event_index >= run->window.first_event && event_index < run->window.end_event;
}

/* The index of the first event that ends at the time or later; the count of events if none does. */
size_t run_first_event_from(const struct run *run, int64_t time_ns);

/* The name of the source that an event came from. */
const char *run_source_of(const struct run *run, size_t event_index);

#endif

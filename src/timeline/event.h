/* What happened in a JVM, in the one form that every input format is read into. Zeroed fields are unknown. */
#ifndef GCWHY_TIMELINE_EVENT_H
#define GCWHY_TIMELINE_EVENT_H

#include <math.h>

#include "base/date.h"
#include "jvm/names.h"

/* A whole number that may be unknown. The struct keeps it out of arithmetic: read it as a double, where unknown is NAN.
 */
struct amount {
    uint32_t plus_one;
};

/* A value that is negative or does not fit (4 TB, for a size) is unknown. */
static inline struct amount amount_of(int64_t value)
{
    return (struct amount){ value >= 0 && value < UINT32_MAX ? (uint32_t)value + 1 : 0 };
}

static inline bool amount_known(struct amount amount)
{
    return amount.plus_one != 0;
}

static inline double amount_value(struct amount amount)
{
    return amount_known(amount) ? (double)(amount.plus_one - 1) : NAN;
}

/* For the fields that end in _kb. */
static inline double amount_bytes(struct amount kb)
{
    return amount_value(kb) * 1024;
}

enum event_kind {
    /* Pauses. */
    EVENT_YOUNG,
    EVENT_MIXED,
    EVENT_FULL,
    EVENT_DEGENERATED,  /* `name` is its point, such as "Degenerated GC (Mark)" */
    EVENT_INITIAL_MARK, /* CMS; G1's is a young pause with EVENT_STARTS_CYCLE */
    EVENT_REMARK,
    EVENT_CLEANUP,
    EVENT_PHASE, /* any other pause, as all of ZGC's and Shenandoah's routine ones are: see `name` */
    /* Not pauses. */
    EVENT_CYCLE_START, /* of a concurrent cycle, with its cause where that is known */
    EVENT_CYCLE,       /* its end, with the same id and cause, its duration and, for ZGC and Shenandoah, heap sizes */
    EVENT_STALL,       /* one thread waited for the collector */
    EVENT_SAMPLE,      /* sizes seen outside a pause, in the "after" fields: a jstat row, the exit summary, ZGC's and
                          Shenandoah's metaspace line (the latter has "before" too, from the start of its cycle) */
    EVENT_MARKER,      /* `name` is one of the MARKER_ names; a gap's duration is the time that is missing */
    EVENT_KIND_COUNT
};

enum event_flag {
    EVENT_STARTS_CYCLE = 1 << 0, /* G1's Concurrent Start, or initial-mark */
    EVENT_PREPARES_MIXED = 1 << 1,
    EVENT_EVACUATION_FAILED = 1 << 2, /* for lack of space */
    EVENT_EVACUATION_PINNED = 1 << 3,
    EVENT_PROMOTION_FAILED = 1 << 4,
    EVENT_CONCURRENT_MODE_FAILURE = 1 << 5,
    EVENT_CONCURRENT_MODE_INTERRUPTED = 1 << 6,
    EVENT_CLEARS_SOFT_REFS = 1 << 7, /* G1's last attempt */
    EVENT_UPGRADED = 1 << 8,         /* a degenerated GC that went on as a full collection */
    EVENT_BEGAN_YOUNG = 1 << 9,   /* a Full GC inside a young pause: one event, with the outer time and "before" sizes.
                                     The id is the Full GC's, and the JVM counts a young GC too. */
    EVENT_MINOR = 1 << 10,        /* part of a young-only cycle of generational ZGC or Shenandoah */
    EVENT_OF_YOUNG = 1 << 11,     /* part of the young half of a ZGC major cycle */
    EVENT_OF_OLD = 1 << 12,       /* part of its old half, or of a Shenandoah old cycle */
    EVENT_ABORTED = 1 << 13,      /* a cycle that was abandoned, or that G1 undid */
    EVENT_START_UNSEEN = 1 << 14, /* an EVENT_CYCLE with no EVENT_CYCLE_START in the timeline */
    EVENT_AT_EXIT = 1 << 15,      /* the sample that the JVM prints as it exits */
    EVENT_METASPACE_IN_MB = 1 << 16, /* its metaspace sizes were cut to whole M */
    EVENT_HEAP_IN_MB = 1 << 17,      /* its three heap sizes were cut to whole M */
    EVENT_COUNTERS = 1 << 18, /* a jstat row: its detail holds `counters`, and its metaspace sizes are as of the last
                                 collection (Shenandoah refreshes them all the time). `cause` is the last cause. */
    EVENT_METASPACE_BORROWED = 1 << 19, /* its committed metaspace "after" comes from a jstat dump beside the log */
    EVENT_IN_REGIONS = 1 << 20,         /* only until the run is finished: its generations are counts of G1 regions */
    EVENT_HOLDS_YOUNG = 1 << 21,        /* a CMS remark with a young GC inside it */
    EVENT_AFTER_LOSS =
        1 << 22, /* a collection may be missing since the one before this pause, or a row before this one */
};

struct event {
    int64_t end_ns;       /* on the run's clock; events are in the order of their ends */
    int64_t duration_ns;  /* 0 for starts, samples and markers, and for a cycle whose length is not known */
    int64_t end_epoch_ms; /* 0 without a wall clock */
    struct amount heap_before_kb, heap_after_kb, heap_capacity_kb;
    struct amount gc_id;  /* a log without ids numbers its collections from 0 */
    uint32_t detail;      /* see run_detail() */
    uint32_t flags;       /* enum event_flag */
    uint16_t name, cause; /* enum name */
    int16_t utc_offset_min;
    uint8_t kind; /* enum event_kind */
};

struct space {
    struct amount before_kb, after_kb, capacity_before_kb, capacity_after_kb;
};

struct metaspace_sizes {
    struct amount used_before_kb, used_after_kb, committed_before_kb, committed_after_kb;
};

enum { PHASES_KEPT = 4 };

struct collection_detail {
    struct amount user_ms, sys_ms, real_ms;           /* rounded to 10 ms by the JVM */
    struct amount reference_us;                       /* spent on processing references */
    struct amount live_kb, reclaimed_kb;              /* ZGC, on EVENT_CYCLE: what it found live, and what it freed */
    struct amount young_live_kb;                      /* generational ZGC: the part of the former that was young */
    uint32_t phase_us[PHASES_KEPT];                   /* the pause's longest top-level phases, in no order */
    uint16_t phase_name[PHASES_KEPT];                 /* NAME_NONE where there is none */
    uint8_t tenuring_plus_one, max_tenuring_plus_one; /* thresholds; 0 is unknown */
    uint16_t workers;                                 /* GC threads used; 0 is unknown */
};

/* jstat's totals since the JVM started. What `full` and `concurrent` count depends on the collector. */
struct counters {
    struct amount young_count, full_count, concurrent_count;
    struct amount young_ms, full_ms, concurrent_ms;
    struct amount classes_loaded, classes_unloaded;
    struct amount old_used_bp, metaspace_used_bp; /* hundredths of a percent of committed, from -gcutil */
    struct amount tenuring, max_tenuring;
};

/* What only detailed logs tell. Logged capacities of `young` leave out one survivor; `survivor` is one of the two. G1's
 * are region counts times the region size, and its capacities "after" are the targets for the next collection. */
struct detail {
    struct space young, eden, survivor, old;
    struct amount humongous_before_kb, humongous_after_kb;
    struct metaspace_sizes metaspace;   /* class and non-class together; PermGen where the JVM has that instead */
    struct metaspace_sizes class_space; /* the rest is the non-class part */
    union {
        struct collection_detail collection;
        struct counters counters; /* with EVENT_COUNTERS */
    };
};

/* One stop of the application, for GC or anything else. These contain the pauses: never add the two. */
struct safepoint {
    int64_t end_ns;
    struct amount total_us, reaching_us;
    uint16_t operation; /* enum name; NAME_NONE before JDK 13 */
    bool for_gc;        /* its operation is a collector's, or a pause ended since the previous safepoint */
};

static inline bool event_is_pause(const struct event *event)
{
    return event->kind <= EVENT_PHASE;
}

/* True once for each concurrent cycle, finished or not. */
static inline bool event_opens_cycle(const struct event *event)
{
    return event->kind == EVENT_CYCLE_START || (event->flags & EVENT_START_UNSEEN) != 0;
}

/* A young or mixed pause, a pause that holds one, or a finished minor cycle. */
static inline bool event_is_young_gc(const struct event *event)
{
    return event->kind <= EVENT_MIXED || (event->flags & (EVENT_BEGAN_YOUNG | EVENT_HOLDS_YOUNG)) != 0 ||
           (event->kind == EVENT_CYCLE && (event->flags & (EVENT_MINOR | EVENT_ABORTED)) == EVENT_MINOR);
}

static inline int64_t event_start_ns(const struct event *event)
{
    return event->end_ns - event->duration_ns;
}

static inline double event_duration_ms(const struct event *event)
{
    return (double)event->duration_ns / NS_PER_MS;
}

static inline struct date event_start_date(const struct event *event)
{
    int64_t epoch_ms = event->end_epoch_ms != 0 ? event->end_epoch_ms - event->duration_ns / NS_PER_MS : 0;
    return (struct date){ epoch_ms, event->utc_offset_min };
}

/* Whether two events are one line read twice. */
static inline bool event_repeats(const struct event *a, const struct event *b)
{
    return a->end_ns == b->end_ns && a->duration_ns == b->duration_ns && a->kind == b->kind && a->name == b->name &&
           a->gc_id.plus_one == b->gc_id.plus_one && a->heap_before_kb.plus_one == b->heap_before_kb.plus_one &&
           a->heap_after_kb.plus_one == b->heap_after_kb.plus_one &&
           ((a->flags ^ b->flags) & (EVENT_MINOR | EVENT_OF_YOUNG | EVENT_OF_OLD | EVENT_AT_EXIT)) == 0;
}

/* "young", "initial-mark", "cycle", ...: the kind's name in CSV and JSON. */
const char *event_kind_id(enum event_kind kind);

#endif

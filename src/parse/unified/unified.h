/* Unified logs (JDK 9 and later): what one line says, shared by the files that scan lines and the one that assembles
 * them. */
#ifndef GCWHY_PARSE_UNIFIED_UNIFIED_H
#define GCWHY_PARSE_UNIFIED_UNIFIED_H

#include "parse/format.h"
#include "timeline/facts.h"

enum line_type {
    TYPE_NOT_READ, /* no pattern applies; never stored */
    TYPE_SKIPPED,  /* known, and of no interest; never stored */
    TYPE_HINT,     /* it only shows the collector or the version */
    TYPE_UNREADABLE,
    TYPE_UNREADABLE_PAUSE, /* or a cycle or stall */
    TYPE_DROPPED,          /* values[0] messages were lost */
    TYPE_PAUSE_START,
    TYPE_FLAGS,      /* `flags` belong to the pause that is under way */
    TYPE_GENERATION, /* a struct space for the `area`; the young generation's may be followed by eden's and a survivor's
                      */
    TYPE_REGIONS,    /* a struct space for the `area`, in G1 regions */
    TYPE_REFERENCES, /* values[0] microseconds went on processing them */
    TYPE_DUMP_SIDE,  /* a heap summary follows: before the pause, or with `after_pause` */
    TYPE_DUMP,       /* its used and committed size, and then the reserved size, of the `area` */
    TYPE_PHASE,      /* `name` took values[0] microseconds */
    TYPE_TENURING,
    TYPE_AGE, /* values: an age, and the K that survive at it; unknown for the table's heading */
    TYPE_WORKERS,
    TYPE_CPU,     /* for the pause that has just ended */
    TYPE_TRIGGER, /* `cause` is that of Shenandoah's next collection */
    TYPE_LIVE,    /* rows of ZGC's table */
    TYPE_RECLAIMED,
    TYPE_CAPACITY,    /* values[1] is known if it is the most that the heap may have */
    TYPE_REPORT_FACT, /* values[0] is the `fact`, from an OutOfMemoryError's report or ZGC's table */
    TYPE_EXIT_TITLE,  /* it shows when the JVM exited, even if the rest of the summary is cut */
    /* The rest have a stamp. */
    TYPE_EVENT,     /* values: the three heap sizes */
    TYPE_METASPACE, /* values: the two struct metaspace_sizes; part of a pause, or a sample */
    TYPE_EXIT,      /* like TYPE_DUMP, as the JVM exits */
    TYPE_EXIT_HEAP, /* then too: the used size and the capacity of the `area` */
    TYPE_SAFEPOINT, /* values: total and reaching microseconds */
    /* And these come from the start-up block. */
    TYPE_COLLECTOR,
    TYPE_START_FACT, /* values[0] is the `fact` */
    TYPE_VERSION,    /* `text` is the release */
    TYPE_OOPS,       /* values[0]: enum answer */
    TYPE_LARGE_PAGES_FAILED,
};

enum area {
    AREA_HEAP,
    AREA_YOUNG,
    AREA_EDEN,
    AREA_SURVIVOR,
    AREA_OLD,
    AREA_HUMONGOUS,
    AREA_METASPACE,
    AREA_CLASS_SPACE
};

enum { MOST_VALUES = 12 };

struct unified_line {
    uint8_t type;      /* enum line_type */
    uint8_t kind;      /* enum event_kind */
    uint8_t collector; /* that the line proves, and likewise the next three */
    uint8_t min_version, max_version;
    bool generational;
    uint8_t count;
    union {
        uint8_t area; /* enum area */
        uint8_t fact; /* enum jvm_amount */
        bool after_pause;
    };
    uint16_t name, cause;
    uint32_t flags;
    struct amount gc_id;
    uint16_t timed_prefix_len; /* 0 unless the decorators hold a time */
    bool serial_old;
    bool is_bare;     /* without decorators */
    struct span text; /* the whole line */
    struct amount values[MOST_VALUES];
    /* A line without a stamp is stored only up to the last value that it uses. */
    int64_t duration_ns;
    struct stamp stamp;
};

static inline bool unified_is_start_up(const struct unified_line *line)
{
    return line->type >= TYPE_COLLECTOR;
}

/* Whether the line only adds to the pause with its id. */
static inline bool unified_is_detail(const struct unified_line *line)
{
    return line->type >= TYPE_GENERATION && line->type <= TYPE_CPU && amount_known(line->gc_id);
}

/* What the format's `feed` does with such a line. */
void unified_feed_detail(void *state, const struct unified_line *line, struct builder *builder);

/* A line being scanned. */
struct unified_scan {
    struct scanner *scanner;
    struct span line;
    struct span message; /* after the decorators, the GC id and ZGC's generation */
    struct unified_line *out;
};

/* Each of these reads one family of messages, picking its pattern by their first bytes. */
enum line_type unified_scan_pause(struct unified_scan *scan);
enum line_type unified_scan_pause_part(struct unified_scan *scan);
enum line_type unified_scan_sizes(struct unified_scan *scan);
enum line_type unified_scan_concurrent(struct unified_scan *scan);
enum line_type unified_scan_jvm(struct unified_scan *scan);

size_t unified_scan_line(struct scanner *scanner, struct span text, void *record);

void unified_locate(struct scanner *scanner, const void *record, struct line_place *place);

/* Whether the text is what is left of one of the labels when it is cut. */
bool unified_is_start_of_one(struct span text, const char *const *labels, size_t count);

/* Whether the line's tags are exactly these. */
ALWAYS_INLINE bool unified_tags_are(const struct unified_scan *scan, const char *tags)
{
    const struct layout *layout = &scan->scanner->layout;
    struct span padded = { scan->line.ptr + layout->tags, layout->tags_len };
    return span_take(&padded, tags) && (padded.len == 0 || padded.ptr[0] == ' ');
}

ALWAYS_INLINE bool unified_starts(const struct unified_scan *scan, const char *prefix)
{
    return span_starts_with(scan->message, prefix);
}

static inline bool unified_match(struct unified_scan *scan, const char *pattern)
{
    return scanner_match(scan->scanner, pattern, scan->message);
}

/* Stores the first `count` groups of the last match, which are sizes, as the line's values. */
static inline void unified_take_sizes(struct unified_scan *scan, int first_group, uint8_t count)
{
    for (uint8_t i = 0; i < count; i++)
        scan->out->values[i] = scanner_kb(scan->scanner, first_group + i);
    scan->out->count = count;
}

/* Stores a group with `decimals` places to the nanosecond as the line's duration; false if it is absurd. */
static inline bool unified_take_duration(struct unified_scan *scan, int group, unsigned decimals)
{
    scan->out->duration_ns = scanner_scaled(scan->scanner, group, decimals);
    return scan->out->duration_ns >= 0 && scan->out->duration_ns <= LONGEST_DURATION_NS;
}

/* Makes the line an event that has no sizes or duration yet. */
static inline enum line_type unified_event(struct unified_scan *scan, enum event_kind kind, enum name name)
{
    scan->out->kind = (uint8_t)kind;
    scan->out->name = (uint16_t)name;
    return TYPE_EVENT;
}

static inline void unified_limit_version(struct unified_scan *scan, uint8_t min_version, uint8_t max_version)
{
    scan->out->min_version = min_version;
    scan->out->max_version = max_version;
}

#define HEAP_CHANGE SIZE "->" SIZE "\\(" SIZE "\\)"

#endif

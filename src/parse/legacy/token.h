/* A line of a JDK 8 or older log as tokens. Records span lines and interrupt one another, so a token says only what
 * its own text shows. */
#ifndef GCWHY_PARSE_LEGACY_TOKEN_H
#define GCWHY_PARSE_LEGACY_TOKEN_H

#include "parse/format.h"

/* What a bracket, or a line of a heap summary, is about. */
enum part {
    PART_OTHER,
    PART_HEAP,
    PART_YOUNG,
    PART_EDEN,
    PART_SURVIVOR,
    PART_OLD,
    PART_OLD_OCCUPANCY, /* CMS reports the old generation without collecting it */
    PART_YOUNG_OCCUPANCY,
    PART_METASPACE,
    PART_CLASS_SPACE,
    PART_PERMGEN,
    PART_REFERENCES,     /* all of reference processing */
    PART_REFERENCE_KIND, /* one of the kinds that PrintReferenceGC lists */
};

enum token_kind {
    /* From brackets. */
    TOKEN_STAMP,      /* `stamp` and `gc_id` of the next token; `part` is a stamp_place */
    TOKEN_PAUSE,      /* opens a record: `part` is an event_kind, `name` the cause */
    TOKEN_OPEN,       /* any other bracket: `part`, and `name` if it can be a phase of a pause */
    TOKEN_CLOSE,      /* `ns`, which is negative if there is no duration */
    TOKEN_SIZES,      /* `sizes` of the innermost bracket; a lone size is in the "after" fields */
    TOKEN_NOTE,       /* a remark in parentheses: `flags`, or EVENT_MIXED in `part` */
    TOKEN_TIMES,      /* `values`: user, system and real milliseconds */
    TOKEN_CONCURRENT, /* a whole record of a concurrent thread: `part` is a concurrent_step */
    /* From whole lines. */
    TOKEN_PHASE,    /* of a G1 pause: `name`, `part`, and `values`: microseconds and workers */
    TOKEN_TENURING, /* `values`: the threshold and its maximum */
    TOKEN_AGE,      /* `values`: an age, and the K that survive at it */
    TOKEN_STOPPED,  /* `values`: microseconds in all, and to reach the safepoint */
    TOKEN_SUMMARY,  /* begins or ends a heap summary: `part` is a summary_kind */
    TOKEN_SPACE,    /* a line of one: `part`, and `values`: used, committed and reserved */
    TOKEN_REGION,   /* `values`: the size of a G1 region */
    TOKEN_VERSION,  /* `text` is the release */
    TOKEN_MEMORY,   /* `values`: the physical memory */
    TOKEN_FLAGS,    /* `text` */
    TOKEN_NO_LARGE_PAGES,
    TOKEN_FILE_START, /* of a rotated file: `stamp` may have its local time */
    TOKEN_FILE_END,   /* `stamp` likewise */
    /* Shenandoah. */
    TOKEN_TRIGGER,    /* `name` is the cause */
    TOKEN_UPGRADE,    /* a degenerated GC goes on as a full one */
    TOKEN_STEP_START, /* `part` is an event_kind, EVENT_CYCLE for concurrent work; `name` is the pause's */
    TOKEN_STEP_END,   /* the same, with `step`; `flags` has TOKEN_IS_CLEANUP */
    TOKEN_UNREADABLE, /* GC output that is damaged */
};

enum stamp_place { STAMP_SURE, STAMP_STARTS_LINE, STAMP_AFTER_TEXT };
enum concurrent_step { CONCURRENT_WORK, CONCURRENT_SWEPT, CONCURRENT_ABORT, CONCURRENT_OVERFLOW };
enum summary_kind { SUMMARY_NONE, SUMMARY_BEFORE, SUMMARY_AFTER, SUMMARY_ALONE };

/* In `flags`, above the event flags. */
enum {
    TOKEN_INCREMENTAL = 1 << 27, /* CMS gave its duty cycle */
    TOKEN_IS_CLEANUP = 1 << 28,
    TOKEN_SERIAL_OLD = 1 << 29, /* the old generation is PSOldGen */
    TOKEN_FAILED = 1 << 30,     /* "--", whose meaning depends on the collector */
};

struct token {
    uint8_t kind, part;
    uint8_t collector; /* that the token shows to be in use, or for a young generation that is usually in use */
    uint16_t name;
    union {
        uint32_t flags; /* enum event_flag */
        struct amount gc_id;
    };
    union {
        struct stamp stamp;
        int64_t ns;
        struct space sizes;
        struct amount values[3];
        struct span text;
        struct {
            int64_t ns;
            struct space heap;
        } step;
    };
};

enum { MOST_TOKENS = (RECORD_LIMIT_BYTES - sizeof(size_t)) / sizeof(struct token) };

struct token_line {
    size_t count;
    struct token tokens[MOST_TOKENS];
};

/* The line must have room. */
static inline struct token *token_add(struct token_line *line, enum token_kind kind, unsigned part)
{
    struct token *token = &line->tokens[line->count++];
    *token = (struct token){ .kind = (uint8_t)kind, .part = (uint8_t)part };
    return token;
}

/* Tokenises a line into a struct token_line, as a format's `scan`. */
size_t legacy_scan(struct scanner *scanner, struct span text, void *record);

void legacy_locate(struct scanner *scanner, const void *record, struct line_place *place);

/* Each of these adds tokens to an empty line, and is false if the text is not of its kind. */
bool legacy_scan_brackets(struct scanner *scanner, struct span text, struct token_line *line);
bool legacy_scan_summary(struct span text, struct token_line *line);
bool legacy_scan_shenandoah(struct scanner *scanner, struct span text, struct token_line *line);

/* Adds a TOKEN_STAMP for the "date: uptime: #id: " that the text ends with, if it has any of the three. */
void legacy_add_stamp(struct scanner *scanner, struct span text, struct token_line *line);

/* Removes "19648K" or "7168.0K", which CMS also writes as "19648 K". */
bool legacy_take_kb(struct span *text, struct amount *kb);

/* Removes "A(B)->C(D)", in which only C is required, and adds EVENT_HEAP_IN_MB to *flags if C is that coarse. */
bool legacy_take_sizes(struct span *text, struct space *sizes, uint32_t *flags);

#endif

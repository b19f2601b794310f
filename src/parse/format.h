/* What a log format's parser provides. Lines reach it without any wrapper or line end. */
#ifndef GCWHY_PARSE_FORMAT_H
#define GCWHY_PARSE_FORMAT_H

#include "parse/builder.h"
#include "parse/order/place.h"
#include "parse/scanner.h"

/* The most that scanning one line may produce. */
enum { RECORD_LIMIT_BYTES = 8192 };

/* What `scan` returns for a line of its format that holds nothing to keep. */
enum { RECORD_SKIPPED = 1 };

enum line_role {
    LINE_CONTINUES, /* the line continues what came before, or might */
    LINE_OPENS,     /* it begins something that is read the same whatever came before it */
    LINE_RESTARTS,  /* it belongs to another life of the JVM: it is fed after a flush, into a new segment */
};

/* A line is read in two steps. `scan` knows nothing of other lines, runs on any thread, and should do most of the work.
 * `feed` gets the records of one stream in order.
 *
 * When two files turn out to continue one another, the lines of the second before its first LINE_OPENS are fed again,
 * to the state that the first file left, and what they gave on their own is dropped. `flush` is called after those
 * lines in both readings, so a format never sees the difference. */
struct format {
    /* Writes a record, aligned to 8 bytes, and returns its size; 0 if the line is not of this format. A record may
     * point into the text, which lives until the record has been fed. */
    size_t (*scan)(struct scanner *scanner, struct span text, void *record);

    /* Whether a later format might be the line's own, which is settled by what its stream has held so far. May be NULL.
     */
    bool (*is_ambiguous)(const void *record);

    /* Fills in what the record shows of its place; `place` starts without a time. Any thread. May be NULL. */
    void (*locate)(struct scanner *scanner, const void *record, struct line_place *place);

    /* A stream's state starts as this many zero bytes, and owns no memory. */
    size_t state_bytes;

    /* Whether the record begins afresh, or belongs to another JVM life; it changes nothing. May be NULL. */
    enum line_role (*classify)(const void *state, const void *record, const struct builder *builder);
    void (*feed)(void *state, const void *record, struct builder *builder);

    /* The segment ends, or a LINE_OPENS follows: adds or drops what is unfinished. To tell a new segment, look at the
     * run. May be NULL. */
    void (*flush)(void *state, struct builder *builder);
};

extern const struct format unified_format, legacy_format, jstat_format, aside_format;

#endif

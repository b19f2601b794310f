/* The step that threads share: a block of lines to records, without any knowledge of other blocks. */
#ifndef GCWHY_PARSE_BLOCK_H
#define GCWHY_PARSE_BLOCK_H

#include "parse/streams.h"

/* For a line without a record that may yet be the last piece of a split one. */
enum { ENTRY_FOREIGN = FORMAT_COUNT, ENTRY_SKIPPED };

/* A line that matters. It is followed by its origin, if that is not the previous entry's, and then by its record. */
struct block_entry {
    const char *text;
    uint32_t text_len;
    uint32_t line;          /* within the block, from 1 */
    uint32_t skipped_lines; /* of GC output with nothing to keep, since the previous entry */
    uint16_t size;          /* up to the next entry */
    uint8_t format;         /* enum format_id, or one of the two above */
    bool has_origin;
};

struct block {
    char *bytes; /* BLOCK_BYTES */
    size_t len;
    struct scanner scanner;
    ARRAY(char) entries;
    uint32_t lines, skipped_lines; /* the latter since the last entry */
    bool ends_in_newline;
};

void block_open(struct block *block, struct patterns *patterns, struct names *names);
void block_close(struct block *block);

/* Fills in the entries from the bytes, which it may change. */
void block_scan(struct block *block);

/* Sets who the decorators say wrote the unified line that the scanner has just read. */
void origin_set_decorators(struct origin *origin, const struct scanner *scanner, struct span text);

/* Whether the times in the first lines run backwards, as in an export from a log store. */
bool block_is_newest_first(struct span start);

#endif

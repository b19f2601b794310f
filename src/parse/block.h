/* The step that threads share: a block of lines to records, without any knowledge of other blocks. */
#ifndef GCWHY_PARSE_BLOCK_H
#define GCWHY_PARSE_BLOCK_H

#include "base/arena.h"
#include "parse/prefix.h"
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
    bool bytes_are_lent;
    size_t len;
    struct scanner scanner;
    ARRAY(char) entries;
    uint32_t lines, skipped_lines; /* the latter since the last entry */
    bool is_first, ends_in_newline;
    int64_t latest_ns; /* of the unified lines with a stamp */
    bool time_fell;
    bool from_store;      /* its lines have times, and not from a container runtime, which keeps their order */
    struct prefix prefix; /* of the whole text */
    ARRAY(struct line_place) places;                                      /* of the first entries, or of all */
    enum { BLOCK_ORDER_UNKNOWN, BLOCK_IN_ORDER, BLOCK_DISORDERED } order; /* as far as those show */
};

void block_close(struct block *block);

/* Fills in the entries from the bytes, which it may change. */
void block_scan(struct block *block);

/* Sets `order`. If that is BLOCK_DISORDERED, each entry has its place. */
void block_check_order(struct block *block);

/* The entry, with its origin, of a line that is in no block. `spare_record` is room to scan it in. */
struct block_entry *block_entry_of(struct scanner *scanner, struct span text, const struct wrapper *wrapper,
                                   void *spare_record, struct arena *arena);

/* Fills in the places of the first entries, and the order that they are in. */
void block_locate(struct block *block, size_t most_entries);

static inline const struct block_entry *block_first_entry(const struct block *block)
{
    return block->entries.count > 0 ? (const void *)block->entries.items : NULL;
}

static inline const struct block_entry *block_next_entry(const struct block *block, const struct block_entry *entry)
{
    const char *next = (const char *)entry + entry->size;
    return next < block->entries.items + block->entries.count ? (const void *)next : NULL;
}

/* Only for an entry that has one. */
static inline const struct origin *entry_origin(const struct block_entry *entry)
{
    return (const void *)(entry + 1);
}

static inline const void *entry_record(const struct block_entry *entry)
{
    return (const char *)(entry + 1) + (entry->has_origin ? sizeof(struct origin) : 0);
}

#endif

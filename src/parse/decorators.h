/* The bracketed fields before a unified log line's message. */
#ifndef GCWHY_PARSE_DECORATORS_H
#define GCWHY_PARSE_DECORATORS_H

#include "parse/builder.h"

enum log_level { LEVEL_UNSTATED, LEVEL_INFO, LEVEL_DEBUG /* or trace */ };

/* Where the fields of a line are, as offsets from its start; 0 means that it has no such field. Fields are padded to a
 * steady width, so one layout serves line after line, and nothing is converted until an event needs it. */
struct layout {
    uint16_t first, message;
    uint16_t date, epoch_ms, uptime_s, uptime_ms, nanos;
    uint16_t host, host_len, pid, pid_len;
    uint16_t tags, tags_len;
    bool pid_may_be_thread; /* one bare number is either */
    bool has_time;
    uint8_t level; /* enum log_level */

    /* The bytes between the times and the tags, which a line must share to have this layout. */
    uint16_t fixed, fixed_len;
    char fixed_bytes[96];

    uint64_t serial; /* rises each time that the layout is read anew */
};

/* In a line of at most 65,535 bytes, reads the fields that end just before `message`, which is the offset after a "] ".
 * Returns whether any of them could only be a JVM's: a time, a level or its tags. */
bool layout_read(struct layout *layout, struct span line, size_t message);

/* Whether the line has the same layout as the one that this was read from. */
static inline bool layout_fits(const struct layout *layout, struct span line)
{
    if (layout->fixed_len == 0 || line.len <= layout->message || line.ptr[0] != '[' ||
        memcmp(line.ptr + layout->message - 2, "] ", 2) != 0)
        return false;
    const char *fixed = line.ptr + layout->fixed;
    size_t len = layout->fixed_len;
    if (len >= 8 && len <= 16) /* "][info][", perhaps after a pid: two words, which may overlap, spare a call */
        return memcmp(fixed, layout->fixed_bytes, 8) == 0 &&
               memcmp(fixed + len - 8, layout->fixed_bytes + len - 8, 8) == 0;
    return memcmp(fixed, layout->fixed_bytes, len) == 0;
}

void layout_stamp(const struct layout *layout, struct span line, struct date_memo *memo, struct stamp *stamp);

/* The tags without their padding; empty if the line shows none. */
struct span layout_tags(const struct layout *layout, struct span line);

#endif

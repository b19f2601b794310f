/* What container runtimes, system logs and log shippers put around a JVM's lines. */
#ifndef GCWHY_INPUT_WRAPPER_H
#define GCWHY_INPUT_WRAPPER_H

#include "base/date.h"

enum { WRAPPER_NAMES = 6 };

/* The wrapper that exports are turned into is a mark, a time, a separator before each name, and the mark again. */
enum { WRAPPER_OWN_MARK = 0x1e, WRAPPER_OWN_SEPARATOR = 0x1f };

enum channel {
    CHANNEL_NONE, /* the wrapper never splits lines */
    CHANNEL_STDOUT,
    CHANNEL_STDERR,
};

struct wrapper {
    struct date date;
    struct span names[WRAPPER_NAMES]; /* host, pod, container, pid: whatever tells one process from another */
    uint8_t name_count;
    uint8_t channel;  /* enum channel */
    bool is_fragment; /* the text goes on in the next line with the same names and channel */
    bool is_json;     /* so the text may hold several lines */
};

/* Most lines of a bare log show at a glance that there is nothing to remove: they start with a decorator, an indent, or
 * a JDK 8 date and its colon. */
static inline bool wrapper_is_absent(struct span line)
{
    if (line.len < 2)
        return false;
    return (line.ptr[0] == '[' && is_digit(line.ptr[1])) || line.ptr[0] == ' ' ||
           (line.len > 29 && line.ptr[28] == ':' && line.ptr[29] == ' ' && line.ptr[10] == 'T' &&
            (line.ptr[23] == '+' || line.ptr[23] == '-'));
}

static inline void wrapper_clear(struct wrapper *wrapper)
{
    wrapper->date = (struct date){ 0 };
    wrapper->name_count = wrapper->channel = 0;
    wrapper->is_fragment = wrapper->is_json = false;
}

/* Returns the text inside all wrappers, which it decodes in place, and adds what they say to `wrapper`.
 * `docker_ends_lines` comes from wrapper_ends_lines().
 */
struct span wrapper_remove(char *line, size_t len, bool docker_ends_lines, struct date_memo *memo,
                           struct wrapper *wrapper);

/* Docker ends each whole line's "log" value with a newline, so one without is a fragment. Shippers write the same JSON
 * with no newlines at all. This tells which a block of lines is. */
bool wrapper_ends_lines(struct span block);

void wrapper_add_name(struct wrapper *wrapper, struct span name);

/* Whether the word is a logger's level, such as INFO, or the name of a standard stream. Those name no process. */
bool wrapper_is_level(struct span word);

#endif

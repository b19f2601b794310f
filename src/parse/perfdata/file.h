/* The hsperfdata file, in which a HotSpot JVM keeps the counters that jstat prints.
 *
 * Another program writes it, so no length or offset in it is trusted. */
#ifndef GCWHY_PARSE_PERFDATA_FILE_H
#define GCWHY_PARSE_PERFDATA_FILE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* The most that -XX:PerfDataMemorySize allows. */
enum { PERFDATA_MOST_BYTES = 2 * 1024 * 1024 };

struct counter {
    struct span name, text;
    int64_t number;   /* -1 for a text */
    bool text_is_cut; /* it fills its room, so the JVM may have cut it short */
};

/* A zeroed one is empty. It borrows from the bytes that it was read from. */
typedef ARRAY(struct counter) counter_list;

/* Whether the bytes begin as such a file does. */
bool perfdata_is_next(struct span start);

/* Replaces what the list holds. Fails for a damaged file, and for one whose JVM has not finished starting. */
bool perfdata_read(struct span bytes, counter_list *counters, struct error *err);

/* Never NULL: a counter that the JVM does not keep has the number -1 and an empty text. */
const struct counter *perfdata_find(const counter_list *counters, const char *name);

#endif

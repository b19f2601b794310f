/* One text to the segments in it. */
#ifndef GCWHY_PARSE_PARSE_H
#define GCWHY_PARSE_PARSE_H

#include "input/reader.h"
#include "parse/segment.h"

/* The most JVM lives in one analysis. */
enum { MOST_RUNS = 100000 };

struct parse_options {
    struct names *names;
    struct patterns *patterns;
    int64_t sample_interval_ns;
    unsigned jobs;
};

/* Appends the segments, in the order in which they begin. Fails only past a limit; a failure to read is the reader's.
 */
bool parse_text(struct reader *text, const char *source, const struct parse_options *options, segment_list *segments,
                struct error *err);

#endif

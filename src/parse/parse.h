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

/* The same for a text that is still being written. The arguments must outlive it. The caller may take segments out of
 * the list, and may free those that are closed. */
struct parse;
struct parse *parse_begin(const char *source, const struct parse_options *options, segment_list *segments);

/* Takes at most BLOCK_BYTES of whole lines; only the text's last line may lack its end. */
bool parse_feed(struct parse *parse, struct span lines, struct error *err);

/* Frees the parse, which may be NULL, and leaves the segments. */
void parse_end(struct parse *parse);

#endif

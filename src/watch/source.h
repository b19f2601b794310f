/* One thing that is watched: a log, a pipe or a running JVM, with the lives of JVMs that it has shown. */
#ifndef GCWHY_WATCH_SOURCE_H
#define GCWHY_WATCH_SOURCE_H

#include "parse/parse.h"
#include "watch/life.h"

struct watched_source {
    char *name;
    ARRAY(struct life *) lives; /* the oldest first */
    struct running *jvm;        /* NULL for a log that the user named */
    struct follow *log;         /* NULL for a JVM whose counters are sampled */
    bool has_ended;             /* nothing more can come */
    int64_t read_ns;            /* when it last gave something, on the monotonic clock */

    /* The rest is private. */
    struct parse *parse;
    segment_list new_segments;
    segment_list emptied; /* of lives that are forgotten, but that the parser still refers to */
    char *lines;          /* BLOCK_BYTES, of which the first are a line without its end */
    size_t held_len;
    int64_t sampled_ns, measured_ns, next_heap_look_ns;
    double looked_at_kb;
};

/* Each takes over what it is given. The options must outlive the source. */
struct watched_source *source_of_log(struct follow *log, const char *name, const struct parse_options *options);
struct watched_source *source_of_jvm(struct running *jvm, const struct parse_options *options);
void source_free(struct watched_source *source);

/* Reads at most one block, and sets `*len` to its size. */
bool source_read(struct watched_source *source, size_t *len, struct error *err);

/* Takes a last line that has no end, and a last look at the JVM. */
bool source_finish(struct watched_source *source, struct error *err);

/* Frees the oldest lives that have ended, beyond what a report can use, and returns how many of them had been shown. */
size_t source_forget_old_lives(struct watched_source *source);

#endif

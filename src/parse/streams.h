/* Sorts the lines of one text by the JVM that wrote them. */
#ifndef GCWHY_PARSE_STREAMS_H
#define GCWHY_PARSE_STREAMS_H

#include "base/key_index.h"
#include "input/wrapper.h"
#include "parse/segment.h"

/* Who wrote a line, as far as its wrapper and its decorators say. */
struct origin {
    struct wrapper wrapper;
    struct span host, pid;
    bool pid_may_be_thread;
};

struct stream {
    uint64_t key;
    size_t index;              /* in the order in which the streams appeared */
    struct segment *segment;   /* the one that is growing; NULL until a line gives something */
    struct text fragments[3];  /* of an unfinished line, for each enum channel */
    struct stream *latest_jvm; /* of a wrapper's stream: the last one that decorators set apart within it */
};

/* A zeroed one is empty. */
struct streams {
    ARRAY(struct stream *) all;
    struct key_index by_key;
    struct stream *latest; /* that was given a line */
};

/* The stream of the wrapper's names alone, which is made if it is new. */
struct stream *streams_of_wrapper(struct streams *streams, const struct wrapper *wrapper);

/* The stream of the JVM itself. `*process` is set to the key that holds across files. */
struct stream *streams_of_jvm(struct streams *streams, struct stream *of_wrapper, const struct origin *origin,
                              bool is_start_up, uint64_t *process);

/* A hash of all that the origin says of its writer. */
uint64_t origin_key(const struct origin *origin);

/* The names as one printable label, or NULL if there are none. The caller frees it. */
char *origin_label(const struct origin *origin);

/* Leaves the segments alone. */
void streams_free(struct streams *streams);

#endif

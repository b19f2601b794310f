/* Writing a file so that it is either complete or untouched. */
#ifndef GCWHY_CLI_OUTPUT_H
#define GCWHY_CLI_OUTPUT_H

#include "cli/command.h"

struct output {
    FILE *file;
    char *path;
    char *temporary_path; /* NULL where `path` is a device or a pipe, which is written directly */
};

/* Refuses a path that is one of the invocation's inputs, or that holds a GC log or a jstat dump. */
bool output_open(struct output *output, const char *path, const struct invocation *invocation, struct error *err);

/* For a path that output_open() has accepted before. */
bool output_open_again(struct output *output, const char *path, struct error *err);

/* Each of these ends the output. A commit replaces the files of all the outputs, or of none. */
bool output_commit(struct output *outputs, size_t count, struct error *err);
void output_discard(struct output *output); /* which may be zeroed */

/* Removes the temporary files that are open. Safe in a signal handler. */
void output_abandon_all(void);

#endif

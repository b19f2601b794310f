/* Writing a file so that it is either complete or untouched. */
#ifndef GCWHY_CLI_OUTPUT_H
#define GCWHY_CLI_OUTPUT_H

#include "cli/command.h"

struct output {
    FILE *file;
    char *path;
    char *temporary_path; /* NULL where `path` is a device or a pipe, which is written directly */
};

/* Refuses a path that is one of the invocation's inputs. */
bool output_open(struct output *output, const char *path, const struct invocation *invocation, struct error *err);

/* Each of these ends the output. */
bool output_commit(struct output *output, struct error *err);
void output_discard(struct output *output);

/* Removes the temporary files that are open. Safe in a signal handler. */
void output_abandon_all(void);

#endif

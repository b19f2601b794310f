/* A log that is still being written, as one stream of bytes: its rotated files from the oldest on, and then whatever
 * is added, through rotation and truncation. */
#ifndef GCWHY_INPUT_FOLLOW_H
#define GCWHY_INPUT_FOLLOW_H

#include <stdint.h>

#include "base/error.h"
#include "base/span.h"

struct follow;

/* A file that the user names, or a pipe, or standard input for "-". NULL on failure, with errno set. */
struct follow *follow_open(const char *path, struct error *err);

/* A file that another process has open, which is `name` in `folder`. Takes over both descriptors; the folder's is -1 if
 * there is none. Rotated files are read only if they are regular, have the same owner, and were written to after
 * `since_epoch_ms`. */
struct follow *follow_open_guarded(int file, int folder, const char *name, int64_t since_epoch_ms);

void follow_free(struct follow *follow);

/* Never waits: 0 means that there is nothing more for now. A file that ends within a line is given a line end. */
size_t follow_read(struct follow *follow, char *buffer, size_t room);

/* Whether the bytes last read came from a file that had been rotated before the log was opened. */
bool follow_is_in_old_files(const struct follow *follow);

/* The descriptor to wait on if it is a pipe, and otherwise -1. */
int follow_pipe(const struct follow *follow);

/* Only a pipe ends, or a file that cannot be read, which also sets the error. */
bool follow_has_ended(const struct follow *follow, struct error *err);

/* What is left to read of the files that are there now. */
uint64_t follow_bytes_ahead(struct follow *follow);

#endif

/* Opening files whose names come from another process, which may be another user's while gcwhy runs as root. Nothing
 * here follows a link, leaves the folder that it starts from, or opens a device or a pipe. */
#ifndef GCWHY_INPUT_GUARDED_H
#define GCWHY_INPUT_GUARDED_H

#include <sys/stat.h>

#include "base/span.h"

/* Each returns a descriptor, or -1 with errno set. */

/* The folder at a path below `root`, where a leading slash stands for `root` itself. */
int guarded_open_folder(int root, struct span path);

/* A regular file of that owner, to read. Any other file fails with EPERM. */
int guarded_open_file(int folder, const char *name, uid_t owner);

/* The regular file behind one of the kernel's links, such as /proc/PID/fd/4, whoever owns it. */
int guarded_open_link(int folder, const char *name);

#endif

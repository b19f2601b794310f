/* A running JVM, as Linux shows it in /proc. Everything here only reads: the process is never signalled, attached to or
 * written to. Whatever it controls, such as its files and their names, is treated as hostile.
 *
 * If $GCWHY_HOST is set, /proc and /sys are looked for in that folder. */
#ifndef GCWHY_INPUT_PROCESS_H
#define GCWHY_INPUT_PROCESS_H

#include <sys/types.h>

#include "base/array.h"
#include "base/text.h"
#include "input/follow.h"

struct process {
    int pid;
    int folder;               /* /proc/PID, which never comes to stand for a later process with the same number */
    int counters;             /* its hsperfdata file */
    struct text command_line; /* with a NUL after each word */
    int64_t age_ns;           /* when it was opened; -1 if unknown */
};

enum process_opening {
    PROCESS_OPENED,
    PROCESS_IS_NO_JVM,   /* or is gone, or is another user's and shows no sign of being one */
    PROCESS_IS_UNUSABLE, /* a JVM whose counters cannot be read */
};

/* Sets the error for anything but PROCESS_OPENED. Close the process either way. */
enum process_opening process_open(int pid, struct process *process, struct error *err);
void process_close(struct process *process);

typedef ARRAY(int) pid_list;

/* Every process in the order of their numbers, or only those that began within `youngest_ns` if that is not 0. */
bool process_list(pid_list *pids, int64_t youngest_ns, struct error *err);

bool process_is_running(const struct process *process);

/* Copies the file of counters over `bytes`. A mapping of it would crash gcwhy if the file were cut. */
bool process_read_counters(const struct process *process, size_t most_bytes, struct text *bytes, struct error *err);

/* The log that the process is writing, with its rotated files; NULL if it has none open. `name` is the file's name as
 * the JVM was given it, or "" for standard output. `*path` is set to where the process sees it; the caller frees that.
 */
struct follow *process_follow_log(const struct process *process, const char *name, int64_t since_epoch_ms, char **path);

/* Replaces `contents` with a small file that the kernel makes, such as "status". False, with errno set, on failure. */
bool process_read_file(int folder, const char *name, struct text *contents);

/* The folder at an absolute path on the host, such as "/sys/fs/cgroup"; -1 on failure. */
int process_open_host_folder(const char *path);

#endif

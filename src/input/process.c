#include "input/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <limits.h>
#include <unistd.h>

#include "base/number.h"
#include "base/units.h"
#include "input/blocks.h"
#include "input/guarded.h"

/* The list of mappings is the longest such file: 65,530 lines by default. */
enum { MOST_KERNEL_FILE_BYTES = 64 * MB, MOST_COMMAND_LINE_BYTES = 64 * KB };

int process_open_host_folder(const char *path)
{
    const char *host = getenv("GCWHY_HOST");
    char *whole = text_format("%s%s", host != NULL ? host : "", path);
    int folder = open(whole, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    free(whole);
    return folder;
}

static bool read_from_start(int file, size_t most_bytes, struct text *contents)
{
    char buffer[32 * KB];
    ssize_t len = 0;
    text_clear(contents);
    while (contents->len < most_bytes && (len = pread(file, buffer, sizeof buffer, (off_t)contents->len)) > 0)
        text_add(contents, (struct span){ buffer, (size_t)len });
    return len >= 0;
}

static bool read_start_of_file(int folder, const char *name, size_t most_bytes, struct text *contents)
{
    text_clear(contents);
    int file = openat(folder, name, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    bool ok = read_from_start(file, most_bytes, contents);
    int why = errno;
    close(file);
    errno = why;
    return ok;
}

bool process_read_file(int folder, const char *name, struct text *contents)
{
    return read_start_of_file(folder, name, MOST_KERNEL_FILE_BYTES, contents);
}

/* A field of /proc/PID/stat, numbered as in proc(5). The name in brackets before the third may hold anything. */
static struct span stat_field(const struct text *stat, int number)
{
    struct span rest = span_after_last(text_span(stat), ")"), field = { rest.ptr, 0 };
    for (int i = 3; i <= number; i++)
        field = span_take_word(&rest);
    return field;
}

bool process_is_running(const struct process *process)
{
    struct text stat = { 0 };
    bool is_running = process_read_file(process->folder, "stat", &stat) && !span_is(stat_field(&stat, 3), "Z") &&
                      !span_is(stat_field(&stat, 3), "X");
    text_free(&stat);
    return is_running;
}

static int64_t age_ns(const struct process *process)
{
    enum { START_TIME_FIELD = 22 };
    struct text stat = { 0 }, uptime = { 0 };
    process_read_file(process->folder, "stat", &stat);
    process_read_file(process->folder, "../uptime", &uptime);
    struct span started = stat_field(&stat, START_TIME_FIELD), now = text_span(&uptime);
    int64_t ticks, now_ns, tick_ns = NS_PER_S / sysconf(_SC_CLK_TCK);
    bool known =
        number_take_whole(&started, &ticks) && number_take_scaled(&now, 9, &now_ns) && ticks <= now_ns / tick_ns;
    text_free(&stat);
    text_free(&uptime);
    return known ? now_ns - ticks * tick_ns + tick_ns : -1;
}

/* The user that it creates files as, which is the last of the four on that line. */
static uid_t owner_of(const struct process *process)
{
    struct text status = { 0 };
    process_read_file(process->folder, "status", &status);
    struct span rest = text_span(&status), word = { rest.ptr, 0 };
    int64_t owner;
    bool found = span_take_through(&rest, "\nUid:");
    for (int i = 0; found && i < 4; i++)
        word = span_take_word(&rest);
    found = found && number_take_whole(&word, &owner);
    text_free(&status);
    return found ? (uid_t)owner : (uid_t)-1;
}

/* The kernel gives paths without links in them, from the root of the process's mounts. Under chroot they begin with the
 * path of its root. */
static int open_folder_in_root(const struct process *process, struct span path)
{
    char root_path[PATH_MAX] = "";
    if (readlinkat(process->folder, "root", root_path, sizeof root_path - 2) > 1) {
        root_path[strlen(root_path)] = '/';
        span_take(&path, root_path);
    }
    int root = openat(process->folder, "root", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (root < 0)
        return -1;
    int folder = guarded_open_folder(root, path), why = errno;
    close(root);
    errno = why;
    return folder;
}

static int open_in_root(const struct process *process, struct span path, uid_t owner)
{
    char *name = alloc_span(span_after_last(path, "/"));
    int folder = open_folder_in_root(process, (struct span){ path.ptr, path.len - strlen(name) });
    int file = folder >= 0 ? guarded_open_file(folder, name, owner) : -1, why = errno;
    if (folder >= 0)
        close(folder);
    free(name);
    errno = why;
    return file;
}

/* A JVM maps its own counters for writing. That finds the file whatever the user's name and the JVM's number are in its
 * container, and passes over a file that an earlier process left, and those that a monitoring JVM reads. */
static struct span find_counters_mapping(struct span maps)
{
    while (maps.len > 0) {
        struct span line = blocks_take_line(&maps);
        if (span_find(line, "/hsperfdata_") != NULL && span_find(line, " rw-s ") != NULL)
            return line;
    }
    return maps;
}

static bool open_counters(struct process *process, struct span mapping, struct error *err)
{
    struct span path = span_between(span_find(mapping, "/"), span_end(mapping));
    if (span_ends_with(path, " (deleted)")) {
        char *link =
            text_format("map_files/%.*s", SPAN_ARGS(span_take_word(&(struct span){ mapping.ptr, mapping.len })));
        process->counters = guarded_open_link(process->folder, link);
        free(link);
        return process->counters >= 0 ||
               error_set(err,
                         "its file of counters was deleted, perhaps by a cleaner of /tmp; only root can still read it");
    }
    process->counters = open_in_root(process, path, owner_of(process));
    if (process->counters >= 0)
        return true;
    if (errno == EPERM || errno == ENOTDIR || errno == ELOOP)
        return error_set(err, "%.*s is not a regular file of the JVM's own user, and is not read", SPAN_ARGS(path));
    return error_set(err, "%.*s: %s", SPAN_ARGS(path), strerror(errno));
}

static bool has_option(const struct process *process, const char *option)
{
    return span_find(text_span(&process->command_line), option) != NULL;
}

static void explain_no_counters(const struct process *process, struct error *err)
{
    static const char *const flags[] = { "-XX:-UsePerfData", "-XX:+PerfDisableSharedMem" };
    static const char way_out[] = "Give gcwhy its GC log, or start it without that flag";
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        if (has_option(process, flags[i])) {
            error_format(err, "its counters are turned off by %s. %s", flags[i], way_out);
            return;
        }
    }
    error_format(err, "it shares no counters: it cannot write to /tmp, or runs with %s or %s. %s", flags[0], flags[1],
                 way_out);
}

/* A JVM that is killed has no chance to remove its file. */
static void explain_no_jvm(int pid, const char *why, struct error *err)
{
    int tmp = process_open_host_folder("/tmp");
    DIR *folder = tmp >= 0 ? alloc_checked(fdopendir(tmp)) : NULL;
    error_format(err, "%s", why);
    for (const struct dirent *entry; folder != NULL && (entry = readdir(folder)) != NULL;) {
        char *path = text_format("%s/%d", entry->d_name, pid);
        if (span_starts_with(span_of(path), "hsperfdata_") && faccessat(tmp, path, F_OK, 0) == 0)
            error_format(err, "%s; /tmp/%s was left by a JVM that is dead. Name that file to see its last counters",
                         why, path);
        free(path);
    }
    if (folder != NULL)
        closedir(folder);
}

static bool is_named_java(const struct process *process)
{
    return span_is(span_after_last(span_of(text_string(&process->command_line)), "/"), "java");
}

static enum process_opening open_jvm(struct process *process, struct span maps, struct error *err)
{
    struct span mapping = find_counters_mapping(maps);
    if (mapping.len > 0)
        return open_counters(process, mapping, err) ? PROCESS_OPENED : PROCESS_IS_UNUSABLE;
    if (span_find(maps, "/libjvm.so") == NULL) {
        explain_no_jvm(process->pid, "it is not a HotSpot JVM", err);
        return PROCESS_IS_NO_JVM;
    }
    if (span_find(maps, "/libj9vm") != NULL)
        error_format(err, "it is an OpenJ9 JVM, and gcwhy reads only HotSpot");
    else
        explain_no_counters(process, err);
    return PROCESS_IS_UNUSABLE;
}

enum process_opening process_open(int pid, struct process *process, struct error *err)
{
    *process = (struct process){ .pid = pid, .counters = -1, .age_ns = -1 };
    process->folder = process_open_host_folder(units_label("/proc/%d", pid).text);
    if (process->folder < 0 || !process_is_running(process)) {
        explain_no_jvm(pid, "there is no such process", err);
        return PROCESS_IS_NO_JVM;
    }
    read_start_of_file(process->folder, "cmdline", MOST_COMMAND_LINE_BYTES, &process->command_line);
    process->age_ns = age_ns(process);

    struct text maps = { 0 };
    enum process_opening opening = is_named_java(process) ? PROCESS_IS_UNUSABLE : PROCESS_IS_NO_JVM;
    if (process_read_file(process->folder, "maps", &maps))
        opening = open_jvm(process, text_span(&maps), err);
    else if (errno == EACCES || errno == EPERM)
        error_format(err, "permission denied: run gcwhy as the JVM's user or as root");
    else
        error_format(err, "%s", strerror(errno));
    text_free(&maps);
    return opening;
}

void process_close(struct process *process)
{
    if (process->folder >= 0)
        close(process->folder);
    if (process->counters >= 0)
        close(process->counters);
    text_free(&process->command_line);
    process->folder = process->counters = -1;
}

static int compare_pids(const void *left, const void *right)
{
    return *(const int *)left - *(const int *)right;
}

static bool is_young(int pid, int64_t youngest_ns)
{
    struct process process = { .folder = process_open_host_folder(units_label("/proc/%d", pid).text), .counters = -1 };
    int64_t age = age_ns(&process);
    process_close(&process);
    return age >= 0 && age <= youngest_ns;
}

bool process_list(pid_list *pids, int64_t youngest_ns, struct error *err)
{
    int descriptor = process_open_host_folder("/proc");
    if (descriptor < 0)
        return error_set(err, "/proc: %s", strerror(errno));
    DIR *folder = alloc_checked(fdopendir(descriptor));
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;) {
        struct span name = span_of(entry->d_name);
        int64_t pid;
        if (number_take_whole(&name, &pid) && name.len == 0 && pid <= INT_MAX &&
            (youngest_ns == 0 || is_young((int)pid, youngest_ns)))
            *array_push(pids) = (int)pid;
    }
    closedir(folder);
    if (pids->count > 0)
        qsort(pids->items, pids->count, sizeof *pids->items, compare_pids);
    return true;
}

bool process_read_counters(const struct process *process, size_t most_bytes, struct text *bytes, struct error *err)
{
    if (!read_from_start(process->counters, most_bytes + 1, bytes))
        return error_set(err, "its file of counters cannot be read: %s", strerror(errno));
    return bytes->len <= most_bytes || error_set(err, "its file of counters is larger than the %s that a JVM's can be",
                                                 units_bytes((double)most_bytes).text);
}

/* The JVM puts its number for %p, its start for %t and its host for %hn. JDK 8 adds ".N.current" when it rotates. */
static bool is_log_named(const char *given, const char *name)
{
    struct text pattern = { 0 };
    for (struct span rest = span_of(given); rest.len > 0;) {
        if (span_take(&rest, "%p") || span_take(&rest, "%t") || span_take(&rest, "%hn")) {
            text_addf(&pattern, "*");
        } else {
            text_addf(&pattern, "\\%c", rest.ptr[0]);
            rest = span_after(rest, 1);
        }
    }
    bool matches = fnmatch(text_string(&pattern), name, 0) == 0;
    text_addf(&pattern, ".*[0-9t]");
    matches = matches || fnmatch(text_string(&pattern), name, 0) == 0;
    text_free(&pattern);
    return matches;
}

/* Only a file that the process itself may write to is read, so that it cannot have gcwhy read what it could not. The
 * kernel shows that in the mode of the link. */
static struct follow *follow_descriptor(const struct process *process, const char *link, const char *given,
                                        int64_t since_epoch_ms, char **path)
{
    char target[PATH_MAX] = "";
    struct stat status;
    if (readlinkat(process->folder, link, target, sizeof target - 1) <= 0 || target[0] != '/')
        return NULL;
    const char *name = span_after_last(span_of(target), "/").ptr;
    if ((given[0] != '\0' && !is_log_named(given, name)) ||
        fstatat(process->folder, link, &status, AT_SYMLINK_NOFOLLOW) != 0 || (status.st_mode & S_IWUSR) == 0)
        return NULL;
    int file = guarded_open_link(process->folder, link);
    if (file < 0)
        return NULL;
    *path = alloc_string(target);
    return follow_open_guarded(file, open_folder_in_root(process, span_between(target, name)), name, since_epoch_ms);
}

struct follow *process_follow_log(const struct process *process, const char *name, int64_t since_epoch_ms, char **path)
{
    /* The JVM opens its log before the application can open anything, and keeps about the same number as it rotates. */
    enum { MOST_DESCRIPTORS = 4096 };
    if (name[0] == '\0')
        return follow_descriptor(process, "fd/1", name, since_epoch_ms, path);
    int descriptor = strlen(name) <= NAME_MAX ? openat(process->folder, "fd", O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return NULL;
    DIR *folder = alloc_checked(fdopendir(descriptor));
    struct follow *log = NULL;
    const struct dirent *entry;
    for (int i = 0; log == NULL && i < MOST_DESCRIPTORS && (entry = readdir(folder)) != NULL; i++)
        log = follow_descriptor(process, units_label("fd/%.20s", entry->d_name).text, name, since_epoch_ms, path);
    closedir(folder);
    return log;
}

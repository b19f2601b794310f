#include "input/follow.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "base/text.h"
#include "base/units.h"
#include "input/files.h"
#include "input/guarded.h"

/* So many of the last bytes read show whether a file still is the one that they were read from. */
enum { MARK_BYTES = 256 };

/* A JVM keeps at most 1,000 rotated files. */
enum { MOST_MEMBERS = 2000 };

/* One of the log's files: the live one, or a rotated one. */
struct member {
    char *name;
    ino_t inode;
    int64_t written_ns, size_bytes;
    bool is_live;
};

typedef ARRAY(struct member) member_list;

struct follow {
    int folder; /* -1 if there is only the one file */
    char *family, *live_name;
    bool is_guarded;
    uid_t owner;

    int file;
    bool is_pipe, has_ended, is_in_old_files, is_mid_line;
    int failure; /* an errno */
    off_t offset;
    char mark[MARK_BYTES];
    size_t mark_len;

    /* Every file written to before this time is done with, and so are those that are listed. File times are coarse, so
     * several can share one. */
    int64_t done_ns;
    ARRAY(ino_t) done_at_that_time;
};

static int64_t written_ns(const struct stat *status)
{
    int64_t seconds = status->st_mtim.tv_sec;
    return seconds < 0 ? 0 : seconds >= INT64_MAX / NS_PER_S ? INT64_MAX : seconds * NS_PER_S + status->st_mtim.tv_nsec;
}

static void members_free(member_list *members)
{
    array_each (member, members)
        free(member->name);
    array_free(members);
}

/* Files that were written within one tick of the clock go by their names. */
static int compare_members(const void *left, const void *right)
{
    const struct member *a = left, *b = right;
    if (a->is_live != b->is_live)
        return a->is_live ? 1 : -1;
    if (a->written_ns != b->written_ns)
        return a->written_ns < b->written_ns ? -1 : 1;
    return files_compare_names(a->name, b->name);
}

/* JDK 8 writes to "gc.log.N.current", and a JVM that was restarted leaves an older one of those behind. */
static void mark_live(const struct follow *follow, member_list *members)
{
    struct member *live = NULL;
    array_each (member, members) {
        bool may_be_live =
            strcmp(member->name, follow->family) == 0 || span_ends_with(span_of(member->name), ".current");
        if (may_be_live && (live == NULL || member->written_ns > live->written_ns))
            live = member;
    }
    if (live != NULL)
        live->is_live = true;
}

static bool is_member(const struct follow *follow, const char *name)
{
    size_t len = strlen(name);
    bool is_packed = len > 0 && !is_digit(name[len - 1]) && !span_ends_with(span_of(name), ".current");
    return strcmp(name, follow->family) == 0 || (!is_packed && span_is(files_family(span_of(name)), follow->family));
}

/* From the oldest to the live one. */
static member_list list_members(const struct follow *follow)
{
    member_list members = { 0 };
    int descriptor = follow->folder >= 0 ? openat(follow->folder, ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return members;
    DIR *folder = alloc_checked(fdopendir(descriptor));
    for (const struct dirent *entry; members.count < MOST_MEMBERS && (entry = readdir(folder)) != NULL;) {
        struct stat status;
        if (is_member(follow, entry->d_name) &&
            fstatat(follow->folder, entry->d_name, &status, follow->is_guarded ? AT_SYMLINK_NOFOLLOW : 0) == 0 &&
            S_ISREG(status.st_mode) && (!follow->is_guarded || status.st_uid == follow->owner))
            *array_push(&members) = (struct member){ alloc_string(entry->d_name), status.st_ino, written_ns(&status),
                                                     status.st_size, false };
    }
    closedir(folder);
    mark_live(follow, &members);
    if (members.count > 0)
        qsort(members.items, members.count, sizeof *members.items, compare_members);
    return members;
}

/* -1 also if it was rotated after it was listed. */
static int open_member(const struct follow *follow, const struct member *member)
{
    int file = follow->is_guarded ? guarded_open_file(follow->folder, member->name, follow->owner)
                                  : openat(follow->folder, member->name, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    struct stat status;
    if (file < 0 || (fstat(file, &status) == 0 && status.st_ino == member->inode))
        return file;
    close(file);
    errno = ENOENT;
    return -1;
}

static bool is_unread(const struct follow *follow, const struct member *member, ino_t current)
{
    if (member->inode == current || member->size_bytes == 0)
        return false;
    array_each (inode, &follow->done_at_that_time) {
        if (*inode == member->inode && member->written_ns == follow->done_ns)
            return false;
    }
    return member->is_live || member->written_ns >= follow->done_ns;
}

static void mark_done(struct follow *follow, int64_t at_ns, ino_t inode)
{
    if (at_ns != follow->done_ns)
        follow->done_at_that_time.count = 0;
    follow->done_ns = at_ns;
    *array_push(&follow->done_at_that_time) = inode;
}

static void take_file(struct follow *follow, int file, const struct member *member)
{
    if (follow->file >= 0)
        close(follow->file);
    follow->file = file;
    follow->is_in_old_files &= !member->is_live;
    free(follow->live_name);
    follow->live_name = member->is_live ? alloc_string(member->name) : NULL;
}

static void rewind_file(struct follow *follow)
{
    follow->offset = 0;
    follow->mark_len = 0;
}

static bool has_mark(const struct follow *follow, int file)
{
    char bytes[MARK_BYTES];
    off_t at = follow->offset - (off_t)follow->mark_len;
    return follow->mark_len > 0 && pread(file, bytes, follow->mark_len, at) == (ssize_t)follow->mark_len &&
           memcmp(bytes, follow->mark, follow->mark_len) == 0;
}

/* The first of the files that are still to be read, opened; -1 if there is none. One that cannot be opened is left out,
 * and the GC ids will show the gap. */
static int open_next(const struct follow *follow, const member_list *members, ino_t current, const struct member **next)
{
    array_each (member, members) {
        int file = is_unread(follow, member, current) ? open_member(follow, member) : -2;
        *next = member;
        if (file >= 0 || (file == -1 && errno == ENOENT))
            return file;
    }
    return -1;
}

/* At the end of a file: goes on to the next one, if the writer has. Until a new file has something in it, the writer
 * may still be at work on the old one, as it is after logrotate has renamed that. */
static bool move_on(struct follow *follow)
{
    struct stat current, named;
    if (follow->folder < 0 || fstat(follow->file, &current) != 0)
        return false;
    if (follow->live_name != NULL && strcmp(follow->live_name, follow->family) == 0 &&
        fstatat(follow->folder, follow->live_name, &named, 0) == 0 && named.st_ino == current.st_ino)
        return false;

    member_list members = list_members(follow);
    const struct member *live = members.count > 0 && array_last(&members)->is_live ? array_last(&members) : NULL, *next;
    bool moves = (live == NULL || live->inode != current.st_ino) && fstat(follow->file, &current) == 0;
    if (moves && current.st_size <= follow->offset) {
        mark_done(follow, written_ns(&current), current.st_ino);
        int file = open_next(follow, &members, current.st_ino, &next);
        if ((moves = file >= 0)) {
            /* A copy of the file, or one that replaces it with more lines, goes on from the same place. */
            take_file(follow, file, next);
            if (!has_mark(follow, file))
                rewind_file(follow);
        } else {
            follow->done_at_that_time.count--;
        }
    }
    members_free(&members);
    return moves;
}

/* The file was cut, and may have grown again since. If it was copied first, as logrotate's copytruncate does, the copy
 * has the lines that were not read yet. */
static void recover_from_truncation(struct follow *follow)
{
    member_list members = list_members(follow);
    bool has_copy = false;
    for (size_t i = members.count; i-- > 0 && !has_copy;) {
        const struct member *member = &members.items[i];
        int file = !member->is_live && member->size_bytes >= follow->offset ? open_member(follow, member) : -1;
        if (file >= 0 && (has_copy = has_mark(follow, file)))
            take_file(follow, file, member);
        else if (file >= 0)
            close(file);
    }
    if (!has_copy)
        rewind_file(follow);
    members_free(&members);
}

/* A writer that does not know that its file was cut goes on at its old place, after a hole. */
static void skip_hole(struct follow *follow)
{
#ifdef SEEK_DATA
    off_t data = lseek(follow->file, follow->offset, SEEK_DATA);
    if (data < 0 && errno == ENXIO) {
        struct stat status;
        data = fstat(follow->file, &status) == 0 && status.st_size - follow->offset > MB ? status.st_size - KB : -1;
    }
    if (data > follow->offset) {
        follow->offset = data;
        follow->mark_len = 0;
    }
#else
    (void)follow;
#endif
}

static void keep_mark(struct follow *follow, struct span read)
{
    size_t fresh = read.len < MARK_BYTES ? read.len : MARK_BYTES;
    size_t kept = follow->mark_len < MARK_BYTES - fresh ? follow->mark_len : MARK_BYTES - fresh;
    memmove(follow->mark, follow->mark + follow->mark_len - kept, kept);
    memcpy(follow->mark + kept, span_end(read) - fresh, fresh);
    follow->mark_len = kept + fresh;
    follow->offset += (off_t)read.len;
}

static size_t checked(struct follow *follow, ssize_t count)
{
    if (count < 0 && errno != EINTR && errno != EAGAIN) {
        follow->failure = errno;
        follow->has_ended = true;
    }
    return count > 0 ? (size_t)count : 0;
}

static size_t read_pipe(struct follow *follow, char *buffer, size_t room)
{
    if (poll(&(struct pollfd){ .fd = follow->file, .events = POLLIN }, 1, 0) <= 0)
        return 0;
    ssize_t count = read(follow->file, buffer, room);
    follow->has_ended = count == 0;
    return checked(follow, count);
}

static size_t read_file(struct follow *follow, char *buffer, size_t room)
{
    for (;;) {
        if (follow->mark_len > 0 && !has_mark(follow, follow->file))
            recover_from_truncation(follow);
        if (follow->offset == 0 && follow->is_mid_line) {
            follow->is_mid_line = false;
            buffer[0] = '\n';
            return 1;
        }
        skip_hole(follow);
        size_t len = checked(follow, pread(follow->file, buffer, room, follow->offset));
        if (len == 0 && (follow->has_ended || !move_on(follow)))
            return 0;
        keep_mark(follow, (struct span){ buffer, len });
        size_t zeros = 0; /* what is left of a hole */
        while (zeros < len && buffer[zeros] == '\0')
            zeros++;
        if (zeros < len) {
            memmove(buffer, buffer + zeros, len - zeros);
            follow->is_mid_line = buffer[len - zeros - 1] != '\n';
            return len - zeros;
        }
    }
}

size_t follow_read(struct follow *follow, char *buffer, size_t room)
{
    return follow->has_ended ? 0 : follow->is_pipe ? read_pipe(follow, buffer, room) : read_file(follow, buffer, room);
}

/* Starts with the oldest of the rotated files, if there are any. */
static void go_back(struct follow *follow, const char *name)
{
    follow->family =
        alloc_span(span_ends_with(span_of(name), ".current") ? files_family(span_of(name)) : span_of(name));
    member_list members = list_members(follow);
    const struct member *first;
    int file = open_next(follow, &members, 0, &first);
    follow->is_in_old_files = file >= 0;
    if (file >= 0)
        take_file(follow, file, first);
    members_free(&members);
}

static struct follow *follow_new(int file, int folder)
{
    struct follow *follow = alloc_zeroed(1, sizeof *follow);
    follow->file = file;
    follow->folder = folder;
    return follow;
}

/* Through a link, it is beside the file itself that rotated ones lie. Under JDK 8's rotation, the name that the JVM was
 * given is no file's. */
static struct follow *open_in_folder(const char *path)
{
    char *real = realpath(path, NULL);
    if (real == NULL)
        real = text_format("%s%s", path[0] == '/' ? "" : "./", path);
    char *name = strrchr(real, '/');
    *name++ = '\0';
    int folder = open(real[0] != '\0' ? real : "/", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct follow *follow = follow_new(open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), folder);
    int why = errno;
    if (follow->file >= 0 || why == ENOENT)
        go_back(follow, name);
    free(real);
    errno = why;
    return follow;
}

struct follow *follow_open(const char *path, struct error *err)
{
    struct stat status;
    struct follow *follow;
    bool is_stdin = strcmp(path, "-") == 0, exists = !is_stdin && stat(path, &status) == 0;
    if (exists && S_ISDIR(status.st_mode)) {
        error_format(err, "%s is a folder: name the log in it", path);
        errno = EISDIR;
        return NULL;
    }
    if (is_stdin || (exists && !S_ISREG(status.st_mode))) {
        follow = follow_new(is_stdin ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), -1);
        follow->is_pipe = true;
    } else {
        follow = open_in_folder(path);
    }
    if (follow->file >= 0)
        return follow;
    int why = errno;
    error_format(err, "%s: %s", path, strerror(why));
    follow_free(follow);
    errno = why;
    return NULL;
}

struct follow *follow_open_guarded(int file, int folder, const char *name, int64_t since_epoch_ms)
{
    struct follow *follow = follow_new(file, folder);
    struct stat status;
    follow->is_guarded = true;
    follow->owner = fstat(file, &status) == 0 ? status.st_uid : (uid_t)-1;
    follow->done_ns = since_epoch_ms * NS_PER_MS;
    go_back(follow, name);
    return follow;
}

void follow_free(struct follow *follow)
{
    if (follow == NULL)
        return;
    if (follow->file >= 0)
        close(follow->file);
    if (follow->folder >= 0)
        close(follow->folder);
    free(follow->family);
    free(follow->live_name);
    array_free(&follow->done_at_that_time);
    free(follow);
}

bool follow_is_in_old_files(const struct follow *follow)
{
    return follow->is_in_old_files;
}

int follow_pipe(const struct follow *follow)
{
    return follow->is_pipe ? follow->file : -1;
}

bool follow_has_ended(const struct follow *follow, struct error *err)
{
    if (follow->failure != 0)
        error_format(err, "%s", strerror(follow->failure));
    return follow->has_ended;
}

uint64_t follow_bytes_ahead(struct follow *follow)
{
    struct stat current;
    if (follow->is_pipe || fstat(follow->file, &current) != 0)
        return 0;
    uint64_t bytes = current.st_size > follow->offset ? (uint64_t)(current.st_size - follow->offset) : 0;
    member_list members = list_members(follow);
    array_each (member, &members) {
        if (is_unread(follow, member, current.st_ino) && __builtin_add_overflow(bytes, member->size_bytes, &bytes))
            bytes = UINT64_MAX;
    }
    members_free(&members);
    return bytes;
}

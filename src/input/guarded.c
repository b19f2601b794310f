#include "input/guarded.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "base/alloc.h"
#include "base/units.h"

/* Only Linux has it, and only there are other processes read. */
#ifndef O_PATH
#define O_PATH (O_RDONLY | O_NONBLOCK)
#endif

static int close_keeping_errno(int descriptor, int result)
{
    int why = errno;
    close(descriptor);
    errno = why;
    return result;
}

int guarded_open_folder(int root, struct span path)
{
    char *names = alloc_span(path), *rest = NULL;
    int folder = openat(root, ".", O_PATH | O_DIRECTORY | O_CLOEXEC);
    for (char *name = strtok_r(names, "/", &rest); name != NULL && folder >= 0; name = strtok_r(NULL, "/", &rest)) {
        errno = EPERM;
        bool goes_up = strcmp(name, "..") == 0;
        folder = close_keeping_errno(
            folder, goes_up ? -1 : openat(folder, name, O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
    }
    free(names);
    return folder;
}

/* Merely opening a device can set it going. So the file is first only pinned, and opened through the pin once it has
 * been looked at, which leaves no moment in which to swap it. */
static int open_pinned(int pin, const uid_t *owner)
{
    struct stat status;
    if (pin < 0)
        return -1;
    errno = EPERM;
    if (fstat(pin, &status) != 0 || !S_ISREG(status.st_mode) || (owner != NULL && status.st_uid != *owner))
        return close_keeping_errno(pin, -1);
    return close_keeping_errno(pin, open(units_label("/proc/self/fd/%d", pin).text, O_RDONLY | O_NONBLOCK | O_CLOEXEC));
}

int guarded_open_file(int folder, const char *name, uid_t owner)
{
    return open_pinned(openat(folder, name, O_PATH | O_NOFOLLOW | O_CLOEXEC), &owner);
}

int guarded_open_link(int folder, const char *name)
{
    return open_pinned(openat(folder, name, O_PATH | O_CLOEXEC), NULL);
}

#include "base/alloc.h"

#include <stdint.h>

static void (*on_failure)(void);

void alloc_on_failure(void (*give_up)(void))
{
    on_failure = give_up;
}

void *alloc_checked(void *pointer)
{
    if (pointer != NULL)
        return pointer;
    if (on_failure != NULL)
        on_failure();
    abort();
}

void *alloc_zeroed(size_t count, size_t size)
{
    return alloc_checked(calloc(count > 0 ? count : 1, size));
}

void *alloc_resize(void *pointer, size_t count, size_t size)
{
    return alloc_checked(count > SIZE_MAX / size ? NULL : realloc(pointer, (count > 0 ? count : 1) * size));
}

char *alloc_span(struct span text)
{
    char *copy = alloc_zeroed(text.len + 1, 1);
    if (text.len > 0)
        memcpy(copy, text.ptr, text.len);
    return copy;
}

char *alloc_string(const char *text)
{
    return alloc_span(span_of(text));
}

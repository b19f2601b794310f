#include "base/alloc.h"

#include <stdint.h>
#include <sys/mman.h>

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

/* Filling a large array costs more in page faults than in work, unless its pages are huge. */
static void ask_for_huge_pages(char *memory, size_t bytes)
{
#if defined(HAVE_MADVISE) && defined(MADV_HUGEPAGE)
    enum { PAGE_BYTES = 4096, WORTHWHILE_BYTES = 2 << 20 };
    size_t into_page = (uintptr_t)memory % PAGE_BYTES;
    if (bytes >= WORTHWHILE_BYTES)
        madvise(memory - into_page, bytes + into_page, MADV_HUGEPAGE);
#else
    (void)memory, (void)bytes;
#endif
}

void *alloc_resize(void *pointer, size_t count, size_t size)
{
    void *memory = alloc_checked(count > SIZE_MAX / size ? NULL : realloc(pointer, (count > 0 ? count : 1) * size));
    ask_for_huge_pages(memory, count * size);
    return memory;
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

/* Many small allocations that are released together. */
#ifndef GCWHY_BASE_ARENA_H
#define GCWHY_BASE_ARENA_H

#include "base/array.h"

/* A zeroed one is empty. */
struct arena {
    ARRAY(void *) blocks;
    char *next;
    size_t room;
};

/* Zeroed memory, aligned for pointers and doubles. */
void *arena_alloc(struct arena *arena, size_t count, size_t size) __attribute__((returns_nonnull));

/* Not zeroed, for pieces of some hundred KB. Many of them share a slab, which is large enough to get huge pages. */
void *arena_alloc_large(struct arena *arena, size_t bytes);

/* A NUL-terminated copy. */
const char *arena_copy(struct arena *arena, struct span text) __attribute__((returns_nonnull));

/* Takes over a string from malloc(), and returns it. */
const char *arena_adopt(struct arena *arena, char *text);

void arena_free(struct arena *arena);

#endif

#include "base/arena.h"

enum { SMALLEST_BLOCK = 2048, LARGEST_BLOCK = 65536, ALIGNMENT = 8 };

void *arena_alloc(struct arena *arena, size_t count, size_t size)
{
    size_t bytes = (count * size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->next == NULL || bytes > arena->room) {
        size_t block = arena->blocks.count < 5 ? (size_t)SMALLEST_BLOCK << arena->blocks.count : LARGEST_BLOCK;
        arena->room = bytes > block ? bytes : block;
        arena->next = alloc_resize(NULL, arena->room, 1);
        *array_push(&arena->blocks) = arena->next;
    }
    void *memory = memset(arena->next, 0, bytes);
    arena->next += bytes;
    arena->room -= bytes;
    return memory;
}

void *arena_alloc_large(struct arena *arena, size_t bytes)
{
    enum { SINGLE_PIECES = 4, SLAB_BYTES = 16 << 20 };
    bytes = (bytes + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
    if (arena->next == NULL || bytes > arena->room) {
        arena->room = arena->blocks.count < SINGLE_PIECES || bytes > SLAB_BYTES ? bytes : SLAB_BYTES;
        *array_push(&arena->blocks) = arena->next = alloc_resize(NULL, arena->room, 1);
    }
    arena->next += bytes;
    arena->room -= bytes;
    return arena->next - bytes;
}

const char *arena_copy(struct arena *arena, struct span text)
{
    char *copy = arena_alloc(arena, text.len + 1, 1);
    return text.len > 0 ? memcpy(copy, text.ptr, text.len) : copy;
}

const char *arena_adopt(struct arena *arena, char *text)
{
    *array_push(&arena->blocks) = text;
    return text;
}

void arena_free(struct arena *arena)
{
    array_each (block, &arena->blocks)
        free(*block);
    array_free(&arena->blocks);
    *arena = (struct arena){ 0 };
}

/* Allocation that never returns NULL. Release everything with free(). */
#ifndef GCWHY_BASE_ALLOC_H
#define GCWHY_BASE_ALLOC_H

#include <stdlib.h>

#include "base/span.h"

/* Names the function that ends the process when memory runs out; without one it aborts. Call before any thread starts.
 */
void alloc_on_failure(void (*give_up)(void));

/* Passes on what a library's own allocating call returned, and gives up if that is NULL. */
void *alloc_checked(void *pointer) __attribute__((returns_nonnull));

void *alloc_zeroed(size_t count, size_t size) __attribute__((returns_nonnull));
void *alloc_resize(void *pointer, size_t count, size_t size) __attribute__((returns_nonnull));

/* NUL-terminated copies. */
char *alloc_span(struct span text) __attribute__((returns_nonnull));
char *alloc_string(const char *text) __attribute__((returns_nonnull));

#endif

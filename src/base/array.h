/* Growable arrays. A zeroed one is empty; growing may move its items. The macros evaluate `array` more than once. */
#ifndef GCWHY_BASE_ARRAY_H
#define GCWHY_BASE_ARRAY_H

#include "base/alloc.h"

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are a type and a declared name

#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

/* Loops with `item` pointing at each item in turn. */
#define array_each(item, array)                              \
    for (__typeof__(*(array)->items) *item = (array)->items; \
         (array)->count > 0 && item < (array)->items + (array)->count; item++)

// NOLINTEND(bugprone-macro-parentheses)

static inline void *array_grown(void *items, size_t *capacity, size_t needed, size_t item_size)
{
    if (items != NULL && needed <= *capacity)
        return items;
    /* Room that is never touched costs only addresses, and each move of a large array stops all threads. */
    size_t bytes = *capacity * item_size;
    size_t ample = bytes >= (256 << 10) && bytes < (16 << 20) ? 4 * *capacity : *capacity + *capacity / 2 + 8;
    *capacity = needed > ample ? needed : ample;
    return alloc_resize(items, *capacity, item_size);
}

/* Makes room for `extra` more items. */
#define array_reserve(array, extra) \
    ((array)->items = array_grown((array)->items, &(array)->capacity, (array)->count + (extra), sizeof *(array)->items))

/* Adds an item that is not initialised, and is a pointer to it: `*array_push(&list) = value`. */
#define array_push(array) (array_reserve(array, 1), &(array)->items[(array)->count++])

/* Gives an array whose members were copied from another's its own copy of the items. */
#define array_unshare(array)                                                                                   \
    ((array)->capacity = (array)->count,                                                                       \
     (array)->items = (array)->count == 0 ? NULL                                                               \
                                          : memcpy(alloc_resize(NULL, (array)->count, sizeof *(array)->items), \
                                                   (array)->items, (array)->count * sizeof *(array)->items))

/* Moves the items to a block that just holds them. Shrinking in place would leave holes too small to be used again. */
#define array_trim(array)             \
    do {                              \
        void *roomy = (array)->items; \
        array_unshare(array);         \
        free(roomy);                  \
    } while (0)

#define array_last(array) (&(array)->items[(array)->count - 1])

#define array_free(array) (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Strings that the list owns. */
typedef ARRAY(char *) string_list;

static inline void string_list_free(string_list *list)
{
    array_each (item, list)
        free(*item);
    array_free(list);
}

#endif

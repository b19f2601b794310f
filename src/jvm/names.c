#include "jvm/names.h"

#include <pthread.h>
#include <stdatomic.h>

#include "base/alloc.h"
#include "base/text.h"

enum { BUCKETS = 2 * NAME_LIMIT, LONGEST_NAME = 120 };

struct name_entry {
    char *logged, *printable;
    size_t len;
};

/* Entries never change once a bucket points at them, so only adding takes the lock. */
struct names {
    _Atomic uint16_t buckets[BUCKETS];
    pthread_mutex_t lock;
    uint16_t count;
    atomic_bool overflowed;
    struct name_entry entries[NAME_LIMIT];
};

struct names *names_new(void)
{
#define X(id, text) text,
    static const char *const known[] = { KNOWN_NAMES(X) };
#undef X
    struct names *names = alloc_zeroed(1, sizeof *names);
    pthread_mutex_init(&names->lock, NULL);
    names->count = 1;
    for (size_t i = 0; i < COUNT_OF(known); i++)
        names_intern(names, span_of(known[i]));
    return names;
}

void names_free(struct names *names)
{
    if (names == NULL)
        return;
    for (size_t i = 1; i < names->count; i++) {
        free(names->entries[i].logged);
        free(names->entries[i].printable);
    }
    pthread_mutex_destroy(&names->lock);
    free(names);
}

/* From the length and both ends, which tell HotSpot's names apart without reading them whole. */
static size_t first_bucket(struct span text)
{
    uint64_t head = 0, tail = 0;
    if (text.len >= sizeof head) {
        memcpy(&head, text.ptr, sizeof head);
        memcpy(&tail, span_end(text) - sizeof tail, sizeof tail);
    } else {
        for (size_t i = 0; i < text.len; i++)
            head = head << 8 | (unsigned char)text.ptr[i];
    }
    return (size_t)(((head * 0x9e3779b97f4a7c15U + tail + text.len) * 0xff51afd7ed558ccdU) >> 40) % BUCKETS;
}

/* Moves *bucket to the one that holds the name, or else to an empty one and returns NAME_NONE. */
static inline uint16_t find(struct names *names, struct span text, size_t *bucket)
{
    for (;; *bucket = (*bucket + 1) % BUCKETS) {
        uint16_t name = atomic_load_explicit(&names->buckets[*bucket], memory_order_acquire);
        const struct name_entry *entry = &names->entries[name];
        if (name == NAME_NONE || span_equals(text, (struct span){ entry->logged, entry->len }))
            return name;
    }
}

static uint16_t add(struct names *names, struct span text, size_t bucket)
{
    pthread_mutex_lock(&names->lock);
    uint16_t name = find(names, text, &bucket);
    if (name == NAME_NONE && names->count == NAME_LIMIT) {
        names->overflowed = true;
    } else if (name == NAME_NONE) {
        name = names->count++;
        names->entries[name] = (struct name_entry){ alloc_span(text), text_printable(text), text.len };
        atomic_store_explicit(&names->buckets[bucket], name, memory_order_release);
    }
    pthread_mutex_unlock(&names->lock);
    return name;
}

uint16_t names_intern(struct names *names, struct span text)
{
    if (text.len == 0)
        return NAME_NONE;
    if (text.len > LONGEST_NAME)
        text.len = LONGEST_NAME;
    size_t bucket = first_bucket(text);
    uint16_t name = find(names, text, &bucket);
    return name != NAME_NONE ? name : add(names, text, bucket);
}

const char *names_text(const struct names *names, unsigned name)
{
    return names->entries[name].printable;
}

bool names_overflowed(const struct names *names)
{
    return names->overflowed;
}

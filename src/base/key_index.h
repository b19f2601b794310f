/* Finds numbers by a key that is a hash already. A key may have many, and the one that was added last comes first. */
#ifndef GCWHY_BASE_KEY_INDEX_H
#define GCWHY_BASE_KEY_INDEX_H

#include <stdint.h>

#include "base/array.h"

/* A zeroed one is empty. */
struct key_index {
    ARRAY(struct keyed_value {
        uint64_t key;
        size_t value;
        size_t next; /* in its bucket; like the buckets, one more than an index, and 0 for none */
    }) values;
    size_t *buckets, bucket_count;
};

void key_index_add(struct key_index *index, uint64_t key, size_t value);

/* The key's first value, or the next one `after` another; NULL if there is none. Valid until the next is added. */
const struct keyed_value *key_index_find(const struct key_index *index, uint64_t key, const struct keyed_value *after);

void key_index_free(struct key_index *index);

#endif

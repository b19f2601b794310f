#include "base/key_index.h"

static void link_value(struct key_index *index, size_t at)
{
    size_t *bucket = &index->buckets[index->values.items[at].key & (index->bucket_count - 1)];
    index->values.items[at].next = *bucket;
    *bucket = at + 1;
}

void key_index_add(struct key_index *index, uint64_t key, size_t value)
{
    if (index->values.count >= index->bucket_count) {
        free(index->buckets);
        index->bucket_count = index->bucket_count > 0 ? 4 * index->bucket_count : 16;
        index->buckets = alloc_zeroed(index->bucket_count, sizeof *index->buckets);
        for (size_t at = 0; at < index->values.count; at++)
            link_value(index, at);
    }
    *array_push(&index->values) = (struct keyed_value){ key, value, 0 };
    link_value(index, index->values.count - 1);
}

const struct keyed_value *key_index_find(const struct key_index *index, uint64_t key, const struct keyed_value *after)
{
    if (index->bucket_count == 0)
        return NULL;
    size_t next = after != NULL ? after->next : index->buckets[key & (index->bucket_count - 1)];
    while (next != 0 && index->values.items[next - 1].key != key)
        next = index->values.items[next - 1].next;
    return next != 0 ? &index->values.items[next - 1] : NULL;
}

void key_index_free(struct key_index *index)
{
    array_free(&index->values);
    free(index->buckets);
    *index = (struct key_index){ .buckets = NULL };
}

#include "parse/streams.h"

#include "base/hash.h"

static struct stream *find(struct streams *streams, uint64_t key, bool create)
{
    const struct keyed_value *found = key_index_find(&streams->by_key, key, NULL);
    if (found != NULL || !create)
        return found != NULL ? streams->all.items[found->value] : NULL;
    struct stream *stream = alloc_zeroed(1, sizeof *stream);
    stream->key = key;
    stream->index = streams->all.count;
    key_index_add(&streams->by_key, key, stream->index);
    return *array_push(&streams->all) = stream;
}

/* The records of a log store do not all have their fields in one order, so the order of the names does not count. */
static uint64_t key_of_wrapper(const struct wrapper *wrapper)
{
    uint64_t key = 0;
    for (size_t i = 0; i < wrapper->name_count; i++)
        key += hash_span(0, wrapper->names[i]);
    return key;
}

uint64_t origin_key(const struct origin *origin)
{
    return hash_span(hash_span(key_of_wrapper(&origin->wrapper), origin->host), origin->pid);
}

struct stream *streams_of_wrapper(struct streams *streams, const struct wrapper *wrapper)
{
    return find(streams, key_of_wrapper(wrapper), true);
}

/* One bare number is a pid if a JVM starts up under it. Thread ids that never do go to the JVM that started last. */
struct stream *streams_of_jvm(struct streams *streams, struct stream *of_wrapper, const struct origin *origin,
                              bool is_start_up, uint64_t *process)
{
    *process = origin->host.len > 0 ? hash_span(of_wrapper->key, origin->host) : of_wrapper->key;
    struct stream *of_host = origin->host.len > 0 ? find(streams, *process, true) : of_wrapper;
    struct stream *stream = of_host;
    if (origin->pid.len > 0) {
        uint64_t key = hash_span(*process, origin->pid);
        stream = find(streams, key, is_start_up || !origin->pid_may_be_thread);
        if (stream == NULL)
            return of_host->latest_jvm != NULL ? of_host->latest_jvm : of_host;
        if (!origin->pid_may_be_thread)
            *process = key;
    }
    if (stream != of_wrapper)
        of_wrapper->latest_jvm = of_host->latest_jvm = stream;
    return stream;
}

char *origin_label(const struct origin *origin)
{
    struct text label = { 0 };
    for (size_t i = 0; i < origin->wrapper.name_count + 1U; i++) {
        struct span name = i < origin->wrapper.name_count ? origin->wrapper.names[i] : origin->host;
        text_add(&label, span_of(label.len > 0 && name.len > 0 ? " " : ""));
        text_add_printable(&label, (struct span){ name.ptr, name.len < 100 ? name.len : 100 });
    }
    if (origin->pid.len > 0 && !origin->pid_may_be_thread)
        text_addf(&label, "%spid %.*s", label.len > 0 ? " " : "", SPAN_ARGS(origin->pid));
    if (label.len > 0)
        return text_take(&label);
    text_free(&label);
    return NULL;
}

void streams_free(struct streams *streams)
{
    array_each (stream, &streams->all) {
        for (size_t channel = 0; channel < COUNT_OF((*stream)->fragments); channel++)
            text_free(&(*stream)->fragments[channel]);
        free(*stream);
    }
    array_free(&streams->all);
    key_index_free(&streams->by_key);
}

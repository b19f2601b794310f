#include "parse/block.h"

#include "input/blocks.h"
#include "parse/unified/unified.h"

void block_open(struct block *block, struct patterns *patterns, struct names *names)
{
    *block = (struct block){ .bytes = alloc_resize(NULL, BLOCK_BYTES, 1) };
    scanner_open(&block->scanner, patterns, names);
}

void block_close(struct block *block)
{
    free(block->bytes);
    scanner_close(&block->scanner);
    array_free(&block->entries);
}

void origin_set_decorators(struct origin *origin, const struct scanner *scanner, struct span text)
{
    const struct layout *layout = &scanner->layout;
    /* In mid-line, a word in brackets before the first sure decorator may be the application's. */
    origin->host =
        (struct span){ text.ptr + layout->host, layout->first == 0 || layout->has_time ? layout->host_len : 0U };
    origin->pid = (struct span){ text.ptr + layout->pid, layout->pid_len };
    origin->pid_may_be_thread = layout->pid_may_be_thread;
}

/* Who wrote an entry: for lines whose decorators say, the serial number of their layout, which holds those bytes. */
#define WRITER_UNSTATED UINT64_C(0)
#define WRITER_UNIQUE UINT64_MAX

/* `wrapper` is NULL for a bare line. *writer is the previous entry's, and becomes this one's. */
static void add_entry(struct block *block, struct span text, const struct wrapper *wrapper, uint64_t *writer)
{
    array_reserve(&block->entries, sizeof(struct block_entry) + sizeof(struct origin) + RECORD_LIMIT_BYTES);
    struct block_entry *entry = (struct block_entry *)(void *)(block->entries.items + block->entries.count);
    bool has_origin = wrapper != NULL || *writer == WRITER_UNIQUE;
    char *record = (char *)(entry + 1) + (has_origin ? sizeof(struct origin) : 0);

    enum format_id format;
    size_t size = wrapper != NULL && wrapper->is_fragment ? 0 : segment_scan(&block->scanner, text, record, &format);
    if (size <= RECORD_SKIPPED && (wrapper == NULL || wrapper->channel == CHANNEL_NONE)) {
        block->skipped_lines += (uint32_t)size;
        return;
    }
    const struct layout *layout = &block->scanner.layout;
    bool decorated = size > RECORD_SKIPPED && format == FORMAT_UNIFIED && (layout->host_len | layout->pid_len) != 0;
    uint64_t previous = *writer;
    *writer = wrapper != NULL ? WRITER_UNIQUE : decorated ? layout->serial : WRITER_UNSTATED;
    /* A start-up line can make a pid of a number that was none before. */
    if (!has_origin && (*writer != previous || (decorated && unified_is_start_up((const void *)record)))) {
        record = memmove(record + sizeof(struct origin), record, size);
        has_origin = true;
    }
    if (has_origin) {
        struct origin *origin = (struct origin *)(entry + 1);
        *origin = (struct origin){ .pid_may_be_thread = false };
        if (wrapper != NULL)
            origin->wrapper = *wrapper;
        if (decorated)
            origin_set_decorators(origin, &block->scanner, text);
    }
    *entry = (struct block_entry){ .text = text.ptr,
                                   .text_len = (uint32_t)text.len,
                                   .line = block->lines,
                                   .skipped_lines = block->skipped_lines,
                                   .size = (uint16_t)(((size_t)(record - (char *)entry) + size + 7) & ~(size_t)7),
                                   .format = size > RECORD_SKIPPED ? (uint8_t)format
                                             : size > 0            ? ENTRY_SKIPPED
                                                                   : ENTRY_FOREIGN,
                                   .has_origin = has_origin };
    block->entries.count += entry->size;
    block->skipped_lines = 0;
}

void block_scan(struct block *block)
{
    block->entries.count = block->lines = block->skipped_lines = 0;
    struct span rest = { block->bytes,
                         blocks_restore_spaces(block->bytes, blocks_restore_arrows(block->bytes, block->len)) };
    block->ends_in_newline = span_ends_with(rest, "\n");
    bool docker_ends_lines =
        memchr(rest.ptr, '{', rest.len < 4096 ? rest.len : 4096) != NULL && wrapper_ends_lines(rest);
    uint64_t writer = WRITER_UNIQUE;
    while (rest.len > 0) {
        struct span line = blocks_take_line(&rest);
        block->lines++;
        if (line.len == 0)
            continue;
        if (wrapper_is_absent(line)) {
            add_entry(block, line, NULL, &writer);
            continue;
        }
        struct wrapper wrapper;
        struct span text =
            wrapper_remove(block->bytes + (line.ptr - block->bytes), line.len, docker_ends_lines, &wrapper);
        bool wrapped = wrapper.name_count > 0 || wrapper.date.epoch_ms != 0 || wrapper.channel != CHANNEL_NONE;
        do
            add_entry(block, wrapper.is_json && !wrapper.is_fragment ? blocks_take_line(&text) : text,
                      wrapped ? &wrapper : NULL, &writer);
        while (wrapper.is_json && !wrapper.is_fragment && text.len > 0);
    }
}

/* The JVM's time if the line starts with one, or else the wrapper's; 0 without either. */
static int64_t order_of(char *line, size_t len)
{
    struct wrapper wrapper;
    struct span text = wrapper_remove(line, len, false, &wrapper);
    const char *end = span_starts_with(text, "[") && text.len <= UINT16_MAX ? span_find(text, "] ") : NULL;
    struct layout layout = { 0 };
    struct stamp stamp = { .date = wrapper.date };
    int64_t uptime_ms;
    if (end != NULL && layout_read(&layout, text, (size_t)(end - text.ptr) + 2) && layout.has_time)
        layout_stamp(&layout, text, &stamp);
    else if (!date_take(&text, &stamp.date) && number_take_scaled(&text, 3, &uptime_ms) && span_starts_with(text, ": "))
        return uptime_ms;
    return stamp.clock != RUN_CLOCK_NONE ? stamp.ns / NS_PER_MS : stamp.date.epoch_ms;
}

bool block_is_newest_first(struct span start)
{
    enum { ENOUGH_RISES = 3, ENOUGH_FALLS = 30 };
    struct text copy = { 0 };
    unsigned rises = 0, falls = 0;
    for (int64_t previous = 0; start.len > 0 && rises < ENOUGH_RISES + falls / 4 && falls < ENOUGH_FALLS;) {
        text_clear(&copy);
        text_add(&copy, blocks_take_line(&start));
        int64_t order = order_of(copy.ptr, copy.len);
        if (order != 0 && previous != 0) {
            rises += order > previous;
            falls += order < previous;
        }
        previous = order != 0 ? order : previous;
    }
    text_free(&copy);
    return falls >= 2 + 4 * rises;
}

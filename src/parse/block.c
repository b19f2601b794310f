#include "parse/block.h"

#include "input/blocks.h"
#include "parse/unified/unified.h"

void block_close(struct block *block)
{
    if (!block->bytes_are_lent)
        free(block->bytes);
    scanner_close(&block->scanner);
    array_free(&block->entries);
    array_free(&block->places);
}

/* Sets who the decorators say wrote the unified line that the scanner has just read. */
static void origin_set_decorators(struct origin *origin, const struct scanner *scanner, struct span text)
{
    const struct layout *layout = &scanner->layout;
    /* In mid-line, a word in brackets before the first sure decorator may be the application's. */
    origin->host =
        (struct span){ text.ptr + layout->host, layout->first == 0 || layout->has_time ? layout->host_len : 0U };
    origin->pid = (struct span){ text.ptr + layout->pid, layout->pid_len };
    origin->pid_may_be_thread = layout->pid_may_be_thread;
}

/* Most lines of most logs are unified ones, which are spared the way through the table of formats. */
static inline size_t scan_line(struct scanner *scanner, struct span text, void *record, enum format_id *format)
{
    enum format_id later = FORMAT_UNIFIED;
    size_t size = unified_scan_line(scanner, text, record);
    if (size == 0)
        size = segment_scan_from(FORMAT_UNIFIED + 1, scanner, text, record, &later);
    *format = later;
    return size;
}

static uint8_t format_of_entry(size_t record_size, enum format_id format)
{
    return record_size > RECORD_SKIPPED ? (uint8_t)format : record_size > 0 ? ENTRY_SKIPPED : ENTRY_FOREIGN;
}

struct block_entry *block_entry_of(struct scanner *scanner, struct span text, const struct wrapper *wrapper,
                                   void *spare_record, struct arena *arena)
{
    enum format_id format;
    size_t size = scan_line(scanner, text, spare_record, &format);
    struct block_entry *entry = arena_alloc(arena, 1, sizeof *entry + sizeof(struct origin) + size);
    *entry = (struct block_entry){
        .text = text.ptr, .text_len = (uint32_t)text.len, .format = format_of_entry(size, format), .has_origin = true
    };
    struct origin *origin = (struct origin *)(entry + 1);
    origin->wrapper = *wrapper;
    if (entry->format == FORMAT_UNIFIED)
        origin_set_decorators(origin, scanner, text);
    memcpy(origin + 1, spare_record, size);
    return entry;
}

/* Only a sample of a block's lines is located, unless the stamps that were read anyway show one to be late. */
static void watch_time(struct block *block, const struct unified_line *line)
{
    int64_t ns = line->stamp.clock != RUN_CLOCK_NONE ? line->stamp.ns : line->stamp.date.epoch_ms * NS_PER_MS;
    block->time_fell |= ns < block->latest_ns - PLACE_LATE_NS && !unified_is_start_up(line);
    block->latest_ns = ns;
}

/* Who wrote an entry: for lines whose decorators say, the serial number of their layout, which holds those bytes. */
#define WRITER_UNSTATED UINT64_C(0)
#define WRITER_UNIQUE UINT64_MAX

/* `wrapper` is NULL for a bare line. *writer is the previous entry's, and becomes this one's. */
ALWAYS_INLINE void add_entry(struct block *block, struct span text, const struct wrapper *wrapper, uint64_t *writer)
{
    array_reserve(&block->entries, sizeof(struct block_entry) + sizeof(struct origin) + RECORD_LIMIT_BYTES);
    struct block_entry *entry = (struct block_entry *)(void *)(block->entries.items + block->entries.count);
    bool has_origin = wrapper != NULL || *writer == WRITER_UNIQUE;
    char *record = (char *)(entry + 1) + (has_origin ? sizeof(struct origin) : 0);

    enum format_id format = FORMAT_UNIFIED; /* only a line that was scanned has one */
    size_t size = wrapper != NULL && wrapper->is_fragment ? 0 : scan_line(&block->scanner, text, record, &format);
    if (size <= RECORD_SKIPPED && (wrapper == NULL || wrapper->channel == CHANNEL_NONE)) {
        block->skipped_lines += (uint32_t)size;
        return;
    }
    if (size > RECORD_SKIPPED && format == FORMAT_UNIFIED &&
        ((const struct unified_line *)(void *)record)->type >= TYPE_EVENT)
        watch_time(block, (const void *)record);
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
        origin->host = origin->pid = (struct span){ NULL, 0 };
        origin->pid_may_be_thread = false;
        if (wrapper != NULL)
            origin->wrapper = *wrapper;
        else
            wrapper_clear(&origin->wrapper);
        if (decorated)
            origin_set_decorators(origin, &block->scanner, text);
    }
    *entry = (struct block_entry){ .text = text.ptr,
                                   .text_len = (uint32_t)text.len,
                                   .line = block->lines,
                                   .skipped_lines = block->skipped_lines,
                                   .size = (uint16_t)(((size_t)(record - (char *)entry) + size + 7) & ~(size_t)7),
                                   .format = format_of_entry(size, format),
                                   .has_origin = has_origin };
    block->entries.count += entry->size;
    block->skipped_lines = 0;
}

__attribute__((noinline)) static void add_wrapped(struct block *block, struct span line, bool docker_ends_lines,
                                                  uint64_t *writer)
{
    struct wrapper wrapper;
    struct date_memo *memo = &block->scanner.wrapper_date;
    wrapper_clear(&wrapper);
    struct span text =
        wrapper_remove(block->bytes + (line.ptr - block->bytes), line.len, docker_ends_lines, memo, &wrapper);
    if (block->prefix.part_count > 0 && prefix_remove(&block->prefix, &text, &wrapper))
        text = wrapper_remove(block->bytes + (text.ptr - block->bytes), text.len, docker_ends_lines, memo, &wrapper);
    block->from_store |= wrapper.date.epoch_ms != 0 && wrapper.channel == CHANNEL_NONE;
    bool wrapped = wrapper.name_count > 0 || wrapper.date.epoch_ms != 0 || wrapper.channel != CHANNEL_NONE;
    do
        add_entry(block, wrapper.is_json && !wrapper.is_fragment ? blocks_take_line(&text) : text,
                  wrapped ? &wrapper : NULL, writer);
    while (wrapper.is_json && !wrapper.is_fragment && text.len > 0);
}

void block_scan(struct block *block)
{
    block->entries.count = block->lines = block->skipped_lines = 0;
    block->latest_ns = 0;
    block->time_fell = block->from_store = false;
    struct span rest = { block->bytes, block->len };
    block->ends_in_newline = span_ends_with(rest, "\n");
    bool docker_ends_lines =
        memchr(rest.ptr, '{', rest.len < 4096 ? rest.len : 4096) != NULL && wrapper_ends_lines(rest);
    bool has_prefix = block->prefix.part_count > 0;
    uint64_t writer = WRITER_UNIQUE;
    while (rest.len > 0) {
        struct span line = blocks_take_line(&rest);
        block->lines++;
        if (line.len == 0)
            continue;
        if (wrapper_is_absent(line) && !has_prefix)
            add_entry(block, line, NULL, &writer);
        else
            add_wrapped(block, line, docker_ends_lines, &writer);
    }
}

void block_check_order(struct block *block)
{
    enum { SAMPLED_ENTRIES = 48, SHORT_BYTES = 32 * 1024 };
    /* A sample can miss lines that are mixed only within their millisecond. A store does that to all of a text, so the
     * first block is checked in full, as are those that follow one which was out of order. */
    bool checks_all = block->is_first || block->time_fell || block->from_store || block->len <= SHORT_BYTES;
    if (!checks_all)
        block_locate(block, SAMPLED_ENTRIES);
    if (checks_all || block->order == BLOCK_DISORDERED)
        block_locate(block, SIZE_MAX);
}

static bool is_disordered(const struct order_votes *votes, bool from_store)
{
    /* The first cell of a jstat row can be a size that goes up and down, but that does not fall most of the time. */
    bool rows_fall = votes->cells.falls >= 2 && votes->cells.falls * 4 > votes->cells.rises;
    return (from_store && (votes->ties.falls > 0 || votes->summary_is_early)) || order_is_broken(votes->times) ||
           order_is_broken(votes->ties) || rows_fall || votes->has_late_line;
}

void block_locate(struct block *block, size_t most_entries)
{
    /* Lines are compared with others of their writer. Two writers that share a slot only cost some votes. */
    enum { WRITERS = 16 };
    struct order_votes votes[WRITERS], *own = votes;
    uint64_t writers[WRITERS] = { 0 };
    struct order_tally wrapper_times = { 0, 0 };
    int64_t wrapper_ms[WRITERS] = { 0 };
    memset(votes, 0, sizeof votes);
    block->places.count = 0;
    for (const struct block_entry *entry = block_first_entry(block);
         entry != NULL && block->places.count < most_entries; entry = block_next_entry(block, entry)) {
        if (entry->has_origin) {
            const struct origin *origin = entry_origin(entry);
            uint64_t key = origin_key(origin);
            size_t slot = key % WRITERS;
            own = &votes[slot];
            if (writers[slot] != key)
                order_votes_break(own);
            wrapper_times.falls += writers[slot] == key && origin->wrapper.date.epoch_ms != 0 &&
                                   origin->wrapper.date.epoch_ms < wrapper_ms[slot];
            wrapper_times.rises += origin->wrapper.date.epoch_ms > wrapper_ms[slot];
            writers[slot] = key;
            wrapper_ms[slot] = origin->wrapper.date.epoch_ms;
        }
        struct line_place *place = array_push(&block->places);
        *place = (struct line_place){ .ns = PLACE_NO_TIME };
        bool is_cut = entry->line == block->lines && !block->ends_in_newline;
        if (entry->format < FORMAT_COUNT && !is_cut) {
            segment_locate(&block->scanner, entry->format, entry_record(entry), place);
            order_vote(own, place);
        }
    }
    bool has_votes = false, disordered = wrapper_times.falls > (block->from_store ? 0 : wrapper_times.rises);
    for (const struct order_votes *each = votes; each < votes + WRITERS; each++) {
        disordered |= is_disordered(each, block->from_store);
        has_votes |= each->times.rises + each->ties.rises + each->cells.rises >= 8;
    }
    block->order = disordered ? BLOCK_DISORDERED : has_votes ? BLOCK_IN_ORDER : BLOCK_ORDER_UNKNOWN;
}

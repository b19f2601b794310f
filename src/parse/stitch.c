#include "parse/stitch.h"

#include "input/blocks.h"
#include "parse/unified/unified.h"

/* ---- Giving a line to its segment ---- */

/* Exports from log stores repeat lines. Rows of jstat without a time do so rightly. */
static inline bool repeats_previous(struct stitch *stitch, const struct stream *stream, const struct scanned_line *line)
{
    bool repeats = span_equals(line->text, stitch->previous.text) && stitch->skipped_lines == 0 &&
                   stream == stitch->previous_stream &&
                   line->wrapper_date.epoch_ms == stitch->previous.wrapper_date.epoch_ms &&
                   line->format != FORMAT_JSTAT;
    stitch->previous.text.ptr = line->text.ptr; /* member by member: a copy of the whole would wait for their stores */
    stitch->previous.text.len = line->text.len;
    stitch->previous.wrapper_date.epoch_ms = line->wrapper_date.epoch_ms;
    stitch->previous_stream = stream;
    return repeats;
}

static void keep_previous_text(struct stitch *stitch)
{
    if (stitch->previous.text.ptr == stitch->previous_text.ptr)
        return;
    text_clear(&stitch->previous_text);
    text_add(&stitch->previous_text, stitch->previous.text);
    stitch->previous.text = text_span(&stitch->previous_text);
}

static void restart(struct stitch *stitch, struct stream *stream, const struct scanned_line *line)
{
    *array_push(stitch->segments) = stream->segment = segment_restart(stream->segment, line);
}

static inline void feed_or_restart(struct stitch *stitch, struct stream *stream, struct scanned_line *line)
{
    if (segment_may_be_legacy(stream->segment, line))
        segment_settle_format(line, stitch->scanner, stitch->spare_record);
    if (!segment_feed(stream->segment, line))
        restart(stitch, stream, line);
}

/* Most lines of a detailed log are details of a pause, which neither open nor restart anything, and go straight in. */
ALWAYS_INLINE void deliver_to(struct stitch *stitch, struct stream *stream, struct scanned_line *line)
{
    struct segment *segment = stream->segment;
    if (repeats_previous(stitch, stream, line)) {
        /* It is only counted. */
    } else if (line->format == FORMAT_UNIFIED && unified_is_detail(line->record) && !segment->in_head &&
               segment->states[FORMAT_UNIFIED] != NULL) {
        segment_set_line(segment, line);
        unified_feed_detail(segment->states[FORMAT_UNIFIED], line->record, &segment->builder);
    } else {
        feed_or_restart(stitch, stream, line);
    }
    stream->segment->builder.run->losses.gc_lines += stitch->skipped_lines + 1;
    stitch->skipped_lines = 0;
}

static bool is_start_up(enum format_id format, const void *record)
{
    return format == FORMAT_UNIFIED && unified_is_start_up(record);
}

/* The stream of the JVM that wrote a line, with a segment to take it. */
static struct stream *stream_of_jvm(struct stitch *stitch, struct stream *of_wrapper, const struct origin *origin,
                                    bool starts_up)
{
    uint64_t process;
    struct stream *stream = streams_of_jvm(&stitch->streams, of_wrapper, origin, starts_up, &process);
    if (stream->segment == NULL) {
        *array_push(stitch->segments) = stream->segment =
            segment_new(stitch->options->names, stitch->source, stitch->options->sample_interval_ns);
        stream->segment->process = process;
        stream->segment->builder.run->stream = origin_label(origin);
    }
    return stitch->streams.latest = stream;
}

/* A line of the application's has no decorators, and what looked like a wrapper may be its logger's prefix. */
static struct stream *stream_of_application(struct stitch *stitch, struct stream *of_wrapper,
                                            const struct origin *origin)
{
    struct stream *stream = of_wrapper->latest_jvm != NULL ? of_wrapper->latest_jvm
                            : of_wrapper->segment != NULL  ? of_wrapper
                                                           : stitch->streams.latest;
    return stream != NULL && stream->segment != NULL ? stream : stream_of_jvm(stitch, of_wrapper, origin, false);
}

static struct scanned_line line_of(const struct stitch *stitch, const struct block_entry *entry,
                                   const struct origin *origin, uint64_t number)
{
    return (struct scanned_line){ .format = entry->format,
                                  .record = entry_record(entry),
                                  .text = { entry->text, entry->text_len },
                                  .number = number,
                                  .wrapper_date = origin->wrapper.date,
                                  .is_cut = number == stitch->cut_line && !origin->wrapper.is_json };
}

/* Returns the stream that takes further lines of the same origin, or NULL if that is not known. */
static struct stream *deliver(struct stitch *stitch, struct stream *of_wrapper, const struct origin *origin,
                              struct scanned_line line)
{
    if (line.format == FORMAT_ASIDE) {
        segment_feed(stream_of_application(stitch, of_wrapper, origin)->segment, &line);
        return NULL;
    }
    struct stream *stream = stream_of_jvm(stitch, of_wrapper, origin, is_start_up(line.format, line.record));
    deliver_to(stitch, stream, &line);
    return stream;
}

/* ---- Lines that are held back ---- */

static void hold(struct stitch *stitch, const struct block_entry *entry, const struct origin *origin, uint64_t number,
                 const struct line_place *place)
{
    *array_push(&stitch->held) = (struct held_line){
        .place = *place, .entry = entry, .origin = origin, .number = (uint32_t)(number - stitch->first_held_line)
    };
}

/* Gives each line the index of its stream as its key. A JVM's start-up lines say which numbers are pids, and in an
 * export they may come last, as may all the lines of the JVM that an application's line belongs to. */
static void key_by_stream(struct stitch *stitch)
{
    for (int round = 0; round < 2; round++) {
        const struct origin *origin = NULL;
        struct stream *stream = NULL;
        array_each (line, &stitch->held) {
            bool starts_up =
                line->place.step == STEP_START_UP && is_start_up(line->entry->format, entry_record(line->entry));
            bool is_aside = round == 1 && line->entry->format == FORMAT_ASIDE;
            if (round == 0 && !starts_up &&
                (line > stitch->held.items || line->origin->pid_may_be_thread || line->entry->format == FORMAT_ASIDE))
                continue;
            if (stream == NULL || line->origin != origin || is_aside) {
                struct stream *of_wrapper = streams_of_wrapper(&stitch->streams, &line->origin->wrapper);
                stream = is_aside ? stream_of_application(stitch, of_wrapper, line->origin)
                                  : stream_of_jvm(stitch, of_wrapper, line->origin, starts_up);
                origin = is_aside ? NULL : line->origin;
            }
            line->key = (int64_t)stream->index;
        }
    }
}

static void deliver_held(struct stitch *stitch, struct stream *stream, const struct held_line *lines, size_t count)
{
    for (const struct held_line *held = lines; held < lines + count && stitch->segments->count <= MOST_RUNS; held++) {
        struct scanned_line line = line_of(stitch, held->entry, held->origin, stitch->first_held_line + held->number);
        if (held->position != 0)
            restart(stitch, stream, &line);
        else if (line.format == FORMAT_ASIDE)
            segment_feed(stream->segment, &line);
        else
            deliver_to(stitch, stream, &line);
    }
}

static void release_held(struct stitch *stitch)
{
    struct held_line *lines = stitch->held.items;
    uint64_t skipped_lines = stitch->skipped_lines;
    stitch->skipped_lines = 0;
    key_by_stream(stitch);
    order_sort_by_key(lines, stitch->held.count);
    for (size_t start = 0, end; start < stitch->held.count; start = end) {
        struct stream *stream = stitch->streams.all.items[lines[start].key];
        end = order_end_of_tie(lines, stitch->held.count, start);
        stream->segment->builder.run->losses.gc_lines +=
            skipped_lines * end / stitch->held.count - skipped_lines * start / stitch->held.count;
        enum doubt doubt = order_lines(lines + start, end - start);
        if (doubt == DOUBT_NONE)
            deliver_held(stitch, stream, lines + start, end - start);
        else
            stream->segment->builder.doubt = doubt;
    }
    keep_previous_text(stitch);
    stitch->held.count = 0;
    for (; stitch->held_texts.count > 0; stitch->held_texts.count--)
        *array_push(&stitch->spare_texts) = *array_last(&stitch->held_texts);
    arena_free(&stitch->held_memory);
    stitch->holding = false;
}

/* ---- Blocks ---- */

/* Keeps the pieces of a line that a container runtime split, and reads the whole when its last piece comes. */
static void join_fragment(struct stitch *stitch, struct stream *of_wrapper, const struct block_entry *piece,
                          const struct origin *origin, uint64_t number)
{
    struct text *whole = &of_wrapper->fragments[origin->wrapper.channel];
    if (whole->len > BLOCK_BYTES)
        text_clear(whole);
    text_add(whole, (struct span){ piece->text, piece->text_len });
    if (origin->wrapper.is_fragment)
        return;

    struct span text = { arena_copy(&stitch->held_memory, text_span(whole)), whole->len };
    struct block_entry *entry =
        block_entry_of(stitch->scanner, text, &origin->wrapper, stitch->spare_record, &stitch->held_memory);
    text_clear(whole);
    stitch->skipped_lines += entry->format == ENTRY_SKIPPED;
    if (entry->format < FORMAT_COUNT && stitch->holding) {
        struct line_place place;
        segment_locate(stitch->scanner, entry->format, entry_record(entry), &place);
        hold(stitch, entry, entry_origin(entry), number, &place);
    } else if (entry->format < FORMAT_COUNT) {
        struct scanned_line line = line_of(stitch, entry, entry_origin(entry), number);
        deliver(stitch, of_wrapper, entry_origin(entry), line);
    }
}

/* Each line of a container runtime has an origin of its own, which differs from the one before only in its time. */
static inline bool is_same_writer(const struct block_entry *entry, const struct origin *previous)
{
    const struct origin *own = entry_origin(entry);
    return entry->format < FORMAT_COUNT && !own->wrapper.is_fragment &&
           own->wrapper.channel == previous->wrapper.channel &&
           (own->wrapper.name_count | previous->wrapper.name_count) == 0 &&
           (own->host.len | own->pid.len | previous->host.len | previous->pid.len) == 0;
}

static void stitch_entries(struct stitch *stitch, const struct block *block, const char *entries)
{
    const struct origin *origin = NULL;
    struct stream *of_wrapper = NULL, *of_origin = NULL;
    size_t index = 0;
    for (size_t at = 0, end = block->entries.count; at < end; index++) {
        const struct block_entry *entry = (const void *)(entries + at);
        at += entry->size;
        if (origin != NULL && entry->has_origin && of_origin != NULL && is_same_writer(entry, origin)) {
            origin = entry_origin(entry);
        } else if (entry->has_origin || origin == NULL) { /* a block's first entry has one */
            origin = entry_origin(entry);
            of_wrapper = streams_of_wrapper(&stitch->streams, &origin->wrapper);
            of_origin = NULL;
        }
        struct scanned_line line = line_of(stitch, entry, origin, stitch->lines + entry->line);
        stitch->skipped_lines += entry->skipped_lines;
        if (of_origin != NULL && entry->format != FORMAT_ASIDE)
            deliver_to(stitch, of_origin, &line);
        else if (origin->wrapper.is_fragment || of_wrapper->fragments[origin->wrapper.channel].len > 0)
            join_fragment(stitch, of_wrapper, entry, origin, line.number);
        else if (entry->format >= FORMAT_COUNT)
            stitch->skipped_lines += entry->format == ENTRY_SKIPPED;
        else if (stitch->holding)
            hold(stitch, entry, origin, line.number, &block->places.items[index]);
        else
            of_origin = deliver(stitch, of_wrapper, origin, line);
    }
}

static void keep_text(struct stitch *stitch, struct block *block)
{
    if (!block->bytes_are_lent)
        arena_adopt(&stitch->texts, block->bytes);
    *array_push(&stitch->held_texts) = block->bytes;
    block->bytes = stitch->spare_texts.count > 0 ? stitch->spare_texts.items[--stitch->spare_texts.count]
                                                 : arena_alloc_large(&stitch->texts, BLOCK_BYTES);
    block->bytes_are_lent = true;
}

void stitch_block(struct stitch *stitch, struct block *block)
{
    stitch->scanner = &block->scanner;
    stitch->cut_line = block->ends_in_newline ? 0 : stitch->lines + block->lines;
    if (!stitch->holding && block->order == BLOCK_DISORDERED) {
        stitch->holding = true;
        stitch->first_held_line = stitch->lines;
    } else if (stitch->holding && block->order != BLOCK_DISORDERED) {
        block_locate(block, SIZE_MAX);
    }
    size_t held_before = stitch->held.count;
    const char *entries = block->entries.items;
    if (stitch->holding && block->entries.count > 0)
        entries = memcpy(arena_alloc_large(&stitch->held_memory, block->entries.count), entries, block->entries.count);
    stitch_entries(stitch, block, entries);
    keep_previous_text(stitch);
    stitch->lines += block->lines;
    stitch->skipped_lines += block->skipped_lines;
    if (!stitch->holding) {
        arena_free(&stitch->held_memory);
    } else if (block->order == BLOCK_IN_ORDER || stitch->lines - stitch->first_held_line > UINT32_MAX - BLOCK_BYTES) {
        release_held(stitch);
    } else if (stitch->held.count > held_before) {
        keep_text(stitch, block);
    }
}

void stitch_finish(struct stitch *stitch)
{
    if (stitch->held.count > 0)
        release_held(stitch);
    if (stitch->streams.latest != NULL)
        stitch->streams.latest->segment->builder.run->losses.gc_lines += stitch->skipped_lines;
    streams_free(&stitch->streams);
    text_free(&stitch->previous_text);
    array_free(&stitch->held);
    array_free(&stitch->held_texts);
    array_free(&stitch->spare_texts);
    arena_free(&stitch->texts);
    arena_free(&stitch->held_memory);
}

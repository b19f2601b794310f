/* Threads scan blocks side by side, and one step at a time stitches their records into segments in order. */
#include "parse/parse.h"

#include "base/pipeline.h"
#include "input/blocks.h"
#include "parse/block.h"
#include "parse/unified/unified.h"

struct parse {
    struct reader *text;
    const char *source;
    const struct parse_options *options;
    struct block *blocks;

    /* The stitching step's own. */
    segment_list *segments;
    struct streams streams;
    uint64_t lines, skipped_lines;
    struct scanned_line previous; /* its text is in the block, or at the block's end in `previous_text` */
    const struct stream *previous_stream;
    struct text previous_text;
    struct scanner *scanner; /* of the block being stitched */
    uint64_t joined_record[RECORD_LIMIT_BYTES / 8], spare_record[RECORD_LIMIT_BYTES / 8];
};

static struct block *open_block(struct parse *parse, size_t slot)
{
    struct block *block = &parse->blocks[slot];
    if (block->bytes == NULL)
        block_open(block, parse->options->patterns, parse->options->names);
    return block;
}

static bool read_block(void *context, size_t slot, size_t index)
{
    struct parse *parse = context;
    struct block *block = open_block(parse, slot);
    block->len = blocks_next(parse->text, block->bytes);
    struct span lines = { block->bytes, block->len };
    if (index == 0 && block_is_newest_first(lines)) {
        reader_unread(parse->text, lines);
        blocks_reverse(parse->text);
        block->len = blocks_next(parse->text, block->bytes);
    }
    return block->len > 0;
}

static void scan_block(void *context, size_t slot)
{
    block_scan(&((struct parse *)context)->blocks[slot]);
}

/* Exports from log stores repeat lines. Rows of jstat without a time do so rightly. */
static bool repeats_previous(struct parse *parse, const struct stream *stream, const struct scanned_line *line)
{
    bool repeats = span_equals(line->text, parse->previous.text) && parse->skipped_lines == 0 &&
                   stream == parse->previous_stream &&
                   line->wrapper_date.epoch_ms == parse->previous.wrapper_date.epoch_ms && line->format != FORMAT_JSTAT;
    parse->previous.text.ptr = line->text.ptr; /* member by member: a copy of the whole would wait for their stores */
    parse->previous.text.len = line->text.len;
    parse->previous.wrapper_date.epoch_ms = line->wrapper_date.epoch_ms;
    parse->previous_stream = stream;
    return repeats;
}

static void keep_previous_text(struct parse *parse)
{
    if (parse->previous.text.ptr == parse->previous_text.ptr)
        return;
    text_clear(&parse->previous_text);
    text_add(&parse->previous_text, parse->previous.text);
    parse->previous.text = text_span(&parse->previous_text);
}

static void deliver_to(struct parse *parse, struct stream *stream, struct scanned_line *line)
{
    if (repeats_previous(parse, stream, line))
        return;
    if (segment_may_be_legacy(stream->segment, line))
        segment_settle_format(line, parse->scanner, parse->spare_record);
    if (!segment_feed(stream->segment, line))
        *array_push(parse->segments) = stream->segment = segment_restart(stream->segment, line);
    stream->segment->builder.run->losses.gc_lines += parse->skipped_lines + 1;
    parse->skipped_lines = 0;
}

/* Returns the stream that took the line. */
static struct stream *deliver(struct parse *parse, struct stream *of_wrapper, const struct origin *origin,
                              struct scanned_line *line)
{
    if (line->format == FORMAT_THROWN) {
        /* It has no decorators, and what looked like a wrapper may be the application's own prefix. */
        struct stream *stream = of_wrapper->latest_jvm != NULL ? of_wrapper->latest_jvm
                                : of_wrapper->segment != NULL  ? of_wrapper
                                                               : parse->streams.latest;
        if (stream != NULL && stream->segment != NULL) {
            segment_feed(stream->segment, line);
            return NULL;
        }
    }
    bool is_start_up = line->format == FORMAT_UNIFIED && unified_is_start_up(line->record);
    uint64_t process;
    struct stream *stream = streams_of_jvm(&parse->streams, of_wrapper, origin, is_start_up, &process);
    if (stream->segment == NULL) {
        *array_push(parse->segments) = stream->segment =
            segment_new(parse->options->names, parse->source, parse->options->sample_interval_ns);
        stream->segment->process = process;
        stream->segment->builder.run->stream = origin_label(origin);
    }
    deliver_to(parse, stream, line);
    return parse->streams.latest = stream;
}

/* Holds the pieces of a line that a container runtime split, and reads the whole when its last piece comes. */
static void join_fragment(struct parse *parse, struct stream *of_wrapper, const struct origin *piece,
                          struct scanned_line line)
{
    struct text *whole = &of_wrapper->fragments[piece->wrapper.channel];
    if (whole->len > BLOCK_BYTES)
        text_clear(whole);
    text_add(whole, line.text);
    if (piece->wrapper.is_fragment)
        return;

    struct origin origin = { .wrapper = piece->wrapper };
    line.record = parse->joined_record;
    line.text = text_span(whole);
    size_t size = segment_scan(parse->scanner, line.text, parse->joined_record, &line.format);
    if (size > RECORD_SKIPPED && line.format == FORMAT_UNIFIED)
        origin_set_decorators(&origin, parse->scanner, line.text);
    if (size > RECORD_SKIPPED)
        deliver(parse, of_wrapper, &origin, &line);
    parse->skipped_lines += size == RECORD_SKIPPED;
    keep_previous_text(parse);
    text_clear(whole);
}

static bool stitch_block(void *context, size_t slot)
{
    struct parse *parse = context;
    struct block *block = &parse->blocks[slot];
    parse->scanner = &block->scanner;
    const struct origin *origin = NULL;
    struct stream *of_wrapper = NULL, *of_origin = NULL;
    for (size_t at = 0; at < block->entries.count;) {
        const struct block_entry *entry = (const struct block_entry *)(const void *)(block->entries.items + at);
        at += entry->size;
        if (entry->has_origin || origin == NULL) { /* a block's first entry has one */
            origin = (const struct origin *)(entry + 1);
            of_wrapper = streams_of_wrapper(&parse->streams, &origin->wrapper);
            of_origin = NULL;
        }
        struct scanned_line line = {
            .format = entry->format,
            .record = entry->has_origin ? (const void *)(origin + 1) : (const void *)(entry + 1),
            .text = { entry->text, entry->text_len },
            .number = parse->lines + entry->line,
            .wrapper_date = origin->wrapper.date,
            .is_cut = entry->line == block->lines && !block->ends_in_newline && !origin->wrapper.is_json
        };
        parse->skipped_lines += entry->skipped_lines;
        if (of_origin != NULL && entry->format != FORMAT_THROWN)
            deliver_to(parse, of_origin, &line);
        else if (origin->wrapper.is_fragment || of_wrapper->fragments[origin->wrapper.channel].len > 0)
            join_fragment(parse, of_wrapper, origin, line);
        else if (entry->format >= FORMAT_COUNT)
            parse->skipped_lines += entry->format == ENTRY_SKIPPED;
        else
            of_origin = deliver(parse, of_wrapper, origin, &line);
    }
    keep_previous_text(parse);
    parse->lines += block->lines;
    parse->skipped_lines += block->skipped_lines;
    return parse->segments->count <= MOST_RUNS;
}

struct parse *parse_begin(const char *source, const struct parse_options *options, segment_list *segments)
{
    struct parse *parse = alloc_zeroed(1, sizeof *parse);
    parse->source = source;
    parse->options = options;
    parse->blocks = alloc_zeroed(pipeline_slots(options->jobs), sizeof *parse->blocks);
    parse->segments = segments;
    return parse;
}

static bool check_limits(const struct parse_options *options, const segment_list *segments, struct error *err)
{
    if (names_overflowed(options->names))
        return error_set(err, "more than the limit of %d different names of causes and phases", NAME_LIMIT);
    return segments->count <= MOST_RUNS || error_set(err, "more than the limit of %d runs", MOST_RUNS);
}

bool parse_feed(struct parse *parse, struct span lines, struct error *err)
{
    struct block *block = open_block(parse, 0);
    memcpy(block->bytes, lines.ptr, block->len = lines.len);
    scan_block(parse, 0);
    stitch_block(parse, 0);
    return check_limits(parse->options, parse->segments, err);
}

void parse_end(struct parse *parse)
{
    if (parse == NULL)
        return;
    if (parse->streams.latest != NULL)
        parse->streams.latest->segment->builder.run->losses.gc_lines += parse->skipped_lines;
    for (size_t i = 0; i < pipeline_slots(parse->options->jobs); i++)
        block_close(&parse->blocks[i]);
    free(parse->blocks);
    streams_free(&parse->streams);
    text_free(&parse->previous_text);
    free(parse);
}

bool parse_text(struct reader *text, const char *source, const struct parse_options *options, segment_list *segments,
                struct error *err)
{
    struct parse *parse = parse_begin(source, options, segments);
    parse->text = text;
    pipeline_run(&(struct pipeline){ read_block, scan_block, stitch_block, parse, options->jobs });
    parse_end(parse);
    return check_limits(options, segments, err);
}

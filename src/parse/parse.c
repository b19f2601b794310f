/* Threads scan blocks side by side, and one step at a time stitches their records into segments in order. */
#include "parse/parse.h"

#include "base/pipeline.h"
#include "input/blocks.h"
#include "input/export/export.h"
#include "input/pasted.h"
#include "parse/stitch.h"

struct parse {
    struct reader *text;
    struct block *blocks;
    struct prefix prefix;
    bool knows_prefix, seems_clean;
    struct stitch stitch;
};

static struct block *open_block(struct parse *parse, size_t slot)
{
    struct block *block = &parse->blocks[slot];
    if (block->scanner.match == NULL)
        scanner_open(&block->scanner, parse->stitch.options->patterns, parse->stitch.options->names);
    if (block->bytes == NULL)
        block->bytes = alloc_resize(NULL, BLOCK_BYTES, 1);
    return block;
}

/* The block has been given `len` bytes. */
static void prepare_block(struct parse *parse, struct block *block, size_t len)
{
    /* A pasted text is full of marks, so after a block without any, only the start of the next is searched. */
    enum { SEARCHED_BYTES = 8 * 1024 };
    block->len = pasted_clean(block->bytes, len, parse->seems_clean ? SEARCHED_BYTES : SIZE_MAX);
    parse->seems_clean = block->len == len;
    if (!parse->knows_prefix)
        parse->knows_prefix = prefix_learn((struct span){ block->bytes, block->len }, &parse->prefix);
    block->prefix = parse->prefix;
}

static bool read_block(void *context, size_t slot, size_t index)
{
    struct parse *parse = context;
    struct block *block = open_block(parse, slot);
    size_t len = blocks_next(parse->text, block->bytes);
    block->is_first = index == 0;
    prepare_block(parse, block, len);
    return len > 0;
}

static void scan_block(void *context, size_t slot)
{
    struct block *block = &((struct parse *)context)->blocks[slot];
    block_scan(block);
    block_check_order(block);
}

static bool finish_block(void *context, size_t slot)
{
    struct parse *parse = context;
    stitch_block(&parse->stitch, &parse->blocks[slot]);
    return parse->stitch.segments->count <= MOST_RUNS;
}

struct parse *parse_begin(const char *source, const struct parse_options *options, segment_list *segments)
{
    struct parse *parse = alloc_zeroed(1, sizeof *parse);
    parse->blocks = alloc_zeroed(pipeline_slots(options->jobs), sizeof *parse->blocks);
    parse->stitch.source = source;
    parse->stitch.options = options;
    parse->stitch.segments = segments;
    return parse;
}

static bool check_limits(const struct parse_options *options, const segment_list *segments, struct error *err)
{
    if (names_overflowed(options->names))
        return error_set(err, "more than the limit of %d different names of causes and phases", NAME_LIMIT);
    return segments->count <= MOST_RUNS || error_set(err, "more than the limit of %d runs", MOST_RUNS);
}

/* A text that is still being written is in the JVM's own order, so its lines are never held back. */
bool parse_feed(struct parse *parse, struct span lines, struct error *err)
{
    struct block *block = open_block(parse, 0);
    memcpy(block->bytes, lines.ptr, lines.len);
    prepare_block(parse, block, lines.len);
    block_scan(block);
    stitch_block(&parse->stitch, block);
    return check_limits(parse->stitch.options, parse->stitch.segments, err);
}

void parse_end(struct parse *parse)
{
    if (parse == NULL)
        return;
    stitch_finish(&parse->stitch);
    for (size_t i = 0; i < pipeline_slots(parse->stitch.options->jobs); i++)
        block_close(&parse->blocks[i]);
    free(parse->blocks);
    free(parse);
}

bool parse_text(struct reader *text, const char *source, const struct parse_options *options, segment_list *segments,
                struct error *err)
{
    struct export *export = export_open(text);
    struct parse *parse = parse_begin(source, options, segments);
    parse->text = export != NULL ? export_lines(export) : text;
    pipeline_run(&(struct pipeline){ read_block, scan_block, finish_block, parse, options->jobs });
    parse_end(parse);
    export_free(export);
    return check_limits(options, segments, err);
}

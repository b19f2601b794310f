/* The step that is done in order: gives the records of scanned blocks to the segments of their streams. */
#ifndef GCWHY_PARSE_STITCH_H
#define GCWHY_PARSE_STITCH_H

#include "base/arena.h"
#include "parse/block.h"
#include "parse/order/order.h"
#include "parse/parse.h"

/* The first three are the caller's, and the rest starts zeroed. */
struct stitch {
    const char *source;
    const struct parse_options *options;
    segment_list *segments;

    struct streams streams;
    uint64_t lines, skipped_lines;
    struct scanned_line previous; /* its text is in the block, or at the block's end in `previous_text` */
    const struct stream *previous_stream;
    struct text previous_text;
    struct scanner *scanner; /* of the latest block */
    uint64_t spare_record[RECORD_LIMIT_BYTES / 8];

    /* From a block whose lines are out of order up to the next that is in order, lines are held back and sorted. */
    bool holding;
    ARRAY(struct held_line) held;
    struct arena held_memory;
    ARRAY(char *) held_texts, spare_texts; /* of BLOCK_BYTES each; a block whose text is held gets a spare one */
    struct arena texts;                    /* where those lie. Blocks may use them until the text has ended. */
    uint64_t first_held_line, cut_line;
};

/* It may take the block's bytes, and lend it others until stitch_finish(). */
void stitch_block(struct stitch *stitch, struct block *block);

/* The text has ended. The latest block's scanner must still be open. */
void stitch_finish(struct stitch *stitch);

#endif

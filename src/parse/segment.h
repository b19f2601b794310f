/* A stretch of one JVM's output within one text, with what it needs to be joined to the stretches around it. */
#ifndef GCWHY_PARSE_SEGMENT_H
#define GCWHY_PARSE_SEGMENT_H

#include "base/text.h"
#include "parse/format.h"
#include "timeline/join.h"

enum format_id { FORMAT_UNIFIED, FORMAT_JSTAT, FORMAT_LEGACY, FORMAT_ASIDE, FORMAT_COUNT };

/* A line as `segment_scan_from` leaves it. */
struct scanned_line {
    enum format_id format;
    const void *record;
    struct span text;
    uint64_t number;
    struct date wrapper_date;
    bool is_cut;
};

/* A line before the first that opens afresh, which may finish a record that another file began. */
struct head_line {
    size_t offset, len;
    uint64_t number;
    struct date wrapper_date;
    enum format_id format;
};

struct segment {
    struct builder builder;     /* its run belongs to the segment */
    uint64_t process;           /* a hash of the names that tell its JVM from others in the same text; 0 without any */
    void *states[FORMAT_COUNT]; /* of the formats, where the segment ends; NULL once they are flushed */

    bool is_closed; /* by segment_restart(), so that nothing is fed to it any more */

    bool in_head;
    struct text head_text;
    ARRAY(struct head_line) head_lines;
    struct run_prefix head_gave; /* on their own */
};

typedef ARRAY(struct segment *) segment_list;

/* Offers the line to each format in turn, from the `first` on. Returns what struct format's `scan` does. */
size_t segment_scan_from(enum format_id first, struct scanner *scanner, struct span text, void *record,
                         enum format_id *format);

void segment_locate(struct scanner *scanner, enum format_id format, const void *record, struct line_place *place);

/* Gives a line that two formats can read to the later one, using `record`, unless the segment is in the earlier
 * already. */
void segment_settle_format(struct scanned_line *line, struct scanner *scanner, void *record);

/* Whether the line needs that: its format is new to the segment, or the JVM is known to be older than unified logs. */
static inline bool segment_may_be_legacy(const struct segment *segment, const struct scanned_line *line)
{
    int newest = segment->builder.run->jvm.max_version;
    return segment->states[line->format] == NULL || (line->format == FORMAT_UNIFIED && newest != 0 && newest <= 8);
}

struct segment *segment_new(const struct names *names, const char *source, int64_t sample_interval_ns);
void segment_free(struct segment *segment);

/* Tells the builder which line is about to be fed. */
static inline void segment_set_line(struct segment *segment, const struct scanned_line *line)
{
    segment->builder.line_number = line->number;
    segment->builder.line_is_cut = line->is_cut;
    segment->builder.wrapper_date = line->wrapper_date;
}

/* False, with nothing added, if the line belongs to another life of the JVM. */
bool segment_feed(struct segment *segment, const struct scanned_line *line);

/* Ends the segment, and returns a new one for the same stream that begins with the line. */
struct segment *segment_restart(struct segment *segment, const struct scanned_line *line);

/* A copy of the run as it would be if the text ended here. It is not finished yet. */
struct run *segment_snapshot(const struct segment *segment);

/* A run of only the events that the formats still hold back for lines that may follow, as JDK 8's does with a pause. */
struct run *segment_held_back(const struct segment *segment);

/* Joins segments that follow one another in this order, and frees them. The run is not finished yet. */
struct run *segments_join(struct segment **segments, size_t count, struct scanner *scanner);

#endif

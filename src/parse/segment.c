#include "parse/segment.h"

/* No record is this long, so a head that is has nothing more to finish. */
enum { LONGEST_HEAD_BYTES = 1024 * 1024 };

static const struct format *const formats[FORMAT_COUNT] = { &unified_format, &jstat_format, &legacy_format,
                                                            &aside_format };

size_t segment_scan_from(enum format_id first, struct scanner *scanner, struct span text, void *record,
                         enum format_id *format)
{
    for (*format = first; *format < FORMAT_COUNT; (*format)++) {
        size_t size = formats[*format]->scan(scanner, text, record);
        if (size > 0)
            return size;
    }
    return 0;
}

void segment_locate(struct scanner *scanner, enum format_id format, const void *record, struct line_place *place)
{
    *place = (struct line_place){ .ns = PLACE_NO_TIME };
    if (formats[format]->locate != NULL)
        formats[format]->locate(scanner, record, place);
}

void segment_settle_format(struct scanned_line *line, struct scanner *scanner, void *record)
{
    const struct format *format = formats[line->format];
    enum format_id other;
    if (format->is_ambiguous != NULL && format->is_ambiguous(line->record) &&
        segment_scan_from(line->format + 1, scanner, line->text, record, &other) > RECORD_SKIPPED) {
        line->format = other;
        line->record = record;
    }
}

struct segment *segment_new(const struct names *names, const char *source, int64_t sample_interval_ns)
{
    struct segment *segment = alloc_zeroed(1, sizeof *segment);
    segment->builder = (struct builder){ .run = run_new(names), .sample_interval_ns = sample_interval_ns };
    *array_push(&segment->builder.run->sources) = (struct source){ text_printable(span_of(source)), 0 };
    segment->in_head = true;
    return segment;
}

static void drop_head(struct segment *segment)
{
    text_free(&segment->head_text);
    array_free(&segment->head_lines);
}

void segment_free(struct segment *segment)
{
    if (segment == NULL)
        return;
    run_free(segment->builder.run);
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        free(segment->states[i]);
    drop_head(segment);
    free(segment);
}

static void flush_all(struct segment *segment)
{
    struct losses *losses = &segment->builder.run->losses;
    size_t earlier_losses = losses->list.count;
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (segment->states[i] != NULL && formats[i]->flush != NULL)
            formats[i]->flush(segment->states[i], &segment->builder);
    }
    if (losses->list.count > earlier_losses && array_last(&losses->list)->kind == LOSS_CUT_RECORD &&
        !segment->builder.run->exited)
        array_last(&losses->list)->kind = LOSS_UNFINISHED;
}

/* Leaves the segment as it is. */
static struct run *flush_into(const struct segment *segment, struct run *run)
{
    struct segment copy = { .builder = segment->builder };
    copy.builder.run = run;
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (segment->states[i] != NULL)
            copy.states[i] =
                memcpy(alloc_zeroed(1, formats[i]->state_bytes + 1), segment->states[i], formats[i]->state_bytes);
    }
    flush_all(&copy);
    for (size_t i = 0; i < FORMAT_COUNT; i++)
        free(copy.states[i]);
    return run;
}

struct run *segment_snapshot(const struct segment *segment)
{
    return flush_into(segment, run_copy(segment->builder.run));
}

struct run *segment_held_back(const struct segment *segment)
{
    struct run *run = run_new(segment->builder.run->names);
    run->jvm = segment->builder.run->jvm;
    run->clock = segment->builder.run->clock;
    return flush_into(segment, run);
}

static inline void *prepare(struct segment *segment, const struct scanned_line *line)
{
    segment_set_line(segment, line);
    if (segment->states[line->format] == NULL)
        segment->states[line->format] = alloc_zeroed(1, formats[line->format]->state_bytes + 1);
    return segment->states[line->format];
}

static void end_head(struct segment *segment)
{
    const struct run *run = segment->builder.run;
    segment->in_head = false;
    segment->head_gave = (struct run_prefix){ true, run->events.count, run->safepoints.count, run->losses.list.count };
    if (run->from_launch)
        drop_head(segment);
}

static void extend_head(struct segment *segment, const struct scanned_line *line)
{
    if (segment->builder.run->from_launch || segment->head_text.len > LONGEST_HEAD_BYTES) {
        drop_head(segment);
        segment->in_head = false;
        return;
    }
    *array_push(&segment->head_lines) =
        (struct head_line){ segment->head_text.len, line->text.len, line->number, line->wrapper_date, line->format };
    text_add(&segment->head_text, line->text);
}

bool segment_feed(struct segment *segment, const struct scanned_line *line)
{
    const struct format *format = formats[line->format];
    void *state = prepare(segment, line);
    enum line_role role =
        format->classify != NULL ? format->classify(state, line->record, &segment->builder) : LINE_CONTINUES;
    if (role == LINE_RESTARTS)
        return false;
    if (role == LINE_OPENS && format->flush != NULL)
        format->flush(state, &segment->builder);
    if (segment->in_head && role == LINE_OPENS)
        end_head(segment);
    else if (segment->in_head)
        extend_head(segment, line);
    format->feed(state, line->record, &segment->builder);
    return true;
}

struct segment *segment_restart(struct segment *segment, const struct scanned_line *line)
{
    const struct run *old = segment->builder.run;
    struct segment *next = segment_new(old->names, old->sources.items[0].name, segment->builder.sample_interval_ns);
    next->process = segment->process;
    next->builder.run->stream = old->stream != NULL ? alloc_string(old->stream) : NULL;
    next->in_head = false;

    flush_all(segment);
    run_trim(segment->builder.run);
    segment->is_closed = true;
    if (segment->in_head)
        drop_head(segment);
    segment->in_head = false;
    memcpy(next->states, segment->states, sizeof next->states);
    memset(segment->states, 0, sizeof segment->states);
    formats[line->format]->feed(prepare(next, line), line->record, &next->builder);
    return next;
}

/* Feeds the head of `later` to the state that `earlier` was left in, as if the two were one file. */
static void continue_with_head(struct segment *earlier, const struct segment *later, struct scanner *scanner)
{
    struct run *run = earlier->builder.run;
    *array_push(&run->sources) =
        (struct source){ alloc_string(later->builder.run->sources.items[0].name), run->events.count };
    void *record = alloc_zeroed(1, RECORD_LIMIT_BYTES);
    array_each (head, &later->head_lines) {
        struct scanned_line line = { .record = record,
                                     .text = { later->head_text.ptr + head->offset, head->len },
                                     .number = head->number,
                                     .wrapper_date = head->wrapper_date,
                                     .is_cut =
                                         later->builder.line_is_cut && head->number == later->builder.line_number };
        if (segment_scan_from(head->format, scanner, line.text, record, &line.format) > RECORD_SKIPPED)
            formats[line.format]->feed(prepare(earlier, &line), record, &earlier->builder);
    }
    free(record);
}

static bool is_flushed(const struct segment *segment)
{
    for (size_t i = 0; i < FORMAT_COUNT; i++) {
        if (segment->states[i] != NULL)
            return false;
    }
    return true;
}

static bool is_seamless(const struct segment *earlier, const struct segment *later)
{
    struct edges before = edges_of(earlier->builder.run, earlier->builder.latest_id);
    struct edges after = edges_of(later->builder.run, later->builder.latest_id);
    return later->head_lines.count > 0 && !is_flushed(earlier) &&
           edges_succession(&before, &after) >= SUCCESSION_DIRECT &&
           (after.first_pause.duration_ns == 0 || !run_holds_pause(earlier->builder.run, &after.first_pause));
}

/* The segment whose state is open, and how much of its start another has taken over. */
struct open_end {
    struct segment *segment;
    struct run_prefix taken;
};

static struct run *append_segment(struct run *run, const struct open_end *end)
{
    flush_all(end->segment);
    struct run *part = end->segment->builder.run;
    end->segment->builder.run = NULL;
    segment_free(end->segment);
    if (run == NULL)
        return part;
    run_append(run, part, &end->taken);
    run_free(part);
    return run;
}

struct run *segments_join(struct segment **segments, size_t count, struct scanner *scanner)
{
    struct run *run = NULL;
    struct open_end end = { .segment = segments[0] };
    for (size_t i = 1; i < count; i++) {
        struct segment *later = segments[i];
        struct run *open = end.segment->builder.run, *part = later->builder.run;
        bool seamless = is_seamless(end.segment, later);
        if (seamless)
            continue_with_head(end.segment, later, scanner);
        if (seamless && later->in_head) {
            open->losses.gc_lines += part->losses.gc_lines;
            if (part->losses.partial)
                builder_source_failed(&end.segment->builder);
            segment_free(later);
            continue;
        }
        run = append_segment(run, &end);
        end = (struct open_end){ .segment = later };
        if (seamless)
            end.taken = later->head_gave;
    }
    return append_segment(run, &end);
}

#include "load/piece.h"

#include <inttypes.h>

#include "base/hash.h"
#include "base/key_index.h"
#include "input/foreign.h"
#include "input/unpack.h"
#include "load/running.h"

enum { SNIFFED_BYTES = 4096 };

struct visit {
    const struct input_file *file;
    const struct read_options *options;
    struct file_reading *reading;
};

static bool shows_collector_at_work(const struct run *run)
{
    array_each (event, &run->events) {
        if (event->kind <= EVENT_STALL || (event->flags & EVENT_COUNTERS) != 0)
            return true;
    }
    return false;
}

/* Warnings that a JVM prints even without GC logging. */
static bool shows_jvm_in_trouble(const struct run *run)
{
    array_each (event, &run->events) {
        if (event->kind == EVENT_MARKER && event->name == MARKER_GC_LOCKER_RETRIES)
            return true;
    }
    return false;
}

bool run_stands_alone(const struct run *run, bool in_foreign_file)
{
    bool names_jvm =
        run->jvm.version != 0 || run->flags_complete || (run->from_launch && run->jvm.collector != COLLECTOR_UNKNOWN);
    bool has_stops = run->safepoints.count > 0 || run->losses.unrecognized_pauses > 0 || run->losses.cut_records > 0;
    return shows_collector_at_work(run) || (!in_foreign_file && shows_jvm_in_trouble(run)) ||
           (names_jvm && run->from_launch) || (!in_foreign_file && (names_jvm || has_stops || run->exited));
}

static void refuse(const struct visit *visit, struct refusal refusal, const char *name, const char *why)
{
    refusal.sentence = text_format("%s: %s", name, why);
    *array_push(&visit->reading->refusals) = refusal;
}

uint64_t piece_ending(const char *name)
{
    struct span family = files_family(span_of(name));
    size_t at = family.len;
    while (at > 0 && family.ptr[at - 1] != '.' && family.ptr[at - 1] != '/')
        at--;
    return hash_span(0, span_after(family, at > 0 && family.ptr[at - 1] == '.' ? at : family.len));
}

/* A JDK 8 header with another right after it was pasted twice, or is of a launch that left nothing to report. */
static bool is_header_alone(const struct segment *segment)
{
    const struct run *run = segment->builder.run;
    return run->clock == RUN_CLOCK_NONE && run->jvm.release[0] != '\0' &&
           run->events.count + run->safepoints.count + run->losses.list.count == 0;
}

/* Refuses the first stream that is in doubt, and drops all segments of such streams. Returns whether there was one. */
static bool refuse_doubted(const struct visit *visit, const char *name, segment_list *segments)
{
    static const char *const reasons[] = {
        [DOUBT_SEVERAL_JVMS] = "the lines of several JVMs are mixed, and nothing in them tells which wrote which. Give "
                               "each JVM a file (%p in its name is the pid), log with the pid and tid decorators "
                               "(-Xlog:gc*:stdout:uptime,pid,tid,level,tags), or export the pod or host too",
        [DOUBT_RECORDS_SHUFFLED] =
            "the lines are out of order, and most lines of a JDK 8 record have no time to order them by. Export them "
            "in the order in which they were written, or give the JVM's own file",
    };
    struct key_index doubted = { .buckets = NULL };
    array_each (segment, segments) {
        enum doubt doubt = builder_doubt(&(*segment)->builder);
        if (doubt != DOUBT_NONE && doubted.values.count == 0)
            refuse(visit, (struct refusal){ .named = true, .is_foreign = true }, name, reasons[doubt]);
        if (doubt != DOUBT_NONE)
            key_index_add(&doubted, (*segment)->process, 0);
    }
    size_t kept = 0;
    array_each (segment, segments) {
        if (key_index_find(&doubted, (*segment)->process, NULL) == NULL)
            segments->items[kept++] = *segment;
        else
            segment_free(*segment);
    }
    bool any = kept < segments->count;
    segments->count = kept;
    key_index_free(&doubted);
    return any;
}

static void read_text(void *context, const char *name, bool is_member, struct reader *text)
{
    const struct visit *visit = context;
    struct file_reading *reading = visit->reading;
    struct span start = reader_peek(text, SNIFFED_BYTES);
    const struct foreign_format *foreign = foreign_format_of(start);
    struct refusal refusal = { .family = files_family_key(name),
                               .named = visit->file->named && !is_member,
                               .ending = piece_ending(name),
                               .is_empty = start.len < SNIFFED_BYTES && span_trim(start).len == 0,
                               .is_foreign = foreign != NULL };
    segment_list segments = { 0 };
    if (perfdata_is_next(start))
        running_read_copy(text, name, visit->options->parse.names, &segments);
    else if (reading->limit.message[0] == '\0' && (foreign == NULL || !foreign->is_binary) &&
             !parse_text(text, name, &visit->options->parse, &segments, &reading->limit))
        error_format_prefix(&reading->limit, "%s", name);

    bool any_stands_alone = false, any_doubted = refuse_doubted(visit, name, &segments);
    uint64_t unread_line = 0;
    array_each (segment, &segments) {
        struct run *run = (*segment)->builder.run;
        if (segment < array_last(&segments) && is_header_alone(*segment) &&
            segment[1]->process == (*segment)->process) {
            segment_free(*segment);
            continue;
        }
        if (reader_failed(text))
            builder_source_failed(&(*segment)->builder);
        struct piece piece = { .segment = *segment,
                               .edges = edges_of(run, (*segment)->builder.latest_id),
                               .source = alloc_string(name),
                               .process = (*segment)->process,
                               .family = refusal.family,
                               .stands_alone = run_stands_alone(run, foreign != NULL) };
        piece.edges.first_line_ns = (*segment)->builder.first_line_ns;
        any_stands_alone |= piece.stands_alone;
        if (unread_line == 0 && run->losses.unrecognized_lines > 0)
            unread_line = run->losses.first_unrecognized_line;
        *array_push(&reading->pieces) = piece;
    }
    array_free(&segments);
    if (any_stands_alone || any_doubted || reader_failed(text))
        return;
    refusal.has_unread_gc_lines = unread_line != 0;
    char *unread = text_format(
        "line %" PRIu64 " looks like a GC log or jstat output, but no figures in the file can be read", unread_line);
    refuse(visit, refusal, name,
           foreign != NULL    ? foreign->complaint
           : refusal.is_empty ? "the file is empty"
           : unread_line != 0 ? unread
                              : "not a HotSpot GC log or jstat output");
    free(unread);
}

static size_t read_nothing(struct reader *self, char *buffer, size_t room) // NOLINT(readability-non-const-parameter)
{
    (void)self, (void)buffer, (void)room;
    return 0;
}

static void read_start(void *context, const char *name, bool is_member, struct reader *text)
{
    struct reader start = { .read = read_nothing, .failure = text->failure };
    reader_unread(&start, reader_peek(text, ((const struct visit *)context)->options->start_bytes));
    read_text(context, name, is_member, &start);
    reader_close(&start);
}

static void pass_progress(void *context, uint64_t more_bytes)
{
    const struct read_options *options = ((const struct visit *)context)->options;
    options->progress(options->progress_context, more_bytes);
}

void pieces_read(const struct input_file *file, const struct read_options *options, struct file_reading *reading)
{
    *reading = (struct file_reading){ 0 };
    struct visit visit = { file, options, reading };
    struct unpack_visitor visitor = { options->start_bytes > 0 ? read_start : read_text,
                                      options->progress != NULL ? pass_progress : NULL, &visit };
    if (unpack_file(file->path, &visitor, &reading->failure) && reading->pieces.count + reading->refusals.count == 0)
        refuse(&visit, (struct refusal){ .named = file->named }, file->path, "the archive holds no files");
}

void piece_free(struct piece *piece)
{
    segment_free(piece->segment);
    free(piece->source);
}

void file_reading_free(struct file_reading *reading)
{
    array_each (piece, &reading->pieces)
        piece_free(piece);
    array_free(&reading->pieces);
    array_each (refusal, &reading->refusals)
        free(refusal->sentence);
    array_free(&reading->refusals);
}

size_t piece_bytes(const struct piece *piece)
{
    const struct run *run = piece->segment->builder.run;
    return sizeof *run + run->events.count * sizeof(struct event) + run->details.count * sizeof(struct detail) +
           run->safepoints.count * sizeof(struct safepoint) + run->ages.count * sizeof(struct age_table);
}

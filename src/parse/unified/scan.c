/* Finds the message in a unified log line, and hands it to the patterns that can match it. */
#include "parse/unified/unified.h"

/* "GC(12) ", and generational ZGC's "Y: ". */
static bool take_id(struct unified_scan *scan)
{
    struct span message = scan->message;
    int64_t id;
    bool is_whole =
        number_take_long(&message, &id) && amount_known(scan->out->gc_id = amount_of(id)) && span_take(&message, ")");
    if (is_whole)
        span_take(&message, " ");
    if (is_whole && message.len >= 3 && message.ptr[1] == ':' && message.ptr[2] == ' ') {
        char half = message.ptr[0];
        scan->out->flags = half == 'y' ? EVENT_MINOR : half == 'Y' ? EVENT_OF_YOUNG : half == 'O' ? EVENT_OF_OLD : 0;
        if (scan->out->flags != 0)
            message = span_after(message, 3);
    }
    scan->message = message;
    return is_whole;
}

/* The plain "gc" tag is kept for a collection's main lines, so an unknown one there matters. Under the other tags each
 * release has hundreds of forms, of which only a few are needed. */
static enum line_type unknown_with_id(const struct unified_scan *scan)
{
    if (scan->scanner->layout.level == LEVEL_DEBUG || !unified_tags_are(scan, "gc"))
        return TYPE_SKIPPED;
    if (span_find(scan->message, "->") != NULL)
        return TYPE_UNREADABLE_PAUSE;
    return span_ends_with(scan->message, "ms") ? TYPE_SKIPPED : TYPE_UNREADABLE;
}

bool unified_is_start_of_one(struct span text, const char *const *labels, size_t count)
{
    for (const char *const *label = labels; label < labels + count; label++) {
        if (text.len == 0 ||
            (**label == text.ptr[0] && text.len < strlen(*label) && memcmp(*label, text.ptr, text.len) == 0))
            return true;
    }
    return false;
}

/* A line that was cut or wrapped before its first words were complete. */
__attribute__((noinline)) static enum line_type cut_label(const struct unified_scan *scan)
{
    static const char *const collections[] = { "GC(",
                                               "Trigger",
                                               "Pause ",
                                               "Y: Pause ",
                                               "y: Pause ",
                                               "O: Pause ",
                                               "Garbage Collection (",
                                               "Major Collection (",
                                               "Minor Collection (",
                                               "Concurrent ",
                                               "Allocation Stall (" };
    static const char *const details[] = { "GC(",
                                           "User=",
                                           "Metaspace: ",
                                           "Eden regions: ",
                                           "Survivor regions: ",
                                           "Old regions: ",
                                           "Humongous regions: ",
                                           "PSYoungGen: ",
                                           "ParOldGen: ",
                                           "DefNew: ",
                                           "Tenured: ",
                                           "ParNew: ",
                                           "CMS: ",
                                           "Heap region size: ",
                                           "Safepoint \"",
                                           "Total time for which application" };
    enum { LONGEST_LABEL = 32 };
    struct span message = scan->message;
    bool has_id = amount_known(scan->out->gc_id);
    bool ends_in_figure = message.len > 0 && (is_digit(span_end(message)[-1]) || span_ends_with(message, ")"));
    if (message.len >= LONGEST_LABEL || ends_in_figure || span_ends_with(message, "ms") ||
        (message.len == 0 && !has_id) || scan->scanner->layout.level == LEVEL_DEBUG)
        return TYPE_NOT_READ;
    if (unified_is_start_of_one(message, collections, COUNT_OF(collections)) &&
        (scan->scanner->layout.tags == 0 ? has_id
                                         : unified_tags_are(scan, "gc") || unified_tags_are(scan, "gc,phases") ||
                                               unified_tags_are(scan, "gc,start")))
        return TYPE_UNREADABLE_PAUSE;
    bool is_detail = message.len > 0 && unified_is_start_of_one(message, details, COUNT_OF(details)) &&
                     !span_is(message, "Metaspace");
    return is_detail && (has_id || scan->scanner->layout.tags != 0) ? TYPE_UNREADABLE : TYPE_NOT_READ;
}

/* "Heap", or what is left of it. JDK 8 prints the same, but without a time. */
static enum line_type scan_exit_title(const struct unified_scan *scan)
{
    const struct layout *layout = &scan->scanner->layout;
    struct span message = scan->message;
    if (message.len > strlen("Heap") || !layout->has_time || memcmp(message.ptr, "Heap", message.len) != 0)
        return TYPE_NOT_READ;
    bool is_title =
        layout->tags != 0 ? span_ends_with(layout_tags(layout, scan->line), "exit") : span_is(message, "Heap");
    return is_title ? TYPE_EXIT_TITLE : TYPE_NOT_READ;
}

static enum line_type scan_message(struct unified_scan *scan)
{
    enum line_type type;
    if (!span_take(&scan->message, "GC(")) {
        (void)((type = unified_scan_jvm(scan)) || (type = unified_scan_sizes(scan)) ||
               (type = unified_scan_concurrent(scan)) || (type = unified_scan_pause_part(scan)) ||
               (type = scan_exit_title(scan)) || (type = cut_label(scan)));
        return type;
    }
    if (!take_id(scan))
        return scan->scanner->layout.message == 0                                    ? TYPE_NOT_READ
               : scan->message.len < 2 || span_find(scan->message, "Pause ") != NULL ? TYPE_UNREADABLE_PAUSE
                                                                                     : TYPE_UNREADABLE;
    if (unified_starts(scan, "Pause "))
        return unified_scan_pause(scan);
    if (unified_starts(scan, "Concurrent ")) /* no other family has such a line */
        return unified_scan_concurrent(scan);
    (void)((type = unified_scan_sizes(scan)) || (type = unified_scan_pause_part(scan)) ||
           (type = unified_scan_concurrent(scan)) || (type = cut_label(scan)) || (type = unknown_with_id(scan)));
    return type;
}

/* Tags that show the line to be the JVM's, but not about GC or safepoints. Blank tags are the logger's own notices. */
static inline bool has_other_tags(const struct layout *layout, struct span line)
{
    struct span tags = { line.ptr + layout->tags, layout->tags_len };
    return tags.len > 0 && tags.ptr[0] != ' ' && !span_starts_with(tags, "gc") &&
           !span_starts_with(tags, "safepoint") && !span_starts_with(tags, "pagesize");
}

ALWAYS_INLINE enum line_type scan_after_decorators(struct unified_scan *scan)
{
    const struct layout *layout = &scan->scanner->layout;
    if (has_other_tags(layout, scan->line))
        return layout->level != LEVEL_UNSTATED ? TYPE_SKIPPED : TYPE_NOT_READ;
    /* In two parts, which compilers turn into a few stores and not into a slow string instruction. */
    memset(scan->out, 0, offsetof(struct unified_line, text));
    memset(scan->out->values, 0, sizeof scan->out->values);
    scan->out->duration_ns = 0;
    scan->message = span_after(scan->line, layout->message);
    enum line_type type = scan_message(scan);
    return type == TYPE_NOT_READ && layout->tags != 0 ? TYPE_SKIPPED : type;
}

/* "[12.345s][info][g". A whole line can have an empty message, but not under the tags of a pause. */
static bool ends_in_decorators(struct span line)
{
    if (!span_starts_with(line, "[") || span_find(line, "] ") != NULL ||
        (span_find(line, "s][") == NULL && span_find(line, "][info") == NULL))
        return false;
    while (span_ends_with(line, " ") || span_ends_with(line, "]"))
        line.len--;
    const char *comma = memchr(line.ptr, ',', line.len);
    return is_digit(line.ptr[line.len > 1]) &&
           (comma == NULL || is_digit(comma[-1]) || span_ends_with(line, ",phases")) &&
           span_find(line, "[debug") == NULL && span_find(line, "[trace") == NULL;
}

/* Nearly every line of JDK 8 and of jstat starts with a figure or an indented bracket. Only two messages of a unified
 * log do. */
static bool is_of_older_format(struct span line)
{
    bool is_indented = span_starts_with(line, " ");
    span_skip_spaces(&line);
    return line.len > 0 && (is_digit(line.ptr[0]) || (is_indented && line.ptr[0] == '[')) &&
           !span_ends_with(line, "logging") && !span_ends_with(line, "<total>");
}

/* On standard output a GC line can follow a prefix or the application's unfinished line, brackets and all. */
__attribute__((noinline)) static enum line_type search_for_decorators(struct unified_scan *scan)
{
    struct layout *layout = &scan->scanner->layout;
    const char *end = span_end(scan->line);
    for (const char *at = scan->line.ptr; (at = memchr(at, ']', (size_t)(end - at))) != NULL && ++at < end;) {
        struct span before = span_between(scan->line.ptr, at);
        if (*at != ' ' || span_ends_with(before, ")]") ||
            span_ends_with(before, " secs]")) /* as JDK 8's brackets end */
            continue;
        struct span message = span_between(at + 1, end);
        bool surely_jvm = layout_read(layout, scan->line, (size_t)(message.ptr - scan->line.ptr));
        if (!surely_jvm && !span_starts_with(message, "GC(") && (layout->first != 0 || layout->message == 0))
            continue;
        enum line_type type = scan_after_decorators(scan);
        if (type != TYPE_NOT_READ)
            return type;
    }
    memset(layout, 0, offsetof(struct layout, fixed_bytes));
    if (is_of_older_format(scan->line))
        return TYPE_NOT_READ;
    enum line_type type = scan_after_decorators(scan);
    return type == TYPE_NOT_READ && ends_in_decorators(scan->line) ? TYPE_UNREADABLE_PAUSE : type;
}

size_t unified_scan_line(struct scanner *scanner, struct span text, void *record)
{
    while (text.len > 0 && is_blank(text.ptr[text.len - 1]))
        text.len--;
    if (text.len > UINT16_MAX) /* the reach of a layout's offsets */
        text = span_after(text, text.len - UINT16_MAX);
    struct unified_scan scan = { scanner, text, text, record };
    const struct layout *layout = &scanner->layout;
    enum line_type type = layout_fits(layout, text) ? scan_after_decorators(&scan) : TYPE_NOT_READ;
    if (type == TYPE_NOT_READ)
        type = search_for_decorators(&scan);
    if (type == TYPE_NOT_READ || type == TYPE_SKIPPED)
        return type == TYPE_SKIPPED ? RECORD_SKIPPED : 0;

    struct unified_line *line = record;
    line->type = (uint8_t)type;
    line->text = type == TYPE_VERSION ? line->text : text;
    line->is_bare = layout->message == 0;
    line->timed_prefix_len = layout->has_time ? layout->message : 0;
    if (type < TYPE_EVENT)
        return offsetof(struct unified_line, values) + line->count * sizeof(struct amount);
    layout_stamp(layout, text, &scanner->date, &line->stamp);
    return sizeof *line;
}

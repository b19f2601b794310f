/* Unified log lines with the sizes of generations, regions and metaspace. */
#include "parse/unified/unified.h"

/* These lines are most of a detailed log, and hold little but numbers, which are checked as they are converted. */

/* "1K(2K)->3K(4K)", or the older "1K->3K(4K)", as the four members of a struct space. */
static bool take_change(struct span *from, struct amount *values)
{
    struct span text = *from;
    if (!scan_kb(&text, &values[0]) ||
        (span_take(&text, "(") && !(scan_kb(&text, &values[2]) && span_take(&text, ")"))) || !span_take(&text, "->") ||
        !scan_kb(&text, &values[1]) || !span_take(&text, "(") || !scan_kb(&text, &values[3]) || !span_take(&text, ")"))
        return false;
    *from = text;
    return true;
}

static enum line_type scan_generation(struct unified_scan *scan, enum area area, enum collector collector)
{
    struct unified_line *out = scan->out;
    struct span text = scan->message;
    out->area = (uint8_t)area;
    out->collector = (uint8_t)collector;
    if (!take_change(&text, out->values)) /* at trace level, sentences start with the generation's name too */
        return text.len > 0 && is_letter(text.ptr[0]) ? TYPE_SKIPPED : TYPE_UNREADABLE;
    bool has_spaces = area == AREA_YOUNG && span_take(&text, " Eden: ") && take_change(&text, out->values + 4) &&
                      span_take(&text, " From: ") && take_change(&text, out->values + 8);
    out->count = has_spaces ? 12 : 4;
    bool has_both_capacities = amount_known(out->values[2]);
    unified_limit_version(scan, has_both_capacities ? 14 : 0, has_both_capacities ? 0 : 13);
    return TYPE_GENERATION;
}

/* "14->0(12)", where the last is the target for the next collection, which only eden and the survivors have. */
static enum line_type scan_regions(struct unified_scan *scan, enum area area)
{
    struct unified_line *out = scan->out;
    struct span text = scan->message;
    int64_t before, after, target = -1;
    if (!number_take_whole(&text, &before) || !span_take(&text, "->") || !number_take_whole(&text, &after) ||
        (text.len > 0 && !(span_take(&text, "(") && number_take_whole(&text, &target) && span_take(&text, ")"))))
        return TYPE_UNREADABLE;
    if (target < 0 && (area == AREA_EDEN || area == AREA_SURVIVOR))
        return TYPE_UNREADABLE;
    out->values[0] = amount_of(before);
    out->values[1] = amount_of(after);
    out->values[3] = amount_of(target);
    out->count = 4;
    out->area = (uint8_t)area;
    out->collector = COLLECTOR_G1;
    return TYPE_REGIONS;
}

static enum line_type scan_zgc_metaspace(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    if (!unified_match(scan, SIZE " used, (?:" SIZE " capacity, )?" SIZE " committed"))
        return amount_known(out->gc_id) ? TYPE_UNREADABLE : TYPE_NOT_READ;
    out->values[0] = (struct amount){ 0 };
    out->values[1] = scanner_kb(scan->scanner, 1);
    out->values[3] = scanner_kb(scan->scanner, 3);
    out->flags |= EVENT_METASPACE_IN_MB;
    out->collector = COLLECTOR_ZGC;
    if (scanner_group(scan->scanner, 2).len > 0)
        out->max_version = 15;
    return TYPE_METASPACE;
}

static enum line_type scan_metaspace(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    struct span text = scan->message;
    out->count = 4;
    if (!take_change(&text, out->values))
        return scan_zgc_metaspace(scan);
    if (!amount_known(out->values[2])) { /* in the older form the last size is reserved address space */
        out->count = 2;
        out->max_version = 13;
        return TYPE_METASPACE;
    }
    out->min_version = 11;
    if (span_take(&text, " NonClass: ")) {
        const char *space = memchr(text.ptr, ' ', text.len);
        text = span_between(space != NULL ? space : span_end(text), span_end(text));
        out->count = span_take(&text, " Class: ") && take_change(&text, out->values + 4) ? 8 : 4;
    }
    return TYPE_METASPACE;
}

/* Without tags, such a line may be a JDK 8 log's or the application's. */
static enum line_type unreadable_if_tagged(const struct unified_scan *scan, bool is_damaged)
{
    return is_damaged && scan->scanner->layout.tags != 0 ? TYPE_UNREADABLE : TYPE_NOT_READ;
}

/* A line of the summaries around a collection (at debug level) and at exit. */
static enum line_type scan_summary(struct unified_scan *scan, enum area area)
{
    struct unified_line *out = scan->out;
    if (!unified_match(scan, " ++used " SIZE ",(?: capacity " SIZE ",)? committed " SIZE ", reserved " SIZE))
        return unreadable_if_tagged(scan, scan->message.len == 0 || span_starts_with(span_trim(scan->message), "u"));
    bool has_capacity = scanner_group(scan->scanner, 2).len > 0;
    if (has_capacity && scan->scanner->layout.message == 0 && !amount_known(out->gc_id))
        return TYPE_NOT_READ; /* JDK 8 prints the same */
    unified_limit_version(scan, has_capacity ? 0 : 16, has_capacity ? 15 : 0);
    out->values[0] = scanner_kb(scan->scanner, 1);
    out->values[1] = scanner_kb(scan->scanner, 3);
    out->values[2] = scanner_kb(scan->scanner, 4);
    out->count = 3;
    out->area = (uint8_t)area;
    if (amount_known(out->gc_id))
        return TYPE_DUMP;
    struct span tags = layout_tags(&scan->scanner->layout, scan->line);
    return tags.len == 0 || span_ends_with(tags, "exit") ? TYPE_EXIT : TYPE_SKIPPED;
}

/* The rows of ZGC's table have a column for each point of the cycle. */
static enum line_type scan_table_row(struct unified_scan *scan, enum line_type type, const char *pattern)
{
    if (!unified_match(scan, pattern))
        return unreadable_if_tagged(scan, type != TYPE_REPORT_FACT);
    unified_take_sizes(scan, 1, 1);
    return type;
}

static enum line_type scan_capacity_row(struct unified_scan *scan)
{
    if (!unified_match(scan, "(?: ++[0-9]++M \\([0-9]++%\\)){3} ++" SIZE " \\((100%)?"))
        return TYPE_NOT_READ;
    unified_take_sizes(scan, 1, 1);
    if (scanner_group(scan->scanner, 2).len > 0)
        scan->out->values[scan->out->count++] = scan->out->values[0];
    return TYPE_CAPACITY;
}

/* Without tags these lines are left alone, as JDK 8 prints the same. */
static enum line_type scan_exit_heap(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    if (!span_ends_with(layout_tags(&scan->scanner->layout, scan->line), "exit"))
        return TYPE_NOT_READ;
    int used = 2, capacity = 1;
    if (unified_match(scan, "(?:PSYoungGen|DefNew|(?:def|par) new generation) ++total " SIZE ", used " SIZE)) {
        out->area = AREA_YOUNG;
    } else if (unified_match(scan, "(?:\\w+OldGen|Tenured|[a-z -]+ generation) ++total " SIZE ", used " SIZE)) {
        out->area = AREA_OLD;
    } else if (unified_match(scan, "from space " SIZE)) {
        out->area = AREA_SURVIVOR;
    } else if (unified_match(scan, "ZHeap ++used " SIZE ", capacity " SIZE)) {
        used = 1;
        capacity = 2;
    } else if (!unified_match(scan, "garbage-first heap ++total (?:reserved \\w++, committed )?" SIZE ", used " SIZE)) {
        return unreadable_if_tagged(scan, span_find(scan->message, " tot") != NULL || unified_starts(scan, "ZHeap"));
    }
    if (out->area != AREA_SURVIVOR)
        out->values[0] = scanner_kb(scan->scanner, used);
    out->values[1] = scanner_kb(scan->scanner, capacity);
    return TYPE_EXIT_HEAP;
}

static enum line_type scan_indented(struct unified_scan *scan)
{
    struct span whole = scan->message, *rest = &scan->message;
    span_skip_spaces(rest);
    enum line_type type = TYPE_NOT_READ;
    if (span_take(rest, "Metaspace"))
        type = scan_summary(scan, AREA_METASPACE);
    else if (span_take(rest, "class space"))
        type = scan_summary(scan, AREA_CLASS_SPACE);
    else if (!amount_known(scan->out->gc_id))
        type = scan_exit_heap(scan);
    else if (span_take(rest, "Live: "))
        type = scan_table_row(scan, TYPE_LIVE, " ++- ++" SIZE);
    else if (span_take(rest, "Capacity:"))
        type = scan_capacity_row(scan);
    scan->message = whole;
    return type;
}

static enum line_type scan_with_id(struct unified_scan *scan)
{
    struct span *rest = &scan->message;
    switch (rest->ptr[0]) {
    case 'E':
        return span_take(rest, "Eden regions: ") ? scan_regions(scan, AREA_EDEN) : TYPE_NOT_READ;
    case 'S':
        return span_take(rest, "Survivor regions: ") ? scan_regions(scan, AREA_SURVIVOR) : TYPE_NOT_READ;
    case 'O':
        return span_take(rest, "Old regions: ") ? scan_regions(scan, AREA_OLD) : TYPE_NOT_READ;
    case 'H':
        if (span_take(rest, "Humongous regions: "))
            return scan_regions(scan, AREA_HUMONGOUS);
        if (!unified_starts(scan, "Heap before GC") && !unified_starts(scan, "Heap after GC"))
            return TYPE_NOT_READ;
        scan->out->after_pause = unified_starts(scan, "Heap after");
        return TYPE_DUMP_SIDE;
    case 'P':
        if (span_take(rest, "PSYoungGen: "))
            return scan_generation(scan, AREA_YOUNG, COLLECTOR_PARALLEL);
        if (span_take(rest, "ParOldGen: ") || (scan->out->serial_old = span_take(rest, "PSOldGen: ")))
            return scan_generation(scan, AREA_OLD, COLLECTOR_PARALLEL);
        return span_take(rest, "ParNew: ") ? scan_generation(scan, AREA_YOUNG, COLLECTOR_CMS) : TYPE_NOT_READ;
    case 'D':
        return span_take(rest, "DefNew: ") ? scan_generation(scan, AREA_YOUNG, COLLECTOR_SERIAL) : TYPE_NOT_READ;
    case 'T':
        return span_take(rest, "Tenured: ") ? scan_generation(scan, AREA_OLD, COLLECTOR_SERIAL) : TYPE_NOT_READ;
    case 'C':
        return span_take(rest, "CMS: ") ? scan_generation(scan, AREA_OLD, COLLECTOR_CMS) : TYPE_NOT_READ;
    case 'R':
        return span_take(rest, "Reclaimed:")
                   ? scan_table_row(scan, TYPE_RECLAIMED, " ++- ++- ++[0-9]++M \\([0-9]++%\\) ++" SIZE)
                   : TYPE_NOT_READ;
    case 'M':
        if (!span_take(rest, "Max Capacity: "))
            return TYPE_NOT_READ;
        scan->out->fact = JVM_heap_max_kb;
        return scan_table_row(scan, TYPE_REPORT_FACT, SIZE);
    default:
        return TYPE_NOT_READ;
    }
}

enum line_type unified_scan_sizes(struct unified_scan *scan)
{
    if (scan->message.len == 0)
        return TYPE_NOT_READ;
    if (unified_starts(scan, " "))
        return scan_indented(scan);
    struct span whole = scan->message;
    enum line_type type = span_take(&scan->message, "Metaspace: ") ? scan_metaspace(scan)
                          : amount_known(scan->out->gc_id)         ? scan_with_id(scan)
                                                                   : TYPE_NOT_READ;
    scan->message = whole;
    return type;
}

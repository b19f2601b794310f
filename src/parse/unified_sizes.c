/* Unified log lines with the sizes of generations, regions and metaspace. */
#include "parse/unified.h"

#define SIZED_CHANGE SIZE "\\(" SIZE "\\)->" SIZE "\\(" SIZE "\\)"

/* The log has "used(capacity)->used(capacity)"; the timeline has both uses first. */
static void take_changes(struct unified_scan *scan, uint8_t changes)
{
    unified_take_sizes(scan, 1, (uint8_t)(4 * changes));
    for (struct amount *change = scan->out->values; change < scan->out->values + scan->out->count; change += 4) {
        struct amount capacity_before = change[1];
        change[1] = change[2];
        change[2] = capacity_before;
    }
}

static enum line_type scan_generation(struct unified_scan *scan, size_t field, enum collector collector)
{
    struct unified_line *out = scan->out;
    out->field = (uint8_t)field;
    out->collector = (uint8_t)collector;
    if (unified_match(scan, SIZED_CHANGE "(?: Eden: " SIZED_CHANGE " From: " SIZED_CHANGE ")?")) {
        take_changes(scan, scanner_group(scan->scanner, 5).len > 0 && field == offsetof(struct detail, young) ? 3 : 1);
        out->min_version = 14;
        return TYPE_AMOUNTS;
    }
    if (!unified_match(scan, HEAP_CHANGE)) /* at trace level, sentences start with the generation's name too */
        return scan->message.len > 0 && is_letter(scan->message.ptr[0]) ? TYPE_SKIPPED : TYPE_UNREADABLE;
    unified_take_sizes(scan, 1, 3);
    out->values[3] = out->values[2];
    out->values[2] = (struct amount){ 0 };
    out->count = 4;
    out->max_version = 13;
    return TYPE_AMOUNTS;
}

static enum line_type scan_regions(struct unified_scan *scan, size_t field)
{
    struct unified_line *out = scan->out;
    if (!unified_match(scan, "([0-9]++)->([0-9]++)(?:\\(([0-9]++)\\)|$)"))
        return TYPE_UNREADABLE;
    out->values[0] = amount_of(scanner_scaled(scan->scanner, 1, 0));
    out->values[1] = amount_of(scanner_scaled(scan->scanner, 2, 0));
    out->values[3] = amount_of(scanner_scaled(scan->scanner, 3, 0));
    out->count = field == offsetof(struct detail, humongous_before_kb) ? 2 : 4;
    out->field = (uint8_t)field;
    out->collector = COLLECTOR_G1;
    return TYPE_REGIONS;
}

static enum line_type scan_metaspace(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    if (unified_match(scan, SIZED_CHANGE "(?: NonClass: [^ ]++ Class: " SIZED_CHANGE ")?")) {
        take_changes(scan, 2);
        out->min_version = 11;
    } else if (unified_match(scan, HEAP_CHANGE)) { /* the third size is reserved address space */
        unified_take_sizes(scan, 1, 2);
        out->max_version = 13;
    } else if (unified_match(scan, SIZE " used, (?:" SIZE " capacity, )?" SIZE " committed")) {
        out->values[1] = scanner_kb(scan->scanner, 1);
        out->values[3] = scanner_kb(scan->scanner, 3);
        out->flags |= EVENT_METASPACE_IN_MB;
        out->collector = COLLECTOR_ZGC;
        if (scanner_group(scan->scanner, 2).len > 0)
            out->max_version = 15;
    } else {
        return amount_known(out->gc_id) ? TYPE_UNREADABLE : TYPE_NOT_READ;
    }
    out->count = 8;
    return TYPE_METASPACE;
}

/* A line of the summaries around a collection (at debug level) and at exit. */
static enum line_type scan_summary(struct unified_scan *scan, size_t field)
{
    struct unified_line *out = scan->out;
    if (!unified_match(scan, " ++used " SIZE ",(?: capacity " SIZE ",)? committed " SIZE ", reserved " SIZE))
        return TYPE_NOT_READ;
    bool has_capacity = scanner_group(scan->scanner, 2).len > 0;
    if (has_capacity && scan->scanner->layout.message == 0 && !amount_known(out->gc_id))
        return TYPE_NOT_READ; /* JDK 8 prints the same */
    unified_limit_version(scan, has_capacity ? 0 : 16, has_capacity ? 15 : 0);
    out->values[0] = scanner_kb(scan->scanner, 1);
    out->values[1] = scanner_kb(scan->scanner, 3);
    out->values[2] = scanner_kb(scan->scanner, 4);
    out->count = 3;
    out->field = (uint8_t)field;
    if (amount_known(out->gc_id))
        return TYPE_DUMP;
    struct span tags = layout_tags(&scan->scanner->layout, scan->line);
    return tags.len == 0 || span_ends_with(tags, "exit") ? TYPE_EXIT : TYPE_SKIPPED;
}

/* The rows of ZGC's table have a column for each point of the cycle. */
static enum line_type scan_table_row(struct unified_scan *scan, enum line_type type, const char *pattern)
{
    if (!unified_match(scan, pattern))
        return TYPE_NOT_READ;
    unified_take_sizes(scan, 1, 1);
    return type;
}

static enum line_type scan_indented(struct unified_scan *scan)
{
    struct span whole = scan->message, *rest = &scan->message;
    while (span_take(rest, " "))
        continue;
    enum line_type type = TYPE_NOT_READ;
    if (span_take(rest, "Metaspace"))
        type = scan_summary(scan, offsetof(struct detail, metaspace));
    else if (span_take(rest, "class space"))
        type = scan_summary(scan, offsetof(struct detail, class_space));
    else if (span_take(rest, "Live: ") && amount_known(scan->out->gc_id))
        type = scan_table_row(scan, TYPE_LIVE, " ++- ++" SIZE);
    scan->message = whole;
    return type;
}

static enum line_type scan_with_id(struct unified_scan *scan)
{
    struct span *rest = &scan->message;
    if (span_take(rest, "Eden regions: "))
        return scan_regions(scan, offsetof(struct detail, eden));
    if (span_take(rest, "Survivor regions: "))
        return scan_regions(scan, offsetof(struct detail, survivor));
    if (span_take(rest, "Old regions: "))
        return scan_regions(scan, offsetof(struct detail, old));
    if (span_take(rest, "Humongous regions: "))
        return scan_regions(scan, offsetof(struct detail, humongous_before_kb));
    if (span_take(rest, "PSYoungGen: "))
        return scan_generation(scan, offsetof(struct detail, young), COLLECTOR_PARALLEL);
    if (span_take(rest, "ParOldGen: ") || (scan->out->serial_old = span_take(rest, "PSOldGen: ")))
        return scan_generation(scan, offsetof(struct detail, old), COLLECTOR_PARALLEL);
    if (span_take(rest, "DefNew: "))
        return scan_generation(scan, offsetof(struct detail, young), COLLECTOR_SERIAL);
    if (span_take(rest, "Tenured: "))
        return scan_generation(scan, offsetof(struct detail, old), COLLECTOR_SERIAL);
    if (span_take(rest, "ParNew: "))
        return scan_generation(scan, offsetof(struct detail, young), COLLECTOR_CMS);
    if (span_take(rest, "CMS: "))
        return scan_generation(scan, offsetof(struct detail, old), COLLECTOR_CMS);
    if (unified_starts(scan, "Allocated: "))
        return scan_table_row(scan, TYPE_ALLOCATED, "Allocated: ++-(?: ++[0-9]++M \\([0-9]++%\\)){2} ++" SIZE);
    if (unified_starts(scan, "Heap before GC") || unified_starts(scan, "Heap after GC")) {
        scan->out->field = unified_starts(scan, "Heap after");
        return TYPE_DUMP_SIDE;
    }
    return TYPE_NOT_READ;
}

enum line_type unified_scan_sizes(struct unified_scan *scan)
{
    if (unified_starts(scan, " "))
        return scan_indented(scan);
    struct span whole = scan->message;
    enum line_type type = span_take(&scan->message, "Metaspace: ") ? scan_metaspace(scan)
                          : amount_known(scan->out->gc_id)         ? scan_with_id(scan)
                                                                   : TYPE_NOT_READ;
    scan->message = whole;
    return type;
}

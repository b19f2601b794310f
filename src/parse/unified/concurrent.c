/* Unified log lines about the concurrent cycles of G1, CMS, ZGC and Shenandoah, and the threads that wait for them. */
#include "parse/unified/unified.h"

/* With a duration the line ends the cycle; without, it starts it. */
static enum line_type scan_g1_cycle(struct unified_scan *scan)
{
    scan->out->collector = COLLECTOR_G1;
    if (scan->message.len == 0)
        return unified_event(scan, EVENT_CYCLE_START, NAME_NONE);
    return unified_match(scan, " " DECIMAL "ms") && unified_take_duration(scan, 1, 6)
               ? unified_event(scan, EVENT_CYCLE, NAME_NONE)
               : TYPE_UNREADABLE_PAUSE;
}

/* Shenandoah logs no end of a cycle; its last cleanup is taken for that once the run is complete. */
static enum line_type scan_shenandoah_cleanup(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    if (!unified_match(scan, "(?: \\((Young|Old|Global)\\))?+(?: \\([a-z ]++\\))*+ " HEAP_CHANGE " " DECIMAL "ms"))
        return unified_tags_are(scan, "gc") && !span_ends_with(scan->message, "ms") ? TYPE_UNREADABLE_PAUSE
                                                                                    : TYPE_SKIPPED;
    struct span generation = scanner_group(scan->scanner, 1);
    out->flags = EVENT_HEAP_IN_MB | (span_is(generation, "Young") ? EVENT_MINOR : 0U) |
                 (span_is(generation, "Old") ? EVENT_OF_OLD : 0U);
    out->collector = COLLECTOR_SHENANDOAH;
    unified_take_sizes(scan, 2, 3);
    return unified_event(scan, EVENT_CYCLE, NAME_NONE);
}

static enum line_type scan_phase(struct unified_scan *scan)
{
    struct span *rest = &scan->message;
    if (span_take(rest, "Cycle")) {
        unified_limit_version(scan, 0, 15);
        return scan_g1_cycle(scan);
    }
    bool undone = span_take(rest, "Undo Cycle");
    if (undone || span_take(rest, "Mark Cycle")) {
        scan->out->flags = undone ? EVENT_ABORTED : 0;
        unified_limit_version(scan, 16, 0);
        return scan_g1_cycle(scan);
    }
    if (span_take(rest, "cleanup"))
        return scan_shenandoah_cleanup(scan);
    if (span_is(*rest, "Mark Abort"))
        return unified_event(scan, EVENT_MARKER, MARKER_MARK_ABORT);
    if (unified_starts(scan, "Mark reset for overflow"))
        return unified_event(scan, EVENT_MARKER, MARKER_MARK_OVERFLOW);
    if (unified_starts(scan, "Sweep ")) {
        if (!span_ends_with(*rest, "ms"))
            return is_digit(rest->ptr[strlen("Sweep ")]) ? TYPE_UNREADABLE_PAUSE : TYPE_SKIPPED;
        scan->out->collector = COLLECTOR_CMS;
        return unified_event(scan, EVENT_CYCLE, NAME_NONE);
    }
    /* CMS has a whole line "Concurrent Mark". */
    static const char *const cycles[] = { "Cycle", "Mark Cycle", "Undo Cycle", "cleanup" };
    bool is_cut = !span_is(*rest, "Mark") && unified_is_start_of_one(*rest, cycles, COUNT_OF(cycles));
    return is_cut && unified_tags_are(scan, "gc") ? TYPE_UNREADABLE_PAUSE : TYPE_SKIPPED;
}

static enum line_type scan_zgc_cycle(struct unified_scan *scan, bool generational, bool minor)
{
    struct unified_line *out = scan->out;
    if (!unified_match(scan, "\\(((?:[^()]++|\\(\\))++)\\)(?:$|( Aborted)| " SIZE "\\([0-9]++%\\)->" SIZE
                             "\\([0-9]++%\\)(?: " DECIMAL "s)?$)"))
        return TYPE_UNREADABLE_PAUSE;
    out->collector = COLLECTOR_ZGC;
    out->generational = generational;
    unified_limit_version(scan, generational ? 21 : 11, generational ? 0 : 23);
    out->cause = scanner_name(scan->scanner, 1);
    out->flags = minor ? EVENT_MINOR : 0;
    if (scanner_group(scan->scanner, 2).len > 0) {
        out->flags |= EVENT_ABORTED;
    } else if (scanner_group(scan->scanner, 3).len > 0) {
        out->flags |= EVENT_HEAP_IN_MB;
        unified_take_sizes(scan, 3, 2);
        if (!unified_take_duration(scan, 5, 9))
            out->duration_ns = 0;
    } else {
        return unified_event(scan, EVENT_CYCLE_START, NAME_NONE);
    }
    return unified_event(scan, EVENT_CYCLE, NAME_NONE);
}

/* The same words head rows of the statistics, and the start of a stall at debug level. */
static enum line_type scan_stall(struct unified_scan *scan, enum name name)
{
    if (!unified_match(scan, ".*\\) " DECIMAL "ms$"))
        return unified_tags_are(scan, "gc") && scan->scanner->layout.level != LEVEL_DEBUG ? TYPE_UNREADABLE_PAUSE
                                                                                          : TYPE_NOT_READ;
    scan->out->collector = COLLECTOR_ZGC;
    scan->out->gc_id = (struct amount){ 0 };
    return unified_take_duration(scan, 1, 6) ? unified_event(scan, EVENT_STALL, name) : TYPE_UNREADABLE;
}

/* A cycle whose trigger was cut may be one of those that are counted by their cause. */
static bool is_cut_trigger(struct span text)
{
    static const char *const counted[] = { "Metadata GC Threshold", "Explicit GC request (System.gc())",
                                           "GC request (System.gc())" };
    return !span_take_through(&text, ": ") || unified_is_start_of_one(text, counted, COUNT_OF(counted));
}

/* Most triggers are sentences with numbers in them, which all mean a routine cycle. */
static enum line_type scan_trigger(struct unified_scan *scan)
{
    if (is_cut_trigger(scan->message) && unified_tags_are(scan, "gc"))
        return TYPE_UNREADABLE_PAUSE;
    if (!unified_match(scan,
                       "Trigger(?: \\((?:Young|Old|Global|YOUNG|OLD|GLOBAL)\\))?: (?:(Metadata GC [A-Za-z ]++)$|"
                       "[A-Za-z ]*request \\((.*)\\)$|Handle (Allocation Failure)|"
                       "Learning|Average|Free|Time since|Alloc|Old|Resume|Expedite|Start next|Concurrent|Forced)"))
        return unified_tags_are(scan, "gc") ? (scan->out->cause = CAUSE_CONCURRENT_GC, TYPE_TRIGGER) : TYPE_NOT_READ;
    scan->out->cause = CAUSE_CONCURRENT_GC;
    for (int group = 1; group <= 3; group++) {
        if (scanner_group(scan->scanner, group).len > 0)
            scan->out->cause = scanner_name(scan->scanner, group);
    }
    scan->out->collector = COLLECTOR_SHENANDOAH;
    return TYPE_TRIGGER;
}

/* The time that Shenandoah slowed all threads together, since the last such line. */
static enum line_type scan_pacing(struct unified_scan *scan)
{
    if (!unified_match(scan, " *+([0-9]++) of ++[0-9]++ ms ") || !unified_take_duration(scan, 1, 6))
        return TYPE_NOT_READ;
    return scan->out->duration_ns > 0 ? unified_event(scan, EVENT_STALL, STALL_PACING) : TYPE_SKIPPED;
}

enum line_type unified_scan_concurrent(struct unified_scan *scan)
{
    struct span *rest = &scan->message;
    if (amount_known(scan->out->gc_id)) {
        if (span_take(rest, "Concurrent "))
            return scan_phase(scan);
        if (span_take(rest, "Garbage Collection "))
            return scan_zgc_cycle(scan, false, false);
        if (span_take(rest, "Major Collection "))
            return scan_zgc_cycle(scan, true, false);
        if (span_take(rest, "Minor Collection "))
            return scan_zgc_cycle(scan, true, true);
        if (unified_starts(scan, "Cancel") || unified_starts(scan, "Failed to allocate") ||
            unified_starts(scan, "Attempting ") || unified_starts(scan, "Terminating old") ||
            unified_starts(scan, "Bootstrap cycle") || unified_starts(scan, "Clearing All Soft"))
            return TYPE_SKIPPED;
    }
    if (unified_starts(scan, "Allocation Stall ("))
        return scan_stall(scan, CAUSE_ALLOCATION_STALL);
    if (unified_starts(scan, "Relocation Stall ("))
        return scan_stall(scan, STALL_RELOCATION);
    if (unified_starts(scan, "Out Of Memory (") && span_ends_with(*rest, ")"))
        return unified_event(scan, EVENT_MARKER, MARKER_OOM_HEAP);
    if (unified_starts(scan, "Trigger"))
        return scan_trigger(scan);
    return span_ends_with(*rest, "%): <total>") ? scan_pacing(scan) : TYPE_NOT_READ;
}

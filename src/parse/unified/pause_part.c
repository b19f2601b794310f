/* Unified log lines from inside a pause: its phases, workers, CPU times and failures. */
#include "parse/unified/unified.h"

static enum line_type take_numbers(struct unified_scan *scan, enum line_type type, uint8_t count, unsigned decimals)
{
    for (uint8_t i = 0; i < count; i++)
        scan->out->values[i] = amount_of(scanner_scaled(scan->scanner, i + 1, decimals));
    scan->out->count = count;
    return type;
}

/* "NAME: 1.2ms" or "NAME 1.2ms". */
static enum line_type scan_phase(struct unified_scan *scan, struct span text)
{
    if (!span_ends_with(text, "ms"))
        return TYPE_NOT_READ;
    struct span name = { text.ptr, text.len - 2 };
    while (name.len > 0 && name.ptr[name.len - 1] != ' ')
        name.len--;
    struct span number = span_after(text, name.len);
    int64_t us;
    if (name.len < 3 || !is_letter(name.ptr[0]) || !number_take_scaled(&number, 3, &us) || number.len != 2)
        return TYPE_NOT_READ;
    name.len -= name.ptr[name.len - 2] == ':' ? 2 : 1;
    if (!is_letter(name.ptr[name.len - 1]))
        return TYPE_NOT_READ;
    scan->out->name = us > 0 ? names_intern(scan->scanner->names, name) : NAME_NONE;
    scan->out->values[0] = amount_of(us);
    scan->out->count = 1;
    return TYPE_PHASE;
}

static enum line_type scan_cpu(struct unified_scan *scan)
{
    struct span text = scan->message;
    scan->out->count = 3;
    return scan_cpu_times(&text, "User=", "s Sys=", "s Real=", scan->out->values) && span_take(&text, "s")
               ? TYPE_CPU
               : TYPE_UNREADABLE;
}

/* "Using 2 workers of 8 for evacuation"; the same is said of concurrent work. */
static enum line_type scan_workers(struct unified_scan *scan)
{
    struct span text = span_after(scan->message, strlen("Using "));
    int64_t workers;
    if (!number_take_whole(&text, &workers) || workers > UINT16_MAX || !span_take(&text, " workers of ") ||
        !(span_ends_with(text, " for evacuation") || span_ends_with(text, " for full compaction")))
        return TYPE_NOT_READ;
    scan->out->values[0] = amount_of(workers);
    scan->out->count = 1;
    return TYPE_WORKERS;
}

static enum line_type scan_references(struct unified_scan *scan)
{
    if (!unified_match(scan, " *+(?:Phase 1: )?Reference Processing:? " DECIMAL "ms"))
        return TYPE_NOT_READ;
    return take_numbers(scan, TYPE_REFERENCES, 1, 3);
}

/* Top-level phases are logged at info level: indented by two in G1's young pauses, and not at all in Full GCs. */
static enum line_type scan_phases(struct unified_scan *scan)
{
    struct span name = scan->message;
    span_skip_spaces(&name);
    if (span_starts_with(name, "Reference Proc") || span_starts_with(name, "Phase 1: Reference"))
        return scan_references(scan);
    const struct layout *layout = &scan->scanner->layout;
    if (layout->level == LEVEL_DEBUG || scan->out->flags != 0 || !amount_known(scan->out->gc_id) ||
        span_starts_with(name, "Concurrent"))
        return TYPE_NOT_READ;
    if (scan->message.len - name.len == 2)
        return scan_phase(scan, name);
    if (unified_starts(scan, "Phase ") && name.len > 9 && name.ptr[7] == ':')
        return scan_phase(scan, span_after(name, strlen("Phase 1: ")));
    bool is_tagged = layout->level == LEVEL_INFO && span_starts_with(span_after(scan->line, layout->tags), "gc,phases");
    return is_tagged ? scan_phase(scan, scan->message) : TYPE_NOT_READ;
}

static enum line_type with_flags(struct unified_scan *scan, enum event_flag flags)
{
    scan->out->flags = flags;
    return TYPE_FLAGS;
}

enum line_type unified_scan_pause_part(struct unified_scan *scan)
{
    if (unified_starts(scan, " "))
        return scan_phases(scan);
    if (unified_starts(scan, "User=") && amount_known(scan->out->gc_id))
        return scan_cpu(scan);
    if (unified_starts(scan, "Using "))
        return scan_workers(scan);
    if (unified_starts(scan, "Desired survivor") && amount_known(scan->out->gc_id))
        return unified_match(scan, "[^,]*+, new threshold ([0-9]++) \\(max(?: threshold)? ([0-9]++)\\)")
                   ? take_numbers(scan, TYPE_TENURING, 2, 0)
                   : TYPE_UNREADABLE;
    if (amount_known(scan->out->gc_id) &&
        (scan_age_row(scan->message, scan->out->values) || unified_starts(scan, "Age table with"))) {
        scan->out->count = 2;
        return TYPE_AGE;
    }
    if (span_is(scan->message, "To-space exhausted"))
        return with_flags(scan, EVENT_EVACUATION_FAILED);
    if (span_is(scan->message, "Promotion failed"))
        return with_flags(scan, EVENT_PROMOTION_FAILED);
    if (unified_starts(scan, "Attempting maxim"))
        return with_flags(scan, EVENT_CLEARS_SOFT_REFS);
    if (unified_starts(scan, "Cancelling GC: Upgrade To Full") ||
        unified_starts(scan, "Degenerated GC upgrading to Full") || unified_starts(scan, "Cannot finish degeneration"))
        return with_flags(scan, EVENT_UPGRADED);
    return scan_phases(scan);
}

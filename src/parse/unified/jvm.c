/* Unified log lines about the JVM as a whole: the start-up block, safepoints, and the report on running out of
 * metaspace. */
#include "parse/unified/unified.h"

static enum line_type take_fact(struct unified_scan *scan, enum line_type type, enum jvm_amount fact,
                                struct amount value)
{
    scan->out->fact = (uint8_t)fact;
    scan->out->values[0] = value;
    scan->out->count = 1;
    return type;
}

static struct amount bytes_as_kb(int64_t bytes)
{
    return amount_of(bytes < 0 ? -1 : bytes / KB);
}

ALWAYS_INLINE bool take_ns(struct span *text, const char *label, int64_t *ns)
{
    return span_take_through(text, label) && number_take_long(text, ns) && span_take(text, " ns");
}

static enum line_type scan_safepoint(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    int64_t reaching_ns, total_ns;
    if (unified_starts(scan, "Safepoint \"")) {
        struct span text = span_after(scan->message, strlen("Safepoint \""));
        const char *quote = memchr(text.ptr, '"', text.len);
        if (quote == NULL || quote == text.ptr)
            return TYPE_UNREADABLE;
        struct span operation = span_between(text.ptr, quote);
        text = span_between(quote, span_end(text));
        if (!take_ns(&text, "Reaching safepoint: ", &reaching_ns) || !take_ns(&text, "Total: ", &total_ns))
            return TYPE_UNREADABLE;
        out->name = names_intern(scan->scanner->names, operation);
        out->min_version = 13;
    } else {
        if (!unified_match(scan, "[^:]*+: " DECIMAL " seconds(?:, Stopping threads took: " DECIMAL " seconds)?"))
            return TYPE_UNREADABLE;
        total_ns = scanner_scaled(scan->scanner, 1, 9);
        reaching_ns = scanner_scaled(scan->scanner, 2, 9);
        out->max_version = 12;
    }
    out->values[0] = amount_of(total_ns < 0 ? -1 : total_ns / NS_PER_US + (total_ns % NS_PER_US >= NS_PER_US / 2));
    out->values[1] = amount_of(reaching_ns < 0 ? -1 : reaching_ns / NS_PER_US);
    return amount_known(out->values[0]) ? TYPE_SAFEPOINT : TYPE_UNREADABLE;
}

static enum line_type scan_collector(struct unified_scan *scan)
{
    struct span name = span_after(scan->message, strlen("Using "));
    for (enum collector collector = COLLECTOR_SERIAL; collector < COLLECTOR_COUNT; collector++) {
        if (span_is(name, collector_info(collector)->logged)) {
            scan->out->collector = (uint8_t)collector;
            return TYPE_COLLECTOR;
        }
    }
    return TYPE_NOT_READ;
}

static enum line_type scan_version(struct unified_scan *scan)
{
    if (!unified_match(scan, "Version: (([0-9]{1,2})[-+.][-+.0-9A-Za-z]*+) \\((?:release|fastdebug|slowdebug)\\)$"))
        return TYPE_NOT_READ;
    uint8_t version = (uint8_t)scanner_scaled(scan->scanner, 2, 0);
    unified_limit_version(scan, version, version);
    scan->out->text = scanner_group(scan->scanner, 1);
    return TYPE_VERSION;
}

/* "Label: value" in the start-up block. */
static enum line_type scan_start_fact(struct unified_scan *scan)
{
    static const struct {
        const char *label, *pattern;
        enum jvm_amount fact;
    } facts[] = {
        { "CPUs: ", "[0-9]++ total, ([0-9]++) available$", JVM_cpus },
        { "Memory: ", SIZE "$", JVM_memory_kb },
        { "Heap Region Size: ", SIZE "$", JVM_region_kb },
        { "Heap region size: ", SIZE "$", JVM_region_kb },
        { "Heap Initial Capacity: ", SIZE "$", JVM_heap_initial_kb },
        { "Initial Capacity: ", SIZE "$", JVM_heap_initial_kb },
        { "Heap Max Capacity: ", SIZE "$", JVM_heap_max_kb },
        { "Max Capacity: ", SIZE "$", JVM_heap_max_kb },
        { "Initialize Shenandoah heap: ", ".* " SIZE " max$", JVM_heap_max_kb },
        { "Parallel Workers: ", "([0-9]++)$", JVM_parallel_workers },
        { "Concurrent Workers: ", "([0-9]++)$", JVM_concurrent_workers },
        { "GC Workers: ", "([0-9]++) \\(", JVM_concurrent_workers },
        { "GC Workers Max: ", "([0-9]++) \\(", JVM_concurrent_workers },
    };
    for (size_t i = 0; i < COUNT_OF(facts); i++) {
        struct span value = scan->message;
        if (value.ptr[0] != facts[i].label[0] || !span_take(&value, facts[i].label))
            continue;
        if (!scanner_match(scan->scanner, facts[i].pattern, value)) /* it may be cut before its unit */
            return scan->scanner->layout.tags != 0 && scanner_match(scan->scanner, "[0-9]++$", value) &&
                           span_starts_with(span_of(facts[i].pattern), SIZE)
                       ? TYPE_UNREADABLE
                       : TYPE_NOT_READ;
        if (unified_starts(scan, "Heap region size"))
            scan->out->max_version = 14;
        struct amount size = scanner_kb(scan->scanner, 1);
        return take_fact(scan, TYPE_START_FACT, facts[i].fact,
                         amount_known(size) ? size : amount_of(scanner_scaled(scan->scanner, 1, 0)));
    }
    return TYPE_NOT_READ;
}

static enum line_type scan_start_up(struct unified_scan *scan)
{
    struct scanner *scanner = scan->scanner;
    if (unified_starts(scan, "Using "))
        return scan_collector(scan);
    if (unified_starts(scan, "Version: "))
        return scan_version(scan);
    if (unified_starts(scan, "Compressed Oops: E") || unified_starts(scan, "Compressed Oops: D"))
        return take_fact(scan, TYPE_OOPS, 0,
                         amount_of(unified_starts(scan, "Compressed Oops: E") ? ANSWER_YES : ANSWER_NO));
    if (unified_starts(scan, "Compressed class space mapped at") && unified_match(scan, ".* size: ([0-9]++)$"))
        return take_fact(scan, TYPE_START_FACT, JVM_class_space_reserved_kb,
                         bytes_as_kb(scanner_scaled(scanner, 1, 0)));
    if (unified_starts(scan, "Heap address: ") && unified_match(scan, ".* size: ([0-9]{1,9}) MB, Compressed Oops"))
        return take_fact(scan, TYPE_START_FACT, JVM_heap_max_kb, amount_of(scanner_scaled(scanner, 1, 0) * KB));
    if (span_is(scan->message, "Mode: Generational") || unified_starts(scan, "GC Workers for Old Generation")) {
        scan->out->generational = true;
        return TYPE_HINT;
    }
    if (scanner->layout.tags != 0 &&
        (unified_starts(scan, "UseLargePages disabled") ||
         (unified_starts(scan, "Failed to reserve") && span_find(scan->message, "large pages"))))
        return TYPE_LARGE_PAGES_FAILED;
    return scan_start_fact(scan);
}

static enum line_type scan_limit_report(struct unified_scan *scan)
{
    enum jvm_amount fact = unified_starts(scan, "MaxMetaspaceSize: ")           ? JVM_oom_max_metaspace_kb
                           : unified_starts(scan, "CompressedClassSpaceSize: ") ? JVM_oom_class_space_kb
                           : unified_starts(scan, "Initial GC threshold: ")     ? JVM_oom_initial_threshold_kb
                                                                                : JVM_AMOUNT_COUNT;
    if (fact == JVM_AMOUNT_COUNT || !unified_match(scan, "[^:]++: ([0-9]{1,6}[.,][0-9]++) ([KMG])B$"))
        return TYPE_NOT_READ;
    char unit = scanner_group(scan->scanner, 2).ptr[0];
    int64_t hundredths = scanner_scaled(scan->scanner, 1, 2) * (unit == 'G' ? MB : unit == 'M' ? KB : 1);
    return take_fact(scan, TYPE_REPORT_FACT, fact, amount_of((hundredths + 50) / 100));
}

enum line_type unified_scan_jvm(struct unified_scan *scan)
{
    if (scan->message.len == 0)
        return TYPE_NOT_READ;
    bool decorated = scan->scanner->layout.message != 0;
    if (unified_starts(scan, "Safepoint \"") || (decorated && unified_starts(scan, "Total time for which application")))
        return scan_safepoint(scan);
    if (span_ends_with(scan->message, "dropped due to async logging") && unified_match(scan, " *+([0-9]++) messages"))
        return take_fact(scan, TYPE_DROPPED, 0, amount_of(scanner_scaled(scan->scanner, 1, 0)));
    if (!is_letter(scan->message.ptr[0]))
        return TYPE_NOT_READ;
    if (unified_starts(scan, "Metaspace (data) allocation failed"))
        return unified_event(scan, EVENT_MARKER, MARKER_METASPACE_DATA_FAILED);
    if (unified_starts(scan, "Metaspace (class) allocation failed"))
        return unified_event(scan, EVENT_MARKER, MARKER_METASPACE_CLASS_FAILED);
    if (unified_starts(scan, "GC Overhead Limit exceeded too often")) /* and so the allocation fails */
        return unified_event(scan, EVENT_MARKER, MARKER_OOM_OVERHEAD);
    if (span_ends_with(scan->message, " words") && span_find(scan->message, "Retried waiting for GCLocker too often"))
        return unified_event(scan, EVENT_MARKER, MARKER_GC_LOCKER_RETRIES);
    enum line_type type = scan_limit_report(scan);
    return type != TYPE_NOT_READ ? type : scan_start_up(scan);
}

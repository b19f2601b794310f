/* The unified log lines that begin and sum up a pause. */
#include "parse/unified/unified.h"

#define GROUP " \\(((?:[^()]++|\\([^()]*+\\))*+)\\)"

/* Any name, and any number of groups in parentheses. */
static const char title_pattern[] = "Pause ([A-Za-z][A-Za-z-]*+(?: [A-Za-z][A-Za-z0-9-]*+)*+)"
                                    "(?:" GROUP "(?:" GROUP "(?:" GROUP "(?:" GROUP ")*+)?+)?+)?+";
enum { GROUP_NAME = 1, GROUP_FIRST = 2, GROUP_LAST = 5 };

static const struct pause_facts {
    uint8_t kind, collector;
} known_pauses[] = {
    [PAUSE_YOUNG] = { EVENT_YOUNG, COLLECTOR_UNKNOWN },
    [PAUSE_MIXED] = { EVENT_MIXED, COLLECTOR_G1 },
    [PAUSE_FULL] = { EVENT_FULL, COLLECTOR_UNKNOWN },
    [PAUSE_INITIAL_MARK] = { EVENT_INITIAL_MARK, COLLECTOR_CMS },
    [PAUSE_REMARK] = { EVENT_REMARK, COLLECTOR_UNKNOWN },
    [PAUSE_CLEANUP] = { EVENT_CLEANUP, COLLECTOR_G1 },
    [PAUSE_MARK_START] = { EVENT_PHASE, COLLECTOR_ZGC },
    [PAUSE_MARK_END] = { EVENT_PHASE, COLLECTOR_ZGC },
    [PAUSE_RELOCATE_START] = { EVENT_PHASE, COLLECTOR_ZGC },
    [PAUSE_INIT_MARK] = { EVENT_PHASE, COLLECTOR_SHENANDOAH },
    [PAUSE_FINAL_MARK] = { EVENT_PHASE, COLLECTOR_SHENANDOAH },
    [PAUSE_INIT_UPDATE_REFS] = { EVENT_PHASE, COLLECTOR_SHENANDOAH },
    [PAUSE_FINAL_UPDATE_REFS] = { EVENT_PHASE, COLLECTOR_SHENANDOAH },
    [PAUSE_FINAL_ROOTS] = { EVENT_PHASE, COLLECTOR_SHENANDOAH },
    [PAUSE_DEGENERATED] = { EVENT_DEGENERATED, COLLECTOR_SHENANDOAH },
};

/* The first group of G1's young pauses, from JDK 11. */
static bool read_g1_kind(struct unified_line *out, struct span group)
{
    if (span_is(group, "Mixed")) {
        out->kind = EVENT_MIXED;
        out->name = PAUSE_MIXED;
    } else if (span_is(group, "Concurrent Start")) {
        out->flags |= EVENT_STARTS_CYCLE;
    } else if (span_is(group, "Prepare Mixed")) {
        out->flags |= EVENT_PREPARES_MIXED;
    } else if (!span_is(group, "Normal")) {
        return false;
    }
    out->collector = COLLECTOR_G1;
    out->min_version = 11;
    return true;
}

static void read_group(struct unified_scan *scan, struct span group)
{
    struct unified_line *out = scan->out;
    if (out->kind == EVENT_YOUNG && read_g1_kind(out, group))
        return;
    if (span_take(&group, "Evacuation Failure")) {
        bool pinned = span_find(group, "Pinned") != NULL;
        out->flags |= (pinned ? EVENT_EVACUATION_PINNED : 0U) |
                      (!pinned || span_find(group, "Allocation") != NULL ? EVENT_EVACUATION_FAILED : 0U);
    } else if (span_is(group, "Young") || span_is(group, "Old") || span_is(group, "Global")) {
        out->flags |= group.ptr[0] == 'Y' ? EVENT_MINOR : group.ptr[0] == 'O' ? EVENT_OF_OLD : 0U;
        out->generational = true;
    } else if (out->kind == EVENT_DEGENERATED) {
        struct label name = units_label("Degenerated GC (%.*s)", SPAN_ARGS(group));
        out->name = names_intern(scan->scanner->names, span_of(name.text));
    } else if (out->kind != EVENT_PHASE && group.len > 0 && !is_digit(group.ptr[0])) {
        /* The groups of the other pauses are modes. In a young pause, an unknown first group is a new kind of G1's. */
        bool follows_kind =
            out->kind == EVENT_YOUNG && out->collector == COLLECTOR_UNKNOWN && out->cause >= KNOWN_NAME_COUNT;
        if (out->cause == NAME_NONE || follows_kind)
            out->cause = names_intern(scan->scanner->names, group);
    }
}

static void infer_from_cause(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    if (out->cause >= CAUSE_G1_EVACUATION && out->cause <= CAUSE_G1_PREVENTIVE)
        out->collector = COLLECTOR_G1;
    else if (out->cause == CAUSE_ERGONOMICS)
        out->collector = COLLECTOR_PARALLEL;
    if (out->cause == CAUSE_G1_COMPACTION || out->cause == CAUSE_G1_PREVENTIVE)
        out->min_version = 17;
    /* G1 in JDK 9 and 10 has CMS's name for the young pause that starts a cycle, but with a cause. */
    if (out->kind == EVENT_INITIAL_MARK && out->cause != NAME_NONE && out->cause != CAUSE_CMS_INITIAL_MARK) {
        out->kind = EVENT_YOUNG;
        out->name = PAUSE_YOUNG;
        out->flags |= EVENT_STARTS_CYCLE;
        out->collector = COLLECTOR_G1;
        unified_limit_version(scan, 9, 10);
    }
}

/* ZGC names the parts of its pauses like pauses, at debug level. */
static bool is_part_of_pause(const struct unified_scan *scan)
{
    return scan->scanner->layout.level == LEVEL_DEBUG || unified_starts(scan, "Pause Roots") ||
           unified_starts(scan, "Pause Weak Roots") || unified_starts(scan, "Pause Mark Try") ||
           unified_starts(scan, "Pause Remap TLAB");
}

static enum line_type scan_unfinished_pause(struct unified_scan *scan)
{
    struct span tags = { scan->line.ptr + scan->scanner->layout.tags, scan->scanner->layout.tags_len };
    if (span_starts_with(tags, "gc,start") || span_starts_with(tags, "gc,phases,start"))
        return TYPE_PAUSE_START;
    if (span_starts_with(tags, "gc,stats") || span_ends_with(scan->message, " us"))
        return TYPE_SKIPPED;
    bool looks_like_start = unified_match(scan, "Pause [A-Za-z -]++(?: ?\\((?:[^()]++|\\(\\))*+\\))*+$");
    return tags.len == 0 && looks_like_start ? TYPE_PAUSE_START : TYPE_UNREADABLE_PAUSE;
}

/* A size that is too large to be real is unknown, and the pause still counts. */
ALWAYS_INLINE bool take_heap_kb(struct span *text, struct amount *kb)
{
    if (scan_kb(text, kb))
        return true;
    size_t digits = 0;
    while (digits < text->len && is_digit(text->ptr[digits]))
        digits++;
    if (digits == 0 || digits == text->len || number_unit_shift(text->ptr[digits]) < 0)
        return false;
    *kb = (struct amount){ 0 };
    *text = span_after(*text, digits + 1);
    return true;
}

/* What follows a title: " 24M->23M(48M) 1.901ms". The sizes are optional, and JDK 9 has its times in parentheses. */
static bool read_pause_figures(struct unified_line *out, struct span text)
{
    struct span rest = text;
    struct amount kb[3];
    if (span_take(&rest, " ") && take_heap_kb(&rest, &kb[0])) {
        bool in_mb = rest.ptr[-1] == 'M';
        if (!span_take(&rest, "->") || !take_heap_kb(&rest, &kb[1]) || !span_take(&rest, "(") ||
            !take_heap_kb(&rest, &kb[2]) || !span_take(&rest, ")"))
            return false;
        text = rest;
        out->flags |= in_mb ? EVENT_HEAP_IN_MB : 0U;
        for (size_t i = 0; i < COUNT_OF(kb); i++)
            out->values[i] = kb[i];
    }
    if (span_take(&text, " (")) {
        while (text.len > 0 && text.ptr[0] != '\0' && strchr("0123456789.,s ", text.ptr[0]) != NULL)
            text = span_after(text, 1);
        if (!span_take(&text, ")"))
            return false;
    }
    if (!span_take(&text, " "))
        return false;
    span_skip_spaces(&text);
    return number_take_scaled(&text, 6, &out->duration_ns) && out->duration_ns <= LONGEST_DURATION_NS &&
           (span_take(&text, "ms") || span_take(&text, " ms")) &&
           (text.len == 0 || !(is_letter(text.ptr[0]) || is_digit(text.ptr[0])));
}

/* Reads the title that the pattern has just matched, in place of the oldest that the scanner remembers. */
static const struct pause_title *read_title(const struct unified_scan *line_scan)
{
    struct scanner *scanner = line_scan->scanner;
    struct unified_line out = { 0 };
    struct unified_scan scan = { scanner, line_scan->line, line_scan->message, &out };
    uint16_t name = scanner_name(scanner, GROUP_NAME);
    bool known = name >= PAUSE_YOUNG && name <= PAUSE_DEGENERATED;
    unified_event(&scan, known ? known_pauses[name].kind : EVENT_PHASE, name);
    out.collector = known ? known_pauses[name].collector : COLLECTOR_UNKNOWN;
    for (int i = GROUP_FIRST; i <= GROUP_LAST && scanner_group(scanner, i).len > 0; i++)
        read_group(&scan, scanner_group(scanner, i));
    infer_from_cause(&scan);

    struct span text = scanner_group(scanner, 0);
    struct pause_title *title = &scanner->titles[scanner->titles_read++ % COUNT_OF(scanner->titles)];
    *title = (struct pause_title){ .flags = out.flags,
                                   .name = out.name,
                                   .cause = out.cause,
                                   .kind = out.kind,
                                   .collector = out.collector,
                                   .min_version = out.min_version,
                                   .max_version = out.max_version,
                                   .generational = out.generational,
                                   .len = text.len <= sizeof title->text ? (uint8_t)text.len : 0 };
    memcpy(title->text, text.ptr, title->len);
    return title;
}

/* The same few titles make up nearly all of a log. One is whole if a figure follows it. */
static const struct pause_title *remembered_title(const struct scanner *scanner, struct span message)
{
    for (const struct pause_title *title = scanner->titles; title < scanner->titles + COUNT_OF(scanner->titles);
         title++) {
        if (title->len > 0 && title->len + 1U < message.len && message.ptr[title->len] == ' ' &&
            is_digit(message.ptr[title->len + 1]) && memcmp(title->text, message.ptr, title->len) == 0)
            return title;
    }
    return NULL;
}

enum line_type unified_scan_pause(struct unified_scan *scan)
{
    struct unified_line *out = scan->out;
    if (is_part_of_pause(scan))
        return TYPE_SKIPPED;
    if (span_ends_with(scan->message, ")"))
        return scan_unfinished_pause(scan);
    bool has_generation = out->flags != 0;
    const struct pause_title *title = remembered_title(scan->scanner, scan->message);
    if (title == NULL && !unified_match(scan, title_pattern))
        return scan_unfinished_pause(scan);
    size_t title_len = title != NULL ? title->len : scanner_group(scan->scanner, 0).len;
    if (!read_pause_figures(out, span_after(scan->message, title_len)))
        return scan_unfinished_pause(scan);

    if (title == NULL)
        title = read_title(scan);
    out->count = 3;
    out->flags |= title->flags;
    out->cause = title->cause;
    out->collector = title->collector;
    out->generational = has_generation || title->generational;
    unified_limit_version(scan, title->min_version, title->max_version);
    return unified_event(scan, title->kind, title->name);
}

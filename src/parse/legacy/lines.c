/* Tokenises the lines of JDK 8 and older logs that stand alone, and hands on the rest. */
#include "parse/legacy/token.h"

static struct amount whole_after(struct span *text, const char *needle)
{
    int64_t value;
    return amount_of(span_take_through(text, needle) && number_take_whole(text, &value) ? value : -1);
}

static struct amount kb_after(struct span *text, const char *needle)
{
    struct amount kb = { 0 };
    if (span_take_through(text, needle))
        legacy_take_kb(text, &kb);
    return kb;
}

/* ---- Heap summaries ---- */

static bool take_address(struct span *text, int64_t *address)
{
    if (!span_take_through(text, "0x"))
        return false;
    uint64_t sum = 0;
    for (; text->len > 0 && (is_digit(text->ptr[0]) || is_letter(text->ptr[0])); *text = span_after(*text, 1))
        sum = sum << 4 | (uint64_t)((text->ptr[0] & 0xf) + (is_digit(text->ptr[0]) ? 0 : 9));
    *address = (int64_t)(sum & INT64_MAX);
    return span_starts_with(*text, ",");
}

/* "17472K, 12% used [bottom, top, end)": the addresses give the use to the byte. */
static bool scan_young_space(struct span text, enum part part, struct token_line *line)
{
    struct amount capacity_kb;
    int64_t bottom, top;
    if (!legacy_take_kb(&text, &capacity_kb) || !take_address(&text, &bottom) || !take_address(&text, &top))
        return false;
    struct token *token = token_add(line, TOKEN_SPACE, part);
    token->values[0] = amount_of(top >= bottom ? (top - bottom) / KB : -1);
    token->values[1] = capacity_kb;
    return true;
}

static bool scan_metaspace(struct span text, enum part part, struct token_line *line)
{
    text = span_trim(text);
    if (!span_starts_with(text, "used "))
        return false;
    struct token *token = token_add(line, TOKEN_SPACE, part);
    token->values[0] = kb_after(&text, "used ");
    token->values[1] = kb_after(&text, "committed ");
    token->values[2] = kb_after(&text, "reserved ");
    return amount_known(token->values[0]);
}

static bool scan_generation(struct span text, struct token_line *line)
{
    static const struct {
        const char *title;
        uint8_t part, collector;
    } generations[] = {
        { "PSYoungGen ", PART_YOUNG, COLLECTOR_PARALLEL },
        { "par new generation ", PART_YOUNG, COLLECTOR_CMS },
        { "def new generation ", PART_YOUNG, COLLECTOR_SERIAL },
        { "ParOldGen ", PART_OLD, COLLECTOR_PARALLEL },
        { "PSOldGen ", PART_OLD, COLLECTOR_PARALLEL },
        { "tenured generation ", PART_OLD, COLLECTOR_SERIAL },
        { "concurrent mark-sweep generation ", PART_OLD, COLLECTOR_CMS },
        { "garbage-first heap ", PART_HEAP, COLLECTOR_G1 },
        { "PSPermGen ", PART_PERMGEN, COLLECTOR_PARALLEL },
        { "compacting perm gen ", PART_PERMGEN, COLLECTOR_UNKNOWN },
        { "concurrent-mark-sweep perm gen ", PART_PERMGEN, COLLECTOR_CMS },
    };
    for (size_t i = 0; i < COUNT_OF(generations); i++) {
        if (text.ptr[0] != generations[i].title[0] || !span_take(&text, generations[i].title))
            continue;
        struct token *token = token_add(line, TOKEN_SPACE, generations[i].part);
        token->collector = generations[i].collector;
        token->flags = strcmp(generations[i].title, "PSOldGen ") == 0 ? TOKEN_SERIAL_OLD : 0;
        token->values[1] = kb_after(&text, "total ");
        token->values[0] = kb_after(&text, ", used ");
        return amount_known(token->values[0]);
    }
    return false;
}

/* "3991M max, 3990M soft max, 3907M committed, 496M used" */
static bool scan_shenandoah_heap(struct span text, struct token_line *line)
{
    struct amount kb = { 0 }, committed_kb = { 0 };
    while (legacy_take_kb(&text, &kb) && !span_is(text, " used")) {
        if (span_starts_with(text, " committed"))
            committed_kb = kb;
        if (!span_take_through(&text, ", "))
            return false;
    }
    struct token *token = token_add(line, TOKEN_SPACE, PART_HEAP);
    token->values[0] = kb;
    token->values[1] = committed_kb;
    return amount_known(committed_kb);
}

/* The title may be cut anywhere after its first two words. */
static bool has_title(struct span text, const char *title)
{
    size_t len = text.len < strlen(title) ? text.len : strlen(title);
    return len >= strlen("Heap after") && memcmp(text.ptr, title, len) == 0;
}

bool legacy_scan_summary(struct span text, struct token_line *line)
{
    if (span_is(text, "Heap")) {
        token_add(line, TOKEN_SUMMARY, SUMMARY_ALONE);
        return true;
    }
    span_take(&text, "{");
    bool before = has_title(text, "Heap before GC invocations");
    if (!before && !has_title(text, "Heap after GC invocations"))
        return false;
    token_add(line, TOKEN_SUMMARY, before ? SUMMARY_BEFORE : SUMMARY_AFTER);
    return true;
}

/* ---- The header ---- */

/* "... Server VM (25.472-b08) for linux-amd64 JRE (Zulu 8.90) (1.8.0_472-b08), built on ..." */
static bool scan_version(struct span text, struct token_line *line)
{
    if (!span_take_through(&text, " VM (") || !span_take_through(&text, ") for ") || span_find(text, " JRE") == NULL)
        return false;
    /* Where the line was cut before the release, it still marks a launch. */
    const char *end = span_take_through(&text, "(1.") ? span_find(text, ")") : NULL;
    token_add(line, TOKEN_VERSION, 0)->text = end != NULL ? span_between(text.ptr - strlen("1."), end) : span_of("");
    return true;
}

static bool scan_large_pages_warning(struct span text, struct token_line *line)
{
    if (!span_take_through(&text, " VM warning: Failed to reserve ") ||
        !(span_starts_with(text, "shared memory") || span_starts_with(text, "large pages")))
        return false;
    token_add(line, TOKEN_NO_LARGE_PAGES, 0);
    return true;
}

/* "4k page, physical 24681184k(18552964k free), swap 0k(0k free)" */
static bool scan_memory(struct span text, struct token_line *line)
{
    struct token *token = token_add(line, TOKEN_MEMORY, 0);
    token->values[0] = whole_after(&text, "k page, physical ");
    return amount_known(token->values[0]) && span_ends_with(text, "k free)");
}

/* Its local time looks like a log shipper's, and may have been taken off as that. */
static bool scan_rotation(struct span text, struct token_line *line)
{
    struct date date = { 0 };
    if (text.len > 20 && text.ptr[20] == 'G' && date_take(&text, &date))
        span_take(&text, " ");
    bool created = span_starts_with(text, "GC log file created ");
    if (!created && !(span_starts_with(text, "GC log ") && span_find(text, ". Saved as ") != NULL))
        return false;
    token_add(line, created ? TOKEN_FILE_START : TOKEN_FILE_END, 0)->stamp.date = date;
    return true;
}

/* ---- Other lines ---- */

static bool scan_tenuring(struct span text, struct token_line *line)
{
    struct token *token = token_add(line, TOKEN_TENURING, 0);
    token->values[0] = whole_after(&text, "new threshold ");
    token->values[1] = whole_after(&text, "(max ");
    return span_starts_with(text, ")");
}

ALWAYS_INLINE struct amount take_seconds_as_us(struct span *text)
{
    int64_t ns;
    bool sound = number_take_scaled(text, 9, &ns) && span_take(text, " seconds") && ns <= LONGEST_DURATION_NS;
    return amount_of(sound ? (ns + NS_PER_US / 2) / NS_PER_US : -1);
}

/* Lines that end in " seconds". They may come in the middle of a record that a concurrent thread is writing. */
static bool scan_stopped(struct scanner *scanner, struct span text, struct token_line *line)
{
    static const char stopped[] = "Total time for which application threads were stopped: ";
    const char *at = span_find(text, stopped);
    bool is_stop = at != NULL;
    if (!is_stop && (at = span_find(text, "Application time: ")) == NULL)
        return false;
    struct span before = span_between(text.ptr, at);
    if (!legacy_scan_brackets(scanner, before, line) || line->count + 2 > MOST_TOKENS)
        line->count = 0;
    legacy_add_stamp(scanner, before, line);
    if (is_stop) {
        struct span rest = span_between(at + strlen(stopped), span_end(text));
        struct token *token = token_add(line, TOKEN_STOPPED, 0);
        token->values[0] = take_seconds_as_us(&rest);
        if (span_take(&rest, ", Stopping threads took: "))
            token->values[1] = take_seconds_as_us(&rest);
    }
    return true;
}

/* What is left of such a line that was cut. Its time is unknown unless that part is whole. */
static bool scan_cut_stop(struct scanner *scanner, struct span text, struct token_line *line)
{
    line->count = 0;
    const char *colon = is_digit(text.ptr[0]) ? span_find(text, ": Total time for") : NULL;
    if (colon == NULL)
        return false;
    if (!scan_stopped(scanner, text, line)) {
        legacy_add_stamp(scanner, span_between(text.ptr, colon + strlen(": ")), line);
        token_add(line, TOKEN_STOPPED, 0);
    }
    return true;
}

/* "[Parallel Time: 7.9 ms, GC Workers: 2]" and its like, below a G1 pause. Most are parts of parts, and give nothing.
 */
static bool scan_g1_phase(struct names *names, struct span text, size_t indent, struct token_line *line)
{
    static const char *const top_level[] = {
        "Parallel Time",       "Other",           "Clear CT",           "Code Root Fixup",
        "Code Root Migration", "Code Root Purge", "String Dedup Fixup", "Root Region Scan Waiting",
    };
    text = span_after(text, 1);
    bool ends_in_ms = span_ends_with(text, " ms]");
    if (!ends_in_ms && !span_starts_with(text, "Parallel Time: "))
        return indent >= 6 && text.len > 8 && span_ends_with(text, "]") && is_digit(span_end(text)[-2]);
    const char *colon = memchr(text.ptr, ':', text.len);
    if (colon == NULL)
        return false;
    struct span title = span_between(text.ptr, colon), rest = span_between(colon, span_end(text));
    int64_t us;
    if (!span_take(&rest, ": ") || !number_take_scaled(&rest, 3, &us) || !span_take(&rest, " ms"))
        return false;
    bool is_references = span_is(title, "Ref Proc") || span_is(title, "Ref Enq"), is_top_level = false;
    for (size_t i = 0; i < COUNT_OF(top_level) && indent < 6 && !is_top_level; i++)
        is_top_level = span_is(title, top_level[i]);
    if (!is_references && !is_top_level)
        return indent >= 3;
    struct token *token = token_add(line, TOKEN_PHASE, is_references ? PART_REFERENCES : PART_OTHER);
    token->name = is_top_level ? names_intern(names, title) : NAME_NONE;
    token->values[0] = amount_of(us);
    if (!ends_in_ms)
        token->values[1] = whole_after(&rest, "GC Workers: ");
    return true;
}

/* The text is trimmed and not empty. */
static bool scan_alone(struct names *names, struct span text, size_t indent, struct token_line *line)
{
    switch (text.ptr[0]) {
    case '[':
        return scan_g1_phase(names, text, indent, line);
    case '-':
        return scan_age_row(text, token_add(line, TOKEN_AGE, 0)->values);
    case '{':
    case 'H':
        return legacy_scan_summary(text, line);
    case 'C':
        if (!span_take(&text, "CommandLine flags: "))
            return false;
        token_add(line, TOKEN_FLAGS, 0)->text = text;
        return true;
    case 'D':
        return span_take(&text, "Desired survivor size ") && scan_tenuring(text, line);
    case 'G':
        return scan_rotation(text, line);
    case 'J':
    case 'O':
        return scan_version(text, line) || scan_large_pages_warning(text, line);
    case 'M':
        if (span_take(&text, "Memory: "))
            return scan_memory(text, line);
        return span_take(&text, "Metaspace ") && scan_metaspace(text, PART_METASPACE, line);
    case 'e':
        return span_take(&text, "eden space ") && scan_young_space(text, PART_EDEN, line);
    case 'f':
        return span_take(&text, "from space ") && scan_young_space(text, PART_SURVIVOR, line);
    case 'o':
    case 't':
        if (span_starts_with(text, "to   space ") || span_starts_with(text, "object space ") ||
            span_starts_with(text, "the space "))
            return span_ends_with(text, ")") && span_find(text, "% used [") != NULL;
        return scan_generation(text, line);
    case 'r':
        return span_take(&text, "region size ") && legacy_take_kb(&text, token_add(line, TOKEN_REGION, 0)->values);
    default:
        if (is_digit(text.ptr[0]))
            return span_ends_with(text, " used") ? scan_shenandoah_heap(text, line) : scan_rotation(text, line);
        return span_take(&text, "class space ") ? scan_metaspace(text, PART_CLASS_SPACE, line)
                                                : scan_generation(text, line);
    }
}

size_t legacy_scan(struct scanner *scanner, struct span text, void *record)
{
    struct token_line *line = record;
    struct span trimmed = span_trim(text);
    if (trimmed.len == 0)
        return 0;
    line->count = 0;
    if (!scan_alone(scanner->names, trimmed, (size_t)(trimmed.ptr - text.ptr), line)) {
        line->count = 0;
        if (!(span_ends_with(trimmed, " seconds") && scan_stopped(scanner, trimmed, line)) &&
            !legacy_scan_shenandoah(scanner, trimmed, line) && !legacy_scan_brackets(scanner, trimmed, line) &&
            !scan_cut_stop(scanner, trimmed, line))
            return 0;
    }
    if (line->count == 0)
        return RECORD_SKIPPED;
    return offsetof(struct token_line, tokens) + line->count * sizeof(struct token);
}

/* Tokenises the bracketed records of JDK 8 and older, in the same way for every collector but Shenandoah. */
#include "parse/legacy/token.h"

struct bracket_cursor {
    struct scanner *scanner;
    struct token_line *line;
    const char *start; /* of the line */
    struct span rest;
    bool sure; /* something was seen that only a GC log holds */
};

struct label_form {
    struct span text;
    uint8_t part, collector;
    bool is_phase;
    uint32_t flags;
};

#define LITERAL(text)          \
    {                          \
        text, sizeof(text) - 1 \
    }

/* What may follow "[". Any other bracket is still matched with its end, but proves nothing about its line. */
static const struct label_form labels[] = {
    { LITERAL("PSYoungGen"), PART_YOUNG, COLLECTOR_PARALLEL, false, 0 },
    { LITERAL("ParNew"), PART_YOUNG, COLLECTOR_CMS, false, 0 },
    { LITERAL("DefNew"), PART_YOUNG, COLLECTOR_SERIAL, false, 0 },
    { LITERAL("Eden: "), PART_EDEN, COLLECTOR_G1, false, 0 },
    { LITERAL("ParOldGen"), PART_OLD, COLLECTOR_PARALLEL, false, 0 },
    { LITERAL("Metaspace: "), PART_METASPACE, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("SoftReference, "), PART_REFERENCE_KIND, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("WeakReference, "), PART_REFERENCE_KIND, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("FinalReference, "), PART_REFERENCE_KIND, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("PhantomReference, "), PART_REFERENCE_KIND, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("JNI Weak Reference, "), PART_REFERENCE_KIND, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("PSOldGen"), PART_OLD, COLLECTOR_PARALLEL, false, TOKEN_SERIAL_OLD },
    { LITERAL("Tenured"), PART_OLD, COLLECTOR_SERIAL, false, 0 },
    { LITERAL("PSPermGen"), PART_PERMGEN, COLLECTOR_PARALLEL, false, 0 },
    { LITERAL("Perm :"), PART_PERMGEN, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("Perm:"), PART_PERMGEN, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("CMS Perm :"), PART_PERMGEN, COLLECTOR_CMS, false, 0 },
    { LITERAL("CMS"), PART_OLD, COLLECTOR_CMS, false, 0 },
    { LITERAL("1 CMS-initial-mark:"), PART_OLD_OCCUPANCY, COLLECTOR_CMS, false, EVENT_STARTS_CYCLE },
    { LITERAL("1 CMS-remark:"), PART_OLD_OCCUPANCY, COLLECTOR_CMS, false, 0 },
    { LITERAL("YG occupancy:"), PART_YOUNG_OCCUPANCY, COLLECTOR_CMS, false, 0 },
    { LITERAL("Rescan"), PART_OTHER, COLLECTOR_CMS, true, 0 },
    { LITERAL("weak refs processing"), PART_REFERENCES, COLLECTOR_CMS, true, 0 },
    { LITERAL("class unloading"), PART_OTHER, COLLECTOR_CMS, true, 0 },
    { LITERAL("scrub symbol table"), PART_OTHER, COLLECTOR_CMS, true, 0 },
    { LITERAL("scrub string table"), PART_OTHER, COLLECTOR_CMS, true, 0 },
    { LITERAL("scrub symbol & string tables"), PART_OTHER, COLLECTOR_CMS, true, 0 },
    { LITERAL("GC ref-proc"), PART_REFERENCES, COLLECTOR_G1, true, 0 },
    { LITERAL("Finalize Marking"), PART_OTHER, COLLECTOR_G1, true, 0 },
    { LITERAL("Unloading class "), PART_OTHER, COLLECTOR_UNKNOWN, false, 0 },
    { LITERAL("Unloading"), PART_OTHER, COLLECTOR_G1, true, 0 },
    { LITERAL("Class Histogram"), PART_OTHER, COLLECTOR_UNKNOWN, true, 0 },
    { LITERAL("Heap Dump ("), PART_OTHER, COLLECTOR_UNKNOWN, false, 0 },
};

/* What may follow "(". Here `part` is an event_kind. */
static const struct label_form notes[] = {
    { LITERAL("young)"), EVENT_YOUNG, COLLECTOR_G1, false, 0 },
    { LITERAL("mixed)"), EVENT_MIXED, COLLECTOR_G1, false, 0 },
    { LITERAL("partial)"), EVENT_MIXED, COLLECTOR_G1, false, 0 },
    { LITERAL("initial-mark)"), EVENT_YOUNG, COLLECTOR_G1, false, EVENT_STARTS_CYCLE },
    { LITERAL("to-space exhausted)"), EVENT_YOUNG, COLLECTOR_G1, false, EVENT_EVACUATION_FAILED },
    { LITERAL("to-space overflow)"), EVENT_YOUNG, COLLECTOR_G1, false, EVENT_EVACUATION_FAILED },
    { LITERAL("promotion failed)"), EVENT_YOUNG, COLLECTOR_UNKNOWN, false, EVENT_PROMOTION_FAILED },
    { LITERAL("concurrent mode failure)"), EVENT_YOUNG, COLLECTOR_CMS, false, EVENT_CONCURRENT_MODE_FAILURE },
    { LITERAL("concurrent mode interrupted)"), EVENT_YOUNG, COLLECTOR_CMS, false, EVENT_CONCURRENT_MODE_INTERRUPTED },
};

static const struct label_form *form_at(const struct label_form *forms, size_t count, struct span text)
{
    if (text.len == 0)
        return NULL;
    for (const struct label_form *form = forms; form < forms + count; form++)
        if (form->text.ptr[0] == text.ptr[0] && form->text.len <= text.len &&
            memcmp(form->text.ptr, text.ptr, form->text.len) == 0)
            return form;
    return NULL;
}

static void skip_past(struct span *text, char end)
{
    const char *at = memchr(text->ptr, end, text->len);
    *text = span_between(at != NULL ? at + 1 : span_end(*text), span_end(*text));
}

/* Removes "(Allocation Failure)" or "(System.gc())", but no note. */
static uint16_t take_cause(struct names *names, struct span *text)
{
    struct span rest = *text;
    if (!span_take(&rest, "(") || form_at(notes, COUNT_OF(notes), rest) != NULL)
        return NAME_NONE;
    const char *end = memchr(rest.ptr, ')', rest.len);
    if (end != NULL && end[-1] == '(' && end + 1 < span_end(rest) && end[1] == ')')
        end++;
    if (end == NULL)
        return NAME_NONE;
    struct span cause = span_between(rest.ptr, end);
    *text = span_between(end + 1, span_end(rest));
    return span_is(cause, "System") ? CAUSE_SYSTEM_GC : names_intern(names, cause);
}

/* Whether the text goes on as a record does after its title, where an application's text would not. */
static bool continues_as_record(struct span text)
{
    int64_t whole;
    struct date date;
    span_skip_spaces(&text);
    if (text.len == 0 || date_take(&text, &date))
        return true;
    if (number_take_whole(&text, &whole))
        return text.len > 1 && strchr("KMGB.,", text.ptr[0]) != NULL &&
               (is_digit(text.ptr[1]) || text.ptr[1] == '-' || text.ptr[1] == '(');
    if (span_take(&text, "("))
        return form_at(notes, COUNT_OF(notes), text) != NULL;
    if (span_take(&text, ", ") || span_take(&text, "#"))
        return text.len > 0 && is_digit(text.ptr[0]);
    if (span_take(&text, "["))
        return form_at(labels, COUNT_OF(labels), text) != NULL || span_starts_with(text, "GC");
    return span_starts_with(text, "--") || span_starts_with(text, "AdaptiveSize") ||
           span_starts_with(text, "Before GC:");
}

static enum collector collector_of_cause(unsigned cause)
{
    if (cause == CAUSE_CMS_INITIAL_MARK || cause == CAUSE_CMS_FINAL_REMARK)
        return COLLECTOR_CMS;
    return cause == CAUSE_ERGONOMICS ? COLLECTOR_PARALLEL : COLLECTOR_UNKNOWN;
}

/* Removes the title of a pause, from after its "[". */
static bool take_title(struct span *text, enum event_kind *kind, bool *is_g1)
{
    *kind = EVENT_FULL;
    *is_g1 = false;
    if (span_take(text, "Full GC"))
        return true;
    if (!span_take(text, "GC") || span_starts_with(*text, " ref-proc") || span_starts_with(*text, " Worker"))
        return false;
    size_t len = text->len;
    *kind = span_take(text, " remark") ? EVENT_REMARK : span_take(text, " cleanup") ? EVENT_CLEANUP : EVENT_YOUNG;
    *is_g1 = text->len != len || span_take(text, " pause");
    return true;
}

static bool scan_pause(struct bracket_cursor *cursor, struct span before)
{
    struct span text = cursor->rest;
    enum event_kind kind;
    bool is_g1;
    if (!take_title(&text, &kind, &is_g1))
        return false;
    size_t count = cursor->line->count;
    legacy_add_stamp(cursor->scanner, before, cursor->line);
    span_skip_spaces(&text);
    uint16_t cause = take_cause(cursor->scanner->names, &text);
    span_skip_spaces(&text);
    bool stamped = cursor->line->count > count;
    if (stamped ? span_starts_with(text, "]")
                : !continues_as_record(text) || (text.len == 0 && cause == NAME_NONE && before.len > 0)) {
        cursor->line->count = count;
        return false;
    }
    struct token *token = token_add(cursor->line, TOKEN_PAUSE, kind);
    token->name = cause;
    token->collector = (uint8_t)(is_g1 ? COLLECTOR_G1 : collector_of_cause(cause));
    cursor->rest = text;
    return true;
}

/* The CPU times after the end of a CMS phase are the phase's own, even in the middle of a pause. */
static bool scan_concurrent(struct bracket_cursor *cursor, struct span before)
{
    struct span text = cursor->rest;
    bool is_cms = span_take(&text, "CMS-concurrent-");
    if (!is_cms && !span_take(&text, "GC concurrent-"))
        return false;
    enum concurrent_step step = span_starts_with(text, "sweep:")                    ? CONCURRENT_SWEPT
                                : span_starts_with(text, "mark-abort")              ? CONCURRENT_ABORT
                                : span_starts_with(text, "mark-reset-for-overflow") ? CONCURRENT_OVERFLOW
                                                                                    : CONCURRENT_WORK;
    legacy_add_stamp(cursor->scanner, before, cursor->line);
    token_add(cursor->line, TOKEN_CONCURRENT, step)->collector = is_cms ? COLLECTOR_CMS : COLLECTOR_G1;
    skip_past(&text, ']');
    if (is_cms && span_take(&text, " [Times:"))
        skip_past(&text, ']');
    cursor->rest = text;
    return true;
}

static bool scan_times(struct bracket_cursor *cursor)
{
    struct span text = cursor->rest;
    struct amount ms[3];
    if (!scan_cpu_times(&text, "Times: user=", " sys=", ", real=", ms) || !span_take(&text, " secs]"))
        return false;
    memcpy(token_add(cursor->line, TOKEN_TIMES, 0)->values, ms, sizeof ms);
    cursor->rest = text;
    return true;
}

static bool is_left_open(struct span text)
{
    size_t depth = 1;
    for (size_t i = 0; i < text.len && depth > 0; i++)
        depth = depth + (text.ptr[i] == '[') - (text.ptr[i] == ']');
    return depth > 0;
}

static void scan_open(struct bracket_cursor *cursor)
{
    struct span before = span_between(cursor->start, cursor->rest.ptr);
    cursor->rest = span_after(cursor->rest, 1);
    if (scan_times(cursor) || scan_concurrent(cursor, before) || scan_pause(cursor, before)) {
        cursor->sure = true;
        return;
    }
    struct token *token = token_add(cursor->line, TOKEN_OPEN, PART_OTHER);
    const struct label_form *form = form_at(labels, COUNT_OF(labels), cursor->rest);
    if (form == NULL) {
        if (span_starts_with(cursor->rest, " ")) /* early G1 gives the heap a bare bracket */
            token->part = PART_HEAP;
        return;
    }
    token->part = form->part;
    token->collector = form->collector;
    token->flags = form->flags;
    token->name = form->is_phase ? names_intern(cursor->scanner->names, form->text) : NAME_NONE;
    cursor->rest = span_after(cursor->rest, form->text.len);
    /* An application may have a "[CMS]" or a "[Rescan 5]" too, but does not leave it open. */
    if (!cursor->sure && (before.len == 0 || span_ends_with(before, ": ")))
        cursor->sure = is_left_open(cursor->rest);
}

static void scan_note(struct bracket_cursor *cursor)
{
    cursor->rest = span_after(cursor->rest, 1);
    const struct label_form *form = form_at(notes, COUNT_OF(notes), cursor->rest);
    if (form == NULL)
        return;
    struct token *token = token_add(cursor->line, TOKEN_NOTE, form->part);
    token->collector = form->collector;
    token->flags = form->flags;
    cursor->rest = span_after(cursor->rest, form->text.len);
    cursor->sure |= (size_t)(cursor->rest.ptr - cursor->start) <= form->text.len + 2;
}

/* Removes digits, points and commas. */
static inline void skip_number(struct span *text)
{
    uint64_t unused;
    while (text->len > 0 && (is_digit(text->ptr[0]) || text->ptr[0] == '.' || text->ptr[0] == ',')) {
        *text = span_after(*text, 1);
        if (text->len >= 8)
            *text = span_after(*text, number_leading_digits(text->ptr, &unused));
    }
}

/* Sizes, a duration that closes a bracket, or a number of no interest, which stamps inside a record are. */
static void scan_number(struct bracket_cursor *cursor)
{
    struct span text = cursor->rest, after = text;
    skip_number(&after);
    size_t len = text.len - after.len;
    if (span_take(&after, " secs]")) {
        int64_t ns;
        /* One that starts its line, unless as "0.1234567", may be the rest of a number that was broken in two. */
        bool is_rest = text.ptr == cursor->start && (len < 9 || is_digit(text.ptr[1]) || text.ptr[0] != '0');
        is_rest |= text.ptr == cursor->start + 1 && text.ptr[-1] == '.';
        bool sound =
            !is_rest && number_take_scaled(&text, 9, &ns) && span_starts_with(text, " ") && ns <= LONGEST_DURATION_NS;
        token_add(cursor->line, sound ? TOKEN_CLOSE : TOKEN_UNREADABLE, 0)->ns = sound ? ns : -1;
        /* HotSpot gives seven decimals, and early G1 eight. */
        cursor->sure |=
            (len > 8 && !is_digit(cursor->rest.ptr[len - 8])) || (len > 9 && !is_digit(cursor->rest.ptr[len - 9]));
    } else if (after.len > 0 && (number_unit_shift(after.ptr[0]) >= 0 || span_starts_with(after, " K"))) {
        struct token *token = token_add(cursor->line, TOKEN_SIZES, 0);
        if (legacy_take_sizes(&text, &token->sizes, &token->flags)) {
            after = text;
            cursor->sure |= amount_known(token->sizes.before_kb) && amount_known(token->sizes.capacity_after_kb) &&
                            (span_starts_with(after, "]") || span_starts_with(after, "After GC:"));
        } else {
            cursor->line->count--;
        }
    } else if (text.ptr > cursor->start && text.ptr[-1] == '=' &&
               span_ends_with(span_between(cursor->start, text.ptr), "icms_dc=")) {
        token_add(cursor->line, TOKEN_NOTE, EVENT_YOUNG)->flags = TOKEN_INCREMENTAL;
    } else if (len == 4 && after.len > 24 && after.ptr[0] == '-' && after.ptr[6] == 'T' && after.ptr[24] == ':') {
        after = span_after(after, 25);
    }
    cursor->rest = after;
}

/* Whether tokenising is worth it: most of an application's lines fail here. */
static bool may_be_record(struct span text)
{
    if (span_ends_with(text, " secs]"))
        return true;
    for (struct span rest = text;;) {
        skip_past(&rest, '[');
        if (rest.len == 0)
            break;
        if (span_starts_with(rest, "GC") || span_starts_with(rest, "Full GC") || span_starts_with(rest, "Times:") ||
            form_at(labels, COUNT_OF(labels), rest) != NULL)
            return true;
    }
    return span_ends_with(text, ")]") || span_ends_with(text, "After GC:") || span_starts_with(text, "(") ||
           (memchr(text.ptr, ']', text.len) != NULL && span_find(text, " secs]") != NULL);
}

/* Removes what cannot begin a token, and says whether anything is left. */
static bool skip_to_token(struct span *text)
{
    static const bool begins_token[256] = {
        ['0'] = true, ['1'] = true, ['2'] = true, ['3'] = true, ['4'] = true, ['5'] = true, ['6'] = true, ['7'] = true,
        ['8'] = true, ['9'] = true, ['['] = true, [']'] = true, ['('] = true, ['-'] = true, ['{'] = true, ['H'] = true,
    };
    const char *at = text->ptr, *end = span_end(*text);
    while (at < end && !begins_token[(unsigned char)*at])
        at++;
    *text = span_between(at, end);
    return at < end;
}

bool legacy_scan_brackets(struct scanner *scanner, struct span text, struct token_line *line)
{
    if (!may_be_record(text))
        return false;
    struct bracket_cursor cursor = { scanner, line, text.ptr, text, false };
    while (skip_to_token(&cursor.rest)) {
        if (line->count + 3 > MOST_TOKENS) {
            token_add(line, TOKEN_UNREADABLE, 0);
            break;
        }
        char c = cursor.rest.ptr[0];
        if (is_digit(c)) {
            scan_number(&cursor);
        } else if (c == '[') {
            scan_open(&cursor);
        } else if (c == '(') {
            scan_note(&cursor);
        } else if (c == '-' && span_take(&cursor.rest, "--")) {
            token_add(line, TOKEN_NOTE, EVENT_YOUNG)->flags = TOKEN_FAILED;
        } else if ((c == '{' || c == 'H') && cursor.sure && legacy_scan_summary(cursor.rest, line)) {
            break;
        } else {
            if (c == ']')
                token_add(line, TOKEN_CLOSE, 0)->ns = -1;
            cursor.rest = span_after(cursor.rest, 1);
        }
    }
    return cursor.sure;
}

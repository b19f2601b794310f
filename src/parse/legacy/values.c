/* The stamps and sizes of JDK 8 and older logs. */
#include "parse/legacy/token.h"

enum { DATE_LEN = sizeof "2027-01-02T16:25:24.679+0000" - 1 };

static inline bool drop_suffix(struct span *text, const char *suffix)
{
    if (!span_ends_with(*text, suffix))
        return false;
    text->len -= strlen(suffix);
    return true;
}

/* Removes and returns the digits that the text ends with. */
static inline struct span drop_digits(struct span *text)
{
    const char *end = span_end(*text), *start = end;
    while (start > text->ptr && is_digit(start[-1]))
        start--;
    *text = span_between(text->ptr, start);
    return span_between(start, end);
}

static bool drop_gc_id(struct span *text, struct amount *gc_id)
{
    struct span rest = *text;
    if (!drop_suffix(&rest, ": "))
        return false;
    struct span digits = drop_digits(&rest);
    int64_t id;
    if (!drop_suffix(&rest, "#") || !number_take_whole(&digits, &id))
        return false;
    *gc_id = amount_of(id);
    *text = rest;
    return true;
}

/* Two threads that stamp at once write "1.5201.520: : ", and an application's "12:00:01.520: " is a time of day.
 * Neither is an uptime. */
ALWAYS_INLINE bool drop_uptime(struct span *text, struct stamp *stamp)
{
    struct span rest = *text;
    if (!drop_suffix(&rest, ": ") || drop_digits(&rest).len != 3 ||
        !(drop_suffix(&rest, ".") || drop_suffix(&rest, ",")))
        return false;
    struct span number = span_between(drop_digits(&rest).ptr, span_end(*text));
    bool continues_number = rest.len > 1 && is_digit(span_end(rest)[-2]) &&
                            (span_ends_with(rest, ".") || span_ends_with(rest, ",") || span_ends_with(rest, ":"));
    int64_t ns;
    if (continues_number || !number_take_scaled(&number, 9, &ns) || ns > LATEST_TIME_NS)
        return false;
    stamp->ns = ns;
    stamp->clock = RUN_CLOCK_UPTIME;
    *text = rest;
    return true;
}

static bool drop_date(struct span *text, struct date *date, struct date_memo *memo)
{
    struct span rest = *text;
    if (!drop_suffix(&rest, ": ") || rest.len < DATE_LEN)
        return false;
    struct span written = span_after(rest, rest.len - DATE_LEN);
    if (!date_take_next(&written, date, memo))
        return false;
    text->len = rest.len - DATE_LEN;
    return true;
}

void legacy_add_stamp(struct scanner *scanner, struct span text, struct token_line *line)
{
    struct amount gc_id = { 0 };
    struct stamp stamp = { 0 };
    bool found = drop_gc_id(&text, &gc_id);
    found |= drop_uptime(&text, &stamp);
    found |= drop_date(&text, &stamp.date, &scanner->date);
    if (found && stamp.clock == RUN_CLOCK_NONE) /* another thread that stamped at once took its uptime */
        drop_uptime(&text, &stamp);
    if (!found)
        return;
    bool is_lone_uptime = line->count == 0 && stamp.date.epoch_ms == 0;
    struct token *token = token_add(line, TOKEN_STAMP,
                                    !is_lone_uptime ? STAMP_SURE
                                    : text.len == 0 ? STAMP_STARTS_LINE
                                                    : STAMP_AFTER_TEXT);
    token->gc_id = gc_id;
    token->stamp = stamp;
}

ALWAYS_INLINE bool take_kb(struct span *text, struct amount *kb)
{
    if (scan_kb(text, kb))
        return true;
    struct span rest = *text;
    int64_t value;
    if (!number_take_whole(&rest, &value) || !span_take(&rest, " K"))
        return false;
    *kb = amount_of(value);
    *text = rest;
    return true;
}

bool legacy_take_kb(struct span *text, struct amount *kb)
{
    return take_kb(text, kb);
}

ALWAYS_INLINE bool take_size_and_capacity(struct span *text, struct amount *kb, struct amount *capacity_kb,
                                          bool *coarse)
{
    struct span size = *text;
    if (!take_kb(text, kb))
        return false;
    size.len -= text->len;
    *coarse =
        (span_ends_with(size, "M") || span_ends_with(size, "G")) && (size.len < 3 || is_digit(span_end(size)[-3]));
    *capacity_kb = (struct amount){ 0 };
    struct span rest = *text;
    if ((span_take(&rest, "(") || span_take(&rest, " (")) && take_kb(&rest, capacity_kb) && span_take(&rest, ")"))
        *text = rest;
    return true;
}

bool legacy_take_sizes(struct span *text, struct space *sizes, uint32_t *flags)
{
    struct span rest = *text;
    struct space found = { 0 };
    bool coarse;
    if (!take_size_and_capacity(&rest, &found.after_kb, &found.capacity_after_kb, &coarse))
        return false;
    if (span_take(&rest, "->")) {
        found.before_kb = found.after_kb;
        found.capacity_before_kb = found.capacity_after_kb;
        if (!take_size_and_capacity(&rest, &found.after_kb, &found.capacity_after_kb, &coarse))
            return false;
    } else if (!amount_known(found.capacity_after_kb)) {
        return false;
    }
    *flags |= coarse ? EVENT_HEAP_IN_MB : 0;
    *sizes = found;
    *text = rest;
    return true;
}

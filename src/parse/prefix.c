#include "parse/prefix.h"

#include "base/number.h"
#include "input/blocks.h"
#include "input/dates.h"
#include "input/files.h"
#include "parse/decorators.h"

enum { PART_WORD = 'a', PART_NUMBER = '0', PART_TIME = 'T' };
enum { SAMPLED_LINES = 16, LONGEST_PREFIX = 512 };

/* ---- Where the JVM's text starts ---- */

static const char *start_of_unified(struct span line)
{
    const char *message = span_find(line, "GC(");
    if (message != NULL && (message + 3 == span_end(line) || !is_digit(message[3])))
        message = NULL;
    struct span rest = line;
    bool has_id = message != NULL;
    if (!has_id && (span_take_through(&rest, "][gc") || span_take_through(&rest, "][safepoint")) &&
        span_take_through(&rest, "] "))
        message = rest.ptr;
    if (message == NULL || message - line.ptr > LONGEST_PREFIX)
        return NULL;
    struct layout layout = { 0 };
    if (span_ends_with(span_between(line.ptr, message), "] ") &&
        layout_read(&layout, line, (size_t)(message - line.ptr)))
        return line.ptr + layout.first;
    return has_id ? message : NULL;
}

/* Removes the "#12: " or "1.234: " that the text ends with: the digits, and one of the marks before or among them. */
static void drop_stamp_number(struct span *text, const char *marks)
{
    if (!span_ends_with(*text, ": "))
        return;
    size_t len = text->len - 2;
    while (len > 0 && is_digit(text->ptr[len - 1]))
        len--;
    if (len == 0 || text->ptr[len - 1] == '\0' || strchr(marks, text->ptr[--len]) == NULL)
        return;
    while (marks[0] != '#' && len > 0 && is_digit(text->ptr[len - 1]))
        len--;
    text->len = len;
}

static const char *start_of_legacy(struct span line)
{
    enum { DATE_LEN = sizeof "2027-01-02T16:25:24.679+0000: " - 1 };
    static const char *const openings[] = { "[GC (",
                                            "[GC pause ",
                                            "[Full GC",
                                            "[GC [",
                                            "OpenJDK 64-Bit Server VM (",
                                            "Java HotSpot(TM) 64-Bit Server VM (",
                                            "CommandLine flags: " };
    const char *opening = NULL;
    for (size_t i = 0; i < COUNT_OF(openings) && opening == NULL; i++)
        opening = span_find(line, openings[i]);
    struct span rest = line;
    if (opening == NULL && span_take_through(&rest, ": [GC") && !span_starts_with(rest, " ref"))
        opening = rest.ptr - strlen("[GC");
    if (opening == NULL)
        return NULL;
    struct span before = span_between(line.ptr, opening);
    drop_stamp_number(&before, "#");
    drop_stamp_number(&before, ".,");
    struct date date;
    rest = span_after(before, before.len >= DATE_LEN ? before.len - DATE_LEN : before.len);
    return date_take(&rest, &date) && span_is(rest, ": ") ? span_end(before) - DATE_LEN : span_end(before);
}

/* jstat's own reader knows the dates that shell loops put before its lines. */
static bool starts_with_time(struct span line)
{
    struct date date;
    int64_t time_of_day_ns;
    line = span_trim(line);
    if (!dates_take(&line, &date, &time_of_day_ns))
        return false;
    line = span_trim(line);
    return line.len > 0 && (is_digit(line.ptr[0]) || line.ptr[0] == '-' || (line.ptr[0] >= 'L' && line.ptr[0] <= 'T'));
}

static const char *start_of_jstat(struct span line)
{
    static const char *const first_columns[] = { "Timestamp ", "S0C ",  "S0 ", "NGCMN ",
                                                 "OGCMN ",     "MCMN ", "MC ", "Loaded " };
    if ((span_find(line, " YGC") == NULL && span_find(line, " Unloaded") == NULL) || starts_with_time(line))
        return NULL;
    const char *first = NULL;
    for (size_t i = 0; i < COUNT_OF(first_columns); i++) {
        const char *column = span_find(line, first_columns[i]);
        first = column != NULL && (first == NULL || column < first) ? column : first;
    }
    while (first != NULL && first > line.ptr && first[-1] == ' ')
        first--;
    return first;
}

/* ---- Shapes ---- */

static bool is_word_byte(char c)
{
    return is_letter(c) || is_digit(c) || c == '.' || c == '-' || c == '_' || c == '/' || c == '+' || (c & 0x80) != 0;
}

/* Removes the next part and the spaces before it, and returns its byte in a shape. The text must have one. */
static char take_part(struct span *text, bool may_be_time, struct span *part, struct date *date)
{
    int64_t time_of_day_ns;
    *part = *text;
    if (may_be_time && dates_take(text, date, &time_of_day_ns))
        return PART_TIME;
    size_t len = 0;
    while (len < text->len && is_word_byte(text->ptr[len]))
        len++;
    part->len = len > 0 ? len : 1;
    *text = span_after(*text, part->len);
    return (char)(len == 0 ? part->ptr[0] : is_digit(part->ptr[0]) ? PART_NUMBER : PART_WORD);
}

/* A process is "name[pid]" or "name[instance]", after its host. A prefix that is nothing but a few words is a file's or
 * a pod's name. One with a level, or with a time first, is a logger's, whose words are threads and classes. */
static uint64_t names_in(const struct prefix *prefix, uint64_t word_bits, bool is_loggers)
{
    enum { MOST_NAMES = 3 };
    struct span shape = { prefix->shape, prefix->part_count };
    if (span_ends_with(shape, "a[0]:") || span_ends_with(shape, "a[a]:")) {
        size_t process = shape.len - strlen("a[0]:");
        return UINT64_C(5) << process | (word_bits & UINT64_C(1) << process >> 1);
    }
    return is_loggers || __builtin_popcountll(word_bits) > MOST_NAMES || span_ends_with(shape, "=") ? 0 : word_bits;
}

static struct prefix shape_of(struct span text)
{
    struct prefix prefix = { .part_count = 0 };
    for (; span_ends_with(text, " "); text.len--)
        prefix.spaces++;
    uint64_t word_bits = 0;
    bool is_loggers = false;
    struct span part;
    struct date date;
    for (span_skip_spaces(&text); text.len > 0; span_skip_spaces(&text)) {
        if (prefix.part_count == MOST_PREFIX_PARTS)
            return (struct prefix){ .part_count = 0 };
        char kind = prefix.shape[prefix.part_count] = take_part(&text, true, &part, &date);
        is_loggers |= (kind == PART_TIME && word_bits == 0) || (kind == PART_WORD && wrapper_is_level(part));
        word_bits |= (uint64_t)(kind == PART_WORD) << prefix.part_count++;
    }
    prefix.name_bits = names_in(&prefix, word_bits, is_loggers);
    return prefix;
}

bool prefix_remove(const struct prefix *prefix, struct span *text, struct wrapper *wrapper)
{
    struct span rest = *text, part;
    struct wrapper found = *wrapper;
    for (size_t i = 0; i < prefix->part_count; i++) {
        span_skip_spaces(&rest);
        if (rest.len == 0 || take_part(&rest, prefix->shape[i] == PART_TIME, &part, &found.date) != prefix->shape[i])
            return false;
        if (prefix->name_bits >> i & 1) /* grep names each file of a rotated log */
            wrapper_add_name(&found, i == 0 && span_starts_with(rest, ":") ? files_family(part) : part);
    }
    for (size_t i = 0; i < prefix->spaces; i++)
        span_take(&rest, " ");
    *text = rest;
    *wrapper = found;
    return true;
}

/* ---- Learning ---- */

static bool same_shape(const struct prefix *a, const struct prefix *b)
{
    return span_equals((struct span){ a->shape, a->part_count }, (struct span){ b->shape, b->part_count });
}

/* The line inside its known wrappers, in `copy`. */
static struct span unwrapped(struct span line, struct text *copy)
{
    struct wrapper wrapper;
    wrapper_clear(&wrapper);
    text_clear(copy);
    text_add(copy, line);
    return wrapper_remove(copy->ptr, copy->len, false, &(struct date_memo){ .len = 0 }, &wrapper);
}

/* A jstat dump shows only one line to learn from, so the row beside its header must have the prefix too, unless
 * journalctl puts other fields between them. */
static struct prefix jstat_prefix(struct span header_prefix, struct span row, struct text *copy)
{
    struct prefix prefix = shape_of(header_prefix);
    struct wrapper unused = { .name_count = 0 };
    row = unwrapped(row, copy);
    if (span_is((struct span){ prefix.shape, prefix.part_count }, "a="))
        return prefix;
    return !starts_with_time(row) && prefix_remove(&prefix, &row, &unused) ? prefix
                                                                           : (struct prefix){ .part_count = 0 };
}

/* Returns how many lines gave a sample. */
static size_t sample_prefixes(struct span lines, struct prefix samples[SAMPLED_LINES])
{
    struct text copy = { 0 };
    struct span own = { lines.ptr, 0 };
    size_t count = 0;
    while (lines.len > 0 && count < SAMPLED_LINES) {
        struct span before = own, line = own = blocks_take_line(&lines);
        if (span_find(line, "GC") == NULL && span_find(line, "[gc") == NULL && span_find(line, " VM (") == NULL &&
            span_find(line, "Unloaded") == NULL)
            continue;
        line = unwrapped(line, &copy);
        if (line.ptr == NULL)
            continue;
        const char *start = start_of_unified(line), *object = span_find(line, "{\"");
        if (start == NULL && (start = start_of_legacy(line)) == NULL && (start = start_of_jstat(line)) != NULL) {
            samples[count++] =
                jstat_prefix(span_between(line.ptr, start), lines.len > 0 ? blocks_take_line(&lines) : before, &copy);
            break;
        }
        if (start != NULL)
            samples[count++] = shape_of(span_between(line.ptr, object != NULL && object < start ? object : start));
    }
    text_free(&copy);
    return count;
}

/* On standard output a GC line can also follow a line that the application left unfinished. That happens now and then,
 * whereas a prefix is on nearly every line. */
bool prefix_learn(struct span lines, struct prefix *prefix)
{
    struct prefix samples[SAMPLED_LINES];
    size_t count = sample_prefixes(lines, samples);
    *prefix = (struct prefix){ .part_count = 0 };
    for (size_t candidate = 0; candidate <= count / 4 && candidate < count; candidate++) {
        struct prefix common = samples[candidate];
        size_t agreeing = 0;
        for (const struct prefix *sample = samples; sample < samples + count; sample++) {
            if (!same_shape(sample, &common))
                continue;
            agreeing++;
            common.spaces = sample->spaces < common.spaces ? sample->spaces : common.spaces;
            common.name_bits &= sample->name_bits;
        }
        if (agreeing * 4 >= count * 3) {
            *prefix = common;
            break;
        }
    }
    return count > 0;
}

#include "parse/decorators.h"

#include "base/number.h"

enum { EPOCH_MS_DIGITS = 13, MOST_FIELDS = 12 };

static bool is_number(struct span field)
{
    int64_t value;
    return number_take_whole(&field, &value) && field.len == 0;
}

static bool is_made_of(struct span field, const char *punctuation)
{
    for (size_t i = 0; i < field.len; i++) {
        char c = field.ptr[i];
        if (!is_letter(c) && !is_digit(c) && (c == '\0' || strchr(punctuation, c) == NULL))
            return false;
    }
    return true;
}

static enum log_level level_of(struct span field)
{
    if (span_is(field, "info") || span_is(field, "warning") || span_is(field, "error"))
        return LEVEL_INFO;
    return span_is(field, "debug") || span_is(field, "trace") ? LEVEL_DEBUG : LEVEL_UNSTATED;
}

static bool is_surely_tags(struct span field)
{
    return field.len == 0 || span_is(field, "gc") || span_is(field, "safepoint") ||
           (is_letter(field.ptr[0]) && memchr(field.ptr, ',', field.len) != NULL && is_made_of(field, ",_"));
}

/* The member of the layout that is for this kind of time, or NULL if the field is no time. */
static uint16_t *time_slot(struct layout *layout, struct span field)
{
    struct date date;
    int64_t value;
    if (date_take(&field, &date))
        return field.len == 0 ? &layout->date : NULL;
    size_t len = field.len;
    if (!number_take_scaled(&field, 0, &value))
        return NULL;
    if (span_is(field, "ms"))
        return len - 2 >= EPOCH_MS_DIGITS ? &layout->epoch_ms : &layout->uptime_ms;
    return span_is(field, "s") ? &layout->uptime_s : span_is(field, "ns") ? &layout->nanos : NULL;
}

/* Collects the adjacent fields from the last to the first, trimmed. */
static size_t split_fields(struct span line, size_t end, struct span *fields, size_t *opens)
{
    size_t count = 0;
    while (count < MOST_FIELDS && end > 0 && line.ptr[end - 1] == ']') {
        size_t open = end - 1;
        while (open > 0 && line.ptr[open] != '[' && end - open < 100)
            open--;
        if (line.ptr[open] != '[')
            break;
        fields[count] = span_trim(span_between(line.ptr + open + 1, line.ptr + end - 1));
        opens[count++] = end = open;
    }
    return count;
}

/* The JVM writes fields in one order: times, hostname, pid, tid, level, tags. Returns how many come after the times. */
static size_t read_labels(struct layout *layout, struct span line, const struct span *fields, const size_t *opens,
                          size_t count)
{
    size_t i = 0;
    if (count > 0 && (is_surely_tags(fields[0]) || (count > 1 && level_of(fields[1]) != LEVEL_UNSTATED))) {
        layout->tags = (uint16_t)(opens[i++] + 1);
        layout->tags_len = (uint16_t)(layout->message - 2 - layout->tags);
    }
    if (i < count && (layout->level = (uint8_t)level_of(fields[i])) != LEVEL_UNSTATED)
        i++;
    for (int numbers = 0; numbers < 2 && i < count && is_number(fields[i]); numbers++, i++) {
        layout->pid = (uint16_t)(fields[i].ptr - line.ptr);
        layout->pid_len = (uint16_t)fields[i].len;
        layout->pid_may_be_thread = numbers == 0;
    }
    if (i < count && time_slot(layout, fields[i]) == NULL && fields[i].len > 0 && is_made_of(fields[i], ".-_")) {
        layout->host = (uint16_t)(fields[i].ptr - line.ptr);
        layout->host_len = (uint16_t)fields[i++].len;
    }
    return i;
}

bool layout_read(struct layout *layout, struct span line, size_t message)
{
    struct span fields[MOST_FIELDS];
    size_t opens[MOST_FIELDS];
    memset(layout, 0, offsetof(struct layout, fixed_bytes));
    layout->serial++;
    layout->message = layout->first = (uint16_t)message;
    size_t count = split_fields(line, message - 1, fields, opens);
    size_t labels = read_labels(layout, line, fields, opens, count), used = labels;
    for (uint16_t *slot; used < count && (slot = time_slot(layout, fields[used])) != NULL; used++) {
        /* Of two dates the first is local; of two counts of nanoseconds the second is the uptime. */
        if (*slot == 0 || slot == &layout->date)
            *slot = (uint16_t)(fields[used].ptr - line.ptr);
        layout->has_time = true;
    }
    if (used == 0)
        return false;
    layout->first = (uint16_t)opens[used - 1];

    size_t from = labels > 0 ? opens[labels - 1] : message - 1, to = layout->tags != 0 ? layout->tags : message;
    from -= from > 0;
    if (layout->first == 0 && to - from <= sizeof layout->fixed_bytes) {
        layout->fixed = (uint16_t)from;
        layout->fixed_len = (uint16_t)(to - from);
        memcpy(layout->fixed_bytes, line.ptr + from, to - from);
    }
    return layout->has_time || layout->level != LEVEL_UNSTATED || layout->tags != 0;
}

ALWAYS_INLINE bool read_time(struct span line, size_t offset, unsigned decimals, const char *unit, int64_t *value)
{
    struct span field = span_after(line, offset);
    return offset != 0 && number_take_scaled(&field, decimals, value) && span_starts_with(field, unit) &&
           *value < LATEST_TIME_NS;
}

void layout_stamp(const struct layout *layout, struct span line, struct date_memo *memo, struct stamp *stamp)
{
    *stamp = (struct stamp){ 0 };
    int64_t value;
    struct span date = span_after(line, layout->date);
    if (layout->date != 0)
        date_take_next(&date, &stamp->date, memo);
    else if (read_time(line, layout->epoch_ms, 0, "ms", &value) && value < LATEST_TIME_NS / NS_PER_MS)
        stamp->date = (struct date){ value, 0 };

    if (read_time(line, layout->uptime_s, 9, "s", &value) || read_time(line, layout->uptime_ms, 6, "ms", &value)) {
        stamp->ns = value;
        stamp->clock = RUN_CLOCK_UPTIME;
    } else if (read_time(line, layout->nanos, 0, "ns", &value)) {
        stamp->ns = value;
        stamp->clock = RUN_CLOCK_RELATIVE;
    }
}

struct span layout_tags(const struct layout *layout, struct span line)
{
    return span_trim((struct span){ line.ptr + layout->tags, layout->tags_len });
}

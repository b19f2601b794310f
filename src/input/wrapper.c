#include "input/wrapper.h"

#include <strings.h>

#include "input/dates.h"
#include "input/json_line.h"

enum { MOST_WRAPPERS = 6 };

bool wrapper_is_level(struct span word)
{
    static const char *const levels[] = { "info",   "warn",   "warning", "error",  "debug", "trace", "status",
                                          "severe", "notice", "stdout",  "stderr", "out",   "err" };
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        if (word.len == strlen(levels[i]) && strncasecmp(word.ptr, levels[i], word.len) == 0)
            return true;
    }
    return false;
}

void wrapper_add_name(struct wrapper *wrapper, struct span name)
{
    for (size_t i = 0; i < wrapper->name_count; i++) {
        if (span_equals(name, wrapper->names[i]))
            return;
    }
    if (wrapper->name_count < WRAPPER_NAMES && name.len > 0 && !span_is(name, "-"))
        wrapper->names[wrapper->name_count++] = name;
}

static bool take_own(struct span *text, struct date_memo *memo, struct wrapper *wrapper)
{
    const char *end = text->ptr[0] == WRAPPER_OWN_MARK ? memchr(text->ptr + 1, WRAPPER_OWN_MARK, text->len - 1) : NULL;
    if (end == NULL)
        return false;
    for (const char *at = text->ptr + 1, *stop; at < end; at = stop + 1) {
        stop = memchr(at, WRAPPER_OWN_SEPARATOR, (size_t)(end - at));
        stop = stop != NULL ? stop : end;
        struct span field = span_between(at, stop);
        if (at > text->ptr + 1)
            wrapper_add_name(wrapper, field);
        else if (!date_take_next(&field, &wrapper->date, memo))
            dates_read_field(field, &wrapper->date);
    }
    *text = span_between(end + 1, span_end(*text));
    return true;
}

/* Removes the bytes up to the next space, and that space. */
static struct span take_field(struct span *text)
{
    const char *space = memchr(text->ptr, ' ', text->len);
    struct span field = span_between(text->ptr, space != NULL ? space : span_end(*text));
    *text = span_after(*text, field.len + (space != NULL));
    return field;
}

static bool is_name_part(char c)
{
    return is_letter(c) || is_digit(c) || c == '-' || c == '_' || c == '.' || c == '@' || c == '/';
}

static size_t name_length(struct span text)
{
    size_t len = 0;
    while (len < text.len && is_name_part(text.ptr[len]))
        len++;
    return len;
}

/* "host java[812]: ", after a system log's time. */
static bool take_process(struct span *text, struct wrapper *wrapper)
{
    struct span rest = *text;
    size_t host_len = name_length(rest);
    if (host_len == 0 || host_len == rest.len || rest.ptr[host_len] != ' ')
        return false;
    struct span host = take_field(&rest), process = take_field(&rest);
    size_t name_len = name_length(process);
    if (name_len == 0 || !span_ends_with(process, ":"))
        return false;
    process.len--;
    bool has_pid = name_len + 2 < process.len && process.ptr[name_len] == '[' && span_ends_with(process, "]");
    /* Without a pid it looks like the JVM's own "CommandLine flags:" or "Memory:", which are capitalised. */
    if (!has_pid && (name_len != process.len || process.ptr[0] < 'a' || (host.ptr[0] >= 'A' && host.ptr[0] <= 'Z')))
        return false;
    wrapper_add_name(wrapper, host);
    wrapper_add_name(wrapper, process);
    *text = rest;
    return true;
}

/* "Jan 02 16:25:24 host java[812]: ". It has no year, so it gives no date. */
static bool take_syslog(struct span *text, struct wrapper *wrapper)
{
    const char *at = text->ptr;
    if (text->len < 20 || !is_letter(at[0]) || at[3] != ' ' || !is_digit(at[5]) || at[6] != ' ' || at[9] != ':' ||
        at[12] != ':')
        return false;
    struct span rest = span_after(*text, 7);
    take_field(&rest);
    if (!take_process(&rest, wrapper))
        return false;
    *text = rest;
    return true;
}

/* "<14>1 2027-01-02T16:25:24Z host java 812 - - ", of RFC 5424; or the "<14>" alone. */
static bool take_priority(struct span *text, struct wrapper *wrapper)
{
    const char *close = span_starts_with(*text, "<") ? memchr(text->ptr, '>', text->len < 5 ? text->len : 5) : NULL;
    if (close == NULL || !is_digit(text->ptr[1]))
        return false;
    *text = span_between(close + 1, span_end(*text));
    struct span rest = *text;
    if (span_take(&rest, "1 ") && date_take(&rest, &wrapper->date) && span_take(&rest, " ")) {
        for (int i = 0; i < 3; i++)
            wrapper_add_name(wrapper, take_field(&rest));
        take_field(&rest);
        if (!span_take(&rest, "- ") && span_starts_with(rest, "[")) /* structured data */
            span_take_through(&rest, "] ");
        *text = rest;
    }
    return true;
}

/* A time and a space; then CRI's "stdout F ", or the rest of a system log's prefix. A JDK 8 date has a colon instead.
 */
static bool take_timestamp(struct span *text, struct date_memo *memo, struct wrapper *wrapper)
{
    struct span rest = *text;
    struct date date;
    if (!is_digit(rest.ptr[0]) || !date_take_next(&rest, &date, memo) || !span_take(&rest, " "))
        return false;
    wrapper->date = date;
    *text = rest;
    enum channel channel = span_take(&rest, "stdout ")   ? CHANNEL_STDOUT
                           : span_take(&rest, "stderr ") ? CHANNEL_STDERR
                                                         : CHANNEL_NONE;
    if (channel != CHANNEL_NONE && rest.len > 0 && (rest.ptr[0] == 'F' || rest.ptr[0] == 'P')) {
        wrapper->channel = (uint8_t)channel;
        wrapper->is_fragment = rest.ptr[0] == 'P';
        *text = span_after(rest, rest.len > 1 ? 2 : 1);
    } else {
        take_process(text, wrapper);
    }
    return true;
}

/* "[pod/web-1/app] " */
static bool take_pod(struct span *text, struct wrapper *wrapper)
{
    struct span rest = *text;
    if (!span_take(&rest, "[pod/"))
        return false;
    struct span name = take_field(&rest);
    if (!span_ends_with(name, "]"))
        return false;
    wrapper_add_name(wrapper, (struct span){ name.ptr, name.len - 1 });
    *text = rest;
    return true;
}

/* "web-1  | " */
static bool take_service(struct span *text, struct wrapper *wrapper)
{
    struct span name = { text->ptr, name_length(*text) }, rest = span_after(*text, name.len);
    if (name.len == 0 || !span_take(&rest, " "))
        return false;
    span_skip_spaces(&rest);
    if (!span_take(&rest, "|"))
        return false;
    span_take(&rest, " ");
    if (!wrapper_is_level(name))
        wrapper_add_name(wrapper, name);
    *text = rest;
    return true;
}

struct span wrapper_remove(char *line, size_t len, bool docker_ends_lines, struct date_memo *memo,
                           struct wrapper *wrapper)
{
    struct span text = { line, len };
    for (int i = 0; i < MOST_WRAPPERS && text.len > 0 && !wrapper_is_absent(text) && !wrapper->is_fragment; i++) {
        /* Files that were joined keep their holes and byte-order marks. */
        while (text.len > 1 && text.ptr[0] == '\0')
            text = span_after(text, 1);
        span_take(&text, "\xef\xbb\xbf");
        if (text.len == 0)
            break;
        if (!take_own(&text, memo, wrapper) && !take_timestamp(&text, memo, wrapper) && !take_pod(&text, wrapper) &&
            !take_syslog(&text, wrapper) && !take_priority(&text, wrapper) && !take_service(&text, wrapper) &&
            !json_line_unwrap(line + (text.ptr - line), &text, docker_ends_lines, wrapper))
            break;
    }
    return text;
}

bool wrapper_ends_lines(struct span block)
{
    return span_find(block, "\\n\"") != NULL;
}

#include "input/json_line.h"

#include "base/number.h"
#include "input/dates.h"
#include "input/fields.h"
#include "input/pasted.h"

/* Removes everything up to the end of the next string, and gives its contents still escaped. */
static bool take_string(struct span *text, struct span *contents)
{
    const char *open = memchr(text->ptr, '"', text->len), *end = span_end(*text);
    for (const char *close = open;
         close != NULL && (close = memchr(close + 1, '"', (size_t)(end - close - 1))) != NULL;) {
        const char *before = close;
        while (before[-1] == '\\')
            before--;
        if ((close - before) % 2 == 0) {
            *contents = span_between(open + 1, close);
            *text = span_between(close + 1, end);
            return true;
        }
    }
    return false;
}

/* Only ASCII matters in a GC line, so any other character becomes a question mark. */
static char escaped_character(struct span *rest)
{
    static const char letters[] = "nrtbf", meanings[] = "\n\r\t\b\f", digits[] = "0123456789abcdef";
    char letter = rest->ptr[0];
    *rest = span_after(*rest, 1);
    if (letter != 'u' || rest->len < 4) {
        const char *known = memchr(letters, letter, sizeof letters - 1);
        return (char)(known != NULL ? meanings[known - letters] : letter);
    }
    size_t code = 0;
    for (size_t i = 0; i < 4; i++) {
        const char *digit = memchr(digits, rest->ptr[i] | 0x20, sizeof digits - 1);
        code = code * 16 + (digit != NULL ? (size_t)(digit - digits) : 0x80);
    }
    *rest = span_after(*rest, 4);
    return (char)(code < 0x80 ? code : '?');
}

static struct span unescape(char *value, size_t len)
{
    char *out = value;
    for (struct span rest = { value, len }; rest.len > 0;) {
        const char *backslash = memchr(rest.ptr, '\\', rest.len - 1);
        size_t plain = backslash != NULL ? (size_t)(backslash - rest.ptr) : rest.len;
        memmove(out, rest.ptr, plain);
        out += plain;
        rest = span_after(rest, plain + (backslash != NULL));
        if (backslash != NULL)
            *out++ = escaped_character(&rest);
    }
    return span_between(value, out);
}

static void note_value(enum field_role role, struct span value, struct wrapper *wrapper)
{
    if (role == FIELD_TIME)
        dates_read_field(value, &wrapper->date);
    else if (role == FIELD_CHANNEL)
        wrapper->channel = span_is(value, "stderr") ? CHANNEL_STDERR : CHANNEL_STDOUT;
    else if (role == FIELD_NAME)
        wrapper_add_name(wrapper, value);
}

/* Keys count at any depth. Without a key that names the text, it is the value that looks like a GC line. */
static struct span find_values(struct span object, struct wrapper *wrapper, bool *is_log_key)
{
    struct span message = { NULL, 0 }, unnamed = { NULL, 0 };
    enum field_role outer = FIELD_OTHER;
    for (struct span key, value; take_string(&object, &key);) {
        span_skip_spaces(&object);
        if (!span_take(&object, ":"))
            continue;
        span_skip_spaces(&object);
        enum field_role role = field_role(key, outer);
        outer = span_starts_with(object, "{") ? role : FIELD_OTHER;
        int64_t number;
        value = object;
        span_take(&object, "[");
        if (number_take_scaled(&object, 0, &number)) {
            note_value(role, span_between(value.ptr, object.ptr), wrapper);
        } else if (!span_starts_with(object, "\"") || !take_string(&object, &value)) {
            continue;
        } else if (role == FIELD_TEXT && message.ptr == NULL) {
            message = value;
            *is_log_key = span_is(key, "log");
        } else if (role == FIELD_OTHER && message.ptr == NULL && unnamed.ptr == NULL && field_holds_gc_line(value)) {
            unnamed = value;
        } else {
            note_value(role, value, wrapper);
        }
    }
    return message.ptr != NULL ? message : unnamed;
}

/* `jq .message` without -r prints each line as a string. */
static bool is_one_string(struct span text, struct span *contents)
{
    return span_starts_with(text, "\"") && take_string(&text, contents) && span_trim(text).len == 0;
}

bool json_line_unwrap(char *writable, struct span *text, bool docker_ends_lines, struct wrapper *wrapper)
{
    struct span message = { NULL, 0 };
    bool is_object = span_starts_with(*text, "{\"") || span_starts_with(*text, "{ \"");
    if (!is_object && !is_one_string(*text, &message))
        return false;
    struct wrapper found = *wrapper;
    bool is_log_key = false;
    if (is_object && (message = find_values(*text, &found, &is_log_key)).ptr == NULL)
        return false;

    char *value = writable + (message.ptr - text->ptr);
    message = unescape(value, message.len);
    if (memchr(value, '\033', message.len) != NULL)
        message.len = pasted_clean(value, message.len, SIZE_MAX);
    found.is_json = true;
    found.is_fragment =
        is_log_key && docker_ends_lines && found.channel != CHANNEL_NONE && !span_ends_with(message, "\n");
    while (!found.is_fragment && (span_ends_with(message, "\n") || span_ends_with(message, "\r")))
        message.len--;
    *wrapper = found;
    *text = message;
    return true;
}

#include "input/json_line.h"

#include "base/number.h"

enum role { ROLE_TEXT, ROLE_DATE, ROLE_EPOCH_US, ROLE_CHANNEL, ROLE_NAME, ROLE_NONE };

static enum role role_of(struct span key)
{
#define KEY(name, role)                  \
    {                                    \
        { name, sizeof(name) - 1 }, role \
    }
    static const struct {
        struct span name;
        enum role role;
    } keys[] = { KEY("log", ROLE_TEXT),
                 KEY("stream", ROLE_CHANNEL),
                 KEY("time", ROLE_DATE),
                 KEY("message", ROLE_TEXT),
                 KEY("MESSAGE", ROLE_TEXT),
                 KEY("msg", ROLE_TEXT),
                 KEY("textPayload", ROLE_TEXT),
                 KEY("line", ROLE_TEXT),
                 KEY("@timestamp", ROLE_DATE),
                 KEY("timestamp", ROLE_DATE),
                 KEY("__REALTIME_TIMESTAMP", ROLE_EPOCH_US),
                 KEY("pod_name", ROLE_NAME),
                 KEY("pod", ROLE_NAME),
                 KEY("container_name", ROLE_NAME),
                 KEY("container", ROLE_NAME),
                 KEY("container_id", ROLE_NAME),
                 KEY("CONTAINER_NAME", ROLE_NAME),
                 KEY("host", ROLE_NAME),
                 KEY("hostname", ROLE_NAME),
                 KEY("_HOSTNAME", ROLE_NAME),
                 KEY("_PID", ROLE_NAME),
                 KEY("pid", ROLE_NAME) };
#undef KEY
    for (size_t i = 0; i < COUNT_OF(keys); i++) {
        if (span_equals(key, keys[i].name))
            return keys[i].role;
    }
    return ROLE_NONE;
}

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

static void note_value(enum role role, struct span value, struct wrapper *wrapper)
{
    int64_t epoch_us;
    if (role == ROLE_DATE)
        date_take(&value, &wrapper->date);
    else if (role == ROLE_EPOCH_US && number_take_whole(&value, &epoch_us) && epoch_us < INT64_MAX / 2000)
        wrapper->date = (struct date){ epoch_us / 1000, 0 };
    else if (role == ROLE_CHANNEL)
        wrapper->channel = span_is(value, "stderr") ? CHANNEL_STDERR : CHANNEL_STDOUT;
    else if (role == ROLE_NAME)
        wrapper_add_name(wrapper, value);
}

/* Keys count at any depth. Filebeat writes "pod":{"name":"web-1"}, so a name's object may hold the name. */
static struct span find_values(struct span object, struct wrapper *wrapper, bool *is_log_key)
{
    struct span message = { NULL, 0 };
    enum role outer = ROLE_NONE;
    for (struct span key, value; take_string(&object, &key);) {
        span_skip_spaces(&object);
        if (!span_take(&object, ":"))
            continue;
        span_skip_spaces(&object);
        enum role role = outer == ROLE_NAME && (span_is(key, "name") || span_is(key, "id")) ? ROLE_NAME : role_of(key);
        outer = span_starts_with(object, "{") ? role : ROLE_NONE;
        int64_t number;
        value = object;
        if (number_take_whole(&object, &number))
            note_value(role, span_between(value.ptr, object.ptr), wrapper);
        else if (!span_starts_with(object, "\"") || !take_string(&object, &value))
            continue;
        else if (role != ROLE_TEXT)
            note_value(role, value, wrapper);
        else if (message.ptr == NULL) {
            message = value;
            *is_log_key = span_is(key, "log");
        }
    }
    return message;
}

bool json_line_unwrap(char *writable, struct span *text, bool docker_ends_lines, struct wrapper *wrapper)
{
    if (!span_starts_with(*text, "{\"") && !span_starts_with(*text, "{ \""))
        return false;
    struct wrapper found = *wrapper;
    bool is_log_key = false;
    struct span message = find_values(*text, &found, &is_log_key);
    if (message.ptr == NULL)
        return false;

    message = unescape(writable + (message.ptr - text->ptr), message.len);
    found.is_json = true;
    found.is_fragment =
        is_log_key && docker_ends_lines && found.channel != CHANNEL_NONE && !span_ends_with(message, "\n");
    while (!found.is_fragment && (span_ends_with(message, "\n") || span_ends_with(message, "\r")))
        message.len--;
    *wrapper = found;
    *text = message;
    return true;
}

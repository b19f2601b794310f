#include "input/fields.h"

static enum field_role role_of_word(struct span word)
{
#define WORD(text, role)                         \
    {                                            \
        { text, sizeof(text) - 1 }, FIELD_##role \
    }
    static const struct {
        struct span text;
        enum field_role role;
    } words[] = {
        // clang-format off
        WORD("log", TEXT), WORD("stream", CHANNEL), WORD("time", TIME), WORD("message", TEXT), WORD("msg", TEXT),
        WORD("textpayload", TEXT), WORD("line", TEXT), WORD("raw", TEXT), WORD("content", TEXT), WORD("body", TEXT),
        WORD("logmessage", TEXT), WORD("logentry", TEXT), WORD("timestamp", TIME), WORD("date", TIME), WORD("ts", TIME),
        WORD("datetime", TIME), WORD("timegenerated", TIME), WORD("realtimetimestamp", TIME), WORD("pod", NAME),
        WORD("podname", NAME), WORD("container", NAME), WORD("containername", NAME), WORD("containerid", NAME),
        WORD("host", NAME), WORD("hostname", NAME), WORD("pid", NAME), WORD("instance", NAME), WORD("instanceid", NAME),
        WORD("logstream", NAME), WORD("logstreamname", NAME),
        // clang-format on
    };
#undef WORD
    char letters[24];
    struct span plain = { letters, 0 };
    for (size_t i = 0; i < word.len && plain.len < sizeof letters; i++) {
        if (is_letter(word.ptr[i]))
            letters[plain.len++] = (char)(word.ptr[i] | 0x20);
    }
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        if (plain.len == words[i].text.len && letters[0] == words[i].text.ptr[0] && span_equals(plain, words[i].text))
            return words[i].role;
    }
    return FIELD_OTHER;
}

/* Removes and returns what follows the last dot, and the dot. */
static struct span drop_last_part(struct span *key)
{
    size_t start = key->len;
    while (start > 0 && key->ptr[start - 1] != '.')
        start--;
    struct span part = span_after(*key, start);
    key->len = start - (start > 0);
    return part;
}

enum field_role field_role(struct span key, enum field_role outer)
{
    struct span last = drop_last_part(&key);
    if (span_is(last, "keyword"))
        last = drop_last_part(&key);
    if (!span_is(last, "name") && !span_is(last, "id"))
        return role_of_word(last);
    return (key.len > 0 ? role_of_word(drop_last_part(&key)) : outer) == FIELD_NAME ? FIELD_NAME : FIELD_OTHER;
}

bool field_holds_gc_line(struct span value)
{
    static const char *const signs[] = { "GC(",     "][gc",        "][safepoint",        "[GC ", "[Full GC", " secs]",
                                         "[Eden: ", "Server VM (", "CommandLine flags: " };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (span_find(value, signs[i]) != NULL)
            return true;
    }
    return false;
}

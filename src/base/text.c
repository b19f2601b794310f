#include "base/text.h"

#include <errno.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>

#include "base/array.h"
#include "base/encoding.h"

static char *reserve(struct text *text, size_t extra)
{
    text->ptr = array_grown(text->ptr, &text->capacity, text->len + extra + 1, 1);
    return text->ptr + text->len;
}

void text_add(struct text *text, struct span more)
{
    char *at = reserve(text, more.len);
    if (more.len > 0)
        memcpy(at, more.ptr, more.len);
    at[more.len] = '\0';
    text->len += more.len;
}

void text_addv(struct text *text, const char *format, va_list args)
{
    va_list again;
    va_copy(again, args);
    char *at = reserve(text, 63);
    size_t room = text->capacity - text->len;
    int len = vsnprintf(at, room, format, args);
    if (len > 0 && (size_t)len >= room)
        vsnprintf(reserve(text, (size_t)len), (size_t)len + 1, format, again);
    va_end(again);
    text->len += len > 0 ? (size_t)len : 0;
}

void text_add_item(struct text *text, const char *separator, const char *item)
{
    if (item != NULL)
        text_addf(text, "%s%s", text->len > 0 ? separator : "", item);
}

void text_addf(struct text *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    text_addv(text, format, args);
    va_end(args);
}

static bool is_printable(uint32_t code)
{
    bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
    bool reorders_or_breaks = (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
    bool not_a_character = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff || code > 0x10ffff;
    return !control && !reorders_or_breaks && !not_a_character;
}

/* The length of the printable UTF-8 character that starts the text, or 0. */
static size_t printable_length(struct span text)
{
    static const uint32_t smallest[] = { 0, 0, 0x80, 0x800, 0x10000 };
    unsigned char first = (unsigned char)text.ptr[0];
    size_t len = first < 0x80 ? 1 : first < 0xc0 ? 0 : first < 0xe0 ? 2 : first < 0xf0 ? 3 : first < 0xf8 ? 4 : 0;
    if (len == 0 || len > text.len)
        return 0;
    uint32_t code = len == 1 ? first : first & (0x7fU >> len);
    for (size_t i = 1; i < len; i++) {
        unsigned char next = (unsigned char)text.ptr[i];
        if ((next & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (next & 0x3fU);
    }
    return code >= smallest[len] && is_printable(code) ? len : 0;
}

void text_add_printable(struct text *text, struct span more)
{
    while (more.len > 0) {
        size_t good = 0;
        for (size_t len; good < more.len && (len = printable_length(span_after(more, good))) > 0;)
            good += len;
        text_add(text, (struct span){ more.ptr, good });
        if (good < more.len)
            text_addf(text, "\\x%02x", (unsigned char)more.ptr[good++]);
        more = span_after(more, good);
    }
}

const char *text_string(const struct text *text)
{
    return text->ptr != NULL ? text->ptr : "";
}

struct span text_span(const struct text *text)
{
    return (struct span){ text_string(text), text->len };
}

void text_clear(struct text *text)
{
    text->len = 0;
    if (text->ptr != NULL)
        text->ptr[0] = '\0';
}

char *text_take(struct text *text)
{
    char *string = text->ptr != NULL ? text->ptr : alloc_string("");
    *text = (struct text){ 0 };
    return string;
}

void text_free(struct text *text)
{
    free(text->ptr);
    *text = (struct text){ 0 };
}

char *text_format(const char *format, ...)
{
    struct text text = { 0 };
    va_list args;
    va_start(args, format);
    text_addv(&text, format, args);
    va_end(args);
    return text_take(&text);
}

char *text_printable(struct span text)
{
    struct text safe = { 0 };
    text_add_printable(&safe, text);
    return text_take(&safe);
}

static void add_decoded(struct text *text, struct span raw)
{
    struct decoder decoder;
    if (!decoder_open(&decoder, &raw)) {
        text_add(text, raw);
        return;
    }
    size_t room = 2 * raw.len;
    text->len += decoder_convert(&decoder, &raw, reserve(text, room), room);
    text->ptr[text->len] = '\0';
    decoder_close(&decoder);
}

bool text_read_file(struct text *text, const char *path, size_t limit_bytes, struct error *err)
{
    FILE *file = fopen(path, "rb");
    if (file == NULL)
        return error_set(err, "%s: %s", path, strerror(errno));
    struct text raw = { 0 };
    for (size_t got = 1; got > 0 && raw.len <= limit_bytes; raw.len += got)
        got = fread(reserve(&raw, BUFSIZ), 1, BUFSIZ, file);

    bool ok = true;
    if (ferror(file))
        ok = error_set(err, "%s: %s", path, strerror(errno));
    else if (raw.len > limit_bytes)
        ok = error_set(err, "%s: larger than the limit of %zu KB", path, limit_bytes >> 10);
    else
        add_decoded(text, text_span(&raw));
    text_free(&raw);
    fclose(file);
    return ok;
}

#include "report/json/stream.h"

#include <math.h>

#include "base/alloc.h"

enum { FLUSH_BYTES = 64 << 10, INDENT = 2 };

static void flush(struct json_stream *stream)
{
    fwrite(text_string(&stream->pending), 1, stream->pending.len, stream->out);
    text_clear(&stream->pending);
}

static void new_line(struct json_stream *stream)
{
    static const char line[2 + INDENT * JSON_STREAM_MAX_DEPTH] = "\n                ";
    if (!stream->is_one_line)
        text_add(&stream->pending, (struct span){ line, 1 + INDENT * stream->depth });
}

static void begin_member(struct json_stream *stream, const char *key)
{
    if (stream->pending.len >= FLUSH_BYTES)
        flush(stream);
    if (stream->has_members)
        text_add(&stream->pending, span_of(","));
    if (stream->depth > 0)
        new_line(stream);
    if (key != NULL) {
        text_add(&stream->pending, span_of("\""));
        text_add(&stream->pending, span_of(key));
        text_add(&stream->pending, span_of("\": "));
    }
    stream->has_members = true;
}

static void open_container(struct json_stream *stream, const char *key, const char *brackets)
{
    begin_member(stream, key);
    text_add(&stream->pending, (struct span){ brackets, 1 });
    stream->closers[stream->depth++] = brackets[1];
    stream->has_members = false;
}

void json_stream_open_object(struct json_stream *stream, const char *key)
{
    open_container(stream, key, "{}");
}

void json_stream_open_array(struct json_stream *stream, const char *key)
{
    open_container(stream, key, "[]");
}

void json_stream_close(struct json_stream *stream)
{
    stream->depth--;
    if (stream->has_members)
        new_line(stream);
    text_add(&stream->pending, (struct span){ &stream->closers[stream->depth], 1 });
    stream->has_members = true;
}

static int add_dumped(const char *bytes, size_t len, void *text)
{
    text_add(text, (struct span){ bytes, len });
    return 0;
}

void json_stream_put(struct json_stream *stream, const char *key, json_t *value)
{
    begin_member(stream, key);
    json_dump_callback(alloc_checked(value), add_dumped, &stream->pending, JSON_ENCODE_ANY | JSON_REAL_PRECISION(15));
    json_decref(value);
}

void json_stream_finish(struct json_stream *stream)
{
    while (stream->depth > 0)
        json_stream_close(stream);
    text_add(&stream->pending, span_of("\n"));
    flush(stream);
    json_stream_abandon(stream);
}

void json_stream_abandon(struct json_stream *stream)
{
    text_free(&stream->pending);
}

json_t *json_of_whole(double number)
{
    return fabs(number) < 9e18 ? json_integer(llround(number)) : json_of_real(number);
}

json_t *json_of_real(double number)
{
    if (!isfinite(number))
        return json_null();
    return json_real(fabs(number) < 1e9 ? round(number * 1e6) / 1e6 : number);
}

json_t *json_of_text(const char *text)
{
    if (text == NULL)
        return json_null();
    char *printable = text_printable(span_of(text));
    json_t *value = json_string_nocheck(printable);
    free(printable);
    return value;
}

json_t *json_of_texts(char *const *texts, size_t count)
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++)
        json_array_append_new(array, json_of_text(texts[i]));
    return array;
}

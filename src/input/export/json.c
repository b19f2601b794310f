/* JSON that is not one record a line: arrays of records, search replies, and records printed over many lines. */
#include <jansson.h>

#include "base/arena.h"
#include "input/blocks.h"
#include "input/export/kind.h"
#include "input/fields.h"

/* The elements of an array at the top are read one by one. Any other value is held whole. */
enum { FIRST_TRY_BYTES = 256 * 1024, LARGEST_VALUE_BYTES = 256 * 1024 * 1024 };

struct export_json {
    struct export *export;
    bool in_array, holds_gc_lines;
    size_t line;          /* of the text, from 0 */
    struct arena numbers; /* as text */
};

static bool opens(struct span text, const char *bracket, const char *next_bytes)
{
    if (!span_take(&text, bracket))
        return false;
    text = span_trim(text);
    return text.len > 0 && text.ptr[0] != '\0' && strchr(next_bytes, text.ptr[0]) != NULL;
}

/* A first line that is a whole object, with no list of records in it, is left to the faster json_line.c. */
static void *open_json(struct span start)
{
    start = span_trim(start);
    /* A paste may begin with a Markdown fence, a comment or the command that gave it. */
    while (span_starts_with(start, "```") || span_starts_with(start, "//") || span_starts_with(start, "#") ||
           span_starts_with(start, "$ "))
        blocks_take_line(&start);
    struct span rest = start, line = span_trim(blocks_take_line(&rest));
    bool has_list = false;
    for (struct span tail = line; opens(start, "{", "\"") && !has_list && span_take_through(&tail, "\":");) {
        span_skip_spaces(&tail);
        has_list = opens(tail, "[", "{[");
    }
    bool is_document =
        opens(start, "[", "{[\"") || (opens(start, "{", "\"") && (has_list || !span_ends_with(line, "}")));
    return is_document ? alloc_zeroed(1, sizeof(struct export_json)) : NULL;
}

/* A string or number, also as the only element of an array; empty for anything else. */
static struct span scalar_of(struct export_json *json, json_t *value)
{
    if (json_array_size(value) == 1)
        value = json_array_get(value, 0);
    if (json_is_string(value))
        return (struct span){ json_string_value(value), json_string_length(value) };
    if (json_is_integer(value))
        return span_of(arena_adopt(&json->numbers, text_format("%lld", (long long)json_integer_value(value))));
    return span_of(json_is_real(value) ? arena_adopt(&json->numbers, text_format("%.3f", json_real_value(value))) : "");
}

struct json_fields {
    struct export_record record;
    struct span unnamed_text; /* a GC line under a key that we do not know */
    bool has_time;
};

static void note_field(struct export_json *json, struct json_fields *fields, enum field_role role, json_t *value)
{
    if (role == FIELD_OTHER && !json_is_string(value))
        return;
    struct span text = scalar_of(json, value);
    if (text.len == 0)
        return;
    if (role == FIELD_TEXT && fields->record.text.len == 0) {
        fields->record.text = text;
    } else if (role == FIELD_TIME && !fields->has_time) {
        fields->record.time = text;
        fields->has_time = true;
    } else if (role == FIELD_NAME) {
        wrapper_add_name(&fields->record.from, text);
    } else if (fields->record.text.len + fields->unnamed_text.len == 0 && field_holds_gc_line(text)) {
        fields->unnamed_text = text;
    }
}

/* The fields of a record are those of its object and of the objects in it, at any depth. */
static void gather(struct export_json *json, struct json_fields *fields, json_t *object, enum field_role outer)
{
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value)
    {
        enum field_role role = field_role(span_of(key), outer);
        if (json_is_object(value))
            gather(json, fields, value, role);
        else
            note_field(json, fields, role, value);
    }
}

/* A row is a record as an array: of {"field": NAME, "value": VALUE} pairs, or of a time and a text without names. */
static bool gather_row(struct export_json *json, struct json_fields *fields, json_t *row)
{
    json_t *first = json_array_get(row, 0), *cell;
    bool has_pairs = json_is_string(json_object_get(first, "field"));
    if (!has_pairs && !json_is_string(first) && !json_is_number(first))
        return false;
    size_t index;
    json_array_foreach(row, index, cell)
    {
        if (has_pairs)
            note_field(json, fields, field_role(scalar_of(json, json_object_get(cell, "field")), FIELD_OTHER),
                       json_object_get(cell, "value"));
        else if (json_is_object(cell))
            gather(json, fields, cell, FIELD_OTHER);
        else
            note_field(json, fields, index == 0 ? FIELD_TIME : FIELD_OTHER, cell);
    }
    if (!has_pairs && fields->unnamed_text.len == 0)
        fields->unnamed_text = scalar_of(json, json_array_get(row, 1));
    return true;
}

static void add_value(struct export_json *json, json_t *value, const struct export_record *around);

static void add_lists(struct export_json *json, json_t *container, const struct export_record *around)
{
    const char *key;
    size_t index;
    json_t *value;
    json_object_foreach(container, key, value) add_lists(json, value, around);
    json_array_foreach(container, index, value)
    {
        if (json_is_object(value) || json_is_array(value))
            add_value(json, value, around);
    }
}

/* The records in a list take the names that stand beside the list, as a stream's labels do. */
static void add_value(struct export_json *json, json_t *value, const struct export_record *around)
{
    struct json_fields fields = { .record = { .time = around->time, .from = around->from } };
    bool is_row = json_is_array(value) && gather_row(json, &fields, value);
    if (json_is_object(value))
        gather(json, &fields, value, FIELD_OTHER);
    else if (json_is_string(value))
        fields.unnamed_text = scalar_of(json, value);
    if (fields.record.text.len == 0)
        fields.record.text = fields.unnamed_text;
    if (fields.record.text.len > 0)
        export_add(json->export, &fields.record);
    if (!is_row)
        add_lists(json, value, &fields.record);
}

static void skip(struct export_json *json, struct span passed)
{
    for (struct span rest = passed; span_take_through(&rest, "\n");)
        json->line++;
    reader_skip(json->export->text, passed.len);
}

/* Parses the value that the text goes on with, from a larger part of the text each time that it runs into the end. */
static json_t *load_value(struct reader *text, struct span *ahead, json_error_t *error)
{
    enum { LONGEST_TOKEN = 8 };
    size_t flags = JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_ALLOW_NUL;
    for (size_t wanted = FIRST_TRY_BYTES;; wanted *= 32) {
        json_t *value = json_loadb(ahead->ptr, ahead->len, flags, error);
        size_t had = ahead->len;
        if (value != NULL || (size_t)error->position + LONGEST_TOKEN < had || wanted > LARGEST_VALUE_BYTES)
            return value;
        *ahead = reader_peek(text, wanted > had ? wanted : had + wanted);
        if (ahead->len == had)
            return NULL;
    }
}

/* JSON that has nothing to do with a JVM may be as broken as it likes. */
static bool fail(struct export_json *json, struct span ahead, size_t lines_ahead, const char *why)
{
    struct reader *text = json->export->text;
    if (reader_failed(text) || !(json->holds_gc_lines || field_holds_gc_line(ahead)))
        return false;
    if (ahead.len >= LARGEST_VALUE_BYTES)
        return error_set(text->failure, "a JSON value is past the limit of 256 MB; save the records one a line");
    return error_set(text->failure, "the JSON is damaged or cut at line %zu: %s", json->line + lines_ahead, why);
}

static bool pass_line(struct export_json *json)
{
    text_add(&json->export->lines, export_take_line(json->export));
    json->line++;
    return true;
}

static bool convert(struct export *export, void *state)
{
    enum { SEEN_AHEAD = 64 };
    struct export_json *json = state;
    json->export = export;
    struct span ahead = reader_peek_some(export->text, FIRST_TRY_BYTES);
    if (ahead.len < SEEN_AHEAD)
        ahead = reader_peek(export->text, FIRST_TRY_BYTES);
    if (ahead.len == 0)
        return json->in_array && fail(json, ahead, 1, "the array never ends");
    char next = ahead.ptr[0];
    if (is_blank(next) || (json->in_array ? next == ',' || next == ']' : opens(ahead, "[", "{[\""))) {
        json->in_array = next == '[' || (json->in_array && next != ']');
        skip(json, (struct span){ ahead.ptr, 1 });
        return true;
    }
    /* An application may print some JSON first, and then go on with its other output. */
    if (!json->in_array && !opens(ahead, "{", "\""))
        return pass_line(json);
    json_error_t error;
    json_t *value = load_value(export->text, &ahead, &error);
    if (value == NULL)
        return json->line > 0 && !json->in_array && error.line == 1 ? pass_line(json)
                                                                    : fail(json, ahead, (size_t)error.line, error.text);
    add_value(json, value, &(struct export_record){ .time = span_of("") });
    json->holds_gc_lines = json->holds_gc_lines || field_holds_gc_line(text_span(&export->lines));
    json_decref(value);
    arena_free(&json->numbers);
    skip(json, (struct span){ ahead.ptr, (size_t)error.position });
    return true;
}

const struct export_kind export_json = { open_json, convert, free };

#include "base/alloc.h"
#include "input/blocks.h"
#include "input/export/kind.h"

enum { SNIFFED_BYTES = 16 * 1024 };

static size_t read_lines(struct reader *self, char *buffer, size_t room)
{
    struct export *export = (struct export *)self;
    if (export->lines_at == export->lines.len) {
        text_clear(&export->lines);
        export->lines_at = 0;
        while (export->lines.len == 0 && export->kind->convert(export, export->state))
            continue;
    }
    struct span ready = span_after(text_span(&export->lines), export->lines_at);
    size_t len = ready.len < room ? ready.len : room;
    memcpy(buffer, ready.ptr, len);
    export->lines_at += len;
    return len;
}

struct export *export_open(struct reader *text)
{
    static const struct export_kind *const kinds[] = { &export_json, &export_sections, &export_table, &export_wrapped };
    struct span start = reader_peek(text, SNIFFED_BYTES);
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        void *state = kinds[i]->open(start);
        if (state == NULL)
            continue;
        struct export *export = alloc_zeroed(1, sizeof *export);
        *export = (struct export){
            .reader = { .read = read_lines, .failure = text->failure }, .text = text, .kind = kinds[i], .state = state
        };
        return export;
    }
    return NULL;
}

struct reader *export_lines(struct export *export)
{
    return &export->reader;
}

void export_free(struct export *export)
{
    if (export == NULL)
        return;
    export->kind->close(export->state);
    reader_close(&export->reader);
    text_free(&export->lines);
    text_free(&export->long_line);
    free(export);
}

/* Adds the value up to any control character, and then the mark. */
static void add_field(struct text *lines, struct span value, char mark)
{
    size_t len = 0;
    while (len < value.len && (unsigned char)value.ptr[len] >= ' ')
        len++;
    text_add(lines, (struct span){ value.ptr, len });
    text_add(lines, (struct span){ &mark, 1 });
}

void export_add(struct export *export, const struct export_record *record)
{
    struct span rest = record->text;
    size_t names = record->from.name_count;
    do {
        add_field(&export->lines, span_of(""), WRAPPER_OWN_MARK);
        add_field(&export->lines, record->time, names > 0 ? WRAPPER_OWN_SEPARATOR : WRAPPER_OWN_MARK);
        for (size_t i = 0; i < names; i++)
            add_field(&export->lines, record->from.names[i], i + 1 < names ? WRAPPER_OWN_SEPARATOR : WRAPPER_OWN_MARK);
        if (rest.len > 0)
            text_add(&export->lines, blocks_take_line(&rest));
        text_add(&export->lines, span_of("\n"));
    } while (rest.len > 0);
}

struct span export_take_line(struct export *export)
{
    text_clear(&export->long_line);
    for (bool ended = false; !ended && export->long_line.len < BLOCK_BYTES;) {
        struct span next = reader_peek_some(export->text, BLOCK_BYTES);
        const char *newline = next.len > 0 ? memchr(next.ptr, '\n', next.len) : NULL;
        ended = newline != NULL || next.len == 0;
        next.len = newline != NULL ? (size_t)(newline + 1 - next.ptr) : next.len;
        text_add(&export->long_line, next);
        reader_skip(export->text, next.len);
    }
    return text_span(&export->long_line);
}

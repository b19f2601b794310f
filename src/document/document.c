/* Finding things in a document, and saying where they are wrong. */
#include "document/document.h"

#include "base/number.h"
#include "base/suggest.h"

struct item item_first_listed(struct item item)
{
    if (item_is_empty(item))
        return item_at(item.document, 0);
    return item.node->kind == NODE_LIST ? item_at(item.document, item.node->first) : item;
}

struct item item_get(struct item map, const char *key)
{
    if (item_is(map, NODE_MAP)) {
        item_each (value, map) {
            if (span_is(item_text(item_key(value)), key))
                return value;
        }
    }
    return item_at(map.document, 0);
}

struct source_place {
    struct span rest;
    unsigned line, column;
};

static void advance(struct source_place *place)
{
    bool newline = place->rest.ptr[0] == '\n';
    do
        place->rest = span_after(place->rest, 1);
    while (place->rest.len > 0 && ((unsigned char)place->rest.ptr[0] & 0xC0) == 0x80);
    place->line += newline;
    place->column = newline ? 1 : place->column + 1;
}

/* Quotes and folding make a scalar differ from its source, but its visible characters come there in the same order. */
static bool follow(struct source_place *place, struct item item, size_t offset)
{
    struct span text = item_text(item);
    while (place->rest.len > 0 && (place->line < item.node->line || place->column < item.node->column))
        advance(place);
    if (span_starts_with(place->rest, ">") || span_starts_with(place->rest, "|")) {
        while (place->rest.len > 0 && place->line == item.node->line)
            advance(place);
    }
    for (size_t i = 0; i <= offset && i < text.len; i++) {
        if (text.ptr[i] == ' ' || ((unsigned char)text.ptr[i] & 0xC0) == 0x80)
            continue;
        while (place->rest.len > 0 && place->rest.ptr[0] != text.ptr[i])
            advance(place);
        if (place->rest.len == 0)
            return false;
        if (i < offset)
            advance(place);
    }
    return item.document->source.len > 0;
}

void item_locate(struct item item, size_t offset, struct error *err)
{
    if (item.node == NULL)
        return;
    struct source_place place = { item.document->source, 1, 1 };
    if (!follow(&place, item, offset))
        place = (struct source_place){ .line = item.node->line, .column = item.node->column };
    error_format_prefix(err, "%s:%u:%u", item.document->path, place.line, place.column);
}

bool item_expect(struct item item, enum node_kind kind, struct error *err)
{
    static const char *const kinds[] = { "a single value", "a list", "keys with values" };
    if (item_is(item, kind) || (kind != NODE_SCALAR && item_is_empty(item)))
        return true;
    bool needs_quotes = kind == NODE_SCALAR && item.node->kind == NODE_MAP;
    return item_error(item, err, "expected %s, not %s%s", kinds[kind], kinds[item.node->kind],
                      needs_quotes ? " (put quotes around text that starts with '{' or holds ': ')" : "");
}

bool item_choose(struct item item, const char *what, const char *const *words, size_t *index, struct error *err)
{
    if (!item_expect(item, NODE_SCALAR, err))
        return false;
    struct span text = item_text(item);
    for (size_t i = 0; words[i] != NULL; i++) {
        if (words[i][0] == text.ptr[0] && strcmp(words[i], text.ptr) == 0) {
            *index = i;
            return true;
        }
    }
    struct suggestion suggestion = { .typed = text };
    for (size_t i = 0; words[i] != NULL; i++)
        suggestion_offer(&suggestion, words[i]);
    suggestion_explain(&suggestion, what, "", err);
    item_locate(item, 0, err);
    return false;
}

bool item_fields(struct item map, const char *const *keys, struct item *values, struct error *err)
{
    if (!item_expect(map, NODE_MAP, err))
        return false;
    item_each (value, map) {
        size_t index;
        if (!item_choose(item_key(value), "key", keys, &index, err))
            return false;
        values[index] = value;
    }
    return true;
}

bool document_check_version(const struct document *document, int newest, struct error *err)
{
    struct item root = document_root(document), version = item_get(root, "version");
    if (!item_expect(root, NODE_MAP, err))
        return false;
    if (version.node == NULL)
        return item_error(root, err, "the file needs a line 'version: %d'", newest);
    struct span text = item_text(version);
    int64_t number;
    if (!number_take_whole(&text, &number) || text.len > 0 || number < 1)
        return item_error(version, err, "the version must be a whole number, such as %d", newest);
    if (number > newest)
        return item_error(version, err, "version %s needs a later gcwhy; this one reads up to version %d",
                          item_text(version).ptr, newest);
    return true;
}

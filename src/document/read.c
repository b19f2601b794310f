/* libyaml's events to a document, within limits. */
#include <yaml.h>

#include "base/text.h"
#include "document/document.h"

enum {
    MOST_FILE_BYTES = 1 << 20,
    MOST_EXPANDED_BYTES = 4 << 20,
    MOST_NODES = 100000,
    MOST_DEPTH = 32,
    MOST_KEYS = 1000,
    MOST_ANCHORS = 1000,
};

struct anchor {
    char *name;
    uint32_t node;
};

struct yaml_reader {
    const char *path;
    yaml_parser_t parser;
    yaml_event_t event;
    ARRAY(struct node) nodes;
    ARRAY(struct anchor) anchors;
    struct text strings;
    size_t expanded_bytes;
    struct error *err;
};

/* A map or list that is being filled. */
struct children {
    uint32_t parent, last;
    size_t count;
};

#define fail_at(reader, mark, ...)             \
    (error_format((reader)->err, __VA_ARGS__), \
     error_prefix((reader)->err, "%s:%zu:%zu", (reader)->path, (mark).line + 1, (mark).column + 1))
#define fail(reader, ...) fail_at(reader, (reader)->event.start_mark, __VA_ARGS__)

static bool next_event(struct yaml_reader *reader)
{
    const yaml_parser_t *parser = &reader->parser;
    yaml_event_delete(&reader->event);
    if (yaml_parser_parse(&reader->parser, &reader->event))
        return true;
    if (parser->error == YAML_READER_ERROR)
        return error_set(reader->err, "%s: not UTF-8 text: %s at byte %zu", reader->path, parser->problem,
                         parser->problem_offset);
    bool at_tab = parser->buffer.pointer < parser->buffer.last && parser->buffer.pointer[0] == '\t';
    return fail_at(reader, parser->problem_mark, "not valid YAML: %s%s",
                   parser->problem ? parser->problem : "no memory", at_tab ? " (indent with spaces, not tabs)" : "");
}

static bool add_node(struct yaml_reader *reader, struct node node, unsigned depth, uint32_t *index)
{
    reader->expanded_bytes += node.len;
    if (depth > MOST_DEPTH)
        return fail(reader, "nested deeper than the limit of %d levels", MOST_DEPTH);
    if (reader->nodes.count > MOST_NODES || reader->expanded_bytes > MOST_EXPANDED_BYTES)
        return fail(reader, "more than the limit of %d values or %d MB, counting what aliases repeat", MOST_NODES,
                    MOST_EXPANDED_BYTES >> 20);
    *index = (uint32_t)reader->nodes.count;
    *array_push(&reader->nodes) = node;
    return true;
}

static void adopt(struct yaml_reader *reader, struct children *children, uint32_t child)
{
    struct node *nodes = reader->nodes.items;
    *(children->last != 0 ? &nodes[children->last].next : &nodes[children->parent].first) = child;
    children->last = child;
    children->count++;
}

static bool copy_tree(struct yaml_reader *reader, uint32_t original, unsigned depth, uint32_t *copy)
{
    struct node node = reader->nodes.items[original];
    uint32_t child = node.first;
    node.first = node.next = 0;
    if (!add_node(reader, node, depth, copy))
        return false;
    for (struct children children = { .parent = *copy }; child != 0; child = reader->nodes.items[child].next) {
        uint32_t added;
        if (!copy_tree(reader, child, depth + 1, &added))
            return false;
        adopt(reader, &children, added);
    }
    return true;
}

static bool read_alias(struct yaml_reader *reader, unsigned depth, uint32_t *index)
{
    const char *name = (const char *)reader->event.data.alias.anchor;
    for (size_t i = reader->anchors.count; i-- > 0;) {
        if (strcmp(reader->anchors.items[i].name, name) == 0)
            return copy_tree(reader, reader->anchors.items[i].node, depth, index);
    }
    return fail(reader, "no anchor '&%.80s' comes before this alias", name);
}

/* Every run of blanks becomes one space: the text is a word, an expression or a sentence. */
static void store_text(struct yaml_reader *reader, struct node *node)
{
    struct span rest = { (const char *)reader->event.data.scalar.value, reader->event.data.scalar.length };
    node->text = (uint32_t)reader->strings.len;
    for (struct span word; (word = span_take_word(&rest)).len > 0;) {
        if (reader->strings.len > node->text)
            text_add(&reader->strings, span_of(" "));
        text_add_printable(&reader->strings, word);
    }
    node->len = (uint32_t)reader->strings.len - node->text;
    text_add(&reader->strings, (struct span){ "", 1 });
}

static const char *text_of(const struct yaml_reader *reader, uint32_t index)
{
    return reader->strings.ptr + reader->nodes.items[index].text;
}

static bool has_key(const struct yaml_reader *reader, uint32_t map, uint32_t key)
{
    const struct node *nodes = reader->nodes.items;
    for (uint32_t child = nodes[map].first; child != 0; child = nodes[child].next) {
        if (nodes[nodes[child].key].len == nodes[key].len &&
            strcmp(text_of(reader, nodes[child].key), text_of(reader, key)) == 0)
            return true;
    }
    return false;
}

/* Moves the values of a `<<` map, or list of maps, that the map lacks. */
static bool merge(struct yaml_reader *reader, struct children *children, uint32_t from)
{
    struct node *nodes = reader->nodes.items;
    if (nodes[from].kind == NODE_SCALAR)
        return fail(reader, "'<<' takes a map");
    for (uint32_t child = nodes[from].first, next; child != 0; child = next) {
        next = nodes[child].next;
        nodes[child].next = 0;
        if (children->count >= MOST_KEYS)
            return fail(reader, "more than the limit of %d keys in one map", MOST_KEYS);
        if (nodes[from].kind == NODE_LIST && !merge(reader, children, child))
            return false;
        if (nodes[from].kind == NODE_MAP && !has_key(reader, children->parent, nodes[child].key))
            adopt(reader, children, child);
    }
    return true;
}

static bool read_value(struct yaml_reader *reader, unsigned depth, uint32_t *index);

static bool read_list(struct yaml_reader *reader, unsigned depth, uint32_t list)
{
    for (struct children children = { .parent = list }; next_event(reader);) {
        uint32_t child;
        if (reader->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        if (!read_value(reader, depth + 1, &child))
            return false;
        adopt(reader, &children, child);
    }
    return false;
}

static bool read_map(struct yaml_reader *reader, unsigned depth, uint32_t map)
{
    uint32_t merged = 0;
    for (struct children children = { .parent = map }; next_event(reader);) {
        uint32_t key, value;
        if (reader->event.type == YAML_MAPPING_END_EVENT)
            return merged == 0 || merge(reader, &children, merged);
        if (reader->event.type != YAML_SCALAR_EVENT)
            return fail(reader, "a key must be a word (put quotes around text that starts with '{')");
        if (children.count >= MOST_KEYS)
            return fail(reader, "more than the limit of %d keys in one map", MOST_KEYS);
        if (!read_value(reader, depth + 1, &key))
            return false;
        bool merges = strcmp(text_of(reader, key), "<<") == 0;
        if (merges ? merged != 0 : has_key(reader, map, key))
            return fail(reader, "the key '%.80s' is given twice", text_of(reader, key));
        if (!next_event(reader) || !read_value(reader, depth + 1, &value))
            return false;
        reader->nodes.items[value].key = key;
        if (merges)
            merged = value;
        else
            adopt(reader, &children, value);
    }
    return false;
}

/* Reads the value that starts at the current event. */
static bool read_value(struct yaml_reader *reader, unsigned depth, uint32_t *index)
{
    const yaml_event_t *event = &reader->event;
    if (event->type == YAML_ALIAS_EVENT)
        return read_alias(reader, depth, index);
    struct node node = { .line = (uint32_t)event->start_mark.line + 1,
                         .column = (uint16_t)(event->start_mark.column + 1) };
    const yaml_char_t *anchor, *tag;
    if (event->type == YAML_SCALAR_EVENT) {
        anchor = event->data.scalar.anchor;
        tag = event->data.scalar.tag;
        store_text(reader, &node);
    } else if (event->type == YAML_SEQUENCE_START_EVENT) {
        anchor = event->data.sequence_start.anchor;
        tag = event->data.sequence_start.tag;
        node.kind = NODE_LIST;
    } else {
        anchor = event->data.mapping_start.anchor;
        tag = event->data.mapping_start.tag;
        node.kind = NODE_MAP;
    }
    if (tag != NULL) /* Dropping the "!" of "! condition" would turn it round. */
        return fail(reader, "YAML tags are not supported; in a condition, write 'not' for '!'");
    if (anchor != NULL && reader->anchors.count >= MOST_ANCHORS)
        return fail(reader, "more than the limit of %d anchors", MOST_ANCHORS);
    char *name = anchor != NULL ? alloc_string((const char *)anchor) : NULL;
    bool ok = add_node(reader, node, depth, index) &&
              (node.kind == NODE_SCALAR || (node.kind == NODE_LIST ? read_list : read_map)(reader, depth, *index));
    if (ok && name != NULL)
        *array_push(&reader->anchors) = (struct anchor){ name, *index };
    else
        free(name);
    return ok;
}

static bool read_stream(struct yaml_reader *reader)
{
    uint32_t root;
    while (reader->event.type != YAML_DOCUMENT_START_EVENT) {
        if (!next_event(reader))
            return false;
        if (reader->event.type == YAML_STREAM_END_EVENT)
            return error_set(reader->err, "%s: the file is empty", reader->path);
    }
    if (!next_event(reader) || !read_value(reader, 0, &root))
        return false;
    while (reader->event.type != YAML_STREAM_END_EVENT) {
        if (!next_event(reader))
            return false;
        if (reader->event.type == YAML_DOCUMENT_START_EVENT)
            return fail(reader, "a file holds one YAML document, and a second starts here");
    }
    return true;
}

const struct document *document_read(struct arena *arena, const char *path, struct error *err)
{
    struct text source = { 0 };
    if (!text_read_file(&source, path, MOST_FILE_BYTES, err)) {
        text_free(&source);
        return NULL;
    }
    struct document *document = arena_alloc(arena, 1, sizeof *document);
    document->path = arena_adopt(arena, text_printable(span_of(path)));
    document->source.len = source.len;
    document->source.ptr = arena_adopt(arena, text_take(&source));

    struct yaml_reader reader = { .path = document->path, .err = err };
    *array_push(&reader.nodes) = (struct node){ 0 };
    text_add(&reader.strings, (struct span){ "", 1 });
    alloc_checked(yaml_parser_initialize(&reader.parser) ? &reader : NULL);
    yaml_parser_set_input_string(&reader.parser, (const unsigned char *)document->source.ptr, document->source.len);
    bool ok = read_stream(&reader);

    yaml_event_delete(&reader.event);
    yaml_parser_delete(&reader.parser);
    array_each (anchor, &reader.anchors)
        free(anchor->name);
    array_free(&reader.anchors);
    document->node_count = reader.nodes.count;
    document->nodes = reader.nodes.items;
    arena_adopt(arena, (char *)reader.nodes.items);
    document->strings_len = reader.strings.len;
    document->strings = arena_adopt(arena, text_take(&reader.strings));
    return ok ? document : NULL;
}

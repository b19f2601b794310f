/* A YAML file as a tree that knows where each value stood. It holds no pointers, so the build can store one. */
#ifndef GCWHY_DOCUMENT_DOCUMENT_H
#define GCWHY_DOCUMENT_DOCUMENT_H

#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

enum node_kind { NODE_SCALAR, NODE_LIST, NODE_MAP };

struct node {
    uint32_t text, len;   /* in the document's strings: printable, on one line, and followed by a NUL */
    uint32_t key;         /* in a map, the index of the scalar that names it */
    uint32_t first, next; /* indexes of its first child and next sibling; 0 for none */
    uint32_t line;
    uint16_t column;
    uint8_t kind; /* enum node_kind */
};

struct document {
    const char *path;
    const struct node *nodes; /* the root is at index 1 */
    const char *strings;
    size_t node_count, strings_len;
    struct span source; /* empty in a stored one */
};

/* The built-in rule files, as the build stored them, and ended by one without a path. */
extern const struct document builtin_documents[];

/* The document lives in the arena. NULL on failure. */
const struct document *document_read(struct arena *arena, const char *path, struct error *err);

/* A value in a document. `node` is NULL for one that is absent. */
struct item {
    const struct document *document;
    const struct node *node;
};

static inline struct item item_at(const struct document *document, uint32_t index)
{
    return (struct item){ document, index != 0 ? &document->nodes[index] : NULL };
}

static inline struct item document_root(const struct document *document)
{
    return item_at(document, 1);
}

static inline bool item_is(struct item item, enum node_kind kind)
{
    return item.node != NULL && item.node->kind == kind;
}

static inline bool item_is_built_in(struct item item)
{
    return item.node != NULL && item.document->source.ptr == NULL;
}

/* Of a scalar; empty for anything else. */
static inline struct span item_text(struct item item)
{
    return item.node != NULL ? (struct span){ item.document->strings + item.node->text, item.node->len } : span_of("");
}

static inline struct item item_key(struct item item)
{
    return item_at(item.document, item.node->key);
}

/* Whether it is absent, or a key with nothing after it. */
static inline bool item_is_empty(struct item item)
{
    return item.node == NULL || (item.node->kind == NODE_SCALAR && item.node->len == 0);
}

// NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a declared name

/* Loops over the values of a map or list. */
#define item_each(child, parent)                                                                           \
    for (struct item child = item_at((parent).document, (parent).node != NULL ? (parent).node->first : 0); \
         child.node != NULL; child = item_at(child.document, child.node->next))

/* Loops over a list, or once over anything else that is not empty. */
#define item_each_listed(child, parent)                                     \
    for (struct item child = item_first_listed(parent); child.node != NULL; \
         child = item_at(child.document, child.node == (parent).node ? 0 : child.node->next))

// NOLINTEND(bugprone-macro-parentheses)

struct item item_first_listed(struct item item);

/* A map's value for the key; absent if there is none. */
struct item item_get(struct item map, const char *key);

/* Puts "PATH:LINE:COLUMN: " before the error, for the byte at `offset` in the item's text, unless it is absent. */
void item_locate(struct item item, size_t offset, struct error *err);

/* Sets an error at the item, and is false. */
#define item_error(item, err, ...) (error_format(err, __VA_ARGS__), item_locate(item, 0, err), error_false())

/* Each of these checks fails with an error at the item. An empty item passes as a map. */
bool item_expect(struct item item, enum node_kind kind, struct error *err);

/* Which of the words, a list ended by NULL, a scalar is. `what` names them: "severity". */
bool item_choose(struct item item, const char *what, const char *const *words, size_t *index, struct error *err);

/* Sorts a map's values into `values`, in the order of `keys`, which is ended by NULL. Other keys are refused. Values
 * for keys that the map lacks are left as they were. */
bool item_fields(struct item map, const char *const *keys, struct item *values, struct error *err);

/* Checks that the root is a map whose `version` this release reads. */
bool document_check_version(const struct document *document, int newest, struct error *err);

#endif

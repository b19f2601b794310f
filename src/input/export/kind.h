/* What each kind of export provides, and what it is given. */
#ifndef GCWHY_INPUT_EXPORT_KIND_H
#define GCWHY_INPUT_EXPORT_KIND_H

#include "input/export/export.h"

struct export
{
    struct reader reader;
    struct reader *text;
    const struct export_kind *kind;
    void *state;
    struct text lines; /* that are ready, from `lines_at` on */
    size_t lines_at;
    struct text long_line; /* for export_take_line() */
};

struct export_kind {
    /* Returns a new state if the start of the text is of this kind, and otherwise NULL. */
    void *(*open)(struct span start);
    /* Adds the next lines, which may be none. False once the text has ended. */
    bool (*convert)(struct export *export, void *state);
    void (*close)(void *state);
};

extern const struct export_kind export_json, export_table, export_sections, export_wrapped;

/* One entry of a log store. */
struct export_record {
    struct span text; /* may be several lines */
    struct span time;
    struct wrapper from; /* only its names count */
};

void export_add(struct export *export, const struct export_record *record);

/* The next line of the text with its line end, valid until the next call; empty at the end. */
struct span export_take_line(struct export *export);

#endif

/* Rows of RFC 4180 CSV. */
#ifndef GCWHY_REPORT_CSV_WRITER_H
#define GCWHY_REPORT_CSV_WRITER_H

#include <stdio.h>

#include "base/array.h"
#include "base/date.h"
#include "base/text.h"

enum cell_type {
    CELL_WHOLE, /* counts and bytes */
    CELL_REAL,
    CELL_DATE,
    CELL_NAME, /* text that stays as it is for as long as the writer lives, and so is quoted only once */
    CELL_TEXT,
};

struct csv_column {
    const char *name;
    enum cell_type type;
};

/* NAN, NULL and no date each give an empty cell. */
union csv_cell {
    double number;
    const char *text;
    struct date date;
};

/* A table's columns, and how the user wants them. */
struct csv_layout {
    ARRAY(struct csv_column) columns;
    ARRAY(size_t) shown; /* indexes of columns, in the order to write them */
    char delimiter, decimal_mark;
};

enum { CSV_NAMES_KEPT = 61 };

/* Start with `{ .layout = layout }`. Rows gather in `rows` until they are flushed. */
struct csv_writer {
    const struct csv_layout *layout;
    struct text rows;
    struct quoted_name {
        const char *name;
        struct text quoted;
    } names[CSV_NAMES_KEPT];
};

void csv_writer_header(struct csv_writer *writer);

/* Takes a cell for each of the layout's columns, shown or not. */
void csv_writer_row(struct csv_writer *writer, const union csv_cell *cells);

/* False if the file has failed. */
bool csv_writer_flush(struct csv_writer *writer, FILE *out);
void csv_writer_free(struct csv_writer *writer);

#endif

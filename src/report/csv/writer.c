#include "report/csv/writer.h"

#include <csv.h>

#include "report/words/decimal.h"
#include "report/words/escape.h"

/* Room for more at the end of the text, which csv_writer_row() fills directly. */
static char *room(struct text *text, size_t extra)
{
    text->ptr = array_grown(text->ptr, &text->capacity, text->len + extra + 1, 1);
    return text->ptr + text->len;
}

/* Quotes whatever any common delimiter would split, since a spreadsheet may be set to try them all. */
static void add_field(struct text *out, const char *raw, char delimiter)
{
    const char splitters[] = { '"', ',', ';', ' ', delimiter, '\0' };
    struct text cell = { 0 };
    escape_cell(&cell, raw);
    if (strpbrk(text_string(&cell), splitters) == NULL) {
        text_add(out, text_span(&cell));
    } else {
        size_t most = 2 * cell.len + 2;
        out->len += csv_write(room(out, most), most, cell.ptr, cell.len);
    }
    text_free(&cell);
}

static void add_name(struct csv_writer *writer, const char *name)
{
    struct quoted_name *kept = &writer->names[(uintptr_t)name % CSV_NAMES_KEPT];
    if (kept->name != name) {
        kept->name = name;
        text_clear(&kept->quoted);
        add_field(&kept->quoted, name, writer->layout->delimiter);
    }
    text_add(&writer->rows, (struct span){ kept->quoted.ptr, kept->quoted.len });
}

/* Replaces the delimiter that follows the last cell. A row of one empty cell needs quotes, or it is a blank line. */
static void end_row(struct csv_writer *writer, size_t row_start)
{
    writer->rows.len--;
    text_add(&writer->rows, span_of(writer->rows.len == row_start ? "\"\"\r\n" : "\r\n"));
}

void csv_writer_header(struct csv_writer *writer)
{
    const struct csv_layout *layout = writer->layout;
    size_t start = writer->rows.len;
    array_each (index, &layout->shown) {
        add_field(&writer->rows, layout->columns.items[*index].name, layout->delimiter);
        text_add(&writer->rows, (struct span){ &layout->delimiter, 1 });
    }
    end_row(writer, start);
}

void csv_writer_row(struct csv_writer *writer, const union csv_cell *cells)
{
    const struct csv_layout *layout = writer->layout;
    struct text *rows = &writer->rows;
    size_t start = rows->len;
    for (size_t i = 0; i < layout->shown.count; i++) {
        const union csv_cell *cell = &cells[layout->shown.items[i]];
        enum cell_type type = layout->columns.items[layout->shown.items[i]].type;
        if (type == CELL_NAME && cell->text != NULL)
            add_name(writer, cell->text);
        else if (type == CELL_TEXT && cell->text != NULL)
            add_field(rows, cell->text, layout->delimiter);
        else if (type == CELL_DATE && cell->date.epoch_ms != 0)
            text_add(rows, span_of(date_label(cell->date).text));

        char *at = room(rows, DECIMAL_ROOM + 1);
        if (type == CELL_WHOLE || type == CELL_REAL)
            at = decimal_put(at, cell->number, type == CELL_REAL ? DECIMAL_MAX_PLACES : 0, layout->decimal_mark);
        *at++ = layout->delimiter;
        rows->len = (size_t)(at - rows->ptr);
    }
    end_row(writer, start);
}

bool csv_writer_flush(struct csv_writer *writer, FILE *out)
{
    fwrite(text_string(&writer->rows), 1, writer->rows.len, out);
    text_clear(&writer->rows);
    return !ferror(out);
}

void csv_writer_free(struct csv_writer *writer)
{
    text_free(&writer->rows);
    for (size_t i = 0; i < CSV_NAMES_KEPT; i++)
        text_free(&writer->names[i].quoted);
}

/* CSV and TSV with a row for each line of a log. */
#include <csv.h>

#include "base/alloc.h"
#include "input/blocks.h"
#include "input/export/kind.h"
#include "input/fields.h"

enum { MOST_COLUMNS = 256, LATEST_HEADER = 8, CHUNK_BYTES = 64 * 1024, LONGEST_ROW_BYTES = 16 * 1024 * 1024 };

struct export_table {
    struct csv_parser parser;
    struct export *export; /* NULL while the start of the text is being looked at */
    size_t title_bytes;    /* before the header */
    char separator;

    size_t columns, text_column, time_column;
    uint8_t roles[MOST_COLUMNS];
    unsigned gc_lines[MOST_COLUMNS]; /* in the first rows */

    /* The row that is being read. */
    size_t row, column, row_bytes;
    struct text values;
    struct {
        size_t start, len;
    } cells[MOST_COLUMNS];
};

static int is_no_space(unsigned char c)
{
    (void)c;
    return 0;
}

static void start_parser(struct export_table *table)
{
    csv_free(&table->parser);
    alloc_checked(csv_init(&table->parser, 0) == 0 ? table : NULL);
    csv_set_delim(&table->parser, (unsigned char)table->separator);
    csv_set_space_func(&table->parser, is_no_space); /* a JDK 8 line's indent has a meaning */
    table->row = table->column = 0;
}

static void look_at_cell(struct export_table *table, size_t column, struct span value)
{
    if (table->row > 0) {
        table->gc_lines[column] += field_holds_gc_line(value);
        return;
    }
    table->roles[column] = (uint8_t)field_role(value, FIELD_OTHER);
    table->columns = column + 1;
}

static void add_cell(void *bytes, size_t len, void *context)
{
    struct export_table *table = context;
    struct span value = { len > 0 ? bytes : "", len };
    size_t column = table->column++;
    if (column >= MOST_COLUMNS)
        return;
    if (table->export == NULL) {
        look_at_cell(table, column, value);
    } else if (column >= table->columns && table->text_column + 1 == table->columns) {
        /* A script that does not quote the last column leaves the separators of the JVM's line in the open. */
        text_add(&table->values, (struct span){ &table->separator, 1 });
        text_add(&table->values, value);
        table->cells[table->text_column].len += 1 + len;
    } else if (table->roles[column] != FIELD_OTHER) {
        table->cells[column].start = table->values.len;
        table->cells[column].len = len;
        text_add(&table->values, value);
    }
}

static struct span cell(const struct export_table *table, size_t column)
{
    if (column >= table->column || column >= table->columns)
        return span_of("");
    return (struct span){ text_string(&table->values) + table->cells[column].start, table->cells[column].len };
}

static void end_row(int line_end, void *context)
{
    struct export_table *table = context;
    if (table->export != NULL) {
        struct export_record record = { .text = cell(table, table->text_column),
                                        .time = cell(table, table->time_column) };
        for (size_t column = 0; column < table->columns; column++) {
            if (table->roles[column] == FIELD_NAME)
                wrapper_add_name(&record.from, span_trim(cell(table, column)));
        }
        export_add(table->export, &record);
    }
    (void)line_end;
    text_clear(&table->values);
    table->row++;
    table->column = table->row_bytes = 0;
}

static void parse(struct export_table *table, struct span text)
{
    if (csv_parse(&table->parser, text.ptr, text.len, add_cell, end_row, table) != text.len)
        alloc_checked(NULL);
}

static size_t first_column_for(const struct export_table *table, enum field_role role)
{
    const uint8_t *found = memchr(table->roles, (int)role, table->columns);
    return found != NULL ? (size_t)(found - table->roles) : MOST_COLUMNS;
}

/* The text is in the column that shows the most GC lines. If the first rows show none, its name must say so. */
static bool choose_columns(struct export_table *table)
{
    table->time_column = first_column_for(table, FIELD_TIME);
    size_t best = first_column_for(table, FIELD_TEXT);
    if (best == MOST_COLUMNS && table->time_column == MOST_COLUMNS)
        return false;
    for (size_t column = 0; column < table->columns; column++) {
        if (table->gc_lines[column] > (best < MOST_COLUMNS ? table->gc_lines[best] : 0) &&
            (best == MOST_COLUMNS || table->roles[best] != FIELD_TEXT || table->gc_lines[best] == 0))
            best = column;
    }
    table->text_column = best;
    if (best < MOST_COLUMNS)
        table->roles[best] = FIELD_TEXT;
    return best < MOST_COLUMNS;
}

/* The separator of a line that could be a header: it has only names, and one is that of a time or a text. A frame
 * of a stack trace has a tab too. */
static char separator_of(struct span line)
{
    if (line.len == 0 || line.ptr[0] == '[' || line.ptr[0] == '{' || is_digit(line.ptr[0]) ||
        span_find(line, "=") != NULL || span_find(line, "\tat ") != NULL || field_holds_gc_line(line))
        return '\0';
    for (const char *separator = "\t;,"; *separator != '\0'; separator++) {
        if (memchr(line.ptr, *separator, line.len) != NULL)
            return (char)(span_find(line, ": ") == NULL && span_find(line, ". ") == NULL ? *separator : '\0');
    }
    return field_role(line, FIELD_OTHER) == FIELD_TEXT ? ',' : '\0';
}

static void close_table(void *state)
{
    struct export_table *table = state;
    csv_free(&table->parser);
    text_free(&table->values);
    free(table);
}

static void *open_table(struct span start)
{
    struct span rest = start;
    for (int i = 0; i < LATEST_HEADER && rest.len > 0; i++) {
        struct span from_header = rest, line = blocks_take_line(&rest);
        if (field_holds_gc_line(line))
            return NULL;
        char separator = separator_of(line);
        if (separator == '\0')
            continue;
        struct export_table *table = alloc_zeroed(1, sizeof *table);
        table->separator = separator;
        table->title_bytes = start.len - from_header.len;
        start_parser(table);
        parse(table, from_header);
        if (choose_columns(table))
            return table;
        close_table(table);
    }
    return NULL;
}

static bool convert(struct export *export, void *state)
{
    struct export_table *table = state;
    if (table->export == NULL) {
        reader_skip(export->text, table->title_bytes);
        start_parser(table);
        table->export = export;
    }
    struct span chunk = reader_peek_some(export->text, CHUNK_BYTES);
    table->row_bytes += chunk.len;
    parse(table, chunk);
    reader_skip(export->text, chunk.len);
    if (chunk.len > 0 && table->row_bytes <= LONGEST_ROW_BYTES)
        return true;
    csv_set_opts(&table->parser, CSV_STRICT | CSV_STRICT_FINI);
    if ((chunk.len > 0 || csv_fini(&table->parser, add_cell, end_row, table) != 0) && !reader_failed(export->text))
        error_format(export->reader.failure, "a quote in row %zu of the CSV is never closed", table->row + 1);
    return false;
}

const struct export_kind export_table = { open_table, convert, close_table };

#include <errno.h>
#include <sys/stat.h>

#include "analysis/intervals.h"
#include "base/suggest.h"
#include "cli/output.h"
#include "report/csv/tables.h"

enum { MAX_INTERVALS = 5000000 };

static const struct csv_table *const tables[] = { &csv_events, &csv_metaspace, &csv_intervals, &csv_summary,
                                                  &csv_findings };

struct csv_sheet {
    const struct csv_table *table;
    struct csv_layout layout;
};

struct csv_request {
    struct invocation *invocation;
    const char *folder; /* NULL for the invocation's own output */
    struct csv_sheet sheets[COUNT_OF(tables)];
    struct output outputs[COUNT_OF(tables)]; /* of the sheets, with --out-dir */
    size_t sheet_count;
    int64_t every_ns;
    bool has_begun;
};

static bool choose_tables(struct csv_request *request, struct error *err)
{
    const char *name = invocation_value(request->invocation, "table");
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        if (name != NULL ? strcmp(name, tables[i]->name) == 0 : request->folder != NULL || i == 0)
            request->sheets[request->sheet_count++].table = tables[i];
    }
    return request->sheet_count > 0 ||
           error_set(err, "there is no table '%s': choose events, metaspace, intervals, summary or findings", name);
}

static bool choose_marks(const struct invocation *invocation, struct csv_layout *layout, struct error *err)
{
    bool decimal_comma = invocation_value(invocation, "decimal-comma") != NULL;
    const char *given = invocation_value(invocation, "delimiter");
    if (given == NULL)
        given = decimal_comma ? ";" : ",";
    else if (strcmp(given, "tab") == 0 || strcmp(given, "\\t") == 0)
        given = "\t";
    if (strlen(given) != 1 || strchr(",;|\t ", given[0]) == NULL)
        return error_set(err, "--delimiter must be ',', ';', '|', ' ' or tab, not '%s'", given);
    if (decimal_comma && given[0] == ',')
        return error_set(err, "--decimal-comma needs another delimiter than the comma, such as ';'");
    layout->delimiter = given[0];
    layout->decimal_mark = decimal_comma ? ',' : '.';
    return true;
}

static bool show_column(struct csv_sheet *sheet, struct span name, struct error *err)
{
    struct csv_layout *layout = &sheet->layout;
    struct suggestion suggestion = { .typed = name };
    array_each (earlier, &layout->shown) {
        if (span_is(name, layout->columns.items[*earlier].name))
            return error_set(err, "--columns names '%.*s' twice", SPAN_ARGS(name));
    }
    for (size_t i = 0; i < layout->columns.count; i++) {
        if (span_is(name, layout->columns.items[i].name)) {
            *array_push(&layout->shown) = i;
            return true;
        }
        suggestion_offer(&suggestion, layout->columns.items[i].name);
    }
    if (suggestion_is_close(&suggestion))
        return error_set(err, "the %s table has no column '%.*s'; did you mean '%s'?", sheet->table->name,
                         SPAN_ARGS(name), suggestion.nearest);
    return error_set(err, "the %s table has no column '%.*s'; without --columns its header names them all",
                     sheet->table->name, SPAN_ARGS(name));
}

static bool choose_columns(struct csv_sheet *sheet, const char *list, struct error *err)
{
    static const char separators[] = ",; \t";
    sheet->table->add_columns(&sheet->layout);
    for (size_t i = 0; list == NULL && i < sheet->layout.columns.count; i++)
        *array_push(&sheet->layout.shown) = i;
    while (list != NULL && *(list += strspn(list, separators)) != '\0') {
        struct span name = { list, strcspn(list, separators) };
        if (!show_column(sheet, name, err))
            return false;
        list = span_end(name);
    }
    return sheet->layout.shown.count > 0 || error_set(err, "--columns names no column");
}

static bool read_options(struct csv_request *request, struct error *err)
{
    const struct invocation *invocation = request->invocation;
    const char *columns = invocation_value(invocation, "columns"), *every = invocation_value(invocation, "every");
    if (request->folder != NULL && invocation_value(invocation, "output") != NULL)
        return error_set(err, "give -o for one table or --out-dir for all, not both");
    if (!choose_tables(request, err))
        return false;
    if (every != NULL && request->folder == NULL && invocation_value(invocation, "table") == NULL)
        request->sheets[0].table = &csv_intervals;
    if (every != NULL && request->sheet_count == 1 && request->sheets[0].table != &csv_intervals)
        return error_set(err, "--every applies to the intervals table only");
    if (!units_parse_duration(every != NULL ? every : "1m", &request->every_ns, err))
        return error_prefix(err, "--every");
    if (request->every_ns < NS_PER_MS)
        return error_set(err, "--every must be at least 1ms");
    if (columns != NULL && request->sheet_count > 1)
        return error_set(err, "--columns applies to one table: name it with --table");
    for (size_t i = 0; i < request->sheet_count; i++) {
        struct csv_sheet *sheet = &request->sheets[i];
        if (!choose_marks(invocation, &sheet->layout, err) || !choose_columns(sheet, columns, err))
            return false;
    }
    return true;
}

static FILE *file_of(const struct csv_request *request, const struct csv_sheet *sheet)
{
    return request->folder != NULL ? request->outputs[sheet - request->sheets].file : request->invocation->out;
}

static bool open_file(struct csv_request *request, struct csv_sheet *sheet, struct error *err)
{
    char *path = text_format("%s/%s.csv", request->folder, sheet->table->name);
    bool opened = output_open(&request->outputs[sheet - request->sheets], path, request->invocation, err);
    free(path);
    return opened;
}

/* Waits for the first run, so that unusable input leaves no folder and no header behind. */
static bool begin(struct csv_request *request, struct error *err)
{
    request->has_begun = true;
    if (request->folder != NULL && mkdir(request->folder, 0777) != 0 && errno != EEXIST)
        return error_set(err, "%s: %s", request->folder, strerror(errno));
    for (size_t i = 0; i < request->sheet_count; i++) {
        struct csv_sheet *sheet = &request->sheets[i];
        if (request->folder != NULL && !open_file(request, sheet, err))
            return false;
        struct csv_writer writer = { .layout = &sheet->layout };
        csv_writer_header(&writer);
        csv_writer_flush(&writer, file_of(request, sheet));
        csv_writer_free(&writer);
    }
    return true;
}

static bool check_intervals(const struct csv_request *request, const struct run *run, struct error *err)
{
    uint64_t count = intervals_count(run, request->every_ns);
    if (count == 0)
        cli_tell("%s has no time stamps, so it has no intervals", run->sources.items[0].name);
    return count <= MAX_INTERVALS ||
           error_set(err, "%s would have %s intervals, and the limit is %s: give a longer --every",
                     run->sources.items[0].name, units_count((double)count).text, units_count(MAX_INTERVALS).text);
}

static bool write_run(struct analysis *analysis, void *context, struct error *err)
{
    struct csv_request *request = context;
    for (size_t i = 0; i < request->sheet_count; i++) {
        if (request->sheets[i].table == &csv_intervals && !check_intervals(request, analysis->run, err))
            return false;
    }
    if (!request->has_begun && !begin(request, err))
        return false;
    for (size_t i = 0; i < request->sheet_count; i++) {
        const struct csv_sheet *sheet = &request->sheets[i];
        struct csv_job job = { &sheet->layout, file_of(request, sheet), request->every_ns,
                               request->invocation->options.load.jobs };
        sheet->table->write_run(&job, analysis);
    }
    return true;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    struct csv_request request = { .invocation = invocation, .folder = invocation_value(invocation, "out-dir") };
    invocation->options.depth = ANALYSIS_WITH_ADVICE;
    bool ok =
        read_options(&request, err) && invocation_analyze(invocation, &invocation->operands, write_run, &request, err);
    ok = ok && (request.folder == NULL || output_commit(request.outputs, request.sheet_count, err));
    for (size_t i = 0; i < request.sheet_count; i++) {
        struct csv_sheet *sheet = &request.sheets[i];
        output_discard(&request.outputs[i]);
        array_free(&sheet->layout.columns);
        array_free(&sheet->layout.shown);
    }
    return ok ? EXIT_DONE : EXIT_UNUSABLE;
}

static const struct option_spec options[] = {
    { .name = "table", .argument = "NAME", .help = "events (the default), metaspace, intervals, summary or findings" },
    { .name = "out-dir", .argument = "DIR", .help = "write every table to DIR/NAME.csv" },
    { .name = "every", .argument = "TIME", .help = "the length of an interval (default: 1m)" },
    { .name = "columns", .argument = "A,B,...", .help = "only these columns, in this order" },
    { .name = "delimiter", .argument = "CHAR", .help = "',' (the default), ';', '|', ' ' or tab" },
    { .name = "decimal-comma", .help = "write 1,5 for 1.5, and separate cells with ';'" },
    { 0 },
};

const struct command csv_command = {
    .name = "csv",
    .operands = "INPUT...",
    .summary = "tables for spreadsheets and databases",
    .description = "Every table has the same columns for every input, with units in their names. An empty cell is\n"
                   "unknown.",
    .example = "gcwhy csv gc.log -o events.csv\n"
               "gcwhy csv gc.log --table intervals --every 10s --columns time,pause_total_ms\n"
               "gcwhy csv logs/ --out-dir tables --decimal-comma",
    .options = options,
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

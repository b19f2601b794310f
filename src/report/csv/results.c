/* The summary and findings tables. */
#include "report/csv/tables.h"
#include "report/words/decimal.h"
#include "report/words/words.h"

static void add_word(struct text *list, const char *word)
{
    text_add(list, span_of(list->len > 0 ? " " : ""));
    text_add(list, span_of(word));
}

static void add_words(struct text *list, const phrase_list *words)
{
    array_each (word, words)
        add_word(list, *word);
}

static enum cell_type cell_type_of(enum unit unit)
{
    return unit == UNIT_TEXT ? CELL_TEXT : unit_is_whole(unit) ? CELL_WHOLE : CELL_REAL;
}

/* "metadata_gc_count=3..5", with an open end left out. */
static void add_bounds(struct text *list, const struct metric *metric, const struct estimate *value, char mark)
{
    char range[2 * DECIMAL_ROOM + 3] = "=";
    unsigned places = cell_type_of(metric->unit) == CELL_WHOLE ? 0 : 3;
    char *at = decimal_put(range + 1, value->low, places, mark);
    *at++ = '.';
    *at++ = '.';
    add_word(list, metric->name);
    text_add(list, span_between(range, decimal_put(at, value->high, places, mark)));
}

#define SUMMARY_COLUMNS(X)                                                                                   \
    X(source, TEXT, run->sources.items[0].name)                                                              \
    X(run, WHOLE, (double)analysis->index + 1)                                                               \
    X(stream, TEXT, run->stream)                                                                             \
    X(source_count, WHOLE, (double)run->sources.count)                                                       \
    X(jdk_version, WHOLE, run->jvm.version != 0 ? (double)run->jvm.version : NAN)                            \
    X(collector, TEXT, collector_info(run->jvm.collector)->id)                                               \
    X(severity, TEXT, advice->findings.count > 0 ? severity_id(advice->findings.items[0].severity) : "none") \
    X(findings, TEXT, text_string(&findings))                                                                \
    X(recommended_flags, TEXT, text_string(&flags))                                                          \
    X(bounds, TEXT, text_string(&bounds))

static void add_summary_columns(struct csv_layout *layout)
{
    SUMMARY_COLUMNS(CSV_ADD_COLUMN)
    for (size_t i = 0; i < metric_count(); i++)
        *array_push(&layout->columns) = (struct csv_column){ metric_at(i)->name, cell_type_of(metric_at(i)->unit) };
}

static void write_summary(const struct csv_job *job, const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    const struct advice *advice = &analysis->advice;
    struct text findings = { 0 }, flags = { 0 }, bounds = { 0 };
    array_each (finding, &advice->findings)
        add_word(&findings, finding->id);
    array_each (flag, &advice->flags)
        add_word(&flags, flag->option);

    union csv_cell *cells = alloc_zeroed(job->layout->columns.count, sizeof *cells);
    union csv_cell *metrics = cells + job->layout->columns.count - metric_count();
    for (size_t i = 0; i < metric_count(); i++) {
        const struct estimate *value = &analysis->metrics[i];
        if (metric_at(i)->unit == UNIT_TEXT) {
            metrics[i].text = value->text;
            continue;
        }
        metrics[i].number = value->value;
        if (value->low < value->high)
            add_bounds(&bounds, metric_at(i), value, job->layout->decimal_mark);
    }
    const union csv_cell leading[] = { SUMMARY_COLUMNS(CSV_MAKE_CELL) };
    memcpy(cells, leading, sizeof leading);

    struct csv_writer writer = { .layout = job->layout };
    csv_writer_row(&writer, cells);
    csv_writer_flush(&writer, job->out);
    csv_writer_free(&writer);
    free(cells);
    text_free(&findings);
    text_free(&flags);
    text_free(&bounds);
}

const struct csv_table csv_summary = { "summary", add_summary_columns, write_summary };

#define FINDING_COLUMNS(X)                                \
    X(source, TEXT, analysis->run->sources.items[0].name) \
    X(run, WHOLE, (double)analysis->index + 1)            \
    X(id, TEXT, finding->id)                              \
    X(severity, TEXT, severity_id(finding->severity))     \
    X(symptom_of, TEXT, cause_id)                         \
    X(cost_ms, REAL, finding->cost_ms)                    \
    X(title, TEXT, finding->title)                        \
    X(message, TEXT, finding->message)                    \
    X(flags, TEXT, text_string(&flags))                   \
    X(remove_flags, TEXT, text_string(&removed))          \
    X(effect, TEXT, finding->effect)

static void add_finding_columns(struct csv_layout *layout)
{
    FINDING_COLUMNS(CSV_ADD_COLUMN)
}

static void write_finding(struct csv_writer *writer, const struct analysis *analysis, const struct finding *finding,
                          const char *cause_id)
{
    struct text flags = { 0 }, removed = { 0 };
    add_words(&flags, &finding->flags);
    add_words(&removed, &finding->remove_flags);
    csv_writer_row(writer, (const union csv_cell[]){ FINDING_COLUMNS(CSV_MAKE_CELL) });
    text_free(&flags);
    text_free(&removed);
    array_each (symptom, &finding->symptoms)
        write_finding(writer, analysis, symptom, finding->id);
}

static void write_findings(const struct csv_job *job, const struct analysis *analysis)
{
    struct csv_writer writer = { .layout = job->layout };
    array_each (finding, &analysis->advice.findings)
        write_finding(&writer, analysis, finding, NULL);
    csv_writer_flush(&writer, job->out);
    csv_writer_free(&writer);
}

const struct csv_table csv_findings = { "findings", add_finding_columns, write_findings };

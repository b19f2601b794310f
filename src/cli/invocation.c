/* What an invocation does for a command. */
#include <unistd.h>

#include "base/clock.h"
#include "base/text.h"
#include "cli/command.h"

enum { MOST_NOTES_SHOWN = 10 };

void cli_tell(const char *format, ...)
{
    struct text sentence = { 0 };
    va_list args;
    va_start(args, format);
    text_addv(&sentence, format, args);
    va_end(args);
    char *printable = text_printable(text_span(&sentence));
    fprintf(stderr, "gcwhy: %s\n", printable);
    free(printable);
    text_free(&sentence);
}

const char *invocation_value(const struct invocation *invocation, const char *option)
{
    array_each (given, &invocation->given) {
        if (strcmp(given->spec->name, option) == 0)
            return given->value;
    }
    return NULL;
}

string_list invocation_values(const struct invocation *invocation, const char *option)
{
    string_list values = { 0 };
    array_each (given, &invocation->given) {
        if (strcmp(given->spec->name, option) == 0)
            *array_push(&values) = alloc_string(given->value);
    }
    return values;
}

const struct rules *invocation_rules(struct invocation *invocation, struct error *err)
{
    if (invocation->rules == NULL)
        invocation->rules = rules_load(&invocation->rule_folders, &invocation->ignored_rules, err);
    return invocation->options.rules = invocation->rules;
}

/* A line on a terminal's stderr, once work has lasted a second. */
struct progress_line {
    double next_s;
    bool shown;
    analysis_visitor *visit;
    void *visit_context;
    bool output_is_terminal;
};

static double now_s(void)
{
    return (double)clock_ns(CLOCK_MONOTONIC) / NS_PER_S;
}

static bool progress_is_due(struct progress_line *progress)
{
    if (now_s() < progress->next_s)
        return false;
    progress->next_s = now_s() + 0.2;
    return progress->shown = true;
}

static void clear_progress(struct progress_line *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}

static void show_reading(void *context, uint64_t done_bytes, uint64_t total_bytes)
{
    if (!progress_is_due(context))
        return;
    fprintf(stderr, "\r\033[Kgcwhy: read %s", units_bytes((double)done_bytes).text);
    if (total_bytes >= done_bytes)
        fprintf(stderr, " of %s", units_bytes((double)total_bytes).text);
}

static void show_sampling(void *context, int64_t done_ns, int64_t total_ns)
{
    if (progress_is_due(context))
        fprintf(stderr, "\r\033[Kgcwhy: observing the JVM, %.0f s to go",
                ceil((double)(total_ns - done_ns) / NS_PER_S));
}

static bool show_run(struct analysis *analysis, void *context, struct error *err)
{
    struct progress_line *progress = context;
    if (progress->output_is_terminal)
        clear_progress(progress);
    else if (progress_is_due(progress))
        fprintf(stderr, "\r\033[Kgcwhy: run %zu of %zu", analysis->index + 1, analysis->run_count);
    return progress->visit(analysis, progress->visit_context, err);
}

static void tell_of_files(struct invocation *invocation, const struct load_report *report)
{
    for (size_t i = 0; i < report->notes.count && i < MOST_NOTES_SHOWN; i++)
        cli_tell("%s", report->notes.items[i]);
    if (report->notes.count > MOST_NOTES_SHOWN)
        cli_tell("skipped %zu more files", report->notes.count - MOST_NOTES_SHOWN);
    array_each (lost, &report->lost_logs)
        *array_push(&invocation->lost_logs) = text_printable(span_of(*lost));
    array_each (failure, &report->failures) {
        cli_tell("%s", *failure);
        *array_push(&invocation->failures) = text_printable(span_of(*failure));
    }
}

bool invocation_analyze(struct invocation *invocation, const string_list *inputs, analysis_visitor *visit,
                        void *context, struct error *err)
{
    if (invocation_rules(invocation, err) == NULL)
        return false;
    struct analysis_options options = invocation->options;
    struct progress_line progress = { now_s() + 1, false, visit, context, isatty(fileno(invocation->out)) };
    bool on_terminal = isatty(STDERR_FILENO);
    options.load.progress = on_terminal ? show_reading : NULL;
    options.load.sampling_progress = on_terminal ? show_sampling : NULL;
    options.load.progress_context = &progress;

    struct load_report report = { 0 };
    bool ok = analysis_each(inputs, &options, on_terminal ? show_run : visit, on_terminal ? &progress : context,
                            &report, err);
    clear_progress(&progress);
    tell_of_files(invocation, &report);
    load_report_free(&report);
    return ok;
}

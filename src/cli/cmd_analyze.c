#include "analysis/sizing.h"
#include "base/number.h"
#include "cli/command.h"
#include "report/html/report.h"
#include "report/json/json.h"
#include "report/prometheus/prometheus.h"
#include "report/text/report.h"
#include "report/words/words.h"

enum { TEXT_DETAILS = 3 };

static bool write_json_run(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    report_json_open_run(context, analysis, (struct amount){ 0 });
    json_stream_close(context);
    return true;
}

static bool report_as_json(struct invocation *invocation, struct error *err)
{
    if (invocation_value(invocation, "details") != NULL)
        return error_set(err, "--details applies to text and HTML; JSON always has every run in full");
    struct json_stream stream = report_json_begin(invocation->out);
    if (!invocation_analyze(invocation, &invocation->operands, write_json_run, &stream, err)) {
        json_stream_abandon(&stream);
        return false;
    }
    json_stream_close(&stream);
    json_stream_put(&stream, "failures", json_of_texts(invocation->failures.items, invocation->failures.count));
    json_stream_finish(&stream);
    return true;
}

static bool expose_run(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    exposition_add(context, analysis);
    return true;
}

static bool report_for_prometheus(struct invocation *invocation, struct error *err)
{
    struct exposition *exposition = exposition_new();
    invocation->options.depth = ANALYSIS_WITH_ADVICE;
    bool ok = invocation_analyze(invocation, &invocation->operands, expose_run, exposition, err);
    if (ok)
        exposition_write(exposition, invocation->out);
    exposition_free(exposition);
    return ok;
}

static bool read_details(const struct invocation *invocation, size_t *count, struct error *err)
{
    const char *given = invocation_value(invocation, "details");
    if (given == NULL)
        return true;
    struct span rest = span_trim(span_of(given));
    int64_t number = INT64_MAX;
    if (!span_is(rest, "all") && (!number_take_whole(&rest, &number) || rest.len > 0))
        return error_set(err, "--details takes a number of runs or 'all', not '%s'", given);
    *count = (size_t)number;
    return true;
}

struct gathering {
    struct fleet fleet;
    struct terminal terminal;
    double memory_bytes;
    bool as_html;
};

static bool gather_run(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    struct gathering *gathering = context;
    struct text *report = fleet_add(&gathering->fleet, analysis, words_run_name(analysis->run));
    if (report != NULL)
        sizing_find(analysis, NULL, gathering->memory_bytes);
    if (report != NULL && gathering->as_html)
        html_add_run(report, analysis, NULL, analysis->run_count == 1);
    else if (report != NULL)
        text_report_keep(&gathering->terminal, analysis, report);
    return true;
}

static bool report_for_people(struct invocation *invocation, struct error *err)
{
    bool as_html = strcmp(invocation->format, "html") == 0;
    struct gathering gathering = { .fleet.report_count = as_html ? SIZE_MAX : TEXT_DETAILS,
                                   .as_html = as_html,
                                   .terminal = terminal_open(invocation->out, invocation->colour) };
    gathering.memory_bytes = invocation->options.deployment.memory_bytes;
    invocation->options.depth = ANALYSIS_WITH_ADVICE;
    gathering.terminal.verbose = invocation_value(invocation, "verbose") != NULL;
    bool ok = read_details(invocation, &gathering.fleet.report_count, err) &&
              invocation_analyze(invocation, &invocation->operands, gather_run, &gathering, err);
    fleet_rank(&gathering.fleet);
    if (ok && as_html)
        html_report_fleet(invocation->out, &gathering.fleet, &invocation->failures);
    else if (ok)
        text_report_fleet(&gathering.terminal, &gathering.fleet, invocation->failures.count);
    fleet_free(&gathering.fleet);
    return ok;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    if (strcmp(invocation->format, "prometheus") == 0)
        return report_for_prometheus(invocation, err) ? EXIT_DONE : EXIT_UNUSABLE;
    bool as_json = strcmp(invocation->format, "json") == 0;
    return (as_json ? report_as_json : report_for_people)(invocation, err) ? EXIT_DONE : EXIT_UNUSABLE;
}

static const struct option_spec options[] = {
    { .name = "details",
      .argument = "N",
      .help = "of several runs, report the worst N in full, or all (default: 3; HTML: all)" },
    { .name = "verbose", .help = "leave nothing out of the text report: minor points, symptoms and unchecked rules" },
    { 0 },
};

const struct command analyze_command = {
    .name = "analyze",
    .operands = "INPUT...",
    .summary = "why the Full GCs happened, findings, and one line of flags to paste",
    .description = "The report of several runs opens with a table of them, worst first. The HTML report is one file\n"
                   "with charts, and needs no network.",
    .example = "gcwhy gc.log\n"
               "gcwhy gc.log -o report.html\n"
               "gcwhy --pid 4711\n"
               "gcwhy logs/ --details 0\n"
               "gcwhy gc.log --format json",
    .formats = (const char *const[]){ "text", "json", "html", "prometheus", NULL },
    .options = options,
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

#include "base/number.h"
#include "cli/command.h"
#include "report/json.h"
#include "report/words.h"

static bool write_json_run(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    report_json_open_run(context, analysis, (struct amount){ 0 });
    json_stream_close(context);
    return true;
}

static bool report_as_json(struct invocation *invocation, struct error *err)
{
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

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    return report_as_json(invocation, err) ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command analyze_command = {
    .name = "analyze",
    .operands = "INPUT...",
    .summary = "why the Full GCs happened, findings, and one line of flags to paste",
    .description = "The report of several runs opens with a table of them, worst first. The HTML report is one file\n"
                   "with charts, and needs no network.",
    .example = "gcwhy gc.log\n"
               "gcwhy gc.log -o report.html\n"
               "gcwhy logs/ --details 0\n"
               "gcwhy gc.log --format json",
    .formats = (const char *const[]){ "json", NULL },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

#include "base/number.h"
#include "cli/command.h"
#include "report/explain/explain.h"
#include "report/json/json.h"

struct explaining {
    struct amount gc_id;
    bool unfolded, as_json;
    struct terminal terminal;
    struct json_stream stream;
    size_t shown_runs;
};

/* Takes "12", and "GC(12)" as it is copied from a log. */
static bool parse_gc_id(const char *typed, struct amount *gc_id, struct error *err)
{
    struct span text = span_trim(span_of(typed));
    bool wrapped = span_take(&text, "GC(");
    int64_t id;
    if (!number_take_whole(&text, &id) || !span_is(text, wrapped ? ")" : "") || !amount_known(amount_of(id)))
        return error_set(err, "--gc takes the number of a collection, such as 12 for GC(12), not '%s'", typed);
    *gc_id = amount_of(id);
    return true;
}

static bool visit(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    struct explaining *explaining = context;
    if (amount_known(explaining->gc_id) && !explain_has_gc(analysis->run, explaining->gc_id))
        return true;
    explaining->shown_runs++;
    if (explaining->as_json) {
        report_json_open_run(&explaining->stream, analysis, explaining->gc_id);
        json_stream_close(&explaining->stream);
    } else if (amount_known(explaining->gc_id)) {
        explain_gc(&explaining->terminal, analysis, explaining->gc_id);
    } else {
        explain_run(&explaining->terminal, analysis, explaining->unfolded);
    }
    return true;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    struct explaining explaining = { .unfolded = invocation_value(invocation, "all") != NULL,
                                     .as_json = strcmp(invocation->format, "json") == 0,
                                     .terminal = terminal_open(invocation->out, invocation->colour) };
    const char *typed_id = invocation_value(invocation, "gc");
    if (typed_id != NULL && !parse_gc_id(typed_id, &explaining.gc_id, err))
        return EXIT_UNUSABLE;
    if (explaining.as_json)
        explaining.stream = report_json_begin(invocation->out);
    else
        invocation->options.depth = ANALYSIS_WITH_METRICS;

    bool done = invocation_analyze(invocation, &invocation->operands, visit, &explaining, err);
    if (done && explaining.shown_runs == 0)
        done = error_set(err, "the input has no GC(%.0f)", amount_value(explaining.gc_id));
    if (explaining.as_json && done)
        json_stream_finish(&explaining.stream);
    else if (explaining.as_json)
        json_stream_abandon(&explaining.stream);
    return done ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command explain_command = {
    .name = "explain",
    .operands = "INPUT...",
    .summary = "tell each metaspace threshold change and Full GC in time order, with the arithmetic",
    .description = "Entries that repeat are summed up after the first few. The JSON lists them all.",
    .example = "gcwhy explain gc.log\ngcwhy explain gc.log --gc 42",
    .formats = (const char *const[]){ "text", "json", NULL },
    .options =
        (const struct option_spec[]){
            { .name = "gc", .argument = "ID", .help = "show this one collection, with all its sizes" },
            { .name = "all", .help = "list every entry, however often it repeats" },
            { 0 },
        },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

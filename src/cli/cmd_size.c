#include "analysis/sizing.h"
#include "cli/command.h"
#include "report/json/json.h"
#include "report/whatif/whatif.h"

struct sizing {
    struct goals goals;
    double memory_limit_bytes;
    bool as_json;
    struct terminal terminal;
    struct json_stream stream;
};

static bool visit(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    struct sizing *sizing = context;
    sizing_find(analysis, &sizing->goals, sizing->memory_limit_bytes);
    sizing_add_curve(analysis, &analysis->size);
    sizing_recommend(analysis);
    if (sizing->as_json) {
        report_json_open_run(&sizing->stream, analysis, (struct amount){ 0 });
        json_stream_close(&sizing->stream);
    } else {
        report_size_text(&sizing->terminal, analysis, &sizing->goals.texts);
    }
    return true;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    struct sizing sizing = { .memory_limit_bytes = invocation->options.deployment.memory_bytes,
                             .as_json = strcmp(invocation->format, "json") == 0,
                             .terminal = terminal_open(invocation->out, invocation->colour) };
    string_list goals = invocation_values(invocation, "goal");
    bool done = true;
    invocation->options.depth = ANALYSIS_WITH_ADVICE;
    array_each (goal, &goals)
        done = done && goals_add(&sizing.goals, *goal, err);
    string_list_free(&goals);
    if (done) {
        if (sizing.as_json)
            sizing.stream = report_json_begin(invocation->out);
        done = invocation_analyze(invocation, &invocation->operands, visit, &sizing, err);
        if (sizing.as_json)
            (done ? json_stream_finish : json_stream_abandon)(&sizing.stream);
    }
    goals_free(&sizing.goals);
    return done ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command size_command = {
    .name = "size",
    .operands = "INPUT...",
    .summary = "find the heap and container that this work needs",
    .description = "Simulates the run with many heaps, and recommends the least that has no Full GC or stall for lack\n"
                   "of room, and past which more memory buys little. --memory caps the search.",
    .example = "gcwhy size gc.log\n"
               "gcwhy size gc.log --goal 'pause_time_pct < 2%' --memory 4g",
    .formats = (const char *const[]){ "text", "json", NULL },
    .options =
        (const struct option_spec[]){
            { .name = "goal",
              .argument = "EXPR",
              .repeatable = true,
              .help = "find the least heap for which this holds, such as 'pause_max_ms < 100ms'" },
            { 0 },
        },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

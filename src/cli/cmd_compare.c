/* gcwhy compare: two executions side by side. */
#include "cli/sides.h"
#include "report/gate/compare.h"
#include "report/html/compare.h"
#include "report/html/report.h"
#include "report/words/words.h"

enum { CHARTED_RUNS = 3 };

/* The sections of a side's worst runs, for the HTML page. */
struct charted {
    const char *label;
    struct fleet fleet;
};

static bool chart_run(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    struct charted *charted = context;
    struct text *section = fleet_add(&charted->fleet, analysis, words_run_name(analysis->run));
    if (section != NULL)
        html_add_run(section, analysis, charted->label, false);
    return true;
}

static bool load(struct side *side, struct invocation *invocation, enum side_role role, struct charted *charted,
                 struct error *err)
{
    string_list input = { &invocation->operands.items[role == SIDE_BASELINE ? 0 : 1], 1, 1 };
    bool as_html = strcmp(invocation->format, "html") == 0;
    invocation->options.depth = as_html ? ANALYSIS_WITH_SIZE : ANALYSIS_WITH_ADVICE;
    bool ok = side_load(side, invocation, &input, role,
                        (struct side_watcher){ as_html ? chart_run : NULL, NULL, charted }, err);
    fleet_rank(&charted->fleet);
    return ok;
}

static void print(const struct invocation *invocation, const struct comparison *comparison,
                  const struct charted charted[2])
{
    struct terminal terminal = terminal_open(invocation->out, invocation->colour);
    if (strcmp(invocation->format, "json") == 0)
        report_compare_json(invocation->out, comparison);
    else if (strcmp(invocation->format, "html") == 0)
        html_report_compare(invocation->out, comparison, &charted[0].fleet, &charted[1].fleet);
    else if (strcmp(invocation->format, "markdown") == 0)
        report_compare_markdown(invocation->out, comparison);
    else
        report_compare_text(&terminal, comparison);
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    if (invocation->operands.count != 2) {
        error_format(err, "compare takes two inputs, BEFORE and AFTER; put the files of one run in a folder");
        return EXIT_UNUSABLE;
    }
    struct comparison_options options = { 0 };
    struct side before = { 0 }, after = { 0 };
    struct comparison comparison = { 0 };
    struct charted charted[2] = { { "Before", { .report_count = CHARTED_RUNS } },
                                  { "After", { .report_count = CHARTED_RUNS } } };
    bool ok = work_options_read(invocation, &options, err) && invocation_rules(invocation, err) != NULL &&
              load(&before, invocation, SIDE_BASELINE, &charted[0], err) &&
              load(&after, invocation, SIDE_CURRENT, &charted[1], err) &&
              comparison_make(&comparison, &before, 1, &after, &options, err);
    if (ok)
        print(invocation, &comparison, charted);
    fleet_free(&charted[0].fleet);
    fleet_free(&charted[1].fleet);
    comparison_free(&comparison);
    profile_free(&after.pooled);
    profile_free(&before.pooled);
    return ok ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command compare_command = {
    .name = "compare",
    .operands = "BEFORE AFTER",
    .summary = "show two runs side by side, with the findings that appeared or went",
    .description =
        "Each side is a log, a folder of the JVMs of one test, or saved `gcwhy analyze --format json`. --flags and\n"
        "--jstat are about AFTER. It exits 0 whatever it finds; `gcwhy check --baseline` is the gate.",
    .example = "gcwhy compare before.log after.log",
    .formats = (const char *const[]){ "text", "json", "markdown", "html", NULL },
    .options = (const struct option_spec[]){ WORK_OPTIONS, { 0 } },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

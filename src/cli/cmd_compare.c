/* gcwhy compare: two executions side by side. */
#include "cli/sides.h"
#include "report/compare.h"

static void print(const struct invocation *invocation, const struct comparison *comparison)
{
    struct terminal terminal = terminal_open(invocation->out, invocation->colour);
    if (strcmp(invocation->format, "json") == 0)
        report_compare_json(invocation->out, comparison);
    else if (strcmp(invocation->format, "markdown") == 0)
        report_compare_markdown(invocation->out, comparison);
    else
        report_compare_text(&terminal, comparison);
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    char **operands = invocation->operands.items;
    if (invocation->operands.count != 2) {
        error_format(err, "compare takes two inputs, BEFORE and AFTER; put the files of one run in a folder");
        return EXIT_UNUSABLE;
    }
    struct comparison_options options = { 0 };
    struct side before = { 0 }, after = { 0 };
    struct comparison comparison = { 0 };
    bool ok = work_options_read(invocation, &options, err) && invocation_rules(invocation, err) != NULL &&
              side_load(&before, invocation, &(string_list){ &operands[0], 1, 1 }, SIDE_BASELINE, err) &&
              side_load(&after, invocation, &(string_list){ &operands[1], 1, 1 }, SIDE_CURRENT, err) &&
              comparison_make(&comparison, &before, 1, &after, &options, err);
    if (ok)
        print(invocation, &comparison);
    comparison_free(&comparison);
    side_free(&after);
    side_free(&before);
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
    .formats = (const char *const[]){ "text", "json", "markdown", NULL },
    .options = (const struct option_spec[]){ WORK_OPTIONS, { 0 } },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

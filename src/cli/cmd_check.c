/* gcwhy check: the gate. */
#include "cli/sides.h"
#include "gate/policy_starter.h"
#include "report/gate/check.h"

enum { MOST_CAUSES_TOLD = 5 };

static void print(const struct invocation *invocation, const struct gate *gate)
{
    static const struct {
        const char *format;
        void (*report)(FILE *out, const struct gate *gate);
    } reports[] = { { "json", report_check_json },
                    { "junit", report_check_junit },
                    { "markdown", report_check_markdown },
                    { "github", report_check_github } };
    for (size_t i = 0; i < COUNT_OF(reports); i++) {
        if (strcmp(invocation->format, reports[i].format) == 0) {
            reports[i].report(invocation->out, gate);
            return;
        }
    }
    struct terminal terminal = terminal_open(invocation->out, invocation->colour);
    report_check_text(&terminal, gate);
}

/* The build's log says why it stopped, also when the report went to a file. */
static void tell_causes(const struct invocation *invocation, const struct gate *gate)
{
    bool to_file = invocation_value(invocation, "output") != NULL;
    size_t told = 0;
    array_each (subject, &gate->subjects) {
        array_each (check, &subject->checks) {
            bool failed = check->result == CHECK_FAILED;
            bool is_told_already = check->kind == CHECK_OF_INPUT && strcmp(check->name, "readable") == 0;
            if (!(failed ? to_file : check->result == CHECK_UNKNOWN) || is_told_already || told++ >= MOST_CAUSES_TOLD)
                continue;
            char *outcome = check_outcome_words(check);
            cli_tell("%s: '%s' %s: %s", subject->name, check->name, failed ? "failed" : "cannot be evaluated", outcome);
            free(outcome);
        }
    }
}

static void judge_run(void *gate, const struct profile *run)
{
    gate_add_run(gate, run);
}

static enum exit_status judge(struct invocation *invocation, const struct policy *policy, struct side *current,
                              struct error *err)
{
    string_list paths = invocation_values(invocation, "baseline");
    struct side *baselines = alloc_zeroed(paths.count + 1, sizeof *baselines);
    struct gate gate = { .policy = policy, .has_baseline = paths.count > 0 };
    bool ok = side_load(current, invocation, &invocation->operands, SIDE_CURRENT,
                        (struct side_watcher){ .see_run = judge_run, .context = &gate }, err);
    for (size_t i = 0; ok && i < paths.count; i++)
        ok = side_load(&baselines[i], invocation, &(string_list){ &paths.items[i], 1, 1 }, SIDE_BASELINE,
                       (struct side_watcher){ 0 }, err) ||
             error_prefix(err, "baseline");
    struct gate_inputs inputs = { current, baselines, paths.count, &invocation->failures, &invocation->lost_logs };
    ok = ok && gate_finish(&gate, &inputs, err);
    if (ok) {
        print(invocation, &gate);
        tell_causes(invocation, &gate);
    }
    enum check_result result = ok ? gate.result : CHECK_UNKNOWN;
    gate_free(&gate);
    for (size_t i = 0; i < paths.count; i++)
        profile_free(&baselines[i].pooled);
    free(baselines);
    string_list_free(&paths);
    return result == CHECK_PASSED ? EXIT_DONE : result == CHECK_FAILED ? EXIT_GATE_FAILED : EXIT_UNUSABLE;
}

static bool check_init_options(const struct invocation *invocation, struct error *err)
{
    static const char *const clashing[] = { "fail-if", "fail-on", "policy", "baseline", "accept", "format", "to" };
    for (size_t i = 0; i < COUNT_OF(clashing) && invocation_value(invocation, "init") != NULL; i++) {
        if (invocation_value(invocation, clashing[i]) != NULL)
            return error_set(err, "--init writes a policy and judges nothing, so it does not go with --%s",
                             clashing[i]);
    }
    if (invocation_value(invocation, "init") != NULL && invocation->options.load.range.from.kind == LIMIT_DATE)
        return error_set(err, "with --init, --from is the warm-up to skip, such as 30s");
    return invocation->operands.count > 0 || error_set(err, "--init needs a log to set the budgets from");
}

static void allow_run(void *starter, const struct profile *run)
{
    starter_add_run(starter, run);
}

static enum exit_status write_starter(struct invocation *invocation, struct side *side, struct error *err)
{
    struct starter starter = { 0 };
    struct text policy = { 0 };
    bool ok = side_load(side, invocation, &invocation->operands, SIDE_CURRENT,
                        (struct side_watcher){ .see_run = allow_run, .context = &starter }, err);
    starter.has_unjudged_fork |= invocation->lost_logs.count > 0;
    ok = ok && starter_write(&policy, &starter, side, invocation->options.load.range.from.uptime_ns,
                             &invocation->ignored_rules, err);
    if (ok)
        fputs(text_string(&policy), invocation->out);
    text_free(&policy);
    starter_free(&starter);
    return ok ? EXIT_DONE : EXIT_UNUSABLE;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    struct policy policy = { 0 };
    struct side current = { 0 };
    enum exit_status status = EXIT_UNUSABLE;
    invocation->options.depth = ANALYSIS_WITH_ADVICE;
    if (check_init_options(invocation, err) && policy_options_read(invocation, &policy, err))
        status = invocation_value(invocation, "init") != NULL ? write_starter(invocation, &current, err)
                                                              : judge(invocation, &policy, &current, err);
    profile_free(&current.pooled);
    policy_free(&policy);
    return status;
}

static const struct option_spec options[] = {
    { .name = "fail-if",
      .argument = "EXPR",
      .repeatable = true,
      .help =
          "fail if this is true of any run, such as 'pause_p99_ms > 200ms'; baseline.NAME is the baseline's value" },
    { .name = "fail-on",
      .argument = "SEVERITY",
      .help = "fail on a finding this severe or worse: info, warning or critical" },
    { .name = "policy", .argument = "FILE", .help = "a YAML file of budgets, a warm-up to skip and rules to ignore" },
    { .name = "baseline",
      .argument = "INPUT",
      .repeatable = true,
      .help =
          "a log, or saved `gcwhy analyze --format json`, to compare with; repeat it to give the run-to-run spread" },
    WORK_OPTIONS,
    { .name = "accept",
      .argument = "WHAT",
      .repeatable = true,
      .help = "judge the input although it shows this: no-exit, less-work or unjudged-fork" },
    { .name = "init", .help = "print a starter policy that the input passes with headroom" },
    { 0 },
};

const struct command check_command = {
    .name = "check",
    .operands = "INPUT...",
    .summary = "fail a build on broken budgets or a regression from a baseline",
    .description =
        "With no budget and no baseline it fails on critical findings. A baseline that no budget reads gets the\n"
        "default comparison. A JVM that died fails every gate. The exit status is 0 if the gate passed, 1 if it\n"
        "failed, and 2 if it could not be evaluated.",
    .example = "gcwhy check gc.log --fail-if 'pause_p99_ms > 200ms' --fail-if 'metadata_gc_count > 0'\n"
               "gcwhy check gc.log --baseline main.json --format junit -o gc-gate.xml\n"
               "gcwhy check --init gc.log > gc-policy.yaml",
    .formats = (const char *const[]){ "text", "json", "junit", "markdown", "github", NULL },
    .options = options,
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

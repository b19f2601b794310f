/* gcwhy rules: list the rules, show one, or run their examples. */
#include "cli/command.h"
#include "report/json/json.h"
#include "report/rules/rules.h"
#include "report/words/words.h"
#include "rules/examples.h"

static bool wants(const struct invocation *invocation, const char *format)
{
    return strcmp(invocation->format, format) == 0;
}

static void describe(const struct invocation *invocation, const struct rules *rules, const struct rule *only)
{
    struct terminal terminal = terminal_open(invocation->out, invocation->colour);
    if (wants(invocation, "json"))
        report_rules_json(invocation->out, rules, only);
    else if (wants(invocation, "markdown"))
        report_rules_markdown(invocation->out, rules, only);
    else if (only != NULL)
        report_rule_yaml(invocation->out, only);
    else
        report_rules_text(&terminal, rules);
}

struct example_tally {
    size_t rule_count, example_count;
    string_list failures;
};

static void test_rule(const struct rules *rules, const struct rule *rule, struct example_tally *tally)
{
    string_list failures = { 0 };
    tally->rule_count++;
    tally->example_count += examples_run(rules, rule, &failures);
    array_each (failure, &failures)
        *array_push(&tally->failures) = text_format("%s: %s", rule->id, *failure);
    string_list_free(&failures);
}

static void print_tally(const struct invocation *invocation, const struct example_tally *tally)
{
    if (wants(invocation, "json")) {
        struct json_stream stream = { .out = invocation->out };
        json_stream_open_object(&stream, NULL);
        json_stream_put(&stream, "schema", json_of_whole(REPORT_JSON_SCHEMA));
        json_stream_put(&stream, "rule_count", json_of_whole((double)tally->rule_count));
        json_stream_put(&stream, "example_count", json_of_whole((double)tally->example_count));
        json_stream_put(&stream, "failures", json_of_texts(tally->failures.items, tally->failures.count));
        json_stream_finish(&stream);
        return;
    }
    struct terminal terminal = terminal_open(invocation->out, invocation->colour);
    array_each (failure, &tally->failures)
        terminal_line(&terminal, 0, STYLE_PLAIN, "FAIL %s", *failure);
    terminal_line(&terminal, 0, tally->failures.count > 0 ? STYLE_CRITICAL : STYLE_GOOD, "%s, %s, %s",
                  words_counted((double)tally->rule_count, "rule").text,
                  words_counted((double)tally->example_count, "example").text,
                  words_counted((double)tally->failures.count, "failure").text);
}

/* Built-in examples were written for the built-in thresholds, so they run without the user's files. */
static enum exit_status test(const struct invocation *invocation, const struct rules *rules, const struct rule *only,
                             struct error *err)
{
    struct rules *shipped = rules_load(NULL, NULL, err);
    if (shipped == NULL)
        return EXIT_UNUSABLE;
    struct example_tally tally = { 0 };
    array_each (rule, &rules->list) {
        if ((*rule)->ignored || (only != NULL && *rule != only))
            continue;
        if (item_is_built_in((*rule)->source[KEY_EXAMPLES]))
            test_rule(shipped, shipped->list.items[(*rule)->index], &tally);
        else
            test_rule(rules, *rule, &tally);
    }
    print_tally(invocation, &tally);
    enum exit_status status = tally.failures.count > 0 ? EXIT_GATE_FAILED : EXIT_DONE;
    string_list_free(&tally.failures);
    rules_free(shipped);
    return status;
}

static bool check_operands(const string_list *operands, const char *action, struct error *err)
{
    bool lists = strcmp(action, "list") == 0, shows = strcmp(action, "show") == 0;
    if (!lists && !shows && strcmp(action, "test") != 0)
        return error_set(err, "rules takes 'list', 'show ID' or 'test', not '%s'", action);
    if (shows && operands->count < 2)
        return error_set(err, "which rule? `gcwhy rules list` prints the ids");
    if (operands->count > (lists ? 1 : 2))
        return error_set(err, "'%s' is one word too many; name a folder of rules with --rules", *array_last(operands));
    return true;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    const string_list *operands = &invocation->operands;
    const char *action = operands->count > 0 ? operands->items[0] : "list";
    const struct rules *rules = check_operands(operands, action, err) ? invocation_rules(invocation, err) : NULL;
    if (rules == NULL)
        return EXIT_UNUSABLE;
    const struct rule *only = operands->count > 1 ? rules_find(rules, span_of(operands->items[1]), err) : NULL;
    if (operands->count > 1 && only == NULL)
        return EXIT_UNUSABLE;
    if (strcmp(action, "test") == 0)
        return test(invocation, rules, only, err);
    describe(invocation, rules, only);
    return EXIT_DONE;
}

const struct command rules_command = {
    .name = "rules",
    .operands = "[list | show ID | test [ID]]",
    .summary = "list, show or test the rules behind the advice",
    .description =
        "'show' prints a rule as a file that --rules reads. 'test' runs each rule's examples, and exits 1 if\n"
        "one fails.",
    .example = "gcwhy rules show metaspace-startup-gcs\n"
               "gcwhy rules test --rules my-rules/",
    .formats = (const char *const[]){ "text", "json", "markdown", NULL },
    .groups = OPTIONS_RULES,
    .run = run,
};

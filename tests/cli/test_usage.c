/* The command line: help, mistakes, and where output goes. */
#include "support/support.h"

#define LOG "\"$FIXTURES\"/jdk17-parallel-startup.log"

static void assert_wrong(const char *arguments, const char *message)
{
    struct outcome outcome = shell("gcwhy %s", arguments);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, message);
}

static void each_commands_help_has_an_example(void **state)
{
    (void)state;
    static const char *const commands[] = { "analyze", "explain", "whatif", "check",
                                            "compare", "csv",     "rules",  "metrics" };
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        struct outcome outcome = shell("gcwhy %s --help", commands[i]);
        assert_int_equal(outcome.status, 0);
        assert_contains(outcome.out, formatted("Usage: gcwhy %s", commands[i]));
        assert_contains(strstr(outcome.out, "Examples:"), "gcwhy ");
        assert_contains(shell("gcwhy --help").out, formatted("\n  %s ", commands[i]));
    }
}

static void a_slip_gets_a_suggestion(void **state)
{
    (void)state;
    assert_wrong("expalin " LOG, "did you mean `gcwhy explain`");
    assert_wrong("analyse " LOG, "did you mean `gcwhy analyze`");
    assert_wrong("chek --fail-if x " LOG, "did you mean `gcwhy check`");
    assert_wrong("--fromat json " LOG, "did you mean --format");
    assert_wrong("--form json " LOG, "did you mean --");
    assert_wrong("-format json " LOG, "did you mean --format");
    assert_wrong("--format json explain " LOG, "the command comes first");
    assert_wrong(LOG " -Xmx1g", "--flags");
    assert_wrong("whatif " LOG " -Xmx1g", "after --");
}

static void a_wrong_value_is_named_with_its_option(void **state)
{
    (void)state;
    assert_wrong("analyze", "no input");
    assert_wrong(LOG " --format", "--format needs a value");
    assert_wrong(LOG " --format yaml", "it has text, json");
    assert_wrong(LOG " --jobs 0", "--jobs: '0'");
    assert_wrong(LOG " --from soon", "--from: 'soon'");
    assert_wrong(LOG " --from 2s --to 1s", "earlier than --to");
    assert_wrong(LOG " --from 1s --from 2s", "given twice");
    assert_wrong(LOG " --interval 1000", "needs a unit");
    assert_wrong(LOG " --memory 512", "give a unit");
    assert_wrong(LOG " --memory 1,5g", "not a size");
    assert_wrong(LOG " --flags -XX:MaxMetaspaceSize=256MB", "digits and one letter");
    assert_wrong(LOG " --flags jvm.options", "write @FILE");
    assert_wrong(LOG " --flags @missing", "missing: No such file");
}

static void an_input_is_never_overwritten(void **state)
{
    (void)state;
    shell("mkdir logs; cp " LOG " logs/gc.log; ln -s logs/gc.log link; echo -Xmx1g > options");
    assert_wrong("logs/gc.log -o logs/gc.log", "is an input");
    assert_wrong("logs/gc.log -o link", "is an input");
    assert_wrong("logs -o ./logs/gc.log", "is an input");
    assert_wrong("- -o link < logs/gc.log", "is an input");
    assert_wrong("logs --flags @options -o options", "is an input");
    assert_wrong("check " LOG " --baseline link -o logs/gc.log", "is an input");
    assert_int_equal(shell("cmp " LOG " logs/gc.log").status, 0);
    assert_int_equal(shell("gcwhy logs -o logs/report.json && gcwhy logs -o logs/report.json").status, 0);
}

static void an_output_file_is_whole_or_untouched(void **state)
{
    (void)state;
    shell("mkdir out; echo before > out/report.json");
    assert_wrong("missing.log -o out/report.json", "No such file");
    struct outcome limited = shell("(ulimit -f 1; gcwhy " LOG " -o out/report.json)");
    assert_int_equal(limited.status, 2);
    assert_contains(limited.err, "cannot write");
    assert_string_equal(shell("ls out; cat out/*").out, "report.json\nbefore\n");
    assert_near(json_number_at(shell_json("gcwhy " LOG " -o out/report.json && cat out/*"), "schema"), 1, 0);
}

static void a_full_disk_is_an_error_and_a_closed_pipe_is_not(void **state)
{
    (void)state;
    if (shell("test -w /dev/full").status != 0)
        skip();
    assert_wrong(LOG " > /dev/full", "No space left");
    assert_wrong("csv " LOG " -o /dev/full", "No space left");
    assert_string_equal(shell("gcwhy csv \"$FIXTURES\"/*-basic.log | head -c 1 > /dev/null").err, "");
    assert_string_equal(shell("trap '' PIPE; gcwhy csv \"$FIXTURES\"/*-basic.log | head -c 1 > /dev/null").err, "");
}

static void a_file_name_cannot_drive_the_terminal(void **state)
{
    (void)state;
    assert_wrong("\"$(printf 'a\\033[2J.log')\"", "a\\x1b[2J.log: No such file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_commands_help_has_an_example),
        cmocka_unit_test(a_slip_gets_a_suggestion),
        cmocka_unit_test(a_wrong_value_is_named_with_its_option),
        cmocka_unit_test(an_input_is_never_overwritten),
        cmocka_unit_test(an_output_file_is_whole_or_untouched),
        cmocka_unit_test(a_full_disk_is_an_error_and_a_closed_pipe_is_not),
        cmocka_unit_test(a_file_name_cannot_drive_the_terminal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

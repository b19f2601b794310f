/* -o and --out-dir: what they refuse to replace, and what a failure leaves. */
#include "support/support.h"

#define LOG "$FIXTURES/jdk17-parallel-startup.log"
#define OTHER_LOG "$FIXTURES/jdk17-parallel-healthy.log"

static void a_log_in_any_form_is_never_replaced(void **state)
{
    (void)state;
    const char *const makers[] = {
        "cat " LOG,
        "gzip < " LOG,
        "tar -czf - -C $FIXTURES jdk17-parallel-startup.log",
        "iconv -t UTF-16 " LOG,
        "tail -n 40 " LOG,
        "seq 300000; cat " LOG,
        formatted("cat $FIXTURES/%s", fixture_names("jdk8-*.log")[0]),
        formatted("cat $FIXTURES/%s", fixture_names("*.jstat")[0]),
    };
    static const char *const commands[] = { "gcwhy -o kept/events.csv " OTHER_LOG,
                                            "cat kept/events.csv | gcwhy - -o kept/events.csv",
                                            "gcwhy csv " OTHER_LOG " --out-dir kept" };
    for (size_t i = 0; i < COUNT_OF(makers); i++) {
        shell("mkdir -p kept; (%s) > original; cp original kept/events.csv", makers[i]);
        for (size_t k = 0; k < COUNT_OF(commands); k++) {
            struct outcome outcome = shell("%s", commands[k]);
            assert_int_equal(outcome.status, 2);
            assert_contains(outcome.err, "is a GC log or jstat dump");
            assert_string_equal(shell("cmp original kept/events.csv && ls kept").out, "events.csv\n");
        }
    }
}

static void a_report_may_be_replaced(void **state)
{
    (void)state;
    static const char *const commands[] = { "analyze", "analyze --format json", "analyze --format html", "explain",
                                            "csv",     "check --format junit",  "check --init" };
    const char *const inputs[] = { "jdk17-parallel-startup.log", fixture_names("*.jstat")[0] };
    for (size_t i = 0; i < COUNT_OF(commands) * COUNT_OF(inputs); i++) {
        shell("rm -f report; gcwhy %s $FIXTURES/%s -o report", commands[i / 2], inputs[i % 2]);
        assert_int_equal(shell("test -s report && gcwhy " LOG " -o report").status, 0);
    }
}

static void a_failed_folder_keeps_all_its_old_tables(void **state)
{
    (void)state;
    shell("gcwhy csv " LOG " --out-dir tables && ln -sf /dev/full tables/findings.csv && cp -a tables before");
    struct outcome outcome = shell("gcwhy csv " OTHER_LOG " --out-dir tables");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "No space left");
    assert_int_equal(shell("diff -r --no-dereference before tables").status, 0);
}

/* gcwhy opens the tables in order, and waits at the last, a pipe, for a reader. Meanwhile the summary's temporary
 * file is removed, so that it cannot be renamed. */
static void tables_are_put_back_if_a_later_one_cannot_be_placed(void **state)
{
    (void)state;
    shell("gcwhy csv " LOG " --out-dir late --table events && cp late/events.csv old.csv && mkfifo late/findings.csv");
    struct outcome outcome =
        shell("gcwhy csv " OTHER_LOG " --out-dir late & until ls late/summary.csv.* > /dev/null; do sleep 0.01; done;"
              " rm late/summary.csv.*; cat late/findings.csv; wait $!");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "cannot write late/summary.csv");
    assert_string_equal(shell("cmp old.csv late/events.csv && ls late").out, "events.csv\nfindings.csv\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_log_in_any_form_is_never_replaced),
        cmocka_unit_test(a_report_may_be_replaced),
        cmocka_unit_test(a_failed_folder_keeps_all_its_old_tables),
        cmocka_unit_test(tables_are_put_back_if_a_later_one_cannot_be_placed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

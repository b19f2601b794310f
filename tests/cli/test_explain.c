#include "support/support.h"

/* The output with its wrapping undone. */
static const char *explained(const char *arguments)
{
    struct outcome got = shell("gcwhy explain %s > explained && tr -s ' \\n' ' ' < explained", arguments);
    assert_int_equal(got.status, 0);
    return got.out;
}

static void tells_each_threshold_with_its_arithmetic(void **state)
{
    (void)state;
    const char *story = explained("$FIXTURES/jdk17-parallel-startup.log");
    assert_contains(story, "ms: metaspace needed more than its threshold of 21.0M");
    assert_contains(story, "21.0M / 0.6 = 35.0M");
    assert_true(strstr(story, "= 35.0M") < strstr(story, "= 58.4M"));
    assert_contains(story, "agrees");
}

static void says_where_the_flags_came_from(void **state)
{
    (void)state;
    assert_contains(explained("$FIXTURES/jdk17-parallel-startup-48m.log"), "MetaspaceSize 48.0M (inferred");
}

static void folds_any_number_of_full_gcs(void **state)
{
    (void)state; /* Two causes take turns, so no entry is like the one before it. */
    shell(
        "awk 'BEGIN { print \"[0.001s][info][gc] Using Serial\"; for (i = 0; i < 20000; i++) printf \"[%%d.000s][info]"
        "[gc] GC(%%d) Pause Full (%%s) 9M->1M(61M) 2.000ms\\n\", i + 1, i, i %% 2 ? \"System.gc()\" : \"Diagnostic "
        "Command\" }' > many.log");
    const char *story = explained("many.log");
    assert_true(strlen(story) < 3000);
    assert_contains(story, "9,996 more Full GCs because code called System.gc()");
    assert_contains(story, "GC(19999)");
    assert_string_equal(shell("gcwhy explain --all many.log | grep -c 'GC([0-9]*) *Full GC'").out, "20000\n");
}

static void shows_one_collection(void **state)
{
    (void)state; /* ParOldGen: 25073K(44032K)->34405K(44032K) */
    const char *young = explained("$FIXTURES/jdk21-parallel-old-fills.log --gc 2");
    assert_contains(young, "Young GC, 5.4 ms");
    assert_contains(young, "9.1M was promoted");
    assert_contains(young, "old 24.5M 33.6M 43.0M");
    assert_lacks(young, "GC(3)");

    json_t *json = shell_json("gcwhy explain $FIXTURES/jdk21-parallel-old-fills.log --gc 'GC(3)' --format json");
    assert_int_equal(json_array_size(json_at(json, "runs.0.full_gcs")), 1);
    assert_string_equal(json_string_value(json_at(json, "runs.0.full_gcs.0.reason")), "promotion-forecast");
}

static void refuses_an_id_that_is_not_there(void **state)
{
    (void)state;
    struct outcome missing = shell("gcwhy explain $FIXTURES/jdk17-serial-basic.log --gc 999 --format json");
    assert_int_equal(missing.status, 2);
    assert_string_equal(missing.out, "");
    assert_contains(missing.err, "no GC(999)");
    assert_contains(shell("gcwhy explain $FIXTURES/jdk17-serial-basic.log --gc last").err, "--gc takes the number");
}

static void keeps_to_the_time_asked_for(void **state)
{
    (void)state;
    const char *story = explained("$FIXTURES/jdk21-parallel-old-fills.log --from 0.17s");
    assert_lacks(story, "GC(3) ");
    assert_contains(story, "GC(4) ");
}

static void says_so_when_nothing_happened(void **state)
{
    (void)state;
    assert_contains(explained("$FIXTURES/jdk17-parallel-healthy.log"), "shows no Full GC");
}

static void json_says_where_each_metaspace_flag_came_from(void **state)
{
    (void)state;
    json_t *flags = json_at(shell_json("gcwhy explain \"$FIXTURES\"/jdk17-parallel-startup.log --format json "
                                       "--flags -XX:MaxMetaspaceSize=512m"),
                            "runs.0.metaspace_flags");
    assert_near(json_number_at(flags, "MaxMetaspaceSize.value"), 512 * 1024 * 1024, 0);
    assert_string_equal(json_string_value(json_at(flags, "MaxMetaspaceSize.source")), "flags");
    assert_near(json_number_at(flags, "MetaspaceSize.value"), 21 * 1024 * 1024, 0);
    assert_string_equal(json_string_value(json_at(flags, "MetaspaceSize.source")), "default");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tells_each_threshold_with_its_arithmetic),
        cmocka_unit_test(says_where_the_flags_came_from),
        cmocka_unit_test(folds_any_number_of_full_gcs),
        cmocka_unit_test(shows_one_collection),
        cmocka_unit_test(refuses_an_id_that_is_not_there),
        cmocka_unit_test(keeps_to_the_time_asked_for),
        cmocka_unit_test(says_so_when_nothing_happened),
        cmocka_unit_test(json_says_where_each_metaspace_flag_came_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

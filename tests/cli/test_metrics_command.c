#include "support/support.h"

static void the_page_of_metrics_is_current(void **state)
{
    (void)state;
    struct outcome diff = shell("gcwhy metrics --format markdown | diff - \"$GCWHY_SOURCE_DIR/docs/metrics.md\"");
    if (diff.status != 0)
        fail_msg("run: gcwhy metrics --format markdown > docs/metrics.md\n%s%s", diff.out, diff.err);
}

static void it_lists_the_names_that_a_report_has(void **state)
{
    (void)state;
    json_t *listed = json_at(shell_json("gcwhy metrics --format json"), "metrics"), *metric;
    json_t *reported = json_at(shell_json("gcwhy --format json \"$FIXTURES/jdk17-g1-basic.log\""), "runs.0.metrics");
    const char *text = shell("gcwhy metrics").out;
    assert_int_equal(json_array_size(listed), json_object_size(reported));
    size_t i;
    json_array_foreach(listed, i, metric)
    {
        const char *name = json_string_value(json_at(metric, "name"));
        assert_non_null(json_object_get(reported, name));
        assert_contains(text, formatted("  %s ", name));
    }
}

static void given_a_log_it_points_to_the_report(void **state)
{
    (void)state;
    struct outcome got = shell("gcwhy metrics \"$FIXTURES/jdk17-g1-basic.log\"");
    assert_int_equal(got.status, 2);
    assert_contains(got.err, "--format json");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_page_of_metrics_is_current),
        cmocka_unit_test(it_lists_the_names_that_a_report_has),
        cmocka_unit_test(given_a_log_it_points_to_the_report),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The whatif command against real reruns: each pair of fixtures is one workload under two sets of flags. */
#include "base/units.h"
#include "support/support.h"

static json_t *whatif(const char *fixture, const char *flags)
{
    return json_at(shell_json("gcwhy whatif --format json \"$FIXTURES\"/%s -- %s", fixture, flags), "runs.0.whatif");
}

static double logged_metadata_gcs(const char *fixture)
{
    return strtod(shell("grep -cE 'Full \\(Metadata GC Threshold\\) [0-9]|Full GC \\(Metadata GC Threshold|"
                        "Start\\) \\(Metadata GC Threshold\\) [0-9]' \"$FIXTURES\"/%s.log",
                        fixture)
                      .out,
                  NULL);
}

static void metadata_gcs_are_those_of_the_rerun(void **state)
{
    (void)state;
    static const struct {
        const char *input, *flags, *rerun;
    } pairs[] = {
        { "jdk17-parallel-startup.log", "-XX:MetaspaceSize=48m", "jdk17-parallel-startup-48m" },
        { "jdk17-parallel-plain.log", "-XX:MetaspaceSize=48m", "jdk17-parallel-startup-48m" },
        { "jdk17-parallel-startup.log", "-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m",
          "jdk17-parallel-startup-equal-sizes" },
        { "jdk17-serial-loader-churn.log", "-XX:MetaspaceSize=48m", "jdk17-serial-loader-churn-48m" },
        { "jdk21-serial-startup-48m.log", "-XX:MetaspaceSize=21m", "jdk21-serial-startup" },
        { "jdk8-parallel-startup.log", "-XX:MetaspaceSize=48m", "jdk8-parallel-startup-48m" },
        { "jdk25-g1-startup.log", "-XX:MetaspaceSize=48m", "jdk25-g1-startup-48m" },
        { "jdk25-g1-startup-48m.log", "-XX:MetaspaceSize=21m", "jdk25-g1-startup" },
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        json_t *answer = whatif(pairs[i].input, pairs[i].flags);
        double truth = logged_metadata_gcs(pairs[i].rerun);
        assert_near(json_number_at(answer, "metadata_gc_count.predicted"), truth, 0);
        assert_in_range(truth, json_number_at(answer, "metadata_gc_count.low"),
                        json_number_at(answer, "metadata_gc_count.high"));
        assert_string_equal(json_string_value(json_at(answer, "outcome")), "survives");
    }
}

static void check_outcome(const char *fixture, const char *flags, const char *outcome)
{
    assert_string_equal(json_string_value(json_at(whatif(fixture, flags), "outcome")), outcome);
}

static void a_cap_is_judged_by_what_stayed_live(void **state)
{
    (void)state; /* The start-up workload keeps over 100M of classes, and the churn about 12M. */
    check_outcome("jdk17-parallel-startup.log", "-XX:MaxMetaspaceSize=64m", "dies");
    check_outcome("jdk17-parallel-startup.log", "-XX:MaxMetaspaceSize=128m", "survives");
    check_outcome("jdk17-parallel-startup.log", "-XX:MaxMetaspaceSize=100m", "cannot-tell");
    check_outcome("jdk17-serial-loader-churn-48m.log", "-XX:MaxMetaspaceSize=64m", "survives");
    check_outcome("jdk11-parallel-startup.log", "-XX:CompressedClassSpaceSize=8m", "dies");
}

static void dead_young_loaders_on_g1_prove_no_death(void **state)
{
    (void)state; /* jdk17-g1-loader-churn-equal-sizes ran to its end under this cap. */
    check_outcome("jdk17-g1-loader-churn.log", "-XX:MetaspaceSize=64m -XX:MaxMetaspaceSize=64m", "cannot-tell");
}

static void a_run_that_died_does_not_show_its_need(void **state)
{
    (void)state;
    check_outcome("jdk17-parallel-metaspace-cap.log", "-XX:MaxMetaspaceSize=1g", "cannot-tell");
    check_outcome("jdk17-parallel-metaspace-cap.log", "-XX:MetaspaceSize=64m", "dies");
    json_t *answer = whatif("jdk17-parallel-metaspace-cap.log", "-XX:MaxMetaspaceSize=1g");
    assert_true(json_is_null(json_at(answer, "metadata_gc_count.high")));
}

static void flags_that_change_nothing_give_the_run_itself(void **state)
{
    (void)state;
    json_t *answer = whatif("jdk17-g1-loader-churn-tenured.log", "-XX:MinMetaspaceFreeRatio=40");
    double logged = logged_metadata_gcs("jdk17-g1-loader-churn-tenured");
    assert_near(json_number_at(answer, "metadata_gc_count.low"), logged, 0);
    assert_near(json_number_at(answer, "metadata_gc_count.high"), logged, 0);
}

static void the_predicted_threshold_follows_the_ratio(void **state)
{
    (void)state;
    json_t *answer = whatif("jdk21-serial-startup.log", "-XX:MinMetaspaceFreeRatio=50");
    assert_near(json_number_at(answer, "thresholds.0.to_bytes"), 21 * MB, 0);
    assert_near(json_number_at(answer, "thresholds.1.to_bytes"), 42 * MB, 0);
    assert_near(json_number_at(answer, "thresholds.2.to_bytes"), 84 * MB, 0);
}

static void a_jvm_that_would_not_start_dies(void **state)
{
    (void)state;
    check_outcome("jdk17-parallel-startup.log", "-XX:MinMetaspaceFreeRatio=80", "dies");
    check_outcome("jdk11-parallel-startup.log", "-XX:MaxMetaspaceSize=8m", "dies");
    check_outcome("jdk7-parallel-permgen.log", "-XX:MetaspaceSize=256m", "dies");
}

static void a_flag_that_is_not_modelled_is_named(void **state)
{
    (void)state;
    json_t *answer = whatif("jdk17-parallel-startup.log", "-XX:+UseNUMA");
    assert_string_equal(json_string_value(json_at(answer, "not_modelled.0")), "-XX:+UseNUMA");
    assert_string_equal(json_string_value(json_at(answer, "outcome")), "cannot-tell");
    assert_true(json_is_null(json_at(answer, "metadata_gc_count")));
    assert_contains(
        shell("gcwhy whatif \"$FIXTURES\"/jdk17-parallel-startup.log -- '-XX:MetaspaceSize=64m -Xss1m'").out,
        "Not modelled: -Xss1m");
}

static void a_sweep_ends_where_the_gcs_do(void **state)
{
    (void)state;
    json_t *points =
        json_at(shell_json("gcwhy whatif --format json --sweep MetaspaceSize \"$FIXTURES\"/jdk17-parallel-startup.log"),
                "runs.0.whatif.sweep.points");
    assert_near(json_number_at(points, "1.value"), 21 * MB, 0);
    assert_near(json_number_at(points, "1.metadata_gc_count.predicted"), logged_metadata_gcs("jdk17-parallel-startup"),
                0);
    assert_near(json_number_at(points, "4.value"), 48 * MB, 0);
    assert_near(json_number_at(points, "4.metadata_gc_count.predicted"),
                logged_metadata_gcs("jdk17-parallel-startup-48m"), 0);
    assert_near(json_number_at(json_array_get(points, json_array_size(points) - 1), "metadata_gc_count.high"), 0, 0);
}

static void a_question_that_makes_no_sense_is_refused(void **state)
{
    (void)state;
    static const char *const questions[][2] = {
        { "", "name the flags to try" },
        { "-- MetaspaceSize=256m", "is no JVM flag" },
        { "-- -XX:MetaspaceSize=256mb", "MetaspaceSize" },
        { "-- -XX:+MetaspaceSize", "needs a number" },
        { "--sweep MetaSpaceSize", "did you mean MetaspaceSize?" },
        { "--without NewRation", "did you mean NewRatio?" },
        { "--sweep Xmn", "--sweep takes" },
    };
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        struct outcome got = shell("gcwhy whatif \"$FIXTURES\"/jdk17-parallel-startup.log %s", questions[i][0]);
        assert_int_equal(got.status, 2);
        assert_string_equal(got.out, "");
        assert_contains(got.err, questions[i][1]);
    }
}

static void every_fixture_gets_ordered_ranges(void **state)
{
    (void)state;
    json_t *runs = json_at(
        shell_json(
            "gcwhy whatif --format json \"$FIXTURES\"/jdk*.log \"$FIXTURES\"/*sampled.jstat -- -XX:MetaspaceSize=40m"),
        "runs");
    assert_true(json_array_size(runs) > 100);
    for (size_t i = 0; i < json_array_size(runs); i++) {
        json_t *count = json_at(json_array_get(runs, i), "whatif.metadata_gc_count");
        if (json_is_null(count))
            continue;
        double predicted = json_number_at(count, "predicted");
        assert_true(json_number_at(count, "low") >= 0);
        assert_false(predicted < json_number_at(count, "low") || predicted > json_number_at(count, "high"));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(metadata_gcs_are_those_of_the_rerun),
        cmocka_unit_test(a_cap_is_judged_by_what_stayed_live),
        cmocka_unit_test(dead_young_loaders_on_g1_prove_no_death),
        cmocka_unit_test(a_run_that_died_does_not_show_its_need),
        cmocka_unit_test(flags_that_change_nothing_give_the_run_itself),
        cmocka_unit_test(the_predicted_threshold_follows_the_ratio),
        cmocka_unit_test(a_jvm_that_would_not_start_dies),
        cmocka_unit_test(a_flag_that_is_not_modelled_is_named),
        cmocka_unit_test(a_sweep_ends_where_the_gcs_do),
        cmocka_unit_test(a_question_that_makes_no_sense_is_refused),
        cmocka_unit_test(every_fixture_gets_ordered_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

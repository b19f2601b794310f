/* What-if for the heap. Each expected count is from a rerun of the fixture's workload on the same JVM, under the
 * changed flags. */
#include "base/units.h"
#include "support/support.h"

static json_t *ask(const char *fixture, const char *arguments)
{
    return json_at(shell_json("gcwhy whatif --format json \"$FIXTURES\"/%s %s", fixture, arguments), "runs.0.whatif");
}

static void assert_predicts(json_t *answer, const char *metric, double rerun, double tolerance)
{
    json_t *figure = json_at(answer, metric);
    assert_near(json_number_at(figure, "predicted"), rerun, tolerance);
    assert_true(json_number_at(figure, "low") <= rerun && rerun <= json_number_at(figure, "high"));
}

static void assert_outcome(json_t *answer, const char *outcome)
{
    assert_string_equal(json_string_value(json_at(answer, "outcome")), outcome);
}

static void young_gcs_follow_eden(void **state)
{
    (void)state;
    assert_predicts(ask("jdk17-serial-old-fills.log", "-- -Xmn8m"), "young_gc_count", 64, 2);
    assert_predicts(ask("jdk17-serial-old-fills.log", "-- -Xmn32m"), "young_gc_count", 16, 2);
    assert_predicts(ask("jdk17-serial-old-fills.log", "-- -XX:SurvivorRatio=2"), "young_gc_count", 39, 1);
    assert_predicts(ask("jdk17-serial-old-fills.log", "-- -Xms256m -Xmx256m"), "young_gc_count", 6, 1);
    assert_predicts(ask("jdk17-parallel-healthy.log", "-- -Xmn20m"), "young_gc_count", 49, 12);
}

static void a_full_size_start_removes_the_growth(void **state)
{
    (void)state;
    json_t *answer = ask("jdk17-serial-heap-grows.log", "-- -Xms512m");
    assert_near(json_number_at(answer, "full_gc_count.actual"), 4, 0);
    assert_predicts(answer, "full_gc_count", 0, 0);
    assert_outcome(answer, "survives");
}

static void full_gcs_follow_the_room_in_old(void **state)
{
    (void)state;
    assert_predicts(ask("jdk17-serial-small-young.log", "-- -Xms96m -Xmx96m"), "full_gc_count", 4, 1);
    assert_predicts(ask("jdk17-serial-small-young.log", "-- -Xms56m -Xmx56m"), "full_gc_count", 9, 2);
}

static void a_flag_can_be_taken_away(void **state)
{
    (void)state; /* Without -Xmn8m, eden is 17.1M in place of 6.4M, and the workload allocates 620M. */
    static const char *const spellings[] = { "--without Xmn", "--without=-Xmn8m", "--flags '-Xmn8m' --without Xmn" };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_predicts(ask("jdk17-serial-small-young.log", spellings[i]), "young_gc_count", 36, 1);
}

static void a_heap_below_the_live_set_dies(void **state)
{
    (void)state;
    assert_outcome(ask("jdk17-serial-old-fills.log", "-- -Xms24m -Xmx24m"), "dies");
    assert_outcome(ask("jdk17-serial-old-fills.log", "--flags '-Xms64m -Xmx64m' -- -Xmx48m"), "dies");
}

static void data_that_no_collection_saw_may_be_live(void **state)
{
    (void)state; /* It kept 130M at its end, and threw an OutOfMemoryError in 96M. Its two GCs left at most 22M. */
    assert_outcome(ask("mistakes/late-data-jdk17-serial.log.gz", "-- -Xms96m -Xmx96m"), "cannot-tell");
    assert_outcome(ask("mistakes/late-data-jdk17-serial.log.gz", "-- -Xms300m -Xmx300m"), "survives");
}

static void a_run_that_filled_its_heap_does_not_show_its_need(void **state)
{
    (void)state;
    json_t *answer = ask("jdk17-serial-heap-leak.log", "-- -Xms128m -Xmx128m");
    assert_outcome(answer, "cannot-tell");
    assert_true(json_is_null(json_at(answer, "pause_total_ms")));
}

static void a_percentage_is_of_the_memory(void **state)
{
    (void)state;
    json_t *answer = ask("jdk21-g1-healthy.log", "--memory 2g -- -XX:MaxRAMPercentage=50");
    assert_near(json_number_at(answer, "heap_bytes"), GB, 0);
    answer = ask("jdk21-g1-healthy.log", "--memory 2g --flags -Xmx256m -- -XX:MaxRAMPercentage=50");
    assert_near(json_number_at(answer, "heap_bytes"), 256 * MB, 0);
    assert_contains(json_string_value(json_at(answer, "notes.0")), "-Xmx overrules");
}

static void a_flag_that_could_decide_leaves_the_outcome_open(void **state)
{
    (void)state;
    assert_outcome(ask("jdk21-g1-healthy.log", "-- -Xmx512m -XX:+UseNUMA"), "survives");
    assert_outcome(ask("jdk21-g1-healthy.log", "--memory 400m -- -Xmx512m"), "cannot-tell");
    assert_outcome(ask("jdk21-g1-healthy.log", "-- -Xmx512m -XX:-UseCompressedOops"), "cannot-tell");
}

static void what_a_log_cannot_answer_is_declined(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "jdk17-parallel-sampled.jstat", "-- -Xmn32m", "jstat" },
        { "jdk11-cms-basic.log", "-- -Xmn32m", "simulated only for" },
        { "jdk17-zgc-basic.log", "-- -XX:+UseG1GC", "what survives a young GC" },
        { "jdk8-g1-basic.log", "-- -XX:+UseZGC", "would not live" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *answer = ask(cases[i][0], cases[i][1]);
        assert_true(json_is_null(json_at(answer, "full_gc_count")));
        assert_contains(json_string_value(json_at(answer, "declined.full_gc_count")), cases[i][2]);
    }
}

static void flags_that_the_jvm_refuses_do_not_survive(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "jdk21-g1-healthy.log", "--flags=-XX:+UseG1GC -- -XX:G1NewSizePercent=20", "dies" },
        { "jdk21-g1-healthy.log", "--flags=-XX:+UseG1GC -- -XX:G1NewSizePercent=20 -XX:+UnlockExperimentalVMOptions",
          "dies" },
        { "jdk21-g1-healthy.log", "-- -XX:G1NewSizePercent=20", "cannot-tell" },
        { "jdk21-g1-healthy.log", "-- -XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=20", "survives" },
        { "jdk21-g1-healthy.log", "--flags=-XX:+UnlockExperimentalVMOptions -- -XX:G1NewSizePercent=20", "survives" },
        { "jdk21-g1-healthy.log",
          "--flags='-XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=20' "
          "--without UnlockExperimentalVMOptions --without NewRatio",
          "cannot-tell" },
        { "jdk21-g1-healthy.log", "-- -XX:NewRatio=2 -XX:+UseBiasedLocking", "cannot-tell" },
        { "jdk21-g1-healthy.log", "-- -XX:+UseSerialGC -XX:+UseParallelGC", "dies" },
        { "jdk21-g1-healthy.log", "-- -XX:+UseConcMarkSweepGC", "dies" },
        { "jdk17-g1-basic.log", "-- -XX:NewRatio=2 -XX:+ZGenerational", "dies" },
        { "jdk8-g1-basic.log", "-- -XX:-G1UseAdaptiveIHOP", "dies" },
        { "jdk8-g1-basic.log", "-- -Xmx1g -XX:+UseShenandoahGC", "cannot-tell" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_outcome(ask(cases[i][0], cases[i][1]), cases[i][2]);
}

static void one_full_gc_does_not_show_the_peak(void **state)
{
    (void)state; /* Its only Full GC left under 30M, but young GCs left over 60M, and all of that may have been live. */
    assert_outcome(ask("programs/javac-jdk17-serial-96m.log.gz", "-- -Xms56m -Xmx56m"), "cannot-tell");
}

static void a_sweep_holds_the_run_itself(void **state)
{
    (void)state;
    json_t *answer = ask("jdk17-serial-old-fills.log", "--sweep Xmx"), *point;
    double actual = json_number_at(answer, "young_gc_count.actual"), at_64m = NAN, at_256m = NAN;
    size_t i;
    json_array_foreach(json_at(answer, "sweep.points"), i, point)
    {
        double young_gcs = json_number_at(point, "young_gc_count.predicted");
        at_64m = json_number_at(point, "value") == 64 * MB ? young_gcs : at_64m;
        at_256m = json_number_at(point, "value") == 256 * MB ? young_gcs : at_256m;
    }
    assert_near(at_64m, actual, 0);
    assert_near(at_256m, 6, 1);
}

static void every_fixture_gets_ordered_ranges(void **state)
{
    (void)state;
    static const char *const changes[] = { "-Xms48m -Xmx48m", "-Xmx2g -XX:+UseG1GC", "-Xmn4m -XX:+UseParallelGC" };
    static const char *const metrics[] = { "young_gc_count", "concurrent_cycle_count", "full_gc_count",
                                           "stall_count",    "pause_total_ms",         "pause_max_ms" };
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        json_t *runs =
            json_at(shell_json("gcwhy whatif --format json \"$FIXTURES\"/jdk*.log -- %s", changes[i]), "runs");
        size_t predicted = 0;
        for (size_t j = 0; j < json_array_size(runs) * COUNT_OF(metrics); j++) {
            json_t *run = json_array_get(runs, j / COUNT_OF(metrics));
            const char *metric = metrics[j % COUNT_OF(metrics)];
            json_t *figure = json_at(run, formatted("whatif.%s", metric));
            if (json_is_null(figure))
                continue;
            double value = json_number_at(figure, "predicted");
            assert_true(json_equal(json_at(figure, "actual"), json_at(run, formatted("metrics.%s", metric))));
            assert_true(json_number_at(figure, "low") >= 0);
            assert_false(value < json_number_at(figure, "low") || value > json_number_at(figure, "high"));
            predicted++;
        }
        assert_true(predicted > 300);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(young_gcs_follow_eden),
        cmocka_unit_test(a_full_size_start_removes_the_growth),
        cmocka_unit_test(full_gcs_follow_the_room_in_old),
        cmocka_unit_test(a_flag_can_be_taken_away),
        cmocka_unit_test(a_heap_below_the_live_set_dies),
        cmocka_unit_test(data_that_no_collection_saw_may_be_live),
        cmocka_unit_test(a_run_that_filled_its_heap_does_not_show_its_need),
        cmocka_unit_test(a_percentage_is_of_the_memory),
        cmocka_unit_test(a_flag_that_could_decide_leaves_the_outcome_open),
        cmocka_unit_test(what_a_log_cannot_answer_is_declined),
        cmocka_unit_test(flags_that_the_jvm_refuses_do_not_survive),
        cmocka_unit_test(one_full_gc_does_not_show_the_peak),
        cmocka_unit_test(a_sweep_holds_the_run_itself),
        cmocka_unit_test(every_fixture_gets_ordered_ranges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

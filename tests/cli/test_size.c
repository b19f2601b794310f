/* The size command. The fixtures' workloads state what they keep, so the bounds here are arithmetic. */
#include "base/units.h"
#include "support/support.h"

static json_t *sized(const char *fixture, const char *arguments)
{
    return json_at(shell_json("gcwhy size --format json \"$FIXTURES\"/%s %s", fixture, arguments), "runs.0");
}

static json_t *point_in_role(json_t *run, const char *role)
{
    json_t *point, *name;
    size_t i, j;
    json_array_foreach(json_at(run, "size.points"), i, point)
    {
        json_array_foreach(json_at(point, "roles"), j, name)
        {
            if (strcmp(json_string_value(name), role) == 0)
                return point;
        }
    }
    fail_msg("no point is %s", role);
    return NULL;
}

static void a_starved_heap_grows(void **state)
{
    (void)state; /* It had evacuation failures and Full GCs in 64M. */
    json_t *run = sized("jdk17-g1-evacuation-failure.log", "");
    double heap = json_number_at(run, "size.heap_bytes");
    assert_true(heap >= 2 * json_number_at(run, "size.live_bytes.low") && heap > 64 * MB);
    assert_true(json_is_true(json_at(run, "size.meets_goal")));
    assert_near(json_number_at(point_in_role(run, "recommended"), "heap_full_gc_count.predicted"), 0, 0);
    assert_string_equal(json_string_value(json_at(run, "recommended_flags.0")), formatted("-Xms%.0fm", heap / MB));
    assert_string_equal(json_string_value(json_at(run, "recommended_flags.1")), formatted("-Xmx%.0fm", heap / MB));
}

static void an_oversized_heap_shrinks(void **state)
{
    (void)state; /* It keeps 16M in 128M for 16 minutes. */
    assert_near(json_number_at(sized("jdk21-g1-healthy-long.log", ""), "size.heap_bytes"), 64 * MB, 0);
    assert_contains(shell("gcwhy size \"$FIXTURES\"/jdk21-g1-healthy-long.log").out, "saves 64.0M of today's 128M");
}

static void the_curve_rises_and_holds_today(void **state)
{
    (void)state;
    json_t *run = sized("jdk17-g1-evacuation-failure.log", ""), *point;
    double previous = 0;
    size_t i;
    json_array_foreach(json_at(run, "size.points"), i, point)
    {
        assert_true(json_number_at(point, "heap_bytes") >= previous);
        previous = json_number_at(point, "heap_bytes");
        assert_string_equal(json_string_value(json_at(point, "outcome")), "survives");
    }
    assert_near(json_number_at(point_in_role(run, "today"), "pause_total_ms.predicted"),
                json_number_at(run, "metrics.pause_total_ms"), 0);
    assert_near(json_number_at(point_in_role(run, "roomy"), "heap_bytes"), 2 * json_number_at(run, "size.heap_bytes"),
                0);
}

static void the_container_has_room_for_threads(void **state)
{
    (void)state;
    double few = json_number_at(sized("jdk21-g1-healthy-long.log", "--threads 10"), "size.memory_bytes");
    double many = json_number_at(sized("jdk21-g1-healthy-long.log", "--threads 210"), "size.memory_bytes");
    assert_near(many - few, 200 * MB, 1);
    assert_true(few > 64 * MB + 64 * MB);
}

static void a_goal_gives_the_least_heap_that_meets_it(void **state)
{
    (void)state; /* The workload allocates 2000M, and eden is 4/15 of Serial's heap: 7500M / 20 is 375M. */
    json_t *run = sized("jdk17-serial-healthy-long.log", "--goal 'young_gc_count <= 20'");
    assert_in_range(json_number_at(run, "size.heap_bytes"), 375 * MB, 448 * MB);
    assert_true(json_is_true(json_at(run, "size.meets_goal")));
}

static void the_memory_caps_the_search(void **state)
{
    (void)state;
    json_t *run = sized("jdk17-serial-healthy-long.log", "--goal 'young_gc_count <= 20' --memory 400m");
    assert_in_range(json_number_at(run, "size.memory_bytes"), 340 * MB, 400 * MB);
    assert_true(json_is_false(json_at(run, "size.meets_goal")));
    run = sized("jdk17-serial-healthy-long.log", "--memory 100m");
    assert_contains(json_string_value(json_at(run, "size.declined")), "fits in the memory");
}

static void a_harmful_young_size_is_removed(void **state)
{
    (void)state; /* It allocates 620M, which is 97 edens of 6.4M whatever the heap. */
    json_t *run =
        sized("jdk17-serial-small-young.log", "--flags '-Xms64m -Xmx64m -Xmn8m' --goal 'young_gc_count < 20'");
    assert_string_equal(json_string_value(json_at(run, "remove_flags.0")), "-Xmn8m");
}

static void full_gcs_that_a_huge_young_size_causes_ask_for_no_memory(void **state)
{
    (void)state; /* In the same heap without -Xmn, none of six runs had a Full GC. */
    static const char *const options[] = { "--flags '-Xms360m -Xmx360m -Xmn324m'", "" };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        json_t *run = sized("mistakes/tomcat-jdk21-g1-huge-young.log.gz", options[i]);
        assert_string_equal(json_string_value(json_at(run, "remove_flags.0")), "-Xmn324m");
        assert_true(json_number_at(run, "size.heap_bytes") <= 360.0 * MB);
    }
}

static void what_cannot_support_a_size_is_declined(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "jdk21-g1-heap-leak-long.log.gz", "", "leak" },
        { "jdk17-serial-heap-leak.log", "", "full heap" },
        { "jdk17-parallel-metaspace-cap.log", "", "metaspace" },
        { "jdk17-parallel-sampled.jstat", "", "jstat" },
        { "jdk11-cms-healthy-long.log", "", "simulated only for" },
        { "jdk21-g1-healthy-long.log", "--to 50s", "too short" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *run = sized(cases[i][0], cases[i][1]);
        assert_true(json_is_null(json_at(run, "size.heap_bytes")));
        assert_contains(json_string_value(json_at(run, "size.declined")), cases[i][2]);
        assert_int_equal(json_array_size(json_at(run, "recommended_flags")), 0);
    }
}

static void a_goal_must_read_what_is_predicted(void **state)
{
    (void)state;
    struct outcome got = shell("gcwhy size \"$FIXTURES\"/jdk21-g1-healthy.log --goal 'pause_p99_ms < 10ms'");
    assert_int_equal(got.status, 2);
    assert_contains(got.err, "pause_p99_ms");
    assert_contains(got.err, "pause_max_ms");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_starved_heap_grows),
        cmocka_unit_test(an_oversized_heap_shrinks),
        cmocka_unit_test(the_curve_rises_and_holds_today),
        cmocka_unit_test(the_container_has_room_for_threads),
        cmocka_unit_test(a_goal_gives_the_least_heap_that_meets_it),
        cmocka_unit_test(the_memory_caps_the_search),
        cmocka_unit_test(a_harmful_young_size_is_removed),
        cmocka_unit_test(full_gcs_that_a_huge_young_size_causes_ask_for_no_memory),
        cmocka_unit_test(what_cannot_support_a_size_is_declined),
        cmocka_unit_test(a_goal_must_read_what_is_predicted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

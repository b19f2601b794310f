#include "derive/totals.h"
#include "support/support.h"

static struct replay replay_fixture(const char *name)
{
    struct replay replay;
    replay_run(load_run(fixture_path(name), NULL), &replay);
    return replay;
}

static struct flows flows_from(const struct run *run, size_t first_event)
{
    struct flows flows = flows_begin();
    struct heap_step step;
    for (struct step_cursor cursor = steps_between(run, first_event, run->events.count); step_next(&cursor, &step);)
        flows_add(&flows, &step);
    return flows;
}

static struct flows flows_of(const char *name)
{
    return flows_from(load_run(fixture_path(name), NULL), 0);
}

static void geometry_is_the_jvms(void **state)
{
    (void)state; /* The sizes that JDK 8 to 25 log for -Xms100m -Xmx100m. */
    static const struct {
        enum collector collector;
        double survivor_ratio, eden_kb, survivor_kb, old_kb;
    } cases[] = {
        { COLLECTOR_SERIAL, 8, 27328, 3392, 68288 },
        { COLLECTOR_PARALLEL, 6, 25600, 4096, 68608 },
        { COLLECTOR_PARALLEL, 8, 27648, 3072, 68608 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct heap_split split = { NAN, DEFAULT_NEW_RATIO, cases[i].survivor_ratio };
        struct traits traits = traits_of((struct jvm_kind){ cases[i].collector, .jdk = 17 });
        struct heap_geometry got = heap_geometry(&traits, 100 * MB, split);
        assert_near(got.eden_bytes, cases[i].eden_kb * KB, 0);
        assert_near(got.survivor_bytes, cases[i].survivor_kb * KB, 0);
        assert_near(got.old_bytes, cases[i].old_kb * KB, 0);
    }
}

static void padded_average_follows_the_jvms_trace(void **state)
{
    (void)state; /* Parallel on JDK 17, under -Xlog:ergo=trace,gc+ergo=trace. The JVM works in floats. */
    static const double promoted_and_padded[][2] = {
        { 1687552, 1687552 }, { 3604480, 4083712 }, { 2416656, 3685718 }, { 1949808, 3600782 },
        { 1982480, 3484826 }, { 1908736, 3401963 }, { 229376, 3691792 },
    };
    const struct traits parallel = traits_of((struct jvm_kind){ COLLECTOR_PARALLEL, .jdk = 17 });
    struct promotion_average average = { 0 };
    for (size_t i = 0; i < COUNT_OF(promoted_and_padded); i++) {
        promotion_sample(&average, &parallel, promoted_and_padded[i][0]);
        assert_near(promotion_padded_bytes(&average), promoted_and_padded[i][1], 4);
    }
}

static void forecast_from_a_log_is_the_jvms(void **state)
{
    (void)state; /* The log's own trace lines end with av_promo(2975872). */
    struct replay replay = replay_fixture("jdk17-serial-level-trace.log.gz");
    assert_near(replay.heap.promotion_forecast_bytes, 2975872, 4 * KB);
    replay_free(&replay);
}

static void allocation_is_what_the_workload_made(void **state)
{
    (void)state; /* 12M kept and 160M of garbage, beside what the JVM itself allocates. */
    static const char *const patterns[] = { "*-serial-basic.log", "*-parallel-basic.log", "*-cms-basic.log",
                                            "*-g1-basic.log" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++)
            assert_near(flows_of(*name).allocated_bytes, 175 * MB, 3 * MB);
    }
}

static void zgc_allocation_includes_what_was_freed_meanwhile(void **state)
{
    (void)state; /* 8M kept and 50M of garbage; the JVM's own, and the ends of its 2M pages, come on top. */
    static const char *const patterns[] = { "jdk17-zgc-basic.log", "jdk21-zgc-basic.log", "*-zgc-gen-basic.log" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++) {
            assert_near(flows_of(*name).allocated_bytes, 68 * MB, 10 * MB);
        }
    }
}

static void the_exit_summary_ends_the_last_stretch(void **state)
{
    (void)state; /* 8M kept and 600M of garbage. The last young GC is up to an eden of 64M or more before the end. */
    assert_near(flows_of("jdk17-parallel-healthy.log").allocated_bytes, 615 * MB, 12 * MB);
    assert_near(flows_of("jdk21-g1-healthy.log").allocated_bytes, 615 * MB, 12 * MB);
}

static void large_objects_are_direct_and_not_promoted(void **state)
{
    (void)state; /* 20 arrays of 18,000K, the last after the last collection; and 400 that each take a region. */
    struct flows serial = flows_of("jdk17-serial-large-arrays.log");
    assert_near(serial.direct_bytes, 19.0 * 18000 * KB, MB);
    assert_false(serial.promoted_bytes > 2 * MB);
    assert_near(flows_of("jdk21-g1-humongous.log").direct_bytes, 400 * MB, 20 * MB);
}

static void a_cursor_in_mid_run_misses_nothing(void **state)
{
    (void)state; /* GC(1) follows one full eden of 17472K. */
    const struct run *run = load_run(fixture_path("jdk17-serial-basic.log"), NULL);
    assert_near(flows_from(run, 0).allocated_bytes - flows_from(run, 1).allocated_bytes, 17472 * KB, 4 * KB);
}

static void flags_are_inferred_from_the_sizes(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("*-serial-basic.log"); *name != NULL; name++) {
        struct replay replay = replay_fixture(*name);
        assert_near(replay.heap.layout.split.new_ratio, 2, 0);
        assert_near(replay.heap.survivor_ratio, 8, 0.1);
        assert_near(replay.heap.old_max_bytes, 43712 * KB, 0);
        replay_free(&replay);
    }
    struct replay replay = replay_fixture("jdk17-serial-promotion-failure.log");
    assert_near(replay.heap.layout.split.young_bytes, 40 * MB, 0);
    replay_free(&replay);
}

static void growth_is_counted(void **state)
{
    (void)state; /* From -Xms8m towards -Xmx512m. */
    struct replay replay = replay_fixture("jdk17-serial-heap-grows.log");
    assert_true(replay.heap.grow_count >= 4);
    assert_int_equal(replay.heap.shrink_count + replay.heap.swing_count, 0);
    assert_near(replay.heap.old_max_bytes, 512.0 * MB * 2 / 3, 64 * KB);
    replay_free(&replay);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(geometry_is_the_jvms),
        cmocka_unit_test(padded_average_follows_the_jvms_trace),
        cmocka_unit_test(forecast_from_a_log_is_the_jvms),
        cmocka_unit_test(allocation_is_what_the_workload_made),
        cmocka_unit_test(zgc_allocation_includes_what_was_freed_meanwhile),
        cmocka_unit_test(the_exit_summary_ends_the_last_stretch),
        cmocka_unit_test(large_objects_are_direct_and_not_promoted),
        cmocka_unit_test(a_cursor_in_mid_run_misses_nothing),
        cmocka_unit_test(flags_are_inferred_from_the_sizes),
        cmocka_unit_test(growth_is_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

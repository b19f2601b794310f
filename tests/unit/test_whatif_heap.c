/* Each expected count is from a rerun of the fixture's workload on the same JVM, under the changed flags. */
#include "model/whatif/heap.h"
#include "support/support.h"

static struct whatif_heap ask(const char *fixture, const char *flags)
{
    struct jvm_flags changes = { 0 };
    struct error err = { "" };
    assert_true(jvm_flags_parse(&changes, span_of(flags), FLAG_FROM_USER, &err));
    struct whatif_heap answer = whatif_heap(&analyze_file(fixture_path(fixture), NULL)->replay, &changes);
    jvm_flags_free(&changes);
    return answer;
}

static void assert_predicts(struct heap_prediction got, double rerun, double tolerance)
{
    assert_null(got.why_not);
    assert_near(got.predicted, rerun, tolerance);
    assert_true(got.low <= rerun && rerun <= got.high);
}

static void young_gcs_follow_eden(void **state)
{
    (void)state;
    assert_predicts(ask("jdk17-serial-old-fills.log", "-Xmn8m").young_gcs, 64, 2);
    assert_predicts(ask("jdk17-serial-old-fills.log", "-Xmn32m").young_gcs, 16, 1);
    assert_predicts(ask("jdk17-serial-old-fills.log", "-XX:SurvivorRatio=2").young_gcs, 39, 1);
    assert_predicts(ask("jdk17-serial-old-fills.log", "-Xms256m -Xmx256m").young_gcs, 6, 1);
    assert_predicts(ask("jdk17-parallel-healthy.log", "-Xmn20m").young_gcs, 49, 12);
}

static void a_full_size_start_removes_the_growth(void **state)
{
    (void)state;
    struct whatif_heap answer = ask("jdk17-serial-heap-grows.log", "-Xms512m");
    assert_near(answer.full_gcs.actual, 4, 0);
    assert_predicts(answer.full_gcs, 0, 0);
    assert_int_equal(answer.outcome, HEAP_SURVIVES);
}

static void full_gcs_follow_the_room_in_old(void **state)
{
    (void)state;
    assert_predicts(ask("jdk17-serial-small-young.log", "-Xms96m -Xmx96m").full_gcs, 4, 1);
    assert_predicts(ask("jdk17-serial-small-young.log", "-Xms56m -Xmx56m").full_gcs, 9, 2);
}

static void a_heap_below_the_live_set_dies(void **state)
{
    (void)state;
    assert_int_equal(ask("jdk17-serial-old-fills.log", "-Xms24m -Xmx24m").outcome, HEAP_DIES);
    assert_int_equal(ask("jdk17-serial-heap-leak.log", "-Xms128m -Xmx128m").outcome, HEAP_CANNOT_TELL);
}

static void declines_what_a_log_cannot_answer(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        { "jdk17-g1-basic.log", "-Xmn32m", "by timing" },
        { "jdk17-parallel-sampled.jstat", "-Xmn32m", "jstat" },
        { "jdk17-serial-old-fills.log", "-Xmx256m", "unless -Xms equals -Xmx" },
        { "jdk17-serial-old-fills.log", "-Xms60m -Xmx60m", "crowds old" },
        { "jdk17-serial-old-fills.log", "-Xmx32m", "-Xms would be more" },
        { "jdk17-serial-old-fills.log", "-Xmn64m", "no room for old" },
        { "jdk17-serial-small-young.log", "-Xmn4m", "lifetimes" },
        { "jdk8-serial-verbose.log", "-Xmn8m", "lacks the sizes" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct heap_prediction got = ask(cases[i][0], cases[i][1]).full_gcs;
        assert_non_null(got.why_not);
        assert_contains(got.why_not, cases[i][2]);
        assert_true(isnan(got.predicted));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(young_gcs_follow_eden),
        cmocka_unit_test(a_full_size_start_removes_the_growth),
        cmocka_unit_test(full_gcs_follow_the_room_in_old),
        cmocka_unit_test(a_heap_below_the_live_set_dies),
        cmocka_unit_test(declines_what_a_log_cannot_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Wrapped, cut and filtered lines give the clean figure, or bounds that hold it. */
#include "support/support.h"

/* A metric of a fixture after a shell filter. */
static struct estimate after(const char *filter, const char *fixture, enum metric_id id)
{
    struct outcome damaged = shell("%s < \"$FIXTURES/%s\"", filter, fixture);
    assert_int_equal(damaged.status, 0);
    assert_string_not_equal(damaged.out, file_contents(fixture_path(fixture)).ptr);
    return analyze_file(scratch_file("damaged", span_of(damaged.out)), NULL)->metrics[id];
}

static double clean(const char *fixture, enum metric_id id)
{
    return analyze_file(fixture_path(fixture), NULL)->metrics[id].value;
}

static void expect_exact(const char *filter, const char *fixture, enum metric_id id)
{
    struct estimate got = after(filter, fixture, id);
    double want = clean(fixture, id);
    assert_near(got.low, want, want / 1000);
    assert_near(got.high, want, want / 1000);
}

static void expect_held(const char *filter, const char *fixture, enum metric_id id)
{
    struct estimate got = after(filter, fixture, id);
    double want = clean(fixture, id);
    if (!(got.low <= want && want <= got.high))
        fail_msg("%s < %s: %g to %g does not hold %g", filter, fixture, got.low, got.high, want);
}

static void lines_wrapped_at_spaces_or_in_decorators_are_joined(void **state)
{
    (void)state;
    expect_exact("fold -s -w 125", "jdk8-serial-regrow.log", METRIC_metaspace_used_peak_bytes);
    expect_exact("fold -s -w 72", "jdk8-cms-basic.log", METRIC_heap_used_peak_bytes);
    expect_exact("fold -w 127", "jdk17-parallel-decorators-all.log", METRIC_pause_total_ms);
    expect_exact("fold -s -w 82", "jdk17-parallel-decorators-all.log", METRIC_pause_total_ms);
    expect_exact("fold -w 77", "jdk8-serial-startup-heap-at-gc.log", METRIC_pause_total_ms);
    expect_exact("fold -w 94", "jdk17-parallel-modes.gcnewcapacity.jstat", METRIC_young_gc_count);
}

static void cut_and_elided_jstat_rows_are_read_or_widen(void **state)
{
    (void)state;
    expect_exact("cut -c 1-126", "jdk11-parallel-sampled.jstat", METRIC_young_gc_count);
    expect_held("sed '15,$s/^\\(.\\{90\\}\\).*/\\1/'", "jdk11-parallel-sampled.jstat", METRIC_young_gc_count);
    expect_held("sed '15,$s/^\\(.\\{90\\}\\).*/\\1/'", "jdk11-parallel-sampled.jstat", METRIC_span_s);
    expect_held("sed '2,8s/^\\(.\\{90\\}\\).*/\\1/'", "jdk11-parallel-sampled.jstat", METRIC_young_gc_count);
    expect_held("sed '15s/.\\{50\\}$//'", "jdk21-shenandoah-sampled.jstat", METRIC_heap_after_gc_peak_bytes);
    expect_held("sed '13,16d;17s/.*/[...]/'", "jdk17-serial-sampled.jstat", METRIC_metadata_gc_count);
    assert_int_equal(shell("cut -c 1-86 \"$FIXTURES/jdk25-zgc-gen-sampled.jstat\" | gcwhy -").status, 2);
}

static void a_cut_exit_summary_still_ends_the_span(void **state)
{
    (void)state;
    expect_exact("cut -c 1-73", "jdk17-parallel-plateau.log", METRIC_span_s);
    expect_exact("cut -c 1-70", "jdk17-parallel-decorators-time.log", METRIC_span_s);
}

static void a_lost_line_widens_though_its_id_remains(void **state)
{
    (void)state;
    expect_held("sed '/GC(3) Pause.* Mark/d'", "jdk25-shenandoah-gen-basic.log", METRIC_pause_count);
    expect_held("sed '41s/ Threshold//'", "jdk21-shenandoah-plain.log", METRIC_metadata_gc_count);
    expect_held("sed '65s/81ms//'", "jdk11-serial-basic.log", METRIC_young_pause_total_ms);
    expect_held("sed '63,67d;68s/.*/[...]/'", "jdk25-serial-basic.log", METRIC_heap_after_gc_peak_bytes);
}

static void a_cut_record_does_not_swallow_the_next(void **state)
{
    (void)state;
    expect_held("sed '136s/ations.*//'", "jdk7-parallel-everything.log", METRIC_heap_after_gc_peak_bytes);
    expect_held("cut -c 1-126", "jdk8-cms-everything.log", METRIC_pause_count);
    expect_held("sed '274s/4.0M)]$//;293s/0.122.*//'", "jdk7-g1-everything.log", METRIC_pause_count);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_wrapped_at_spaces_or_in_decorators_are_joined),
        cmocka_unit_test(cut_and_elided_jstat_rows_are_read_or_widen),
        cmocka_unit_test(a_cut_exit_summary_still_ends_the_span),
        cmocka_unit_test(a_lost_line_widens_though_its_id_remains),
        cmocka_unit_test(a_cut_record_does_not_swallow_the_next),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

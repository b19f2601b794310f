/* Wrapped, cut, filtered and mixed lines give the clean figure, or bounds that hold it. */
#include "support/support.h"

/* A metric of a fixture after a shell filter. */
static struct estimate after(const char *filter, const char *fixture, enum metric_id id)
{
    struct outcome damaged = shell("%s < \"$FIXTURES/%s\"", filter, fixture);
    assert_int_equal(damaged.status, 0);
    assert_string_not_equal(damaged.out, file_contents(fixture_path(fixture)).ptr);
    return analyze_file(scratch_file("damaged", span_of(damaged.out)), NULL)->metrics[id];
}

static struct estimate clean(const char *fixture, enum metric_id id)
{
    return analyze_file(fixture_path(fixture), NULL)->metrics[id];
}

static void expect_exact(const char *filter, const char *fixture, enum metric_id id)
{
    struct estimate got = after(filter, fixture, id), want = clean(fixture, id);
    if (!(fabs(got.low - want.low) <= want.value / 1000 && fabs(got.high - want.high) <= want.value / 1000))
        fail_msg("%s < %s: %g to %g is not %g to %g", filter, fixture, got.low, got.high, want.low, want.high);
}

static void expect_held(const char *filter, const char *fixture, enum metric_id id)
{
    struct estimate got = after(filter, fixture, id);
    double want = clean(fixture, id).value;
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
    expect_exact("fold -w 103", "jdk8-parallel-healthy-long.log", METRIC_pause_count);
    expect_exact("sed 's/\"/\\\\u0022/g;s/>/\\\\u003e/g;s/.*/\"&\"/'", "jdk8-serial-startup-heap-at-gc.log",
                 METRIC_pause_count);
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

/* Keeps the first lines as they are, and sorts the rest by their uptime and then by their tags. */
#define MIX_AFTER(lines) "{ head -n " #lines "; LC_ALL=C sort -s -t '[' -k 2,2n -k 4; }"

static void lines_mixed_within_their_millisecond_are_put_in_order(void **state)
{
    (void)state;
    expect_exact(MIX_AFTER(130), "jdk21-g1-loader-churn-long.log", METRIC_concurrent_cycle_count);
    expect_exact(MIX_AFTER(0), "jdk21-shenandoah-plain.log", METRIC_metadata_pause_total_ms);
    expect_exact("LC_ALL=C sort -s -t '[' -k 3,3n -k 5", "jdk11-g1-safepoints.log", METRIC_other_stop_total_ms);
    expect_exact("sed '/GC(0) Garbage Collection.*M(/{h;d};/GC(1) Pause Mark Start/G'", "jdk21-zgc-stalls.log",
                 METRIC_concurrent_cycle_count);
    /* A cycle whose first line is cut still comes after the pause that opens it. */
    expect_held("{ sed '/GC(11) Concurrent Undo Cycle$/s/ Undo.*//' | " MIX_AFTER(0) "; }", "jdk21-g1-humongous.log",
                METRIC_concurrent_cycle_count);
    expect_exact("sed '/GC(0) Pause Young.*ms/{h;d};/GC(1) Pause Initial Mark$/G'", "jdk11-cms-loader-churn.log",
                 METRIC_pause_count);
    /* Each three rows are turned round, so that more times fall than rise. */
    expect_exact(
        "awk 'NR == 1 { print; next } { rows = $0 \"\\n\" rows } NR % 3 == 1 { printf \"%s\", rows; rows = \"\" }"
        " END { printf \"%s\", rows }'",
        "jdk17-parallel-healthy-long.jstat", METRIC_span_s);
    /* A row of a cycle's table comes after the start of the next cycle. */
    expect_exact("sed '/GC(0) Reclaimed/{h;d};/GC(1) Garbage Collection (Warmup)$/G'", "jdk21-zgc-stalls.log",
                 METRIC_allocated_bytes);
    expect_exact("sed '/GC(0) Garbage Collection (.*Threshold)$/{h;d};/GC(0) Pause Mark Start/G'",
                 "jdk21-zgc-startup.log", METRIC_metadata_pause_total_ms);
    expect_exact("sed '/GC(2) Pause Remark/{h;d};/GC(2) Pause Cleanup/G'", "jdk21-g1-plain.log",
                 METRIC_metaspace_threshold_bytes);
}

static void a_loss_widens_the_steady_figures_if_it_lies_across_their_start(void **state)
{
    (void)state;
    /* The last stamp before the mark is earlier than the end of the pause before it. */
    expect_held("sed '86,102d;103s/.*/[...]/'", "jdk8-g1-sampled.log", METRIC_steady_pause_time_pct);
    expect_held("cut -c 1-125", "jdk8-parallel-plateau.jstat", METRIC_steady_young_interval_s);
    expect_held("sed '20,44d;45s/.*/[...]/'", "jdk8-parallel-plateau.jstat", METRIC_steady_young_interval_s);
}

static void nothing_is_measured_across_a_loss(void **state)
{
    (void)state;
    expect_held("sed '/GC(3) /d'", "jdk17-serial-small-young.log", METRIC_large_object_bytes);
    expect_held("sed '/GC(1) PSYoungGen/d'", "jdk17-parallel-startup-equal-sizes.log", METRIC_copied_bytes);
    expect_held("sed '/GC([56]) PSYoungGen/d'", "jdk17-parallel-class-space-full.log", METRIC_allocated_bytes);
    expect_held("sed '11,12d;13s/.*/[...]/'", "jdk17-parallel-stdout-metaspace-oom.log",
                METRIC_allocation_rate_bytes_per_s);
    expect_held("sed '/GC(1) Pause Full/s/).*/)/'", "jdk17-serial-promotion-failure.log",
                METRIC_heap_after_gc_peak_bytes);
    expect_held("sed '/GC(9) Pause Young/d'", "jdk11-g1-safepoints.log", METRIC_other_stop_count);
    expect_held("awk '/^Heap after GC invocations=8/ { print \"[...]\"; gone = 0 } !gone; /^0.271: / { gone = 1 }'",
                "jdk8-parallel-regrow-heap-at-gc.log", METRIC_promoted_bytes);
}

static void a_line_that_is_cut_in_its_first_words_is_a_loss(void **state)
{
    (void)state;
    expect_held("sed '/^.0.299s/s/r: Metadata.*//'", "jdk21-shenandoah-startup.log", METRIC_metadata_gc_count);
    expect_held("sed 's/(1) O: Pause Mark End.*//'", "jdk21-zgc-gen-startup.log", METRIC_pause_count);
    expect_held("sed '/Concurrent Undo/s/ [0-9.]*ms//'", "jdk21-g1-humongous.log", METRIC_concurrent_cycle_count);
    expect_held("sed '/GC(3) Concurrent cleanup/d'", "jdk25-shenandoah-gen-basic.log", METRIC_young_gc_count);
    expect_held("sed 's/\\(0.091: .GC20\\).*/\\1/;s/0.0054350 s.*/0.0054/'", "jdk7-serial-everything.log",
                METRIC_pause_total_ms);
    expect_held("sed 's/\\(0.119: .GC20\\).*/\\1/'", "jdk7-cms-everything.log", METRIC_pause_p50_ms);
    expect_held("sed 's/\\(0.122: .\\)GC.*/\\1/;s/0.0024172 .*//'", "jdk8-parallel-everything.log", METRIC_pause_count);
    expect_held("sed 's/itted 133708K.*//'", "jdk8-parallel-regrow-heap-at-gc.log",
                METRIC_metaspace_committed_peak_bytes);
    expect_held("sed '12,$s/.$//'", "jdk17-parallel-modes.gcnew.jstat", METRIC_young_pause_total_ms);
    expect_held("sed 's/\\(0.122: .\\)GC.*/\\1/;s/ 32279K->23191K.*//'", "jdk8-parallel-everything.log",
                METRIC_pause_count);
    expect_held("sed '/GC(2) Concurrent cleanup (Young/d'", "jdk25-shenandoah-gen-basic.log", METRIC_young_gc_count);
    expect_held("sed '/GC(3) Pause Init Mark.*ms/d;/GC(3) Pause Final Mark/d'", "jdk25-shenandoah-gen-basic.log",
                METRIC_pause_count);
    expect_held("sed 's/0.122: .GC pause.*//;s/^, 0.003[24][25].0 secs.*/, 0.0/'", "jdk7-g1-everything.log",
                METRIC_pause_count);
    expect_held("sed 's/Old regions: 41->46/Old regions: 41->4/'", "jdk21-g1-decorators-none.log",
                METRIC_promoted_bytes);
    expect_held("sed 's/\\(0.231: .C\\)MS0.*/\\1/'", "jdk8-cms-concurrent-mode-failure.log",
                METRIC_promotion_rate_bytes_per_s);
    expect_held("sed '/GC(10) Humongous/s/0$//'", "jdk21-g1-humongous.log", METRIC_large_object_bytes);
    expect_held("sed 's/\\(0.0085710 secs. .Times\\).*/\\1/;s/0.116: .GC$/0.116/;/0.0033000 secs/s/secs. $//'",
                "jdk7-parallel-everything.log", METRIC_pause_count);
    expect_held("cut -c 1-74", "jdk7-g1-everything.log", METRIC_steady_young_time_pct);
    expect_held("sed '/GC cleanup/s/ [0-9]*M->.*//;/GC cleanup/,/GC pause/s/: .GC pause.*//'", "jdk7-g1-everything.log",
                METRIC_other_stop_count);
    expect_held("sed '/GC(3) Eden/s/(36)//'", "jdk21-g1-system-gc.log", METRIC_young_size_peak_bytes);
    assert_true(isnan(after("cut -c 1-114", "jdk17-parallel-modes.gcnew.jstat", METRIC_lifetime_young_gc_count).value));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(lines_wrapped_at_spaces_or_in_decorators_are_joined),
        cmocka_unit_test(cut_and_elided_jstat_rows_are_read_or_widen),
        cmocka_unit_test(a_cut_exit_summary_still_ends_the_span),
        cmocka_unit_test(a_lost_line_widens_though_its_id_remains),
        cmocka_unit_test(a_cut_record_does_not_swallow_the_next),
        cmocka_unit_test(lines_mixed_within_their_millisecond_are_put_in_order),
        cmocka_unit_test(a_loss_widens_the_steady_figures_if_it_lies_across_their_start),
        cmocka_unit_test(nothing_is_measured_across_a_loss),
        cmocka_unit_test(a_line_that_is_cut_in_its_first_words_is_a_loss),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

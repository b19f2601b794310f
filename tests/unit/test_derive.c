/* Steps, their totals and the live set, on short logs whose right figures follow by arithmetic. */
#include "derive/totals.h"
#include "support/timelines.h"

#define GC_COLUMNS "Timestamp S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT GCT\n"

static const struct estimate *metrics_of(const char *text, const char *flags)
{
    return analyze_file(scratch_file("input.log", span_of(text)), flags)->metrics;
}

static struct figures figures_between(const struct run *run, int from_s, int to_s)
{
    struct totals totals = totals_begin(run, from_s * NS_PER_S, to_s * NS_PER_S);
    struct step_cursor cursor =
        steps_between(run, run_first_event_from(run, from_s * NS_PER_S), run_first_event_from(run, to_s * NS_PER_S));
    for (struct heap_step step; step_next(&cursor, &step);)
        totals_add(&totals, &step);
    return totals_figures(&totals);
}

static const char *young(int at_s, int id, int before_mb, int after_mb)
{
    return formatted("[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) %dM->%dM(900M) 10.000ms\n", at_s, id,
                     before_mb, after_mb);
}

static const char *full(int at_s, int id, int before_mb, int after_mb, int ms)
{
    return formatted("[%d.000s][info][gc] GC(%d) Pause Full (Ergonomics) %dM->%dM(900M) %d.000ms\n", at_s, id,
                     before_mb, after_mb, ms);
}

static const char *const PARALLEL = "[0.001s][info][gc] Using Parallel\n";

static void a_loss_widens_only_the_stretch_that_it_lies_in(void **state)
{
    (void)state; /* GC(2) is missing. */
    const struct run *run =
        run_of_text(formatted("%s%s%s%s%s%s", PARALLEL, young(10, 0, 100, 10), young(20, 1, 110, 10),
                              young(40, 3, 110, 10), young(50, 4, 110, 10), young(60, 5, 110, 10)));
    struct figures early = figures_between(run, 0, 45), late = figures_between(run, 45, 61);
    assert_near(early.counts.full_gc_count.high, 1, 0);
    assert_near(early.pause_time_pct.high, 100, 0);
    assert_true(isinf(early.allocation_rate_bytes_per_s.high));
    assert_near(late.counts.full_gc_count.high, 0, 0);
    assert_near(late.counts.pause_max_ms.high, 10, 0);
    assert_near(late.allocation_rate_bytes_per_s.high, 10 * MB, 1);
}

static void a_long_pause_is_shared_among_the_stretches_that_it_spans(void **state)
{
    (void)state; /* From 15 s to 32 s. */
    const struct run *run =
        run_of_text(formatted("%s%s%s", PARALLEL, full(32, 0, 800, 10, 17000), young(50, 1, 110, 10)));
    assert_near(figures_between(run, 10, 20).pause_time_pct.value, 50, 1e-9);
    assert_near(figures_between(run, 20, 30).pause_time_pct.value, 100, 1e-9);
    assert_near(figures_between(run, 30, 40).pause_time_pct.value, 20, 1e-9);
    assert_near(figures_between(run, 30, 40).counts.pause_total_ms.value, 17000, 0);
}

static void a_log_of_safepoints_alone_counts_no_collections(void **state)
{
    (void)state;
    static const char *const lines[] = {
        "[0.047s][info][safepoint] Safepoint \"ParallelGCFailedAllocation\", Time since last: 31185583 ns, Reaching "
        "safepoint: 3285 ns, Cleanup: 29184 ns, At safepoint: 1226329 ns, Total: 1258798 ns\n",
        "[0.047s][info][safepoint] Total time for which application threads were stopped: 0.0012587 seconds, Stopping "
        "threads took: 0.0000032 seconds\n",
    };
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const struct estimate *got = metrics_of(lines[i], "-XX:+UseParallelGC");
        assert_true(isnan(got[METRIC_full_gc_count].value) && isnan(got[METRIC_pause_count].value));
        assert_true(isnan(got[METRIC_metadata_gc_count].value) && isnan(got[METRIC_explicit_gc_count].value));
    }
    assert_near(metrics_of(PARALLEL, NULL)[METRIC_full_gc_count].high, 0, 0);
}

static void the_exit_summary_of_jdk_8_adds_bytes_but_no_rate(void **state)
{
    (void)state;
    const struct estimate *got = analyze_file(fixture_path("jdk8-g1-startup.log"), NULL)->metrics;
    double timed_bytes = got[METRIC_allocation_rate_bytes_per_s].value * got[METRIC_span_s].value;
    /* The last line with a time leaves 4607K, and the summary shows 113151K. */
    assert_near(got[METRIC_allocated_bytes].value - timed_bytes, (113151 - 4607) * KB, MB);
}

static struct estimate live_set_after_full_gc(int full_gc_s, int later_mb)
{
    return metrics_of(formatted("%s%s%s%s", PARALLEL, full(full_gc_s, 0, 50, 20, 10), young(8000, 1, 300, later_mb),
                                young(9000, 2, 300, later_mb)),
                      NULL)[METRIC_live_set_bytes];
}

static void a_full_gc_of_start_up_counts_only_until_it_is_outgrown(void **state)
{
    (void)state;
    assert_near(live_set_after_full_gc(3, 30).value, 20 * MB, 0);
    assert_near(live_set_after_full_gc(3, 30).high, 31 * MB, 0);
    assert_true(isnan(live_set_after_full_gc(3, 60).value) && isnan(live_set_after_full_gc(300, 60).value));
    assert_near(live_set_after_full_gc(3, 60).high, 61 * MB, 0);
    assert_near(live_set_after_full_gc(1200, 60).value, 20 * MB, 0);
    assert_true(estimate_is_exact(live_set_after_full_gc(7000, 60)));
}

static void a_lone_reading_of_a_changing_size_has_bounds(void **state)
{
    (void)state;
    struct estimate got = metrics_of(formatted("%s%s%s", PARALLEL, full(400, 0, 90, 20, 10), full(1000, 1, 90, 30, 10)),
                                     NULL)[METRIC_live_set_bytes];
    assert_near(got.low, 20 * MB, 0);
    assert_near(got.high, 30 * MB, 0);
}

static void many_early_full_gcs_do_not_outvote_the_later_time(void **state)
{
    (void)state;
    const char *log = PARALLEL;
    for (int i = 0; i < 9; i++)
        log = formatted("%s%s", log, full(i + 1, i, 50, 5, 10));
    log = formatted("%s%s", log, full(5000, 9, 800, 400, 10));
    assert_near(metrics_of(log, NULL)[METRIC_live_set_bytes].value, 400 * MB, 0);
}

/* The workload keeps 12M and a ring of 10M, and the JVM about 1M. A cycle that begins as it loads them finds less. */
static void the_bounds_of_a_cycle_hold_what_the_workload_kept(void **state)
{
    (void)state;
    static const char *const patterns[] = { "*-g1-basic.log", "*-cms-basic.log", "*-shenandoah-basic.log" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        double highest_low_bytes = 0;
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++) {
            const struct run *run = load_run(fixture_path(*name), NULL);
            struct heap_step step;
            for (struct step_cursor cursor = steps_of_window(run); step_next(&cursor, &step);) {
                if (step.live.low > 24.5 * MB && step.live.low < step.live.high)
                    fail_msg("%s: at least %g bytes are said to be live", *name, step.live.low);
                highest_low_bytes = fmax(highest_low_bytes, step.live.low < step.live.high ? step.live.low : 0);
            }
        }
        assert_true(i == 2 || highest_low_bytes > 11 * MB);
    }
}

static void a_cms_sweep_shows_without_its_concurrent_phases(void **state)
{
    (void)state; /* Old holds 5000K, then 3000K while the sweep runs, and then 2000K. */
    const char *log = "1.000: [GC [1 CMS-initial-mark: 5000K(9000K)] 5100K(10000K), 0.0010000 secs]\n";
    static const int old_kb[] = { 5000, 3000, 2000, 2000, 2000 };
    for (size_t i = 0; i < COUNT_OF(old_kb); i++)
        log = formatted("%s%zu.000: [GC %zu.000: [ParNew: 900K->100K(1000K), 0.0010000 secs] %dK->%dK(10000K), "
                        "0.0010000 secs]\n",
                        log, i + 2, i + 2, old_kb[i] + 900, old_kb[i] + 100);
    const struct estimate *got = metrics_of(log, NULL);
    assert_near(got[METRIC_live_set_bytes].high, 2100 * KB, 0);
    assert_near(got[METRIC_old_live_bytes].high, 2000 * KB, 0);
    assert_near(got[METRIC_live_set_bytes].low, 1800 * KB, 150 * KB);
}

/* Two rows of JDK 8, in the second of which FGC has risen by one. */
static const struct estimate *after_fgc(const char *survivor_eden_old, int young_gcs, const char *flags)
{
    return metrics_of(formatted(GC_COLUMNS "10.0 512.0 512.0 0.0 100.0 4096.0 2000.0 9000.0 8950.0 4864.0 4000.0 512.0 "
                                           "400.0 5 0.050 1 0.010 0.060\n11.0 512.0 512.0 0.0 %s 4864.0 4000.0 512.0 "
                                           "400.0 %d 0.050 2 0.040 0.090\n",
                                survivor_eden_old, 5 + young_gcs),
                      flags);
}

static void fgc_of_jdk_8_is_a_full_gc_only_where_the_sizes_prove_it(void **state)
{
    (void)state;
    static const struct {
        const char *sizes;
        int young_gcs;
        double sure_count;
    } cases[] = {
        { "100.0 4096.0 3000.0 9000.0 8600.0", 0, 0 }, /* as after a remark, with the sweep under way */
        { "120.0 4096.0 1000.0 9000.0 8990.0", 1, 0 }, { "0.0 4096.0 3000.0 9000.0 5000.0", 1, 1 },
        { "100.0 4096.0 1000.0 9000.0 8000.0", 0, 1 }, { "100.0 4096.0 4096.0 9000.0 8990.0", 0, 1 },
        { "100.0 4096.0 4096.0 9000.0 8000.0", 0, 0 }, { "100.0 4096.0 3000.0 9000.0 8990.0", 0, 0 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct estimate *got = after_fgc(cases[i].sizes, cases[i].young_gcs, "-XX:+UseConcMarkSweepGC");
        assert_near(got[METRIC_full_gc_count].low, cases[i].sure_count, 0);
        assert_near(got[METRIC_full_gc_count].high, 1, 0);
        assert_true(got[METRIC_heap_full_gc_count].low <= cases[i].sure_count);
    }
    assert_near(after_fgc(cases[0].sizes, 0, "-XX:+UseParallelGC")[METRIC_full_gc_count].low, 1, 0);
}

static void eden_is_live_only_where_old_overflowed(void **state)
{
    (void)state;
    const char *flags = "-XX:+UseParallelGC";
    assert_near(after_fgc("0.0 4096.0 3000.0 9000.0 8500.0", 0, flags)[METRIC_live_set_bytes].high, 8500 * KB, 0);
    assert_near(after_fgc("0.0 4096.0 3000.0 9000.0 8990.0", 0, flags)[METRIC_live_set_bytes].high, 11990 * KB, 0);
}

static void young_gcs_of_g1_stand_for_full_edens_only_while_eden_keeps_its_size(void **state)
{
    (void)state;
    static const int capacities_kb[] = { 10400, 13000 };
    for (size_t i = 0; i < COUNT_OF(capacities_kb); i++) {
        const char *dump =
            formatted("Timestamp S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT CGC CGCT GCT\n"
                      "10.0 0.0 1024.0 0.0 1024.0 10000.0 0.0 9000.0 500.0 4864.0 4000.0 512.0 400.0 5 "
                      "0.050 0 0.000 2 0.001 0.051\n"
                      "11.0 0.0 1024.0 0.0 1024.0 %d.0 0.0 9000.0 500.0 4864.0 4000.0 512.0 400.0 6 "
                      "0.060 0 0.000 2 0.001 0.061\n",
                      capacities_kb[i]);
        double bytes = metrics_of(dump, "-XX:+UseG1GC")[METRIC_allocated_bytes].value;
        assert_true(i == 0 ? bytes == 10000 * KB : isnan(bytes));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loss_widens_only_the_stretch_that_it_lies_in),
        cmocka_unit_test(a_long_pause_is_shared_among_the_stretches_that_it_spans),
        cmocka_unit_test(a_log_of_safepoints_alone_counts_no_collections),
        cmocka_unit_test(the_exit_summary_of_jdk_8_adds_bytes_but_no_rate),
        cmocka_unit_test(a_full_gc_of_start_up_counts_only_until_it_is_outgrown),
        cmocka_unit_test(a_lone_reading_of_a_changing_size_has_bounds),
        cmocka_unit_test(many_early_full_gcs_do_not_outvote_the_later_time),
        cmocka_unit_test(the_bounds_of_a_cycle_hold_what_the_workload_kept),
        cmocka_unit_test(a_cms_sweep_shows_without_its_concurrent_phases),
        cmocka_unit_test(fgc_of_jdk_8_is_a_full_gc_only_where_the_sizes_prove_it),
        cmocka_unit_test(eden_is_live_only_where_old_overflowed),
        cmocka_unit_test(young_gcs_of_g1_stand_for_full_edens_only_while_eden_keeps_its_size),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

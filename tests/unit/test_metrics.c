/* The arithmetic of metrics, on made-up timelines. */
#include "metrics/trend.h"
#include "support/support.h"
#include "timeline/window.h"

#define VALUE(name) (bench->values[METRIC_##name])
#define NUMBER(name) (VALUE(name).value)

struct bench {
    struct names *names;
    struct run *run;
    struct estimate *values;
};

static int set_up(void **state)
{
    struct bench *bench = *state = alloc_zeroed(1, sizeof *bench);
    bench->names = names_new();
    bench->run = run_new(bench->names);
    bench->run->jvm =
        (struct jvm_facts){ .version = 17, .min_version = 17, .max_version = 17, .collector = COLLECTOR_PARALLEL };
    bench->run->clock = RUN_CLOCK_UPTIME;
    return 0;
}

static int tear_down(void **state)
{
    struct bench *bench = *state;
    free(bench->values);
    run_free(bench->run);
    names_free(bench->names);
    free(bench);
    return 0;
}

static struct event *add(struct bench *bench, enum event_kind kind, int64_t end_s, int64_t duration_ms,
                         const struct detail *detail)
{
    bench->run->last_ns = end_s * NS_PER_S;
    struct event event = { .kind = (uint8_t)kind, .end_ns = end_s * NS_PER_S, .duration_ns = duration_ms * NS_PER_MS };
    return run_add_event(bench->run, &event, detail);
}

/* Pauses of 1 to 100 ms, one a second, in a scrambled order. */
static void add_hundred_pauses(struct bench *bench)
{
    for (int i = 1; i <= 100; i++)
        add(bench, EVENT_YOUNG, i, i * 37 % 101, NULL);
}

static void add_row(struct bench *bench, int64_t at_s, int young, int full, int concurrent)
{
    struct detail detail = { .counters = { .young_count = amount_of(young),
                                           .young_ms = amount_of(young * INT64_C(10)),
                                           .full_count = amount_of(full),
                                           .full_ms = amount_of(full * INT64_C(100)),
                                           .concurrent_count = amount_of(concurrent),
                                           .concurrent_ms = amount_of(concurrent) } };
    add(bench, EVENT_SAMPLE, at_s, 0, &detail)->flags = EVENT_COUNTERS;
    bench->run->has_counters = true;
}

static void measure_range(struct bench *bench, struct time_range range)
{
    struct error err = { 0 };
    struct replay replay = { 0 };
    const struct jvm_facts *jvm = &bench->run->jvm;
    bench->run->traits = traits_of((struct jvm_kind){ jvm->collector, false, jvm->version, LATEST_UPDATE });
    shows_settle(bench->run, true);
    assert_true(window_select(bench->run, &range, &err));
    replay_run(bench->run, &replay);
    free(bench->values);
    struct trouble trouble;
    trouble_find(&replay, &trouble);
    bench->values = metrics_finish(metrics_begin(bench->run, &(struct deployment){ NAN, NAN }), &replay, &trouble);
    trouble_free(&trouble);
    replay_free(&replay);
}

static void measure(struct bench *bench)
{
    measure_range(bench, (struct time_range){ 0 });
}

static void percentiles_are_by_nearest_rank(void **state)
{
    struct bench *bench = *state;
    add_hundred_pauses(bench);
    add(bench, EVENT_CYCLE, 100, 5000, NULL);
    add(bench, EVENT_STALL, 100, 700, NULL);
    measure(bench);
    assert_near(NUMBER(pause_count), 100, 0);
    assert_near(NUMBER(pause_total_ms), 5050, 0);
    assert_near(NUMBER(pause_p50_ms), 50, 0);
    assert_near(NUMBER(pause_p99_ms), 99, 0);
    assert_near(NUMBER(pause_p999_ms), 100, 0);
    assert_near(NUMBER(throughput_pct), 94.95, 1e-9);
    assert_near(NUMBER(stall_total_ms), 700, 0);
    assert_near(VALUE(pause_total_ms).high, 5050, 0);
}

static void only_the_window_is_measured(void **state)
{
    struct bench *bench = *state;
    add(bench, EVENT_FULL, 5, 900, NULL);
    add(bench, EVENT_YOUNG, 15, 100, NULL);
    add(bench, EVENT_YOUNG, 30, 300, NULL);
    measure_range(bench, (struct time_range){ .from = { .kind = LIMIT_UPTIME, .uptime_ns = 10 * NS_PER_S } });
    assert_near(NUMBER(full_gc_count), 0, 0);
    assert_near(NUMBER(pause_max_ms), 300, 0);
    assert_near(NUMBER(throughput_pct), 98, 1e-9);
}

static void lost_pauses_give_bounds_that_hold_the_truth(void **state)
{
    struct bench *bench = *state;
    add_hundred_pauses(bench);
    for (int i = 0; i < 4; i++)
        run_add_loss(bench->run, (struct loss){ NS_PER_S, 2 * NS_PER_S, 1, LOSS_PAUSE });
    run_add_loss(bench->run, (struct loss){ 5 * NS_PER_S, 6 * NS_PER_S, 6, LOSS_DROPPED });
    measure(bench);
    assert_near(NUMBER(pause_count), 100, 0);
    assert_near(VALUE(pause_count).high, 110, 0);
    assert_true(isinf(VALUE(pause_total_ms).high) && isinf(VALUE(pause_max_ms).high) &&
                isinf(VALUE(pause_p99_ms).high));
    /* Rank 55 of 110 is the 45th seen if all ten were short, and the 55th if all were long. */
    assert_near(VALUE(pause_p50_ms).low, 45, 0);
    assert_near(VALUE(pause_p50_ms).high, 55, 0);
    assert_near(VALUE(throughput_pct).low, 0, 0);
    assert_near(VALUE(throughput_pct).high, 94.95, 1e-9);
}

static void a_gap_widens_totals_but_not_throughput(void **state)
{
    struct bench *bench = *state;
    add(bench, EVENT_YOUNG, 10, 100, NULL);
    add(bench, EVENT_MARKER, 90, 80000, NULL)->name = MARKER_GAP;
    add(bench, EVENT_YOUNG, 100, 300, NULL);
    bench->run->losses = (struct losses){ .gaps = 1, .gap_ns = 80 * NS_PER_S };
    run_add_loss(bench->run, (struct loss){ 10 * NS_PER_S, 100 * NS_PER_S, 7, LOSS_IDS_IN_GAP });
    measure(bench);
    assert_near(VALUE(pause_count).high, 9, 0);
    assert_true(isinf(VALUE(pause_total_ms).high));
    assert_near(VALUE(throughput_pct).low, 98, 1e-9);
}

static void jstat_gives_last_minus_first_and_totals_apart(void **state)
{
    struct bench *bench = *state;
    bench->run->jvm.collector = COLLECTOR_G1;
    bench->run->first_ns = 100 * NS_PER_S;
    add_row(bench, 100, 50, 2, 8);
    add_row(bench, 110, 60, 3, 12);
    measure(bench);
    assert_near(NUMBER(young_gc_count), 10, 0);
    assert_near(NUMBER(full_gc_count), 1, 0);
    assert_near(NUMBER(pause_count), 15, 0);
    assert_near(NUMBER(pause_total_ms), 204, 0);
    assert_near(NUMBER(throughput_pct), 97.96, 1e-9);
    assert_near(NUMBER(lifetime_full_gc_count), 3, 0);
    assert_true(isnan(NUMBER(pause_p50_ms)));
}

static void one_jstat_row_has_only_totals(void **state)
{
    struct bench *bench = *state;
    add_row(bench, 100, 50, 2, -1);
    measure(bench);
    assert_true(isnan(NUMBER(full_gc_count)) && isnan(NUMBER(throughput_pct)));
    assert_near(NUMBER(lifetime_pause_total_ms), 700, 0);
}

static void fgc_of_an_unknown_collector_on_jdk_8_may_be_cms_marking(void **state)
{
    struct bench *bench = *state;
    bench->run->jvm = (struct jvm_facts){ .version = 8, .min_version = 8, .max_version = 8 };
    add_row(bench, 1, 0, 0, -1);
    add_row(bench, 2, 5, 4, -1);
    measure(bench);
    assert_near(VALUE(full_gc_count).low, 0, 0);
    assert_near(VALUE(full_gc_count).high, 4, 0);
}

static void start_up_is_left_out_of_steady_figures(void **state)
{
    struct bench *bench = *state;
    add(bench, EVENT_YOUNG, 30, 20000, NULL);
    for (int at_s = 70; at_s <= 660; at_s += 10)
        add(bench, EVENT_YOUNG, at_s, 100, NULL);
    measure(bench);
    assert_near(NUMBER(steady_span_s), 600, 0);
    assert_near(NUMBER(steady_pause_time_pct), 1, 1e-9);
    assert_near(NUMBER(steady_young_interval_s), 10, 1e-9);
}

static void cpu_times_tell_kernel_time_from_waiting(void **state)
{
    struct bench *bench = *state;
    const int user_sys_real[][3] = { { 400, 10, 210 }, { 50, 300, 200 }, { 100, 0, 400 }, { 0, 0, 9 } };
    for (size_t i = 0; i < COUNT_OF(user_sys_real); i++) {
        struct detail detail = { .collection = { .user_ms = amount_of(user_sys_real[i][0]),
                                                 .sys_ms = amount_of(user_sys_real[i][1]) } };
        add(bench, EVENT_YOUNG, (int64_t)i + 1, user_sys_real[i][2], &detail);
    }
    measure(bench);
    assert_near(NUMBER(pause_cpu_ms), 860, 0);
    assert_near(NUMBER(kernel_heavy_pause_total_ms), 200, 0);
    assert_near(NUMBER(starved_pause_total_ms), 400, 0);
    assert_true(isnan(NUMBER(reference_heavy_pause_count)));
}

static struct event *add_sized(struct bench *bench, enum event_kind kind, int64_t end_s, int64_t before_mb,
                               int64_t after_mb)
{
    struct event *event = add(bench, kind, end_s, 100, NULL);
    event->heap_before_kb = amount_of(before_mb * KB);
    event->heap_after_kb = amount_of(after_mb * KB);
    event->heap_capacity_kb = amount_of(1000 * KB);
    return event;
}

static void only_full_gcs_that_free_next_to_nothing_are_futile(void **state)
{
    struct bench *bench = *state;
    const int64_t after_mb[] = { 970, 970, 970, 910, 970, 970 };
    bench->run->jvm.collector = COLLECTOR_G1;
    bench->run->jvm.heap_max_kb = amount_of(1000 * KB);
    for (size_t i = 0; i < COUNT_OF(after_mb); i++)
        add_sized(bench, EVENT_FULL, (int64_t)i + 1, 1000, after_mb[i])->cause = CAUSE_G1_COMPACTION;
    measure(bench);
    assert_near(NUMBER(futile_full_gc_streak_count), 3, 0);
}

/* Returns the streak among five cycles of G1 in a heap of 1000M. */
static double futile_cycles(struct bench *bench, int64_t freed_mb, int young_gcs_between)
{
    int64_t at_s = 0;
    bench->run->jvm.collector = COLLECTOR_G1;
    bench->run->events.count = 0;
    for (int cycle = 0; cycle < 5; cycle++) {
        for (int i = 0; i < young_gcs_between; i++)
            add_sized(bench, EVENT_YOUNG, ++at_s, 700, 600);
        add(bench, EVENT_CYCLE_START, ++at_s, 0, NULL);
        add_sized(bench, EVENT_CLEANUP, ++at_s, 650, 650 - freed_mb);
        add(bench, EVENT_CYCLE, ++at_s, 2000, NULL);
    }
    measure(bench);
    return NUMBER(futile_cycle_streak_count);
}

static void cycles_are_futile_if_they_follow_closely_and_free_little(void **state)
{
    assert_near(futile_cycles(*state, 10, 3), 4, 0);
    assert_near(futile_cycles(*state, 40, 3), 0, 0);
    assert_near(futile_cycles(*state, 10, 5), 0, 0);
}

static void an_eden_under_a_tenth_of_the_heap_is_small(void **state)
{
    struct bench *bench = *state;
    const int64_t eden_mb[] = { 60, 150, 150, 400 };
    bench->run->jvm.collector = COLLECTOR_G1;
    for (size_t i = 0; i < COUNT_OF(eden_mb); i++)
        run_edit_detail(bench->run, add_sized(bench, EVENT_YOUNG, (int64_t)i + 1, 500, 100))->eden.capacity_after_kb =
            amount_of(eden_mb[i] * KB);
    measure(bench);
    assert_near(NUMBER(small_eden_pct), 25, 0);
}

static void hourly_explicit_gcs_are_regular(void **state)
{
    struct bench *bench = *state;
    const int at_s[] = { 10, 3611, 7212, 10813, 11000 };
    for (size_t i = 0; i < COUNT_OF(at_s); i++)
        add(bench, EVENT_FULL, at_s[i], 1000, NULL)->cause = CAUSE_SYSTEM_GC;
    measure(bench);
    assert_near(NUMBER(explicit_full_gc_count), 5, 0);
    assert_near(NUMBER(explicit_gc_interval_s), 3601, 0);
    assert_near(NUMBER(explicit_gc_regular_pct), 75, 0);
}

static void safepoints_are_not_added_to_pauses(void **state)
{
    struct bench *bench = *state;
    uint16_t dump = names_intern(bench->names, span_of("ThreadDump"));
    add(bench, EVENT_YOUNG, 10, 20, NULL);
    *array_push(&bench->run->safepoints) =
        (struct safepoint){ 5 * NS_PER_S, amount_of(300000), amount_of(250000), dump, false };
    *array_push(&bench->run->safepoints) =
        (struct safepoint){ 10 * NS_PER_S, amount_of(21000), amount_of(100), NAME_NONE, true };
    measure(bench);
    assert_near(NUMBER(pause_total_ms), 20, 0);
    assert_near(NUMBER(other_stop_total_ms), 300, 0);
    assert_near(NUMBER(slow_safepoint_total_ms), 250, 0);
    assert_string_equal(VALUE(other_stop_operation).text, "ThreadDump");
}

/* A point a second for 1200 s. */
static struct trend_summary trend_of(double (*megabytes)(int at_s), double ceiling_bytes)
{
    struct trend trend;
    trend_begin(&trend, 0, 1200 * NS_PER_S, ceiling_bytes);
    for (int at_s = 0; at_s <= 1200; at_s++)
        trend_add(&trend, at_s * NS_PER_S, megabytes(at_s) * MB);
    return trend_summarize(&trend);
}

static double leak_under_garbage(int at_s)
{
    return 100 + at_s / 10.0 + at_s % 20 * 5;
}

static double cache_that_fills(int at_s)
{
    return 500 - 400 * exp(-at_s / 200.0);
}

static double one_step(int at_s)
{
    return at_s < 900 ? 100 : 300;
}

static double slow_sawtooth(int at_s)
{
    return 100 + at_s % 450;
}

static double quick_overload(int at_s)
{
    return fmin(100 + at_s * 10, 1000);
}

static void only_an_even_rise_is_steady(void **state)
{
    (void)state;
    struct trend_summary leak = trend_of(leak_under_garbage, NAN);
    assert_near(leak.steadiness_pct, 100, 1);
    assert_near(leak.rate_bytes_per_s.value, 0.1 * MB, 0.001 * MB);
    assert_true(trend_of(cache_that_fills, NAN).steadiness_pct < 10);
    assert_near(trend_of(one_step, NAN).steadiness_pct, 0, 0);
    assert_near(trend_of(slow_sawtooth, NAN).steadiness_pct, 0, 0);
}

static void time_at_the_ceiling_does_not_lengthen_a_rise(void **state)
{
    (void)state;
    assert_near(trend_of(quick_overload, 1000 * MB).span_s, 85, 0);
}

static void every_name_is_unique_and_ends_in_its_unit(void **state)
{
    (void)state;
    static const char *const endings[] = {
        [UNIT_COUNT] = "_count",
        [UNIT_MS] = "_ms",
        [UNIT_S] = "_s",
        [UNIT_BYTES] = "_bytes",
        [UNIT_BYTES_PER_S] = "_bytes_per_s",
        [UNIT_PCT] = "_pct",
        [UNIT_RATIO] = "_ratio",
        [UNIT_BOOL] = "",
        [UNIT_TEXT] = "",
    };
    for (size_t i = 0, found; i < metric_count(); i++) {
        struct span name = span_of(metric_at(i)->name);
        assert_true(metric_find(name, &found) && found == i);
        if (!span_ends_with(name, endings[metric_at(i)->unit]))
            fail_msg("%s does not end in its unit", name.ptr);
    }
}

#define ON_BENCH(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_BENCH(percentiles_are_by_nearest_rank),
        ON_BENCH(only_the_window_is_measured),
        ON_BENCH(lost_pauses_give_bounds_that_hold_the_truth),
        ON_BENCH(a_gap_widens_totals_but_not_throughput),
        ON_BENCH(jstat_gives_last_minus_first_and_totals_apart),
        ON_BENCH(one_jstat_row_has_only_totals),
        ON_BENCH(fgc_of_an_unknown_collector_on_jdk_8_may_be_cms_marking),
        ON_BENCH(start_up_is_left_out_of_steady_figures),
        ON_BENCH(cpu_times_tell_kernel_time_from_waiting),
        ON_BENCH(only_full_gcs_that_free_next_to_nothing_are_futile),
        ON_BENCH(cycles_are_futile_if_they_follow_closely_and_free_little),
        ON_BENCH(an_eden_under_a_tenth_of_the_heap_is_small),
        ON_BENCH(hourly_explicit_gcs_are_regular),
        ON_BENCH(safepoints_are_not_added_to_pauses),
        cmocka_unit_test(only_an_even_rise_is_steady),
        cmocka_unit_test(time_at_the_ceiling_does_not_lengthen_a_rise),
        cmocka_unit_test(every_name_is_unique_and_ends_in_its_unit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

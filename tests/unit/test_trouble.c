/* Incidents, causes, leaks and jumps, on made logs whose right figures follow by arithmetic. */
#include "base/text.h"
#include "support/support.h"

#define NUMBER(analysis, name) ((analysis)->metrics[METRIC_##name].value)

struct made_log {
    struct text text;
    int next_id;
};

static void add(struct made_log *log, double end_s, const char *what, double before_mb, double after_mb, double ms)
{
    if (log->text.len == 0)
        text_addf(&log->text, "[0.001s][info][gc] Using Parallel\n");
    text_addf(&log->text, "[%.3fs][info][gc] GC(%d) Pause %s %.0fM->%.0fM(1000M) %.3fms\n", end_s, log->next_id++, what,
              before_mb, after_mb, ms);
}

/* A young GC of 10 ms every 10 s. */
static void add_calm(struct made_log *log, int from_s, int to_s)
{
    for (int at_s = from_s + 10; at_s <= to_s; at_s += 10)
        add(log, at_s, "Young (Allocation Failure)", 300, 100, 10);
}

static void add_request(struct made_log *log, double end_s, double seconds)
{
    add(log, end_s, "Full (System.gc())", 300, 100, seconds * 1000);
}

static const struct analysis *analyze(struct made_log *log, const char *flags)
{
    const char *path = scratch_file("made.log", span_of(text_string(&log->text)));
    text_free(&log->text);
    return analyze_file(path, flags);
}

static void an_hour_of_trouble_stands_out_of_a_calm_day(void **state)
{
    (void)state;
    struct made_log log = { 0 };
    add_calm(&log, 0, 40000);
    add(&log, 40010, "Young (Allocation Failure)", 300, 50, 10);
    add_calm(&log, 40010, 49000);
    add(&log, 49010, "Young (Allocation Failure)", 300, 90, 10);
    add_calm(&log, 49010, 50000);
    for (int at_s = 50010; at_s <= 53600; at_s += 10)
        add(&log, at_s, "Full (System.gc())", 900, 800, 7500);
    add_calm(&log, 53600, 86400);
    const struct analysis *got = analyze(&log, NULL);
    const struct incident *incident = got->trouble.worst;
    assert_int_equal(got->trouble.incidents.count, 1);
    assert_near(NUMBER(got, worst_incident_at_s), 50002.5, 1e-6);
    assert_near(NUMBER(got, incident_total_s), 3597.5, 1e-6);
    assert_near(incident->lost_ms, 360 * 7500, 1e-3);
    assert_near(incident->before.kept_bytes, 90 * MB, 0);
    assert_near(incident->before.allocation_bytes_per_s, 20 * MB, 0.01 * MB);
    assert_near(incident->during.kept_bytes, 800 * MB, 0);
    assert_near(NUMBER(got, worst_window_pause_pct), 75, 1e-6);
    assert_string_equal(got->metrics[METRIC_worst_incident_cause].text, "explicit");
    assert_string_equal(got->metrics[METRIC_worst_window_cause].text, "explicit");
}

/* Requests of one length at an even pace, in a calm log. */
static double incidents_of(int count, int every_s, double seconds)
{
    struct made_log log = { 0 };
    add_calm(&log, 0, 1000);
    for (int i = 1; i <= count; i++)
        add_request(&log, 1000 + i * every_s, seconds);
    add_calm(&log, 1000 + count * every_s, 2000 + count * every_s);
    return NUMBER(analyze(&log, NULL), incident_count);
}

static void an_incident_takes_ten_seconds_and_well_over_a_tenth_of_the_time(void **state)
{
    (void)state;
    assert_near(incidents_of(1, 60, 12), 1, 0);
    assert_near(incidents_of(1, 60, 8), 0, 0);
    assert_near(incidents_of(100, 10, 0.8), 0, 0);
    assert_near(incidents_of(100, 10, 1.3), 1, 0);
    assert_near(incidents_of(10, 10, 1.2), 0, 0);
    assert_near(incidents_of(3, 240, 12), 1, 0);
    assert_near(incidents_of(3, 400, 12), 3, 0);
    assert_near(incidents_of(4, 20, 4), 1, 0);
    assert_near(incidents_of(2, 700, 100), 2, 0);
}

static void the_worst_window_takes_only_the_part_of_a_pause_inside_it(void **state)
{
    (void)state; /* From 1000 s to 1100 s, and from 1330 s to 1350 s. */
    struct made_log log = { 0 };
    add_request(&log, 1100, 100);
    add_request(&log, 1350, 20);
    add_request(&log, 1380, 1);
    assert_near(NUMBER(analyze(&log, NULL), worst_window_pause_pct), 100.0 / 3, 1e-6);
}

static void causes_account_for_all_pause_time(void **state)
{
    (void)state;
    static const char *const patterns[] = { "*-basic.log", "*-startup.log", "*-sampled.jstat" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++) {
            const struct analysis *got = analyze_file(fixture_path(*name), NULL);
            double ms = 0;
            for (enum pause_cause cause = 0; cause < PAUSE_CAUSE_COUNT; cause++)
                ms += cause != PAUSE_FOR_STALL ? got->trouble.causes.ms[cause] : 0;
            if (fabs(ms - NUMBER(got, pause_total_ms)) > 0.001)
                fail_msg("%s: the causes have %g ms of %g", *name, ms, NUMBER(got, pause_total_ms));
        }
    }
    const struct analysis *startup = analyze_file(fixture_path("jdk17-parallel-startup.log"), NULL);
    assert_near(startup->trouble.causes.ms[PAUSE_FOR_METASPACE], NUMBER(startup, metadata_pause_total_ms), 0.001);
}

static void time_without_cpu_goes_to_the_host(void **state)
{
    (void)state;
    const char *line = "5.000: [Full GC (System.gc())  300K->100K(1000K), 4.0000000 secs] "
                       "[Times: user=1.00 sys=0.00, real=4.00 secs]\n";
    const struct pause_causes *causes = &analyze_file(scratch_file("host.log", span_of(line)), NULL)->trouble.causes;
    assert_near(causes->ms[PAUSE_FOR_HOST], 3000, 1e-6);
    assert_near(causes->ms[PAUSE_FOR_EXPLICIT], 1000, 1e-6);
}

static void stalls_that_overlap_are_lost_once(void **state)
{
    (void)state;
    const char *log = "[0.001s][info][gc] Using The Z Garbage Collector\n"
                      "[100.000s][info][gc] Allocation Stall (one) 20000.000ms\n"
                      "[101.000s][info][gc] Allocation Stall (two) 20000.000ms\n";
    const struct analysis *got = analyze_file(scratch_file("stalls.log", span_of(log)), NULL);
    assert_near(got->trouble.causes.ms[PAUSE_FOR_STALL], 21000, 1e-6);
    assert_near(NUMBER(got, incident_lost_ms), 21000, 1e-6);
}

/* A Full GC a minute, in an old generation of 1000M. It finds 20M of garbage, and more by `load_mb` each minute. */
static const struct analysis *under_load(int minutes, double (*live_mb)(int minute), double load_mb)
{
    struct made_log log = { 0 };
    for (int minute = 1; minute <= minutes; minute++)
        add(&log, minute * 60, "Full (System.gc())", fmax(live_mb(minute), live_mb(minute - 1)) + 20 + load_mb * minute,
            live_mb(minute), 100);
    return analyze(&log, "-Xmx1100m -Xmn100m");
}

static const struct analysis *with_live_set(int minutes, double (*live_mb)(int minute))
{
    return under_load(minutes, live_mb, 0);
}

static double late_leak(int minute)
{
    return 100 + 5 * fmax(minute - 500, 0);
}

static double leak_then_shutdown(int minute)
{
    return minute < 600 ? 100 + minute : 20;
}

static double slow_leak(int minute)
{
    return 100 + minute / 60.0;
}

static double daily_load(int minute)
{
    return 100 + minute % 1440 / 2.0;
}

static double morning(int minute)
{
    return 100 + minute / 2.0;
}

static double jump(int minute)
{
    return 200 + 200 * fmin(fmax(minute - 100, 0), 3);
}

static double slow_climb(int minute)
{
    return 200 + 20 * fmin(fmax(minute - 100, 0), 30);
}

static double small_step(int minute)
{
    return minute < 100 ? 500 : 800;
}

static double cache_that_fills(int minute)
{
    return 800 - 700 * exp(-minute / 70.0);
}

static double cache_that_fills_late(int minute)
{
    return 800 - 700 * exp(-fmax(minute - 200, 0) / 20);
}

static double loading(int minute)
{
    return minute < 6 ? 200 : 800;
}

static void a_late_leak_has_its_own_rate_and_a_time_of_death(void **state)
{
    (void)state; /* 600M at the end, so 400M are left at 5M a minute. */
    const struct analysis *got = with_live_set(600, late_leak);
    struct estimate left_s = got->metrics[METRIC_heap_full_in_s];
    assert_int_equal(advice_finding(&got->advice, "heap-leak")->severity, SEVERITY_CRITICAL);
    assert_near(left_s.value, 80 * 60, 120);
    assert_true(left_s.low < 60 * 60 && left_s.low > 40 * 60 && left_s.high >= 80 * 60);
    assert_near(NUMBER(got, heap_trend_start_at_s), 500 * 60, 600);
}

static void leaks_are_told_from_loads(void **state)
{
    (void)state;
    assert_non_null(advice_finding(&with_live_set(600, leak_then_shutdown)->advice, "heap-leak"));
    assert_int_equal(advice_finding(&with_live_set(3000, slow_leak)->advice, "heap-leak")->severity, SEVERITY_WARNING);
    assert_null(advice_finding(&with_live_set(4300, daily_load)->advice, "heap-leak"));
    assert_non_null(advice_finding(&with_live_set(450, morning)->advice, "heap-leak"));
    assert_true(isnan(NUMBER(with_live_set(300, cache_that_fills), heap_full_in_s)));
    assert_true(isnan(NUMBER(with_live_set(300, cache_that_fills_late), heap_full_in_s)));
    const struct analysis *rising = under_load(450, morning, 1);
    assert_null(advice_finding(&rising->advice, "heap-leak"));
    assert_non_null(advice_finding(&rising->advice, "heap-growth"));
}

static void a_jump_is_sudden_and_comes_after_start_up(void **state)
{
    (void)state;
    const struct analysis *got = with_live_set(300, jump);
    assert_near(NUMBER(got, live_jump_from_bytes), 200 * MB, 0);
    assert_near(NUMBER(got, live_jump_to_bytes), 800 * MB, 0);
    assert_near(NUMBER(got, live_jump_at_s), 101 * 60, 60);
    assert_non_null(advice_finding(&got->advice, "live-set-jump"));
    assert_true(isnan(NUMBER(got, heap_full_in_s)));
    assert_true(isnan(NUMBER(with_live_set(300, slow_climb), live_jump_at_s)));
    assert_true(isnan(NUMBER(with_live_set(300, small_step), live_jump_at_s)));
    assert_true(isnan(NUMBER(with_live_set(300, loading), live_jump_at_s)));
}

/* A young GC a row promotes 4M, and the mixed one after each cycle frees 30M of the 40M that ten of them did. */
static void a_leak_under_g1_shows_in_jstat(void **state)
{
    (void)state;
    struct made_log dump = { 0 };
    text_addf(&dump.text, "Timestamp S0C S1C S0U S1U EC EU OC OU MC MU CCSC CCSU YGC YGCT FGC FGCT CGC CGCT GCT\n");
    for (int row = 0; row < 300; row++)
        text_addf(&dump.text,
                  "%d.0 0.0 1024.0 0.0 1024.0 10240.0 0.0 900000.0 %d.0 4864.0 4000.0 512.0 400.0 %d 1.000 0 0.000 "
                  "%d 1.000 2.000\n",
                  3600 + 10 * row, (200 + 4 * row - 30 * ((row + 8) / 10)) * 1024, 100 + row, 2 + 2 * (row / 10));
    const struct analysis *got = analyze(&dump, "-XX:+UseG1GC -Xmx1g");
    assert_non_null(advice_finding(&got->advice, "heap-leak"));
    assert_near(NUMBER(got, heap_trend_bytes_per_s), 0.1 * MB, 0.002 * MB);
}

/* The cap is what the log ends with, and its first 600 s must foresee when that comes. */
static void the_time_to_a_metaspace_cap_holds_when_the_jvm_got_there(void **state)
{
    (void)state;
    const struct analysis *whole = analyze_file(fixture_path("jdk17-zgc-loader-leak-long.log.gz"), NULL);
    json_t *run = json_at(shell_json("gcwhy --format json --to 600s --flags=-XX:MaxMetaspaceSize=%.0f "
                                     "\"$FIXTURES\"/jdk17-zgc-loader-leak-long.log.gz",
                                     NUMBER(whole, metaspace_committed_peak_bytes)),
                          "runs.0");
    double truth_s = NUMBER(whole, end_uptime_s) - 600;
    assert_near(json_number_at(run, "metrics.metaspace_full_in_s"), truth_s, 0.1 * truth_s);
    assert_true(json_number_at(run, "bounds.metaspace_full_in_s.high") >= truth_s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_hour_of_trouble_stands_out_of_a_calm_day),
        cmocka_unit_test(an_incident_takes_ten_seconds_and_well_over_a_tenth_of_the_time),
        cmocka_unit_test(the_worst_window_takes_only_the_part_of_a_pause_inside_it),
        cmocka_unit_test(causes_account_for_all_pause_time),
        cmocka_unit_test(time_without_cpu_goes_to_the_host),
        cmocka_unit_test(stalls_that_overlap_are_lost_once),
        cmocka_unit_test(a_late_leak_has_its_own_rate_and_a_time_of_death),
        cmocka_unit_test(leaks_are_told_from_loads),
        cmocka_unit_test(a_jump_is_sudden_and_comes_after_start_up),
        cmocka_unit_test(a_leak_under_g1_shows_in_jstat),
        cmocka_unit_test(the_time_to_a_metaspace_cap_holds_when_the_jvm_got_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

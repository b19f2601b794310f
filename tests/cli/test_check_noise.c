/* The default comparison: telling a regression from the noise between equal runs. */
#include "support/gate.h"

#define HEALTHY "$FIXTURES/jdk17-parallel-healthy.log "
#define PAIRS "$FIXTURES/pairs/"

static void timings_need_a_large_rise_or_the_cpu_time_to_agree(void **state)
{
    (void)state;
    save_run("quiet.json", "\"pause_p50_ms\": 2, \"pause_cpu_ms\": 200");
    save_run("busy.json", "\"pause_p50_ms\": 12, \"pause_cpu_ms\": 300");
    save_run("slower.json", "\"pause_p50_ms\": 12, \"pause_cpu_ms\": 1200");
    expect_status(0, "busy.json --baseline quiet.json");
    expect_status(1, "slower.json --baseline quiet.json");
    shell("awk '/Pause.*ms$/ { $NF = sprintf(\"%%.3fms\", $NF * 100) } 1' $FIXTURES/jdk17-zgc-startup.log > "
          "hundredfold.log");
    assert_string_equal(result_of("hundredfold.log --baseline $FIXTURES/jdk17-zgc-startup.log", "median-pause"),
                        "failed");
}

static void an_upper_bound_of_the_live_set_may_vary_as_the_heap_swings(void **state)
{
    (void)state;
    save_run("level.json", "\"heap_after_gc_floor_bytes\": 130e6, \"heap_after_gc_peak_bytes\": 135e6");
    save_run("swinging.json", "\"heap_after_gc_floor_bytes\": 130e6, \"heap_after_gc_peak_bytes\": 230e6");
    save_run("higher.json", "\"heap_after_gc_floor_bytes\": 170e6");
    assert_contains(expect_status(1, "higher.json --baseline level.json").out, "an upper bound");
    expect_status(0, "higher.json --baseline swinging.json");
}

static void save_pauses(const char *name, int cpu_ms, double wall_factor)
{
    save_run(name, formatted("\"pause_cpu_ms\": %d, \"pause_user_cpu_ms\": %d, \"pause_total_ms\": %g,"
                             "\"pause_p50_ms\": %g",
                             cpu_ms, cpu_ms, 100 * wall_factor, 2 * wall_factor));
}

/* With 50 pauses on each side, the rounding's standard deviation is 10 ms * sqrt(2 * 50 / 4) = 50 ms. */
static void user_time_catches_pauses_that_cost_twice_as_much(void **state)
{
    (void)state;
    static const struct {
        int before_ms, after_ms;
        double wall_factor;
        const char *result, *remark;
    } cases[] = {
        { 1000, 2000, 1, "failed", "Up 100%" }, { 1000, 1500, 1.5, "passed", NULL },
        { 200, 410, 1, "failed", "Up 105%" },  /* over 4 deviations */
        { 200, 390, 1, "passed", "rounding" }, /* under 4 */
        { 130, 260, 2, "failed", "Up 100%" },  /* over 2.5, and the wall time is in step */
        { 120, 240, 2, "passed", "rounding" }, /* under 2.5 */
        { 130, 260, 4, "passed", "rounding" }, /* the machine was busier, so the wall time tells nothing */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_pauses("a.json", cases[i].before_ms, 1);
        save_pauses("b.json", cases[i].after_ms, cases[i].wall_factor);
        json_t *check = check_named("b.json --baseline a.json", "pause-cpu");
        assert_string_equal(json_string_value(json_at(check, "result")), cases[i].result);
        if (cases[i].remark != NULL)
            assert_contains(json_string_value(json_at(check, "reason")), cases[i].remark);
    }
    save_run("a.json", "\"copied_bytes\": 1000e6");
    save_run("b.json", "\"copied_bytes\": 2000e6");
    assert_string_equal(result_of("b.json --baseline a.json", "copying"), "failed");
}

static void stretch_pauses(int factor, const char *fixture)
{
    shell("awk '/Pause.*ms$/ { $NF = sprintf(\"%%.3fms\", $NF * %d) } 1' $FIXTURES/%s > slow.log", factor, fixture);
}

static void without_cpu_times_a_fivefold_rise_is_no_silent_pass(void **state)
{
    (void)state;
    stretch_pauses(5, "jdk21-g1-plain.log");
    assert_contains(expect_status(2, "slow.log --baseline $FIXTURES/jdk21-g1-plain.log").err, "no CPU times show");
    scratch_file("wide.yaml", span_of("version: 1\ncomparison: { pause-time: 900%, median-pause: 900% }\n"));
    expect_status(0, "slow.log --baseline $FIXTURES/jdk21-g1-plain.log --policy wide.yaml");
    stretch_pauses(3, "jdk21-g1-plain.log");
    expect_status(0, "slow.log --baseline $FIXTURES/jdk21-g1-plain.log");
    stretch_pauses(9, "jdk17-parallel-healthy.log");
    assert_contains(expect_status(0, "slow.log --baseline " HEALTHY).out, "9.0 times the baseline, but the CPU time");
    save_run("few.json", "\"pause_p50_ms\": 1, \"pause_cpu_ms\": 30");
    save_run("more.json", "\"pause_p50_ms\": 7, \"pause_cpu_ms\": 210");
    expect_status(2, "more.json --baseline few.json");
}

/* The baseline's heap swings by 150M, which by itself would hide each of these rises. */
static void the_same_work_shows_more_live_data_among_garbage(void **state)
{
    (void)state;
    static const struct {
        int allocated, early_floor, floor, promoted, points, live, full_gcs, status;
    } cases[] = {
        { 9000, 80, 120, 300, 5, 130, 0, -1 }, /* the baseline */
        { 9000, 110, 150, 300, 0, 130, 0, 1 }, /* higher from early on */
        { 9000, 110, 120, 300, 0, 130, 0, 0 }, /* the same data, loaded sooner */
        { 9000, 110, 110, 300, 0, 130, 1, 1 }, /* higher until a Full GC */
        { 9000, 80, 156, 336, 0, 130, 0, 1 },  /* more was promoted */
        { 9000, 80, 143, 323, 0, 130, 0, 0 },  /* but no more than between equal runs */
        { 9000, 80, 156, 300, 0, 130, 0, 0 },  /* the old generation was just not collected */
        { 9000, 80, 150, 300, 5, 160, 0, 1 },  /* each collection of it left more */
        { 9000, 80, 150, 330, 5, 130, 0, 0 },  /* the baseline had one lucky collection */
        { 7000, 110, 150, 330, 5, 160, 0, 0 }, /* other work */
        { 9000, 80, 120, 300, 5, 130, 2, -1 }, /* a new baseline, whose floor is that of a Full GC */
        { 9000, 80, 160, 340, 5, 190, 2, 0 },  /* the Full GCs came earlier */
        { 9000, 110, 150, 340, 5, 160, 0, 0 }, /* or not at all */
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *run = formatted(
            "{\"schema\": 1, \"runs\": [{\"jvm\": {\"collector\": \"g1\"}, \"metrics\": {\"pause_total_ms\": 100,"
            "\"allocated_bytes\": %de6, \"heap_after_gc_early_floor_bytes\": %de6,"
            "\"heap_after_gc_floor_bytes\": %de6, \"promoted_bytes\": %de6, \"live_set_point_count\": %d,"
            "\"live_set_bytes\": %de6, \"full_gc_count\": %d, \"heap_after_gc_peak_bytes\": 270e6}}]}",
            cases[i].allocated, cases[i].early_floor, cases[i].floor, cases[i].promoted, cases[i].points, cases[i].live,
            cases[i].full_gcs);
        scratch_file(cases[i].status < 0 ? "same-before.json" : "same-after.json", span_of(run));
        if (cases[i].status >= 0)
            assert_string_equal(result_of("same-after.json --baseline same-before.json", "live-set"),
                                cases[i].status == 1 ? "failed" : "passed");
    }
}

/* Equal runs of real programs that lie far apart. fixtures/README.md says how each pair differs. */
static void equal_runs_pass_either_way_round(void **state)
{
    (void)state;
    static const char *const subjects[] = { "lucene-parallel", "lucene-g1", "math-g1", "saxon-g1" };
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        expect_status(0, formatted(PAIRS "%s.high.log.gz --baseline " PAIRS "%s.low.log.gz", subjects[i], subjects[i]));
        expect_status(0, formatted(PAIRS "%s.low.log.gz --baseline " PAIRS "%s.high.log.gz", subjects[i], subjects[i]));
    }
}

static void real_live_data_shows_beside_the_most_garbage(void **state)
{
    (void)state;
    assert_string_equal(
        result_of(PAIRS "lucene-parallel.live-data.log.gz --baseline " PAIRS "lucene-parallel.high.log.gz", "live-set"),
        "failed");
    assert_string_equal(result_of(PAIRS "math-g1.live-data.log.gz --baseline " PAIRS "math-g1.low.log.gz", "live-set"),
                        "failed");
}

/* 128 collections with a scatter of 2M. So equal runs drift by 3 * 2M * sqrt(128 / 64) = 8.5M at the start floor, by
 * 24M at the early floor, by 48M at the late one, and by 68M if the start is not shown. */
static void garbage_drifts_by_the_root_of_the_collections(void **state)
{
    (void)state;
    static const struct {
        const char *start;
        int early, late, points;
        const char *result;
    } cases[] = {
        { "20e6", 40, 100, 0, NULL },      /* the baseline */
        { "20e6", 62, 122, 0, "passed" },  /* within the drift */
        { "20e6", 66, 126, 0, "failed" },  /* beyond it */
        { "35e6", 55, 115, 0, "failed" },  /* within it, but there from the start */
        { "35e6", 40, 100, 0, "passed" },  /* loaded sooner */
        { "20e6", 40, 145, 0, "passed" },  /* the late floor, within its drift */
        { "20e6", 40, 150, 0, "failed" },  /* and beyond */
        { "null", 100, 160, 0, "passed" }, /* garbage from before the log began */
        { "20e6", 100, 100, 0, NULL },     /* a baseline that loads its data, and stays level */
        { "20e6", 120, 120, 5, "passed" }, { "120e6", 120, 120, 5, "failed" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_run(cases[i].result == NULL ? "drift-before.json" : "drift-after.json",
                 formatted("\"allocated_bytes\": 9e9, \"young_gc_count\": 128, \"heap_after_gc_scatter_bytes\": 2e6,"
                           "\"heap_after_gc_start_floor_bytes\": %s, \"heap_after_gc_early_floor_bytes\": %de6,"
                           "\"heap_after_gc_floor_bytes\": %de6, \"promoted_bytes\": %de6,"
                           "\"heap_after_gc_peak_bytes\": 300e6, \"live_set_point_count\": %d",
                           cases[i].start, cases[i].early, cases[i].late, 2 * cases[i].late, cases[i].points));
        if (cases[i].result != NULL)
            assert_string_equal(result_of("drift-after.json --baseline drift-before.json", "live-set"),
                                cases[i].result);
    }
}

/* Each collection follows 100M of allocation, and the heap after GC grows by 1M and 4M in turn. So the first 64th ends
 * with the second collection, the first eighth with the 13th, and each growth differs from the last by 3M. */
static void floors_and_scatter_follow_the_heap_after_gc(void **state)
{
    (void)state;
    shell("awk 'BEGIN { print \"[0.005s][info][gc] Using Parallel\"; for (n = 0; n < 100; n++) { before = after + 100;"
          " after += n %% 2 ? 4 : 1; printf \"[%%d.000s][info][gc] GC(%%d) Pause Young (Allocation Failure)"
          " %%dM->%%dM(900M) 1.000ms\\n\", n + 1, n, before, after } }' > steps.log");
    json_t *metrics = json_at(shell_json("gcwhy steps.log --format json"), "runs.0.metrics");
    assert_near(json_number_at(metrics, "heap_after_gc_start_floor_bytes"), 5 << 20, 0);
    assert_near(json_number_at(metrics, "heap_after_gc_early_floor_bytes"), (6 * 5 + 1) << 20, 0);
    assert_near(json_number_at(metrics, "heap_after_gc_scatter_bytes"), 3 << 20, 0);
    metrics = json_at(shell_json("gcwhy steps.log --from 10s --format json"), "runs.0.metrics");
    assert_true(json_is_null(json_at(metrics, "heap_after_gc_start_floor_bytes")));
}

/* Each run has one Full GC, which sets its late floor at whatever was live just then. */
static void the_odd_full_gc_neither_makes_nor_hides_a_rise(void **state)
{
    (void)state;
    static const struct {
        int early, late, promoted, metadata_gcs;
        const char *result;
    } cases[] = {
        { 40, 110, 390, 0, NULL },     /* the baseline */
        { 75, 105, 425, 0, "failed" }, /* more data, and a luckier Full GC */
        { 75, 105, 390, 0, "passed" }, /* the same data, sooner */
        { 40, 180, 430, 0, "passed" }, /* a less lucky one */
        { 40, 110, 390, 1, NULL },     /* a baseline whose Full GC was for metaspace */
        { 40, 180, 430, 1, "failed" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_run(cases[i].result == NULL ? "odd-before.json" : "odd-after.json",
                 formatted("\"allocated_bytes\": 9e9, \"full_gc_count\": 1, \"heap_after_gc_peak_bytes\": 330e6,"
                           "\"heap_after_gc_early_floor_bytes\": %de6, \"heap_after_gc_floor_bytes\": %de6,"
                           "\"promoted_bytes\": %de6, \"metadata_gc_count\": %d",
                           cases[i].early, cases[i].late, cases[i].promoted, cases[i].metadata_gcs));
        if (cases[i].result != NULL)
            assert_string_equal(result_of("odd-after.json --baseline odd-before.json", "live-set"), cases[i].result);
    }
}

static void a_concurrent_collector_may_lose_a_few_more_races(void **state)
{
    (void)state;
    static const struct {
        const char *collector;
        int before, limit;
    } cases[] = { { "g1", 0, 0 },     { "g1", 1, 3 },       { "g1", 4, 8 },
                  { "g1", 100, 150 }, { "parallel", 0, 1 }, { "parallel", 4, 6 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        save_run_of(cases[i].collector, "races.json", formatted("\"full_gc_count\": %d", cases[i].before));
        assert_near(json_number_at(check_named("races.json --baseline races.json", "full-gcs"), "limit"),
                    cases[i].limit, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(timings_need_a_large_rise_or_the_cpu_time_to_agree),
        cmocka_unit_test(an_upper_bound_of_the_live_set_may_vary_as_the_heap_swings),
        cmocka_unit_test(user_time_catches_pauses_that_cost_twice_as_much),
        cmocka_unit_test(without_cpu_times_a_fivefold_rise_is_no_silent_pass),
        cmocka_unit_test(the_same_work_shows_more_live_data_among_garbage),
        cmocka_unit_test(equal_runs_pass_either_way_round),
        cmocka_unit_test(real_live_data_shows_beside_the_most_garbage),
        cmocka_unit_test(garbage_drifts_by_the_root_of_the_collections),
        cmocka_unit_test(floors_and_scatter_follow_the_heap_after_gc),
        cmocka_unit_test(the_odd_full_gc_neither_makes_nor_hides_a_rise),
        cmocka_unit_test(a_concurrent_collector_may_lose_a_few_more_races),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Each test waits for what watch prints before it goes on, so a busy machine only makes it slower. */
#include "support/support.h"

#include "input/blocks.h"

/* `start ARGUMENT...` runs watch into the file `out`, `await COUNT PATTERN` waits for so many such lines, and `finish
 * [SIGNAL]` waits for the exit. */
static const char tools[] = "rm -rf w; mkdir w; cd w; : > out; "
                            "start() { gcwhy watch \"$@\" > out & pid=$!; }; "
                            "await() { i=0; until [ $(grep -c -e \"$2\" ${3:-out}) -ge $1 ]; do "
                            "  i=$((i + 1)); [ $i -lt 2000 ] || { kill $pid; exit 99; }; sleep 0.05; done; }; "
                            "finish() { [ -z \"$1\" ] || kill -$1 $pid; await 1 '\"report\"\\|Collections'; wait $pid; "
                            "status=$?; cat out; exit $status; }; "
                            "leak=$FIXTURES/jdk17-serial-heap-leak.log; ";

static struct outcome script(const char *commands)
{
    return shell("%s %s", tools, commands);
}

/* The JSON lines of one type. */
static json_t *lines_of(struct outcome got, const char *type)
{
    static json_t *all;
    json_t *lines = json_array();
    assert_int_equal(got.status, 0);
    for (struct span rest = span_of(got.out); rest.len > 0;) {
        struct span line = blocks_take_line(&rest);
        json_t *json = json_loadb(line.ptr, line.len, 0, NULL);
        assert_non_null(json);
        if (strcmp(json_string_value(json_at(json, "type")), type) == 0)
            json_array_append(lines, json);
        json_decref(json);
    }
    all = all != NULL ? all : json_array(); /* which keeps them from being a leak */
    json_array_append_new(all, lines);
    return lines;
}

/* But for the names of the files, the report is that of analyze, and each of its Full GCs was told once. */
static void assert_like_analyze(struct outcome got, const char *input)
{
    json_t *expected = json_at(shell_json("gcwhy analyze %s --format json", input), "runs");
    json_t *runs = json_at(lines_of(got, "report"), "0.runs"), *told = lines_of(got, "full_gc"), *run, *row;
    size_t i, j, next = 0;
    assert_int_equal(json_array_size(runs), json_array_size(expected));
    json_array_foreach(expected, i, run)
    {
        const char *key;
        json_t *value;
        json_object_foreach(run, key, value)
        {
            if (strcmp(key, "sources") != 0 && !json_equal(value, json_at(json_array_get(runs, i), key)))
                fail_msg("%s: \"%s\" differs", input, key);
        }
        json_array_foreach(json_at(run, "full_gcs"), j, row)
            assert_true(json_equal(json_at(row, "uptime_s"), json_at(told, formatted("%zu.uptime_s", next++))));
    }
    assert_int_equal(json_array_size(told), next);
}

static void a_pipe_ends_with_the_report_of_analyze(void **state)
{
    (void)state;
    static const char *const patterns[] = { "jdk*-metaspace-cap.log", "jdk*-basic.log", "jdk17-*-sampled.jstat",
                                            "jdk*-decorators-*.log" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++)
            assert_like_analyze(shell("dd bs=997 status=none < $FIXTURES/%s | gcwhy watch - --format json", *name),
                                fixture_path(*name));
    }
}

static void a_rotating_log_ends_with_the_report_of_analyze(void **state)
{
    (void)state;
    assert_like_analyze(
        script("split -l 120 $leak part; cp partaa gc.log; start gc.log --format json; await 1 '\"jvm\"'; n=0; "
               "for part in parta[b-z]; do mv gc.log gc.log.$n; n=$((n + 1)); sleep 0.1; cp $part gc.log; done; "
               "finish TERM"),
        "$FIXTURES/jdk17-serial-heap-leak.log");
}

static void rotated_files_of_jdk_8_are_one_run(void **state)
{
    (void)state;
    const char *folder = fixture_path(*fixture_names("jdk8-*-rotated"));
    assert_like_analyze(shell("cat %s/* | gcwhy watch - --format json", folder), folder);
}

static void tells_a_full_gc_and_a_finding_while_the_log_grows(void **state)
{
    (void)state;
    struct outcome got =
        script("log=$FIXTURES/jdk8-parallel-startup.log; n=$(grep -n -m1 'Full GC' $log | cut -d: -f1); "
               "head -n 3 $log > gc.log; start gc.log; await 1 Watching; sed -n 4,${n}p $log >> gc.log; "
               "await 1 'Full GC, .*threshold of'; await 1 'metaspace-startup-gcs'; finish INT");
    assert_int_equal(got.status, 0);
    assert_contains(got.out, "\n\nWARNING: ");
}

static void a_restart_that_truncates_the_log_is_a_second_run(void **state)
{
    (void)state;
    struct outcome got =
        script("head -n 100 $FIXTURES/jdk17-parallel-startup.log > a; cp a gc.log; start gc.log --format json; "
               "await 1 '\"finding\"'; cat $leak > gc.log; await 1 gc-thrashing; cat a $leak > both; finish TERM");
    assert_like_analyze(got, "w/both");
    assert_int_equal(json_array_size(lines_of(got, "jvm")), 2);
}

static void ends_by_itself_after_the_jvm_exits(void **state)
{
    (void)state;
    struct outcome got = script("cp $leak gc.log.0; touch -d @1 gc.log.0; cp $FIXTURES/jdk17-g1-basic.log gc.log; "
                                "start gc.log --format json --fail-on critical; finish");
    assert_like_analyze(got, "w/gc.log"); /* the life in the rotated file had ended before */
}

static void keeps_only_the_latest_of_many_lives(void **state)
{
    (void)state;
    /* The second time each line names its process, so that the parser keeps the lives apart. */
    static const char *const edits[] = { "", "s/]/][$((100 + n))]/" };
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        struct outcome got = shell("for n in $(seq 30); do sed \"%s\" $FIXTURES/jdk17-parallel-startup.log; done | "
                                   "gcwhy watch - --format json",
                                   edits[i]);
        assert_int_equal(json_array_size(lines_of(got, "jvm")), 30);
        assert_int_equal(json_array_size(json_at(lines_of(got, "report"), "0.runs")), 21);
        assert_near(json_number_at(lines_of(got, "report"), "0.runs.20.run"), 30, 0);
        assert_contains(got.err, "oldest lives are left out");
    }
}

static void tells_when_a_finding_worsens_and_clears(void **state)
{
    (void)state;
    scratch_file(
        "rules.yaml",
        span_of("version: 1\nrules:\n  - id: few\n    title: Few\n    when: young_gc_count > 0 and young_gc_count < 3\n"
                "    severity: [{ if: young_gc_count == 2, then: critical }, info]\n    message: Few.\n"));
    struct outcome got =
        script("mkdir rules; cp ../rules.yaml rules; : > gc.log; start gc.log --rules rules --format json; "
               "add() { echo \"[$1.000s][info][gc] GC($1) Pause Young (Allocation Failure) 9M->1M(30M) 1.000ms\" >> "
               "gc.log; }; "
               "add 0; await 1 '\"few\".*appeared'; add 1; await 1 '\"few\", \"severity\": \"critical\".*worsened'; "
               "add 2; await 1 '\"few\".*cleared'; finish TERM");
    assert_int_equal(got.status, 0);
}

static void a_broken_budget_ends_it_with_status_1(void **state)
{
    (void)state;
    struct outcome got =
        script("head -n 20 $leak > gc.log; start gc.log --fail-if 'full_gc_count > 0'; await 1 Watching; "
               "sed -n 21,400p $leak >> gc.log; finish");
    assert_int_equal(got.status, 1);
    assert_contains(got.err, "'full_gc_count > 0' failed");
    assert_contains(got.out, "Collections");
    assert_int_equal(script("gcwhy watch - --fail-on critical < $leak").status, 1);
    assert_int_equal(script("gcwhy watch - --fail-if 'safepoint_max_ms > 1s' < $FIXTURES/jdk17-g1-basic.log").status,
                     2);
}

static void keeps_the_file_for_prometheus_current(void **state)
{
    (void)state;
    struct outcome got =
        script("head -n 20 $leak > 'a\"b.log'; : > m.prom; start 'a\"b.log' --prometheus m.prom; "
               "await 1 '^gcwhy_full_gc_total.* 0$' m.prom; tail -n +21 $leak >> 'a\"b.log'; "
               "await 1 '^gcwhy_finding{jvm=\"a\\\\\"b.log\",id=\"gc-thrashing\",severity=\"critical\"' m.prom; "
               "finish TERM");
    assert_int_equal(got.status, 0);
    assert_int_equal(shell("cd w; gcwhy a*.log --format prometheus | cmp - m.prom && [ $(ls | wc -l) = 3 ]").status, 0);
    assert_contains(script("cp $leak gc.log; gcwhy watch gc.log --prometheus gc.log").err, "will not be overwritten");
}

static void prometheus_gets_base_units(void **state)
{
    (void)state;
    scratch_file("two.log", span_of("[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 9M->1M(30M) 100.000ms\n"
                                    "[2.000s][info][gc] GC(1) Pause Full (System.gc()) 9M->1M(30M) 400.000ms\n"));
    const char *out = shell("gcwhy two.log --format prometheus").out;
    assert_contains(out, "# TYPE gcwhy_pause_seconds_total counter\ngcwhy_pause_seconds_total{jvm=\"two.log\"} 0.5\n");
    assert_contains(out, "# TYPE gcwhy_pause_max_seconds gauge\ngcwhy_pause_max_seconds{jvm=\"two.log\"} 0.4\n");
    assert_contains(out, "\ngcwhy_pause_time_ratio{jvm=\"two.log\"} 0.25\n");
    assert_contains(out, "\ngcwhy_full_gc_reason_total{jvm=\"two.log\",reason=\"explicit\"} 1\n");
}

static void refuses_what_it_cannot_follow(void **state)
{
    (void)state;
    assert_contains(shell("gcwhy watch $FIXTURES").err, "is a folder");
    assert_contains(shell("gcwhy watch $FIXTURES/jdk17-zgc-healthy-long.log.gz").err, "analyze");
    struct outcome got = shell("echo hello | gcwhy watch -");
    assert_int_equal(got.status, 2);
    assert_contains(got.err, "no HotSpot GC log");
}

/* JDK 8 gives no GC ids. Every 40 s comes a young GC of 10 to 59 ms, and every 100th is a Full GC that keeps 100K more.
 * That is 65,000 collections in 30 days, of which watch can keep under a third. */
static const char month[] =
    "awk 'BEGIN { old = 100000; for (i = 1; i <= 65000; i++) {"
    "  if (i % 100) printf \"%d.000: [GC (Allocation Failure) [PSYoungGen: 65536K->0K(76288K)] %dK->%dK(251392K), %.4f "
    "secs]\\n\","
    "    i * 40, old + 65536, old + 64, (10 + i % 50) / 1000;"
    "  else printf \"%d.000: [Full GC (System.gc()) [PSYoungGen: 65536K->0K(76288K)] [ParOldGen: %dK->%dK(175104K)] "
    "%dK->%dK(251392K), [Metaspace: 3000K->3000K(1056768K)], %.4f secs]\\n\","
    "    i * 40, old, 100000 + i, old + 65536, 100000 + i, i == 30000 ? 2.5 : 0.3;"
    "  old = i % 100 ? old + 64 : 100000 + i } }' > month.log; ";

static void thinned_history_keeps_totals_and_a_slow_leak(void **state)
{
    (void)state;
    struct outcome got = shell("%s gcwhy watch - --format json < month.log", month);
    json_t *run = json_at(lines_of(got, "report"), "0.runs.0"), *full_gcs = lines_of(got, "full_gc");
    json_t *whole = json_at(shell_json("gcwhy month.log --format json"), "runs.0");
    assert_int_equal(json_array_size(full_gcs), 650);
    for (size_t i = 0; i < 650; i++)
        assert_near(json_number_at(full_gcs, formatted("%zu.gc_id", i)), 100.0 * (double)i + 99, 0);
    assert_true(json_array_size(json_at(run, "full_gcs")) < 250);
    assert_near(json_number_at(run, "metrics.pause_total_ms"), 65000 * 34.5 - 650 * 10 + 649 * 300 + 2500, 0.01);
    assert_near(json_number_at(run, "metrics.pause_max_ms"), 2500, 0);
    assert_null(json_object_get(json_at(run, "bounds"), "pause_total_ms"));
    assert_near(json_number_at(run, "metrics.heap_trend_bytes_per_s"), 1024.0 / 40, 1);
    assert_string_equal(json_string_value(json_at(run, "findings.0.id")), "heap-leak");
    assert_int_equal(json_array_size(json_at(run, "findings")), json_array_size(json_at(whole, "findings")));

    static const char *const exact[] = { "pause_count",           "explicit_full_gc_count", "span_s",
                                         "pause_time_pct",        "allocated_bytes",        "longest_pause_at_s",
                                         "steady_pause_time_pct", "missing_gc_count",       "gap_count" };
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        double expected = json_number_at(whole, formatted("metrics.%s", exact[i]));
        assert_near(json_number_at(run, formatted("metrics.%s", exact[i])), expected, expected * 1e-5);
    }
    assert_contains(shell("gcwhy watch - < month.log").out, " 650 Full GCs ");
    static const char *const bounded[] = { "pause_p50_ms", "live_set_bytes", "old_live_bytes",
                                           "heap_after_gc_floor_bytes", "heap_after_gc_early_floor_bytes" };
    for (size_t i = 0; i < COUNT_OF(bounded); i++) {
        double expected = json_number_at(whole, formatted("metrics.%s", bounded[i]));
        assert_true(json_number_at(run, formatted("bounds.%s.low", bounded[i])) <= expected);
        assert_true(json_number_at(run, formatted("bounds.%s.high", bounded[i])) >= expected);
    }
}

/* A young GC of 10 ms each second, but of 400 ms during a short stretch, and during one that outlasts a thinning. */
static void thinned_history_keeps_its_incidents(void **state)
{
    (void)state;
    struct outcome got =
        shell("awk 'BEGIN { for (i = 0; i < 70000; i++) printf \"[%%d.500s][info][gc] GC(%%d) Pause Young "
              "(Allocation Failure) 90M->10M(300M) %%d.000ms\\n\", i, i, "
              "(i >= 5000 && i < 5200) || (i >= 20000 && i < 45000) ? 400 : 10 }' > day.log; "
              "gcwhy watch - --format json < day.log");
    json_t *run = json_at(lines_of(got, "report"), "0.runs.0");
    assert_int_equal(json_array_size(json_at(run, "incidents")), 2);
    assert_near(json_number_at(run, "incidents.0.from_s"), 5000.1, 1e-6);
    assert_near(json_number_at(run, "incidents.1.from_s"), 20000.1, 1e-6);
    assert_near(json_number_at(run, "incidents.1.to_s"), 44999.5, 1e-6);
    assert_near(json_number_at(run, "incidents.1.pause_pct"), 40, 0.01);
    assert_near(json_number_at(run, "metrics.incident_count"), 2, 0);
    assert_near(json_number_at(run, "metrics.incident_lost_ms"), 25200 * 400, 0.01);
    assert_near(json_number_at(run, "metrics.worst_window_pause_pct"), 40, 0.01);
    assert_near(json_number_at(run, "lost_ms_by_cause.young"), 25200 * 400 + 44800 * 10, 0.01);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pipe_ends_with_the_report_of_analyze),
        cmocka_unit_test(a_rotating_log_ends_with_the_report_of_analyze),
        cmocka_unit_test(rotated_files_of_jdk_8_are_one_run),
        cmocka_unit_test(tells_a_full_gc_and_a_finding_while_the_log_grows),
        cmocka_unit_test(a_restart_that_truncates_the_log_is_a_second_run),
        cmocka_unit_test(ends_by_itself_after_the_jvm_exits),
        cmocka_unit_test(keeps_only_the_latest_of_many_lives),
        cmocka_unit_test(tells_when_a_finding_worsens_and_clears),
        cmocka_unit_test(a_broken_budget_ends_it_with_status_1),
        cmocka_unit_test(keeps_the_file_for_prometheus_current),
        cmocka_unit_test(prometheus_gets_base_units),
        cmocka_unit_test(refuses_what_it_cannot_follow),
        cmocka_unit_test(thinned_history_keeps_totals_and_a_slow_leak),
        cmocka_unit_test(thinned_history_keeps_its_incidents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* A pass needs evidence: deaths, runs that end unlike their baseline, forks that cannot be judged, and blind logs. */
#include "support/gate.h"

#define HEALTHY "$FIXTURES/jdk17-parallel-healthy.log "
#define STARTUP "$FIXTURES/jdk17-parallel-startup.log "
#define PLATEAU "$FIXTURES/jdk17-parallel-plateau.log " /* it runs for minutes */
#define CAPPED "$FIXTURES/jdk17-parallel-metaspace-cap.log "
#define LOOSE "--fail-if 'pause_max_ms > 1h' "

/* The workload writes the error that ended it into its .answers file. */
static void every_jvm_that_ran_out_of_memory_fails_every_gate(void **state)
{
    (void)state;
    const char *names = shell("cd $FIXTURES; grep -l '^outcome.*OutOfMemoryError' *.answers | sed 's/answers$/log/' |"
                              " while read -r log; do test -f $log && echo $log; done")
                            .out;
    size_t count = 0;
    for (const char *end; (end = strchr(names, '\n')) != NULL; names = end + 1, count++) {
        const char *log = formatted("$FIXTURES/%.*s ", (int)(end - names), names);
        const char *const gates[] = { LOOSE, formatted("--baseline %s", log), LOOSE "--from 1h", LOOSE "--to 0.02s" };
        for (size_t i = 0; i < COUNT_OF(gates); i++)
            assert_string_equal(result_of(formatted("%s%s", log, gates[i]), "survival"), "failed");
    }
    assert_true(count >= 15);
}

static void a_death_by_a_large_object_fails_the_gate(void **state)
{
    (void)state; /* Each threw an OutOfMemoryError with room to spare for small objects. */
    static const char *const logs[] = { "mistakes/saxon-jdk17-g1", "programs/saxon-jdk25-parallel-16m",
                                        "programs/saxon-jdk25-shenandoah-16m" };
    for (size_t i = 0; i < COUNT_OF(logs); i++)
        assert_string_equal(result_of(formatted("$FIXTURES/%s-dies.log.gz " LOOSE, logs[i]), "survival"), "failed");
}

static void only_its_name_excuses_a_death(void **state)
{
    (void)state;
    shell("gcwhy " CAPPED "--format json > died.json");
    scratch_file("ignore.yaml", span_of("version: 1\nignore: [metaspace-limit]\n"));
    assert_contains(expect_status(1, "died.json " LOOSE).out, "OutOfMemoryError");
    expect_status(1, CAPPED LOOSE "--ignore long-pauses --accept no-exit --accept unjudged-fork --from 1h");
    expect_status(0, CAPPED LOOSE "--policy ignore.yaml");
    expect_status(0, "died.json " LOOSE "--policy ignore.yaml");
}

static void a_jvm_that_logs_its_overhead_limit_gave_up(void **state)
{
    (void)state;
    shell("sed '/GC(3) Pause.*ms$/{p;s/GC(3) .*/GC Overhead Limit exceeded too often (5)./}' " HEALTHY
          "> overhead.log");
    assert_contains(expect_status(1, "overhead.log " LOOSE).out, "gc-overhead-limit");
}

static void thrashing_needs_no_time_stamps(void **state)
{
    (void)state;
    const char *header = "S0 S1 E O M CCS YGC YGCT FGC FGCT GCT";
    shell("(echo '%s'; for n in 10 16 22 28; do echo \"0.00 0.00 100.00 99.80 90.00 80.00 40 0.200 $n $n.000 $n.200\"; "
          "done)"
          " > thrashing.jstat; sed 's/99.80/45.00/' thrashing.jstat > roomy.jstat",
          header);
    assert_contains(expect_status(1, "thrashing.jstat").out, "gc-thrashing");
    assert_lacks(shell("gcwhy check roomy.jstat").out, "gc-thrashing");
}

static void a_new_critical_finding_fails_and_heads_a_comparison(void **state)
{
    (void)state;
    scratch_file("own.yaml",
                 span_of("version: 1\nrules:\n  - { id: any-full-gc, title: A Full GC ran, severity: critical,"
                         " when: full_gc_count > 0, message: It ran. }\n"));
    const char *budget = "--rules own.yaml --fail-if 'pause_count > 1000 * baseline.pause_count'";
    const char *none = "$FIXTURES/jdk17-parallel-startup-equal-sizes.log";
    assert_contains(expect_status(1, formatted(STARTUP "--baseline %s %s", none, budget)).out, "new critical findings");
    expect_status(0, formatted(STARTUP "--baseline " STARTUP "%s", budget));
    static const char *const formats[] = { "text", "markdown", "json", "html" };
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        assert_contains(shell("gcwhy compare %s " STARTUP "--rules own.yaml --format %s", none, formats[i]).out,
                        "Critical now: A Full GC ran.");
}

static void a_run_that_ends_unlike_its_baseline_is_not_judged(void **state)
{
    (void)state;
    shell("grep -v ',exit' " PLATEAU
          "> killed-late.log; head -n $(($(wc -l < killed-late.log) * 2 / 5)) killed-late.log > "
          "killed.log; head -n 1 killed.log > never-ran.log;"
          "grep -E '\\[gc *\\]' " PLATEAU "> plain.log; grep -E '\\[gc *\\]' killed.log > plain-killed.log");
    static const char *const cases[][2] = {
        { "killed-late.log --baseline " PLATEAU, "--accept no-exit" },
        { "killed.log --baseline " PLATEAU "--fail-if 'pause_count > baseline.pause_count'", "--accept no-exit" },
        { "killed.log --baseline killed-late.log", "--accept less-work" },
        { "plain-killed.log --baseline plain.log", "--accept less-work" },
        { "never-ran.log --baseline plain.log", "--accept less-work" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(expect_status(2, cases[i][0]).err, cases[i][1]);
    expect_status(0, "killed-late.log --baseline " PLATEAU "--accept no-exit");
    scratch_file("meant.yaml", span_of("version: 1\naccept: [no-exit, less-work]\n"));
    expect_status(0, "killed.log --baseline " PLATEAU "--policy meant.yaml");
    assert_contains(expect_status(2, HEALTHY "--accept all").err, "no-exit, less-work or unjudged-fork");
    assert_contains(shell("gcwhy compare " PLATEAU "killed-late.log").out, "no exit summary");
}

static void allocation_tells_a_short_run_from_a_fast_one(void **state)
{
    (void)state;
    save_run("whole.json", "\"allocated_bytes\": 1000e6, \"span_s\": 100");
    save_run("fast.json", "\"allocated_bytes\": 990e6, \"span_s\": 20");
    save_run("leaner.json", "\"allocated_bytes\": 650e6, \"span_s\": 90");
    save_run("stopped.json", "\"allocated_bytes\": 550e6, \"span_s\": 100");
    save_run("brief.json", "\"allocated_bytes\": 800e6, \"span_s\": 40");
    assert_lacks(expect_status(0, "fast.json --baseline whole.json").out, "stopped early");
    assert_contains(expect_status(0, "leaner.json --baseline whole.json").out, "35% less");
    assert_contains(expect_status(2, "stopped.json --baseline whole.json").err, "far less work");
    assert_contains(expect_status(2, "brief.json --baseline whole.json").err, "far shorter");
    save_run("instant.json", "\"allocated_bytes\": 1e6, \"span_s\": 0.1");
    assert_contains(expect_status(2, "instant.json --baseline whole.json --per-second").err, "far shorter");
    expect_status(0, "stopped.json --baseline whole.json --work 0.55");
}

static void a_fork_that_cannot_be_judged_is_not_dropped(void **state)
{
    (void)state;
    shell("mkdir short empty died && cp " PLATEAU "short/gc-1.log && cp short/* empty && cp short/* died &&"
          " cp " HEALTHY "short/gc-2.log && cp " CAPPED "died/gc-2.log && : > empty/notes.txt");
    expect_status(0, "empty");
    shell(": > empty/gc-2.log");
    assert_contains(expect_status(2, "empty").err, "gc-2.log: the file is empty. If that is meant");
    assert_contains(expect_status(2, "short --from 30s").err, "--accept unjudged-fork");
    expect_status(1, "died --from 30s");
    expect_status(1, "died --from 30s --baseline short --work 1");
    expect_status(0, "empty --accept unjudged-fork");
    expect_status(0, "short --from 30s --accept unjudged-fork");
    assert_int_equal(shell("gcwhy check --init died --from 30s > p.yaml && gcwhy check died --policy p.yaml").status,
                     0);
}

static void a_count_is_zero_only_where_the_log_would_show_it(void **state)
{
    (void)state;
    shell("grep '\\[safepoint' $FIXTURES/jdk25-parallel-safepoints.log > safepoints.log;"
          " grep -v 'Pause Full' " STARTUP "> filtered.log; cut -c 1-50 " STARTUP "> cut.log");
    assert_contains(expect_status(2, "safepoints.log --fail-if 'full_gc_count > 0'").err, "-Xlog:gc*");
    expect_status(2, "filtered.log --fail-if 'full_gc_count > 0'");
    expect_status(2, "cut.log --fail-if 'full_gc_count > 0'");
}

static void a_lost_line_widens_only_its_own_window(void **state)
{
    (void)state;
    shell("sed '/GC(1) Pause.*ms$/s/[0-9.]*ms$/?/' " PLATEAU "> early-loss.log");
    expect_status(2, "early-loss.log " LOOSE);
    expect_status(0, "early-loss.log --from 2min " LOOSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_jvm_that_ran_out_of_memory_fails_every_gate),
        cmocka_unit_test(a_death_by_a_large_object_fails_the_gate),
        cmocka_unit_test(only_its_name_excuses_a_death),
        cmocka_unit_test(a_jvm_that_logs_its_overhead_limit_gave_up),
        cmocka_unit_test(thrashing_needs_no_time_stamps),
        cmocka_unit_test(a_new_critical_finding_fails_and_heads_a_comparison),
        cmocka_unit_test(a_run_that_ends_unlike_its_baseline_is_not_judged),
        cmocka_unit_test(allocation_tells_a_short_run_from_a_fast_one),
        cmocka_unit_test(a_fork_that_cannot_be_judged_is_not_dropped),
        cmocka_unit_test(a_count_is_zero_only_where_the_log_would_show_it),
        cmocka_unit_test(a_lost_line_widens_only_its_own_window),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

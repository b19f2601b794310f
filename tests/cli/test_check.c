/* `gcwhy check` and `gcwhy compare`. Counts are those that the JVMs reported, in the fixtures' .answers files. */
#include "support/gate.h"

#define STARTUP "$FIXTURES/jdk17-parallel-startup.log "           /* four Full GCs, all for metaspace */
#define TUNED "$FIXTURES/jdk17-parallel-startup-equal-sizes.log " /* the same program with none */
#define HEALTHY "$FIXTURES/jdk17-parallel-healthy.log "
#define PLAIN_ZGC "$FIXTURES/jdk25-zgc-gen-plain.log "

static void a_broken_budget_fails_and_says_why(void **state)
{
    (void)state;
    expect_status(0, STARTUP "--fail-if 'full_gc_count > 4'");
    assert_contains(expect_status(1, STARTUP "--fail-if 'pause_max_ms > 1h' --fail-if 'full_gc_count > 3'").out,
                    "FAILED: 1 of 2");
    json_t *check = check_named(STARTUP "--fail-if '3 < metadata_gc_count'", "3 < metadata_gc_count");
    assert_near(json_number_at(check, "value"), 4, 0);
    assert_near(json_number_at(check, "limit"), 3, 0);
    assert_contains(json_string_value(json_at(check, "behind.0")), "Full (Metadata GC Threshold)");
    assert_contains(json_string_value(json_at(check, "behind.3")), "metaspace-startup-gcs");
}

static void each_run_is_judged(void **state)
{
    (void)state;
    assert_contains(expect_status(1, TUNED STARTUP HEALTHY "--fail-if 'full_gc_count > 0'").out, "FAILED: 1 of 3");
}

static void findings_fail_from_their_severity(void **state)
{
    (void)state;
    expect_status(0, STARTUP);
    expect_status(1, STARTUP "--fail-on warning");
    expect_status(0, STARTUP "--fail-on warning --ignore metaspace-startup-gcs");
    assert_contains(expect_status(1, "$FIXTURES/jdk17-parallel-metaspace-cap.log").out, "metaspace-limit");
}

static void what_cannot_be_judged_never_passes(void **state)
{
    (void)state;
    shell(": > empty.log; echo 'Hello, world' > other.log; echo '{\"schema\": 1, \"runs\": [' > cut.json;"
          "echo '{\"schema\": 2, \"runs\": [{}]}' > future.json; gcwhy check " HEALTHY "--format json > verdict.json");
    static const char *const cases[][2] = {
        { "missing.log", "missing.log" },
        { "empty.log", "empty.log" },
        { "other.log", "other.log" },
        { HEALTHY "missing.log", "missing.log" },
        { HEALTHY "--baseline missing.log", "missing.log" },
        { HEALTHY "--baseline empty.log", "empty.log" },
        { HEALTHY "--baseline other.log", "other.log" },
        { HEALTHY "--baseline cut.json", "not valid JSON" },
        { HEALTHY "--baseline future.json", "needs a later gcwhy" },
        { HEALTHY "--baseline verdict.json", "no \"metrics\"" },
        { HEALTHY "--fail-if 'pause_p99 > 1s'", "the nearest is 'pause_p99_ms'" },
        { HEALTHY "--fail-if '1 > 2'", "reads no metric" },
        { HEALTHY "--fail-if 'classes_loaded_count > 1'", "needs jstat -class" },
        { HEALTHY "--fail-if 'pause_count / full_gc_count > 1'", "divides by zero" },
        { HEALTHY "--fail-if 'pause_count > baseline.pause_count'", "needs a --baseline" },
        { HEALTHY "--fail-on error", "info, warning or critical" },
        { HEALTHY "--from 1h", "" },
        { HEALTHY "--baseline " HEALTHY "--work 5000", "--baseline-work" },
        { PLAIN_ZGC, "no pause times" },
        { PLAIN_ZGC "--baseline " PLAIN_ZGC, "does not show pause times" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(expect_status(2, cases[i][0]).err, cases[i][1]);
}

static void a_lost_pause_matters_only_where_it_could_change_the_verdict(void **state)
{
    (void)state;
    shell("sed '/GC(3) Pause.*ms$/s/[0-9.]*ms$/?/' " HEALTHY "> damaged.log");
    assert_contains(expect_status(2, "damaged.log --fail-if 'pause_max_ms > 1s'").err, "lost or unreadable");
    expect_status(2, "damaged.log");
    expect_status(2, "damaged.log --baseline " HEALTHY);
    expect_status(1, "damaged.log --fail-if 'pause_count > 2'");
    expect_status(0, "damaged.log --fail-if 'pause_count > 10000'");
}

static void a_policy_holds_budgets_and_a_warm_up(void **state)
{
    (void)state;
    scratch_file("optional.yaml",
                 span_of("version: 1\nfail_if:\n  - { when: classes_loaded_count > 1, optional: true }\n"));
    assert_contains(expect_status(2, HEALTHY "--policy optional.yaml").err, "nothing was judged");
    assert_contains(expect_status(0, HEALTHY "--policy optional.yaml --fail-on critical").out, "1 skipped");
    scratch_file("warm.yaml", span_of("version: 1\nwarm_up: 2min\nfail_if: full_gc_count > 0\n"));
    expect_status(0, "$FIXTURES/jdk17-parallel-plateau.log --policy warm.yaml");
    expect_status(1, "$FIXTURES/jdk17-parallel-plateau.log --policy warm.yaml --from 0s");
    scratch_file("typo.yaml", span_of("version: 1\nfailif: []\n"));
    assert_contains(expect_status(2, HEALTHY "--policy typo.yaml").err,
                    "typo.yaml:2:1: unknown key 'failif'; the nearest is 'fail_if'");
}

static void a_starter_policy_passes_its_log_and_stops_a_worse_one(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk17-*.log"); *name != NULL; name++) {
        struct outcome outcome = shell("gcwhy check --init $FIXTURES/%s > starter.yaml &&"
                                       " gcwhy check $FIXTURES/%s --policy starter.yaml",
                                       *name, *name);
        if (outcome.status != 0)
            fail_msg("%s:\n%s%s", *name, outcome.out, outcome.err);
    }
    shell("gcwhy check --init " TUNED "> starter.yaml");
    expect_status(1, STARTUP "--policy starter.yaml");
}

static void saved_json_is_the_same_baseline_as_its_log(void **state)
{
    (void)state;
    const char *from_log = expect_status(1, STARTUP "--baseline " TUNED).out;
    assert_contains(from_log, "metadata-gcs: There were none in the baseline.");
    shell("gcwhy " TUNED "--format json > saved.json; iconv -t UTF-16 saved.json > wide.json");
    assert_string_equal(shell("gcwhy check " STARTUP "--baseline saved.json").out, from_log);
    assert_string_equal(shell("gcwhy check " STARTUP "--baseline wide.json").out, from_log);
    assert_string_equal(shell("cat saved.json | gcwhy check " STARTUP "--baseline -").out, from_log);
    assert_string_equal(shell("cat " TUNED "| gcwhy check " STARTUP "--baseline -").out, from_log);
    assert_contains(expect_status(2, STARTUP "--baseline saved.json --from 0.2s").err, "same --from");
}

static void stored_files_are_still_read(void **state)
{
    (void)state;
    const char *stored =
        "--baseline $FIXTURES/stored/baseline-schema-1.json --policy $FIXTURES/stored/policy-version-1.yaml";
    expect_status(0, formatted(TUNED "%s", stored));
    json_t *check = check_named(formatted(STARTUP "%s", stored), "full_gc_count > baseline.full_gc_count + 2");
    assert_string_equal(json_string_value(json_at(check, "result")), "failed");
    assert_near(json_number_at(check, "baseline"), 0, 0);
    assert_string_equal(result_of(formatted(STARTUP "%s", stored), "metaspace"), "passed");
}

static void repetitions_and_work_move_the_limit(void **state)
{
    (void)state;
    save_run("900.json", "\"allocated_bytes\": 900e6, \"span_s\": 10");
    save_run("1000.json", "\"allocated_bytes\": 1000e6, \"span_s\": 10");
    save_run("1300.json", "\"allocated_bytes\": 1300e6, \"span_s\": 13");
    static const struct {
        const char *arguments;
        double limit;
    } cases[] = { { "", 1150e6 },
                  { "--baseline 900.json --baseline 1300.json", 1500e6 },
                  { "--work 2", 2300e6 },
                  { "--work 3000 --baseline-work 6000", 575e6 },
                  { "--per-second", 1495e6 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        json_t *check = check_named(formatted("1300.json --baseline 1000.json %s", cases[i].arguments), "allocation");
        assert_near(json_number_at(check, "limit"), cases[i].limit, 1);
        assert_string_equal(json_string_value(json_at(check, "result")), cases[i].limit < 1300e6 ? "failed" : "passed");
    }
}

static void forks_are_pooled(void **state)
{
    (void)state;
    shell("mkdir before after && cp " TUNED HEALTHY "before && cp " STARTUP "$FIXTURES/jdk17-serial-startup.log after");
    assert_near(json_number_at(check_named("after --baseline before", "metadata-gcs"), "value"), 4 + 4, 0);
    assert_contains(expect_status(1, "after --baseline before").out, "2 JVMs pooled");
    assert_contains(expect_status(2, STARTUP "--baseline after").err, "its own --baseline");
}

static void names_stay_text_in_every_format(void **state)
{
    (void)state;
    const char *command =
        "cp " STARTUP "'<b>|a,%.log' && gcwhy check '<b>|a,%.log' --fail-if '0 < full_gc_count' --format";
    const char *junit = shell("%s junit", command).out, *github = shell("%s github", command).out;
    assert_contains(junit, "<testsuite name=\"&lt;b&gt;|a,%.log\" tests=\"1\" failures=\"1\"");
    assert_contains(junit, "name=\"0 &lt; full_gc_count\"");
    assert_contains(github, "::error title=GC gate failed%3A 0 < full_gc_count::<b>|a,%25.log: 4 (limit 0).");
    assert_lacks(shell("%s markdown", command).out, " <b>");
}

static void compare_shows_changes_and_findings(void **state)
{
    (void)state;
    json_t *json = shell_json("gcwhy compare " STARTUP TUNED "--format json");
    assert_near(json_number_at(json, "metrics.full_gc_count.before"), 4, 0);
    assert_near(json_number_at(json, "metrics.full_gc_count.change_pct"), -100, 0);
    assert_string_equal(json_string_value(json_at(json, "metrics.full_gc_count.trend")), "better");
    assert_string_equal(json_string_value(json_at(json, "findings.gone.0.id")), "metaspace-startup-gcs");
    struct outcome outcome = shell("gcwhy compare " TUNED "$FIXTURES/jdk21-serial-startup.log");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "The JDK changed from 17 to 21.");
    assert_contains(outcome.out, "The collector changed from Parallel to Serial.");
    assert_contains(outcome.out, "Findings that appeared");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_broken_budget_fails_and_says_why),
        cmocka_unit_test(each_run_is_judged),
        cmocka_unit_test(findings_fail_from_their_severity),
        cmocka_unit_test(what_cannot_be_judged_never_passes),
        cmocka_unit_test(a_lost_pause_matters_only_where_it_could_change_the_verdict),
        cmocka_unit_test(a_policy_holds_budgets_and_a_warm_up),
        cmocka_unit_test(a_starter_policy_passes_its_log_and_stops_a_worse_one),
        cmocka_unit_test(saved_json_is_the_same_baseline_as_its_log),
        cmocka_unit_test(stored_files_are_still_read),
        cmocka_unit_test(repetitions_and_work_move_the_limit),
        cmocka_unit_test(forks_are_pooled),
        cmocka_unit_test(names_stay_text_in_every_format),
        cmocka_unit_test(compare_shows_changes_and_findings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

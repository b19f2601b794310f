/* `gcwhy rules`, and users' rule files. */
#include "support/support.h"

#define STORED "$FIXTURES/stored/rules"
#define PARALLEL "$FIXTURES/jdk17-parallel-startup.log"

static const char *refusal_of(const char *yaml)
{
    struct outcome outcome = shell("gcwhy rules --rules %s", scratch_file("faulty.yaml", span_of(yaml)));
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    return outcome.err;
}

/* The keys begin on line 6, in column 5. */
static const char *refusal_of_rule(const char *keys)
{
    return refusal_of(formatted("version: 1\nrules:\n  - id: mine\n    title: T\n"
                                "    <<: { when: true, severity: info, message: M }\n    %s\n",
                                keys));
}

static void built_in_and_stored_rules_pass_their_examples(void **state)
{
    (void)state;
    json_t *built_in = shell_json("gcwhy rules test --format json");
    json_t *all = shell_json("gcwhy rules test --format json --rules " STORED);
    assert_true(json_number_at(built_in, "rule_count") >= 50);
    assert_near(json_number_at(all, "example_count") - json_number_at(built_in, "example_count"), 6, 0);
}

static void the_page_of_rules_is_current(void **state)
{
    (void)state;
    struct outcome diff = shell("gcwhy rules --format markdown | diff - \"$GCWHY_SOURCE_DIR/docs/rules.md\"");
    if (diff.status != 0)
        fail_msg("run: gcwhy rules --format markdown > docs/rules.md\n%s%s", diff.out, diff.err);
}

static void the_example_in_the_manual_works(void **state)
{
    (void)state;
    struct outcome outcome =
        shell("awk '/^```$/ { exit } on; /^```yaml/ { on = 1 }' \"$GCWHY_SOURCE_DIR/docs/writing-rules.md\""
              " > manual.yaml && gcwhy rules test batch-full-gcs --rules manual.yaml");
    assert_string_equal(outcome.out, "1 rule, 2 examples, 0 failures\n");
}

static void a_shown_rule_loads_again_and_passes(void **state)
{
    (void)state;
    struct outcome outcome = shell("gcwhy rules show metaspace-startup-gcs > shown.yaml &&"
                                   " gcwhy rules test metaspace-startup-gcs --rules shown.yaml");
    assert_string_equal(outcome.err, "");
    assert_contains(outcome.out, " 0 failures");
}

static void failing_examples_are_located(void **state)
{
    (void)state;
    struct outcome outcome =
        shell("sed 's/\\* 1.5/* 2/' " STORED "/*.yaml > changed.yaml && gcwhy rules test --rules changed.yaml");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "stored-full-gcs: changed.yaml:40:9: three Full GCs: expected flags [-Xmx384m");
    assert_contains(outcome.out, "got [-Xmx512m");
}

static void a_threshold_is_overridden_without_copying_the_rule(void **state)
{
    (void)state; /* The JVM ran four Full GCs. */
    scratch_file("lax.yaml",
                 span_of("version: 1\nrules:\n  - { id: stored-full-gcs, thresholds: { most_full_gcs: 4 } }\n"));
    scratch_file("shared.yaml", span_of("version: 1\nthresholds: { stored_least_pause: 1min }\n"));
    assert_contains(shell("gcwhy --verbose " PARALLEL " --rules " STORED).out, "The job ran 4 Full GCs.");
    static const char *const silencers[] = { "--rules lax.yaml", "--rules shared.yaml", "--ignore stored-full-gcs" };
    for (size_t i = 0; i < COUNT_OF(silencers); i++) {
        struct outcome outcome = shell("gcwhy --verbose " PARALLEL " --rules " STORED " %s", silencers[i]);
        assert_int_equal(outcome.status, 0);
        assert_lacks(outcome.out, "The job ran");
    }
}

static void a_users_names_do_not_reach_the_built_in_rules(void **state)
{
    (void)state;
    scratch_file("clash.yaml", span_of("version: 1\nlet: { metadata_gc_count: 0, fit_heap: \"'text'\" }\n"));
    assert_string_equal(shell("gcwhy " PARALLEL " --rules clash.yaml").out, shell("gcwhy " PARALLEL).out);
}

static void faults_in_a_rule_are_located(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "when: 1 < ful_gc_count", "faulty.yaml:6:15: unknown name 'ful_gc_count'; the nearest is 'full_gc_count'" },
        { "when: >-\n      true and\n        ful_gc_count > 1", "faulty.yaml:8:9: unknown name" },
        { "message: \"It ran {ful_gc_count}\"", "faulty.yaml:6:23: unknown name" },
        { "mesage: M", "faulty.yaml:6:5: unknown key 'mesage'; the nearest is 'message'" },
        { "severity: warn", "faulty.yaml:6:15: unknown severity 'warn'; the nearest is 'warning'" },
        { "severity: { if: true, then: info }", "a severity that has no condition" },
        { "collectors: [G1]", "the nearest is 'g1'" },
        { "jdks: 17-8", "write JDKs as" },
        { "when: full_gc_count", "expected a condition, but this is a count" },
        { "when: ! true", "write 'not' for '!'" },
        { "message: Use this: that", "faulty.yaml:6:22: not valid YAML" },
        { "message: {span_s}", "put quotes around" },
        { "flags: -XX:MetaSpaceSize=1m", "the nearest is 'MetaspaceSize'" },
        { "flags: -Xmx{span_s}", "expected a size, but this is a time" },
        { "flags: -XX:+MetaspaceSize", "takes a value" },
        { "flags: -Xmx1g; reboot", "expected one JVM option" },
        { "flags: -Dmy.$(id)=1", "unknown JVM flag" },
        { "flags: -Xmx{advised_value(Xmn)}", "only in sentences" },
        { "explains: explicit-gcs", "the nearest is 'explicit-gc'" },
        { "when: fired('mine')", "'mine' depends on itself" },
        { "let: { a: b + 1, b: a }", "'a' depends on itself" },
        { "thresholds: { a: span_s }", "a threshold is a constant" },
        { "thresholds: { limit: 1, limt: 2 }\n    when: span_s > limit", "'limt'; the nearest in use is 'limit'" },
        { "examples: { given: { span: 1 }, expect: info }", "the nearest is 'span_s'" },
        { "severity: { use: bycost }", "unknown list 'bycost'; the nearest is 'by_cost'" },
        { "flags: { set: -Xmx1g, choose: -Xmx2g }", "either 'set' or 'remove'" },
        { "kind: symptoms", "the nearest is 'symptom'" },
        { "title: Again", "the key 'title' is given twice" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(refusal_of_rule(cases[i][0]), cases[i][1]);
}

static void faults_in_a_file_are_named(void **state)
{
    (void)state;
    assert_contains(refusal_of("# nothing\n"), "the file is empty");
    assert_contains(refusal_of("rules: []\n"), "'version: 1'");
    assert_contains(refusal_of("version: 1\nlists: { by_cost: { use: by_cost } }\n"), "does one use itself?");
    assert_contains(refusal_of("version: 2\nnew: thing\n"), "needs a later gcwhy");
    assert_contains(refusal_of("version: 1\nrules:\n\t- id: a\n"), "not tabs");
    assert_contains(refusal_of("version: 1\n---\nversion: 1\n"), "one YAML document");
    assert_contains(refusal_of("version: 1\nrules: [{ id: explicit-gcs, severity: info }]\n"),
                    "did you mean 'explicit-gc'?");
    assert_contains(shell("gcwhy rules --ignore explicitgc").err, "the nearest is 'explicit-gc'");
    assert_contains(shell("mkdir -p none && gcwhy rules --rules none").err, "no rule files");
}

static void files_past_the_limits_are_refused(void **state)
{
    (void)state;
    const char *repeated = "version: 1\na0: &a0 [x, x, x, x]\n", *nested = "version: 1\na: ";
    for (int i = 1; i < 40; i++) {
        repeated = formatted("%sa%d: &a%d [*a%d, *a%d, *a%d]\n", repeated, i, i, i - 1, i - 1, i - 1);
        nested = formatted("%s[", nested);
    }
    assert_contains(refusal_of(repeated), "counting what aliases repeat");
    assert_contains(refusal_of(nested), "limit of 32 levels");
    assert_contains(refusal_of("version: 1\na: &a [*a]\n"), "no anchor '&a'");
    assert_contains(shell("yes '# filler' | head -c 2000000 > large.yaml; gcwhy rules --rules large.yaml").err,
                    "limit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(built_in_and_stored_rules_pass_their_examples),
        cmocka_unit_test(the_page_of_rules_is_current),
        cmocka_unit_test(the_example_in_the_manual_works),
        cmocka_unit_test(a_shown_rule_loads_again_and_passes),
        cmocka_unit_test(failing_examples_are_located),
        cmocka_unit_test(a_threshold_is_overridden_without_copying_the_rule),
        cmocka_unit_test(a_users_names_do_not_reach_the_built_in_rules),
        cmocka_unit_test(faults_in_a_rule_are_located),
        cmocka_unit_test(faults_in_a_file_are_named),
        cmocka_unit_test(files_past_the_limits_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

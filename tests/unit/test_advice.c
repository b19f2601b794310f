/* Ranking, folding and merging, on rules of the test's own with the built-in ones ignored. */
#include "base/text.h"
#include "rules/judge.h"
#include "support/support.h"

static struct setup {
    struct text yaml;
    struct estimate metrics[METRIC_ID_COUNT];
    struct jvm_target target;
    struct jvm_flags flags;
    struct rules *rules;
    bool (*search)(const struct simulator *simulator, struct merge *merge);
    struct advice advice;
} setup;

static int set_up(void **state)
{
    (void)state;
    setup = (struct setup){ .target = { 17, 17, COLLECTOR_G1 } };
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        setup.metrics[i] = estimate_unknown();
    text_addf(&setup.yaml, "version: 1\nrules:\n");
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    advice_free(&setup.advice);
    rules_free(setup.rules);
    jvm_flags_free(&setup.flags);
    text_free(&setup.yaml);
    return 0;
}

/* The keys override those of a warning that always fires. */
static void add_rule(const char *id, const char *keys)
{
    text_addf(&setup.yaml, "  - { <<: { title: T, when: true, severity: warning, message: M. }, id: %s, %s }\n", id,
              keys);
}

static const struct advice *advised_with(const char *flags)
{
    struct error err;
    char *path = (char *)scratch_file("rules.yaml", text_span(&setup.yaml));
    advice_free(&setup.advice);
    rules_free(setup.rules);
    setup.rules = rules_load(&(string_list){ &path, 1, 1 }, NULL, &err);
    if (setup.rules == NULL) {
        fail_msg("%s", err.message);
        abort();
    }
    array_each (rule, &setup.rules->list)
        (*rule)->ignored = item_is_built_in((*rule)->source[KEY_ID]) || strcmp((*rule)->id, "ignored") == 0;
    jvm_flags_free(&setup.flags);
    assert_true(jvm_flags_parse(&setup.flags, span_of(flags != NULL ? flags : ""), FLAG_FROM_USER, &err));
    struct facts facts = { setup.metrics, NULL, setup.target, &setup.flags, flags != NULL };
    advise_on_facts(setup.rules, facts,
                    (struct predictor){ .search = setup.search,
                                        .values = { estimate_exact(0), estimate_unknown(), estimate_unknown() } },
                    &setup.advice);
    return &setup.advice;
}

static const char *line_with(const char *flags)
{
    const char *line = "";
    const struct advice *advice = advised_with(flags);
    array_each (flag, &advice->flags)
        line = formatted("%s%s%s", line, line[0] != '\0' ? " " : "", flag->option);
    return line;
}

static const char *outline(void)
{
    const char *ids = "";
    const struct advice *advice = advised_with("");
    array_each (finding, &advice->findings) {
        ids = formatted("%s %s", ids, finding->id);
        array_each (symptom, &finding->symptoms)
            ids = formatted("%s>%s", ids, symptom->id);
    }
    return ids;
}

static void findings_rank_by_severity_then_risk_then_cost(void **state)
{
    (void)state;
    add_rule("note", "severity: info");
    add_rule("cheap", "cost: 10ms");
    add_rule("dear", "cost: 1s");
    add_rule("risk", "why: W.");
    add_rule("grave", "severity: [{if: false, then: info}, {if: true, then: critical}, warning], cost: 1ms");
    assert_string_equal(outline(), " grave risk dear cheap note");
}

static void symptoms_fold_under_the_root_cause_without_their_flags(void **state)
{
    (void)state;
    add_rule("cause", "explains: [middle, graver]");
    add_rule("middle", "explains: [leaf, cause]");
    add_rule("leaf", "flags: -Xmx1g");
    add_rule("graver", "severity: critical");
    assert_string_equal(outline(), " graver cause>middle>leaf");
    assert_string_equal(line_with(""), "");
}

static void a_mere_symptom_leads_only_if_nothing_explains_it(void **state)
{
    (void)state;
    add_rule("felt", "kind: symptom, cost: 9s");
    add_rule("cheap", "cost: 1s");
    assert_string_equal(outline(), " cheap felt");
    add_rule("grave", "kind: symptom, severity: critical");
    assert_string_equal(outline(), " grave cheap felt");
    add_rule("middle", "cost: 5ms, explains: grave");
    add_rule("root", "cost: 1ms, explains: middle");
    assert_string_equal(outline(), " root>grave>middle cheap felt");
    assert_int_equal(setup.advice.findings.items[0].severity, SEVERITY_CRITICAL);
}

static void a_named_list_is_read_in_the_rule_that_uses_it(void **state)
{
    (void)state;
    add_rule("dear", "cost: 2s, let: { size: 64M }, severity: { use: mine }, flags: [{ use: heap }, -Xmn8m]");
    add_rule("cheap", "cost: 2ms, severity: { use: mine }");
    text_addf(&setup.yaml, "lists:\n  mine: [{ if: cost > 1s, then: critical }, info]\n  heap: '-Xmx{size}'\n");
    assert_string_equal(line_with(NULL), "-Xmx64m -Xmn8m");
    assert_int_equal(advice_finding(&setup.advice, "dear")->severity, SEVERITY_CRITICAL);
    assert_int_equal(advice_finding(&setup.advice, "cheap")->severity, SEVERITY_INFO);
}

/* A model that finds the young generation's option to be all that is wrong. */
static bool blame_the_young_size(const struct simulator *simulator, struct merge *merge)
{
    (void)simulator;
    array_each (lever, &merge->levers)
        lever->pulled = strcmp(lever->name, "Xmn") == 0;
    return true;
}

static void the_model_settles_levers_and_their_own_values_stand_in_for_it(void **state)
{
    (void)state;
    add_rule("a", "flags: [{ try_removing: Xmn NewSize MaxGCPauseMillis }, { choose: -Xmx1g }, -XX:+AlwaysPreTouch]");
    assert_string_equal(line_with("-Xmx256m -Xmn8m -XX:MaxGCPauseMillis=50"), "-Xmx1024m -XX:+AlwaysPreTouch");
    assert_int_equal(setup.advice.remove_flags.count, 0);
    setup.search = blame_the_young_size;
    assert_string_equal(line_with("-Xmx256m -Xmn8m -XX:MaxGCPauseMillis=50"), "-XX:+AlwaysPreTouch");
    assert_int_equal(setup.advice.remove_flags.count, 1);
    assert_string_equal(setup.advice.remove_flags.items[0], "-Xmn8m");
}

static void a_heap_that_is_a_percentage_stays_one(void **state)
{
    (void)state;
    setup.metrics[METRIC_heap_max_bytes] = estimate_exact(GB);
    add_rule("a", "flags: [-Xmx2g, -Xms2g], message: '{advised(MaxHeapSize)}'");
    assert_string_equal(line_with("-XX:MaxRAMPercentage=25"),
                        "-XX:MaxRAMPercentage=50.0 -XX:InitialRAMPercentage=50.0");
    assert_string_equal(setup.advice.findings.items[0].message, "-XX:MaxRAMPercentage=50.0");
    assert_string_equal(setup.advice.flags.items[0].old_value, "25.0");
    assert_string_equal(line_with("-XX:MaxRAMPercentage=25 -Xms64m"), "-XX:MaxRAMPercentage=50.0 -Xms2048m");
    assert_string_equal(line_with("-XX:MaxRAMPercentage=25 -Xmx1g"), "-Xmx2048m -Xms2048m");
}

static void an_ignored_rule_still_suppresses_but_folds_nothing(void **state)
{
    (void)state;
    add_rule("ignored", "suppresses: harmful, explains: symptom");
    add_rule("harmful", "flags: -Xmx1g");
    add_rule("symptom", "when: fired('ignored')");
    assert_string_equal(outline(), " symptom");
}

static void a_rule_without_evidence_names_the_logging(void **state)
{
    (void)state;
    setup.metrics[METRIC_full_gc_count] = estimate_exact(0);
    add_rule("lacks", "when: full_gc_count > 0 and stall_count > 0 or metaspace_committed_peak_bytes > 1G");
    add_rule("other-collector", "when: stall_count > 0, collectors: zgc");
    add_rule("older-jdk", "when: stall_count > 0, jdks: 8-11");
    add_rule("flags", "when: has_flag(Xmn)");
    const struct advice *advice = advised_with(NULL);
    assert_int_equal(advice->not_evaluated.count, 2);
    assert_string_equal(advice_unevaluated(advice, "lacks")->missing, "metaspace_committed_peak_bytes");
    assert_contains(advice_unevaluated(advice, "lacks")->needs, "-Xlog:gc*");
    assert_string_equal(advice_unevaluated(advice, "flags")->needs, "--flags");
}

static void sentences_agree_with_the_merged_line(void **state)
{
    (void)state;
    setup.metrics[METRIC_full_gc_count] = estimate_exact(4);
    add_rule("small",
             "flags: '-Xmx{300.2M}', effect: '{full_gc_count} -> {predicted.metadata_gc_count}', message: "
             "['{{{full_gc_count}}.', 'Use {advised(MaxHeapSize)}.', 'Never {stall_count}.', '{advised(Xmn)}']");
    add_rule("large", "flags: [-Xmx1g, -Xmn100m]");
    assert_string_equal(line_with("-Xmx256m"), "-Xmx1024m -Xmn100m");
    const struct finding *small = advice_finding(&setup.advice, "small");
    assert_string_equal(small->message, "{4}. Use -Xmx1024m.");
    assert_string_equal(small->effect, "4 -> 0");
    assert_string_equal(small->flags.items[0], "-Xmx1024m");
    assert_int_equal(small->evidence.count, 1);
    assert_string_equal(setup.advice.flags.items[0].old_value, "256m");
    assert_near(setup.advice.extra_memory_bytes, 768 * MB, 0);
    assert_contains(setup.advice.notes.items[0], "768M more");
}

static void the_higher_rank_wins_a_conflict(void **state)
{
    (void)state;
    add_rule("low", "severity: info, flags: [-Xmx128m, -XX:G1ReservePercent=15, -Xmn8m, {remove: MaxGCPauseMillis}]");
    add_rule("high",
             "flags: [-Xmx512m, -XX:G1ReservePercent=20, {remove: NewSize Xmn NewRatio}, -XX:MaxGCPauseMillis=99]");
    assert_string_equal(line_with("-Xmx256m -Xmn64m -XX:MaxGCPauseMillis=1"),
                        "-Xmx512m -XX:G1ReservePercent=20 -XX:MaxGCPauseMillis=99");
    assert_int_equal(setup.advice.remove_flags.count, 1);
    assert_string_equal(setup.advice.remove_flags.items[0], "-Xmn64m");
    assert_int_equal(advice_finding(&setup.advice, "low")->flags.count, 0);
}

static void flags_are_valid_on_every_candidate_jdk(void **state)
{
    (void)state;
    add_rule("a", "flags: [-XX:G1HeapRegionSize=40m, -XX:G1NewSizePercent=20, -XX:G1MaxNewSizePercent=70, "
                  "-XX:G1PeriodicGCInterval=5000, -XX:+CMSScavengeBeforeRemark]");
    const char *percents = "-XX:+UnlockExperimentalVMOptions -XX:G1NewSizePercent=20 -XX:G1MaxNewSizePercent=70";
    setup.target = (struct jvm_target){ 11, 0, COLLECTOR_G1 };
    assert_string_equal(line_with(NULL), formatted("-XX:G1HeapRegionSize=32m %s", percents));
    setup.target.min_jdk = 21;
    assert_string_equal(line_with(NULL),
                        formatted("-XX:G1HeapRegionSize=64m %s -XX:G1PeriodicGCInterval=5000", percents));
    setup.target = (struct jvm_target){ 8, 11, COLLECTOR_CMS };
    assert_string_equal(line_with(NULL), "-XX:+CMSScavengeBeforeRemark");
    setup.target.collector = COLLECTOR_UNKNOWN;
    assert_string_equal(line_with(NULL), "");
}

static void flags_that_change_nothing_are_left_out(void **state)
{
    (void)state;
    add_rule("pair", "flags: [-XX:MetaspaceSize=256m, -XX:MaxMetaspaceSize=256m]");
    assert_string_equal(line_with("-XX:MaxMetaspaceSize=256m"), "-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m");
    assert_string_equal(line_with("-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m"), "");
}

static void limits_hold_what_stands_under_them(void **state)
{
    (void)state;
    add_rule("shrink", "flags: [-Xmx512m, -XX:MetaspaceSize=500m]");
    add_rule("cap", "flags: -XX:MaxMetaspaceSize=500m");
    assert_string_equal(line_with("-Xms2g -Xmx2g -Xmn1g"),
                        "-Xmx512m -XX:MetaspaceSize=400m -XX:MaxMetaspaceSize=500m -Xms512m -Xmn256m");
}

/* Beside the heap and its 5%: 40M of metaspace, as much for code, 96M of the JVM's own, and 32 stacks of 1M. */
static void the_heap_is_cut_to_the_memory_limit(void **state)
{
    (void)state;
    setup.metrics[METRIC_metaspace_committed_peak_bytes] = estimate_exact(40 * MB);
    add_rule("grow", "flags: [-Xmx1g, -Xms1g]");
    setup.metrics[METRIC_memory_limit_bytes] = estimate_exact(2 * GB);
    assert_string_equal(line_with("-Xmx256m"), "-Xmx1024m -Xms1024m");
    setup.metrics[METRIC_memory_limit_bytes] = estimate_exact(GB);
    assert_string_equal(line_with("-Xmx256m"), "-Xmx777m -Xms777m"); /* (1024 - 208) / 1.05 */
    assert_contains(setup.advice.notes.items[0], "-Xmx1024m is cut to fit: it needs about 1.25G");
    setup.metrics[METRIC_memory_limit_bytes] = estimate_exact(512 * MB);
    assert_string_equal(line_with("-Xmx256m"), "");
    assert_contains(setup.advice.notes.items[0], "-Xmx1024m is left out");
    assert_near(setup.advice.extra_memory_bytes, 0, 0);
}

static void short_memory_never_gives_a_cap_below_the_least(void **state)
{
    (void)state;
    setup.metrics[METRIC_metaspace_committed_peak_bytes] = estimate_exact(100 * MB);
    add_rule("plateau", "flags: [{set: -XX:MetaspaceSize=256m, at_least: 128M, needs_memory: false}, "
                        "{set: -XX:MaxMetaspaceSize=256m, at_least: 128M, needs_memory: false}]");
    setup.metrics[METRIC_memory_limit_bytes] = estimate_exact(638 * MB); /* 210M of heap, 228M native, 200M left */
    assert_string_equal(line_with("-Xmx200m"), "-XX:MetaspaceSize=200m -XX:MaxMetaspaceSize=200m");
    setup.metrics[METRIC_memory_limit_bytes] = estimate_exact(550 * MB);
    assert_string_equal(line_with("-Xmx200m -XX:MaxMetaspaceSize=110m"), "");
    assert_string_equal(line_with("-Xmx200m"), "-XX:MetaspaceSize=128m");
    assert_near(setup.advice.extra_memory_bytes, 0, 0);
    setup.metrics[METRIC_memory_limit_bytes] = estimate_exact(350 * MB);
    assert_string_equal(line_with("-Xmx200m"), "");
}

#define RULE_TEST(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        RULE_TEST(findings_rank_by_severity_then_risk_then_cost),
        RULE_TEST(symptoms_fold_under_the_root_cause_without_their_flags),
        RULE_TEST(a_mere_symptom_leads_only_if_nothing_explains_it),
        RULE_TEST(a_named_list_is_read_in_the_rule_that_uses_it),
        RULE_TEST(the_model_settles_levers_and_their_own_values_stand_in_for_it),
        RULE_TEST(a_heap_that_is_a_percentage_stays_one),
        RULE_TEST(an_ignored_rule_still_suppresses_but_folds_nothing),
        RULE_TEST(a_rule_without_evidence_names_the_logging),
        RULE_TEST(sentences_agree_with_the_merged_line),
        RULE_TEST(the_higher_rank_wins_a_conflict),
        RULE_TEST(flags_are_valid_on_every_candidate_jdk),
        RULE_TEST(flags_that_change_nothing_are_left_out),
        RULE_TEST(limits_hold_what_stands_under_them),
        RULE_TEST(the_heap_is_cut_to_the_memory_limit),
        RULE_TEST(short_memory_never_gives_a_cap_below_the_least),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

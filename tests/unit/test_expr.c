/* The expression language: units, three-valued logic, bounds and errors. */
#include "expr/expr.h"
#include "support/support.h"

static struct estimate metrics[METRIC_ID_COUNT], baseline[METRIC_ID_COUNT];

static int set_metrics(void **state)
{
    (void)state;
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        metrics[i] = baseline[i] = estimate_unknown();
    metrics[METRIC_pause_max_ms] = estimate_exact(200);
    metrics[METRIC_pause_total_ms] = estimate_exact(3000);
    metrics[METRIC_span_s] = estimate_exact(60);
    metrics[METRIC_end_uptime_s] = estimate_exact(0.7);
    metrics[METRIC_throughput_pct] = estimate_exact(95);
    metrics[METRIC_heap_max_bytes] = estimate_exact(256 * MB);
    metrics[METRIC_allocation_rate_bytes_per_s] = estimate_exact(2 * MB);
    metrics[METRIC_full_gc_count] = estimate_exact(0);
    metrics[METRIC_metadata_gc_count] = estimate_of(4, 3, 5);
    metrics[METRIC_pause_count] = estimate_of(10, 10, INFINITY);
    baseline[METRIC_pause_total_ms] = estimate_exact(2000);
    return 0;
}

/* The value as people read it, or the error. */
static const char *result_of(const char *source)
{
    struct compiler compiler = { 0 };
    struct jvm_flags flags = { 0 };
    struct error err;
    assert_true(jvm_flags_parse(&flags, span_of("-Xmn16m -XX:MaxPermSize=64m -XX:-UseAdaptiveSizePolicy"),
                                FLAG_FROM_USER, &err));
    const struct expr *expr =
        expr_compile(&(struct scope){ .compiler = &compiler }, (struct item){ 0 }, span_of(source), &err);
    const char *result = expr == NULL ? formatted("%s", err.message) : NULL;
    if (expr != NULL) {
        struct facts facts = { metrics, baseline, { 11, 17, COLLECTOR_G1 }, &flags, true };
        struct evaluation evaluation = evaluation_start(&compiler, facts, &compiler.arena);
        result = formatted("%s", value_label(expr_value(&evaluation, expr), expr->type).text);
    }
    compiler_free(&compiler);
    jvm_flags_free(&flags);
    return result;
}

static void expect_results(const char *const cases[][2], size_t count)
{
    for (size_t i = 0; i < count; i++)
        assert_string_equal(formatted("%s is %s", cases[i][0], result_of(cases[i][0])),
                            formatted("%s is %s", cases[i][0], cases[i][1]));
}

static void operators_bind_as_usual(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "1 + 2 * 3", "7" },
        { "(1 + 2) * 3", "9" },
        { "8 - 2 - 1", "5" },
        { "8 / 2 / 2", "2" },
        { "-2 * 3 + 1", "-5" },
        { "not 1 > 2 and false", "no" },
        { "true or false and false", "yes" },
        { "not not true", "yes" },
    };
    expect_results(cases, COUNT_OF(cases));
}

static void units_are_converted(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "pause_max_ms == 0.2s", "yes" },
        { "pause_max_ms == 200", "yes" },
        { "pause_max_ms >= 200 ms", "yes" },
        { "end_uptime_s == 700ms", "yes" },
        { "span_s == 1min and span_s == 60", "yes" },
        { "span_s - 500ms == 59.5", "yes" },
        { "pause_total_ms / span_s == 5%", "yes" },
        { "percent(pause_total_ms / span_s)", "5.0%" },
        { "throughput_pct == 95% and throughput_pct == 95", "yes" },
        { "throughput_pct * 50%", "47.5%" },
        { "throughput_pct - 5%", "90.0%" },
        { "heap_max_bytes * 25%", "64.0M" },
        { "heap_max_bytes == 256MiB and heap_max_bytes == 0.25g", "yes" },
        { "heap_max_bytes / allocation_rate_bytes_per_s == 128s", "yes" },
        { "heap_max_bytes / 500ms", "512M/s" },
        { "allocation_rate_bytes_per_s == 2M/s", "yes" },
        { "allocation_rate_bytes_per_s * 500ms", "1.0M" },
        { "120 / span_s == 2/s", "yes" },
        { "pause_total_ms == baseline.pause_total_ms * 1.5", "yes" },
    };
    expect_results(cases, COUNT_OF(cases));
}

static void unknown_is_a_third_truth(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "stall_count > 0", "unknown" },
        { "not stall_count > 0", "unknown" },
        { "stall_count > 0 and false", "no" },
        { "stall_count > 0 and true", "unknown" },
        { "stall_count > 0 or true", "yes" },
        { "false or stall_count > 0", "unknown" },
        { "1 / full_gc_count", "unknown" },
        { "0 * stall_count", "unknown" },
        { "max(stall_count, 1)", "unknown" },
        { "known(stall_count)", "no" },
        { "first(stall_count, baseline.stall_count, 3)", "3" },
        { "if(stall_count > 0, 1, 2)", "2" },
    };
    expect_results(cases, COUNT_OF(cases));
}

static void estimates_are_compared_by_their_bounds(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "metadata_gc_count > 2", "yes" },
        { "metadata_gc_count > 5", "no" },
        { "metadata_gc_count > 3", "unknown" },
        { "metadata_gc_count >= 3", "yes" },
        { "metadata_gc_count == 4", "unknown" },
        { "metadata_gc_count != 6", "yes" },
        { "10 - metadata_gc_count", "about 6 (5 to 7)" },
        { "metadata_gc_count * -2", "about -8 (-10 to -6)" },
        { "abs(metadata_gc_count - 4)", "0 to 1" },
        { "1 / (metadata_gc_count - 4)", "unknown" },
        { "pause_count * 2", "at least 20" },
        { "pause_count > 100", "unknown" },
        { "20 / pause_count", "0 to 2" },
        { "low(metadata_gc_count) + high(metadata_gc_count)", "8" },
        { "best(metadata_gc_count) == 4", "yes" },
        { "jdk >= 11", "yes" },
        { "jdk >= 17", "unknown" },
    };
    expect_results(cases, COUNT_OF(cases));
}

static void functions_read_values_and_flags(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "round_up(129M, 64M)", "192M" },
        { "round_down(129M, 64M)", "128M" },
        { "power_of_two(1200K)", "2.0M" },
        { "min(3s, pause_max_ms, 1h)", "200 ms" },
        { "one_of(collector, 'cms', 'g1') and concurrent", "yes" },
        { "count(1, 'Full GC')", "1 Full GC" },
        { "count(metadata_gc_count, 'class', 'classes')", "about 4 (3 to 5) classes" },
        { "flag(NewSize)", "16.0M" },
        { "flag(UseAdaptiveSizePolicy)", "no" },
        { "flag(NewRatio)", "unknown" },
        { "has_flag(NewRatio)", "no" },
        { "written(MaxNewSize)", "-Xmn16m" },
        { "accepts(G1UseAdaptiveIHOP)", "yes" },
        { "accepts(G1PeriodicGCInterval) or accepts(UseAdaptiveSizePolicy)", "no" },
        { "obsolete_flags()", "-XX:MaxPermSize=64m" },
    };
    expect_results(cases, COUNT_OF(cases));
}

static void faults_are_named_with_their_column(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        { "1 < pause_p99ms", "column 5: unknown metric 'pause_p99ms'; the nearest is 'pause_p99_ms'" },
        { "baseline.ful_gc_count > 0", "the nearest is 'full_gc_count'" },
        { "span_s > 5m", "column 10: 'm' could be minutes or megabytes" },
        { "span_s > 5sec", "unknown unit 'sec'" },
        { "pause_max_ms > 2G", "column 14: a time and a size do not go together" },
        { "full_gc_count > 5%", "a count and a percentage do not go together" },
        { "baseline.pause_total_ms + 20%", "multiply" },
        { "collector == 'G1'", "the nearest is 'g1'" },
        { "collector == g1", "needs quotes" },
        { "1 < 2 && true", "write 'and' for '&&'" },
        { "full_gc_count = 0", "write '==' for '='" },
        { "1 < 2 < 3", "takes numbers, not a condition" },
        { "full_gc_count and true", "joins conditions" },
        { "(1 + 2", "expected ')', but the expression ends" },
        { "pause_max_ms > 1,000", "expected an operator, not ',000'" },
        { "mx(1, 2)", "the nearest is 'max'" },
        { "abs(1, 2)", "at most 1 argument" },
        { "flag(Xmx)", "the nearest is 'MaxHeapSize'" },
        { "fired('x')", "for rules only" },
        { "'open", "never closed" },
        { "", "expected a value" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_contains(result_of(cases[i][0]), cases[i][1]);
}

static void depth_is_limited(void **state)
{
    (void)state;
    const char *opened = "1", *chain = "1";
    for (int i = 0; i < 300; i++) {
        opened = formatted("(%s", opened);
        chain = formatted("%s+1", chain);
    }
    assert_contains(result_of(opened), "limit of 100 levels");
    assert_contains(result_of(chain), "limit of 200 operations");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operators_bind_as_usual),
        cmocka_unit_test(units_are_converted),
        cmocka_unit_test(unknown_is_a_third_truth),
        cmocka_unit_test(estimates_are_compared_by_their_bounds),
        cmocka_unit_test(functions_read_values_and_flags),
        cmocka_unit_test(faults_are_named_with_their_column),
        cmocka_unit_test(depth_is_limited),
    };
    return cmocka_run_group_tests(tests, set_metrics, NULL);
}

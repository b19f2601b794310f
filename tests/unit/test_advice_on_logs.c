/* The built-in rules on logs of real JVMs, whose workloads say what is wrong with them. */
#include "support/support.h"

/* "-XX:A=1 -XX:B=2" */
static const char *line_of_flags(const struct advice *advice)
{
    const char *line = "";
    array_each (flag, &advice->flags)
        line = formatted("%s%s%s", line, *line != '\0' ? " " : "", flag->option);
    return line;
}

/* For each fixture that matches: the finding is there with that severity, or, for NULL, is not. */
static void expect(const char *pattern, const char *id, const char *severity)
{
    for (const char *const *name = fixture_names(pattern); *name != NULL; name++) {
        const struct finding *finding = advice_finding(&analyze_file(fixture_path(*name), NULL)->advice, id);
        const char *actual = finding != NULL ? severity_id(finding->severity) : "absent";
        if (strcmp(actual, severity != NULL ? severity : "absent") != 0)
            fail_msg("%s: %s is %s", *name, id, actual);
    }
}

static void expect_flags(const char *pattern, const char *given, const char *line)
{
    for (const char *const *name = fixture_names(pattern); *name != NULL; name++) {
        const char *actual = line_of_flags(&analyze_file(fixture_path(*name), given)->advice);
        if (strcmp(actual, line) != 0)
            fail_msg("%s: the flags are '%s', not '%s'", *name, actual, line);
    }
}

static void expect_calm(const char *pattern)
{
    for (const char *const *name = fixture_names(pattern); *name != NULL; name++) {
        const struct advice *advice = &analyze_file(fixture_path(*name), NULL)->advice;
        array_each (finding, &advice->findings) {
            if (finding->severity != SEVERITY_INFO)
                fail_msg("%s: %s: %s", *name, finding->id, finding->message);
        }
        assert_int_equal(advice->remove_flags.count, 0);
    }
    expect_flags(pattern, NULL, "");
}

static void healthy_runs_get_no_warning_and_no_flags(void **state)
{
    (void)state;
    expect_calm("*-healthy*.log*");
    expect_calm("*-healthy*.jstat");
    expect_calm("*-epsilon-basic.log");
}

static void a_plateau_or_churn_is_never_called_a_leak(void **state)
{
    (void)state;
    static const char *const patterns[] = { "*-plateau.log*", "*-plateau.jstat", "*-startup*.log",
                                            "*-churn*.log*",  "*-churn*.jstat",  "*-regrow*.log" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        expect(patterns[i], "classloader-leak", NULL);
        expect(patterns[i], "heap-leak", NULL);
    }
    expect("*-plateau.log*", "metaspace-growth", NULL);
    expect("*-plateau.log*", "metaspace-churn", NULL);
    expect("*-startup*.log", "metaspace-churn", NULL);
}

static void leaks_are_called_leaks_and_get_no_flags(void **state)
{
    (void)state;
    expect("*-heap-leak-long.[lj]*", "heap-leak", "critical");
    expect_flags("*-heap-leak-long.[lj]*", NULL, "");
    expect("*-[pzs]*-loader-leak-long.[lj]*", "classloader-leak", "critical");
    expect("*-loader-leak-long.[lj]*", "metaspace-startup-gcs", NULL);
    expect_flags("*-loader-leak-long.[lj]*", NULL, "");
}

static void g1_cannot_tell_a_leak_from_dead_young_loaders(void **state)
{
    (void)state;
    expect("*-g1-loader-leak-long.log*", "classloader-leak", NULL);
    expect("*-g1-loader-leak-long.log*", "metaspace-growth", "warning");
    expect("*-g1-young-loader-churn-long.log*", "metaspace-growth", "warning");
}

/* These runs end with 106M committed, so twice the peak is under 256M. */
static void a_plateau_gets_a_size_and_a_fuse(void **state)
{
    (void)state;
    static const char equal[] = "-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m";
    expect("jdk17-parallel-plateau.[lj]*", "metaspace-startup-gcs", "warning");
    expect_flags("jdk17-parallel-plateau.[lj]*", NULL, equal);
    expect_flags("jdk21-serial-plateau.log", NULL, equal);
    expect_flags("jdk17-parallel-plateau.log", "-XX:MaxMetaspaceSize=1g", "-XX:MetaspaceSize=256m");
    static const char *const concurrent[] = { "*-g1-plateau.log*", "*-zgc*-plateau.log*", "*-shenandoah-plateau.log*" };
    for (size_t i = 0; i < COUNT_OF(concurrent); i++) {
        expect(concurrent[i], "metaspace-startup-gcs", "info");
        expect_flags(concurrent[i], NULL, "-XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=512m");
    }
}

static void a_short_start_up_gets_no_cap(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("*-startup.log"); *name != NULL; name++) {
        const char *line = line_of_flags(&analyze_file(fixture_path(*name), NULL)->advice);
        if (strstr(*name, "-cms-") == NULL) /* CMS may never get round to a cycle in so short a run */
            assert_contains(line, "-XX:MetaspaceSize=");
        assert_lacks(line, "MaxMetaspaceSize");
    }
}

static void churn_gets_a_higher_size_and_never_an_equal_cap(void **state)
{
    (void)state;
    expect("*-serial-loader-churn*.log", "metaspace-churn", "warning");
    expect("*-parallel-loader-churn*.[lj]*", "metaspace-churn", "warning");
    expect("*-shenandoah-loader-churn*.log*", "metaspace-churn", "warning");
    expect("jdk17-zgc-loader-churn.log", "metaspace-churn", "warning");
    expect("*-g1-loader-churn-tenured.log", "metaspace-startup-gcs", NULL);
    expect_flags("*-g1-loader-churn-tenured.log", NULL, "-XX:MetaspaceSize=256m");
    expect("*-g1-loader-churn-equal-sizes.log", "metaspace-equal-sizes-churn", "warning");
}

static void full_limits_are_critical(void **state)
{
    (void)state;
    expect("*-metaspace-cap.log", "metaspace-limit", "critical");
    expect("*-class-space-full.log", "class-space-limit", "critical");
    expect("*-class-space-full.log", "metaspace-limit", NULL);
    expect("*-permgen-cap.log", "permgen-limit", "critical");
    expect_flags("jdk7-serial-permgen.log", NULL, "-XX:PermSize=256m -XX:MaxPermSize=256m");
}

static void each_heap_problem_is_named(void **state)
{
    (void)state;
    expect("*-system-gc.log", "explicit-gc", "warning");
    expect("*-old-fills.log", "old-fills-often", "warning");
    expect("*-heap-grows.log", "heap-resize-full-gcs", "warning");
    expect("*-large-arrays.log", "large-object-full-gcs", "warning");
    expect("*-promotion-failure.log", "young-crowds-out-old", "warning");
    expect("*-serial-heap-leak.log", "gc-thrashing", "critical");
    expect("*-stdout-heap-oom.log", "heap-out-of-memory", "critical");
    expect("*-humongous.log", "g1-humongous-churn", "info"); /* 15 ms of pauses in a run of 0.2 s */
    expect("*-concurrent-mode-failure.log", "cms-concurrent-mode-failure", "warning");
    expect("*-zgc-stalls.log", "zgc-stalls", "critical");
    expect("*-shenandoah-degenerated.log", "shenandoah-fallback", "critical");
}

static const struct advice *advice_on_mistake(const char *name, const char *given)
{
    return &analyze_file(fixture_path(formatted("mistakes/%s.log.gz", name)), given)->advice;
}

static void assert_leads(const struct advice *advice, const char *id, enum severity severity)
{
    assert_true(advice->findings.count > 0);
    assert_string_equal(advice->findings.items[0].id, id);
    assert_int_equal(advice->findings.items[0].severity, severity);
}

static void assert_heap_between(const struct advice *advice, double least_mb, double most_mb)
{
    if (!(advice->heap_bytes >= least_mb * MB && advice->heap_bytes <= most_mb * MB))
        fail_msg("the flags are '%s'", line_of_flags(advice));
}

/* It paused for 268 ms in 144M, and for 80 to 136 ms in 360M. */
static void a_tight_heap_is_found_without_a_full_gc(void **state)
{
    (void)state;
    const struct advice *advice = advice_on_mistake("lucene-jdk25-g1-tight", NULL);
    assert_leads(advice, "heap-too-small", SEVERITY_WARNING);
    assert_heap_between(advice, 256, 720);
}

/* With under 100 pauses, it stood still for 236 ms in 90M and 294 ms in 126M. Reruns took about 200 ms in 160M, and 121
 * to 162 ms in 300M. On JDK 25 it was 315 ms in 90M, and 139 ms in 300M. */
static void a_heap_that_g1_keeps_marking_gets_four_times_its_live_set(void **state)
{
    (void)state;
    static const char *const runs[] = { "jgrapht-jdk21-g1-tight", "jgrapht-jdk21-g1-container",
                                        "jgrapht-jdk25-g1-tight" };
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        const struct advice *advice = advice_on_mistake(runs[i], NULL);
        assert_leads(advice, "heap-too-small", SEVERITY_WARNING);
        assert_heap_between(advice, 220, 600);
    }
}

/* Failed evacuations left 177M after a cycle. In another run of this work, a Full GC left 57M. */
static void what_failed_evacuations_leave_does_not_make_a_heap_full(void **state)
{
    (void)state;
    const struct analysis *analysis =
        analyze_file(fixture_path("mistakes/rhino-jdk21-g1-huge-young.log.gz"), "-Xms240m -Xmx240m -Xmn216m");
    struct estimate live = analysis->metrics[METRIC_live_set_bytes];
    assert_true(live.low <= 57.0 * MB && live.value < 0.6 * 240 * MB);
    assert_lacks(line_of_flags(&analysis->advice), "-Xmx");
}

/* Five other runs with these flags had a third of the pauses: whether humongous objects start so many is chance. */
static void pauses_for_humongous_objects_do_not_make_a_heap_too_small(void **state)
{
    (void)state;
    assert_string_equal(line_of_flags(advice_on_mistake("math-jdk17-g1-sane", "-Xms600m -Xmx600m")), "");
}

/* It threw an OutOfMemoryError with 12M of its 36M in use. It is well in 240M. */
static void a_death_by_a_large_object_is_critical_and_gets_enough_heap(void **state)
{
    (void)state;
    const struct advice *advice = advice_on_mistake("saxon-jdk17-g1-dies", NULL);
    assert_leads(advice, "g1-humongous-fragmentation", SEVERITY_CRITICAL);
    assert_heap_between(advice, 240, 480);
}

/* Both are well in the same heap without -Xmn. */
static void a_fixed_young_size_is_removed_and_no_memory_is_added(void **state)
{
    (void)state;
    static const char *const runs[][3] = {
        { "saxon-jdk25-parallel-tiny-young", "-Xms240m -Xmx240m -Xmn4m", "young-too-small" },
        { "tomcat-jdk17-parallel-huge-young", "-Xms360m -Xmx360m -Xmn324m", "young-crowds-out-old" },
    };
    for (size_t i = 0; i < 2 * COUNT_OF(runs); i++) {
        const char *const *run = runs[i / 2];
        const struct advice *advice = advice_on_mistake(run[0], i % 2 == 0 ? run[1] : NULL);
        assert_leads(advice, run[2], SEVERITY_WARNING);
        assert_string_equal(line_of_flags(advice), "");
        assert_true(advice->remove_flags.count > 0);
        assert_contains(advice->remove_flags.items[0], "-Xmn");
        assert_non_null(advice->findings.items[0].effect);
    }
}

/* It ran in 72M, with at most 52M live, and is well in 240M. */
static void a_heap_that_is_ample_gets_no_headroom(void **state)
{
    (void)state;
    assert_heap_between(advice_on_mistake("saxon-jdk25-parallel-tight", NULL), 240, 768);
}

/* It ran out of room in 144M, and does not in 360M with the default reserve. */
static void a_larger_heap_needs_no_larger_reserve(void **state)
{
    (void)state;
    const struct advice *advice = advice_on_mistake("tomcat-jdk21-g1-tight", NULL);
    assert_heap_between(advice, 224, 720);
    assert_lacks(line_of_flags(advice), "G1ReservePercent");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(healthy_runs_get_no_warning_and_no_flags),
        cmocka_unit_test(a_plateau_or_churn_is_never_called_a_leak),
        cmocka_unit_test(leaks_are_called_leaks_and_get_no_flags),
        cmocka_unit_test(g1_cannot_tell_a_leak_from_dead_young_loaders),
        cmocka_unit_test(a_plateau_gets_a_size_and_a_fuse),
        cmocka_unit_test(a_short_start_up_gets_no_cap),
        cmocka_unit_test(churn_gets_a_higher_size_and_never_an_equal_cap),
        cmocka_unit_test(full_limits_are_critical),
        cmocka_unit_test(each_heap_problem_is_named),
        cmocka_unit_test(a_tight_heap_is_found_without_a_full_gc),
        cmocka_unit_test(a_heap_that_g1_keeps_marking_gets_four_times_its_live_set),
        cmocka_unit_test(what_failed_evacuations_leave_does_not_make_a_heap_full),
        cmocka_unit_test(pauses_for_humongous_objects_do_not_make_a_heap_too_small),
        cmocka_unit_test(a_death_by_a_large_object_is_critical_and_gets_enough_heap),
        cmocka_unit_test(a_fixed_young_size_is_removed_and_no_memory_is_added),
        cmocka_unit_test(a_heap_that_is_ample_gets_no_headroom),
        cmocka_unit_test(a_larger_heap_needs_no_larger_reserve),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Metrics of real logs, against what the same JVM's MXBeans said. */
#include "support/support.h"

#define NUMBER(analysis, name) ((analysis)->metrics[METRIC_##name].value)

static const char *const YOUNG[] = { "Copy", "PS Scavenge", "ParNew", "G1 Young Generation", NULL };
static const char *const OLD[] = { "MarkSweepCompact", "PS MarkSweep", "G1 Old Generation", "ConcurrentMarkSweep",
                                   NULL };
static const char *const CYCLE_PAUSES[] = { "G1 Concurrent GC", "ZGC Pauses",        "ZGC Minor Pauses",
                                            "ZGC Major Pauses", "Shenandoah Pauses", NULL };

/* The sum of "count" or "time_ms" over those of the beans that the JVM had; NAN if it had none. */
static double answer(const char *fixture, const char *figure, const char *const *beans)
{
    struct span answers = file_contents(fixture_path(formatted("%.*s.answers", (int)strcspn(fixture, "."), fixture)));
    double sum = NAN;
    for (; *beans != NULL; beans++) {
        const char *key = formatted("\n%s:%s\t", figure, *beans), *at = span_find(answers, key);
        if (at != NULL)
            sum = fmax(sum, 0) + strtod(at + strlen(key), NULL);
    }
    return sum;
}

static double answer_or_zero(const char *fixture, const char *figure, const char *const *beans)
{
    return fmax(answer(fixture, figure, beans), 0);
}

static void check(const char *fixture, const char *what, double actual, double low, double high)
{
    if (!(actual >= low && actual <= high))
        fail_msg("%s: %s is %g, and the JVM says %g to %g", fixture, what, actual, low, high);
}

static void young_and_full_gcs_are_those_that_the_jvm_counted(void **state)
{
    (void)state;
    static const char *const MINOR_CYCLES[] = { "ZGC Minor Cycles", NULL };
    for (const char *const *name = fixture_names("jdk*-basic.log"); *name != NULL; name++) {
        const struct analysis *got = analyze_file(fixture_path(*name), NULL);
        const struct jvm_facts *jvm = &got->run->jvm;
        double young = answer_or_zero(*name, "count", YOUNG) + answer_or_zero(*name, "count", MINOR_CYCLES);
        if (jvm->collector != COLLECTOR_SHENANDOAH || !jvm->generational) /* which has one bean for all cycles */
            check(*name, "young_gc_count", NUMBER(got, young_gc_count), young, young);
        double old = answer_or_zero(*name, "count", OLD);
        double cycles = jvm->collector == COLLECTOR_CMS ? NUMBER(got, concurrent_cycle_count) : 0;
        check(*name, "full_gc_count", NUMBER(got, full_gc_count), old - cycles, old);
    }
}

static void pauses_are_those_that_the_jvm_counted(void **state)
{
    (void)state;
    static const char *const ZGC_11[] = { "ZGC", NULL };
    for (const char *const *name = fixture_names("jdk*-basic.log"); *name != NULL; name++) {
        const struct analysis *got = analyze_file(fixture_path(*name), NULL);
        enum collector collector = got->run->jvm.collector;
        double old = answer_or_zero(*name, "count", OLD), in_cycles = answer(*name, "count", CYCLE_PAUSES);
        double low = answer_or_zero(*name, "count", YOUNG) + old + fmax(in_cycles, 0) +
                     3 * answer_or_zero(*name, "count", ZGC_11);
        double high = low;
        if (collector == COLLECTOR_CMS ||
            (collector == COLLECTOR_G1 && isnan(in_cycles))) /* no bean has their marking pauses */
            high += 2 * NUMBER(got, concurrent_cycle_count);
        array_each (event, &got->run->events) /* one pause, which two beans count */
            low -= (event->flags & EVENT_BEGAN_YOUNG) != 0;
        check(*name, "pause_count", NUMBER(got, pause_count), low, collector == COLLECTOR_SERIAL ? low : high);
    }
}

/* The beans cut their times to whole ms, and start and stop their clocks a little inside each pause. */
static void pause_time_is_what_the_jvm_measured(void **state)
{
    (void)state;
    static const char *const ZGC_11[] = { "ZGC", NULL };
    for (const char *const *name = fixture_names("jdk*-basic.log"); *name != NULL; name++) {
        const struct analysis *got = analyze_file(fixture_path(*name), NULL);
        double in_cycles = answer(*name, "time_ms", CYCLE_PAUSES);
        double ms = answer_or_zero(*name, "time_ms", YOUNG) + answer_or_zero(*name, "time_ms", OLD) +
                    fmax(in_cycles, 0) + answer_or_zero(*name, "time_ms", ZGC_11);
        bool marking_is_untimed = got->run->jvm.collector == COLLECTOR_G1 && isnan(in_cycles);
        double actual = marking_is_untimed ? NUMBER(got, young_pause_total_ms) + NUMBER(got, full_gc_total_ms)
                                           : NUMBER(got, pause_total_ms);
        check(*name, "the pause time", actual, ms * 0.97 - 1, ms * 1.05 + 3);
    }
}

/* The workload keeps 12M, and allocates 160M more in arrays of 1K, each with a header. */
static void allocation_is_what_the_workload_allocated(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk*-basic.log"); *name != NULL; name++) {
        const struct analysis *got = analyze_file(fixture_path(*name), NULL);
        enum collector collector = got->run->jvm.collector;
        if (collector >= COLLECTOR_SERIAL && collector <= COLLECTOR_G1)
            check(*name, "allocated_bytes in M", NUMBER(got, allocated_bytes) / MB, 172, 172 * 1.04);
    }
}

/* The last cycle's end is taken out, as when the JVM exits during it. */
static void a_cycle_that_the_exit_cut_short_hides_at_most_one_heap(void **state)
{
    (void)state;
    shell("log=\"$FIXTURES\"/jdk17-zgc-basic.log; id=$(grep -o 'GC([0-9]*)' $log | tail -n 1); "
          "awk -v id=\"$id\" '!index($0, id) || !seen++' $log > cut.log");
    const struct analysis *cut = analyze_file(scratch_path("cut.log"), NULL);
    struct estimate got = cut->metrics[METRIC_allocated_bytes];
    double whole_bytes = NUMBER(analyze_file(fixture_path("jdk17-zgc-basic.log"), NULL), allocated_bytes);
    assert_true(got.low < whole_bytes && whole_bytes <= got.high);
    assert_near(got.high - got.low, NUMBER(cut, heap_max_bytes), 0);
}

static void jstat_counts_what_the_jvm_counted_and_has_no_percentiles(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk*-parallel-sampled.jstat"); *name != NULL; name++) {
        const struct analysis *got = analyze_file(fixture_path(*name), NULL);
        double young = answer(*name, "count", YOUNG), old = answer(*name, "count", OLD);
        check(*name, "young_gc_count", NUMBER(got, young_gc_count), young, young);
        check(*name, "full_gc_count", NUMBER(got, full_gc_count), old, old);
        check(*name, "pause_count", NUMBER(got, pause_count), young + old, young + old);
        assert_true(isnan(NUMBER(got, pause_p99_ms)));
    }
}

/* The log of the same JVM is the truth. The slack is for jstat's whole ms, and for edens that were not quite full. */
static void what_jstat_only_samples_is_bounded_around_the_logs_figure(void **state)
{
    (void)state;
    static const size_t sampled[] = { METRIC_allocated_bytes, METRIC_promoted_bytes, METRIC_heap_used_peak_bytes,
                                      METRIC_metadata_pause_total_ms, METRIC_pause_max_ms };
    static const char *const patterns[] = { "jdk*-parallel-sampled.jstat", "jdk*-parallel-plateau.jstat",
                                            "jdk17-serial-sampled.jstat", "jdk8-g1-sampled.jstat" };
    for (size_t p = 0; p < COUNT_OF(patterns); p++) {
        for (const char *const *name = fixture_names(patterns[p]); *name != NULL; name++) {
            const char *log = formatted("%.*s.log", (int)strcspn(*name, "."), *name);
            const struct analysis *dump = analyze_file(fixture_path(*name), NULL),
                                  *truth = analyze_file(fixture_path(log), NULL);
            for (size_t i = 0; i < COUNT_OF(sampled); i++) {
                struct estimate got = dump->metrics[sampled[i]];
                double logged = truth->metrics[sampled[i]].value;
                double direct = sampled[i] == METRIC_promoted_bytes ? fmax(NUMBER(truth, large_object_bytes), 0) : 0;
                if (logged + direct < got.low * 0.9 - 2 || logged > got.high * 1.1 + 2)
                    fail_msg("%s: metric %zu is %g to %g, and the log says %g", *name, i, got.low, got.high, logged);
            }
        }
    }
}

static void fgc_is_no_count_of_full_gcs_for_shenandoah_or_old_cms(void **state)
{
    (void)state;
    const struct analysis *cms = analyze_file(fixture_path("jdk8-cms-sampled.jstat"), "-XX:+UseConcMarkSweepGC");
    assert_true(isnan(NUMBER(cms, full_gc_count)));
    assert_true(NUMBER(cms, pause_total_ms) > 0);
    const struct analysis *shenandoah =
        analyze_file(fixture_path("jdk21-shenandoah-sampled.jstat"), "-XX:+UseShenandoahGC");
    assert_true(isnan(NUMBER(shenandoah, full_gc_count)) && isnan(NUMBER(shenandoah, pause_total_ms)));
}

static void a_plain_zgc_log_has_unknown_pauses(void **state)
{
    (void)state;
    const struct analysis *got = analyze_file(fixture_path("jdk25-zgc-gen-plain.log"), NULL);
    assert_true(isnan(NUMBER(got, pause_count)) && isnan(NUMBER(got, pause_total_ms)));
    assert_true(isnan(NUMBER(got, pause_p99_ms)) && isnan(NUMBER(got, throughput_pct)));
    assert_near(NUMBER(got, full_gc_count), 0, 0);
}

static void cms_metadata_gcs_are_never_an_exact_zero(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk*-cms-startup.log"); *name != NULL; name++) {
        struct estimate count = analyze_file(fixture_path(*name), NULL)->metrics[METRIC_metadata_gc_count];
        assert_true(isnan(count.value) || count.high > 0);
    }
}

static void permgen_has_figures_of_its_own(void **state)
{
    (void)state;
    const struct analysis *got = analyze_file(fixture_path("jdk7-parallel-permgen.log"), NULL);
    assert_near(NUMBER(got, permgen_used_peak_bytes), 108251 * KB, 0); /* its exit summary */
    assert_true(isnan(NUMBER(got, metaspace_used_peak_bytes)) && isnan(NUMBER(got, metadata_gc_count)));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(young_and_full_gcs_are_those_that_the_jvm_counted),
        cmocka_unit_test(pauses_are_those_that_the_jvm_counted),
        cmocka_unit_test(pause_time_is_what_the_jvm_measured),
        cmocka_unit_test(allocation_is_what_the_workload_allocated),
        cmocka_unit_test(a_cycle_that_the_exit_cut_short_hides_at_most_one_heap),
        cmocka_unit_test(jstat_counts_what_the_jvm_counted_and_has_no_percentiles),
        cmocka_unit_test(what_jstat_only_samples_is_bounded_around_the_logs_figure),
        cmocka_unit_test(fgc_is_no_count_of_full_gcs_for_shenandoah_or_old_cms),
        cmocka_unit_test(a_plain_zgc_log_has_unknown_pauses),
        cmocka_unit_test(cms_metadata_gcs_are_never_an_exact_zero),
        cmocka_unit_test(permgen_has_figures_of_its_own),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

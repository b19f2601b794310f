/* What-if and size on single logs of real programs, each of which shows one thing that the heap's model must get right.
 * The expected values are from real reruns. */
#include <stdlib.h>
#include <string.h>

#include "base/units.h"
#include "support/support.h"

static json_t *predicted(const char *log, const char *flags)
{
    return json_at(shell_json("gcwhy whatif -f json \"$FIXTURES\"/programs/%s.log.gz -- %s", log, flags),
                   "runs.0.whatif");
}

static void assert_holds(json_t *whatif, const char *metric, double truth)
{
    assert_true(json_number_at(whatif, formatted("%s.low", metric)) <= truth);
    assert_true(json_number_at(whatif, formatted("%s.high", metric)) >= truth);
}

static void failed_evacuations_outlast_a_larger_heap_but_not_a_larger_reserve(void **state)
{
    (void)state; /* It had 17 Full GCs. A rerun in 216M had 5, and one with this reserve none, in 842 ms of pauses. */
    static const char log[] = "tomcat-jdk21-g1-148m-long";
    assert_in_range((int)json_number_at(predicted(log, "-Xms216m -Xmx216m"), "heap_full_gc_count.predicted"), 2, 10);
    json_t *reserved = predicted(log, "-XX:G1ReservePercent=20");
    assert_near(json_number_at(reserved, "heap_full_gc_count.predicted"), 0, 0);
    assert_holds(reserved, "pause_total_ms", 842);
    assert_holds(reserved, "young_gc_count", 115);
}

static void a_size_raises_the_reserve_only_where_young_eats_it(void **state)
{
    (void)state; /* Tomcat still had a Full GC in 484M, and with the reserve none in 148M or 216M. */
    json_t *run =
        json_at(shell_json("gcwhy size -f json \"$FIXTURES\"/programs/tomcat-jdk21-g1-148m-long.log.gz"), "runs.0");
    assert_true(json_number_at(run, "size.heap_bytes") <= 1.5 * 216 * MB);
    assert_string_equal(json_string_value(json_at(run, "recommended_flags.2")), "-XX:G1ReservePercent=20");
    assert_contains(shell("gcwhy size \"$FIXTURES\"/programs/tomcat-jdk21-g1-148m-long.log.gz").out, "room to copy to");
    assert_null(strstr(shell("gcwhy size \"$FIXTURES\"/programs/h2-jdk17-g1-96m.log.gz").out, "G1ReservePercent"));
}

static void a_log_of_full_gcs_alone_still_foresees_promotion(void **state)
{
    (void)state; /* Its young GCs ended with the loading of its data. A rerun in 48M had 5 Full GCs. */
    json_t *whatif = predicted("rhino-jdk25-serial-32m", "-Xms48m -Xmx48m");
    assert_in_range((int)json_number_at(whatif, "heap_full_gc_count.predicted"), 3, 8);
    assert_holds(whatif, "pause_total_ms", 371);
}

static void a_young_generation_that_a_full_heap_holds_down_is_not_fixed(void **state)
{
    (void)state; /* It had no -Xmn, and 501 young GCs. A rerun in 96M had 23. */
    assert_holds(predicted("weka-jdk21-g1-36m", "-Xms96m -Xmx96m"), "young_gc_count", 23);
    assert_lacks(shell("gcwhy size \"$FIXTURES\"/programs/weka-jdk21-g1-36m.log.gz").out, "-Xmn");
}

static void a_pause_goal_is_inferred_only_from_many_edens_that_left_room(void **state)
{
    (void)state; /* Only Weka had a goal, of 2 ms. Jetty had 275 young GCs in a full heap, and 55 in 396M. */
    assert_holds(predicted("jetty-jdk21-g1-180m-long", "-Xms396m -Xmx396m"), "young_gc_count", 55);
    assert_lacks(shell("gcwhy size \"$FIXTURES\"/programs/jetty-jdk21-g1-180m-long.log.gz").out, "pause goal");
    assert_lacks(shell("gcwhy size \"$FIXTURES\"/jdk11-g1-startup.log").out, "pause goal");
    assert_contains(shell("gcwhy size \"$FIXTURES\"/programs/weka-jdk17-g1-360m-goal.log.gz").out,
                    "pause goal near 2 ms");
}

static void the_heap_for_a_move_to_zgc_outlasts_its_cycles(void **state)
{
    (void)state; /* Under ZGC it stalled in 480M, and not in 640M. */
    double bytes = json_number_at(predicted("math-jdk17-parallel-160m", "-XX:+UseZGC"), "needed_heap_bytes");
    assert_true(bytes > 480 * MB && bytes <= 1.5 * 640 * MB);
}

static void shenandoahs_live_set_leaves_out_what_came_after_marking(void **state)
{
    (void)state; /* Full GCs leave 21M of this program, and its cycles about 35M. */
    json_t *run =
        json_at(shell_json("gcwhy -f json \"$FIXTURES\"/programs/rhino-jdk21-shenandoah-64m.log.gz"), "runs.0");
    assert_near(json_number_at(run, "metrics.live_set_bytes"), 24 * MB, 5 * MB);
}

static const char *outcome_of(const char *log, const char *flags)
{
    return json_string_value(json_at(predicted(log, flags), "outcome"));
}

static void garbage_with_finalizers_is_no_proof_of_death(void **state)
{
    (void)state; /* Collections of these heaps kept more than the smaller ones hold, and yet each rerun lived. */
    assert_string_not_equal(outcome_of("pdfbox-jdk17-parallel-272m", "-Xms68m -Xmx68m"), "dies");
    assert_string_not_equal(outcome_of("pdfbox-jdk25-serial-272m", "-Xms68m -Xmx68m"), "dies");
    assert_string_not_equal(outcome_of("pdfbox-jdk17-g1-408m", "-Xmx68m"), "dies");
    assert_string_not_equal(outcome_of("pdfbox-jdk21-zgc-gen-544m", "-Xms136m -Xmx136m"), "dies");
}

static void a_last_try_that_frees_a_little_still_ends_the_run(void **state)
{
    (void)state; /* It died of a large array, and so did a rerun in 24M. */
    assert_string_equal(outcome_of("saxon-jdk25-parallel-16m-dies", "-Xms24m -Xmx24m"), "cannot-tell");
    json_t *report = shell_json("gcwhy -f json \"$FIXTURES\"/programs/saxon-jdk25-parallel-16m-dies.log.gz");
    assert_string_equal(json_string_value(json_at(report, "runs.0.findings.0.severity")), "critical");
}

static void a_shenandoah_that_ends_on_a_compaction_is_not_said_to_live(void **state)
{
    (void)state; /* It died of a large array, with 11M of 16M in use. */
    assert_string_equal(outcome_of("saxon-jdk25-shenandoah-16m-dies", "-Xms18m -Xmx18m"), "cannot-tell");
    assert_lacks(shell("gcwhy explain --all \"$FIXTURES\"/programs/saxon-jdk25-shenandoah-16m-dies.log.gz").out,
                 "no failed allocation");
}

/* The other wordings are from runs in tight heaps on JDK 17 and 25. */
static void each_wording_of_shenandoahs_troubles_is_read(void **state)
{
    (void)state;
    shell("zcat \"$FIXTURES\"/programs/saxon-jdk25-shenandoah-16m-dies.log.gz | sed"
          " -e 's/Degenerated GC upgrading/Cannot finish degeneration, upgrading/'"
          " -e '/GC(3) Pause Init Mark.*ms$/{p;s/Pause.*/Cancelled/}'"
          " -e '/GC(4) Pause Init Mark.*ms$/{p;s/Pause.*/Bootstrap cycle for old generation was cancelled/}'"
          " > worded.log");
    json_t *run = json_at(shell_json("gcwhy -f json worded.log"), "runs.0");
    assert_near(json_number_at(run, "metrics.upgraded_gc_count"),
                strtod(shell("grep -c 'Cannot finish' worded.log").out, NULL), 0);
    assert_near(json_number_at(run, "metrics.unrecognized_line_count"), 0, 0);
}

static void the_container_holds_the_code_of_many_classes(void **state)
{
    (void)state; /* This run, with its heap pre-touched, had 1,026,412K resident. */
    json_t *size = json_at(shell_json("gcwhy size -f json \"$FIXTURES\"/programs/groovy-jdk17-g1-512m-classes.log.gz"),
                           "runs.0.size");
    double beside_heap = json_number_at(size, "memory_bytes") - json_number_at(size, "heap_bytes");
    assert_in_range(512 * MB + beside_heap, 1026412 * KB, 1.35 * 1026412 * KB);
}

static double size_mb(const char *log)
{
    json_t *answer = shell_json("gcwhy size -f json \"$FIXTURES\"/programs/%s.log.gz", log);
    return json_number_at(answer, "runs.0.size.heap_bytes") / MB;
}

static void a_heap_with_dear_full_gcs_is_not_shrunk(void **state)
{
    (void)state; /* It had 7 Full GCs, and a rerun in 64M had 15. */
    assert_true(size_mb("poi-jdk17-parallel-112m") >= 112);
}

static void a_heap_that_shenandoah_holds_by_pacing_is_too_small(void **state)
{
    /* It had no degenerated GC, but took over three times as long as in a roomy heap. Reruns in 80M, 120M, 160M and
     * 240M were slowed for 22%, 12%, 6% and 4% of their time. */
    (void)state;
    assert_in_range(size_mb("ecj-jdk17-shenandoah-40m-paced"), 121, 240);
    assert_in_range(size_mb("ecj-jdk17-shenandoah-160m"), 121, 240);
    assert_contains(shell("gcwhy \"$FIXTURES\"/programs/ecj-jdk17-shenandoah-40m-paced.log.gz").out, "WARNING");
    shell("zcat \"$FIXTURES\"/programs/ecj-jdk17-shenandoah-40m-paced.log.gz | grep '\\[gc *\\]' > plain.log");
    assert_contains(shell("gcwhy plain.log").out, "WARNING");
}

static void a_roomy_heap_does_not_shrink_shenandoahs_live_set(void **state)
{
    (void)state; /* Full GCs leave 35M of this program. */
    static const char before[] = "peaked at about ";
    const char *text =
        shell("gcwhy size \"$FIXTURES\"/programs/derby-jdk25-shenandoah-128m.log.gz | xargs -d '\\n'").out;
    assert_contains(text, before);
    assert_near(strtod(strstr(text, before) + strlen(before), NULL), 35, 35 * 0.25);
}

static void a_larger_eden_saves_little_where_most_of_it_survives(void **state)
{
    (void)state; /* It paused for 1,659 ms, and reruns in 160M and 240M for 1,356 ms and 1,107 ms. */
    static const char log[] = "ecj-jdk17-serial-80m";
    assert_holds(predicted(log, "-Xms160m -Xmx160m"), "pause_total_ms", 1356);
    assert_holds(predicted(log, "-Xms240m -Xmx240m"), "pause_total_ms", 1107);
}

static void data_loaded_at_the_start_of_a_long_run_can_lock_a_smaller_heap_into_full_gcs(void **state)
{
    (void)state; /* It had no Full GC. A rerun in 116M had 542, and paused for 23.9 s. */
    json_t *whatif = predicted("weka-jdk25-parallel-156m-long", "-Xmx116m");
    assert_holds(whatif, "heap_full_gc_count", 542);
    assert_holds(whatif, "pause_total_ms", 23885);
}

static void a_smaller_g1_heap_frees_dead_regions_without_copying(void **state)
{
    (void)state; /* Its documents die together. A rerun in 136M had 109 young GCs. */
    assert_near(json_number_at(predicted("pdfbox-jdk25-g1-272m", "-Xmx136m"), "young_gc_count.predicted"), 109, 22);
}

/* The heaps are from the benchmark's sweeps: the largest that lacked room, and the knee. */
static void a_size_has_room_and_is_near_the_knee(void **state)
{
    (void)state;
    static const struct {
        const char *log;
        double short_mb, knee_mb;
    } sweeps[] = {
        { "javac-jdk17-serial-96m", 144, 192 },   { "javac-jdk21-g1-96m", 96, 144 },
        { "javac-jdk21-zgc-gen-192m", 144, 192 }, { "lucene-jdk25-parallel-96m", 96, 144 },
        { "math-jdk17-parallel-160m", 480, 480 }, { "math-jdk17-zgc-320m", 320, 480 },
        { "math-jdk25-serial-160m", 320, 480 },   { "tomcat-jdk25-zgc-gen-192m", 72, 96 },
    };
    for (size_t i = 0; i < COUNT_OF(sweeps); i++) {
        double heap_mb = size_mb(sweeps[i].log);
        if (heap_mb <= sweeps[i].short_mb || heap_mb > 1.5 * sweeps[i].knee_mb)
            fail_msg("%s gets %.0fM", sweeps[i].log, heap_mb);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(failed_evacuations_outlast_a_larger_heap_but_not_a_larger_reserve),
        cmocka_unit_test(a_size_raises_the_reserve_only_where_young_eats_it),
        cmocka_unit_test(a_log_of_full_gcs_alone_still_foresees_promotion),
        cmocka_unit_test(a_young_generation_that_a_full_heap_holds_down_is_not_fixed),
        cmocka_unit_test(a_pause_goal_is_inferred_only_from_many_edens_that_left_room),
        cmocka_unit_test(the_heap_for_a_move_to_zgc_outlasts_its_cycles),
        cmocka_unit_test(shenandoahs_live_set_leaves_out_what_came_after_marking),
        cmocka_unit_test(garbage_with_finalizers_is_no_proof_of_death),
        cmocka_unit_test(a_last_try_that_frees_a_little_still_ends_the_run),
        cmocka_unit_test(a_shenandoah_that_ends_on_a_compaction_is_not_said_to_live),
        cmocka_unit_test(each_wording_of_shenandoahs_troubles_is_read),
        cmocka_unit_test(the_container_holds_the_code_of_many_classes),
        cmocka_unit_test(a_heap_with_dear_full_gcs_is_not_shrunk),
        cmocka_unit_test(a_heap_that_shenandoah_holds_by_pacing_is_too_small),
        cmocka_unit_test(a_roomy_heap_does_not_shrink_shenandoahs_live_set),
        cmocka_unit_test(a_larger_eden_saves_little_where_most_of_it_survives),
        cmocka_unit_test(data_loaded_at_the_start_of_a_long_run_can_lock_a_smaller_heap_into_full_gcs),
        cmocka_unit_test(a_smaller_g1_heap_frees_dead_regions_without_copying),
        cmocka_unit_test(a_size_has_room_and_is_near_the_knee),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

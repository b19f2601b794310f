/* The heap's what-if on the recorded part of the accuracy benchmark: logs of real programs, and what really happened
 * with other heaps. The model was tuned on these programs, so this guards against drift and does not measure accuracy.
 * Each floor is a little under the share that the model reaches. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/units.h"
#include "base/unknown.h"
#include "support/support.h"

/* A row of fixtures/programs/reruns.tsv, and gcwhy's answer. */
struct rerun {
    char log[80], collector[20], outcome[20], flags[80];
    double young_gc_count, pause_total_ms, lacked_room_count;
    json_t *whatif;
};

struct reruns {
    struct rerun rows[400];
    size_t count;
};

static double next_number(char **cursor)
{
    return strtod(*cursor, cursor);
}

static int ask_about_every_rerun(void **state)
{
    static struct reruns reruns;
    FILE *file = fopen(fixture_path("programs/reruns.tsv"), "r");
    char line[300];

    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file) != NULL) {
        assert_true(reruns.count < COUNT_OF(reruns.rows));
        struct rerun *row = &reruns.rows[reruns.count++];
        int names_end = 0;
        assert_int_equal(sscanf(line, "%79s %19s %19s%n", row->log, row->collector, row->outcome, &names_end), 3);
        char *cursor = line + names_end;
        row->young_gc_count = next_number(&cursor);
        row->pause_total_ms = next_number(&cursor);
        row->lacked_room_count = next_number(&cursor);
        assert_int_equal(sscanf(cursor, " %79[^\n]", row->flags), 1);
        row->whatif = json_at(shell_json("gcwhy whatif -f json \"$FIXTURES\"/programs/%s -- %s", row->log, row->flags),
                              "runs.0.whatif");
    }
    assert_int_equal(fclose(file), 0);
    *state = &reruns;
    return 0;
}

/* NAN where gcwhy gives no figure, so that every comparison is a miss. */
static double said(const struct rerun *row, const char *metric, const char *part)
{
    json_t *value = json_object_get(json_object_get(row->whatif, metric), part);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double said_shortages(const struct rerun *row)
{
    static const char *const metrics[] = { "heap_full_gc_count", "growth_full_gc_count", "stall_count",
                                           "degenerated_gc_count" };
    double count = NAN;

    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        count = plus_known(count, said(row, metrics[i], "predicted"));
    return count;
}

static bool any(const struct rerun *row)
{
    (void)row;
    return true;
}

static bool survived(const struct rerun *row)
{
    return strcmp(row->outcome, "survives") == 0;
}

static bool survived_on(const struct rerun *row, const char *collector)
{
    return survived(row) && strcmp(row->collector, collector) == 0;
}

static bool survived_with_young_pauses(const struct rerun *row)
{
    return survived_on(row, "g1") || survived_on(row, "parallel") || survived_on(row, "serial");
}

typedef bool rerun_test(const struct rerun *row);

static void assert_share(void **state, rerun_test *among, rerun_test *holds, size_t least_pct)
{
    const struct reruns *reruns = *state;
    const char *misses = "";
    size_t count = 0, hits = 0;

    for (const struct rerun *row = reruns->rows; row < reruns->rows + reruns->count; row++) {
        if (!among(row))
            continue;
        count++;
        if (holds(row))
            hits++;
        else
            misses = formatted("%s\n  %s %s", misses, row->log, row->flags);
    }
    print_message("%zu of %zu reruns\n", hits, count);
    if (count > 0 && 100 * hits >= least_pct * count)
        return;
    (void)fprintf(stderr, "The misses:%s\n", misses);
    fail_msg("that is under %zu%%", least_pct);
}

static bool young_is_close(const struct rerun *row)
{
    double allowed = survived_on(row, "g1") ? 0.20 : survived_on(row, "parallel") ? 0.15 : 0.10;
    return fabs(said(row, "young_gc_count", "predicted") - row->young_gc_count) <= allowed * row->young_gc_count;
}

static void young_gcs_are_close_to_the_reruns(void **state)
{
    assert_share(state, survived_with_young_pauses, young_is_close, 71);
}

static bool pause_is_close(const struct rerun *row)
{
    return fabs(log(said(row, "pause_total_ms", "predicted") / row->pause_total_ms)) <= log(1.4);
}

static void pause_time_is_close_to_the_reruns(void **state)
{
    assert_share(state, survived_with_young_pauses, pause_is_close, 70);
}

/* The mean of the errors, as logarithms of factors, moves with a constant that tips no rerun over a limit. */
static void the_mean_errors_are_small(void **state)
{
    const struct reruns *reruns = *state;
    double count = 0, young = 0, pause = 0, shortages = 0;

    for (const struct rerun *row = reruns->rows; row < reruns->rows + reruns->count; row++) {
        if (!survived_with_young_pauses(row))
            continue;
        count++;
        young += fabs(log(said(row, "young_gc_count", "predicted") / row->young_gc_count));
        pause += fabs(log(said(row, "pause_total_ms", "predicted") / row->pause_total_ms));
        shortages += fabs(log((said_shortages(row) + 1) / (row->lacked_room_count + 1)));
    }
    print_message("%.3f, %.3f and %.3f\n", young / count, pause / count, shortages / count);
    assert_true(young / count < 0.182);
    assert_true(pause / count < 0.3);
    assert_true(shortages / count < 0.295);
}

static bool in_range(const struct rerun *row, const char *metric, double truth)
{
    return said(row, metric, "low") <= truth && truth <= said(row, metric, "high");
}

static bool ranges_hold(const struct rerun *row)
{
    return in_range(row, "young_gc_count", row->young_gc_count) && in_range(row, "pause_total_ms", row->pause_total_ms);
}

static bool young_range_is_narrow(const struct rerun *row)
{
    return said(row, "young_gc_count", "high") <= 2.2 * said(row, "young_gc_count", "low");
}

static bool pause_range_is_narrow(const struct rerun *row)
{
    return said(row, "pause_total_ms", "high") <= 2.8 * said(row, "pause_total_ms", "low");
}

static void ranges_hold_the_truth_and_are_narrow(void **state)
{
    assert_share(state, survived_with_young_pauses, ranges_hold, 88);
    assert_share(state, survived_with_young_pauses, young_range_is_narrow, 67);
    assert_share(state, survived_with_young_pauses, pause_range_is_narrow, 57);
}

static bool lack_of_room_is_right(const struct rerun *row)
{
    return row->lacked_room_count > 0 ? said_shortages(row) >= 0.5 : said_shortages(row) < 0.5;
}

static void lack_of_room_is_foreseen(void **state)
{
    assert_share(state, survived, lack_of_room_is_right, 92);
}

static bool says(const struct rerun *row, const char *outcome)
{
    return strcmp(json_string_value(json_at(row->whatif, "outcome")), outcome) == 0;
}

static bool outcome_is_right(const struct rerun *row)
{
    return says(row, row->outcome);
}

static bool outcome_is_not_wrong(const struct rerun *row)
{
    return outcome_is_right(row) || says(row, "cannot-tell");
}

static void the_outcome_is_never_wrong_and_mostly_definite(void **state)
{
    assert_share(state, any, outcome_is_not_wrong, 100);
    assert_share(state, any, outcome_is_right, 65);
}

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
    (void)state; /* It had no degenerated GC, but took 12.8 s. Reruns in 60M to 120M took 4.2 s to 2.9 s. */
    assert_in_range(size_mb("ecj-jdk17-shenandoah-40m-paced"), 60, 120);
    assert_contains(shell("gcwhy \"$FIXTURES\"/programs/ecj-jdk17-shenandoah-40m-paced.log.gz").out, "WARNING");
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
        cmocka_unit_test(young_gcs_are_close_to_the_reruns),
        cmocka_unit_test(pause_time_is_close_to_the_reruns),
        cmocka_unit_test(the_mean_errors_are_small),
        cmocka_unit_test(ranges_hold_the_truth_and_are_narrow),
        cmocka_unit_test(lack_of_room_is_foreseen),
        cmocka_unit_test(failed_evacuations_outlast_a_larger_heap_but_not_a_larger_reserve),
        cmocka_unit_test(a_size_raises_the_reserve_only_where_young_eats_it),
        cmocka_unit_test(a_log_of_full_gcs_alone_still_foresees_promotion),
        cmocka_unit_test(a_young_generation_that_a_full_heap_holds_down_is_not_fixed),
        cmocka_unit_test(the_heap_for_a_move_to_zgc_outlasts_its_cycles),
        cmocka_unit_test(shenandoahs_live_set_leaves_out_what_came_after_marking),
        cmocka_unit_test(garbage_with_finalizers_is_no_proof_of_death),
        cmocka_unit_test(a_last_try_that_frees_a_little_still_ends_the_run),
        cmocka_unit_test(a_shenandoah_that_ends_on_a_compaction_is_not_said_to_live),
        cmocka_unit_test(each_wording_of_shenandoahs_troubles_is_read),
        cmocka_unit_test(the_container_holds_the_code_of_many_classes),
        cmocka_unit_test(a_heap_with_dear_full_gcs_is_not_shrunk),
        cmocka_unit_test(a_heap_that_shenandoah_holds_by_pacing_is_too_small),
        cmocka_unit_test(a_size_has_room_and_is_near_the_knee),
        cmocka_unit_test(the_outcome_is_never_wrong_and_mostly_definite),
    };
    return cmocka_run_group_tests(tests, ask_about_every_rerun, NULL);
}

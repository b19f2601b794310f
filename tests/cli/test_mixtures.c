/* Which JVM wrote a line, which files are one JVM's, and what a clock that steps or a broken export does. */
#include "support/exports.h"
#include "support/timelines.h"

#define SERIAL "\"$FIXTURES\"/jdk17-serial-basic.log"
#define PARALLEL "\"$FIXTURES\"/jdk17-parallel-basic.log"

static double pauses_of(const struct run *run)
{
    double count = 0;
    array_each (event, &run->events)
        count += event_is_pause(event);
    return count;
}

static double pauses_in(const char *log)
{
    return strtod(shell("grep -c 'GC([0-9]*) Pause .*ms$' %s", log).out, NULL);
}

static size_t runs_in(const char *name)
{
    run_list runs = load_runs(scratch_path(name), 0);
    size_t count = runs.count;
    run_list_free(&runs);
    return count;
}

static void every_form_that_names_a_pod_keeps_two_pods_apart(void **state)
{
    (void)state;
    stored_lines first = stored_lines_of(file_contents(fixture_path("jdk17-serial-basic.log")), "web-1");
    stored_lines second = stored_lines_of(file_contents(fixture_path("jdk17-parallel-basic.log")), "web-2"),
                 both = { 0 };
    for (size_t i = 0; i < first.count || i < second.count; i++) {
        if (i < first.count)
            *array_push(&both) = first.items[i];
        if (i < second.count)
            *array_push(&both) = second.items[i];
    }
    double expected[] = { pauses_in(SERIAL), pauses_in(PARALLEL) };
    for (const struct export_form *form = export_forms; form->name != NULL; form++) {
        if (!export_form_has(form, "P"))
            continue;
        run_list runs = load_runs(export_file(form, &both), 0);
        if (runs.count != 2 || pauses_of(runs.items[0]) != expected[0] || pauses_of(runs.items[1]) != expected[1])
            fail_msg("%s: %zu runs, or the wrong pauses in them", form->name, runs.count);
        assert_contains(runs.items[1]->stream, "web-2");
        run_list_free(&runs);
    }
    array_free(&first);
    array_free(&second);
    array_free(&both);
}

static void assert_refused(const char *command, const char *reason)
{
    struct outcome outcome = shell("%s | gcwhy -", command);
    if (outcome.status != 2 || strstr(outcome.err, reason) == NULL)
        fail_msg("%s: exit %d, %s", command, outcome.status, outcome.err);
}

static void two_jvms_that_nothing_tells_apart_are_refused(void **state)
{
    (void)state;
    assert_refused("sort -s -m -t s -k 1.2,1n " SERIAL " " PARALLEL, "pid");
    shell("grep Pause \"$FIXTURES\"/jdk17-parallel-healthy-long.log | tail -n 30 > old; grep Pause " SERIAL " > young");
    assert_refused("paste -d '\\n' old young", "pid");
    shell("grep '^[0-9]' \"$FIXTURES\"/jdk8-parallel-basic.log > one; awk -F: -v OFS=: '{ $1 = sprintf(\"%%.3f\", $1 + "
          "0.25) } 1' one > other");
    assert_refused("sort -n one other", "pid");
}

static void a_cycle_that_g1_announces_late_is_no_second_jvm(void **state)
{
    (void)state; /* A thrashing JVM's marking thread gets to run only after the Full GC that follows its pause. */
    const char *log = "";
    for (int id = 0; id < 30; id += 3)
        log = formatted("%s[%d.0s] GC(%d) Pause Young (Concurrent Start) (G1 Evacuation Pause) 23M->23M(24M) 1.0ms\n"
                        "[%d.1s] GC(%d) Pause Full (G1 Compaction Pause) 23M->22M(24M) 90.0ms\n[%d.2s] GC(%d) "
                        "Concurrent Mark Cycle\n",
                        log, id, id, id, id + 2, id, id + 1);
    assert_int_equal(count_of_kind(run_of_text(log), EVENT_FULL), 10);
}

#define YOUNG "Pause Young (Normal) (G1 Evacuation Pause) 24M->4M(256M) 1.000ms\\n"

static void date_minus_uptime_tells_interleaved_jvms_apart(void **state)
{
    (void)state;
    shell("for s in $(seq 10 49); do printf \"[2027-01-02T10:00:$s.000+0000][$s.000s] GC($s) " YOUNG
          "[2027-01-02T10:00:$s.500+0000][1$s.000s] GC(2$s) " YOUNG "\"; done > two.log");
    run_list runs = load_runs(scratch_path("two.log"), 0);
    assert_int_equal(runs.count, 2);
    assert_true(pauses_of(runs.items[0]) == 40 && pauses_of(runs.items[1]) == 40);
    run_list_free(&runs);
}

static void a_clock_that_is_set_back_makes_the_span_a_lower_bound(void **state)
{
    (void)state; /* A pause every minute, and the clock goes back five minutes between the fifth and the sixth. */
    shell("n=0; for m in 10 11 12 13 14 10 11 12 13 14; do printf \"[2027-01-02T10:$m:00.000+0000] GC($n) " YOUNG
          "\"; n=$((n + 1)); done > stepped.log");
    const struct analysis *analysis = analyze_file(scratch_path("stepped.log"), NULL);
    assert_near(analysis->metrics[METRIC_pause_count].high, 10, 0);
    assert_near(analysis->metrics[METRIC_span_s].low, 8 * 60, 0.01);
    assert_true(isinf(analysis->metrics[METRIC_span_s].high));
    assert_near(analysis->metrics[METRIC_allocation_rate_bytes_per_s].low, 0, 0);
    assert_contains(analysis->run->notes.items[0], "clock was set back");
}

static void with_uptimes_a_step_of_the_clock_is_only_noted(void **state)
{
    (void)state;
    shell("n=0; for m in 10 11 12 13 14 10 11 12 13 14; do printf \"[2027-01-02T10:$m:00.000+0000][$((n * 60 + "
          "1)).000s] GC($n) " YOUNG "\"; n=$((n + 1)); done > stepped.log");
    const struct analysis *analysis = analyze_file(scratch_path("stepped.log"), NULL);
    assert_near(analysis->metrics[METRIC_span_s].high, 9 * 60 + 1, 0);
    assert_contains(analysis->run->notes.items[0], "set back by 5.0 min");
}

static void files_that_differ_in_launch_heap_or_flags_are_never_joined(void **state)
{
    (void)state;
    static const struct {
        const char *fixture, *edit;
    } cases[] = {
        { "jdk17-parallel-decorators-all.log", "s/2027-01-0/2027-02-0/g" },
        { "jdk17-parallel-basic.log", "s/^\\(.*Pause.*\\)([0-9]*M)/\\1(900M)/; /GC([0-9]*) P[Sa][Yr]/d" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        shell("rm -rf ring; mkdir ring; split -n l/2 \"$FIXTURES\"/%s part; mv partaa ring/gc.log.0; cp partab "
              "ring/gc.log",
              cases[i].fixture);
        assert_int_equal(runs_in("ring"), 1);
        shell("sed '%s' partab > ring/gc.log", cases[i].edit);
        if (runs_in("ring") != 2)
            fail_msg("the halves of %s were joined", cases[i].fixture);
    }
    shell("rm -rf ring; cp -r \"$FIXTURES\"/jdk8-parallel-rotated ring; chmod -R u+w ring; sed -i 's/+PrintGC "
          "/+PrintGC -XX:NewRatio=3 /' $(ls ring/* | head -n 1)");
    assert_true(runs_in("ring") > 1);
}

static void a_hosts_name_after_the_slot_keeps_its_files_together(void **state)
{
    (void)state; /* Two pods of one service, as alike as can be. */
    shell("mkdir copied; split -n l/2 \"$FIXTURES\"/jdk8-parallel-healthy-long.log half; for n in 1 2; do "
          "sed \"s/[0-9] secs] \\[/$n secs] [/\" halfaa > copied/gc.log.0.web-$n; sed \"s/[0-9] secs] \\[/$n secs] "
          "[/\" halfab > copied/gc.log.1.web-$n; done");
    run_list runs = load_runs(scratch_path("copied"), 0);
    assert_int_equal(runs.count, 2);
    for (size_t i = 0; i < runs.count; i++)
        assert_contains(runs.items[i]->sources.items[1].name, formatted("gc.log.1.web-%zu", i + 1));
    run_list_free(&runs);
}

static void restarts_stay_apart_in_an_export_that_is_newest_first(void **state)
{
    (void)state;
    shell("cat " SERIAL " " PARALLEL " | tac > restarts");
    run_list runs = load_runs(scratch_path("restarts"), 0);
    assert_int_equal(runs.count, 2);
    assert_true(pauses_of(runs.items[0]) == pauses_in(SERIAL) && pauses_of(runs.items[1]) == pauses_in(PARALLEL));
    run_list_free(&runs);
}

static void an_export_of_many_blocks_is_put_in_order_as_a_whole(void **state)
{
    (void)state;
    enum { PAUSES = 20000 };
    shell("awk 'BEGIN { for (i = 0; i < %d; i++) printf \"[%%d.000s][info][gc] GC(%%d) " YOUNG
          "\", i + 1, i }' > long; tac long > back; "
          "awk '{ print int(rand() * 1000000), $0 }' long | sort -n | cut -d ' ' -f 2- > mixed",
          PAUSES);
    const struct run *clean = load_run(scratch_path("long"), NULL);
    assert_int_equal(clean->events.count, PAUSES);
    assert_same_timeline(clean, load_run(scratch_path("back"), NULL), "back");
    assert_same_timeline(clean, load_run(scratch_path("mixed"), NULL), "mixed");
}

static void a_broken_export_names_its_fault(void **state)
{
    (void)state;
    assert_refused("{ echo '['; sed 's/.*/{\"message\":\"&\"},/' " SERIAL "; } | head -c 5000",
                   "the JSON is damaged or cut at line");
    assert_refused("{ echo message; sed 's/.*/\"&\"/' " SERIAL "; } | head -n 60 | head -c -9", "is never closed");
}

static void a_mark_for_lines_left_out_counts_but_an_applications_dots_do_not(void **state)
{
    (void)state;
    shell("log=\"$FIXTURES\"/jdk8-parallel-basic.log; sed '10,12c ...' $log > elided; sed 's/$/\\nworking\\n.../' $log "
          "> dots");
    assert_true(isinf(analyze_file(scratch_path("elided"), NULL)->metrics[METRIC_pause_count].high));
    assert_true(estimate_is_exact(analyze_file(scratch_path("dots"), NULL)->metrics[METRIC_pause_count]));
}

static void padding_between_gzip_members_and_eight_decimals_are_read(void **state)
{
    (void)state;
    shell("split -n l/2 " SERIAL " member; { gzip < memberaa; head -c 512 /dev/zero; gzip < memberab; } > padded.gz");
    assert_near(pauses_of(load_run(scratch_path("padded.gz"), NULL)), pauses_in(SERIAL), 0);
    const struct run *run = run_of_text("12.000: [GC pause (young)\nDesired survivor size 4194304 bytes, new threshold "
                                        "15 (max 15)\n, 0.02250000 secs]\n");
    assert_int_equal(event_of_kind(run, EVENT_YOUNG, 0)->duration_ns, 22500 * NS_PER_US);
}

static void a_jvms_own_odd_records_and_a_doubled_header_are_one_run(void **state)
{
    (void)state; /* PrintFLSStatistics moves the inner bracket of a record to a line of its own. */
    const char *log = shell("head -n 3 \"$FIXTURES\"/jdk8-cms-basic.log").out;
    log = formatted("%s%s", log, log);
    for (int s = 1; s <= 9; s++)
        log = formatted("%s%d.000: [GC (Allocation Failure) Before GC:\n%d.000: [ParNew\nDesired survivor size 1024 "
                        "bytes, new threshold 1 (max 1)\n"
                        ": 900K->10K(1000K), 0.0100000 secs] 900K->10K(9000K)After GC:\n, 0.0110000 secs]\n",
                        log, s, s);
    assert_int_equal(count_of_kind(run_of_text(log), EVENT_YOUNG), 9);
}

static void shenandoahs_remarks_on_an_old_cycle_are_no_damage(void **state)
{
    (void)state;
    const struct run *run = run_of_text("[1.0s][info][gc] GC(7) Pause Init Mark (Old) 0.020ms\n[1.1s][info][gc] GC(7) "
                                        "Terminating old gc cycle.\n[1.1s][info][gc] GC(7) Cancel marking: Old\n");
    assert_int_equal(run->losses.unrecognized_lines, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_that_names_a_pod_keeps_two_pods_apart),
        cmocka_unit_test(two_jvms_that_nothing_tells_apart_are_refused),
        cmocka_unit_test(a_cycle_that_g1_announces_late_is_no_second_jvm),
        cmocka_unit_test(date_minus_uptime_tells_interleaved_jvms_apart),
        cmocka_unit_test(a_clock_that_is_set_back_makes_the_span_a_lower_bound),
        cmocka_unit_test(with_uptimes_a_step_of_the_clock_is_only_noted),
        cmocka_unit_test(files_that_differ_in_launch_heap_or_flags_are_never_joined),
        cmocka_unit_test(a_hosts_name_after_the_slot_keeps_its_files_together),
        cmocka_unit_test(restarts_stay_apart_in_an_export_that_is_newest_first),
        cmocka_unit_test(an_export_of_many_blocks_is_put_in_order_as_a_whole),
        cmocka_unit_test(a_broken_export_names_its_fault),
        cmocka_unit_test(a_mark_for_lines_left_out_counts_but_an_applications_dots_do_not),
        cmocka_unit_test(padding_between_gzip_members_and_eight_decimals_are_read),
        cmocka_unit_test(a_jvms_own_odd_records_and_a_doubled_header_are_one_run),
        cmocka_unit_test(shenandoahs_remarks_on_an_old_cycle_are_no_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

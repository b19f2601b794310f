/* Sets of files: rotations, restarts, copies, gaps, several JVMs, and files that are no GC log. Expected counts come
 * from grep and from the JVM's own answers. */
#include "support/support.h"

#include <unistd.h>

#define G1 "\"$FIXTURES\"/jdk17-g1-basic.log"
#define PARALLEL "\"$FIXTURES\"/jdk17-parallel-startup.log"
#define ALL_DECORATORS "\"$FIXTURES\"/jdk17-parallel-decorators-all.log"

static double pauses_in(const char *files)
{
    return strtod(shell("cat %s | grep -c 'GC([0-9]*) Pause .*ms$'", files).out, NULL);
}

static json_t *runs_of(const char *arguments)
{
    return json_at(shell_json("gcwhy --format json %s", arguments), "runs");
}

static double metric(json_t *runs, size_t run, const char *name)
{
    return json_number_at(runs, formatted("%zu.metrics.%s", run, name));
}

static void assert_one_run(const char *arguments, double pauses)
{
    json_t *runs = runs_of(arguments);
    assert_int_equal(json_array_size(runs), 1);
    assert_near(metric(runs, 0, "pause_count"), pauses, 0);
}

static void a_jvms_own_rotated_files_are_one_run_in_any_order(void **state)
{
    (void)state;
    double pauses = pauses_in("\"$FIXTURES\"/jdk17-g1-rotated/*");
    assert_one_run("\"$FIXTURES\"/jdk17-g1-rotated", pauses);
    assert_one_run("$(ls -r \"$FIXTURES\"/jdk17-g1-rotated/*)", pauses);
    shell("tar -C \"$FIXTURES\" -czf rotated.tgz jdk17-g1-rotated");
    assert_one_run("rotated.tgz", pauses);
    assert_one_run("- < rotated.tgz", pauses);
    assert_int_equal(load_run(fixture_path("jdk17-g1-rotated"), NULL)->losses.gaps, 0);
}

static void pieces_with_unrelated_names_are_joined_by_their_content(void **state)
{
    (void)state;
    shell("mkdir named; split -n l/3 " G1 " p; mv paa named/zebra; mv pab named/apple; gzip < pac > named/mango");
    assert_one_run("named", pauses_in(G1));
}

static void files_of_other_jvms_in_the_folder_are_never_joined(void **state)
{
    (void)state;
    /* Without their start-up blocks and exits, any of them might be the rest of another. */
    shell("mkdir others; cp \"$FIXTURES\"/*.answers \"$FIXTURES\"/*.trace others; n=0; for log in "
          "\"$FIXTURES\"/jdk[128]*-basic.log; do "
          "n=$((n + 1)); lines=$(wc -l < $log); sed -n \"$((lines * (n %% 3) / 3 + 1)),$((lines * (n %% 3 + 1) / "
          "3))p\" $log > others/${log##*/}; done");
    size_t index;
    json_t *run;
    json_array_foreach(runs_of("others"), index, run)
    {
        if (json_array_size(json_at(run, "sources")) != 1)
            fail_msg("%s was joined to %s", json_string_value(json_at(run, "sources.1")),
                     json_string_value(json_at(run, "sources.0")));
    }
}

static void a_missing_file_is_a_gap_that_throughput_leaves_out(void **state)
{
    (void)state;
    shell("mkdir gap; awk '/gc,start.*GC\\((5|11)\\)/ { n++ } { print > (\"gap/gc.log.\" n + 0) }' " G1
          "; rm gap/gc.log.1");
    const struct run *run = load_run(scratch_path("gap"), NULL),
                     *whole = load_run(fixture_path("jdk17-g1-basic.log"), NULL);
    double before_s = strtod(shell("tail -n 9 gap/gc.log.0 | grep Pause | tail -n 1 | cut -c 2-").out, NULL);
    double after_s = strtod(shell("head -n 1 gap/gc.log.2 | cut -c 2-").out, NULL);
    assert_int_equal(run->losses.gaps, 1);
    assert_int_equal(run->losses.missing_gcs, 11 - 5);
    assert_near(run_span_s(run), run_span_s(whole) - (after_s - before_s), 0.02);
    assert_true(json_is_object(json_at(runs_of("gap"), "0.bounds.pause_count")));
}

static void restarts_in_one_file_are_runs_of_their_own(void **state)
{
    (void)state;
    shell("cat " G1 " " PARALLEL " " G1 " > joined.log");
    json_t *runs = runs_of("joined.log");
    assert_int_equal(json_array_size(runs), 3);
    assert_near(metric(runs, 1, "pause_count"), pauses_in(PARALLEL), 0);
    assert_near(metric(runs, 2, "pause_count"), pauses_in(G1), 0);
    assert_string_equal(json_string_value(json_at(runs, "1.jvm.collector")), "parallel");

    shell("grep -h 'GC(' " G1 " " PARALLEL " | sed 's/^[^ ]* *\\]* //' > bare.log");
    assert_int_equal(json_array_size(runs_of("bare.log")), 2);
}

static void a_copy_or_an_earlier_copy_is_read_once(void **state)
{
    (void)state;
    shell("gzip < " G1 " > copy.gz; head -n 300 " G1 " > earlier.log; tail -n +200 " G1 " > later.log");
    assert_one_run(G1 " " G1, pauses_in(G1));
    assert_one_run("copy.gz " G1, pauses_in(G1));
    assert_one_run("earlier.log " G1, pauses_in(G1));
    assert_one_run("later.log earlier.log", pauses_in(G1));
    shell("cat earlier.log later.log > overlapping.log");
    assert_one_run("overlapping.log", pauses_in(G1));
}

static void jvms_that_share_a_stream_are_kept_apart(void **state)
{
    (void)state;
    static const char *const labellings[][2] = {
        { "s/^/web-1  | /", "s/^/web-2  | /" },
        { "s,^,[pod/a/app] ,", "s,^,[pod/b/app] ," },
        { "s/s\\]/s][101][102]/", "s/s\\]/s][201][202]/" },
        { "s/s\\]/s][101]/", "s/s\\]/s][201]/" },
        { "s/s\\]/s][host-a]/", "s/s\\]/s][host-b]/" },
    };
    for (size_t i = 0; i < COUNT_OF(labellings); i++) {
        shell("sed '%s' " G1 " > a; sed '%s' " PARALLEL " > b; paste -d '\\n' a b > shared.log", labellings[i][0],
              labellings[i][1]);
        json_t *runs = runs_of("shared.log");
        assert_int_equal(json_array_size(runs), 2);
        assert_near(metric(runs, 0, "pause_count") * metric(runs, 1, "pause_count"),
                    pauses_in(G1) * pauses_in(PARALLEL), 0);
    }
}

static void thread_ids_do_not_split_a_run(void **state)
{
    (void)state;
    shell("sed '/GC(.*Concurrent M/ { s/s\\]/s][9]/; b; }; /GC(/ { s/s\\]/s][8]/; b; }; s/s\\]/s][7]/' " G1
          " > threads.log");
    assert_one_run("threads.log", pauses_in(G1));
    assert_one_run(ALL_DECORATORS, pauses_in(ALL_DECORATORS));
}

static void a_folders_unrelated_files_are_skipped_with_a_note(void **state)
{
    (void)state;
    shell("mkdir mixed; cp " G1 " mixed/gc.log; : > mixed/gc.log.0; echo 'Full GC notes' > mixed/notes.txt; mkfifo "
          "mixed/pipe; ln -s . mixed/again");
    struct outcome outcome = shell("gcwhy mixed");
    assert_int_equal(outcome.status, 0);
    assert_string_equal(outcome.err, "gcwhy: skipped mixed/notes.txt: not a HotSpot GC log or jstat output\n");
}

static void assert_refused(const char *setup, const char *reason)
{
    struct outcome outcome = shell("%s; gcwhy bad", setup);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, reason);
    assert_string_equal(strchr(outcome.err, '\n'), "\n");
    shell("rm -rf bad");
}

static void what_is_no_gc_log_gets_one_line_that_says_so(void **state)
{
    (void)state;
    assert_refused(":", "bad: No such file");
    assert_refused(": > bad", "bad: the file is empty");
    assert_refused("mkdir bad", "bad: no HotSpot GC log");
    assert_refused("ln -s bad bad", "bad: Too many levels of symbolic links");
    assert_refused("cp \"$GCWHY_SOURCE_DIR\"/LICENSE bad", "not a HotSpot GC log");
    assert_refused("seq 1000 > bad", "not a HotSpot GC log");
    assert_refused("echo 'java.lang.OutOfMemoryError: Metaspace' > bad", "not a HotSpot GC log");
    assert_refused("printf '<?xml version=\"1.0\" ?>\\n<verbosegc xmlns=\"x\">\\n' > bad", "OpenJ9");
    assert_refused("printf 'FLR\\0\\0\\2\\0\\1' > bad", "Flight Recorder");
    assert_refused("printf 'JAVA PROFILE 1.0.2\\0\\0\\0\\0\\10' | gzip > bad", "heap dump");
    assert_refused("{ echo 'Full thread dump OpenJDK 64-Bit Server VM:'; sed -n '/^Heap$/,$p' "
                   "\"$FIXTURES\"/jdk8-parallel-basic.log; } > bad",
                   "thread dump");
}

static void archives_past_a_limit_are_refused_by_name(void **state)
{
    (void)state;
    assert_refused("cp " G1 " bad; for i in 1 2 3 4 5 6 7 8 9; do tar -cf more bad; mv more bad; done",
                   "limit of 8 layers");
    assert_refused("yes '' | head -c 20000000 | zstd -q > one; for i in $(seq 40); do cat one; done > bad",
                   "limit of 500 times");
}

static void a_damaged_file_is_reported_and_does_not_lose_the_rest(void **state)
{
    (void)state;
    shell("for i in $(seq 40); do cat " G1
          "; done | gzip > whole.gz; head -c $(($(wc -c < whole.gz) * 3 / 4)) whole.gz > cut.gz");
    struct outcome outcome = shell("gcwhy --format json cut.gz " PARALLEL);
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "cut.gz: damaged archive");
    assert_contains(outcome.out, "\"parallel\"");
    assert_contains(outcome.out, "\"g1\"");
}

static void a_flipped_bit_in_a_compressed_file_is_never_taken_for_the_log(void **state)
{
    (void)state;
    static const char *const packers[] = { "gzip < log",   "xz < log",    "bzip2 < log",      "zstd < log",
                                           "zip -q - log", "tar -cz log", "tar -c log | zstd" };
    enum { PLACES = 6 };
    for (size_t i = 0; i < COUNT_OF(packers); i++) {
        assert_int_equal(shell("cp " G1 " log; %s > packed && gcwhy packed", packers[i]).status, 0);
        struct span packed = file_contents(scratch_path("packed"));
        for (size_t place = 2; place < 2 + PLACES; place++) {
            char *damaged = alloc_span(packed);
            damaged[packed.len * place / (4 + PLACES)] ^= 4;
            const char *path = scratch_file("damaged", (struct span){ damaged, packed.len });
            free(damaged);
            if (shell("gcwhy '%s'", path).status != 2)
                fail_msg("damage at place %zu went unnoticed after: %s", place, packers[i]);
        }
    }
}

static void gzip_files_joined_with_cat_are_one_text(void **state)
{
    (void)state;
    shell("split -n l/3 " G1 " third; gzip third*; cat third*.gz > joined.gz; head -c 512 /dev/zero >> joined.gz");
    assert_one_run("joined.gz", pauses_in(G1));
}

static void truncate_file(void *path, uint64_t done_bytes, uint64_t total_bytes)
{
    (void)done_bytes;
    assert_int_equal(truncate(path, (off_t)(total_bytes / 2)), 0);
}

static void a_file_that_shrinks_while_it_is_read_is_not_taken_for_whole(void **state)
{
    (void)state;
    /* The progress callback runs between two reads, which is when a log rotation would strike. */
    shell("for i in $(seq 40); do cat " G1 "; done > shrinking.log");
    string_list inputs = { 0 };
    *array_push(&inputs) = (char *)scratch_path("shrinking.log");
    struct load_options options = {
        .names = names_new(), .jobs = 1, .progress = truncate_file, .progress_context = inputs.items[0]
    };
    struct load_report report = { 0 };
    struct error err = { "" };
    struct catalog *catalog = catalog_open(&inputs, &options, &report, &err);
    assert_int_equal(report.failures.count, 1);
    assert_contains(report.failures.items[0], "shrank");
    catalog_free(catalog);
    load_report_free(&report);
    names_free(options.names);
    array_free(&inputs);
}

/* The events of a fleet's finished files are put aside past 20M, which one of these files fills to three quarters. */
static void a_fleets_files_are_put_aside_and_read_again(void **state)
{
    (void)state;
    enum { PAUSES = 280000 };
    shell("mkdir large; for n in 1 2 3 4; do awk -v n=$n 'BEGIN { for (i = 0; i < %d; i++) "
          "printf \"[%%d.0s] GC(%%d) Pause Young 9M->2M(64M) %%d.0ms\\n\", i + 1, i, n }' > large/$n.log; done",
          PAUSES);
    string_list inputs = { 0 };
    *array_push(&inputs) = (char *)scratch_path("large");
    struct load_options options = { .names = names_new(), .jobs = 1 };
    struct load_report report = { 0 };
    struct error err = { "" };
    struct catalog *catalog = catalog_open(&inputs, &options, &report, &err);
    assert_int_equal(catalog_run_count(catalog), 4);
    shell("sed -i 1d large/3.log");

    struct run *run = catalog_take(catalog, 1, &err);
    assert_int_equal(run->events.count, PAUSES);
    assert_int_equal(array_last(&run->events)->duration_ns, 2 * NS_PER_MS);
    assert_null(catalog_take(catalog, 2, &err));
    assert_contains(err.message, "3.log: the file changed");
    shell("rm -r large");
    run_free(run);
    catalog_free(catalog);
    load_report_free(&report);
    names_free(options.names);
    array_free(&inputs);
}

static void results_do_not_depend_on_threads(void **state)
{
    (void)state;
    shell("mkdir fleet; cp \"$FIXTURES\"/*-basic.log fleet; cat \"$FIXTURES\"/*-startup.log > fleet/joined.log");
    const char *expected = shell("gcwhy --format json --jobs 1 fleet | cksum").out;
    assert_string_equal(shell("gcwhy --format json --jobs 2 fleet | cksum").out, expected);
    assert_string_equal(shell("gcwhy --format json --jobs 7 fleet | cksum").out, expected);
    assert_int_equal(json_array_size(runs_of("fleet")),
                     strtoul(shell("ls \"$FIXTURES\"/*-basic.log \"$FIXTURES\"/*-startup.log | wc -l").out, NULL, 10));
}

static void a_time_range_selects_by_uptime_or_by_date(void **state)
{
    (void)state;
    shell("for s in 10 20 30 40; do echo \"[2027-01-02T16:00:$s.000+0100][$s.000s][info][gc] GC($((s / 10))) Pause "
          "Young (Normal) 9M->2M(64M) $s.000ms\"; done > timed.log");
    assert_near(metric(runs_of("timed.log --from 15s --to 35s"), 0, "pause_total_ms"), 20 + 30, 0);
    assert_near(metric(runs_of("timed.log --from 0.5m"), 0, "pause_total_ms"), 30 + 40, 0);
    assert_near(metric(runs_of("timed.log --to '2027-01-02 16:00:25'"), 0, "pause_total_ms"), 10 + 20, 0);
    assert_near(metric(runs_of("timed.log --from 2027-01-02T15:00:35Z"), 0, "pause_total_ms"), 40, 0);
    struct outcome one_untimed = shell("gcwhy timed.log \"$FIXTURES\"/jdk21-g1-decorators-none.log --from 15s");
    assert_int_equal(one_untimed.status, 2);
    assert_contains(one_untimed.err, "has no times");
    assert_contains(one_untimed.out, "timed.log");
    assert_contains(shell("gcwhy timed.log --from 1h").err, "no part of the input lies in the time asked for");
    assert_contains(shell("gcwhy " G1 " --from 2027-01-02").err, "has no dates");
}

static void times_are_taken_as_people_type_them_and_as_reports_print_them(void **state)
{
    (void)state;
    shell("for h in 22 23; do echo \"[2027-01-02T$h:30:00.000+0100][$((h * 3600)).000s] GC($h) Pause Young 9M->2M(64M) "
          "1.0ms\"; done > night.log; "
          "for h in 0 1; do echo \"[2027-01-03T0$h:30:00.000+0100][$((h * 3600 + 86400)).000s] GC(2$((h + 4))) Pause "
          "Young 9M->2M(64M) 1.0ms\"; done >> night.log");
    assert_one_run("night.log --from 23:00", 3);
    assert_one_run("night.log --from 23:00 --to 1:00", 2);
    assert_one_run("night.log --from 00:15:00", 2);
    assert_one_run("night.log --from 22:00 --to 22:45", 1);
    assert_one_run("night.log --from 23:00Z", 2);
    assert_one_run("night.log --from '2027-01-03 00:15:00'", 2);
    assert_one_run("night.log --from 1d0h30m", 1);
    assert_one_run("night.log --from '1.0 days'", 2);
    assert_one_run("night.log --from '82,000 s'", 3);
    assert_contains(shell("gcwhy night.log --from 1h30").err, "neither an uptime");
}

static void a_jstat_dump_lends_its_committed_sizes_to_a_log_of_the_same_jvm(void **state)
{
    (void)state;
    const char *log = "\"$FIXTURES\"/jdk8-parallel-sampled.log";
    double answer_bytes = strtod(
        shell("grep committed_bytes:Metaspace \"$FIXTURES\"/jdk8-parallel-sampled.answers | cut -f 2").out, NULL);
    shell("sed '/^Heap$/,$d' %s > running.log", log);
    assert_true(isnan(metric(runs_of("running.log"), 0, "metaspace_committed_peak_bytes")));
    double last_kb =
        strtod(shell("tail -n 1 \"$FIXTURES\"/jdk8-parallel-sampled.jstat | awk '{ print $10 }'").out, NULL);
    double peak_bytes = metric(runs_of("running.log --jstat \"$FIXTURES\"/jdk8-parallel-sampled.jstat"), 0,
                               "metaspace_committed_peak_bytes");
    assert_near(peak_bytes, last_kb * 1024, 0);
    assert_true(peak_bytes <= answer_bytes);
    assert_contains(
        shell("gcwhy \"$FIXTURES\"/jdk8-parallel-basic.log --jstat \"$FIXTURES\"/jdk17-parallel-plateau.jstat").err,
        "does not match");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_jvms_own_rotated_files_are_one_run_in_any_order),
        cmocka_unit_test(pieces_with_unrelated_names_are_joined_by_their_content),
        cmocka_unit_test(files_of_other_jvms_in_the_folder_are_never_joined),
        cmocka_unit_test(a_missing_file_is_a_gap_that_throughput_leaves_out),
        cmocka_unit_test(restarts_in_one_file_are_runs_of_their_own),
        cmocka_unit_test(a_copy_or_an_earlier_copy_is_read_once),
        cmocka_unit_test(jvms_that_share_a_stream_are_kept_apart),
        cmocka_unit_test(thread_ids_do_not_split_a_run),
        cmocka_unit_test(a_folders_unrelated_files_are_skipped_with_a_note),
        cmocka_unit_test(what_is_no_gc_log_gets_one_line_that_says_so),
        cmocka_unit_test(archives_past_a_limit_are_refused_by_name),
        cmocka_unit_test(a_damaged_file_is_reported_and_does_not_lose_the_rest),
        cmocka_unit_test(a_flipped_bit_in_a_compressed_file_is_never_taken_for_the_log),
        cmocka_unit_test(gzip_files_joined_with_cat_are_one_text),
        cmocka_unit_test(a_file_that_shrinks_while_it_is_read_is_not_taken_for_whole),
        cmocka_unit_test(a_fleets_files_are_put_aside_and_read_again),
        cmocka_unit_test(results_do_not_depend_on_threads),
        cmocka_unit_test(a_time_range_selects_by_uptime_or_by_date),
        cmocka_unit_test(times_are_taken_as_people_type_them_and_as_reports_print_them),
        cmocka_unit_test(a_jstat_dump_lends_its_committed_sizes_to_a_log_of_the_same_jvm),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

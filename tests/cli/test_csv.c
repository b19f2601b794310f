/* The tables are judged as their users load them: in sqlite3. */
#include "support/support.h"

static const char *query(const char *folder, const char *sql)
{
    struct outcome done =
        shell("cd %s && for t in *.csv; do echo \".import --csv $t ${t%%.csv}\"; done >../load.sql && "
              "sqlite3 -bail :memory: '.read ../load.sql' \"%s\"",
              folder, sql);
    assert_string_equal(done.err, "");
    assert_int_equal(done.status, 0);
    return done.out;
}

static void write_tables(const char *folder, const char *arguments)
{
    assert_int_equal(shell("gcwhy csv --out-dir %s %s", folder, arguments).status, 0);
}

/* The runs in which a column of a table does not sum to a metric that is known. */
static const char *runs_that_differ(const char *folder, const char *table, const char *column, const char *metric)
{
    return query(folder,
                 formatted("select s.source from summary s join (select run, total(%s) n from %s group by run) t "
                           "using (run) where s.%s != '' and abs(n - s.%s) > 0.001",
                           column, table, metric, metric));
}

static void rows_sum_to_the_summary_for_every_fixture(void **state)
{
    (void)state;
    const char *const patterns[] = { "*-basic.log", "*-startup.log", "*-plain.log", "*-sampled.jstat", "*-rotated" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        write_tables("all", formatted("--every 100ms \"$FIXTURES\"/%s", patterns[i]));
        assert_string_equal(query("all", "select total(pause_ms) > 0 from events"), "1\n");
        assert_string_equal(runs_that_differ("all", "events", "pause_ms", "pause_total_ms"), "");
        assert_string_equal(runs_that_differ("all", "events", "young_gc_count", "young_gc_count"), "");
        assert_string_equal(runs_that_differ("all", "events", "full_gc_count", "full_gc_count"), "");
        const char *const metrics[] = { "pause_count", "pause_total_ms", "full_gc_count", "concurrent_cycle_count",
                                        "span_s" };
        for (size_t k = 0; k < COUNT_OF(metrics); k++)
            assert_string_equal(runs_that_differ("all", "intervals", metrics[k], metrics[k]), "");
    }
}

static void events_and_thresholds_are_those_of_the_log(void **state)
{
    (void)state;
    write_tables("one", "\"$FIXTURES\"/jdk17-parallel-startup.log");
    assert_string_equal(query("one",
                              "select kind, cause, pause_ms, young_before_bytes / 1024, metaspace_after_bytes / 1024, "
                              "time from events where gc_id = '0'"),
                        "young|Metadata GC Threshold|3.523|19671|18278|\n");
    assert_string_equal(query("one", "select count(*) from events where reason = 'metaspace-threshold'"), "4\n");
    assert_string_equal(query("one", "select reason, to_bytes, hit from metaspace limit 2"),
                        "initial|22020096|\ngrow|36700160|threshold\n");
    assert_string_equal(query("one", "select severity from findings where id = 'metaspace-startup-gcs'"), "warning\n");
}

static void times_are_iso_8601(void **state)
{
    (void)state;
    write_tables("dated", "\"$FIXTURES\"/jdk17-parallel-decorators-all.log");
    const char *const tables[] = { "events", "metaspace", "intervals" };
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        assert_string_equal(query("dated", formatted("select min(julianday(time) is not null) from %s", tables[i])),
                            "1\n");
}

static void a_gap_has_no_counts_and_a_quiet_interval_has_zeros(void **state)
{
    (void)state;
    const char *pause = "Pause Young (Allocation Failure) 3M->1M(9M) 1.000ms";
    shell("mkdir gap");
    scratch_file("gap/gc.log.0",
                 span_of(formatted("[0.001s][info][gc] Using Serial\n[25.000s][info][gc] GC(0) %s\n", pause)));
    scratch_file("gap/gc.log",
                 span_of(formatted("[65.000s][info][gc] GC(9) %s\n[69.000s][info][gc] GC(10) %s\n", pause, pause)));
    write_tables("gapped", "gap --every 10s");
    assert_string_equal(query("gapped", "select group_concat(pause_count) from intervals"), "0,0,1,,,,2\n");
    assert_string_equal(runs_that_differ("gapped", "intervals", "span_s", "span_s"), "");
}

static void every_input_gets_the_same_headers(void **state)
{
    (void)state;
    write_tables("zgc", "\"$FIXTURES\"/jdk25-zgc-gen-basic.log");
    write_tables("jstat", "\"$FIXTURES\"/jdk8-cms-sampled.jstat");
    assert_string_equal(shell("cd zgc && head -n 1 *").out, shell("cd jstat && head -n 1 *").out);
    assert_string_equal(shell("ls zgc").out, "events.csv\nfindings.csv\nintervals.csv\nmetaspace.csv\nsummary.csv\n");
}

static void columns_and_marks_can_be_chosen(void **state)
{
    (void)state;
    const char *command = "gcwhy csv \"$FIXTURES\"/jdk17-parallel-startup.log";
    assert_string_equal(shell("%s --columns 'pause_ms, gc_id' | head -n 2", command).out,
                        "pause_ms,gc_id\r\n3.523,0\r\n");
    assert_string_equal(shell("%s --columns pause_ms,cause --delimiter ';' --decimal-comma | head -n 2", command).out,
                        "pause_ms;cause\r\n3,523;\"Metadata GC Threshold\"\r\n");
    assert_string_equal(shell("%s --columns time | head -n 2", command).out, "time\r\n\"\"\r\n");
}

static void wrong_options_are_refused_before_any_output(void **state)
{
    (void)state;
    const char *const cases[][2] = {
        { "--columns pause_sm", "did you mean 'pause_ms'" },
        { "--columns run,run", "twice" },
        { "--table event", "no table 'event'" },
        { "--delimiter , --decimal-comma", "another delimiter" },
        { "--delimiter ab", "--delimiter must be" },
        { "--table summary --every 1m", "intervals table only" },
        { "--every 0", "at least 1ms" },
        { "--out-dir refused --columns run", "one table" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct outcome done = shell("gcwhy csv \"$FIXTURES\"/jdk17-parallel-startup.log %s", cases[i][0]);
        assert_int_equal(done.status, 2);
        assert_string_equal(done.out, "");
        assert_contains(done.err, cases[i][1]);
    }
    assert_int_equal(shell("gcwhy csv absent.log --out-dir refused; test -e refused").status, 1);
}

static void too_many_intervals_are_refused(void **state)
{
    (void)state;
    scratch_file("old.log",
                 span_of("[0.001s][info][gc] Using Serial\n"
                         "[900000.000s][info][gc] GC(0) Pause Young (Allocation Failure) 3M->1M(9M) 1.000ms\n"));
    struct outcome done = shell("gcwhy csv old.log --every 1ms");
    assert_int_equal(done.status, 2);
    assert_contains(done.err, "longer --every");
}

static void a_file_name_stays_one_cell_of_text(void **state)
{
    (void)state;
    shell("cp \"$FIXTURES\"/jdk17-parallel-startup.log '=1+1,\"a\".log'");
    write_tables("named", "=1*");
    assert_string_equal(query("named", "select source from events union select source from summary"),
                        "'=1+1,\"a\".log\n");
}

static void rows_do_not_depend_on_the_threads(void **state)
{
    (void)state;
    const char *command = "gcwhy csv \"$FIXTURES\"/jdk17-zgc-heap-leak-long.log.gz";
    assert_int_equal(
        shell("%s --jobs 1 >a && %s --jobs 4 >b && cmp a b && test $(wc -l <a) -gt 600", command, command).status, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_sum_to_the_summary_for_every_fixture),
        cmocka_unit_test(events_and_thresholds_are_those_of_the_log),
        cmocka_unit_test(times_are_iso_8601),
        cmocka_unit_test(a_gap_has_no_counts_and_a_quiet_interval_has_zeros),
        cmocka_unit_test(every_input_gets_the_same_headers),
        cmocka_unit_test(columns_and_marks_can_be_chosen),
        cmocka_unit_test(wrong_options_are_refused_before_any_output),
        cmocka_unit_test(too_many_intervals_are_refused),
        cmocka_unit_test(a_file_name_stays_one_cell_of_text),
        cmocka_unit_test(rows_do_not_depend_on_the_threads),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

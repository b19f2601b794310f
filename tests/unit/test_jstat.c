/* jstat dumps: against the GC log of the same JVM, and in the forms that people save them in. */
#include "support/timelines.h"

#define HEADER "S0 S1 E O M CCS YGC YGCT FGC FGCT GCT\n"
#define ROW(young) "0.00 50.00 10.00 20.00 95.00 90.00 " young " 0.100 2 0.200 0.300\n"
#define SAMPLED "jdk17-parallel-sampled.jstat"

static const struct detail *last_row(const struct run *run)
{
    return run_detail(run, array_last(&run->events));
}

static const char *log_beside(const char *name)
{
    return fixture_path(formatted("%.*s.log", (int)strcspn(name, "."), name));
}

/* The fixture after a shell filter. */
static const char *filtered(const char *name, const char *filter)
{
    assert_int_equal(shell("< \"$FIXTURES/%s\" %s > filtered", name, filter).status, 0);
    return scratch_path("filtered");
}

static void last_row_agrees_with_the_log(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk*-[ps][ae]*-sampled.jstat"); *name != NULL; name++) {
        const struct run *dump = load_run(fixture_path(*name), NULL), *log = load_run(log_beside(*name), NULL);
        const struct counters *counters = &last_row(dump)->counters;
        double paused_ms = 0;
        const struct event *latest = event_of_kind(log, EVENT_YOUNG, 0);
        array_each (event, &log->events) {
            paused_ms += event_is_pause(event) ? event_duration_ms(event) : 0;
            latest = event_is_pause(event) ? event : latest;
        }
        assert_amount(counters->young_count, (double)count_of_kind(log, EVENT_YOUNG));
        assert_amount(counters->full_count, (double)count_of_kind(log, EVENT_FULL));
        assert_near(amount_value(counters->young_ms) + amount_value(counters->full_ms), paused_ms, 2 + paused_ms / 10);
        const struct detail *logged = run_detail(log, latest);
        assert_near(amount_value(last_row(dump)->old.after_kb), amount_value(logged->old.after_kb), 1);
        if (amount_known(logged->metaspace.committed_after_kb))
            assert_amount(last_row(dump)->metaspace.committed_after_kb,
                          amount_value(logged->metaspace.committed_after_kb));
        assert_true(dump->from_launch && dump->has_counters && !dump->shows.pauses);
        assert_int_equal(dump->losses.unrecognized_lines, 0);
    }
}

static void counters_of_concurrent_collectors_stay_raw(void **state)
{
    (void)state;
    const struct run *log = load_run(log_beside("jdk8-cms-sampled"), NULL);
    assert_amount(last_row(load_run(fixture_path("jdk8-cms-sampled.jstat"), NULL))->counters.full_count,
                  (double)(count_of_kind(log, EVENT_INITIAL_MARK) + count_of_kind(log, EVENT_REMARK)));
    log = load_run(log_beside("jdk17-g1-sampled"), NULL);
    assert_amount(last_row(load_run(fixture_path("jdk17-g1-sampled.jstat"), NULL))->counters.concurrent_count,
                  (double)(count_of_kind(log, EVENT_REMARK) + count_of_kind(log, EVENT_CLEANUP)));
}

static void what_the_columns_prove_is_true(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk*.jstat"); *name != NULL; name++) {
        const struct jvm_facts *jvm = &load_run(fixture_path(*name), NULL)->jvm;
        long version = strtol(*name + 3, NULL, 10);
        assert_in_range(version, jvm->min_version, jvm->max_version != 0 ? jvm->max_version : 99);
        assert_int_equal(jvm->has_permgen, version == 7);
        if (jvm->collector != COLLECTOR_UNKNOWN)
            assert_contains(*name, collector_info(jvm->collector)->id);
    }
    static const char *const proven[] = { "jdk8-g1", "jdk11-cms", "jdk17-parallel", "jdk21-shenandoah",
                                          "jdk25-zgc-gen" };
    for (size_t i = 0; i < COUNT_OF(proven); i++)
        assert_int_not_equal(load_run(fixture_path(formatted("%s-sampled.jstat", proven[i])), NULL)->jvm.collector, 0);
}

static void metaspace_is_unknown_before_the_first_collection(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk[18]*-parallel-sampled.jstat"); *name != NULL; name++) {
        const struct run *run = load_run(fixture_path(*name), NULL);
        assert_false(amount_known(run_detail(run, run->events.items)->metaspace.committed_after_kb));
        assert_true(amount_known(last_row(run)->metaspace.committed_after_kb));
    }
}

static void every_mode_is_read_by_its_header(void **state)
{
    (void)state;
    const struct run *log = load_run(fixture_path("jdk17-parallel-modes.log"), NULL);
    for (const char *const *name = fixture_names("jdk17-parallel-modes.*.jstat"); *name != NULL; name++) {
        const struct run *run = load_run(fixture_path(*name), NULL);
        const struct counters *counters = &last_row(run)->counters;
        assert_int_equal(run->losses.unrecognized_lines, 0);
        assert_same_timeline(run, load_run(filtered(*name, "sed 1d"), NULL), *name);
        if (strstr(*name, ".class.") != NULL)
            assert_near(amount_value(counters->classes_loaded),
                        sum_of_answers(*name, "classes_", (const char *[]){ "loaded", NULL }), 100);
        else
            assert_amount(counters->young_count, (double)count_of_kind(log, EVENT_YOUNG));
    }
    const struct run *run = load_run(fixture_path("jdk17-parallel-modes.gccause.jstat"), NULL);
    assert_int_equal(array_last(&run->events)->cause, CAUSE_ALLOCATION_FAILURE);
    assert_amount(load_run(fixture_path("jdk17-parallel-modes.gccapacity.jstat"), NULL)->jvm.heap_max_kb, 256 * 1024);
}

static void saved_forms_give_the_same_timeline(void **state)
{
    (void)state;
    static const char *const filters[] = {
        "tr . ,",
        "tr -s ' ' '\\t'",
        "tr -s ' ' ,",
        "tr . , | tr -s ' ' ';'",
        "tr . , | sed -E 's/^ +//; s/ +$//; s/ +/\",\"/g; s/.*/\"&\"/'",
        "sed -E 's/^ +//; s/ +$//; s/(\\.[0-9]*[1-9])0+\\b/\\1/g; s/\\.0+\\b//g; s/ +/,/g; s/$/\\r/'",
        "sed -E 's/([0-9])([0-9]{3})\\./\\1,\\2./g'",
        "sed -E 's/ +/;/g; s/([0-9])([0-9]{3})\\./\\1 \\2,/g'",
        "sed -E 's/([0-9])([0-9]{3})\\.0\\b/\\1,\\2/g'",
        "sed -E 's/ +/,/g; 1!s/[0-9.]+$//'",
        "sed 's/ /\\xc2\\xa0/g'",
        "sed G",
        "sed '1i $ jstat -gc -t 4242 200\\nOrders, production'",
        "awk 'NR == 1 { header = $0; next } { print header; print }'",
        "awk '{ print (NR == 1 ? \"row\" : NR), $0 }'",
        "sed 1d",
    };
    const struct run *clean = load_run(fixture_path(SAMPLED), NULL);
    for (size_t i = 0; i < COUNT_OF(filters); i++)
        assert_same_timeline(clean, load_run(filtered(SAMPLED, filters[i]), NULL), filters[i]);
    assert_contains(load_run(filtered(SAMPLED, "sed 1d"), NULL)->notes.items[0], "guess");
}

static void dates_from_a_shell_loop_time_the_rows(void **state)
{
    (void)state;
    static const char *const dates[][2] = {
        { "Sat Jan  2 23:59:55 UTC 2027", "Sun Jan  3 00:00:05 UTC 2027" },
        { "Sat 02 Jan 2027 11:59:55 PM CET", "Sun 03 Jan 2027 12:00:05 AM CET" },
        { "2027-01-02 23:59:55", "2027-01-03 00:00:05" },
        { "2027-01-02T23:59:55+01:00", "2027-01-03T00:00:05+01:00" },
        { "[2027/01/02 23:59:55]", "[2027/01/03 00:00:05]" },
        { "1798934395", "1798934405" },
        { "02/01/2027 23:59:55", "03/01/2027 00:00:05" },
        { "23:59:55", "00:00:05" },
    };
    for (size_t i = 0; i < COUNT_OF(dates); i++) {
        const char *first = dates[i][0], *second = dates[i][1];
        const char *forms[] = {
            formatted("%s\n" HEADER ROW("5") "%s\n" HEADER ROW("6"), first, second),
            formatted("%s " HEADER "%s " ROW("5") "%s " ROW("6"), first, first, second),
            formatted("Time " HEADER "%s " ROW("5") "%s " ROW("6"), first, second),
        };
        for (size_t form = 0; form < COUNT_OF(forms); form++) {
            const struct run *run = run_of_text(forms[form]);
            if (run->events.count != 2 || run_span_s(run) != 10)
                fail_msg("%zu rows over %g s in:\n%s", run->events.count, run_span_s(run), forms[form]);
        }
    }
}

static void rows_without_times_take_the_interval(void **state)
{
    (void)state;
    const char *path = scratch_file("untimed", span_of(HEADER ROW("5") ROW("6") ROW("7")));
    assert_int_equal(load_run(path, NULL)->clock, RUN_CLOCK_NONE);
    run_list runs = load_runs(path, 5 * NS_PER_S);
    assert_near(run_span_s(runs.items[0]), 10, 0);
    run_list_free(&runs);
}

static void a_single_sample_is_a_run(void **state)
{
    (void)state;
    const struct run *run =
        run_of_text("S0 S1 E O P YGC YGCT FGC FGCT GCT\n? 0.00 10.00 20.00 99.50 5 0.100 2 0.200 0.300");
    assert_amount(last_row(run)->counters.metaspace_used_bp, 9950);
    assert_true(run->jvm.has_permgen && !run->from_launch);
}

static void a_falling_counter_is_a_restart(void **state)
{
    (void)state;
    run_list runs = load_runs(scratch_file("restart", span_of(HEADER ROW("50") ROW("60") ROW("3") ROW("4"))), 0);
    assert_int_equal(runs.count, 2);
    assert_int_equal(runs.items[1]->events.count, 2);
    run_list_free(&runs);
}

static void a_row_cut_short_is_left_out(void **state)
{
    (void)state;
    assert_int_equal(run_of_text(HEADER ROW("50") "0.00 50.00 10.00 20.00 95.00 90.00 5")->events.count, 1);
    assert_int_equal(run_of_text("OGCMN OGCMX OGC OC YGC FGC\n1.0 2.0 1.0 1.0 7 25\n1.0 2.0 1.0 1.0 7 2")->events.count,
                     1);
}

static void a_row_that_cannot_be_read_is_counted(void **state)
{
    (void)state;
    const struct run *run = run_of_text(HEADER ROW("999") ROW("1.0E+03") ROW("1002"));
    assert_int_equal(run->events.count, 2);
    assert_int_equal(run->losses.unrecognized_lines, 1);
    assert_contains(shell("gcwhy %s", scratch_file("rounded", span_of(HEADER ROW("1.0E+03")))).err,
                    "line 2 looks like");
}

static void the_last_cause_is_split_from_the_current_one(void **state)
{
    (void)state;
    const struct run *run = run_of_text(
        "S0 S1 E O M CCS YGC YGCT FGC FGCT GCT LGCC GCC\n"
        "0.00 0.00 1.00 2.00 95.00 90.00 5 0.100 2 0.200 0.300 CMS Final Remark No GC\n"
        "0.00 0.00 1.00 2.00 95.00 90.00 5 0.100 3 0.200 0.300 Metadata GC Threshold Last ditch collection\n");
    assert_int_equal(run->events.items[0].cause, CAUSE_CMS_FINAL_REMARK);
    assert_int_equal(run->events.items[1].cause, CAUSE_METADATA_THRESHOLD);
    assert_int_equal(run->jvm.collector, COLLECTOR_CMS);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(last_row_agrees_with_the_log),
        cmocka_unit_test(counters_of_concurrent_collectors_stay_raw),
        cmocka_unit_test(what_the_columns_prove_is_true),
        cmocka_unit_test(metaspace_is_unknown_before_the_first_collection),
        cmocka_unit_test(every_mode_is_read_by_its_header),
        cmocka_unit_test(saved_forms_give_the_same_timeline),
        cmocka_unit_test(dates_from_a_shell_loop_time_the_rows),
        cmocka_unit_test(rows_without_times_take_the_interval),
        cmocka_unit_test(a_single_sample_is_a_run),
        cmocka_unit_test(a_falling_counter_is_a_restart),
        cmocka_unit_test(a_row_cut_short_is_left_out),
        cmocka_unit_test(a_row_that_cannot_be_read_is_counted),
        cmocka_unit_test(the_last_cause_is_split_from_the_current_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

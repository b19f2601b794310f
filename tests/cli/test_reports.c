/* The text, JSON and HTML reports of one run and of a fleet. */
#include "support/support.h"

static const char *report_of(const char *arguments)
{
    struct outcome done = shell("cd \"$FIXTURES\" && gcwhy %s", arguments);
    assert_int_equal(done.status, 0);
    return done.out;
}

static void assert_in_order(const char *text, const char *const *parts)
{
    for (; *parts != NULL; parts++) {
        assert_contains(text, *parts);
        text = strstr(text, *parts) + strlen(*parts);
    }
}

static void the_text_leads_from_the_verdict_to_the_flags(void **state)
{
    (void)state;
    const char *text = report_of("jdk17-parallel-plateau.log");
    assert_true(span_starts_with(span_of(text), "WARNING: "));
    assert_in_order(text,
                    (const char *[]){ "JDK 17.0.15, Parallel", "Pauses", "Where the pause time went",
                                      "metaspace reached its threshold", "21.0M -> 35.0M", "metaspace-startup-gcs",
                                      "\n  -XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m\n", "-> 256m", NULL });
    assert_lacks(text, "\033");
    assert_in_range(strtol(report_of("jdk17-parallel-plateau.log | wc -l"), NULL, 10), 10, 45);
}

static void many_findings_shrink_to_fit_a_screen(void **state)
{
    (void)state;
    const char *rules = "version: 1\nrules:\n";
    for (int i = 1; i <= 16; i++)
        rules = formatted("%s  - { id: r%d, title: T%d, when: 'true', severity: %s, message: 'Message %d.' }\n", rules,
                          i, i, i <= 2 ? "critical" : "warning", i);
    const char *arguments = formatted("jdk17-parallel-healthy.log --rules %s", scratch_path("many.yaml"));
    scratch_file("many.yaml", span_of(rules));
    assert_in_range(strtol(report_of(formatted("%s | wc -l", arguments)), NULL, 10), 30, 40);
    const char *text = report_of(arguments);
    assert_in_order(text, (const char *[]){ "(--verbose", "Message 1.", "Message 2.", "Message 3.", "[r16]", NULL });
    assert_lacks(text, "Message 16.");
    assert_contains(report_of(formatted("%s --verbose", arguments)), "Message 16.");
}

static void a_report_names_one_heap(void **state)
{
    (void)state;
    static const char *const given[] = { "", "--flags=-XX:MaxRAMPercentage=25" };
    static const char *const flags[] = { "-Xmx", "-XX:MaxRAMPercentage=" };
    static const double unit_mb[] = { 1, 64 / 25.0 };
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        json_t *report = shell_json("gcwhy -f json \"$FIXTURES\"/jdk17-g1-evacuation-failure.log %s", given[i]);
        const char *flag = json_string_value(json_at(report, "runs.0.recommended_flags.0"));
        assert_true(span_starts_with(span_of(flag), flags[i]));
        assert_near(json_number_at(report, "runs.0.size.heap_bytes") / (1 << 20),
                    strtod(flag + strlen(flags[i]), NULL) * unit_mb[i], 1);
    }
}

static void what_is_not_known_is_not_called_ok(void **state)
{
    (void)state;
    const char *text = report_of("jdk17-parallel-modes.class.jstat");
    assert_in_order(text, (const char *[]){ "UNCLEAR: ", "Pauses", "unknown", NULL });
    text = report_of("jdk21-g1-plain.log");
    assert_in_order(text, (const char *[]){ "UNCLEAR: ", "To check more, log with `-Xlog:gc*", "--verbose", NULL });
    assert_lacks(text, "Not checked");
    assert_in_order(shell("gcwhy \"$FIXTURES\"/jdk21-g1-plain.log --verbose").out,
                    (const char *[]){ "Why:", "Not checked", "-Xlog:gc*", NULL });
}

static void unread_lines_are_counted_and_the_first_is_named(void **state)
{
    (void)state;
    scratch_file("odd.log", span_of("[0.001s][info][gc] Using Serial\n"
                                    "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 3M->1M(9M) 1.000ms\n"
                                    "[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 3M->?M(9M) 1.0?0ms\n"
                                    "[3.000s][info][gc] GC(2) Pause Young (Allocation Failure) 3M->1M(9M) 1.000ms\n"));
    assert_in_order(shell("gcwhy odd.log").out,
                    (const char *[]){ "Pauses", "2 to ", "1 GC line could not be read", "line 3 of odd.log", NULL });
    json_t *json = shell_json("gcwhy odd.log --format json");
    assert_near(json_number_at(json, "runs.0.input.first_unrecognized.line"), 3, 0);
    assert_near(json_number_at(json, "runs.0.bounds.pause_count.low"), 2, 0);
}

static void json_has_the_documented_shape(void **state)
{
    (void)state;
    json_t *json = shell_json("gcwhy \"$FIXTURES\"/jdk17-parallel-startup.log --format json");
    json_t *run = json_at(json, "runs.0");
    assert_int_equal(json_integer_value(json_at(json, "schema")), 1);
    assert_string_equal(json_string_value(json_at(run, "jvm.collector")), "parallel");
    assert_int_equal(json_integer_value(json_at(run, "jvm.heap_max_bytes")), 256 * MB);
    assert_int_equal(json_integer_value(json_at(run, "metrics.full_gc_count")), 4);
    assert_true(json_is_null(json_at(run, "metrics.lifetime_full_gc_count")));
    assert_string_equal(json_string_value(json_at(run, "thresholds.0.reason")), "initial");
    assert_int_equal(json_integer_value(json_at(run, "thresholds.1.gc_id")), 1);
    assert_int_equal(json_integer_value(json_at(run, "thresholds.1.to_bytes")), 35 * MB);
    assert_int_equal(json_array_size(json_at(run, "full_gcs")), 4);
    assert_string_equal(json_string_value(json_at(run, "full_gcs.0.reason")), "metaspace-threshold");
    assert_string_equal(json_string_value(json_at(run, "findings.0.id")), "metaspace-startup-gcs");
    assert_true(json_object_size(json_at(run, "findings.0.evidence")) > 0);
    assert_contains(json_string_value(json_at(run, "recommended_flags.0")), "-XX:MetaspaceSize=");
}

static void unusable_input_prints_no_half_document(void **state)
{
    (void)state;
    const char *const formats[] = { "text", "json", "html" };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct outcome done = shell("gcwhy absent.log --format %s", formats[i]);
        assert_int_equal(done.status, 2);
        assert_string_equal(done.out, "");
    }
}

static void names_from_the_input_stay_text(void **state)
{
    (void)state;
    scratch_file("<img src=x>\033[2J\xff.log",
                 span_of("[0.001s][info][gc] Using Serial\n"
                         "[1.000s][info][gc] GC(0) Pause Full (</script><u>\033]0;x) 3M->1M(9M) 1.000ms\n"));
    const char *html = shell("gcwhy ./?img* --format html").out, *text = shell("gcwhy ./?img*").out;
    assert_contains(html, "&lt;img src=x&gt;");
    assert_contains(html, "&lt;/script&gt;&lt;u&gt;");
    assert_lacks(html, "<img");
    assert_lacks(html, "<u>");
    assert_contains(text, "\\x1b[2J\\xff.log");
    assert_lacks(text, "\033");
    json_t *json = shell_json("gcwhy ./?img* --format json");
    assert_contains(json_string_value(json_at(json, "runs.0.sources.0")), "\\xff.log");
}

static void the_page_carries_the_licence_of_dygraphs(void **state)
{
    (void)state;
    assert_in_order(report_of("jdk17-g1-basic.log --format html"),
                    (const char *[]){ "Dan Vanderkam", "Permission is hereby granted", "@license", NULL });
}

static void make_fleet(void)
{
    assert_int_equal(
        shell("mkdir -p fleet/a fleet/b fleet/c fleet/d && cp \"$FIXTURES\"/jdk21-g1-healthy.log fleet/a/gc.log && "
              "cp \"$FIXTURES\"/jdk17-parallel-plateau.log fleet/b/gc.log && "
              "cp \"$FIXTURES\"/jdk17-parallel-metaspace-cap.log fleet/c/gc.log && "
              "cp \"$FIXTURES\"/jdk21-serial-plateau.log fleet/d/gc.log")
            .status,
        0);
}

static void a_fleet_opens_with_its_worst_run(void **state)
{
    (void)state;
    make_fleet();
    const char *text = shell("gcwhy fleet --details 1").out;
    assert_in_order(text, (const char *[]){ "CRITICAL: 3 of 4 JVMs need attention", "fleet/c/gc.log", "WARNING",
                                            "WARNING", "fleet/a/gc.log", "1 of 4 JVMs: metaspace-limit",
                                            "of 4 JVMs: metaspace-startup-gcs", "fleet/c/gc.log, run 3", NULL });
    assert_lacks(text, "gc.log, run 1");
    assert_contains(shell("gcwhy fleet --details all").out, "fleet/a/gc.log, run 1");
    assert_string_equal(shell("gcwhy fleet --details 1 --jobs 1").out, text);

    const char *html = shell("gcwhy fleet --details 1 --format html").out;
    assert_in_order(html, (const char *[]){ "3 of 4 JVMs", "href=\"#run-3\"", "id=\"run-3\"", NULL });
    assert_lacks(html, "run-1\"");
}

static void one_bad_file_does_not_lose_the_fleet(void **state)
{
    (void)state;
    make_fleet();
    struct outcome done = shell("echo words >bad.log && gcwhy fleet bad.log");
    assert_int_equal(done.status, 2);
    assert_contains(done.err, "bad.log");
    assert_in_order(done.out, (const char *[]){ "of 4 JVMs", "1 file could not be read", NULL });
    assert_in_order(shell("gcwhy fleet bad.log --format html").out,
                    (const char *[]){ "Could not be read", "bad.log", NULL });
}

/* The recipe of docs/report.md, with folders for hosts. */
static void summaries_made_apart_join_in_sql(void **state)
{
    (void)state;
    make_fleet();
    struct outcome done = shell(
        "mkdir summaries && HOME=$PWD parallel 'cd fleet/{} && gcwhy csv . --table summary >../../summaries/{}.csv' "
        "::: a b c d && "
        "for file in summaries/*.csv; do host=$(basename $file .csv); "
        "sqlite3 fleet.db \".import --csv --schema temp $file one\" "
        "\"CREATE TABLE IF NOT EXISTS runs AS SELECT '' AS host, * FROM one LIMIT 0; "
        "INSERT INTO runs SELECT '$host', * FROM one\" || exit; done && "
        "sqlite3 fleet.db \"SELECT host, collector FROM runs WHERE severity = 'critical'; SELECT count(*) FROM runs\"");
    assert_int_equal(done.status, 0);
    assert_string_equal(done.out, "c|parallel\n4\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_leads_from_the_verdict_to_the_flags),
        cmocka_unit_test(many_findings_shrink_to_fit_a_screen),
        cmocka_unit_test(a_report_names_one_heap),
        cmocka_unit_test(what_is_not_known_is_not_called_ok),
        cmocka_unit_test(unread_lines_are_counted_and_the_first_is_named),
        cmocka_unit_test(json_has_the_documented_shape),
        cmocka_unit_test(unusable_input_prints_no_half_document),
        cmocka_unit_test(names_from_the_input_stay_text),
        cmocka_unit_test(the_page_carries_the_licence_of_dygraphs),
        cmocka_unit_test(a_fleet_opens_with_its_worst_run),
        cmocka_unit_test(one_bad_file_does_not_lose_the_fleet),
        cmocka_unit_test(summaries_made_apart_join_in_sql),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

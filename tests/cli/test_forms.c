/* Every fixture, wrapped or encoded in every way that people bring logs, gives the figures of the bare file. */
#include "support/support.h"

#include <stdio.h>

#include "base/text.h"
#include "input/blocks.h"

typedef void line_wrapper(struct text *out, struct span line, size_t number);

static void add_json_string(struct text *out, struct span text)
{
    for (size_t i = 0; i < text.len; i++) {
        if (strchr("\"\\<>\t", text.ptr[i]) != NULL)
            text_addf(out, "\\u%04x", text.ptr[i]);
        else
            text_add(out, (struct span){ text.ptr + i, 1 });
    }
}

#define WHEN "2027-01-02T16:25:24.679123456Z"

static void as_docker(struct text *out, struct span line, size_t number)
{
    size_t split = number % 3 == 1 ? line.len / 2 : 0;
    if (split > 0) {
        text_addf(out, "{\"log\":\"");
        add_json_string(out, (struct span){ line.ptr, split });
        text_addf(out, "\",\"stream\":\"stdout\",\"time\":\"" WHEN "\"}\n");
        text_addf(out, "{\"log\":\"a warning\\n\",\"stream\":\"stderr\",\"time\":\"" WHEN "\"}\n");
    }
    text_addf(out, "{\"log\":\"");
    add_json_string(out, span_after(line, split));
    text_addf(out, "\\n\",\"stream\":\"stdout\",\"time\":\"" WHEN "\"}\n");
}

static void as_cri(struct text *out, struct span line, size_t number)
{
    size_t split = number % 3 == 1 ? line.len / 3 : 0;
    if (split > 0)
        text_addf(out, WHEN " stdout P %.*s\n" WHEN " stderr F a warning\n", (int)split, line.ptr);
    text_addf(out, WHEN " stdout F %.*s\n", SPAN_ARGS(span_after(line, split)));
}

static void as_fluent_bit(struct text *out, struct span line, size_t number)
{
    (void)number;
    text_addf(out, "{\"log\":\"");
    add_json_string(out, line);
    text_addf(out, "\",\"stream\":\"stdout\",\"kubernetes\":{\"pod_name\":\"web-1\"}}\n");
}

static void as_journal_json(struct text *out, struct span line, size_t number)
{
    (void)number;
    text_addf(out, "{ \"_PID\" : \"812\", \"MESSAGE\" : \"");
    add_json_string(out, line);
    text_addf(out, "\", \"__REALTIME_TIMESTAMP\" : \"1798907124679123\" }\n");
}

static void as_web_page(struct text *out, struct span line, size_t number)
{
    (void)number;
    for (const char *arrow; (arrow = span_find(line, "->")) != NULL; line = span_between(arrow + 2, span_end(line)))
        text_addf(out, "%.*s-&gt;", SPAN_ARGS(span_between(line.ptr, arrow)));
    text_addf(out, "%.*s\n", SPAN_ARGS(line));
}

static void among_application_output(struct text *out, struct span line, size_t number)
{
    bool is_decorated = line.len > 1 && line.ptr[0] == '[' && is_digit(line.ptr[1]);
    text_addf(out, "12:00:01 WARN [pool-1] a Full GC may follow [see the wiki] (Pause Full, 12.5ms)\n%s%.*s\n",
              is_decorated && number % 2 == 0 ? "[main] INFO step 7 " : "", SPAN_ARGS(line));
}

static const struct form {
    const char *name;
    const char *prefix, *line_end; /* or else: */
    line_wrapper *wrap;
    const char *command; /* or else this, from "in" to "out" */
    bool adds_time;
} forms[] = {
    { "docker", .wrap = as_docker, .adds_time = true },
    { "cri", .wrap = as_cri, .adds_time = true },
    { "fluent-bit", .wrap = as_fluent_bit },
    { "journal-json", .wrap = as_journal_json, .adds_time = true },
    { "web-page", .wrap = as_web_page },
    { "application", .wrap = among_application_output },
    { "kubectl", .prefix = "[pod/web-1/app] " WHEN " ", .line_end = "\n", .adds_time = true },
    { "compose", .prefix = "\033[36mweb-1  | \033[0m", .line_end = "\n" },
    { "syslog", .prefix = "Jan  2 16:25:24 host java[812]: ", .line_end = "\n" },
    { "journal-iso", .prefix = "2027-01-02T16:25:24+0000 host java[812]: ", .line_end = "\n", .adds_time = true },
    { "crlf", .prefix = "", .line_end = "\r\n" },
    { "cr", .prefix = "", .line_end = "\r" },
    { "nuls", .command = "{ head -c 70000 /dev/zero; cat in; } | gzip -1 > out" },
    { "utf-8-mark", .command = "{ printf '\\357\\273\\277'; cat in; } > out" },
    { "utf-16", .command = "{ printf '\\377\\376'; iconv -f UTF-8 -t UTF-16LE in; } > out" },
    { "tar", .command = "tar -czf out in" },
};

static const char *in_form(const struct form *form, struct span log)
{
    if (form->command != NULL) {
        assert_int_equal(shell("%s", form->command).status, 0);
        return scratch_path("out");
    }
    struct text out = { 0 };
    for (size_t number = 0; log.len > 0; number++) {
        struct span line = blocks_take_line(&log);
        if (form->wrap != NULL)
            form->wrap(&out, line, number);
        else
            text_addf(&out, "%s%.*s%s", form->prefix, SPAN_ARGS(line), form->line_end);
    }
    const char *path = scratch_file("out", text_span(&out));
    text_free(&out);
    return path;
}

static void assert_same_metrics(const struct analysis *expected, const struct analysis *actual, const char *what)
{
    for (size_t i = 0; i < metric_count(); i++) {
        double want = expected->metrics[i].value, got = actual->metrics[i].value;
        if (want != got && !(isnan(want) && isnan(got)))
            fail_msg("%s: %s is %.10g, not %.10g", what, metric_at(i)->name, got, want);
    }
}

static void check_every_form(const char *pattern)
{
    for (const char *const *name = fixture_names(pattern); *name != NULL; name++) {
        struct span log = file_contents(fixture_path(*name));
        const struct analysis *bare = analyze_file(scratch_file("in", log), NULL);
        for (const struct form *form = forms; form < forms + COUNT_OF(forms); form++) {
            /* Where the JVM gave no times the wrapper's are used, and these are made up. */
            if (!form->adds_time || bare->run->clock != RUN_CLOCK_NONE)
                assert_same_metrics(bare, analyze_file(in_form(form, log), NULL),
                                    formatted("%s as %s", *name, form->name));
        }
    }
}

static void logs_read_the_same_in_every_form(void **state)
{
    (void)state;
    check_every_form("*.log");
}

static void jstat_dumps_read_the_same_in_every_form(void **state)
{
    (void)state;
    check_every_form("*.jstat");
}

static void other_compressions_and_standard_input_are_read(void **state)
{
    (void)state;
    const char *log = "\"$FIXTURES\"/jdk17-parallel-startup.log", *summary = "| grep -e pause_count -e pause_total_ms";
    const char *expected = shell("gcwhy --format json %s %s", log, summary).out;
    assert_contains(expected, "pause_count");
    static const char *const packers[] = { "cat", "gzip", "xz", "bzip2", "zstd", "gzip | gzip" };
    for (size_t i = 0; i < COUNT_OF(packers); i++)
        assert_string_equal(shell("cat %s | %s | gcwhy --format json - %s", log, packers[i], summary).out, expected);
    assert_string_equal(shell("gzip < %s > a.gz; zip -q a.zip a.gz; gcwhy --format json a.zip %s", log, summary).out,
                        expected);
}

static void an_export_with_the_newest_line_first_or_every_line_twice_is_the_same_run(void **state)
{
    (void)state;
    static const char *const names[] = { "jdk17-g1-basic.log", "jdk21-zgc-gen-basic.log", "jdk8-parallel-basic.log" };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const struct analysis *bare = analyze_file(fixture_path(names[i]), NULL);
        shell("tac '%s' > reversed; sed p '%s' > twice", fixture_path(names[i]), fixture_path(names[i]));
        assert_same_metrics(bare, analyze_file(scratch_path("reversed"), NULL), names[i]);
        const struct run *twice = load_run(scratch_path("twice"), NULL);
        assert_int_equal(twice->events.count, bare->run->events.count);
        assert_int_equal(twice->losses.cut_records, 0);
    }
}

static void a_wrappers_time_serves_where_the_jvm_gave_none(void **state)
{
    (void)state;
    const struct run *run = load_run(
        scratch_file("cri", span_of("2027-01-02T10:00:00.5Z stdout F GC(0) Pause Young (Normal) 9M->2M(64M) 500.000ms\n"
                                    "2027-01-02T10:01:40Z stdout F GC(1) Pause Young (Normal) 9M->2M(64M) 2.000ms\n")),
        NULL);
    assert_near(run_span_s(run), 100, 0);
    assert_string_equal(date_label(event_start_date(&run->events.items[0])).text, "2027-01-02T10:00:00.000+00:00");
}

static void a_huge_line_of_application_output_is_skipped(void **state)
{
    (void)state;
    shell("log=\"$FIXTURES\"/jdk17-g1-basic.log; { head -n 50 $log; head -c 3000000 /dev/zero | tr '\\0' x; tail -n "
          "+51 $log; } > huge");
    assert_same_metrics(analyze_file(fixture_path("jdk17-g1-basic.log"), NULL),
                        analyze_file(scratch_path("huge"), NULL), "huge");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logs_read_the_same_in_every_form),
        cmocka_unit_test(jstat_dumps_read_the_same_in_every_form),
        cmocka_unit_test(other_compressions_and_standard_input_are_read),
        cmocka_unit_test(an_export_with_the_newest_line_first_or_every_line_twice_is_the_same_run),
        cmocka_unit_test(a_wrappers_time_serves_where_the_jvm_gave_none),
        cmocka_unit_test(a_huge_line_of_application_output_is_skipped),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

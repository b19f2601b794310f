/* The verdict for programs: JSON, JUnit XML and GitHub's workflow commands. */
#include "report/gate/check.h"
#include "report/json/json.h"
#include "report/words/escape.h"

static json_t *json_of_figure(const struct check *check, struct estimate value)
{
    bool whole = value.value == round(value.value) && (check->type.kind == TYPE_COUNT || check->type.bytes == 1);
    return whole ? json_of_whole(value.value) : json_of_real(value.value);
}

json_t *json_of_check(const struct check *check)
{
    return alloc_checked(json_pack(
        "{so ss ss so so so so so so so}", "name", json_of_text(check->name), "kind", check_kind_id(check->kind),
        "result", check_result_id(check->result), "metric", json_of_text(check->metric), "value",
        json_of_figure(check, check->value), "bounds", json_of_bounds(UNIT_RATIO, &check->value), "limit",
        json_of_figure(check, check->limit), "baseline", json_of_figure(check, check->baseline), "reason",
        json_of_text(check->reason), "behind", json_of_texts((char *const *)check->behind.items, check->behind.count)));
}

void report_check_json(FILE *out, const struct gate *gate)
{
    struct json_stream stream = { .out = out };
    json_stream_open_object(&stream, NULL);
    json_stream_put(&stream, "schema", json_of_whole(REPORT_JSON_SCHEMA));
    json_stream_put(&stream, "result", json_of_text(check_result_id(gate->result)));
    json_stream_put(&stream, "notes",
                    json_of_texts((char *const *)gate->comparison.notes.items, gate->comparison.notes.count));
    json_stream_open_array(&stream, "runs");
    array_each (subject, &gate->subjects) {
        json_stream_open_object(&stream, NULL);
        json_stream_put(&stream, "name", json_of_text(subject->name));
        json_stream_put(&stream, "pooled", json_boolean(subject->pooled));
        json_stream_put(&stream, "result", json_of_text(check_result_id(subject->result)));
        json_stream_open_array(&stream, "checks");
        array_each (check, &subject->checks)
            json_stream_put(&stream, NULL, json_of_check(check));
        json_stream_close(&stream);
        json_stream_close(&stream);
    }
    json_stream_finish(&stream);
}

static void add_attribute(struct text *xml, const char *name, const char *value)
{
    text_addf(xml, " %s=\"", name);
    escape_markup(xml, value);
    text_addf(xml, "\"");
}

static void add_counts(struct text *xml, const size_t *counts)
{
    text_addf(xml, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" skipped=\"%zu\">\n",
              counts[CHECK_SKIPPED] + counts[CHECK_PASSED] + counts[CHECK_UNKNOWN] + counts[CHECK_FAILED],
              counts[CHECK_FAILED], counts[CHECK_UNKNOWN], counts[CHECK_SKIPPED]);
}

static void add_lines(struct text *xml, const phrase_list *lines)
{
    array_each (line, lines) {
        text_addf(xml, "\n");
        escape_markup(xml, *line);
    }
}

/* Jenkins takes what follows the last dot of a class name for the class, and GitLab keeps one test of each class and
 * name; so the run's name is the class, with its dots replaced. */
static void add_test_case(struct text *xml, const struct gate *gate, const char *class_name, const struct check *check)
{
    static const char *const elements[] = { "skipped", "system-out", "error", "failure" };
    char *outcome = check_outcome_words(check);
    text_addf(xml, "    <testcase");
    add_attribute(xml, "classname", class_name);
    add_attribute(xml, "name", check->name);
    text_addf(xml, " time=\"0\">\n      <%s", elements[check->result]);
    if (check->result != CHECK_PASSED)
        add_attribute(xml, "message", outcome);
    if (check->result >= CHECK_UNKNOWN)
        add_attribute(xml, "type", check_kind_id(check->kind));
    text_addf(xml, ">");
    escape_markup(xml, outcome);
    add_lines(xml, &check->behind);
    if (check->result >= CHECK_UNKNOWN)
        add_lines(xml, &gate->comparison.notes);
    text_addf(xml, "</%s>\n    </testcase>\n", elements[check->result]);
    free(outcome);
}

void report_check_junit(FILE *out, const struct gate *gate)
{
    struct text xml = { 0 };
    text_addf(&xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"gcwhy\"");
    add_counts(&xml, gate->counts);
    array_each (subject, &gate->subjects) {
        size_t counts[CHECK_RESULT_COUNT] = { 0 };
        array_each (check, &subject->checks)
            counts[check->result]++;
        char *class_name = text_format("gcwhy.%s", subject->name);
        for (char *dot = class_name + strlen("gcwhy."); (dot = strchr(dot, '.')) != NULL;)
            *dot = '_';
        text_addf(&xml, "  <testsuite");
        add_attribute(&xml, "name", subject->name);
        add_counts(&xml, counts);
        array_each (check, &subject->checks)
            add_test_case(&xml, gate, class_name, check);
        text_addf(&xml, "  </testsuite>\n");
        free(class_name);
    }
    fprintf(out, "%s</testsuites>\n", text_string(&xml));
    text_free(&xml);
}

static void open_command(struct text *lines, const char *level, const char *title)
{
    text_addf(lines, "::%s title=", level);
    escape_workflow_property(lines, title);
    text_addf(lines, "::");
}

static void add_annotation(struct text *lines, const struct gate_subject *subject, const struct check *check)
{
    char *title =
        text_format("GC gate %s: %s", check->result == CHECK_FAILED ? "failed" : "not evaluated", check->name);
    char *outcome = check_outcome_words(check);
    open_command(lines, "error", title);
    escape_workflow_message(lines, subject->name);
    text_addf(lines, ": ");
    escape_workflow_message(lines, outcome);
    array_each (cause, &check->behind) {
        text_addf(lines, "%%0A");
        escape_workflow_message(lines, *cause);
    }
    text_addf(lines, "\n");
    free(outcome);
    free(title);
}

static void add_notice(struct text *lines, const char *message)
{
    open_command(lines, "notice", "GC gate");
    escape_workflow_message(lines, message);
    text_addf(lines, "\n");
}

void report_check_github(FILE *out, const struct gate *gate)
{
    struct text lines = { 0 };
    array_each (subject, &gate->subjects) {
        array_each (check, &subject->checks) {
            if (check->result >= CHECK_UNKNOWN)
                add_annotation(&lines, subject, check);
        }
    }
    array_each (note, &gate->comparison.notes)
        add_notice(&lines, *note);
    char *verdict = check_verdict_words(gate);
    add_notice(&lines, verdict);
    free(verdict);
    fputs(text_string(&lines), out);
    text_free(&lines);
}

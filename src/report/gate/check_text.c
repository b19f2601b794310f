/* The verdict as text and as Markdown. */
#include "report/gate/check.h"
#include "report/text/markdown.h"
#include "report/words/words.h"

static const struct {
    const char *word;
    enum style style;
} marks[] = { [CHECK_SKIPPED] = { "skip", STYLE_FAINT },
              [CHECK_PASSED] = { "ok", STYLE_GOOD },
              [CHECK_UNKNOWN] = { "UNKNOWN", STYLE_WARNING },
              [CHECK_FAILED] = { "FAIL", STYLE_CRITICAL } };

char *check_verdict_words(const struct gate *gate)
{
    const size_t *counts = gate->counts;
    struct phrase all =
        words_counted((double)(counts[CHECK_PASSED] + counts[CHECK_UNKNOWN] + counts[CHECK_FAILED]), "check");
    struct text words = { 0 };
    if (gate->result == CHECK_PASSED)
        text_addf(&words, "PASSED: %s", all.text);
    else if (gate->result == CHECK_FAILED)
        text_addf(&words, "FAILED: %zu of %s", counts[CHECK_FAILED], all.text);
    else
        text_addf(&words, "NOT EVALUATED: %zu of %s", counts[CHECK_UNKNOWN], all.text);
    if (gate->result == CHECK_FAILED && counts[CHECK_UNKNOWN] > 0)
        text_addf(&words, ", %zu not evaluated", counts[CHECK_UNKNOWN]);
    if (gate->result == CHECK_UNKNOWN && counts[CHECK_FAILED] > 0)
        text_addf(&words, ", %zu failed", counts[CHECK_FAILED]);
    if (counts[CHECK_SKIPPED] > 0)
        text_addf(&words, ", %zu skipped", counts[CHECK_SKIPPED]);
    return text_take(&words);
}

static struct label figure(const struct check *check, struct estimate value)
{
    return estimate_is_known(value) ? value_label(value, check->type) : units_label("-");
}

char *check_outcome_words(const struct check *check)
{
    struct text words = { 0 };
    if (estimate_is_known(check->value) && estimate_is_known(check->limit)) {
        text_addf(&words, "%s (limit %s", figure(check, check->value).text, figure(check, check->limit).text);
        if (estimate_is_known(check->baseline))
            text_addf(&words, ", baseline %s", figure(check, check->baseline).text);
        text_addf(&words, ").");
    }
    if (check->reason != NULL)
        text_addf(&words, "%s%s", words.len > 0 ? " " : "", check->reason);
    return text_take(&words);
}

static struct table table_of(const struct gate_subject *subject)
{
    bool has_baseline = false;
    array_each (check, &subject->checks)
        has_baseline |= estimate_is_known(check->baseline);
    struct table table = { .align = has_baseline ? "llrrr" : "llrr", .has_header = true };
    table_add_row(&table, (const char *const[]){ "Result", "Check", "Value", "Limit", "Baseline" });
    array_each (check, &subject->checks) {
        table_add(&table, marks[check->result].style, marks[check->result].word);
        if (check->kind == CHECK_OF_BASELINE)
            table_addf(&table, STYLE_PLAIN, "%s (%s)", check->name, check->metric);
        else
            table_add(&table, STYLE_PLAIN, check->name);
        table_add(&table, STYLE_PLAIN, figure(check, check->value).text);
        table_add(&table, STYLE_PLAIN, figure(check, check->limit).text);
        if (has_baseline)
            table_add(&table, STYLE_PLAIN, figure(check, check->baseline).text);
    }
    return table;
}

/* Visits the checks that have something to say, the worst first. */
static void each_reason(const struct gate_subject *subject,
                        void (*visit)(void *out, const struct check *check, bool is_first), void *out)
{
    size_t count = 0;
    for (enum check_result result = CHECK_RESULT_COUNT; result-- > 0;) {
        array_each (check, &subject->checks) {
            if (check->result == result && check->reason != NULL)
                visit(out, check, count++ == 0);
        }
    }
}

static void print_reason(void *terminal, const struct check *check, bool is_first)
{
    if (is_first)
        terminal_gap(terminal);
    terminal_item(terminal, 2, marks[check->result].style, marks[check->result].word, "%s: %s", check->name,
                  check->reason);
    array_each (cause, &check->behind)
        terminal_item(terminal, 4, STYLE_FAINT, "-", "%s", *cause);
}

void report_check_text(struct terminal *terminal, const struct gate *gate)
{
    array_each (subject, &gate->subjects) {
        struct table table = table_of(subject);
        terminal_heading(terminal, "%s", subject->name);
        terminal_table(terminal, 2, &table);
        each_reason(subject, print_reason, terminal);
        table_free(&table);
    }
    if (gate->comparison.notes.count > 0)
        terminal_gap(terminal);
    array_each (note, &gate->comparison.notes)
        terminal_item(terminal, 0, STYLE_INFO, "Note:", "%s", *note);
    char *verdict = check_verdict_words(gate);
    terminal_gap(terminal);
    terminal_line(terminal, 0, marks[gate->result].style, "%s", verdict);
    free(verdict);
}

static void add_reason(void *page, const struct check *check, bool is_first)
{
    text_addf(page, "%s", is_first ? "\n" : "");
    markdown_item(page, 0, check->name, check->reason);
    array_each (cause, &check->behind)
        markdown_item(page, 2, NULL, *cause);
}

void report_check_markdown(FILE *out, const struct gate *gate)
{
    struct text page = { 0 };
    char *verdict = check_verdict_words(gate);
    text_addf(&page, "## GC gate %s\n%s", verdict, gate->comparison.notes.count > 0 ? "\n" : "");
    free(verdict);
    array_each (note, &gate->comparison.notes)
        markdown_item(&page, 0, NULL, *note);
    array_each (subject, &gate->subjects) {
        struct table table = table_of(subject);
        markdown_heading(&page, subject->name);
        markdown_table(&page, &table);
        each_reason(subject, add_reason, &page);
        table_free(&table);
    }
    fputs(text_string(&page), out);
    text_free(&page);
}

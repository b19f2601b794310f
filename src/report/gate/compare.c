#include "report/gate/compare.h"

#include "report/gate/check.h"
#include "report/json/json.h"
#include "report/text/markdown.h"
#include "report/words/words.h"

static const char *const trends[] = { [TREND_NONE] = NULL, [TREND_BETTER] = "better", [TREND_WORSE] = "worse" };

struct finding_group compare_finding_group(const struct comparison *comparison, size_t index)
{
    const struct finding_group groups[FINDING_GROUP_COUNT] = {
        { "appeared", "Findings that appeared", comparison->appeared.items, comparison->appeared.count },
        { "gone", "Findings that went", comparison->gone.items, comparison->gone.count },
        { "stayed", "Findings on both sides", comparison->stayed.items, comparison->stayed.count },
    };
    return groups[index];
}

struct table compare_table(const struct comparison *comparison)
{
    struct table table = { .align = "lrrrl", .has_header = true };
    table_add_row(&table, (const char *const[]){ "", "Before", "After", "Change", "" });
    array_each (row, &comparison->rows) {
        const struct estimate *before = &comparison->before_values[row->metric];
        const struct estimate *after = &comparison->after->pooled.metrics[row->metric];
        enum unit unit = metric_at(row->metric)->unit;
        table_add(&table, STYLE_PLAIN, row->title);
        table_add(&table, STYLE_PLAIN, estimate_label(unit, *before).text);
        table_add(&table, STYLE_PLAIN, estimate_label(unit, *after).text);
        if (unit == UNIT_PCT && fabs(after->value - before->value) >= 0.05)
            table_addf(&table, STYLE_PLAIN, "%+.1f points", after->value - before->value);
        else if (unit != UNIT_PCT && row->change_pct >= 200)
            table_addf(&table, STYLE_PLAIN, "x %s",
                       row->change_pct < 1000 ? units_label("%.1f", 1 + row->change_pct / 100).text
                                              : units_count(1 + row->change_pct / 100).text);
        else if (unit != UNIT_PCT && fabs(row->change_pct) >= 0.5)
            table_addf(&table, STYLE_PLAIN, "%+.0f%%", row->change_pct);
        else
            table_add(&table, STYLE_PLAIN, "");
        table_add(&table, row->trend == TREND_WORSE ? STYLE_CRITICAL : STYLE_GOOD,
                  row->trend != TREND_NONE ? trends[row->trend] : "");
    }
    return table;
}

/* Adds "LABEL: first, second." if the list has anything, which it returns. Empties the list. */
static bool add_listed(struct text *words, const char *label, phrase_list *list)
{
    bool has_any = list->count > 0;
    char *joined = phrase_list_join(list, ", ");
    if (has_any)
        text_addf(words, "%s%s: %s.", words->len > 0 ? " " : "", label, joined);
    free(joined);
    array_free(list);
    return has_any;
}

struct compare_verdict compare_verdict(const struct comparison *comparison)
{
    struct text words = { 0 };
    phrase_list critical = { 0 }, by_trend[COUNT_OF(trends)] = { 0 };
    array_each (finding, &comparison->new_critical)
        *array_push(&critical) = finding->title;
    array_each (row, &comparison->rows) {
        if (row->trend != TREND_NONE)
            *array_push(&by_trend[row->trend]) = row->title;
    }
    bool is_critical = add_listed(&words, "Critical now", &critical);
    const char *unlike = comparison->less_work != NULL ? comparison->less_work : comparison->no_exit;
    if (unlike != NULL)
        text_addf(&words, "%s%s", is_critical ? " " : "", unlike);
    bool is_worse = add_listed(&words, "Worse", &by_trend[TREND_WORSE]);
    if (unlike != NULL) /* less work looks like less GC */
        by_trend[TREND_BETTER].count = 0;
    bool is_better = add_listed(&words, "Better", &by_trend[TREND_BETTER]);
    struct compare_verdict verdict = is_critical      ? (struct compare_verdict){ "critical", STYLE_CRITICAL, NULL }
                                     : unlike != NULL ? (struct compare_verdict){ "unlike", STYLE_WARNING, NULL }
                                     : is_worse       ? (struct compare_verdict){ "worse", STYLE_WARNING, NULL }
                                     : is_better      ? (struct compare_verdict){ "better", STYLE_GOOD, NULL }
                                                      : (struct compare_verdict){ "same", STYLE_INFO, NULL };
    verdict.words = words.len > 0 ? text_take(&words) : alloc_string("No figure is clearly better or worse.");
    return verdict;
}

const char compare_legend[] =
    "Better and worse mark only changes beyond the noise that `gcwhy check --baseline` allows for.";

void report_compare_text(struct terminal *terminal, const struct comparison *comparison)
{
    static const enum style styles[] = { STYLE_INFO, STYLE_WARNING, STYLE_CRITICAL };
    struct compare_verdict verdict = compare_verdict(comparison);
    terminal_paragraph(terminal, 0, verdict.style, "%s", verdict.words);
    free(verdict.words);
    terminal_item(terminal, 0, STYLE_STRONG, "Before:", "%s", comparison->before->pooled.name);
    terminal_item(terminal, 0, STYLE_STRONG, "After: ", "%s", comparison->after->pooled.name);
    array_each (note, &comparison->notes)
        terminal_item(terminal, 0, STYLE_INFO, "Note:  ", "%s", *note);
    struct table table = compare_table(comparison);
    terminal_gap(terminal);
    terminal_table(terminal, 2, &table);
    table_free(&table);
    terminal_gap(terminal);
    terminal_paragraph(terminal, 2, STYLE_FAINT, "%s", compare_legend);
    for (size_t i = 0; i < FINDING_GROUP_COUNT; i++) {
        struct finding_group group = compare_finding_group(comparison, i);
        if (group.count > 0)
            terminal_heading(terminal, "%s", group.title);
        for (size_t j = 0; j < group.count; j++) {
            const struct profile_finding *finding = group.findings[j];
            terminal_item(terminal, 2, styles[finding->severity], severity_id(finding->severity), "%s: %s", finding->id,
                          finding->message);
        }
    }
}

void report_compare_markdown(FILE *out, const struct comparison *comparison)
{
    struct text page = { 0 };
    text_addf(&page, "## GC comparison\n\n");
    struct compare_verdict verdict = compare_verdict(comparison);
    markdown_item(&page, 0, "Verdict", verdict.words);
    free(verdict.words);
    markdown_item(&page, 0, "Before", comparison->before->pooled.name);
    markdown_item(&page, 0, "After", comparison->after->pooled.name);
    array_each (note, &comparison->notes)
        markdown_item(&page, 0, NULL, *note);
    struct table table = compare_table(comparison);
    text_addf(&page, "\n");
    markdown_table(&page, &table);
    table_free(&table);
    text_addf(&page, "\n%s\n", compare_legend);
    for (size_t i = 0; i < FINDING_GROUP_COUNT; i++) {
        struct finding_group group = compare_finding_group(comparison, i);
        if (group.count > 0)
            markdown_heading(&page, group.title);
        for (size_t j = 0; j < group.count; j++) {
            char *label = text_format("%s %s", severity_id(group.findings[j]->severity), group.findings[j]->id);
            markdown_item(&page, 0, label, group.findings[j]->message);
            free(label);
        }
    }
    fputs(text_string(&page), out);
    text_free(&page);
}

static json_t *json_of_side(const struct profile *profile)
{
    struct jvm_target target = profile->target;
    double version = target.min_jdk == target.max_jdk && target.min_jdk != 0 ? (double)target.min_jdk : NAN;
    return alloc_checked(json_pack("{so so so so}", "name", json_of_text(profile->name), "jvm_count",
                                   json_of_whole((double)profile->jvm_count), "version", json_of_whole(version),
                                   "collector", json_of_text(collector_info(target.collector)->id)));
}

static void put_rows(struct json_stream *stream, const struct comparison *comparison)
{
    json_stream_open_object(stream, "metrics");
    array_each (row, &comparison->rows) {
        const struct metric *metric = metric_at(row->metric);
        const struct estimate *before = &comparison->before_values[row->metric];
        const struct estimate *after = &comparison->after->pooled.metrics[row->metric];
        json_stream_put(stream, metric->name,
                        json_pack("{so so so so so so}", "before", json_of_metric(metric->unit, before), "after",
                                  json_of_metric(metric->unit, after), "before_bounds",
                                  json_of_bounds(metric->unit, before), "after_bounds",
                                  json_of_bounds(metric->unit, after), "change_pct", json_of_real(row->change_pct),
                                  "trend", json_of_text(trends[row->trend])));
    }
    json_stream_close(stream);
}

void report_compare_json(FILE *out, const struct comparison *comparison)
{
    struct json_stream stream = { .out = out };
    json_stream_open_object(&stream, NULL);
    json_stream_put(&stream, "schema", json_of_whole(REPORT_JSON_SCHEMA));
    struct compare_verdict verdict = compare_verdict(comparison);
    json_stream_put(&stream, "verdict",
                    json_pack("{ss so}", "result", verdict.id, "summary", json_of_text(verdict.words)));
    free(verdict.words);
    json_stream_put(&stream, "before", json_of_side(&comparison->before->pooled));
    json_stream_put(&stream, "after", json_of_side(&comparison->after->pooled));
    json_stream_put(&stream, "notes", json_of_texts((char *const *)comparison->notes.items, comparison->notes.count));
    put_rows(&stream, comparison);
    json_stream_open_array(&stream, "checks");
    array_each (check, &comparison->checks)
        json_stream_put(&stream, NULL, json_of_check(check));
    json_stream_close(&stream);
    json_stream_open_object(&stream, "findings");
    for (size_t i = 0; i < FINDING_GROUP_COUNT; i++) {
        struct finding_group group = compare_finding_group(comparison, i);
        json_stream_open_array(&stream, group.id);
        for (size_t j = 0; j < group.count; j++) {
            const struct profile_finding *finding = group.findings[j];
            json_stream_put(&stream, NULL,
                            json_pack("{so ss so so}", "id", json_of_text(finding->id), "severity",
                                      severity_id(finding->severity), "title", json_of_text(finding->title), "message",
                                      json_of_text(finding->message)));
        }
        json_stream_close(&stream);
    }
    json_stream_finish(&stream);
}

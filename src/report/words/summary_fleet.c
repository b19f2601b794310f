/* The table of a fleet's runs, and its findings grouped. */
#include "report/words/summary.h"
#include "report/words/words.h"

static void add_verdict(const struct fleet *fleet, size_t failed_inputs, struct verdict *verdict)
{
    const size_t *counts = fleet->count_by_grade;
    size_t troubled = counts[GRADE_CRITICAL] + counts[GRADE_WARNING];
    struct label all = units_count((double)fleet->runs.count);
    verdict->grade = fleet->runs.items[0].grade;
    if (troubled > 0)
        text_addf(&verdict->headline, "%s of %s JVMs %s attention.", units_count((double)troubled).text, all.text,
                  troubled == 1 ? "needs" : "need");
    else
        text_addf(&verdict->headline, "No %sGC problem found in %s.", fleet->groups.count > 0 ? "serious " : "",
                  words_counted((double)fleet->runs.count, "JVM").text);

    const struct {
        size_t count;
        const char *word;
    } parts[] = { { counts[GRADE_CRITICAL], "critical" },
                  { counts[GRADE_WARNING], "with warnings" },
                  { counts[GRADE_UNCLEAR], "unclear" },
                  { counts[GRADE_INFO] + counts[GRADE_OK], "OK" } };
    for (size_t i = 0; i < COUNT_OF(parts); i++) {
        if (parts[i].count > 0)
            text_addf(&verdict->subject, "%s%s %s", verdict->subject.len > 0 ? ", " : "",
                      units_count((double)parts[i].count).text, parts[i].word);
    }
    if (failed_inputs > 0)
        text_addf(&verdict->subject, "; %s could not be read", words_counted((double)failed_inputs, "file").text);
}

/* A column has no room for words: "?" is unknown, and ">=" a lower bound. */
static void add_figure(struct table *table, enum unit unit, const struct estimate *value)
{
    if (unit == UNIT_COUNT && value->low < value->high && isfinite(value->high))
        table_addf(table, STYLE_PLAIN, "%s-%s", units_count(value->low).text, units_count(value->high).text);
    else if (value->low < value->high)
        table_addf(table, STYLE_PLAIN, ">=%s", units_number(unit, value->low).text);
    else if (!isnan(value->value))
        table_add(table, STYLE_PLAIN, units_number(unit, value->value).text);
    else
        table_add(table, STYLE_FAINT, "?");
}

static void add_run(const struct fleet_run *run, struct table *table)
{
    table_add(table, grade_style(run->grade), grade_word(run->grade));
    table_addf(table, STYLE_FAINT, "%zu", run->index + 1);
    table_add(table, STYLE_PLAIN, run->jvm.version != 0 ? units_label("%d", run->jvm.version).text : "?");
    table_add(table, STYLE_PLAIN,
              run->jvm.collector != COLLECTOR_UNKNOWN ? collector_info(run->jvm.collector)->title : "?");
    add_figure(table, UNIT_S, &run->span_s);
    add_figure(table, UNIT_PCT, &run->pause_time_pct);
    add_figure(table, UNIT_MS, &run->pause_max_ms);
    add_figure(table, UNIT_COUNT, &run->full_gc_count);
    if (run->finding_count > 1)
        table_addf(table, STYLE_PLAIN, "%s +%zu", run->first_finding, run->finding_count - 1);
    else
        table_add(table, STYLE_PLAIN, run->first_finding != NULL ? run->first_finding : "");
    table_add(table, STYLE_PLAIN, run->name);
}

void fleet_summary_of(const struct fleet *fleet, size_t failed_inputs, struct fleet_summary *summary)
{
    *summary = (struct fleet_summary){ .runs = { .align = "lrrlrrrrlL", .has_header = true }, .groups.align = "lll" };
    add_verdict(fleet, failed_inputs, &summary->verdict);
    table_add_row(&summary->runs, (const char *[]){ "verdict", "run", "JDK", "collector", "span", "paused", "longest",
                                                    "Full GCs", "findings", "input" });
    array_each (run, &fleet->runs)
        add_run(run, &summary->runs);
    if (fleet->report_count > 0 && fleet->report_count < fleet->runs.count) {
        text_addf(&summary->details_note, "In full below: the worst %s. --details N shows more.",
                  fleet->report_count == 1 ? "run" : words_counted((double)fleet->report_count, "run").text);
    }
    array_each (group, &fleet->groups) {
        table_add(&summary->groups, severity_style(group->severity), severity_id(group->severity));
        table_addf(&summary->groups, STYLE_STRONG, "%s of %s JVMs: %s", units_count((double)group->run_count).text,
                   units_count((double)fleet->runs.count).text, group->id);
        table_add(&summary->groups, STYLE_PLAIN, group->title);
    }
}

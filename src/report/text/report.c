#include "report/text/report.h"

#include "report/words/summary.h"
#include "report/words/words.h"

enum { INDENT = 2, FINDING_INDENT = 4 };

static void put_verdict(struct terminal *terminal, const struct verdict *verdict)
{
    terminal_item(terminal, 0, grade_style(verdict->grade), units_label("%s:", grade_word(verdict->grade)).text, "%s",
                  text_string(&verdict->headline));
    terminal_paragraph(terminal, 0, STYLE_FAINT, "%s", text_string(&verdict->subject));
}

static void put_table(struct terminal *terminal, const char *heading, const struct table *table)
{
    if (table_rows(table) == 0)
        return;
    terminal_heading(terminal, "%s", heading);
    terminal_table(terminal, INDENT, table);
}

static void put_symptoms(struct terminal *terminal, const struct finding *finding)
{
    struct text ids = { 0 };
    array_each (symptom, &finding->symptoms) {
        if (terminal->verbose)
            terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "Symptom:", "%s [%s]. %s", symptom->title,
                          symptom->id, symptom->message);
        else
            text_add_item(&ids, ", ", symptom->id);
    }
    if (ids.len > 0)
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "Also explains:", "%s", text_string(&ids));
    text_free(&ids);
}

/* To fit the screen, a minor point beside a real problem gets only its title, unless it has flags. How to confirm a
 * finding is told only for that of the verdict, and only where there is no flag to try. */
static void put_finding(struct terminal *terminal, const struct finding *finding, const struct finding *first)
{
    bool has_flags = finding->flags.count + finding->remove_flags.count > 0;
    terminal_item(terminal, INDENT, severity_style(finding->severity),
                  units_label("%s:", severity_id(finding->severity)).text, "%s [%s]", finding->title, finding->id);
    if (!terminal->verbose && !has_flags && finding->severity == SEVERITY_INFO && first->severity > SEVERITY_INFO)
        return;
    terminal_paragraph(terminal, FINDING_INDENT, STYLE_PLAIN, "%s", finding->message);
    if (terminal->verbose && finding->why != NULL)
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "Why:", "%s", finding->why);
    if (finding->effect != NULL)
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "With the flags below:", "%s", finding->effect);
    array_each (suggestion, &finding->suggestions) {
        if (terminal->verbose || finding->severity == first->severity || !has_flags)
            terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "To do:", "%s", *suggestion);
    }
    if (finding->confirm != NULL &&
        (terminal->verbose || (finding == first && finding->severity > SEVERITY_INFO && !has_flags)))
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "To confirm:", "%s", finding->confirm);
    put_symptoms(terminal, finding);
}

/* A doubt is the verdict itself, or else says nothing that matters. */
static void put_findings(struct terminal *terminal, const struct advice *advice)
{
    if (advice->findings.count > (advice_doubt(advice) != NULL))
        terminal_heading(terminal, "Findings");
    array_each (finding, &advice->findings) {
        if (finding != advice_doubt(advice))
            put_finding(terminal, finding, advice->findings.items);
    }
}

static void put_stairs(struct terminal *terminal, const struct summary *summary)
{
    if (summary->staircase.len == 0)
        return;
    terminal_heading(terminal, "Metaspace threshold: %s", text_string(&summary->staircase));
    if (summary->stairs_are_the_story || terminal->verbose)
        terminal_table(terminal, INDENT, &summary->stairs);
}

static void put_caveats(struct terminal *terminal, const struct summary *summary)
{
    if (summary->notes.count > 0)
        terminal_heading(terminal, "Notes on the input");
    array_each (note, &summary->notes)
        terminal_item(terminal, INDENT, STYLE_FAINT, "-", "%s", *note);
    if (terminal->verbose)
        put_table(terminal, UNCHECKED_HEADING, &summary->unchecked);
}

static void put_flags(struct terminal *terminal, const struct summary *summary, const struct advice *advice)
{
    if (summary->remove_flags.len > 0) {
        terminal_heading(terminal, advice->presumes_flags ? "Flags to remove, if the JVM has them" : "Flags to remove");
        terminal_line(terminal, INDENT, STYLE_STRONG, "%s", text_string(&summary->remove_flags));
    }
    if (summary->flags.len > 0) {
        terminal_heading(terminal, "Flags to paste");
        terminal_line(terminal, INDENT, STYLE_GOOD, "%s", text_string(&summary->flags));
        terminal_table(terminal, FINDING_INDENT, &summary->flag_changes);
    } else if (advice->notes.count > 0) {
        terminal_heading(terminal, "No flags to paste");
    }
    array_each (note, &advice->notes)
        terminal_paragraph(terminal, INDENT, STYLE_PLAIN, "%s", *note);
}

void text_report_run(struct terminal *terminal, const struct analysis *analysis)
{
    struct summary summary;
    summary_of(analysis, &summary);
    put_verdict(terminal, &summary.verdict);
    terminal_gap(terminal);
    terminal_table(terminal, INDENT, &summary.figures);
    if (summary.incident.len > 0) {
        terminal_heading(terminal, "Worst incident");
        terminal_paragraph(terminal, INDENT, STYLE_PLAIN, "%s", text_string(&summary.incident));
    }
    put_table(terminal, summary.reasons_heading, &summary.reasons);
    if (summary.stairs_are_the_story)
        put_stairs(terminal, &summary);
    put_findings(terminal, &analysis->advice);
    if (!summary.stairs_are_the_story)
        put_stairs(terminal, &summary);
    put_caveats(terminal, &summary);
    if (summary.size.len > 0) {
        terminal_gap(terminal);
        terminal_item(terminal, 0, STYLE_STRONG, "Size:", "%s", text_string(&summary.size));
    }
    put_flags(terminal, &summary, &analysis->advice);
    if (summary.logging.len > 0 && !terminal->verbose) {
        terminal_gap(terminal);
        terminal_paragraph(terminal, 0, STYLE_FAINT, "%s", text_string(&summary.logging));
    }
    summary_free(&summary);
}

void text_report_keep(const struct terminal *terminal, const struct analysis *analysis, struct text *kept)
{
    struct terminal copy = *terminal;
    char *bytes = NULL;
    size_t len = 0;
    copy.out = alloc_checked(open_memstream(&bytes, &len));
    text_report_run(&copy, analysis);
    fclose(copy.out);
    text_add(kept, (struct span){ alloc_checked(bytes), len });
    free(bytes);
}

static void put_overview(struct terminal *terminal, const struct fleet *fleet, size_t failed_inputs)
{
    struct fleet_summary summary;
    fleet_summary_of(fleet, failed_inputs, &summary);
    put_verdict(terminal, &summary.verdict);
    put_table(terminal, "Runs, worst first", &summary.runs);
    put_table(terminal, "Findings across the runs", &summary.groups);
    if (summary.details_note.len > 0) {
        terminal_gap(terminal);
        terminal_paragraph(terminal, 0, STYLE_FAINT, "%s", text_string(&summary.details_note));
    }
    fleet_summary_free(&summary);
}

static void put_rule(struct terminal *terminal)
{
    struct text rule = { 0 };
    while (rule.len < terminal->width)
        text_add(&rule, span_of("="));
    terminal_gap(terminal);
    terminal_line(terminal, 0, STYLE_FAINT, "%s", text_string(&rule));
    text_free(&rule);
}

void text_report_fleet(struct terminal *terminal, const struct fleet *fleet, size_t failed_inputs)
{
    bool has_overview = fleet_needs_overview(fleet);
    if (has_overview)
        put_overview(terminal, fleet, failed_inputs);
    array_each (run, &fleet->runs) {
        if (run->report.len == 0)
            break;
        if (has_overview)
            put_rule(terminal);
        fwrite(run->report.ptr, 1, run->report.len, terminal->out);
    }
}

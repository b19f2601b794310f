#include "report/text/report.h"

#include "report/words/summary.h"
#include "report/words/words.h"

enum { INDENT = 2, FINDING_INDENT = 4, SCREEN_LINES = 40 };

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

static bool repeats_effect(const struct finding *finding, const struct finding *first)
{
    for (const struct finding *earlier = first; earlier < finding; earlier++) {
        if (earlier->effect != NULL && strcmp(earlier->effect, finding->effect) == 0)
            return true;
    }
    return false;
}

/* How to confirm a finding is told only for that of the verdict, and only where there is no flag to try. A brief
 * finding keeps what it says to do about its flags, since that can be a warning not to paste them blindly. */
static void put_finding(struct terminal *terminal, const struct finding *finding, const struct finding *first,
                        bool is_brief)
{
    bool has_flags = finding->flags.count + finding->remove_flags.count > 0;
    terminal_item(terminal, INDENT, severity_style(finding->severity),
                  units_label("%s:", severity_id(finding->severity)).text, "%s [%s]", finding->title, finding->id);
    bool is_minor = finding->severity == SEVERITY_INFO && first->severity > SEVERITY_INFO;
    if (!terminal->verbose && !has_flags && (is_brief || is_minor))
        return;
    if (!is_brief)
        terminal_paragraph(terminal, FINDING_INDENT, STYLE_PLAIN, "%s", finding->message);
    if (terminal->verbose && finding->why != NULL)
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "Why:", "%s", finding->why);
    if (!is_brief && finding->effect != NULL && !repeats_effect(finding, first))
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "With the flags below:", "%s", finding->effect);
    array_each (suggestion, &finding->suggestions) {
        if (terminal->verbose || finding->severity == first->severity || !has_flags)
            terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "To do:", "%s", *suggestion);
    }
    if (finding->confirm != NULL &&
        (terminal->verbose || (finding == first && finding->severity > SEVERITY_INFO && !has_flags)))
        terminal_item(terminal, FINDING_INDENT, STYLE_STRONG, "To confirm:", "%s", finding->confirm);
    if (!is_brief)
        put_symptoms(terminal, finding);
}

/* A doubt is the verdict itself, or else says nothing that matters. */
static void put_findings(struct terminal *terminal, const struct advice *advice, size_t brief_count)
{
    if (advice->findings.count > (advice_doubt(advice) != NULL))
        terminal_heading(terminal, brief_count > 0 ? "Findings (--verbose gives each in full)" : "Findings");
    for (size_t i = 0, count = advice->findings.count; i < count; i++) {
        const struct finding *finding = &advice->findings.items[i];
        if (finding != advice_doubt(advice))
            put_finding(terminal, finding, advice->findings.items, i >= count - brief_count);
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

/* The last `brief_count` findings get little more than their titles. */
static void put_run(struct terminal *terminal, const struct summary *summary, const struct advice *advice,
                    size_t brief_count)
{
    put_verdict(terminal, &summary->verdict);
    terminal_gap(terminal);
    terminal_table(terminal, INDENT, &summary->figures);
    if (summary->incident.len > 0) {
        terminal_heading(terminal, "Worst incident");
        terminal_paragraph(terminal, INDENT, STYLE_PLAIN, "%s", text_string(&summary->incident));
    }
    put_table(terminal, summary->reasons_heading, &summary->reasons);
    if (summary->stairs_are_the_story)
        put_stairs(terminal, summary);
    put_findings(terminal, advice, brief_count);
    if (!summary->stairs_are_the_story)
        put_stairs(terminal, summary);
    put_caveats(terminal, summary);
    if (summary->size.len > 0) {
        terminal_gap(terminal);
        terminal_item(terminal, 0, STYLE_STRONG, "Size:", "%s", text_string(&summary->size));
    }
    put_flags(terminal, summary, advice);
    if (summary->logging.len > 0 && !terminal->verbose) {
        terminal_gap(terminal);
        terminal_paragraph(terminal, 0, STYLE_FAINT, "%s", text_string(&summary->logging));
    }
}

static size_t lines_in(const char *text)
{
    size_t count = 0;
    for (; (text = strchr(text, '\n')) != NULL; text++)
        count++;
    return count;
}

/* To fit the screen, findings become brief from the last one up. The first and the critical ones never do. */
void text_report_keep(const struct terminal *terminal, const struct analysis *analysis, struct text *kept)
{
    const struct advice *advice = &analysis->advice;
    struct summary summary;
    summary_of(analysis, &summary);
    char *bytes = NULL;
    size_t len = 0;
    for (size_t brief_count = 0;; brief_count++) {
        struct terminal copy = *terminal;
        free(bytes);
        copy.out = alloc_checked(open_memstream(&bytes, &len));
        put_run(&copy, &summary, advice, brief_count);
        fclose(copy.out);
        size_t full_count = advice->findings.count - brief_count;
        if (lines_in(alloc_checked(bytes)) <= SCREEN_LINES || terminal->verbose || full_count <= 1 ||
            advice->findings.items[full_count - 1].severity == SEVERITY_CRITICAL)
            break;
    }
    text_add(kept, (struct span){ bytes, len });
    free(bytes);
    summary_free(&summary);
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

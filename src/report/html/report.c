#include "report/html/report.h"

#include "analysis/breakdown.h"
#include "report/words/words.h"

enum { SHARES_SHOWN = 12 };

/* A run with more pauses than these is thinned: a pause takes about 10 bytes, and the page should fit in an e-mail. */
enum { PAUSES_OF_RUN = 200000, PAUSES_OF_FLEET = 1000000, FEWEST_PAUSES_OF_RUN = 2000 };

/* The colon stands in for the badge's box where style sheets are blocked. */
#define BADGE "<span class=\"badge\">%s<span class=\"colon\">:</span></span>"

#define WAY_BACK "<p class=\"back\"><a href=\"#runs\">&uarr; All runs</a></p>\n"

struct section {
    struct text *out;
    const char *tag; /* of its headings */
};

static void add_heading(const struct section *section, const char *heading)
{
    html_addf(section->out, "<%s class=\"topic\">%s</%s>\n", section->tag, heading, section->tag);
}

static void add_table(const struct section *section, const char *heading, const char *class_name,
                      const struct table *table)
{
    if (table_rows(table) == 0)
        return;
    html_add(section->out, "<section class=\"card\">\n");
    add_heading(section, heading);
    html_table(section->out, class_name, table, NULL);
    html_add(section->out, "</section>\n");
}

void html_add_verdict(struct text *out, const char *heading_tag, const struct verdict *verdict, const char *message)
{
    html_addf(out, "<header class=\"verdict %s\">\n<%s>" BADGE " %s</%s>\n<p class=\"faint\">%s</p>\n",
              html_class(grade_style(verdict->grade)), heading_tag, grade_word(verdict->grade),
              text_string(&verdict->headline), heading_tag, text_string(&verdict->subject));
    if (message != NULL)
        html_add_paragraph(out, STYLE_PLAIN, message);
    html_add(out, "</header>\n");
}

static void add_flags(const struct section *section, const struct summary *summary, const struct advice *advice)
{
    struct text *out = section->out;
    if (summary->flags.len + summary->remove_flags.len + advice->notes.count == 0)
        return;
    html_add(out, "<section class=\"card\">\n");
    if (summary->flags.len > 0) {
        add_heading(section, "Flags to paste");
        html_add(out, "<p class=\"paste\"><code>");
        html_add_words(out, text_string(&summary->flags));
        html_add(out, "</code> <button class=\"copy\" hidden>Copy</button></p>\n");
        html_table(out, "changes stacks", &summary->flag_changes, NULL);
    } else {
        add_heading(section, summary->remove_flags.len > 0 ? "Flags" : "No flags to paste");
    }
    if (summary->remove_flags.len > 0) {
        html_add(out, "<p>Remove <code>");
        html_add_words(out, text_string(&summary->remove_flags));
        html_add(out, "</code></p>\n");
    }
    array_each (note, &advice->notes)
        html_add_paragraph(out, STYLE_FAINT, *note);
    html_add(out, "</section>\n");
}

static void add_incident(const struct section *section, const struct summary *summary)
{
    if (summary->incident.len == 0)
        return;
    html_add(section->out, "<section class=\"card\">\n");
    add_heading(section, "What happened");
    html_add_paragraph(section->out, STYLE_PLAIN, text_string(&summary->incident));
    html_add(section->out, "</section>\n");
}

static void add_stairs(const struct section *section, const struct summary *summary)
{
    if (summary->staircase.len == 0)
        return;
    html_add(section->out, "<section class=\"card\">\n");
    add_heading(section, "The metaspace threshold's steps");
    html_addf(section->out, "<p class=\"strong\">%s</p>\n", text_string(&summary->staircase));
    html_table(section->out, "stairs stacks", &summary->stairs, NULL);
    html_add(section->out, "</section>\n");
}

static void open_shares(const struct section *section, const char *heading, const char *first_column)
{
    html_add(section->out, "<section class=\"card\">\n");
    add_heading(section, heading);
    html_addf(section->out,
              "<div class=\"scroll\"><table class=\"shares\" cellpadding=\"4\">\n<thead><tr><th align=\"left\">%s</th>"
              "<th align=\"right\">pauses</th><th align=\"right\">total</th><th align=\"right\">longest</th>"
              "<th align=\"left\" colspan=\"2\">of pause time</th></tr></thead>\n",
              first_column);
}

static void add_share(struct text *out, const char *name, const struct share *share)
{
    if (share->count == 0) {
        html_addf(out, "<tr class=\"faint\"><td>%s</td><td align=\"right\">0</td><td colspan=\"4\"></td></tr>\n", name);
        return;
    }
    html_addf(out,
              "<tr><td>%s</td><td align=\"right\">%s</td><td align=\"right\">%s</td><td align=\"right\">%s</td>"
              "<td><meter max=\"100\" value=\"%s\"></meter></td><td align=\"right\">%s</td></tr>\n",
              name, units_count(share->count).text, units_duration(share->total_ms).text,
              units_duration(share->max_ms).text, units_label("%.1f", fmax(share->time_pct, 0)).text,
              units_number(UNIT_PCT, share->time_pct).text);
}

static struct label edge_words(double ms)
{
    return ms < 1000 ? units_label("%g ms", ms) : units_label("%g s", ms / 1000);
}

static void add_distribution(const struct section *section, const struct breakdown *breakdown)
{
    if (breakdown->bands.count == 0)
        return;
    open_shares(section, "Pauses by length", "length");
    array_each (band, &breakdown->bands) {
        struct label from = edge_words(band->from_ms), to = edge_words(band->to_ms);
        struct label name = band->from_ms == 0   ? units_label("under %s", to.text)
                            : isinf(band->to_ms) ? units_label("%s or more", from.text)
                                                 : units_label("%s to %s", from.text, to.text);
        add_share(section->out, name.text, &band->share);
    }
    html_add(section->out, "</table></div>\n</section>\n");
}

static void add_shares(const struct section *section, const char *heading, const char *first_column,
                       const share_list *shares, const char *remark)
{
    if (shares->count == 0)
        return;
    open_shares(section, heading, first_column);
    for (size_t i = 0; i < shares->count && i < SHARES_SHOWN; i++)
        add_share(section->out, shares->items[i].name, &shares->items[i]);
    html_add(section->out, "</table></div>\n");
    if (shares->count > SHARES_SHOWN)
        html_addf(section->out, "<p class=\"faint\">And %s more.</p>\n",
                  units_count((double)shares->count - SHARES_SHOWN).text);
    if (remark != NULL)
        html_addf(section->out, "<p class=\"faint\">%s</p>\n", remark);
    html_add(section->out, "</section>\n");
}

static void add_breakdown(const struct section *section, const struct run *run)
{
    struct breakdown breakdown;
    breakdown_of(run, &breakdown);
    add_distribution(section, &breakdown);
    add_shares(section, "Pause time by cause", "cause", &breakdown.causes, NULL);
    add_shares(section, "Pause time by phase", "phase", &breakdown.phases,
               "Only the four longest phases of each pause are counted.");
    breakdown_free(&breakdown);
}

static void add_point(struct text *out, const char *label, const char *sentence)
{
    if (sentence == NULL)
        return;
    html_addf(out, "<p><b>%s</b> ", label);
    html_add_prose(out, sentence);
    html_add(out, "</p>\n");
}

static void add_evidence(struct text *out, const struct finding *finding, const struct estimate *metrics)
{
    struct table table = { .align = "lrl" };
    array_each (index, &finding->evidence) {
        const struct metric *metric = metric_at(*index);
        table_add(&table, STYLE_PLAIN, metric->name);
        table_add(&table, STYLE_STRONG, estimate_label(metric->unit, metrics[*index]).text);
        table_add(&table, STYLE_FAINT, metric->help);
    }
    html_table(out, "evidence stacks", &table, NULL);
    table_free(&table);
}

void html_open_finding(struct text *out, enum severity severity, const char *title, const char *id, const char *message)
{
    html_addf(out, "<article class=\"finding %s\">\n<p class=\"title\"><b>" BADGE " %s</b> <code>%s</code></p>\n",
              html_class(severity_style(severity)), severity_id(severity), title, id);
    html_add_paragraph(out, STYLE_PLAIN, message);
}

static void add_finding(struct text *out, const struct finding *finding, const struct estimate *metrics)
{
    html_open_finding(out, finding->severity, finding->title, finding->id, finding->message);
    add_point(out, "Why:", finding->why);
    if (finding->flags.count > 0) {
        html_add(out, "<p><b>Flags:</b>");
        array_each (flag, &finding->flags)
            html_addf(out, " <code class=\"flag\">%s</code>", *flag);
        html_add(out, "</p>\n");
    }
    add_point(out, "With the flags:", finding->effect);
    array_each (suggestion, &finding->suggestions)
        add_point(out, "To do:", *suggestion);
    add_point(out, "To confirm:", finding->confirm);
    add_evidence(out, finding, metrics);
    if (finding->symptoms.count > 0)
        html_add(out, "<p><b>Symptoms of it:</b></p>\n");
    array_each (symptom, &finding->symptoms)
        add_finding(out, symptom, metrics);
    html_add(out, "</article>\n");
}

static void add_findings(const struct section *section, const struct analysis *analysis)
{
    if (analysis->advice.findings.count == 0)
        return;
    html_add(section->out, "<section class=\"card\">\n");
    add_heading(section, "Findings");
    array_each (finding, &analysis->advice.findings)
        add_finding(section->out, finding, analysis->metrics);
    html_add(section->out, "</section>\n");
}

static void add_list(const struct section *section, const char *heading, const string_list *sentences,
                     void (*add_sentence)(struct text *, const char *))
{
    if (sentences->count == 0)
        return;
    html_add(section->out, "<section class=\"card\">\n");
    add_heading(section, heading);
    html_add(section->out, "<ul>\n");
    array_each (sentence, sentences) {
        html_add(section->out, "<li>");
        add_sentence(section->out, *sentence);
        html_add(section->out, "</li>\n");
    }
    html_add(section->out, "</ul>\n</section>\n");
}

static void add_anchor(struct text *out, size_t run_index)
{
    text_addf(out, "run-%zu", run_index + 1);
}

static size_t most_pauses_of(const struct analysis *analysis)
{
    size_t share = PAUSES_OF_FLEET / analysis->run_count;
    return share > PAUSES_OF_RUN ? PAUSES_OF_RUN : share < FEWEST_PAUSES_OF_RUN ? FEWEST_PAUSES_OF_RUN : share;
}

void html_add_run(struct text *out, const struct analysis *analysis, const char *label, bool alone)
{
    struct section section = { out, alone ? "h2" : "h3" };
    struct summary summary;
    summary_of(analysis, &summary);
    if (label != NULL) {
        html_addf(out, "<section class=\"run\">\n<p class=\"label\"><b>%s</b></p>\n", label);
    } else {
        html_add(out, "<section class=\"run\" id=\"");
        add_anchor(out, analysis->index);
        html_add(out, alone ? "\">\n" : "\">\n" WAY_BACK);
    }
    html_add_verdict(out, alone ? "h1" : "h2", &summary.verdict,
                     summary.verdict.grade >= GRADE_WARNING ? analysis->advice.findings.items[0].message : NULL);
    add_incident(&section, &summary);
    add_flags(&section, &summary, &analysis->advice);
    html_add(out, "<div class=\"pair\">\n");
    add_table(&section, "Key figures", "figures", &summary.figures);
    add_table(&section, summary.reasons_heading, "reasons", &summary.reasons);
    html_add(out, "</div>\n");
    html_add_timeline(out, analysis, section.tag, most_pauses_of(analysis));
    add_stairs(&section, &summary);
    html_add_size(out, analysis, section.tag, text_string(&summary.size));
    html_add(out, "<div class=\"grid\">\n");
    add_breakdown(&section, analysis->run);
    html_add(out, "</div>\n");
    add_findings(&section, analysis);
    add_list(&section, "Notes on the input", &summary.notes, html_add_prose);
    add_table(&section, UNCHECKED_HEADING, "unchecked stacks", &summary.unchecked);
    html_add(out, alone || label != NULL ? "" : WAY_BACK);
    html_add(out, "</section>\n");
    summary_free(&summary);
}

static void anchor_of_run(const void *context, size_t row, struct text *out)
{
    const struct fleet_run *run = &((const struct fleet *)context)->runs.items[row];
    if (run->report.len > 0)
        add_anchor(out, run->index);
}

static void add_overview(struct text *out, const struct fleet *fleet, size_t failed_inputs)
{
    struct section section = { out, "h2" };
    struct fleet_summary summary;
    fleet_summary_of(fleet, failed_inputs, &summary);
    html_add_verdict(out, "h1", &summary.verdict, NULL);

    html_add(out, "<section class=\"card\" id=\"runs\">\n");
    add_heading(&section, "Runs, worst first");
    html_table(out, "runs stacks", &summary.runs, &(struct html_links){ FLEET_NAME_COLUMN, anchor_of_run, fleet });
    if (summary.details_note.len > 0)
        html_addf(out, "<p class=\"faint\">%s</p>\n", text_string(&summary.details_note));
    html_add(out, "</section>\n");
    add_table(&section, "Findings across the runs", "groups stacks", &summary.groups);
    fleet_summary_free(&summary);
}

void html_write_runs(FILE *out, const struct fleet *fleet)
{
    array_each (run, &fleet->runs)
        fwrite(text_string(&run->report), 1, run->report.len, out);
}

void html_report_fleet(FILE *out, const struct fleet *fleet, const string_list *failures)
{
    struct text markup = { 0 };
    html_begin_page(out, fleet->runs.count == 1 ? fleet->runs.items[0].name
                                                : words_counted((double)fleet->runs.count, "JVM").text);
    if (fleet_needs_overview(fleet))
        add_overview(&markup, fleet, failures->count);
    add_list(&(struct section){ &markup, "h2" }, "Could not be read", failures, html_add_words);
    html_flush(out, &markup);
    html_write_runs(out, fleet);
    html_end_page(out);
}

#include "report/html/compare.h"

#include "report/gate/compare.h"
#include "report/html/report.h"
#include "report/words/words.h"

static void add_banner(struct text *out, const struct comparison *comparison)
{
    struct compare_verdict verdict = compare_verdict(comparison);
    html_addf(out, "<header class=\"verdict %s\">\n<h1>%s</h1>\n<p class=\"faint\">Before: %s<br>After: %s</p>\n",
              html_class(verdict.style), verdict.words, comparison->before->pooled.name,
              comparison->after->pooled.name);
    array_each (note, &comparison->notes)
        html_add_paragraph(out, STYLE_PLAIN, *note);
    html_add(out, "</header>\n");
    free(verdict.words);
}

static void add_figures(struct text *out, const struct comparison *comparison)
{
    struct table table = compare_table(comparison);
    html_add(out, "<section class=\"card\">\n<h2 class=\"topic\">Side by side</h2>\n");
    html_table(out, "compared stacks", &table, NULL);
    html_add_paragraph(out, STYLE_FAINT, compare_legend);
    html_add(out, "</section>\n");
    table_free(&table);
}

static void add_findings(struct text *out, const struct comparison *comparison)
{
    if (comparison->appeared.count + comparison->gone.count + comparison->stayed.count == 0)
        return;
    html_add(out, "<section class=\"card\">\n");
    for (size_t i = 0; i < FINDING_GROUP_COUNT; i++) {
        struct finding_group group = compare_finding_group(comparison, i);
        if (group.count > 0)
            html_addf(out, "<h2 class=\"topic\">%s</h2>\n", group.title);
        for (size_t k = 0; k < group.count; k++) {
            const struct profile_finding *finding = group.findings[k];
            html_open_finding(out, finding->severity, finding->title, finding->id, finding->message);
            html_add(out, "</article>\n");
        }
    }
    html_add(out, "</section>\n");
}

void html_report_compare(FILE *out, const struct comparison *comparison, const struct fleet *before,
                         const struct fleet *after)
{
    struct text markup = { 0 };
    html_begin_page(out, "Comparison");
    add_banner(&markup, comparison);
    html_add(&markup, "<div class=\"grid\">\n");
    add_figures(&markup, comparison);
    add_findings(&markup, comparison);
    html_add(&markup, "</div>\n");
    html_flush(out, &markup);
    html_write_runs(out, before);
    html_write_runs(out, after);
    html_end_page(out);
}

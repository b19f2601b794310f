/* The markup around the charts, which assets/timeline.js brings to life: the incidents, and what stands in for the
 * charts where scripts are blocked. */
#include "report/html/data.h"
#include "report/html/report.h"
#include "report/words/words.h"
#include "timeline/moment.h"

enum { LISTED_WITHOUT_SCRIPTS = 20 };

/* The finding behind it, or else what most of its time went to. */
static const char *cause_words(const struct analysis *analysis, const struct incident *incident)
{
    const char *cause = pause_cause_id(incident->causes.costliest);
    if (cause == NULL)
        return "";
    const struct finding *finding = advice_finding_for(&analysis->advice, cause);
    return finding != NULL ? finding->title : cause;
}

static void add_incident(struct text *out, const struct analysis *analysis, const struct incident *incident)
{
    const struct run *run = analysis->run;
    struct period period = incident->period;
    struct date date = date_near(&run->events.items[incident->first_event], period.from_ns);
    text_addf(out, "<tr data-from=\"%.4f\" data-to=\"%.4f\"%s>", run_time_s(run, period.from_ns),
              run_time_s(run, period.to_ns), incident == analysis->trouble.worst ? " class=\"strong\"" : "");
    html_addf(out,
              "<td>%s</td><td align=\"right\" data-label=\"lasted\">%s</td>"
              "<td align=\"right\" data-label=\"stopped\">%s</td><td align=\"right\">%s</td>"
              "<td data-label=\"why\">%s</td></tr>\n",
              words_time(run, period.from_ns, date).text,
              units_number(UNIT_S, run_covered_s(run, period.from_ns, period.to_ns)).text,
              units_duration(incident->lost_ms).text, units_percent(incident->pause_pct).text,
              cause_words(analysis, incident));
}

static void add_incidents(struct text *out, const struct analysis *analysis)
{
    if (analysis->trouble.incidents.count == 0)
        return;
    html_add(out, "<div class=\"scroll\"><table class=\"incidents stacks\" cellpadding=\"4\">\n<thead><tr>"
                  "<th align=\"left\">incident</th><th align=\"right\">lasted</th><th align=\"right\">stopped</th>"
                  "<th align=\"right\">share</th><th align=\"left\">why</th></tr></thead>\n");
    array_each (incident, &analysis->trouble.incidents)
        add_incident(out, analysis, incident);
    html_add(out, "</table></div>\n");
}

static void add_stand_in(struct text *out, const struct run *run, const explanation_list *explanations)
{
    html_add(out, "<div class=\"no-charts\">\n<p class=\"faint\">The charts need scripts. If a server blocks them, "
                  "download this file and open it.</p>\n");
    for (size_t i = 0; i < explanations->count && i < LISTED_WITHOUT_SCRIPTS; i++) {
        const struct event *event = explanations->items[i].event;
        html_addf(out, "<p><b>%s %s</b> %s</p>\n", words_gc_id(event->gc_id).text,
                  words_time(run, event_start_ns(event), event_start_date(event)).text, explanations->items[i].words);
    }
    if (explanations->count > LISTED_WITHOUT_SCRIPTS)
        html_add(out, "<p class=\"faint\"><code>gcwhy explain</code> lists the rest.</p>\n");
    html_add(out, "</div>\n");
}

void html_add_timeline(struct text *out, const struct analysis *analysis, const char *heading_tag, size_t most_pauses)
{
    if (analysis->run->window.first_event == analysis->run->window.end_event)
        return;
    html_addf(out, "<section class=\"card timeline\">\n<%s class=\"topic\">Timeline</%s>\n", heading_tag, heading_tag);
    add_incidents(out, analysis);
    explanation_list explanations = html_add_data(out, analysis, most_pauses);
    add_stand_in(out, analysis->run, &explanations);
    html_add(out, "</section>\n");
    explanations_free(&explanations);
}

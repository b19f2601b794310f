/* The charts' data, which assets/charts.js draws. It holds only numbers and fixed words: whatever comes from the input
 * is in the table of marks, escaped like the rest of the page. */
#include "analysis/series.h"
#include "report/html/report.h"
#include "report/words/decimal.h"
#include "report/words/model.h"
#include "report/words/words.h"

static const struct {
    const char *key;
    double scale; /* sizes go in K, which is all that logs know */
    unsigned places;
} series_forms[SERIES_COUNT] = {
    [SERIES_HEAP_BEFORE] = { "heapBefore", KB, 0 },
    [SERIES_HEAP_AFTER] = { "heapAfter", KB, 0 },
    [SERIES_HEAP_SAMPLED] = { "heapSampled", KB, 0 },
    [SERIES_HEAP_COMMITTED] = { "heapCommitted", KB, 0 },
    [SERIES_HEAP_LIMIT] = { "heapLimit", KB, 0 },
    [SERIES_YOUNG_BEFORE] = { "youngBefore", KB, 0 },
    [SERIES_YOUNG_AFTER] = { "youngAfter", KB, 0 },
    [SERIES_OLD_BEFORE] = { "oldBefore", KB, 0 },
    [SERIES_OLD_AFTER] = { "oldAfter", KB, 0 },
    [SERIES_YOUNG_SAMPLED] = { "youngSampled", KB, 0 },
    [SERIES_OLD_SAMPLED] = { "oldSampled", KB, 0 },
    [SERIES_METASPACE_USED] = { "metaspaceUsed", KB, 0 },
    [SERIES_METASPACE_COMMITTED] = { "metaspaceCommitted", KB, 0 },
    [SERIES_THRESHOLD] = { "threshold", KB, 0 },
    [SERIES_THRESHOLD_LOW] = { "thresholdLow", KB, 0 },
    [SERIES_THRESHOLD_HIGH] = { "thresholdHigh", KB, 0 },
    [SERIES_THRESHOLD_ADVISED] = { "thresholdAdvised", KB, 0 },
    [SERIES_METASPACE_CAP] = { "cap", KB, 0 },
    [SERIES_HITS] = { "hits", KB, 0 },
    [SERIES_OLD_PCT] = { "oldPercent", 1, 2 },
    [SERIES_METASPACE_PCT] = { "metaspacePercent", 1, 2 },
    [SERIES_YOUNG_PAUSES] = { "youngPauses", 1, 3 },
    [SERIES_MIXED_PAUSES] = { "mixedPauses", 1, 3 },
    [SERIES_CYCLE_PAUSES] = { "cyclePauses", 1, 3 },
    [SERIES_SAMPLED_PAUSES] = { "sampledPauses", 1, 3 },
    [SERIES_STALLS] = { "stalls", 1, 3 },
    [SERIES_DEGENERATED_GCS] = { "degeneratedGcs", 1, 3 },
    [SERIES_FULL_GCS] = { "fullGcs", 1, 3 },
    [SERIES_ALLOCATION] = { "allocation", KB, 0 },
    [SERIES_PROMOTION] = { "promotion", KB, 0 },
};

enum { X_PLACES = 4 };

static void add_number(struct text *out, double value, unsigned places, char after)
{
    char digits[DECIMAL_ROOM + 1], *end = decimal_put(digits, value, places, '.');
    if (end == digits)
        html_add(out, "null");
    *end++ = after;
    text_add(out, span_between(digits, end));
}

static void add_axis(struct text *out, const struct run *run, const struct run_series *series)
{
    struct date date = series->date_at_zero;
    bool zoned = date.utc_offset_min != DATE_NO_ZONE;
    text_addf(out, "\"clock\":\"%s\",\"range\":[",
              run->clock == RUN_CLOCK_NONE     ? "none"
              : run->clock == RUN_CLOCK_UPTIME ? "uptime"
                                               : "elapsed");
    add_number(out, series->from_x, X_PLACES, ',');
    add_number(out, series->to_x, X_PLACES, ']');
    /* Shifted into the log's zone, so that the page shows the log's times wherever it is read. */
    html_add(out, ",\"localMsAtZero\":");
    add_number(out, date.epoch_ms != 0 ? (double)date.epoch_ms + (zoned ? date.utc_offset_min * 60e3 : 0) : NAN, 0,
               ',');
    text_addf(out, "\"permGen\":%s,", run->jvm.has_permgen ? "true" : "false");
}

static void add_data(struct text *out, const struct run *run, const struct run_series *series)
{
    html_add(out, "<script type=\"application/json\">{");
    add_axis(out, run, series);
    html_add(out, "\"series\":{");
    const char *separator = "";
    for (size_t id = 0; id < SERIES_COUNT; id++) {
        const point_list *points = &series->series[id];
        if (points->count == 0)
            continue;
        text_addf(out, "%s\n\"%s\":[", separator, series_forms[id].key);
        array_each (point, points) {
            add_number(out, point->x, X_PLACES, ',');
            add_number(out, point->y / series_forms[id].scale, series_forms[id].places,
                       point == array_last(points) ? ']' : ',');
        }
        separator = ",";
    }
    html_add(out, "}}</script>\n");
}

static const char *kind_words(const struct event *event, const struct mark *mark)
{
    if (event->kind == EVENT_DEGENERATED)
        return "Degenerated GC";
    if (event->kind == EVENT_STALL)
        return "Stall";
    return mark->explained != NULL || mark->hit->full ? "Full GC" : "Concurrent cycle";
}

static void explain_mark(const struct replay *replay, const struct mark *mark, struct text *out)
{
    if (mark->explained != NULL) {
        full_gc_explain(replay, mark->explained, out);
    } else {
        text_addf(out, "It began because ");
        metaspace_word_hit(&replay->metaspace, mark->hit, out);
        text_addf(out, ".");
    }
    if (mark->hit != NULL && mark->hit->row != NO_ROW) {
        text_addf(out, " ");
        metaspace_word_row(&replay->metaspace, &replay->metaspace.thresholds.items[mark->hit->row], out);
    }
}

static void add_mark(struct text *out, const struct replay *replay, const struct mark *mark)
{
    const struct run *run = replay->run;
    const struct event *event = &run->events.items[mark->event];
    double ms = mark->explained != NULL ? mark->explained->duration_ms : mark->hit->pause_ms;
    struct text explanation = { 0 };
    explain_mark(replay, mark, &explanation);
    html_add(out, "<tr data-x=\"");
    add_number(out, series_x(run, mark->event, event_start_ns(event)), X_PLACES, '"');
    html_addf(out, "><td>%s%s%s</td><td>%s</td><td align=\"right\">%s</td><td>%s</td></tr>\n",
              words_gc_id(event->gc_id).text, amount_known(event->gc_id) ? ": " : "", kind_words(event, mark),
              words_time(run, event_start_ns(event), event_start_date(event)).text,
              isnan(ms) ? "" : units_duration(ms).text, text_string(&explanation));
    text_free(&explanation);
}

static void add_marks(struct text *out, const struct replay *replay, const struct run_series *series)
{
    if (series->marks.count == 0)
        return;
    html_addf(out,
              "<details class=\"marks\"><summary>%s (%s)</summary>\n<div class=\"scroll\"><table cellpadding=\"4\">\n"
              "<thead><tr><th align=\"left\">what</th><th align=\"left\">when</th><th align=\"right\">paused</th>"
              "<th align=\"left\">why</th></tr></thead>\n",
              series->marks_thinned ? "The charted sample of the costly collections, explained; gcwhy explain lists all"
                                    : "Each Full GC, stall and metaspace hit, explained",
              units_count((double)series->marks.count).text);
    array_each (mark, &series->marks)
        add_mark(out, replay, mark);
    html_add(out, "</table></div></details>\n");
}

void html_add_timeline(struct text *out, const struct analysis *analysis, const char *heading_tag, size_t slices)
{
    if (analysis->run->window.first_event == analysis->run->window.end_event)
        return;
    struct run_series series;
    series_of(analysis, slices, &series);
    html_addf(out,
              "<section class=\"card timeline\">\n<%s class=\"topic\">Timeline</%s>\n"
              "<p class=\"no-charts faint\">The charts need scripts. If a server blocks them, download this file and "
              "open it.</p>\n",
              heading_tag, heading_tag);
    add_data(out, analysis->run, &series);
    if (series.thinned) {
        html_addf(out,
                  "<p class=\"thinned faint\" hidden>Thinned to the lowest and highest point in each of %s slices, so "
                  "every spike is there. For full detail of a stretch, run gcwhy with --from and --to.</p>\n",
                  units_count((double)slices).text);
    }
    add_marks(out, &analysis->replay, &series);
    html_add(out, "</section>\n");
    series_free(&series);
}

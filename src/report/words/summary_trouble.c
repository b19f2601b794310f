/* When a run lost time, and to what. */
#include "analysis/breakdown.h"
#include "base/unknown.h"
#include "report/words/model.h"
#include "report/words/summary.h"
#include "report/words/words.h"
#include "timeline/moment.h"

/* A figure that rose by this factor is told as a change. Pauses with less than that share get no row. */
static const double NOTABLE_RISE = 1.5, NOTABLE_SHARE = 0.02;

static const char *cause_words(enum pause_cause cause)
{
    static const char *const words[PAUSE_CAUSE_COUNT] = {
        [PAUSE_FOR_YOUNG] = "young GCs",
        [PAUSE_FOR_MIXED] = "mixed GCs",
        [PAUSE_FOR_MARKING] = "the pauses of concurrent cycles",
        [PAUSE_FOR_FULL_HEAP] = "a lack of room in the heap",
        [PAUSE_FOR_HEAP_GROWTH] = "growing the heap",
        [PAUSE_FOR_METASPACE] = "a lack of room for classes",
        [PAUSE_FOR_EXPLICIT] = "System.gc()",
        [PAUSE_FOR_TOOL] = "a diagnostic tool",
        [PAUSE_FOR_UPKEEP] = "the JVM's own upkeep",
        [PAUSE_FOR_HOST] = "waiting for the machine",
        [PAUSE_FOR_STALL] = "allocation stalls",
        [PAUSE_FOR_UNEXPLAINED] = "Full GCs",
    };
    return words[cause];
}

static void add_change(struct text *out, const char *what, enum unit unit, double before, double during)
{
    if (during > NOTABLE_RISE * before)
        text_addf(out, " %s had risen from %s to %s.", what, units_number(unit, before).text,
                  units_number(unit, during).text);
}

static void add_incident(const struct analysis *analysis, struct text *out)
{
    const struct incident *worst = analysis->trouble.worst;
    const struct estimate *metrics = analysis->metrics;
    double span_s = metrics[METRIC_worst_incident_span_s].value;
    /* Of a run that is all one incident, the key figures say the same. */
    if (worst == NULL || span_s > 0.9 * metrics[METRIC_span_s].value)
        return;
    struct label start = moment_label(analysis->run, metrics[METRIC_worst_incident_at_s].value);
    if (worst->pause_pct > 99.9)
        text_addf(out, "At %s, the application stood still for %s", start.text, units_number(UNIT_S, span_s).text);
    else
        text_addf(out, "From %s, the application stood still for %s of %s", start.text,
                  units_percent(worst->pause_pct).text, units_number(UNIT_S, span_s).text);
    text_addf(out, ", mostly through %s.", cause_words(worst->causes.costliest));
    add_change(out, "What collections left in the heap", UNIT_BYTES, worst->before.kept_bytes,
               worst->during.kept_bytes);
    add_change(out, "Allocation", UNIT_BYTES_PER_S, worst->before.allocation_bytes_per_s,
               worst->during.allocation_bytes_per_s);
    if (analysis->trouble.incidents.count > 1)
        text_addf(out, " In all, %s lost %s.",
                  words_counted((double)analysis->trouble.incidents.count, "incident").text,
                  units_duration(metrics[METRIC_incident_lost_ms].value).text);
}

struct cost_row {
    struct phrase count;
    double ms;
    bool is_pause; /* stalls are not, so they have no share of the pause time */
    const char *doubt, *why;
};

typedef ARRAY(struct cost_row) cost_rows;

static void add_reasons(const struct replay *replay, const full_gc_list *list, const char *noun, cost_rows *rows)
{
    struct reason_shares shares = reason_shares_of(replay, list);
    for (const struct reason_share *share = shares.items; share < shares.items + shares.count; share++) {
        *array_push(rows) =
            (struct cost_row){ words_counted(share->count, noun), share->total_ms, list != &replay->full_gcs.stalls,
                               share->deduced ? "probably: " : "", reason_title(share->reason) };
    }
}

static int costliest_first(const void *left, const void *right)
{
    const struct cost_row *a = left, *b = right;
    double a_ms = larger(0, a->ms), b_ms = larger(0, b->ms);
    return a_ms != b_ms ? (a_ms < b_ms) - (a_ms > b_ms) : strcmp(a->why, b->why);
}

static void add_row(struct table *table, const struct cost_row *row, double total_ms)
{
    bool has_share = row->is_pause && row->ms <= total_ms * 1.001 && total_ms > 0;
    double share = percent(row->ms, total_ms);
    table_add(table, STYLE_FAINT, !has_share ? "" : share < 1 ? "<1%" : units_label("%.0f%%", share).text);
    table_add(table, STYLE_PLAIN, row->count.text);
    table_add(table, STYLE_PLAIN, isnan(row->ms) ? "" : units_duration(row->ms).text);
    table_addf(table, STYLE_PLAIN, "%s%s", row->doubt, row->why);
}

static void add_costs(const struct analysis *analysis, struct summary *summary)
{
    const struct replay *replay = &analysis->replay;
    const struct pause_causes *causes = &analysis->trouble.causes;
    double total_ms = analysis->metrics[METRIC_pause_total_ms].value, least_ms = NOTABLE_SHARE * total_ms;
    cost_rows rows = { 0 };
    add_reasons(replay, &replay->full_gcs.full, "Full GC", &rows);
    add_reasons(replay, &replay->full_gcs.degenerated, "degenerated GC", &rows);
    add_reasons(replay, &replay->full_gcs.stalls, "stall", &rows);
    if (rows.count == 0 && summary->verdict.grade < GRADE_WARNING)
        return;
    double young_ms = analysis->metrics[METRIC_young_pause_total_ms].value;
    if (young_ms > least_ms)
        *array_push(&rows) =
            (struct cost_row){ words_counted(analysis->metrics[METRIC_young_gc_count].value, "young GC"), young_ms,
                               true, "", "" };
    if (causes->ms[PAUSE_FOR_MARKING] > least_ms)
        *array_push(&rows) = (struct cost_row){ words_counted(causes->count[PAUSE_FOR_MARKING], "pause"),
                                                causes->ms[PAUSE_FOR_MARKING], true, "", "of concurrent cycles" };
    if (rows.count > 1)
        qsort(rows.items, rows.count, sizeof *rows.items, costliest_first);
    if (causes->ms[PAUSE_FOR_HOST] > least_ms)
        *array_push(&rows) = (struct cost_row){
            { "of these" }, causes->ms[PAUSE_FOR_HOST], true, "", "the collector waited for the machine"
        };
    array_each (row, &rows)
        add_row(&summary->reasons, row, total_ms);
    array_free(&rows);
}

void summary_add_trouble(const struct analysis *analysis, struct summary *summary)
{
    summary->reasons_heading =
        analysis->replay.full_gcs.stalls.count > 0 ? "Where the lost time went" : "Where the pause time went";
    add_incident(analysis, &summary->incident);
    add_costs(analysis, summary);
}

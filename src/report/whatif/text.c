#include "report/whatif/whatif.h"

#include "analysis/sizing.h"
#include "report/words/model.h"
#include "report/words/prediction.h"
#include "report/words/words.h"

enum { INDENT = 2 };

static void add_prediction(struct table *table, const struct prediction *prediction, enum figure figure)
{
    enum unit unit = metric_at(figure_metric(figure))->unit;
    table_add(table, STYLE_STRONG, units_number(unit, prediction->figures[figure].value).text);
    table_add(table, STYLE_FAINT, estimate_range_label(unit, prediction->figures[figure]).text);
}

/* A count that only some collectors have is left out where it is 0 before and after. */
static bool is_shown(const struct whatif *whatif, enum figure figure)
{
    struct estimate actual = whatif->simulator->actual[figure], predicted = whatif->prediction.figures[figure];
    switch (figure) {
    case FIGURE_METADATA_GC_COUNT:
    case FIGURE_METADATA_PAUSE_TOTAL_MS:
    case FIGURE_METASPACE_COMMITTED_PEAK_BYTES:
        return whatif->changes_metaspace;
    case FIGURE_FULL_GC_COUNT:
        return true;
    case FIGURE_HEAP_FULL_GC_COUNT:
    case FIGURE_GROWTH_FULL_GC_COUNT:
        return whatif->changes_heap && !isnan(predicted.value) && (actual.value > 0 || predicted.high > 0);
    case FIGURE_THROUGHPUT_PCT:
        return false;
    default:
        return predicted.high > 0 || (actual.value > 0 && (whatif->changes_heap || !isnan(predicted.value)));
    }
}

static void add_size(struct table *table, const char *title, double before_bytes, double after_bytes)
{
    if (!isnan(after_bytes) && after_bytes != before_bytes)
        table_add_row(
            table, (const char *const[]){ title, units_bytes(before_bytes).text, units_bytes(after_bytes).text, "" });
}

static void write_figures(struct terminal *terminal, const struct whatif *whatif)
{
    const struct simulator *simulator = whatif->simulator;
    const struct prediction *prediction = &whatif->prediction;
    struct table table = { .align = "lrrl", .has_header = true };
    table_add_row(&table, (const char *const[]){ "", "Actual", "Predicted", "Range" });
    if (whatif->changes_heap) {
        add_size(&table, "Heap", simulator->replay->heap.max_bytes, prediction->heap_bytes);
        if (simulator->replay->run->traits.split_heap) {
            add_size(&table, "Eden at the end", simulator->replay->heap.eden_bytes, prediction->eden_bytes);
            add_size(&table, "Old generation", simulator->replay->heap.old_max_bytes, prediction->old_bytes);
        }
    }
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++) {
        if (!is_shown(whatif, figure))
            continue;
        table_add(&table, STYLE_PLAIN, figure_title(figure));
        table_add(&table, STYLE_PLAIN,
                  estimate_label(metric_at(figure_metric(figure))->unit, simulator->actual[figure]).text);
        add_prediction(&table, prediction, figure);
    }
    terminal_gap(terminal);
    terminal_table(terminal, INDENT, &table);
    table_free(&table);
}

static void write_staircase(struct terminal *terminal, const struct metaspace_whatif *whatif)
{
    enum { STEPS_SHOWN = 8 };
    struct text steps = { 0 };
    size_t count = 0;
    double shown_bytes = NAN;
    array_each (step, &whatif->staircase) {
        if (step->threshold_bytes != shown_bytes && count++ < STEPS_SHOWN)
            text_addf(&steps, "%s%s", count > 1 ? " -> " : "", units_bytes(step->threshold_bytes).text);
        shown_bytes = step->threshold_bytes;
    }
    if (count > STEPS_SHOWN)
        text_addf(&steps, "%s -> %s", count > STEPS_SHOWN + 1 ? " -> ..." : "", units_bytes(shown_bytes).text);
    if (count > 0)
        terminal_item(terminal, 0, STYLE_PLAIN, "Threshold:", "%s%s", text_string(&steps),
                      count == 1 ? " throughout" : "");
    text_free(&steps);
}

static void add_joined(struct text *out, const string_list *parts)
{
    array_each (part, parts)
        text_addf(out, "%s%s", out->len > 0 ? " " : "", *part);
}

static void write_outcome(struct terminal *terminal, const struct whatif *whatif, const struct whatif_words *words)
{
    enum whatif_outcome outcome = whatif->prediction.outcome;
    struct text reasons = { 0 };
    add_joined(&reasons, &words->reasons);
    terminal_gap(terminal);
    terminal_line(terminal, 0, outcome_style(outcome), "Outcome: %s", outcome_word(outcome));
    terminal_paragraph(terminal, INDENT, STYLE_PLAIN, "%s", text_string(&reasons));
    text_free(&reasons);
    if (whatif->changes_metaspace)
        write_staircase(terminal, &whatif->metaspace);
    const char *said = heap_obstacle_clause(HEAP_OBSTACLE_DIES);
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++) {
        if (is_shown(whatif, figure) && words->why_not[figure] != NULL && words->why_not[figure] != said)
            terminal_item(terminal, 0, STYLE_PLAIN, units_label("%s:", figure_title(figure)).text,
                          "no prediction, as %s.", said = words->why_not[figure]);
    }
}

static void write_sweep(struct terminal *terminal, const struct sweep *sweep, struct jvm_kind kind)
{
    bool counts_cycles = traits_of(kind).evacuates_concurrently;
    enum figure counted = counts_cycles ? FIGURE_CONCURRENT_CYCLE_COUNT : FIGURE_YOUNG_GC_COUNT;
    struct table table = { .align = sweep->of_heap ? "rrrrlll" : "rrlrll", .has_header = true };
    if (sweep->of_heap)
        table_add_row(&table, (const char *const[]){ "-Xmx", counts_cycles ? "Cycles" : "Young GCs",
                                                     shortages_title(kind), "Total pause", "Range", "Outcome", "" });
    else
        table_add_row(&table,
                      (const char *const[]){ sweep->flag, "Metadata GCs", "Range", "Peak committed", "Outcome", "" });
    array_each (point, &sweep->points) {
        const struct prediction *prediction = &point->prediction;
        table_add(&table, STYLE_PLAIN, units_number(sweep->is_ratio ? UNIT_COUNT : UNIT_BYTES, point->value).text);
        if (sweep->of_heap) {
            table_add(&table, STYLE_PLAIN, units_count(prediction->figures[counted].value).text);
            table_add_shortages(&table, prediction);
            add_prediction(&table, prediction, FIGURE_PAUSE_TOTAL_MS);
        } else {
            add_prediction(&table, prediction, FIGURE_METADATA_GC_COUNT);
            table_add(&table, STYLE_PLAIN,
                      units_bytes(prediction->figures[FIGURE_METASPACE_COMMITTED_PEAK_BYTES].value).text);
        }
        table_add(&table, outcome_style(prediction->outcome), outcome_word(prediction->outcome));
        table_add(&table, STYLE_INFO, point->is_actual ? "as in this run" : "");
    }
    terminal_gap(terminal);
    terminal_table(terminal, INDENT, &table);
    table_free(&table);
}

static void write_title(struct terminal *terminal, const struct analysis *analysis, const struct whatif *whatif)
{
    struct text name = { 0 }, flags = { 0 }, removed = { 0 };
    words_add_run_name(&name, analysis->run);
    add_joined(&flags, &whatif->flags);
    add_joined(&removed, &whatif->changes->removed);
    terminal_heading(terminal, "%s (%s)", text_string(&name), words_jvm(&analysis->run->jvm).text);
    if (flags.len > 0)
        terminal_item(terminal, 0, STYLE_PLAIN, "With", "%s", text_string(&flags));
    if (removed.len > 0)
        terminal_item(terminal, 0, STYLE_PLAIN, "Without", "%s", text_string(&removed));
    text_free(&name);
    text_free(&flags);
    text_free(&removed);
}

void report_whatif_text(struct terminal *terminal, const struct analysis *analysis, const struct whatif *whatif,
                        const struct sweep *sweep)
{
    struct whatif_words words = whatif_words_of(whatif);
    const char *obstacle = sweep != NULL && sweep->of_heap ? heap_obstacle_clause(whatif->simulator->obstacle)
                                                           : metaspace_word_obstacle(&analysis->replay.metaspace);
    write_title(terminal, analysis, whatif);
    bool is_modelled = whatif->changes_metaspace || whatif->changes_heap;
    if (is_modelled)
        write_figures(terminal, whatif);
    if (is_modelled || whatif->objection.kind != OBJECTION_NONE)
        write_outcome(terminal, whatif, &words);
    if (sweep != NULL && obstacle != NULL)
        terminal_paragraph(terminal, 0, STYLE_PLAIN, "No sweep, as %s.", obstacle);
    else if (sweep != NULL)
        write_sweep(terminal, sweep, whatif->settings.heap.kind);
    if (whatif->not_modelled.count > 0) {
        struct text flags = { 0 };
        add_joined(&flags, &whatif->not_modelled);
        terminal_item(terminal, 0, STYLE_WARNING, "Not modelled:", "%s. %s", text_string(&flags),
                      whatif->changes_metaspace || whatif->changes_heap || sweep != NULL
                          ? "The figures leave that out."
                          : "`gcwhy whatif --help` lists the flags that are.");
        text_free(&flags);
    }
    array_each (note, &words.notes)
        terminal_item(terminal, 0, STYLE_FAINT, "Note:", "%s", *note);
    whatif_words_free(&words);
}

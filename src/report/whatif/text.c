#include "report/whatif/whatif.h"

#include "report/words/model.h"
#include "report/words/words.h"

enum { INDENT = 2 };

static const struct {
    const char *title;
    enum unit unit;
} figure_rows[WHATIF_FIGURE_COUNT] = {
    [WHATIF_METADATA_GCS] = { "Metadata GCs", UNIT_COUNT },
    [WHATIF_METADATA_PAUSE_MS] = { "Their pauses", UNIT_MS },
    [WHATIF_PEAK_BYTES] = { "Peak committed metaspace", UNIT_BYTES },
    [WHATIF_YOUNG_GCS] = { "Young GCs", UNIT_COUNT },
    [WHATIF_FULL_GCS] = { "Full GCs", UNIT_COUNT },
};

static const struct {
    const char *word;
    enum style style;
} outcomes[] = {
    [OUTCOME_CANNOT_TELL] = { "cannot tell", STYLE_WARNING },
    [OUTCOME_SURVIVES] = { "survives", STYLE_GOOD },
    [OUTCOME_DIES] = { "dies", STYLE_CRITICAL },
};

static void add_prediction(struct table *table, enum unit unit, struct estimate predicted)
{
    table_add(table, STYLE_STRONG, units_number(unit, predicted.value).text);
    table_add(table, STYLE_FAINT, estimate_range_label(unit, predicted).text);
}

static bool is_shown(const struct whatif *whatif, size_t figure)
{
    return whatif->changes_metaspace || figure >= WHATIF_YOUNG_GCS;
}

static void add_generation(struct table *table, const char *title, double before_bytes, double after_bytes)
{
    if (!isnan(after_bytes))
        table_add_row(
            table, (const char *const[]){ title, units_bytes(before_bytes).text, units_bytes(after_bytes).text, "" });
}

static void write_figures(struct terminal *terminal, const struct estimate *metrics, const struct whatif *whatif)
{
    struct table table = { .align = "lrrl", .has_header = true };
    table_add_row(&table, (const char *const[]){ "", "Actual", "Predicted", "Range" });
    add_generation(&table, "Eden", whatif->heap.eden_before_bytes, whatif->heap.eden_after_bytes);
    add_generation(&table, "Old generation", whatif->heap.old_before_bytes, whatif->heap.old_after_bytes);
    for (size_t i = 0; i < WHATIF_FIGURE_COUNT; i++) {
        const struct whatif_figure *figure = &whatif->figures[i];
        if (!is_shown(whatif, i))
            continue;
        table_add(&table, STYLE_PLAIN, figure_rows[i].title);
        table_add(&table, STYLE_PLAIN, estimate_label(figure_rows[i].unit, metrics[whatif_metrics[i]]).text);
        add_prediction(&table, figure_rows[i].unit, figure->predicted);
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

static const char *why_not(const struct whatif *whatif, size_t id)
{
    const struct whatif_figure *figure = &whatif->figures[id];
    if (!isnan(figure->predicted.value))
        return NULL;
    if (whatif_models_nothing(whatif))
        return "none of the flags is modelled";
    if (figure->why_not != NULL ||
        (id >= WHATIF_YOUNG_GCS && (!whatif->changes_metaspace || isnan(figure->actual.value))))
        return figure->why_not;
    return id == WHATIF_YOUNG_GCS ? "metadata GCs empty eden too, so young GCs come at other times"
                                  : metaspace_word_declined(whatif->replay, &whatif->metaspace);
}

struct whatif_words whatif_words_of(const struct whatif *whatif)
{
    static const char *const heap_reasons[] = {
        [HEAP_CANNOT_TELL] = "The input does not show whether the live objects would fit the heap.",
        [HEAP_SURVIVES] = "The live objects would fit the heap.",
        [HEAP_DIES] = "The live objects would not fit the heap.",
    };
    struct whatif_words words = { 0 };
    for (size_t i = 0; i < WHATIF_FIGURE_COUNT; i++)
        words.why_not[i] = why_not(whatif, i);
    if (whatif_models_nothing(whatif))
        return words;
    if (whatif->changes_metaspace || whatif->metaspace.outcome != OUTCOME_SURVIVES)
        *array_push(&words.reasons) = metaspace_word_outcome(whatif->replay, &whatif->metaspace);
    if (whatif->changes_heap || whatif->heap.outcome != HEAP_SURVIVES)
        *array_push(&words.reasons) = alloc_string(heap_reasons[whatif->heap.outcome]);
    if (whatif->changes_metaspace)
        metaspace_word_whatif_notes(whatif->replay, &whatif->metaspace, &words.notes);
    return words;
}

void whatif_words_free(struct whatif_words *words)
{
    string_list_free(&words->reasons);
    string_list_free(&words->notes);
}

static void write_outcome(struct terminal *terminal, const struct whatif *whatif, const struct whatif_words *words)
{
    struct text reasons = { 0 };
    add_joined(&reasons, &words->reasons);
    terminal_gap(terminal);
    terminal_line(terminal, 0, outcomes[whatif->outcome].style, "Outcome: %s", outcomes[whatif->outcome].word);
    terminal_paragraph(terminal, INDENT, STYLE_PLAIN, "%s", text_string(&reasons));
    text_free(&reasons);
    if (whatif->changes_metaspace)
        write_staircase(terminal, &whatif->metaspace);
    const char *said = NULL;
    for (size_t i = 0; i < WHATIF_FIGURE_COUNT; i++) {
        if (is_shown(whatif, i) && words->why_not[i] != NULL && words->why_not[i] != said)
            terminal_item(terminal, 0, STYLE_PLAIN, units_label("%s:", figure_rows[i].title).text,
                          "no prediction, as %s.", said = words->why_not[i]);
    }
}

static void write_sweep(struct terminal *terminal, const struct sweep *sweep)
{
    struct table table = { .align = "rrlrll", .has_header = true };
    table_add_row(&table, (const char *const[]){ metaspace_flag_name(sweep->flag), "Metadata GCs", "Range",
                                                 "Peak committed", "Outcome", "" });
    array_each (point, &sweep->points) {
        table_add(&table, STYLE_PLAIN,
                  units_number(metaspace_flag_is_ratio(sweep->flag) ? UNIT_COUNT : UNIT_BYTES, point->value).text);
        add_prediction(&table, UNIT_COUNT, point->gc_count);
        table_add(&table, STYLE_PLAIN, units_bytes(point->peak_bytes.value).text);
        table_add(&table, outcomes[point->outcome].style, outcomes[point->outcome].word);
        table_add(&table, STYLE_INFO, point->is_actual ? "as in this run" : "");
    }
    terminal_gap(terminal);
    terminal_table(terminal, INDENT, &table);
    table_free(&table);
}

static void write_title(struct terminal *terminal, const struct analysis *analysis, const struct whatif *whatif)
{
    struct text name = { 0 }, flags = { 0 };
    words_add_run_name(&name, analysis->run);
    add_joined(&flags, &whatif->flags);
    terminal_heading(terminal, "%s (%s)", text_string(&name), words_jvm(&analysis->run->jvm).text);
    if (flags.len > 0)
        terminal_item(terminal, 0, STYLE_PLAIN, "With", "%s", text_string(&flags));
    text_free(&name);
    text_free(&flags);
}

void report_whatif_text(struct terminal *terminal, const struct analysis *analysis, const struct whatif *whatif,
                        const struct sweep *sweep)
{
    struct whatif_words words = whatif_words_of(whatif);
    const char *obstacle = metaspace_word_obstacle(&analysis->replay.metaspace);
    write_title(terminal, analysis, whatif);
    if (whatif->changes_metaspace || whatif->changes_heap) {
        write_figures(terminal, analysis->metrics, whatif);
        write_outcome(terminal, whatif, &words);
    }
    if (sweep != NULL && obstacle != NULL)
        terminal_paragraph(terminal, 0, STYLE_PLAIN, "No sweep, as %s.", obstacle);
    else if (sweep != NULL)
        write_sweep(terminal, sweep);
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

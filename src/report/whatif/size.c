#include "report/whatif/whatif.h"

#include "report/words/prediction.h"
#include "report/words/words.h"

enum { INDENT = 2 };

/* The pauses of ZGC and Shenandoah are too short to matter, and their work shows in their cycles. */
static void write_curve(struct terminal *terminal, const struct size *size)
{
    bool by_cycles = traits_of(size->settings.heap.kind).evacuates_concurrently;
    enum figure cost = by_cycles ? FIGURE_CONCURRENT_CYCLE_COUNT : FIGURE_PAUSE_TOTAL_MS;
    enum unit unit = by_cycles ? UNIT_COUNT : UNIT_MS;
    struct table table = { .align = by_cycles ? "lrrrrl" : "lrrrrlr", .has_header = true };
    table_add_row(&table, (const char *const[]){ "", "Heap", "Container", shortages_title(size->settings.heap.kind),
                                                 by_cycles ? "Cycles" : "Total pause", "Range", "Longest" });
    for (const struct size_point *point = size->points; point < size->points + size->point_count; point++) {
        const struct estimate *figures = point->prediction.figures;
        enum style style = (point->roles & SIZE_RECOMMENDED) != 0 ? STYLE_STRONG : STYLE_PLAIN;
        if (point->roles == 0)
            continue;
        table_add(&table, style, size_word_roles(point->roles).text);
        table_add(&table, style, units_bytes(point->heap_bytes).text);
        table_add(&table, style, units_bytes(point->memory_bytes).text);
        table_add_shortages(&table, &point->prediction);
        table_add(&table, style, units_number(unit, figures[cost].value).text);
        table_add(&table, STYLE_FAINT, estimate_range_label(unit, figures[cost]).text);
        if (!by_cycles)
            table_add(&table, style, units_duration(figures[FIGURE_PAUSE_MAX_MS].value).text);
    }
    terminal_gap(terminal);
    terminal_table(terminal, INDENT, &table);
    table_free(&table);
}

static void write_goal(struct terminal *terminal, const struct analysis *analysis, const string_list *goals)
{
    const struct size *size = &analysis->size;
    struct text goal = { 0 };
    array_each (text, goals)
        text_addf(&goal, "%s%s", goal.len > 0 ? " and " : "", *text);
    const char *verdict = size->meets_goal  ? "This heap meets it."
                          : size->is_capped ? "No heap that fits the memory meets it."
                          : goals->count == 0 && !analysis->run->traits.concurrent
                              ? "No reasonable heap meets it, as this collector frees old only with Full GCs. This is "
                                "where more memory buys little."
                              : "No heap meets it. This is where more memory buys little.";
    terminal_item(terminal, 0, size->meets_goal ? STYLE_PLAIN : STYLE_WARNING, "Goal:", "%s. %s",
                  goals->count > 0 ? text_string(&goal)
                                   : "no Full GC or stall for lack of room, where more memory buys little",
                  verdict);
    text_free(&goal);
}

static void write_flags(struct terminal *terminal, const struct analysis *analysis)
{
    const struct size *size = &analysis->size;
    struct text options = { 0 };
    array_each (flag, &analysis->advice.flags)
        text_addf(&options, "%s%s", options.len > 0 ? " " : "", flag->option);
    terminal_heading(terminal, "Flags");
    terminal_line(terminal, INDENT, STYLE_GOOD, "%s", text_string(&options));
    text_free(&options);
    if (analysis->advice.remove_flags.count > 0) {
        char *removed = phrase_list_join(&analysis->advice.remove_flags, " ");
        terminal_item(terminal, INDENT, STYLE_PLAIN, "Remove:", "%s", removed);
        free(removed);
    }
    if (!isnan(size->settings.heap.given[HEAP_MAX_RAM_PCT])) {
        double pct = ceil(100 * size->heap_bytes / size->memory_bytes);
        terminal_paragraph(
            terminal, INDENT, STYLE_PLAIN,
            "In a container of %s, -XX:InitialRAMPercentage=%.1f -XX:MaxRAMPercentage=%.1f gives the same heap.",
            units_bytes(size->memory_bytes).text, pct, pct);
    }
}

static void write_notes(struct terminal *terminal, const struct analysis *analysis)
{
    const struct size *size = &analysis->size;
    double span_s = run_span_s(analysis->run);
    string_list notes = { 0 };
    *array_push(&notes) = text_format(
        "This holds for the load that the log saw%s%s, whose live set peaked at %s.", isnan(span_s) ? "" : " in ",
        isnan(span_s) ? "" : units_duration(span_s * 1000).text, estimate_label(UNIT_BYTES, size->live_bytes).text);
    *array_push(&notes) =
        text_format("Beside the heap, the container has %s for %smetaspace, compiled code and %s. Add "
                    "direct buffers and native libraries, which a GC log does not show.",
                    units_bytes(size->memory_bytes - size->heap_bytes).text,
                    isnan(analysis->advice.footprint.metaspace_bytes) ? "an assumed " : "",
                    isnan(analysis->metrics[METRIC_thread_count].value) ? "a few threads (--threads gives their number)"
                                                                        : "threads");
    heap_word_assumptions(analysis->simulator, &notes);
    terminal_gap(terminal);
    array_each (note, &notes)
        terminal_item(terminal, 0, STYLE_FAINT, "Note:", "%s", *note);
    string_list_free(&notes);
}

void report_size_text(struct terminal *terminal, const struct analysis *analysis, const string_list *goals)
{
    const struct size *size = &analysis->size;
    char *name = words_run_name(analysis->run), *line = size_word_line(size);
    terminal_heading(terminal, "%s (%s)", name, words_jvm(&analysis->run->jvm).text);
    if (line == NULL) {
        terminal_paragraph(terminal, 0, STYLE_WARNING, "No size, as %s.", heap_obstacle_clause(size->declined));
        if (size->live_bytes.low > 0)
            terminal_paragraph(terminal, 0, STYLE_PLAIN, "The live set reached at least %s.",
                               units_bytes(size->live_bytes.low).text);
    } else {
        terminal_paragraph(terminal, 0, STYLE_PLAIN, "%s", line);
        write_goal(terminal, analysis, goals);
        write_curve(terminal, size);
        write_flags(terminal, analysis);
        write_notes(terminal, analysis);
    }
    free(name);
    free(line);
}

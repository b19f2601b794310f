#include "report/words/summary.h"

#include "report/words/escape.h"
#include "report/words/model.h"
#include "report/words/prediction.h"
#include "report/words/words.h"

const char *grade_word(enum grade grade)
{
    static const char *const words[GRADE_COUNT] = { "OK", "OK", "UNCLEAR", "WARNING", "CRITICAL" };
    return words[grade];
}

enum style grade_style(enum grade grade)
{
    static const enum style styles[GRADE_COUNT] = { STYLE_GOOD, STYLE_GOOD, STYLE_INFO, STYLE_WARNING, STYLE_CRITICAL };
    return styles[grade];
}

static void add_headline(const struct analysis *analysis, struct verdict *verdict)
{
    const struct advice *advice = &analysis->advice;
    struct text *out = &verdict->headline;
    const struct finding *doubt = advice_doubt(advice);
    size_t count = advice->findings.count - (doubt != NULL);
    double span_s = analysis->metrics[METRIC_span_s].value;
    if (verdict->grade >= GRADE_WARNING) {
        text_addf(out, "%s.", advice->findings.items[0].title);
        if (count > 1)
            text_addf(out, " %s below.", words_counted((double)count - 1, "more finding").text);
        return;
    }
    if (doubt != NULL)
        text_addf(out, "%s. %s", doubt->title, doubt->message);
    else if (span_s > 0)
        text_addf(out, "No %sGC problem in these %s.", count > 0 ? "serious " : "", units_number(UNIT_S, span_s).text);
    else
        text_addf(out, "No %sGC problem in this input.", count > 0 ? "serious " : "");
    if (count > 0)
        text_addf(out, " %s below.", words_counted((double)count, "minor point").text);
}

static void add_subject(const struct analysis *analysis, struct text *out)
{
    words_add_run_name(out, analysis->run);
    if (analysis->run_count > 1)
        text_addf(out, ", run %zu", analysis->index + 1);
    text_addf(out, ": %s", words_jvm(&analysis->run->jvm).text);
}

static void add_option(struct text *line, const char *option)
{
    text_add(line, span_of(line->len > 0 ? " " : ""));
    escape_shell_word(line, option);
}

static void add_flags(const struct advice *advice, struct summary *summary)
{
    array_each (option, &advice->remove_flags)
        add_option(&summary->remove_flags, *option);
    array_each (flag, &advice->flags) {
        add_option(&summary->flags, flag->option);
        table_add(&summary->flag_changes, STYLE_PLAIN, flag->name);
        if (flag->old_value == NULL && (strcmp(flag->new_value, "on") == 0 || strcmp(flag->new_value, "off") == 0))
            table_addf(&summary->flag_changes, STYLE_PLAIN, "turn %s", flag->new_value);
        else if (flag->old_value == NULL)
            table_addf(&summary->flag_changes, STYLE_PLAIN, "set to %s", flag->new_value);
        else if (strcmp(flag->old_value, flag->new_value) == 0)
            table_addf(&summary->flag_changes, STYLE_PLAIN, "stays %s", flag->new_value);
        else
            table_addf(&summary->flag_changes, STYLE_PLAIN, "%s -> %s", flag->old_value, flag->new_value);
        if (advice->findings.count > 1)
            table_addf(&summary->flag_changes, STYLE_FAINT, "for %s", flag->rule_id);
        else
            table_add(&summary->flag_changes, STYLE_FAINT, "");
    }
}

/* A size would contradict findings that size the heap otherwise, that blame something else while it asks for more, or
 * that foresee a risk. */
static void add_size(const struct analysis *analysis, struct text *out)
{
    const struct advice *advice = &analysis->advice;
    const struct size *size = &analysis->size;
    if (!isnan(advice->heap_bytes)) {
        if (advice->heap_bytes == size->heap_bytes)
            text_addf(out, "The advised heap of %s needs a container of %s.", units_bytes(size->heap_bytes).text,
                      units_bytes(size->memory_bytes).text);
        return;
    }
    bool agrees = grade_of(analysis) < GRADE_WARNING ||
                  (!isnan(advice->findings.items[0].cost_ms) && !(size->heap_bytes > size->today_heap_bytes));
    char *line = agrees ? size_word_line(size) : NULL;
    text_add_item(out, " ", line);
    free(line);
}

void summary_of(const struct analysis *analysis, struct summary *summary)
{
    *summary = (struct summary){ .verdict.grade = grade_of(analysis),
                                 .figures.align = "ll",
                                 .reasons.align = "rrrl",
                                 .stairs.align = "lrll",
                                 .unchecked.align = "ll",
                                 .flag_changes.align = "lll" };
    add_headline(analysis, &summary->verdict);
    add_subject(analysis, &summary->verdict.subject);
    summary_add_figures(analysis, &summary->figures);
    summary_add_trouble(analysis, summary);
    summary_add_stairs(&analysis->replay, summary);
    const struct advice *advice = &analysis->advice;
    summary->stairs_are_the_story = advice->findings.count > 0 &&
                                    advice_finding_for(advice, "metaspace") == advice->findings.items &&
                                    (advice->findings.items[0].severity > SEVERITY_INFO || advice->flags.count > 0);
    summary_add_caveats(analysis, summary);
    add_size(analysis, &summary->size);
    add_flags(advice, summary);
}

static void verdict_free(struct verdict *verdict)
{
    text_free(&verdict->headline);
    text_free(&verdict->subject);
}

void summary_free(struct summary *summary)
{
    verdict_free(&summary->verdict);
    table_free(&summary->figures);
    text_free(&summary->incident);
    table_free(&summary->reasons);
    text_free(&summary->staircase);
    table_free(&summary->stairs);
    string_list_free(&summary->notes);
    table_free(&summary->unchecked);
    text_free(&summary->logging);
    text_free(&summary->size);
    text_free(&summary->flags);
    text_free(&summary->remove_flags);
    table_free(&summary->flag_changes);
}

void fleet_summary_free(struct fleet_summary *summary)
{
    verdict_free(&summary->verdict);
    table_free(&summary->runs);
    table_free(&summary->groups);
    text_free(&summary->details_note);
}

/* What the input lacks, and which rules could not be evaluated for that. */
#include "report/words/model.h"
#include "report/words/summary.h"
#include "report/words/words.h"

static void add_losses(const struct run *run, string_list *notes)
{
    const struct losses *losses = &run->losses;
    if (losses->partial)
        *array_push(notes) = text_format("The input could not be read to its end.");
    if (losses->unrecognized_lines > 0) {
        *array_push(notes) = text_format("%s could not be read%s; the first is line %llu of %s.",
                                         words_counted((double)losses->unrecognized_lines, "GC line").text,
                                         losses->unrecognized_pauses > 0 ? ", so pauses may be missing" : "",
                                         (unsigned long long)losses->first_unrecognized_line,
                                         run->sources.items[losses->first_unrecognized_source].name);
    }
    if (losses->dropped_messages > 0) {
        *array_push(notes) = text_format("The JVM dropped %s; a larger -XX:AsyncLogBufferSize keeps them.",
                                         words_counted((double)losses->dropped_messages, "log line").text);
    }
    if (losses->gaps > 0 && losses->gap_ns > 0) {
        *array_push(notes) = text_format("The input has %s of %s in all, which the figures leave out.",
                                         words_counted((double)losses->gaps, "gap").text,
                                         units_duration((double)losses->gap_ns / NS_PER_MS).text);
    } else if (losses->gaps > 0) {
        *array_push(notes) = text_format("The input has %s.", words_counted((double)losses->gaps, "gap").text);
    }
    if (losses->missing_gcs > 0) {
        *array_push(notes) = text_format("By the GC ids, the input lacks %s.",
                                         words_counted((double)losses->missing_gcs, "collection").text);
    }
    if (losses->cut_records > 0) {
        *array_push(notes) = text_format("Not counted: %s whose end is not in the input.",
                                         words_counted((double)losses->cut_records, "collection").text);
    }
}

static void add_sentences(string_list *notes, const string_list *more)
{
    array_each (sentence, more)
        *array_push(notes) = alloc_string(*sentence);
}

static const char *need_of(const struct unevaluated_rule *rule)
{
    return rule->needs_here != NULL ? rule->needs_here : "evidence in this input";
}

/* One row for all the rules that need the same as `first`, unless an earlier rule has made it. */
static void add_need(const struct analysis *analysis, const struct unevaluated_rule *first, struct table *table)
{
    const char *second_id = NULL;
    size_t count = 0;
    array_each (rule, &analysis->advice.not_evaluated) {
        if (strcmp(need_of(rule), need_of(first)) != 0)
            continue;
        if (rule < first)
            return;
        second_id = ++count == 2 ? rule->id : second_id;
    }
    table_add(table, STYLE_PLAIN, need_of(first));
    if (count > 2)
        table_addf(table, STYLE_FAINT, "%s and %zu more rules", first->id, count - 1);
    else
        table_addf(table, STYLE_FAINT, "%s%s%s", first->id, count == 2 ? ", " : "", count == 2 ? second_id : "");
}

void summary_add_caveats(const struct analysis *analysis, struct summary *summary)
{
    add_losses(analysis->run, &summary->notes);
    add_sentences(&summary->notes, &analysis->run->notes);
    /* Without a hit the summary shows no thresholds, unless jstat leaves it to them what was one. */
    if (analysis->replay.metaspace.hits.count > 0 || analysis->run->shows.only_totals)
        metaspace_word_assumptions(&analysis->replay, &summary->notes);
    metaspace_word_disagreements(&analysis->replay, &summary->notes);
    array_each (rule, &analysis->advice.not_evaluated)
        add_need(analysis, rule, &summary->unchecked);
}

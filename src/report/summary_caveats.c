/* What the input lacks, and which rules could not be evaluated for that. */
#include "report/summary.h"
#include "report/words.h"

enum { RULES_NAMED = 3 };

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

static bool same_need(const struct unevaluated_rule *a, const struct unevaluated_rule *b)
{
    return a->needs == NULL || b->needs == NULL ? a->needs == b->needs : strcmp(a->needs, b->needs) == 0;
}

/* One sentence for all the rules that need the same as `first`, unless an earlier rule has made it. */
static void add_need(const struct advice *advice, const struct unevaluated_rule *first, string_list *notes)
{
    struct text ids = { 0 };
    size_t count = 0;
    array_each (rule, &advice->not_evaluated) {
        if (!same_need(rule, first))
            continue;
        if (rule < first)
            return;
        if (count++ < RULES_NAMED)
            text_addf(&ids, "%s%s", count > 1 ? ", " : "", rule->id);
    }
    if (count > RULES_NAMED)
        text_addf(&ids, " and %zu more", count - RULES_NAMED);
    if (first->needs != NULL)
        *array_push(notes) = text_format("Not checked: %s. That needs %s.", text_string(&ids), first->needs);
    else
        *array_push(notes) = text_format("Not checked, as the input holds too little: %s.", text_string(&ids));
    text_free(&ids);
}

void summary_add_caveats(const struct analysis *analysis, string_list *notes)
{
    add_losses(analysis->run, notes);
    add_sentences(notes, &analysis->run->notes);
    add_sentences(notes, &analysis->replay.metaspace.notes);
    add_sentences(notes, &analysis->replay.metaspace.disagreements);
    array_each (rule, &analysis->advice.not_evaluated)
        add_need(&analysis->advice, rule, notes);
}

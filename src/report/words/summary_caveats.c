/* What the input lacks, and which rules could not be evaluated for that. */
#include "report/words/model.h"
#include "report/words/summary.h"
#include "report/words/words.h"

/* On account of so few, a healthy run is not asked for more logging, nor any run for its flags. */
enum { FEW_RULES = 4 };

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

/* The options that give what the input lacks of generations, times and safepoints; none if it has them all. */
static void add_logging_options(const struct run *run, struct text *options)
{
    bool lacks_details =
        run->shows.only_totals || !run->shows.pauses || !(run->shows.generations || run->shows.committed_metaspace);
    bool lacks_times = run->shows.only_totals || run->clock == RUN_CLOCK_NONE, lacks_stops = run->safepoints.count == 0;
    bool is_legacy = !run->traits.unified_logging &&
                     (run->jvm.version != 0 || (run->jvm.max_version != 0 && run->jvm.max_version <= 8));
    if (!is_legacy && (lacks_details || lacks_times || lacks_stops))
        text_addf(options, "-Xlog:gc*,safepoint:file=gc.log:time,uptime,level,tags");
    if (!is_legacy)
        return;
    text_add_item(options, " ", run->shows.only_totals ? "-Xloggc:gc.log" : NULL);
    text_add_item(options, " ", lacks_details ? "-XX:+PrintGCDetails" : NULL);
    text_add_item(options, " ", lacks_times ? "-XX:+PrintGCTimeStamps" : NULL);
    text_add_item(options, " ", lacks_stops ? "-XX:+PrintGCApplicationStoppedTime" : NULL);
}

static void add_logging(const struct analysis *analysis, struct text *out)
{
    struct text options = { 0 };
    add_logging_options(analysis->run, &options);
    size_t least = grade_of(analysis) < GRADE_UNCLEAR || options.len == 0 ? FEW_RULES : 0;
    if (analysis->advice.not_evaluated.count > least && (options.len > 0 || !analysis->run->flags_complete)) {
        text_addf(out, "To check more, ");
        if (options.len > 0)
            text_addf(out, "log with `%s`", text_string(&options));
        else
            text_addf(out, "pass the JVM's options with --flags");
        text_addf(out, "; --verbose lists the %s that went unchecked.",
                  words_counted((double)analysis->advice.not_evaluated.count, "rule").text);
    }
    text_free(&options);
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
    add_logging(analysis, &summary->logging);
}

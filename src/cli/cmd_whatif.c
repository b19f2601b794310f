#include "base/suggest.h"
#include "cli/command.h"
#include "report/json/json.h"
#include "report/whatif/whatif.h"

struct question {
    struct flag_changes changes;
    const char *swept; /* NULL for none */
    bool as_json;
    struct terminal terminal;
    struct json_stream stream;
};

/* The name in struct jvm_flag of a flag as people type it: "-Xmn", "Xmn", "-XX:NewRatio=3" or "-XX:+UseG1GC". The
 * caller frees it. */
static char *flag_name_of(const char *typed)
{
    struct span name = span_of(typed);
    span_take(&name, "-");
    span_take(&name, "XX:");
    if (!span_take(&name, "+"))
        span_take(&name, "-");
    name.len = strcspn(name.ptr, "=");
    for (size_t i = 0; i < flag_table_count(); i++) {
        const struct flag_info *flag = flag_table_at(i);
        if (flag->prefix != NULL && span_starts_with(name, flag->prefix + 1))
            return alloc_string(flag->name);
    }
    return text_printable(name);
}

static bool parse_sweep(const char *typed, const char **swept, struct error *err)
{
    static const char *const names[] = { "MaxHeapSize",           "MetaspaceSize",
                                         "MaxMetaspaceSize",      "CompressedClassSpaceSize",
                                         "MinMetaspaceFreeRatio", "MaxMetaspaceFreeRatio" };
    if (typed == NULL)
        return true;
    char *name = flag_name_of(typed);
    struct suggestion suggestion = { .typed = span_of(name) };
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        suggestion_offer(&suggestion, names[i]);
        *swept = strcmp(name, names[i]) == 0 ? names[i] : *swept;
    }
    if (*swept == NULL && suggestion_is_close(&suggestion))
        error_format(err, "--sweep does not take '%s'; did you mean %s?", typed, suggestion.nearest);
    else if (*swept == NULL)
        error_format(err,
                     "--sweep takes Xmx, MetaspaceSize, MaxMetaspaceSize, CompressedClassSpaceSize, "
                     "MinMetaspaceFreeRatio or MaxMetaspaceFreeRatio, not '%s'",
                     typed);
    free(name);
    return *swept != NULL;
}

static bool parse_removals(const struct invocation *invocation, string_list *removed, struct error *err)
{
    string_list typed = invocation_values(invocation, "without");
    array_each (word, &typed)
        *array_push(removed) = flag_name_of(*word);
    string_list_free(&typed);
    array_each (name, removed) {
        struct suggestion suggestion = { .typed = span_of(*name) };
        if (whatif_models(*name) || flag_table_find(suggestion.typed) != NULL)
            continue;
        for (size_t i = 0; i < flag_table_count(); i++)
            suggestion_offer(&suggestion, flag_table_at(i)->name);
        if (suggestion_is_close(&suggestion))
            return error_set(err, "--without does not know '%s'; did you mean %s?", *name, suggestion.nearest);
        return error_set(err, "--without does not know '%s'; name a flag, as in --without Xmn", *name);
    }
    return true;
}

/* A word may hold several flags, as when the line that `analyze` recommends is pasted in quotes. */
static bool parse_changes(const string_list *words, struct jvm_flags *changes, struct error *err)
{
    array_each (word, words) {
        for (struct span rest = span_of(*word), flag; (flag = span_take_word(&rest)).len > 0;) {
            struct jvm_flags one = { 0 };
            bool parsed = jvm_flags_parse(&one, flag, FLAG_FROM_USER, err), is_flag = one.list.count > 0;
            jvm_flags_merge(changes, &one);
            jvm_flags_free(&one);
            if (!parsed)
                return false;
            if (!is_flag)
                return error_set(err, "'%.*s' is no JVM flag; write one as -XX:MetaspaceSize=256m or -Xmn2g",
                                 SPAN_ARGS(flag));
        }
    }
    return true;
}

static bool check_changes(const struct question *question, struct error *err)
{
    array_each (flag, &question->changes.set.list) {
        const struct flag_info *info = flag_table_find(span_of(flag->name));
        bool as_switch = info != NULL && info->type != FLAG_SWITCH && strncmp(flag->written, "-XX:", 4) == 0 &&
                         strchr(flag->written, '=') == NULL;
        if (whatif_models(flag->name) && (as_switch || !(flag->value >= 0)))
            return error_set(err, "%s needs a number as its value", flag->written);
    }
    if (question->swept == NULL && question->changes.set.list.count + question->changes.removed.count == 0)
        return error_set(err, "name the flags to try after --, as in: gcwhy whatif gc.log -- -Xmx2g");
    return true;
}

static bool visit(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    struct question *question = context;
    struct whatif whatif;
    struct sweep sweep = { 0 }, *shown = question->swept != NULL ? &sweep : NULL;
    whatif_run(analysis->simulator, &question->changes, &whatif);
    if (shown != NULL)
        whatif_sweep(&whatif, question->swept, &sweep);
    if (question->as_json) {
        report_json_open_run(&question->stream, analysis, (struct amount){ 0 });
        report_whatif_json(&question->stream, analysis, &whatif, shown);
        json_stream_close(&question->stream);
    } else {
        report_whatif_text(&question->terminal, analysis, &whatif, shown);
    }
    array_free(&sweep.points);
    whatif_free(&whatif);
    return true;
}

static bool answer(struct invocation *invocation, struct question *question, struct error *err)
{
    if (question->as_json)
        question->stream = report_json_begin(invocation->out);
    else
        invocation->options.depth = ANALYSIS_WITH_SIMULATOR;
    bool done = invocation_analyze(invocation, &invocation->operands, visit, question, err);
    if (question->as_json)
        (done ? json_stream_finish : json_stream_abandon)(&question->stream);
    return done;
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    struct question question = { .as_json = strcmp(invocation->format, "json") == 0,
                                 .terminal = terminal_open(invocation->out, invocation->colour) };
    bool done = parse_sweep(invocation_value(invocation, "sweep"), &question.swept, err) &&
                parse_changes(&invocation->trailing, &question.changes.set, err) &&
                parse_removals(invocation, &question.changes.removed, err) && check_changes(&question, err) &&
                answer(invocation, &question, err);
    jvm_flags_free(&question.changes.set);
    string_list_free(&question.changes.removed);
    return done ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command whatif_command = {
    .name = "whatif",
    .operands = "INPUT... -- FLAG...",
    .summary = "predict the same run under other JVM flags",
    .description = "The flags after -- are laid over those that the JVM had. Modelled are -Xmx, -Xms, the RAM\n"
                   "percentages, -Xmn, NewRatio, SurvivorRatio, MaxTenuringThreshold, MaxGCPauseMillis,\n"
                   "InitiatingHeapOccupancyPercent, G1ReservePercent, the choice of collector, and metaspace's sizes\n"
                   "and free ratios. Any other flag is named as not modelled.",
    .example = "gcwhy whatif gc.log -- -Xms2g -Xmx2g\n"
               "gcwhy whatif gc.log --without Xmn\n"
               "gcwhy whatif gc.log --sweep Xmx\n"
               "gcwhy whatif gc.log -- -XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m",
    .formats = (const char *const[]){ "text", "json", NULL },
    .options =
        (const struct option_spec[]){
            { .name = "sweep", .argument = "FLAG", .help = "try a series of values of Xmx, or of a metaspace flag" },
            { .name = "without",
              .argument = "FLAG",
              .repeatable = true,
              .help = "take this flag away, as in --without Xmn" },
            { 0 },
        },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .takes_jvm_flags = true,
    .run = run,
};

#include "base/suggest.h"
#include "cli/command.h"
#include "report/json/json.h"
#include "report/whatif/whatif.h"

struct question {
    struct jvm_flags changes;
    enum metaspace_flag swept; /* METASPACE_FLAG_COUNT for none */
    bool as_json;
    struct terminal terminal;
    struct json_stream stream;
};

/* The flags that a sweep takes come first in enum metaspace_flag. */
static const enum metaspace_flag last_swept = METASPACE_MAX_FREE_RATIO;

static const char *nearest_metaspace_flag(const char *typed)
{
    struct suggestion suggestion = { .typed = span_of(typed) };
    for (enum metaspace_flag flag = 0; flag <= last_swept; flag++)
        suggestion_offer(&suggestion, metaspace_flag_name(flag));
    return suggestion_is_close(&suggestion) ? suggestion.nearest : NULL;
}

static bool parse_sweep(const char *typed, enum metaspace_flag *flag, struct error *err)
{
    *flag = METASPACE_FLAG_COUNT;
    if (typed == NULL)
        return true;
    struct span name = span_of(typed);
    span_take(&name, "-XX:");
    *flag = metaspace_flag_named(name.ptr);
    if (*flag <= last_swept)
        return true;
    if (nearest_metaspace_flag(name.ptr) != NULL)
        return error_set(err, "--sweep does not take '%s'; did you mean %s?", typed, nearest_metaspace_flag(name.ptr));
    return error_set(err,
                     "--sweep takes MetaspaceSize, MaxMetaspaceSize, CompressedClassSpaceSize, "
                     "MinMetaspaceFreeRatio or MaxMetaspaceFreeRatio, not '%s'",
                     typed);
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
    array_each (flag, &question->changes.list) {
        bool as_switch = metaspace_whatif_models(flag->name) && strchr(flag->written, '=') == NULL;
        if (as_switch || (whatif_models(flag->name) && !(flag->value >= 0)))
            return error_set(err, "%s needs a number as its value", flag->written);
    }
    if (question->swept == METASPACE_FLAG_COUNT && question->changes.list.count == 0)
        return error_set(err, "name the flags to try after --, as in: gcwhy whatif gc.log -- -XX:MetaspaceSize=256m");
    return true;
}

static bool visit(struct analysis *analysis, void *context, struct error *err)
{
    (void)err;
    struct question *question = context;
    struct whatif whatif;
    struct sweep sweep = { 0 }, *shown = question->swept != METASPACE_FLAG_COUNT ? &sweep : NULL;
    whatif_run(&analysis->replay, &question->changes, &whatif);
    if (shown != NULL)
        whatif_sweep(&analysis->replay, &question->changes, question->swept, &sweep);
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
                parse_changes(&invocation->trailing, &question.changes, err) && check_changes(&question, err) &&
                answer(invocation, &question, err);
    jvm_flags_free(&question.changes);
    return done ? EXIT_DONE : EXIT_UNUSABLE;
}

const struct command whatif_command = {
    .name = "whatif",
    .operands = "INPUT... -- FLAG...",
    .summary = "predict the same run under other JVM flags",
    .description = "Modelled on every collector: MetaspaceSize, MaxMetaspaceSize, CompressedClassSpaceSize,\n"
                   "MinMetaspaceFreeRatio and MaxMetaspaceFreeRatio. On Serial and Parallel also: -Xmn, NewRatio,\n"
                   "SurvivorRatio, -Xms and -Xmx. Any other flag is named as not modelled.",
    .example = "gcwhy whatif gc.log -- -XX:MetaspaceSize=256m -XX:MaxMetaspaceSize=256m\n"
               "gcwhy whatif gc.log --sweep MetaspaceSize\n"
               "gcwhy whatif gc.log -- -Xmn2g",
    .formats = (const char *const[]){ "text", "json", NULL },
    .options =
        (const struct option_spec[]){
            { .name = "sweep", .argument = "FLAG", .help = "count the metadata GCs across values of a metaspace flag" },
            { 0 },
        },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .takes_jvm_flags = true,
    .run = run,
};

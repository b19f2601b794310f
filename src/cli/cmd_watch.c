/* gcwhy watch: news as it happens, and the usual report at the end. */
#include <signal.h>

#include "base/clock.h"
#include "cli/output.h"
#include "cli/sides.h"
#include "report/gate/check.h"
#include "report/json/json.h"
#include "report/prometheus/prometheus.h"
#include "report/text/report.h"
#include "report/watch/news.h"
#include "report/words/words.h"
#include "watch/watch.h"

/* The file is also written while nothing happens, so that its age shows whether the watch is alive. */
#define SHORTEST_EXPORT_WAIT_NS NS_PER_S
#define LONGEST_EXPORT_WAIT_NS (15 * NS_PER_S)

enum { REPORTED_IN_FULL = 3 };

struct watching {
    struct invocation *invocation;
    struct watch *watch;
    struct news_page page;
    bool as_text, as_json;

    struct policy policy;
    bool has_failed;
    struct error undecided; /* why the latest analysis could not be judged */

    const char *export_path;
    int64_t exported_ns;
    bool export_is_stale, export_has_failed;
};

static volatile sig_atomic_t is_stopped;

static void stop(int number)
{
    (void)number;
    is_stopped = 1;
}

/* A second signal ends the program at once. */
static void stop_on_signals(void)
{
    struct sigaction action = { .sa_handler = stop, .sa_flags = (int)(SA_RESETHAND | SA_RESTART) };
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
}

static void print_news(const struct news *news, void *context)
{
    struct watching *watching = context;
    if (watching->as_json)
        report_news_json(watching->invocation->out, news);
    else if (watching->as_text)
        report_news_text(&watching->page, news);
}

static void print_note(const char *sentence, void *context)
{
    (void)context;
    cli_tell("%s", sentence);
}

static void tell_of_check(struct watching *watching, const char *name, const struct check *check)
{
    char *outcome = check_outcome_words(check);
    if (check->result == CHECK_FAILED) {
        fflush(watching->invocation->out);
        cli_tell("%s: '%s' failed: %s", name, check->name, outcome);
        watching->has_failed = true;
    } else {
        error_format(&watching->undecided, "%s: '%s' cannot be evaluated: %s", name, check->name, outcome);
    }
    free(outcome);
}

static void judge(const struct analysis *analysis, void *context)
{
    struct watching *watching = context;
    watching->export_is_stale = true;
    if (watching->has_failed || (watching->policy.budgets.count == 0 && !watching->policy.has_fail_on))
        return;
    struct profile profile;
    struct gate gate = { .policy = &watching->policy };
    char *name = words_run_name(analysis->run);
    profile_init(&profile, name);
    profile_take_deaths(&profile, analysis);
    profile_take_figures(&profile, analysis);
    gate_add_run(&gate, &profile);
    watching->undecided.message[0] = '\0';
    array_each (subject, &gate.subjects) {
        array_each (check, &subject->checks) {
            if (check->result == CHECK_FAILED || (check->result == CHECK_UNKNOWN && check->kind == CHECK_OF_BUDGET))
                tell_of_check(watching, name, check);
        }
    }
    gate_free(&gate);
    profile_free(&profile);
    free(name);
}

static void write_exposition(const struct watch *watch, FILE *out)
{
    struct exposition *exposition = exposition_new();
    analysis_list analyses = watch_analyses(watch, true);
    array_each (analysis, &analyses)
        exposition_add(exposition, *analysis);
    exposition_write(exposition, out);
    exposition_free(exposition);
    array_free(&analyses);
}

/* A disk that is full for a while is no reason to stop watching, so only the first write must succeed. */
static bool export(struct watching *watching, bool at_once, struct error *err)
{
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    int64_t wait_ns = watching->export_is_stale ? SHORTEST_EXPORT_WAIT_NS : LONGEST_EXPORT_WAIT_NS;
    if (watching->export_path == NULL || (!at_once && now_ns - watching->exported_ns < wait_ns))
        return true;
    bool is_first = watching->exported_ns == 0;
    struct output output;
    struct error why = { "" };
    if (is_first ? output_open(&output, watching->export_path, watching->invocation, &why)
                 : output_open_again(&output, watching->export_path, &why)) {
        write_exposition(watching->watch, output.file);
        output_commit(&output, 1, &why);
    }
    bool has_failed = why.message[0] != '\0';
    if (has_failed && !is_first && !watching->export_has_failed)
        cli_tell("%s", why.message);
    watching->export_has_failed = has_failed;
    watching->export_is_stale = false;
    watching->exported_ns = now_ns;
    return !has_failed || !is_first || error_set(err, "--prometheus: %s", why.message);
}

static void report_as_json(const analysis_list *analyses, FILE *out)
{
    struct json_stream stream = { .out = out, .is_one_line = true };
    json_stream_open_object(&stream, NULL);
    json_stream_put(&stream, "type", json_string("report"));
    json_stream_put(&stream, "schema", json_integer(REPORT_JSON_SCHEMA));
    json_stream_open_array(&stream, "runs");
    array_each (analysis, analyses) {
        report_json_open_run(&stream, *analysis, (struct amount){ 0 });
        json_stream_close(&stream);
    }
    json_stream_finish(&stream);
}

static void report_as_text(const analysis_list *analyses, struct terminal *terminal)
{
    struct fleet fleet = { .report_count = REPORTED_IN_FULL };
    terminal_gap(terminal);
    terminal->has_written = false;
    array_each (analysis, analyses) {
        struct text *report = fleet_add(&fleet, *analysis, words_run_name((*analysis)->run));
        if (report != NULL)
            text_report_keep(terminal, *analysis, report);
    }
    fleet_rank(&fleet);
    text_report_fleet(terminal, &fleet, 0);
    fleet_free(&fleet);
}

static bool report(struct watching *watching, struct error *err)
{
    analysis_list analyses = watch_analyses(watching->watch, false);
    bool has_runs = analyses.count > 0;
    if (watching->as_json)
        report_as_json(&analyses, watching->invocation->out);
    else if (!watching->as_text)
        write_exposition(watching->watch, watching->invocation->out);
    else if (has_runs)
        report_as_text(&analyses, &watching->page.terminal);
    array_free(&analyses);
    if (!has_runs && is_stopped)
        cli_tell("there is no JVM to report on");
    return has_runs || is_stopped || watching->invocation->options.load.pid == PID_ALL ||
           error_set(err, "%s: no HotSpot GC log or jstat output came", watching->invocation->operands.items[0]);
}

static bool follow(struct watching *watching, struct error *err)
{
    FILE *out = watching->invocation->out;
    int64_t for_ns = watching->invocation->options.load.sampling_ns, begun_ns = clock_ns(CLOCK_MONOTONIC);
    bool ok;
    while ((ok = watch_step(watching->watch, err) && export(watching, false, err)) && fflush(out) == 0 && !is_stopped &&
           !watching->has_failed && !watch_is_over(watching->watch) &&
           (for_ns < 0 || clock_ns(CLOCK_MONOTONIC) - begun_ns < for_ns))
        watch_wait(watching->watch);
    return ok && watch_finish(watching->watch, !watching->has_failed, err) && export(watching, true, err);
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    struct watching watching = {
        .invocation = invocation,
        .page = { terminal_open(invocation->out, invocation->colour),
                  invocation->operands.count > 1 || invocation->options.load.pid == PID_ALL, 0 },
        .as_text = strcmp(invocation->format, "text") == 0,
        .as_json = strcmp(invocation->format, "json") == 0,
        .export_path = invocation_value(invocation, "prometheus"),
    };
    struct watch_options options = { .analysis = &invocation->options,
                                     .outlasts_jvms = invocation_value(invocation, "forever") != NULL,
                                     .read_news = print_news,
                                     .read_analysis = judge,
                                     .read_note = print_note,
                                     .context = &watching };
    bool ok = invocation->options.load.jstat_path == NULL ||
              error_set(err, "--jstat needs a dump that is finished, so it does not go with watch");
    ok = ok && (!options.outlasts_jvms || invocation->options.load.pid <= 0 ||
                error_set(err, "--forever follows a log through restarts; for the JVMs of a machine, use --pid all"));
    ok = ok && policy_options_read(invocation, &watching.policy, err);
    stop_on_signals();
    ok = ok && (watching.watch = watch_open(&invocation->operands, &options, err)) != NULL && follow(&watching, err) &&
         report(&watching, err);
    if (ok && !watching.has_failed && watching.undecided.message[0] != '\0') {
        cli_tell("%s", watching.undecided.message);
        ok = false;
    }
    watch_free(watching.watch);
    policy_free(&watching.policy);
    return !ok ? EXIT_UNUSABLE : watching.has_failed ? EXIT_GATE_FAILED : EXIT_DONE;
}

const struct command watch_command = {
    .name = "watch",
    .operands = "INPUT...",
    .summary = "follow a log, a pipe or a running JVM, and say what happens as it happens",
    .description =
        "It prints a line for each Full GC with its reason, and for each finding as it appears, worsens or clears.\n"
        "A log is followed through rotation, truncation and restarts. When the JVM exits, or on Ctrl-C, it prints\n"
        "the usual report. The exit status is 1 if --fail-if or --fail-on ended it.",
    .example = "gcwhy watch gc.log\n"
               "gcwhy watch --pid 4711 --fail-on critical\n"
               "kubectl logs -f shop-1 | gcwhy watch - --format json\n"
               "gcwhy watch --pid all --prometheus /var/lib/prometheus/node-exporter/gcwhy.prom",
    .formats = (const char *const[]){ "text", "json", "prometheus", NULL },
    .options =
        (const struct option_spec[]){
            { .name = "fail-if",
              .argument = "EXPR",
              .repeatable = true,
              .help = "end as soon as this is true, such as 'full_gc_count > 0'" },
            { .name = "fail-on",
              .argument = "SEVERITY",
              .help = "end on a finding this severe or worse: info, warning or critical" },
            { .name = "prometheus",
              .argument = "FILE",
              .help = "keep FILE current, for node_exporter's textfile collector" },
            { .name = "forever", .help = "when a log's JVM exits, wait for the next however long it takes" },
            { 0 },
        },
    .groups = OPTIONS_INPUT | OPTIONS_RULES | OPTIONS_MEMORY,
    .run = run,
};

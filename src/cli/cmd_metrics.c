/* gcwhy metrics: the names that rules, gates, JSON and CSV share. */
#include <jansson.h>

#include "cli/command.h"

enum { NAME_COLUMNS = 40 };

static bool begins_topic(size_t index)
{
    return index == 0 || strcmp(metric_at(index)->topic, metric_at(index - 1)->topic) != 0;
}

static void print_text(FILE *out)
{
    for (size_t i = 0; i < metric_count(); i++) {
        const struct metric *metric = metric_at(i);
        if (begins_topic(i))
            fprintf(out, "%s%s\n", i > 0 ? "\n" : "", metric->topic);
        fprintf(out, "  %-*s %s\n", NAME_COLUMNS, metric->name, metric->help);
    }
}

static void print_markdown(FILE *out)
{
    fputs("# Metrics\n\n"
          "The names that JSON, CSV, rules and `gcwhy check` share. Each is measured over one run of one JVM, between\n"
          "`--from` and `--to`. A metric that the input cannot supply is unknown (`null`), and an estimate has "
          "`bounds`.\n"
          "[The model](model.md) gives the methods. This page is the output of `gcwhy metrics --format markdown`.\n",
          out);
    for (size_t i = 0; i < metric_count(); i++) {
        const struct metric *metric = metric_at(i);
        if (begins_topic(i))
            fprintf(out, "\n## %s\n\n| Name | Unit | Meaning | Needs |\n|---|---|---|---|\n", metric->topic);
        fprintf(out, "| `%s` | %s | %s | ", metric->name, metric_unit_id(metric->unit), metric->help);
        for (const char *c = metric->needs; c != NULL && *c != '\0'; c++)
            fprintf(out, "%s%c", *c == '*' ? "\\" : "", *c);
        fputs(" |\n", out);
    }
}

static void print_json(FILE *out)
{
    json_t *list = alloc_checked(json_array());
    for (size_t i = 0; i < metric_count(); i++) {
        const struct metric *metric = metric_at(i);
        json_array_append_new(list, alloc_checked(json_pack("{ss ss ss ss ss?}", "name", metric->name, "unit",
                                                            metric_unit_id(metric->unit), "topic", metric->topic,
                                                            "help", metric->help, "needs", metric->needs)));
    }
    json_t *root = alloc_checked(json_pack("{si so}", "schema", 1, "metrics", list));
    json_dumpf(root, out, JSON_INDENT(2));
    fputc('\n', out);
    json_decref(root);
}

static enum exit_status run(struct invocation *invocation, struct error *err)
{
    if (invocation->operands.count > 0) {
        error_format(err, "metrics lists names and takes no input; for a log's values use: gcwhy --format json INPUT");
        return EXIT_UNUSABLE;
    }
    if (strcmp(invocation->format, "json") == 0)
        print_json(invocation->out);
    else if (strcmp(invocation->format, "markdown") == 0)
        print_markdown(invocation->out);
    else
        print_text(invocation->out);
    return EXIT_DONE;
}

const struct command metrics_command = {
    .name = "metrics",
    .operands = "",
    .summary = "list the metrics that gates, rules, JSON and CSV use",
    .description = "Lists each metric with its unit and meaning. Gates, rules, JSON and CSV use these names.",
    .example = "gcwhy metrics | grep pause",
    .formats = (const char *const[]){ "text", "json", "markdown", NULL },
    .run = run,
};

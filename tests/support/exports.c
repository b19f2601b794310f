#include "support/exports.h"

#include "base/number.h"
#include "input/blocks.h"

const struct export_form export_forms[] = {
    { "bare", .line = "$M\n" },

    { "Kibana CSV", .line = "\"$K\",$P,$Q\r\n", "\"@timestamp\",\"kubernetes.pod.name\",message\r\n" },
    { "Splunk CSV", .line = "$Q,\"$T\",$P,\"/var/log/gc.log\"\n", "\"_raw\",\"_time\",host,source\n" },
    { "CloudWatch CSV", .line = "$E,$Q,$P\n", "timestamp,message,logStreamName\n" },
    { "Datadog CSV", .line = "$T,\"\"\"$P\"\"\",java,$Q\n", "Date,Host,Service,Content\n" },
    { "spreadsheet", .line = "$T;$Q;$P\r\n", "\xef\xbb\xbfsep=;\r\nTime;Message;Pod Name\r\n" },
    { "TSV", .line = "$T\t$P\t$Q\n", "time\tcontainer\tlog\n" },
    { "one column", .line = "$Q\n", "message\n" },

    { "OpenSearch reply",
      .line = "{\"_id\":\"$L\",\"_source\":{\"@timestamp\":\"$T\",\"message\":\"$J\",\"host\":{\"name\":\"$P\"}},"
              "\"sort\":[$E]}",
      "{\"took\":3,\"hits\":{\"total\":{\"value\":9},\"hits\":[", ",", "]}}" },
    { "Elasticsearch fields",
      .line = "\n  {\n   \"fields\" : {\n    \"message\" : [\n     \"$J\"\n    ],\n    \"@timestamp\" : [ \"$T\" ]\n   "
              "}\n  }",
      "{\n \"hits\" : { \"hits\" : [", ",", "\n ] }\n}\n" },
    { "Splunk JSON", .line = "{\"preview\":false,\"result\":{\"_raw\":\"$J\",\"_time\":\"$T\",\"host\":\"$P\"}}\n" },
    { "CloudWatch events",
      .line = "\n  {\n   \"logStreamName\": \"$P\",\n   \"timestamp\": $E,\n   \"message\": \"$J\"\n  }",
      "{\n \"events\": [", ",", "\n ]\n}\n" },
    { "CloudWatch Insights",
      .line = "[{\"field\":\"@timestamp\",\"value\":\"$T\"},{\"field\":\"@message\",\"value\":\"$J\"},{\"field\":\"@"
              "logStream\",\"value\":\"$P\"}]",
      "{\"results\":[", ",", "],\"status\":\"Complete\"}\n" },
    { "Loki", .line = "{\"stream\":{\"pod\":\"$P\"},\"values\":[[\"$N\",\"$J\"]]}",
      "{\"status\":\"success\",\"data\":{\"result\":[", ",", "]}}" },
    { "Datadog JSON",
      .line = "{\"id\":\"$L\",\"attributes\":{\"host\":\"$P\",\"message\":\"$J\",\"tags\":[\"env:prod\"],\"timestamp\":"
              "\"$T\"}}",
      "{\"data\":[", ",", "]}" },
    { "GCP",
      .line = "\n  {\n    \"resource\": {\n      \"labels\": { \"pod_name\": \"$P\" }\n    },\n    \"textPayload\": "
              "\"$J\",\n    \"timestamp\": \"$T\"\n  }",
      "[", ",", "\n]\n" },
    { "jq", .line = "{\n  \"MESSAGE\": \"$J\",\n  \"__REALTIME_TIMESTAMP\": \"$E000\",\n  \"_HOSTNAME\": \"$P\"\n}\n" },
    { "fenced JSON", .line = "{\"message\":\"$J\"}", "```json\n{\"hits\":[", ",", "]}\n```\n" },
    { "jq strings", .line = "\"$J\"\n" },
    { "Docker in a store", .line = "$T,\"{\"\"log\"\":\"\"$J\"\"}\"\n", "@timestamp,@message\n" },

    { "Maven", .line = "[INFO] $M\n" },
    { "Ant", .line = "     [java] $M\n" },
    { "service wrapper", .line = "INFO   | jvm 1    | 2027/01/02 16:25:24 | $M\n" },
    { "Jenkins", .line = "[2027-01-02T16:25:24.679Z] $M\n" },
    { "Jenkins clock", .line = "16:25:24  $M\n" },
    { "GitLab", .line = "$T 01O \033[0K$M\033[0;m\n" },
    { "logger", .line = "$T  INFO 1 --- [stdout-pump] c.e.Launcher : $M\n" },
    { "cat -n", .line = "    $L\t$M\n" },
    { "grep -Hn", .line = "logs/$P/gc.log:$L:$M\n" },
    { "grep in colour", .line = "\033[35m\033[K$P.log\033[m\033[K\033[36m\033[K:\033[m\033[K$M\n" },
    { "stern", .line = "\033[32m$P\033[0m \033[36mapp\033[0m $M\n" },
    { "aws logs tail", .line = "$T ecs/app/$P $M\n" },
    { "Heroku", .line = "$T app[$P]: $M\n" },
    { "tail", .line = "\n==> $P/gc.log <==\n$M\n" },
    { "YARN", .line = "$M\n",
      "Container: container_e01_1_0001_01_000002 on host_8041\nLogAggregationType: "
      "AGGREGATED\n=====\nLogType:stdout\nLogContents:\n",
      NULL, "\nEnd of LogType:stdout\n" },
    { "RFC 5424", .line = "<14>1 $T $P java 812 - [timeQuality tzKnown=\"1\"][origin ip=\"10.0.0.1\"] $M\n" },
    { "journalctl short-full", .line = "Sat 2027-01-02 16:25:24 UTC $P java[812]: $M\n" },
    { "journalctl short-monotonic", .line = "[  $L.123456] $P java[812]: $M\n" },
    { "journalctl verbose", .line = "Sat 2027-01-02 16:25:24.679123 UTC [s=1;i=$L]\n    PRIORITY=6\n    MESSAGE=$M\n" },
    { "Markdown", .line = "> **$M**\n" },
    { .name = NULL },
};

/* "[1.234s]", "1.234: ", a date in place of either, or a jstat row's first cell. */
static bool take_time(struct span text, int64_t *ms)
{
    struct date date;
    bool is_row = span_find(text, "    ") != NULL && span_find(text, ":") == NULL;
    text = is_row ? span_trim(text) : text;
    span_take(&text, "[");
    if (!date_take(&text, &date))
        return number_take_scaled(&text, 3, ms) &&
               (is_row || span_starts_with(text, "s") || span_starts_with(text, ": "));
    *ms = date.epoch_ms;
    return true;
}

stored_lines stored_lines_of(struct span log, const char *pod)
{
    static const int64_t launch_ms = INT64_C(1798907124000);
    stored_lines lines = { 0 };
    bool has_times = !span_starts_with(span_trim(log), "S0");
    for (int64_t epoch_ms = launch_ms, ms; log.len > 0;) {
        struct span text = blocks_take_line(&log);
        if (has_times && take_time(text, &ms)) {
            ms += ms < launch_ms / 2 ? launch_ms : 0;
            epoch_ms = ms > epoch_ms ? ms : epoch_ms;
        }
        *array_push(&lines) = (struct stored_line){ text, epoch_ms, pod };
    }
    return lines;
}

bool export_form_has(const struct export_form *form, const char *variables)
{
    for (const char *at = form->line; (at = strchr(at, '$')) != NULL;) {
        if (strchr(variables, *++at) != NULL)
            return true;
    }
    return false;
}

static void add_escaped(struct text *out, struct span text, bool for_json)
{
    for (const char *at = text.ptr; at < span_end(text); at++) {
        if (for_json && (*at == '"' || *at == '\\' || *at == '>' || *at == '\t'))
            text_addf(out, "\\u%04x", *at);
        else
            text_add(out, *at == '"' ? span_of("\"\"") : (struct span){ at, 1 });
    }
}

static void add_variable(struct text *out, char variable, const struct stored_line *line, size_t number)
{
    struct label date = date_label((struct date){ line->epoch_ms, 0 });
    text_add(out, span_of(variable == 'Q' ? "\"" : ""));
    if (variable == 'Q' || variable == 'J')
        add_escaped(out, line->text, variable == 'J');
    else if (variable == 'K')
        text_addf(out, "Jan %.2s, %.4s @ %.12s", date.text + 8, date.text, date.text + 11);
    else if (variable == 'E' || variable == 'N' || variable == 'L')
        text_addf(out, "%lld%s", variable == 'L' ? (long long)number : (long long)line->epoch_ms,
                  variable == 'N' ? "000000" : "");
    else
        text_add(out, variable == 'M' ? line->text : span_of(variable == 'T' ? date.text : line->pod));
    text_add(out, span_of(variable == 'Q' ? "\"" : ""));
}

const char *export_file(const struct export_form *form, const stored_lines *lines)
{
    struct text out = { 0 };
    text_add(&out, span_of(form->opening != NULL ? form->opening : ""));
    for (size_t i = 0; i < lines->count; i++) {
        text_add(&out, span_of(i > 0 && form->between != NULL ? form->between : ""));
        struct span rest = span_of(form->line);
        for (const char *at; (at = span_find(rest, "$")) != NULL; rest = span_between(at + 2, span_end(rest))) {
            text_add(&out, span_between(rest.ptr, at));
            add_variable(&out, at[1], &lines->items[i], i + 1);
        }
        text_add(&out, rest);
    }
    text_add(&out, span_of(form->closing != NULL ? form->closing : ""));
    const char *path = scratch_file("export", text_span(&out));
    text_free(&out);
    return path;
}

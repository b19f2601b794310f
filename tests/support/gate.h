/* Running `gcwhy check` in tests. */
#ifndef GCWHY_TESTS_GATE_H
#define GCWHY_TESTS_GATE_H

#include "support/support.h"

/* The status must be the same in every format. */
static inline struct outcome expect_status(int status, const char *arguments)
{
    static const char *const formats[] = { "text", "json", "junit", "markdown", "github" };
    struct outcome outcome = { 0 };
    for (size_t i = COUNT_OF(formats); i-- > 0;) {
        outcome = shell("gcwhy check %s --format %s", arguments, formats[i]);
        if (outcome.status != status)
            fail_msg("check %s in %s: status %d, not %d\n%s%s", arguments, formats[i], outcome.status, status,
                     outcome.out, outcome.err);
    }
    return outcome;
}

static inline json_t *check_named(const char *arguments, const char *name)
{
    json_t *runs = json_at(shell_json("gcwhy check %s --format json; test $? -le 1", arguments), "runs");
    json_t *checks = json_at(json_array_get(runs, json_array_size(runs) - 1), "checks");
    for (size_t i = 0; i < json_array_size(checks); i++) {
        if (strcmp(json_string_value(json_at(json_array_get(checks, i), "name")), name) == 0)
            return json_array_get(checks, i);
    }
    fail_msg("no check is named %s", name);
    return NULL;
}

static inline const char *result_of(const char *arguments, const char *name)
{
    return json_string_value(json_at(check_named(arguments, name), "result"));
}

/* Writes a saved run with these metrics, which override the three given here. Anything else is unknown. */
static inline void save_run_of(const char *collector, const char *name, const char *metrics)
{
    scratch_file(name, span_of(formatted("{\"schema\": 1, \"runs\": [{\"jvm\": {\"collector\": \"%s\"}, \"metrics\": "
                                         "{\"exited\": true, \"pause_count\": 50, \"pause_total_ms\": 100, %s}}]}",
                                         collector, metrics)));
}

static inline void save_run(const char *name, const char *metrics)
{
    save_run_of("parallel", name, metrics);
}

#endif

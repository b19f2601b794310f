/* Reading `gcwhy analyze --format json` back. Users keep these files, so this reads every schema there has been:
 * members that it does not know are skipped, and metrics that a file lacks are unknown. */
#include <jansson.h>

#include "base/text.h"
#include "gate/profile.h"

enum { NEWEST_SCHEMA = 1, MOST_BYTES = 256 << 20 };

bool profiles_are_saved(struct span start)
{
    /* Only ASCII's visible characters count, which passes over blanks, byte-order marks and the zeros of UTF-16. */
    char visible[16];
    size_t len = 0;
    for (size_t i = 0; i < start.len && len < sizeof visible; i++) {
        if (start.ptr[i] > ' ' && start.ptr[i] <= '~')
            visible[len++] = start.ptr[i];
    }
    struct span text = { visible, len };
    /* Any of its members may come first, once another tool has written it out again. Container logs have others. */
    return span_starts_with(text, "{\"schema\":") || span_starts_with(text, "{\"runs\":") ||
           span_starts_with(text, "{\"failures\":");
}

static const char *text_at(struct profile *profile, const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text != NULL ? arena_adopt(&profile->arena, text_printable(span_of(text))) : NULL;
}

static double number_or(const json_t *value, double otherwise)
{
    return json_is_boolean(value) ? json_is_true(value) : json_is_number(value) ? json_number_value(value) : otherwise;
}

static int version_at(const json_t *jvm, const char *key)
{
    double version = number_or(json_object_get(jvm, "version"), number_or(json_object_get(jvm, key), 0));
    return version >= 1 && version < 1000 ? (int)version : 0;
}

static bool read_metrics(struct profile *profile, const json_t *run, struct error *err)
{
    const json_t *metrics = json_object_get(run, "metrics");
    if (json_object_size(metrics) == 0)
        return error_set(err, "a run has no \"metrics\"; a baseline is what `gcwhy analyze --format json` prints");
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        const char *name = metric_at(i)->name;
        const json_t *value = json_object_get(metrics, name);
        const json_t *bounds = json_object_get(json_object_get(run, "bounds"), name);
        double number = number_or(value, NAN);
        if (metric_at(i)->unit == UNIT_TEXT)
            profile->metrics[i].text = text_at(profile, metrics, name);
        else if (value != NULL && !json_is_null(value) && isnan(number))
            return error_set(err, "the metric %s is not a number", name);
        else if (bounds == NULL || isnan(number))
            profile->metrics[i] = estimate_exact(number);
        else
            profile->metrics[i] = estimate_of(number, number_or(json_object_get(bounds, "low"), 0),
                                              number_or(json_object_get(bounds, "high"), INFINITY));
    }
    return true;
}

static void read_findings(struct profile *profile, const json_t *findings)
{
    for (size_t i = 0; i < json_array_size(findings); i++) {
        const json_t *saved = json_array_get(findings, i);
        struct profile_finding finding = { .id = text_at(profile, saved, "id"),
                                           .title = text_at(profile, saved, "title"),
                                           .message = text_at(profile, saved, "message") };
        const char *severity = text_at(profile, saved, "severity");
        if (finding.id == NULL || finding.message == NULL || severity == NULL)
            continue;
        if (finding.title == NULL)
            finding.title = finding.id;
        severity_parse(span_of(severity), &finding.severity);
        *array_push(&profile->findings) = finding;
        if (finding_is_death(finding.id, finding.severity))
            *array_push(&profile->deaths) = finding;
        read_findings(profile, json_object_get(saved, "symptoms"));
    }
}

static bool read_run(struct profile *profile, const json_t *run, struct error *err)
{
    const json_t *jvm = json_object_get(run, "jvm"), *input = json_object_get(run, "input");
    const json_t *unevaluated = json_object_get(run, "not_evaluated");
    const char *collector = text_at(profile, jvm, "collector");
    profile->jvm_count = 1;
    profile->target = (struct jvm_target){ version_at(jvm, "min_version"), version_at(jvm, "max_version"),
                                           collector_from_id(span_of(collector != NULL ? collector : "")) };
    if (collector != NULL && profile->target.collector == COLLECTOR_UNKNOWN)
        return error_set(err, "unknown collector '%.80s'", collector);
    profile->generational = json_is_true(json_object_get(jvm, "generational"));
    if (json_is_true(json_object_get(input, "narrowed")))
        profile->skipped_s = number_or(json_object_get(input, "from_s"), 0);
    read_findings(profile, json_object_get(run, "findings"));
    for (size_t i = 0; i < json_array_size(unevaluated); i++) {
        const char *id = text_at(profile, json_array_get(unevaluated, i), "id");
        if (id != NULL)
            *array_push(&profile->unevaluated_ids) = id;
    }
    return read_metrics(profile, run, err);
}

static bool check_root(const json_t *root, struct error *err)
{
    const json_t *runs = json_object_get(root, "runs");
    double schema = number_or(json_object_get(root, "schema"), 0);
    if (schema > NEWEST_SCHEMA)
        return error_set(err, "schema %.0f needs a later gcwhy; this one reads up to %d", schema, NEWEST_SCHEMA);
    if (schema < 1 || json_array_size(runs) == 0)
        return error_set(err, "no \"schema\" or no \"runs\"; a baseline is what `gcwhy analyze --format json` prints");
    if (json_array_size(json_object_get(root, "failures")) > 0)
        return error_set(err, "it is incomplete: when it was saved, some of its input could not be read");
    return true;
}

bool profiles_read_saved(const char *path, const char *name, profile_visitor *visit, void *context, struct error *err)
{
    struct text text = { 0 };
    json_error_t problem;
    bool ok = text_read_file(&text, path, MOST_BYTES, err);
    json_t *root = ok ? json_loadb(text_string(&text), text.len, JSON_DECODE_INT_AS_REAL, &problem) : NULL;
    if (ok && root == NULL)
        ok = error_set(err, "%s:%d:%d: not valid JSON: %s", name, problem.line, problem.column, problem.text);
    ok = ok && (check_root(root, err) || error_prefix(err, "%s", name));
    const json_t *runs = json_object_get(root, "runs");
    for (size_t i = 0; ok && i < json_array_size(runs); i++) {
        struct profile profile;
        profile_init(&profile, name);
        ok = (read_run(&profile, json_array_get(runs, i), err) || error_prefix(err, "%s", name)) &&
             visit(&profile, context, err);
        profile_free(&profile);
    }
    json_decref(root);
    text_free(&text);
    return ok;
}

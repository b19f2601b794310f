#include "report/json/json.h"

#include "analysis/staircase.h"
#include "report/json/prediction.h"
#include "report/words/model.h"
#include "report/words/words.h"
#include "timeline/moment.h"

#define set json_object_set_new_nocheck

struct json_stream report_json_begin(FILE *out)
{
    struct json_stream stream = { .out = out };
    json_stream_open_object(&stream, NULL);
    json_stream_put(&stream, "schema", json_integer(REPORT_JSON_SCHEMA));
    json_stream_open_array(&stream, "runs");
    return stream;
}

static json_t *json_of_number(enum unit unit, double number)
{
    if (unit == UNIT_BOOL && !isnan(number))
        return json_boolean(number != 0);
    return unit_is_whole(unit) ? json_of_whole(number) : json_of_real(number);
}

json_t *json_of_metric(enum unit unit, const struct estimate *value)
{
    return unit == UNIT_TEXT ? json_of_text(value->text) : json_of_number(unit, value->value);
}

json_t *json_of_bounds(enum unit unit, const struct estimate *value)
{
    if (unit == UNIT_TEXT || !(value->low < value->high))
        return json_null();
    return json_pack("{so so}", "low", json_of_number(unit, value->low), "high", json_of_number(unit, value->high));
}

static json_t *json_of_size(struct amount kb)
{
    return json_of_whole(amount_bytes(kb));
}

static json_t *json_of_version(int version)
{
    return version != 0 ? json_integer(version) : json_null();
}

static json_t *json_of_date(struct date date)
{
    return date.epoch_ms != 0 ? json_string_nocheck(date_label(date).text) : json_null();
}

static json_t *json_of_phrases(const phrase_list *phrases)
{
    json_t *array = json_array();
    array_each (phrase, phrases)
        json_array_append_new(array, json_of_text(*phrase));
    return array;
}

json_t *json_of_sources(const struct run *run)
{
    json_t *sources = json_array();
    array_each (source, &run->sources)
        json_array_append_new(sources, json_of_text(source->name));
    return sources;
}

/* The options themselves stay out: a command line may hold secrets, and this document gets passed around. */
json_t *json_of_jvm(const struct run *run)
{
    const struct jvm_facts *jvm = &run->jvm;
    json_t *facts = json_object();
    set(facts, "version", json_of_version(jvm->version));
    set(facts, "min_version", json_of_version(jvm->min_version));
    set(facts, "max_version", json_of_version(jvm->max_version));
    set(facts, "release", json_of_text(jvm->release[0] != '\0' ? jvm->release : NULL));
    set(facts, "collector", json_of_text(collector_info(jvm->collector)->id));
    bool has_modes = jvm->collector == COLLECTOR_ZGC || jvm->collector == COLLECTOR_SHENANDOAH;
    set(facts, "generational", has_modes ? json_boolean(jvm->generational) : json_null());
    set(facts, "cpu_count", json_of_whole(amount_value(jvm->cpus)));
    set(facts, "memory_bytes", json_of_size(jvm->memory_kb));
    set(facts, "heap_initial_bytes", json_of_size(jvm->heap_initial_kb));
    set(facts, "region_bytes", json_of_size(jvm->region_kb));
    return facts;
}

static void put_jvm(struct json_stream *stream, const struct analysis *analysis)
{
    json_t *jvm = json_of_jvm(analysis->run);
    set(jvm, "heap_max_bytes", json_of_whole(analysis->replay.heap.max_bytes));
    json_stream_put(stream, "jvm", jvm);
}

static void put_metaspace_flags(struct json_stream *stream, const struct metaspace_replay *replay)
{
    json_stream_open_object(stream, "metaspace_flags");
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT; flag++) {
        const struct metaspace_setting *setting = &replay->settings[flag];
        json_stream_put(stream, metaspace_flag_name(flag),
                        json_pack("{so so so ss}", "value", json_of_whole(setting->is.value), "low",
                                  json_of_whole(setting->is.low), "high", json_of_whole(setting->is.high), "source",
                                  setting_origin_id(setting->origin)));
    }
    json_stream_close(stream);
}

static void put_input(struct json_stream *stream, const struct run *run)
{
    const struct losses *losses = &run->losses;
    json_t *input = json_object(), *first = json_null();
    if (losses->unrecognized_lines > 0) {
        first = json_pack("{so sI}", "source", json_of_text(run->sources.items[losses->first_unrecognized_source].name),
                          "line", (json_int_t)losses->first_unrecognized_line);
    }
    set(input, "from_s", json_of_real(run_time_s(run, run->window.from_ns)));
    set(input, "to_s", json_of_real(run_time_s(run, run->window.to_ns)));
    set(input, "narrowed", json_boolean(run->window.narrowed));
    set(input, "from_launch", json_boolean(run->from_launch));
    set(input, "exited", json_boolean(run->exited));
    set(input, "partial", json_boolean(losses->partial));
    set(input, "first_unrecognized", first);
    json_stream_put(stream, "input", input);
}

static void put_metrics(struct json_stream *stream, const struct estimate *values)
{
    json_stream_open_object(stream, "metrics");
    for (size_t i = 0; i < metric_count(); i++)
        json_stream_put(stream, metric_at(i)->name, json_of_metric(metric_at(i)->unit, &values[i]));
    json_stream_close(stream);

    json_stream_open_object(stream, "bounds");
    for (size_t i = 0; i < metric_count(); i++) {
        json_t *bounds = json_of_bounds(metric_at(i)->unit, &values[i]);
        if (!json_is_null(bounds))
            json_stream_put(stream, metric_at(i)->name, bounds);
    }
    json_stream_close(stream);
}

static bool is_wanted(struct amount gc_id, struct amount only_gc)
{
    return !amount_known(only_gc) || gc_id.plus_one == only_gc.plus_one;
}

static void put_thresholds(struct json_stream *stream, const struct replay *replay, struct amount only_gc)
{
    json_stream_open_array(stream, "thresholds");
    struct threshold_change change;
    for (struct change_cursor cursor = { .replay = replay }; change_next(&cursor, &change);) {
        const struct threshold_row *row = change.row;
        if (!is_wanted(change.gc_id, only_gc))
            continue;
        json_t *json = json_object();
        set(json, "gc_id", json_of_whole(amount_value(change.gc_id)));
        set(json, "uptime_s", json_of_real(run_uptime_s(replay->run, change.time_ns)));
        set(json, "reason", json_string_nocheck(threshold_reason_id(row->reason)));
        set(json, "from_bytes", json_of_size(row->from_kb));
        set(json, "to_bytes", json_of_size(row->to_kb));
        set(json, "low_bytes", json_of_size(row->low_kb));
        set(json, "high_bytes", json_of_size(row->high_kb));
        set(json, "committed_bytes", json_of_size(row->committed_kb));
        json_stream_put(stream, NULL, json);
    }
    json_stream_close(stream);
}

json_t *json_of_full_gc(const struct replay *replay, const struct full_gc *row)
{
    const struct run *run = replay->run;
    const struct event *event = &run->events.items[row->event];
    struct text explanation = { 0 };
    full_gc_explain(replay, row, &explanation);
    json_t *json = json_object();
    set(json, "gc_id", json_of_whole(amount_value(event->gc_id)));
    set(json, "uptime_s", json_of_real(run_uptime_s(run, event_start_ns(event))));
    set(json, "time", json_of_date(event_start_date(event)));
    set(json, "count", json_integer(row->count));
    set(json, "duration_ms", json_of_real(row->duration_ms));
    set(json, "cause", json_of_text(names_text(run->names, event->cause)));
    set(json, "reason", json_string_nocheck(reason_info(row->reason)->id));
    set(json, "explanation", json_of_text(text_string(&explanation)));
    text_free(&explanation);
    return json;
}

static void put_explained(struct json_stream *stream, const char *key, const struct replay *replay,
                          const full_gc_list *rows, struct amount only_gc)
{
    json_stream_open_array(stream, key);
    array_each (row, rows) {
        if (is_wanted(replay->run->events.items[row->event].gc_id, only_gc))
            json_stream_put(stream, NULL, json_of_full_gc(replay, row));
    }
    json_stream_close(stream);
}

static json_t *json_of_causes(const struct pause_causes *causes)
{
    json_t *json = json_object();
    for (enum pause_cause cause = 0; cause < PAUSE_CAUSE_COUNT; cause++) {
        if (causes->ms[cause] > 0)
            set(json, pause_cause_id(cause), json_of_real(causes->ms[cause]));
    }
    return json;
}

static json_t *json_of_conditions(const struct conditions *conditions)
{
    return json_pack("{so so}", "kept_bytes", json_of_whole(conditions->kept_bytes), "allocation_rate_bytes_per_s",
                     json_of_whole(conditions->allocation_bytes_per_s));
}

static void put_trouble(struct json_stream *stream, const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    json_stream_put(stream, "lost_ms_by_cause", json_of_causes(&analysis->trouble.causes));
    json_stream_open_array(stream, "incidents");
    array_each (incident, &analysis->trouble.incidents) {
        const char *cause = pause_cause_id(incident->causes.costliest);
        const struct finding *finding = advice_finding_for(&analysis->advice, cause);
        json_t *json = json_object();
        set(json, "from_s", json_of_real(run_time_s(run, incident->period.from_ns)));
        set(json, "to_s", json_of_real(run_time_s(run, incident->period.to_ns)));
        set(json, "time", json_of_date(date_near(&run->events.items[incident->first_event], incident->period.from_ns)));
        set(json, "pause_pct", json_of_real(incident->pause_pct));
        set(json, "lost_ms", json_of_real(incident->lost_ms));
        set(json, "cause", json_of_text(cause));
        set(json, "finding", json_of_text(finding != NULL ? finding->id : NULL));
        set(json, "before", json_of_conditions(&incident->before));
        set(json, "during", json_of_conditions(&incident->during));
        json_stream_put(stream, NULL, json);
    }
    json_stream_close(stream);
}

json_t *json_of_finding(const struct finding *finding, const struct estimate *metrics)
{
    json_t *json = json_object(), *evidence = json_object(), *symptoms = json_array();
    array_each (index, &finding->evidence)
        set(evidence, metric_at(*index)->name, json_of_metric(metric_at(*index)->unit, &metrics[*index]));
    array_each (symptom, &finding->symptoms)
        json_array_append_new(symptoms, json_of_finding(symptom, metrics));
    set(json, "id", json_of_text(finding->id));
    set(json, "severity", json_string(severity_id(finding->severity)));
    set(json, "title", json_of_text(finding->title));
    set(json, "message", json_of_text(finding->message));
    set(json, "evidence", evidence);
    set(json, "flags", json_of_phrases(&finding->flags));
    set(json, "remove_flags", json_of_phrases(&finding->remove_flags));
    set(json, "effect", json_of_text(finding->effect));
    set(json, "cost_ms", json_of_real(finding->cost_ms));
    set(json, "why", json_of_text(finding->why));
    set(json, "confirm", json_of_text(finding->confirm));
    set(json, "suggestions", json_of_phrases(&finding->suggestions));
    set(json, "symptoms", symptoms);
    return json;
}

static void put_flags(struct json_stream *stream, const struct advice *advice)
{
    json_t *options = json_array();
    array_each (flag, &advice->flags)
        json_array_append_new(options, json_of_text(flag->option));
    json_stream_put(stream, "recommended_flags", options);
    json_stream_put(stream, "remove_flags", json_of_phrases(&advice->remove_flags));

    json_stream_open_array(stream, "flag_changes");
    array_each (flag, &advice->flags) {
        json_stream_put(stream, NULL,
                        json_pack("{so so so so}", "name", json_of_text(flag->name), "from",
                                  json_of_text(flag->old_value), "to", json_of_text(flag->new_value), "finding",
                                  json_of_text(flag->rule_id)));
    }
    json_stream_close(stream);
    json_stream_put(stream, "extra_memory_bytes", json_of_whole(advice->extra_memory_bytes));
    json_stream_put(stream, "flag_notes", json_of_phrases(&advice->notes));
}

static void put_advice(struct json_stream *stream, const struct analysis *analysis)
{
    const struct advice *advice = &analysis->advice;
    json_stream_open_array(stream, "findings");
    array_each (finding, &advice->findings)
        json_stream_put(stream, NULL, json_of_finding(finding, analysis->metrics));
    json_stream_close(stream);
    put_flags(stream, advice);

    json_stream_open_array(stream, "not_evaluated");
    array_each (rule, &advice->not_evaluated) {
        json_stream_put(stream, NULL,
                        json_pack("{so so so}", "id", json_of_text(rule->id), "missing", json_of_text(rule->missing),
                                  "needs", json_of_text(rule->needs)));
    }
    json_stream_close(stream);
}

static void put_notes(struct json_stream *stream, const struct analysis *analysis)
{
    string_list model_notes = { 0 };
    metaspace_word_assumptions(&analysis->replay, &model_notes);
    metaspace_word_disagreements(&analysis->replay, &model_notes);
    json_stream_open_array(stream, "notes");
    array_each (note, &analysis->run->notes)
        json_stream_put(stream, NULL, json_of_text(*note));
    array_each (note, &model_notes)
        json_stream_put(stream, NULL, json_of_text(*note));
    json_stream_close(stream);
    string_list_free(&model_notes);
}

void report_json_open_run(struct json_stream *stream, const struct analysis *analysis, struct amount only_gc)
{
    const struct replay *replay = &analysis->replay;
    json_stream_open_object(stream, NULL);
    json_stream_put(stream, "run", json_integer((json_int_t)analysis->index + 1));
    json_stream_put(stream, "sources", json_of_sources(analysis->run));
    json_stream_put(stream, "stream", json_of_text(analysis->run->stream));
    put_jvm(stream, analysis);
    put_input(stream, analysis->run);
    put_metrics(stream, analysis->metrics);
    put_metaspace_flags(stream, &replay->metaspace);
    put_thresholds(stream, replay, only_gc);
    put_explained(stream, "full_gcs", replay, &replay->full_gcs.full, only_gc);
    put_trouble(stream, analysis);
    put_advice(stream, analysis);
    report_size_json(stream, &analysis->size);
    put_notes(stream, analysis);
}

#include "report/whatif/whatif.h"

#include "analysis/sizing.h"
#include "report/json/json.h"
#include "report/json/prediction.h"

/* null where there is neither a prediction nor a bound. */
static json_t *json_of_figure(const struct whatif *whatif, enum figure figure)
{
    struct estimate predicted = whatif->prediction.figures[figure];
    enum unit unit = metric_at(figure_metric(figure))->unit;
    if (isnan(predicted.value) && isnan(predicted.low))
        return json_null();
    json_t *object =
        alloc_checked(json_pack("{so}", "actual", json_of_metric(unit, &whatif->simulator->actual[figure])));
    json_object_update_new(object, json_of_predicted(unit, predicted));
    return object;
}

static void put_staircase(struct json_stream *stream, const struct run *run, const struct metaspace_whatif *whatif)
{
    json_stream_open_array(stream, "thresholds");
    array_each (step, &whatif->staircase) {
        json_stream_put(
            stream, NULL,
            alloc_checked(json_pack("{so so sb}", "uptime_s", json_of_real(run_uptime_s(run, step->time_ns)),
                                    "to_bytes", json_of_whole(step->threshold_bytes), "metadata_gc", step->hit)));
    }
    json_stream_close(stream);
}

static void put_sweep(struct json_stream *stream, const struct sweep *sweep)
{
    json_stream_open_object(stream, "sweep");
    json_stream_put(stream, "flag", json_of_text(sweep->flag));
    json_stream_open_array(stream, "points");
    array_each (point, &sweep->points) {
        json_t *json = alloc_checked(json_pack("{so}", "value", json_of_whole(point->value)));
        json_object_update_new(json, json_of_prediction(&point->prediction, sweep->of_heap ? FIRST_HEAP_FIGURE : 0));
        json_stream_put(stream, NULL, json);
    }
    json_stream_close(stream);
    json_stream_close(stream);
}

void report_whatif_json(struct json_stream *stream, const struct analysis *analysis, const struct whatif *whatif,
                        const struct sweep *sweep)
{
    struct whatif_words words = whatif_words_of(whatif);
    json_t *declined = alloc_checked(json_object());
    json_stream_open_object(stream, "whatif");
    json_stream_put(stream, "flags", json_of_texts(whatif->flags.items, whatif->flags.count));
    json_stream_put(stream, "without", json_of_texts(whatif->changes->removed.items, whatif->changes->removed.count));
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++) {
        const char *name = metric_at(figure_metric(figure))->name;
        json_stream_put(stream, name, json_of_figure(whatif, figure));
        if (words.why_not[figure] != NULL)
            json_object_set_new(declined, name, json_of_text(words.why_not[figure]));
    }
    json_stream_put(stream, "heap_bytes", json_of_whole(whatif->prediction.heap_bytes));
    json_stream_put(stream, "needed_heap_bytes", json_of_whole(whatif->needed_heap_bytes));
    json_stream_put(stream, "outcome", json_of_text(whatif_outcome_id(whatif->prediction.outcome)));
    json_stream_put(stream, "reasons", json_of_texts(words.reasons.items, words.reasons.count));
    json_stream_put(stream, "declined", declined);
    json_stream_put(stream, "not_modelled", json_of_texts(whatif->not_modelled.items, whatif->not_modelled.count));
    json_stream_put(stream, "notes", json_of_texts(words.notes.items, words.notes.count));
    if (whatif->changes_metaspace)
        put_staircase(stream, analysis->run, &whatif->metaspace);
    if (sweep != NULL)
        put_sweep(stream, sweep);
    json_stream_close(stream);
    whatif_words_free(&words);
}

#include "report/whatif/whatif.h"

const enum metric_id whatif_metrics[WHATIF_FIGURE_COUNT] = {
    [WHATIF_METADATA_GCS] = METRIC_metadata_gc_count,
    [WHATIF_METADATA_PAUSE_MS] = METRIC_metadata_pause_total_ms,
    [WHATIF_PEAK_BYTES] = METRIC_metaspace_committed_peak_bytes,
    [WHATIF_YOUNG_GCS] = METRIC_young_gc_count,
    [WHATIF_FULL_GCS] = METRIC_full_gc_count,
};

static const char *key_of(size_t figure)
{
    return metric_at(whatif_metrics[figure])->name;
}

static json_t *json_of_prediction(struct estimate predicted, json_t *(*json_of)(double))
{
    return alloc_checked(json_pack("{so so so}", "predicted", json_of(predicted.value), "low", json_of(predicted.low),
                                   "high", json_of(predicted.high)));
}

/* null where there is neither a prediction nor a bound. */
static json_t *json_of_figure(double actual, const struct whatif_figure *figure, json_t *(*json_of)(double))
{
    if (isnan(figure->predicted.value) && isnan(figure->predicted.low))
        return json_null();
    json_t *object = alloc_checked(json_pack("{so}", "actual", json_of(actual)));
    json_object_update_new(object, json_of_prediction(figure->predicted, json_of));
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
    json_stream_put(stream, "flag", json_of_text(metaspace_flag_name(sweep->flag)));
    json_stream_open_array(stream, "points");
    array_each (point, &sweep->points) {
        json_stream_put(
            stream, NULL,
            alloc_checked(json_pack("{so so so ss}", "value", json_of_whole(point->value), key_of(WHATIF_METADATA_GCS),
                                    json_of_prediction(point->gc_count, json_of_whole), key_of(WHATIF_PEAK_BYTES),
                                    json_of_prediction(point->peak_bytes, json_of_whole), "outcome",
                                    whatif_outcome_id(point->outcome))));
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
    for (size_t i = 0; i < WHATIF_FIGURE_COUNT; i++) {
        const struct whatif_figure *figure = &whatif->figures[i];
        json_stream_put(stream, key_of(i),
                        json_of_figure(analysis->metrics[whatif_metrics[i]].value, figure,
                                       i == WHATIF_METADATA_PAUSE_MS ? json_of_real : json_of_whole));
        if (words.why_not[i] != NULL)
            json_object_set_new(declined, key_of(i), json_of_text(words.why_not[i]));
    }
    json_stream_put(stream, "outcome", json_of_text(whatif_outcome_id(whatif->outcome)));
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

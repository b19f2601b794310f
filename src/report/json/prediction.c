#include "report/json/prediction.h"

#include "analysis/sizing.h"
#include "report/words/prediction.h"
#include "report/words/words.h"

json_t *json_of_predicted(enum unit unit, struct estimate predicted)
{
    json_t *(*json_of)(double) = unit_is_whole(unit) ? json_of_whole : json_of_real;
    return alloc_checked(json_pack("{so so so}", "predicted", json_of(predicted.value), "low", json_of(predicted.low),
                                   "high", json_of(predicted.high)));
}

json_t *json_of_prediction(const struct prediction *prediction, enum figure first)
{
    json_t *json = alloc_checked(json_pack("{ss}", "outcome", whatif_outcome_id(prediction->outcome)));
    for (enum figure figure = first; figure < PREDICTED_FIGURE_COUNT; figure++) {
        const struct metric *metric = metric_at(figure_metric(figure));
        json_object_set_new(json, metric->name, json_of_predicted(metric->unit, prediction->figures[figure]));
    }
    return json;
}

static json_t *json_of_point(const struct size_point *point)
{
    static const char *const names[] = { "least", "recommended", "roomy", "today" };
    json_t *roles = json_array();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if ((point->roles >> i & 1) != 0)
            json_array_append_new(roles, json_string(names[i]));
    }
    json_t *json = alloc_checked(json_pack("{so so so}", "heap_bytes", json_of_whole(point->heap_bytes), "memory_bytes",
                                           json_of_whole(point->memory_bytes), "roles", roles));
    json_object_update_new(json, json_of_prediction(&point->prediction, FIRST_HEAP_FIGURE));
    return json;
}

void report_size_json(struct json_stream *stream, const struct size *size)
{
    json_stream_open_object(stream, "size");
    json_stream_put(stream, "heap_bytes", json_of_whole(size->heap_bytes));
    json_stream_put(stream, "memory_bytes", json_of_whole(size->memory_bytes));
    json_stream_put(stream, "meets_goal", json_boolean(size->meets_goal));
    json_stream_put(
        stream, "live_bytes",
        json_pack("{so so}", "low", json_of_whole(size->live_bytes.low), "high", json_of_whole(size->live_bytes.high)));
    json_stream_put(stream, "declined", json_of_text(heap_obstacle_clause(size->declined)));
    json_stream_open_array(stream, "points");
    for (size_t i = 0; i < size->point_count; i++)
        json_stream_put(stream, NULL, json_of_point(&size->points[i]));
    json_stream_close(stream);
    json_stream_close(stream);
}

/* The JSON that analyze, explain and whatif print; docs/report.md describes it.
 *
 *     struct json_stream stream = report_json_begin(out);
 *     for each run:
 *         report_json_open_run(&stream, analysis, every_gc);
 *         json_stream_put(&stream, "whatif", ...);    (any members of the command's own)
 *         json_stream_close(&stream);
 *     json_stream_finish(&stream);                    (or json_stream_abandon() after an error)
 */
#ifndef GCWHY_REPORT_JSON_JSON_H
#define GCWHY_REPORT_JSON_JSON_H

#include "analysis/analysis.h"
#include "report/json/stream.h"

/* Rises only if a member is removed or changes its meaning. */
enum { REPORT_JSON_SCHEMA = 1 };

struct json_stream report_json_begin(FILE *out);

/* Writes a run's members and leaves its object open. If `only_gc` is known, `thresholds` and `full_gcs` keep to that
 * id; pass `(struct amount){ 0 }` for all. */
void report_json_open_run(struct json_stream *stream, const struct analysis *analysis, struct amount only_gc);

/* Parts of that shape, for other commands' JSON. Each is a new reference. */
json_t *json_of_metric(enum unit unit, const struct estimate *value);
json_t *json_of_bounds(enum unit unit, const struct estimate *value); /* null where the value is exact */
json_t *json_of_sources(const struct run *run);
json_t *json_of_jvm(const struct run *run);
json_t *json_of_full_gc(const struct replay *replay, const struct full_gc *row);
json_t *json_of_finding(const struct finding *finding, const struct estimate *metrics);

#endif

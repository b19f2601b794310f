/* Predictions and sizes in JSON. Each result is a new reference. */
#ifndef GCWHY_REPORT_JSON_PREDICTION_H
#define GCWHY_REPORT_JSON_PREDICTION_H

#include "analysis/analysis.h"
#include "report/json/stream.h"

/* {predicted, low, high} */
json_t *json_of_predicted(enum unit unit, struct estimate predicted);

/* The outcome, and the figures from `first` on. */
json_t *json_of_prediction(const struct prediction *prediction, enum figure first);

/* Adds the `size` member to a run's open object. */
void report_size_json(struct json_stream *stream, const struct size *size);

#endif

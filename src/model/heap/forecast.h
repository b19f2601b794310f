/* What a run's heap would do under other settings: its simulations, corrected by the error on the actual ones, with
 * ranges. */
#ifndef GCWHY_MODEL_HEAP_FORECAST_H
#define GCWHY_MODEL_HEAP_FORECAST_H

#include "model/heap/model.h"

/* The factor by which objects grow under these settings, as they do where references are no longer compressed. */
struct estimate heap_object_growth(const struct heap_model *model, const struct heap_settings *settings);

struct heap_forecast {
    struct estimate tallies[TALLY_COUNT];
    struct estimate pause_ms;
    struct estimate young_max_ms, full_max_ms;
    struct heap_outcome best;
};

/* `demand` is the model's, or a copy with other requests. Without `ranges` it takes a third of the time, and the bounds
 * are those of the best reading alone. */
void heap_model_predict(const struct heap_model *model, const struct heap_demand *demand,
                        const struct heap_settings *settings, bool ranges, struct heap_forecast *forecast);

#endif

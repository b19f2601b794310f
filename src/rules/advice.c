#include "rules/advice.h"

#include "rules/judge.h"

static struct estimate count_of(struct estimate estimate)
{
    if (isnan(estimate.low) || isnan(estimate.high))
        return estimate_unknown();
    double low = round(estimate.low);
    return estimate_of(fmax(round(estimate.value), low), low, round(estimate.high));
}

static void predict(const struct simulator *simulator, const struct merge *merge, struct estimate *predictions)
{
    struct settings settings = simulator_settings(simulator);
    bool modelled = false;
    array_each (removal, &merge->removals)
        modelled |= settings_set(&settings, removal->given->name, NAN);
    array_each (setting, &merge->settings) {
        if (!isnan(setting->value))
            modelled |= settings_set(&settings, setting->flag->name, setting->value);
    }
    struct prediction prediction = simulator_predict(simulator, &settings);
    struct estimate unknown = estimate_unknown();
    predictions[PREDICTED_METADATA_GCS] = modelled ? count_of(prediction.figures[FIGURE_METADATA_GC_COUNT]) : unknown;
    predictions[PREDICTED_FULL_GCS] = modelled ? count_of(prediction.figures[FIGURE_FULL_GC_COUNT]) : unknown;
    predictions[PREDICTED_YOUNG_GCS] = modelled ? count_of(prediction.figures[FIGURE_YOUNG_GC_COUNT]) : unknown;
}

void advise(const struct rules *rules, const struct simulator *simulator, const struct estimate *metrics,
            struct advice *advice)
{
    advise_on_facts(rules, facts_of_run(simulator->replay->run, metrics),
                    (struct predictor){ predict, .simulator = simulator }, advice);
}

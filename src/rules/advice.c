#include "rules/advice.h"

#include "model/whatif/whatif.h"
#include "rules/judge.h"

static struct estimate count_of(struct estimate estimate)
{
    if (isnan(estimate.low) || isnan(estimate.high))
        return estimate_unknown();
    double low = round(estimate.low);
    return estimate_of(fmax(round(estimate.value), low), low, round(estimate.high));
}

static void predict(const struct replay *replay, const struct merge *merge, struct estimate *predictions)
{
    /* The model lays flags over those in force; it cannot take one away. */
    bool heap_is_unknown = false, metaspace_is_unknown = false;
    array_each (removal, &merge->removals) {
        heap_is_unknown |= whatif_heap_models(removal->given->name);
        metaspace_is_unknown |= metaspace_whatif_models(removal->given->name);
    }
    struct jvm_flags changes = { 0 };
    array_each (setting, &merge->settings) {
        if (!isnan(setting->value))
            jvm_flags_set(&changes, setting->flag, setting->value);
    }
    struct whatif whatif;
    whatif_run(replay, &changes, &whatif);
    struct estimate unknown = estimate_unknown();
    bool modelled = (whatif.changes_heap || whatif.changes_metaspace) && !heap_is_unknown && !metaspace_is_unknown;
    predictions[PREDICTED_METADATA_GCS] = whatif.changes_metaspace && !metaspace_is_unknown
                                              ? count_of(whatif.figures[WHATIF_METADATA_GCS].predicted)
                                              : unknown;
    predictions[PREDICTED_FULL_GCS] = modelled ? count_of(whatif.figures[WHATIF_FULL_GCS].predicted) : unknown;
    predictions[PREDICTED_YOUNG_GCS] = modelled ? count_of(whatif.figures[WHATIF_YOUNG_GCS].predicted) : unknown;
    whatif_free(&whatif);
    jvm_flags_free(&changes);
}

void advise(const struct rules *rules, const struct replay *replay, const struct estimate *metrics,
            struct advice *advice)
{
    advise_on_facts(rules, facts_of_run(replay->run, metrics), (struct predictor){ predict, .replay = replay }, advice);
}

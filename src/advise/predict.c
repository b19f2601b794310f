/* Asking the what-if models about the merged flags. */
#include "advise/merge.h"
#include "model/whatif_heap.h"
#include "model/whatif_metaspace.h"

static struct metric_value count_between(double best, double low, double high)
{
    if (isnan(best) || isnan(low) || isnan(high))
        return value_unknown();
    return (struct metric_value){ fmax(round(best), 0), fmax(round(low), 0), fmax(round(high), 0), NULL };
}

void merge_predict(const struct merge *merge, const struct replay *replay, struct metric_value *predictions)
{
    for (enum prediction prediction = 0; prediction < PREDICTION_COUNT; prediction++)
        predictions[prediction] = value_unknown();
    /* The models lay flags over those in force; they cannot take one away. */
    bool heap_is_unknown = false, metaspace_is_unknown = false, heap_changes = false, metaspace_changes = false;
    array_each (removal, &merge->removals) {
        heap_is_unknown |= whatif_heap_models(removal->given->name);
    }
    struct jvm_flags changes = { 0 };
    array_each (setting, &merge->settings) {
        if (isnan(setting->value))
            continue;
        heap_changes |= whatif_heap_models(setting->flag->name);
        struct error unused;
        char *option = flag_option(setting->flag, setting->value);
        jvm_flags_parse(&changes, span_of(option), FLAG_FROM_USER, &unused);
        free(option);
    }

    struct metric_value full = merge->evaluation->facts.metrics[METRIC_full_gc_count];
    if (heap_changes && !heap_is_unknown) {
        struct whatif_heap heap = whatif_heap(replay, &changes);
        predictions[PREDICTED_YOUNG_GCS] =
            count_between(heap.young_gcs.predicted, heap.young_gcs.low, heap.young_gcs.high);
        full = count_between(heap.full_gcs.predicted, heap.full_gcs.low, heap.full_gcs.high);
    }
    if ((heap_changes || metaspace_changes) && !heap_is_unknown && !metaspace_is_unknown)
        predictions[PREDICTED_FULL_GCS] = full;
    jvm_flags_free(&changes);
}

#include "model/heap/replay.h"

/* After this many samples, less than 5% of the average comes from young GCs before the log. */
enum { SAMPLES_TO_SETTLE = 30 };

static const double SWING_SHARE = 0.2, FULL_SURVIVOR_SHARE = 0.98;

struct heap_tracker heap_tracker_start(const struct run *run, struct heap_replay *replay)
{
    struct heap_layout layout = heap_layout_of(run);
    *replay = (struct heap_replay){
        .layout = layout,
        .young_bytes = NAN,
        .eden_bytes = NAN,
        .survivor_bytes = NAN,
        .old_bytes = NAN,
        .new_ratio = NAN,
        .survivor_ratio = NAN,
        .max_bytes = layout.max_bytes,
        .old_max_bytes = run->traits.split_heap ? heap_geometry(&run->traits, layout.max_bytes, layout.split).old_bytes
                                                : layout.max_bytes,
        .committed_min_bytes = NAN,
        .committed_peak_bytes = NAN,
        .tenuring_min = NAN,
        .max_tenuring = jvm_flags_in_effect(&run->flags, "MaxTenuringThreshold"),
    };
    return (struct heap_tracker){ .run = run,
                                  .replay = replay,
                                  .promotion_whole = run->from_launch && run->shows.pauses,
                                  .committed_bytes = NAN,
                                  .high_bytes = NAN,
                                  .low_bytes = NAN };
}

double heap_tracker_forecast_bytes(const struct heap_tracker *tracker)
{
    bool known = tracker->promotion_whole || tracker->promotion.count >= SAMPLES_TO_SETTLE;
    return known && tracker->run->traits.split_heap ? promotion_padded_bytes(&tracker->promotion) : NAN;
}

/* Serial and CMS also average the young GC that a Full GC follows, whose promotion shows only in its effects: none if
 * it was skipped, and at least all that old had free if it failed or made old expand. */
static double promoted_before_full_gc(const struct run *run, const struct event *full, const struct generations *sizes)
{
    const struct event *young = (full->flags & EVENT_BEGAN_YOUNG) != 0 ? full : full - 1;
    if ((young->flags & EVENT_PROMOTION_FAILED) != 0)
        return fmax(0, sizes->old_capacity_bytes - sizes->old_before_bytes);
    double capacity = amount_bytes(run_detail(run, full)->old.capacity_before_kb);
    if (!(sizes->old_capacity_bytes > capacity) || (young != full && heap_young_gc_was_skipped(young)))
        return 0;
    return fmax(sizes->old_after_bytes, capacity) - sizes->old_before_bytes;
}

static void track_promotion(struct heap_tracker *tracker, const struct event *event, const struct generations *sizes)
{
    const struct run *run = tracker->run;
    const struct traits *traits = &run->traits;
    double promoted = sizes->old_after_bytes - sizes->old_before_bytes;

    if (event->kind == EVENT_YOUNG) {
        if ((event->flags & EVENT_PROMOTION_FAILED) != 0 && !traits->growth_forces_full_gc)
            return;
    } else if (event->kind != EVENT_FULL || !(traits->growth_forces_full_gc || traits->averages_full_gcs)) {
        return;
    } else if (!traits->averages_full_gcs) {
        bool paired = event > run->events.items && event[-1].kind == EVENT_YOUNG &&
                      !amount_known(run_detail(run, event - 1)->young.before_kb);
        if (!paired && (event->flags & EVENT_BEGAN_YOUNG) == 0)
            return;
        promoted = promoted_before_full_gc(run, event, sizes);
    }
    if (!isnan(promoted))
        promotion_sample(&tracker->promotion, traits, promoted > 0 ? promoted : 0);
    else if (event == array_last(&run->events) || event[1].kind != EVENT_FULL || event->kind == EVENT_FULL)
        tracker->promotion_whole = false;
}

static void track_committed(struct heap_tracker *tracker, double bytes)
{
    struct heap_replay *replay = tracker->replay;
    if (!(bytes > 0) || bytes == tracker->committed_bytes)
        return;
    replay->grow_count += bytes > tracker->committed_bytes;
    replay->shrink_count += bytes < tracker->committed_bytes;
    replay->committed_min_bytes = fmin(replay->committed_min_bytes, bytes);
    replay->committed_peak_bytes = fmax(replay->committed_peak_bytes, bytes);
    tracker->committed_bytes = bytes;

    if (bytes * (1 - SWING_SHARE) >= tracker->low_bytes) {
        replay->swing_count++;
        tracker->low_bytes = tracker->high_bytes = NAN;
    }
    tracker->high_bytes = fmax(tracker->high_bytes, bytes);
    if (bytes <= tracker->high_bytes * (1 - SWING_SHARE))
        tracker->low_bytes = fmin(tracker->low_bytes, bytes);
}

static void track_tenuring(struct heap_tracker *tracker, double threshold, double max_threshold)
{
    struct heap_replay *replay = tracker->replay;
    if (max_threshold >= 0)
        replay->max_tenuring = max_threshold;
    if (!(threshold >= 0))
        return;
    if (!(replay->tenuring_min <= threshold))
        replay->tenuring_min = threshold;
    tracker->tenuring_sum += threshold;
    tracker->tenuring_count++;
}

/* Without the survivor's size, the next young GC gives it: the logged capacity is eden and one survivor, and eden was
 * full when that GC began. If it was not, the survivor seems too large, and so is never wrongly called full. */
static void track_survivor(struct heap_tracker *tracker, const struct detail *detail, const struct generations *sizes)
{
    struct heap_replay *replay = tracker->replay;
    double capacity = amount_bytes(detail->survivor.capacity_after_kb), survived = sizes->young_after_bytes;
    if (isnan(capacity) && tracker->run->traits.fixed_survivor_ratio)
        capacity = sizes->young_capacity_bytes / (replay->layout.split.survivor_ratio + 1);
    if (isnan(capacity) && tracker->run->traits.split_heap) {
        survived = tracker->last_young.young_after_bytes;
        capacity = tracker->last_young.young_capacity_bytes - (sizes->young_before_bytes - survived);
    }
    tracker->last_young = *sizes;
    if (capacity > 0 && !isnan(survived)) {
        replay->survivor_seen_count++;
        replay->survivor_full_count += survived >= FULL_SURVIVOR_SHARE * capacity;
    }
}

void heap_tracker_add(struct heap_tracker *tracker, const struct event *event, const struct generations *sizes)
{
    const struct run *run = tracker->run;
    const struct detail *detail = run_detail(run, event);
    if (event->kind == EVENT_MARKER && event->name == MARKER_GAP) {
        tracker->promotion = (struct promotion_average){ 0 };
        tracker->promotion_whole = false;
    }
    if (run->traits.split_heap) {
        track_promotion(tracker, event, sizes);
        /* Sizes beat a split that was only inferred. */
        if (sizes->old_capacity_bytes > tracker->replay->old_max_bytes + MB)
            tracker->replay->old_max_bytes = NAN;
    }
    if (!run_window_holds(run, (size_t)(event - run->events.items)))
        return;

    track_committed(tracker, amount_bytes(event->heap_capacity_kb));
    if (sizes->young_capacity_bytes > 0 && sizes->old_capacity_bytes > 0)
        tracker->shaped = event;
    if ((event->flags & EVENT_COUNTERS) != 0) {
        track_tenuring(tracker, amount_value(detail->counters.tenuring), amount_value(detail->counters.max_tenuring));
    } else if (event->kind <= EVENT_MIXED) {
        track_tenuring(tracker, detail->collection.tenuring_plus_one - 1, detail->collection.max_tenuring_plus_one - 1);
        track_survivor(tracker, detail, sizes);
    }
}

void heap_tracker_finish(struct heap_tracker *tracker)
{
    const struct run *run = tracker->run;
    struct heap_replay *replay = tracker->replay;
    replay->tenuring_mean = tracker->tenuring_count > 0 ? tracker->tenuring_sum / tracker->tenuring_count : NAN;
    replay->promotion_forecast_bytes = tracker->promotion.count > 0 ? heap_tracker_forecast_bytes(tracker) : NAN;
    if (tracker->shaped == NULL)
        return;

    /* Parallel moves its survivors all the time, so only Serial's follow from the ratio. */
    double ratio = run->traits.fixed_survivor_ratio ? replay->layout.split.survivor_ratio : NAN;
    struct heap_geometry last = heap_geometry_at(run, tracker->shaped, ratio);
    replay->young_bytes = last.young_bytes;
    replay->eden_bytes = last.eden_bytes;
    replay->survivor_bytes = last.survivor_bytes;
    replay->old_bytes = last.old_bytes;
    if (!run->traits.split_heap)
        return;
    replay->new_ratio = last.old_bytes / last.young_bytes;
    replay->survivor_ratio = last.survivor_bytes > 0 ? last.eden_bytes / last.survivor_bytes : NAN;
    if (isnan(replay->old_max_bytes) &&
        (replay->layout.initial_bytes == replay->max_bytes || last.young_bytes + last.old_bytes >= replay->max_bytes))
        replay->old_max_bytes = last.old_bytes;
}

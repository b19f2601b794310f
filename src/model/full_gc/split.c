/* Why a heap with a young and an old generation (Serial, Parallel, CMS) forced a Full GC. The shape of the log says
 * which of the JVM's tests fired, and the replayed forecast gives its numbers. */
#include "model/full_gc/judge.h"

static const double FULL_EDEN_SHARE = 0.9; /* a TLAB's unused end counts as free in some logs */
static const double FULL_OLD_SHARE = 0.99, ORDINARY_OBJECT_BYTES = 64 * KB;
static const double FORECAST_TOLERANCE = 0.9; /* sizes in K, and promotions that the log hides */

/* With the default split, a full eden and an old that cannot take it are at least this much of the heap. */
static const double TIGHT_HEAP_SHARE = 0.65;

/* What a Full GC and the young GC that led to it show, as of the start of the Full GC. */
struct scene {
    const struct event *full;
    const struct event *young; /* the Full GC itself, where it is logged inside the young pause; or NULL */
    const struct generations *sizes;
    double old_capacity_bytes, old_free_bytes, eden_free_bytes;
    double room_bytes; /* what the JVM counts as free for a promotion */
    double padded_bytes;
    bool eden_full, old_grew;
};

static bool only_totals(const struct generations *sizes)
{
    return isnan(sizes->old_before_bytes + sizes->young_before_bytes);
}

/* Parallel resizes old a little at most Full GCs. One was needed for growth if that did more than collecting did. */
static bool had_to_grow(double capacity_bytes, double grown_bytes, double used_bytes, double left_bytes)
{
    return grown_bytes > 1.05 * capacity_bytes && grown_bytes - capacity_bytes > used_bytes - left_bytes;
}

static struct scene scene_of(const struct judge *judge, const struct event *event, const struct generations *sizes)
{
    const struct run *run = judge->run;
    const struct detail *detail = run_detail(run, event);
    struct scene scene = { .full = event, .sizes = sizes, .padded_bytes = heap_tracker_forecast_bytes(judge->heap) };
    if ((event->flags & EVENT_BEGAN_YOUNG) != 0)
        scene.young = event;
    else if (judge->pause != NULL && judge->pause->kind == EVENT_YOUNG && pauses_adjoin(run, judge->pause, event))
        scene.young = judge->pause;

    scene.old_capacity_bytes = amount_known(detail->old.capacity_before_kb)
                                   ? amount_bytes(detail->old.capacity_before_kb)
                               : !isnan(judge->old_capacity_bytes) ? judge->old_capacity_bytes
                                                                   : sizes->old_capacity_bytes;
    scene.old_grew = sizes->old_capacity_bytes > scene.old_capacity_bytes;
    scene.old_free_bytes = scene.room_bytes =
        fmax(scene.old_capacity_bytes, sizes->old_before_bytes) - sizes->old_before_bytes;
    double old_max_bytes = judge->heap->replay->old_max_bytes;
    if (run->traits.counts_uncommitted_old && old_max_bytes > scene.old_capacity_bytes)
        scene.room_bytes = old_max_bytes - sizes->old_before_bytes;

    double eden = amount_bytes(detail->eden.capacity_before_kb), used = amount_bytes(detail->eden.before_kb);
    if (isnan(eden - used)) {
        /* Only young is logged. Eden is no more than it holds, and at least half its capacity under Parallel. */
        const struct event *earlier = scene.young == judge->pause ? judge->before_that : judge->pause;
        struct generations last = earlier != NULL ? heap_generations(run, earlier) : *sizes;
        double ratio = run->traits.adaptive_sizing ? 1 : judge->heap->replay->layout.split.survivor_ratio;
        eden = fmin(last.young_capacity_bytes, sizes->young_capacity_bytes);
        eden *= isnan(ratio) ? 0.8 : ratio / (ratio + 1);
        used = sizes->young_before_bytes;
    }
    scene.eden_full = used >= FULL_EDEN_SHARE * eden;
    scene.eden_free_bytes = amount_known(detail->eden.before_kb) ? eden - used : NAN;
    return scene;
}

static bool promotion_failed(const struct scene *scene)
{
    if (scene->young == NULL)
        return (scene->full->flags & EVENT_PROMOTION_FAILED) != 0;
    /* The copies made before the failure count twice, so the heap seems to grow. */
    double growth = amount_bytes(scene->young->heap_after_kb) - amount_bytes(scene->young->heap_before_kb);
    bool sizes_only = only_totals(scene->sizes);
    return ((scene->young->flags | scene->full->flags) & EVENT_PROMOTION_FAILED) != 0 ||
           (sizes_only && growth > MB && growth > 0.05 * amount_bytes(scene->young->heap_before_kb));
}

static void set_promotion_failure(const struct judge *judge, const struct scene *scene, struct full_gc *row)
{
    struct generations before = scene->young != NULL ? heap_generations(judge->run, scene->young) : *scene->sizes;
    if (isnan(before.old_before_bytes))
        before = *scene->sizes;
    double capacity = fmax(scene->old_capacity_bytes, scene->old_grew ? judge->heap->replay->old_max_bytes : NAN);
    row_set(row, REASON_PROMOTION_FAILURE, BASIS_PROMOTION, before.young_before_bytes,
            capacity - before.old_before_bytes);
}

/* For a Full GC that took the place of a young GC, or that Parallel ran because the next would not fit. `proven` says
 * that the log leaves no other way to it. */
static void judge_forecast(const struct judge *judge, const struct scene *scene, bool after_young, bool proven,
                           struct full_gc *row)
{
    const struct generations *sizes = scene->sizes;
    double need =
        after_young ? scene->padded_bytes : promotion_need_bytes(scene->padded_bytes, sizes->young_before_bytes);
    bool full = scene->room_bytes <= (1 - FULL_OLD_SHARE) * scene->old_capacity_bytes;
    bool holds = full || need >= FORECAST_TOLERANCE * scene->room_bytes;
    /* No forecast can be over what young holds. */
    bool possible = isnan(need) && (after_young || sizes->young_before_bytes >= scene->room_bytes);
    bool only_grew = judge->run->traits.adaptive_sizing && scene->room_bytes == scene->old_free_bytes &&
                     had_to_grow(scene->old_capacity_bytes, sizes->old_capacity_bytes, sizes->old_before_bytes,
                                 sizes->old_after_bytes);

    if (!holds && !proven && !(possible && scene->full->cause != NAME_NONE))
        row_set(row, REASON_UNEXPLAINED,
                isnan(need) || scene->full->cause == NAME_NONE ? BASIS_NONE : BASIS_NO_TEST_HOLDS, need,
                scene->room_bytes);
    else if (only_grew)
        row_set(row, REASON_HEAP_GROWTH, BASIS_COMMITTED_FULL, need > scene->room_bytes ? need : NAN,
                scene->room_bytes);
    else if (full)
        row_set(row, REASON_OLD_FULL, BASIS_OLD_FULL, scene->old_capacity_bytes, scene->room_bytes);
    else if (!holds && !isnan(need))
        row_set(row, REASON_PROMOTION_FORECAST, BASIS_FORECAST_MISSED, need, scene->room_bytes);
    else
        row_set(row, REASON_PROMOTION_FORECAST, after_young ? BASIS_AFTER_YOUNG : BASIS_SKIPPED_YOUNG,
                need >= scene->room_bytes ? need : NAN, scene->room_bytes);
}

static void set_large_allocation(const struct scene *scene, struct full_gc *row)
{
    row_set(row, REASON_LARGE_ALLOCATION, BASIS_LARGE_OBJECT, scene->eden_free_bytes, scene->old_free_bytes);
}

/* Eden had room for ordinary objects, and more went straight into old afterwards than it had had free. */
static bool made_room_for_large_object(const struct judge *judge, const struct scene *scene)
{
    const struct run *run = judge->run;
    if (!(scene->eden_free_bytes > ORDINARY_OBJECT_BYTES))
        return false;
    if (scene->full == array_last(&run->events) || scene->full[1].kind > EVENT_FULL)
        return judge->last.reason == REASON_LARGE_ALLOCATION;
    double old_bytes = heap_generations(run, scene->full + 1).old_before_bytes;
    return old_bytes - scene->sizes->old_after_bytes > scene->old_free_bytes;
}

static void judge_parallel(const struct judge *judge, const struct scene *scene, struct full_gc *row)
{
    unsigned cause = scene->full->cause;
    bool after_young = scene->young != NULL;
    if (cause == CAUSE_ERGONOMICS || cause == NAME_NONE || cause == CAUSE_GC_LOCKER) {
        if (after_young || scene->eden_full || cause != NAME_NONE)
            judge_forecast(judge, scene, after_young, cause == CAUSE_ERGONOMICS, row);
    } else if (after_young || made_room_for_large_object(judge, scene)) {
        set_large_allocation(scene, row);
    } else {
        /* JDK 25 logs a skipped young GC as an allocation failure. */
        judge_forecast(judge, scene, false, false, row);
        if (row->reason == REASON_UNEXPLAINED && !scene->eden_full)
            set_large_allocation(scene, row);
    }
}

/* Serial and CMS. Where they log a young GC, it ran in vain, was skipped, or made old expand. */
static void judge_serial(const struct judge *judge, const struct scene *scene, struct full_gc *row)
{
    const struct generations *sizes = scene->sizes;
    const struct event *young = scene->young;
    bool separate = young != NULL && young != scene->full;
    bool young_freed = separate && amount_bytes(young->heap_after_kb) < amount_bytes(young->heap_before_kb);
    bool may_grow = scene->room_bytes > scene->old_free_bytes || isnan(judge->heap->replay->old_max_bytes);
    double need = promotion_need_bytes(scene->padded_bytes, sizes->young_before_bytes);
    bool expanded = separate && judge->before_that != NULL &&
                    amount_bytes(young->heap_capacity_kb) > amount_bytes(judge->before_that->heap_capacity_kb);
    bool skipped = separate ? heap_young_gc_was_skipped(young)
                            : need > scene->room_bytes && !isnan(judge->heap->replay->old_max_bytes);

    if (young != NULL && judge->run->traits.growth_forces_full_gc &&
        (expanded || (scene->old_grew && may_grow && !skipped && sizes->young_before_bytes > scene->old_free_bytes))) {
        row_set(row, REASON_HEAP_GROWTH, BASIS_OLD_EXPANDED, sizes->old_capacity_bytes, scene->old_capacity_bytes);
    } else if (!scene->eden_full && scene->full->cause == CAUSE_ALLOCATION_FAILURE && !(need > scene->room_bytes)) {
        set_large_allocation(scene, row);
    } else if (young_freed) {
        /* It ran, so the forecast was not the reason. */
        if (sizes->young_before_bytes >= scene->old_free_bytes && !(need <= scene->room_bytes / 2))
            row_set(row, REASON_OLD_FULL, BASIS_OLD_FULL, scene->old_capacity_bytes, scene->old_free_bytes);
    } else if (scene->eden_full || young != NULL || scene->full->cause != NAME_NONE) {
        bool proven = scene->eden_full && scene->full->cause == CAUSE_ALLOCATION_FAILURE &&
                      (young == NULL || (separate && skipped)) && sizes->young_before_bytes >= scene->room_bytes;
        judge_forecast(judge, scene, false, proven, row);
    }
}

/* Under -Xlog:gc or -verbose:gc, only the sizes of the whole heap tell. */
static void judge_from_totals(const struct judge *judge, const struct scene *scene, struct full_gc *row)
{
    const struct event *event = scene->full, *young = scene->young;
    const struct event *earlier = young == judge->pause ? judge->before_that : judge->pause;
    double before = amount_bytes(event->heap_before_kb), capacity = amount_bytes(event->heap_capacity_kb);
    double old_capacity = earlier != NULL ? amount_bytes(earlier->heap_capacity_kb) : NAN;
    bool grew = had_to_grow(old_capacity, capacity, before, amount_bytes(event->heap_after_kb));
    bool forced = event->cause == CAUSE_ALLOCATION_FAILURE || event->cause == CAUSE_ERGONOMICS;

    if (forced && grew && capacity > 1.2 * old_capacity)
        row_set(row, REASON_HEAP_GROWTH, BASIS_OLD_EXPANDED, capacity, old_capacity);
    else if (event->cause == CAUSE_ERGONOMICS)
        row_set(row, REASON_PROMOTION_FORECAST, young != NULL ? BASIS_AFTER_YOUNG : BASIS_SKIPPED_YOUNG, NAN, NAN);
    else if (forced && before >= TIGHT_HEAP_SHARE * capacity && !(capacity > old_capacity))
        row_set(row, REASON_OLD_FULL, BASIS_OLD_FULL, NAN, NAN);
    else
        row_set(row, REASON_UNEXPLAINED, BASIS_NO_SIZES, NAN, NAN);
}

void judge_split_heap(const struct judge *judge, const struct event *event, const struct generations *sizes,
                      struct full_gc *row)
{
    const struct run *run = judge->run;
    struct scene scene = scene_of(judge, event, sizes);
    bool named = event->cause != NAME_NONE || scene.young != NULL;
    /* Unified logs mark the failure only at debug level. */
    bool in_cycle = (event->flags & EVENT_CONCURRENT_MODE_FAILURE) != 0 ||
                    (judge->open_cycle != NULL && run->traits.unified_logging);
    bool retry = scene.young == NULL && judge->pause != NULL && judge->pause->kind == EVENT_FULL &&
                 event->cause == CAUSE_ALLOCATION_FAILURE && pauses_adjoin(run, judge->pause, event);

    if (in_cycle && (named || scene.eden_full)) {
        row_set(row, REASON_CONCURRENT_MODE_FAILURE, BASIS_IN_CYCLE, NAN, scene.old_free_bytes);
        row->evidence = judge_index(judge, judge->open_cycle);
    } else if (promotion_failed(&scene)) {
        set_promotion_failure(judge, &scene, row);
    } else if ((named || scene.eden_full) && judge_heap_full(judge, event, row)) {
        return;
    } else if (retry && scene.eden_full) {
        row_set(row, REASON_OLD_FULL, BASIS_RETRY, NAN, NAN);
    } else if (retry && !only_totals(sizes)) {
        set_large_allocation(&scene, row);
    } else if (only_totals(sizes)) {
        judge_from_totals(judge, &scene, row);
    } else if (run->traits.adaptive_sizing) {
        judge_parallel(judge, &scene, row);
    } else {
        judge_serial(judge, &scene, row);
    }
}

void judge_sample(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    const struct detail *from = run_detail(judge->run, judge->sample), *to = run_detail(judge->run, event);
    double capacity = amount_bytes(from->old.capacity_after_kb), grown = amount_bytes(to->old.capacity_after_kb);
    double used = amount_bytes(from->old.after_kb), room = capacity - used;
    double used_pct = isnan(room) ? amount_value(from->counters.old_used_bp) / 100 : 100 * used / capacity;
    bool split = judge->run->jvm.collector != COLLECTOR_G1; /* G1's old is committed as it is needed */

    if (split && (used_pct >= 95 || promotion_padded_bytes(&judge->sampled_promotion) >= room)) {
        if (had_to_grow(capacity, grown, used, amount_bytes(to->old.after_kb)))
            row_set(row, REASON_HEAP_GROWTH, BASIS_SAMPLED_GROWTH, grown, capacity);
        else
            row_set(row, REASON_OLD_FULL, BASIS_SAMPLED_OLD_FULL, capacity, room);
    } else if (event->cause == CAUSE_ERGONOMICS && row->count == 1) {
        row_set(row, REASON_PROMOTION_FORECAST, BASIS_SKIPPED_YOUNG, NAN, NAN);
    }
}

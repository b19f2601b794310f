/* Why a heap with a young and an old generation (Serial, Parallel, CMS) forced a Full GC. The shape of the log says
 * which of the JVM's tests fired, and the replayed forecast gives its numbers. */
#include "model/full_gc/judge.h"

static const double FULL_EDEN_SHARE = 0.9; /* a TLAB's unused end counts as free in some logs */
static const double FULL_OLD_SHARE = 0.99, ORDINARY_OBJECT_BYTES = 64 * KB;
static const double FORECAST_TOLERANCE = 0.9; /* sizes in K, and promotions that the log hides */

/* What a log without generations can show. With the default split, a full eden and an old that cannot take it are at
 * least the first share of the heap. At the second, old and eden are both full, whatever the split. */
static const double TIGHT_HEAP_SHARE = 0.65, BRIMMING_HEAP_SHARE = 0.95;
static const double GARBAGE_SHARE = 0.15;    /* an old generation that filled up has at least this much to free */
static const double SAME_FILL_SHARE = 0.02;  /* how much two full edens differ */
static const double FILLED_EDEN_SHARE = 0.7; /* with less of a full eden allocated, a large object came */
static const double GROWN_HEAP_FACTOR = 1.2; /* Parallel moves its survivors by less than this */

/* Parallel's own resizing keeps within this share of a size, unless it is giving memory back. */
static const double SHRUNK_SHARE = 0.6;

/* A sample this full of old explains a Full GC before the next one. */
static const double SAMPLED_FULL_OLD_PCT = 95;

/* A Full GC with the young GC that led to it. */
struct split_gc {
    const struct judge *judge;
    const struct event *full;
    const struct event *young;   /* the Full GC itself, where it is logged inside the young pause; or NULL */
    const struct event *earlier; /* the collection before both; or NULL */
    const struct generations *sizes;
    struct full_gc *row;
    double padded_bytes; /* the JVM's padded average of promotions */
    bool eden_full, old_grew;
};

/* Parallel resizes old a little at most Full GCs. One was needed for growth if that did more than collecting did. */
static bool had_to_grow(double capacity_bytes, double grown_bytes, double used_bytes, double left_bytes)
{
    return grown_bytes > 1.05 * capacity_bytes && grown_bytes - capacity_bytes > used_bytes - left_bytes;
}

static void measure_old(struct split_gc *gc)
{
    const struct judge *judge = gc->judge;
    const struct generations *sizes = gc->sizes;
    struct full_gc *row = gc->row;
    double logged = amount_bytes(run_detail(judge->run, gc->full)->old.capacity_before_kb);
    double most = judge->heap->replay->old_max_bytes;
    row->old_committed_bytes = !isnan(logged)                      ? logged
                               : !isnan(judge->old_capacity_bytes) ? judge->old_capacity_bytes
                                                                   : sizes->old_capacity_bytes;
    row->old_committed_after_bytes = sizes->old_capacity_bytes;
    row->old_used_after_bytes = sizes->old_after_bytes;
    row->old_free_bytes = fmax(row->old_committed_bytes, sizes->old_before_bytes) - sizes->old_before_bytes;
    bool counts_more = judge->run->traits.counts_uncommitted_old && most > row->old_committed_bytes;
    row->old_room_bytes = counts_more ? most - sizes->old_before_bytes : row->old_free_bytes;
    gc->old_grew = row->old_committed_after_bytes > row->old_committed_bytes;
}

static void measure_young(struct split_gc *gc)
{
    const struct run *run = gc->judge->run;
    const struct detail *detail = run_detail(run, gc->full);
    double eden = amount_bytes(detail->eden.capacity_before_kb), used = amount_bytes(detail->eden.before_kb);
    if (isnan(eden - used)) {
        /* Only young is logged. Eden is no more than it holds, and at least half its capacity under Parallel. */
        struct generations last = gc->earlier != NULL ? heap_generations(run, gc->earlier) : *gc->sizes;
        double ratio = run->traits.adaptive_sizing ? 1 : gc->judge->heap->replay->layout.split.survivor_ratio;
        eden = fmin(last.young_capacity_bytes, gc->sizes->young_capacity_bytes);
        eden *= isnan(ratio) ? 0.8 : ratio / (ratio + 1);
        used = gc->sizes->young_before_bytes;
    }
    gc->eden_full = used >= FULL_EDEN_SHARE * eden;
    gc->row->eden_free_bytes = amount_known(detail->eden.before_kb) ? eden - used : NAN;
    gc->row->young_used_bytes = gc->sizes->young_before_bytes;
    gc->row->forecast_bytes = promotion_need_bytes(gc->padded_bytes, gc->sizes->young_before_bytes);
}

static bool promotion_failed(const struct split_gc *gc)
{
    const struct event *young = gc->young != NULL ? gc->young : gc->full;
    /* The copies made before the failure count twice, so the heap seems to grow. */
    double before = amount_bytes(young->heap_before_kb), growth = amount_bytes(young->heap_after_kb) - before;
    return ((young->flags | gc->full->flags) & EVENT_PROMOTION_FAILED) != 0 ||
           (gc->young != NULL && gc->row->lacks_generations && growth > MB && growth > 0.05 * before);
}

/* The stop began with the young GC that failed, so the row takes the sizes from before that. */
static void measure_failed_promotion(const struct split_gc *gc)
{
    struct generations before = gc->young != NULL ? heap_generations(gc->judge->run, gc->young) : *gc->sizes;
    if (isnan(before.old_before_bytes))
        before = *gc->sizes;
    double capacity = fmax(gc->row->old_committed_bytes, gc->old_grew ? gc->judge->heap->replay->old_max_bytes : NAN);
    gc->row->young_used_bytes = before.young_before_bytes;
    gc->row->old_room_bytes = capacity - before.old_before_bytes;
}

/* For a Full GC that took the place of a young GC, or that Parallel ran because the next would not fit. `proven` says
 * that the log leaves no other way to it. */
static enum gc_reason judge_forecast(const struct split_gc *gc, bool proven)
{
    const struct generations *sizes = gc->sizes;
    struct full_gc *row = gc->row;
    double need = row->forecast_bytes, room = row->old_room_bytes;
    bool named = gc->full->cause != NAME_NONE, full = room <= (1 - FULL_OLD_SHARE) * row->old_committed_bytes;
    bool holds = full || need >= FORECAST_TOLERANCE * room;
    /* Before a young GC, no forecast can be over what young holds. */
    bool possible = isnan(need) && (row->after_young_gc || sizes->young_before_bytes >= room);

    if (!holds && !proven && !(possible && named)) {
        row->disagrees = named && !isnan(need);
        return REASON_UNEXPLAINED;
    }
    if (gc->judge->run->traits.adaptive_sizing && room == row->old_free_bytes &&
        had_to_grow(row->old_committed_bytes, sizes->old_capacity_bytes, sizes->old_before_bytes,
                    sizes->old_after_bytes))
        return REASON_HEAP_GROWTH;
    row->disagrees = !holds && !isnan(need);
    return full ? REASON_OLD_FULL : REASON_PROMOTION_FORECAST;
}

/* Eden had room for ordinary objects, and more went straight into old afterwards than it had had free. */
static bool made_room_for_large_object(const struct split_gc *gc)
{
    const struct run *run = gc->judge->run;
    if (!(gc->row->eden_free_bytes > ORDINARY_OBJECT_BYTES))
        return false;
    if (gc->full == array_last(&run->events) || gc->full[1].kind > EVENT_FULL)
        return gc->judge->last_reason == REASON_LARGE_ALLOCATION;
    return heap_generations(run, gc->full + 1).old_before_bytes - gc->sizes->old_after_bytes > gc->row->old_free_bytes;
}

static enum gc_reason judge_parallel(const struct split_gc *gc)
{
    unsigned cause = gc->full->cause;
    if (cause == CAUSE_ERGONOMICS || cause == NAME_NONE || cause == CAUSE_GC_LOCKER) {
        gc->row->after_young_gc = gc->young != NULL;
        if (gc->young != NULL)
            gc->row->forecast_bytes = gc->padded_bytes;
        bool due = gc->young != NULL || gc->eden_full || cause != NAME_NONE;
        return due ? judge_forecast(gc, cause == CAUSE_ERGONOMICS) : REASON_UNEXPLAINED;
    }
    if (gc->young != NULL || made_room_for_large_object(gc))
        return REASON_LARGE_ALLOCATION;
    /* JDK 25 logs a skipped young GC as an allocation failure. */
    enum gc_reason reason = judge_forecast(gc, false);
    if (reason != REASON_UNEXPLAINED || gc->eden_full)
        return reason;
    gc->row->disagrees = false;
    return REASON_LARGE_ALLOCATION;
}

/* Serial and CMS. Where they log a young GC, it ran in vain, was skipped, or made old expand. */
static enum gc_reason judge_serial(const struct split_gc *gc)
{
    const struct event *young = gc->young;
    const struct full_gc *row = gc->row;
    bool separate = young != NULL && young != gc->full, max_known = !isnan(gc->judge->heap->replay->old_max_bytes);
    bool unsafe = row->forecast_bytes > row->old_room_bytes, failed = gc->full->cause == CAUSE_ALLOCATION_FAILURE;
    bool skipped = separate ? heap_young_gc_was_skipped(young) : unsafe && max_known;
    bool expanded = separate && gc->earlier != NULL &&
                    amount_bytes(young->heap_capacity_kb) > amount_bytes(gc->earlier->heap_capacity_kb);
    bool may_have_expanded = gc->old_grew && (row->old_room_bytes > row->old_free_bytes || !max_known) && !skipped &&
                             row->young_used_bytes > row->old_free_bytes;

    if (young != NULL && gc->judge->run->traits.growth_forces_full_gc && (expanded || may_have_expanded))
        return REASON_HEAP_GROWTH;
    if (!gc->eden_full && failed && !unsafe)
        return REASON_LARGE_ALLOCATION;
    /* The object was large, and a heap that went on to grow may have had room for the young GC after all. */
    if (!gc->eden_full && failed && !max_known && !separate && gc->earlier != NULL &&
        amount_value(gc->full->heap_capacity_kb) > amount_value(gc->earlier->heap_capacity_kb))
        return REASON_UNEXPLAINED;
    if (separate && amount_bytes(young->heap_after_kb) < amount_bytes(young->heap_before_kb)) {
        /* The young GC ran, so the forecast was not the reason. */
        bool tight = row->young_used_bytes >= row->old_free_bytes && !(row->forecast_bytes <= row->old_room_bytes / 2);
        return tight ? REASON_OLD_FULL : REASON_UNEXPLAINED;
    }
    if (!gc->eden_full && young == NULL && gc->full->cause == NAME_NONE)
        return REASON_UNEXPLAINED;
    return judge_forecast(gc, gc->eden_full && failed && (young == NULL || (separate && skipped)) &&
                                  row->young_used_bytes >= row->old_room_bytes);
}

/* What was allocated before the stop, as a share of what filled eden at the last young GC. A request or a large object
 * comes at any time, so for those it is seldom near 1. */
static double eden_fill_share(const struct split_gc *gc)
{
    const struct event *first = gc->young != NULL ? gc->young : gc->full;
    double left = gc->earlier != NULL ? amount_bytes(gc->earlier->heap_after_kb) : NAN;
    return quotient(amount_bytes(first->heap_before_kb) - left, gc->judge->eden_fill_bytes);
}

/* Under -Xlog:gc or -verbose:gc, only the sizes of the whole heap tell. */
static enum gc_reason judge_from_totals(const struct split_gc *gc)
{
    const struct event *event = gc->full, *first = gc->young != NULL ? gc->young : event;
    double before = amount_bytes(event->heap_before_kb), capacity = amount_bytes(event->heap_capacity_kb);
    double committed = gc->earlier != NULL ? amount_bytes(gc->earlier->heap_capacity_kb) : NAN;
    double used_share = amount_bytes(first->heap_before_kb) / either(committed, capacity);
    bool forced =
        event->cause != NAME_NONE || used_share >= BRIMMING_HEAP_SHARE ||
        (used_share >= TIGHT_HEAP_SHARE && amount_bytes(event->heap_after_kb) <= (1 - GARBAGE_SHARE) * before &&
         fabs(eden_fill_share(gc) - 1) <= SAME_FILL_SHARE);
    gc->row->heap_committed_bytes = committed;
    gc->row->after_young_gc = gc->young != NULL;

    if (!forced || event->cause == CAUSE_GC_LOCKER)
        return REASON_UNEXPLAINED;
    const struct traits *traits = &gc->judge->run->traits;
    bool grows_by_full_gc =
        !traits->counts_uncommitted_old || (traits->growth_forces_full_gc && !gc->judge->grows_in_young_gcs);
    bool for_promotion =
        event->cause == CAUSE_ERGONOMICS || (gc->young != NULL && !(eden_fill_share(gc) < FILLED_EDEN_SHARE));
    if (grows_by_full_gc && for_promotion && capacity > GROWN_HEAP_FACTOR * committed &&
        had_to_grow(committed, capacity, before, amount_bytes(event->heap_after_kb)))
        return REASON_HEAP_GROWTH;
    return event->cause == CAUSE_ERGONOMICS ? REASON_PROMOTION_FORECAST : REASON_NO_ROOM;
}

/* Adaptive sizing shrinks old while pauses are short, even below -Xms, and then finds it full. */
static void note_shrinking(const struct split_gc *gc)
{
    const struct judge *judge = gc->judge;
    struct full_gc *row = gc->row;
    double was = row->lacks_generations ? judge->heap_peak_bytes : judge->old_peak_bytes;
    double is = row->lacks_generations ? row->heap_committed_bytes : row->old_committed_bytes;
    if (!judge->run->traits.counts_uncommitted_old && is < SHRUNK_SHARE * was && !(is + row->forecast_bytes > was))
        row->shrunk_from_bytes = was;
}

enum gc_reason judge_split_heap(const struct judge *judge, const struct event *event, const struct generations *sizes,
                                struct full_gc *row)
{
    const struct run *run = judge->run;
    struct split_gc gc = { judge, event, .sizes = sizes, .row = row,
                           .padded_bytes = heap_tracker_forecast_bytes(judge->heap) };
    bool adjoins = pauses_adjoin(run, judge->pause, event);
    if ((event->flags & EVENT_BEGAN_YOUNG) != 0)
        gc.young = event;
    else if (adjoins && judge->pause->kind == EVENT_YOUNG)
        gc.young = judge->pause;
    gc.earlier = gc.young == judge->pause ? judge->before_that : judge->pause;
    row->lacks_generations = isnan(sizes->old_before_bytes + sizes->young_before_bytes);
    measure_old(&gc);
    measure_young(&gc);

    bool for_room = event->cause != NAME_NONE || gc.young != NULL || gc.eden_full;
    /* Unified logs mark the failure only at debug level. */
    bool in_cycle = (event->flags & EVENT_CONCURRENT_MODE_FAILURE) != 0 ||
                    (judge->open_cycle != NULL && run->traits.unified_logging);
    bool retry =
        gc.young == NULL && adjoins && judge->pause->kind == EVENT_FULL && event->cause == CAUSE_ALLOCATION_FAILURE;

    if (promotion_failed(&gc)) {
        measure_failed_promotion(&gc);
        row->fragmented = run->traits.old_fragments && row->old_room_bytes > row->young_used_bytes;
        /* A cycle frees no adjoining space, so fragmentation is the reason whether or not one was running. */
        return in_cycle && !row->fragmented ? REASON_CONCURRENT_MODE_FAILURE : REASON_PROMOTION_FAILURE;
    }
    if (in_cycle && for_room)
        return REASON_CONCURRENT_MODE_FAILURE;
    /* This needs no cause: with live objects in eden, every collection is a Full GC. */
    if (judge_heap_is_full(judge, event, row))
        return REASON_HEAP_FULL;
    row->is_retry = retry && gc.eden_full;
    if (retry && !row->lacks_generations)
        return gc.eden_full ? REASON_OLD_FULL : REASON_LARGE_ALLOCATION;
    enum gc_reason reason = row->lacks_generations        ? judge_from_totals(&gc)
                            : run->traits.adaptive_sizing ? judge_parallel(&gc)
                                                          : judge_serial(&gc);
    /* The cause alone proves that an allocation failed. */
    if (reason == REASON_UNEXPLAINED && event->cause == CAUSE_ALLOCATION_FAILURE)
        return REASON_NO_ROOM;
    if (reason != REASON_UNEXPLAINED && reason != REASON_LARGE_ALLOCATION)
        note_shrinking(&gc);
    return reason;
}

enum gc_reason judge_sample(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    const struct detail *from = run_detail(judge->run, judge->sample), *to = run_detail(judge->run, event);
    double capacity = amount_bytes(from->old.capacity_after_kb), used = amount_bytes(from->old.after_kb);
    row->old_committed_bytes = capacity;
    row->old_committed_after_bytes = amount_bytes(to->old.capacity_after_kb);
    row->old_free_bytes = capacity - used;
    row->old_used_pct = counters_old_pct(judge->run, judge->sample);
    /* Old filled if what the young GCs in between were promoting, and the forecast for one more, did not fit. */
    double young_gcs = counters_between(judge->run, judge->sample, event).young_gc_count.value;
    double promoted = judge->sampled_promotion.average_bytes * fmax(young_gcs - row->count, 0);
    bool tight = row->old_used_pct >= SAMPLED_FULL_OLD_PCT ||
                 promoted + promotion_padded_bytes(&judge->sampled_promotion) >= row->old_free_bytes;

    /* G1's old is committed as it is needed, so it always looks tight. There the whole heap has to be full. */
    if (judge->run->traits.cycles_start_in_young_gc) {
        double rest = amount_bytes(to->eden.capacity_after_kb) + amount_bytes(to->survivor.capacity_after_kb);
        tight = amount_bytes(to->old.after_kb) >= SAMPLED_FULL_OLD_PCT / 100 * (row->old_committed_after_bytes + rest);
        return tight || event->cause == CAUSE_G1_COMPACTION ? REASON_NO_ROOM : REASON_UNEXPLAINED;
    }
    if (tight)
        return had_to_grow(capacity, row->old_committed_after_bytes, used, amount_bytes(to->old.after_kb))
                   ? REASON_HEAP_GROWTH
                   : REASON_OLD_FULL;
    if (event->cause == CAUSE_ERGONOMICS && row->count == 1)
        return REASON_PROMOTION_FORECAST;
    bool stayed_full = counters_old_pct(judge->run, event) >= SAMPLED_FULL_OLD_PCT;
    return stayed_full || (event->cause == CAUSE_ALLOCATION_FAILURE && young_gcs == 0 && row->count == 1)
               ? REASON_NO_ROOM
               : REASON_UNEXPLAINED;
}

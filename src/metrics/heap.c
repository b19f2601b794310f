/* What the heap held, and what flowed through it. */
#include "metrics/measure.h"

enum { MINUTE_S = 60, SCATTER_SAMPLES = 1000 };

static const double SMALL_EDEN_SHARE = 0.1;

struct minutes {
    struct flows current;
    int64_t paused_ns;
    double_list rates;
    double top_rate, top_pause_pct;
    int64_t top_start_ns;
};

struct promotions {
    double count, total_bytes, top_bytes;
    int64_t top_ns;
};

struct g1_sizes {
    double young_gcs, small_edens, least_young_bytes, most_young_bytes, last_young_bytes;
    double most_eden_used_bytes, humongous_count, humongous_bytes;
};

/* A collection that left less than every later one, with the collections and the allocation up to it. */
struct floor {
    double bytes, collections, allocated_bytes;
};

/* By how much the growth of the heap after GC differs from one collection to the next. */
struct scatter {
    double after_bytes, growth_bytes; /* of the latest collection */
    double_list changes_bytes;
};

struct heap_tally {
    const struct measure *m;
    struct minutes minutes;
    struct promotions promotions;
    struct g1_sizes g1;
    ARRAY(struct floor) floors;
    struct scatter scatter;
    double collections;
    double first_old_bytes, last_old_bytes; /* after the first promotion, and after the last collection */
    struct live_set live;
    struct trend after_trend;
};

static void see_minute(struct minutes *minutes, const struct heap_step *step)
{
    const struct event *event = step->event;
    flows_add(&minutes->current, step);
    minutes->paused_ns += event_is_pause(event) ? event->duration_ns : 0;
    int64_t elapsed_ns = minutes->current.allocating_ns;
    if (elapsed_ns < MINUTE_S * NS_PER_S)
        return;
    double rate = *array_push(&minutes->rates) = flows_allocation_rate(&minutes->current).value;
    if (!(rate <= minutes->top_rate)) {
        minutes->top_rate = rate;
        minutes->top_start_ns = event->end_ns - elapsed_ns;
        minutes->top_pause_pct = fmin(percent((double)minutes->paused_ns, (double)elapsed_ns), 100);
    }
    minutes->current = flows_begin();
    minutes->paused_ns = 0;
}

static void see_promotion(struct promotions *promotions, const struct event *event, double bytes)
{
    promotions->count++;
    promotions->total_bytes += bytes;
    if (!(bytes <= promotions->top_bytes)) {
        promotions->top_bytes = bytes;
        promotions->top_ns = event->end_ns;
    }
}

static void see_g1_sizes(struct g1_sizes *g1, const struct event *event, const struct detail *detail)
{
    double eden_bytes = amount_bytes(detail->eden.capacity_after_kb);
    g1->most_eden_used_bytes = larger(g1->most_eden_used_bytes, amount_bytes(detail->eden.before_kb));
    if (!isnan(eden_bytes)) {
        double young_bytes = eden_bytes + either(amount_bytes(detail->survivor.after_kb), 0);
        g1->young_gcs++;
        g1->last_young_bytes = young_bytes;
        g1->small_edens += eden_bytes < SMALL_EDEN_SHARE * amount_bytes(event->heap_capacity_kb);
        g1->least_young_bytes = smaller(g1->least_young_bytes, young_bytes);
        g1->most_young_bytes = larger(g1->most_young_bytes, young_bytes);
    }
    if (amount_known(detail->humongous_after_kb)) {
        g1->humongous_count++;
        g1->humongous_bytes += amount_bytes(detail->humongous_after_kb);
    }
}

static void see_scatter(struct scatter *scatter, double after_bytes)
{
    double growth_bytes = after_bytes - scatter->after_bytes;
    if (!isnan(scatter->growth_bytes))
        *array_push(&scatter->changes_bytes) = fabs(growth_bytes - scatter->growth_bytes);
    scatter->after_bytes = after_bytes;
    scatter->growth_bytes = growth_bytes;
}

static void see_collection(struct heap_tally *tally, const struct heap_step *step)
{
    const struct run *run = tally->m->run;
    const struct event *event = step->event;
    while (tally->floors.count > 0 && array_last(&tally->floors)->bytes >= step->after_bytes)
        tally->floors.count--;
    *array_push(&tally->floors) =
        (struct floor){ step->after_bytes, tally->collections++, tally->m->all.flows.allocated_bytes };
    if (tally->scatter.changes_bytes.count < SCATTER_SAMPLES)
        see_scatter(&tally->scatter, step->after_bytes);
    tally->last_old_bytes = step->old_after_bytes;
    if (isnan(tally->first_old_bytes) && !isnan(step->promoted_bytes))
        tally->first_old_bytes = step->old_after_bytes;
    trend_add(&tally->after_trend, event->end_ns, step->after_bytes);
    if (event->kind == EVENT_YOUNG && run->jvm.collector == COLLECTOR_G1)
        see_g1_sizes(&tally->g1, event, run_detail(run, event));
}

struct heap_tally *heap_tally_new(const struct measure *m)
{
    struct heap_tally *tally = alloc_zeroed(1, sizeof *tally);
    *tally = (struct heap_tally){
        .m = m,
        .minutes = { .current = flows_begin(), .top_rate = NAN },
        .promotions.top_bytes = NAN,
        .g1 = { .least_young_bytes = NAN, .most_young_bytes = NAN },
        .scatter = { .after_bytes = NAN, .growth_bytes = NAN },
        .first_old_bytes = NAN,
        .live = live_set_begin(m->run),
    };
    trend_begin(&tally->after_trend, m->steady.period.from_ns, m->run->window.to_ns, NAN);
    return tally;
}

void heap_tally_add(struct heap_tally *tally, const struct heap_step *step, bool is_steady)
{
    live_set_add(&tally->live, step);
    if (!isnan(step->after_bytes))
        see_collection(tally, step);
    if (is_steady)
        see_minute(&tally->minutes, step);
    if (is_steady && step->event->kind == EVENT_YOUNG && !isnan(step->promoted_bytes))
        see_promotion(&tally->promotions, step->event, step->promoted_bytes);
}

static void set_old_freed(struct measure *m, const struct heap_tally *tally)
{
    const struct flows *flows = &m->all.flows;
    double kept_pct =
        percent(tally->last_old_bytes - tally->first_old_bytes, flows->promoted_bytes + either(flows->direct_bytes, 0));
    if (!isnan(kept_pct) && !flows->hides_promotion)
        SET(m, old_freed_pct, 100 - fmin(fmax(kept_pct, 0), 100));
}

static void set_bursts(struct measure *m, struct heap_tally *tally)
{
    const struct promotions *promotions = &tally->promotions;
    struct minutes *minutes = &tally->minutes;
    if (promotions->count > 1) {
        SET(m, promotion_burst_bytes, promotions->top_bytes);
        SET(m, promotion_burst_at_s, run_time_s(m->run, promotions->top_ns));
        SET(m, promotion_usual_bytes, (promotions->total_bytes - promotions->top_bytes) / (promotions->count - 1));
    }
    if (minutes->rates.count > 0) {
        SET(m, allocation_usual_bytes_per_s, stats_percentile(minutes->rates.items, minutes->rates.count, 50));
        SET(m, allocation_surge_bytes_per_s, minutes->top_rate);
        SET(m, allocation_surge_at_s, run_time_s(m->run, minutes->top_start_ns));
        SET(m, allocation_surge_pause_pct, m->run->shows.pauses ? minutes->top_pause_pct : NAN);
    }
}

static void set_floors(struct measure *m, struct heap_tally *tally)
{
    bool shows_start = m->run->from_launch && m->run->window.from_ns <= m->run->first_ns;
    double_list *changes_bytes = &tally->scatter.changes_bytes;
    SET(m, heap_after_gc_scatter_bytes, stats_percentile(changes_bytes->items, changes_bytes->count, 50));
    for (size_t i = tally->floors.count; i > 0; i--) {
        const struct floor *low = &tally->floors.items[i - 1];
        if (low->collections >= floor(tally->collections / 2))
            SET(m, heap_after_gc_floor_bytes, low->bytes);
        if (low->allocated_bytes >= GET(m, allocated_bytes) / EARLY_FLOOR_PARTS)
            SET(m, heap_after_gc_early_floor_bytes, low->bytes);
        if (shows_start && low->allocated_bytes >= GET(m, allocated_bytes) / START_FLOOR_PARTS)
            SET(m, heap_after_gc_start_floor_bytes, low->bytes);
    }
}

/* Sizes that the log cut to whole M are rounded up as bounds, but no bound may pass the limit. */
static struct estimate at_most(struct estimate bytes, double limit_bytes)
{
    return bytes.high > limit_bytes ? estimate_tidied(estimate_of(bytes.value, bytes.low, limit_bytes)) : bytes;
}

static void set_live_set(struct measure *m, const struct live_set *live)
{
    double peak_bytes = VALUE(m, heap_used_peak_bytes).high;
    SET(m, live_set_point_count, (double)live->points.count);
    SET_VALUE(m, live_set_bytes, at_most(live_set_bytes(live), peak_bytes));
    SET_VALUE(m, live_set_peak_bytes, at_most(live_set_peak_bytes(live), peak_bytes));
    SET_VALUE(m, old_live_bytes, at_most(live_set_old_bytes(live), fmin(peak_bytes, m->replay->heap.old_max_bytes)));
}

static void set_shape(struct measure *m, const struct g1_sizes *g1)
{
    const struct heap_replay *heap = &m->replay->heap;
    SET(m, heap_max_bytes, heap->max_bytes);
    SET(m, young_size_bytes, g1->young_gcs > 0 ? g1->last_young_bytes : heap->young_bytes);
    SET(m, old_size_bytes, heap->old_bytes);
    SET(m, old_max_bytes, heap->old_max_bytes);
    if (!isnan(GET(m, heap_committed_peak_bytes))) {
        SET_VALUE(m, heap_grow_count, estimate_at_least((double)heap->grow_count, m->run->shows.only_totals));
        SET(m, heap_swing_count, (double)heap->swing_count);
    }
    SET(m, survivor_full_pct, percent((double)heap->survivor_full_count, (double)heap->survivor_seen_count));
    SET(m, max_tenuring_count, either(heap->max_tenuring, jvm_flags_in_effect(&m->run->flags, "MaxTenuringThreshold")));
    SET(m, small_eden_pct, percent(g1->small_edens, g1->young_gcs));
    SET(m, young_size_spread_pct, 100 - percent(g1->least_young_bytes, g1->most_young_bytes));
    SET(m, young_size_peak_bytes, g1->young_gcs > 0 ? larger(g1->most_young_bytes, g1->most_eden_used_bytes) : NAN);
    SET(m, humongous_mean_bytes, quotient(g1->humongous_bytes, g1->humongous_count));
}

void measure_heap(struct measure *m)
{
    struct heap_tally *tally = m->heap;
    set_old_freed(m, tally);
    set_bursts(m, tally);
    set_floors(m, tally);
    set_live_set(m, &tally->live);
    measure_heap_trend(m, &tally->live, &tally->after_trend);
    set_shape(m, &tally->g1);
    array_free(&tally->minutes.rates);
    array_free(&tally->floors);
    array_free(&tally->scatter.changes_bytes);
    live_set_free(&tally->live);
    free(tally);
}

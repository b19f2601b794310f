/* What the heap held, and what flowed through it. */
#include "metrics/measure.h"
#include "metrics/trend.h"

enum { MINUTE_S = 60 };

static const double SMALL_EDEN_SHARE = 0.1;

/* A sum that is unknown until something is added, with the time that it took. */
struct flow {
    double bytes;
    int64_t elapsed_ns;
};

struct minutes {
    struct flow current;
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
    double humongous_count, humongous_bytes;
};

struct heap_tally {
    struct flow allocated, promoted, direct;
    double hidden_bytes;
    bool allocation_is_short, allocation_has_holes, promotion_has_holes;
    struct minutes minutes;
    struct promotions promotions;
    struct g1_sizes g1;
    double used_peak_bytes, after_peak_bytes, live_peak_bytes;
    double_list after_bytes, live_bytes, old_live_bytes;
    const struct event *first_promotion, *last_collection;
    ARRAY(struct trend_point) live_points;
    struct trend after_trend;
};

static void flow_add(struct flow *flow, double bytes, int64_t elapsed_ns)
{
    if (isnan(bytes))
        return;
    flow->bytes = either(flow->bytes, 0) + bytes;
    flow->elapsed_ns += elapsed_ns;
}

static double flow_rate(struct flow flow)
{
    return quotient(flow.bytes, seconds_of(flow.elapsed_ns));
}

static void see_minute(struct minutes *minutes, const struct event *event, const struct heap_step *step)
{
    flow_add(&minutes->current, step->allocated_bytes, step->elapsed_ns);
    minutes->paused_ns += event_is_pause(event) ? event->duration_ns : 0;
    if (minutes->current.elapsed_ns < MINUTE_S * NS_PER_S)
        return;
    double rate = *array_push(&minutes->rates) = flow_rate(minutes->current);
    if (!(rate <= minutes->top_rate)) {
        minutes->top_rate = rate;
        minutes->top_start_ns = event->end_ns - minutes->current.elapsed_ns;
        minutes->top_pause_pct = percent((double)minutes->paused_ns, (double)minutes->current.elapsed_ns);
    }
    minutes->current = (struct flow){ 0 };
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

/* What is in use just after a collection that empties the young generation. For jstat, that is all but eden. */
static double bytes_after_gc(const struct run *run, const struct event *event)
{
    if (event->flags & EVENT_COUNTERS) {
        const struct detail *detail = run_detail(run, event);
        bool collected =
            amount_value(detail->counters.young_count) > 0 || amount_value(detail->counters.full_count) > 0;
        return collected ? amount_bytes(detail->old.after_kb) + either(amount_bytes(detail->survivor.after_kb), 0)
                         : NAN;
    }
    bool collects = event->kind <= EVENT_DEGENERATED || (event->kind == EVENT_CYCLE && !(event->flags & EVENT_ABORTED));
    return collects ? amount_bytes(event->heap_after_kb) : NAN;
}

static void see_sizes(struct heap_tally *tally, const struct run *run, const struct event *event)
{
    tally->used_peak_bytes =
        larger(larger(tally->used_peak_bytes, amount_bytes(event->heap_before_kb)), amount_bytes(event->heap_after_kb));
    double bytes = bytes_after_gc(run, event);
    if (isnan(bytes))
        return;
    tally->after_bytes.items[tally->after_bytes.count++] = bytes;
    tally->after_peak_bytes = larger(tally->after_peak_bytes, bytes);
    tally->last_collection = event;
    trend_add(&tally->after_trend, event->end_ns, bytes);
    if (event->kind == EVENT_YOUNG && run->jvm.collector == COLLECTOR_G1)
        see_g1_sizes(&tally->g1, event, run_detail(run, event));
}

static double old_after_bytes(const struct run *run, const struct event *event)
{
    bool sampled = (event->flags & EVENT_COUNTERS) != 0;
    return sampled ? amount_bytes(run_detail(run, event)->old.after_kb) : heap_generations(run, event).old_after_bytes;
}

static void see_live_set(struct heap_tally *tally, const struct run *run, const struct event *event,
                         const struct heap_step *step)
{
    *array_push(&tally->live_bytes) = step->live_bytes;
    tally->live_peak_bytes = larger(tally->live_peak_bytes, step->live_bytes);
    *array_push(&tally->live_points) = (struct trend_point){ event->end_ns, step->live_bytes, true };
    /* After a CMS cycle, the young generation's survivors are in that figure but need no room in old. */
    if (run->jvm.collector == COLLECTOR_CMS)
        *array_push(&tally->old_live_bytes) =
            either(step->live == LIVE_EXACT ? NAN : old_after_bytes(run, event), step->live_bytes);
}

static void see_step(struct heap_tally *tally, const struct measure *m, const struct event *event,
                     const struct heap_step *step)
{
    flow_add(&tally->allocated, step->allocated_bytes, step->elapsed_ns);
    flow_add(&tally->promoted, step->promoted_bytes, 0);
    flow_add(&tally->direct, step->direct_bytes, 0);
    tally->hidden_bytes += either(step->hidden_bytes, 0);
    tally->allocation_is_short |= step->lower_bound;
    tally->allocation_has_holes |= (event->flags & EVENT_COUNTERS) != 0 && isnan(step->allocated_bytes);
    tally->promotion_has_holes |= step->hides_promotion;
    if (tally->first_promotion == NULL && !isnan(step->promoted_bytes))
        tally->first_promotion = event;
    if (!isnan(step->live_bytes))
        see_live_set(tally, m->run, event, step);
    if (!measure_is_steady(m, event))
        return;
    see_minute(&tally->minutes, event, step);
    if (event->kind == EVENT_YOUNG && !isnan(step->promoted_bytes))
        see_promotion(&tally->promotions, event, step->promoted_bytes);
}

/* Where jstat's rows hide some of a flow, all that is sure is what they showed, spread over the whole time. */
static struct estimate rate_of(const struct measure *m, struct flow flow, bool is_short, bool has_holes)
{
    return has_holes ? estimate_between(flow_rate(flow), quotient(flow.bytes, run_span_s(m->run)), INFINITY)
                     : estimate_at_least(flow_rate(flow), is_short);
}

static void set_flows(struct measure *m, const struct heap_tally *tally)
{
    bool is_short = tally->allocation_is_short, has_losses = m->census.lost_pauses > 0;
    bool sampled = !measure_has_records(m);
    struct flow promoted = { tally->promoted.bytes,
                             sampled ? m->run->window.to_ns - m->run->window.from_ns : tally->allocated.elapsed_ns };
    SET_VALUE(m, allocated_bytes,
              estimate_at_least(tally->allocated.bytes, is_short || has_losses || tally->allocation_has_holes));
    SET_VALUE(m, allocation_rate_bytes_per_s, rate_of(m, tally->allocated, is_short, tally->allocation_has_holes));
    double hidden_factor = 1 + either(quotient(tally->hidden_bytes, tally->allocated.bytes), 0);
    VALUE(m, allocated_bytes).high += tally->hidden_bytes;
    VALUE(m, allocation_rate_bytes_per_s).high *= hidden_factor;
    SET_VALUE(m, promoted_bytes, estimate_at_least(promoted.bytes, has_losses || tally->promotion_has_holes));
    SET_VALUE(m, promotion_rate_bytes_per_s, rate_of(m, promoted, false, tally->promotion_has_holes));
    SET_VALUE(m, large_object_bytes, estimate_at_least(tally->direct.bytes, sampled));
    if (tally->first_promotion == NULL || tally->last_collection == NULL || tally->promotion_has_holes)
        return;
    double kept_bytes =
        old_after_bytes(m->run, tally->last_collection) - old_after_bytes(m->run, tally->first_promotion);
    double kept_pct = percent(kept_bytes, tally->promoted.bytes + either(tally->direct.bytes, 0));
    if (!isnan(kept_pct))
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

static double later_median(double_list *values)
{
    size_t half = values->count / 2;
    return values->count > 0 ? stats_percentile(values->items + half, values->count - half, 50) : NAN;
}

static void set_levels(struct measure *m, struct heap_tally *tally)
{
    double floor_bytes = NAN;
    for (size_t i = tally->after_bytes.count / 2; i < tally->after_bytes.count; i++)
        floor_bytes = smaller(floor_bytes, tally->after_bytes.items[i]);
    /* jstat's rows fall between the peaks. For a heap without an eden they are not even "after" anything. */
    bool sampled = !measure_has_records(m);
    enum collector collector = m->run->jvm.collector;
    SET_VALUE(m, heap_used_peak_bytes, estimate_at_least(tally->used_peak_bytes, sampled));
    SET(m, heap_after_gc_floor_bytes, floor_bytes);
    if (!sampled || (collector != COLLECTOR_ZGC && collector != COLLECTOR_SHENANDOAH))
        SET(m, heap_after_gc_peak_bytes, tally->after_peak_bytes);
    SET(m, live_set_point_count, (double)tally->live_bytes.count);
    SET(m, live_set_peak_bytes, tally->live_peak_bytes);
    SET(m, live_set_bytes, later_median(&tally->live_bytes));
    SET(m, old_live_bytes, either(later_median(&tally->old_live_bytes), GET(m, live_set_bytes)));
}

static void set_trend(struct measure *m, const struct heap_tally *tally)
{
    struct trend live_trend;
    trend_begin(&live_trend, m->census.steady.from_ns, m->run->window.to_ns, m->replay->heap.old_max_bytes);
    array_each (point, &tally->live_points)
        trend_add(&live_trend, point->time_ns, point->bytes);
    struct trend_summary trend = trend_summarize(&live_trend);
    bool is_live_set = trend_is_current(&trend);
    if (!is_live_set)
        trend = trend_summarize(&tally->after_trend);
    if (m->run->clock == RUN_CLOCK_NONE)
        return;
    SET(m, heap_trend_is_live_set, is_live_set);
    SET(m, heap_trend_point_count, trend.point_count);
    SET(m, heap_trend_span_s, trend.span_s);
    SET(m, heap_trend_start_bytes, trend.start_bytes);
    SET(m, heap_trend_end_bytes, trend.end_bytes);
    SET(m, heap_trend_bytes_per_s, trend.rate_bytes_per_s);
    SET(m, heap_trend_steadiness_pct, trend.steadiness_pct);
}

static void set_shape(struct measure *m, const struct g1_sizes *g1)
{
    const struct heap_replay *heap = &m->replay->heap;
    SET(m, heap_max_bytes, heap->max_bytes);
    SET(m, heap_committed_peak_bytes, heap->committed_peak_bytes);
    SET(m, young_size_bytes, g1->young_gcs > 0 ? g1->last_young_bytes : heap->young_bytes);
    SET(m, old_size_bytes, heap->old_bytes);
    SET(m, old_max_bytes, heap->old_max_bytes);
    if (!isnan(heap->committed_peak_bytes)) {
        SET_VALUE(m, heap_grow_count, estimate_at_least((double)heap->grow_count, !measure_has_records(m)));
        SET(m, heap_swing_count, (double)heap->swing_count);
    }
    SET(m, survivor_full_pct, percent((double)heap->survivor_full_count, (double)heap->survivor_seen_count));
    SET(m, max_tenuring_count, either(heap->max_tenuring, jvm_flags_value(&m->run->flags, "MaxTenuringThreshold")));
    SET(m, small_eden_pct, percent(g1->small_edens, g1->young_gcs));
    SET(m, young_size_spread_pct, 100 - percent(g1->least_young_bytes, g1->most_young_bytes));
    SET(m, humongous_mean_bytes, quotient(g1->humongous_bytes, g1->humongous_count));
}

void measure_heap_flow(struct measure *m)
{
    const struct run *run = m->run;
    struct heap_tally *tally = m->heap = alloc_zeroed(1, sizeof *tally);
    *tally = (struct heap_tally){
        .allocated.bytes = NAN,
        .promoted.bytes = NAN,
        .direct.bytes = NAN,
        .minutes.top_rate = NAN,
        .promotions.top_bytes = NAN,
        .g1 = { .least_young_bytes = NAN, .most_young_bytes = NAN },
        .used_peak_bytes = NAN,
        .after_peak_bytes = NAN,
        .live_peak_bytes = NAN,
    };
    array_reserve(&tally->after_bytes, (size_t)(m->end - m->first));
    trend_begin(&tally->after_trend, m->census.steady.from_ns, run->window.to_ns, NAN);
    struct heap_cursor cursor = heap_cursor_at(run, run->window.first_event);
    for (const struct event *event = m->first; event < m->end; event++) {
        struct heap_step step;
        see_sizes(tally, run, event);
        if (heap_cursor_step(&cursor, event, &step))
            see_step(tally, m, event, &step);
    }
    set_flows(m, tally);
    set_bursts(m, tally);
    set_levels(m, tally);
    array_free(&tally->minutes.rates);
    array_free(&tally->after_bytes);
    array_free(&tally->live_bytes);
    array_free(&tally->old_live_bytes);
}

void measure_heap(struct measure *m)
{
    set_trend(m, m->heap);
    set_shape(m, &m->heap->g1);
    array_free(&m->heap->live_points);
    free(m->heap);
}

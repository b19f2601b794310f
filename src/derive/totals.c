#include "derive/totals.h"

#include "base/unknown.h"

/* A major cycle of generational ZGC, with its two young collections, has the most pauses under one GC id. */
enum { MOST_PAUSES_PER_ID = 8 };

/* How far past a stretch to look for a pause that began in it. Few events can end during one pause. */
enum { LOOK_AHEAD_EVENTS = 8 };

struct flows flows_begin(void)
{
    return (struct flows){ .allocated_bytes = NAN, .promoted_bytes = NAN, .direct_bytes = NAN, .copied_bytes = NAN };
}

void flows_add(struct flows *flows, const struct heap_step *step)
{
    flows->allocated_bytes = plus_known(flows->allocated_bytes, step->allocated_bytes);
    flows->promoted_bytes = plus_known(flows->promoted_bytes, step->promoted_bytes);
    flows->direct_bytes = plus_known(flows->direct_bytes, step->direct_bytes);
    flows->copied_bytes = plus_known(flows->copied_bytes, step->survived_bytes + step->promoted_bytes);
    flows->hidden_bytes += step->hidden_bytes;
    flows->has_holes |= step->has_hole;
    flows->hides_promotion |= step->hides_promotion;
    if (step->is_untimed) {
        flows->untimed_bytes += either(step->allocated_bytes, 0);
        return;
    }
    flows->elapsed_ns += step->elapsed_ns;
    flows->allocating_ns += step->has_hole ? 0 : step->elapsed_ns;
}

/* Where jstat's rows hide some of the allocation, all that is sure is what they showed, spread over the whole time. */
struct estimate flows_allocation_rate(const struct flows *flows)
{
    double bytes = flows->allocated_bytes - flows->untimed_bytes, seconds = seconds_of(flows->allocating_ns);
    return estimate_between(quotient(bytes, seconds), quotient(bytes, seconds_of(flows->elapsed_ns)),
                            flows->has_holes ? INFINITY : quotient(bytes + flows->hidden_bytes, seconds));
}

struct estimate flows_promotion_rate(const struct flows *flows)
{
    return estimate_at_least(quotient(flows->promoted_bytes, seconds_of(flows->elapsed_ns)), flows->hides_promotion);
}

static double most_pauses_in(const struct run *run, const struct loss *loss)
{
    switch ((enum loss_kind)loss->kind) {
    case LOSS_PAUSE:
    case LOSS_CUT_RECORD:
        return 1;
    case LOSS_DROPPED:
        return loss->count;
    case LOSS_IDS:
    case LOSS_IDS_IN_GAP:
        return (double)loss->count * (run->traits.split_heap && !run->traits.concurrent ? 1 : MOST_PAUSES_PER_ID);
    case LOSS_UNCOUNTED:
        return INFINITY;
    default: /* a pause that is under way as the input ends has not ended in any stretch of it */
        return 0;
    }
}

static void count_losses(struct totals *totals)
{
    const struct run *run = totals->run;
    const struct loss *losses = run->losses.list.items;
    struct period period = totals->period;
    while (totals->first_loss < run->losses.list.count && losses[totals->first_loss].to_ns < period.from_ns)
        totals->first_loss++;
    for (size_t i = totals->first_loss; i < run->losses.list.count && losses[i].from_ns <= period.to_ns; i++) {
        const struct loss *loss = &losses[i];
        if (!loss_touches(loss, period.from_ns, period.to_ns))
            continue;
        bool is_in_gap =
            loss->kind == LOSS_IDS_IN_GAP || (loss->kind == LOSS_UNCOUNTED && loss->to_ns > loss->from_ns &&
                                              run_covered_s(run, loss->from_ns, loss->to_ns) == 0);
        totals->lost_pauses += most_pauses_in(run, loss);
        totals->lost_in_span += is_in_gap ? 0 : most_pauses_in(run, loss);
        totals->lost_details |= loss->kind == LOSS_DETAIL;
        /* Where jstat's rows are lost across an end of the stretch, its counts cannot be divided there. */
        bool hides_end = (loss->from_ns < period.from_ns && loss->to_ns > period.from_ns) ||
                         (loss->from_ns < period.to_ns && loss->to_ns > period.to_ns);
        totals->lost_time |= loss->kind == LOSS_TIME || (hides_end && run->shows.only_totals);
    }
}

void totals_begin_next(struct totals *totals, int64_t to_ns)
{
    *totals = (struct totals){ .run = totals->run,
                               .period = { totals->period.to_ns, to_ns },
                               .first_loss = totals->first_loss,
                               .flows = flows_begin(),
                               .user_ms = NAN,
                               .sys_ms = NAN,
                               .after_min_bytes = NAN,
                               .after_peak_bytes = NAN };
    count_losses(totals);
}

struct totals totals_begin(const struct run *run, int64_t from_ns, int64_t to_ns)
{
    struct totals totals = { .run = run, .period.to_ns = from_ns };
    totals_begin_next(&totals, to_ns);
    return totals;
}

/* The larger of two maxima. It has a value if the bounds leave only one. */
static struct estimate longer(struct estimate a, struct estimate b)
{
    double low = larger(a.low, b.low), high = larger(a.high, b.high);
    return isnan(a.high + b.high) ? estimate_unknown() : estimate_of(low == high ? low : NAN, low, high);
}

__attribute__((noinline)) static void add_row(struct totals *totals, const struct heap_step *step)
{
    totals->sampled_ns += step->elapsed_ns;
    if (totals->rows++ > 0 && counters_stand_still(totals->run, step->earlier_row, step->event))
        return;
    struct counts *sum = &totals->sampled, row = step_counts(totals->run, step);
    sum->pause_count = estimate_sum(sum->pause_count, row.pause_count);
    sum->pause_total_ms = estimate_sum(sum->pause_total_ms, row.pause_total_ms);
    sum->pause_max_ms = longer(sum->pause_max_ms, row.pause_max_ms);
    sum->young_gc_count = estimate_sum(sum->young_gc_count, row.young_gc_count);
    sum->young_pause_total_ms = estimate_sum(sum->young_pause_total_ms, row.young_pause_total_ms);
    sum->full_gc_count = estimate_sum(sum->full_gc_count, row.full_gc_count);
    sum->full_gc_total_ms = estimate_sum(sum->full_gc_total_ms, row.full_gc_total_ms);
    sum->full_gc_max_ms = longer(sum->full_gc_max_ms, row.full_gc_max_ms);
}

static void add_pause(struct totals *totals, const struct event *event)
{
    if (totals->pauses.count == 0 && event_start_ns(event) < totals->period.from_ns)
        totals->early_ns = totals->period.from_ns - event_start_ns(event);
    totals->last_pause = event;
    tally_add(&totals->pauses, event->duration_ns);
    if (event->kind <= EVENT_FULL)
        tally_add(event->kind == EVENT_FULL ? &totals->full : &totals->young, event->duration_ns);
}

static void raise_peak(struct amount *peak, struct amount a, struct amount b)
{
    uint32_t larger_one = a.plus_one > b.plus_one ? a.plus_one : b.plus_one;
    peak->plus_one = larger_one > peak->plus_one ? larger_one : peak->plus_one;
}

void totals_add_counts(struct totals *totals, const struct heap_step *step)
{
    const struct event *event = step->event;
    if (event_is_pause(event))
        add_pause(totals, event);
    else if (event->kind == EVENT_STALL && event->name != STALL_PACING)
        tally_add(&totals->stalls, event->duration_ns);
    else if (step->earlier_row != NULL)
        add_row(totals, step);
    totals->young_gcs += event_is_young_gc(event);
    totals->cycles += event_opens_cycle(event);
}

void totals_add(struct totals *totals, const struct heap_step *step)
{
    const struct event *event = step->event;
    totals_add_counts(totals, step);
    flows_add(&totals->flows, step);
    totals->after_min_bytes = smaller(totals->after_min_bytes, step->after_bytes);
    totals->after_peak_bytes = larger(totals->after_peak_bytes, step->after_bytes);
    raise_peak(&totals->used_kb, event->heap_before_kb, event->heap_after_kb);
    raise_peak(&totals->committed_kb, event->heap_capacity_kb, event->heap_capacity_kb);
    const struct detail *detail = run_detail(totals->run, event);
    totals->lost_details |= step->lacks_sizes;
    totals->lacks_cpu_times |= event->kind < EVENT_PHASE && !amount_known(detail->collection.user_ms);
    if (event->detail == 0)
        return;
    if (event_is_pause(event)) {
        totals->user_ms = plus_known(totals->user_ms, amount_value(detail->collection.user_ms));
        totals->sys_ms = plus_known(totals->sys_ms, amount_value(detail->collection.sys_ms));
    }
    raise_peak(&totals->metaspace_used_kb, detail->metaspace.used_before_kb, detail->metaspace.used_after_kb);
    raise_peak(&totals->metaspace_committed_kb, detail->metaspace.committed_before_kb,
               detail->metaspace.committed_after_kb);
}

/* A stretch that lies wholly in a gap shows nothing. */
static bool shows_collections(const struct totals *totals)
{
    const struct run *run = totals->run;
    struct period period = totals->period;
    return run->shows.collections && (run->gaps.count == 0 || period.to_ns <= period.from_ns ||
                                      run_covered_s(run, period.from_ns, period.to_ns) > 0);
}

struct estimate totals_count(const struct totals *totals, int64_t count)
{
    return estimate_between(shows_collections(totals) ? (double)count : NAN, (double)count,
                            (double)count + totals->lost_pauses);
}

struct estimate totals_ms(const struct totals *totals, int64_t ns)
{
    return estimate_at_least(shows_collections(totals) ? ms_of(ns) : NAN, totals->lost_pauses > 0);
}

/* Time that jstat's rows leave out may hold any number of collections. */
static struct counts sampled_counts(const struct totals *totals)
{
    struct counts counts = totals->sampled;
    struct estimate *all[] = { &counts.pause_count,          &counts.pause_total_ms, &counts.pause_max_ms,
                               &counts.young_gc_count,       &counts.full_gc_count,  &counts.full_gc_total_ms,
                               &counts.young_pause_total_ms, &counts.full_gc_max_ms };
    for (size_t i = 0; i < COUNT_OF(all) && totals->lost_time; i++)
        all[i]->high = isnan(all[i]->high) ? NAN : INFINITY;
    return counts;
}

static struct counts counts_of(const struct totals *totals)
{
    if (totals->rows > 0)
        return sampled_counts(totals);
    const struct estimate unknown = estimate_unknown();
    bool shows_pauses = totals->run->shows.pauses;
    return (struct counts){ .pause_count = shows_pauses ? totals_count(totals, totals->pauses.count) : unknown,
                            .pause_total_ms = shows_pauses ? totals_ms(totals, totals->pauses.total_ns) : unknown,
                            .pause_max_ms = shows_pauses ? totals_ms(totals, totals->pauses.max_ns) : unknown,
                            .young_gc_count = totals_count(totals, totals->young_gcs),
                            .young_pause_total_ms = shows_pauses ? totals_ms(totals, totals->young.total_ns) : unknown,
                            .full_gc_count = totals_count(totals, totals->full.count),
                            .full_gc_total_ms = totals_ms(totals, totals->full.total_ns),
                            .full_gc_max_ms = totals_ms(totals, totals->full.max_ns) };
}

/* A pause counts in the stretch in which it ends, but a share of the time must take only the part inside. This is what
 * that adds to the sum of the pauses: the start of one that ends later, less the start of one that began earlier. */
static double border_ms(const struct totals *totals)
{
    const struct run *run = totals->run;
    size_t next = run_first_event_from(run, totals->period.to_ns);
    for (size_t i = next; i < run->events.count && i - next < LOOK_AHEAD_EVENTS; i++) {
        const struct event *event = &run->events.items[i];
        if (event_is_pause(event) && (totals->last_pause == NULL || event > totals->last_pause))
            return ms_of(overlap_ns(totals->period, (struct period){ event_start_ns(event), event->end_ns }) -
                         totals->early_ns);
    }
    return -ms_of(totals->early_ns);
}

/* Gaps are no part of the span, so what was lost in them does not bear on a share of it. */
static struct estimate share_of_time(const struct totals *totals, struct estimate ms, double more_ms, double span_s)
{
    double span_ms = totals->rows > 0 ? ms_of(totals->sampled_ns) : span_s * 1000;
    double high_ms = totals->rows > 0 || totals->lost_in_span > 0 ? ms.high : ms.value;
    double pct = percent(ms.value + more_ms, span_ms), high_pct = percent(high_ms + more_ms, span_ms);
    return estimate_between(pct < 0 ? 0 : pct > 100 ? 100 : pct, 100, fmin(high_pct, 100));
}

static struct estimate open_above_if(bool may_be_more, struct estimate estimate)
{
    estimate.high = may_be_more && !isnan(estimate.value) ? INFINITY : estimate.high;
    return estimate;
}

/* Where sizes are lost, all that is sure is the bytes that were seen, spread over the whole span. */
static struct estimate rate_with_losses(bool has_losses, struct estimate rate, double bytes, double span_s)
{
    return has_losses ? estimate_between(rate.value, smaller(rate.low, quotient(bytes, span_s)), INFINITY) : rate;
}

/* A lost collection hides what was allocated before it and what it moved, while the time still counts. */
static void set_flows(const struct totals *totals, struct figures *figures)
{
    const struct flows *flows = &totals->flows;
    bool lost_any = totals->lost_pauses > 0, lost_sizes = lost_any || totals->lost_details;
    bool lost_inside = totals->lost_in_span > 0 || totals->lost_details;
    /* The first step of a JVM's life counts from its launch, which is before the first line. */
    const struct run *run = totals->run;
    bool has_launch = run->from_launch && run->clock == RUN_CLOCK_UPTIME && totals->period.from_ns <= run->first_ns;
    double span_s = figures->span_s.value + (has_launch ? seconds_of(run->first_ns) : 0);
    figures->allocated_bytes =
        open_above_if(lost_sizes || flows->has_holes, estimate_between(flows->allocated_bytes, flows->allocated_bytes,
                                                                       flows->allocated_bytes + flows->hidden_bytes));
    figures->allocation_rate_bytes_per_s = rate_with_losses(lost_inside, flows_allocation_rate(flows),
                                                            flows->allocated_bytes - flows->untimed_bytes, span_s);
    figures->promoted_bytes = estimate_at_least(flows->promoted_bytes, lost_sizes || flows->hides_promotion);
    figures->promotion_rate_bytes_per_s =
        rate_with_losses(lost_inside, flows_promotion_rate(flows), flows->promoted_bytes, span_s);
    figures->large_object_bytes = estimate_at_least(flows->direct_bytes, lost_sizes || totals->rows > 0);
    figures->copied_bytes = estimate_at_least(flows->copied_bytes, lost_sizes);
    figures->pause_cpu_ms = estimate_at_least(totals->user_ms + totals->sys_ms, lost_sizes || totals->lacks_cpu_times);
    figures->pause_user_cpu_ms = estimate_at_least(totals->user_ms, lost_sizes || totals->lacks_cpu_times);
}

/* A peak may lie in a lost collection, or between two of jstat's rows. It cannot lie above the heap's maximum. */
static void set_peaks(const struct totals *totals, struct figures *figures)
{
    const struct run *run = totals->run;
    double max_bytes = either(amount_bytes(run->jvm.heap_max_kb), INFINITY), used_bytes = amount_bytes(totals->used_kb);
    bool lost_any = totals->lost_pauses > 0 || totals->lost_details;
    used_bytes = isnan(used_bytes) ? NAN : larger(used_bytes, totals->after_peak_bytes); /* which may be to the K */
    figures->heap_used_peak_bytes =
        estimate_between(used_bytes, used_bytes, lost_any || run->shows.only_totals ? max_bytes : 0);
    /* Where Shenandoah's last cleanup is lost, an earlier one passes for the end of its cycle. So does the row
     * beside jstat's lowest. */
    bool may_be_mid_cycle =
        (totals->rows > 0 ? lost_any : totals->lost_pauses > 0) && run->traits.evacuates_concurrently;
    figures->heap_after_gc_peak_bytes = estimate_between(
        totals->after_peak_bytes, may_be_mid_cycle ? 0 : totals->after_peak_bytes, lost_any ? max_bytes : 0);
    figures->heap_after_gc_min_bytes = estimate_exact(totals->after_min_bytes);
    double committed_bytes = amount_value(totals->committed_kb) > 0 ? amount_bytes(totals->committed_kb) : NAN;
    figures->heap_committed_peak_bytes = estimate_between(committed_bytes, committed_bytes, lost_any ? max_bytes : 0);
    figures->metaspace_used_peak_bytes = estimate_at_least(amount_bytes(totals->metaspace_used_kb), lost_any);
    figures->metaspace_committed_peak_bytes = estimate_at_least(amount_bytes(totals->metaspace_committed_kb), lost_any);
}

/* More time passed than the run's clock shows, and nothing says how much. */
static void widen_for_lost_time(struct figures *figures)
{
    struct estimate *per_time[] = { &figures->pause_time_pct, &figures->young_time_pct,
                                    &figures->allocation_rate_bytes_per_s, &figures->promotion_rate_bytes_per_s };
    for (size_t i = 0; i < COUNT_OF(per_time); i++)
        *per_time[i] = estimate_between(per_time[i]->value, 0, per_time[i]->high);
    figures->span_s = open_above_if(true, figures->span_s);
    figures->young_interval_s = open_above_if(true, figures->young_interval_s);
}

struct figures totals_figures(const struct totals *totals)
{
    double span_s = run_covered_s(totals->run, totals->period.from_ns, totals->period.to_ns);
    struct figures figures = { .counts = counts_of(totals),
                               .span_s = estimate_exact(span_s),
                               .concurrent_cycle_count = totals_count(totals, totals->cycles),
                               .stall_count = totals_count(totals, totals->stalls.count),
                               .stall_total_ms = totals_ms(totals, totals->stalls.total_ns),
                               .stall_max_ms = totals_ms(totals, totals->stalls.max_ns) };
    figures.pause_time_pct = share_of_time(totals, figures.counts.pause_total_ms, border_ms(totals), span_s);
    figures.young_time_pct = share_of_time(totals, figures.counts.young_pause_total_ms, 0, span_s);
    double young_pauses = totals->rows > 0 ? figures.counts.young_gc_count.value : (double)totals->young.count;
    double young_span_s = totals->rows > 0 ? seconds_of(totals->sampled_ns) : span_s;
    double interval_s = young_span_s > 0 ? quotient(young_span_s, young_pauses) : NAN;
    double most_young_pauses = totals->rows > 0 && totals->lost_time ? INFINITY : young_pauses + totals->lost_in_span;
    figures.young_interval_s = estimate_between(interval_s, young_span_s / most_young_pauses, 0);
    set_flows(totals, &figures);
    set_peaks(totals, &figures);
    if (totals->lost_time)
        widen_for_lost_time(&figures);
    return figures;
}

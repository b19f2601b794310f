#include "analysis/series.h"

#include "analysis/thinning.h"
#include "analysis/walk.h"
#include "base/unknown.h"
#include "derive/totals.h"

/* A rate is taken over a second, but so that a run has between these numbers of them. */
enum { FEWEST_RATES = 200, MOST_RATES = 20000 };

/* Thinning spares this part of the limit for the first Full GCs and metaspace hits, however short they are. */
enum { SPARED_DIVISOR = 100 };

struct plotter {
    const struct run *run;
    series_visitor *visit;
    void *context;
    struct series_row row, blank;
    struct flows flows; /* they add up until they span enough time to give a steady rate */
    double rate_stretch_ns;
    struct totals left_out;
    size_t left_out_events;
    struct totals losses; /* of the time since the last row */
};

static double size_of(struct amount kb, bool is_cut_to_mb)
{
    return is_cut_to_mb && amount_value(kb) == 0 ? SERIES_UNDER_1M : amount_bytes(kb);
}

static void set_times(const struct run *run, const struct walk_stop *stop, double *values)
{
    const struct event *event = stop->event;
    values[SERIES_END] = series_x(run, stop->index, event->end_ns);
    values[SERIES_DURATION] = event_is_pause(event) || event->duration_ns > 0 ? event_duration_ms(event) : NAN;
    values[SERIES_GC_ID] = amount_value(event->gc_id);
    if (event->end_epoch_ms != 0 && run->clock != RUN_CLOCK_NONE) {
        double zone_ms = event->utc_offset_min != DATE_NO_ZONE ? event->utc_offset_min * 60e3 : 0;
        values[SERIES_WALL_OFFSET] = (double)event->end_epoch_ms + zone_ms - series_whole_ms(values[SERIES_END]);
    }
}

static void set_heap(const struct run *run, const struct event *event, double *values)
{
    bool in_mb = (event->flags & EVENT_HEAP_IN_MB) != 0;
    values[SERIES_HEAP_COMMITTED] = size_of(event->heap_capacity_kb, in_mb);
    if (event->kind == EVENT_SAMPLE && (event->flags & EVENT_COUNTERS) == 0)
        return;
    struct generations sizes = heap_generations(run, event);
    values[SERIES_HEAP_BEFORE] = size_of(event->heap_before_kb, in_mb);
    values[SERIES_HEAP_AFTER] = size_of(event->heap_after_kb, in_mb);
    values[SERIES_YOUNG_BEFORE] = sizes.young_before_bytes;
    values[SERIES_YOUNG_AFTER] = sizes.young_after_bytes;
    values[SERIES_OLD_BEFORE] = sizes.old_before_bytes;
    values[SERIES_OLD_AFTER] = sizes.old_after_bytes;
}

static void set_threshold(const struct threshold_row *threshold, double *values)
{
    if (threshold == NULL)
        return;
    values[SERIES_THRESHOLD] = amount_bytes(threshold->to_kb);
    if (threshold->low_kb.plus_one != threshold->high_kb.plus_one) {
        values[SERIES_THRESHOLD_LOW] = amount_bytes(threshold->low_kb);
        values[SERIES_THRESHOLD_HIGH] = amount_bytes(threshold->high_kb);
    }
}

static void set_metaspace(const struct walk_stop *stop, double *values)
{
    const struct metaspace_sizes *sizes = &stop->detail->metaspace;
    bool in_mb = (stop->event->flags & EVENT_METASPACE_IN_MB) != 0;
    values[SERIES_METASPACE_BEFORE] = size_of(sizes->used_before_kb, in_mb);
    values[SERIES_METASPACE_AFTER] = size_of(sizes->used_after_kb, in_mb);
    values[SERIES_COMMITTED_BEFORE] = size_of(sizes->committed_before_kb, in_mb);
    values[SERIES_COMMITTED_AFTER] = size_of(sizes->committed_after_kb, in_mb);
    set_threshold(stop->threshold, values);
    if (stop->hit_count > 0) {
        const struct metaspace_hit *hit = &stop->hits[0];
        double threshold_bytes = hit->kind == HIT_THRESHOLD ? amount_bytes(hit->threshold_kb) : NAN;
        values[SERIES_HIT] =
            either(threshold_bytes, either(amount_bytes(hit->committed_kb), amount_bytes(sizes->used_before_kb)));
    }
}

static void set_sample(const struct run *run, const struct walk_stop *stop, double *values)
{
    if ((stop->event->flags & EVENT_COUNTERS) == 0)
        return;
    values[SERIES_OLD_PCT] = amount_value(stop->detail->counters.old_used_bp) / 100;
    values[SERIES_METASPACE_PCT] = amount_value(stop->detail->counters.metaspace_used_bp) / 100;
    if (stop->step.earlier_row == NULL)
        return;
    struct counts counts = step_counts(run, &stop->step);
    values[SERIES_SAMPLED_PAUSES] = counts.pause_count.low;
    values[SERIES_SAMPLED_MS] = counts.pause_total_ms.low;
    values[SERIES_SAMPLED_FULL_GCS] = counts.full_gc_count.low;
    values[SERIES_SAMPLED_FULL_MS] = counts.full_gc_total_ms.low;
    if (counts.pause_count.high > counts.pause_count.low || counts.full_gc_count.high > counts.full_gc_count.low)
        values[SERIES_UNSURE] = 1;
}

static void set_rates(struct plotter *plotter, const struct heap_step *step)
{
    /* Nothing is allocated between two pauses in a row, which is no fall in the rate. */
    if (step->elapsed_ns == 0 || (event_is_pause(step->event) && step->allocated_bytes == 0) ||
        (double)plotter->flows.elapsed_ns < plotter->rate_stretch_ns)
        return;
    plotter->row.values[SERIES_ALLOCATION] = flows_allocation_rate(&plotter->flows).value;
    plotter->row.values[SERIES_PROMOTION] = flows_promotion_rate(&plotter->flows).value;
    plotter->flows = flows_begin();
}

static void set_left_out(struct plotter *plotter, double *values)
{
    const struct totals *totals = &plotter->left_out;
    bool sampled = totals->rows > 0;
    values[SERIES_LEFT_OUT_EVENTS] = (double)plotter->left_out_events;
    values[SERIES_LEFT_OUT_PAUSES] = sampled ? totals->sampled.pause_count.low : (double)totals->pauses.count;
    values[SERIES_LEFT_OUT_MS] = sampled ? totals->sampled.pause_total_ms.low : ms_of(totals->pauses.total_ns);
    values[SERIES_LEFT_OUT_LONGEST] = ms_of(totals->pauses.max_ns);
    values[SERIES_LEFT_OUT_FULL_GCS] = sampled ? totals->sampled.full_gc_count.low : (double)totals->full.count;
    values[SERIES_LEFT_OUT_STALLS] = (double)totals->stalls.count;
    plotter->left_out = (struct totals){ .run = plotter->run };
    plotter->left_out_events = 0;
}

static void finish_row(struct plotter *plotter, int64_t end_ns)
{
    if (plotter->left_out_events > 0)
        set_left_out(plotter, plotter->row.values);
    if (plotter->run->losses.list.count > 0) {
        totals_begin_next(&plotter->losses, end_ns);
        if (plotter->losses.lost_pauses > 0)
            plotter->row.values[SERIES_UNSURE] = 1;
    }
    plotter->visit(&plotter->row, plotter->context);
    plotter->row = plotter->blank;
}

static void add_event(struct plotter *plotter, const struct walk_stop *stop)
{
    struct series_row *row = &plotter->row;
    row->event = stop->event;
    row->explained = stop->explained;
    set_times(plotter->run, stop, row->values);
    set_heap(plotter->run, stop->event, row->values);
    set_metaspace(stop, row->values);
    set_sample(plotter->run, stop, row->values);
    set_rates(plotter, &stop->step);
    finish_row(plotter, stop->event->end_ns);
}

/* An edge has the threshold that is in force where the walk stands. */
static void add_edge(struct plotter *plotter, const struct walk *walk, double x, int64_t time_ns)
{
    const struct metaspace_replay *metaspace = &walk->replay->metaspace;
    plotter->row.values[SERIES_END] = x;
    if (metaspace->thresholds.count > 0)
        set_threshold(&metaspace->thresholds.items[walk->next_threshold - (walk->next_threshold > 0)],
                      plotter->row.values);
    finish_row(plotter, time_ns);
}

void series_each(const struct replay *replay, size_t most_pauses, series_visitor *visit, void *context)
{
    const struct run *run = replay->run;
    const struct window *window = &run->window;
    double span_ns = (double)(window->to_ns - window->from_ns);
    struct plotter plotter = { .run = run,
                               .visit = visit,
                               .context = context,
                               .flows = flows_begin(),
                               .rate_stretch_ns = fmax(fmin(span_ns / FEWEST_RATES, NS_PER_S), span_ns / MOST_RATES),
                               .left_out.run = run,
                               .losses = totals_begin(run, window->from_ns, window->from_ns) };
    for (size_t column = 0; column < SERIES_COLUMN_COUNT; column++)
        plotter.blank.values[column] = NAN;
    plotter.row = plotter.blank;

    bool *chosen = thinning_choose(run, most_pauses);
    size_t spared = 0;
    struct walk walk = walk_begin(replay);
    add_edge(&plotter, &walk, series_x(run, window->first_event, window->from_ns), window->from_ns);
    for (struct walk_stop stop; walk_next(&walk, &stop);) {
        flows_add(&plotter.flows, &stop.step);
        if (chosen == NULL || chosen[stop.index - window->first_event] ||
            ((stop.explained != NULL || stop.hit_count > 0) && spared++ < most_pauses / SPARED_DIVISOR)) {
            add_event(&plotter, &stop);
        } else {
            totals_add_counts(&plotter.left_out, &stop.step);
            plotter.left_out_events++;
        }
    }
    add_edge(&plotter, &walk, series_x(run, window->end_event, window->to_ns), window->to_ns);
    free(chosen);
}

#include "analysis/series.h"

#include "analysis/thinner.h"
#include "analysis/walk.h"
#include "derive/totals.h"
#include "model/whatif/metaspace.h"
#include "timeline/moment.h"

/* A marked point takes a sentence in the report, so those series get fewer slices. */
enum { MARKED_SLICE_DIVISOR = 4 };

/* The first points are all kept: start-up is over within a slice or two, and it is where the threshold climbs. */
enum { START_UP_DIVISOR = 10 };

enum { RATE_STRETCHES = 200, CLOCK_DRIFT_MS = 2000, MOST_FULL_GCS_PER_ROW = 100 };

struct plotter {
    const struct replay *replay;
    const struct run *run;
    struct run_series *out;
    struct thinner thinners[SERIES_COUNT];
    struct flows flows; /* they add up until they span enough time to give a steady rate */
    double rate_stretch_ns;
};

static void plot(struct plotter *plotter, enum series_id id, size_t event, double x, double y)
{
    thinner_add(&plotter->thinners[id], (struct point){ x, y, event });
}

/* After a thinned slice a staircase would go on at that slice's extreme, and not at its last value. */
static void plot_stair(struct plotter *plotter, enum series_id id, double *level, double x, double y)
{
    struct thinner *thinner = &plotter->thinners[id];
    if (thinner->has_points && x >= thinner->slice_end) {
        thinner_flush(thinner);
        if (array_last(thinner->kept)->y != *level)
            *array_push(thinner->kept) = (struct point){ .x = thinner->slice_end, .y = *level };
    }
    if (isnan(y) && !isnan(*level) && thinner->slice_width == 0)
        *array_push(thinner->kept) = (struct point){ .x = x, .y = NAN };
    if (y != *level)
        plot(plotter, id, 0, x, y);
    *level = y;
}

/* Carries the last value to the right edge. */
static void end_stairs(struct plotter *plotter, enum series_id id, double level)
{
    thinner_flush(&plotter->thinners[id]);
    if (!isnan(level))
        *array_push(&plotter->out->series[id]) = (struct point){ .x = plotter->out->to_x, .y = level };
}

static void plot_heap(struct plotter *plotter, const struct walk_stop *stop, double start_x, double end_x)
{
    const struct event *event = stop->event;
    size_t index = stop->index;
    plot(plotter, SERIES_HEAP_COMMITTED, index, end_x, amount_bytes(event->heap_capacity_kb));
    if (event->kind == EVENT_SAMPLE && (event->flags & EVENT_COUNTERS) == 0)
        return;
    struct generations sizes = heap_generations(plotter->run, event);
    if (event->kind == EVENT_SAMPLE) {
        const struct counters *counters = &stop->detail->counters;
        plot(plotter, SERIES_HEAP_SAMPLED, index, end_x, amount_bytes(event->heap_after_kb));
        plot(plotter, SERIES_YOUNG_SAMPLED, index, end_x, sizes.young_after_bytes);
        plot(plotter, SERIES_OLD_SAMPLED, index, end_x, sizes.old_after_bytes);
        plot(plotter, SERIES_OLD_PCT, index, end_x, amount_value(counters->old_used_bp) / 100);
        plot(plotter, SERIES_METASPACE_PCT, index, end_x, amount_value(counters->metaspace_used_bp) / 100);
        return;
    }
    /* A remark or cleanup finds the heap at some point of eden's filling, which says nothing of either envelope. */
    if (event->kind >= EVENT_INITIAL_MARK && event->kind <= EVENT_CLEANUP)
        return;
    plot(plotter, SERIES_HEAP_BEFORE, index, start_x, amount_bytes(event->heap_before_kb));
    plot(plotter, SERIES_HEAP_AFTER, index, end_x, amount_bytes(event->heap_after_kb));
    plot(plotter, SERIES_YOUNG_BEFORE, index, start_x, sizes.young_before_bytes);
    plot(plotter, SERIES_YOUNG_AFTER, index, end_x, sizes.young_after_bytes);
    plot(plotter, SERIES_OLD_BEFORE, index, start_x, sizes.old_before_bytes);
    plot(plotter, SERIES_OLD_AFTER, index, end_x, sizes.old_after_bytes);
}

static void plot_metaspace(struct plotter *plotter, const struct walk_stop *stop, double start_x, double end_x)
{
    const struct metaspace_sizes *sizes = &stop->detail->metaspace;
    plot(plotter, SERIES_METASPACE_USED, stop->index, start_x, amount_bytes(sizes->used_before_kb));
    plot(plotter, SERIES_METASPACE_USED, stop->index, end_x, amount_bytes(sizes->used_after_kb));
    plot(plotter, SERIES_METASPACE_COMMITTED, stop->index, start_x, amount_bytes(sizes->committed_before_kb));
    plot(plotter, SERIES_METASPACE_COMMITTED, stop->index, end_x, amount_bytes(sizes->committed_after_kb));
    if (stop->hit_count > 0) {
        const struct metaspace_hit *hit = &stop->hits[0];
        struct amount level_kb = hit->kind == HIT_THRESHOLD && amount_known(hit->threshold_kb) ? hit->threshold_kb
                                 : amount_known(hit->committed_kb)                             ? hit->committed_kb
                                                                                               : sizes->used_before_kb;
        plot(plotter, SERIES_HITS, stop->index, start_x, amount_bytes(level_kb));
    }
}

static void plot_pause(struct plotter *plotter, const struct walk_stop *stop, double x)
{
    static const enum series_id by_kind[] = {
        [EVENT_YOUNG] = SERIES_YOUNG_PAUSES,
        [EVENT_MIXED] = SERIES_MIXED_PAUSES,
        [EVENT_FULL] = SERIES_FULL_GCS,
        [EVENT_DEGENERATED] = SERIES_DEGENERATED_GCS,
        [EVENT_INITIAL_MARK] = SERIES_CYCLE_PAUSES,
        [EVENT_REMARK] = SERIES_CYCLE_PAUSES,
        [EVENT_CLEANUP] = SERIES_CYCLE_PAUSES,
        [EVENT_PHASE] = SERIES_CYCLE_PAUSES,
    };
    const struct event *event = stop->event;
    if (event_is_pause(event))
        plot(plotter, by_kind[event->kind], stop->index, x, event_duration_ms(event));
    else if (event->kind == EVENT_STALL && event->name != STALL_PACING)
        plot(plotter, SERIES_STALLS, stop->index, x, event_duration_ms(event));
    if (stop->step.earlier_row == NULL)
        return;
    struct counts counts = step_counts(plotter->run, &stop->step);
    if (counts.pause_total_ms.value > 0)
        plot(plotter, SERIES_SAMPLED_PAUSES, stop->index, x, counts.pause_total_ms.value);
    /* Each Full GC between two rows gets a point at their mean length, evenly spread over that time. */
    double full_gcs = stop->explained != NULL ? counts.full_gc_count.value : 0;
    double width = x - series_x(plotter->run, stop->index - 1, stop->step.earlier_row->end_ns);
    for (int left = (int)fmin(full_gcs, MOST_FULL_GCS_PER_ROW), shown = left; left > 0; left--)
        plot(plotter, SERIES_FULL_GCS, stop->index, x - width * (left - 1) / shown,
             counts.full_gc_total_ms.value / full_gcs);
}

static void plot_rates(struct plotter *plotter, const struct walk_stop *stop, double x)
{
    const struct heap_step *step = &stop->step;
    flows_add(&plotter->flows, step);
    /* Nothing is allocated between two pauses in a row, which is no fall in the rate. */
    if (step->elapsed_ns == 0 || (event_is_pause(step->event) && step->allocated_bytes == 0) ||
        (double)plotter->flows.elapsed_ns < plotter->rate_stretch_ns)
        return;
    plot(plotter, SERIES_ALLOCATION, stop->index, x, flows_allocation_rate(&plotter->flows).value);
    plot(plotter, SERIES_PROMOTION, stop->index, x, flows_promotion_rate(&plotter->flows).value);
    plotter->flows = flows_begin();
}

/* Lines end at a gap, once in a slice at most. */
static void plot_gap(struct plotter *plotter, double from_x, double to_x)
{
    for (size_t id = 0; id < SERIES_COUNT; id++) {
        struct thinner *thinner = &plotter->thinners[id];
        if (to_x - from_x < thinner->slice_width)
            continue;
        thinner_flush(thinner);
        if (thinner->kept->count > 0 && !isnan(array_last(thinner->kept)->y))
            *array_push(thinner->kept) = (struct point){ .x = (from_x + to_x) / 2, .y = NAN };
    }
}

static void plot_events(struct plotter *plotter)
{
    struct walk_stop stop;
    for (struct walk walk = walk_begin(plotter->replay); walk_next(&walk, &stop);) {
        const struct event *event = stop.event;
        double start_x = series_x(plotter->run, stop.index, event_start_ns(event));
        double end_x = series_x(plotter->run, stop.index, event->end_ns);
        if (event->kind == EVENT_MARKER && event->name == MARKER_GAP)
            plot_gap(plotter, start_x, end_x);
        plot_heap(plotter, &stop, start_x, end_x);
        plot_metaspace(plotter, &stop, start_x, end_x);
        plot_pause(plotter, &stop, start_x);
        plot_rates(plotter, &stop, end_x);
    }
}

static void plot_thresholds(struct plotter *plotter)
{
    const struct run *run = plotter->run;
    double level = NAN, low = NAN, high = NAN;
    bool exact = true;
    array_each (row, &plotter->replay->metaspace.thresholds) {
        double x = plotter->out->from_x;
        if (row->reason != THRESHOLD_INITIAL && row->event >= run->window.end_event)
            break;
        if (row->reason != THRESHOLD_INITIAL)
            x = fmax(x, series_x(run, row->event, run->events.items[row->event].end_ns));
        plot_stair(plotter, SERIES_THRESHOLD, &level, x, amount_bytes(row->to_kb));
        plot_stair(plotter, SERIES_THRESHOLD_LOW, &low, x, amount_bytes(row->low_kb));
        plot_stair(plotter, SERIES_THRESHOLD_HIGH, &high, x, amount_bytes(row->high_kb));
        exact = exact && row->low_kb.plus_one == row->high_kb.plus_one;
    }
    end_stairs(plotter, SERIES_THRESHOLD, level);
    end_stairs(plotter, SERIES_THRESHOLD_LOW, low);
    end_stairs(plotter, SERIES_THRESHOLD_HIGH, high);
    if (exact)
        plotter->out->series[SERIES_THRESHOLD_LOW].count = plotter->out->series[SERIES_THRESHOLD_HIGH].count = 0;
}

static void plot_limit(struct plotter *plotter, enum series_id id, double bytes)
{
    if (isfinite(bytes) && bytes > 0) {
        plot(plotter, id, 0, plotter->out->from_x, bytes);
        end_stairs(plotter, id, bytes);
    }
}

static void plot_advised_thresholds(struct plotter *plotter, const struct advice *advice)
{
    double given[METASPACE_FLAG_COUNT];
    bool changed = false;
    memcpy(given, plotter->replay->metaspace.given, sizeof given);
    array_each (flag, &advice->flags) {
        struct error unused;
        if (metaspace_whatif_models(flag->name))
            changed |= units_parse_bytes(flag->new_value, &given[metaspace_flag_named(flag->name)], &unused);
    }
    if (changed && plotter->run->clock != RUN_CLOCK_NONE) {
        struct metaspace_whatif whatif = { 0 };
        double level = NAN;
        metaspace_whatif(plotter->run, &plotter->replay->metaspace, given, &whatif);
        array_each (stair, &whatif.staircase) {
            double x = fmax(run_time_s(plotter->run, stair->time_ns), plotter->out->from_x);
            if (x <= plotter->out->to_x)
                plot_stair(plotter, SERIES_THRESHOLD_ADVISED, &level, x, stair->threshold_bytes);
        }
        end_stairs(plotter, SERIES_THRESHOLD_ADVISED, level);
        metaspace_whatif_free(&whatif);
    }
}

static int by_event(const void *left, const void *right)
{
    size_t a = ((const struct mark *)left)->event, b = ((const struct mark *)right)->event;
    return (a > b) - (a < b);
}

static int mark_against_row(const void *mark, const void *row)
{
    return by_event(mark, &(struct mark){ .event = ((const struct full_gc *)row)->event });
}

static void complete_mark(const struct replay *replay, struct mark *mark)
{
    const full_gc_list *lists[] = { &replay->full_gcs.full, &replay->full_gcs.degenerated, &replay->full_gcs.stalls };
    for (size_t i = 0; i < COUNT_OF(lists) && mark->explained == NULL; i++) {
        if (lists[i]->count > 0)
            mark->explained = bsearch(mark, lists[i]->items, lists[i]->count, sizeof(struct full_gc), mark_against_row);
    }
    mark->hit = metaspace_hit_at(&replay->metaspace, mark->event);
}

static void gather_marks(const struct replay *replay, struct run_series *out)
{
    static const enum series_id marked[] = { SERIES_FULL_GCS, SERIES_DEGENERATED_GCS, SERIES_STALLS, SERIES_HITS };
    for (size_t i = 0; i < COUNT_OF(marked); i++) {
        array_each (point, &out->series[marked[i]]) {
            if (!isnan(point->y))
                *array_push(&out->marks) = (struct mark){ .event = point->event };
        }
    }
    if (out->marks.count > 1)
        qsort(out->marks.items, out->marks.count, sizeof *out->marks.items, by_event);
    size_t kept = 0;
    array_each (mark, &out->marks) {
        complete_mark(replay, mark);
        bool repeats = kept > 0 && out->marks.items[kept - 1].event == mark->event;
        if (!repeats && (mark->explained != NULL || mark->hit != NULL))
            out->marks.items[kept++] = *mark;
    }
    out->marks.count = kept;
}

static void set_axis(const struct run *run, struct run_series *out)
{
    const struct window *window = &run->window;
    out->from_x = series_x(run, window->first_event, window->from_ns);
    out->to_x = series_x(run, window->end_event, window->to_ns);
    if (run->clock == RUN_CLOCK_NONE || window->first_event == window->end_event)
        return;
    int64_t zero_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
    struct date first = date_near(&run->events.items[window->first_event], zero_ns);
    struct date last = date_near(&run->events.items[window->end_event - 1], zero_ns);
    if (llabs(first.epoch_ms - last.epoch_ms) <= CLOCK_DRIFT_MS && first.utc_offset_min == last.utc_offset_min)
        out->date_at_zero = first;
}

static void set_thinning(struct plotter *plotter, size_t slices)
{
    const struct replay *replay = plotter->replay;
    struct run_series *out = plotter->out;
    const struct {
        enum series_id id;
        size_t count;
    } marked[] = { { SERIES_FULL_GCS, replay->full_gcs.full.count },
                   { SERIES_DEGENERATED_GCS, replay->full_gcs.degenerated.count },
                   { SERIES_STALLS, replay->full_gcs.stalls.count },
                   { SERIES_HITS, replay->metaspace.hits.count } };
    double width = fmax(out->to_x - out->from_x, 1e-3) / (double)slices;
    out->thinned = plotter->run->window.end_event - plotter->run->window.first_event > 2 * slices;
    for (size_t id = 0; id < SERIES_COUNT; id++) {
        bool follows_rows = id >= SERIES_THRESHOLD && id <= SERIES_THRESHOLD_HIGH;
        bool thin = follows_rows ? replay->metaspace.thresholds.count > 2 * slices
                                 : out->thinned || id == SERIES_THRESHOLD_ADVISED;
        plotter->thinners[id] = (struct thinner){ .kept = &out->series[id],
                                                  .slice_width = thin ? width : 0,
                                                  .kept_whole = slices / START_UP_DIVISOR };
    }
    for (size_t i = 0; i < COUNT_OF(marked); i++) {
        bool thin = marked[i].count > 2 * slices / MARKED_SLICE_DIVISOR;
        plotter->thinners[marked[i].id].slice_width = thin ? width * MARKED_SLICE_DIVISOR : 0;
        out->marks_thinned = out->marks_thinned || thin;
    }
}

void series_of(const struct analysis *analysis, size_t slices, struct run_series *series)
{
    const struct run *run = analysis->run;
    struct plotter plotter = { .replay = &analysis->replay, .run = run, .out = series, .flows = flows_begin() };
    *series = (struct run_series){ 0 };
    set_axis(run, series);
    set_thinning(&plotter, slices);
    plotter.rate_stretch_ns = fmin((double)(run->window.to_ns - run->window.from_ns) / RATE_STRETCHES, NS_PER_S);
    plot_events(&plotter);
    plot_thresholds(&plotter);
    plot_limit(&plotter, SERIES_HEAP_LIMIT, analysis->replay.heap.max_bytes);
    plot_limit(&plotter, SERIES_METASPACE_CAP, analysis->replay.metaspace.settings[METASPACE_MAX_SIZE].is.value);
    plot_advised_thresholds(&plotter, &analysis->advice);
    for (size_t id = 0; id < SERIES_COUNT; id++)
        thinner_flush(&plotter.thinners[id]);
    gather_marks(&analysis->replay, series);
}

void series_free(struct run_series *series)
{
    for (size_t id = 0; id < SERIES_COUNT; id++)
        array_free(&series->series[id]);
    array_free(&series->marks);
}

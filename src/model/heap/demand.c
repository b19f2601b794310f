#include "model/heap/demand.h"

#include "base/unknown.h"
#include "derive/step.h"
#include "model/full_gc/futile.h"
#include "model/heap/costs.h"
#include "model/heap/live.h"
#include "model/replay.h"
#include "timeline/ages.h"

/* Without times, the application is taken to allocate at this rate. Only policies that go by time depend on it. */
static const double ASSUMED_BYTES_PER_MS = 100.0 * KB;

/* Without the generations' sizes, a pause is taken to copy at this rate, up to the size of a default survivor space. */
static const double ASSUMED_COPY_BYTES_PER_MS = 0.5 * MB, SURVIVOR_TO_EDEN = 1.0 / 8;

/* Each phase of a long run takes many steps to play, and is an average in any case, so such a run gets fewer. */
enum { LONG_RUN_EVENTS = 10000, LONG_RUN_PHASES = 24 };

struct demand_reader {
    const struct run *run;
    struct heap_demand *demand;
    struct cost_samples costs;
    const struct full_gc *row; /* of the next Full GC */
    struct live_reader live;
    double region_bytes;      /* in which the generations are logged; 0 where they are exact */
    double least_phase_bytes; /* a phase ends at the first collection after so much */
    size_t most_phases;
    bool phase_is_open;

    double stopped_ms; /* since the last step that showed the heap */
    int64_t stalled_until_ns;
    double eden_bytes;                  /* allocated since the last collection */
    double after_bytes, survivor_bytes; /* that it left */
    double touched_bytes;               /* the most that old and the survivor space have held */
    double survivor_changes_bytes;
    double cycling_ms;
    double dead_regions_bytes, mixed_freed_bytes; /* freed by G1's cycles: as marking ended, and in mixed collections */
};

static void merge_into(struct heap_phase *phase, const struct heap_phase *next)
{
    struct heap_phase sum = *next;
    sum.allocated_bytes += phase->allocated_bytes;
    sum.large_bytes += phase->large_bytes;
    sum.running_ms += phase->running_ms;
    for (enum request request = 0; request < REQUEST_COUNT; request++)
        sum.requests[request] += phase->requests[request];
    sum.survival.gcs += phase->survival.gcs;
    sum.survival.eden_bytes += phase->survival.eden_bytes;
    sum.survival.aged_bytes += phase->survival.aged_bytes;
    sum.survival.survived_bytes += phase->survival.survived_bytes;
    sum.survival.promoted_bytes += phase->survival.promoted_bytes;
    sum.survival.loaded_bytes += phase->survival.loaded_bytes;
    sum.survival.first_age_bytes += phase->survival.first_age_bytes;
    sum.live_bytes.high = larger(phase->live_bytes.high, next->live_bytes.high);
    *phase = sum;
}

/* Makes room by joining the short phases. */
static void coarsen(struct demand_reader *reader)
{
    struct heap_demand *demand = reader->demand;
    reader->least_phase_bytes = heap_demand_bytes(demand) / (0.6 * (double)reader->most_phases);
    size_t last = 0;
    for (size_t i = 1; i < demand->phase_count; i++) {
        if (demand->phases[last].allocated_bytes < reader->least_phase_bytes)
            merge_into(&demand->phases[last], &demand->phases[i]);
        else
            demand->phases[++last] = demand->phases[i];
    }
    demand->phase_count = last + 1;
}

static struct heap_phase *current_phase(struct demand_reader *reader, bool allocates)
{
    struct heap_demand *demand = reader->demand;
    if (demand->phase_count == 0 || (allocates && !reader->phase_is_open)) {
        if (demand->phase_count == reader->most_phases)
            coarsen(reader);
        double end = heap_demand_bytes(demand);
        double large_live = demand->phase_count > 0 ? demand->phases[demand->phase_count - 1].large_live_bytes : 0;
        demand->phases[demand->phase_count++] =
            (struct heap_phase){ .end_bytes = end, .live_bytes = estimate_unknown(), .large_live_bytes = large_live };
        reader->phase_is_open = true;
    }
    return &demand->phases[demand->phase_count - 1];
}

static void add_allocation(struct demand_reader *reader, const struct heap_step *step)
{
    double allocated = step->allocated_bytes, large = smaller(larger(0, step->direct_bytes), allocated);
    double ms = reader->run->clock == RUN_CLOCK_NONE || step->is_untimed
                    ? allocated / ASSUMED_BYTES_PER_MS
                    : larger(0, ms_of(step->elapsed_ns) - reader->stopped_ms);
    struct heap_phase *phase = current_phase(reader, allocated > 0);
    phase->allocated_bytes += allocated;
    phase->end_bytes += allocated;
    reader->demand->uncollected_bytes += allocated;
    phase->large_bytes += large;
    phase->end_ns = step->event->end_ns;
    phase->running_ms += ms;
    reader->demand->seen[TALLY_RUNNING_MS] += ms;
    reader->demand->large_peak_bytes = larger(reader->demand->large_peak_bytes, large);
    reader->eden_bytes += allocated - large;
    reader->stopped_ms = 0;
}

static void add_survival(struct demand_reader *reader, struct heap_phase *phase, const struct heap_step *step)
{
    const struct run *run = reader->run;
    const struct event *event = step->event;
    double ms = event_duration_ms(event), promoted = step->promoted_bytes, aged = reader->survivor_bytes;
    /* The last survivor region is half empty on average. */
    double survived = larger(step->survived_bytes - reader->region_bytes / 2, step->survived_bytes / 10);
    if (!run->shows.generations && event->kind == EVENT_YOUNG) {
        promoted = larger(0, step->after_bytes - reader->after_bytes);
        survived = smaller(larger(0, ASSUMED_COPY_BYTES_PER_MS * ms - promoted), SURVIVOR_TO_EDEN * reader->eden_bytes);
    }
    reader->survivor_bytes = larger(0, survived);
    if (isnan(survived + promoted) || !(reader->eden_bytes > 0) || (event->flags & EVENT_EVACUATION_FAILED) != 0 ||
        heap_young_gc_was_skipped(event))
        return;
    const struct age_table *ages = run->shows.ages ? run_ages(run, event) : NULL;
    struct survival *sums = &phase->survival;
    reader->survivor_changes_bytes += sums->gcs > 0 ? fabs(survived - aged) : 0;
    sums->gcs++;
    sums->eden_bytes += reader->eden_bytes;
    sums->aged_bytes += aged;
    sums->survived_bytes += survived;
    sums->promoted_bytes += promoted;
    sums->loaded_bytes += promoted * smaller(promoted / reader->eden_bytes, 1);
    sums->first_age_bytes += ages != NULL ? (double)ages->kb[0] * KB : NAN;
    reader->demand->seen[TALLY_SURVIVED_BYTES] += survived;
    reader->demand->seen[TALLY_PROMOTED_BYTES] += promoted;
    double work[YOUNG_WORK_COUNT];
    young_work_of((struct young_gc){ reader->eden_bytes, survived + promoted, step->old_after_bytes + survived },
                  &reader->touched_bytes, work);
    young_samples_add(&reader->costs.young, work, ms);
}

static void add_collection(struct demand_reader *reader, const struct heap_step *step)
{
    const struct event *event = step->event;
    struct heap_demand *demand = reader->demand;
    struct heap_phase *phase = current_phase(reader, false);
    if (isnan(reader->after_bytes)) {
        reader->after_bytes = demand->start_bytes = step->after_bytes;
        demand->start_committed_bytes = larger(0, amount_bytes(event->heap_capacity_kb));
    }
    if (event->kind <= EVENT_MIXED)
        add_survival(reader, phase, step);
    else
        reader->survivor_bytes = 0;
    if (event->kind == EVENT_MIXED) /* it is taken to promote as much as the young GC before it */
        reader->mixed_freed_bytes += larger(0, reader->after_bytes + reader->live.promoted_bytes - step->after_bytes);
    if (event->kind == EVENT_FULL)
        line_fit_add(&reader->costs.full, costs_full_work_bytes(amount_bytes(event->heap_before_kb), step->after_bytes),
                     event_duration_ms(event));
    live_reader_add(&reader->live, step, reader->after_bytes, phase);
    phase->large_live_bytes = larger(0, amount_bytes(run_detail(reader->run, event)->humongous_after_kb));
    reader->eden_bytes = demand->uncollected_bytes = 0;
    reader->after_bytes = step->after_bytes;
    reader->touched_bytes = larger(reader->touched_bytes, step->old_after_bytes);
    reader->phase_is_open = phase->allocated_bytes <= reader->least_phase_bytes;
}

static void add_full_gc(struct demand_reader *reader, const struct event *event)
{
    enum gc_reason reason = reader->row++->reason;
    enum reason_family family = reason_info(reason)->family;
    bool for_heap = family == FAMILY_HEAP || (family == FAMILY_NONE && event->cause != NAME_NONE);
    reader->demand->seen[reason == REASON_HEAP_GROWTH ? TALLY_GROWTH_FULL_GCS
                         : for_heap                   ? TALLY_ROOM_FULL_GCS
                                                      : TALLY_REQUESTED_FULL_GCS]++;
    if (!for_heap)
        current_phase(reader, false)
            ->requests[family == FAMILY_METASPACE    ? REQUEST_METASPACE
                       : reason == REASON_CODE_CACHE ? REQUEST_CODE_CACHE
                                                     : REQUEST_FULL_GC]++;
}

static void add_pause(struct demand_reader *reader, const struct event *event)
{
    struct heap_demand *demand = reader->demand;
    double ms = event_duration_ms(event);
    bool is_whole = event->kind == EVENT_FULL || event->kind == EVENT_DEGENERATED;
    reader->stopped_ms += ms;
    demand->seen[event->kind <= EVENT_MIXED ? TALLY_YOUNG_MS : is_whole ? TALLY_FULL_MS : TALLY_CYCLE_PAUSE_MS] += ms;
    demand->seen[TALLY_DEGENERATED_GCS] += event->kind == EVENT_DEGENERATED;
    demand->young_max_ms = larger(demand->young_max_ms, is_whole ? 0 : ms);
    reader->costs.paused_cycles += event->kind == EVENT_REMARK;
    if (event->kind == EVENT_REMARK || event->kind == EVENT_CLEANUP)
        reader->dead_regions_bytes +=
            larger(0, amount_bytes(event->heap_before_kb) - amount_bytes(event->heap_after_kb));
}

/* Threads stall side by side, and the application loses that time only once. */
static void add_stall(struct demand_reader *reader, const struct event *event)
{
    int64_t start_ns = event_start_ns(event);
    double ms = ms_of(event->end_ns - (start_ns > reader->stalled_until_ns ? start_ns : reader->stalled_until_ns));
    reader->stopped_ms += ms;
    reader->stalled_until_ns = event->end_ns;
    reader->demand->seen[TALLY_STALL_MS] += ms;
    reader->demand->seen[TALLY_STALLS]++;
}

static void add_cycle_start(struct demand_reader *reader, const struct event *event)
{
    reader->demand->seen[TALLY_CYCLES]++;
    switch (event->cause) {
    case CAUSE_METADATA_THRESHOLD:
    case CAUSE_METADATA_CLEAR_SOFT_REFS:
        current_phase(reader, false)->requests[REQUEST_METASPACE]++;
        break;
    case CAUSE_CODE_CACHE_THRESHOLD:
    case CAUSE_CODE_CACHE_AGGRESSIVE:
        current_phase(reader, false)->requests[REQUEST_CODE_CACHE]++;
        break;
    case CAUSE_SYSTEM_GC:
    case CAUSE_DIAGNOSTIC_COMMAND:
    case CAUSE_G1_PERIODIC:
    case CAUSE_TIMER:
        current_phase(reader, false)->requests[REQUEST_CYCLE]++;
        break;
    default:
        break;
    }
}

static void add_cycle(struct demand_reader *reader, const struct event *event)
{
    if ((event->flags & EVENT_ABORTED) != 0 || event->duration_ns == 0)
        return;
    reader->cycling_ms += event_duration_ms(event);
    if ((event->flags & EVENT_MINOR) != 0) {
        reader->costs.minor_cycles++;
        reader->costs.minor_cycle_ms += event_duration_ms(event);
    } else {
        line_fit_add(&reader->costs.cycles, larger(0, either(reader->live.last_bytes, reader->after_bytes)),
                     event_duration_ms(event));
    }
}

static void add_step(struct demand_reader *reader, const struct heap_step *step)
{
    const struct event *event = step->event;
    if (event_is_young_gc(event)) {
        reader->demand->seen[TALLY_YOUNG_GCS]++;
        reader->demand->young_before_bytes += larger(0, amount_bytes(event->heap_before_kb));
    }
    if (event_is_pause(event))
        add_pause(reader, event);
    else if (event->kind == EVENT_STALL && event->name == STALL_PACING)
        reader->demand->seen[TALLY_PACED_MS] += event_duration_ms(event);
    else if (event->kind == EVENT_STALL)
        add_stall(reader, event);
    if (!isnan(step->allocated_bytes))
        add_allocation(reader, step);
    if (!isnan(step->after_bytes))
        add_collection(reader, step);
    if (event->kind == EVENT_FULL)
        add_full_gc(reader, event);
    if (event_opens_cycle(event))
        add_cycle_start(reader, event);
    if (event->kind == EVENT_CYCLE)
        add_cycle(reader, event);
}

/* Few logs hold the OutOfMemoryError itself. It shows as Full GCs that free too little. */
static enum heap_ending ending_of(const struct replay *replay)
{
    enum { LAST_EVENTS = 64 };
    const struct run *run = replay->run;
    for (size_t i = run->window.end_event; i-- > run->window.first_event && run->window.end_event - i < LAST_EVENTS;) {
        const struct event *event = &run->events.items[i];
        if (event->kind == EVENT_MARKER && (event->name == MARKER_OOM_HEAP || event->name == MARKER_OOM_OVERHEAD))
            return ENDS_IN_ERROR;
    }
    bool is_full =
        full_gc_final_futile(run, &replay->full_gcs.full) != NULL || full_gc_ends_with_last_try(run, &replay->full_gcs);
    return is_full ? ENDS_WITH_FULL_HEAP : ENDS_WELL;
}

/* A concurrent cycle takes at least one processor from the application, which then allocates more slowly. The mean rate
 * of a tight heap, which is always in a cycle, already shows that, and that of a roomy one does not. */
static double cycle_rate_scale(const struct demand_reader *reader)
{
    const double *seen = reader->demand->seen;
    double speed = 1 - 1 / larger(either(amount_value(reader->run->jvm.cpus), INFINITY), 2);
    double cycling = smaller(reader->cycling_ms / (seen[TALLY_RUNNING_MS] + seen[TALLY_STALL_MS]), 1);
    return speed / (1 - cycling + speed * cycling);
}

/* A few dead regions do not show how a program's garbage lies, so they are weighed against this share of the heap. */
static const double LEAST_TELLING_SHARE = 0.1;

static void finish(struct demand_reader *reader)
{
    const struct run *run = reader->run;
    struct heap_demand *demand = reader->demand;
    if (demand->phase_count > 0 && demand->phases[demand->phase_count - 1].allocated_bytes == 0)
        demand->phase_count--;
    if (run->traits.evacuates_concurrently)
        reader->costs.paused_cycles = demand->seen[TALLY_CYCLES];
    demand->cycle_rate_scale = cycle_rate_scale(reader);
    reader->costs.cycle_pause_ms = demand->seen[TALLY_CYCLE_PAUSE_MS];
    demand->costs = costs_fit(&reader->costs, run, demand->starts_warm);
    demand->survival_spread = 0.7 * reader->survivor_changes_bytes / larger(1, demand->seen[TALLY_SURVIVED_BYTES]);
    demand->dead_region_share =
        reader->dead_regions_bytes / (reader->dead_regions_bytes + reader->mixed_freed_bytes +
                                      LEAST_TELLING_SHARE * larger(demand->committed_peak_bytes, 1));
    demand->end_bytes = reader->after_bytes + demand->uncollected_bytes;
    live_reader_finish(&reader->live);
}

double heap_demand_large_share(const struct heap_demand *demand)
{
    double bytes = 0;
    for (size_t i = 0; i < demand->phase_count; i++)
        bytes += demand->phases[i].large_bytes;
    return bytes / heap_demand_bytes(demand);
}

void heap_demand_recover(const struct replay *replay, const struct heap_settings *settings, struct heap_demand *demand)
{
    const struct run *run = replay->run;
    *demand = (struct heap_demand){ .starts_warm = !run->from_launch || run->window.first_event > 0,
                                    .live_peak_bytes = estimate_unknown(),
                                    .cycle_rate_scale = 1,
                                    .committed_peak_bytes = replay->heap.committed_peak_bytes,
                                    .shows_survivors = run->shows.generations,
                                    .shows_ages = run->shows.ages,
                                    .ending = ending_of(replay) };
    if (!run->shows.collections)
        return;
    bool in_regions = run->traits.cycles_start_in_young_gc && run->traits.unified_logging;
    struct demand_reader reader = { .run = run,
                                    .demand = demand,
                                    .row = replay->full_gcs.full.items,
                                    .most_phases = run->window.end_event - run->window.first_event > LONG_RUN_EVENTS
                                                       ? LONG_RUN_PHASES
                                                       : MOST_PHASES,
                                    .live = live_reader_start(run, heap_settings_max_bytes(settings), demand),
                                    .region_bytes = in_regions ? heap_settings_region_bytes(settings) : 0,
                                    .after_bytes = demand->starts_warm ? NAN : 0 };
    struct heap_step step;
    for (struct step_cursor cursor = steps_of_window(run); step_next(&cursor, &step);)
        add_step(&reader, &step);
    finish(&reader);
}

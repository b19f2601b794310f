/* Follows a run, and gives each Full GC the reason that is common to all collectors, or else asks its collector's. */
#include "model/full_gc/judge.h"

/* A collector cannot fill its heap to the brim: it holds back a reserve, and loses the ends of regions. In the runs of
 * the fixtures that died, the last Full GCs left more than this share. */
static const double FULL_HEAP_SHARE = 0.92;

/* PermGen is filled in order, so it runs out only when the room left is less than one class. */
static const double FULL_PERMGEN_SHARE = 0.99;

/* With sizes in whole M, two pauses also have to be this close to count as one stop. */
static const int64_t ADJOINING_NS = 20 * NS_PER_MS;

const struct reason_info *reason_info(enum gc_reason reason)
{
    static const struct reason_info reasons[REASON_COUNT] = {
        [REASON_UNEXPLAINED] = { "unexplained", FAMILY_NONE },
        [REASON_METASPACE_THRESHOLD] = { "metaspace-threshold", FAMILY_METASPACE },
        [REASON_METASPACE_CAP] = { "metaspace-cap", FAMILY_METASPACE },
        [REASON_CLASS_SPACE] = { "class-space", FAMILY_METASPACE },
        [REASON_METASPACE_LIMIT] = { "metaspace-limit", FAMILY_METASPACE },
        [REASON_PERMGEN_FULL] = { "permgen-full", FAMILY_METASPACE },
        [REASON_OLD_FULL] = { "old-full", FAMILY_HEAP },
        [REASON_PROMOTION_FORECAST] = { "promotion-forecast", FAMILY_HEAP },
        [REASON_PROMOTION_FAILURE] = { "promotion-failure", FAMILY_HEAP },
        [REASON_HEAP_GROWTH] = { "heap-growth", FAMILY_HEAP },
        [REASON_LARGE_ALLOCATION] = { "large-allocation", FAMILY_HEAP },
        [REASON_HEAP_FULL] = { "heap-full", FAMILY_HEAP },
        [REASON_EVACUATION_FAILURE] = { "evacuation-failure", FAMILY_HEAP },
        [REASON_HUMONGOUS_ALLOCATION] = { "humongous-allocation", FAMILY_HEAP },
        [REASON_CONCURRENT_MODE_FAILURE] = { "concurrent-mode-failure", FAMILY_HEAP },
        [REASON_ALLOCATION_OUTRAN_GC] = { "allocation-outran-gc", FAMILY_HEAP },
        [REASON_DEGENERATED_FAILED] = { "degenerated-failed", FAMILY_HEAP },
        [REASON_NO_ROOM] = { "no-room", FAMILY_HEAP },
        [REASON_EXPLICIT] = { "explicit", FAMILY_REQUESTED },
        [REASON_TOOL] = { "tool", FAMILY_REQUESTED },
        [REASON_REQUESTED] = { "requested", FAMILY_REQUESTED },
        [REASON_PERIODIC] = { "periodic", FAMILY_OTHER },
        [REASON_CODE_CACHE] = { "code-cache", FAMILY_OTHER },
    };
    return &reasons[reason];
}

void full_gc_replay_free(struct full_gc_replay *replay)
{
    array_free(&replay->full);
    array_free(&replay->degenerated);
    array_free(&replay->stalls);
}

bool pauses_adjoin(const struct run *run, const struct event *first, const struct event *second)
{
    if (first == NULL || amount_value(second->gc_id) - amount_value(first->gc_id) > 2)
        return false;
    double allocated = amount_bytes(second->heap_before_kb) - amount_bytes(first->heap_after_kb);
    if (run->traits.split_heap) {
        double exact =
            heap_generations(run, second).young_before_bytes - heap_generations(run, first).young_after_bytes;
        if (!isnan(exact))
            return exact <= 2 * KB && !(allocated > MB);
    }
    bool close = run->clock == RUN_CLOCK_NONE || event_start_ns(second) - first->end_ns <= ADJOINING_NS;
    return allocated <= 0 || (close && !(allocated > MB));
}

bool judge_heap_is_full(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    struct generations sizes = heap_generations(judge->run, event);
    double stayed = heap_after_bytes(event, &sizes), capacity = amount_bytes(event->heap_capacity_kb);
    if (judge->run->traits.split_heap && sizes.young_after_bytes > 0) {
        /* A Full GC leaves the survivors empty, so they are no room for live objects. */
        double eden = amount_bytes(run_detail(judge->run, event)->eden.capacity_after_kb);
        capacity = sizes.old_capacity_bytes + (isnan(eden) ? sizes.young_capacity_bytes : eden);
    } else if (!judge->run->traits.split_heap) {
        stayed = amount_bytes(event->heap_after_kb);
        capacity = fmax(capacity, judge->heap->replay->max_bytes);
    }
    if (!(stayed >= FULL_HEAP_SHARE * capacity))
        return false;
    row->live_bytes = stayed;
    row->heap_capacity_bytes = fmax(stayed, capacity);
    return true;
}

enum gc_reason reason_of_cause(unsigned cause)
{
    switch (cause) {
    case CAUSE_SYSTEM_GC:
        return REASON_EXPLICIT;
    case CAUSE_DIAGNOSTIC_COMMAND:
    case CAUSE_HEAP_INSPECTION:
    case CAUSE_HEAP_DUMP:
    case CAUSE_JVMTI:
        return REASON_TOOL;
    case CAUSE_G1_PERIODIC:
        return REASON_PERIODIC;
    case CAUSE_CODE_CACHE_THRESHOLD:
    case CAUSE_CODE_CACHE_AGGRESSIVE:
        return REASON_CODE_CACHE;
    case CAUSE_PERMGEN_FULL:
        return REASON_PERMGEN_FULL;
    default:
        return REASON_UNEXPLAINED;
    }
}

/* Whether the cause is one that a full heap gives, or is not logged. */
static bool heap_may_cause(unsigned cause)
{
    switch (cause) {
    case NAME_NONE:
    case CAUSE_ALLOCATION_FAILURE:
    case CAUSE_ERGONOMICS:
    case CAUSE_GC_LOCKER:
    case CAUSE_G1_EVACUATION:
    case CAUSE_G1_HUMONGOUS:
    case CAUSE_G1_COMPACTION:
    case CAUSE_G1_PREVENTIVE:
    case CAUSE_EVACUATION_FAILURE:
    case CAUSE_HUMONGOUS_FAILURE:
    case CAUSE_UPGRADE_TO_FULL:
        return true;
    default:
        return false;
    }
}

static enum gc_reason reason_of_hit(const struct metaspace_hit *hit)
{
    static const enum gc_reason reasons[] = { [HIT_THRESHOLD] = REASON_METASPACE_THRESHOLD,
                                              [HIT_CAP] = REASON_METASPACE_CAP,
                                              [HIT_CLASS_SPACE] = REASON_CLASS_SPACE,
                                              [HIT_LIMIT] = REASON_METASPACE_LIMIT };
    return reasons[hit->kind];
}

/* The next Full GC that metaspace asked for at this event. Events must come in order. */
static const struct metaspace_hit *take_hit(struct judge *judge, uint32_t event_index)
{
    const struct metaspace_replay *metaspace = judge->metaspace;
    while (judge->next_hit < metaspace->hits.count && metaspace->hits.items[judge->next_hit].event <= event_index) {
        const struct metaspace_hit *hit = &metaspace->hits.items[judge->next_hit++];
        if (hit->event == event_index && hit->full)
            return hit;
    }
    return NULL;
}

/* JDK 7 gives a Full GC for PermGen no cause of its own. */
static bool permgen_was_full(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    const struct metaspace_sizes *permgen = &run_detail(judge->run, event)->metaspace;
    row->permgen_committed_bytes = isnan(judge->permgen_capacity_bytes) ? amount_bytes(permgen->committed_after_kb)
                                                                        : judge->permgen_capacity_bytes;
    return amount_bytes(permgen->used_before_kb) >= FULL_PERMGEN_SHARE * row->permgen_committed_bytes;
}

static enum gc_reason judge_pause(struct judge *judge, const struct event *event, const struct generations *sizes,
                                  struct full_gc *row)
{
    const struct run *run = judge->run;
    const struct metaspace_hit *hit = take_hit(judge, row->event);
    enum gc_reason reason = hit != NULL ? reason_of_hit(hit) : reason_of_cause(event->cause);
    bool permgen_full = run->jvm.has_permgen && permgen_was_full(judge, event, row);
    double period_s = judge_timer_period_s(judge, event);
    if (reason != REASON_UNEXPLAINED)
        return reason;
    if (run->traits.evacuates_concurrently)
        return judge_shenandoah(judge, event, row);
    if (!heap_may_cause(event->cause))
        return REASON_UNEXPLAINED;
    reason =
        run->traits.cycles_start_in_young_gc ? judge_g1(judge, event, row) : judge_split_heap(judge, event, sizes, row);
    /* A large object is only what is left when no test holds, and CMS marks any Full GC during a cycle as a failure. */
    bool had_room = reason == REASON_CONCURRENT_MODE_FAILURE && row->old_free_bytes > row->young_used_bytes;
    if (permgen_full && (reason == REASON_UNEXPLAINED || reason == REASON_LARGE_ALLOCATION || had_room)) {
        row->disagrees = false;
        return REASON_PERMGEN_FULL;
    }
    if (reason != REASON_UNEXPLAINED || event->cause != NAME_NONE)
        return reason;
    row->timer_period_s = period_s;
    return period_s > 0 ? REASON_EXPLICIT : judge_had_room(judge, event, row) ? REASON_REQUESTED : REASON_UNEXPLAINED;
}

static struct full_gc row_at(const struct judge *judge, const struct event *event)
{
    const struct event *events = judge->run->events.items;
    struct full_gc row = { .event = (uint32_t)(event - events),
                           .count = 1,
                           .open_cycle = judge->open_cycle != NULL ? (uint32_t)(judge->open_cycle - events) : NO_EVENT,
                           .degenerated_before = judge->degenerated_in_a_row,
                           .duration_ms = event_duration_ms(event) };
    row.heap_capacity_bytes = row.heap_committed_bytes = row.live_bytes = row.young_used_bytes = row.eden_free_bytes =
        NAN;
    row.old_committed_bytes = row.old_free_bytes = row.old_used_pct = row.old_room_bytes = row.forecast_bytes = NAN;
    row.shrunk_from_bytes = row.permgen_committed_bytes = row.old_committed_after_bytes = row.old_used_after_bytes =
        NAN;
    return row;
}

static void keep(struct judge *judge, full_gc_list *list, const struct full_gc *row)
{
    struct full_gc_replay *replay = judge->replay;
    if (!run_window_holds(judge->run, row->event))
        return;
    *array_push(list) = *row;
    if (list != &replay->full)
        return;
    replay->count_by_reason[row->reason] += row->count;
    replay->ms_by_reason[row->reason] += row->duration_ms;
    replay->disagreement_count += row->disagrees;
}

/* The Full GCs between two jstat rows make a row for each reason. */
static void add_sample(struct judge *judge, const struct event *event)
{
    const struct run *run = judge->run;
    struct counts counts = counters_between(run, judge->sample, event);
    struct heap_step step;
    while (step_next(&judge->steps, &step) && step.event != event)
        continue;
    double count = judge->sample != NULL ? counts.full_gc_count.value : 0;
    count = count > 0 && counts.full_gc_count.low == 0 ? NAN : count; /* they may be marking pauses */
    if (count > 0 && run_window_holds(run, (size_t)(judge->sample - run->events.items))) {
        struct full_gc row = row_at(judge, event);
        row.duration_ms = counts.full_gc_total_ms.value / count;
        uint32_t left = (uint32_t)count;
        for (const struct metaspace_hit *hit; left > 0 && (hit = take_hit(judge, row.event)) != NULL; left--) {
            row.reason = reason_of_hit(hit);
            keep(judge, &judge->replay->full, &row);
        }
        if (left > 0) {
            row.count = left;
            row.duration_ms *= left;
            /* jstat names only the last cause, which settles a lone Full GC. */
            row.reason = count == 1 ? reason_of_cause(event->cause) : REASON_UNEXPLAINED;
            if (row.reason == REASON_UNEXPLAINED && (heap_may_cause(event->cause) || event->cause == CAUSE_NO_GC))
                row.reason = judge_sample(judge, event, &row);
            keep(judge, &judge->replay->full, &row);
        }
    } else if (count == 0 && judge->sample != NULL) {
        if (counts.young_gc_count.value > 0 && step.promoted_bytes >= 0)
            promotion_sample(&judge->sampled_promotion, &run->traits,
                             step.promoted_bytes / counts.young_gc_count.value);
    }
    judge->sample = event;
}

static void add_pause(struct judge *judge, const struct event *event, const struct generations *sizes)
{
    if (event->kind >= EVENT_FULL) {
        struct full_gc row = row_at(judge, event);
        row.reason = judge_pause(judge, event, sizes, &row);
        keep(judge, event->kind == EVENT_FULL ? &judge->replay->full : &judge->replay->degenerated, &row);
        judge->last_reason = row.reason;
        judge->last_full = event;
        judge->open_cycle = NULL;
        judge->degenerated_in_a_row = event->kind == EVENT_FULL ? 0 : judge->degenerated_in_a_row + 1;
        judge->permgen_capacity_bytes = amount_bytes(run_detail(judge->run, event)->metaspace.committed_after_kb);
    }
    bool leads_to_full_gc = event != array_last(&judge->run->events) && event[1].kind == EVENT_FULL &&
                            pauses_adjoin(judge->run, event, event + 1);
    if (event->kind == EVENT_YOUNG && judge->pause != NULL && !leads_to_full_gc) {
        judge->eden_fill_bytes = amount_bytes(event->heap_before_kb) - amount_bytes(judge->pause->heap_after_kb);
        judge->grows_in_young_gcs |=
            judge->pause->kind == EVENT_YOUNG &&
            amount_value(event->heap_capacity_kb) > amount_value(judge->pause->heap_capacity_kb);
    }
    judge->old_peak_bytes = larger(judge->old_peak_bytes, sizes->old_capacity_bytes);
    judge->heap_peak_bytes = larger(judge->heap_peak_bytes, amount_bytes(event->heap_capacity_kb));
    judge->before_that = judge->pause;
    judge->pause = event;
    if (!isnan(sizes->old_capacity_bytes))
        judge->old_capacity_bytes = sizes->old_capacity_bytes;
}

struct judge judge_start(const struct heap_tracker *heap, const struct metaspace_replay *metaspace,
                         struct full_gc_replay *replay)
{
    const struct heap_layout *layout = &heap->replay->layout;
    return (struct judge){ .run = heap->run,
                           .metaspace = metaspace,
                           .heap = heap,
                           .replay = replay,
                           .steps = steps_between(heap->run, 0, heap->run->events.count),
                           .old_capacity_bytes = NAN,
                           .old_peak_bytes =
                               heap_geometry(&heap->run->traits, layout->initial_bytes, layout->split).old_bytes,
                           .heap_peak_bytes = layout->initial_bytes,
                           .eden_fill_bytes = NAN,
                           .permgen_capacity_bytes = NAN };
}

void judge_add(struct judge *judge, const struct event *event, const struct generations *sizes)
{
    if (event->kind <= EVENT_DEGENERATED) {
        add_pause(judge, event, sizes);
    } else if (event->kind == EVENT_CYCLE_START || (event->kind == EVENT_INITIAL_MARK && judge->open_cycle == NULL)) {
        judge->open_cycle = event;
    } else if (event->kind == EVENT_CYCLE && (event->flags & EVENT_ABORTED) == 0) {
        judge->open_cycle = NULL;
        judge->degenerated_in_a_row = 0;
        if ((event->flags & EVENT_MINOR) == 0)
            judge->ended_cycle = event;
    } else if (event->kind == EVENT_CYCLE && judge->run->traits.cycles_start_in_young_gc) {
        judge->open_cycle = NULL;
    } else if (event->kind == EVENT_STALL && event->name != STALL_PACING) {
        struct full_gc row = row_at(judge, event);
        row.reason = judge_stall(judge, &row);
        keep(judge, &judge->replay->stalls, &row);
    } else if ((event->flags & EVENT_COUNTERS) != 0 && !judge->run->shows.pauses) {
        add_sample(judge, event);
    } else if (event->kind == EVENT_MARKER && event->name == MARKER_GAP) {
        judge->pause = judge->before_that = judge->open_cycle = judge->last_full = NULL;
        judge->old_capacity_bytes = NAN;
    }
}

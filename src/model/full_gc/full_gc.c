/* Follows a run, and gives each Full GC the reason that is common to all collectors, or else asks its collector's. */
#include "model/full_gc/judge.h"

static const double FULL_HEAP_SHARE = 0.92, FULL_PERMGEN_SHARE = 0.99;

/* With sizes in whole M, two pauses also have to be this close to count as one stop. */
static const int64_t ADJOINING_NS = 20 * NS_PER_MS;

const struct reason_info *reason_info(enum gc_reason reason)
{
    static const struct reason_info reasons[REASON_COUNT] = {
        [REASON_UNEXPLAINED] = { "unexplained", "the input does not show why", FAMILY_NONE },
        [REASON_METASPACE_THRESHOLD] = { "metaspace-threshold", "metaspace reached its threshold", FAMILY_METASPACE },
        [REASON_METASPACE_CAP] = { "metaspace-cap", "metaspace reached MaxMetaspaceSize", FAMILY_METASPACE },
        [REASON_CLASS_SPACE] = { "class-space", "the compressed class space was full", FAMILY_METASPACE },
        [REASON_METASPACE_LIMIT] = { "metaspace-limit", "metaspace or its class space could not grow",
                                     FAMILY_METASPACE },
        [REASON_PERMGEN_FULL] = { "permgen-full", "the permanent generation was full", FAMILY_METASPACE },
        [REASON_OLD_FULL] = { "old-full", "the old generation was full", FAMILY_HEAP },
        [REASON_PROMOTION_FORECAST] = { "promotion-forecast", "old had too little room for the next promotion",
                                        FAMILY_HEAP },
        [REASON_PROMOTION_FAILURE] = { "promotion-failure", "a young GC ran out of room in old", FAMILY_HEAP },
        [REASON_HEAP_GROWTH] = { "heap-growth", "the heap had to grow", FAMILY_HEAP },
        [REASON_LARGE_ALLOCATION] = { "large-allocation", "a large object fitted neither eden nor old", FAMILY_HEAP },
        [REASON_HEAP_FULL] = { "heap-full", "live objects filled the heap", FAMILY_HEAP },
        [REASON_EVACUATION_FAILURE] = { "evacuation-failure", "no free region was left to copy objects into",
                                        FAMILY_HEAP },
        [REASON_HUMONGOUS_ALLOCATION] = { "humongous-allocation", "a humongous object found no run of free regions",
                                          FAMILY_HEAP },
        [REASON_CONCURRENT_MODE_FAILURE] = { "concurrent-mode-failure", "old filled before the CMS cycle ended",
                                             FAMILY_HEAP },
        [REASON_ALLOCATION_OUTRAN_GC] = { "allocation-outran-gc", "allocation outran the concurrent collector",
                                          FAMILY_HEAP },
        [REASON_DEGENERATED_FAILED] = { "degenerated-failed", "degenerated GCs did not free enough", FAMILY_HEAP },
        [REASON_EXPLICIT] = { "explicit", "code called System.gc()", FAMILY_REQUESTED },
        [REASON_TOOL] = { "tool", "a diagnostic tool asked for it", FAMILY_REQUESTED },
        [REASON_PERIODIC] = { "periodic", "G1's periodic timer ran out", FAMILY_OTHER },
        [REASON_CODE_CACHE] = { "code-cache", "the code cache needed compiled code unloaded", FAMILY_OTHER },
    };
    return &reasons[reason];
}

double full_gc_duration_ms(const struct run *run, const struct full_gc *row)
{
    const struct event *event = &run->events.items[row->event];
    if ((event->flags & EVENT_COUNTERS) == 0)
        return event_duration_ms(event);
    const struct event *earlier = &run->events.items[row->evidence];
    double all_ms = amount_value(run_detail(run, event)->counters.full_ms) -
                    amount_value(run_detail(run, earlier)->counters.full_ms);
    return all_ms * row->count / heap_full_gcs_between(run, earlier, event);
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

bool judge_heap_full(const struct judge *judge, const struct event *event, struct full_gc *row)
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
    row_set(row, REASON_HEAP_FULL, BASIS_LIVE_SET, stayed, fmax(stayed, capacity));
    return true;
}

static enum gc_reason reason_of_cause(unsigned cause)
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

static void set_from_hit(const struct metaspace_hit *hit, struct full_gc *row)
{
    static const enum gc_reason reasons[] = { [HIT_THRESHOLD] = REASON_METASPACE_THRESHOLD,
                                              [HIT_CAP] = REASON_METASPACE_CAP,
                                              [HIT_CLASS_SPACE] = REASON_CLASS_SPACE,
                                              [HIT_LIMIT] = REASON_METASPACE_LIMIT };
    row_set(row, reasons[hit->kind], BASIS_METASPACE_HIT, NAN, NAN);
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
static void judge_permgen(const struct judge *judge, const struct event *event, struct full_gc *row)
{
    const struct metaspace_sizes *permgen = &run_detail(judge->run, event)->metaspace;
    double used = amount_bytes(permgen->used_before_kb);
    double capacity = isnan(judge->permgen_capacity_bytes) ? amount_bytes(permgen->committed_after_kb)
                                                           : judge->permgen_capacity_bytes;
    if (used >= FULL_PERMGEN_SHARE * capacity || event->cause == CAUSE_PERMGEN_FULL)
        row_set(row, REASON_PERMGEN_FULL, BASIS_PERMGEN, used, fmax(used, capacity));
}

static void judge_pause(struct judge *judge, const struct event *event, const struct generations *sizes,
                        struct full_gc *row)
{
    const struct run *run = judge->run;
    const struct metaspace_hit *hit = take_hit(judge, row->event);
    enum gc_reason asked = reason_of_cause(event->cause);

    if (hit != NULL)
        set_from_hit(hit, row);
    else if (asked == REASON_PERMGEN_FULL)
        judge_permgen(judge, event, row);
    else if (asked != REASON_UNEXPLAINED)
        row_set(row, asked, BASIS_CAUSE, NAN, NAN);
    else if (run->jvm.collector == COLLECTOR_SHENANDOAH)
        judge_shenandoah(judge, event, row);
    else if (heap_may_cause(event->cause) && run->jvm.collector == COLLECTOR_G1)
        judge_g1(judge, event, row);
    else if (heap_may_cause(event->cause))
        judge_split_heap(judge, event, sizes, row);

    bool guessed = row->reason == REASON_UNEXPLAINED || row->reason == REASON_LARGE_ALLOCATION;
    if (guessed && run->jvm.has_permgen && heap_may_cause(event->cause))
        judge_permgen(judge, event, row);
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
    replay->ms_by_reason[row->reason] += full_gc_duration_ms(judge->run, row);
    replay->disagreement_count += full_gc_disagrees(row);
}

bool full_gc_disagrees(const struct full_gc *row)
{
    return row->basis == BASIS_FORECAST_MISSED || row->basis == BASIS_NO_TEST_HOLDS;
}

/* The Full GCs between two jstat rows make a row for each reason. */
static void add_sample(struct judge *judge, const struct event *event)
{
    const struct run *run = judge->run;
    double count = judge->sample != NULL ? heap_full_gcs_between(run, judge->sample, event) : 0;
    struct full_gc row = { .event = judge_index(judge, event), .evidence = judge_index(judge, judge->sample) };
    if (count > 0 && run_window_holds(run, row.evidence)) {
        uint32_t left = (uint32_t)count;
        for (const struct metaspace_hit *hit; left > 0 && (hit = take_hit(judge, row.event)) != NULL; left--) {
            set_from_hit(hit, &row);
            row.count = 1;
            keep(judge, &judge->replay->full, &row);
        }
        row.count = left;
        if (left > 0) {
            /* jstat names only the last cause, which settles a lone Full GC. */
            enum gc_reason asked = count == 1 ? reason_of_cause(event->cause) : REASON_UNEXPLAINED;
            row_set(&row, asked, asked != REASON_UNEXPLAINED ? BASIS_CAUSE : BASIS_SAMPLED_NOTHING, NAN, NAN);
            if (asked == REASON_UNEXPLAINED && (heap_may_cause(event->cause) || event->cause == CAUSE_NO_GC))
                judge_sample(judge, event, &row);
            keep(judge, &judge->replay->full, &row);
        }
    } else if (count == 0 && judge->sample != NULL) {
        const struct detail *from = run_detail(run, judge->sample), *to = run_detail(run, event);
        double young_gcs = amount_value(to->counters.young_count) - amount_value(from->counters.young_count);
        double promoted = amount_bytes(to->old.after_kb) - amount_bytes(from->old.after_kb);
        if (young_gcs > 0 && promoted >= 0)
            promotion_sample(&judge->sampled_promotion, &run->traits, promoted / young_gcs);
    }
    judge->sample = event;
}

static void add_pause(struct judge *judge, const struct event *event, const struct generations *sizes)
{
    if (event->kind >= EVENT_FULL) {
        struct full_gc row = { .event = judge_index(judge, event), .count = 1, .evidence = NO_EVENT };
        judge_pause(judge, event, sizes, &row);
        keep(judge, event->kind == EVENT_FULL ? &judge->replay->full : &judge->replay->degenerated, &row);
        judge->last = row;
        judge->open_cycle = NULL;
        judge->degenerated_in_a_row = event->kind == EVENT_FULL ? 0 : judge->degenerated_in_a_row + 1;
        judge->permgen_capacity_bytes = amount_bytes(run_detail(judge->run, event)->metaspace.committed_after_kb);
    }
    judge->before_that = judge->pause;
    judge->pause = event;
    if (!isnan(sizes->old_capacity_bytes))
        judge->old_capacity_bytes = sizes->old_capacity_bytes;
}

struct judge judge_start(const struct heap_tracker *heap, const struct metaspace_replay *metaspace,
                         struct full_gc_replay *replay)
{
    return (struct judge){ .run = heap->run,
                           .metaspace = metaspace,
                           .heap = heap,
                           .replay = replay,
                           .old_capacity_bytes = NAN,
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
    } else if (event->kind == EVENT_CYCLE && judge->run->jvm.collector == COLLECTOR_G1) {
        judge->open_cycle = NULL;
    } else if (event->kind == EVENT_STALL && event->name != STALL_PACING) {
        struct full_gc row = { .event = judge_index(judge, event), .count = 1 };
        judge_stall(judge, &row);
        keep(judge, &judge->replay->stalls, &row);
    } else if ((event->flags & EVENT_COUNTERS) != 0 && !judge->run->shows.pauses) {
        add_sample(judge, event);
    } else if (event->kind == EVENT_MARKER && event->name == MARKER_GAP) {
        judge->pause = judge->before_that = judge->open_cycle = NULL;
        judge->old_capacity_bytes = NAN;
    }
}

#include "timeline/join.h"

#include "base/hash.h"
#include "timeline/ages.h"
#include "timeline/amounts.h"
#include "timeline/facts.h"

/* How many events at each end are looked at, and how many collections identify a log. */
enum { EDGE_EVENTS = 200, OPENING_COLLECTIONS = 8 };

/* Concurrent cycles take ids between those of pauses, and a cut collection has its id in both parts. */
enum { ID_SLACK = 3 };

#define DISORDER_NS NS_PER_S

static int64_t longer(int64_t a_ns, int64_t b_ns)
{
    return a_ns > b_ns ? a_ns : b_ns;
}

static bool begins_collection(const struct event *event)
{
    return event->kind <= EVENT_DEGENERATED || event->kind == EVENT_CYCLE_START;
}

static struct amount id_of(const struct run *run, const struct event *event)
{
    if ((event->flags & EVENT_COUNTERS) == 0)
        return event->gc_id;
    const struct counters *counters = &run_detail(run, event)->counters;
    return amount_known(counters->full_count) ? amount_plus(counters->young_count, counters->full_count)
                                              : counters->young_count;
}

static uint64_t opening_of(const struct run *run)
{
    uint64_t hash = 0;
    size_t collections = 0;
    for (size_t i = 0; i < run->events.count && collections < OPENING_COLLECTIONS; i++) {
        const struct event *event = &run->events.items[i];
        if (!event_is_pause(event) && event->kind != EVENT_CYCLE && (event->flags & EVENT_COUNTERS) == 0)
            continue;
        hash = hash_number(hash_number(hash, (uint64_t)event->end_ns), (uint64_t)event->duration_ns);
        hash = hash_number(hash_number(hash, (uint64_t)event->end_epoch_ms), event->heap_before_kb.plus_one);
        hash = hash_number(hash, event->gc_id.plus_one);
        if (event->flags & EVENT_COUNTERS)
            hash = hash_span(hash, (struct span){ (const char *)run_detail(run, event), sizeof(struct detail) });
        collections += (event->flags & EVENT_COUNTERS) == 0 || id_of(run, event).plus_one > 1;
    }
    return collections == 0 || collections == OPENING_COLLECTIONS ? hash * (collections > 0)
                                                                  : hash_number(hash, (uint64_t)run->last_ns);
}

static void look_at(struct edges *edges, const struct run *run, size_t index)
{
    const struct event *event = &run->events.items[index];
    struct amount id = id_of(run, event);
    if (!amount_known(edges->first_id) && (begins_collection(event) || (event->flags & EVENT_COUNTERS) != 0))
        edges->first_id = id;
    if (id.plus_one > edges->last_id.plus_one)
        edges->last_id = id;
    if (edges->first_pause.duration_ns == 0 && event_is_pause(event)) {
        edges->first_pause = *event;
        edges->first_metaspace_kb = run_detail(run, event)->metaspace.used_before_kb;
        edges->first_old_kb = run_detail(run, event)->old.before_kb;
    }
    if (event_is_pause(event)) {
        edges->last_metaspace_kb = run_detail(run, event)->metaspace.used_after_kb;
        edges->last_old_kb = run_detail(run, event)->old.after_kb;
        edges->last_capacity_kb = event->heap_capacity_kb;
    }
    if (run->clock == RUN_CLOCK_UPTIME && event->end_epoch_ms != 0) {
        edges->last_launch_epoch_ms = event->end_epoch_ms - event->end_ns / NS_PER_MS;
        edges->launch_epoch_ms = edges->launch_epoch_ms != 0 ? edges->launch_epoch_ms : edges->last_launch_epoch_ms;
    }
    if (event->kind <= EVENT_CYCLE && event->duration_ns > edges->longest_work_ns)
        edges->longest_work_ns = event->duration_ns;
    if (event->kind == EVENT_CYCLE_START || event->kind == EVENT_CYCLE)
        edges->ends_mid_cycle = event->kind == EVENT_CYCLE_START;
    if (index > 0 && event->end_ns - event[-1].end_ns > edges->longest_silence_ns)
        edges->longest_silence_ns = event->end_ns - event[-1].end_ns;
}

static uint64_t hash_of_flags(const struct jvm_flags *flags)
{
    uint64_t hash = 0;
    array_each (flag, &flags->list)
        hash = hash_span(hash, span_of(flag->written));
    return hash;
}

struct edges edges_of(const struct run *run, struct amount latest_id)
{
    double max_bytes = jvm_flags_in_effect(&run->flags, "MaxHeapSize");
    struct edges edges = { .clock = run->clock,
                           .collector = run->jvm.collector,
                           .min_version = run->jvm.min_version,
                           .max_version = run->jvm.max_version,
                           .from_launch = run->from_launch,
                           .exited = run->exited,
                           .has_counters = run->has_counters,
                           .first_ns = run->first_ns,
                           .first_line_ns = run->first_ns,
                           .last_ns = run->last_ns,
                           .last_id = latest_id,
                           .heap_max_kb = amount_known(run->jvm.heap_max_kb) || !(max_bytes < 4e12)
                                              ? run->jvm.heap_max_kb
                                              : amount_of((int64_t)max_bytes / KB),
                           .region_kb = run->jvm.region_kb,
                           .release = run->jvm.release[0] != '\0' ? hash_span(0, span_of(run->jvm.release)) : 0,
                           .flags = hash_of_flags(&run->flags),
                           .opening = opening_of(run),
                           .event_count = run->events.count };
    for (size_t i = 0; i < run->events.count; i++) {
        if (i == EDGE_EVENTS && run->events.count - i > EDGE_EVENTS)
            i = run->events.count - EDGE_EVENTS;
        look_at(&edges, run, i);
    }
    return edges;
}

/* The wall clock drifts against the uptime. */
static bool launched_apart(const struct edges *earlier, const struct edges *later)
{
    int64_t allowed_ms = 2000 + llabs(later->first_ns - earlier->last_ns) / NS_PER_MS / 1000;
    return earlier->last_launch_epoch_ms != 0 && later->launch_epoch_ms != 0 &&
           llabs(earlier->last_launch_epoch_ms - later->launch_epoch_ms) > allowed_ms;
}

static bool differ(uint64_t a, uint64_t b)
{
    return a != 0 && b != 0 && a != b;
}

/* None of this changes in the life of a JVM. The JVM rounds a heap size up, by 32M at most. */
static bool were_started_alike(const struct edges *earlier, const struct edges *later)
{
    return !differ(earlier->heap_max_kb.plus_one, later->heap_max_kb.plus_one) &&
           !differ(earlier->region_kb.plus_one, later->region_kb.plus_one) &&
           !differ(earlier->release, later->release) && !differ(earlier->flags, later->flags) &&
           !launched_apart(earlier, later) &&
           !(amount_value(later->last_capacity_kb) > amount_value(earlier->heap_max_kb) + 32 * KB);
}

static bool may_be_one_jvm(const struct edges *earlier, const struct edges *later)
{
    bool both_timed = earlier->clock != RUN_CLOCK_NONE && later->clock != RUN_CLOCK_NONE;
    if (later->from_launch || !were_started_alike(earlier, later) || (both_timed && earlier->clock != later->clock) ||
        earlier->has_counters != later->has_counters || (earlier->has_counters && !both_timed))
        return false;
    if (earlier->collector != later->collector && earlier->collector != COLLECTOR_UNKNOWN &&
        later->collector != COLLECTOR_UNKNOWN)
        return false;
    if ((earlier->max_version != 0 && earlier->max_version < later->min_version) ||
        (later->max_version != 0 && later->max_version < earlier->min_version))
        return false;
    /* One log has dates and ids throughout, or not at all. */
    if (earlier->first_pause.duration_ns != 0 && later->first_pause.duration_ns != 0)
        return !earlier->exited && earlier->clock == later->clock &&
               (earlier->first_pause.end_epoch_ms != 0) == (later->first_pause.end_epoch_ms != 0) &&
               amount_known(earlier->first_pause.gc_id) == amount_known(later->first_pause.gc_id);
    return !earlier->exited ||
           (later->first_pause.duration_ns == 0 && later->first_ns - earlier->last_ns < DISORDER_NS);
}

static enum succession possible_succession(const struct edges *earlier, const struct edges *later)
{
    if (!may_be_one_jvm(earlier, later))
        return SUCCESSION_NONE;
    bool timed = earlier->clock != RUN_CLOCK_NONE && later->clock != RUN_CLOCK_NONE;
    int64_t silence_ns = timed ? later->first_ns - earlier->last_ns : 0;
    /* A part can start with the last line of a pause whose first lines are in the part before. */
    if (silence_ns < -DISORDER_NS - later->first_pause.duration_ns || (timed && later->last_ns < earlier->first_ns))
        return SUCCESSION_NONE;
    int64_t usual_ns = longer(earlier->longest_silence_ns, later->longest_silence_ns);
    bool few_events = earlier->event_count + later->event_count < 10;
    bool soon = silence_ns <= DISORDER_NS || silence_ns / 3 <= usual_ns || few_events;

    struct amount next_id = amount_known(later->first_id) ? later->first_id : later->last_id;
    if (amount_known(earlier->last_id) && amount_known(next_id) && !later->has_counters) {
        int64_t step = (int64_t)next_id.plus_one - earlier->last_id.plus_one;
        if (step < -ID_SLACK && amount_known(later->first_id))
            return SUCCESSION_NONE;
        if (step <= ID_SLACK)
            return SUCCESSION_DIRECT;
        soon = false;
    } else if (later->has_counters && next_id.plus_one < earlier->last_id.plus_one) {
        return SUCCESSION_NONE;
    } else if (!amount_known(earlier->last_id) && amount_known(next_id) && earlier->from_launch) {
        soon = next_id.plus_one <= 1;
    }
    return soon ? SUCCESSION_DIRECT : SUCCESSION_GAP;
}

/* Between two pauses, only a concurrent cycle can unload classes. */
static bool metaspace_fell(const struct edges *earlier, const struct edges *later)
{
    return amount_value(later->first_metaspace_kb) < amount_value(earlier->last_metaspace_kb) &&
           (earlier->collector == COLLECTOR_SERIAL || earlier->collector == COLLECTOR_PARALLEL);
}

/* Between two pauses the old generation changes only by a concurrent sweep or a large allocation, and the heap's
 * capacity hardly at all. */
static bool heap_goes_on(const struct edges *earlier, const struct edges *later)
{
    if (later->has_counters)
        return true;
    if (amount_known(earlier->last_old_kb) && amount_known(later->first_old_kb))
        return fabs(amount_value(later->first_old_kb) / amount_value(earlier->last_old_kb) - 1) <= 0.01 ||
               earlier->last_old_kb.plus_one == later->first_old_kb.plus_one;
    return fabs(amount_value(later->first_pause.heap_capacity_kb) / amount_value(earlier->last_capacity_kb) - 1) <=
           0.01;
}

/* By chance, one of many JVMs may be about as old as another was at its end; hardly so with the next id, and within its
 * usual time between two events or, in the middle of a cycle, within the time that one takes. */
static bool follows_exactly(const struct edges *earlier, const struct edges *later)
{
    bool has_ids = amount_known(earlier->last_id) && amount_known(later->first_id) && !later->has_counters;
    int64_t step = (int64_t)later->first_id.plus_one - earlier->last_id.plus_one;
    int64_t silence_ns = later->first_line_ns - earlier->last_ns;
    int64_t usual_ns = earlier->ends_mid_cycle ? longer(earlier->longest_work_ns, later->longest_work_ns)
                                               : longer(earlier->longest_silence_ns, later->longest_silence_ns);
    bool in_time = silence_ns >= -NS_PER_MS && silence_ns / 2 <= usual_ns + NS_PER_MS;
    if (earlier->clock != later->clock || !in_time || metaspace_fell(earlier, later))
        return false;
    return has_ids ? step >= -1 && step <= 2
                   : earlier->clock != RUN_CLOCK_NONE && earlier->event_count >= 5 && later->event_count >= 5 &&
                         heap_goes_on(earlier, later);
}

enum succession edges_succession(const struct edges *earlier, const struct edges *later)
{
    enum succession succession = possible_succession(earlier, later);
    return succession == SUCCESSION_DIRECT && follows_exactly(earlier, later) ? SUCCESSION_EXACT : succession;
}

void edges_extend(struct edges *edges, const struct edges *later)
{
    if (edges->clock == RUN_CLOCK_NONE) {
        edges->clock = later->clock;
        edges->first_ns = later->first_ns;
    }
    if (later->last_ns >= edges->last_ns) {
        edges->last_ns = later->last_ns;
        edges->ends_mid_cycle = later->ends_mid_cycle;
        edges->last_metaspace_kb = later->last_metaspace_kb;
        edges->last_old_kb = later->last_old_kb;
        edges->last_capacity_kb = later->last_capacity_kb;
    }
    if (later->last_id.plus_one > edges->last_id.plus_one)
        edges->last_id = later->last_id;
    edges->longest_silence_ns = longer(edges->longest_silence_ns, later->longest_silence_ns);
    edges->longest_work_ns = longer(edges->longest_work_ns, later->longest_work_ns);
    if (later->launch_epoch_ms != 0)
        edges->launch_epoch_ms = edges->last_launch_epoch_ms = later->last_launch_epoch_ms;
    amount_fill(&edges->heap_max_kb, later->heap_max_kb);
    amount_fill(&edges->region_kb, later->region_kb);
    edges->release = edges->release != 0 ? edges->release : later->release;
    edges->flags = edges->flags != 0 ? edges->flags : later->flags;
    if (edges->collector == COLLECTOR_UNKNOWN)
        edges->collector = later->collector;
    if (edges->first_pause.duration_ns == 0)
        edges->first_pause = later->first_pause;
    edges->exited |= later->exited;
    edges->event_count += later->event_count;
}

bool run_holds_pause(const struct run *run, const struct event *pause)
{
    for (size_t i = run_first_event_from(run, pause->end_ns - DISORDER_NS);
         i < run->events.count && run->events.items[i].end_ns <= pause->end_ns + DISORDER_NS; i++) {
        if (event_repeats(&run->events.items[i], pause))
            return true;
    }
    return false;
}

static void merge_facts(struct run *run, struct jvm_facts later)
{
    struct jvm_facts *jvm = &run->jvm, *more = &later;
    if (jvm->version == 0)
        jvm->version = more->version;
    if (jvm->release[0] == '\0')
        memcpy(jvm->release, more->release, sizeof jvm->release);
    if (jvm->collector == COLLECTOR_UNKNOWN)
        jvm->collector = more->collector;
    if (jvm->compressed_oops == ANSWER_UNKNOWN)
        jvm->compressed_oops = more->compressed_oops;
    run_limit_version(run, more->min_version, more->max_version);
    jvm->generational |= more->generational;
    jvm->has_permgen |= more->has_permgen;
    jvm->incremental_cms |= more->incremental_cms;
    jvm->serial_old |= more->serial_old;
    jvm->large_pages_failed |= more->large_pages_failed;
    for (enum jvm_amount which = 0; which < JVM_AMOUNT_COUNT; which++)
        amount_fill(jvm_amount(jvm, which), *jvm_amount(more, which));
}

static void merge_losses(struct run *run, const struct losses *more, size_t skipped, size_t first_source)
{
    struct losses *losses = &run->losses;
    if (losses->unrecognized_lines == 0) {
        losses->first_unrecognized_line = more->first_unrecognized_line;
        losses->first_unrecognized_source = first_source + more->first_unrecognized_source;
    }
    /* A pause that was unfinished where one part ended is not finished by a part that does not follow on. */
    if (losses->list.count > 0 && array_last(&losses->list)->kind == LOSS_UNFINISHED)
        array_last(&losses->list)->kind = LOSS_CUT_RECORD;
    for (size_t i = skipped; i < more->list.count; i++)
        run_add_loss(run, more->list.items[i]);
    losses->gc_lines += more->gc_lines;
    losses->partial |= more->partial;
}

static void mark_gap(struct run *run, const struct run *later)
{
    struct edges earlier_edges = edges_of(run, (struct amount){ 0 }),
                 later_edges = edges_of(later, (struct amount){ 0 });
    if (run->has_counters || edges_succession(&earlier_edges, &later_edges) != SUCCESSION_GAP)
        return;
    bool timed = run->clock != RUN_CLOCK_NONE && later->clock != RUN_CLOCK_NONE && later->first_ns > run->last_ns;
    struct event gap = { .kind = EVENT_MARKER,
                         .name = MARKER_GAP,
                         .end_ns = timed ? later->first_ns : run->last_ns,
                         .duration_ns = timed ? later->first_ns - run->last_ns : 0 };
    run_add_event(run, &gap, NULL);
    run->losses.gaps++;
    run->losses.gap_ns += gap.duration_ns;
}

/* Where the two overlap, what `later` has up to the end of the run is a copy. */
static struct run_prefix common_part(struct run *run, const struct run *later)
{
    struct run_prefix common = { 0 };
    struct edges edges = edges_of(later, (struct amount){ 0 });
    if (run->clock == RUN_CLOCK_NONE || run->events.count == 0 || !run_holds_pause(run, &edges.first_pause))
        return common;
    /* Events of the very last instant are left for the search for repeats. */
    common.events = run_first_event_from(later, array_last(&run->events)->end_ns);
    while (common.safepoints < later->safepoints.count && run->safepoints.count > 0 &&
           later->safepoints.items[common.safepoints].end_ns <= array_last(&run->safepoints)->end_ns)
        common.safepoints++;
    while (common.losses < later->losses.list.count &&
           later->losses.list.items[common.losses].from_ns < array_last(&run->events)->end_ns)
        common.losses++;
    if (run->losses.list.count > 0 && array_last(&run->losses.list)->kind == LOSS_UNFINISHED) {
        run->losses.list.count--;
        run->losses.cut_records--;
    }
    return common;
}

void run_append(struct run *run, const struct run *later, const struct run_prefix *taken)
{
    struct run_prefix skipped = taken->seamless ? *taken : common_part(run, later);
    if (!taken->seamless && skipped.events == 0)
        mark_gap(run, later);

    merge_losses(run, &later->losses, skipped.losses, run->sources.count - taken->seamless);
    for (size_t i = taken->seamless; i < later->sources.count; i++) {
        struct source source = later->sources.items[i];
        size_t first_event = source.first_event > skipped.events ? source.first_event - skipped.events : 0;
        if (strcmp(source.name, array_last(&run->sources)->name) != 0 || later->losses.unrecognized_lines > 0)
            *array_push(&run->sources) = (struct source){ alloc_string(source.name), run->events.count + first_event };
    }
    for (size_t i = skipped.events; i < later->events.count; i++) {
        const struct event *event = &later->events.items[i];
        struct event *added = run_add_event(run, event, event->detail != 0 ? run_detail(later, event) : NULL);
        const struct age_table *ages = run_logged_ages(later, event);
        if (ages != NULL)
            run_add_ages(run, added, ages);
    }
    for (size_t i = skipped.safepoints; i < later->safepoints.count; i++)
        *array_push(&run->safepoints) = later->safepoints.items[i];

    if (run->clock == RUN_CLOCK_NONE) {
        run->clock = later->clock;
        run->first_ns = later->first_ns;
    }
    if (later->last_ns > run->last_ns)
        run->last_ns = later->last_ns;
    run->from_launch |= later->from_launch;
    run->exited |= later->exited;
    run->has_counters |= later->has_counters;
    run->flags_complete |= later->flags_complete;
    jvm_flags_merge(&run->flags, &later->flags);
    merge_facts(run, later->jvm);
    array_each (note, &later->notes)
        run_note(run, "%s", *note);
}

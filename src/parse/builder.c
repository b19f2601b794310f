#include "parse/builder.h"

/* Threads log a little out of order; and a JVM that restarts is back near zero. */
#define DISORDER_NS (1 * NS_PER_S)
#define LONGEST_STEP_BACK_NS (60 * NS_PER_S)

/* The stamp with a clock of its own, if it has any time at all: the JVM's first, the wrapper's otherwise. */
static struct stamp completed(const struct builder *builder, struct stamp stamp)
{
    if (stamp.date.epoch_ms == 0)
        stamp.date = builder->wrapper_date;
    if (stamp.date.epoch_ms <= 0 || stamp.date.epoch_ms >= LATEST_TIME_NS / NS_PER_MS)
        stamp.date = (struct date){ 0 };
    if (stamp.ns < 0 || stamp.ns >= LATEST_TIME_NS)
        stamp.clock = RUN_CLOCK_NONE;
    if (stamp.clock == RUN_CLOCK_NONE && stamp.date.epoch_ms != 0) {
        stamp.ns = stamp.date.epoch_ms * NS_PER_MS + builder->wall_shift_ns;
        stamp.clock = stamp.ns < LATEST_TIME_NS ? RUN_CLOCK_WALL : RUN_CLOCK_NONE;
    }
    return stamp;
}

bool builder_falls_to_restart(int64_t latest_ns, int64_t ns)
{
    return latest_ns - ns > LONGEST_STEP_BACK_NS || (latest_ns - ns > DISORDER_NS && ns < latest_ns / 2);
}

bool builder_is_restart(const struct builder *builder, struct stamp stamp)
{
    const struct run *run = builder->run;
    if (stamp.clock == run->clock && stamp.ns >= builder->now.ns)
        return false;
    stamp = completed(builder, stamp);
    if (stamp.clock != run->clock)
        return false;
    /* What happened during a long pause can be logged after it. */
    int64_t latest_ns = run->events.count > 0 && array_last(&run->events)->end_ns == builder->now.ns
                            ? event_start_ns(array_last(&run->events))
                            : builder->now.ns;
    return builder_falls_to_restart(latest_ns, stamp.ns);
}

void builder_advance_any_way(struct builder *builder, struct stamp stamp)
{
    struct run *run = builder->run;
    stamp = completed(builder, stamp);
    if (stamp.clock == RUN_CLOCK_NONE)
        return;
    if (stamp.clock != run->clock) {
        bool nothing_timed = run->clock == RUN_CLOCK_NONE || (run->events.count == 0 && run->safepoints.count == 0);
        if (nothing_timed && (run->clock == RUN_CLOCK_NONE || stamp.clock != RUN_CLOCK_WALL)) {
            run->clock = stamp.clock;
            run->first_ns = run->last_ns = builder->first_line_ns = stamp.ns;
        } else if (stamp.date.epoch_ms != 0 && builder->now.date.epoch_ms != 0) {
            stamp.ns = builder->now.ns + (stamp.date.epoch_ms - builder->now.date.epoch_ms) * NS_PER_MS;
            stamp.clock = run->clock;
            if (stamp.ns < 0 || stamp.ns >= LATEST_TIME_NS)
                return;
        } else {
            return;
        }
    }
    builder->now = stamp;
    if (stamp.ns > run->last_ns)
        run->last_ns = stamp.ns;
}

struct event *builder_add(struct builder *builder, const struct event *event, const struct detail *detail)
{
    struct run *run = builder->run;
    struct event *added = run_add_event(run, event, detail);
    added->end_ns = builder->now.ns;
    added->end_epoch_ms = builder->now.date.epoch_ms;
    added->utc_offset_min = builder->now.date.utc_offset_min;
    if (event_start_ns(added) < run->first_ns && event_is_pause(added) && run->clock != RUN_CLOCK_NONE)
        run->first_ns = event_start_ns(added) > 0 ? event_start_ns(added) : 0;
    /* G1's marking thread may announce a cycle only after later collections, so its id says nothing of the order. */
    if (added->kind <= EVENT_FULL ||
        (added->kind == EVENT_CYCLE_START && amount_known(added->gc_id) && run->jvm.collector != COLLECTOR_G1))
        builder_check_continuity(builder, added);
    return added;
}

void builder_add_marker(struct builder *builder, enum name marker)
{
    builder_add(builder, &(struct event){ .kind = EVENT_MARKER, .name = (uint16_t)marker }, NULL);
}

static bool is_gc_operation(const char *operation)
{
    static const char *const signs[] = { "GC",    "Collect",   "G1",    "Shenandoah", "CMS_",
                                         "ZMark", "ZRelocate", "XMark", "XRelocate",  "ZOperation" };
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        if (strstr(operation, signs[i]) != NULL)
            return true;
    }
    return false;
}

/* Before JDK 13 a stop's line names no operation, but it follows the lines of its pauses. Where a
 * store has mixed the lines of one millisecond, a stop cannot be that of a longer pause, and pauses that it is too
 * short to hold are left for the next. */
static bool claims_pause(struct builder *builder, int64_t stop_ns)
{
    const struct run *run = builder->run;
    struct unclaimed_pauses *open = &builder->unclaimed;
    if (run->safepoints.count > 0 && array_last(&run->safepoints)->end_ns != builder->now.ns)
        open->total_ns = 0;
    for (; builder->events_before_safepoint < run->events.count; builder->events_before_safepoint++) {
        const struct event *event = &run->events.items[builder->events_before_safepoint];
        if (!event_is_pause(event) || open->total_ns > LONGEST_DURATION_NS)
            continue;
        if (open->total_ns <= 0 || event->duration_ns < open->shortest_ns)
            open->shortest_ns = event->duration_ns;
        open->total_ns = (open->total_ns > 0 ? open->total_ns : 0) + event->duration_ns + 1;
    }
    stop_ns += stop_ns / 16 + 2 * NS_PER_US; /* the two are timed by different clocks, and rounded */
    if (open->total_ns <= 0 || stop_ns < open->shortest_ns)
        return false;
    open->total_ns -= stop_ns;
    return true;
}

void builder_add_safepoint(struct builder *builder, struct amount total_us, struct amount reaching_us,
                           uint16_t operation)
{
    struct run *run = builder->run;
    const struct safepoint *last = run->safepoints.count > 0 ? array_last(&run->safepoints) : NULL;
    bool for_gc = operation == NAME_NONE ? claims_pause(builder, (int64_t)(total_us.plus_one - 1) * NS_PER_US)
                  : last != NULL && last->operation == operation ? last->for_gc
                                                                 : is_gc_operation(names_text(run->names, operation));
    *array_push(&run->safepoints) = (struct safepoint){ builder->now.ns, total_us, reaching_us, operation, for_gc };
}

void builder_lose_at(struct builder *builder, enum loss_kind kind, uint32_t count, struct stamp stamp)
{
    struct losses *losses = &builder->run->losses;
    if (losses->unrecognized_lines == 0) {
        losses->first_unrecognized_line = builder->line_number;
        losses->first_unrecognized_source = builder->run->sources.count - 1;
    }
    struct loss loss = { builder->now.ns, LOSS_UNTIL_NEXT_EVENT, count, (uint8_t)kind };
    stamp = completed(builder, stamp);
    if (stamp.clock != RUN_CLOCK_NONE && stamp.clock == builder->run->clock && stamp.ns >= loss.from_ns &&
        kind != LOSS_CUT_RECORD) {
        loss.from_ns = kind == LOSS_DROPPED ? loss.from_ns : stamp.ns;
        loss.to_ns = stamp.ns;
        builder->run->last_ns = stamp.ns > builder->run->last_ns ? stamp.ns : builder->run->last_ns;
    } else if (builder->run->events.count > 0 && array_last(&builder->run->events)->end_ns > loss.from_ns) {
        /* A concurrent thread's stamp can be earlier than the pause before it, which is not the next event. */
        loss.from_ns = array_last(&builder->run->events)->end_ns;
    }
    run_add_loss(builder->run, loss);
}

void builder_lose(struct builder *builder, enum loss_kind kind)
{
    builder_lose_at(builder, kind, 1, (struct stamp){ 0 });
}

void builder_source_failed(struct builder *builder)
{
    builder->run->losses.partial = true;
    builder_lose(builder, LOSS_UNCOUNTED);
}

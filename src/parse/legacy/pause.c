/* Makes events of the parts of a JDK 8 or older record. */
#include "parse/legacy/state.h"
#include "timeline/ages.h"

/* A header shows the launch only if the log goes on from there: people also paste one above an excerpt. */
#define LATEST_FIRST_LINE_NS (1800 * NS_PER_S)

void legacy_advance(struct builder *builder, struct stamp stamp)
{
    struct run *run = builder->run;
    if (stamp.clock == RUN_CLOCK_NONE && stamp.date.epoch_ms == 0 && run->clock == RUN_CLOCK_UPTIME)
        return;
    if (run->clock == RUN_CLOCK_NONE && stamp.clock == RUN_CLOCK_UPTIME && run->from_launch) {
        run->from_launch = stamp.ns <= LATEST_FIRST_LINE_NS;
        if (run->from_launch)
            builder_advance(builder, stamp_plus(stamp, -stamp.ns));
    }
    builder_advance(builder, stamp);
}

void legacy_start_cycle(struct legacy_state *state, struct event start, struct builder *builder)
{
    start.kind = EVENT_CYCLE_START;
    builder_add(builder, &start, NULL);
    state->cycle = CYCLE_RUNNING;
}

void legacy_end_cycle(struct legacy_state *state, struct event end, struct builder *builder)
{
    end.kind = EVENT_CYCLE;
    if (state->cycle != CYCLE_OVER)
        builder_add(builder, &end, NULL);
    state->cycle = CYCLE_OVER;
}

void legacy_pause_open(struct legacy_state *state, const struct token *token, const struct token *stamp,
                       const struct builder *builder)
{
    struct legacy_pause *pause = &state->pause;
    pause->event = (struct event){ .kind = token->part, .cause = token->name, .gc_id = stamp->gc_id };
    pause->detail = state->has_before ? state->before : *run_no_detail(builder->run);
    pause->start = stamp->stamp;
    pause->opened_ns = builder->now.ns;
    pause->reference_kinds_ns = 0;
    pause->stage = PAUSE_OPEN;
    pause->has_detail = state->has_before;
    pause->has_ages = pause->collected_young = false;
    state->has_before = false;
    if (token->part == EVENT_YOUNG && token->name == CAUSE_CMS_INITIAL_MARK)
        pause->event.kind = EVENT_INITIAL_MARK;
    if (token->part == EVENT_YOUNG && token->name == CAUSE_CMS_FINAL_REMARK)
        pause->event.kind = EVENT_REMARK;
}

void legacy_pause_enter(struct legacy_pause *pause, const struct token *open)
{
    if (open->part == PART_YOUNG && open->collector != COLLECTOR_PARALLEL)
        pause->collected_young = true;
    if (open->part == PART_OLD)
        pause->event.kind = EVENT_FULL;
    else if ((open->part == PART_OLD_OCCUPANCY || open->part == PART_YOUNG_OCCUPANCY) &&
             pause->event.kind != EVENT_FULL)
        pause->event.kind = (open->flags & EVENT_STARTS_CYCLE) != 0 ? EVENT_INITIAL_MARK : EVENT_REMARK;
}

static void add_reference_time(struct collection_detail *collection, struct amount us)
{
    collection->reference_us = amount_known(collection->reference_us) ? amount_plus(collection->reference_us, us) : us;
}

void legacy_pause_leave(struct legacy_pause *pause, struct bracket bracket, int64_t ns, bool is_top_level)
{
    if (bracket.part == PART_REFERENCE_KIND && pause->reference_kinds_ns < LONGEST_DURATION_NS)
        pause->reference_kinds_ns += ns;
    else if (bracket.part == PART_REFERENCES)
        add_reference_time(&pause->detail.collection, amount_of(ns / NS_PER_US));
    if (is_top_level && bracket.name != NAME_NONE)
        collection_keep_phase(&pause->detail.collection, bracket.name, amount_of(ns / NS_PER_US));
    pause->has_detail = true;
}

static void set_space(struct space *space, struct space sizes)
{
    amount_fill(&sizes.capacity_before_kb, space->capacity_before_kb);
    amount_fill(&sizes.capacity_after_kb, space->capacity_after_kb);
    amount_fill(&sizes.before_kb, sizes.after_kb);
    *space = sizes;
}

/* Serial and CMS write the record before they free the metadata of unloaded classes, so their "after" is mostly just
 * "before" again. The third figure is reserved space, except for PermGen. */
static void set_metaspace(struct metaspace_sizes *metaspace, enum part part, struct space sizes,
                          enum collector collector)
{
    bool written_early = part == PART_METASPACE && (collector == COLLECTOR_SERIAL || collector == COLLECTOR_CMS);
    metaspace->used_before_kb = sizes.before_kb;
    if (!written_early || sizes.after_kb.plus_one != sizes.before_kb.plus_one)
        metaspace->used_after_kb = sizes.after_kb;
    if (part == PART_PERMGEN)
        metaspace->committed_after_kb = sizes.capacity_after_kb;
}

static void set_heap(struct event *event, const struct token *token)
{
    event->heap_before_kb = token->sizes.before_kb;
    event->heap_after_kb = token->sizes.after_kb;
    event->heap_capacity_kb = token->sizes.capacity_after_kb;
    event->flags = (event->flags & ~(uint32_t)EVENT_HEAP_IN_MB) | token->flags;
}

void legacy_pause_sizes(struct legacy_pause *pause, enum part part, const struct token *token, const struct run *run)
{
    struct detail *detail = &pause->detail;
    if (part == PART_HEAP) {
        struct amount before_young_gc_kb = pause->event.heap_before_kb;
        set_heap(&pause->event, token);
        if ((pause->event.flags & EVENT_HOLDS_YOUNG) != 0)
            amount_fill(&pause->event.heap_before_kb, before_young_gc_kb);
        return;
    }
    pause->has_detail = true;
    if (part == PART_OLD_OCCUPANCY && (pause->event.flags & EVENT_HOLDS_YOUNG) != 0)
        detail->old.after_kb = token->sizes.after_kb;
    else if (part == PART_YOUNG || part == PART_YOUNG_OCCUPANCY)
        set_space(&detail->young, token->sizes);
    else if (part == PART_OLD || part == PART_OLD_OCCUPANCY)
        set_space(&detail->old, token->sizes);
    else if (part == PART_EDEN)
        detail->eden = token->sizes;
    else if (part == PART_SURVIVOR)
        detail->survivor = token->sizes;
    else if (part == PART_METASPACE || part == PART_PERMGEN)
        set_metaspace(&detail->metaspace, part, token->sizes, run->jvm.collector);
}

void legacy_pause_note(struct legacy_pause *pause, const struct token *token, const struct run *run)
{
    struct event *event = &pause->event;
    if (token->part == EVENT_MIXED && event->kind == EVENT_YOUNG)
        event->kind = EVENT_MIXED;
    if (token->flags != TOKEN_FAILED)
        event->flags |= token->flags & ~(uint32_t)TOKEN_INCREMENTAL;
    else if (event->kind <= EVENT_MIXED)
        event->flags |= run->jvm.collector == COLLECTOR_G1 ? EVENT_EVACUATION_FAILED : EVENT_PROMOTION_FAILED;
    if ((token->flags & (EVENT_CONCURRENT_MODE_FAILURE | EVENT_CONCURRENT_MODE_INTERRUPTED)) != 0)
        event->kind = EVENT_FULL;
}

void legacy_pause_figures(struct legacy_state *state, const struct token *token)
{
    struct legacy_pause *pause = &state->pause;
    struct collection_detail *collection = &pause->detail.collection;
    const struct amount *values = token->values;
    if (token->kind == TOKEN_TIMES && pause->stage == PAUSE_CLOSED && !amount_known(collection->real_ms)) {
        collection_set_times(collection, values);
    } else if (token->kind == TOKEN_TENURING && pause->stage == PAUSE_OPEN) {
        collection_set_tenuring(collection, values[0], values[1]);
    } else if (token->kind == TOKEN_AGE && pause->stage == PAUSE_OPEN) {
        if (!pause->has_ages)
            state->ages = (struct age_table){ 0 };
        pause->has_ages = true;
        age_table_set(&state->ages, values[0], values[1]);
    } else if (token->kind == TOKEN_PHASE && pause->stage == PAUSE_CLOSED) {
        collection_keep_phase(collection, token->name, values[0]);
        if (token->part == PART_REFERENCES)
            add_reference_time(collection, values[0]);
        if (amount_known(values[1]) && values[1].plus_one <= UINT16_MAX)
            collection->workers = (uint16_t)(values[1].plus_one - 1);
    } else {
        return;
    }
    pause->has_detail = true;
}

/* Settles what kind of pause the record was. */
static void name_pause(struct legacy_state *state, struct run *run)
{
    static const uint16_t names[EVENT_KIND_COUNT] = {
        [EVENT_YOUNG] = PAUSE_YOUNG,   [EVENT_MIXED] = PAUSE_MIXED,     [EVENT_FULL] = PAUSE_FULL,
        [EVENT_REMARK] = PAUSE_REMARK, [EVENT_CLEANUP] = PAUSE_CLEANUP, [EVENT_INITIAL_MARK] = PAUSE_INITIAL_MARK,
    };
    struct legacy_pause *pause = &state->pause;
    struct event *event = &pause->event;
    bool occupancy_only = amount_known(event->heap_after_kb) && !amount_known(event->heap_before_kb);
    if (occupancy_only && event->kind == EVENT_YOUNG) { /* JDK 7 without details names neither pause of a CMS cycle */
        run->jvm.collector = COLLECTOR_CMS;
        event->kind = state->cycle == CYCLE_RUNNING ? EVENT_REMARK : EVENT_INITIAL_MARK;
    }
    amount_fill(&event->heap_before_kb, event->heap_after_kb);
    if (event->kind == EVENT_FULL && pause->collected_young) {
        event->flags |= EVENT_BEGAN_YOUNG;
        event->gc_id = amount_plus(event->gc_id, amount_of(1));
    }
    event->name = names[event->kind];
}

/* A cycle starts after the pause that opens it. Without details, CMS logs nothing of one after its remark. */
static void follow_cycle(struct legacy_state *state, struct builder *builder)
{
    const struct event *event = &state->pause.event;
    bool is_cms = builder->run->jvm.collector == COLLECTOR_CMS;
    if (event->kind == EVENT_INITIAL_MARK)
        legacy_start_cycle(state, (struct event){ .gc_id = event->gc_id }, builder);
    else if ((event->flags & EVENT_STARTS_CYCLE) != 0)
        legacy_start_cycle(state, (struct event){ .gc_id = amount_plus(event->gc_id, amount_of(1)) }, builder);
    else if (event->kind == EVENT_CLEANUP ||
             (is_cms && event->kind == EVENT_REMARK && !amount_known(state->pause.detail.old.after_kb)))
        legacy_end_cycle(state, (struct event){ 0 }, builder);
    else if (is_cms && event->kind == EVENT_FULL)
        state->cycle = CYCLE_OVER;
}

void legacy_pause_close(struct legacy_state *state, int64_t duration_ns, struct builder *builder)
{
    struct legacy_pause *pause = &state->pause;
    struct event *event = &pause->event;
    name_pause(state, builder->run);
    event->duration_ns = duration_ns;
    if (pause->start.clock != RUN_CLOCK_NONE || pause->start.date.epoch_ms != 0)
        builder_advance(builder, stamp_plus(pause->start, duration_ns));
    else if (builder->run->clock == RUN_CLOCK_UPTIME && builder->now.ns < LATEST_TIME_NS)
        builder_advance(builder, stamp_plus(builder->now, duration_ns)); /* another thread took its stamp */
    builder_add(builder, event, NULL);
    pause->stage = PAUSE_CLOSED;
    state->has_seen_pause = true;
    follow_cycle(state, builder);
}

/* A record gives one generation and the heap, and the other generation is the difference. G1's "old" therefore holds
 * its humongous objects too. */
static void derive_generations(const struct event *event, struct detail *detail, enum collector collector)
{
    struct space *young = &detail->young, *old = &detail->old;
    if (collector == COLLECTOR_G1) {
        young->before_kb = amount_plus(detail->eden.before_kb, detail->survivor.before_kb);
        young->after_kb = amount_plus(detail->eden.after_kb, detail->survivor.after_kb);
    }
    if ((event->flags & EVENT_BEGAN_YOUNG) != 0) {
        /* Each generation was written by its own collection: the young "after" and the old "before" are from between.
         */
        young->after_kb = young->capacity_after_kb = old->before_kb = (struct amount){ 0 };
    }
    amount_fill(&old->before_kb, amount_minus(event->heap_before_kb, young->before_kb));
    amount_fill(&old->after_kb, amount_minus(event->heap_after_kb, young->after_kb));
    amount_fill(&old->capacity_after_kb, amount_minus(event->heap_capacity_kb, young->capacity_after_kb));
    amount_fill(&young->before_kb, amount_minus(event->heap_before_kb, old->before_kb));
    amount_fill(&young->after_kb, amount_minus(event->heap_after_kb, old->after_kb));
    amount_fill(&young->capacity_after_kb, amount_minus(event->heap_capacity_kb, old->capacity_after_kb));
}

/* Under Serial and Parallel, only a pause frees anything. The sizes are differences of others that were cut to K. */
static void check_old_generation(struct builder *builder, const struct detail *detail)
{
    enum { ROUNDING_KB = 4 };
    struct continuity *seen = &builder->continuity;
    enum collector collector = builder->run->jvm.collector;
    bool shrank = amount_known(detail->old.before_kb) &&
                  (int64_t)detail->old.before_kb.plus_one + ROUNDING_KB < seen->old_after_kb.plus_one;
    seen->contradictions += shrank && (collector == COLLECTOR_PARALLEL ||
                                       (collector == COLLECTOR_SERIAL && builder->run->jvm.release[0] != '\0'));
    seen->old_after_kb = detail->old.after_kb;
}

void legacy_pause_finish(struct legacy_state *state, struct builder *builder)
{
    struct legacy_pause *pause = &state->pause;
    struct run *run = builder->run;
    enum pause_stage stage = pause->stage;
    if (stage == PAUSE_CLOSED && state->depth > 0 && state->brackets[0].part != PART_OTHER && !builder->line_is_cut)
        builder_lose(builder, LOSS_DETAIL); /* G1's line of sizes was cut */
    pause->stage = PAUSE_ABSENT;
    state->depth = 0;
    if (stage == PAUSE_OPEN) {
        builder_lose(builder, LOSS_CUT_RECORD);
        array_last(&run->losses.list)->from_ns = pause->opened_ns; /* only the next record shows that it was cut */
    }
    size_t end = run->events.count;
    while (stage == PAUSE_CLOSED && end > 0 && !event_is_pause(&run->events.items[end - 1]))
        end--;
    if (stage != PAUSE_CLOSED || end == 0)
        return;
    struct event *event = &run->events.items[end - 1];
    event->heap_before_kb = pause->event.heap_before_kb;
    event->heap_after_kb = pause->event.heap_after_kb;
    event->heap_capacity_kb = pause->event.heap_capacity_kb;
    event->flags = pause->event.flags;
    /* Only G1 gives the heap's sizes after the record. Without them, the record's brackets were not all seen. */
    if (event->kind <= EVENT_FULL && !amount_known(event->heap_after_kb) && run->jvm.collector != COLLECTOR_G1 &&
        pause->has_detail) {
        builder_lose(builder, LOSS_DETAIL);
        return;
    }
    if (!pause->has_detail)
        return;
    if (pause->reference_kinds_ns > 0)
        amount_fill(&pause->detail.collection.reference_us, amount_of(pause->reference_kinds_ns / NS_PER_US));
    derive_generations(event, &pause->detail, run->jvm.collector);
    *run_edit_detail(run, event) = pause->detail;
    check_old_generation(builder, &pause->detail);
    if (pause->has_ages)
        run_add_ages(run, event, &state->ages);
}

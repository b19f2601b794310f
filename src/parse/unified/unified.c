/* Assembles scanned unified log lines into events. */
#include "parse/unified/unified.h"

#include <stdio.h>

#include "timeline/ages.h"
#include "timeline/amounts.h"
#include "timeline/regions.h"

/* What ZGC's tables said of a cycle that has not ended yet. */
struct zgc_tables {
    struct amount young_live_kb, live_kb, reclaimed_kb, capacity_kb;
};

struct assembly {
    const struct run *run; /* that the rest is about */

    /* The lines so far of the pause that is under way. */
    struct detail detail;
    struct amount gc_id;
    bool has_detail, in_regions, started, in_dump_after;
    unsigned phases;
    uint32_t flags;
    struct age_table ages;
    struct amount ages_id; /* of the collection that the table is for */

    size_t last_pause;      /* one more than its index, counting forgotten events */
    size_t losses_at_pause; /* that the run had then */
    size_t settled_losses;  /* the run's first so many have already cost a young pause */
    uint16_t trigger;
    struct {
        uint16_t name;
        int64_t end_ns;
        uint64_t lost_pauses; /* that the run had counted then */
        bool awaits_cleanup;
    } last_step; /* Shenandoah's latest pause, but for those of its old generation */
    struct zgc_tables major, minor;
    struct amount highest_id;
    struct amount started_ids[2]; /* of the latest whole and minor cycles */
    int64_t started_ns;
    bool saw_collection; /* so that from here on nothing before the segment matters */
    bool opened, logs_cleanups;
};

static inline struct detail *detail_of(struct assembly *assembly, const struct unified_line *line)
{
    if (!assembly->has_detail || assembly->gc_id.plus_one != line->gc_id.plus_one) {
        assembly->detail = *run_no_detail(assembly->run);
        assembly->gc_id = line->gc_id;
        assembly->has_detail = true;
        assembly->in_regions = false;
        assembly->phases = 0;
    }
    return &assembly->detail;
}

/* The pause that the line comes after, if it is of the same collection. */
static struct event *finished_pause(const struct assembly *assembly, const struct unified_line *line,
                                    const struct builder *builder)
{
    size_t end = assembly->last_pause - builder->forgotten_events;
    if (end == 0 || end > builder->run->events.count || assembly->started)
        return NULL;
    struct event *pause = &builder->run->events.items[end - 1];
    return pause->gc_id.plus_one == line->gc_id.plus_one ? pause : NULL;
}

static struct space *space_of(struct detail *detail, enum area area)
{
    return area == AREA_YOUNG      ? &detail->young
           : area == AREA_EDEN     ? &detail->eden
           : area == AREA_SURVIVOR ? &detail->survivor
                                   : &detail->old;
}

static struct space space_in(const struct amount *values)
{
    return (struct space){ values[0], values[1], values[2], values[3] };
}

static void set_spaces(struct detail *detail, const struct unified_line *line)
{
    if (line->area == AREA_HUMONGOUS) {
        detail->humongous_before_kb = line->values[0];
        detail->humongous_after_kb = line->values[1];
        return;
    }
    *space_of(detail, line->area) = space_in(line->values);
    if (line->count == MOST_VALUES) {
        detail->eden = space_in(line->values + 4);
        detail->survivor = space_in(line->values + 8);
    }
}

static void set_summary(struct detail *detail, const struct unified_line *line, bool after, struct run *run)
{
    metaspace_set_side(line->area == AREA_CLASS_SPACE ? &detail->class_space : &detail->metaspace, after,
                       line->values[0], line->values[1]);
    if (line->area == AREA_CLASS_SPACE)
        run->jvm.class_space_reserved_kb = line->values[2];
}

static bool pauses_show_metaspace(const struct run *run)
{
    return run->jvm.collector != COLLECTOR_ZGC && run->jvm.collector != COLLECTOR_SHENANDOAH;
}

static void feed_dump(struct assembly *assembly, const struct unified_line *line, struct builder *builder)
{
    struct run *run = builder->run;
    struct event *pause = assembly->in_dump_after ? finished_pause(assembly, line, builder) : NULL;
    if (pauses_show_metaspace(run))
        set_summary(pause != NULL ? run_edit_detail(run, pause) : detail_of(assembly, line), line,
                    assembly->in_dump_after, run);
}

static void set_exit_heap(struct event *sample, struct detail *detail, const struct unified_line *line)
{
    sample->heap_after_kb = line->values[0];
    sample->heap_capacity_kb = line->values[1];
    if (line->area == AREA_HEAP)
        return;
    *space_of(detail, line->area) = (struct space){ .after_kb = line->values[0], .capacity_after_kb = line->values[1] };
    sample_sum_generations(sample, detail);
}

static void feed_exit(const struct unified_line *line, struct builder *builder)
{
    struct run *run = builder->run;
    if (run->events.count == 0 || (array_last(&run->events)->flags & EVENT_AT_EXIT) == 0)
        builder_add(builder, &(struct event){ .kind = EVENT_SAMPLE, .flags = EVENT_AT_EXIT }, NULL);
    struct event *sample = array_last(&run->events);
    if (line->type == TYPE_EXIT_HEAP)
        set_exit_heap(sample, run_edit_detail(run, sample), line);
    else
        set_summary(run_edit_detail(run, sample), line, true, run);
    run->exited = true;
}

/* An older form of the line has fewer sizes, and must not undo what a heap summary gave. */
static void update_metaspace(struct metaspace_sizes *sizes, const struct amount *values, bool has_committed)
{
    struct amount *members[] = { &sizes->used_before_kb, &sizes->used_after_kb, &sizes->committed_before_kb,
                                 &sizes->committed_after_kb };
    for (size_t i = 0; i < (has_committed ? 4U : 2U); i++)
        *members[i] = amount_known(values[i]) ? values[i] : *members[i];
}

static void feed_metaspace(struct assembly *assembly, const struct unified_line *line, struct builder *builder)
{
    bool of_pause = amount_known(line->gc_id) && pauses_show_metaspace(builder->run);
    struct detail *detail = detail_of(assembly, line);
    update_metaspace(&detail->metaspace, line->values, line->count > 2);
    if (line->count > 4)
        update_metaspace(&detail->class_space, line->values + 4, true);
    if (of_pause)
        return;
    struct detail sample = { .metaspace = detail->metaspace, .class_space = detail->class_space };
    builder_add(builder, &(struct event){ .kind = EVENT_SAMPLE, .gc_id = line->gc_id, .flags = line->flags }, &sample);
    assembly->has_detail = false;
}

static void feed_age(struct assembly *assembly, const struct unified_line *line)
{
    if (assembly->ages_id.plus_one != line->gc_id.plus_one)
        assembly->ages = (struct age_table){ 0 };
    assembly->ages_id = line->gc_id;
    age_table_set(&assembly->ages, line->values[0], line->values[1]);
}

/* A major cycle has a table for each generation. */
static void feed_table_row(struct assembly *assembly, const struct unified_line *line, struct run *run)
{
    struct zgc_tables *tables = line->flags & EVENT_MINOR ? &assembly->minor : &assembly->major;
    struct amount value = line->values[0];
    if (line->type == TYPE_CAPACITY && line->count > 1 && !amount_known(run->jvm.heap_max_kb))
        run->jvm.heap_max_kb = line->values[1];
    if (line->type == TYPE_CAPACITY)
        tables->capacity_kb = value;
    else if (line->type == TYPE_RECLAIMED)
        tables->reclaimed_kb = line->flags & EVENT_OF_OLD ? amount_plus(tables->reclaimed_kb, value) : value;
    else if (line->type == TYPE_LIVE && (line->flags & EVENT_OF_YOUNG) != 0)
        tables->young_live_kb = value;
    else if (line->type == TYPE_LIVE)
        tables->live_kb = line->flags & EVENT_OF_OLD ? amount_plus(tables->young_live_kb, value) : value;
}

static void add_cycle(struct assembly *assembly, struct event *cycle, struct builder *builder)
{
    struct zgc_tables *tables = cycle->flags & EVENT_MINOR ? &assembly->minor : &assembly->major;
    struct detail detail = { .collection = { .live_kb = tables->live_kb,
                                             .young_live_kb = tables->young_live_kb,
                                             .reclaimed_kb = tables->reclaimed_kb } };
    if (amount_known(tables->capacity_kb))
        cycle->heap_capacity_kb = tables->capacity_kb;
    builder_add(builder, cycle, amount_known(tables->live_kb) || amount_known(tables->reclaimed_kb) ? &detail : NULL);
    *tables = (struct zgc_tables){ 0 };
    assembly->last_step.awaits_cleanup &= (cycle->flags & EVENT_OF_OLD) != 0;
    assembly->logs_cleanups = true;
    assembly->saw_collection |= (cycle->flags & EVENT_MINOR) == 0;
}

/* The summary is cut to whole M, but the generations' lines are exact. */
static void refine_heap_sizes(struct event *pause, const struct detail *detail)
{
    struct amount exact[] = { amount_plus(detail->young.before_kb, detail->old.before_kb),
                              amount_plus(detail->young.after_kb, detail->old.after_kb),
                              amount_plus(detail->young.capacity_after_kb, detail->old.capacity_after_kb) };
    struct amount cut[] = { pause->heap_before_kb, pause->heap_after_kb, pause->heap_capacity_kb };
    for (size_t i = 0; i < COUNT_OF(exact); i++) {
        if (!amount_known(exact[i]) || !amount_known(cut[i]) || exact[i].plus_one - cut[i].plus_one >= KB)
            return;
    }
    pause->heap_before_kb = exact[0];
    pause->heap_after_kb = exact[1];
    pause->heap_capacity_kb = exact[2];
    pause->flags &= ~(uint32_t)EVENT_HEAP_IN_MB;
}

static void add_cycle_start(struct builder *builder, struct amount gc_id, uint16_t cause, uint32_t flags)
{
    builder_add(builder, &(struct event){ .kind = EVENT_CYCLE_START, .gc_id = gc_id, .cause = cause, .flags = flags },
                NULL);
}

/* Shenandoah's pauses name no cause: an earlier line does. */
static void use_trigger(struct assembly *assembly, struct event *pause, struct builder *builder)
{
    if (pause->name == PAUSE_INIT_MARK)
        add_cycle_start(builder, pause->gc_id, assembly->trigger, pause->flags & (EVENT_MINOR | EVENT_OF_OLD));
    else if (pause->kind != EVENT_FULL && pause->kind != EVENT_DEGENERATED)
        return;
    else if (pause->cause == NAME_NONE)
        pause->cause = assembly->trigger;
    assembly->trigger = NAME_NONE;
    assembly->saw_collection = true;
}

/* The fewest pauses or cleanups that must be missing between two of Shenandoah's pauses. */
static unsigned missing_steps(const struct assembly *assembly, unsigned name)
{
    static const uint16_t order[] = { PAUSE_INIT_MARK, PAUSE_FINAL_MARK, PAUSE_INIT_UPDATE_REFS,
                                      PAUSE_FINAL_UPDATE_REFS };
    unsigned last = assembly->last_step.name, missing = 0;
    if (name == PAUSE_INIT_MARK)
        return last == PAUSE_INIT_MARK || assembly->last_step.awaits_cleanup;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        if (order[i] == name)
            return missing;
        missing = order[i] == last ? 0 : missing + 1;
    }
    return 0;
}

/* Shenandoah's pauses share their cycle's id, so only their fixed order shows that some were filtered out. */
static void check_step(struct assembly *assembly, const struct event *pause, struct builder *builder)
{
    if ((pause->flags & EVENT_OF_OLD) != 0 || builder->now.ns < assembly->last_step.end_ns)
        return;
    const struct losses *losses = &builder->run->losses;
    uint64_t lost_pauses = losses->unrecognized_pauses + losses->cut_records + losses->dropped_messages;
    unsigned name = pause->name, last = assembly->last_step.name;
    bool is_repeat = name == last && builder->now.ns == assembly->last_step.end_ns;
    if (!is_repeat && last != NAME_NONE &&
        missing_steps(assembly, name) > lost_pauses - assembly->last_step.lost_pauses)
        run_add_loss(builder->run, (struct loss){ assembly->last_step.end_ns, builder->now.ns, 0, LOSS_UNCOUNTED });
    assembly->last_step.name = pause->name;
    if (name != PAUSE_FINAL_ROOTS) /* the cleanup that ends a cycle comes before this pause, and after the others */
        assembly->last_step.awaits_cleanup =
            assembly->logs_cleanups && (name == PAUSE_FINAL_MARK || name == PAUSE_FINAL_UPDATE_REFS);
    assembly->last_step.end_ns = builder->now.ns;
    assembly->last_step.lost_pauses = lost_pauses;
}

/* JDK 11's Serial and CMS log a Full GC inside the young pause that led to it. If a pause may have been lost there, the
 * young one's time may be a Full GC's. */
static bool may_hold_lost_full_gc(const struct assembly *assembly, const struct event *pause,
                                  const struct builder *builder)
{
    const struct run *run = builder->run;
    if (pause->kind != EVENT_YOUNG || run->jvm.min_version > 13 ||
        (run->jvm.collector != COLLECTOR_SERIAL && run->jvm.collector != COLLECTOR_CMS))
        return false;
    const struct event *last = run->events.count > 0 ? array_last(&run->events) : NULL;
    if (last != NULL && last->kind == EVENT_FULL && last->gc_id.plus_one == pause->gc_id.plus_one + 1)
        return false;
    /* The line of a Full GC is followed by at most one for each generation, and one for metaspace. */
    enum { LINES_AFTER_FULL_GC = 3 };
    size_t count = run->losses.list.count;
    for (size_t i = count; i > assembly->settled_losses && count - i <= LINES_AFTER_FULL_GC; i--) {
        const struct loss *loss = &run->losses.list.items[i - 1];
        bool is_inside = loss->to_ns == LOSS_UNTIL_NEXT_EVENT ? last == NULL || loss->from_ns >= last->end_ns
                                                              : loss->to_ns > builder->now.ns - pause->duration_ns;
        if (is_inside && (loss->kind == LOSS_PAUSE || loss->kind == LOSS_UNCOUNTED))
            return true;
    }
    return false;
}

static void add_pause(struct assembly *assembly, struct event *pause, struct builder *builder)
{
    struct run *run = builder->run;
    if (run->losses.list.count > 0 && may_hold_lost_full_gc(assembly, pause, builder)) {
        run_add_loss(run, (struct loss){ builder->now.ns, builder->now.ns, 1, LOSS_CUT_RECORD });
        assembly->has_detail = assembly->started = false;
        assembly->flags = 0;
        assembly->settled_losses = run->losses.list.count;
        return;
    }
    bool has_detail = assembly->has_detail && assembly->gc_id.plus_one == pause->gc_id.plus_one;
    pause->flags |= assembly->flags;
    if (has_detail && assembly->in_regions) {
        pause->flags |= EVENT_IN_REGIONS;
        if (amount_known(run->jvm.region_kb))
            regions_to_sizes(pause, &assembly->detail, run->jvm.region_kb);
        if (pause->kind == EVENT_YOUNG && assembly->started &&
            assembly->phases == 4) /* JDK 14 added "Merge Heap Roots" */
            run_limit_version(run, 0, 13);
    } else if (has_detail) {
        refine_heap_sizes(pause, &assembly->detail);
    }
    if (run->jvm.collector == COLLECTOR_SHENANDOAH) {
        check_step(assembly, pause, builder);
        use_trigger(assembly, pause, builder);
    }

    struct event *added = builder_add(builder, pause, has_detail ? &assembly->detail : NULL);
    if (pause->kind <= EVENT_MIXED && amount_known(pause->gc_id) && assembly->ages_id.plus_one == pause->gc_id.plus_one)
        run_add_ages(run, added, &assembly->ages);
    assembly->last_pause = builder->forgotten_events + run->events.count;
    assembly->losses_at_pause = run->losses.list.count;
    assembly->has_detail = assembly->started = false;
    assembly->flags = 0;
    assembly->saw_collection |= pause->kind != EVENT_PHASE;
    if (pause->flags & EVENT_STARTS_CYCLE) /* the cycle gets an id of its own, on a later line */
        add_cycle_start(builder, (struct amount){ 0 }, pause->cause, 0);
    else if (pause->kind == EVENT_INITIAL_MARK)
        add_cycle_start(builder, pause->gc_id, NAME_NONE, 0);
}

static void feed_event(struct assembly *assembly, const struct unified_line *line, struct builder *builder)
{
    struct event event = { .duration_ns = line->duration_ns,
                           .heap_before_kb = line->values[0],
                           .heap_after_kb = line->values[1],
                           .heap_capacity_kb = line->values[2],
                           .gc_id = line->gc_id,
                           .flags = line->flags,
                           .name = line->name,
                           .cause = line->cause,
                           .kind = line->kind };
    /* The line that ends a cycle reads as its start if it is cut before its figures. */
    struct amount *started_id = &assembly->started_ids[(event.flags & EVENT_MINOR) != 0];
    if (event.kind == EVENT_CYCLE_START && started_id->plus_one == event.gc_id.plus_one &&
        builder->now.ns > assembly->started_ns) {
        builder_lose_at(builder, LOSS_PAUSE, 1, line->stamp);
        return;
    }
    if (event.kind == EVENT_CYCLE_START) {
        *started_id = event.gc_id;
        assembly->started_ns = builder->now.ns;
    }
    if (event.gc_id.plus_one > assembly->highest_id.plus_one)
        assembly->highest_id = event.gc_id;
    if (event_is_pause(&event))
        add_pause(assembly, &event, builder);
    else if (event.kind == EVENT_CYCLE)
        add_cycle(assembly, &event, builder);
    else
        builder_add(builder, &event, NULL);
}

static void feed_pause_start(struct assembly *assembly, const struct unified_line *line, struct builder *builder)
{
    /* Serial and CMS start a Full GC inside a young pause, and CMS a young pause inside its remark. */
    if (assembly->started && span_find(line->text, "Pause Full") == NULL && span_find(line->text, "CMS") == NULL)
        builder_lose(builder, LOSS_CUT_RECORD);
    assembly->started = true;
    assembly->has_detail &= assembly->gc_id.plus_one == line->gc_id.plus_one;
    assembly->gc_id = line->gc_id;
}

static void feed_start_up(const struct unified_line *line, struct run *run)
{
    struct jvm_facts *jvm = &run->jvm;
    if (line->type == TYPE_COLLECTOR) {
        run->from_launch = true;
        jvm->collector = line->collector;
    } else if (line->type == TYPE_VERSION) {
        snprintf(jvm->release, sizeof jvm->release, "%.*s", SPAN_ARGS(line->text));
        jvm->version = line->min_version;
        if (jvm->version > NEWEST_KNOWN_JDK)
            run_note(run,
                     "JDK %d is newer than this gcwhy, which takes it to behave as JDK %d does. Check that it still "
                     "has the flags that are advised.",
                     jvm->version, NEWEST_KNOWN_JDK);
    } else if (line->type == TYPE_OOPS) {
        jvm->compressed_oops = (enum answer)(line->values[0].plus_one - 1);
    } else if (line->type == TYPE_LARGE_PAGES_FAILED) {
        jvm->large_pages_failed = true;
    } else {
        *jvm_amount(jvm, line->fact) = line->values[0];
    }
}

/* JDK 8's Shenandoah prints some of these messages too, with neither decorators nor an id. */
static bool is_ambiguous(const void *record)
{
    const struct unified_line *line = record;
    return line->is_bare && !amount_known(line->gc_id) && !unified_is_start_up(line);
}

/* For the types of line that are stored without their stamp, as it is seldom needed. */
__attribute__((noinline)) static struct stamp stamp_of(const struct unified_line *line)
{
    struct layout layout = { 0 };
    if (line->timed_prefix_len != 0)
        layout_read(&layout, line->text, line->timed_prefix_len);
    struct stamp stamp;
    layout_stamp(&layout, line->text, &(struct date_memo){ .len = 0 }, &stamp);
    return stamp;
}

/* Every line may say something of the JVM, and the first says when the segment starts. */
ALWAYS_INLINE void feed_hints(struct assembly *assembly, const struct unified_line *line, struct builder *builder)
{
    struct run *run = builder->run;
    if (assembly->run != run)
        *assembly = (struct assembly){ .run = run };
    if (amount_known(line->gc_id))
        builder->latest_id = line->gc_id;
    if (line->type >= TYPE_EVENT)
        builder_advance(builder, line->stamp);
    else if (run->clock == RUN_CLOCK_NONE)
        builder_advance(builder, stamp_of(line));
    if (run->jvm.collector == COLLECTOR_UNKNOWN)
        run->jvm.collector = line->collector;
    if (line->generational | line->serial_old) {
        run->jvm.generational |= line->generational;
        run->jvm.serial_old |= line->serial_old;
    }
    if ((run->jvm.min_version < 9 || line->min_version > run->jvm.min_version || line->max_version != 0) &&
        !is_ambiguous(line))
        run_limit_version(run, line->min_version > 9 ? line->min_version : 9, line->max_version);
}

void unified_feed_detail(void *state, const struct unified_line *line, struct builder *builder)
{
    struct assembly *assembly = state;
    struct run *run = builder->run;
    struct event *pause;
    feed_hints(assembly, line, builder);
    switch ((enum line_type)line->type) {
    case TYPE_GENERATION:
    case TYPE_REGIONS:
        set_spaces(detail_of(assembly, line), line);
        assembly->in_regions |= line->type == TYPE_REGIONS;
        break;
    case TYPE_DUMP_SIDE:
        assembly->in_dump_after = line->after_pause;
        break;
    case TYPE_DUMP:
        feed_dump(assembly, line, builder);
        break;
    case TYPE_PHASE:
        collection_keep_phase(&detail_of(assembly, line)->collection, line->name, line->values[0]);
        assembly->phases++;
        break;
    case TYPE_TENURING:
        collection_set_tenuring(&detail_of(assembly, line)->collection, line->values[0], line->values[1]);
        break;
    case TYPE_AGE:
        feed_age(assembly, line);
        break;
    case TYPE_REFERENCES:
        detail_of(assembly, line)->collection.reference_us = line->values[0];
        break;
    case TYPE_WORKERS:
        detail_of(assembly, line)->collection.workers = (uint16_t)(line->values[0].plus_one - 1);
        break;
    case TYPE_CPU:
        /* CMS gives its concurrent phases' times under the same id, so after a loss the line may be one of theirs. */
        if ((pause = finished_pause(assembly, line, builder)) != NULL &&
            (run->losses.list.count == assembly->losses_at_pause || run->jvm.collector != COLLECTOR_CMS) &&
            !amount_known(run_detail(run, pause)->collection.user_ms))
            collection_set_times(&run_edit_detail(run, pause)->collection, line->values);
        break;
    default:
        break;
    }
}

static void feed(void *state, const void *record, struct builder *builder)
{
    struct assembly *assembly = state;
    const struct unified_line *line = record;
    struct run *run = builder->run;
    if (line->type >= TYPE_GENERATION && line->type <= TYPE_CPU) {
        unified_feed_detail(state, line, builder);
        return;
    }
    feed_hints(assembly, line, builder);
    switch ((enum line_type)line->type) {
    case TYPE_UNREADABLE_PAUSE:
        assembly->started = false;
        builder_lose_at(builder, LOSS_PAUSE, 1, stamp_of(line));
        break;
    case TYPE_UNREADABLE:
        builder_lose_at(builder, LOSS_DETAIL, 1, stamp_of(line));
        break;
    case TYPE_DROPPED:
        builder_lose_at(builder, LOSS_DROPPED, amount_known(line->values[0]) ? line->values[0].plus_one - 1 : 1,
                        stamp_of(line));
        break;
    case TYPE_PAUSE_START:
        feed_pause_start(assembly, line, builder);
        break;
    case TYPE_FLAGS:
        assembly->flags |= line->flags;
        break;
    case TYPE_TRIGGER:
        assembly->trigger = line->cause;
        break;
    case TYPE_LIVE:
    case TYPE_RECLAIMED:
    case TYPE_CAPACITY:
        feed_table_row(assembly, line, run);
        break;
    case TYPE_REPORT_FACT:
        *jvm_amount(&run->jvm, line->fact) = line->values[0];
        break;
    case TYPE_EVENT:
        feed_event(assembly, line, builder);
        break;
    case TYPE_METASPACE:
        feed_metaspace(assembly, line, builder);
        break;
    case TYPE_EXIT_TITLE:
        builder_advance(builder, stamp_of(line));
        break;
    case TYPE_EXIT:
    case TYPE_EXIT_HEAP:
        feed_exit(line, builder);
        break;
    case TYPE_SAFEPOINT:
        builder_add_safepoint(builder, line->values[0], line->values[1], line->name);
        break;
    case TYPE_COLLECTOR:
    case TYPE_START_FACT:
    case TYPE_VERSION:
    case TYPE_OOPS:
    case TYPE_LARGE_PAGES_FAILED:
        feed_start_up(line, run);
        break;
    default:
        break;
    }
}

/* A concurrent cycle's lines come with an id that young GCs have passed since. */
static bool follows_id(const struct assembly *assembly, const struct unified_line *line)
{
    enum { OLDEST_CYCLE = 64 };
    int64_t step = (int64_t)line->gc_id.plus_one - assembly->highest_id.plus_one;
    return step <= 2 && step >= (line->kind <= EVENT_FULL ? -1 : -OLDEST_CYCLE);
}

/* Date minus uptime changes when the clock is set, too, but then the ids go on. */
static bool is_other_launch(const struct assembly *assembly, const struct unified_line *line,
                            const struct builder *builder)
{
    int64_t launch_ms = builder->continuity.launch_ms;
    return launch_ms != 0 && amount_known(line->gc_id) && !follows_id(assembly, line) &&
           line->stamp.clock == RUN_CLOCK_UPTIME && line->stamp.date.epoch_ms != 0 &&
           llabs(line->stamp.date.epoch_ms - line->stamp.ns / NS_PER_MS - launch_ms) > CLOCK_STEP_MS;
}

static bool is_restart(const struct assembly *assembly, const struct unified_line *line, const struct builder *builder)
{
    const struct run *run = builder->run;
    if (line->type < TYPE_EVENT)
        return false;
    if (is_other_launch(assembly, line, builder))
        return true;
    /* Where the ids go on, a wall clock that goes back was set. */
    if (builder_is_restart(builder, line->stamp))
        return run->clock != RUN_CLOCK_WALL || unified_is_start_up(line) ||
               (amount_known(line->gc_id) && !follows_id(assembly, line));
    if (unified_is_start_up(line)) {
        bool repeated = line->stamp.clock == run->clock && line->stamp.ns == builder->now.ns;
        bool after_work = run->events.count > 0 && (run->exited || amount_known(assembly->highest_id));
        return after_work || (line->type == TYPE_COLLECTOR && run->from_launch && !repeated);
    }
    /* Ids interleave, but no first collection starts after the fifth. */
    bool is_first = line->type == TYPE_EVENT && line->gc_id.plus_one == 1 &&
                    (line->kind == EVENT_YOUNG || line->kind == EVENT_FULL || line->kind == EVENT_CYCLE_START);
    return is_first && assembly->highest_id.plus_one > 4 && run->events.count > 0;
}

static enum line_role classify(const void *state, const void *record, const struct builder *builder)
{
    const struct assembly *assembly = state;
    const struct unified_line *line = record;
    if (is_restart(assembly, line, builder))
        return LINE_RESTARTS;
    /* Once for each segment, at the first line after a collection that cannot belong to it. */
    bool afresh = line->type == TYPE_PAUSE_START || line->type == TYPE_TRIGGER ||
                  (line->type == TYPE_EVENT && (line->kind <= EVENT_PHASE || line->collector == COLLECTOR_ZGC));
    return !assembly->opened && assembly->saw_collection && afresh && !assembly->started && !assembly->has_detail &&
                   assembly->flags == 0 && assembly->trigger == NAME_NONE
               ? LINE_OPENS
               : LINE_CONTINUES;
}

static void flush(void *state, struct builder *builder)
{
    struct assembly *assembly = state;
    if (assembly->started)
        builder_lose(builder, LOSS_CUT_RECORD);
    assembly->started = false;
    assembly->opened = true;
}

const struct format unified_format = { .scan = unified_scan_line,
                                       .is_ambiguous = is_ambiguous,
                                       .locate = unified_locate,
                                       .state_bytes = sizeof(struct assembly),
                                       .classify = classify,
                                       .feed = feed,
                                       .flush = flush };

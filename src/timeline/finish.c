#include "timeline/finish.h"

#include "timeline/cycles.h"
#include "timeline/launch.h"
#include "timeline/regions.h"

/* How far back a repeated line is looked for. */
enum { FARTHEST_REPEAT = 4096 };

struct pass {
    struct run *run;
    size_t kept;       /* events are moved down over those that are dropped */
    size_t last_pause; /* one more than its index */
    int64_t latest_ns;
    struct amount highest_id;
    struct cycles cycles;
    bool dropped_last, inferred_regions;
};

/* Exports from log stores repeat stretches of lines, and an exception is printed with its cause. */
static bool is_repeat(const struct pass *pass, const struct event *event)
{
    if (event->end_ns > pass->latest_ns || event->gc_id.plus_one > pass->highest_id.plus_one ||
        (event->flags & EVENT_COUNTERS) != 0)
        return false;
    /* Within one millisecond, two stalls or two short pauses of a cycle can be alike. */
    bool went_back = event->end_ns < pass->latest_ns;
    bool is_unique = event->kind == EVENT_MARKER || (event->kind != EVENT_PHASE && amount_known(event->gc_id));
    if (!went_back && !is_unique && !pass->dropped_last)
        return false;
    const struct event *events = pass->run->events.items;
    size_t reach = went_back ? FARTHEST_REPEAT : 3;
    for (size_t i = pass->kept; i > 0 && pass->kept - i < reach && events[i - 1].end_ns >= event->end_ns; i--) {
        if (event_repeats(&events[i - 1], event))
            return true;
    }
    return false;
}

static void fill_space(struct space *space, const struct space *from)
{
    if (!amount_known(space->after_kb))
        *space = *from;
}

/* JDK 11's Serial and CMS log a Full GC, and then the young pause around it with the id before. */
static bool merge_young_around_full(struct run *run, struct event *full, const struct event *young)
{
    if (full->kind != EVENT_FULL || young->kind != EVENT_YOUNG || !amount_known(young->gc_id) ||
        full->gc_id.plus_one != young->gc_id.plus_one + 1 || young->duration_ns < full->duration_ns)
        return false;
    struct event inner = *full;
    *full = *young;
    full->kind = EVENT_FULL;
    full->name = inner.name;
    full->gc_id = inner.gc_id;
    full->flags |= (inner.flags & ~(uint32_t)EVENT_HEAP_IN_MB) | EVENT_BEGAN_YOUNG;
    if (inner.detail != 0) {
        struct detail parts = *run_detail(run, &inner), *whole = run_edit_detail(run, full);
        memcpy(whole->collection.phase_us, parts.collection.phase_us, sizeof parts.collection.phase_us);
        memcpy(whole->collection.phase_name, parts.collection.phase_name, sizeof parts.collection.phase_name);
        whole->collection.reference_us = parts.collection.reference_us;
        fill_space(&whole->young, &parts.young);
        fill_space(&whole->old, &parts.old);
    }
    return true;
}

/* With CMSScavengeBeforeRemark. */
static bool merge_remark_around_young(struct run *run, struct event *young, const struct event *remark)
{
    if (young->kind != EVENT_YOUNG || young->cause != CAUSE_CMS_FINAL_REMARK || remark->kind != EVENT_REMARK ||
        remark->duration_ns < young->duration_ns || !amount_known(young->gc_id))
        return false;
    struct event inner = *young;
    *young = *remark;
    young->flags |= (inner.flags & ~(uint32_t)EVENT_HEAP_IN_MB) | EVENT_HOLDS_YOUNG;
    if (inner.detail != 0) {
        struct detail parts = *run_detail(run, &inner), *whole = run_edit_detail(run, young);
        fill_space(&whole->young, &parts.young);
        fill_space(&whole->old, &parts.old);
    }
    return true;
}

/* The outer pause takes the inner one's place, after whatever was logged between the two. */
static bool merge_nested(struct pass *pass, struct event *outer)
{
    struct run *run = pass->run;
    if (pass->last_pause == 0)
        return false;
    struct event *inner = &run->events.items[pass->last_pause - 1];
    if (!merge_young_around_full(run, inner, outer) && !merge_remark_around_young(run, inner, outer))
        return false;
    for (struct event *between = inner + 1; between < run->events.items + pass->kept; between++)
        between->end_ns = inner->end_ns > between->end_ns ? inner->end_ns : between->end_ns;
    return true;
}

/* Before JDK 16, Serial and CMS print a Full GC's "after" before they free anything. */
static void forget_stale_metaspace(struct run *run, struct event *full)
{
    const struct jvm_facts *jvm = &run->jvm;
    const struct metaspace_sizes *sizes = &run_detail(run, full)->metaspace;
    if ((jvm->collector != COLLECTOR_SERIAL && jvm->collector != COLLECTOR_CMS) || jvm->min_version < 9 ||
        jvm->max_version == 0 || jvm->max_version > 15 || !amount_known(sizes->used_after_kb) ||
        sizes->used_after_kb.plus_one != sizes->used_before_kb.plus_one)
        return;
    struct detail *detail = run_edit_detail(run, full);
    detail->metaspace.used_after_kb = detail->metaspace.committed_after_kb = (struct amount){ 0 };
    detail->class_space.used_after_kb = detail->class_space.committed_after_kb = (struct amount){ 0 };
}

/* Returns whether the event stays in the timeline. */
static bool settle(struct pass *pass, struct event *event)
{
    struct run *run = pass->run;
    if ((pass->dropped_last = is_repeat(pass, event)))
        return false;
    if (event->end_ns < pass->latest_ns)
        event->end_ns = pass->latest_ns;
    pass->latest_ns = event->end_ns;
    pass->highest_id = event->gc_id.plus_one > pass->highest_id.plus_one ? event->gc_id : pass->highest_id;

    if (event->flags & EVENT_IN_REGIONS) {
        if (!amount_known(run->jvm.region_kb) && !pass->inferred_regions)
            run->jvm.region_kb = regions_infer_kb(run);
        pass->inferred_regions = true;
        regions_to_sizes(event, run_edit_detail(run, event), run->jvm.region_kb);
    }
    if (!event_is_pause(event))
        return cycles_link(&pass->cycles, run, event, pass->kept);
    bool merged = (event->kind == EVENT_YOUNG || event->kind == EVENT_REMARK) && merge_nested(pass, event);
    if (merged)
        event = &run->events.items[pass->last_pause - 1];
    else
        pass->last_pause = pass->kept + 1;
    if (event->kind == EVENT_FULL) {
        forget_stale_metaspace(run, event);
        run->has_unnamed_full_gcs |= event->cause == NAME_NONE;
    }
    if (event->kind == EVENT_FULL && !merged)
        cycles_interrupt(&pass->cycles, run, event);
    return !merged;
}

static void settle_events(struct pass *pass)
{
    struct run *run = pass->run;
    size_t source = 1;
    for (size_t i = 0; i <= run->events.count; i++) {
        for (; source < run->sources.count && run->sources.items[source].first_event <= i; source++)
            run->sources.items[source].first_event = pass->kept;
        if (i == run->events.count || !settle(pass, &run->events.items[i]))
            continue;
        if (pass->kept != i)
            run->events.items[pass->kept] = run->events.items[i];
        pass->kept++;
    }
    run->events.count = pass->kept;
}

/* One that goes back in time is from a stretch that an export repeated. */
static void settle_safepoints(struct run *run)
{
    size_t kept = 0;
    array_each (safepoint, &run->safepoints) {
        if (kept == 0 || safepoint->end_ns >= run->safepoints.items[kept - 1].end_ns)
            run->safepoints.items[kept++] = *safepoint;
    }
    run->safepoints.count = kept;
}

/* The pauses of a concurrent cycle share the id of its start, as in a unified log. */
static void number_collections(struct run *run)
{
    int64_t next = 0;
    struct amount cycle = { 0 };
    array_each (event, &run->events) {
        bool follows_own_pause = event > run->events.items && event[-1].kind == EVENT_INITIAL_MARK;
        if (event->kind <= EVENT_DEGENERATED)
            event->gc_id = amount_of(next++);
        else if (event->kind == EVENT_INITIAL_MARK || (event->kind == EVENT_CYCLE_START && !follows_own_pause) ||
                 (event->kind <= EVENT_CYCLE && !amount_known(cycle)))
            event->gc_id = cycle = amount_of(next++);
        else if (event->kind <= EVENT_CYCLE)
            event->gc_id = cycle;
    }
}

static void fill_size(struct amount *kb, const struct run *run, const char *flag)
{
    double bytes = jvm_flags_in_effect(&run->flags, flag);
    if (!amount_known(*kb) && bytes > 0 && bytes < 4e15)
        *kb = amount_of((int64_t)bytes / KB);
}

static void settle_jvm(struct run *run, const struct jvm_flags *user_flags)
{
    struct jvm_facts *jvm = &run->jvm;
    if (user_flags != NULL && user_flags->list.count > 0) {
        jvm_flags_merge(&run->flags, user_flags);
        run->flags_complete = true;
    }
    enum collector selected = jvm_flags_collector(&run->flags);
    if (jvm->collector == COLLECTOR_UNKNOWN)
        jvm->collector = selected;
    else if (user_flags != NULL && (selected = jvm_flags_collector(user_flags)) != COLLECTOR_UNKNOWN &&
             selected != jvm->collector)
        run_note(run, "--flags selects %s, but the input shows %s: they may not be this JVM's flags.",
                 collector_info(selected)->title, collector_info(jvm->collector)->title);
    fill_size(&jvm->heap_max_kb, run, "MaxHeapSize");
    fill_size(&jvm->heap_initial_kb, run, "InitialHeapSize");
    fill_size(&jvm->region_kb, run, "G1HeapRegionSize");

    run_limit_version(run, collector_info(jvm->collector)->first_jdk, collector_info(jvm->collector)->last_jdk);
    if (jvm->version != 0)
        jvm->min_version = jvm->max_version = jvm->version;
    else if (jvm->min_version > jvm->max_version)
        jvm->max_version = 0; /* a backport, or lines of two JVMs */
}

/* Committed sizes came to the Metaspace line in JDK 14, and were backported to 11 alone. */
static void settle_version(struct run *run)
{
    struct jvm_facts *jvm = &run->jvm;
    for (size_t i = 0;
         jvm->min_version == 11 && jvm->max_version <= 13 && jvm->max_version > 11 && i < run->events.count && i < 100;
         i++) {
        const struct event *event = &run->events.items[i];
        if (event_is_pause(event) && amount_known(run_detail(run, event)->class_space.used_before_kb))
            jvm->max_version = 11;
    }
    if (jvm->version == 0 && jvm->min_version == jvm->max_version)
        jvm->version = jvm->min_version;
    run->traits = traits_of(
        (struct jvm_kind){ jvm->collector, jvm->generational, jvm->min_version, traits_update_of(jvm->release) });
}

void run_finish(struct run *run, const struct jvm_flags *user_flags)
{
    struct pass pass = { .run = run };
    /* The line that names the collector has the tag of the collections. Up to JDK 8 any GC option logs them. */
    bool logs_gc = run->jvm.collector != COLLECTOR_UNKNOWN || (run->jvm.version > 0 && run->jvm.version <= 8);
    launch_infer(run);
    settle_jvm(run, user_flags);
    settle_events(&pass);
    settle_safepoints(run);
    settle_version(run);
    losses_settle(run);
    if (!amount_known(pass.highest_id))
        number_collections(run);
    shows_settle(run, logs_gc);
}

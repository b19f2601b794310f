/* The track of a GC log: when each collector answers a hit, unloads classes and recomputes the threshold. */
#include "base/number.h"
#include "base/units.h"
#include "model/metaspace/track.h"

#define NO_MOMENT SIZE_MAX

struct reader {
    const struct run *run;
    struct track *track;
    int64_t paused_ns, work_ns;
    size_t index; /* of the event being read */

    double young_pause_ms; /* of young pauses with a metadata cause that no hit has claimed yet */
    size_t last_hit;
    bool cycles_skip_classes;    /* G1 before JDK 8u40 */
    bool hit_cycle, hit_full_gc; /* what hits have been answered with */

    /* The latest cycle that can unload classes. */
    bool in_cycle, cycle_recomputes;
    size_t cycle_start, cycle_hit, cycle_unload;
    int64_t marked_ns, swept_ns; /* classes are unloaded between these two */
    int64_t last_pause_ns;
    const struct event *cycle_sample;
};

static bool is_last_resort(const struct event *event)
{
    return event->cause == CAUSE_METADATA_CLEAR_SOFT_REFS || event->cause == CAUSE_LAST_DITCH;
}

static bool is_for_metadata(const struct event *event)
{
    return event->cause == CAUSE_METADATA_THRESHOLD || is_last_resort(event);
}

static struct moment *moment_at(const struct reader *reader, size_t index)
{
    return &reader->track->moments.items[index];
}

static unsigned context_flags(const struct reader *reader, const struct event *event)
{
    return (reader->in_cycle ? MOMENT_IN_CYCLE : 0U) | (event->flags & EVENT_METASPACE_IN_MB ? MOMENT_IN_MB : 0U);
}

static struct moment *add_hit(struct reader *reader, const struct event *event, unsigned flags)
{
    if (is_last_resort(event)) {
        flags |= MOMENT_LAST_RESORT;
        reader->track->has_last_resort = true;
        if (reader->last_hit != NO_MOMENT && !moment_is(moment_at(reader, reader->last_hit), MOMENT_LAST_RESORT))
            moment_at(reader, reader->last_hit)->flags |= MOMENT_UNHELPED;
    }
    reader->last_hit = reader->track->moments.count;
    return track_add(reader->track, MOMENT_HIT, flags | context_flags(reader, event), reader->index, reader->work_ns);
}

static float claim_young_pauses(struct reader *reader)
{
    float pause_ms = (float)reader->young_pause_ms;
    reader->young_pause_ms = 0;
    return pause_ms;
}

static void add_size(struct reader *reader, const struct event *event, bool after)
{
    track_add_size(reader->track, context_flags(reader, event), reader->index, reader->work_ns,
                   run_detail(reader->run, event), after);
}

/* Before JDK 16, Serial and CMS print the "after" of a Full GC before they free anything. PrintHeapAtGC is right. */
static bool logs_too_early(const struct reader *reader, const struct event *event)
{
    enum collector collector = reader->run->jvm.collector;
    if ((collector != COLLECTOR_SERIAL && collector != COLLECTOR_CMS) || reader->track->jdk >= 16 ||
        (event->flags & EVENT_METASPACE_BORROWED))
        return false;
    return reader->track->jdk > 8 || !amount_known(run_detail(reader->run, event)->metaspace.committed_after_kb);
}

static void read_full_gc(struct reader *reader, const struct event *event)
{
    const struct detail *detail = run_detail(reader->run, event);
    if (is_for_metadata(event)) {
        struct moment *hit = add_hit(reader, event, MOMENT_FULL);
        reader->hit_full_gc = true;
        hit->pause_ms = claim_young_pauses(reader) + (float)event_duration_ms(event);
        track_set_sizes(reader->track, hit, detail, false);
    } else {
        add_size(reader, event, false);
    }
    unsigned flags = MOMENT_FULL | MOMENT_PROVES_LIVE | context_flags(reader, event);
    reader->cycle_unload = reader->track->moments.count;
    struct moment *unload = track_add(reader->track, MOMENT_UNLOAD, flags, reader->index, reader->work_ns);
    if (!logs_too_early(reader, event))
        track_set_sizes(reader->track, unload, detail, true);
    if (reader->run->jvm.collector == COLLECTOR_SERIAL && (event->flags & EVENT_METASPACE_BORROWED) &&
        unload->used_kb.plus_one == detail->metaspace.used_before_kb.plus_one)
        unload->used_kb = (struct amount){ 0 };
    reader->in_cycle = false;
}

static void read_young_gc(struct reader *reader, const struct event *event)
{
    const struct detail *detail = run_detail(reader->run, event);
    bool only_after = !amount_known(detail->metaspace.committed_before_kb);
    if (is_for_metadata(event))
        reader->young_pause_ms += event_duration_ms(event);
    if (is_for_metadata(event) && reader->run->jvm.collector == COLLECTOR_G1) {
        unsigned late = event->flags & EVENT_METASPACE_BORROWED ? MOMENT_LATE : 0;
        track_set_sizes(reader->track, add_hit(reader, event, MOMENT_STEP_ONLY | late), detail, only_after);
    } else if (!is_for_metadata(event)) {
        add_size(reader, event, only_after);
    }
}

/* G1's hit is the young pause that starts the cycle. */
static struct moment *starting_pause(const struct reader *reader)
{
    if (reader->track->moments.count == 0 || reader->last_hit != reader->track->moments.count - 1)
        return NULL;
    struct moment *hit = moment_at(reader, reader->last_hit);
    bool starts =
        moment_is(hit, MOMENT_STEP_ONLY) && (reader->run->events.items[hit->event].flags & EVENT_STARTS_CYCLE);
    return starts ? hit : NULL;
}

static void open_cycle(struct reader *reader, const struct event *event)
{
    struct moment *start = starting_pause(reader);
    reader->in_cycle = false;
    if (start != NULL) {
        start->flags = (uint16_t)((start->flags & ~(unsigned)MOMENT_STEP_ONLY) | MOMENT_OPENS_CYCLE);
        start->event = (uint32_t)reader->index;
    } else if (is_for_metadata(event)) {
        start = add_hit(reader, event, MOMENT_OPENS_CYCLE);
    } else if (reader->run->jvm.collector == COLLECTOR_CMS) {
        start =
            track_add(reader->track, MOMENT_HIT, MOMENT_OPENS_CYCLE | MOMENT_PERHAPS, reader->index, reader->work_ns);
    } else {
        start = track_add(reader->track, MOMENT_SIZE, MOMENT_OPENS_CYCLE, reader->index, reader->work_ns);
    }
    if (event->kind == EVENT_CYCLE)
        start->work_ns -= event->duration_ns;
    if (start->kind == MOMENT_HIT)
        start->pause_ms = reader->run->shows.pauses ? claim_young_pauses(reader) : NAN;
    reader->cycle_start = reader->track->moments.count - 1;
    reader->cycle_hit = start->kind == MOMENT_HIT ? reader->cycle_start : NO_MOMENT;
    reader->hit_cycle |= start->kind == MOMENT_HIT;
    reader->cycle_unload = NO_MOMENT;
    reader->cycle_sample = NULL;
    reader->in_cycle = true;
    reader->cycle_recomputes = reader->run->jvm.collector != COLLECTOR_SHENANDOAH;
    reader->marked_ns = reader->last_pause_ns = start->work_ns;
    reader->swept_ns = 0;
}

/* ZGC and Shenandoah print one metaspace line for a cycle, as it ends. */
static void apply_cycle_sample(struct reader *reader, const struct event *sample)
{
    const struct detail *detail = run_detail(reader->run, sample);
    struct moment *unload = moment_at(reader, reader->cycle_unload);
    track_set_sizes(reader->track, unload, detail, true);
    unload->flags |= (uint16_t)(context_flags(reader, sample) & MOMENT_IN_MB);
    if (!moment_is(unload, MOMENT_FULL))
        unload->flags |= MOMENT_LATE;
    unload->late_ns += (float)(reader->work_ns - unload->work_ns + NS_PER_MS); /* times are logged in whole ms */
    if (reader->cycle_start != NO_MOMENT && amount_known(detail->metaspace.committed_before_kb)) {
        struct moment *start = moment_at(reader, reader->cycle_start);
        track_set_sizes(reader->track, start, detail, false);
        start->flags |= MOMENT_LATE;
    }
    reader->cycle_start = NO_MOMENT;
}

static void unload_in_cycle(struct reader *reader, const struct event *event)
{
    const struct jvm_facts *jvm = &reader->run->jvm;
    bool marks_all = jvm->collector != COLLECTOR_G1 && jvm->collector != COLLECTOR_CMS && !jvm->generational;
    unsigned flags = (marks_all ? MOMENT_PROVES_LIVE : 0U) | (reader->cycle_recomputes ? 0U : MOMENT_NO_RECOMPUTE);
    reader->cycle_unload = reader->track->moments.count;
    struct moment *unload =
        track_add(reader->track, MOMENT_UNLOAD, flags | MOMENT_IN_CYCLE, reader->index, reader->work_ns);
    int64_t swept_ns = reader->swept_ns > reader->marked_ns ? reader->swept_ns : reader->work_ns;
    if (jvm->collector != COLLECTOR_G1)
        unload->unloaded_ns = (float)(reader->work_ns - reader->marked_ns) - (float)(swept_ns - reader->marked_ns) / 3;
    /* ZGC recomputes at its last pause, but on JDK 11 at the end of marking. */
    bool at_mark = jvm->collector == COLLECTOR_ZGC && reader->track->jdk <= 11;
    unload->late_ns = (float)(reader->work_ns - (at_mark ? reader->marked_ns : reader->last_pause_ns));
    if (reader->cycle_sample != NULL) {
        apply_cycle_sample(reader, reader->cycle_sample);
    } else if (event->flags & EVENT_METASPACE_BORROWED) {
        track_set_sizes(reader->track, unload, run_detail(reader->run, event), true);
        unload->flags |= MOMENT_LATE;
    }
}

static void read_cycle_pause(struct reader *reader, const struct event *event)
{
    if (reader->in_cycle && reader->cycle_hit != NO_MOMENT && !(event->flags & EVENT_MINOR))
        moment_at(reader, reader->cycle_hit)->pause_ms += (float)event_duration_ms(event);
    if (!(event->flags & EVENT_MINOR))
        reader->last_pause_ns = reader->work_ns;
    if (reader->run->jvm.collector == COLLECTOR_G1) {
        reader->cycle_recomputes = true;
        if (event->kind == (reader->track->jdk <= 8 ? EVENT_CLEANUP : EVENT_REMARK) && !reader->cycles_skip_classes)
            unload_in_cycle(reader, event);
    } else if (event->flags & (EVENT_MINOR | EVENT_OF_YOUNG)) {
        return;
    } else if (event->kind == EVENT_REMARK || event->name == PAUSE_MARK_END || event->name == PAUSE_FINAL_MARK) {
        reader->marked_ns = reader->work_ns;
    } else if (event->name == PAUSE_RELOCATE_START || event->name == PAUSE_INIT_UPDATE_REFS) {
        reader->swept_ns = reader->work_ns;
    } else if (event->name == PAUSE_FINAL_UPDATE_REFS) {
        reader->cycle_recomputes = true; /* a Shenandoah cycle that evacuates nothing ends without it */
    }
}

static void close_cycle(struct reader *reader, const struct event *event)
{
    bool finished = reader->in_cycle && reader->cycle_unload == NO_MOMENT && !(event->flags & EVENT_ABORTED);
    if (finished && reader->run->jvm.collector != COLLECTOR_G1)
        unload_in_cycle(reader, event);
    reader->in_cycle = false;
}

static void read_sample(struct reader *reader, const struct event *event)
{
    bool ends_cycle = !(event->flags & (EVENT_AT_EXIT | EVENT_MINOR | EVENT_OF_YOUNG)) &&
                      amount_known(run_detail(reader->run, event)->metaspace.committed_after_kb);
    bool awaited = reader->cycle_unload != NO_MOMENT && reader->cycle_unload + 1 == reader->track->moments.count &&
                   !amount_known(moment_at(reader, reader->cycle_unload)->committed_kb);
    enum collector collector = reader->run->jvm.collector;
    if (ends_cycle && awaited && (collector == COLLECTOR_ZGC || collector == COLLECTOR_SHENANDOAH))
        apply_cycle_sample(reader, event);
    else if (ends_cycle && reader->in_cycle && (collector == COLLECTOR_ZGC || collector == COLLECTOR_SHENANDOAH))
        reader->cycle_sample = event;
    else
        add_size(reader, event, true);
}

static void read_marker(struct reader *reader, const struct event *event)
{
    struct track *track = reader->track;
    track->out_of_metaspace |= event->name == MARKER_OOM_METASPACE;
    track->out_of_class_space |= event->name == MARKER_OOM_CLASS_SPACE;
    track->allocation_failed |= track->out_of_metaspace || track->out_of_class_space ||
                                event->name == MARKER_METASPACE_DATA_FAILED ||
                                event->name == MARKER_METASPACE_CLASS_FAILED;
    if (event->name == MARKER_GAP) {
        track_add(track, MOMENT_GAP, 0, reader->index, reader->work_ns);
        reader->in_cycle = false;
    }
}

/* Young cycles, and Shenandoah's old ones, leave classes alone. */
static bool can_unload(const struct reader *reader, const struct event *cycle)
{
    bool old_only = reader->run->jvm.collector == COLLECTOR_SHENANDOAH && (cycle->flags & EVENT_OF_OLD);
    return !(cycle->flags & EVENT_MINOR) && !old_only;
}

static void read_event(struct reader *reader, const struct event *event)
{
    if (event->kind <= EVENT_MIXED || (event->kind == EVENT_DEGENERATED && !can_unload(reader, event))) {
        read_young_gc(reader, event);
    } else if (event->kind == EVENT_FULL || event->kind == EVENT_DEGENERATED) {
        read_full_gc(reader, event);
    } else if (event_is_pause(event)) {
        read_cycle_pause(reader, event);
    } else if (event->kind == EVENT_SAMPLE) {
        read_sample(reader, event);
    } else if (event->kind == EVENT_MARKER) {
        read_marker(reader, event);
    } else if (event->kind != EVENT_STALL && can_unload(reader, event)) {
        if (event_opens_cycle(event))
            open_cycle(reader, event);
        if (event->kind == EVENT_CYCLE)
            close_cycle(reader, event);
    }
}

static bool is_early_jdk_8(const struct jvm_facts *jvm)
{
    enum { FIRST_UNLOADING_UPDATE = 40 };
    struct span release = span_of(jvm->release);
    int64_t update = 0;
    return span_take(&release, "1.8.0_") && number_take_whole(&release, &update) && update < FIRST_UNLOADING_UPDATE;
}

void track_log(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    struct reader reader = { .run = run, .track = track, .cycle_recomputes = true };
    reader.last_hit = reader.cycle_start = reader.cycle_hit = reader.cycle_unload = NO_MOMENT;
    reader.cycles_skip_classes = is_early_jdk_8(&run->jvm);
    int64_t origin_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
    track->from_start = run->from_launch;
    track->concurrent = collector_info(run->jvm.collector)->concurrent;
    track->hits_unnamed = run->jvm.collector == COLLECTOR_CMS;
    for (; reader.index < run->events.count; reader.index++) {
        const struct event *event = &run->events.items[reader.index];
        if (event->flags & EVENT_COUNTERS)
            continue;
        if (event_is_pause(event) && run->clock != RUN_CLOCK_NONE)
            reader.paused_ns += event->duration_ns;
        if (event->end_ns - origin_ns - reader.paused_ns > reader.work_ns)
            reader.work_ns = event->end_ns - origin_ns - reader.paused_ns;
        if (event->detail != 0)
            track_list_size(replay, reader.index, run_detail(run, event));
        read_event(&reader, event);
    }
    /* G1 that does not unload classes in its cycles answers a hit as Serial does. */
    if (run->jvm.collector == COLLECTOR_G1 && reader.hit_full_gc && !reader.hit_cycle && !track->has_last_resort)
        track->concurrent = false;
}

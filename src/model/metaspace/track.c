/* Reads a GC log or a jstat dump into a track. */
#include "model/metaspace/track.h"

#include "derive/counters.h"

enum { LATEST_PLAIN_JDK = 11, FIRST_ELASTIC_LTS = 17, GRANULE_KB = 64, PLAIN_FIRST_HIT_KB = 21248 };

/* Elastic metaspace commits whole granules of 64K and its predecessor pages of 4K. 0 if the sizes do not tell. */
static int jdk_by_granule(const struct run *run)
{
    int jdk = 0;
    array_each (detail, &run->details) {
        uint32_t plus_one = detail->metaspace.committed_after_kb.plus_one;
        if (plus_one <= 1)
            continue;
        if ((plus_one - 1) % GRANULE_KB != 0 || plus_one - 1 == PLAIN_FIRST_HIT_KB)
            return LATEST_PLAIN_JDK;
        if ((plus_one - 1) % KB != 0)
            jdk = FIRST_ELASTIC_LTS;
    }
    return jdk;
}

/* The JDK whose policy the run follows: a long-term release, unless the input names another. */
static int likeliest_jdk(const struct run *run, bool *sure)
{
    const struct jvm_facts *jvm = &run->jvm;
    *sure = true;
    if (jvm->version != 0)
        return jvm->version;
    if (run->traits.elastic_metaspace)
        return jvm->min_version > FIRST_ELASTIC_LTS ? jvm->min_version : FIRST_ELASTIC_LTS;
    if (jvm->max_version != 0 && !traits_of((struct jvm_kind){ .jdk = jvm->max_version }).elastic_metaspace)
        return jvm->max_version < LATEST_PLAIN_JDK ? jvm->max_version : LATEST_PLAIN_JDK;
    int jdk = jdk_by_granule(run);
    *sure = jdk != 0;
    return jdk != 0 ? jdk : FIRST_ELASTIC_LTS;
}

/* The result is valid until the next moment is added. */
static struct moment *track_add(struct track *track, enum moment_kind kind, unsigned flags, size_t event,
                                int64_t work_ns)
{
    struct moment *moment = array_push(&track->moments);
    *moment = (struct moment){
        .work_ns = work_ns, .event = (uint32_t)event, .flags = (uint16_t)flags, .kind = (uint8_t)kind
    };
    return moment;
}

static struct amount committed_of(const struct metaspace_sizes *sizes, bool after)
{
    return after ? sizes->committed_after_kb : sizes->committed_before_kb;
}

static struct amount used_of(const struct metaspace_sizes *sizes, bool after)
{
    return after ? sizes->used_after_kb : sizes->used_before_kb;
}

static void raise_peak(double *peak_bytes, struct amount kb)
{
    if (amount_known(kb) && !(amount_bytes(kb) <= *peak_bytes))
        *peak_bytes = amount_bytes(kb);
}

static void track_set_sizes(struct track *track, struct moment *moment, const struct detail *detail, bool after)
{
    moment->committed_kb = committed_of(&detail->metaspace, after);
    moment->used_kb = used_of(&detail->metaspace, after);
    moment->class_kb = committed_of(&detail->class_space, after);
    raise_peak(&track->peak_bytes, moment->committed_kb);
    raise_peak(&track->class_peak_bytes, moment->class_kb);
}

static bool shows_the_same(const struct moment *moment, const struct detail *detail, bool after)
{
    return moment->kind == MOMENT_SIZE && !moment_is(moment, MOMENT_OPENS_CYCLE) &&
           moment->committed_kb.plus_one == committed_of(&detail->metaspace, after).plus_one &&
           moment->used_kb.plus_one / GRANULE_KB == used_of(&detail->metaspace, after).plus_one / GRANULE_KB;
}

/* Of a series of equal sizes, only the first and the last are kept. */
static void track_add_size(struct track *track, unsigned flags, size_t event, int64_t work_ns,
                           const struct detail *detail, bool after)
{
    if (!amount_known(committed_of(&detail->metaspace, after)) && !amount_known(used_of(&detail->metaspace, after)))
        return;
    if (track->moments.count >= 2 && shows_the_same(array_last(&track->moments), detail, after) &&
        shows_the_same(array_last(&track->moments) - 1, detail, after))
        track->moments.count--;
    track_set_sizes(track, track_add(track, MOMENT_SIZE, flags, event, work_ns), detail, after);
}

static struct amount larger_amount(struct amount a, struct amount b)
{
    return a.plus_one > b.plus_one ? a : b;
}

static void track_list_size(struct metaspace_replay *replay, size_t event, const struct detail *detail)
{
    const struct metaspace_sizes *sizes = &detail->metaspace;
    struct amount committed_kb = larger_amount(sizes->committed_before_kb, sizes->committed_after_kb);
    if (amount_known(committed_kb))
        *array_push(&replay->sizes) =
            (struct metaspace_size){ (uint32_t)event, committed_kb,
                                     larger_amount(sizes->used_before_kb, sizes->used_after_kb) };
}

struct estimate moment_size(const struct moment *moment, struct amount kb)
{
    double bytes = amount_bytes(kb);
    if (!moment_is(moment, MOMENT_IN_MB))
        return estimate_exact(bytes);
    /* The best value is the middle of the sixteen granules that were cut off. */
    return estimate_of(bytes + 448 * KB, bytes, bytes + 1020 * KB);
}

/* A GC log shows when its collector answers a hit, unloads classes and recomputes the threshold. */

#define NO_MOMENT SIZE_MAX

struct track_reader {
    const struct run *run;
    const struct traits *traits;
    struct track *track;
    int64_t paused_ns, work_ns;
    size_t index; /* of the event being read */

    double young_pause_ms; /* of young pauses with a metadata cause that no hit has claimed yet */
    size_t last_hit;
    bool hit_cycle, hit_full_gc; /* what hits have been answered with */

    /* The latest cycle that can unload classes. */
    bool in_cycle, cycle_recomputes;
    size_t cycle_start, cycle_hit, cycle_unload;
    int64_t marked_ns, swept_ns; /* classes are unloaded between these two */
    int64_t last_pause_ns;
    const struct event *cycle_sample;
};

static bool is_last_resort(unsigned cause)
{
    return cause == CAUSE_METADATA_CLEAR_SOFT_REFS || cause == CAUSE_LAST_DITCH;
}

static bool is_for_metadata(unsigned cause)
{
    return cause == CAUSE_METADATA_THRESHOLD || is_last_resort(cause);
}

static struct moment *moment_at(const struct track_reader *reader, size_t index)
{
    return &reader->track->moments.items[index];
}

static unsigned context_flags(const struct track_reader *reader, const struct event *event)
{
    return (reader->in_cycle ? MOMENT_IN_CYCLE : 0U) | (event->flags & EVENT_METASPACE_IN_MB ? MOMENT_IN_MB : 0U);
}

static struct moment *add_hit(struct track_reader *reader, const struct event *event, unsigned flags)
{
    if (is_last_resort(event->cause)) {
        flags |= MOMENT_LAST_RESORT;
        reader->track->has_last_resort = true;
        if (reader->last_hit != NO_MOMENT && !moment_is(moment_at(reader, reader->last_hit), MOMENT_LAST_RESORT))
            moment_at(reader, reader->last_hit)->flags |= MOMENT_UNHELPED;
    }
    reader->last_hit = reader->track->moments.count;
    return track_add(reader->track, MOMENT_HIT, flags | context_flags(reader, event), reader->index, reader->work_ns);
}

static float claim_young_pauses(struct track_reader *reader)
{
    float pause_ms = (float)reader->young_pause_ms;
    reader->young_pause_ms = 0;
    return pause_ms;
}

static void add_size(struct track_reader *reader, const struct event *event, bool after)
{
    track_add_size(reader->track, context_flags(reader, event), reader->index, reader->work_ns,
                   run_detail(reader->run, event), after);
}

static void read_full_gc(struct track_reader *reader, const struct event *event)
{
    const struct detail *detail = run_detail(reader->run, event);
    if (is_for_metadata(event->cause)) {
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
    /* The committed sizes of PrintHeapAtGC and of jstat are read after the classes are freed, and so are right. */
    bool borrowed = (event->flags & EVENT_METASPACE_BORROWED) != 0;
    bool from_heap_at_gc = !reader->traits->unified_logging && amount_known(detail->metaspace.committed_after_kb);
    if (!reader->traits->logs_metaspace_too_early || borrowed || from_heap_at_gc)
        track_set_sizes(reader->track, unload, detail, true);
    if (reader->traits->logs_metaspace_too_early && borrowed &&
        unload->used_kb.plus_one == detail->metaspace.used_before_kb.plus_one)
        unload->used_kb = (struct amount){ 0 };
    reader->in_cycle = false;
}

static void read_young_gc(struct track_reader *reader, const struct event *event)
{
    const struct detail *detail = run_detail(reader->run, event);
    bool only_after = !amount_known(detail->metaspace.committed_before_kb);
    if (is_for_metadata(event->cause))
        reader->young_pause_ms += event_duration_ms(event);
    if (is_for_metadata(event->cause) && reader->traits->cycles_start_in_young_gc) {
        unsigned late = event->flags & EVENT_METASPACE_BORROWED ? MOMENT_LATE : 0;
        track_set_sizes(reader->track, add_hit(reader, event, MOMENT_STEP_ONLY | late), detail, only_after);
    } else if (is_last_resort(event->cause) && event == array_last(&reader->run->events)) {
        /* The log ends inside the Full GC that this young GC leads to. */
        add_hit(reader, event, 0)->pause_ms = claim_young_pauses(reader);
    } else if (!is_for_metadata(event->cause)) {
        add_size(reader, event, only_after);
    }
}

/* G1's hit is the young pause that starts the cycle. */
static struct moment *starting_pause(const struct track_reader *reader)
{
    if (reader->track->moments.count == 0 || reader->last_hit != reader->track->moments.count - 1)
        return NULL;
    struct moment *hit = moment_at(reader, reader->last_hit);
    bool starts =
        moment_is(hit, MOMENT_STEP_ONLY) && (reader->run->events.items[hit->event].flags & EVENT_STARTS_CYCLE);
    return starts ? hit : NULL;
}

static void open_cycle(struct track_reader *reader, const struct event *event)
{
    struct moment *start = starting_pause(reader);
    reader->in_cycle = false;
    if (start != NULL) {
        start->flags = (uint16_t)((start->flags & ~(unsigned)MOMENT_STEP_ONLY) | MOMENT_OPENS_CYCLE);
        start->event = (uint32_t)reader->index;
    } else if (is_for_metadata(event->cause)) {
        start = add_hit(reader, event, MOMENT_OPENS_CYCLE);
    } else if (reader->traits->cycles_start_when_polled) {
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
    reader->cycle_recomputes = !reader->traits->recomputes_if_evacuating;
    reader->marked_ns = reader->last_pause_ns = start->work_ns;
    reader->swept_ns = 0;
}

/* ZGC and Shenandoah print one metaspace line for a cycle, as it ends. */
static void apply_cycle_sample(struct track_reader *reader, const struct event *sample)
{
    const struct detail *detail = run_detail(reader->run, sample);
    struct moment *unload = moment_at(reader, reader->cycle_unload);
    track_set_sizes(reader->track, unload, detail, true);
    unload->flags |= (uint16_t)(context_flags(reader, sample) & MOMENT_IN_MB);
    if (!moment_is(unload, MOMENT_FULL))
        unload->flags |= MOMENT_LATE;
    unload->late_ns += (float)(reader->work_ns - unload->work_ns + NS_PER_MS); /* times are logged in whole ms */
    if (reader->cycle_start != NO_MOMENT && amount_known(detail->metaspace.used_before_kb)) {
        struct moment *start = moment_at(reader, reader->cycle_start);
        track_set_sizes(reader->track, start, detail, false);
        start->flags |= MOMENT_LATE;
    }
    reader->cycle_start = NO_MOMENT;
}

static void unload_in_cycle(struct track_reader *reader, const struct event *event)
{
    const struct traits *traits = reader->traits;
    unsigned flags = (traits->cycles_mark_everything ? MOMENT_PROVES_LIVE : 0U) |
                     (reader->cycle_recomputes ? 0U : MOMENT_NO_RECOMPUTE);
    reader->cycle_unload = reader->track->moments.count;
    struct moment *unload =
        track_add(reader->track, MOMENT_UNLOAD, flags | MOMENT_IN_CYCLE, reader->index, reader->work_ns);
    int64_t swept_ns = reader->swept_ns > reader->marked_ns ? reader->swept_ns : reader->work_ns;
    /* The other collectors free classes while the application runs, in a phase that the log does not time. We take that
     * to be a third of the way from the end of marking to the next pause. */
    if (!traits->cycles_start_in_young_gc)
        unload->unloaded_ns = (float)(reader->work_ns - reader->marked_ns) - (float)(swept_ns - reader->marked_ns) / 3;
    unload->late_ns =
        (float)(reader->work_ns - (traits->recomputes_at_mark_end ? reader->marked_ns : reader->last_pause_ns));
    if (reader->cycle_sample != NULL) {
        apply_cycle_sample(reader, reader->cycle_sample);
    } else if (event->flags & EVENT_METASPACE_BORROWED) {
        track_set_sizes(reader->track, unload, run_detail(reader->run, event), true);
        unload->flags |= MOMENT_LATE;
    }
}

static void read_cycle_pause(struct track_reader *reader, const struct event *event)
{
    if (reader->in_cycle && reader->cycle_hit != NO_MOMENT && !(event->flags & EVENT_MINOR))
        moment_at(reader, reader->cycle_hit)->pause_ms += (float)event_duration_ms(event);
    if (!(event->flags & EVENT_MINOR))
        reader->last_pause_ns = reader->work_ns;
    if (reader->traits->cycles_start_in_young_gc) {
        if (event->kind == (reader->traits->recomputes_at_cleanup ? EVENT_CLEANUP : EVENT_REMARK) &&
            reader->traits->cycles_unload_classes)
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

static void close_cycle(struct track_reader *reader, const struct event *event)
{
    bool finished = reader->in_cycle && reader->cycle_unload == NO_MOMENT && !(event->flags & EVENT_ABORTED);
    if (finished && !reader->traits->cycles_start_in_young_gc)
        unload_in_cycle(reader, event);
    reader->in_cycle = false;
}

static void read_sample(struct track_reader *reader, const struct event *event)
{
    bool ends_cycle = reader->traits->logs_metaspace_per_cycle &&
                      !(event->flags & (EVENT_AT_EXIT | EVENT_MINOR | EVENT_OF_YOUNG)) &&
                      amount_known(run_detail(reader->run, event)->metaspace.used_after_kb);
    bool awaited = reader->cycle_unload != NO_MOMENT && reader->cycle_unload + 1 == reader->track->moments.count &&
                   !amount_known(moment_at(reader, reader->cycle_unload)->used_kb);
    if (ends_cycle && awaited)
        apply_cycle_sample(reader, event);
    else if (ends_cycle && reader->in_cycle)
        reader->cycle_sample = event;
    else
        add_size(reader, event, true);
}

static void read_marker(struct track_reader *reader, const struct event *event)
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
static bool can_unload(const struct track_reader *reader, const struct event *cycle)
{
    bool old_only = reader->traits->old_cycles_skip_classes && (cycle->flags & EVENT_OF_OLD);
    return !(cycle->flags & EVENT_MINOR) && !old_only;
}

static void read_event(struct track_reader *reader, const struct event *event)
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

static void read_log(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    struct track_reader reader = { .run = run, .traits = track->traits, .track = track, .cycle_recomputes = true };
    reader.last_hit = reader.cycle_start = reader.cycle_hit = reader.cycle_unload = NO_MOMENT;
    int64_t origin_ns = run->clock == RUN_CLOCK_UPTIME ? 0 : run->first_ns;
    track->from_start = run->from_launch;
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
    if (track->traits->cycles_start_in_young_gc && reader.hit_full_gc && !reader.hit_cycle && !track->has_last_resort)
        track->concurrent = false;
}

/* The counters of a jstat dump tell how many collections lie between two rows, but not in which order. Its metaspace
 * sizes are those that the last of them left. We spread the collections evenly, with the cycles first. */

/* Of more collections than this between two rows, the earlier ones are counted but not replayed. */
enum { MAX_COLLECTIONS_PER_ROW = 16 };

/* An old generation that is this full may have caused the next collection. */
#define CROWDED_OLD_PCT 70

struct sample_reader {
    const struct run *run;
    struct track *track;
    double pauses_per_cycle; /* in the CGC column; NAN if cycles cannot be counted */
};

/* What happened between two rows. */
struct between_rows {
    size_t event;
    const struct event *before, *row;
    double young, full, cycles;
    double full_ms, young_ms, cycle_ms;
};

static double increase(struct amount before, struct amount after)
{
    return fmax(amount_value(after) - amount_value(before), 0);
}

static struct between_rows interval_before(const struct sample_reader *reader, const struct event *before, size_t event)
{
    const struct event *row = &reader->run->events.items[event];
    const struct counters *a = &run_detail(reader->run, before)->counters, *b = &run_detail(reader->run, row)->counters;
    double cycles = floor(amount_value(b->concurrent_count) / reader->pauses_per_cycle) -
                    floor(amount_value(a->concurrent_count) / reader->pauses_per_cycle);
    struct counts counts = counters_between(reader->run, before, row);
    return (struct between_rows){
        .event = event,
        .before = before,
        .row = row,
        .young = increase(a->young_count, b->young_count),
        .full = fmax(counts.full_gc_count.value, 0),
        .cycles = fmax(cycles, 0),
        .full_ms = fmax(counts.full_gc_total_ms.value, 0),
        .young_ms = increase(a->young_ms, b->young_ms),
        .cycle_ms = increase(a->concurrent_ms, b->concurrent_ms),
    };
}

static int64_t work_ns_of(const struct sample_reader *reader, const struct event *row)
{
    return row->end_ns - (reader->run->clock == RUN_CLOCK_UPTIME ? 0 : reader->run->first_ns);
}

/* Adds what the last cause says of the last collection, which is all that it speaks of. */
static void add_sampled_hit(struct sample_reader *reader, const struct between_rows *interval, unsigned flags,
                            bool last, int64_t work_ns)
{
    uint16_t cause = last ? interval->row->cause : NAME_NONE;
    bool last_resort = is_last_resort(cause);
    bool named = is_for_metadata(cause);
    bool only_old = cause == CAUSE_ERGONOMICS || cause_is_request(cause);
    if (!named && cause != NAME_NONE && (only_old || interval->young == 0))
        return;
    if (!named)
        flags |= MOMENT_PERHAPS |
                 (counters_old_pct(reader->run, interval->before) > CROWDED_OLD_PCT ? MOMENT_HEAP_FULL : 0U);
    reader->track->has_last_resort |= last_resort;
    struct moment *hit =
        track_add(reader->track, MOMENT_HIT, flags | (last_resort ? MOMENT_LAST_RESORT : 0U), interval->event, work_ns);
    hit->late_ns = (float)(work_ns_of(reader, interval->row) - work_ns);
    double young_ms = reader->track->traits->young_gc_before_full_gc && interval->young > 0
                          ? interval->young_ms / interval->young
                          : 0;
    hit->pause_ms = (float)(young_ms + (flags & MOMENT_FULL ? interval->full_ms / interval->full
                                                            : interval->cycle_ms / interval->cycles));
}

static void read_collections(struct sample_reader *reader, const struct between_rows *interval)
{
    double all = interval->full + interval->cycles;
    int count = (int)fmin(all, MAX_COLLECTIONS_PER_ROW);
    int64_t from_ns = work_ns_of(reader, interval->before), span_ns = work_ns_of(reader, interval->row) - from_ns;
    if (all > count) {
        struct moment *gap = track_add(reader->track, MOMENT_GAP, 0, interval->event, from_ns);
        gap->collections = (float)(all - count);
    }
    struct moment *unload = NULL;
    for (int i = 1; i <= count; i++) {
        int64_t work_ns = from_ns + span_ns / (count + 1) * i;
        bool full = count - i < interval->full;
        add_sampled_hit(reader, interval, full ? MOMENT_FULL : MOMENT_OPENS_CYCLE, i == count, work_ns);
        unsigned flags = full ? MOMENT_FULL | MOMENT_PROVES_LIVE : MOMENT_IN_CYCLE;
        unload = track_add(reader->track, MOMENT_UNLOAD, flags, interval->event, work_ns);
    }
    const struct detail *detail = run_detail(reader->run, interval->row);
    if (interval->young > (reader->track->traits->young_gc_before_full_gc ? all : 0)) {
        track_add_size(reader->track, 0, interval->event, from_ns + span_ns, detail, true);
    } else if (unload != NULL) {
        track_set_sizes(reader->track, unload, detail, true);
        unload->flags |= interval->full > 0 ? 0 : MOMENT_LATE;
        unload->late_ns = (float)span_ns / (float)(8 * (count + 1));
    }
}

static bool sizes_differ(const struct detail *a, const struct detail *b)
{
    return a->metaspace.used_after_kb.plus_one != b->metaspace.used_after_kb.plus_one ||
           a->metaspace.committed_after_kb.plus_one != b->metaspace.committed_after_kb.plus_one;
}

static void read_row(struct sample_reader *reader, const struct between_rows *interval, struct metaspace_replay *replay)
{
    const struct detail *detail = run_detail(reader->run, interval->row);
    bool collected = interval->full + interval->cycles > 0;
    bool fresh = collected || interval->young > 0 || reader->track->traits->counters_follow_metaspace ||
                 sizes_differ(run_detail(reader->run, interval->before), detail);
    if (fresh)
        track_list_size(replay, interval->event, detail);
    if (collected)
        read_collections(reader, interval);
    else if (fresh)
        track_add_size(reader->track, reader->track->concurrent ? MOMENT_IN_CYCLE : 0, interval->event,
                       work_ns_of(reader, interval->row), detail, true);
}

static void learn_columns(struct sample_reader *reader, const struct counters *first, struct metaspace_replay *replay)
{
    const struct traits *traits = reader->track->traits;
    bool has_cycles = amount_known(first->concurrent_count);
    reader->track->concurrent |= has_cycles;
    reader->pauses_per_cycle = has_cycles ? traits->counted_pauses_per_cycle : NAN;

    if (traits->concurrent && !has_cycles)
        replay->obstacle = METASPACE_CYCLES_UNCOUNTED;
    else if (!amount_known(first->full_count) && !has_cycles)
        replay->obstacle = METASPACE_GCS_UNCOUNTED;
}

/* The first row's sizes are as old as the last collection before it, but they did exist. */
static void read_first_row(struct sample_reader *reader, size_t event, struct metaspace_replay *replay)
{
    const struct event *row = &reader->run->events.items[event];
    const struct detail *detail = run_detail(reader->run, row);
    const struct counters *counters = &detail->counters;
    learn_columns(reader, counters, replay);
    reader->track->from_start =
        !(amount_value(counters->full_count) > 0 || amount_value(counters->concurrent_count) > 0);
    if (!reader->track->from_start || amount_value(counters->young_count) > 0) {
        track_list_size(replay, event, detail);
        track_add_size(reader->track, reader->track->concurrent ? MOMENT_IN_CYCLE : 0, event, work_ns_of(reader, row),
                       detail, true);
    }
}

static void read_samples(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    struct sample_reader reader = { .run = run, .track = track };
    const struct event *before = NULL;
    bool has_sizes = false;
    for (size_t event = 0; event < run->events.count; event++) {
        const struct event *row = &run->events.items[event];
        if (!(row->flags & EVENT_COUNTERS))
            continue;
        if (before == NULL) {
            read_first_row(&reader, event, replay);
        } else {
            struct between_rows interval = interval_before(&reader, before, event);
            read_row(&reader, &interval, replay);
        }
        has_sizes |= amount_known(run_detail(run, row)->metaspace.committed_after_kb) || row->cause != NAME_NONE;
        before = row;
    }
    if (!has_sizes && track->moments.count > 0 && replay->obstacle == METASPACE_REPLAYED)
        replay->obstacle = METASPACE_SIZES_UNSAMPLED;
    replay->collector_assumed = replay->obstacle == METASPACE_REPLAYED && run->jvm.collector == COLLECTOR_UNKNOWN;
}

void track_read(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    struct jvm_kind kind = run->traits.kind;
    *track = (struct track){ .traits = &replay->traits, .peak_bytes = NAN, .class_peak_bytes = NAN };
    kind.jdk = likeliest_jdk(run, &track->jdk_is_sure);
    replay->traits = traits_of(kind);
    track->concurrent = replay->traits.concurrent;
    if (run->shows.only_totals)
        read_samples(run, track, replay);
    else
        read_log(run, track, replay);
    if (run->jvm.has_permgen)
        replay->obstacle = METASPACE_IS_PERMGEN;
    else if (!replay->traits.collects)
        replay->obstacle = METASPACE_NEVER_COLLECTED;
}

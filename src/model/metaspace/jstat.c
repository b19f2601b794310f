/* The track of a jstat dump. Its counters tell how many collections lie between two rows, but not in which order, and
 * its metaspace sizes are those that the last of them left. */
#include "model/metaspace/track.h"

/* Of more collections than this between two rows, the earlier ones are counted but not replayed. */
enum { MAX_COLLECTIONS_PER_ROW = 16 };

/* An old generation that is this full may have caused the next collection. */
#define CROWDED_OLD_SHARE 0.7

struct reader {
    const struct run *run;
    struct track *track;
    double pauses_per_cycle; /* in the CGC column; NAN if cycles cannot be counted */
    bool counts_full_gcs;    /* FGC means what it says */
    bool young_gc_leads;     /* each Full GC comes with a young one */
};

/* What happened between two rows. */
struct interval {
    size_t event;
    const struct event *before, *row;
    double young, full, cycles;
    double full_ms, young_ms, cycle_ms;
};

static double increase(struct amount before, struct amount after)
{
    return fmax(amount_value(after) - amount_value(before), 0);
}

static struct interval interval_before(const struct reader *reader, const struct event *before, size_t event)
{
    const struct event *row = &reader->run->events.items[event];
    const struct counters *a = &run_detail(reader->run, before)->counters, *b = &run_detail(reader->run, row)->counters;
    double cycles = floor(amount_value(b->concurrent_count) / reader->pauses_per_cycle) -
                    floor(amount_value(a->concurrent_count) / reader->pauses_per_cycle);
    return (struct interval){
        .event = event,
        .before = before,
        .row = row,
        .young = increase(a->young_count, b->young_count),
        .full = reader->counts_full_gcs ? increase(a->full_count, b->full_count) : 0,
        .cycles = fmax(cycles, 0),
        .full_ms = increase(a->full_ms, b->full_ms),
        .young_ms = increase(a->young_ms, b->young_ms),
        .cycle_ms = increase(a->concurrent_ms, b->concurrent_ms),
    };
}

static bool old_was_crowded(const struct reader *reader, const struct interval *interval)
{
    const struct detail *detail = run_detail(reader->run, interval->before);
    return amount_value(detail->old.after_kb) > CROWDED_OLD_SHARE * amount_value(detail->old.capacity_after_kb);
}

static int64_t work_ns_of(const struct reader *reader, const struct event *row)
{
    return row->end_ns - (reader->run->clock == RUN_CLOCK_UPTIME ? 0 : reader->run->first_ns);
}

/* Adds what the last cause says of the last collection, which is all that it speaks of. */
static void add_hit(struct reader *reader, const struct interval *interval, unsigned flags, bool last, int64_t work_ns)
{
    uint16_t cause = last ? interval->row->cause : NAME_NONE;
    bool last_resort = cause == CAUSE_METADATA_CLEAR_SOFT_REFS || cause == CAUSE_LAST_DITCH;
    bool named = last_resort || cause == CAUSE_METADATA_THRESHOLD;
    bool only_old = cause == CAUSE_SYSTEM_GC || cause == CAUSE_ERGONOMICS || cause == CAUSE_DIAGNOSTIC_COMMAND ||
                    cause == CAUSE_HEAP_INSPECTION || cause == CAUSE_HEAP_DUMP;
    if (!named && cause != NAME_NONE && (only_old || interval->young == 0))
        return;
    if (!named)
        flags |= MOMENT_PERHAPS | (old_was_crowded(reader, interval) ? MOMENT_HEAP_FULL : 0U);
    reader->track->has_last_resort |= last_resort;
    struct moment *hit =
        track_add(reader->track, MOMENT_HIT, flags | (last_resort ? MOMENT_LAST_RESORT : 0U), interval->event, work_ns);
    hit->late_ns = (float)(work_ns_of(reader, interval->row) - work_ns);
    double young_ms = reader->young_gc_leads && interval->young > 0 ? interval->young_ms / interval->young : 0;
    hit->pause_ms = (float)(young_ms + (flags & MOMENT_FULL ? interval->full_ms / interval->full
                                                            : interval->cycle_ms / interval->cycles));
}

static void read_collections(struct reader *reader, const struct interval *interval)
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
        add_hit(reader, interval, full ? MOMENT_FULL : MOMENT_OPENS_CYCLE, i == count, work_ns);
        unsigned flags = full ? MOMENT_FULL | MOMENT_PROVES_LIVE : MOMENT_IN_CYCLE;
        unload = track_add(reader->track, MOMENT_UNLOAD, flags, interval->event, work_ns);
    }
    const struct detail *detail = run_detail(reader->run, interval->row);
    if (interval->young > (reader->young_gc_leads ? all : 0)) {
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

static void read_row(struct reader *reader, const struct interval *interval, struct metaspace_replay *replay)
{
    const struct detail *detail = run_detail(reader->run, interval->row);
    bool collected = interval->full + interval->cycles > 0;
    bool fresh = collected || interval->young > 0 || reader->run->jvm.collector == COLLECTOR_SHENANDOAH ||
                 sizes_differ(run_detail(reader->run, interval->before), detail);
    if (fresh)
        track_list_size(replay, interval->event, detail);
    if (collected)
        read_collections(reader, interval);
    else if (fresh)
        track_add_size(reader->track, reader->track->concurrent ? MOMENT_IN_CYCLE : 0, interval->event,
                       work_ns_of(reader, interval->row), detail, true);
}

static void note(struct metaspace_replay *replay, const char *sentence)
{
    *array_push(&replay->notes) = alloc_string(sentence);
}

static void learn_columns(struct reader *reader, const struct counters *first, struct metaspace_replay *replay)
{
    const struct jvm_facts *jvm = &reader->run->jvm;
    bool has_cycles = amount_known(first->concurrent_count);
    bool concurrent = reader->track->concurrent = collector_info(jvm->collector)->concurrent || has_cycles;
    bool zgc = jvm->collector == COLLECTOR_ZGC;
    reader->track->hits_unnamed = jvm->collector == COLLECTOR_CMS;
    reader->pauses_per_cycle = !has_cycles ? (double)NAN : !zgc ? 2.0 : jvm->generational ? 5.0 : 3.0;
    reader->counts_full_gcs =
        !zgc && jvm->collector != COLLECTOR_SHENANDOAH && (jvm->collector != COLLECTOR_CMS || has_cycles);
    reader->young_gc_leads =
        !zgc && jvm->collector != COLLECTOR_SERIAL && jvm->collector != COLLECTOR_CMS && jvm->version < 25;
    if (concurrent && !has_cycles)
        replay->why_not = "jstat does not count this collector's concurrent cycles, which move the threshold";
    else if (!amount_known(first->full_count) && !has_cycles)
        replay->why_not = "this jstat mode does not count collections: use jstat -gc -t";
    else if (jvm->collector == COLLECTOR_UNKNOWN && !has_cycles)
        note(replay, "The dump does not name the collector. The threshold is replayed as for Serial and Parallel; "
                     "under another collector it also moves in cycles that the dump does not count. Name the collector "
                     "with --flags.");
    else if (jvm->collector == COLLECTOR_UNKNOWN)
        note(replay, "The dump does not name the collector. The threshold is replayed as for G1, with two pauses to a "
                     "cycle. Name the collector with --flags.");
}

/* The first row's sizes are as old as the last collection before it, but they did exist. */
static void read_first_row(struct reader *reader, size_t event, struct metaspace_replay *replay)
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

void track_jstat(const struct run *run, struct track *track, struct metaspace_replay *replay)
{
    struct reader reader = { .run = run, .track = track };
    const struct event *before = NULL;
    bool has_sizes = false;
    for (size_t event = 0; event < run->events.count; event++) {
        const struct event *row = &run->events.items[event];
        if (!(row->flags & EVENT_COUNTERS))
            continue;
        if (before == NULL) {
            read_first_row(&reader, event, replay);
        } else {
            struct interval interval = interval_before(&reader, before, event);
            read_row(&reader, &interval, replay);
        }
        has_sizes |= amount_known(run_detail(run, row)->metaspace.committed_after_kb) || row->cause != NAME_NONE;
        before = row;
    }
    if (!has_sizes && track->moments.count > 0 && replay->why_not == NULL)
        replay->why_not = "this jstat mode shows no metaspace sizes: use jstat -gc -t";
}

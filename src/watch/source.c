#include "watch/source.h"

#include "base/clock.h"
#include "input/blocks.h"
#include "watch/thin.h"

#define SAMPLING_STEP_NS (90 * NS_PER_MS)
#define IDLE_ROW_NS (5 * NS_PER_S)
#define MEASURING_STEP_NS NS_PER_S

/* Dividing up the resident size is costly, so it is done again only once that has moved by this share, and gets at most
 * one part in so many of the time. */
static const double MOVED_SHARE = 0.02;
enum { HEAP_LOOK_WAIT_PER_COST = 500 };

enum { MOST_ENDED_LIVES = 20, MOST_OPEN_LIVES = 1000 };

static void add_life(struct watched_source *source, struct segment *segment)
{
    array_each (earlier, &source->lives)
        (*earlier)->is_superseded |= segment->builder.run->from_launch || (*earlier)->segment->is_closed;
    struct life *life = *array_push(&source->lives) = alloc_zeroed(1, sizeof *life);
    life->segment = segment;
    life->jvm = source->jvm;
    life->is_of_old_files = source->log != NULL && follow_is_in_old_files(source->log);
    life->number = SIZE_MAX;
}

struct watched_source *source_of_log(struct follow *log, const char *name, const struct parse_options *options)
{
    struct watched_source *source = alloc_zeroed(1, sizeof *source);
    source->name = alloc_string(name);
    source->log = log;
    if (log != NULL) {
        source->parse = parse_begin(source->name, options, &source->new_segments);
        source->lines = alloc_resize(NULL, BLOCK_BYTES, 1);
    }
    return source;
}

struct watched_source *source_of_jvm(struct running *jvm, const struct parse_options *options)
{
    struct watched_source *source = source_of_log(jvm->log, jvm->log != NULL ? jvm->log_path : jvm->name, options);
    jvm->log = NULL;
    source->jvm = jvm;
    if (source->log == NULL)
        add_life(source, running_new_segment(jvm));
    return source;
}

void source_free(struct watched_source *source)
{
    parse_end(source->parse);
    array_each (life, &source->lives)
        life_free(*life);
    array_free(&source->lives);
    array_free(&source->new_segments);
    array_each (segment, &source->emptied)
        segment_free(*segment);
    array_free(&source->emptied);
    follow_free(source->log);
    running_free(source->jvm);
    free(source->lines);
    free(source->name);
    free(source);
}

static void notice_growth(struct watched_source *source, struct life *life)
{
    size_t events = life->seen_events;
    life->is_superseded &= !life_notice_growth(life) || life->segment->is_closed;
    life->is_of_old_files &= life->seen_events == events || life->segment->is_closed ||
                             (source->log != NULL && follow_is_in_old_files(source->log));
}

/* The lives that were there grew before the new ones began, if they grew in the same block at all. */
static bool feed(struct watched_source *source, size_t len, struct error *err)
{
    bool ok =
        parse_feed(source->parse, (struct span){ source->lines, len }, err) || error_prefix(err, "%s", source->name);
    source->held_len -= len;
    memmove(source->lines, source->lines + len, source->held_len);
    array_each (life, &source->lives)
        notice_growth(source, *life);
    array_each (segment, &source->new_segments) {
        add_life(source, *segment);
        notice_growth(source, *array_last(&source->lives));
    }
    source->new_segments.count = 0;
    size_t open_lives = 0;
    array_each (life, &source->lives)
        open_lives += !life_has_ended(*life);
    return ok && (open_lives <= MOST_OPEN_LIVES ||
                  error_set(err, "%s: more than the limit of %d JVMs at once", source->name, MOST_OPEN_LIVES));
}

static bool read_log(struct watched_source *source, size_t *len, struct error *err)
{
    *len = follow_read(source->log, source->lines + source->held_len, BLOCK_BYTES - source->held_len);
    if (*len == 0) {
        source->has_ended |= follow_has_ended(source->log, err);
        return err->message[0] == '\0' || error_prefix(err, "%s", source->name);
    }
    if (source->read_ns == 0 && source->jvm == NULL && memchr(source->lines, '\0', *len < 64 ? *len : 64) != NULL)
        return error_set(err,
                         "%s is not plain text, so it cannot be followed; `gcwhy analyze` reads archives and UTF-16",
                         source->name);
    source->read_ns = clock_ns(CLOCK_MONOTONIC);
    source->held_len += *len;
    size_t whole = blocks_last_line_start(source->lines, source->held_len);
    if (whole == 0 && source->held_len == BLOCK_BYTES)
        source->held_len = 0; /* no GC line is this long */
    return whole == 0 || feed(source, whole, err);
}

static void measure_process(struct watched_source *source, int64_t now_ns)
{
    struct running *jvm = source->jvm;
    source->measured_ns = now_ns;
    running_measure(jvm, false);
    double resident_kb = amount_value(jvm->facts.resident_kb);
    bool has_moved = !(fabs(resident_kb - source->looked_at_kb) <= MOVED_SHARE * resident_kb);
    if (has_moved && now_ns >= source->next_heap_look_ns) {
        int64_t begun_ns = clock_ns(CLOCK_PROCESS_CPUTIME_ID);
        running_measure(jvm, true);
        source->looked_at_kb = resident_kb;
        source->next_heap_look_ns = now_ns + HEAP_LOOK_WAIT_PER_COST * (clock_ns(CLOCK_PROCESS_CPUTIME_ID) - begun_ns);
    }
    if (source->lives.count > 0)
        life_notice_change(*array_last(&source->lives), false);
}

static bool sample(struct watched_source *source, int64_t idle_ns, struct error *err)
{
    struct life *life = source->log == NULL ? source->lives.items[0] : NULL;
    if (!running_sample(source->jvm, life != NULL ? life->segment : NULL, idle_ns, err))
        return false;
    if (life != NULL)
        notice_growth(source, life);
    return true;
}

bool source_read(struct watched_source *source, size_t *len, struct error *err)
{
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    *len = 0;
    if (source->has_ended)
        return true;
    if (source->jvm != NULL &&
        now_ns - source->sampled_ns >= (source->log == NULL ? SAMPLING_STEP_NS : MEASURING_STEP_NS)) {
        source->sampled_ns = now_ns;
        if (!sample(source, IDLE_ROW_NS, err))
            return false;
        if (now_ns - source->measured_ns >= MEASURING_STEP_NS)
            measure_process(source, now_ns);
    }
    if (source->log != NULL && !read_log(source, len, err))
        return false;
    source->has_ended |= source->jvm != NULL && source->jvm->has_ended && *len == 0;
    return true;
}

bool source_finish(struct watched_source *source, struct error *err)
{
    bool ok = source->held_len == 0 || feed(source, source->held_len, err);
    parse_end(source->parse);
    source->parse = NULL;
    source->has_ended = true;
    if (!ok || source->jvm == NULL)
        return ok;
    /* A JVM that has not collected may have logged nothing, and its counters still have something to report. */
    if (source->lives.count == 0) {
        follow_free(source->log);
        source->log = NULL;
        add_life(source, running_new_segment(source->jvm));
    }
    ok = sample(source, 0, err);
    running_measure(source->jvm, true);
    return ok;
}

/* Where each line names its process, a JVM's segment stays open after it has exited. Its last event is kept, by which
 * the parser would tell a new JVM with the same name. */
static void forget(struct watched_source *source, struct life *life)
{
    if (!life->segment->is_closed) {
        thin_to_last_event(&life->segment->builder);
        *array_push(&source->emptied) = life->segment;
        life->segment = NULL;
    }
    life_free(life);
}

size_t source_forget_old_lives(struct watched_source *source)
{
    size_t ended = 0, ended_events = 0, forgotten = 0;
    for (size_t i = source->lives.count; i-- > 0;) {
        struct life *life = source->lives.items[i];
        if (!life_has_ended(life))
            continue;
        ended_events += life->segment->builder.run->events.count;
        /* A JVM's standard output may begin with that of the JVMs before it. */
        bool is_unwanted = life->is_of_old_files || source->jvm != NULL;
        if (!is_unwanted &&
            (life->has_changed || ended++ == 0 || (ended <= MOST_ENDED_LIVES && ended_events < THIN_MOST_EVENTS)))
            continue;
        forgotten += !is_unwanted && life_is_shown(life);
        forget(source, life);
        source->lives.count--;
        memmove(source->lives.items + i, source->lives.items + i + 1,
                (source->lives.count - i) * sizeof(struct life *));
    }
    return forgotten;
}

#include "watch/watch.h"

#include <errno.h>
#include <poll.h>

#include "analysis/sizing.h"
#include "base/clock.h"
#include "watch/source.h"
#include "watch/thin.h"

/* Files are polled, which also works on network and overlay file systems. Counters are read more often than logs, as
 * they keep only the latest pause. */
enum { LOG_POLL_MS = 250, COUNTERS_POLL_MS = 100 };

/* A source that always has more gives way after this long. */
#define LONGEST_TURN_NS (250 * NS_PER_MS)

/* How long a supervisor gets to start a JVM that has exited, and a JVM to create its log. */
#define START_NS (3 * NS_PER_S)

#define SEARCH_STEP_NS (10 * NS_PER_S)

struct watched {
    struct watched_source *source;
    uint64_t past_bytes; /* still to be read of what it held at first */
    bool is_in_past, is_finished;
};

struct watch {
    struct watch_options options;
    struct analysis_options analysis;
    struct parse_options parse;
    ARRAY(struct watched) sources;
    size_t life_count, forgotten_count;
    bool has_more;       /* a source's turn ended before its bytes did */
    int64_t searched_ns; /* for new JVMs, under --pid all; otherwise 0 */
};

static void add_source(struct watch *watch, struct watched_source *source)
{
    uint64_t past_bytes = source->log != NULL ? follow_bytes_ahead(source->log) : 0;
    *array_push(&watch->sources) = (struct watched){ source, past_bytes, past_bytes > 0, false };
}

static bool add_log(struct watch *watch, const char *path, struct error *err)
{
    int64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + START_NS;
    struct follow *log;
    while ((log = follow_open(path, err)) == NULL && errno == ENOENT && clock_ns(CLOCK_MONOTONIC) < deadline_ns)
        clock_sleep(LOG_POLL_MS * NS_PER_MS);
    if (log == NULL)
        return false;
    err->message[0] = '\0';
    add_source(watch, source_of_log(log, strcmp(path, "-") == 0 ? "(standard input)" : path, &watch->parse));
    return true;
}

/* Later searches look only at young processes, which keeps them cheap, and tell of no JVM twice. */
static bool add_jvms(struct watch *watch, struct error *err)
{
    const struct load_options *load = &watch->analysis.load;
    running_list jvms = { 0 };
    string_list notes = { 0 };
    array_each (watched, &watch->sources)
        *array_push(&jvms) = watched->source->jvm;
    size_t known = jvms.count;
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    int64_t youngest_ns = watch->searched_ns != 0 ? now_ns - watch->searched_ns + START_NS : 0;
    bool ok = running_open(load->pid, youngest_ns, load->names, &jvms, &notes, err);
    for (size_t i = known; i < jvms.count; i++)
        add_source(watch, source_of_jvm(jvms.items[i], &watch->parse));
    array_each (note, &notes)
        watch->options.read_note(*note, watch->options.context);
    watch->searched_ns = load->pid == PID_ALL ? now_ns : 0;
    string_list_free(&notes);
    array_free(&jvms);
    return ok;
}

struct watch *watch_open(const string_list *inputs, const struct watch_options *options, struct error *err)
{
    struct watch *watch = alloc_zeroed(1, sizeof *watch);
    watch->options = *options;
    watch->analysis = *options->analysis;
    watch->analysis.load.jobs = 1;
    const struct load_options *load = &watch->analysis.load;
    watch->parse = (struct parse_options){
        .names = load->names, .patterns = patterns_new(), .sample_interval_ns = load->sample_interval_ns, .jobs = 1
    };
    array_each (input, inputs) {
        if (!(*input == load->pid_input ? add_jvms(watch, err) : add_log(watch, *input, err))) {
            watch_free(watch);
            return NULL;
        }
    }
    return watch;
}

void watch_free(struct watch *watch)
{
    if (watch == NULL)
        return;
    array_each (watched, &watch->sources)
        source_free(watched->source);
    array_free(&watch->sources);
    patterns_free(watch->parse.patterns);
    free(watch);
}

static bool analyse(struct watch *watch, struct life *life, enum news_age age, struct error *err)
{
    bool was_shown = life->said.has_named_jvm;
    if (!was_shown)
        life->number = watch->life_count;
    if (!life_analyse(life, &watch->analysis, age, watch->options.read_news, watch->options.context, err))
        return false;
    watch->life_count += !was_shown && life->said.has_named_jvm;
    if (life_is_shown(life) && (age == NEWS_PRESENT || (age == NEWS_PAST_ENDS && !life->is_superseded)))
        watch->options.read_analysis(life->analysis, watch->options.context);
    return true;
}

static void forget_old_lives(struct watch *watch, struct watched_source *source)
{
    size_t count = source_forget_old_lives(source);
    if (count > 0 && watch->forgotten_count == 0)
        watch->options.read_note("the JVM restarted often, so its oldest lives are left out of the report",
                                 watch->options.context);
    watch->forgotten_count += count;
}

/* A life is analysed when it is about to be thinned, and when it has ended, so that each can be let go of in time. */
static bool keep_bounded(struct watch *watch, struct watched *watched, struct error *err)
{
    forget_old_lives(watch, watched->source);
    array_each (each, &watched->source->lives) {
        struct life *life = *each;
        bool is_full = thin_is_due(life->segment->builder.run), has_ended = life_has_ended(life);
        enum news_age age = !watched->is_in_past ? NEWS_PRESENT : has_ended ? NEWS_PAST_ENDS : NEWS_PAST;
        if ((is_full || has_ended) && life->has_changed && !analyse(watch, life, age, err))
            return false;
        if (is_full && !has_ended)
            life_thin(life, &watch->analysis);
    }
    return true;
}

static bool analyse_lives(struct watch *watch, struct watched *watched, bool all, struct error *err)
{
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC);
    array_each (life, &watched->source->lives) {
        bool is_wanted = !((*life)->is_superseded && (*life)->is_of_old_files);
        bool is_due = (all && !life_has_ended(*life)) || life_is_due(*life, now_ns);
        if (is_wanted && is_due && !analyse(watch, *life, watched->is_in_past ? NEWS_PAST_ENDS : NEWS_PRESENT, err))
            return false;
    }
    watched->is_in_past = false;
    return true;
}

/* Sets `*len` as source_read() does. */
static bool read_block(struct watch *watch, struct watched *watched, size_t *len, struct error *err)
{
    if (!source_read(watched->source, len, err))
        return false;
    watched->past_bytes -= *len > 0 && *len < watched->past_bytes ? *len : watched->past_bytes;
    return keep_bounded(watch, watched, err);
}

static bool finish_source(struct watch *watch, struct watched *watched, struct error *err)
{
    watched->is_finished = true;
    return source_finish(watched->source, err) && keep_bounded(watch, watched, err) &&
           analyse_lives(watch, watched, true, err);
}

static bool take_turn(struct watch *watch, struct watched *watched, struct error *err)
{
    int64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + LONGEST_TURN_NS;
    size_t len;
    do {
        if (!read_block(watch, watched, &len, err))
            return false;
    } while (len > 0 && clock_ns(CLOCK_MONOTONIC) < deadline_ns);
    watch->has_more |= len > 0;
    if (watched->source->has_ended)
        return finish_source(watch, watched, err);
    return watched->past_bytes > 0 || analyse_lives(watch, watched, watched->is_in_past, err);
}

static void wait_for_more(const struct watch *watch)
{
    ARRAY(struct pollfd) pipes = { 0 };
    int wait_ms = LOG_POLL_MS;
    array_each (watched, &watch->sources) {
        if (watched->source->log == NULL)
            wait_ms = COUNTERS_POLL_MS;
        else if (!watched->is_finished && follow_pipe(watched->source->log) >= 0)
            *array_push(&pipes) = (struct pollfd){ .fd = follow_pipe(watched->source->log), .events = POLLIN };
    }
    poll(pipes.items, pipes.count, wait_ms);
    array_free(&pipes);
}

/* Under --pid all, JVMs come and go for ever, and one that fails is no reason to stop watching the others. */
static bool take_turns(struct watch *watch, struct error *err)
{
    for (size_t i = 0; i < watch->sources.count; i++) {
        struct watched *watched = &watch->sources.items[i];
        if (!watched->is_finished && !take_turn(watch, watched, err) && watch->searched_ns == 0)
            return false;
        if (err->message[0] != '\0')
            watch->options.read_note(err->message, watch->options.context);
        if (watch->searched_ns != 0 && (watched->is_finished || err->message[0] != '\0')) {
            source_free(watched->source);
            memmove(watched, watched + 1, (--watch->sources.count - i--) * sizeof *watched);
        }
        err->message[0] = '\0';
    }
    return true;
}

bool watch_step(struct watch *watch, struct error *err)
{
    if (watch->searched_ns != 0 && clock_ns(CLOCK_MONOTONIC) - watch->searched_ns >= SEARCH_STEP_NS &&
        !add_jvms(watch, err))
        return false;
    return take_turns(watch, err);
}

void watch_wait(struct watch *watch)
{
    if (!watch->has_more)
        wait_for_more(watch);
    watch->has_more = false;
}

static bool has_exited_for_good(const struct watch *watch, const struct watched_source *source)
{
    if (watch->options.outlasts_jvms || source->jvm != NULL || follow_pipe(source->log) >= 0 ||
        source->lives.count == 0)
        return false;
    array_each (life, &source->lives) {
        if (!(*life)->is_superseded && !(*life)->segment->builder.run->exited)
            return false;
    }
    return clock_ns(CLOCK_MONOTONIC) - source->read_ns >= START_NS;
}

bool watch_is_over(const struct watch *watch)
{
    array_each (watched, &watch->sources) {
        if (!watched->is_finished && !has_exited_for_good(watch, watched->source))
            return false;
    }
    return watch->searched_ns == 0;
}

bool watch_finish(struct watch *watch, bool reads_rest, struct error *err)
{
    /* What a pipe can hold, and what a log may gain while the rest is read. */
    const uint64_t more_bytes = MB;
    array_each (watched, &watch->sources) {
        if (watched->is_finished)
            continue;
        struct follow *log = watched->source->log;
        size_t len = 1;
        for (uint64_t read = 0, ahead = log != NULL ? follow_bytes_ahead(log) : 0;
             reads_rest && len > 0 && (read < ahead || read - ahead < more_bytes); read += len) {
            if (!read_block(watch, watched, &len, err))
                return false;
        }
        if (!finish_source(watch, watched, err))
            return false;
    }
    /* Only the report needs the size, so the search for it waits until now. */
    analysis_list analyses = watch_analyses(watch, false);
    array_each (analysis, &analyses)
        sizing_find(*analysis, NULL, watch->analysis.deployment.memory_bytes);
    array_free(&analyses);
    return true;
}

analysis_list watch_analyses(const struct watch *watch, bool only_present)
{
    analysis_list analyses = { 0 };
    array_each (watched, &watch->sources) {
        array_each (life, &watched->source->lives) {
            bool is_hidden = (*life)->is_superseded && (only_present || (*life)->is_of_old_files);
            if (!watched->is_in_past && !is_hidden && life_is_shown(*life))
                *array_push(&analyses) = (*life)->analysis;
        }
    }
    array_each (analysis, &analyses)
        (*analysis)->run_count = analyses.count;
    return analyses;
}

#include "load/running.h"

#include "base/clock.h"
#include "input/process_use.h"
#include "parse/parse.h"

/* Long enough for a JVM in trouble to show several Full GCs, and short enough to wait for. */
#define USUAL_SAMPLING_NS (5 * NS_PER_S)

/* A Full GC of a large heap takes longer than that, so a JVM that is found in one gets more time. */
#define LONGEST_SAMPLING_NS (60 * NS_PER_S)

/* Most pauses lie further apart than this, so that each gets a row of its own, with its cause. */
#define SAMPLING_STEP_NS (10 * NS_PER_MS)

/* A process that is younger than this may still be on its way to being a JVM with counters. */
#define LONGEST_START_NS (3 * NS_PER_S)

/* A log is read whole into memory, and its size is up to another process. */
#define MOST_LOG_BYTES (4 * GB)

void running_free(struct running *jvm)
{
    if (jvm == NULL)
        return;
    process_close(&jvm->process);
    jvm_options_free(&jvm->options);
    follow_free(jvm->log);
    free(jvm->log_path);
    free(jvm->name);
    text_free(&jvm->bytes);
    array_free(&jvm->counters);
    free(jvm);
}

/* After a failure the counters are as they were, so that what was read before can still be reported. */
static bool read_counters(struct running *jvm, struct error *err)
{
    struct text bytes = { 0 };
    counter_list counters = { 0 };
    bool ok = process_read_counters(&jvm->process, PERFDATA_MOST_BYTES, &bytes, err) &&
              perfdata_read(text_span(&bytes), &counters, err) && perfdata_check(&counters, err);
    text_free(ok ? &jvm->bytes : &bytes);
    array_free(ok ? &jvm->counters : &counters);
    if (ok) {
        jvm->bytes = bytes;
        jvm->counters = counters;
    }
    return ok;
}

/* The wall clock gives the uptime, unless it has been set since the launch. The JVM's own times and the age of its
 * process limit the error then. */
static int64_t first_uptime_ns(const struct running *jvm)
{
    int64_t uptime_ns = clock_ns(CLOCK_REALTIME) - perfdata_launch_epoch_ms(&jvm->counters) * NS_PER_MS;
    int64_t least_ns = perfdata_latest_ns(&jvm->counters);
    if (jvm->process.age_ns >= 0 && uptime_ns > jvm->process.age_ns)
        uptime_ns = jvm->process.age_ns;
    return uptime_ns > least_ns ? uptime_ns : least_ns;
}

/* The main class or the jar. The application's arguments follow it, and may hold secrets. */
static char *name_of(const struct running *jvm)
{
    enum { LONGEST_PROGRAM = 80 };
    struct span command = perfdata_find(&jvm->counters, "sun.rt.javaCommand")->text;
    struct span program = span_starts_with(command, " ") ? span_of("") : span_after_last(span_take_word(&command), "/");
    program.len = program.len < LONGEST_PROGRAM ? program.len : LONGEST_PROGRAM;
    struct text name = { 0 };
    text_addf(&name, "pid %d", jvm->process.pid);
    if (program.len > 0) {
        text_addf(&name, " (");
        text_add_printable(&name, program);
        text_addf(&name, ")");
    }
    return text_take(&name);
}

static enum process_opening open_once(struct running *jvm, int pid, struct error *err)
{
    enum process_opening opening = process_open(pid, &jvm->process, err);
    return opening == PROCESS_OPENED && !read_counters(jvm, err) ? PROCESS_IS_UNUSABLE : opening;
}

static bool may_be_starting(const struct process *process)
{
    return process->age_ns >= 0 && process->age_ns < LONGEST_START_NS;
}

/* NULL on failure. */
static struct running *open_jvm(int pid, bool waits, struct names *names, bool *is_jvm, struct error *err)
{
    struct running *jvm = alloc_zeroed(1, sizeof *jvm);
    int64_t deadline_ns = clock_ns(CLOCK_MONOTONIC) + LONGEST_START_NS;
    enum process_opening opening;
    while ((opening = open_once(jvm, pid, err)) != PROCESS_OPENED && (waits || opening == PROCESS_IS_UNUSABLE) &&
           may_be_starting(&jvm->process) && clock_ns(CLOCK_MONOTONIC) < deadline_ns) {
        process_close(&jvm->process);
        clock_sleep(LONGEST_START_NS / 50);
    }
    *is_jvm = opening != PROCESS_IS_NO_JVM;
    if (opening != PROCESS_OPENED) {
        error_format_prefix(err, "pid %d", pid);
        running_free(jvm);
        return NULL;
    }
    err->message[0] = '\0';
    jvm->name = name_of(jvm);
    jvm->sampler.names = names;
    jvm->uptime_ns = first_uptime_ns(jvm);
    jvm->launch_ns = clock_ns(CLOCK_MONOTONIC) - jvm->uptime_ns;
    jvm_options_read(&jvm->counters, text_span(&jvm->process.command_line), &jvm->options);
    if (jvm->options.log_name != NULL)
        jvm->log = process_follow_log(&jvm->process, jvm->options.log_name, perfdata_launch_epoch_ms(&jvm->counters),
                                      &jvm->log_path);
    return jvm;
}

static bool is_listed(const running_list *jvms, int pid)
{
    array_each (jvm, jvms) {
        if ((*jvm)->process.pid == pid && !(*jvm)->has_ended)
            return true;
    }
    return false;
}

bool running_open(int pid, int64_t youngest_ns, struct names *names, running_list *jvms, string_list *notes,
                  struct error *err)
{
    bool is_jvm;
    struct running *jvm = pid != PID_ALL ? open_jvm(pid, true, names, &is_jvm, err) : NULL;
    if (jvm != NULL)
        *array_push(jvms) = jvm;
    pid_list pids = { 0 };
    if (pid != PID_ALL || !process_list(&pids, youngest_ns, err))
        return jvm != NULL;
    array_each (each, &pids) {
        struct error why = { "" };
        if (is_listed(jvms, *each))
            continue;
        if ((jvm = open_jvm(*each, false, names, &is_jvm, &why)) != NULL)
            *array_push(jvms) = jvm;
        else if (is_jvm)
            *array_push(notes) = text_format("skipped %s", why.message);
    }
    array_free(&pids);
    return true;
}

struct segment *running_new_segment(const struct running *jvm)
{
    struct segment *segment = segment_new(jvm->sampler.names, jvm->name, 0);
    perfdata_describe(&jvm->counters, &jvm->options, segment->builder.run);
    return segment;
}

bool running_sample(struct running *jvm, struct segment *segment, int64_t idle_ns, struct error *err)
{
    if (!read_counters(jvm, err))
        return error_prefix(err, "pid %d", jvm->process.pid);
    int64_t now_ns = clock_ns(CLOCK_MONOTONIC) - jvm->launch_ns, least_ns = perfdata_latest_ns(&jvm->counters);
    if (!jvm->has_ended)
        jvm->uptime_ns = now_ns;
    if (jvm->uptime_ns < least_ns)
        jvm->uptime_ns = least_ns;
    if (segment != NULL)
        sampler_add(&jvm->sampler, &segment->builder, &jvm->counters, jvm->uptime_ns, idle_ns);
    return true;
}

bool running_check_end(struct running *jvm)
{
    return jvm->has_ended = jvm->has_ended || !process_is_running(&jvm->process);
}

void running_measure(struct running *jvm, bool finds_heap)
{
    if (running_check_end(jvm))
        return;
    struct process_facts facts = jvm->facts;
    perfdata_read_sizes(&jvm->counters, &facts);
    process_read_use(&jvm->process, &facts);
    if (finds_heap)
        process_read_heap_use(&jvm->process, &facts);
    /* A process that ended meanwhile has no mappings left, and what was seen before is of more use. */
    if (!running_check_end(jvm))
        jvm->facts = facts;
}

void running_describe(const struct running *jvm, struct run *run)
{
    perfdata_describe(&jvm->counters, &jvm->options, run);
    run->process = jvm->facts;
    struct amount memory_kb = amount_known(jvm->facts.limit_kb) ? jvm->facts.limit_kb : jvm->facts.machine_kb;
    if (amount_known(jvm->facts.limit_kb) || !amount_known(run->jvm.memory_kb))
        run->jvm.memory_kb = memory_kb;
    if (jvm->sampler.has_begun) {
        run_note(run, "The JVM has no GC log to read. Up to uptime %s only its totals are known.",
                 units_duration((double)jvm->sampler.begun_ns / NS_PER_MS).text);
    } else {
        free(run->stream);
        run->stream = alloc_string(jvm->name);
        /* Nothing has been collected since the log's last line. */
        if (run->clock == RUN_CLOCK_UPTIME && !run->exited && jvm->uptime_ns > run->last_ns)
            run->last_ns = jvm->uptime_ns;
    }
    if (jvm->has_ended)
        run_note(run, "The JVM's process has ended.");
}

/* Reads no more than the log held at first, however fast it grows. */
struct log_reader {
    struct reader reader;
    struct follow *log;
    uint64_t left_bytes;
};

static size_t read_log(struct reader *self, char *buffer, size_t room)
{
    struct log_reader *reader = (struct log_reader *)self;
    size_t len = reader->left_bytes > 0 ? follow_read(reader->log, buffer, room) : 0;
    reader->left_bytes -= len > 0 && len < reader->left_bytes ? len : reader->left_bytes;
    follow_has_ended(reader->log, self->failure);
    return len;
}

/* NULL if the log shows no collection, and the counters say more. Standard output may hold earlier lives too. */
static struct segment *read_log_segment(struct running *jvm, const struct parse_options *options, string_list *notes)
{
    struct error failure = { "" };
    struct log_reader reader = { { .read = read_log, .failure = &failure }, jvm->log, follow_bytes_ahead(jvm->log) };
    segment_list segments = { 0 };
    if (reader.left_bytes > MOST_LOG_BYTES)
        error_format(&failure, "it is larger than %s", units_bytes(MOST_LOG_BYTES).text);
    else
        parse_text(&reader.reader, jvm->log_path, options, &segments, &failure);
    reader_close(&reader.reader);
    if (failure.message[0] != '\0')
        *array_push(notes) = text_format("%s: skipped its log %s: %s", jvm->name, jvm->log_path, failure.message);

    struct segment *last = NULL;
    if (failure.message[0] == '\0' && segments.count > 0 && (*array_last(&segments))->builder.run->events.count > 0)
        last = segments.items[--segments.count];
    array_each (segment, &segments)
        segment_free(*segment);
    array_free(&segments);
    return last;
}

/* One JVM of a load. */
struct subject {
    struct running *jvm;
    struct segment *segment;
    bool is_sampled;
    struct error failure;
};

static bool sample_once(struct subject *subject, int64_t idle_ns)
{
    if (subject->failure.message[0] != '\0' || subject->jvm->has_ended)
        return false;
    bool ended = running_check_end(subject->jvm);
    return running_sample(subject->jvm, subject->is_sampled ? subject->segment : NULL, ended ? 0 : idle_ns,
                          &subject->failure) &&
           !ended;
}

/* All JVMs are sampled side by side, so that a machine takes no longer than one of them. */
static void sample_for(struct subject *subjects, size_t count, int64_t for_ns, const struct load_options *options)
{
    enum { IDLE_ROWS = 20 };
    int64_t begun_ns = clock_ns(CLOCK_MONOTONIC);
    for (bool goes_on = for_ns > 0; goes_on; clock_sleep(SAMPLING_STEP_NS)) {
        bool wants_more = goes_on = false;
        for (size_t i = 0; i < count; i++) {
            const struct running *jvm = subjects[i].jvm;
            bool is_running = sample_once(&subjects[i], for_ns / IDLE_ROWS);
            goes_on |= is_running;
            wants_more |=
                is_running && options->sampling_ns < 0 && sampler_awaits_full_gcs(&jvm->sampler, jvm->uptime_ns);
        }
        int64_t done_ns = clock_ns(CLOCK_MONOTONIC) - begun_ns;
        int64_t total_ns = wants_more && done_ns >= for_ns ? LONGEST_SAMPLING_NS : for_ns;
        goes_on &= done_ns < total_ns;
        if (goes_on && options->sampling_progress != NULL)
            options->sampling_progress(options->progress_context, done_ns, total_ns);
    }
}

static void choose_source(struct subject *subject, const struct parse_options *parse, string_list *notes)
{
    running_measure(subject->jvm, true);
    if (subject->jvm->log != NULL)
        subject->segment = read_log_segment(subject->jvm, parse, notes);
    subject->is_sampled = subject->segment == NULL;
    if (subject->is_sampled)
        subject->segment = running_new_segment(subject->jvm);
}

static void finish_subject(struct subject *subject, run_list *runs, string_list *failures)
{
    if (subject->is_sampled) {
        sample_once(subject, 0);
        running_measure(subject->jvm, true);
    }
    if (subject->failure.message[0] == '\0') {
        *array_push(runs) = segment_snapshot(subject->segment);
        running_describe(subject->jvm, *array_last(runs));
    } else {
        *array_push(failures) = alloc_string(subject->failure.message);
    }
    segment_free(subject->segment);
    running_free(subject->jvm);
}

bool running_load(const struct load_options *options, run_list *runs, struct load_report *report, struct error *err)
{
    running_list jvms = { 0 };
    if (!running_open(options->pid, 0, options->names, &jvms, &report->notes, err))
        return false;
    if (jvms.count == 0)
        return error_set(err, "no JVM with counters that can be read is running");

    /* The logs are read last if the user asks for a wait, and first otherwise, as only counters then need one. */
    struct subject *subjects = alloc_zeroed(jvms.count, sizeof *subjects);
    struct parse_options parse = { .names = options->names, .patterns = patterns_new(), .jobs = options->jobs };
    bool any_is_sampled = false;
    for (size_t i = 0; i < jvms.count; i++) {
        subjects[i].jvm = jvms.items[i];
        if (options->sampling_ns < 0 || jvms.items[i]->log == NULL)
            choose_source(&subjects[i], &parse, &report->notes);
        any_is_sampled |= subjects[i].is_sampled;
    }
    int64_t usual_ns = any_is_sampled ? USUAL_SAMPLING_NS : 0;
    sample_for(subjects, jvms.count, options->sampling_ns >= 0 ? options->sampling_ns : usual_ns, options);
    for (size_t i = 0; i < jvms.count; i++) {
        if (subjects[i].segment == NULL)
            choose_source(&subjects[i], &parse, &report->notes);
        finish_subject(&subjects[i], runs, &report->failures);
    }
    patterns_free(parse.patterns);
    free(subjects);
    array_free(&jvms);
    return runs->count > 0 || load_report_fail(report, err);
}

void running_read_copy(struct reader *copy, const char *source, struct names *names, segment_list *segments)
{
    struct span bytes = reader_peek(copy, PERFDATA_MOST_BYTES);
    counter_list counters = { 0 };
    if (!reader_failed(copy) && perfdata_read(bytes, &counters, copy->failure) &&
        perfdata_check(&counters, copy->failure)) {
        struct jvm_options options;
        jvm_options_read(&counters, span_of(""), &options);
        struct segment *segment = *array_push(segments) = segment_new(names, source, 0);
        perfdata_describe(&counters, &options, segment->builder.run);
        sampler_add(&(struct sampler){ .names = names }, &segment->builder, &counters, perfdata_latest_ns(&counters),
                    0);
        run_note(segment->builder.run,
                 "A file of counters shows only the JVM's totals, as they were when it last wrote them.");
        jvm_options_free(&options);
    }
    array_free(&counters);
}

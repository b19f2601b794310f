#include "support/timelines.h"

run_list load_runs(const char *path, int64_t sample_interval_ns)
{
    struct error refusal;
    return load_runs_or_refusal(path, sample_interval_ns, &refusal);
}

run_list load_runs_or_refusal(const char *path, int64_t sample_interval_ns, struct error *refusal)
{
    static struct names *names;
    if (names == NULL)
        names = names_new();
    string_list inputs = { 0 };
    *array_push(&inputs) = alloc_string(path);
    struct load_options options = { .names = names, .sample_interval_ns = sample_interval_ns, .jobs = 1 };
    struct load_report report = { 0 };
    struct error err = { "" };
    struct catalog *catalog = catalog_open(&inputs, &options, &report, &err);
    run_list runs = { 0 };
    for (size_t i = 0; catalog != NULL && i < catalog_run_count(catalog); i++) {
        struct run *run = catalog_take(catalog, i, &err);
        if (run == NULL)
            fail_msg("%s: %s", path, err.message);
        *array_push(&runs) = run;
    }
    *refusal = err;
    catalog_free(catalog);
    load_report_free(&report);
    string_list_free(&inputs);
    return runs;
}

void run_list_free(run_list *runs)
{
    array_each (run, runs)
        run_free(*run);
    array_free(runs);
}

struct run *run_of_text(const char *text)
{
    return load_run(scratch_file("text.log", span_of(text)), NULL);
}

size_t count_of_kind(const struct run *run, enum event_kind kind)
{
    size_t count = 0;
    array_each (event, &run->events)
        count += event->kind == kind;
    return count;
}

const struct event *event_of_kind(const struct run *run, enum event_kind kind, size_t index)
{
    array_each (event, &run->events)
        if (event->kind == kind && index-- == 0)
            return event;
    fail_msg("too few %s events", event_kind_id(kind));
    abort();
}

static void assert_same_number(int64_t expected, int64_t actual, const char *what, const char *field, size_t index)
{
    if (expected != actual)
        fail_msg("%s: %s [%zu] is %lld, not %lld", what, field, index, (long long)actual, (long long)expected);
}

#define SAME(field) assert_same_number((int64_t)expected->field, (int64_t)actual->field, what, #field, i)

static void assert_same_event(const struct event *expected, const struct event *actual, const char *what, size_t i)
{
    SAME(kind), SAME(flags), SAME(name), SAME(cause), SAME(end_ns), SAME(duration_ns), SAME(end_epoch_ms);
    SAME(gc_id.plus_one), SAME(heap_before_kb.plus_one), SAME(heap_after_kb.plus_one), SAME(heap_capacity_kb.plus_one);
}

void assert_same_timeline(const struct run *expected, const struct run *actual, const char *what)
{
    size_t i = 0;
    for (; i < expected->events.count && i < actual->events.count; i++) {
        const struct event *wanted = &expected->events.items[i], *got = &actual->events.items[i];
        assert_same_event(wanted, got, what, i);
        const unsigned char *a = (const void *)run_detail(expected, wanted), *b = (const void *)run_detail(actual, got);
        for (size_t byte = 0; byte < sizeof(struct detail); byte++)
            if (a[byte] != b[byte])
                fail_msg("%s: the detail of event %zu differs at byte %zu", what, i, byte);
    }
    SAME(events.count), SAME(safepoints.count);
    for (i = 0; i < expected->safepoints.count; i++)
        SAME(safepoints.items[i].end_ns), SAME(safepoints.items[i].total_us.plus_one), SAME(safepoints.items[i].for_gc);
    SAME(clock), SAME(first_ns), SAME(last_ns), SAME(from_launch), SAME(exited), SAME(jvm.collector), SAME(jvm.version);
    SAME(losses.cut_records), SAME(losses.unrecognized_lines), SAME(losses.gaps);
}

double sum_of_answers(const char *fixture, const char *prefix, const char *const *suffixes)
{
    struct span answers = file_contents(fixture_path(formatted("%.*s.answers", (int)strcspn(fixture, "."), fixture)));
    double sum = 0;
    for (; *suffixes != NULL; suffixes++) {
        const char *name = formatted("\n%s%s\t", prefix, *suffixes), *at = span_find(answers, name);
        sum += at != NULL ? strtod(at + strlen(name), NULL) : 0;
    }
    return sum;
}

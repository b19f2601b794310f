/* The logs of JDK 7 and 8, against what each JVM said about itself. */
#include "support/timelines.h"

static const char *const young_beans[] = { "Copy", "ParNew", "PS Scavenge", "G1 Young Generation", NULL };
static const char *const full_beans[] = { "MarkSweepCompact", "PS MarkSweep", "G1 Old Generation", NULL };
static const char *const cms_bean[] = { "ConcurrentMarkSweep", NULL };
static const char *const metaspace_pools[] = { "Metaspace",    "Perm Gen",    "PS Perm Gen",
                                               "CMS Perm Gen", "G1 Perm Gen", NULL };

static struct run *fixture_run(const char *name)
{
    return load_run(fixture_path(name), NULL);
}

static bool has(const char *name, const char *part)
{
    return strstr(name, part) != NULL;
}

static void expect_count(const char *name, const char *what, size_t found, double answer)
{
    if ((double)found != answer)
        fail_msg("%s: %zu %s, and the JVM counted %.0f", name, found, what, answer);
}

static void counts_are_the_jvms_own(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk[78]-*.log"); *name != NULL; name++) {
        const struct run *run = fixture_run(*name);
        size_t young = 0, full = count_of_kind(run, EVENT_FULL);
        array_each (event, &run->events)
            young += event_is_young_gc(event);
        /* Without details, Serial and CMS log nothing of a young GC that gave way to a full one. */
        if (has(*name, "serial-verbose") || has(*name, "cms-verbose"))
            assert_in_range(sum_of_answers(*name, "count:", young_beans), young, young + full);
        else
            expect_count(*name, "young GCs", young, sum_of_answers(*name, "count:", young_beans));
        if (has(*name, "-cms-"))
            assert_true((double)full <= sum_of_answers(*name, "count:", cms_bean));
        else
            expect_count(*name, "Full GCs", full, sum_of_answers(*name, "count:", full_beans));
        assert_int_equal(run->losses.unrecognized_lines, 0);
        assert_int_equal(run->losses.cut_records, 0);
    }
}

static void pause_times_are_the_jvms_own(void **state)
{
    (void)state; /* The beans time a slightly different stretch, and round down to 1 ms. */
    for (const char *const *name = fixture_names("jdk[78]-[ps]*-basic.log"); *name != NULL; name++) {
        const struct run *run = fixture_run(*name);
        double total_ms = 0;
        array_each (event, &run->events)
            total_ms += event_is_pause(event) ? event_duration_ms(event) : 0;
        double answer_ms =
            sum_of_answers(*name, "time_ms:", young_beans) + sum_of_answers(*name, "time_ms:", full_beans);
        assert_near(total_ms, answer_ms, 2 + answer_ms * 0.05);
    }
}

static void header_and_exit_summary_describe_the_jvm(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk[78]-*-basic.log"); *name != NULL; name++) {
        const struct run *run = fixture_run(*name);
        assert_int_equal(run->jvm.version, (*name)[3] - '0');
        assert_int_equal(run->jvm.has_permgen, run->jvm.version == 7);
        assert_contains(*name, collector_info(run->jvm.collector)->id);
        assert_true(run->from_launch && run->exited && run->flags_complete && run->first_ns == 0);
        assert_near(jvm_flags_value(&run->flags, "MaxHeapSize"), 64 * MB, 0);
        const struct event *summary = event_of_kind(run, EVENT_SAMPLE, 0);
        assert_true(summary->flags & EVENT_AT_EXIT);
        assert_near(amount_bytes(run_detail(run, summary)->metaspace.committed_after_kb),
                    sum_of_answers(*name, "committed_bytes:", metaspace_pools), 0);
    }
}

static void stdout_without_header_or_stamps_has_no_clock(void **state)
{
    (void)state;
    const struct run *run = fixture_run("jdk8-parallel-stdout.log");
    assert_int_equal(run->clock, RUN_CLOCK_NONE);
    assert_int_equal(run->jvm.collector, COLLECTOR_PARALLEL);
    assert_false(run->flags_complete);
}

static void every_stopped_time_of_a_pause_covers_it(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk[78]-*-everything.log"); *name != NULL; name++) {
        const struct run *run = fixture_run(*name);
        double paused_us = 0, stopped_us = 0;
        array_each (event, &run->events)
            paused_us += event_is_pause(event) ? (double)event->duration_ns / NS_PER_US : 0;
        array_each (safepoint, &run->safepoints)
            stopped_us += safepoint->for_gc ? amount_value(safepoint->total_us) : 0;
        assert_true(paused_us > 0 && stopped_us >= paused_us);
    }
}

static void heap_summaries_give_committed_metaspace_and_eden(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk8-[ps]*-startup-heap-at-gc.log"); *name != NULL; name++) {
        const struct run *run = fixture_run(*name);
        const struct event *full = event_of_kind(run, EVENT_FULL, 0);
        const struct detail *detail = run_detail(run, full);
        assert_int_equal(full->cause, CAUSE_METADATA_THRESHOLD);
        assert_near(amount_bytes(detail->metaspace.committed_before_kb), 21807104,
                    0.5 * MB); /* the default threshold */
        assert_true(amount_known(detail->class_space.committed_after_kb));
        assert_near(amount_value(detail->eden.before_kb) + amount_value(detail->survivor.before_kb),
                    amount_value(detail->young.before_kb), 1);
    }
}

static void rotated_files_are_one_run(void **state)
{
    (void)state;
    const struct run *run = fixture_run("jdk8-parallel-rotated");
    assert_int_equal(run->sources.count, 3);
    assert_int_equal(run->losses.gaps, 0);
    assert_true(run->exited);
    for (size_t i = 1; i < run->events.count; i++)
        assert_true(run->events.items[i].end_ns >= run->events.items[i - 1].end_ns);
}

static void a_last_file_with_only_its_header_is_no_run(void **state)
{
    (void)state;
    assert_int_equal(shell("mkdir renamed && cp \"$FIXTURES\"/jdk8-parallel-rotated/*.1 renamed/a.txt && "
                           "cp \"$FIXTURES\"/jdk8-parallel-rotated/*.current renamed/b.txt")
                         .status,
                     0);
    assert_true(load_run(scratch_path("renamed"), NULL)->exited);
    assert_int_equal(load_run(scratch_path("renamed/b.txt"), NULL)->events.count, 0);
}

static void joined_logs_are_separate_runs(void **state)
{
    (void)state;
    struct span first = file_contents(fixture_path("jdk8-serial-basic.log"));
    struct span second = file_contents(fixture_path("jdk7-g1-basic.log"));
    const char *joined = formatted("%.*s%.*s", SPAN_ARGS(first), SPAN_ARGS(second));
    run_list runs = load_runs(scratch_file("joined.log", span_of(joined)), 0);
    assert_int_equal(runs.count, 2);
    assert_int_equal(runs.items[0]->jvm.version, 8);
    assert_int_equal(runs.items[1]->jvm.collector, COLLECTOR_G1);
    assert_true(runs.items[0]->exited && runs.items[1]->from_launch);
    run_list_free(&runs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counts_are_the_jvms_own),
        cmocka_unit_test(pause_times_are_the_jvms_own),
        cmocka_unit_test(header_and_exit_summary_describe_the_jvm),
        cmocka_unit_test(stdout_without_header_or_stamps_has_no_clock),
        cmocka_unit_test(every_stopped_time_of_a_pause_covers_it),
        cmocka_unit_test(heap_summaries_give_committed_metaspace_and_eden),
        cmocka_unit_test(rotated_files_are_one_run),
        cmocka_unit_test(a_last_file_with_only_its_header_is_no_run),
        cmocka_unit_test(joined_logs_are_separate_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Lines of unified logs, and the events that they become. */
#include "support/support.h"
#include "timeline/ages.h"

static const struct run *read_log(const char *text)
{
    return load_run(scratch_file("gc.log", span_of(text)), NULL);
}

static const struct event *first_of(const struct run *run, enum event_kind kind)
{
    array_each (event, &run->events) {
        if (event->kind == kind)
            return event;
    }
    fail_msg("no %s event", event_kind_id(kind));
    return run->events.items;
}

#define YOUNG "GC(3) Pause Young (Normal) (G1 Evacuation Pause) 7M->6M(64M) 8.261ms\n"

static void any_set_of_decorators_gives_the_same_pause(void **state)
{
    (void)state;
    static const struct {
        const char *decorators;
        enum run_clock clock;
        double uptime_s;
    } cases[] = {
        { "", RUN_CLOCK_NONE, NAN },
        { "[1.500s][info][gc] ", RUN_CLOCK_UPTIME, 1.5 },
        { "[1,500s][info ][gc          ] ", RUN_CLOCK_UPTIME, 1.5 },
        { "[1500ms] ", RUN_CLOCK_UPTIME, 1.5 },
        { "[1798907124679ms][1500ms][4711] ", RUN_CLOCK_UPTIME, 1.5 },
        { "[2027-01-02T16:25:24.679+0000][12345][info] ", RUN_CLOCK_WALL, NAN },
        { "[1500000000ns][gc] ", RUN_CLOCK_RELATIVE, NAN },
        { "[vm] ", RUN_CLOCK_NONE, NAN },
        { "[1.500s][gc][77][78][info][gc] ", RUN_CLOCK_UPTIME, 1.5 },
        { "[info] building [1.500s][info][gc] ", RUN_CLOCK_UPTIME, 1.5 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct run *run = read_log(formatted("%s" YOUNG, cases[i].decorators));
        const struct event *pause = first_of(run, EVENT_YOUNG);
        assert_int_equal(pause->duration_ns, 8261000);
        assert_int_equal(pause->cause, CAUSE_G1_EVACUATION);
        assert_int_equal(run->clock, cases[i].clock);
        assert_true(isnan(cases[i].uptime_s) || run_uptime_s(run, pause->end_ns) == cases[i].uptime_s);
    }
}

static void a_new_cause_or_pause_is_data(void **state)
{
    (void)state;
    const struct run *run = read_log("[1.0s][info][gc] GC(0) Pause Full (Moon.phase()) (Extra) 9M->2M(64M) 1,500ms\n"
                                     "[2.0s][info][gc] GC(1) Pause Tidy Up 0.250ms\n"
                                     "[2.1s][info][gc] GC(1) Concurrent Daydream 5.000ms\n");
    assert_int_equal(run->events.count, 2);
    assert_string_equal(names_text(run->names, run->events.items[0].cause), "Moon.phase()");
    assert_int_equal(run->events.items[0].duration_ns, 1500000);
    assert_string_equal(names_text(run->names, first_of(run, EVENT_PHASE)->name), "Tidy Up");
    assert_int_equal(run->losses.unrecognized_lines, 0);
}

static void damaged_lines_are_counted_from_the_first(void **state)
{
    (void)state;
    const struct run *run =
        read_log("[1.0s][info][gc] " YOUNG "an application's line\n"
                 "[1.1s][info][gc,heap] GC(4) Eden regions: 1?\n"
                 "[1.2s][info][gc] GC(4) Pause Young (Normal) 7M->6M(64M) 99999999999999999999.0ms\n"
                 "[1.3s][info][gc] GC(5) Pause Young (Normal) 7M->6M(64M) 12.3");
    assert_int_equal(run->events.count, 1);
    assert_int_equal(run->losses.unrecognized_lines, 3);
    assert_int_equal(run->losses.unrecognized_pauses, 2);
    assert_int_equal(run->losses.first_unrecognized_line, 3);
}

static void an_absurd_size_is_unknown(void **state)
{
    (void)state;
    const struct event *pause =
        first_of(read_log("GC(0) Pause Full 18446744073709551617M->4194305M(64M) 1.000ms\n"), EVENT_FULL);
    assert_false(amount_known(pause->heap_before_kb));
    assert_false(amount_known(pause->heap_after_kb));
}

static void a_full_gc_inside_a_young_pause_stops_the_application_once(void **state)
{
    (void)state;
    const struct run *run =
        read_log("[0.319s][info][gc] GC(3) Pause Full (Allocation Failure) 37M->30M(46M) 18.621ms\n"
                 "[0.319s][info][gc] GC(2) Pause Young (Allocation Failure) 37M->30M(46M) 18.667ms\n");
    assert_int_equal(run->events.count, 1);
    assert_int_equal(first_of(run, EVENT_FULL)->duration_ns, 18667000);
    assert_true(event_is_young_gc(run->events.items));
}

static void statistics_and_parts_of_pauses_are_no_pauses(void **state)
{
    (void)state;
    const struct run *run =
        read_log("[0.1s][info][gc] Using The Z Garbage Collector\n"
                 "[0.2s][debug][gc,phases] GC(0) Pause Roots Setup (VM Thread) 0.001ms\n"
                 "[0.2s][info][gc,phases] GC(0) Y: Pause Mark Start (Major) 0.010ms\n"
                 "[0.3s][info][gc,stats]       Phase: Pause Mark End   0.000 / 0.000  0.011 / 0.020  ms\n"
                 "[0.3s][info][gc,stats]      Memory: Out Of Memory    0 / 0    ops/s\n"
                 "[0.3s][info][gc,stats] Pause Init Mark (G)    171 us\n"
                 "[0.4s][info][gc] Allocation Stall (worker (7)) 2.402ms\n");
    assert_int_equal(run->events.count, 2);
    assert_int_equal(first_of(run, EVENT_STALL)->duration_ns, 2402000);
    assert_int_equal(run->losses.unrecognized_lines, 0);
}

static void dropped_messages_add_up(void **state)
{
    (void)state;
    const struct run *run = read_log("[0.099s][warning][           ]     86 messages dropped due to async logging\n"
                                     "[0.100s][info   ][gc         ] " YOUNG
                                     "[0.199s][warning][           ]      4 messages dropped due to async logging\n");
    assert_int_equal(run->losses.dropped_messages, 90);
}

static void reserved_metaspace_is_not_taken_for_committed(void **state)
{
    (void)state;
    const struct run *run =
        read_log("[1.0s][info][gc,metaspace] GC(3) Metaspace: 3880K->3000K(1056768K)\n[1.0s][info][gc] " YOUNG);
    const struct metaspace_sizes *sizes = &run_detail(run, run->events.items)->metaspace;
    assert_near(amount_value(sizes->used_after_kb), 3000, 0);
    assert_false(amount_known(sizes->committed_before_kb) || amount_known(sizes->committed_after_kb));
}

static void the_region_size_of_a_log_without_its_start_is_inferred(void **state)
{
    (void)state;
    const struct run *run =
        read_log("GC(3) Eden regions: 14->0(12)\nGC(3) Survivor regions: 2->2(2)\nGC(3) Old regions: 9->10\n"
                 "GC(3) Humongous regions: 0->0\nGC(3) Pause Young (Normal) 97M->45M(512M) 8.261ms\n");
    assert_near(amount_bytes(run_detail(run, run->events.items)->young.before_kb), (14.0 + 2) * 4 * MB, 0);
}

static void the_start_up_block_and_a_pauses_lines_are_kept(void **state)
{
    (void)state;
    const struct run *run = load_run(fixture_path("jdk17-parallel-startup.log"), NULL);
    assert_int_equal(run->jvm.version, 17);
    assert_int_equal(run->jvm.compressed_oops, ANSWER_YES);
    assert_near(amount_bytes(run->jvm.class_space_reserved_kb), GB, 0);
    assert_true(run->from_launch && run->exited);
    const struct detail *detail = run_detail(run, first_of(run, EVENT_FULL));
    assert_near(amount_value(detail->metaspace.committed_before_kb), 21504, 0); /* the default MetaspaceSize */
    assert_true(amount_value(detail->class_space.committed_before_kb) < 21504);
    assert_true(amount_value(detail->young.capacity_after_kb) ==
                amount_value(detail->eden.capacity_after_kb) + amount_value(detail->survivor.capacity_after_kb));
    assert_true(amount_known(detail->collection.user_ms) && detail->collection.phase_name[0] != NAME_NONE);
}

static void each_concurrent_collectors_cycle_has_its_cause_at_both_ends(void **state)
{
    (void)state;
    static const char *const logs[] = { "jdk11-g1-startup.log",         "jdk25-g1-startup.log",
                                        "jdk17-zgc-startup.log",        "jdk25-zgc-gen-startup.log",
                                        "jdk17-shenandoah-startup.log", "jdk25-shenandoah-gen-startup.log" };
    for (size_t i = 0; i < COUNT_OF(logs); i++) {
        const struct run *run = load_run(fixture_path(logs[i]), NULL);
        const struct event *start = first_of(run, EVENT_CYCLE_START), *end = first_of(run, EVENT_CYCLE);
        assert_int_equal(start->cause, CAUSE_METADATA_THRESHOLD);
        assert_int_equal(end->cause, CAUSE_METADATA_THRESHOLD);
        assert_int_equal(start->gc_id.plus_one, end->gc_id.plus_one);
        assert_true(end->duration_ns > 0);
    }
}

static void no_line_of_a_real_log_is_lost(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("*.log*"); *name != NULL; name++) {
        const struct losses *losses = &load_run(fixture_path(*name), NULL)->losses;
        if (losses->unrecognized_lines + losses->cut_records + losses->missing_gcs > 0)
            fail_msg("%s has losses; see line %llu", *name, (unsigned long long)losses->first_unrecognized_line);
    }
}

static void each_loss_lies_at_its_own_time(void **state)
{
    (void)state;
    const struct run *run = read_log("[1.0s][info][gc] GC(0) Pause Young (Allocation Failure) 7M->6M(64M) 1.0ms\n"
                                     "[2.0s][info][gc] GC(1) Pause Young (Allocation Failure) 7M->6M(6\n"
                                     "[3.0s][info][gc] GC(2) Pause Young (Allocation Failure) 7M->6M(64M) 1.0ms\n"
                                     "[4.0s][warning][  ] 9 messages dropped due to async logging\n"
                                     "[5.0s][info][gc] GC(3) Pause Young (Allocation Failure) 7M->6M(64M) 1.0ms\n"
                                     "[6.0s][info][gc] GC(9) Pause Young (Allocation Failure) 7M->6M(64M) 1.0ms\n"
                                     "[7.0s][info][gc] GC(7) Pause Remark 7M->6M(64M) 1.0ms\n"
                                     "[8.0s][info][gc,start] GC(10) Pause Full (System.gc())\n");
    static const struct loss expected[] = { { 1, 3, 1, LOSS_IDS },
                                            { 2, 2, 1, LOSS_PAUSE },
                                            { 3, 4, 9, LOSS_DROPPED },
                                            { 5, 6, 4, LOSS_IDS },
                                            { 7, 7, 1, LOSS_UNFINISHED } };
    assert_int_equal(run->losses.list.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const struct loss *loss = &run->losses.list.items[i];
        assert_int_equal(loss->kind, expected[i].kind);
        assert_int_equal(loss->count, expected[i].count);
        assert_int_equal(loss->from_ns, expected[i].from_ns * NS_PER_S);
        assert_int_equal(loss->to_ns, expected[i].to_ns * NS_PER_S);
    }
}

static void the_overhead_limits_line_is_the_jvm_giving_up(void **state)
{
    (void)state;
    const struct run *run =
        read_log("[9.1s][info][gc] " YOUNG "[9.2s][info][gc] GC Overhead Limit exceeded too often (5).\n");
    assert_int_equal(first_of(run, EVENT_MARKER)->name, MARKER_OOM_OVERHEAD);
}

static void an_age_table_belongs_to_the_collection_that_it_follows(void **state)
{
    (void)state;
    const struct run *run =
        read_log("[1.0s][trace][gc,age] GC(3) Age table with threshold 15 (max threshold 15)\n"
                 "[1.0s][trace][gc,age] GC(3) - age   1:    1048576 bytes,    1048576 total\n"
                 "[1.0s][trace][gc,age] GC(3) - age  15:       2048 bytes,    1050624 total\n"
                 "[1.0s][info ][gc    ] " YOUNG
                 "[2.0s][info ][gc    ] GC(4) Pause Young (Normal) (G1 Evacuation Pause) 7M->6M(64M) 1.0ms\n");
    const uint32_t expected_kb[OLDEST_AGE] = { [0] = 1024, [14] = 2 };
    assert_memory_equal(run_ages(run, &run->events.items[0])->kb, expected_kb, sizeof expected_kb);
    assert_null(run_ages(run, &run->events.items[1]));

    /* JDK 8's G1 prints the first collection's 1013864 bytes at the start of the second. */
    run = load_run(fixture_path("jdk8-g1-everything.log"), NULL);
    assert_int_equal(run_ages(run, first_of(run, EVENT_YOUNG))->kb[0], 1013864 / 1024);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_set_of_decorators_gives_the_same_pause),
        cmocka_unit_test(a_new_cause_or_pause_is_data),
        cmocka_unit_test(damaged_lines_are_counted_from_the_first),
        cmocka_unit_test(an_absurd_size_is_unknown),
        cmocka_unit_test(a_full_gc_inside_a_young_pause_stops_the_application_once),
        cmocka_unit_test(statistics_and_parts_of_pauses_are_no_pauses),
        cmocka_unit_test(dropped_messages_add_up),
        cmocka_unit_test(reserved_metaspace_is_not_taken_for_committed),
        cmocka_unit_test(the_region_size_of_a_log_without_its_start_is_inferred),
        cmocka_unit_test(the_start_up_block_and_a_pauses_lines_are_kept),
        cmocka_unit_test(each_concurrent_collectors_cycle_has_its_cause_at_both_ends),
        cmocka_unit_test(each_loss_lies_at_its_own_time),
        cmocka_unit_test(the_overhead_limits_line_is_the_jvm_giving_up),
        cmocka_unit_test(an_age_table_belongs_to_the_collection_that_it_follows),
        cmocka_unit_test(no_line_of_a_real_log_is_lost),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

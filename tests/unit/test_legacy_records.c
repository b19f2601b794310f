/* The forms that a JDK 7 or 8 record takes, written out with round figures. */
#include "support/timelines.h"

#define TIMES " [Times: user=0.04 sys=0.01, real=0.03 secs] \n"
#define YOUNG(stamp) \
    stamp ": [GC (Allocation Failure) [PSYoungGen: 900K->100K(1000K)] 2900K->2150K(9000K), 0.0100000 secs]" TIMES

static const struct event *only_pause(const struct run *run, enum event_kind kind, double duration_ms)
{
    size_t pauses = 0;
    array_each (event, &run->events)
        pauses += event_is_pause(event);
    assert_int_equal(pauses, 1);
    assert_int_equal(run->losses.unrecognized_lines, 0);
    const struct event *pause = event_of_kind(run, kind, 0);
    assert_near(event_duration_ms(pause), duration_ms, 1e-9);
    return pause;
}

static void a_record_is_stamped_at_its_start(void **state)
{
    (void)state;
    const struct run *run = run_of_text(YOUNG("2027-01-02T10:00:00.000+0100: 100,500: #7"));
    const struct event *pause = only_pause(run, EVENT_YOUNG, 10);
    const struct detail *detail = run_detail(run, pause);
    assert_int_equal(pause->end_ns, 100510 * NS_PER_MS);
    assert_int_equal(pause->end_epoch_ms, date_epoch_ms(2027, 1, 2, 9, 0, 0) + 10);
    assert_amount(pause->gc_id, 7);
    assert_amount(detail->old.before_kb, 2000);
    assert_amount(detail->old.after_kb, 2050);
    assert_amount(detail->old.capacity_after_kb, 8000);
    assert_amount(detail->collection.user_ms, 40);
    assert_false(run->from_launch);
}

static void a_concurrent_record_is_lifted_out_of_a_pause(void **state)
{
    (void)state;
    const struct run *run = run_of_text(
        "5.000: [GC (Allocation Failure) 5.000: [ParNew (promotion failed): 900K->950K(1000K), 0.0100000 secs]5.010: "
        "[CMS5.020: [CMS-concurrent-mark: 0.500/0.700 secs] [Times: user=9.00 sys=0.00, real=0.70 secs] \n"
        " (concurrent mode failure): 7500K->3000K(8000K), 0.0300000 secs] 7900K->3000K(9000K), "
        "[Metaspace: 500K->500K(1056768K)] icms_dc=20 , 0.0410000 secs]" TIMES);
    const struct event *pause = only_pause(run, EVENT_FULL, 41);
    const struct detail *detail = run_detail(run, pause);
    assert_int_equal(pause->flags, EVENT_BEGAN_YOUNG | EVENT_PROMOTION_FAILED | EVENT_CONCURRENT_MODE_FAILURE);
    assert_amount(detail->collection.user_ms, 40);
    assert_amount(detail->old.before_kb, 7000);
    assert_amount(detail->young.after_kb, 0);
    assert_amount(detail->metaspace.used_before_kb, 500);
    assert_false(amount_known(detail->metaspace.used_after_kb));
    assert_false(amount_known(detail->metaspace.committed_after_kb));
}

static void a_young_gc_inside_a_remark_is_part_of_it(void **state)
{
    (void)state;
    const struct run *run = run_of_text(
        "5.000: [GC[YG occupancy: 800 K (1000 K)]5.000: [GC5.000: [ParNew: 800K->100K(1000K), 0.0100000 secs] "
        "4800K->4200K(9000K), 0.0110000 secs] [Times: user=9.00 sys=0.00, real=0.01 secs] \n"
        "5.011: [Rescan (parallel) , 0.0050000 secs]5.016: [weak refs processing, 0.0020000 secs] "
        "[1 CMS-remark: 4100K(8000K)] 4200K(9000K), 0.0190000 secs]" TIMES);
    const struct event *pause = only_pause(run, EVENT_REMARK, 19);
    assert_true(event_is_young_gc(pause));
    assert_amount(pause->heap_before_kb, 4800);
    assert_amount(run_detail(run, pause)->old.before_kb, 4000);
    assert_amount(run_detail(run, pause)->collection.reference_us, 2000);
    assert_amount(run_detail(run, pause)->collection.user_ms, 40);
}

static void jdk7_has_permgen_and_its_own_word_for_system_gc(void **state)
{
    (void)state;
    const struct run *run = run_of_text("5.000: [Full GC (System) 5.000: [Tenured[Unloading class a.B]\n"
                                        "[Unloading class a.C]\n"
                                        ": 4000K->3000K(8000K), 0.0200000 secs] 4500K->3000K(9000K), "
                                        "[Perm : 700K->600K(2048K)], 0.0210000 secs]" TIMES);
    const struct event *pause = only_pause(run, EVENT_FULL, 21);
    assert_int_equal(pause->cause, CAUSE_SYSTEM_GC);
    assert_true(run->jvm.has_permgen && run->jvm.max_version == 7 && run->jvm.collector == COLLECTOR_SERIAL);
    assert_amount(run_detail(run, pause)->metaspace.used_after_kb, 600);
    assert_amount(run_detail(run, pause)->metaspace.committed_after_kb, 2048);
}

static void two_dashes_mark_a_failure(void **state)
{
    (void)state;
    const char *parallel = "[GC-- [PSYoungGen: 900K->900K(1000K)] 8000K->8900K(9000K), 0.0100000 secs]\n";
    const char *g1 = "[GC pause (mixed)-- 63M->63M(64M), 0.0100000 secs]\n";
    assert_int_equal(only_pause(run_of_text(parallel), EVENT_YOUNG, 10)->flags, EVENT_PROMOTION_FAILED);
    assert_int_equal(only_pause(run_of_text(g1), EVENT_MIXED, 10)->flags, EVENT_EVACUATION_FAILED | EVENT_HEAP_IN_MB);
}

static void g1_gives_its_figures_after_the_record(void **state)
{
    (void)state;
    const struct run *run =
        run_of_text("5.000: [GC pause (Metadata GC Threshold) (young) (initial-mark)\n"
                    "Desired survivor size 524288 bytes, new threshold 3 (max 15)\n"
                    "- age   1:     100000 bytes,     100000 total\n"
                    " (to-space exhausted), 0.0200000 secs]\n"
                    "   [Parallel Time: 15.0 ms, GC Workers: 4]\n"
                    "      [GC Worker Start (ms): Min: 5000.0, Avg: 5000.0, Max: 5000.0, Diff: 0.0]\n"
                    "5.020: [GC concurrent-root-region-scan-start]\n"
                    "   [Other: 5.0 ms]\n"
                    "      [Ref Proc: 3.0 ms]\n"
                    "      [Ref Enq: 0.5 ms]\n"
                    "   [Eden: 7168.0K(7168.0K)->0.0B(3072.0K) Survivors: 1024.0K->2048.0K Heap: "
                    "1.5G(2.0G)->1024.5M(2.0G)]\n" TIMES);
    const struct event *pause = only_pause(run, EVENT_YOUNG, 20);
    const struct detail *detail = run_detail(run, pause);
    assert_int_equal(pause->flags, EVENT_STARTS_CYCLE | EVENT_EVACUATION_FAILED);
    assert_amount(pause->heap_after_kb, 1024.5 * 1024);
    assert_amount(detail->eden.capacity_after_kb, 3072);
    assert_amount(detail->old.before_kb, 1536 * 1024 - 8192);
    assert_amount(detail->collection.reference_us, 3500);
    assert_amount(detail->collection.real_ms, 30);
    assert_int_equal(detail->collection.tenuring_plus_one, 4);
    assert_int_equal(detail->collection.workers, 4);
    assert_int_equal(detail->collection.phase_us[0] + detail->collection.phase_us[1], 20000);
    assert_int_equal(event_of_kind(run, EVENT_CYCLE_START, 0)->cause, CAUSE_METADATA_THRESHOLD);
}

static void shenandoah_counts_milliseconds_and_cycles(void **state)
{
    (void)state;
    const struct run *run = run_of_text("4.000: [Concurrent reset, 0.100 ms]\n"
                                        "   12 of  1000 ms (  1.2%): <total>\n"
                                        "Trigger: Metadata GC Threshold\n"
                                        "5.000: [Pause Init Mark (unload classes), start]\n"
                                        "5.002: [Pause Init Mark (unload classes), 2.000 ms]\n"
                                        "5.100: [Concurrent cleanup, start]\n"
                                        "5.100: [Concurrent cleanup 50M->40M(64M), 0.100 ms]\n"
                                        "5.200: [Pause Final Update Refs, start]\n"
                                        "5.201: [Pause Final Update Refs, 1.000 ms]\n"
                                        "5.300: [Concurrent cleanup, start]\n"
                                        "5.300: [Concurrent cleanup 45M->20M(64M), 0.100 ms]\n"
                                        "Pause Init Mark (G)                2100 us\n"
                                        ", [Metaspace: 700K->600K(1056768K)]\n"
                                        "Trigger: Handle Allocation Failure\n"
                                        "6.000: [Pause Full 60M->30M(64M), 50.000 ms]\n");
    assert_int_equal(run->jvm.collector, COLLECTOR_SHENANDOAH);
    assert_int_equal(count_of_kind(run, EVENT_PHASE), 2);
    assert_int_equal(event_of_kind(run, EVENT_PHASE, 0)->name, PAUSE_INIT_MARK);
    assert_int_equal(event_of_kind(run, EVENT_PHASE, 0)->end_ns, 5002 * NS_PER_MS);
    assert_int_equal(count_of_kind(run, EVENT_CYCLE), 1);
    assert_int_equal(event_of_kind(run, EVENT_CYCLE, 0)->cause, CAUSE_METADATA_THRESHOLD);
    assert_amount(event_of_kind(run, EVENT_CYCLE, 0)->heap_after_kb, 20 * 1024);
    assert_amount(run_detail(run, event_of_kind(run, EVENT_SAMPLE, 1))->metaspace.used_after_kb, 600);
    assert_int_equal(event_of_kind(run, EVENT_FULL, 0)->end_ns, 6050 * NS_PER_MS);
    assert_int_equal(event_of_kind(run, EVENT_FULL, 0)->cause, CAUSE_ALLOCATION_FAILURE);
}

static void a_record_that_never_closes_is_dropped(void **state)
{
    (void)state;
    const struct run *run = run_of_text("4.000: [Full GC (Ergonomics) [PSYoungGen: 900K->0K(1000K)] [ParOld\n" YOUNG(
        "5.000") "6.000: [GC (Allocation Failure) [PSYoungGen: 900K->100K(1000K)] 2900K->2150K(9000K), 0.01");
    only_pause(run, EVENT_YOUNG, 10);
    assert_int_equal(run->losses.cut_records, 2);
}

static void application_text_is_no_record(void **state)
{
    (void)state;
    const struct run *run = run_of_text("WARN a Full GC took 2.0000000 secs\n"
                                        "12:00:01.520: [GC] requested\n"
                                        "[GC-thread-1] started\n"
                                        "[Full GC detected by the watchdog]\n"
                                        "saw [Full GC (Ergonomics)] in the log, 0.5 secs]\n"
                                        "[CMS] page saved (young)\n"
                                        "[main] INFO step " YOUNG("5.000"));
    assert_int_equal(only_pause(run, EVENT_YOUNG, 10)->end_ns, 5010 * NS_PER_MS);
    assert_int_equal(run->losses.cut_records, 0);
    assert_int_equal(run->jvm.collector, COLLECTOR_PARALLEL);
}

static void an_applications_digits_do_not_join_a_stamp(void **state)
{
    (void)state;
    const struct run *run =
        run_of_text(YOUNG("8.000") "step 75" YOUNG("9.000") "step 7" YOUNG("11.000") YOUNG("12.000"));
    assert_int_equal(event_start_ns(event_of_kind(run, EVENT_YOUNG, 1)), 9 * NS_PER_S);
    assert_int_equal(event_start_ns(event_of_kind(run, EVENT_YOUNG, 2)), 11 * NS_PER_S);
    run = run_of_text("INFO | jvm 1 | " YOUNG("2.000") "INFO | jvm 1 | " YOUNG("13.000"));
    assert_int_equal(event_start_ns(event_of_kind(run, EVENT_YOUNG, 1)), 13 * NS_PER_S);
}

static void a_thread_dumps_summary_is_no_exit(void **state)
{
    (void)state;
    const struct run *run =
        run_of_text(YOUNG("5.000") "Heap\n PSYoungGen      total 1000K, used 500K [0x0, 0x1, 0x2)\n" YOUNG("6.000"));
    assert_false(run->exited);
    assert_int_equal(event_of_kind(run, EVENT_SAMPLE, 0)->flags, 0);
}

static void a_warning_on_stdout_shows_that_large_pages_failed(void **state)
{
    (void)state;
    const char *log =
        "OpenJDK 64-Bit Server VM warning: Failed to reserve shared memory. (error = 12)\n" YOUNG("5.000");
    assert_true(run_of_text(log)->jvm.large_pages_failed);
}

static void statistics_inside_and_between_records_change_nothing(void **state)
{
    (void)state;
    const struct run *run = run_of_text("5.000: [GC (Allocation Failure) Before GC:\n"
                                        "Tree      Height: 1\n"
                                        "5.000: [ParNew[3]: 16\n"
                                        "[4]: 16\n"
                                        ": 900K->100K(1000K), 0.0090000 secs] 2900K->2150K(9000K)After GC:\n"
                                        "Tree      Height: 1\n"
                                        ", 0.0100000 secs]" TIMES "5.010: [Class Histogram (after full gc): \n"
                                        "   1:           100          16000  [B\n"
                                        ", 0.0020000 secs]\n"
                                        "5.100: [CMS-concurrent-sweep: 0.002/0.002 secs]Heap\n"
                                        " par new generation   total 1000K, used 500K [0x0, 0x1, 0x2)\n");
    only_pause(run, EVENT_YOUNG, 10);
    assert_true(run->exited);
}

static void a_full_gc_inside_a_young_one_has_the_next_id(void **state)
{
    (void)state;
    const struct run *run = run_of_text(
        "4.000: #3: [GC (Allocation Failure)  2900K->2150K(9000K), 0.0100000 secs]\n"
        "5.000: #4: [GC (Allocation Failure) 5.000: #4: [DefNew: 900K->900K(1000K), 0.0000100 secs]5.000: #5: "
        "[Tenured: 7500K->3000K(8000K), 0.0200000 secs] 8400K->3000K(9000K), 0.0210000 secs]\n"
        "6.000: #6: [GC (Allocation Failure)  3900K->3150K(9000K), 0.0100000 secs]\n");
    assert_amount(event_of_kind(run, EVENT_FULL, 0)->gc_id, 5);
    assert_int_equal(run->losses.missing_gcs, 0);
}

static void damage_is_counted_and_not_believed(void **state)
{
    (void)state;
    const struct run *run =
        run_of_text(YOUNG("5.000") "6.000: [GC 900K->100K(1000K), 18446744073709551617.0000000 secs]\n"
                                   "7.000: [GC [[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]], 0.0100000 secs]\n");
    assert_int_equal(count_of_kind(run, EVENT_YOUNG), 1);
    assert_true(run->losses.unrecognized_pauses >= 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_record_is_stamped_at_its_start),
        cmocka_unit_test(a_concurrent_record_is_lifted_out_of_a_pause),
        cmocka_unit_test(a_young_gc_inside_a_remark_is_part_of_it),
        cmocka_unit_test(jdk7_has_permgen_and_its_own_word_for_system_gc),
        cmocka_unit_test(two_dashes_mark_a_failure),
        cmocka_unit_test(g1_gives_its_figures_after_the_record),
        cmocka_unit_test(shenandoah_counts_milliseconds_and_cycles),
        cmocka_unit_test(a_record_that_never_closes_is_dropped),
        cmocka_unit_test(application_text_is_no_record),
        cmocka_unit_test(an_applications_digits_do_not_join_a_stamp),
        cmocka_unit_test(a_thread_dumps_summary_is_no_exit),
        cmocka_unit_test(a_warning_on_stdout_shows_that_large_pages_failed),
        cmocka_unit_test(statistics_inside_and_between_records_change_nothing),
        cmocka_unit_test(a_full_gc_inside_a_young_one_has_the_next_id),
        cmocka_unit_test(damage_is_counted_and_not_believed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "base/unknown.h"
#include "report/words/model.h"
#include "support/support.h"

static const struct replay *replay_of(const char *path)
{
    return &analyze_file(path, NULL)->replay;
}

static const char *explanation(const struct replay *replay, const struct full_gc *row)
{
    struct text words = { 0 };
    full_gc_explain(replay, row, &words);
    const char *kept = formatted("%s", text_string(&words));
    text_free(&words);
    return kept;
}

static void each_fixture_has_the_reason_it_was_built_for(void **state)
{
    (void)state;
    static const struct {
        const char *pattern;
        enum gc_reason reason;
        bool of_all;
    } cases[] = {
        { "*-old-fills.log", REASON_PROMOTION_FORECAST, true },
        { "*-heap-grows.log", REASON_HEAP_GROWTH, true },
        { "*-large-arrays.log", REASON_LARGE_ALLOCATION, true },
        { "*-evacuation-failure.log", REASON_EVACUATION_FAILURE, true },
        { "*-system-gc.log", REASON_EXPLICIT, true },
        { "*-serial-permgen.log", REASON_PERMGEN_FULL, true },
        { "*-parallel-startup.log", REASON_METASPACE_THRESHOLD, true },
        { "*-serial-startup.log", REASON_METASPACE_THRESHOLD, true },
        { "jdk17-parallel-sampled.jstat", REASON_METASPACE_THRESHOLD, true },
        { "*-shenandoah-degenerated.log", REASON_DEGENERATED_FAILED, true },
        { "*-promotion-failure.log", REASON_PROMOTION_FAILURE, false },
        { "*-concurrent-mode-failure.log", REASON_CONCURRENT_MODE_FAILURE, false },
        { "*-serial-heap-leak.log", REASON_HEAP_FULL, false },
        { "jdk17-*-metaspace-cap.log", REASON_METASPACE_CAP, false },
        { "jdk17-*-class-space-full.log", REASON_CLASS_SPACE, false },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (const char *const *name = fixture_names(cases[i].pattern); *name != NULL; name++) {
            const struct full_gc_replay *rows = &replay_of(fixture_path(*name))->full_gcs;
            size_t count = rows->count_by_reason[cases[i].reason];
            if (count == 0 || (cases[i].of_all && count != rows->full.count) ||
                rows->count_by_reason[REASON_UNEXPLAINED] + rows->disagreement_count > 0)
                fail_msg("%s: %zu of %zu are %s", *name, count, rows->full.count, reason_info(cases[i].reason)->id);
        }
    }
}

static void explanations_give_the_logs_numbers(void **state)
{
    (void)state;
    /* Old was at 34405K of 44032K. */
    const struct replay *replay = replay_of(fixture_path("jdk21-parallel-old-fills.log"));
    assert_contains(explanation(replay, &replay->full_gcs.full.items[0]), "old had 9.4M free");
    /* Tenured: 5245K(5504K)->7423K(12376K) */
    replay = replay_of(fixture_path("jdk17-serial-heap-grows.log"));
    assert_contains(explanation(replay, &replay->full_gcs.full.items[0]), "old grew to 7.2M / 0.6 = 12.1M");
}

static void a_full_gc_without_cause_or_shortage_is_not_blamed_on_the_heap(void **state)
{
    (void)state; /* JDK 7 does not name the one System.gc() of these runs. */
    size_t requested = 0;
    for (const char *const *name = fixture_names("jdk7-*-basic.log"); *name != NULL; name++) {
        const struct full_gc_replay *rows = &replay_of(fixture_path(*name))->full_gcs;
        assert_int_equal(rows->count_by_reason[REASON_UNEXPLAINED] + rows->count_by_reason[REASON_REQUESTED], 1);
        assert_int_equal(rows->disagreement_count, 0);
        requested += rows->count_by_reason[REASON_REQUESTED];
    }
    assert_true(requested > 0);
}

static void fgc_proves_nothing_where_it_counts_other_pauses(void **state)
{
    (void)state;
    assert_int_equal(replay_of(fixture_path("jdk21-shenandoah-sampled.jstat"))->full_gcs.full.count, 0);
    assert_int_equal(replay_of(fixture_path("jdk8-cms-sampled.jstat"))->full_gcs.full.count, 0);
}

static void stalls_and_degenerated_gcs_have_lists_of_their_own(void **state)
{
    (void)state;
    const struct replay *zgc = replay_of(fixture_path("jdk21-zgc-stalls.log"));
    assert_int_equal(zgc->full_gcs.full.count, 0);
    assert_int_equal(zgc->full_gcs.stalls.count, 4);
    assert_contains(explanation(zgc, array_last(&zgc->full_gcs.stalls)), "of 64.0M to allocate from");

    const struct replay *shenandoah = replay_of(fixture_path("jdk21-shenandoah-degenerated.log"));
    assert_contains(explanation(shenandoah, &shenandoah->full_gcs.degenerated.items[2]), "No cycle was running");
}

static const struct replay *replay_of_text(const char *log)
{
    return replay_of(scratch_file("made.log", span_of(log)));
}

static void a_humongous_request_is_told_from_a_full_heap(void **state)
{
    (void)state;
    const struct replay *replay =
        replay_of_text("[0.010s][info][gc] Using G1\n"
                       "[1.002s][info][gc] GC(0) Pause Young (Normal) (G1 Humongous Allocation) 27M->26M(64M) 1.000ms\n"
                       "[1.008s][info][gc] GC(1) Pause Full (G1 Compaction Pause) 26M->26M(64M) 5.000ms\n"
                       "[1.014s][info][gc] GC(2) Pause Full (G1 Compaction Pause) 26M->26M(64M) 5.000ms\n"
                       "[9.002s][info][gc] GC(3) Pause Young (Normal) (G1 Evacuation Pause) 63M->63M(64M) 1.000ms\n"
                       "[9.008s][info][gc] GC(4) Pause Full (G1 Compaction Pause) 63M->62M(64M) 5.000ms\n");
    assert_int_equal(replay->full_gcs.count_by_reason[REASON_HUMONGOUS_ALLOCATION], 2);
    assert_int_equal(replay->full_gcs.count_by_reason[REASON_HEAP_FULL], 1);
}

static void an_expansion_is_told_from_a_skipped_young_gc(void **state)
{
    (void)state; /* By this JVM's trace, GC(1) made old expand though eden had room, and GC(4) was judged unsafe. */
    const struct replay *replay = replay_of_text(
        "[0.004s][info][gc] Using Serial\n"
        "[1.000s][info][gc,heap] GC(0) DefNew: 18402K(21632K)->1255K(21632K) Eden: 18402K(19264K)->0K(19264K) "
        "From: 0K(2368K)->1255K(2368K)\n"
        "[1.000s][info][gc,heap] GC(0) Tenured: 28716K(47864K)->38716K(47864K)\n"
        "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 46M->39M(67M) 2.808ms\n"
        "[1.100s][info][gc] GC(1) Pause Young (Allocation Failure) 54M->49M(72M) 12.282ms\n"
        "[1.134s][info][gc,heap] GC(2) DefNew: 17340K(21632K)->0K(22976K) Eden: 16084K(19264K)->0K(20480K) "
        "From: 1255K(2368K)->0K(2496K)\n"
        "[1.134s][info][gc,heap] GC(2) Tenured: 38716K(47864K)->30513K(50860K)\n"
        "[1.134s][info][gc] GC(2) Pause Full (Allocation Failure) 49M->29M(72M) 33.501ms\n"
        "[1.200s][info][gc,heap] GC(3) DefNew: 17059K(23424K)->1775K(23424K) Eden: 16179K(20864K)->0K(20864K) "
        "From: 879K(2560K)->1775K(2560K)\n"
        "[1.200s][info][gc,heap] GC(3) Tenured: 41156K(51928K)->51156K(51928K)\n"
        "[1.200s][info][gc] GC(3) Pause Young (Allocation Failure) 56M->51M(73M) 11.093ms\n"
        "[1.300s][info][gc] GC(4) Pause Young (Allocation Failure) 72M->72M(73M) 0.048ms\n"
        "[1.373s][info][gc,heap] GC(5) DefNew: 22639K(23424K)->0K(29504K) Eden: 20864K(20864K)->0K(26240K) "
        "From: 1775K(2560K)->0K(3264K)\n"
        "[1.373s][info][gc,heap] GC(5) Tenured: 51156K(51928K)->40376K(65536K)\n"
        "[1.373s][info][gc] GC(5) Pause Full (Allocation Failure) 72M->39M(92M) 72.781ms\n");
    assert_int_equal(replay->full_gcs.full.items[0].reason, REASON_HEAP_GROWTH);
    assert_int_equal(replay->full_gcs.full.items[1].reason, REASON_PROMOTION_FORECAST);
}

static void a_crowded_heap_alone_proves_nothing_without_a_cause(void **state)
{
    (void)state;
    const struct replay *replay = replay_of_text("1.000: [GC pause (young) 470M->450M(512M), 0.0100000 secs]\n"
                                                 "2.000: [Full GC 465M->455M(512M), 1.0000000 secs]\n");
    assert_int_equal(replay->full_gcs.count_by_reason[REASON_UNEXPLAINED], 1);
}

static void a_forecast_that_the_replay_misses_is_reported(void **state)
{
    (void)state; /* The only promotion was 8K, and old has 43M free. */
    const struct replay *replay =
        replay_of_text("[0.004s][info][gc] Using Parallel\n"
                       "[0.149s][info][gc,heap] GC(0) PSYoungGen: 16384K->552K(18944K)\n"
                       "[0.149s][info][gc,heap] GC(0) ParOldGen: 0K->8K(44032K)\n"
                       "[0.149s][info][gc] GC(0) Pause Young (Allocation Failure) 16M->0M(61M) 5.000ms\n"
                       "[0.549s][info][gc,heap] GC(1) PSYoungGen: 16936K->0K(18944K)\n"
                       "[0.549s][info][gc,heap] GC(1) ParOldGen: 8K->500K(44032K)\n"
                       "[0.549s][info][gc] GC(1) Pause Full (Ergonomics) 16M->0M(61M) 5.000ms\n");
    assert_int_equal(replay->full_gcs.disagreement_count, 1);
    assert_contains(explanation(replay, &replay->full_gcs.full.items[0]), "The replay disagrees: its forecast is 8K");
}

static void a_retry_that_frees_much_is_not_blamed_on_live_objects(void **state)
{
    (void)state;
    static const char log[] = "[0.276s] GC(19) DefNew: 9791K->9791K(9792K)\n"
                              "[0.276s] GC(19) Tenured: 21887K->21887K(21888K)\n"
                              "[0.276s] GC(19) Pause Full (Allocation Failure) 30M->30M(30M) 6.211ms\n"
                              "[0.283s] GC(20) DefNew: 9791K->0K(9792K)\n"
                              "[0.283s] GC(20) Tenured: 21888K->14295K(21888K)\n"
                              "[0.283s] GC(20) Pause Full (Allocation Failure) 30M->13M(30M) 6.796ms\n";
    const struct full_gc *rows = replay_of(scratch_file("retry.log", span_of(log)))->full_gcs.full.items;
    assert_int_equal(rows[0].reason, REASON_HEAP_FULL);
    assert_int_equal(rows[1].reason, REASON_OLD_FULL);
}

static enum gc_reason last_reason(const char *log)
{
    const struct full_gc_replay *rows = &replay_of_text(log)->full_gcs;
    const full_gc_list *list = rows->stalls.count > 0 ? &rows->stalls : &rows->full;
    assert_true(list->count > 0);
    return array_last(list)->reason;
}

static enum gc_reason reason_after_humongous_pause(const char *at)
{
    return last_reason(
        formatted("[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Humongous Allocation) 27M->26M(64M) 1.000ms\n"
                  "[%ss][info][gc] GC(1) Pause Full (G1 Compaction Pause) 27M->26M(64M) 5.000ms\n",
                  at));
}

static void pauses_are_one_stop_only_if_the_application_had_no_time_to_run(void **state)
{
    (void)state; /* Sizes in whole M may differ by one with nothing allocated. */
    assert_int_equal(reason_after_humongous_pause("1.015"), REASON_HUMONGOUS_ALLOCATION);
    assert_int_not_equal(reason_after_humongous_pause("1.060"), REASON_HUMONGOUS_ALLOCATION);
}

static enum gc_reason reason_of_stall(int live_mb)
{
    return last_reason(formatted("[0.004s][info][gc] Using The Z Garbage Collector\n"
                                 "[0.004s][info][gc,init] Max Capacity: 100M\n"
                                 "[1.000s][info][gc,start] GC(0) Garbage Collection (Allocation Rate)\n"
                                 "[1.100s][info][gc,heap] GC(0)      Live:         -                %dM (%d%%)         "
                                 " %dM (%d%%)          %dM (%d%%)             -                  -\n"
                                 "[1.100s][info][gc] GC(0) Garbage Collection (Allocation Rate) 98M(98%%)->96M(96%%)\n"
                                 "[1.300s][info][gc] Allocation Stall (main) 16.252ms\n",
                                 live_mb, live_mb, live_mb, live_mb, live_mb, live_mb));
}

static void a_stall_is_blamed_on_live_objects_only_if_they_fill_the_heap(void **state)
{
    (void)state;
    assert_int_equal(reason_of_stall(94), REASON_HEAP_FULL);
    assert_int_equal(reason_of_stall(60), REASON_ALLOCATION_OUTRAN_GC);
}

static enum gc_reason reason_in_plain_log(int young_after_mb, int full_after_mb, int capacity_after_mb)
{
    return last_reason(formatted("[0.004s][info][gc] Using Serial\n"
                                 "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 60M->50M(100M) 3.000ms\n"
                                 "[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 80M->%dM(100M) 3.000ms\n"
                                 "[2.020s][info][gc] GC(2) Pause Full (Allocation Failure) %dM->%dM(%dM) 20.000ms\n",
                                 young_after_mb, young_after_mb, full_after_mb, capacity_after_mb));
}

static void a_plain_log_shows_a_failed_promotion_and_growth(void **state)
{
    (void)state;
    assert_int_equal(reason_in_plain_log(88, 40, 100), REASON_PROMOTION_FAILURE);
    assert_int_not_equal(reason_in_plain_log(82, 40, 100), REASON_PROMOTION_FAILURE);
    assert_int_equal(reason_in_plain_log(70, 68, 160), REASON_HEAP_GROWTH);
    assert_int_equal(last_reason("[0.004s][info][gc] Using Serial\n" /* which grows in young GCs, as on JDK 25 */
                                 "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 51M->49M(53M) 1.000ms\n"
                                 "[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 56M->54M(58M) 1.000ms\n"
                                 "[3.000s][info][gc] GC(2) Pause Young (Allocation Failure) 62M->59M(64M) 1.000ms\n"
                                 "[3.010s][info][gc] GC(3) Pause Full (Allocation Failure) 59M->30M(92M) 10.000ms\n"),
                     REASON_NO_ROOM);
    assert_int_not_equal(reason_in_plain_log(70, 68, 110), REASON_HEAP_GROWTH);
    assert_int_equal(reason_info(reason_in_plain_log(70, 40, 100))->family, FAMILY_HEAP);
}

static enum gc_reason reason_in_samples(int old_pct)
{
    const char *dump =
        formatted("  S0     S1     E      O      M     CCS    YGC     YGCT    FGC    FGCT    CGC    CGCT     GCT\n"
                  "  0.00  10.00  50.00  %d.00  90.00  80.00     40    0.170     3    0.300     -        -    0.470\n"
                  "  0.00   0.00  10.00  20.00  90.00  80.00     40    0.170     4    0.400     -        -    0.570\n",
                  old_pct);
    return analyze_file(scratch_file("made.jstat", span_of(dump)), "-XX:+UseSerialGC")
        ->replay.full_gcs.full.items[0]
        .reason;
}

static void a_sample_of_a_full_old_generation_explains_the_next_full_gc(void **state)
{
    (void)state;
    assert_int_equal(reason_in_samples(97), REASON_OLD_FULL);
    assert_int_equal(reason_in_samples(50), REASON_UNEXPLAINED);
}

/* Parallel on JDK 25 gives a skipped young GC and a large object the same cause. After this one, old gains 30M. */
static enum gc_reason reason_with_eden_free(int free_kb)
{
    const char *log = formatted("[0.004s][info][gc] Using Parallel\n"
                                "[1.000s][info][gc,heap] GC(0) PSYoungGen: %dK(18944K)->0K(18944K) Eden: "
                                "%dK(16384K)->0K(16384K) From: 0K(2560K)->0K(2560K)\n"
                                "[1.000s][info][gc,heap] GC(0) ParOldGen: 40000K(44032K)->5000K(44032K)\n"
                                "[1.000s][info][gc] GC(0) Pause Full (Allocation Failure) 55M->4M(61M) 5.000ms\n"
                                "[2.000s][info][gc,heap] GC(1) PSYoungGen: 16384K(18944K)->0K(18944K) Eden: "
                                "16384K(16384K)->0K(16384K) From: 0K(2560K)->0K(2560K)\n"
                                "[2.000s][info][gc,heap] GC(1) ParOldGen: 35720K(44032K)->35720K(44032K)\n"
                                "[2.000s][info][gc] GC(1) Pause Young (Allocation Failure) 50M->34M(61M) 5.000ms\n",
                                16384 - free_kb, 16384 - free_kb);
    return last_reason(log);
}

static void an_object_is_large_if_eden_had_room_for_ordinary_ones(void **state)
{
    (void)state;
    assert_int_equal(reason_with_eden_free(200), REASON_LARGE_ALLOCATION);
    assert_int_not_equal(reason_with_eden_free(30), REASON_LARGE_ALLOCATION);
}

/* The run's young and Full GCs as -verbose:gc prints them, with or without their causes. */
static const char *as_plain_log(const struct run *run, bool with_causes)
{
    struct text log = { 0 };
    array_each (event, &run->events) {
        struct generations sizes = heap_generations(run, event);
        if (event->kind > EVENT_FULL)
            continue;
        bool g1_pause = run->jvm.collector == COLLECTOR_G1 && event->kind != EVENT_FULL;
        text_addf(&log, "%.3f: [%s ",
                  1 + (run->clock == RUN_CLOCK_NONE ? (double)(event - run->events.items)
                                                    : seconds_of(event_start_ns(event) - run->first_ns)),
                  event->kind == EVENT_FULL ? "Full GC"
                  : g1_pause                ? "GC pause"
                                            : "GC");
        if (with_causes && event->cause != NAME_NONE)
            text_addf(&log, "(%s) ", names_text(run->names, event->cause));
        if (g1_pause)
            text_addf(&log, (event->flags & EVENT_EVACUATION_FAILED) != 0 ? "(young)-- " : "(young) ");
        text_addf(&log, "%.0fK->%.0fK(%.0fK), %.7f secs]\n", heap_before_bytes(event, &sizes) / KB,
                  heap_after_bytes(event, &sizes) / KB, amount_value(event->heap_capacity_kb),
                  seconds_of(event->duration_ns));
    }
    const char *path = scratch_file("plain.log", text_span(&log));
    text_free(&log);
    return path;
}

/* Whether a reason that was found from less may be said of a Full GC that the whole log gives another. */
static bool is_true_of(enum gc_reason said, enum gc_reason known)
{
    enum reason_family family = reason_info(known)->family;
    if (said == REASON_NO_ROOM || said == REASON_HEAP_FULL)
        return family == FAMILY_HEAP;
    if (said == REASON_PROMOTION_FORECAST || said == REASON_OLD_FULL)
        return known == REASON_PROMOTION_FORECAST || known == REASON_OLD_FULL || known == REASON_HEAP_FULL ||
               known == REASON_HEAP_GROWTH;
    return said == known || said == REASON_UNEXPLAINED ||
           (family == FAMILY_METASPACE && reason_info(said)->family == family);
}

static void a_log_stripped_to_its_totals_gets_no_wrong_reason(void **state)
{
    (void)state;
    double forced[2] = { 0 }, explained[2] = { 0 };
    for (const char *const *name = fixture_names("jdk[128]*-[cgps][m1ae][^e]*.log"); *name != NULL; name++) {
        const struct replay *whole = replay_of(fixture_path(*name));
        for (int causes = 0; causes < 2 && whole->full_gcs.full.count > 0; causes++) {
            const full_gc_list *plain = &replay_of(as_plain_log(whole->run, causes))->full_gcs.full;
            assert_int_equal(plain->count, whole->full_gcs.full.count);
            for (size_t i = 0; i < plain->count; i++) {
                enum gc_reason said = plain->items[i].reason, known = whole->full_gcs.full.items[i].reason;
                if (!is_true_of(said, known))
                    fail_msg("%s, Full GC %zu: %s, not %s", *name, i, reason_info(said)->id, reason_info(known)->id);
                forced[causes] += reason_info(known)->family == FAMILY_HEAP;
                explained[causes] += reason_info(said)->family == FAMILY_HEAP;
            }
        }
    }
    assert_true(forced[1] > 200 && explained[1] == forced[1] && explained[0] >= 0.75 * forced[0]);
}

static enum gc_reason reason_after_waits(double first_s, double second_s)
{
    return last_reason(formatted("100.000: [Full GC 300000K->200000K(4000000K), 1.0000000 secs]\n"
                                 "%.3f: [Full GC 300000K->200000K(4000000K), 1.0000000 secs]\n"
                                 "%.3f: [Full GC 300000K->200000K(4000000K), 1.0000000 secs]\n",
                                 101 + first_s, 102 + first_s + second_s));
}

static void a_timer_shows_in_a_log_without_causes(void **state)
{
    (void)state;
    assert_int_equal(reason_after_waits(777, 3600.6), REASON_EXPLICIT);
    assert_int_equal(reason_after_waits(300.6, 300.6), REASON_EXPLICIT);
    assert_int_equal(reason_after_waits(777, 300.6), REASON_UNEXPLAINED);
    assert_int_equal(reason_after_waits(777, 3606), REASON_UNEXPLAINED);
}

static void a_full_heap_needs_no_cause(void **state)
{
    (void)state;
    assert_int_equal(last_reason("5.000: [Full GC 940000K->939000K(1000000K), 4.0000000 secs]\n"), REASON_HEAP_FULL);
    assert_int_equal(last_reason("5.000: [Full GC 990000K->500000K(1000000K), 4.0000000 secs]\n"), REASON_NO_ROOM);
    assert_int_equal(last_reason("5.000: [Full GC 800000K->500000K(1000000K), 4.0000000 secs]\n"), REASON_UNEXPLAINED);
}

static enum gc_reason reason_with_room(int old_kb, int permgen_kb)
{
    return last_reason(
        formatted("5.000: [Full GC [PSYoungGen: 2000K->0K(90000K)] [PSOldGen: %dK->9000K(200000K)] %dK->9000K(290000K) "
                  "[PSPermGen: %dK->20000K(65536K)], 0.1000000 secs]\n",
                  old_kb, old_kb + 2000, permgen_kb));
}

static void room_in_old_and_permgen_leaves_only_a_request(void **state)
{
    (void)state;
    assert_int_equal(reason_with_room(60000, 40000), REASON_REQUESTED);
    assert_int_equal(reason_with_room(150000, 40000), REASON_UNEXPLAINED);
    assert_int_equal(reason_with_room(60000, 63000), REASON_UNEXPLAINED);
    assert_int_equal(reason_with_room(60000, 65535), REASON_PERMGEN_FULL);
}

static const struct analysis *after_failed_promotion(int old_kb)
{
    const char *log = formatted(
        "9.000: [GC (Allocation Failure) 9.000: [ParNew (promotion failed): 90000K->90000K(100000K), 0.1000000 secs]"
        "9.100: [CMS9.200: [CMS-concurrent-mark: 0.300/0.310 secs]\n (concurrent mode failure): "
        "%dK->300000K(1000000K), "
        "1.0000000 secs] %dK->300000K(1100000K), [Metaspace: 9000K->9000K(1056768K)], 1.1000000 secs]\n",
        old_kb, old_kb + 90000);
    return analyze_file(scratch_file("cms.log", span_of(log)), NULL);
}

static void cms_is_fragmented_if_old_had_room_for_all_of_young(void **state)
{
    (void)state;
    const struct estimate *fragmented = after_failed_promotion(600000)->metrics,
                          *late = after_failed_promotion(980000)->metrics;
    assert_near(fragmented[METRIC_fragmentation_free_bytes].value, 400000 * KB, 0);
    assert_near(fragmented[METRIC_concurrent_mode_failure_count].value, 0, 0);
    assert_near(late[METRIC_fragmentation_full_gc_count].value, 0, 0);
    assert_near(late[METRIC_concurrent_mode_failure_count].value, 1, 0);
}

static void a_cms_cycle_that_metaspace_interrupts_was_not_late(void **state)
{
    (void)state;
    static const char log[] =
        "9.000: [Full GC (Metadata GC Threshold) 9.000: [CMS9.100: [CMS-concurrent-mark: 0.100/0.110 secs]\n"
        " (concurrent mode failure): 5000K->4000K(900000K), 0.2000000 secs] 6000K->4000K(990000K), "
        "[Metaspace: 60000K->60000K(1103872K)], 0.2000000 secs]\n";
    const struct analysis *analysis = analyze_file(scratch_file("cms.log", span_of(log)), NULL);
    assert_near(analysis->metrics[METRIC_metadata_full_gc_count].value, 1, 0);
    assert_near(analysis->metrics[METRIC_concurrent_mode_failure_count].value, 0, 0);
}

static void a_last_ditch_collection_means_a_limit_though_the_log_ends_in_it(void **state)
{
    (void)state;
    assert_int_equal(last_reason("[GC (Metadata GC Threshold)  9000K->3000K(90000K), 0.0030000 secs]\n"
                                 "[Full GC (Metadata GC Threshold)  3000K->2000K(90000K), 0.0500000 secs]\n"
                                 "[GC (Last ditch collection)  2000K->2000K(90000K), 0.0010000 secs]\n"),
                     REASON_METASPACE_LIMIT);
}

static double shrunk_count(int old_committed_kb)
{
    const char *log =
        formatted("9.000: [Full GC (Ergonomics) [PSYoungGen: 2000K->0K(30000K)] [ParOldGen: %dK->100000K(%dK)] "
                  "%dK->100000K(%dK), "
                  "[Metaspace: 9000K->9000K(1056768K)], 0.1000000 secs]\n",
                  old_committed_kb - 500, old_committed_kb, old_committed_kb + 1500, old_committed_kb + 30000);
    return analyze_file(scratch_file("shrunk.log", span_of(log)), "-Xms1536m -Xmx1536m")
        ->metrics[METRIC_shrunk_full_gc_count]
        .value;
}

static void old_that_is_far_below_its_initial_size_was_shrunk(void **state)
{
    (void)state; /* Old starts at 1G. */
    assert_near(shrunk_count(300000), 1, 0);
    assert_near(shrunk_count(900000), 0, 0);
}

static void pauses_with_collections_missing_between_are_not_one_stop(void **state)
{
    (void)state;
    assert_int_equal(
        last_reason("[1.000s][info][gc] GC(0) Pause Young (Normal) (G1 Humongous Allocation) 27M->26M(64M) 1.000ms\n"
                    "[1.010s][info][gc] GC(5) Pause Full (G1 Compaction Pause) 26M->26M(64M) 5.000ms\n"),
        REASON_NO_ROOM);
}

/* Young GCs come after each 100000K of allocation. */
static enum gc_reason reason_without_cause_after(int held_kb, int allocated_kb)
{
    return last_reason(
        formatted("1.000: [GC %dK->%dK(1000000K), 0.0100000 secs]\n2.000: [GC %dK->%dK(1000000K), 0.0100000 secs]\n"
                  "3.000: [Full GC %dK->200000K(1000000K), 1.0000000 secs]\n",
                  held_kb + 100000, held_kb, held_kb + 100000, held_kb, held_kb + allocated_kb));
}

static void a_full_gc_that_comes_as_eden_fills_in_a_tight_heap_is_for_room(void **state)
{
    (void)state;
    assert_int_equal(reason_without_cause_after(700000, 99000), REASON_NO_ROOM);
    assert_int_equal(reason_without_cause_after(700000, 94000), REASON_UNEXPLAINED);
    assert_int_equal(reason_without_cause_after(300000, 99000), REASON_UNEXPLAINED);
    assert_int_equal(last_reason("1.000: [GC 800000K->700000K(1000000K), 0.0100000 secs]\n2.000: [GC "
                                 "800000K->700000K(1000000K), 0.0100000 secs]\n"
                                 "3.000: [Full GC 799000K->740000K(1000000K), 1.0000000 secs]\n"),
                     REASON_UNEXPLAINED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_fixture_has_the_reason_it_was_built_for),
        cmocka_unit_test(explanations_give_the_logs_numbers),
        cmocka_unit_test(a_full_gc_without_cause_or_shortage_is_not_blamed_on_the_heap),
        cmocka_unit_test(fgc_proves_nothing_where_it_counts_other_pauses),
        cmocka_unit_test(stalls_and_degenerated_gcs_have_lists_of_their_own),
        cmocka_unit_test(a_humongous_request_is_told_from_a_full_heap),
        cmocka_unit_test(an_expansion_is_told_from_a_skipped_young_gc),
        cmocka_unit_test(a_crowded_heap_alone_proves_nothing_without_a_cause),
        cmocka_unit_test(a_retry_that_frees_much_is_not_blamed_on_live_objects),
        cmocka_unit_test(a_forecast_that_the_replay_misses_is_reported),
        cmocka_unit_test(pauses_are_one_stop_only_if_the_application_had_no_time_to_run),
        cmocka_unit_test(a_stall_is_blamed_on_live_objects_only_if_they_fill_the_heap),
        cmocka_unit_test(a_plain_log_shows_a_failed_promotion_and_growth),
        cmocka_unit_test(a_sample_of_a_full_old_generation_explains_the_next_full_gc),
        cmocka_unit_test(an_object_is_large_if_eden_had_room_for_ordinary_ones),
        cmocka_unit_test(a_log_stripped_to_its_totals_gets_no_wrong_reason),
        cmocka_unit_test(a_timer_shows_in_a_log_without_causes),
        cmocka_unit_test(a_full_heap_needs_no_cause),
        cmocka_unit_test(room_in_old_and_permgen_leaves_only_a_request),
        cmocka_unit_test(cms_is_fragmented_if_old_had_room_for_all_of_young),
        cmocka_unit_test(a_cms_cycle_that_metaspace_interrupts_was_not_late),
        cmocka_unit_test(a_last_ditch_collection_means_a_limit_though_the_log_ends_in_it),
        cmocka_unit_test(old_that_is_far_below_its_initial_size_was_shrunk),
        cmocka_unit_test(pauses_with_collections_missing_between_are_not_one_stop),
        cmocka_unit_test(a_full_gc_that_comes_as_eden_fills_in_a_tight_heap_is_for_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Logs written to sit on either side of a heuristic of the replay. The expected values follow from the JVM's policy. */
#include "model/whatif/metaspace.h"
#include "support/support.h"

#define SERIAL_17 "[0.004s][info][gc] Using Serial\n[0.004s][info][gc,init] Version: 17.0.15+6 (release)\n"

static const struct replay *replay_of_text(const char *log, const char *flags)
{
    return &analyze_file(scratch_file("made.log", span_of(log)), flags)->replay;
}

/* A pause at second `id + 1` that unloads nothing. A tenth of metaspace is class space, unless `class_kb` says more. */
static const char *pause_at(int id, const char *title, int committed_kb, int class_kb)
{
    int used_kb = committed_kb - 200, inner_kb = class_kb > 0 ? class_kb : committed_kb / 10;
    const char *whole = formatted("%dK(%dK)", used_kb, committed_kb),
               *inner = formatted("%dK(%dK)", inner_kb, inner_kb);
    const char *rest = formatted("%dK(%dK)", used_kb - inner_kb, committed_kb - inner_kb);
    return formatted("[%d.000s][info][gc,metaspace] GC(%d) Metaspace: %s->%s NonClass: %s->%s Class: %s->%s\n"
                     "[%d.000s][info][gc] GC(%d) Pause %s 9M->2M(61M) 10.000ms\n",
                     id + 1, id, whole, whole, rest, rest, inner, inner, id + 1, id, title);
}

/* Full GCs for metadata at these committed sizes, which end with 0. */
static const char *hits_at(const int *committed_kb)
{
    const char *log = SERIAL_17;
    for (int id = 0; committed_kb[id] != 0; id++)
        log = formatted("%s%s", log, pause_at(id, "Full (Metadata GC Threshold)", committed_kb[id], 0));
    return log;
}

static void a_ratio_that_explains_every_hit_is_kept(void **state)
{
    (void)state; /* Each threshold is twice the last. */
    const struct metaspace_replay *replay =
        &replay_of_text(hits_at((const int[]){ 21504, 43008, 86016, 172032, 0 }), NULL)->metaspace;
    assert_int_equal(replay->settings[METASPACE_MIN_FREE_RATIO].origin, SETTING_INFERRED);
    assert_near(replay->policy.flags[METASPACE_MIN_FREE_RATIO], 50, 0);
    assert_int_equal(replay->miss_count, 0);
}

static void a_ratio_that_leaves_a_miss_is_taken_back(void **state)
{
    (void)state; /* A ratio of 50 explains all but the last hit, where the default misses four. */
    const struct metaspace_replay *replay =
        &replay_of_text(hits_at((const int[]){ 21504, 43008, 86016, 172032, 400000, 0 }), NULL)->metaspace;
    assert_int_equal(replay->settings[METASPACE_MIN_FREE_RATIO].origin, SETTING_ASSUMED);
    assert_true(isnan(replay->given[METASPACE_MIN_FREE_RATIO]));
    assert_near(replay->policy.flags[METASPACE_MIN_FREE_RATIO], 40, 0);
    assert_near(amount_value(replay->thresholds.items[1].to_kb), 21504 / 0.6, 0.5);
    assert_int_equal(replay->miss_count, 4);
}

static enum setting_origin size_origin_with_first_hit_at(int committed_kb)
{
    return replay_of_text(hits_at((const int[]){ committed_kb, 0 }), NULL)->metaspace.settings[METASPACE_SIZE].origin;
}

static void a_first_hit_a_little_under_the_default_is_a_large_class(void **state)
{
    (void)state;
    assert_int_equal(size_origin_with_first_hit_at(21504 - 256), SETTING_DEFAULT);
    assert_int_equal(size_origin_with_first_hit_at(21504 - 1280), SETTING_INFERRED);
}

static bool looks_elastic(int committed_kb)
{
    const char *log =
        formatted("[0.004s][info][gc] Using Serial\n%s", pause_at(0, "Young (Allocation Failure)", committed_kb, 0));
    return replay_of_text(log, NULL)->metaspace.traits.elastic_metaspace;
}

static void the_granule_tells_the_jdk_where_the_log_does_not(void **state)
{
    (void)state; /* JDK 11 has its first hit at 21248K, which happens to be whole granules of 64K. */
    assert_true(looks_elastic(10304));
    assert_false(looks_elastic(10272));
    assert_false(looks_elastic(21248));
}

static struct estimate last_threshold_of_plain_hits(int count)
{
    const char *log = SERIAL_17;
    for (int id = 0; id < count; id++)
        log = formatted("%s[%d.000s][info][gc] GC(%d) Pause Full (Metadata GC Threshold) 9M->2M(61M) 10.000ms\n", log,
                        id + 1, id);
    const struct threshold_row *row = array_last(&replay_of_text(log, "-Xmx64m")->metaspace.thresholds);
    return estimate_of(amount_bytes(row->to_kb), amount_bytes(row->low_kb), amount_bytes(row->high_kb));
}

static void hits_without_sizes_give_a_threshold_only_while_they_are_few(void **state)
{
    (void)state;
    assert_near(last_threshold_of_plain_hits(4).value, 21.0 * MB / pow(0.6, 4), MB);
    assert_true(isnan(last_threshold_of_plain_hits(12).value));
    assert_near(last_threshold_of_plain_hits(12).high, 21.0 * MB / pow(0.6, 12), 0.01 * 10 * GB);
    assert_true(isnan(last_threshold_of_plain_hits(14).high));
}

static enum hit_kind kind_of_plain_last_resort(const char *flags)
{
    static const char log[] =
        "[0.004s][info][gc] Using Serial\n"
        "[1.000s][info][gc] GC(0) Pause Full (Metadata GC Threshold) 9M->2M(61M) 10.000ms\n"
        "[1.020s][info][gc] GC(1) Pause Full (Metadata GC Clear Soft References) 2M->2M(61M) 10.000ms\n";
    return array_last(&replay_of_text(log, flags)->metaspace.hits)->kind;
}

static void only_a_tiny_cap_leaves_the_class_space_too_little(void **state)
{
    (void)state; /* On JDK 8 and 11, a cap of 16M ended in "Compressed class space". */
    assert_int_equal(kind_of_plain_last_resort("-XX:MaxMetaspaceSize=16m"), HIT_LIMIT);
    assert_int_equal(kind_of_plain_last_resort("-XX:MaxMetaspaceSize=64m"), HIT_CAP);
}

static enum hit_kind kind_of_g1_hit(int class_kb)
{
    const char *log = formatted("[0.004s][info][gc] Using G1\n%s[1.000s][info][gc] GC(1) Concurrent Mark Cycle\n",
                                pause_at(0, "Young (Concurrent Start) (Metadata GC Threshold)", 21504, class_kb));
    return replay_of_text(log, "-XX:CompressedClassSpaceSize=16m")->metaspace.hits.items[0].kind;
}

static void a_cycle_at_the_threshold_is_for_the_class_space_only_if_that_is_brimming(void **state)
{
    (void)state;
    assert_int_equal(kind_of_g1_hit(16320), HIT_CLASS_SPACE);
    assert_int_equal(kind_of_g1_hit(14336), HIT_THRESHOLD);
}

static void predicted_pauses_range_from_half_to_four_times_those_seen(void **state)
{
    (void)state; /* From 40M, the threshold is hit once before 59776K are committed. Each hit took 10 ms. */
    const struct replay *replay = replay_of_text(hits_at((const int[]){ 21504, 35840, 59776, 0 }), NULL);
    struct metaspace_whatif whatif;
    metaspace_whatif(replay->run, &replay->metaspace, (const double[]){ 40 * MB, NAN, NAN, NAN, NAN, NAN, NAN },
                     &whatif);
    assert_near(whatif.pause_ms.value, 10, 0.001);
    assert_near(whatif.pause_ms.low, 5, 0.001);
    assert_near(whatif.pause_ms.high, 40, 0.001);
    metaspace_whatif_free(&whatif);
}

/* A young GC of Serial with an eden of 16384K, survivors of 2048K and an old generation of 61440K. */
static const char *young_gc(int id, int survivor_kb, int promoted_kb)
{
    return formatted(
        "[%d.000s][info][gc,heap] GC(%d) DefNew: 16384K(18432K)->%dK(18432K) Eden: 16384K(16384K)->0K(16384K) "
        "From: 0K(2048K)->%dK(2048K)\n"
        "[%d.000s][info][gc,heap] GC(%d) Tenured: 1000K(61440K)->%dK(61440K)\n"
        "[%d.000s][info][gc] GC(%d) Pause Young (Allocation Failure) 16M->2M(78M) 1.000ms\n",
        id, id, survivor_kb, survivor_kb, id, id, 1000 + promoted_kb, id, id);
}

static double forecast_in_mid_run(int young_gcs)
{
    const char *log = "";
    for (int id = 500; id < 500 + young_gcs; id++)
        log = formatted("%s%s", log, young_gc(id, 100, 400));
    return replay_of_text(log, NULL)->heap.promotion_forecast_bytes;
}

static void a_forecast_is_known_in_mid_run_once_earlier_promotions_have_faded(void **state)
{
    (void)state; /* They keep a weight of 0.9 to the power of the young GCs since. */
    assert_true(isnan(forecast_in_mid_run(15)));
    assert_near(forecast_in_mid_run(40), 400 * KB, KB);
}

static void the_split_and_full_survivors_are_read_from_the_sizes(void **state)
{
    (void)state; /* Old is 60M of 80M, and eden is eight survivors. */
    const struct heap_replay *heap =
        &replay_of_text(formatted(SERIAL_17 "%s%s", young_gc(0, 2047, 0), young_gc(1, 1500, 0)), NULL)->heap;
    assert_near(heap->layout.split.new_ratio, 3, 0);
    assert_near(heap->layout.split.survivor_ratio, 8, 0);
    assert_int_equal(heap->survivor_seen_count, 2);
    assert_int_equal(heap->survivor_full_count, 1);
}

static size_t swings_through(int low_mb)
{
    return replay_of_text(formatted(SERIAL_17
                                    "[1.000s][info][gc] GC(0) Pause Full (System.gc()) 9M->2M(100M) 1.000ms\n"
                                    "[2.000s][info][gc] GC(1) Pause Full (System.gc()) 9M->2M(%dM) 1.000ms\n"
                                    "[3.000s][info][gc] GC(2) Pause Full (System.gc()) 9M->2M(100M) 1.000ms\n",
                                    low_mb),
                          NULL)
        ->heap.swing_count;
}

static void a_swing_is_a_fall_by_a_fifth_and_back(void **state)
{
    (void)state;
    assert_int_equal(swings_through(70), 1);
    assert_int_equal(swings_through(90), 0);
}

/* Serial's young GCs at seconds 1 to 12, with metaspace growing by 4M a second until it has loaded for so long. */
static enum outcome_grounds grounds_after_loading_for(int loading_s, int last_kb, double cap_mb)
{
    const char *log = SERIAL_17;
    for (int id = 0; id < 12; id++)
        log = formatted("%s%s", log,
                        pause_at(id, "Young (Allocation Failure)",
                                 id == 11 && last_kb > 0 ? last_kb : 4096 * (id < loading_s ? id + 1 : loading_s), 0));
    const struct replay *replay = replay_of_text(log, "-XX:MetaspaceSize=128m");
    struct metaspace_whatif whatif;
    metaspace_whatif(replay->run, &replay->metaspace,
                     (const double[]){ 128 * MB, cap_mb * MB, NAN, NAN, NAN, NAN, NAN }, &whatif);
    metaspace_whatif_free(&whatif);
    return whatif.grounds;
}

static void a_start_up_that_came_to_rest_needs_its_classes(void **state)
{
    (void)state; /* After 7 s it has 28M, and after 10 s 40M. */
    assert_int_equal(grounds_after_loading_for(7, 0, 0.7 * 28), GROUNDS_STARTUP_EXCEEDS);
    assert_int_equal(grounds_after_loading_for(7, 0, 0.9 * 28), GROUNDS_TOO_CLOSE);
    assert_int_equal(grounds_after_loading_for(7, 20480, 0.7 * 28), GROUNDS_TOO_CLOSE);
    assert_int_equal(grounds_after_loading_for(10, 0, 0.7 * 40), GROUNDS_TOO_CLOSE);
    assert_int_equal(grounds_after_loading_for(12, 0, 0.5 * 48), GROUNDS_TOO_CLOSE);
}

static double startup_mb_with_tail_at(int second)
{
    const char *log = formatted("%s%s", hits_at((const int[]){ 21504, 35840, 0 }),
                                pause_at(second - 1, "Young (Allocation Failure)", 51200, 0));
    return replay_of_text(log, NULL)->metaspace.demand.startup_bytes / MB;
}

static void classes_loaded_in_the_same_burst_as_live_ones_are_live(void **state)
{
    (void)state; /* 35M in 2 s, and then 15M more. */
    assert_near(startup_mb_with_tail_at(3), 50, 0.5);
    assert_near(startup_mb_with_tail_at(8), 35, 0.5);
}

static void a_churn_that_no_cycle_could_see_is_no_start_up(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("*churn*.log"); *name != NULL; name++)
        assert_true(analyze_file(fixture_path(*name), NULL)->replay.metaspace.demand.startup_bytes < 25 * MB);
}

static double metadata_gcs_beside(const struct replay *replay, double heap_gcs)
{
    const struct collection_slice slice = { replay->run->last_ns, heap_gcs };
    struct metaspace_whatif whatif;
    metaspace_whatif_beside(replay->run, &replay->metaspace, replay->metaspace.given,
                            &(struct heap_collections){ &replay->metaspace.traits, &slice, 1 }, &whatif);
    metaspace_whatif_free(&whatif);
    return whatif.gc_count.value;
}

static void collections_that_the_heap_asks_for_take_the_place_of_hits(void **state)
{
    (void)state; /* Each recomputes the threshold, so metaspace never reaches it if they come often enough. */
    const struct replay *replay = replay_of_text(hits_at((const int[]){ 21504, 35840, 59776, 0 }), NULL);
    assert_near(metadata_gcs_beside(replay, 0), 3, 0);
    assert_near(metadata_gcs_beside(replay, 30), 0, 0);
}

static double min_free_ratio_under_g1(int hit_kb)
{
    static const char hit[] = "Young (Concurrent Start) (Metadata GC Threshold)";
    const char *log =
        formatted("[0.004s][info][gc] Using G1\n%s[1.000s][info][gc] GC(1) Concurrent Mark Cycle\n"
                  "%s%s[4.000s][info][gc] GC(4) Concurrent Mark Cycle\n",
                  pause_at(0, hit, 21504, 0), pause_at(2, "Full (System.gc())", 21504, 0), pause_at(3, hit, hit_kb, 0));
    return replay_of_text(log, NULL)->metaspace.policy.flags[METASPACE_MIN_FREE_RATIO];
}

static void a_concurrent_collector_gets_only_a_ratio_that_someone_would_set(void **state)
{
    (void)state; /* 21504K leaves 55% of 47808K free, and 57% of 50048K. */
    assert_near(min_free_ratio_under_g1(47808), 55, 0);
    assert_near(min_free_ratio_under_g1(50048), 40, 0);
}

static const struct metaspace_replay *jdk_8_hits(int first_left_kb, int second_used_kb)
{
    static const char hit[] =
        "%d.000: [Full GC (Metadata GC Threshold) [PSYoungGen: 900K->0K(18944K)] [ParOldGen: 80K->800K(44032K)] "
        "980K->800K(62976K), [Metaspace: %dK->%dK(1067008K)], 0.0100000 secs]\n";
    const char *log = formatted(
        "%s%s%s",
        "0.100: [GC (Allocation Failure) [PSYoungGen: 16384K->900K(18944K)] 16384K->980K(62976K), 0.0010000 secs]\n",
        formatted(hit, 1, 20000, first_left_kb), formatted(hit, 2, second_used_kb, second_used_kb));
    return &replay_of_text(log, "-Xmx64m")->metaspace;
}

static void used_sizes_stand_in_for_committed_ones_on_jdk_8(void **state)
{
    (void)state; /* The first hit is at 21296K, which is 1.065 times what is used. */
    assert_near(amount_value(jdk_8_hits(10000, 25000)->thresholds.items[1].committed_kb), 0.75 * 21296, 4);
    assert_near(amount_value(jdk_8_hits(20000, 31000)->hits.items[1].threshold_kb), 21296 / 0.6, 4);
    assert_near(amount_value(jdk_8_hits(10000, 18000)->hits.items[1].threshold_kb), 21296, 4);
}

static double held_mb_beside_a_large_heap(int committed_kb)
{
    const char *log = formatted(SERIAL_17 "%s%s", pause_at(0, "Full (System.gc())", 20480, 0),
                                pause_at(1, "Full (System.gc())", committed_kb, 0));
    log = shell("sed 's/9M->2M(61M)/500M->500M(900M)/' %s", scratch_file("light.log", span_of(log))).out;
    return replay_of_text(log, NULL)->metaspace.demand.held_bytes / MB;
}

static void classes_that_came_without_heap_are_in_no_soft_cache(void **state)
{
    (void)state; /* A little growth shows too little of that. */
    assert_near(held_mb_beside_a_large_heap(33792), 33, 0.5);
    assert_near(held_mb_beside_a_large_heap(23552), 0, 0.5);
}

static void a_predicted_hit_comes_when_the_log_shows_that_much_loaded(void **state)
{
    (void)state;
    const struct replay *replay =
        replay_of_text(formatted(SERIAL_17 "%s%s%s", pause_at(6, "Young (Allocation Failure)", 3072, 0),
                                 pause_at(7, "Young (Allocation Failure)", 6144, 0),
                                 pause_at(8, "Young (Allocation Failure)", 9216, 0)),
                       NULL);
    struct metaspace_whatif whatif;
    metaspace_whatif(replay->run, &replay->metaspace, (const double[]){ 4608 * KB, NAN, NAN, NAN, NAN, NAN, NAN },
                     &whatif);
    assert_near((double)whatif.staircase.items[1].time_ns / NS_PER_S, 7.5, 0.01);
    metaspace_whatif_free(&whatif);
}

static void unusual_ratios_are_read_from_the_sizes_too(void **state)
{
    (void)state; /* Young is 12M of 120M, and eden is four survivors. */
    static const char log[] =
        SERIAL_17 "[1.000s][info][gc,heap] GC(0) DefNew: 8192K(10240K)->100K(10240K) Eden: 8192K(8192K)->0K(8192K) "
                  "From: 0K(2048K)->100K(2048K)\n"
                  "[1.000s][info][gc,heap] GC(0) Tenured: 0K(110592K)->0K(110592K)\n"
                  "[1.000s][info][gc] GC(0) Pause Young (Allocation Failure) 8M->0M(118M) 1.000ms\n";
    const struct heap_split *split = &replay_of_text(log, NULL)->heap.layout.split;
    assert_near(split->new_ratio, 9, 0);
    assert_near(split->survivor_ratio, 4, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ratio_that_explains_every_hit_is_kept),
        cmocka_unit_test(a_ratio_that_leaves_a_miss_is_taken_back),
        cmocka_unit_test(a_first_hit_a_little_under_the_default_is_a_large_class),
        cmocka_unit_test(the_granule_tells_the_jdk_where_the_log_does_not),
        cmocka_unit_test(hits_without_sizes_give_a_threshold_only_while_they_are_few),
        cmocka_unit_test(only_a_tiny_cap_leaves_the_class_space_too_little),
        cmocka_unit_test(a_cycle_at_the_threshold_is_for_the_class_space_only_if_that_is_brimming),
        cmocka_unit_test(predicted_pauses_range_from_half_to_four_times_those_seen),
        cmocka_unit_test(a_forecast_is_known_in_mid_run_once_earlier_promotions_have_faded),
        cmocka_unit_test(the_split_and_full_survivors_are_read_from_the_sizes),
        cmocka_unit_test(a_swing_is_a_fall_by_a_fifth_and_back),
        cmocka_unit_test(a_start_up_that_came_to_rest_needs_its_classes),
        cmocka_unit_test(classes_loaded_in_the_same_burst_as_live_ones_are_live),
        cmocka_unit_test(a_churn_that_no_cycle_could_see_is_no_start_up),
        cmocka_unit_test(collections_that_the_heap_asks_for_take_the_place_of_hits),
        cmocka_unit_test(a_concurrent_collector_gets_only_a_ratio_that_someone_would_set),
        cmocka_unit_test(used_sizes_stand_in_for_committed_ones_on_jdk_8),
        cmocka_unit_test(classes_that_came_without_heap_are_in_no_soft_cache),
        cmocka_unit_test(a_predicted_hit_comes_when_the_log_shows_that_much_loaded),
        cmocka_unit_test(unusual_ratios_are_read_from_the_sizes_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Heap settings against what real JVMs settle on, and the simulation on steady demands against arithmetic. */
#include "model/heap/simulation.h"
#include "support/support.h"

static struct heap_settings settings_of(int jdk, const char *options)
{
    struct heap_settings settings = { .kind = { COLLECTOR_G1, false, jdk, LATEST_UPDATE }, .memory_bytes = 8.0 * GB };
    struct jvm_flags flags = { 0 };
    struct error err = { "" };
    for (enum heap_flag flag = 0; flag < HEAP_FLAG_COUNT; flag++)
        settings.given[flag] = NAN;
    assert_true(jvm_flags_parse(&flags, span_of(options), FLAG_FROM_USER, &err));
    array_each (flag, &flags.list)
        assert_true(heap_settings_set(&settings, flag->name, flag->value));
    jvm_flags_free(&flags);
    return settings;
}

static void sizes_are_those_that_the_jvm_prints(void **state)
{
    (void)state; /* From -XX:+PrintFlagsFinal, in M. */
    static const struct {
        int jdk;
        const char *options;
        double initial, max, region;
    } cases[] = {
        { 21, "-XX:MaxRAM=128m", 8, 64, 1 },
        { 21, "-XX:MaxRAM=400m", 8, 126, 1 },
        { 21, "-XX:MaxRAM=1g -XX:MaxRAMPercentage=5", 16, 126, 1 },
        { 21, "-XX:MaxRAM=1g -XX:MaxRAMPercentage=75 -XX:InitialRAMPercentage=50", 512, 768, 1 },
        { 21, "-XX:MaxRAM=1g -Xms512m", 512, 512, 1 },
        { 21, "-Xmx33m", 34, 34, 1 },
        { 17, "-Xmx6g", 128, 6144, 4 },
        { 11, "-Xmx6g", 128, 6144, 1 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct heap_settings settings = settings_of(cases[i].jdk, cases[i].options);
        assert_near(heap_settings_initial_bytes(&settings), cases[i].initial * MB, 0);
        assert_near(heap_settings_max_bytes(&settings), cases[i].max * MB, 0);
        assert_near(heap_settings_region_bytes(&settings), cases[i].region * MB, 0);
        assert_int_equal(heap_settings_refusal(&settings), HEAP_ACCEPTED);
    }
}

static void what_the_jvm_refuses_is_refused(void **state)
{
    (void)state;
    static const char *const refused[] = {
        "-Xms64m -Xmx32m",         "-XX:MaxTenuringThreshold=17",     "-XX:MaxGCPauseMillis=0",
        "-XX:+UseConcMarkSweepGC", "-XX:+UseSerialGC -XX:NewRatio=0", "-XX:MinHeapFreeRatio=60 -XX:MaxHeapFreeRatio=50"
    };
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        struct heap_settings settings = settings_of(21, refused[i]);
        assert_int_not_equal(heap_settings_refusal(&settings), HEAP_ACCEPTED);
    }
}

/* An application that allocates 1M a millisecond and keeps 20M, and a share of whose objects outlive any eden. */
struct steady {
    double total_bytes, kept_share, requests;
    size_t phases;
};

static struct heap_outcome played(struct steady steady, int jdk, const char *options)
{
    struct heap_demand demand = {
        .phase_count = steady.phases,
        .costs = { .young_ms = { [WORK_PAUSE] = 1, [WORK_COPY] = 1.0 / MB },
                   .full_ms = 50,
                   .cycle_ms = 30,
                   .workers = 2 },
        .starts_warm = true,
        .start_bytes = 20 * MB,
    };
    struct lifetimes lifetimes = { 0 };
    double each = steady.total_bytes / (double)steady.phases;
    for (size_t i = 0; i < steady.phases; i++) {
        demand.phases[i] = (struct heap_phase){ .end_bytes = each * (double)(i + 1),
                                                .allocated_bytes = each,
                                                .running_ms = each / MB,
                                                .requests[REQUEST_FULL_GC] = steady.requests / (double)steady.phases,
                                                .live_bytes = estimate_exact(20 * MB) };
        lifetimes.shares[i][LIFE_LASTING] = steady.kept_share;
    }
    struct heap_settings settings = settings_of(jdk, options);
    struct heap_outcome outcome;
    demand.cycle_rate_scale = 1;
    heap_simulate(&demand, &demand.costs, &settings, (struct heap_reading){ &lifetimes, 0, 1, INFINITY }, &outcome);
    return outcome;
}

static void edens_are_those_of_real_jvms_on_garbage(void **state)
{
    (void)state; /* Serial's is 27328K, Parallel's settles at 98:1:1, and G1's young at 60% of the heap. */
    const struct steady garbage = { 10.0 * GB, 0, 0, 4 };
    assert_near(played(garbage, 17, "-XX:+UseSerialGC -Xms100m -Xmx100m").eden_bytes, 27328 * KB, 0);
    assert_near(played(garbage, 17, "-XX:+UseParallelGC -Xms300m -Xmx300m").eden_bytes, 98 * MB, MB);
    assert_near(played(garbage, 17, "-XX:+UseParallelGC -XX:-UseAdaptiveSizePolicy -Xms100m -Xmx100m").eden_bytes,
                25600 * KB, 0);
    assert_near(played(garbage, 21, "-Xms200m -Xmx200m").eden_bytes, 120 * MB, 0);
    assert_near(played(garbage, 21, "-Xms200m -Xmx200m -Xmn16m").eden_bytes, 16 * MB, 0);
}

static void parallel_raises_a_young_generation_that_has_no_room_for_eden(void **state)
{
    (void)state; /* Under -Xmn1m it logs an eden of 512K. */
    struct heap_outcome got =
        played((struct steady){ 1.0 * GB, 0, 0, 4 }, 17, "-XX:+UseParallelGC -Xms24m -Xmx24m -Xmn1m");
    assert_near(got.tallies[TALLY_YOUNG_GCS], 2048, 1);
}

static void a_year_is_counted_without_being_played(void **state)
{
    (void)state; /* Eden is 80M and promotes 0.8M. Beside 20M live and 7.5M of dead wood, old lasts 216 young GCs. */
    const struct steady year = { 3e7 * GB, 0.01, 0, 8 };
    struct heap_outcome got = played(year, 25, "-XX:+UseSerialGC -Xms300m -Xmx300m -XX:MaxTenuringThreshold=0");
    double edens = year.total_bytes / (80 * MB);
    assert_near(got.tallies[TALLY_YOUNG_GCS] + got.tallies[TALLY_ROOM_FULL_GCS], edens, 0.001 * edens);
    assert_near(got.tallies[TALLY_ROOM_FULL_GCS], edens / 216, 0.02 * edens / 216);
    assert_near(got.tallies[TALLY_RUNNING_MS], year.total_bytes / MB, 1e-6 * year.total_bytes / MB);
}

static void every_requested_collection_is_made(void **state)
{
    (void)state;
    static const char *const options[] = { "-XX:+UseSerialGC -Xmx300m", "-XX:+UseParallelGC -Xmx300m", "-Xmx300m" };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        struct heap_outcome got = played((struct steady){ 1e6 * GB, 0.01, 8000, 8 }, 21, options[i]);
        assert_near(got.tallies[TALLY_REQUESTED_FULL_GCS], 8000, 0);
    }
}

static void g1_fits_eden_to_the_pause_goal(void **state)
{
    (void)state; /* A tenth survives, at 1 ms for each M after the first ms: 21 ms allows 200M. */
    struct heap_outcome got = played((struct steady){ 20.0 * GB, 0.1, 0, 4 }, 21,
                                     "-Xms2g -Xmx2g -XX:MaxGCPauseMillis=21 -XX:MaxTenuringThreshold=0");
    assert_near(got.tallies[TALLY_YOUNG_GCS], 20.0 * GB / (200 * MB), 10);
}

static void g1_marks_as_old_passes_its_threshold(void **state)
{
    (void)state;
    /* 1000M is promoted. Each cycle frees what lies between the live 20M and the threshold, but for up to 5% of the
     * heap. */
    const struct steady steady = { 100000.0 * MB, 0.01, 0, 4 };
    const char *fixed = "-Xms400m -Xmx400m -XX:MaxTenuringThreshold=0 -XX:-G1UseAdaptiveIHOP";
    const char *early = formatted("%s -XX:InitiatingHeapOccupancyPercent=20", fixed);
    assert_in_range((int)played(steady, 21, fixed).tallies[TALLY_CYCLES], 1000 / (180 - 20), 1000 / (180 - 20 - 20));
    assert_in_range((int)played(steady, 21, early).tallies[TALLY_CYCLES], 1000 / (80 - 20), 1000 / (80 - 20 - 20));
}

static void a_concurrent_collector_runs_short_if_a_cycle_outlasts_the_room(void **state)
{
    (void)state; /* 30M is allocated during a cycle and stays until the next, so with 20M live it needs 80M. */
    const struct steady steady = { 10.0 * GB, 0, 0, 4 };
    assert_true(played(steady, 17, "-XX:+UseZGC -Xmx64m").tallies[TALLY_STALLS] > 100);
    assert_near(played(steady, 17, "-XX:+UseZGC -Xmx256m").tallies[TALLY_STALLS], 0, 0);
    assert_true(played(steady, 17, "-XX:+UseShenandoahGC -Xmx40m").tallies[TALLY_DEGENERATED_GCS] > 100);
    assert_near(played(steady, 17, "-XX:+UseShenandoahGC -Xmx128m").tallies[TALLY_DEGENERATED_GCS], 0, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_are_those_that_the_jvm_prints),
        cmocka_unit_test(what_the_jvm_refuses_is_refused),
        cmocka_unit_test(edens_are_those_of_real_jvms_on_garbage),
        cmocka_unit_test(parallel_raises_a_young_generation_that_has_no_room_for_eden),
        cmocka_unit_test(a_year_is_counted_without_being_played),
        cmocka_unit_test(every_requested_collection_is_made),
        cmocka_unit_test(g1_fits_eden_to_the_pause_goal),
        cmocka_unit_test(g1_marks_as_old_passes_its_threshold),
        cmocka_unit_test(a_concurrent_collector_runs_short_if_a_cycle_outlasts_the_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The metaspace policy against figures from real JVMs, and its invariants under any flags. */
#include "base/units.h"
#include "model/metaspace/policy.h"
#include "support/support.h"

enum { TRIALS = 2000, MOVES = 40 };

#define K(count) ((double)((count)*KB))
#define M(count) ((double)((count)*MB))

static const struct traits *jdk_of(int jdk)
{
    static struct traits traits;
    traits = traits_of((struct jvm_kind){ .jdk = jdk, .update = LATEST_UPDATE });
    return &traits;
}

static struct metaspace_policy policy_with(int jdk, double size, double cap)
{
    return metaspace_policy_of(jdk_of(jdk), (const double[]){ size, cap, NAN, NAN, NAN, NAN, NAN });
}

static void defaults_are_those_of_print_flags_final(void **state)
{
    (void)state;
    const double jdk11[] = { 21807104, INFINITY, GB, 40, 70, 339968, 5451776 };
    const double jdk17[] = { 22020096, INFINITY, GB, 40, 70, 327680, 5439488 };
    assert_memory_equal(policy_with(8, NAN, NAN).flags, jdk11, sizeof jdk11);
    assert_memory_equal(policy_with(11, NAN, NAN).flags, jdk11, sizeof jdk11);
    assert_memory_equal(policy_with(17, NAN, NAN).flags, jdk17, sizeof jdk17);
    assert_memory_equal(policy_with(25, NAN, NAN).flags, jdk17, sizeof jdk17);
}

static void flags_are_adjusted_as_each_jdk_does(void **state)
{
    (void)state;
    assert_near(policy_with(11, 50000000, NAN).flags[METASPACE_SIZE], 49999872, 0);
    assert_near(policy_with(17, 50000000, NAN).flags[METASPACE_SIZE], 49938432, 0);
    assert_near(policy_with(17, M(256), M(100)).flags[METASPACE_SIZE], M(100), 0);
    assert_near(policy_with(17, NAN, 50000000).flags[METASPACE_MAX_SIZE], 50000000, 0);
    assert_near(policy_with(11, NAN, M(256)).flags[METASPACE_CLASS_SPACE_SIZE], M(248), 0);
    assert_near(policy_with(17, NAN, M(256)).flags[METASPACE_CLASS_SPACE_SIZE], M(208), 0);
    assert_near(policy_with(17, NAN, M(8)).flags[METASPACE_CLASS_SPACE_SIZE], M(16), 0);
}

static void flags_that_stop_the_jvm_are_refused(void **state)
{
    (void)state;
    const double tiny_cap[] = { NAN, M(8), NAN, NAN, NAN, NAN, NAN }, crossed[] = { NAN, NAN, NAN, 80, NAN, NAN, NAN };
    assert_int_equal(metaspace_policy_refusal(jdk_of(11), tiny_cap), REFUSED_SMALL_CAP);
    assert_int_equal(metaspace_policy_refusal(jdk_of(17), tiny_cap), METASPACE_ACCEPTED);
    assert_int_equal(metaspace_policy_refusal(jdk_of(17), crossed), REFUSED_CROSSED_RATIOS);
}

static void shrinking_is_damped_and_stops_a_granule_above_the_floor(void **state)
{
    (void)state; /* G1 on JDK 17, with System.gc() five times. */
    const struct metaspace_policy policy = policy_with(17, NAN, NAN);
    const double after[] = { K(104448), K(96192), K(66368), K(21568), K(21568) };
    struct threshold threshold = { K(104448), 0 };
    for (size_t i = 0; i < COUNT_OF(after); i++) {
        metaspace_recompute(&policy, &threshold, K(448));
        assert_near(threshold.bytes, after[i], 0);
    }
}

static void growth_under_a_step_is_skipped(void **state)
{
    (void)state;
    const struct metaspace_policy policy = policy_with(17, NAN, NAN);
    struct threshold threshold = { K(24448), 0 };
    assert_int_equal(metaspace_recompute(&policy, &threshold, K(14720)), RESIZE_GROWTH_TOO_SMALL);
    assert_int_equal(metaspace_recompute(&policy, &threshold, K(35840)), RESIZE_GROWN);
    assert_near(threshold.bytes, K(59776), 0);
}

static int full_gcs_until_death(double cap)
{
    const struct metaspace_policy policy = policy_with(17, NAN, cap);
    struct threshold threshold = { policy.flags[METASPACE_SIZE], 0 };
    int count = 1;
    while (metaspace_ladder(&policy, &threshold, threshold.bytes, 1) != RUNG_OUT_OF_MEMORY)
        count++;
    return count;
}

static void an_unaligned_cap_is_climbed_a_step_at_a_time(void **state)
{
    (void)state; /* Serial on JDK 17 had so many threshold Full GCs before the OutOfMemoryError. */
    assert_int_equal(full_gcs_until_death(49938432), 3);
    assert_int_equal(full_gcs_until_death(50000000), 42);
}

static double below(uint64_t *seed, double limit)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return floor((double)(*seed >> 11) / (double)(UINT64_C(1) << 53) * limit);
}

static struct metaspace_policy any_policy(uint64_t *seed)
{
    static const int jdks[] = { 8, 11, 16, 17, 25 };
    const double limits[] = { M(300), M(600), M(3000), 120, 120, M(4), M(16) };
    double given[METASPACE_FLAG_COUNT];
    for (size_t flag = 0; flag < METASPACE_FLAG_COUNT; flag++)
        given[flag] = below(seed, 3) == 0 ? NAN : below(seed, limits[flag]);
    return metaspace_policy_of(jdk_of(jdks[(size_t)below(seed, 5)]), given);
}

static void the_threshold_keeps_between_floor_and_cap_under_any_flags(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        const struct metaspace_policy policy = any_policy(&seed);
        struct threshold threshold = { policy.flags[METASPACE_SIZE], 0 };
        for (int move = 0; move < MOVES && threshold.bytes < M(100000); move++) {
            double committed = below(&seed, threshold.bytes + 1), choice = below(&seed, 4);
            if (choice == 0)
                metaspace_step(&policy, &threshold, below(&seed, M(8)));
            else if (choice == 1)
                metaspace_ladder(&policy, &threshold, committed, below(&seed, M(1)));
            else
                metaspace_recompute(&policy, &threshold, committed);
            assert_true(threshold.bytes >= policy.flags[METASPACE_SIZE]);
            assert_true(threshold.bytes <= policy.flags[METASPACE_MAX_SIZE]);
            assert_true(threshold.bytes >= committed);
            assert_near(fmod(threshold.bytes, policy.granule_bytes), 0, 0);
        }
    }
}

static struct estimate around(uint64_t *seed, double bytes, double least, double granule)
{
    double spread = below(seed, 3) == 0 ? 1 : below(seed, 2) == 0 ? 8 : 200;
    return estimate_of(bytes, fmax(bytes - below(seed, spread) * granule, least),
                       bytes + below(seed, spread) * granule);
}

static void a_range_holds_the_result_of_every_value_in_it(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (int trial = 0; trial < TRIALS * 20; trial++) {
        const struct metaspace_policy policy = policy_with(trial % 2 == 0 ? 11 : 17, NAN, NAN);
        const struct policy_range policies = { policy, policy, policy };
        double granule = policy.granule_bytes, least = policy.flags[METASPACE_SIZE];
        int pct = (const int[]){ 0, 10, 40, 100 }[trial / 2 % 4];
        struct threshold truth = { least + below(&seed, M(30) / granule) * granule, pct };
        double committed = below(&seed, truth.bytes / granule) * granule;
        struct threshold_range range = { around(&seed, truth.bytes, least, granule), pct, trial % 3 == 0 ? 0 : pct,
                                         pct };
        range_recompute(&policies, &range, around(&seed, committed, 0, granule));
        metaspace_recompute(&policy, &truth, committed);
        assert_in_range(truth.bytes, range.bytes.low, range.bytes.high);
        assert_in_range(truth.shrink_pct, range.low_shrink_pct, range.high_shrink_pct);
        assert_near(range.bytes.value, truth.bytes, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(defaults_are_those_of_print_flags_final),
        cmocka_unit_test(flags_are_adjusted_as_each_jdk_does),
        cmocka_unit_test(flags_that_stop_the_jvm_are_refused),
        cmocka_unit_test(shrinking_is_damped_and_stops_a_granule_above_the_floor),
        cmocka_unit_test(growth_under_a_step_is_skipped),
        cmocka_unit_test(an_unaligned_cap_is_climbed_a_step_at_a_time),
        cmocka_unit_test(the_threshold_keeps_between_floor_and_cap_under_any_flags),
        cmocka_unit_test(a_range_holds_the_result_of_every_value_in_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

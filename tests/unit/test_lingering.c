/* The garbage that outlives a collection, from readings that were made up with a known live set. */
#include "model/heap/lingering.h"
#include "support/support.h"

static const double LIVE_BYTES = 20 * MB;

/* Full GCs that keep the live set and this share of what came in since the one before, which varies from 10M to 80M. */
static live_readings full_gcs_keeping(double share)
{
    live_readings readings = { 0 };
    for (int i = 0; i < 40; i++) {
        double fresh = (80.0 - 10 * (i % 8)) * MB, kept = LIVE_BYTES + share * fresh;
        *array_push(&readings) =
            (struct live_reading){ .kept_bytes = kept, .least_kept_bytes = kept, .fresh_bytes = fresh };
    }
    return readings;
}

static void what_full_gcs_keep_of_fresh_bytes_is_not_live(void **state)
{
    (void)state;
    live_readings readings = full_gcs_keeping(0.4);
    struct lingering lingering = lingering_of(&readings, false);
    array_each (reading, &readings) {
        assert_near(reading->kept_bytes - lingering_bytes(&lingering, reading), LIVE_BYTES, MB);
        assert_in_range(lingering_proven_bytes(&lingering, reading), LIVE_BYTES - MB, LIVE_BYTES);
    }
    array_free(&readings);
}

static void nothing_lingers_where_full_gcs_always_keep_the_same(void **state)
{
    (void)state;
    live_readings readings = full_gcs_keeping(0);
    struct lingering lingering = lingering_of(&readings, false);
    assert_near(lingering_bytes(&lingering, readings.items), 0, 0);
    assert_in_range(lingering_proven_bytes(&lingering, readings.items), LIVE_BYTES - MB, LIVE_BYTES);
    array_free(&readings);
}

static void one_full_gc_proves_only_what_was_there_before(void **state)
{
    (void)state;
    struct live_reading only = { .kept_bytes = 50 * MB, .least_kept_bytes = 50 * MB, .fresh_bytes = 30 * MB };
    struct lingering lingering = lingering_of(&(live_readings){ &only, 1, 1 }, false);
    assert_near(lingering_bytes(&lingering, &only), 0, 0);
    assert_near(lingering_proven_bytes(&lingering, &only), 20 * MB, 0);
}

static void full_gcs_after_cycles_show_what_the_cycles_left(void **state)
{
    (void)state; /* Each cycle leaves all of its turnover of 30M. */
    live_readings readings = { 0 };
    for (int i = 0; i < 20; i++) {
        *array_push(&readings) = (struct live_reading){ .kept_bytes = LIVE_BYTES + 30 * MB,
                                                        .turnover_bytes = 30 * MB,
                                                        .is_low_point = true };
        *array_push(&readings) = (struct live_reading){ .kept_bytes = LIVE_BYTES };
    }
    struct lingering lingering = lingering_of(&readings, false);
    assert_near(lingering_bytes(&lingering, readings.items), 30 * MB, MB);
    array_free(&readings);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_full_gcs_keep_of_fresh_bytes_is_not_live),
        cmocka_unit_test(nothing_lingers_where_full_gcs_always_keep_the_same),
        cmocka_unit_test(one_full_gc_proves_only_what_was_there_before),
        cmocka_unit_test(full_gcs_after_cycles_show_what_the_cycles_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The prices of a young pause's work, from pauses that were made up with known prices. */
#include "model/heap/young_cost.h"
#include "support/support.h"

static const double USUAL_MS[YOUNG_WORK_COUNT] = { 0.5, 0.3 / MB, 0.45 / MB, 0.03 / MB };

static void fit(const struct young_samples *samples, double prices_ms[YOUNG_WORK_COUNT])
{
    memcpy(prices_ms, USUAL_MS, sizeof USUAL_MS);
    young_prices_fit(samples, prices_ms);
}

static void only_memory_above_the_earlier_peak_is_touched(void **state)
{
    (void)state;
    double touched_bytes = 50 * MB, work[YOUNG_WORK_COUNT];
    young_work_of((struct young_gc){ 20 * MB, 8 * MB, 53 * MB }, &touched_bytes, work);
    assert_near(work[WORK_TOUCH], 3 * MB, 0);
    young_work_of((struct young_gc){ 20 * MB, 8 * MB, 40 * MB }, &touched_bytes, work);
    assert_near(work[WORK_TOUCH], 0, 0);
    /* What the application put in old itself, it also touched itself. */
    young_work_of((struct young_gc){ 20 * MB, 8 * MB, 90 * MB }, &touched_bytes, work);
    assert_near(work[WORK_TOUCH], 8 * MB, 0);
}

static void pauses_that_differ_give_their_prices(void **state)
{
    (void)state;
    static const double true_ms[YOUNG_WORK_COUNT] = { 6, 1.5 / MB, 0.8 / MB, 0.05 / MB };
    struct young_samples samples = { 0 };
    for (int i = 0; i < 420; i++) {
        const double work[YOUNG_WORK_COUNT] = { 1, (double)(i % 7) * MB, (double)(i % 5) * MB,
                                                (double)(i % 3) * 40 * MB };
        young_samples_add(&samples, work, young_work_ms(work, true_ms));
    }
    double prices_ms[YOUNG_WORK_COUNT];
    fit(&samples, prices_ms);
    for (enum young_work kind = 0; kind < YOUNG_WORK_COUNT; kind++)
        assert_near(prices_ms[kind] / true_ms[kind], 1, 0.1);
}

static void long_pauses_that_are_all_alike_are_put_down_to_copying(void **state)
{
    (void)state; /* At the usual prices, the 100M copied are 30 of 33 ms. These pauses take 150. */
    struct young_samples samples = { 0 };
    double touched_bytes = 8.0 * GB, work[YOUNG_WORK_COUNT], prices_ms[YOUNG_WORK_COUNT];
    young_work_of((struct young_gc){ 10.0 * GB, 100 * MB, 4.0 * GB }, &touched_bytes, work);
    for (int i = 0; i < 1000; i++)
        young_samples_add(&samples, work, 150);
    fit(&samples, prices_ms);
    assert_near(young_work_ms(work, prices_ms), 150, 1e-6);
    assert_near(prices_ms[WORK_COPY] * 100 * MB, 147, 2);
}

static void without_pauses_the_usual_prices_stay(void **state)
{
    (void)state;
    double prices_ms[YOUNG_WORK_COUNT];
    fit(&(struct young_samples){ 0 }, prices_ms);
    assert_memory_equal(prices_ms, USUAL_MS, sizeof prices_ms);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_memory_above_the_earlier_peak_is_touched),
        cmocka_unit_test(pauses_that_differ_give_their_prices),
        cmocka_unit_test(long_pauses_that_are_all_alike_are_put_down_to_copying),
        cmocka_unit_test(without_pauses_the_usual_prices_stay),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

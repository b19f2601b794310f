/* What reports compute from a run: thinned series, intervals and the breakdown of pause time. */
#include "support/support.h"

#include "analysis/breakdown.h"
#include "analysis/intervals.h"
#include "analysis/series.h"

enum { PAUSES = 20000, SPIKE_EVERY = 1009, FULL_GC_AT = 12345, SLICES = 100 };

/* A pause of 1 ms ends at each half of a second. Every 1009th takes 100 ms and as many more as came before it, and one
 * is a Full GC of 400 ms. */
static const struct analysis *long_run(void)
{
    struct text log = { 0 };
    text_addf(&log, "[0.001s][info][gc] Using Serial\n");
    for (int i = 0; i < PAUSES; i++) {
        int ms = i == FULL_GC_AT ? 400 : i % SPIKE_EVERY == 0 ? 100 + i / SPIKE_EVERY : 1;
        text_addf(&log, "[%d.500s][info][gc] GC(%d) Pause %s 30M->%dM(64M) %d.000ms\n", i, i,
                  i == FULL_GC_AT ? "Full (System.gc())" : "Young (Allocation Failure)", i == FULL_GC_AT ? 2 : 10, ms);
    }
    const char *path = scratch_file("long.log", text_span(&log));
    text_free(&log);
    return analyze_file(path, NULL);
}

static bool has_point(const point_list *points, double y)
{
    array_each (point, points) {
        if (point->y == y)
            return true;
    }
    return false;
}

static void thinning_keeps_every_spike_and_dip(void **state)
{
    (void)state;
    struct run_series thinned;
    series_of(long_run(), SLICES, &thinned);
    assert_true(thinned.thinned);
    for (size_t id = 0; id < SERIES_COUNT; id++)
        assert_in_range(thinned.series[id].count, 0, 2 * (SLICES + 2) + SLICES / 10);
    for (int spike = 0; spike * SPIKE_EVERY < PAUSES; spike++)
        assert_true(has_point(&thinned.series[SERIES_YOUNG_PAUSES], 100 + spike));
    assert_true(has_point(&thinned.series[SERIES_HEAP_AFTER], 2 * MB));
    assert_int_equal(thinned.marks.count, 1);
    assert_int_equal(thinned.marks.items[0].explained->reason, REASON_EXPLICIT);
    assert_near(thinned.series[SERIES_FULL_GCS].items[0].x, FULL_GC_AT + 0.1, 1e-3);
    series_free(&thinned);
}

static void a_short_run_keeps_every_point(void **state)
{
    (void)state;
    struct run_series series;
    series_of(analyze_file(fixture_path("jdk17-parallel-startup.log"), NULL), SLICES, &series);
    assert_int_equal(series.series[SERIES_YOUNG_PAUSES].count, 5); /* the JVM's own counts */
    assert_int_equal(series.series[SERIES_FULL_GCS].count, 4);
    assert_int_equal(series.series[SERIES_HITS].count, 4);
    assert_near(series.series[SERIES_THRESHOLD].items[0].y, 21 * MB, 0);
    assert_near(series.series[SERIES_THRESHOLD].items[1].y, 35 * MB, 0);
    assert_int_equal(series.series[SERIES_THRESHOLD_LOW].count, 0);
    series_free(&series);
}

typedef ARRAY(struct interval) interval_list;

static void keep_interval(const struct interval *interval, void *list)
{
    *array_push((interval_list *)list) = *interval;
}

static void intervals_count_what_ends_in_them(void **state)
{
    (void)state;
    interval_list list = { 0 };
    intervals_each(&long_run()->replay, 100 * NS_PER_S, keep_interval, &list);
    assert_int_equal(list.count, PAUSES / 100);
    array_each (interval, &list)
        assert_near(interval->figures.counts.pause_count.value, 100, 0);
    const struct interval *quiet = &list.items[1], *with_full_gc = &list.items[FULL_GC_AT / 100];
    assert_near(quiet->figures.counts.pause_total_ms.value, 100, 1e-9);
    assert_near(quiet->figures.pause_time_pct.value, 0.1, 1e-9);
    assert_near(quiet->figures.allocation_rate_bytes_per_s.value, 20 * MB, 0.01 * 20 * MB);
    assert_near(with_full_gc->figures.counts.full_gc_count.value, 1, 0);
    assert_near(with_full_gc->figures.counts.pause_max_ms.value, 400, 0);
    assert_near(with_full_gc->figures.heap_after_gc_min_bytes.value, 2 * MB, 0);
    array_free(&list);
}

static void the_breakdown_accounts_for_every_pause(void **state)
{
    (void)state;
    struct breakdown breakdown;
    breakdown_of(long_run()->run, &breakdown);
    const struct band *first = &breakdown.bands.items[0], *last = array_last(&breakdown.bands);
    assert_near(first->from_ms, 1, 0);
    assert_near(first->share.count, PAUSES - 21, 0);
    assert_near(last->to_ms, 500, 0);
    assert_near(last->share.total_ms, 400, 0);
    assert_int_equal(breakdown.causes.count, 2);
    assert_string_equal(breakdown.causes.items[0].name, "Allocation Failure");
    assert_near(breakdown.causes.items[0].total_ms, PAUSES - 21 + 20 * 100 + 190, 1e-6);
    breakdown_free(&breakdown);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_every_spike_and_dip),
        cmocka_unit_test(a_short_run_keeps_every_point),
        cmocka_unit_test(intervals_count_what_ends_in_them),
        cmocka_unit_test(the_breakdown_accounts_for_every_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

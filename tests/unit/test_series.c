/* What reports compute from a run: thinned series, intervals and the breakdown of pause time. */
#include "support/support.h"

#include "analysis/breakdown.h"
#include "analysis/intervals.h"
#include "analysis/series.h"

enum { PAUSES = 20000, SPIKE_EVERY = 1009, FULL_GC_AT = 12345, MOST_PAUSES = 1000 };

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

typedef ARRAY(struct series_row) row_list;

static void keep_row(const struct series_row *row, void *list)
{
    *array_push((row_list *)list) = *row;
}

static row_list rows_of(const struct analysis *analysis, size_t most_pauses)
{
    row_list rows = { 0 };
    series_each(&analysis->replay, most_pauses, keep_row, &rows);
    return rows;
}

static size_t count_known(const row_list *rows, enum series_column column)
{
    size_t count = 0;
    array_each (row, rows)
        count += isnan(row->values[column]) ? 0 : 1;
    return count;
}

static const struct series_row *row_with(const row_list *rows, enum series_column column, double value)
{
    array_each (row, rows) {
        if (row->values[column] == value)
            return row;
    }
    return NULL;
}

static void thinning_keeps_every_spike_and_dip_and_counts_the_rest(void **state)
{
    (void)state;
    row_list rows = rows_of(long_run(), MOST_PAUSES);
    assert_in_range(rows.count, 21, MOST_PAUSES / 2);
    for (int spike = 0; spike * SPIKE_EVERY < PAUSES; spike++)
        assert_non_null(row_with(&rows, SERIES_DURATION, 100 + spike));
    const struct series_row *full_gc = row_with(&rows, SERIES_HEAP_AFTER, 2 * MB);
    assert_int_equal(full_gc->explained->reason, REASON_EXPLICIT);
    assert_near(full_gc->values[SERIES_END], FULL_GC_AT + 0.5, 0);
    double pauses = (double)count_known(&rows, SERIES_DURATION), ms = 0;
    array_each (row, &rows) {
        pauses += fmax(row->values[SERIES_LEFT_OUT_PAUSES], 0);
        ms += fmax(row->values[SERIES_DURATION], 0) + fmax(row->values[SERIES_LEFT_OUT_MS], 0);
        assert_false(row->values[SERIES_LEFT_OUT_LONGEST] > 1);
    }
    assert_near(pauses, PAUSES, 0);
    assert_near(ms, PAUSES - 21 + 20 * 100 + 190 + 400, 1e-6);
    array_free(&rows);
}

static void a_run_at_the_limit_keeps_every_pause(void **state)
{
    (void)state;
    row_list rows = rows_of(long_run(), PAUSES);
    assert_int_equal(count_known(&rows, SERIES_DURATION), PAUSES);
    assert_int_equal(count_known(&rows, SERIES_LEFT_OUT_EVENTS), 0);
    array_free(&rows);
}

static void the_threshold_climbs_from_its_first_value(void **state)
{
    (void)state;
    row_list rows = rows_of(analyze_file(fixture_path("jdk17-parallel-startup.log"), NULL), MOST_PAUSES);
    assert_int_equal(count_known(&rows, SERIES_DURATION), 5 + 4); /* the JVM's own counts */
    assert_int_equal(count_known(&rows, SERIES_HIT), 4);
    assert_near(rows.items[0].values[SERIES_THRESHOLD], 21 * MB, 0);
    assert_near(row_with(&rows, SERIES_GC_ID, 1)->values[SERIES_THRESHOLD], 35 * MB, 0);
    assert_int_equal(count_known(&rows, SERIES_THRESHOLD_LOW), 0);
    array_free(&rows);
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
        cmocka_unit_test(thinning_keeps_every_spike_and_dip_and_counts_the_rest),
        cmocka_unit_test(a_run_at_the_limit_keeps_every_pause),
        cmocka_unit_test(the_threshold_climbs_from_its_first_value),
        cmocka_unit_test(intervals_count_what_ends_in_them),
        cmocka_unit_test(the_breakdown_accounts_for_every_pause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The heap's what-if on the recorded part of the accuracy benchmark: logs of real programs, and what really happened
 * with other heaps. The model was tuned on these programs, so this guards against drift and does not measure accuracy.
 * Each floor is a little under the share that the model reaches. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/unknown.h"
#include "support/support.h"

/* A row of fixtures/programs/reruns.tsv, and gcwhy's answer. */
struct rerun {
    char log[80], collector[20], outcome[20], flags[80];
    double young_gc_count, pause_total_ms, lacked_room_count;
    json_t *whatif;
};

struct reruns {
    struct rerun rows[400];
    size_t count;
};

static double next_number(char **cursor)
{
    return strtod(*cursor, cursor);
}

static int ask_about_every_rerun(void **state)
{
    static struct reruns reruns;
    FILE *file = fopen(fixture_path("programs/reruns.tsv"), "r");
    char line[300];

    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    while (fgets(line, sizeof line, file) != NULL) {
        assert_true(reruns.count < COUNT_OF(reruns.rows));
        struct rerun *row = &reruns.rows[reruns.count++];
        int names_end = 0;
        assert_int_equal(sscanf(line, "%79s %19s %19s%n", row->log, row->collector, row->outcome, &names_end), 3);
        char *cursor = line + names_end;
        row->young_gc_count = next_number(&cursor);
        row->pause_total_ms = next_number(&cursor);
        row->lacked_room_count = next_number(&cursor);
        assert_int_equal(sscanf(cursor, " %79[^\n]", row->flags), 1);
        row->whatif = json_at(shell_json("gcwhy whatif -f json \"$FIXTURES\"/programs/%s -- %s", row->log, row->flags),
                              "runs.0.whatif");
    }
    assert_int_equal(fclose(file), 0);
    *state = &reruns;
    return 0;
}

/* NAN where gcwhy gives no figure, so that every comparison is a miss. */
static double said(const struct rerun *row, const char *metric, const char *part)
{
    json_t *value = json_object_get(json_object_get(row->whatif, metric), part);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static double said_shortages(const struct rerun *row)
{
    static const char *const metrics[] = { "heap_full_gc_count", "growth_full_gc_count", "stall_count",
                                           "degenerated_gc_count" };
    double count = NAN;

    for (size_t i = 0; i < COUNT_OF(metrics); i++)
        count = plus_known(count, said(row, metrics[i], "predicted"));
    return count;
}

static bool any(const struct rerun *row)
{
    (void)row;
    return true;
}

static bool survived(const struct rerun *row)
{
    return strcmp(row->outcome, "survives") == 0;
}

static bool survived_on(const struct rerun *row, const char *collector)
{
    return survived(row) && strcmp(row->collector, collector) == 0;
}

static bool survived_with_young_pauses(const struct rerun *row)
{
    return survived_on(row, "g1") || survived_on(row, "parallel") || survived_on(row, "serial");
}

typedef bool rerun_test(const struct rerun *row);

static void assert_share(void **state, rerun_test *among, rerun_test *holds, size_t least_pct)
{
    const struct reruns *reruns = *state;
    const char *misses = "";
    size_t count = 0, hits = 0;

    for (const struct rerun *row = reruns->rows; row < reruns->rows + reruns->count; row++) {
        if (!among(row))
            continue;
        count++;
        if (holds(row))
            hits++;
        else
            misses = formatted("%s\n  %s %s", misses, row->log, row->flags);
    }
    print_message("%zu of %zu reruns\n", hits, count);
    if (count > 0 && 100 * hits >= least_pct * count)
        return;
    (void)fprintf(stderr, "The misses:%s\n", misses);
    fail_msg("that is under %zu%%", least_pct);
}

static bool young_is_close(const struct rerun *row)
{
    double allowed = survived_on(row, "g1") ? 0.20 : survived_on(row, "parallel") ? 0.15 : 0.10;
    return fabs(said(row, "young_gc_count", "predicted") - row->young_gc_count) <= allowed * row->young_gc_count;
}

static void young_gcs_are_close_to_the_reruns(void **state)
{
    assert_share(state, survived_with_young_pauses, young_is_close, 74);
}

static bool pause_is_close(const struct rerun *row)
{
    return fabs(log(said(row, "pause_total_ms", "predicted") / row->pause_total_ms)) <= log(1.4);
}

static void pause_time_is_close_to_the_reruns(void **state)
{
    assert_share(state, survived_with_young_pauses, pause_is_close, 74);
}

/* The mean of the errors, as logarithms of factors, moves with a constant that tips no rerun over a limit. */
static void the_mean_errors_are_small(void **state)
{
    const struct reruns *reruns = *state;
    double count = 0, young = 0, pause = 0, shortages = 0;

    for (const struct rerun *row = reruns->rows; row < reruns->rows + reruns->count; row++) {
        if (!survived_with_young_pauses(row))
            continue;
        count++;
        young += fabs(log(said(row, "young_gc_count", "predicted") / row->young_gc_count));
        pause += fabs(log(said(row, "pause_total_ms", "predicted") / row->pause_total_ms));
        shortages += fabs(log((said_shortages(row) + 1) / (row->lacked_room_count + 1)));
    }
    print_message("%.3f, %.3f and %.3f\n", young / count, pause / count, shortages / count);
    assert_true(young / count < 0.17);
    assert_true(pause / count < 0.277);
    assert_true(shortages / count < 0.277);
}

static bool in_range(const struct rerun *row, const char *metric, double truth)
{
    return said(row, metric, "low") <= truth && truth <= said(row, metric, "high");
}

static bool ranges_hold(const struct rerun *row)
{
    return in_range(row, "young_gc_count", row->young_gc_count) && in_range(row, "pause_total_ms", row->pause_total_ms);
}

static bool young_range_is_narrow(const struct rerun *row)
{
    return said(row, "young_gc_count", "high") <= 2.2 * said(row, "young_gc_count", "low");
}

static bool pause_range_is_narrow(const struct rerun *row)
{
    return said(row, "pause_total_ms", "high") <= 2.8 * said(row, "pause_total_ms", "low");
}

static void ranges_hold_the_truth_and_are_narrow(void **state)
{
    assert_share(state, survived_with_young_pauses, ranges_hold, 89);
    assert_share(state, survived_with_young_pauses, young_range_is_narrow, 67);
    assert_share(state, survived_with_young_pauses, pause_range_is_narrow, 57);
}

static bool lack_of_room_is_right(const struct rerun *row)
{
    return row->lacked_room_count > 0 ? said_shortages(row) >= 0.5 : said_shortages(row) < 0.5;
}

static void lack_of_room_is_foreseen(void **state)
{
    assert_share(state, survived, lack_of_room_is_right, 93);
}

static bool says(const struct rerun *row, const char *outcome)
{
    return strcmp(json_string_value(json_at(row->whatif, "outcome")), outcome) == 0;
}

static bool outcome_is_right(const struct rerun *row)
{
    return says(row, row->outcome);
}

static bool outcome_is_not_wrong(const struct rerun *row)
{
    return outcome_is_right(row) || says(row, "cannot-tell");
}

static void the_outcome_is_never_wrong_and_mostly_definite(void **state)
{
    assert_share(state, any, outcome_is_not_wrong, 100);
    assert_share(state, any, outcome_is_right, 65);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(young_gcs_are_close_to_the_reruns),
        cmocka_unit_test(pause_time_is_close_to_the_reruns),
        cmocka_unit_test(the_mean_errors_are_small),
        cmocka_unit_test(ranges_hold_the_truth_and_are_narrow),
        cmocka_unit_test(lack_of_room_is_foreseen),
        cmocka_unit_test(the_outcome_is_never_wrong_and_mostly_definite),
    };
    return cmocka_run_group_tests(tests, ask_about_every_rerun, NULL);
}

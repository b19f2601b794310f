/* A recorded part of the accuracy benchmark, scored against the JVMs' traces and reruns. Its runs were picked so that a
 * large change to a heuristic of the replay or the what-if makes a score worse. The limits are today's accuracy:
 * tighten them when the model improves. */
#include <stdio.h>

#include "model/whatif/metaspace.h"
#include "support/support.h"

/* Each is a sum over the runs, and lower is better. An error or width is a share of the truth, and counts up to 1. */
enum score {
    THRESHOLD_ERROR,
    THRESHOLD_WIDTH,
    THRESHOLDS_OUTSIDE,
    FLAG_ERROR,
    FLAG_WIDTH,
    FLAGS_OUTSIDE,
    DISAGREEMENTS,
    WRONG_LIMITS,
    COUNT_ERROR,
    COUNT_WIDTH,
    COUNTS_OUTSIDE,
    PEAK_ERROR,
    PEAK_WIDTH,
    PEAKS_OUTSIDE,
    UNDECIDED_OUTCOMES,
    WRONG_OUTCOMES,
    SCORE_COUNT
};

/* A row of truth.tsv. */
struct recording {
    char name[64], first_name[64], flags[256], outcome[16];
    double metadata_gcs, peak_kb;
    char thresholds[4096];
};

/* Adds to a score of error, and to the two after it. */
static void add_estimate(double *scores, struct estimate said, double truth)
{
    double scale = fmax(truth, 1);
    scores[0] += said.value == truth ? 0 : fmin(fabs(said.value - truth) / scale, 1);
    scores[1] += said.low == said.high ? 0 : fmin((said.high - said.low) / scale, 1);
    scores[2] += said.low > truth || said.high < truth;
}

static void score_thresholds(const struct run *run, const struct metaspace_replay *replay, const char *truths,
                             double *scores)
{
    for (char *rest; *truths != '\0' && *truths != '-'; truths = rest) {
        double gc_id = strtod(truths, &rest), truth = strtod(rest + 1, &rest);
        struct estimate said = estimate_unknown();
        array_each (row, &replay->thresholds) {
            if (row->reason != THRESHOLD_INITIAL && row->reason != THRESHOLD_STEP &&
                amount_value(run->events.items[row->event].gc_id) == gc_id)
                said = estimate_of(amount_bytes(row->to_kb), amount_bytes(row->low_kb), amount_bytes(row->high_kb));
        }
        add_estimate(&scores[THRESHOLD_ERROR], said, truth);
    }
    scores[DISAGREEMENTS] += (double)metaspace_disagreement_count(replay);
}

/* What the log alone gives of the flags and the limits, against what the JVM was given. */
static void score_inference(const struct metaspace_replay *untold, const struct metaspace_replay *told, double *scores)
{
    for (enum metaspace_flag flag = 0; flag <= METASPACE_MIN_FREE_RATIO; flag++)
        add_estimate(&scores[FLAG_ERROR], untold->settings[flag].is, told->policy.flags[flag]);
    for (size_t i = 0; i < untold->hits.count && i < told->hits.count; i++)
        scores[WRONG_LIMITS] += untold->hits.items[i].kind != told->hits.items[i].kind;
}

static void score_whatif(const struct run *first, const double *given, const struct recording *rerun, double *scores)
{
    struct metaspace_replay replay;
    struct metaspace_whatif whatif;
    metaspace_replay(first, &replay);
    metaspace_whatif(first, &replay, given, &whatif);
    scores[UNDECIDED_OUTCOMES] += whatif.outcome == OUTCOME_CANNOT_TELL;
    scores[WRONG_OUTCOMES] +=
        whatif.outcome != OUTCOME_CANNOT_TELL && strcmp(whatif_outcome_id(whatif.outcome), rerun->outcome) != 0;
    if (strcmp(rerun->outcome, "survives") == 0 && !first->traits.cycles_start_when_polled) {
        add_estimate(&scores[COUNT_ERROR], whatif.gc_count, rerun->metadata_gcs);
        if (rerun->peak_kb > 0)
            add_estimate(&scores[PEAK_ERROR], whatif.peak_bytes, rerun->peak_kb * KB);
    }
    metaspace_whatif_free(&whatif);
    metaspace_replay_free(&replay);
}

static const struct run *recorded_run(const char *name, const char *flags)
{
    return load_run(fixture_path(formatted("reruns/%s.log.xz", name)), flags);
}

static void score_recording(const struct recording *recording, double *scores)
{
    const struct run *runs[] = { recorded_run(recording->name, NULL), recorded_run(recording->name, recording->flags) };
    struct metaspace_replay replays[2];
    for (size_t i = 0; i < 2; i++) {
        metaspace_replay(runs[i], &replays[i]);
        score_thresholds(runs[i], &replays[i], recording->thresholds, scores);
    }
    score_inference(&replays[0], &replays[1], scores);
    if (strcmp(recording->name, recording->first_name) != 0)
        score_whatif(recorded_run(recording->first_name, NULL), replays[1].given, recording, scores);
    metaspace_replay_free(&replays[0]);
    metaspace_replay_free(&replays[1]);
}

static bool read_recording(FILE *file, struct recording *row)
{
    char gcs[16], peak[16];
    if (fscanf(file, "%63s %63s %255[^\t] %15s %15s %15s %4095[^\n]", row->name, row->first_name, row->flags,
               row->outcome, gcs, peak, row->thresholds) != 7)
        return false;
    row->metadata_gcs = strtod(gcs, NULL);
    row->peak_kb = strtod(peak, NULL);
    return true;
}

static void no_score_is_worse_than_its_limit(void **state)
{
    (void)state;
    static const double limits[SCORE_COUNT] = {
        [THRESHOLD_ERROR] = 14.08, [THRESHOLD_WIDTH] = 32.59, [THRESHOLDS_OUTSIDE] = 12, [FLAG_ERROR] = 4.84,
        [FLAG_WIDTH] = 7.23,       [FLAGS_OUTSIDE] = 3,       [DISAGREEMENTS] = 0,       [WRONG_LIMITS] = 0,
        [COUNT_ERROR] = 6.86,      [COUNT_WIDTH] = 14.91,     [COUNTS_OUTSIDE] = 1,      [PEAK_ERROR] = 1.2,
        [PEAK_WIDTH] = 4.19,       [PEAKS_OUTSIDE] = 4,       [UNDECIDED_OUTCOMES] = 4,  [WRONG_OUTCOMES] = 0,
    };
    double scores[SCORE_COUNT] = { 0 };
    FILE *file = fopen(fixture_path("reruns/truth.tsv"), "r");
    assert_true(file != NULL && fscanf(file, "%*[^\n]") == 0);
    for (struct recording recording; read_recording(file, &recording);)
        score_recording(&recording, scores);
    assert_true(feof(file) && scores[THRESHOLD_WIDTH] > 0);
    fclose(file);
    for (enum score score = 0; score < SCORE_COUNT; score++) {
        if (scores[score] > limits[score])
            fail_msg("score %d is %.3f, above its limit of %.3f", score, scores[score], limits[score]);
    }
}

static void the_bounds_on_live_classes_hold_on_a_busy_machine(void **state)
{
    (void)state; /* The JVM of the first unloaded nothing. The second's rerun lived under a cap of 32M. */
    const struct metaspace_demand *g1 =
        &analyze_file(fixture_path("busy/jdk17-g1-startup.log.xz"), NULL)->replay.metaspace.demand;
    assert_true(array_last(&g1->points)->live_high_bytes >= 34891 * KB);
    assert_true(analyze_file(fixture_path("busy/jdk21-zgc-groovy.log.xz"), NULL)->replay.metaspace.demand.held_bytes <
                32 * MB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_score_is_worse_than_its_limit),
        cmocka_unit_test(the_bounds_on_live_classes_hold_on_a_busy_machine),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

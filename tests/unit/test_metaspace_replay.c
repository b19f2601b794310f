/* The replay of ordinary logs against the JVM's own trace of the same run. */
#include <stdio.h>
#include <unistd.h>

#include "report/words/model.h"
#include "support/support.h"

/* The threshold after each collection that recomputed it. */
struct truth {
    double gc_id, bytes;
};

typedef ARRAY(struct truth) truth_list;

static double number_after(const char *line, const char *label)
{
    const char *at = strstr(line, label);
    return at != NULL ? strtod(at + strlen(label) + strspn(at + strlen(label), " :"), NULL) : NAN;
}

static double metaspace_size_of(const char *stem)
{
    double set_mb = number_after(shell("grep '^%s\t' \"$FIXTURES\"/manifest.tsv", stem).out, "-XX:MetaspaceSize=");
    return set_mb > 0 ? set_mb * MB : strstr(stem, "jdk11") ? 21807104 : 21 * MB;
}

/* The trace prints each step and each growth. Of a shrink it prints the amount, also when it is too small to apply. */
static truth_list read_trace(const char *stem)
{
    truth_list truths = { 0 };
    FILE *file = fopen(fixture_path(formatted("%s.trace", stem)), "r");
    assert_non_null(file);
    double bytes = metaspace_size_of(stem);
    for (char line[512]; fgets(line, sizeof line, file) != NULL;) {
        double grown = number_after(line, "new metaspace HWM") * KB, shrunk = number_after(line, "shrink_bytes") * KB;
        if (strstr(line, "Increase capacity to GC") != NULL)
            bytes = number_after(strstr(line, "from"), " to ");
        else if (strstr(line, "used_after_gc") != NULL)
            *array_push(&truths) = (struct truth){ number_after(line, "GC("), bytes };
        else if (truths.count > 0 && (grown > 0 || shrunk >= number_after(line, "MinMetaspaceExpansion") * KB))
            bytes = array_last(&truths)->bytes = grown > 0 ? grown : bytes - shrunk;
    }
    fclose(file);
    return truths;
}

static const char *stem_of(const char *name)
{
    return formatted("%.*s", (int)strcspn(name, "."), name);
}

static const struct analysis *analyze_fixture(const char *name, const char *flags)
{
    const char *path = fixture_path(name);
    return analyze_file(access(path, R_OK) == 0 ? path : formatted("%s.gz", path), flags);
}

static const struct metaspace_replay *replay_of(const char *name, const char *flags)
{
    return &analyze_fixture(name, flags)->replay.metaspace;
}

static bool recomputes(const struct threshold_row *row)
{
    return row->reason != THRESHOLD_INITIAL && row->reason != THRESHOLD_STEP;
}

struct score {
    size_t count, exact, near, inside;
};

static void add_score(struct score *score, const char *name, const char *flags)
{
    const struct metaspace_replay *replay = replay_of(name, flags);
    truth_list truths = read_trace(stem_of(name));
    size_t seen = 0;
    array_each (row, &replay->thresholds) {
        if (!recomputes(row) || seen++ >= truths.count)
            continue;
        double truth = truths.items[seen - 1].bytes, value = amount_bytes(row->to_kb);
        score->exact += value == truth && amount_bytes(row->low_kb) == truth && amount_bytes(row->high_kb) == truth;
        score->near += fabs(value - truth) <= fmax(0.03 * truth, 2 * MB);
        score->inside += amount_bytes(row->low_kb) <= truth && !(amount_bytes(row->high_kb) < truth);
    }
    if (seen != truths.count || metaspace_disagreement_count(replay) > 0)
        fail_msg("%s: %zu recomputations for %zu, %zu disagreements", name, seen, truths.count,
                 metaspace_disagreement_count(replay));
    score->count += truths.count;
    array_free(&truths);
}

static struct score score_logs(const char *pattern)
{
    struct score score = { 0 };
    for (const char *const *name = fixture_names(formatted("%s.trace", pattern)); *name != NULL; name++)
        add_score(&score, formatted("%s.log", stem_of(*name)), NULL);
    assert_true(score.count > 0);
    return score;
}

static void serial_and_parallel_are_exact_to_the_byte_without_flags(void **state)
{
    (void)state;
    const char *const patterns[] = { "jdk17-serial-*", "jdk2?-serial-*", "jdk[12]?-parallel-*" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct score score = score_logs(patterns[i]);
        assert_int_equal(score.exact, score.count);
    }
}

static void other_collectors_are_near_and_inside_their_ranges(void **state)
{
    (void)state;
    const char *const patterns[] = { "jdk11-serial-*", "*-g1-*", "*-zgc-*", "*-shenandoah-*", "*-cms-*" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        struct score score = score_logs(patterns[i]);
        assert_true(score.near * 100 >= score.count * 95);
        assert_int_equal(score.inside, score.count);
    }
}

static void jstat_gives_the_thresholds_of_the_same_jvm(void **state)
{
    (void)state;
    struct score score = { 0 };
    for (const char *const *name = fixture_names("jdk[12]?-[ps][ae]r*l-sampled.jstat"); *name != NULL; name++)
        add_score(&score, *name, NULL);
    add_score(&score, "jdk17-parallel-plateau.jstat", NULL); /* four hits lie between its first two rows */
    add_score(&score, "jdk17-g1-sampled.jstat", "-XX:+UseG1GC");
    assert_int_equal(score.near, score.count);
    assert_int_equal(score.inside, score.count);
}

static void jstat_bounds_hold_the_count_in_the_log(void **state)
{
    (void)state;
    const char *const patterns[] = { "jdk[12]?-parallel-*[dgu].jstat", "jdk8-parallel-*[du].jstat",
                                     "jdk17-g1-sampled.jstat" };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++) {
            const struct analysis *dump = analyze_fixture(*name, NULL);
            const struct analysis *log = analyze_fixture(formatted("%s.log", stem_of(*name)), NULL);
            struct estimate count = metaspace_gc_count(dump->run, &dump->replay.metaspace);
            double logged = metaspace_gc_count(log->run, &log->replay.metaspace).value;
            if (!(count.low <= logged && logged <= count.high && fabs(count.value - logged) <= 1))
                fail_msg("%s: %.0f (%.0f to %.0f) for %.0f", *name, count.value, count.low, count.high, logged);
        }
    }
}

static void jdk_8_is_exact_with_print_heap_at_gc_and_bounded_without(void **state)
{
    (void)state; /* Each is what the log shows as committed at the following hit. */
    const double hits_kb[] = { 35416, 59028, 98380, 163968 };
    const struct metaspace_replay *exact = replay_of("jdk8-parallel-startup-heap-at-gc.log", NULL);
    const struct metaspace_replay *ranged = replay_of("jdk8-parallel-startup.log", NULL);
    for (size_t i = 0; i < COUNT_OF(hits_kb); i++) {
        const struct threshold_row *row = &ranged->thresholds.items[i + 1];
        assert_near(amount_value(exact->thresholds.items[i + 1].to_kb), hits_kb[i], 0);
        assert_in_range(hits_kb[i], amount_value(row->low_kb), amount_value(row->high_kb));
        assert_near(amount_value(row->low_kb), amount_value(row->high_kb), hits_kb[i] / 50);
    }
}

static void check_setting(const char *name, const char *flags, enum metaspace_flag flag, double value,
                          enum setting_origin origin)
{
    const struct metaspace_setting *setting = &replay_of(name, flags)->settings[flag];
    assert_near(setting->is.value, value, 0);
    assert_int_equal(setting->origin, origin);
}

static void each_flag_says_where_it_came_from(void **state)
{
    (void)state;
    check_setting("jdk17-parallel-startup.log", NULL, METASPACE_SIZE, 21 * MB, SETTING_DEFAULT);
    check_setting("jdk17-parallel-healthy.log", NULL, METASPACE_SIZE, 21 * MB, SETTING_ASSUMED);
    check_setting("jdk17-parallel-startup-48m.log", NULL, METASPACE_SIZE, 48 * MB, SETTING_INFERRED);
    check_setting("jdk25-g1-startup-48m.log", NULL, METASPACE_SIZE, 48 * MB, SETTING_INFERRED);
    check_setting("jdk8-parallel-startup-48m.log", NULL, METASPACE_SIZE, 48 * MB, SETTING_HEADER);
    check_setting("jdk17-parallel-startup-48m.log", "-XX:MetaspaceSize=48m", METASPACE_SIZE, 48 * MB, SETTING_USER);
    check_setting("jdk17-parallel-metaspace-cap.log", NULL, METASPACE_MAX_SIZE, 64 * MB, SETTING_OOM_REPORT);
    check_setting("jdk17-g1-loader-churn-equal-sizes.log", NULL, METASPACE_MAX_SIZE, 64 * MB, SETTING_INFERRED);
    check_setting("jdk17-parallel-startup-equal-sizes.log", NULL, METASPACE_MAX_SIZE, 256 * MB, SETTING_INFERRED);
}

static void a_metaspace_size_that_was_never_reached_is_only_bounded(void **state)
{
    (void)state;
    const struct metaspace_replay *replay = replay_of("jdk17-parallel-startup-equal-sizes.log", NULL);
    assert_int_equal(replay->settings[METASPACE_SIZE].origin, SETTING_UNKNOWN);
    assert_in_range(replay->settings[METASPACE_SIZE].is.low, 64 * MB, 256 * MB);
    assert_false(amount_known(replay->thresholds.items[0].to_kb));
    assert_int_equal(metaspace_disagreement_count(replay), 0);
}

static const char *first_disagreement(const char *name, const char *flags)
{
    string_list sentences = { 0 };
    metaspace_word_disagreements(&analyze_fixture(name, flags)->replay, &sentences);
    const char *first = formatted("%s", sentences.count > 0 ? sentences.items[0] : "");
    string_list_free(&sentences);
    return first;
}

static void wrong_flags_are_reported_and_the_log_is_followed(void **state)
{
    (void)state;
    const struct metaspace_replay *replay = replay_of("jdk17-parallel-startup.log", "-XX:MetaspaceSize=128m");
    assert_true(metaspace_disagreement_count(replay) > 0);
    assert_contains(first_disagreement("jdk17-parallel-startup.log", "-XX:MetaspaceSize=128m"),
                    "at 128M, but metaspace asked for a collection at 21.0M");
    assert_near(amount_bytes(replay->hits.items[0].threshold_kb), 21 * MB, 0);
    assert_contains(first_disagreement("jdk17-parallel-metaspace-cap.log", "-XX:MaxMetaspaceSize=128m"),
                    "OutOfMemoryError report says 64.0M");
}

static enum hit_kind last_hit_kind(const char *name)
{
    const struct metaspace_replay *replay = replay_of(name, NULL);
    assert_true(replay->hits.count > 0);
    return array_last(&replay->hits)->kind;
}

static void the_last_hit_names_the_limit_that_the_jvm_was_given(void **state)
{
    (void)state;
    for (const char *const *name = fixture_names("jdk[128]*-metaspace-cap.log"); *name != NULL; name++)
        assert_int_equal(last_hit_kind(*name), HIT_CAP);
    for (const char *const *name = fixture_names("*-class-space-full.log"); *name != NULL; name++)
        assert_int_equal(last_hit_kind(*name), HIT_CLASS_SPACE);
    for (const char *const *name = fixture_names("jdk[128]*-startup*.log"); *name != NULL; name++) {
        const struct metaspace_replay *replay = replay_of(*name, NULL);
        array_each (hit, &replay->hits)
            assert_int_equal(hit->kind, HIT_THRESHOLD);
    }
}

static void permgen_and_epsilon_have_no_threshold(void **state)
{
    (void)state;
    assert_int_equal(replay_of("jdk7-parallel-permgen.log", NULL)->obstacle, METASPACE_IS_PERMGEN);
    assert_int_equal(replay_of("jdk7-parallel-permgen.log", NULL)->thresholds.count, 0);
    assert_int_equal(replay_of("jdk17-epsilon-basic.log", NULL)->thresholds.count, 0);
}

static void only_a_complete_collection_proves_what_is_live(void **state)
{
    (void)state;
    assert_true(replay_of("jdk17-serial-loader-churn.log", NULL)->unloadings.items[0].proves_live);
    assert_true(replay_of("jdk17-zgc-loader-churn.log", NULL)->unloadings.items[0].proves_live);
    assert_false(replay_of("jdk17-g1-loader-churn.log", NULL)->unloadings.items[0].proves_live);
    assert_false(replay_of("jdk25-zgc-gen-loader-churn.log", NULL)->unloadings.items[0].proves_live);
}

static void a_row_is_worded_with_its_arithmetic(void **state)
{
    (void)state;
    const struct metaspace_replay *replay = replay_of("jdk21-serial-startup.log", NULL);
    struct text words = { 0 };
    metaspace_word_hit(replay, &replay->hits.items[0], &words);
    assert_string_equal(text_string(&words),
                        "metaspace needed more than its threshold of 21.0M (the default MetaspaceSize)");
    text_clear(&words);
    metaspace_word_row(replay, &replay->thresholds.items[replay->hits.items[0].row], &words);
    assert_string_equal(text_string(&words),
                        "Nothing was unloaded. To keep 40% free, the threshold rose to 21.0M / 0.6 = 35.0M.");
    text_free(&words);
}

/* Serial on JDK 11 logs no size after unloading. The JVM's trace has 132820992 after GC(2), and 133476352 after GC(3).
 */
static void a_hit_bounds_the_thresholds_before_collections_that_cannot_have_lowered_them(void **state)
{
    (void)state;
    static const char log[] = "[0.003s] Using Serial\n"
                              "[0.366s] GC(0) DefNew: 69952K->8704K(78656K)\n"
                              "[0.366s] GC(0) Metaspace: 20007K(20736K)->20007K(20736K) NonClass: "
                              "17159K(17664K)->17159K(17664K) Class: 2848K(3072K)->2848K(3072K)\n"
                              "[0.366s] GC(0) Pause Young (Allocation Failure) 68M->13M(247M) 9.706ms\n"
                              "[0.848s] GC(1) Metaspace: 47474K(49152K)->47474K(49152K)\n"
                              "[0.848s] GC(1) Pause Full (Metadata GC Threshold) 70M->15M(247M) 11.710ms\n"
                              "[1.369s] GC(2) Metaspace: 79090K(81920K)->79090K(81920K)\n"
                              "[1.373s] GC(2) Pause Full (Metadata GC Threshold) 72M->17M(247M) 19.077ms\n"
                              "[1.750s] GC(3) Metaspace: 87154K(90496K)->87154K(90496K)\n"
                              "[1.759s] GC(3) Pause Full (System.gc()) 63M->20M(247M) 24.720ms\n"
                              "[1.765s] GC(4) Metaspace: 46122K(78208K)->46122K(78208K)\n"
                              "[1.765s] GC(4) Pause Full (System.gc()) 20M->14M(247M) 5.218ms\n"
                              "[2.294s] GC(5) Metaspace: 75997K(80512K)->75997K(80512K)\n"
                              "[2.294s] GC(5) Pause Young (Allocation Failure) 83M->18M(247M) 11.128ms\n"
                              "[2.953s] GC(6) Metaspace: 111676K(116224K)->111676K(116224K)\n"
                              "[2.953s] GC(6) Pause Young (Allocation Failure) 86M->19M(247M) 2.554ms\n"
                              "[3.213s] GC(7) Metaspace: 125307K(130304K)->125307K(130304K)\n"
                              "[3.227s] GC(7) Pause Full (Metadata GC Threshold) 47M->17M(247M) 32.978ms\n";
    const struct metaspace_replay *replay =
        &analyze_file(scratch_file("serial-11.log", span_of(log)), NULL)->replay.metaspace;
    static const double truths[] = { [2] = 132820992, [3] = 133476352 };
    for (size_t gc = 2; gc < COUNT_OF(truths); gc++) {
        const struct threshold_row *row = &replay->thresholds.items[gc];
        assert_int_equal(row->event, gc);
        assert_near(amount_bytes(row->to_kb), truths[gc], 0.01 * truths[gc]);
        assert_true(amount_bytes(row->low_kb) <= truths[gc] && truths[gc] <= amount_bytes(row->high_kb));
    }
}

/* The JVM had -XX:MetaspaceSize=96m, and its trace has the threshold at 96M or 101646336 throughout. */
static void a_hit_without_a_size_bounds_nothing_once_the_log_contradicts_the_model(void **state)
{
    (void)state;
    static const char log[] = "[0.004s] Version: 21.0.10-internal-adhoc.conda.src (release)\n"
                              "[0.131s] Using The Z Garbage Collector\n"
                              "[0.350s] GC(0) Garbage Collection (Warmup)\n"
                              "[0.382s] GC(0) Metaspace: 0M used, 1M committed, 1088M reserved\n"
                              "[0.382s] GC(0) Garbage Collection (Warmup) 52M(20%)->28M(11%)\n"
                              "[0.653s] GC(1) Garbage Collection (Warmup)\n"
                              "[0.672s] GC(1) Metaspace: 13M used, 13M committed, 1088M reserved\n"
                              "[0.672s] GC(1) Garbage Collection (Warmup) 58M(23%)->28M(11%)\n"
                              "[1.149s] GC(2) Garbage Collection (Warmup)\n"
                              "[1.182s] GC(2) Metaspace: 27M used, 27M committed, 1088M reserved\n"
                              "[1.182s] GC(2) Garbage Collection (Warmup) 82M(32%)->30M(12%)\n"
                              "[2.434s] GC(3) Garbage Collection (Metadata GC Threshold)\n"
                              "[2.532s] GC(3) Metaspace: 31M used, 32M committed, 1152M reserved\n"
                              "[2.532s] GC(3) Garbage Collection (Metadata GC Threshold) 166M(65%)->34M(13%)\n"
                              "[3.754s]  Metaspace       used 88946K, committed 90240K, reserved 1179648K\n";
    const struct metaspace_replay *replay =
        &analyze_file(scratch_file("zgc-21.log", span_of(log)), NULL)->replay.metaspace;
    assert_true(metaspace_disagreement_count(replay) > 0 && replay->thresholds.count > 1);
    array_each (row, &replay->thresholds)
        assert_false(amount_bytes(row->high_kb) < 96 * MB);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(serial_and_parallel_are_exact_to_the_byte_without_flags),
        cmocka_unit_test(other_collectors_are_near_and_inside_their_ranges),
        cmocka_unit_test(jstat_gives_the_thresholds_of_the_same_jvm),
        cmocka_unit_test(jstat_bounds_hold_the_count_in_the_log),
        cmocka_unit_test(jdk_8_is_exact_with_print_heap_at_gc_and_bounded_without),
        cmocka_unit_test(each_flag_says_where_it_came_from),
        cmocka_unit_test(a_metaspace_size_that_was_never_reached_is_only_bounded),
        cmocka_unit_test(wrong_flags_are_reported_and_the_log_is_followed),
        cmocka_unit_test(the_last_hit_names_the_limit_that_the_jvm_was_given),
        cmocka_unit_test(permgen_and_epsilon_have_no_threshold),
        cmocka_unit_test(only_a_complete_collection_proves_what_is_live),
        cmocka_unit_test(a_hit_bounds_the_thresholds_before_collections_that_cannot_have_lowered_them),
        cmocka_unit_test(a_hit_without_a_size_bounds_nothing_once_the_log_contradicts_the_model),
        cmocka_unit_test(a_row_is_worded_with_its_arithmetic),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

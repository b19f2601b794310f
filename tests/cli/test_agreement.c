/* One name has one value: on every fixture, each kind of output gives the figures that the analysis has. */
#include "analysis/series.h"
#include "report/words/words.h"
#include "support/timelines.h"

static const enum metric_id in_text[] = { METRIC_pause_total_ms, METRIC_live_set_bytes,
                                          METRIC_allocation_rate_bytes_per_s };

static const enum metric_id in_intervals[] = {
    METRIC_span_s,
    METRIC_pause_count,
    METRIC_pause_total_ms,
    METRIC_pause_time_pct,
    METRIC_young_gc_count,
    METRIC_full_gc_count,
    METRIC_stall_count,
    METRIC_heap_used_peak_bytes,
    METRIC_allocation_rate_bytes_per_s,
    METRIC_promotion_rate_bytes_per_s,
};

struct subject {
    const char *name;
    const struct analysis *analysis;
};

/* Outputs round to whole bytes, or to six decimals. */
static void check(const struct subject *subject, const char *output, size_t metric, double printed)
{
    double value = subject->analysis->metrics[metric].value;
    if (isnan(value) != isnan(printed) ||
        fabs(value - printed) > (unit_is_whole(metric_at(metric)->unit) ? 0.5 : 0.001))
        fail_msg("%s: %s has %g for %s, which is %g", subject->name, output, printed, metric_at(metric)->name, value);
}

static void check_json(const struct subject *subject)
{
    json_t *run = json_at(shell_json("gcwhy --format json \"$FIXTURES\"/%s", subject->name), "runs.0");
    for (size_t i = 0; i < metric_count(); i++) {
        if (metric_at(i)->unit != UNIT_TEXT && metric_at(i)->unit != UNIT_BOOL) {
            json_t *value = json_object_get(json_at(run, "metrics"), metric_at(i)->name);
            check(subject, "JSON", i, json_is_null(value) ? NAN : json_number_value(value));
        }
    }
    double listed = 0;
    for (size_t i = 0; i < json_array_size(json_at(run, "full_gcs")); i++)
        listed += json_number_at(json_array_get(json_at(run, "full_gcs"), i), "count");
    struct estimate count = subject->analysis->metrics[METRIC_full_gc_count];
    if (listed < count.low || listed > count.high)
        fail_msg("%s: JSON lists %g Full GCs, and counts %g to %g", subject->name, listed, count.low, count.high);
}

static void check_csv(const struct subject *subject, const char *table)
{
    const char *columns = "run";
    for (size_t i = 0; i < COUNT_OF(in_intervals); i++)
        columns = formatted("%s,%s", columns, metric_at(in_intervals[i])->name);
    const char *cell =
        shell("gcwhy csv --table %s --columns %s \"$FIXTURES\"/%s | tail -n +2", table, columns, subject->name).out;
    for (size_t i = 0; i < COUNT_OF(in_intervals); i++) {
        cell = strchr(cell, ',');
        assert_non_null(cell++);
        struct estimate figure = subject->analysis->metrics[in_intervals[i]];
        bool is_blank = strchr(",\r\n", *cell) != NULL, is_unsure_zero = figure.value == 0 && figure.high > 0;
        check(subject, table, in_intervals[i], !is_blank ? strtod(cell, NULL) : is_unsure_zero ? 0 : NAN);
    }
}

static void check_words(const struct subject *subject, const char *format)
{
    const char *out = shell("gcwhy --format %s \"$FIXTURES\"/%s | tr -s ' \\n' ' '", format, subject->name).out;
    for (size_t i = 0; i < COUNT_OF(in_text); i++) {
        struct estimate figure = subject->analysis->metrics[in_text[i]];
        struct label label = estimate_label(metric_at(in_text[i])->unit, figure);
        if (figure.high > 0 && strstr(out, label.text) == NULL)
            fail_msg("%s: %s lacks '%s' for %s", subject->name, format, label.text, metric_at(in_text[i])->name);
    }
}

struct charted {
    double pauses, ms, full_gcs, full_gc_ms;
};

static void add_charted(const struct series_row *row, void *context)
{
    struct charted *sums = context;
    const double *values = row->values;
    bool is_pause = row->event != NULL && event_is_pause(row->event),
         is_full = is_pause && row->event->kind == EVENT_FULL;
    sums->pauses += is_pause ? 1 : fmax(values[SERIES_SAMPLED_PAUSES], 0);
    sums->ms += is_pause ? values[SERIES_DURATION] : fmax(values[SERIES_SAMPLED_MS], 0);
    sums->full_gcs += is_full ? 1 : fmax(values[SERIES_SAMPLED_FULL_GCS], 0);
    sums->full_gc_ms += is_full ? values[SERIES_DURATION] : fmax(values[SERIES_SAMPLED_FULL_MS], 0);
}

static void check_charts(const struct subject *subject)
{
    struct charted sums = { 0 };
    series_each(&subject->analysis->replay, 1000000, add_charted, &sums);
    const struct {
        enum metric_id metric;
        double sum;
    } charted[] = { { METRIC_pause_count, sums.pauses },
                    { METRIC_pause_total_ms, sums.ms },
                    { METRIC_full_gc_count, sums.full_gcs },
                    { METRIC_full_gc_total_ms, sums.full_gc_ms } };
    for (size_t i = 0; i < COUNT_OF(charted); i++) {
        if (estimate_is_exact(subject->analysis->metrics[charted[i].metric]))
            check(subject, "the chart", charted[i].metric, charted[i].sum);
    }
}

static size_t check_whatif(const struct subject *subject)
{
    json_t *figure,
        *whatif =
            json_at(shell_json("gcwhy whatif --format json \"$FIXTURES\"/%s -- -XX:MetaspaceSize=48m", subject->name),
                    "runs.0.whatif");
    const char *key;
    size_t metric, checked = 0;
    json_object_foreach(whatif, key, figure)
    {
        if (json_object_get(figure, "actual") != NULL && metric_find(span_of(key), &metric)) {
            check(subject, "whatif", metric, json_number_at(figure, "actual"));
            checked++;
        }
    }
    return checked;
}

static void check_possible(const struct subject *subject)
{
    const struct estimate *metrics = subject->analysis->metrics;
    for (size_t i = 0; i < metric_count(); i++) {
        struct estimate is = metrics[i];
        bool is_share = metric_at(i)->unit == UNIT_PCT && i != METRIC_heap_trend_steadiness_pct &&
                        i != METRIC_metaspace_trend_steadiness_pct;
        if (is.value < is.low || is.value > is.high || is.low > is.high || (is_share && (is.low < 0 || is.high > 100)))
            fail_msg("%s: %s is %g (%g to %g)", subject->name, metric_at(i)->name, is.value, is.low, is.high);
    }
    if (metrics[METRIC_live_set_bytes].high > metrics[METRIC_heap_used_peak_bytes].high ||
        metrics[METRIC_old_live_bytes].high > metrics[METRIC_old_max_bytes].value)
        fail_msg("%s: the live set is larger than what holds it", subject->name);
}

static void outputs_agree_on_every_fixture(void **state)
{
    (void)state;
    static const char *const patterns[] = { "jdk*.log", "jdk*.log.gz", "jdk*.jstat" };
    size_t actuals = 0;
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        for (const char *const *name = fixture_names(patterns[i]); *name != NULL; name++) {
            run_list runs = load_runs(fixture_path(*name), 0);
            size_t run_count = runs.count;
            run_list_free(&runs);
            if (run_count != 1)
                continue;
            struct subject subject = { *name, analyze_file(fixture_path(*name), NULL) };
            check_possible(&subject);
            check_json(&subject);
            check_csv(&subject, "summary");
            if (subject.analysis->run->clock != RUN_CLOCK_NONE)
                check_csv(&subject, "intervals --every 40000d");
            check_words(&subject, "text");
            check_words(&subject, "html");
            check_charts(&subject);
            actuals += check_whatif(&subject);
        }
    }
    assert_true(actuals > 500);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(outputs_agree_on_every_fixture) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

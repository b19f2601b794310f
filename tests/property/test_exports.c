/* Every fixture, exported, reordered, prefixed and damaged at random, gives the figures of the clean file or bounds
 * that hold them. The seed is fixed: set GCWHY_SEED for another, and GCWHY_TRIALS for more trials. */
#include "input/blocks.h"
#include "support/exports.h"
#include "support/trials.h"

/* ---- Figures ---- */

struct reading {
    size_t run_count;
    struct estimate metrics[METRIC_ID_COUNT]; /* of the first run, without their texts */
    bool has_times, is_legacy;
    struct error refusal;
};

static void read_figures(const char *path, struct reading *reading)
{
    static struct rules *rules;
    rules = rules != NULL ? rules : rules_load(&(string_list){ 0 }, &(string_list){ 0 }, &reading->refusal);
    run_list runs = load_runs_or_refusal(path, 0, &reading->refusal);
    reading->run_count = runs.count;
    if (runs.count > 0) {
        struct analysis *analysis =
            analysis_new(runs.items[0], &(struct analysis_options){ .deployment = { NAN, NAN }, .rules = rules });
        memcpy(reading->metrics, analysis->metrics, sizeof reading->metrics);
        reading->has_times = runs.items[0]->clock != RUN_CLOCK_NONE;
        reading->is_legacy = !runs.items[0]->traits.unified_logging && !runs.items[0]->has_counters;
        analysis_free(analysis);
        runs.items[0] = NULL;
    }
    run_list_free(&runs);
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static void expect_clean_figures(const struct reading *clean, const struct reading *got, const char *what)
{
    if (got->run_count != 1)
        fail_msg("%s: %zu runs; %s", what, got->run_count, got->refusal.message);
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        struct estimate want = clean->metrics[i], have = got->metrics[i];
        if (!is_same(want.value, have.value) || !is_same(want.low, have.low) || !is_same(want.high, have.high))
            fail_msg("%s: %s is %.10g, not %.10g", what, metric_at(i)->name, have.value, want.value);
    }
}

/* The counts, totals, maxima, rates and shares: what a report leads with, and a gate is set on. */
static const enum metric_id bounded[] = {
    METRIC_pause_count,
    METRIC_pause_total_ms,
    METRIC_pause_mean_ms,
    METRIC_pause_max_ms,
    METRIC_pause_p50_ms,
    METRIC_pause_p99_ms,
    METRIC_pause_time_pct,
    METRIC_throughput_pct,
    METRIC_steady_pause_time_pct,
    METRIC_young_gc_count,
    METRIC_young_pause_total_ms,
    METRIC_steady_young_time_pct,
    METRIC_steady_young_interval_s,
    METRIC_full_gc_count,
    METRIC_full_gc_total_ms,
    METRIC_full_gc_max_ms,
    METRIC_mixed_gc_count,
    METRIC_degenerated_gc_count,
    METRIC_concurrent_cycle_count,
    METRIC_explicit_gc_count,
    METRIC_metadata_gc_count,
    METRIC_allocated_bytes,
    METRIC_allocation_rate_bytes_per_s,
    METRIC_promoted_bytes,
    METRIC_promotion_rate_bytes_per_s,
    METRIC_pause_cpu_ms,
    METRIC_heap_used_peak_bytes,
    METRIC_heap_after_gc_peak_bytes,
    METRIC_heap_committed_peak_bytes,
    METRIC_metaspace_used_peak_bytes,
    METRIC_metaspace_committed_peak_bytes,
    METRIC_span_s,
    METRIC_safepoint_count,
    METRIC_safepoint_total_ms,
};

/* Where a detail line is lost, a size comes from the pause's own line, cut to whole M. CPU times are in steps of 10 ms,
 * and CMS's concurrent phases have lines of them that only their place tells from a pause's. */
static double slack_of(enum metric_id id, const struct reading *clean)
{
    enum unit unit = metric_at(id)->unit;
    double rounding = unit == UNIT_BYTES          ? 2.0 * MB
                      : unit == UNIT_BYTES_PER_S  ? 2.0 * MB / clean->metrics[METRIC_span_s].value
                      : id == METRIC_pause_cpu_ms ? 20
                                                  : 0;
    return 0.02 * clean->metrics[id].value + rounding;
}

static void expect_bounds(const struct reading *clean, const struct reading *got, const char *what)
{
    if (got->run_count > 1)
        fail_msg("%s: %zu runs", what, got->run_count);
    for (size_t i = 0; i < COUNT_OF(bounded) && got->run_count == 1; i++) {
        struct estimate want = clean->metrics[bounded[i]], have = got->metrics[bounded[i]];
        double slack = slack_of(bounded[i], clean);
        if (have.low > want.high + slack || have.high < want.low - slack)
            fail_msg("%s: %s is %.10g to %.10g, which does not hold %.10g", what, metric_at(bounded[i])->name, have.low,
                     have.high, want.value);
    }
    for (size_t i = 0; i < METRIC_ID_COUNT && got->run_count == 1; i++) {
        double value = got->metrics[i].value;
        const char *name = metric_at(i)->name;
        if ((value < 0 && strstr(name, "trend") == NULL) || (value > 100 && strstr(name, "time_pct") != NULL))
            fail_msg("%s: %s is %.10g, which is impossible", what, name, value);
    }
}

/* ---- Orders ---- */

static void reverse(struct stored_line *lines, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        struct stored_line other = lines[i];
        lines[i] = lines[count - 1 - i];
        lines[count - 1 - i] = other;
    }
}

static void shuffle(struct trial *trial, struct stored_line *lines, size_t count)
{
    for (size_t left = count; left > 1; left--) {
        struct stored_line *chosen = &lines[random_below(trial, left)], other = *chosen;
        *chosen = lines[left - 1];
        lines[left - 1] = other;
    }
}

enum order {
    AS_WRITTEN,
    NEWEST_FIRST,
    NEWEST_FIRST_BUT_TIES,
    TIES_SHUFFLED,
    NEWEST_FIRST_TIES_SHUFFLED,
    SOME_LATE,
    ORDER_COUNT
};

static void reorder(struct trial *trial, enum order order, stored_lines *lines)
{
    enum { LATEST_BY_LINES = 6 };
    struct stored_line *items = lines->items;
    if (order == NEWEST_FIRST || order == NEWEST_FIRST_BUT_TIES || order == NEWEST_FIRST_TIES_SHUFFLED)
        reverse(items, lines->count);
    for (size_t start = 0, end; start < lines->count && order >= NEWEST_FIRST_BUT_TIES; start = end) {
        for (end = start + 1;
             end < lines->count &&
             (order == SOME_LATE ? end - start < LATEST_BY_LINES : items[end].epoch_ms == items[start].epoch_ms);)
            end++;
        if (order == NEWEST_FIRST_BUT_TIES)
            reverse(items + start, end - start);
        else
            shuffle(trial, items + start, end - start);
    }
}

static const struct export_form *random_form(struct trial *trial, bool may_have_times, bool needs_times)
{
    size_t count = 0;
    while (export_forms[count].name != NULL)
        count++;
    for (;;) {
        const struct export_form *form = &export_forms[random_below(trial, count)];
        bool has_times = export_form_has(form, "TKEN"), has_date = has_times || strstr(form->line, "16:25") != NULL;
        if ((may_have_times || !has_date) && (has_times || !needs_times))
            return form;
    }
}

static void export_in_some_order(struct trial *trial)
{
    struct reading clean = { 0 }, got = { 0 };
    read_figures(fixture_path(trial->name), &clean);
    /* Without times, only ids or an exit summary show the direction. */
    enum order end = clean.has_times                            ? ORDER_COUNT
                     : clean.is_legacy && !trial->whole->exited ? NEWEST_FIRST
                                                                : NEWEST_FIRST_BUT_TIES;
    for (enum order order = AS_WRITTEN; order < end; order++) {
        /* Most lines of a JDK 8 record have no time of their own, so only the store's can say which are tied. */
        const struct export_form *form = random_form(trial, clean.has_times, clean.is_legacy && order > NEWEST_FIRST);
        stored_lines lines = stored_lines_of(trial->text, "web-1");
        reorder(trial, order, &lines);
        read_figures(export_file(form, &lines), &got);
        array_free(&lines);
        const char *what = formatted("%s as %s in order %d", trial->name, form->name, order);
        if (order < TIES_SHUFFLED)
            expect_clean_figures(&clean, &got, what);
        else if (got.run_count == 0 && clean.is_legacy)
            assert_contains(got.refusal.message, "out of order");
        else if (got.run_count == 0)
            fail_msg("%s: %s", what, got.refusal.message);
        else
            expect_bounds(&clean, &got, what);
    }
}

/* ---- Damage ---- */

enum damage { WRAPPED, WRAPPED_AT_SPACES, CUT_AT_A_WIDTH, SOME_CUT, ELIDED, FILTERED, DAMAGE_COUNT };

static void add_wrapped(struct text *out, struct span line, size_t width, bool at_spaces)
{
    while (line.len > width) {
        size_t len = width;
        while (at_spaces && len > 0 && line.ptr[len - 1] != ' ')
            len--;
        len = len > 0 ? len : width;
        text_addf(out, "%.*s\n", (int)len, line.ptr);
        line = span_after(line, len);
    }
    text_addf(out, "%.*s\n", SPAN_ARGS(line));
}

/* The last pause of a JDK 8 log is spared: the input would otherwise end earlier, and rightly give other shares. */
static void add_damaged(struct trial *trial, enum damage damage, struct text *out)
{
    size_t width = 70 + random_below(trial, 60), third = trial->text.len / 3;
    const char *from = trial->text.ptr + third + random_below(trial, third / 2),
               *to = from + random_below(trial, third / 2);
    const char *spared = span_end(trial->text);
    for (struct span rest = trial->text; span_take_through(&rest, " secs]");)
        spared = rest.ptr;
    bool marked = false;
    for (struct span rest = trial->text; rest.len > 0;) {
        struct span line = blocks_take_line(&rest);
        bool is_inside = line.ptr >= from && line.ptr <= to && span_end(line) < spared;
        if (damage >= CUT_AT_A_WIDTH && line.ptr < spared && spared <= span_end(line)) {
            add_wrapped(out, line, SIZE_MAX, false);
        } else if (damage == ELIDED && is_inside) {
            text_addf(out, "%s", marked ? "" : "[...]\n");
            marked = true;
        } else if (damage == FILTERED && is_inside && span_find(line, "Young") != NULL) {
            continue;
        } else if (damage == CUT_AT_A_WIDTH || (damage == SOME_CUT && is_inside && random_below(trial, 4) == 0)) {
            size_t len = damage == SOME_CUT ? line.len - random_below(trial, line.len / 2 + 1) : width;
            text_addf(out, "%.*s\n", (int)(len < line.len ? len : line.len), line.ptr);
        } else {
            add_wrapped(out, line, damage <= WRAPPED_AT_SPACES ? width : SIZE_MAX, damage == WRAPPED_AT_SPACES);
        }
    }
}

static void damage_in_every_way(struct trial *trial)
{
    struct reading clean = { 0 }, got = { 0 };
    read_figures(fixture_path(trial->name), &clean);
    for (enum damage damage = WRAPPED; damage < DAMAGE_COUNT; damage++) {
        if (damage == FILTERED && clean.is_legacy) /* without ids, nothing shows that a whole record is gone */
            continue;
        struct text damaged = { 0 };
        add_damaged(trial, damage, &damaged);
        read_figures(scratch_file("damaged", text_span(&damaged)), &got);
        text_free(&damaged);
        expect_bounds(&clean, &got, formatted("%s with damage %d", trial->name, damage));
    }
}

int main(void)
{
    static const struct property properties[] = {
        { "an export in any order gives the clean figures", export_in_some_order },
        { "damage gives bounds that hold the clean figures", damage_in_every_way },
    };
    return try_every_fixture(properties, COUNT_OF(properties), 1);
}

/* Every fixture, exported, reordered, prefixed and damaged at random, gives the figures of the clean file or bounds
 * that hold them. The seed is fixed: set GCWHY_SEED for another, and GCWHY_TRIALS for more trials. */
#include <fnmatch.h>

#include "base/unknown.h"
#include "input/blocks.h"
#include "support/exports.h"
#include "support/trials.h"

/* ---- Figures ---- */

struct reading {
    size_t run_count;
    struct estimate metrics[METRIC_ID_COUNT]; /* of the first run, without their texts */
    bool has_times, is_legacy, is_unified_cms;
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
        reading->is_unified_cms =
            runs.items[0]->traits.unified_logging && runs.items[0]->jvm.collector == COLLECTOR_CMS;
        analysis_free(analysis);
        runs.items[0] = NULL;
    }
    run_list_free(&runs);
}

static bool is_same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool is_cpu_time(enum metric_id id)
{
    return id == METRIC_pause_cpu_ms || id == METRIC_pause_user_cpu_ms;
}

/* CMS's concurrent phases have lines of CPU times that only their place tells from a pause's. Where the lines of one
 * millisecond are `mixed`, a pause may get a phase's, which differ by a step or two of 10 ms. */
static void expect_clean_figures(const struct reading *clean, const struct reading *got, bool mixed, const char *what)
{
    if (got->run_count != 1)
        fail_msg("%s: %zu runs; %s", what, got->run_count, got->refusal.message);
    for (enum metric_id id = 0; id < METRIC_ID_COUNT && got->run_count == 1; id++) {
        struct estimate want = clean->metrics[id], have = got->metrics[id];
        if (mixed && clean->is_unified_cms && is_cpu_time(id) && fabs(have.value - want.value) <= 20)
            continue;
        if (!is_same(want.value, have.value) || !is_same(want.low, have.low) || !is_same(want.high, have.high))
            fail_msg("%s: %s is %.10g, not %.10g", what, metric_at(id)->name, have.value, want.value);
    }
}

/* Every metric must hold the clean figure after damage, but for these. docs/inputs.md lists them too. */
static bool is_of_what_was_read(enum metric_id id)
{
    static const char *const patterns[] = {
        /* They describe the input. */
        "gc_line_count",
        "unrecognized_line_count",
        "cut_record_count",
        "missing_gc_count",
        "sample_count",
        "*_point_count",
        "from_launch",
        "exited",
        "shows_pauses",
        "has_details",
        "flags_known",
        "has_permgen",
        "compressed_oops",
        "*_oom_count",
        /* Times, and last values. */
        "*_at_s",
        "metaspace_quiet_s",
        "metaspace_used_bytes",
        "metaspace_committed_bytes",
        "metaspace_kept_bytes",
        "young_size_bytes",
        "old_size_bytes",
        "old_used_pct",
        "longest_pause_phase_ms",
        /* Trends, levels and averages. */
        "*_trend_*",
        "*_full_in_s",
        "live_jump_*",
        "metaspace_flat_s",
        "live_set_*",
        "old_live_bytes",
        "*_floor_bytes",
        "*_scatter_bytes",
        "*_usual_*",
        "allocation_surge_*",
        "promotion_burst_bytes",
        "old_freed_pct",
        "survivor_full_pct",
        "small_eden_pct",
        "young_size_spread_pct",
        "humongous_mean_bytes",
        "cycle_trigger_pct",
        "explicit_gc_*_pct",
        "explicit_gc_interval_s",
        "steady_cycle_time_pct",
        /* What is inferred from one collection and the next. */
        "heap_full_gc_*",
        "concurrent_mode_failure_count",
        "growth_*",
        "unexplained_full_gc_count",
        "late_marking_full_gc_count",
        "*futile_*",
        "ends_with_last_try",
        "large_object_full_gc_count",
        "heap_grow_count",
        "heap_swing_count",
        "old_max_bytes",
        "metadata_pause_total_ms",
        "metaspace_*threshold_bytes",
        "metaspace_size_bytes",
        "metaspace_cap_*",
        "class_space_*",
        "metaspace_unload*",
    };
    for (size_t i = 0; i < COUNT_OF(patterns); i++) {
        if (fnmatch(patterns[i], metric_at(id)->name, 0) == 0)
            return true;
    }
    return false;
}

/* A JDK 8 record and its heap summaries round sizes to K in different ways. */
static double slack_of(enum metric_id id, const struct reading *clean)
{
    double value = fabs(clean->metrics[id].value);
    enum unit unit = metric_at(id)->unit;
    double rounding = unit == UNIT_BYTES         ? 4.0 * KB
                      : unit == UNIT_BYTES_PER_S ? 4.0 * KB / clean->metrics[METRIC_span_s].value
                                                 : 0;
    return 1e-9 * either(value, 0) + (clean->is_legacy ? rounding : 0);
}

static void expect_bounds(const struct reading *clean, const struct reading *got, const char *what)
{
    if (got->run_count > 1)
        fail_msg("%s: %zu runs", what, got->run_count);
    for (enum metric_id id = 0; id < METRIC_ID_COUNT && got->run_count == 1; id++) {
        struct estimate want = clean->metrics[id], have = got->metrics[id];
        double slack = slack_of(id, clean);
        if ((have.low > want.high + slack || have.high < want.low - slack) && !is_of_what_was_read(id))
            fail_msg("%s: %s is %.10g to %.10g, which does not hold %.10g", what, metric_at(id)->name, have.low,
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
        bool mixes_records = order >= TIES_SHUFFLED && clean.is_legacy;
        if (mixes_records && got.run_count == 0)
            assert_contains(got.refusal.message, "out of order");
        else if (mixes_records && got.metrics[METRIC_cut_record_count].value > 0)
            expect_bounds(&clean, &got, what);
        else
            expect_clean_figures(&clean, &got, order >= TIES_SHUFFLED, what);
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

/* A run's key figures, as a line of words for each topic. */
#include "report/words/model.h"
#include "report/words/summary.h"
#include "report/words/words.h"
#include "timeline/moment.h"

struct figure_line {
    const struct estimate *metrics;
    struct text words;
};

static double number(const struct figure_line *line, size_t metric)
{
    return line->metrics[metric].value;
}

static bool is_known(const struct figure_line *line, size_t metric)
{
    return !isnan(number(line, metric)) || line->metrics[metric].low < line->metrics[metric].high;
}

static bool may_be_positive(const struct figure_line *line, size_t metric)
{
    return number(line, metric) > 0 || line->metrics[metric].low > 0;
}

/* Adds the value between two pieces of text, after a separator unless it is first; nothing if it is unknown. */
static bool add(struct figure_line *line, const char *separator, const char *before, size_t metric, const char *after)
{
    if (!is_known(line, metric))
        return false;
    text_addf(&line->words, "%s%s%s%s", line->words.len > 0 ? separator : "", before,
              estimate_label(metric_at(metric)->unit, line->metrics[metric]).text, after);
    return true;
}

static bool add_count(struct figure_line *line, size_t metric, const char *noun)
{
    bool added = add(line, ", ", "", metric, noun);
    if (added && line->metrics[metric].high != 1)
        text_addf(&line->words, "s");
    return added;
}

static void describe_span(struct figure_line *line, const struct run *run)
{
    const struct window *window = &run->window;
    if (run->clock == RUN_CLOCK_NONE) {
        text_addf(&line->words, "unknown: the input has no time stamps");
        return;
    }
    add(line, "", "", METRIC_span_s,
        !run->shows.only_totals          ? ""
        : amount_known(run->process.pid) ? " of counters"
                                         : " of jstat samples");
    if (run->from_launch && window->from_ns <= run->first_ns)
        text_addf(&line->words, " from the JVM's start");
    else if (run->clock == RUN_CLOCK_UPTIME)
        text_addf(&line->words, " from uptime %s", units_number(UNIT_S, run_uptime_s(run, window->from_ns)).text);
    if (window->first_event < window->end_event) {
        struct date date = date_near(&run->events.items[window->first_event], window->from_ns);
        if (date.epoch_ms != 0)
            text_addf(&line->words, ", beginning %s", words_date(date).text);
    }
}

static void describe_pauses(struct figure_line *line)
{
    if (line->metrics[METRIC_pause_count].high == 0) {
        text_addf(&line->words, "none");
        return;
    }
    add_count(line, METRIC_pause_count, " pause");
    add(line, ", ", "", METRIC_pause_total_ms, " in all");
    add(line, ", ", "", METRIC_pause_time_pct, " of the time");
    add(line, "; ", "longest ", METRIC_pause_max_ms, "");
    /* With fewer pauses the 99th percentile is the longest again. */
    if (number(line, METRIC_pause_count) >= 100)
        add(line, ", ", "99% within ", METRIC_pause_p99_ms, "");
    else if (number(line, METRIC_pause_count) > 2)
        add(line, ", ", "median ", METRIC_pause_p50_ms, "");
}

static void describe_collections(struct figure_line *line)
{
    if (may_be_positive(line, METRIC_young_gc_count))
        add_count(line, METRIC_young_gc_count, " young GC");
    if (may_be_positive(line, METRIC_concurrent_cycle_count))
        add_count(line, METRIC_concurrent_cycle_count, " concurrent cycle");
    if (may_be_positive(line, METRIC_degenerated_gc_count))
        add_count(line, METRIC_degenerated_gc_count, " degenerated GC");
    if (line->metrics[METRIC_full_gc_count].high == 0)
        text_addf(&line->words, "%sno Full GC", line->words.len > 0 ? ", " : "");
    else if (add_count(line, METRIC_full_gc_count, " Full GC") && may_be_positive(line, METRIC_full_gc_count))
        add(line, " ", "(", METRIC_full_gc_total_ms, ")");
    if (may_be_positive(line, METRIC_stall_count) && add_count(line, METRIC_stall_count, " allocation stall"))
        add(line, " ", "(longest ", METRIC_stall_max_ms, ")");
}

static void describe_heap(struct figure_line *line)
{
    if (!add(line, ", ", "", METRIC_live_set_bytes, " live"))
        add(line, ", ", "down to ", METRIC_heap_after_gc_floor_bytes, " after GC");
    add(line, ", ", "peak ", METRIC_heap_used_peak_bytes, "");
    if (!add(line, ", ", "limit ", METRIC_heap_max_bytes, ""))
        add(line, ", ", "committed ", METRIC_heap_committed_peak_bytes, "");
    add(line, "; ", "allocates ", METRIC_allocation_rate_bytes_per_s, "");
    if (may_be_positive(line, METRIC_promotion_rate_bytes_per_s))
        add(line, ", ", "promotes ", METRIC_promotion_rate_bytes_per_s, "");
}

static void describe_metaspace(struct figure_line *line, const struct metaspace_replay *metaspace)
{
    if (!add(line, ", ", "peak ", METRIC_metaspace_committed_peak_bytes, " committed"))
        add(line, ", ", "peak ", METRIC_metaspace_used_peak_bytes, " used");
    if (may_be_positive(line, METRIC_metadata_gc_count)) {
        add(line, "; ", "set off ", METRIC_metadata_gc_count,
            line->metrics[METRIC_metadata_gc_count].high == 1 ? " collection" : " collections");
    }
    const struct metaspace_setting *cap = &metaspace->settings[METASPACE_MAX_SIZE];
    if (line->words.len == 0 || metaspace->obstacle != METASPACE_REPLAYED || cap->origin <= SETTING_ASSUMED)
        return;
    text_addf(&line->words, isinf(cap->is.value) ? "; no cap" : "; cap ");
    if (!isinf(cap->is.value))
        metaspace_word_setting(metaspace, METASPACE_MAX_SIZE, &line->words);
}

static void describe_permgen(struct figure_line *line)
{
    add(line, ", ", "peak ", METRIC_permgen_used_peak_bytes, " used");
    add(line, ", ", "", METRIC_permgen_committed_peak_bytes, " committed");
}

static void describe_lifetime(struct figure_line *line)
{
    if (may_be_positive(line, METRIC_lifetime_young_gc_count))
        add_count(line, METRIC_lifetime_young_gc_count, " young GC");
    add_count(line, METRIC_lifetime_full_gc_count, " Full GC");
    add(line, "; ", "paused ", METRIC_lifetime_pause_total_ms, " in all");
}

static void describe_process(struct figure_line *line)
{
    add(line, "", "", METRIC_resident_bytes, " resident");
    add(line, " ", "of ", METRIC_memory_limit_bytes, "");
    add(line, ": ", "heap ", METRIC_resident_heap_bytes, "");
    add(line, ", ", "metaspace ", METRIC_resident_metaspace_bytes, "");
    add(line, ", ", "other native ", METRIC_resident_native_bytes, "");
    if (may_be_positive(line, METRIC_swapped_bytes))
        add(line, "; ", "", METRIC_swapped_bytes, " in swap");
    add(line, "; ", "", METRIC_thread_count, " threads");
    if (may_be_positive(line, METRIC_oom_kill_count))
        add(line, "; ", "OOM kills in its cgroup: ", METRIC_oom_kill_count, "");
    if (may_be_positive(line, METRIC_cpu_throttled_pct))
        add(line, "; ", "CPU throttled in ", METRIC_cpu_throttled_pct, " of the periods");
}

static void end_line(struct figure_line *line, const char *topic, struct table *figures)
{
    table_add(figures, STYLE_STRONG, topic);
    table_add(figures, STYLE_PLAIN, line->words.len > 0 ? text_string(&line->words) : "unknown");
    text_free(&line->words);
}

void summary_add_figures(const struct analysis *analysis, struct table *figures)
{
    struct figure_line line = { .metrics = analysis->metrics };
    describe_span(&line, analysis->run);
    end_line(&line, "Covers", figures);
    describe_pauses(&line);
    end_line(&line, "Pauses", figures);
    describe_collections(&line);
    end_line(&line, "Collections", figures);
    describe_heap(&line);
    end_line(&line, "Heap", figures);
    if (analysis->run->jvm.has_permgen)
        describe_permgen(&line);
    else
        describe_metaspace(&line, &analysis->replay.metaspace);
    end_line(&line, analysis->run->jvm.has_permgen ? "PermGen" : "Metaspace", figures);
    if (is_known(&line, METRIC_resident_bytes)) {
        describe_process(&line);
        end_line(&line, "Process", figures);
    }

    if (!analysis->run->from_launch)
        describe_lifetime(&line);
    if (line.words.len > 0)
        end_line(&line, "Since launch", figures);
}

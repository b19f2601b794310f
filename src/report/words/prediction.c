#include "report/words/prediction.h"

const char *figure_title(enum figure figure)
{
    static const char *const titles[PREDICTED_FIGURE_COUNT] = {
        [FIGURE_METADATA_GC_COUNT] = "Metadata GCs",
        [FIGURE_METADATA_PAUSE_TOTAL_MS] = "Their pauses",
        [FIGURE_METASPACE_COMMITTED_PEAK_BYTES] = "Peak committed metaspace",
        [FIGURE_YOUNG_GC_COUNT] = "Young GCs",
        [FIGURE_CONCURRENT_CYCLE_COUNT] = "Concurrent cycles",
        [FIGURE_FULL_GC_COUNT] = "Full GCs",
        [FIGURE_HEAP_FULL_GC_COUNT] = "  for lack of room",
        [FIGURE_GROWTH_FULL_GC_COUNT] = "  to grow the heap",
        [FIGURE_DEGENERATED_GC_COUNT] = "Degenerated GCs",
        [FIGURE_STALL_COUNT] = "Stalls",
        [FIGURE_PAUSE_TOTAL_MS] = "Total pause",
        [FIGURE_PAUSE_MAX_MS] = "Longest pause",
        [FIGURE_PAUSE_TIME_PCT] = "Time paused",
        [FIGURE_THROUGHPUT_PCT] = "Throughput",
    };
    return titles[figure];
}

const char *outcome_word(enum whatif_outcome outcome)
{
    return outcome == OUTCOME_CANNOT_TELL ? "cannot tell" : whatif_outcome_id(outcome);
}

enum style outcome_style(enum whatif_outcome outcome)
{
    return outcome == OUTCOME_SURVIVES ? STYLE_GOOD : outcome == OUTCOME_DIES ? STYLE_CRITICAL : STYLE_WARNING;
}

const char *heap_obstacle_clause(enum heap_obstacle obstacle)
{
    static const char *const clauses[] = {
        [HEAP_OBSTACLE_COLLECTOR] = "the heap is simulated only for Serial, Parallel, G1, ZGC and Shenandoah, and for "
                                    "a log that shows which of them ran",
        [HEAP_OBSTACLE_OTHER_COLLECTOR] = "a log of ZGC or Shenandoah does not show what survives a young GC, which "
                                          "another collector or mode depends on",
        [HEAP_OBSTACLE_SAMPLES] = "jstat and the JVM's counters do not show single collections: use a GC log",
        [HEAP_OBSTACLE_NO_SIZES] = "the log does not show the heap's sizes closely enough",
        [HEAP_OBSTACLE_NO_TIMES] = "ZGC and Shenandoah go by the length of their cycles and the rate of allocation, "
                                   "which the log does not show: use -Xlog:gc* with times",
        [HEAP_OBSTACLE_LOSSES] = "over a tenth of the collections are missing from the log",
        [HEAP_OBSTACLE_TOO_SHORT] = "the log is too short to show what the application keeps",
        [HEAP_OBSTACLE_NO_MEMORY] =
            "the input does not show the memory that the heap is a percentage of: give --memory",
        [HEAP_OBSTACLE_DIES] = "the JVM would not live",
        [HEAP_OBSTACLE_MAY_DIE] = "the JVM is unlikely to live",
        [HEAP_OBSTACLE_DIED] = "the log ends with a full heap, so it does not show how much the application needed",
        [HEAP_OBSTACLE_MISFIT] = "the simulation does not reproduce this run, which may have had flags that the log "
                                 "does not show: give --flags",
        [HEAP_OBSTACLE_LEAK] =
            "the heap is still growing at the end, so any size may fill: find the leak, or log until it levels off",
        [HEAP_OBSTACLE_METASPACE_DIED] =
            "the JVM ran out of metaspace, so the log does not show all of its work: cure that first",
        [HEAP_OBSTACLE_LIMIT] = "no heap that surely holds the live set fits in the memory given",
    };
    return clauses[obstacle];
}

static const char *refusal_clause(enum heap_refusal refusal)
{
    static const char *const clauses[] = {
        [HEAP_INITIAL_ABOVE_MAX] = "-Xms would be more than -Xmx, so give both",
        [HEAP_TOO_SMALL] = "the heap would be under 2M",
        [HEAP_NO_SUCH_COLLECTOR] = "its JDK does not have that collector",
        [HEAP_OUT_OF_RANGE] = "a value is outside the range of its flag",
    };
    return clauses[refusal];
}

char *heap_word_fate(const struct heap_fate *fate, const struct heap_settings *settings)
{
    struct estimate live = fate->live_bytes, room = fate->capacity_bytes;
    switch (fate->grounds) {
    case HEAP_TOO_CLOSE:
        return text_format("At their peak the live objects took %s, and the heap holds %s.",
                           estimate_range_label(UNIT_BYTES, live).text, estimate_range_label(UNIT_BYTES, room).text);
    case HEAP_KEPT_EXCEEDS:
        return text_format("A collection of the whole heap kept %s, and the heap holds at most %s. Expect it to die, "
                           "unless that was largely garbage that needs a second collection, as with finalizers.",
                           units_bytes(fate->kept_bytes).text, units_bytes(room.high).text);
    case HEAP_DIED_WITH_LESS_ROOM:
        return alloc_string("The log ends with a full heap, so it does not show how much the application needed.");
    case HEAP_EXCEEDS_MEMORY:
        return text_format("The heap could outgrow the %s of memory that there is, and the process be killed. Give "
                           "--memory for a larger machine or container.",
                           units_bytes(settings->memory_bytes).text);
    case HEAP_NO_ROOM_LOST:
        return alloc_string("These flags take no room away from the heap.");
    case HEAP_LIVE_FITS:
        return text_format("Live objects took at most %s, and the heap holds at least %s.", units_bytes(live.high).text,
                           units_bytes(room.low).text);
    case HEAP_LIVE_EXCEEDS:
        return text_format("Collections of the whole heap show at least %s live, and the heap holds at most %s. Only "
                           "objects that soft references alone keep could be freed.",
                           units_bytes(live.low).text, units_bytes(room.high).text);
    case HEAP_DIED_WITH_AS_MUCH:
        return alloc_string("The JVM ran out of heap, and these flags give it no more room.");
    case HEAP_REFUSED:
        return text_format("The JVM would not start: %s.", refusal_clause(heap_settings_refusal(settings)));
    case HEAP_LIVE_UNKNOWN:
        break;
    }
    return alloc_string("The input does not show whether the live objects would fit the heap.");
}

void heap_word_assumptions(const struct simulator *simulator, string_list *out)
{
    const struct run *run = simulator->replay->run;
    const struct heap_model *model = &simulator->heap;
    const struct heap_demand *demand = &model->demand;
    bool unified = run->traits.unified_logging;
    if (simulator->obstacle != HEAP_OBSTACLE_NONE)
        return;
    if (!run->flags_complete) {
        struct text taken = { 0 };
        if (isnan(simulator->replay->heap.layout.max_bytes))
            text_addf(&taken, "a heap of %s, ", units_bytes(heap_settings_max_bytes(&model->settings)).text);
        if (!isnan(model->settings.given[HEAP_MAX_NEW_SIZE]))
            text_addf(&taken, "a young generation fixed at %s, ",
                      units_bytes(model->settings.given[HEAP_MAX_NEW_SIZE]).text);
        if (!isnan(model->settings.given[HEAP_PAUSE_GOAL_MS]))
            text_addf(&taken, "a pause goal near %.0f ms, ", model->settings.given[HEAP_PAUSE_GOAL_MS]);
        if (taken.len > 0)
            *array_push(out) = text_format("The log suggests %sand other flags are taken to be at their defaults. Give "
                                           "--flags to be sure.",
                                           text_string(&taken));
        text_free(&taken);
    }
    if (demand->live_points == 0)
        *array_push(out) =
            alloc_string("No collection of the whole heap measured the live set. One `jcmd PID GC.run` under "
                         "load would, and smaller heaps could then be judged.");
    if (run->traits.evacuates_concurrently)
        return;
    if (!demand->shows_survivors)
        *array_push(out) = text_format("The log does not show what survives a young GC. %s would narrow the ranges.",
                                       unified ? "-Xlog:gc*" : "-XX:+PrintGCDetails");
    else if (!demand->shows_ages && run->traits.fixed_survivor_ratio) /* G1's ranges gain nothing by them */
        *array_push(out) = text_format("The ages of objects, from %s, would narrow the ranges a little.",
                                       unified ? "-Xlog:gc+age=trace" : "-XX:+PrintTenuringDistribution");
}

static char *word_heap(const struct size *size)
{
    double more = size->heap_bytes - size->today_heap_bytes;
    struct label heap = units_bytes(size->heap_bytes), container = units_bytes(size->memory_bytes);
    struct label today = units_bytes(size->today_heap_bytes), difference = units_bytes(fabs(more));
    if (more == 0)
        return text_format("Today's heap of %s %s, in a container of %s.", heap.text,
                           size->meets_goal ? "fits this load" : "is the size to keep", container.text);
    if (more < 0 && !size->is_capped)
        return text_format("This load fits a heap of %s, in a container of %s, which saves %s of today's %s.",
                           heap.text, container.text, difference.text, today.text);
    return text_format("This load %s a heap of %s, in a container of %s: %s %s than today's %s.",
                       size->is_capped          ? "can have"
                       : size->today_meets_goal ? "would lose less time with"
                                                : "needs",
                       heap.text, container.text, difference.text, more > 0 ? "more" : "less", today.text);
}

char *size_word_line(const struct size *size)
{
    if (size->declined != HEAP_OBSTACLE_NONE)
        return NULL;
    char *heap = word_heap(size);
    if (!size->raises_reserve)
        return heap;
    char *line = text_format("%s That takes -XX:G1ReservePercent=%.0f, which leaves G1 room to copy to.", heap,
                             heap_setting(&size->settings.heap, HEAP_RESERVE_PCT));
    free(heap);
    return line;
}

struct label size_word_roles(unsigned roles)
{
    const char *role = (roles & SIZE_RECOMMENDED) != 0 ? "recommended"
                       : (roles & SIZE_LEAST) != 0     ? "least that lives"
                       : (roles & SIZE_ROOMY) != 0     ? "roomy"
                                                       : "";
    return units_label("%s%s", role, (roles & SIZE_TODAY) == 0 ? "" : role[0] != '\0' ? ", today" : "today");
}

const char *shortages_title(struct jvm_kind kind)
{
    return kind.collector == COLLECTOR_ZGC          ? "Stalls"
           : kind.collector == COLLECTOR_SHENANDOAH ? "Degenerated, Full"
                                                    : "Forced Full GCs";
}

void table_add_shortages(struct table *table, const struct prediction *prediction)
{
    struct estimate count = prediction_shortages(prediction);
    if (isnan(prediction->figures[FIGURE_FULL_GC_COUNT].value))
        table_add(table, STYLE_PLAIN, "unknown");
    else if (estimate_is_exact(count))
        table_add(table, STYLE_PLAIN, units_count(count.value).text);
    else
        table_addf(table, STYLE_PLAIN, "%s (%s)", units_count(count.value).text,
                   estimate_range_label(UNIT_COUNT, count).text);
}

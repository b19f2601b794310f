#include "report/html/data.h"

#include "analysis/outlook.h"
#include "analysis/series.h"
#include "report/explain/entry.h"
#include "report/html/html.h"
#include "report/html/pack.h"
#include "report/json/stream.h"
#include "timeline/moment.h"

enum { PAUSES_PER_EXPLANATION = 100, FEWEST_EXPLANATIONS = 100 };

/* One more column says which sort of event a row is. */
enum { SORT_COLUMN = SERIES_COLUMN_COUNT, COLUMN_COUNT };

/* Events that have the same words are of one sort. */
struct sort {
    uint64_t key;
    size_t number; /* in the order in which they were met, since that of the keys depends on threads */
};

struct packer {
    const struct run *run;
    struct pack_column columns[COLUMN_COUNT];
    ARRAY(struct sort) sorts; /* by key */
    json_t *sort_words;
    index_list events;
};

static const struct {
    enum event_flag flag;
    const char *words;
} remarks[] = {
    { EVENT_STARTS_CYCLE, "starts a cycle" },
    { EVENT_EVACUATION_FAILED, "evacuation failed" },
    { EVENT_PROMOTION_FAILED, "promotion failed" },
    { EVENT_CONCURRENT_MODE_FAILURE, "concurrent mode failure" },
    { EVENT_ABORTED, "aborted" },
    { EVENT_MINOR, "minor" },
};

static const char *kind_of(const struct event *event)
{
    if (event->kind == EVENT_MARKER && event->name == MARKER_GAP)
        return "gap";
    return event->kind == EVENT_STALL && event->name == STALL_PACING ? "pacing" : event_kind_id(event->kind);
}

static json_t *json_of_sort(const struct run *run, const struct series_row *row)
{
    const struct event *event = row->event;
    struct text remark = { 0 };
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        text_add_item(&remark, ", ", (event->flags & remarks[i].flag) != 0 ? remarks[i].words : NULL);
    json_t *sort =
        json_pack("{ss sb so so so ss}", "kind", kind_of(event), "isPause", event_is_pause(event), "title",
                  json_of_text(event_title(run, event)), "cause", json_of_text(names_text(run->names, event->cause)),
                  "reason", json_of_text(row->explained != NULL ? reason_title(row->explained->reason) : NULL),
                  "remark", text_string(&remark));
    text_free(&remark);
    return sort;
}

static uint64_t key_of(const struct series_row *row)
{
    const struct event *event = row->event;
    uint64_t key = row->explained != NULL ? row->explained->reason + 1U : 0;
    key = ((key << 8 | event->kind) << 16 | event->name) << 16 | event->cause;
    for (size_t i = 0; i < COUNT_OF(remarks); i++)
        key = key << 1 | ((event->flags & remarks[i].flag) != 0);
    return key;
}

static size_t sort_of(struct packer *packer, const struct series_row *row)
{
    uint64_t key = key_of(row);
    size_t low = 0, count = packer->sorts.count;
    for (size_t high = count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (packer->sorts.items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    if (low == count || packer->sorts.items[low].key != key) {
        array_reserve(&packer->sorts, 1);
        struct sort *place = &packer->sorts.items[low];
        memmove(place + 1, place, (count - low) * sizeof *place);
        *place = (struct sort){ key, packer->sorts.count++ };
        json_array_append_new(packer->sort_words, json_of_sort(packer->run, row));
    }
    return packer->sorts.items[low].number;
}

static void pack_row(const struct series_row *row, void *context)
{
    struct packer *packer = context;
    double sort = row->event != NULL ? (double)sort_of(packer, row) : NAN;
    pack_add(packer->columns, row->values, SERIES_COLUMN_COUNT);
    pack_add(&packer->columns[SORT_COLUMN], &sort, 1);
    if (row->event != NULL)
        *array_push(&packer->events) = (size_t)(row->event - packer->run->events.items);
}

static bool has_fine_durations(const struct run *run)
{
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        if (run->events.items[i].duration_ns % NS_PER_US != 0)
            return true;
    }
    return false;
}

static json_t *json_of_point(struct point point)
{
    return json_pack("[oo]", json_of_real(point.x), json_of_whole(point.bytes));
}

static json_t *json_of_advised_thresholds(const struct analysis *analysis)
{
    json_t *json = json_array();
    point_list steps = outlook_thresholds(analysis);
    array_each (step, &steps)
        json_array_append_new(json, json_of_point(*step));
    array_free(&steps);
    return json;
}

static json_t *json_of_leak(const struct analysis *analysis, enum leak_place place)
{
    struct leak leak;
    if (!outlook_leak(analysis, place, &leak))
        return json_null();
    struct label full_in = estimate_label(UNIT_S, leak.full_in_s);
    return json_pack("{so so so so so so}", "start", json_of_point(leak.start), "end", json_of_point(leak.end), "ahead",
                     json_of_point(leak.ahead), "fullIn",
                     json_of_text(isnan(leak.full_in_s.value) ? NULL : full_in.text), "soonest",
                     json_of_real(leak.full_in_s.low), "latest", json_of_real(leak.full_in_s.high));
}

static json_t *json_of_clock(const struct run *run)
{
    return json_pack("{ss sb}", "kind",
                     run->clock == RUN_CLOCK_NONE     ? "none"
                     : run->clock == RUN_CLOCK_UPTIME ? "uptime"
                                                      : "elapsed",
                     "prefersDates", moment_prefers_dates(run));
}

static json_t *json_of_run(const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    const struct estimate *metrics = analysis->metrics;
    json_t *json =
        json_pack("{so sb sb sb sb}", "clock", json_of_clock(run), "permGen", run->jvm.has_permgen, "sampled",
                  run->shows.only_totals, "showsPauses", !isnan(metrics[METRIC_pause_total_ms].low), "showsFullGcs",
                  !isnan(metrics[METRIC_full_gc_count].low));
    json_object_set_new(json, "heapLimit", json_of_whole(analysis->replay.heap.max_bytes));
    json_object_set_new(json, "cap", json_of_whole(analysis->replay.metaspace.settings[METASPACE_MAX_SIZE].is.value));
    json_object_set_new(json, "advisedThresholds", json_of_advised_thresholds(analysis));
    json_object_set_new(json, "heapLeak", json_of_leak(analysis, LEAK_IN_HEAP));
    json_object_set_new(json, "metaspaceLeak", json_of_leak(analysis, LEAK_IN_METASPACE));
    return json;
}

/* By their rows, of which the first is the window's edge. */
static json_t *json_of_explanations(const explanation_list *explanations)
{
    json_t *json = json_array();
    array_each (explanation, explanations)
        json_array_append_new(json,
                              json_pack("[Io]", (json_int_t)explanation->place + 1, json_of_text(explanation->words)));
    return json;
}

explanation_list html_add_data(struct text *out, const struct analysis *analysis, size_t most_pauses)
{
#define X(id, column_name, column_form) { .name = #column_name, .form = PACK_##column_form },
    struct packer packer = { .run = analysis->run,
                             .columns = { SERIES_COLUMNS(X){ .name = "sort", .form = PACK_WHOLE } },
                             .sort_words = json_array() };
#undef X
    if (has_fine_durations(analysis->run))
        packer.columns[SERIES_DURATION].form = PACK_FINE_MS;
    series_each(&analysis->replay, most_pauses, pack_row, &packer);
    size_t most_explanations = most_pauses / PAUSES_PER_EXPLANATION;
    explanation_list explanations =
        explanations_of(&analysis->replay, &packer.events,
                        most_explanations > FEWEST_EXPLANATIONS ? most_explanations : FEWEST_EXPLANATIONS);

    json_t *header = json_of_run(analysis);
    json_object_set_new(header, "rowCount", json_integer((json_int_t)packer.events.count + 2));
    json_object_set_new(header, "sorts", packer.sort_words);
    json_object_set_new(header, "explanations", json_of_explanations(&explanations));
    html_add(out, "<script type=\"application/octet-stream\">");
    pack_finish(out, header, packer.columns, COLUMN_COUNT);
    html_add(out, "</script>\n");
    array_free(&packer.sorts);
    array_free(&packer.events);
    return explanations;
}

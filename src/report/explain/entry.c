#include "report/explain/entry.h"

#include "derive/step.h"
#include "report/words/words.h"

struct entry_reader entry_reader_at(const struct replay *replay, size_t first_event, size_t end_event)
{
    return (struct entry_reader){ replay, first_event, end_event, .awaited_row = NO_ROW };
}

static bool take_row(struct entry_reader *reader, struct entry *entry)
{
    const struct full_gc_replay *rows = &reader->replay->full_gcs;
    const full_gc_list *lists[] = { &rows->full, &rows->degenerated, &rows->stalls };
    for (size_t kind = 0; kind < COUNT_OF(lists); kind++) {
        size_t *next = &reader->rows[kind];
        while (*next < lists[kind]->count && lists[kind]->items[*next].event < reader->event)
            ++*next;
        if (*next < lists[kind]->count && lists[kind]->items[*next].event == reader->event) {
            entry->kind = (enum entry_kind)kind;
            entry->row = &lists[kind]->items[(*next)++];
            return true;
        }
    }
    return false;
}

static void take_hits(struct entry_reader *reader, struct entry *entry)
{
    const struct metaspace_replay *metaspace = &reader->replay->metaspace;
    for (; reader->hit < metaspace->hits.count && metaspace->hits.items[reader->hit].event <= reader->event;
         reader->hit++) {
        const struct metaspace_hit *hit = &metaspace->hits.items[reader->hit];
        reader->awaited_row = hit->row;
        if (hit->event == reader->event && entry->hit == NULL)
            entry->hit = hit;
    }
}

static void take_thresholds(struct entry_reader *reader, struct entry *entry)
{
    const struct metaspace_replay *metaspace = &reader->replay->metaspace;
    for (; reader->threshold < metaspace->thresholds.count; reader->threshold++) {
        const struct threshold_row *row = &metaspace->thresholds.items[reader->threshold];
        if (row->event > reader->event)
            break;
        bool worth_telling = row->reason != THRESHOLD_HOLD || reader->with_holds || entry->hit != NULL ||
                             (int32_t)reader->threshold == reader->awaited_row;
        if (row->event < reader->event || row->reason == THRESHOLD_INITIAL || !worth_telling)
            continue;
        if (entry->thresholds == NULL)
            entry->thresholds = row;
        entry->threshold_count = (size_t)(row - entry->thresholds) + 1;
    }
}

static bool is_told_marker(const struct event *event)
{
    return event->kind == EVENT_MARKER && (event->name == MARKER_GAP || (event->name >= MARKER_OOM_HEAP &&
                                                                         event->name <= MARKER_METASPACE_CLASS_FAILED));
}

bool entry_read(struct entry_reader *reader, struct entry *entry)
{
    for (; reader->event < reader->end_event; reader->event++) {
        *entry = (struct entry){ .event = &reader->replay->run->events.items[reader->event] };
        bool has_row = take_row(reader, entry);
        take_hits(reader, entry);
        take_thresholds(reader, entry);
        if (has_row)
            return true; /* a jstat row may have further ones */
        if (entry->hit != NULL || entry->threshold_count > 0 || is_told_marker(entry->event)) {
            entry->kind = entry->hit != NULL             ? ENTRY_CYCLE
                          : is_told_marker(entry->event) ? ENTRY_MARKER
                                                         : ENTRY_THRESHOLD;
            reader->event++;
            return true;
        }
    }
    return false;
}

const char *event_title(const struct run *run, const struct event *event)
{
    static const char *const titles[EVENT_KIND_COUNT] = {
        [EVENT_YOUNG] = "Young GC",
        [EVENT_MIXED] = "Mixed GC",
        [EVENT_FULL] = "Full GC",
        [EVENT_INITIAL_MARK] = "Initial Mark",
        [EVENT_REMARK] = "Remark",
        [EVENT_CLEANUP] = "Cleanup",
        [EVENT_CYCLE_START] = "Concurrent cycle",
        [EVENT_CYCLE] = "End of cycle",
        [EVENT_SAMPLE] = "Sample",
    };
    const char *title = titles[event->kind] != NULL ? titles[event->kind] : names_text(run->names, event->name);
    return title != NULL ? title : "Pause";
}

struct label event_time_label(const struct run *run, const struct event *event)
{
    bool at_start = event->kind != EVENT_CYCLE;
    if (run->clock == RUN_CLOCK_NONE)
        return (struct label){ "" };
    if (run->clock == RUN_CLOCK_WALL && event->end_epoch_ms != 0)
        return date_label(at_start ? event_start_date(event)
                                   : (struct date){ event->end_epoch_ms, event->utc_offset_min });
    return units_label("%.3fs", fmax(0, run_time_s(run, at_start ? event_start_ns(event) : event->end_ns)));
}

struct label event_id_label(const struct event *event)
{
    return amount_known(event->gc_id) ? units_label("GC(%.0f)", amount_value(event->gc_id)) : (struct label){ "" };
}

static void word_row(const struct replay *replay, const struct entry *entry, struct text *out)
{
    const struct run *run = replay->run;
    double ms = entry->row->duration_ms;
    if (entry->event->kind == EVENT_SAMPLE)
        text_addf(out, "%s since the sample before", words_counted(entry->row->count, "Full GC").text);
    else
        text_addf(out, "%s", event_title(run, entry->event));
    if (!isnan(ms))
        text_addf(out, ", %s", units_duration(ms).text);
    text_addf(out, ": ");

    size_t start = out->len;
    full_gc_explain(replay, entry->row, out);
    if (out->ptr[start] >= 'A' && out->ptr[start] <= 'Z')
        out->ptr[start] += 'a' - 'A';
}

void entry_word(const struct replay *replay, const struct entry *entry, struct text *out)
{
    const struct event *event = entry->event;
    if (entry->row != NULL) {
        word_row(replay, entry, out);
    } else if (entry->kind == ENTRY_CYCLE) {
        text_addf(out, "%s: ", entry->hit->full ? "Full GC" : "Concurrent cycle");
        metaspace_word_hit(&replay->metaspace, entry->hit, out);
        text_addf(out, ".");
    } else if (event->name == MARKER_GAP) {
        text_addf(out, "The log has a gap of %s here.", units_duration(event_duration_ms(event)).text);
    } else {
        text_addf(out, "%s.", event_title(replay->run, event));
    }
    for (size_t i = 0; i < entry->threshold_count; i++) {
        text_addf(out, " ");
        metaspace_word_row(&replay->metaspace, &entry->thresholds[i], out);
    }
}

void event_word_flow(const struct run *run, size_t index, struct text *out)
{
    struct step_cursor cursor = steps_between(run, index, index + 1);
    struct heap_step step;
    step_next(&cursor, &step);
    if (step.allocated_bytes > 0) {
        text_addf(out, " The application had allocated %s%s", step.hidden_bytes > 0 ? "at least " : "",
                  units_bytes(step.allocated_bytes).text);
        if (step.elapsed_ns > 0)
            text_addf(out, " in %s", units_duration((double)step.elapsed_ns / NS_PER_MS).text);
        if (step.direct_bytes > 0)
            text_addf(out, ", %s of it outside eden", units_bytes(step.direct_bytes).text);
        text_addf(out, ".");
    }
    if (step.promoted_bytes > 0)
        text_addf(out, " %s was promoted to old.", units_bytes(step.promoted_bytes).text);
    else if (step.promoted_bytes == 0)
        text_addf(out, " Nothing was promoted.");
    if (!isnan(step.live.value))
        text_addf(out, " The live set was %s.", estimate_label(UNIT_BYTES, step.live).text);
}

void explain_heading(struct terminal *terminal, const struct run *run)
{
    struct text name = { 0 };
    words_add_run_name(&name, run);
    terminal_heading(terminal, "%s: %s", text_string(&name), words_jvm(&run->jvm).text);
    text_free(&name);
}

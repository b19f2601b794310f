#include "report/explain/explain.h"

#include "report/explain/entry.h"
#include "report/words/words.h"

enum {
    SHOWN_FIRST = 3,         /* of each sort of entry, and the last one too */
    SHOWN_FIRST_GROWTH = 12, /* the steps up to a plateau all differ */
    LEAST_FOLDED = 2,
    SORTS_OF_KIND = REASON_COUNT * 2,
    SORT_COUNT = (ENTRY_MARKER + 1) * SORTS_OF_KIND,
};

/* Entries that say the same thing with other numbers. */
struct entry_sort {
    size_t total, seen;
    struct entry first_folded;
    const struct event *longest;
    double folded_count, folded_ms, longest_ms; /* since the last entry that was shown */
};

struct listing {
    struct terminal *terminal;
    const struct replay *replay;
    int time_width, id_width;
    struct entry_sort sorts[SORT_COUNT];
    ARRAY(size_t) folding; /* the sorts with something folded, in the order of their first */
    size_t last_shown_sort;
    const struct event *last_folded;
    bool has_folded;
    struct text text;
};

static bool grows_threshold(const struct entry *entry)
{
    for (size_t i = 0; i < entry->threshold_count; i++) {
        if (entry->thresholds[i].reason == THRESHOLD_GROW)
            return true;
    }
    return false;
}

static size_t sort_of(const struct entry *entry)
{
    size_t variety = entry->row != NULL            ? entry->row->reason
                     : entry->kind == ENTRY_CYCLE  ? entry->hit->kind
                     : entry->kind != ENTRY_MARKER ? entry->thresholds[entry->threshold_count - 1].reason
                                                   : (size_t)(entry->event->name - MARKER_OOM_HEAP);
    return (size_t)entry->kind * SORTS_OF_KIND + variety * 2 + grows_threshold(entry);
}

static void print_item(struct listing *listing, const char *time, const char *id, enum style style)
{
    char *label =
        text_format("%*s%s%-*s", listing->time_width, time, listing->time_width > 0 ? "  " : "", listing->id_width, id);
    terminal_item(listing->terminal, 2, style, label, "%s", text_string(&listing->text));
    free(label);
    text_clear(&listing->text);
}

static void print_entry(struct listing *listing, const struct entry *entry)
{
    entry_word(listing->replay, entry, &listing->text);
    print_item(listing, event_time_label(listing->replay->run, entry->event).text, event_id_label(entry->event).text,
               entry->kind == ENTRY_MARKER ? STYLE_CRITICAL : STYLE_STRONG);
    listing->last_shown_sort = sort_of(entry);
}

static void word_folded(struct listing *listing, const struct entry_sort *sort)
{
    static const char *const nouns[] = { "more Full GC", "more degenerated GC", "more stall" };
    static const char *const changes[] = { [THRESHOLD_GROW] = "rose",
                                           [THRESHOLD_SHRINK] = "fell",
                                           [THRESHOLD_HOLD] = "stayed",
                                           [THRESHOLD_STEP] = "took a step" };
    const struct entry *entry = &sort->first_folded;
    struct text *out = &listing->text;
    if (entry->row != NULL)
        text_addf(out, "%s because %s", words_counted(sort->folded_count, nouns[entry->kind]).text,
                  entry->row->reason == REASON_UNEXPLAINED ? "of something that the input does not show"
                                                           : reason_title(entry->row->reason));
    else if (entry->kind == ENTRY_CYCLE)
        text_addf(out, "%s for metaspace", words_counted(sort->folded_count, "more cycle").text);
    else if (entry->kind == ENTRY_THRESHOLD)
        text_addf(out, "%s that the threshold %s", words_counted(sort->folded_count, "more time").text,
                  changes[entry->thresholds[entry->threshold_count - 1].reason]);
    else
        text_addf(out, "%s \"%s\"", words_counted(sort->folded_count, "more time").text,
                  event_title(listing->replay->run, entry->event));
}

static void print_folded(struct listing *listing, const struct entry_sort *sort, bool like_the_last, bool with_end)
{
    const struct run *run = listing->replay->run;
    text_addf(&listing->text, "... and ");
    if (like_the_last)
        text_addf(&listing->text, "%s more like it", units_count(sort->folded_count).text);
    else
        word_folded(listing, sort);
    if (with_end && run->clock != RUN_CLOCK_NONE)
        text_addf(&listing->text, ", up to %s", event_time_label(run, listing->last_folded).text);
    if (sort->folded_ms > 0)
        text_addf(&listing->text, ": %s in all", units_duration(sort->folded_ms).text);
    if (sort->folded_count > 1 && sort->longest != NULL && amount_known(sort->longest->gc_id))
        text_addf(&listing->text, ", the longest %s at %s", units_duration(sort->longest_ms).text,
                  event_id_label(sort->longest).text);
    text_addf(&listing->text, ".");
    print_item(listing, "", "", STYLE_PLAIN);
    listing->has_folded = true;
}

static void flush_folded(struct listing *listing)
{
    bool alone = listing->folding.count == 1;
    array_each (index, &listing->folding) {
        struct entry_sort *sort = &listing->sorts[*index];
        if (alone && sort->folded_count == 1)
            print_entry(listing, &sort->first_folded);
        else
            print_folded(listing, sort, alone && *index == listing->last_shown_sort,
                         index == array_last(&listing->folding));
        *sort = (struct entry_sort){ .total = sort->total, .seen = sort->seen };
    }
    listing->folding.count = 0;
}

static void fold(struct listing *listing, size_t index, const struct entry *entry)
{
    struct entry_sort *sort = &listing->sorts[index];
    double ms = entry->row != NULL ? entry->row->duration_ms : NAN;
    if (sort->folded_count == 0) {
        sort->first_folded = *entry;
        *array_push(&listing->folding) = index;
    }
    sort->folded_count += entry->row != NULL ? entry->row->count : 1;
    sort->folded_ms += ms;
    if (ms > sort->longest_ms) {
        sort->longest_ms = ms;
        sort->longest = entry->event;
    }
    listing->last_folded = entry->event;
}

/* Counts the entries of each sort, and sizes the columns for the last, which has the widest labels. */
static bool survey(struct listing *listing, struct entry_reader reader)
{
    const struct event *last = NULL, *last_with_id = NULL;
    for (struct entry entry; entry_read(&reader, &entry);) {
        listing->sorts[sort_of(&entry)].total++;
        last = entry.event;
        last_with_id = amount_known(last->gc_id) ? last : last_with_id;
    }
    if (last != NULL)
        listing->time_width = (int)strlen(event_time_label(listing->replay->run, last).text);
    if (last_with_id != NULL)
        listing->id_width = (int)strlen(event_id_label(last_with_id).text) + 1;
    return last != NULL;
}

static void print_entries(struct listing *listing, struct entry_reader reader, bool unfolded)
{
    for (struct entry entry; entry_read(&reader, &entry);) {
        size_t index = sort_of(&entry), first = grows_threshold(&entry) ? SHOWN_FIRST_GROWTH : SHOWN_FIRST;
        struct entry_sort *sort = &listing->sorts[index];
        if (++sort->seen > first && sort->seen < sort->total && sort->total > first + LEAST_FOLDED && !unfolded) {
            fold(listing, index, &entry);
            continue;
        }
        flush_folded(listing);
        print_entry(listing, &entry);
    }
}

static void add_heap_settings(struct table *table, const struct replay *replay)
{
    const struct heap_replay *heap = &replay->heap;
    if (!isnan(heap->max_bytes)) {
        table_add(table, STYLE_FAINT, "Heap");
        if (heap->layout.initial_bytes < heap->max_bytes)
            table_addf(table, STYLE_PLAIN, "%s at the start, at most %s", units_bytes(heap->layout.initial_bytes).text,
                       units_bytes(heap->max_bytes).text);
        else
            table_addf(table, STYLE_PLAIN, "%s%s", isnan(heap->layout.initial_bytes) ? "at most " : "",
                       units_bytes(heap->max_bytes).text);
    }
    if (!isnan(heap->new_ratio + heap->survivor_ratio)) {
        table_add(table, STYLE_FAINT, "Generations");
        table_addf(table, STYLE_PLAIN,
                   "eden %s, survivors 2 x %s, old %s at the end (NewRatio %.1f, SurvivorRatio %.1f)",
                   units_bytes(heap->eden_bytes).text, units_bytes(heap->survivor_bytes).text,
                   units_bytes(heap->old_bytes).text, heap->new_ratio, heap->survivor_ratio);
    }
}

static void print_settings(struct terminal *terminal, const struct replay *replay)
{
    const struct metaspace_replay *metaspace = &replay->metaspace;
    struct table table = { .align = "ll" };
    struct text words = { 0 };
    for (enum metaspace_flag flag = 0; flag < METASPACE_FLAG_COUNT && metaspace->obstacle == METASPACE_REPLAYED;
         flag++) {
        enum setting_origin origin = metaspace->settings[flag].origin;
        if (flag > METASPACE_MAX_SIZE && origin <= SETTING_DEFAULT)
            continue;
        text_clear(&words);
        metaspace_word_setting(metaspace, flag, &words);
        table_add(&table, STYLE_FAINT, metaspace_flag_name(flag));
        table_add(&table, STYLE_PLAIN, text_string(&words));
    }
    add_heap_settings(&table, replay);
    if (table.cells.count > 0)
        terminal_table(terminal, 2, &table);
    table_free(&table);
    text_free(&words);
}

static void print_sentences(struct terminal *terminal, const string_list *sentences)
{
    array_each (sentence, sentences)
        terminal_item(terminal, 2, STYLE_FAINT, "-", "%s", *sentence);
}

static void print_self_check(struct terminal *terminal, const struct replay *replay)
{
    const struct metaspace_replay *metaspace = &replay->metaspace;
    size_t disagreed = metaspace_disagreement_count(metaspace), missed = replay->full_gcs.disagreement_count;
    if (metaspace->checked_hits + missed + disagreed == 0)
        return;
    terminal_heading(terminal, "The model against the log");
    if (metaspace->checked_hits > 0 && disagreed == 0)
        terminal_item(terminal, 2, STYLE_GOOD, "-", "The replayed threshold agrees with the %s that measured it.",
                      words_counted((double)metaspace->checked_hits, "collection").text);
    if (disagreed > 0)
        terminal_item(terminal, 2, STYLE_WARNING, "-", "The replayed threshold disagrees with the log at %s.",
                      words_counted((double)disagreed, "point").text);
    string_list sentences = { 0 };
    metaspace_word_disagreements(replay, &sentences);
    print_sentences(terminal, &sentences);
    string_list_free(&sentences);
    array_each (row, &replay->full_gcs.full) {
        if (row->disagrees) {
            terminal_item(terminal, 2, STYLE_WARNING, "-",
                          "By the replayed promotion forecast, old had room at %s. The first is %s.",
                          words_counted((double)missed, "Full GC").text,
                          event_id_label(&replay->run->events.items[row->event]).text);
            break;
        }
    }
}

void explain_run(struct terminal *terminal, const struct analysis *analysis, bool unfolded)
{
    const struct replay *replay = &analysis->replay;
    const struct run *run = analysis->run;
    struct entry_reader reader = entry_reader_at(replay, run->window.first_event, run->window.end_event);
    struct listing *listing = alloc_zeroed(1, sizeof *listing);
    listing->terminal = terminal;
    listing->replay = replay;

    explain_heading(terminal, run);
    print_settings(terminal, replay);
    terminal_gap(terminal);
    if (survey(listing, reader))
        print_entries(listing, reader, unfolded);
    else
        terminal_paragraph(terminal, 2, STYLE_PLAIN,
                           "The input shows no Full GC, stall or change of the metaspace threshold.");
    if (listing->has_folded) {
        terminal_gap(terminal);
        terminal_paragraph(terminal, 2, STYLE_FAINT, "--all lists every entry, and --gc ID shows one collection.");
    }
    print_self_check(terminal, replay);
    const char *obstacle = metaspace_word_obstacle(&replay->metaspace);
    string_list assumptions = { 0 };
    metaspace_word_assumptions(replay, &assumptions);
    if (obstacle != NULL || assumptions.count + run->notes.count > 0)
        terminal_heading(terminal, "Notes");
    if (obstacle != NULL)
        terminal_item(terminal, 2, STYLE_FAINT, "-", "The metaspace threshold is not replayed: %s.", obstacle);
    print_sentences(terminal, &assumptions);
    print_sentences(terminal, &run->notes);

    string_list_free(&assumptions);
    array_free(&listing->folding);
    text_free(&listing->text);
    free(listing);
}

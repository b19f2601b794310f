/* One collection, with every size that the log gives for it. */
#include "report/explain/explain.h"

#include "report/explain/entry.h"

static bool has_id(const struct event *event, struct amount gc_id)
{
    return event->gc_id.plus_one == gc_id.plus_one;
}

bool explain_has_gc(const struct run *run, struct amount gc_id)
{
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        if (has_id(&run->events.items[i], gc_id))
            return true;
    }
    return false;
}

static void add_space(struct table *table, const char *name, struct amount before_kb, struct amount after_kb,
                      struct amount capacity_kb)
{
    if (!amount_known(before_kb) && !amount_known(after_kb))
        return;
    const struct amount sizes[] = { before_kb, after_kb, capacity_kb };
    table_add(table, STYLE_PLAIN, name);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        table_add(table, STYLE_PLAIN, amount_known(sizes[i]) ? units_bytes(amount_bytes(sizes[i])).text : "-");
}

static void print_sizes(struct terminal *terminal, const struct run *run, const struct event *event)
{
    const struct detail *detail = run_detail(run, event);
    const struct {
        const char *name;
        const struct space *space;
    } spaces[] = { { "young", &detail->young },
                   { "eden", &detail->eden },
                   { "survivor", &detail->survivor },
                   { "old", &detail->old } };
    struct table table = { .align = "lrrr", .has_header = true };
    table_add_row(&table, (const char *const[]){ "", "before", "after", "committed" });
    add_space(&table, "heap", event->heap_before_kb, event->heap_after_kb, event->heap_capacity_kb);
    for (size_t i = 0; i < COUNT_OF(spaces); i++)
        add_space(&table, spaces[i].name, spaces[i].space->before_kb, spaces[i].space->after_kb,
                  spaces[i].space->capacity_after_kb);
    add_space(&table, "humongous", detail->humongous_before_kb, detail->humongous_after_kb, (struct amount){ 0 });
    add_space(&table, run->jvm.has_permgen ? "PermGen" : "metaspace", detail->metaspace.used_before_kb,
              detail->metaspace.used_after_kb, detail->metaspace.committed_after_kb);
    add_space(&table, "class space", detail->class_space.used_before_kb, detail->class_space.used_after_kb,
              detail->class_space.committed_after_kb);
    if (table_rows(&table) > 1)
        terminal_table(terminal, 4, &table);
    table_free(&table);
}

static void word_routine(const struct run *run, const struct event *event, struct text *out)
{
    text_addf(out, "%s", event_title(run, event));
    if (event->duration_ns > 0)
        text_addf(out, ", %s", units_duration(event_duration_ms(event)).text);
    text_addf(out, ".");
    if ((event->flags & EVENT_PROMOTION_FAILED) != 0)
        text_addf(out, " Old had no room for its survivors, so a Full GC had to follow.");
    if ((event->flags & EVENT_EVACUATION_FAILED) != 0)
        text_addf(out, " It ran out of free regions, and left some objects where they were.");
    if ((event->flags & EVENT_STARTS_CYCLE) != 0)
        text_addf(out, " It started a concurrent cycle.");
}

static void print_event(struct terminal *terminal, const struct replay *replay, size_t index)
{
    const struct run *run = replay->run;
    const struct event *event = &run->events.items[index];
    struct entry_reader reader = entry_reader_at(replay, index, index + 1);
    struct entry entry;
    struct text words = { 0 };

    reader.with_holds = true;
    if (entry_read(&reader, &entry))
        entry_word(replay, &entry, &words);
    else
        word_routine(run, event, &words);
    event_word_flow(run, index, &words);
    if (event->cause != NAME_NONE && event->kind != EVENT_PHASE)
        text_addf(&words, " The logged cause is \"%s\".", names_text(run->names, event->cause));

    struct label time = event_time_label(run, event);
    char *label = text_format("%s%s%s ", time.text, time.text[0] != '\0' ? "  " : "", event_id_label(event).text);
    terminal_gap(terminal);
    terminal_item(terminal, 2, STYLE_STRONG, label, "%s", text_string(&words));
    print_sizes(terminal, run, event);
    free(label);
    text_free(&words);
}

void explain_gc(struct terminal *terminal, const struct analysis *analysis, struct amount gc_id)
{
    const struct run *run = analysis->run;
    explain_heading(terminal, run);
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        const struct event *event = &run->events.items[i];
        /* G1 numbers a cycle apart from the pause that starts it. */
        bool started_by_it = i > 0 && event->kind == EVENT_CYCLE_START && has_id(event - 1, gc_id) &&
                             (event[-1].flags & EVENT_STARTS_CYCLE) != 0;
        if (has_id(event, gc_id) || started_by_it)
            print_event(terminal, &analysis->replay, i);
    }
}

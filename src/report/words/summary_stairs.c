/* The metaspace threshold's steps, and what each cost. */
#include "analysis/staircase.h"
#include "report/words/summary.h"
#include "report/words/words.h"

static struct label level_words(const struct threshold_row *row)
{
    struct estimate level =
        estimate_of(amount_bytes(row->to_kb), amount_bytes(row->low_kb), amount_bytes(row->high_kb));
    if (!isnan(level.low) && isnan(level.high))
        level.high = INFINITY;
    if (isfinite(level.high))
        level.value = level.low == level.high ? level.value : NAN;
    return estimate_label(UNIT_BYTES, level);
}

/* In the chain of values a range would be too long, so a value that is not exact gets a tilde. */
static void add_level(struct text *chain, const struct threshold_row *row)
{
    struct label low = units_bytes(amount_bytes(row->low_kb)), high = units_bytes(amount_bytes(row->high_kb));
    if (amount_known(row->to_kb))
        text_addf(chain, "%s%s", strcmp(low.text, high.text) == 0 ? "" : "~",
                  units_bytes(amount_bytes(row->to_kb)).text);
    else
        text_addf(chain, "?");
}

/* Parallel runs a young GC before the Full GC, and the hit's time holds both. */
static const char *hit_words(const struct run *run, const struct metaspace_hit *hit)
{
    const struct event *event = &run->events.items[hit->event];
    if (!hit->full)
        return "a concurrent cycle";
    bool follows_young = event->kind == EVENT_FULL && hit->event > 0 && event[-1].kind == EVENT_YOUNG &&
                         event[-1].cause == event->cause && hit->pause_ms > event_duration_ms(event) + 0.001;
    return follows_young ? "a young and a Full GC" : "a Full GC";
}

static void add_cost(const struct run *run, const struct threshold_change *change, struct table *table)
{
    static const char *const limits[] = { [HIT_THRESHOLD] = "",
                                          [HIT_CAP] = " at the cap",
                                          [HIT_CLASS_SPACE] = " for lack of class space",
                                          [HIT_LIMIT] = " at a metaspace limit" };
    const struct metaspace_hit *hit = change->hit;
    if (hit == NULL) {
        table_add(table, STYLE_FAINT, "cost no extra collection");
        return;
    }
    struct text cost = { 0 };
    text_addf(&cost, "%s %s%s", hit->certain ? "cost" : "probably cost", hit_words(run, hit), limits[hit->kind]);
    if (!isnan(change->hit_ms))
        text_addf(&cost, ", paused %s%s", run->shows.only_totals ? "about " : "", units_duration(change->hit_ms).text);
    table_add(table, STYLE_PLAIN, text_string(&cost));
    text_free(&cost);
}

static bool moves(const struct stair *stair)
{
    return stair->from_kb.plus_one != stair->change.row->to_kb.plus_one || !amount_known(stair->from_kb);
}

static void add_stair(const struct run *run, const struct stair *stair, struct table *table)
{
    const struct threshold_change *change = &stair->change;
    const struct event *event = &run->events.items[change->row->event]; /* which goes by its start in every report */
    table_add(table, STYLE_FAINT, words_gc_id(change->gc_id).text);
    table_add(table, STYLE_PLAIN, words_time(run, event_start_ns(event), event_start_date(event)).text);
    table_addf(table, STYLE_PLAIN, "%s %s", moves(stair) ? "->" : "stays", level_words(change->row).text);
    add_cost(run, change, table);
}

static void add_omitted(const struct staircase *staircase, struct table *table)
{
    table_add(table, STYLE_FAINT, "...");
    table_add(table, STYLE_FAINT, "");
    table_add(table, STYLE_FAINT, words_counted((double)staircase->omitted_count, "more step").text);
    struct phrase hits = words_counted((double)staircase->omitted_hit_count, "collection");
    const char *cost = staircase->omitted_deduced ? "probably cost" : "cost";
    if (staircase->omitted_hit_count == 0)
        table_add(table, STYLE_FAINT, "cost no extra collection");
    else if (isnan(staircase->omitted_ms))
        table_addf(table, STYLE_PLAIN, "%s %s", cost, hits.text);
    else
        table_addf(table, STYLE_PLAIN, "%s %s, paused %s", cost, hits.text, units_duration(staircase->omitted_ms).text);
}

void summary_add_stairs(const struct replay *replay, struct summary *summary)
{
    struct staircase staircase = staircase_of(replay);
    if (staircase.hit_count == 0)
        return;
    struct amount first_kb = staircase.stairs[0].from_kb;
    text_addf(&summary->staircase, "%s", amount_known(first_kb) ? units_bytes(amount_bytes(first_kb)).text : "?");
    for (size_t i = 0; i < staircase.count; i++) {
        if (i == STAIRS_FIRST && staircase.omitted_count > 0) {
            text_addf(&summary->staircase, " -> ...");
            add_omitted(&staircase, &summary->stairs);
        }
        if (moves(&staircase.stairs[i]) || (i == STAIRS_FIRST && staircase.omitted_count > 0)) {
            text_addf(&summary->staircase, " -> ");
            add_level(&summary->staircase, staircase.stairs[i].change.row);
        }
        add_stair(replay->run, &staircase.stairs[i], &summary->stairs);
    }
}

#include "watch/news.h"

/* Stalls that lie closer than this are one burst. */
#define BURST_NS NS_PER_S

typedef ARRAY(struct news) news_list;

static void add_rows(news_list *list, enum news_kind kind, const full_gc_list *rows, size_t first_event)
{
    array_each (row, rows) {
        if (row->event >= first_event)
            *array_push(list) = (struct news){ .kind = kind, .event = row->event, .row = row };
    }
}

static void add_stalls(news_list *list, const struct run *run, const full_gc_list *rows, size_t first_event)
{
    struct news *burst = NULL;
    array_each (row, rows) {
        if (row->event < first_event)
            continue;
        if (burst == NULL || run->events.items[row->event].end_ns - run->events.items[row[-1].event].end_ns > BURST_NS)
            *(burst = array_push(list)) = (struct news){ .kind = NEWS_STALLS, .event = row->event, .row = row };
        burst->row = row->duration_ms > burst->row->duration_ms ? row : burst->row;
        burst->stall_count++;
        burst->stall_total_ms += row->duration_ms;
    }
}

/* A hit that cost a Full GC is told as the reason of that. */
static void add_hits(news_list *list, const struct replay *replay, size_t first_event)
{
    array_each (hit, &replay->metaspace.hits) {
        if (hit->event >= first_event && !hit->full && run_window_holds(replay->run, hit->event))
            *array_push(list) = (struct news){ .kind = NEWS_THRESHOLD_HIT, .event = hit->event, .hit = hit };
    }
}

static int compare_events(const void *left, const void *right)
{
    const struct news *a = left, *b = right;
    if (a->event != b->event)
        return a->event < b->event ? -1 : 1;
    return a->kind != b->kind ? (int)a->kind - (int)b->kind : (a->row > b->row) - (a->row < b->row);
}

static void tell_collections(struct news_memory *said, const struct analysis *analysis, enum news_age age,
                             news_reader *reader, void *context)
{
    const struct full_gc_replay *rows = &analysis->replay.full_gcs;
    size_t first_event = said->events;
    news_list list = { 0 };
    add_rows(&list, NEWS_FULL_GC, &rows->full, first_event);
    add_rows(&list, NEWS_DEGENERATED_GC, &rows->degenerated, first_event);
    add_stalls(&list, analysis->run, &rows->stalls, first_event);
    add_hits(&list, &analysis->replay, first_event);
    if (list.count > 0)
        qsort(list.items, list.count, sizeof *list.items, compare_events);
    array_each (news, &list) {
        news->analysis = analysis;
        news->past_ones_to_come = age == NEWS_PAST        ? SIZE_MAX
                                  : age == NEWS_PAST_ENDS ? (size_t)(array_last(&list) - news)
                                                          : 0;
        reader(news, context);
        said->events = news->event + 1;
    }
    array_free(&list);
}

static struct finding *find_said(const struct news_memory *said, const char *id)
{
    array_each (finding, &said->findings) {
        if (strcmp(finding->id, id) == 0)
            return finding;
    }
    return NULL;
}

/* A finding that has become the symptom of another has not cleared. Ids and titles belong to the rules. */
static void tell_findings(struct news_memory *said, const struct analysis *analysis, news_reader *reader, void *context)
{
    struct news news = { .kind = NEWS_FINDING, .analysis = analysis };
    array_each (finding, &analysis->advice.findings) {
        struct finding *known = find_said(said, finding->id);
        if (known != NULL && known->severity == finding->severity)
            continue;
        news.finding = finding;
        news.change = known == NULL                         ? FINDING_APPEARED
                      : finding->severity > known->severity ? FINDING_WORSENED
                                                            : FINDING_EASED;
        reader(&news, context);
        *(known != NULL ? known : array_push(&said->findings)) = (struct finding){
            .id = finding->id, .title = finding->title, .severity = finding->severity, .cost_ms = NAN
        };
    }
    size_t kept = 0;
    news.change = FINDING_CLEARED;
    array_each (finding, &said->findings) {
        news.finding = finding;
        if (advice_finding(&analysis->advice, finding->id) != NULL)
            said->findings.items[kept++] = *finding;
        else
            reader(&news, context);
    }
    said->findings.count = kept;
}

void news_tell(struct news_memory *said, const struct analysis *analysis, enum news_age age, news_reader *reader,
               void *context)
{
    if (!said->has_named_jvm)
        reader(&(struct news){ .kind = NEWS_JVM, .analysis = analysis }, context);
    said->has_named_jvm = true;
    tell_collections(said, analysis, age, reader, context);
    if (age != NEWS_PAST)
        tell_findings(said, analysis, reader, context);
}

/* A sample at the end may be made of lines that turn out to belong to the next pause, which then takes its place. */
void news_memory_skip(struct news_memory *said, const struct run *run)
{
    bool ends_in_sample = run->events.count > 0 && array_last(&run->events)->kind == EVENT_SAMPLE &&
                          (array_last(&run->events)->flags & EVENT_COUNTERS) == 0;
    said->events = run->events.count - ends_in_sample;
}

void news_memory_free(struct news_memory *said)
{
    array_free(&said->findings);
}

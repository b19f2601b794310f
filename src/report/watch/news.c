#include "report/watch/news.h"

#include "report/json/json.h"
#include "report/words/model.h"
#include "report/words/words.h"
#include "timeline/moment.h"

enum { PAST_LINES = 10 };

static const char *const change_ids[] = { [FINDING_APPEARED] = "appeared",
                                          [FINDING_WORSENED] = "worsened",
                                          [FINDING_EASED] = "eased",
                                          [FINDING_CLEARED] = "cleared" };

/* A finding is as of the end of what has been read. */
static int64_t time_ns_of(const struct news *news)
{
    const struct run *run = news->analysis->run;
    return news->kind == NEWS_JVM       ? run->first_ns
           : news->kind == NEWS_FINDING ? run->last_ns
                                        : event_start_ns(&run->events.items[news->event]);
}

static struct date date_of(const struct news *news)
{
    const struct run *run = news->analysis->run;
    if (run->events.count == 0)
        return (struct date){ 0 };
    return date_near(news->kind == NEWS_FINDING ? array_last(&run->events) : &run->events.items[news->event],
                     time_ns_of(news));
}

static void word_hit(const struct news *news, struct text *out)
{
    text_addf(out, "A concurrent cycle %sbegan because ", news->hit->proven ? "" : "probably ");
    metaspace_word_hit(&news->analysis->replay.metaspace, news->hit, out);
    text_addf(out, ".");
}

static void word_collection(const struct news *news, struct text *out)
{
    const struct replay *replay = &news->analysis->replay;
    struct label id = words_gc_id(replay->run->events.items[news->event].gc_id);
    if (news->kind == NEWS_STALLS) {
        text_addf(out, "%s, longest %s: ", words_counted((double)news->stall_count, "allocation stall").text,
                  units_duration(news->row->duration_ms).text);
    } else if (news->kind == NEWS_THRESHOLD_HIT) {
        text_addf(out, "%s%sMetaspace threshold: ", id.text, id.text[0] != '\0' ? " " : "");
    } else {
        const char *noun = news->kind == NEWS_FULL_GC ? "Full GC" : "Degenerated GC";
        text_addf(out, "%s%s%s, %s: ", id.text, id.text[0] != '\0' ? " " : "",
                  news->row->count > 1 ? words_counted(news->row->count, noun).text : noun,
                  units_duration(news->row->duration_ms).text);
    }
    if (news->kind == NEWS_THRESHOLD_HIT)
        word_hit(news, out);
    else
        full_gc_explain(replay, news->row, out);
}

static void word_finding(const struct news *news, struct text *out)
{
    const struct finding *finding = news->finding;
    if (news->change == FINDING_CLEARED)
        text_addf(out, "cleared: %s [%s]", finding->title, finding->id);
    else
        text_addf(out, "%s%s: %s [%s] %s", news->change == FINDING_APPEARED ? "" : "now ",
                  severity_id(finding->severity), finding->title, finding->id, finding->message);
}

void report_news_text(struct news_page *page, const struct news *news)
{
    if (news->past_ones_to_come >= PAST_LINES) {
        page->skipped++;
        return;
    }
    if (page->skipped > 0)
        terminal_line(&page->terminal, 0, STYLE_FAINT, "(%s from before the watch began are left out)",
                      words_counted((double)page->skipped, "line").text);
    page->skipped = 0;

    const struct run *run = news->analysis->run;
    struct text line = { 0 };
    struct label when = words_time(run, time_ns_of(news), date_of(news));
    if (news->kind != NEWS_JVM && when.text[0] != '\0')
        text_addf(&line, "%s  ", when.text);
    if (news->kind == NEWS_JVM)
        text_addf(&line, "Watching ");
    /* One log can hold the lines of several pods. */
    if (news->kind == NEWS_JVM || page->names_jvms || (run->stream != NULL && !amount_known(run->process.pid))) {
        words_add_run_name(&line, run);
        text_addf(&line, ": ");
    }
    enum style style = STYLE_PLAIN;
    if (news->kind == NEWS_JVM) {
        text_addf(&line, "%s%s", words_jvm(&run->jvm).text, run->from_launch ? ", from its start" : "");
        style = STYLE_FAINT;
    } else if (news->kind == NEWS_FINDING) {
        word_finding(news, &line);
        style = news->change == FINDING_CLEARED ? STYLE_GOOD : severity_style(news->finding->severity);
    } else {
        word_collection(news, &line);
    }
    terminal_line(&page->terminal, 0, style, "%s", text_string(&line));
    text_free(&line);
}

static json_t *json_of_hit(const struct news *news)
{
    const struct metaspace_hit *hit = news->hit;
    struct text explanation = { 0 };
    word_hit(news, &explanation);
    json_t *json = json_pack("{so ss so so so}", "gc_id",
                             json_of_whole(amount_value(news->analysis->run->events.items[hit->event].gc_id)), "limit",
                             hit_kind_id(hit->kind), "committed_bytes", json_of_whole(amount_bytes(hit->committed_kb)),
                             "threshold_bytes", json_of_whole(amount_bytes(hit->threshold_kb)), "explanation",
                             json_of_text(text_string(&explanation)));
    text_free(&explanation);
    return json;
}

static json_t *json_of_members(const struct news *news)
{
    const struct analysis *analysis = news->analysis;
    if (news->kind == NEWS_JVM)
        return json_pack("{so so so}", "sources", json_of_sources(analysis->run), "stream",
                         json_of_text(analysis->run->stream), "jvm", json_of_jvm(analysis->run));
    if (news->kind == NEWS_THRESHOLD_HIT)
        return json_of_hit(news);
    json_t *json = news->kind == NEWS_FINDING ? json_of_finding(news->finding, analysis->metrics)
                                              : json_of_full_gc(&analysis->replay, news->row);
    if (news->kind == NEWS_FINDING)
        json_object_set_new(json, "change", json_string(change_ids[news->change]));
    if (news->kind == NEWS_STALLS) {
        json_object_set_new(json, "count", json_integer((json_int_t)news->stall_count));
        json_object_set_new(json, "total_ms", json_of_real(news->stall_total_ms));
    }
    return json;
}

void report_news_json(FILE *out, const struct news *news)
{
    static const char *const types[] = { [NEWS_JVM] = "jvm",
                                         [NEWS_FULL_GC] = "full_gc",
                                         [NEWS_DEGENERATED_GC] = "degenerated_gc",
                                         [NEWS_STALLS] = "stalls",
                                         [NEWS_THRESHOLD_HIT] = "threshold_hit",
                                         [NEWS_FINDING] = "finding" };
    struct date date = date_of(news);
    json_t *line = json_pack("{ss sI so so}", "type", types[news->kind], "run", (json_int_t)news->analysis->index + 1,
                             "uptime_s", json_of_real(run_uptime_s(news->analysis->run, time_ns_of(news))), "time",
                             json_of_text(date.epoch_ms != 0 ? date_label(date).text : NULL));
    json_t *members = json_of_members(news);
    json_object_update(line, members);
    json_decref(members);
    struct json_stream stream = { .out = out };
    json_stream_put(&stream, NULL, line);
    json_stream_finish(&stream);
}

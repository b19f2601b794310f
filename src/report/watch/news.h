/* A watch's news, a line for each: for people, or as JSON. */
#ifndef GCWHY_REPORT_WATCH_NEWS_H
#define GCWHY_REPORT_WATCH_NEWS_H

#include "report/text/terminal.h"
#include "watch/news.h"

/* Start with the first two members. */
struct news_page {
    struct terminal terminal;
    bool names_jvms; /* several are watched at once, so each line says which it is about */
    size_t skipped;  /* lines about the past */
};

/* Of what a log held before the watch began, only the last few collections are told. */
void report_news_text(struct news_page *page, const struct news *news);

void report_news_json(FILE *out, const struct news *news);

#endif

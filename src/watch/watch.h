/* Following logs and running JVMs, and rerunning the batch analysis as they grow. */
#ifndef GCWHY_WATCH_WATCH_H
#define GCWHY_WATCH_WATCH_H

#include "watch/news.h"

struct watch_options {
    const struct analysis_options *analysis;
    bool outlasts_jvms; /* a log's JVM may exit without ending the watch */
    news_reader *read_news;
    /* Gets each new analysis of a JVM's present life, once the log's past has been read. */
    void (*read_analysis)(const struct analysis *analysis, void *context);
    void (*read_note)(const char *sentence, void *context); /* on something that is left out */
    void *context;
};

struct watch;

/* The inputs are logs, pipes, "-", or the one that stands for --pid. NULL on failure. */
struct watch *watch_open(const string_list *inputs, const struct watch_options *options, struct error *err);
void watch_free(struct watch *watch);

/* Reads what has been added and analyses what is due. */
bool watch_step(struct watch *watch, struct error *err);

/* Unless there is more to read already, waits a fraction of a second, which a signal cuts short. */
void watch_wait(struct watch *watch);

/* Whether every pipe has been closed, and every JVM has exited and was not started again. */
bool watch_is_over(const struct watch *watch);

/* Analyses everything for the last time; with `reads_rest`, after reading what the inputs hold now. */
bool watch_finish(struct watch *watch, bool reads_rest, struct error *err);

/* The latest analysis of each life, or only of those that no later one has replaced. They are valid until the next
 * step. The caller frees the array. */
typedef ARRAY(struct analysis *) analysis_list;
analysis_list watch_analyses(const struct watch *watch, bool only_present);

#endif

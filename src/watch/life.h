/* One life of a JVM that is being watched: its growing segment, and the latest analysis of that. */
#ifndef GCWHY_WATCH_LIFE_H
#define GCWHY_WATCH_LIFE_H

#include "load/running.h"
#include "watch/checkpoint.h"
#include "watch/news.h"

struct life {
    struct segment *segment;   /* its own, though a parser may still be filling it */
    const struct running *jvm; /* borrowed; NULL for a log that the user named */
    struct analysis *analysis; /* NULL until the first */
    size_t number;             /* among the watch's, from 0; set by the watch */
    bool is_superseded;        /* a later life began in its source, and it has been silent since */
    bool is_of_old_files;      /* all of it was in files that had been rotated when the watch began */

    /* The rest is private. */
    struct checkpoint *checkpoint;
    struct news_memory said;
    size_t seen_events;
    uint64_t seen_lines;
    int64_t longest_pause_ns;
    bool has_changed, is_urgent;
    int64_t analysed_ns, cost_ns; /* on the monotonic clock, and in CPU time */
};

void life_free(struct life *life);

/* Whether its JVM is gone, and another has taken its place. */
static inline bool life_has_ended(const struct life *life)
{
    return life->segment->is_closed || (life->is_superseded && life->segment->builder.run->exited);
}

/* Looks at what the segment has gained, and says whether it has. */
bool life_notice_growth(struct life *life);

/* For a change that is not in the segment, such as the size of the process. */
void life_notice_change(struct life *life, bool is_urgent);

/* Whether it has changed, and an analysis can be afforded now. */
bool life_is_due(const struct life *life, int64_t now_ns);

/* Runs the batch analysis on a copy of what there is so far, and tells what is new. */
bool life_analyse(struct life *life, const struct analysis_options *options, enum news_age age, news_reader *reader,
                  void *context, struct error *err);

/* Whether its latest analysis is of a JVM, and not of a stray line or two, and lies within --from and --to. */
bool life_is_shown(const struct life *life);

/* Thins a life that has just been analysed. */
void life_thin(struct life *life, const struct analysis_options *options);

#endif

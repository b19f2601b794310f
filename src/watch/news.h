/* What an analysis of a growing run has to say that the one before it did not. */
#ifndef GCWHY_WATCH_NEWS_H
#define GCWHY_WATCH_NEWS_H

#include "analysis/analysis.h"

enum news_kind { NEWS_JVM, NEWS_FULL_GC, NEWS_DEGENERATED_GC, NEWS_STALLS, NEWS_THRESHOLD_HIT, NEWS_FINDING };

enum finding_change { FINDING_APPEARED, FINDING_WORSENED, FINDING_EASED, FINDING_CLEARED };

/* Everything in it is borrowed from the analysis. */
struct news {
    enum news_kind kind;
    const struct analysis *analysis;
    size_t event; /* for a collection or a hit */

    const struct full_gc *row; /* of a burst of stalls, the longest */
    size_t stall_count;
    double stall_total_ms;
    const struct metaspace_hit *hit;
    const struct finding *finding; /* one that has cleared has only its id, its title and its last severity */
    enum finding_change change;

    /* Of a collection that was in the log before the watch began: how many more of those follow it, or SIZE_MAX if the
     * log has not been read that far. Otherwise 0. */
    size_t past_ones_to_come;
};

typedef void news_reader(const struct news *news, void *context);

/* What has been said of one run. A zeroed one has said nothing. */
struct news_memory {
    bool has_named_jvm;
    size_t events; /* all that are before this index */
    ARRAY(struct finding) findings;
};

/* NEWS_PAST_ENDS is for the analysis that has caught up with the log. Findings are not told before that one. */
enum news_age { NEWS_PAST, NEWS_PAST_ENDS, NEWS_PRESENT };

void news_tell(struct news_memory *said, const struct analysis *analysis, enum news_age age, news_reader *reader,
               void *context);

/* Takes all of the run's collections as told, after thinning has changed their indexes. */
void news_memory_skip(struct news_memory *said, const struct run *run);
void news_memory_free(struct news_memory *said);

#endif

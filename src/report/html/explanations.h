/* What `gcwhy explain` says of the charted events, for as many of them as a page has room for. */
#ifndef GCWHY_REPORT_HTML_EXPLANATIONS_H
#define GCWHY_REPORT_HTML_EXPLANATIONS_H

#include "model/replay.h"

struct explanation {
    size_t place; /* among the events that were offered */
    const struct event *event;
    char *words;
};

typedef ARRAY(size_t) index_list;
typedef ARRAY(struct explanation) explanation_list;

/* `events` are indexes in rising order. If more than `most` of them have something to tell, it takes the first few and
 * the longest. */
explanation_list explanations_of(const struct replay *replay, const index_list *events, size_t most);
void explanations_free(explanation_list *explanations);

#endif

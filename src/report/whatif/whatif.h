/* A what-if, actual beside predicted, and a size. `sweep` may be NULL. */
#ifndef GCWHY_REPORT_WHATIF_WHATIF_H
#define GCWHY_REPORT_WHATIF_WHATIF_H

#include "analysis/analysis.h"
#include "model/whatif/whatif.h"
#include "report/json/stream.h"
#include "report/text/terminal.h"

/* The sentences that both forms print. */
struct whatif_words {
    string_list reasons; /* for the outcome */
    string_list notes;   /* on what the JVM would make of the flags, and what the answer rests on */
    const char *why_not[PREDICTED_FIGURE_COUNT]; /* a figure has no predicted value, as a clause; or NULL */
};

struct whatif_words whatif_words_of(const struct whatif *whatif);
void whatif_words_free(struct whatif_words *words);

void report_whatif_text(struct terminal *terminal, const struct analysis *analysis, const struct whatif *whatif,
                        const struct sweep *sweep);

/* Adds the `whatif` member to a run's open object. */
void report_whatif_json(struct json_stream *stream, const struct analysis *analysis, const struct whatif *whatif,
                        const struct sweep *sweep);

/* For an analysis whose size has its curve and its flags. `goals` are the user's, as text. */
void report_size_text(struct terminal *terminal, const struct analysis *analysis, const string_list *goals);

#endif

/* The model's findings in words. Sentences are built only for what is shown. */
#ifndef GCWHY_REPORT_WORDS_MODEL_H
#define GCWHY_REPORT_WORDS_MODEL_H

#include "base/text.h"
#include "model/replay.h"
#include "model/whatif/metaspace.h"

/* "metaspace reached its threshold": lower case, and fit to follow a count. */
const char *reason_title(enum gc_reason reason);

/* Adds whole sentences that give the reason with its numbers, on one line, starting with a capital. */
void full_gc_explain(const struct replay *replay, const struct full_gc *row, struct text *out);

/* Adds a clause with no full stop: "metaspace needed more than its threshold of 21.0M (the default MetaspaceSize)". */
void metaspace_word_hit(const struct metaspace_replay *replay, const struct metaspace_hit *hit, struct text *out);

/* Adds whole sentences: "Nothing was unloaded. To keep 40% free, the threshold rose to 21.0M / 0.6 = 35.0M." */
void metaspace_word_row(const struct metaspace_replay *replay, const struct threshold_row *row, struct text *out);

/* Adds "21.0M (the default)", "48.0M (inferred from the log)", "none (assumed)" and the like. */
void metaspace_word_setting(const struct metaspace_replay *replay, enum metaspace_flag flag, struct text *out);

/* Why there are no thresholds, as a clause; NULL if there are. */
const char *metaspace_word_obstacle(const struct metaspace_replay *replay);

/* These add sentences: on what the replay had to assume, and on the first few points where the input contradicts it. */
void metaspace_word_assumptions(const struct replay *replay, string_list *out);
void metaspace_word_disagreements(const struct replay *replay, string_list *out);

/* Of a what-if: why it has no counts, as a clause or NULL; a new sentence on its outcome; and sentences on what the JVM
 * would make of the flags and on what the answer rests on. */
const char *metaspace_word_declined(const struct replay *replay, const struct metaspace_whatif *whatif);
char *metaspace_word_outcome(const struct replay *replay, const struct metaspace_whatif *whatif);
void metaspace_word_whatif_notes(const struct replay *replay, const struct metaspace_whatif *whatif, string_list *out);

#endif

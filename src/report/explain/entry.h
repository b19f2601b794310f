/* The model's lists, merged into one entry for each event that has something to tell. */
#ifndef GCWHY_REPORT_EXPLAIN_ENTRY_H
#define GCWHY_REPORT_EXPLAIN_ENTRY_H

#include "report/text/terminal.h"
#include "report/words/model.h"

enum entry_kind { ENTRY_FULL, ENTRY_DEGENERATED, ENTRY_STALL, ENTRY_CYCLE, ENTRY_THRESHOLD, ENTRY_MARKER };

struct entry {
    enum entry_kind kind;
    const struct event *event;
    const struct full_gc *row;       /* for the first three kinds */
    const struct metaspace_hit *hit; /* for a cycle */
    const struct threshold_row *thresholds;
    size_t threshold_count;
};

/* Start with entry_reader_at(). */
struct entry_reader {
    const struct replay *replay;
    size_t event, end_event;
    size_t rows[ENTRY_STALL + 1], hit, threshold;
    int32_t awaited_row; /* the recomputation that ends the last hit */
    bool with_holds;     /* also tell of a threshold that stayed where nothing had hit it */
};

struct entry_reader entry_reader_at(const struct replay *replay, size_t first_event, size_t end_event);
bool entry_read(struct entry_reader *reader, struct entry *entry);

/* Adds "Full GC, 19.9 ms: metaspace needed more than ...". */
void entry_word(const struct replay *replay, const struct entry *entry, struct text *out);

/* Adds sentences, each after a space, on what was allocated before an event, what it promoted and what was live. */
void event_word_flow(const struct run *run, size_t index, struct text *out);

/* "Full GC", "Young GC", "Remark", ... */
const char *event_title(const struct run *run, const struct event *event);

/* "0.503s", or the date where the log has no uptime; empty without a clock. And "GC(2)", or empty. */
struct label event_time_label(const struct run *run, const struct event *event);
struct label event_id_label(const struct event *event);

/* The run's name and its JVM. */
void explain_heading(struct terminal *terminal, const struct run *run);

#endif

/* What the reader of a JDK 8 or older log remembers from one line to the next. */
#ifndef GCWHY_PARSE_LEGACY_STATE_H
#define GCWHY_PARSE_LEGACY_STATE_H

#include "parse/legacy/token.h"
#include "timeline/amounts.h"

/* A record whose brackets nest deeper than this is damaged. Real ones reach 4. */
enum { DEEPEST_BRACKET = 16 };

/* A pause is on the timeline from when its record closes, but G1's sizes, heap summaries and CPU times come later. */
enum pause_stage { PAUSE_ABSENT, PAUSE_OPEN, PAUSE_CLOSED };

struct legacy_pause {
    struct event event;
    struct detail detail;
    struct stamp start;
    int64_t opened_ns; /* on the run's clock */
    int64_t reference_kinds_ns;
    enum pause_stage stage;
    bool has_detail, has_ages;
    bool collected_young; /* DefNew or ParNew ran */
};

struct bracket {
    uint8_t part;
    uint16_t name;
};

struct shenandoah_cycle {
    uint16_t cause;
    bool announced; /* the step in hand had a "start" line, so its other line is stamped at its end */
    bool upgraded;
};

enum cycle_stage { CYCLE_UNKNOWN, CYCLE_RUNNING, CYCLE_OVER };

struct legacy_state {
    struct legacy_pause pause;
    struct age_table ages;                    /* of that pause, if it has any */
    struct bracket brackets[DEEPEST_BRACKET]; /* the first is the record's own while a pause is open */
    size_t depth;
    bool has_seen_pause;
    bool awaits_eden; /* each of G1's collections has one line of sizes, so a second shows that a record is lost */
    bool stamps_start_lines;

    enum summary_kind summary; /* the one that is being read */
    struct detail before;      /* for the next pause */
    bool has_before;
    struct event sample; /* from a summary that stands alone */
    struct detail sample_detail;
    bool has_sample;

    enum cycle_stage cycle;
    struct shenandoah_cycle shenandoah;

    bool in_rotation_header;
    int64_t file_end_epoch_ms;
};

/* pause.c: from a record's parts to its event. */
void legacy_pause_open(struct legacy_state *state, const struct token *token, const struct token *stamp,
                       const struct builder *builder);
void legacy_pause_enter(struct legacy_pause *pause, const struct token *open);
void legacy_pause_leave(struct legacy_pause *pause, struct bracket bracket, int64_t ns, bool is_top_level);
void legacy_pause_sizes(struct legacy_pause *pause, enum part part, const struct token *token, const struct run *run);
void legacy_pause_note(struct legacy_pause *pause, const struct token *token, const struct run *run);
void legacy_pause_figures(struct legacy_state *state, const struct token *token);
void legacy_pause_close(struct legacy_state *state, int64_t duration_ns, struct builder *builder);

/* Completes the pause's event, or drops a record that never closed. */
void legacy_pause_finish(struct legacy_state *state, struct builder *builder);

void legacy_start_cycle(struct legacy_state *state, struct event start, struct builder *builder);
void legacy_end_cycle(struct legacy_state *state, struct event end, struct builder *builder);

/* Moves the clock on. A line without a stamp in a log that has them leaves it where it is. */
void legacy_advance(struct builder *builder, struct stamp stamp);

/* summary.c: the header and heap summaries. */
void legacy_feed_header(struct legacy_state *state, const struct token *token, struct builder *builder);
int64_t legacy_rotation_epoch_ms(const struct token *token, const struct builder *builder);
void legacy_feed_summary(struct legacy_state *state, const struct token *token, struct run *run);
void legacy_finish_sample(struct legacy_state *state, bool at_exit, struct builder *builder);
void legacy_set_metaspace_kind(struct run *run, enum part part);

/* shenandoah.c */
void legacy_feed_shenandoah(struct legacy_state *state, const struct token *token, struct stamp stamp,
                            struct builder *builder);

#endif

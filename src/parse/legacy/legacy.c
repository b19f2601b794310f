/* The logs of JDK 8 and older: matches brackets across lines, and sends each token to the part that it belongs to. */
#include "parse/legacy/state.h"

#define LATEST_SCAVENGE_NS (20 * NS_PER_MS)

static const struct token no_stamp;

/* DefNew also runs under CMS, and ParNew over Serial's old generation, so a young generation settles nothing. */
static void set_collector(struct run *run, const struct token *token)
{
    bool is_young = (token->kind == TOKEN_OPEN || token->kind == TOKEN_SPACE) && token->part == PART_YOUNG;
    if (!is_young || run->jvm.collector == COLLECTOR_UNKNOWN)
        run->jvm.collector = token->collector;
    run->jvm.serial_old |= (token->flags & TOKEN_SERIAL_OLD) != 0;
}

static void drop_record(struct legacy_state *state, struct builder *builder)
{
    builder_lose(builder, LOSS_PAUSE);
    if (state->pause.stage == PAUSE_OPEN)
        state->pause.stage = PAUSE_ABSENT;
    state->depth = 0;
}

/* A line is part of a record whose start is lost, so the lines that follow are not of the pause before. */
static void lose_next_record(struct legacy_state *state, struct builder *builder)
{
    legacy_pause_finish(state, builder);
    builder_lose(builder, LOSS_PAUSE);
    state->awaits_eden = true;
}

static void push(struct legacy_state *state, struct bracket bracket, struct builder *builder)
{
    if (state->depth == DEEPEST_BRACKET && state->pause.stage == PAUSE_OPEN)
        drop_record(state, builder);
    state->depth %= DEEPEST_BRACKET;
    state->brackets[state->depth++] = bracket;
}

/* CMSScavengeBeforeRemark. JDK 7 without details shows only that one "[GC" follows the other on its line. */
static bool is_young_gc_in_remark(const struct legacy_state *state, const struct token *token,
                                  const struct token *stamp, bool opened_on_line)
{
    const struct event *outer = &state->pause.event;
    /* It comes at once. A later one follows a remark whose end is lost. */
    bool is_at_once = opened_on_line || (stamp->stamp.ns - state->pause.start.ns < LATEST_SCAVENGE_NS &&
                                         state->pause.detail.collection.phase_name[0] == NAME_NONE);
    bool has_its_cause = token->name == NAME_NONE || token->name == CAUSE_CMS_FINAL_REMARK || opened_on_line;
    return is_at_once && has_its_cause && state->pause.stage == PAUSE_OPEN && state->depth == 1 &&
           token->part == EVENT_YOUNG && token->collector != COLLECTOR_G1 && (outer->flags & EVENT_HOLDS_YOUNG) == 0 &&
           !amount_known(outer->heap_after_kb) &&
           (outer->kind == EVENT_REMARK || (opened_on_line && outer->kind == EVENT_YOUNG && !state->pause.has_detail));
}

static void open_pause(struct legacy_state *state, const struct token *token, const struct token *stamp,
                       bool opened_on_line, struct builder *builder)
{
    /* G1 names its pauses, so this is "[GC ref-proc" or "[GC concurrent-", broken at the space. */
    if (builder->run->jvm.collector == COLLECTOR_G1 && token->part == EVENT_YOUNG && token->collector != COLLECTOR_G1 &&
        token->name == NAME_NONE && state->has_seen_pause) {
        builder_lose(builder, LOSS_PAUSE);
        push(state, (struct bracket){ PART_OTHER, NAME_NONE }, builder);
        return;
    }
    if (is_young_gc_in_remark(state, token, stamp, opened_on_line)) {
        state->pause.event.kind = EVENT_REMARK;
        state->pause.event.flags |= EVENT_HOLDS_YOUNG;
        push(state, (struct bracket){ PART_HEAP, NAME_NONE }, builder);
        return;
    }
    legacy_pause_finish(state, builder);
    legacy_pause_open(state, token, stamp, builder);
    state->awaits_eden = token->part <= EVENT_FULL;
    if (token->name == CAUSE_METADATA_THRESHOLD)
        run_limit_version(builder->run, 8, 0);
    push(state, (struct bracket){ PART_HEAP, NAME_NONE }, builder);
    state->summary = SUMMARY_NONE;
    if (builder->run->jvm.max_version == 0)
        run_limit_version(builder->run, 0, 8);
}

static void open_bracket(struct legacy_state *state, const struct token *token, struct builder *builder)
{
    const struct legacy_pause *pause = &state->pause;
    if (token->part == PART_YOUNG && pause->stage == PAUSE_OPEN && pause->event.kind <= EVENT_FULL &&
        amount_known(pause->detail.young.after_kb)) /* the open record was cut, and this is part of a later one */
        drop_record(state, builder);
    if (token->part == PART_EDEN && !state->awaits_eden && state->has_seen_pause)
        lose_next_record(state, builder);
    state->awaits_eden &= token->part != PART_EDEN;
    if (state->pause.stage == PAUSE_OPEN)
        legacy_pause_enter(&state->pause, token);
    if (state->pause.stage != PAUSE_OPEN && token->part == PART_YOUNG && state->has_seen_pause) {
        lose_next_record(state, builder);
        push(state, (struct bracket){ PART_OTHER, NAME_NONE }, builder);
    }
    push(state, (struct bracket){ token->part, token->name }, builder);
}

static void close_bracket(struct legacy_state *state, int64_t ns, struct builder *builder)
{
    bool in_record = state->pause.stage == PAUSE_OPEN;
    /* G1's line of sizes has no duration, so one that is still open was cut. */
    if (ns >= 0 && !in_record && state->depth > 0 && state->brackets[0].part != PART_OTHER &&
        builder->run->jvm.collector == COLLECTOR_G1)
        state->depth = 0;
    if (state->depth == 0) {
        if (ns >= 0 && state->has_seen_pause) /* the end of a record whose start is lost */
            lose_next_record(state, builder);
        return;
    }
    if (in_record && state->depth == 1 && ns < 0)
        return;
    state->depth--;
    if (in_record && state->depth == 0)
        legacy_pause_close(state, ns, builder);
    else if (in_record && ns >= 0)
        legacy_pause_leave(&state->pause, state->brackets[state->depth], ns, state->depth == 1);
}

/* Only CMS's marking pauses give the heap's size without a change, and JDK 7 names neither them nor a cause. */
static bool is_half_a_change(const struct legacy_pause *pause, const struct token *sizes, enum collector collector)
{
    bool may_be_marking = pause->event.cause == NAME_NONE && pause->event.kind == EVENT_YOUNG &&
                          collector != COLLECTOR_G1 && collector != COLLECTOR_PARALLEL;
    return !amount_known(sizes->sizes.before_kb) && pause->stage != PAUSE_ABSENT && pause->event.kind <= EVENT_FULL &&
           !may_be_marking;
}

static void take_sizes(struct legacy_state *state, const struct token *token, struct builder *builder)
{
    if (state->depth == 0)
        return;
    struct bracket *bracket = &state->brackets[state->depth - 1];
    enum part part = bracket->part;
    legacy_set_metaspace_kind(builder->run, part);
    if (part == PART_EDEN || part == PART_SURVIVOR) /* "[Eden: ... Survivors: ... Heap: ...]" */
        bracket->part = part == PART_EDEN ? PART_SURVIVOR : PART_HEAP;
    if (part == PART_HEAP && is_half_a_change(&state->pause, token, builder->run->jvm.collector))
        builder_lose(builder, LOSS_DETAIL);
    else if (builder->run->jvm.collector == COLLECTOR_SHENANDOAH && part == PART_METASPACE)
        legacy_feed_shenandoah(state, token, no_stamp.stamp, builder);
    else if (state->pause.stage == PAUSE_OPEN ||
             (state->pause.stage == PAUSE_CLOSED && builder->run->jvm.collector == COLLECTOR_G1))
        legacy_pause_sizes(&state->pause, part, token, builder->run);
}

static void take_concurrent(struct legacy_state *state, enum concurrent_step step, struct builder *builder)
{
    if (step == CONCURRENT_ABORT || step == CONCURRENT_OVERFLOW)
        builder_add_marker(builder, step == CONCURRENT_ABORT ? MARKER_MARK_ABORT : MARKER_MARK_OVERFLOW);
    if (step == CONCURRENT_ABORT || step == CONCURRENT_SWEPT)
        legacy_end_cycle(state, (struct event){ .flags = step == CONCURRENT_ABORT ? EVENT_ABORTED : 0 }, builder);
}

/* Whether the token tells of something that happened at the time of its line. */
static bool is_timed(const struct token *token)
{
    return token->kind == TOKEN_PAUSE || token->kind == TOKEN_CONCURRENT || token->kind == TOKEN_STOPPED ||
           token->kind == TOKEN_STEP_START || token->kind == TOKEN_STEP_END;
}

static void feed_token(struct legacy_state *state, const struct token *token, const struct token *stamp,
                       bool opened_on_line, struct builder *builder)
{
    switch ((enum token_kind)token->kind) {
    case TOKEN_STAMP:
        break;
    case TOKEN_PAUSE:
        open_pause(state, token, stamp, opened_on_line, builder);
        break;
    case TOKEN_OPEN:
        open_bracket(state, token, builder);
        break;
    case TOKEN_CLOSE:
        close_bracket(state, token->ns, builder);
        break;
    case TOKEN_SIZES:
        take_sizes(state, token, builder);
        break;
    case TOKEN_NOTE:
        builder->run->jvm.incremental_cms |= (token->flags & TOKEN_INCREMENTAL) != 0;
        if (state->pause.stage == PAUSE_OPEN)
            legacy_pause_note(&state->pause, token, builder->run);
        break;
    case TOKEN_TIMES:
    case TOKEN_PHASE:
    case TOKEN_TENURING:
    case TOKEN_AGE:
        legacy_pause_figures(state, token);
        break;
    case TOKEN_CONCURRENT:
        take_concurrent(state, token->part, builder);
        break;
    case TOKEN_STOPPED:
        if (state->pause.stage == PAUSE_OPEN) /* the pause is over, so its record was cut */
            legacy_pause_finish(state, builder);
        if (amount_known(token->values[0]))
            builder_add_safepoint(builder, token->values[0], token->values[1], NAME_NONE);
        else if (!builder->line_is_cut)
            builder_lose(builder, LOSS_DETAIL);
        break;
    case TOKEN_SUMMARY:
    case TOKEN_SPACE:
    case TOKEN_REGION:
        if (token->kind == TOKEN_SPACE && token->part == PART_METASPACE && !amount_known(token->values[1]) &&
            !builder->line_is_cut)
            builder_lose(builder, LOSS_DETAIL);
        legacy_feed_summary(state, token, builder->run);
        break;
    case TOKEN_VERSION:
    case TOKEN_MEMORY:
    case TOKEN_NO_LARGE_PAGES:
    case TOKEN_FLAGS:
    case TOKEN_FILE_START:
    case TOKEN_FILE_END:
        if (!builder->line_is_cut || token->kind != TOKEN_FLAGS)
            legacy_feed_header(state, token, builder);
        break;
    case TOKEN_TRIGGER:
    case TOKEN_UPGRADE:
    case TOKEN_STEP_START:
    case TOKEN_STEP_END:
        legacy_feed_shenandoah(state, token, stamp->stamp, builder);
        break;
    case TOKEN_UNREADABLE:
        drop_record(state, builder);
        break;
    }
}

/* On stdout a record can follow an application's "step 5" at once, which makes 51.234 of its 1.234. Where stamps
 * otherwise start their lines, such a one keeps only the digits that it needs so as not to go back in time. */
static struct token without_foreign_digits(struct token token, const struct builder *builder)
{
    for (int64_t power_s = 10; power_s <= token.stamp.ns / NS_PER_S; power_s *= 10) {
        int64_t ns = token.stamp.ns % (power_s * NS_PER_S);
        if (ns >= builder->now.ns - 2 * NS_PER_MS) {
            token.stamp.ns = ns;
            break;
        }
    }
    return token;
}

/* A thread dump ends in the same summary as an exit does, but collections follow it. */
static bool shows_jvm_alive(const struct token_line *line)
{
    for (size_t i = 0; i < line->count; i++)
        if (line->tokens[i].kind == TOKEN_PAUSE || line->tokens[i].kind == TOKEN_STEP_END)
            return true;
    return false;
}

/* If a line goes on with an open record and closes more brackets than are open, their starts were cut off. Without
 * them an inner part would pass for the whole pause. */
static void reopen_cut_brackets(struct legacy_state *state, const struct token_line *line, struct builder *builder)
{
    ptrdiff_t depth = (ptrdiff_t)state->depth, lacking = 0;
    for (const struct token *token = line->tokens; token < line->tokens + line->count; token++) {
        if (token->kind == TOKEN_PAUSE)
            return;
        depth += (token->kind == TOKEN_OPEN) - (token->kind == TOKEN_CLOSE);
        ptrdiff_t needed = token->kind == TOKEN_SIZES                     ? 1 - depth
                           : token->kind == TOKEN_CLOSE && token->ns >= 0 ? -depth
                                                                          : 0;
        lacking = needed > lacking ? needed : lacking;
    }
    if (lacking > 0)
        builder_lose(builder, LOSS_PAUSE);
    for (; lacking > 0 && state->depth < DEEPEST_BRACKET; lacking--)
        push(state, (struct bracket){ PART_OTHER, NAME_NONE }, builder);
}

static void feed(void *context, const void *record, struct builder *builder)
{
    struct legacy_state *state = context;
    const struct token_line *line = record;
    const struct token *stamp = &no_stamp;
    struct token mended;
    bool opened_on_line = false;
    if (builder->follows_elision) { /* nothing in a line says which record it is part of */
        legacy_pause_finish(state, builder);
        state->summary = state->summary == SUMMARY_ALONE ? SUMMARY_ALONE : SUMMARY_NONE;
        state->has_before = builder->follows_elision = false;
    }
    if (state->pause.stage == PAUSE_OPEN)
        reopen_cut_brackets(state, line, builder);
    if (state->has_sample && shows_jvm_alive(line))
        legacy_finish_sample(state, false, builder);
    for (const struct token *token = line->tokens; token < line->tokens + line->count; token++) {
        if (token->kind == TOKEN_STAMP) {
            state->stamps_start_lines |= token->part == STAMP_STARTS_LINE;
            stamp = token;
            if (token->part == STAMP_AFTER_TEXT && state->stamps_start_lines) {
                mended = without_foreign_digits(*token, builder);
                stamp = &mended;
            }
            legacy_advance(builder, stamp->stamp);
            continue;
        }
        if (token->collector != COLLECTOR_UNKNOWN)
            set_collector(builder->run, token);
        if (stamp == &no_stamp && is_timed(token))
            legacy_advance(builder, no_stamp.stamp);
        feed_token(state, token, stamp, opened_on_line, builder);
        opened_on_line |= token->kind == TOKEN_PAUSE;
        stamp = &no_stamp;
    }
}

/* A rotated file goes on from the one before it if it was created as that one was closed. */
static bool begins_other_file(const struct legacy_state *state, const struct token *token,
                              const struct builder *builder)
{
    if (token->kind == TOKEN_VERSION)
        return !state->in_rotation_header;
    return token->kind == TOKEN_FILE_START &&
           llabs(legacy_rotation_epoch_ms(token, builder) - state->file_end_epoch_ms) > 2000;
}

static enum line_role classify(const void *context, const void *record, const struct builder *builder)
{
    const struct legacy_state *state = context;
    const struct token_line *line = record;
    const struct token *token = line->tokens;
    if (begins_other_file(state, token, builder) &&
        (builder->run->events.count > 0 || builder->run->jvm.release[0] != '\0'))
        return LINE_RESTARTS;
    if (token->kind == TOKEN_STAMP) {
        if (builder_is_restart(builder, token->stamp))
            return LINE_RESTARTS;
        token += line->count > 1;
    }
    /* A file's first pause may have its heap summary, or the remark around it, in the file before. */
    bool is_fresh = state->has_seen_pause && state->pause.stage != PAUSE_OPEN && !state->has_sample;
    return is_fresh && (token->kind == TOKEN_PAUSE || token->kind == TOKEN_TRIGGER) ? LINE_OPENS : LINE_CONTINUES;
}

static void flush(void *context, struct builder *builder)
{
    struct legacy_state *state = context;
    legacy_pause_finish(state, builder);
    legacy_finish_sample(state, true, builder);
    state->summary = SUMMARY_NONE;
}

const struct format legacy_format = {
    .scan = legacy_scan,
    .locate = legacy_locate,
    .state_bytes = sizeof(struct legacy_state),
    .classify = classify,
    .feed = feed,
    .flush = flush,
};

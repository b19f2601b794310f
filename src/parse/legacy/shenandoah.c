/* Shenandoah on JDK 8, whose records are one line each, in milliseconds. */
#include "parse/legacy/state.h"

static uint16_t cause_of_trigger(struct span text)
{
    static const struct {
        const char *part;
        uint16_t cause;
    } triggers[] = {
        { "Metadata GC Threshold", CAUSE_METADATA_THRESHOLD },
        { "Last ditch collection", CAUSE_LAST_DITCH },
        { "System.gc()", CAUSE_SYSTEM_GC },
        { "Handle Allocation Failure", CAUSE_ALLOCATION_FAILURE },
        { "Heap Inspection Initiated GC", CAUSE_HEAP_INSPECTION },
        { "Heap Dump Initiated GC", CAUSE_HEAP_DUMP },
        { "Learning ", CAUSE_CONCURRENT_GC },
        { "Free (", CAUSE_CONCURRENT_GC },
        { "Average GC time", CAUSE_CONCURRENT_GC },
        { "Time since last GC", CAUSE_CONCURRENT_GC },
        { "Allocated since last cycle", CAUSE_CONCURRENT_GC },
    };
    for (size_t i = 0; i < COUNT_OF(triggers); i++)
        if (span_find(text, triggers[i].part) != NULL)
            return triggers[i].cause;
    return NAME_NONE;
}

/* "Final Mark (process weakrefs) 10M->9M(64M)": the group is a mode, except for a degenerated GC's point. */
static void scan_title(struct names *names, struct span text, struct token *token)
{
    size_t len = 0;
    while (len < text.len && !is_digit(text.ptr[len]))
        len++;
    struct span title = span_trim((struct span){ text.ptr, len }), sizes = span_after(text, len);
    legacy_take_sizes(&sizes, &token->step.heap, &token->flags);
    if (!span_take(&title, "Pause ")) {
        token->flags |= span_is(title, "Concurrent cleanup") ? TOKEN_IS_CLEANUP : 0;
        return;
    }
    const char *mode = span_find(title, " (");
    bool degenerated = span_starts_with(title, "Degenerated GC");
    token->name = names_intern(names, mode != NULL && !degenerated ? span_between(title.ptr, mode) : title);
    token->part = degenerated ? EVENT_DEGENERATED : token->name == PAUSE_FULL ? EVENT_FULL : EVENT_PHASE;
}

static bool scan_step(struct scanner *scanner, struct span text, struct token_line *line)
{
    const char *open = span_find(text, "[Pause ");
    open = open != NULL ? open : span_find(text, "[Concurrent ");
    const char *comma = open != NULL ? span_find(span_between(open, span_end(text)), ", ") : NULL;
    if (comma == NULL)
        return false;
    struct span end = span_between(comma + 2, span_end(text));
    bool is_start = span_is(end, "start]");
    int64_t ns = 0;
    if (!is_start && !(number_take_scaled(&end, 6, &ns) && span_is(end, " ms]") && ns <= LONGEST_DURATION_NS))
        return false;
    legacy_add_stamp(scanner, span_between(text.ptr, open), line);
    struct token *token = token_add(line, is_start ? TOKEN_STEP_START : TOKEN_STEP_END, EVENT_CYCLE);
    token->collector = COLLECTOR_SHENANDOAH;
    token->step.ns = ns;
    scan_title(scanner->names, span_between(open + 1, comma), token);
    return true;
}

bool legacy_scan_shenandoah(struct scanner *scanner, struct span text, struct token_line *line)
{
    if (span_ends_with(text, " ms]") || span_ends_with(text, ", start]"))
        return scan_step(scanner, text, line);
    if (span_is(text, "Cancelling GC: Upgrade To Full GC")) {
        token_add(line, TOKEN_UPGRADE, 0);
        return true;
    }
    uint16_t cause = span_take(&text, "Trigger: ") ? cause_of_trigger(text) : NAME_NONE;
    if (cause != NAME_NONE)
        token_add(line, TOKEN_TRIGGER, 0)->name = cause;
    return cause != NAME_NONE;
}

static void add_metaspace(struct space sizes, struct builder *builder)
{
    struct detail detail = { .metaspace = { .used_before_kb = sizes.before_kb, .used_after_kb = sizes.after_kb } };
    builder_add(builder, &(struct event){ .kind = EVENT_SAMPLE }, &detail);
}

static void begin_step(struct legacy_state *state, const struct token *token, struct builder *builder)
{
    struct shenandoah_cycle *cycle = &state->shenandoah;
    if ((token->part == EVENT_DEGENERATED || token->part == EVENT_FULL) && state->cycle == CYCLE_RUNNING)
        legacy_end_cycle(state, (struct event){ .flags = EVENT_ABORTED }, builder);
    if (token->name == PAUSE_INIT_MARK) {
        legacy_start_cycle(state, (struct event){ .cause = cycle->cause }, builder);
        cycle->cause = NAME_NONE;
    }
}

/* Each cleanup is given as the end of the cycle; the last one is taken for that once the run is complete. */
static void end_step(struct legacy_state *state, const struct token *token, struct builder *builder)
{
    struct shenandoah_cycle *cycle = &state->shenandoah;
    struct event event = {
        .heap_before_kb = token->step.heap.before_kb,
        .heap_after_kb = token->step.heap.after_kb,
        .heap_capacity_kb = token->step.heap.capacity_after_kb,
        .flags = token->flags & EVENT_HEAP_IN_MB,
    };
    if ((token->flags & TOKEN_IS_CLEANUP) != 0) {
        event.kind = EVENT_CYCLE;
        builder_add(builder, &event, NULL);
        state->cycle = CYCLE_OVER;
    }
    if (token->part == EVENT_CYCLE)
        return;
    event.kind = token->part;
    event.name = token->name;
    event.duration_ns = token->step.ns;
    if (token->part != EVENT_PHASE) {
        event.cause = cycle->cause;
        event.flags |= cycle->upgraded && token->part == EVENT_DEGENERATED ? EVENT_UPGRADED : 0;
        cycle->cause = NAME_NONE;
        cycle->upgraded = false;
    }
    builder_add(builder, &event, NULL);
    state->has_seen_pause = true;
}

void legacy_feed_shenandoah(struct legacy_state *state, const struct token *token, struct stamp stamp,
                            struct builder *builder)
{
    struct shenandoah_cycle *cycle = &state->shenandoah;
    if (token->kind == TOKEN_SIZES) {
        add_metaspace(token->sizes, builder);
    } else if (token->kind == TOKEN_TRIGGER) {
        cycle->cause = token->name;
    } else if (token->kind == TOKEN_UPGRADE) {
        cycle->upgraded = true;
    } else {
        run_limit_version(builder->run, 8, 8);
        if (token->kind == TOKEN_STEP_START || !cycle->announced)
            begin_step(state, token, builder);
        if (token->kind == TOKEN_STEP_END && !cycle->announced)
            legacy_advance(builder, stamp_plus(stamp, token->step.ns));
        if (token->kind == TOKEN_STEP_END)
            end_step(state, token, builder);
        cycle->announced = token->kind == TOKEN_STEP_START;
    }
}

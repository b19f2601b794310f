/* What a JDK 8 or older log says outside its records: the header, and summaries of the heap. */
#include "parse/legacy/state.h"

#include <stdio.h>

#include "base/text.h"

static void set_release(struct run *run, struct span release)
{
    char *printable = text_printable(release);
    snprintf(run->jvm.release, sizeof run->jvm.release, "%s", printable);
    free(printable);
    int64_t version;
    if (!span_take(&release, "1.") || !number_take_whole(&release, &version) || version < 1 || version > 8)
        return;
    run->jvm.version = (int)version;
    run->jvm.has_permgen = version < 8;
    run_limit_version(run, (int)version, (int)version);
}

/* The JVM lists what ergonomics chose too, so UseCompressedOops is there whenever it is on. */
static void set_flags(struct run *run, struct span text)
{
    struct error err = { "" };
    /* The flags are in the order of the alphabet. Those of a whole line end in some that start with "Use". */
    bool is_whole = span_find(text, "-XX:+Use") != NULL || span_find(text, "-XX:-Use") != NULL;
    while (!is_whole && text.len > 0 && !span_ends_with(text, " "))
        text.len--;
    if (!jvm_flags_parse(&run->flags, text, FLAG_FROM_LOG, &err))
        run_note(run, "A flag in the log's header was left out: %s", err.message);
    run->flags_complete = is_whole;
    if (jvm_flags_collector(&run->flags) != COLLECTOR_UNKNOWN)
        run->jvm.collector = jvm_flags_collector(&run->flags);
    if (is_whole)
        run->jvm.compressed_oops = jvm_flags_value(&run->flags, "UseCompressedOops") == 1 ? ANSWER_YES : ANSWER_NO;
}

int64_t legacy_rotation_epoch_ms(const struct token *token, const struct builder *builder)
{
    return token->stamp.date.epoch_ms != 0 ? token->stamp.date.epoch_ms : builder->wrapper_date.epoch_ms;
}

/* The file that a JVM starts with has no line to say that it was created. */
void legacy_feed_header(struct legacy_state *state, const struct token *token, struct builder *builder)
{
    struct run *run = builder->run;
    if (token->kind == TOKEN_FILE_START) {
        state->in_rotation_header = true;
    } else if (token->kind == TOKEN_VERSION) {
        set_release(run, token->text);
        run->from_launch |= !state->in_rotation_header;
        state->in_rotation_header = false;
    } else if (token->kind == TOKEN_MEMORY) {
        run->jvm.memory_kb = token->values[0];
    } else if (token->kind == TOKEN_NO_LARGE_PAGES) {
        run->jvm.large_pages_failed = true;
    } else if (token->kind == TOKEN_FLAGS) {
        set_flags(run, token->text);
    }
    state->file_end_epoch_ms = token->kind == TOKEN_FILE_END ? legacy_rotation_epoch_ms(token, builder) : 0;
}

void legacy_set_metaspace_kind(struct run *run, enum part part)
{
    if (part == PART_METASPACE) {
        run_limit_version(run, 8, 0);
    } else if (part == PART_PERMGEN) {
        run->jvm.has_permgen = true;
        run_limit_version(run, 0, 7);
    }
}

static void set_space(struct detail *detail, const struct token *token, bool before)
{
    struct amount used_kb = token->values[0], committed_kb = token->values[1];
    if (token->part == PART_METASPACE || token->part == PART_PERMGEN || token->part == PART_CLASS_SPACE) {
        struct metaspace_sizes *sizes = token->part == PART_CLASS_SPACE ? &detail->class_space : &detail->metaspace;
        metaspace_set_side(sizes, !before, used_kb, committed_kb);
    } else if (token->part != PART_HEAP) {
        struct space *space = token->part == PART_YOUNG  ? &detail->young
                              : token->part == PART_OLD  ? &detail->old
                              : token->part == PART_EDEN ? &detail->eden
                                                         : &detail->survivor;
        *(before ? &space->before_kb : &space->after_kb) = used_kb;
        *(before ? &space->capacity_before_kb : &space->capacity_after_kb) = committed_kb;
    }
}

static void feed_sample(struct legacy_state *state, const struct token *token)
{
    struct event *sample = &state->sample;
    const struct detail *detail = &state->sample_detail;
    state->has_sample = true;
    set_space(&state->sample_detail, token, false);
    if (token->part == PART_HEAP) {
        sample->heap_after_kb = token->values[0];
        sample->heap_capacity_kb = token->values[1];
    } else if (token->part == PART_OLD) {
        sample_sum_generations(sample, detail);
    }
}

/* Summaries inside an open record are those of a young GC within a remark, and are left out. */
static void begin_summary(struct legacy_state *state, const struct token *token)
{
    state->summary = state->pause.stage == PAUSE_OPEN ? SUMMARY_NONE : token->part;
    if (token->part == SUMMARY_ALONE) {
        state->summary = SUMMARY_ALONE;
        state->sample = (struct event){ .kind = EVENT_SAMPLE };
        state->sample_detail = (struct detail){ 0 };
    } else if (state->summary == SUMMARY_BEFORE) {
        state->before = (struct detail){ 0 };
        state->has_before = true;
    }
}

void legacy_feed_summary(struct legacy_state *state, const struct token *token, struct run *run)
{
    if (token->kind == TOKEN_SUMMARY) {
        begin_summary(state, token);
        return;
    }
    if (token->kind == TOKEN_REGION) {
        run->jvm.region_kb = token->values[0];
        return;
    }
    legacy_set_metaspace_kind(run, token->part);
    if (token->part == PART_CLASS_SPACE && amount_known(token->values[2]))
        run->jvm.class_space_reserved_kb = token->values[2];
    if (state->summary == SUMMARY_ALONE) {
        feed_sample(state, token);
    } else if (state->summary == SUMMARY_BEFORE) {
        set_space(&state->before, token, true);
    } else if (state->summary == SUMMARY_AFTER && state->pause.stage == PAUSE_CLOSED) {
        set_space(&state->pause.detail, token, false);
        state->pause.has_detail = true;
    }
}

void legacy_finish_sample(struct legacy_state *state, bool at_exit, struct builder *builder)
{
    if (state->has_sample) {
        state->sample.flags = at_exit ? EVENT_AT_EXIT : 0;
        builder_add(builder, &state->sample, &state->sample_detail);
        builder->run->exited = at_exit;
    }
    state->has_sample = false;
}

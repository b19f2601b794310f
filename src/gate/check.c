#include "gate/check.h"

#include "base/text.h"

enum { MOST_FINDINGS_BLAMED = 2 };

const char *check_result_id(enum check_result result)
{
    static const char *const ids[] = { "skipped", "passed", "unknown", "failed" };
    return ids[result];
}

const char *check_kind_id(enum check_kind kind)
{
    static const char *const ids[] = { "budget", "findings", "baseline", "input" };
    return ids[kind];
}

struct check *check_add(check_list *checks, enum check_kind kind, const char *name)
{
    struct check *check = array_push(checks);
    *check = (struct check){ .name = name, .kind = kind, .type.kind = TYPE_COUNT };
    check->value = check->limit = check->baseline = estimate_unknown();
    return check;
}

void check_list_free(check_list *checks)
{
    array_each (check, checks)
        array_free(&check->behind);
    array_free(checks);
}

void check_blame_finding(struct check *check, const struct profile_finding *finding, struct arena *arena)
{
    char *words = text_format("%s %s: %s", severity_id(finding->severity), finding->id, finding->message);
    phrase_list_add_once(&check->behind, arena_adopt(arena, words));
}

/* The first of these words that a metric's name holds says which events it measures. */
static enum culprit_kind culprit_kind_of(size_t metric)
{
    static const struct {
        const char *word;
        enum culprit_kind kind;
    } kinds[] = { { "metadata_", CULPRIT_METADATA_GC }, { "explicit_", CULPRIT_EXPLICIT_GC },
                  { "full_gc", CULPRIT_FULL_GC },       { "stall_", CULPRIT_STALL },
                  { "pause_", CULPRIT_PAUSE },          { "throughput", CULPRIT_PAUSE } };
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (strstr(metric_at(metric)->name, kinds[i].word) != NULL)
            return kinds[i].kind;
    }
    return CULPRIT_KIND_COUNT;
}

static bool bears_on(const struct profile_finding *finding, size_t metric, enum culprit_kind kind)
{
    for (size_t i = 0; i < finding->evidence_count; i++) {
        if (finding->evidence[i] == metric ||
            (kind != CULPRIT_KIND_COUNT && kind != CULPRIT_PAUSE && culprit_kind_of(finding->evidence[i]) == kind))
            return true;
    }
    return false;
}

void check_blame(struct check *check, const struct profile *profile, size_t metric, struct arena *arena)
{
    enum culprit_kind kind = culprit_kind_of(metric);
    for (size_t i = 0; kind != CULPRIT_KIND_COUNT && i < CULPRITS_KEPT && profile->culprits[kind][i].words != NULL;
         i++) {
        const struct culprit *culprit = &profile->culprits[kind][i];
        char *words = profile->jvm_count > 1 ? text_format("%s: %s", culprit->run_name, culprit->words)
                                             : alloc_string(culprit->words);
        phrase_list_add_once(&check->behind, arena_adopt(arena, words));
    }
    size_t blamed = 0;
    array_each (finding, &profile->findings) {
        if (bears_on(finding, metric, kind) && blamed++ < MOST_FINDINGS_BLAMED)
            check_blame_finding(check, finding, arena);
    }
}

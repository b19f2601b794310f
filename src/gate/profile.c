#include "gate/profile.h"

#include "base/text.h"

void profile_init(struct profile *profile, const char *name)
{
    *profile = (struct profile){ .name = name };
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        profile->metrics[i] = estimate_unknown();
}

void profile_free(struct profile *profile)
{
    jvm_flags_free(&profile->flags);
    array_free(&profile->findings);
    array_free(&profile->deaths);
    array_free(&profile->unevaluated_ids);
    arena_free(&profile->arena);
}

/* When critical, each of these says that an allocation failed for good, or that the JVM was making its last tries. A
 * log file seldom holds the OutOfMemoryError itself, so those last tries count as much. */
bool finding_is_death(const char *id, enum severity severity)
{
    static const char *const ids[] = { "heap-out-of-memory",     "gc-overhead-limit", "gc-thrashing",
                                       "metaspace-limit",        "class-space-limit", "permgen-limit",
                                       "direct-buffer-pressure", "gc-locker" };
    for (size_t i = 0; severity == SEVERITY_CRITICAL && i < COUNT_OF(ids); i++) {
        if (strcmp(id, ids[i]) == 0)
            return true;
    }
    return false;
}

static void add_finding(finding_list *list, const struct finding *finding, bool only_deaths)
{
    if (!only_deaths || finding_is_death(finding->id, finding->severity))
        *array_push(list) =
            (struct profile_finding){ finding->id,       finding->title,          finding->message,
                                      finding->severity, finding->evidence.items, finding->evidence.count };
    array_each (symptom, &finding->symptoms)
        add_finding(list, symptom, only_deaths);
}

void profile_take_deaths(struct profile *profile, const struct analysis *whole)
{
    array_each (finding, &whole->advice.findings)
        add_finding(&profile->deaths, finding, true);
}

static const char *word_event(struct arena *arena, const struct run *run, const struct event *event)
{
    const char *name = names_text(run->names, event->name), *cause = names_text(run->names, event->cause);
    double time_s = run_time_s(run, event_start_ns(event));
    struct text words = { 0 };
    if (amount_known(event->gc_id))
        text_addf(&words, "GC(%.0f) ", amount_value(event->gc_id));
    text_addf(&words, "%s",
              event->kind == EVENT_CYCLE ? "Concurrent cycle"
              : name != NULL             ? name
                                         : event_kind_id(event->kind));
    if (cause != NULL && cause != name)
        text_addf(&words, " (%s)", cause);
    if (!isnan(time_s))
        text_addf(&words, " at %.3f s", time_s);
    text_addf(&words, ": %s", units_duration(event_duration_ms(event)).text);
    return arena_adopt(arena, text_take(&words));
}

static unsigned culprit_kinds(const struct event *event)
{
    bool collects_all = event->kind == EVENT_FULL || event->kind == EVENT_CYCLE;
    return (unsigned)event_is_pause(event) << CULPRIT_PAUSE | (unsigned)(event->kind == EVENT_FULL) << CULPRIT_FULL_GC |
           (unsigned)(collects_all && event->cause == CAUSE_METADATA_THRESHOLD) << CULPRIT_METADATA_GC |
           (unsigned)(collects_all && event->cause == CAUSE_SYSTEM_GC) << CULPRIT_EXPLICIT_GC |
           (unsigned)(event->kind == EVENT_STALL) << CULPRIT_STALL;
}

static void find_culprits(struct profile *profile, const struct run *run)
{
    const struct event *longest[CULPRIT_KIND_COUNT][CULPRITS_KEPT] = { 0 };
    for (size_t i = run->window.first_event; i < run->window.end_event; i++) {
        for (unsigned kinds = culprit_kinds(&run->events.items[i]); kinds != 0; kinds &= kinds - 1) {
            const struct event *event = &run->events.items[i], **kept = longest[__builtin_ctz(kinds)];
            size_t place = CULPRITS_KEPT;
            for (; place > 0 && (kept[place - 1] == NULL || event->duration_ns > kept[place - 1]->duration_ns);
                 place--) {
                if (place < CULPRITS_KEPT)
                    kept[place] = kept[place - 1];
            }
            if (place < CULPRITS_KEPT)
                kept[place] = event;
        }
    }
    for (enum culprit_kind kind = 0; kind < CULPRIT_KIND_COUNT; kind++) {
        for (size_t i = 0; i < CULPRITS_KEPT && longest[kind][i] != NULL; i++)
            profile->culprits[kind][i] = (struct culprit){ event_duration_ms(longest[kind][i]),
                                                           word_event(&profile->arena, run, longest[kind][i]), NULL };
    }
}

void profile_take_figures(struct profile *profile, const struct analysis *analysis)
{
    const struct run *run = analysis->run;
    profile->jvm_count = 1;
    profile->target = facts_of_run(run, analysis->metrics).target;
    profile->generational = run->jvm.generational;
    jvm_flags_merge(&profile->flags, &run->flags);
    profile->flags_complete = run->flags_complete;
    if (run->window.narrowed && run->window.from_ns > run->first_ns)
        profile->skipped_s = run_time_s(run, run->window.from_ns);
    memcpy(profile->metrics, analysis->metrics, sizeof profile->metrics);
    array_each (finding, &analysis->advice.findings)
        add_finding(&profile->findings, finding, false);
    array_each (rule, &analysis->advice.not_evaluated)
        *array_push(&profile->unevaluated_ids) = rule->id;
    find_culprits(profile, run);
}

struct profile_finding profile_finding_copy(struct profile_finding finding, struct arena *arena)
{
    size_t *evidence = arena_alloc(arena, finding.evidence_count, sizeof *evidence);
    for (size_t i = 0; i < finding.evidence_count; i++)
        evidence[i] = finding.evidence[i];
    finding.evidence = evidence;
    finding.id = arena_copy(arena, span_of(finding.id));
    finding.title = arena_copy(arena, span_of(finding.title));
    finding.message = arena_copy(arena, span_of(finding.message));
    return finding;
}

struct profile_finding *finding_list_find(const finding_list *findings, const char *id)
{
    array_each (finding, findings) {
        if (strcmp(finding->id, id) == 0)
            return finding;
    }
    return NULL;
}

struct facts facts_of_profile(const struct profile *profile)
{
    return (struct facts){ profile->metrics, NULL, profile->target, &profile->flags, profile->flags_complete };
}

bool profile_lost_pauses(const struct profile *profile)
{
    struct estimate count = profile->metrics[METRIC_pause_count];
    return count.low < count.high;
}

const char *profile_why_findings_are_unsure(const struct profile *profile)
{
    if (isnan(profile->metrics[METRIC_pause_total_ms].value))
        return "The input shows no pause times: log with -Xlog:gc*.";
    return profile_lost_pauses(profile) ? "Lost or unreadable pause lines could hide a finding." : NULL;
}

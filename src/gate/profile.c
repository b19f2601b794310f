#include "gate/profile.h"

#include "base/text.h"

struct profile *side_add(struct side *side)
{
    struct profile *profile = arena_alloc(&side->arena, 1, sizeof *profile);
    profile->jvm_count = 1;
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        profile->metrics[i] = estimate_unknown();
    return *array_push(&side->runs) = profile;
}

static const char *keep(struct side *side, const char *text)
{
    return text != NULL ? arena_copy(&side->arena, span_of(text)) : NULL;
}

static void add_finding(struct side *side, struct profile *profile, const struct finding *finding)
{
    size_t *evidence = arena_alloc(&side->arena, finding->evidence.count, sizeof *evidence);
    for (size_t i = 0; i < finding->evidence.count; i++)
        evidence[i] = finding->evidence.items[i];
    *array_push(&profile->findings) = (struct profile_finding){
        keep(side, finding->id), keep(side, finding->title), keep(side, finding->message), finding->severity, evidence,
        finding->evidence.count,
    };
    array_each (symptom, &finding->symptoms)
        add_finding(side, profile, symptom);
}

/* Keeps it if it is among the longest. */
static void profile_add_culprit(struct profile *profile, enum culprit_kind kind, struct culprit culprit)
{
    for (struct culprit *kept = profile->culprits[kind]; kept < profile->culprits[kind] + CULPRITS_KEPT; kept++) {
        if (culprit.words != NULL && (kept->words == NULL || culprit.duration_ms > kept->duration_ms)) {
            struct culprit displaced = *kept;
            *kept = culprit;
            culprit = displaced;
        }
    }
}

static const char *word_event(struct side *side, const struct run *run, const struct event *event)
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
    return arena_adopt(&side->arena, text_take(&words));
}

static unsigned culprit_kinds(const struct event *event)
{
    bool collects_all = event->kind == EVENT_FULL || event->kind == EVENT_CYCLE;
    return (unsigned)event_is_pause(event) << CULPRIT_PAUSE | (unsigned)(event->kind == EVENT_FULL) << CULPRIT_FULL_GC |
           (unsigned)(collects_all && event->cause == CAUSE_METADATA_THRESHOLD) << CULPRIT_METADATA_GC |
           (unsigned)(collects_all && event->cause == CAUSE_SYSTEM_GC) << CULPRIT_EXPLICIT_GC |
           (unsigned)(event->kind == EVENT_STALL) << CULPRIT_STALL;
}

static void find_culprits(struct side *side, struct profile *profile, const struct run *run)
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
            profile->culprits[kind][i] =
                (struct culprit){ event_duration_ms(longest[kind][i]), word_event(side, run, longest[kind][i]) };
    }
}

void side_add_run(struct side *side, const char *name, const struct replay *replay, const struct estimate *metrics,
                  const struct advice *advice)
{
    const struct run *run = replay->run;
    struct profile *profile = side_add(side);
    profile->name = keep(side, name);
    profile->target = facts_of_run(run, metrics).target;
    profile->generational = run->jvm.generational;
    jvm_flags_merge(&profile->flags, &run->flags);
    profile->flags_complete = run->flags_complete;
    if (run->window.narrowed && run->window.from_ns > run->first_ns)
        profile->skipped_s = run_time_s(run, run->window.from_ns);
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        profile->metrics[i] = metrics[i];
        profile->metrics[i].text = keep(side, metrics[i].text);
    }
    array_each (finding, &advice->findings)
        add_finding(side, profile, finding);
    array_each (rule, &advice->not_evaluated)
        *array_push(&profile->unevaluated_ids) = keep(side, rule->id);
    find_culprits(side, profile, run);
}

bool metric_is_total(size_t index)
{
    static const size_t totals[] = { METRIC_allocated_bytes, METRIC_promoted_bytes, METRIC_span_s,
                                     METRIC_pause_cpu_ms };
    const struct metric *metric = metric_at(index);
    for (size_t i = 0; i < COUNT_OF(totals); i++) {
        if (index == totals[i])
            return true;
    }
    bool is_setting = strcmp(metric->topic, metric_at(METRIC_cpu_count)->topic) == 0;
    bool is_extreme = strstr(metric->name, "streak") != NULL || strstr(metric->name, "max_") == metric->name;
    return span_ends_with(span_of(metric->name), "_total_ms") ||
           (metric->unit == UNIT_COUNT && !is_setting && !is_extreme);
}

/* A JVM that cannot supply its part leaves a total open at the top. One with no collection has no live set, and that
 * takes nothing from the worst of the others. */
static struct estimate pool_values(size_t index, struct estimate a, struct estimate b)
{
    if (metric_at(index)->unit == UNIT_TEXT)
        return a.text != NULL && b.text != NULL && strcmp(a.text, b.text) == 0 ? a : estimate_unknown();
    bool is_total = metric_is_total(index),
         least = index == METRIC_throughput_pct || metric_at(index)->unit == UNIT_BOOL;
    if (isnan(a.value) || isnan(b.value)) {
        struct estimate known = isnan(a.value) ? b : a;
        if (!isnan(known.value) && (is_total || metric_at(index)->unit == UNIT_MS))
            known.high = INFINITY;
        return known;
    }
    if (is_total)
        return estimate_of(a.value + b.value, a.low + b.low, a.high + b.high);
    double (*worst)(double, double) = least ? fmin : fmax;
    return estimate_of(worst(a.value, b.value), worst(a.low, b.low), worst(a.high, b.high));
}

static void pool_run(struct side *side, struct profile *pool, const struct profile *run)
{
    if (run->target.min_jdk != pool->target.min_jdk || run->target.max_jdk != pool->target.max_jdk)
        pool->target.min_jdk = pool->target.max_jdk = 0;
    if (run->target.collector != pool->target.collector)
        pool->target.collector = COLLECTOR_UNKNOWN;
    pool->skipped_s = fmin(pool->skipped_s, run->skipped_s);
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        pool->metrics[i] = pool->jvm_count == 0 ? run->metrics[i] : pool_values(i, pool->metrics[i], run->metrics[i]);
    pool->jvm_count++;
    array_each (finding, &run->findings) {
        struct profile_finding *known = (struct profile_finding *)profile_finding(pool, finding->id);
        if (known == NULL || known->severity < finding->severity)
            *(known != NULL ? known : array_push(&pool->findings)) = *finding;
    }
    array_each (id, &run->unevaluated_ids)
        *array_push(&pool->unevaluated_ids) = *id;
    for (enum culprit_kind kind = 0; kind < CULPRIT_KIND_COUNT; kind++) {
        for (size_t i = 0; i < CULPRITS_KEPT && run->culprits[kind][i].words != NULL; i++) {
            struct culprit culprit = run->culprits[kind][i];
            culprit.words = arena_adopt(&side->arena, text_format("%s: %s", run->name, culprit.words));
            profile_add_culprit(pool, kind, culprit);
        }
    }
}

void side_pool(struct side *side)
{
    struct profile *first = side->runs.items[0];
    side->pooled = first;
    if (side->runs.count == 1)
        return;
    side->pooled = arena_alloc(&side->arena, 1, sizeof *side->pooled);
    side->pooled->name = arena_adopt(&side->arena, text_format("%s (%zu JVMs pooled)", side->name, side->runs.count));
    side->pooled->target = first->target;
    side->pooled->generational = first->generational;
    side->pooled->skipped_s = first->skipped_s;
    array_each (run, &side->runs)
        pool_run(side, side->pooled, *run);
}

static void profile_free(struct profile *profile)
{
    jvm_flags_free(&profile->flags);
    array_free(&profile->findings);
    array_free(&profile->unevaluated_ids);
}

void side_free(struct side *side)
{
    if (side->pooled != NULL)
        profile_free(side->pooled);
    array_each (run, &side->runs)
        profile_free(*run);
    array_free(&side->runs);
    arena_free(&side->arena);
    side->pooled = NULL;
}

struct facts facts_of_profile(const struct profile *profile)
{
    return (struct facts){ profile->metrics, NULL, profile->target, &profile->flags, profile->flags_complete };
}

const struct profile_finding *profile_finding(const struct profile *profile, const char *id)
{
    array_each (finding, &profile->findings) {
        if (strcmp(finding->id, id) == 0)
            return finding;
    }
    return NULL;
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

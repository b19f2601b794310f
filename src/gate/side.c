#include "gate/side.h"

#include "base/text.h"

/* A JVM that cannot supply its part leaves a total open at the top. One with no collection has no live set, and that
 * takes nothing from the worst of the others. */
static struct estimate pool_values(size_t index, struct estimate a, struct estimate b)
{
    if (metric_at(index)->unit == UNIT_TEXT)
        return a.text != NULL && b.text != NULL && strcmp(a.text, b.text) == 0 ? a : estimate_unknown();
    bool is_total = metric_course(index) == COURSE_SUM,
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

static const char *keep(struct profile *pool, const char *text)
{
    return text != NULL ? arena_copy(&pool->arena, span_of(text)) : NULL;
}

/* Keeps it if it is among the longest. */
static void pool_culprit(struct profile *pool, struct culprit *kept, struct culprit culprit, const char *run_name)
{
    size_t place = 0;
    while (place < CULPRITS_KEPT && kept[place].words != NULL && kept[place].duration_ms >= culprit.duration_ms)
        place++;
    if (place == CULPRITS_KEPT)
        return;
    memmove(kept + place + 1, kept + place, (CULPRITS_KEPT - 1 - place) * sizeof *kept);
    kept[place] = (struct culprit){ culprit.duration_ms, keep(pool, culprit.words), keep(pool, run_name) };
}

static void pool_findings(struct profile *pool, const struct profile *run)
{
    array_each (finding, &run->findings) {
        struct profile_finding *known = finding_list_find(&pool->findings, finding->id);
        if (known == NULL || known->severity < finding->severity)
            *(known != NULL ? known : array_push(&pool->findings)) = profile_finding_copy(*finding, &pool->arena);
    }
    array_each (id, &run->unevaluated_ids) {
        size_t count = pool->unevaluated_ids.count;
        phrase_list_add_once(&pool->unevaluated_ids, *id);
        if (pool->unevaluated_ids.count > count)
            *array_last(&pool->unevaluated_ids) = keep(pool, *id);
    }
    for (enum culprit_kind kind = 0; kind < CULPRIT_KIND_COUNT; kind++) {
        for (size_t i = 0; i < CULPRITS_KEPT && run->culprits[kind][i].words != NULL; i++)
            pool_culprit(pool, pool->culprits[kind], run->culprits[kind][i], run->name);
    }
}

static void begin_pool(struct profile *pool, const struct profile *run)
{
    pool->name = keep(pool, run->name);
    pool->target = run->target;
    pool->generational = run->generational;
    jvm_flags_merge(&pool->flags, &run->flags);
    pool->flags_complete = run->flags_complete;
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        pool->metrics[i] = run->metrics[i];
        pool->metrics[i].text = keep(pool, run->metrics[i].text);
    }
}

static void extend_pool(struct profile *pool, const struct profile *run)
{
    if (run->target.min_jdk != pool->target.min_jdk || run->target.max_jdk != pool->target.max_jdk)
        pool->target.min_jdk = pool->target.max_jdk = 0;
    if (run->target.collector != pool->target.collector)
        pool->target.collector = COLLECTOR_UNKNOWN;
    jvm_flags_free(&pool->flags);
    pool->flags_complete = false;
    for (size_t i = 0; i < METRIC_ID_COUNT; i++)
        pool->metrics[i] = pool_values(i, pool->metrics[i], run->metrics[i]);
}

void side_add(struct side *side, const struct profile *run)
{
    if (side->pooled.jvm_count++ == 0)
        begin_pool(&side->pooled, run);
    else
        extend_pool(&side->pooled, run);
    pool_findings(&side->pooled, run);
    side->exited_count += run->metrics[METRIC_exited].value == 1;
}

void side_finish(struct side *side)
{
    struct profile *pool = &side->pooled;
    if (pool->jvm_count > 1)
        pool->name = arena_adopt(&pool->arena, text_format("%s (%zu JVMs pooled)", side->name, pool->jvm_count));
}

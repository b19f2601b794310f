#include "gate/policy_starter.h"

#define ZGC COLLECTOR_BIT(COLLECTOR_ZGC)

/* The limit is the log's worst value times the factor, plus the extra. Timings get far more room than sizes, as they
 * do not repeat on a shared runner. */
static const struct starter_budget {
    size_t metric;
    double factor, extra;
    const char *about;
    unsigned collectors; /* 0 for all */
} budgets[] = {
    { METRIC_pause_max_ms, 4, 50, "The longest pause", 0 },
    { METRIC_pause_total_ms, 4, 100, "All pauses together", 0 },
    { METRIC_stall_total_ms, 4, 500, "Threads waiting for ZGC", ZGC },
    { METRIC_full_gc_count, 1.5, 0, "Full GCs", 0 },
    { METRIC_metadata_gc_count, 1.5, 0, "Collections that metaspace asked for", 0 },
    { METRIC_allocated_bytes, 1.25, 16 * MB, "Allocation, for the same work", 0 },
    { METRIC_heap_after_gc_floor_bytes, 1.25, 8 * MB, "The floor of the heap after GC, an upper bound of the live set",
      ~ZGC },
    { METRIC_live_set_bytes, 1.25, 8 * MB, "The live set", ZGC },
    { METRIC_metaspace_used_peak_bytes, 1.25, 2 * MB, "Metaspace in use", 0 },
};

/* Up to two significant digits. */
static double round_up(double number)
{
    double step = number < 100 ? 1 : pow(10, floor(log10(number)) - 1);
    return ceil(number / step) * step;
}

static struct label limit_label(enum unit unit, double limit)
{
    if (unit == UNIT_BYTES)
        return units_label("%.0fM", round_up(limit / MB));
    return units_label("%.0f%s", round_up(limit), unit == UNIT_MS ? "ms" : "");
}

static void add_critical(struct starter *starter, const finding_list *findings)
{
    array_each (finding, findings) {
        if (finding->severity == SEVERITY_CRITICAL && finding_list_find(&starter->critical, finding->id) == NULL)
            *array_push(&starter->critical) = profile_finding_copy(*finding, &starter->arena);
    }
}

void starter_add_run(struct starter *starter, const struct profile *run)
{
    add_critical(starter, &run->findings);
    add_critical(starter, &run->deaths);
    starter->has_unjudged_fork |= run->jvm_count == 0;
    starter->findings_are_unsure |= run->jvm_count > 0 && profile_why_findings_are_unsure(run) != NULL;
    for (size_t i = 0; i < METRIC_ID_COUNT; i++) {
        if (!isnan(run->metrics[i].value)) {
            starter->worst[i] = fmax(starter->worst[i], run->metrics[i].high);
            starter->known_count[i]++;
        }
    }
}

void starter_free(struct starter *starter)
{
    array_free(&starter->critical);
    arena_free(&starter->arena);
}

/* Returns whether it could set the budget. */
static bool add_budget(struct text *out, const struct starter *starter, const struct profile *pool,
                       const struct starter_budget *budget)
{
    const struct metric *metric = metric_at(budget->metric);
    double worst = starter->worst[budget->metric];
    bool optional = starter->known_count[budget->metric] < pool->jvm_count;
    if (starter->known_count[budget->metric] == 0 || !isfinite(worst) ||
        (budget->collectors != 0 && (budget->collectors & COLLECTOR_BIT(pool->target.collector)) == 0))
        return false;
    struct label limit = limit_label(metric->unit, worst * budget->factor + budget->extra);
    text_addf(out, "  # %s: %s in this log.\n", budget->about,
              value_label(estimate_exact(worst), type_of_unit(metric->unit)).text);
    text_addf(out, optional ? "  - { when: %s > %s, optional: true }\n" : "  - %s > %s\n", metric->name, limit.text);
    return true;
}

static void add_findings(struct text *out, const struct starter *starter, const string_list *ignored_ids)
{
    bool can_judge = !starter->findings_are_unsure, has_ignored = ignored_ids->count + starter->critical.count > 0;
    text_addf(out, "\n# Fail on a finding of this severity or worse: info, warning or critical.\n");
    if (!can_judge)
        text_addf(out, "# This log lacks pauses, so it cannot show that there is none.\n");
    text_addf(out, "%sfail_on: critical\n", can_judge ? "" : "# ");
    text_addf(out, "\n# Rules to leave out; `gcwhy rules` lists the ids.\nignore:%s\n", has_ignored ? "" : " []");
    array_each (id, ignored_ids)
        text_addf(out, "  - %s\n", *id);
    array_each (finding, &starter->critical)
        text_addf(out, "  - %s # critical in this log: mend it, then remove this line\n", finding->id);
    if (starter->has_unjudged_fork)
        text_addf(out, "\n# A JVM of this input left nothing to judge.\naccept: [%s]\n",
                  acceptance_names[ACCEPT_UNJUDGED_FORK]);
}

bool starter_write(struct text *out, const struct starter *starter, const struct side *side, int64_t warm_up_ns,
                   const string_list *ignored_ids, struct error *err)
{
    text_addf(out, "# A starter policy from %s, which passes it with headroom.\n", side->name);
    text_addf(out, "# Use it with: gcwhy check gc.log --policy FILE\nversion: %d\n", POLICY_VERSION);
    text_addf(out, "\n# The start of each run to leave out.\n");
    if (warm_up_ns > 0)
        text_addf(out, "warm_up: %.10gs\n", (double)warm_up_ns / NS_PER_S);
    else
        text_addf(out, "# warm_up: 30s\n");
    text_addf(out,
              "\n# The gate fails if any of these is true of any run. `gcwhy metrics` lists the names.\nfail_if:\n");
    bool has_budget = false;
    for (size_t i = 0; i < COUNT_OF(budgets); i++)
        has_budget |= add_budget(out, starter, &side->pooled, &budgets[i]);
    add_findings(out, starter, ignored_ids);
    return has_budget ||
           error_set(err, "%s shows too little, or lost too many lines, to set a budget from", side->name);
}

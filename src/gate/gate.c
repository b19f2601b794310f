#include "gate/gate.h"

/* Adds a check that fails if there are findings. Its reason is `opening`, followed by their ids. */
static struct check *judge_findings(struct gate *gate, check_list *checks, const char *name,
                                    const finding_list *findings, enum severity least, const char *opening)
{
    struct check *check = check_add(checks, CHECK_OF_FINDINGS, name);
    struct text ids = { 0 };
    array_each (finding, findings) {
        if (finding->severity >= least) {
            check_blame_finding(check, finding, &gate->arena);
            text_addf(&ids, "%s%s", ids.len > 0 ? ", " : "", finding->id);
        }
    }
    check->value = estimate_exact((double)check->behind.count);
    check->limit = estimate_exact(0);
    check->result = ids.len > 0 ? CHECK_FAILED : CHECK_PASSED;
    if (ids.len > 0)
        check->reason = arena_adopt(&gate->arena, text_format("%s: %s.", opening, text_string(&ids)));
    text_free(&ids);
    return check;
}

static void add_unknown(check_list *checks, const char *name, const char *reason)
{
    struct check *check = check_add(checks, CHECK_OF_INPUT, name);
    check->result = CHECK_UNKNOWN;
    check->reason = reason;
}

/* `fact` is a sentence on what leaves the gate without evidence, or NULL if nothing does. */
static void add_unless_accepted(struct gate *gate, check_list *checks, enum acceptance acceptance, const char *fact)
{
    const char *name = acceptance_names[acceptance];
    if (fact == NULL || gate->policy->accepts[acceptance])
        return;
    char *reason = text_format("%s If that is meant, %spass --accept %s, or put `accept: [%s]` in the policy.", fact,
                               acceptance == ACCEPT_LESS_WORK ? "scale the baseline with --work, or " : "", name, name);
    add_unknown(checks, name, arena_adopt(&gate->arena, reason));
}

/* Takes over the checks, without their spare room: there may be many thousands of runs. */
static void add_subject(struct gate *gate, const char *name, bool pooled, check_list checks)
{
    if (checks.count == 0)
        return;
    check_list fitted = { alloc_resize(NULL, checks.count, sizeof *checks.items), checks.count, checks.count };
    memcpy(fitted.items, checks.items, checks.count * sizeof *checks.items);
    array_free(&checks);
    *array_push(&gate->subjects) =
        (struct gate_subject){ .name = arena_copy(&gate->arena, span_of(name)), .pooled = pooled, .checks = fitted };
}

void gate_add_run(struct gate *gate, const struct profile *run)
{
    static const char *const names[] = { "any finding", "warning or critical findings", "critical findings" };
    const struct policy *policy = gate->policy;
    check_list checks = { 0 };
    array_each (budget, &policy->budgets) {
        if (run->jvm_count > 0 && (!budget->fails_if->reads_baseline || !gate->has_baseline))
            budget_judge(budget, &policy->compiler, run, NULL, &checks, &gate->arena);
    }
    bool judges_findings = policy->has_fail_on || (policy->budgets.count == 0 && !gate->has_baseline);
    if (run->jvm_count > 0 && judges_findings) {
        enum severity least = policy->has_fail_on ? policy->fail_on : SEVERITY_CRITICAL;
        struct check *check = judge_findings(gate, &checks, names[least], &run->findings, least, "Found");
        if (check->result == CHECK_PASSED && (check->reason = profile_why_findings_are_unsure(run)) != NULL)
            check->result = CHECK_UNKNOWN;
    }
    bool hides_death = false;
    array_each (death, &run->deaths) {
        const struct profile_finding *judged = finding_list_find(&run->findings, death->id);
        hides_death |= !judges_findings || judged == NULL || judged->severity < death->severity;
    }
    if (hides_death)
        judge_findings(gate, &checks, "survival", &run->deaths, SEVERITY_CRITICAL,
                       "The JVM died, gave up or hit a limit, which fails every gate that does not ignore the finding");
    else if (run->jvm_count == 0)
        add_unless_accepted(gate, &checks, ACCEPT_UNJUDGED_FORK,
                            "No part of this JVM's run lies in the time asked for.");
    add_subject(gate, run->name, false, checks);
}

/* A baseline that no budget reads is there for the default comparison. The checks of a single JVM all go together. */
static void judge_against_baseline(struct gate *gate, const struct profile *pool)
{
    const struct policy *policy = gate->policy;
    struct comparison *comparison = &gate->comparison;
    check_list checks = { 0 };
    if (pool->jvm_count == 1 && gate->subjects.count > 0 && strcmp(array_last(&gate->subjects)->name, pool->name) == 0)
        checks = gate->subjects.items[--gate->subjects.count].checks;
    bool is_read = false;
    array_each (budget, &policy->budgets) {
        if (budget->fails_if->reads_baseline)
            budget_judge(budget, &policy->compiler, pool, comparison->before_values, &checks, &gate->arena);
        is_read |= budget->fails_if->reads_baseline;
    }
    array_each (check, &checks) {
        size_t metric;
        if (check->metric != NULL && metric_find(span_of(check->metric), &metric))
            check->baseline = comparison->before_values[metric];
    }
    if (!is_read || policy->has_comparison) {
        array_each (check, &comparison->checks)
            *array_push(&checks) = *check;
        comparison->checks.count = 0;
    }
    if (comparison->new_critical.count > 0)
        judge_findings(gate, &checks, "new critical findings", &comparison->new_critical, SEVERITY_CRITICAL,
                       "Critical now, and not in the baseline");
    add_unless_accepted(gate, &checks, ACCEPT_NO_EXIT, comparison->no_exit);
    add_unless_accepted(gate, &checks, ACCEPT_LESS_WORK, comparison->less_work);
    add_subject(gate, pool->name, pool->jvm_count > 1, checks);
}

static bool check_baselines(const struct policy *policy, const struct gate_inputs *inputs, struct error *err)
{
    array_each (budget, &policy->budgets) {
        if (budget->fails_if->reads_baseline && !budget->optional && inputs->baseline_count == 0)
            return error_set(err, "'%s' needs a --baseline", budget->text);
    }
    return true;
}

/* Five repetitions in one folder would add up to a baseline that nothing can exceed. */
static bool check_jvm_counts(const struct policy *policy, const struct gate_inputs *inputs, struct error *err)
{
    bool is_scaled = policy->comparison.per_second || policy->comparison.work_ratio > 0;
    size_t count = inputs->current->pooled.jvm_count;
    for (const struct side *side = inputs->baselines; side < inputs->baselines + inputs->baseline_count; side++) {
        if (side->pooled.jvm_count != count && !is_scaled)
            return error_set(err,
                             "the baseline %s holds %zu JVM%s and the input %zu, so their totals do not compare: give "
                             "each repetition its own --baseline, or pass --work or --per-second",
                             side->name, side->pooled.jvm_count, side->pooled.jvm_count == 1 ? "" : "s", count);
    }
    return true;
}

static void sum_up(struct gate *gate)
{
    memset(gate->counts, 0, sizeof gate->counts);
    array_each (subject, &gate->subjects) {
        array_each (check, &subject->checks) {
            gate->counts[check->result]++;
            subject->result = check->result > subject->result ? check->result : subject->result;
        }
        gate->result = subject->result > gate->result ? subject->result : gate->result;
    }
}

static void judge_input(struct gate *gate, const struct gate_inputs *inputs)
{
    check_list checks = { 0 };
    array_each (failure, inputs->failures)
        add_unknown(&checks, "readable", *failure);
    array_each (lost, inputs->lost_logs)
        add_unless_accepted(gate, &checks, ACCEPT_UNJUDGED_FORK, arena_adopt(&gate->arena, text_format("%s.", *lost)));
    if (checks.count == 0 && gate->result == CHECK_SKIPPED)
        add_unknown(&checks, "judged", "Every check was skipped, so nothing was judged.");
    add_subject(gate, "Input", false, checks);
}

bool gate_finish(struct gate *gate, const struct gate_inputs *inputs, struct error *err)
{
    const struct side *current = inputs->current;
    if (!check_baselines(gate->policy, inputs, err))
        return false;
    if (inputs->baseline_count > 0 && current->pooled.jvm_count > 0) {
        struct error mismatch = { "" };
        if (check_jvm_counts(gate->policy, inputs, &mismatch) &&
            comparison_make(&gate->comparison, inputs->baselines, inputs->baseline_count, current,
                            &gate->policy->comparison, &mismatch)) {
            judge_against_baseline(gate, &current->pooled);
        } else {
            check_list checks = { 0 };
            add_unknown(&checks, "comparable", arena_copy(&gate->arena, span_of(mismatch.message)));
            add_subject(gate, "Baseline", false, checks);
        }
    }
    sum_up(gate);
    judge_input(gate, inputs);
    sum_up(gate);
    if (inputs->failures->count > 0)
        gate->result = CHECK_UNKNOWN;
    return true;
}

void gate_free(struct gate *gate)
{
    array_each (subject, &gate->subjects)
        check_list_free(&subject->checks);
    array_free(&gate->subjects);
    comparison_free(&gate->comparison);
    arena_free(&gate->arena);
}

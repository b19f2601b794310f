#include "gate/gate.h"

#include "rules/wording.h"

struct reading {
    struct evaluation evaluation;
    const struct profile *profile;
    struct check *check;
    struct text words;
    bool lacks_metric;
};

static struct estimate leaf_value(struct reading *reading, const struct expr *leaf)
{
    return expr_value(&reading->evaluation, leaf);
}

static void note_value(const struct expr *leaf, void *context)
{
    struct reading *reading = context;
    if (leaf->op != OP_METRIC && leaf->op != OP_BASELINE)
        return;
    char *clause = text_format("%s%s is %s", leaf->op == OP_BASELINE ? "baseline." : "", word_leaf(leaf).name,
                               value_label(leaf_value(reading, leaf), leaf->type).text);
    if (strstr(text_string(&reading->words), clause) == NULL)
        text_addf(&reading->words, "%s%s", reading->words.len > 0 ? "; " : "", clause);
    free(clause);
    if (leaf->op == OP_METRIC && reading->check->result == CHECK_FAILED)
        check_blame(reading->check, reading->profile, leaf->index, reading->evaluation.arena);
}

static void note_doubt(const struct expr *leaf, void *context)
{
    struct reading *reading = context;
    struct source_of_leaf source = word_leaf(leaf);
    struct estimate value = leaf_value(reading, leaf);
    const char *side = leaf->op == OP_BASELINE ? "baseline" : "input";
    if (reading->lacks_metric || (reading->words.len > 0 && estimate_is_known(value)))
        return;
    text_clear(&reading->words);
    reading->lacks_metric = !estimate_is_known(value);
    if (reading->lacks_metric)
        text_addf(&reading->words, "The %s cannot supply %s%s%s", side, source.name,
                  source.needs != NULL ? ", which needs " : "", source.needs != NULL ? source.needs : "");
    else
        text_addf(&reading->words, "The %s shows only that %s is %s%s", side, source.name,
                  value_label(value, leaf->type).text,
                  leaf->op != OP_BASELINE && profile_lost_pauses(reading->profile) ? ", as lines are lost or unreadable"
                                                                                   : "");
}

/* A plain comparison has a value and a limit, whichever way round it is written. */
static void take_figures(struct reading *reading, const struct expr *expr)
{
    if (expr->op < OP_LESS || expr->op > OP_UNEQUAL || expr->args[0]->type.kind == TYPE_TEXT)
        return;
    struct check *check = reading->check;
    bool turned = !expr->args[0]->varies || (expr->args[0]->reads_baseline && expr->args[1]->op == OP_METRIC);
    const struct expr *measured = expr->args[turned], *limit = expr->args[!turned];
    check->type = measured->type;
    check->value = leaf_value(reading, measured);
    check->limit = leaf_value(reading, limit);
    if (measured->op == OP_METRIC)
        check->metric = metric_at(measured->index)->name;
    if (measured->op == OP_METRIC && reading->evaluation.facts.baseline != NULL)
        check->baseline = reading->evaluation.facts.baseline[measured->index];
}

static void judge_budget(struct gate *gate, const struct policy *policy, const struct budget *budget,
                         const struct profile *profile, const struct estimate *baseline, check_list *checks)
{
    struct facts facts = facts_of_profile(profile);
    facts.baseline = baseline;
    struct check *check = check_add(checks, CHECK_OF_BUDGET, budget->text);
    struct reading reading = { evaluation_start(&policy->compiler, facts, &gate->arena), profile, .check = check };
    enum answer broken = expr_truth(&reading.evaluation, budget->fails_if);
    check->result = broken == ANSWER_YES ? CHECK_FAILED : broken == ANSWER_NO ? CHECK_PASSED : CHECK_UNKNOWN;
    take_figures(&reading, budget->fails_if);
    if (broken == ANSWER_UNKNOWN || broken == ANSWER_YES || check->metric == NULL)
        expr_each_leaf(&reading.evaluation, budget->fails_if, broken == ANSWER_UNKNOWN,
                       broken == ANSWER_UNKNOWN ? note_doubt : note_value, &reading);
    if (reading.words.len == 0 && broken != ANSWER_NO)
        text_addf(&reading.words, broken == ANSWER_YES ? "The condition is true" : "It divides by zero");
    if (reading.lacks_metric && budget->optional)
        check->result = CHECK_SKIPPED;
    if (reading.words.len > 0)
        check->reason = arena_adopt(&gate->arena, text_format("%s.", text_string(&reading.words)));
    text_free(&reading.words);
}

static void judge_findings(struct gate *gate, enum severity least, const struct profile *profile, check_list *checks)
{
    static const char *const names[] = { "any finding", "warning or critical findings", "critical findings" };
    struct check *check = check_add(checks, CHECK_OF_FINDINGS, names[least]);
    struct text ids = { 0 };
    array_each (finding, &profile->findings) {
        if (finding->severity >= least) {
            check_blame_finding(check, finding, &gate->arena);
            text_addf(&ids, "%s%s", ids.len > 0 ? ", " : "", finding->id);
        }
    }
    check->value = estimate_exact((double)check->behind.count);
    check->limit = estimate_exact(0);
    check->reason = ids.len > 0 ? arena_adopt(&gate->arena, text_format("Found: %s.", text_string(&ids)))
                                : profile_why_findings_are_unsure(profile);
    check->result = ids.len > 0 ? CHECK_FAILED : check->reason != NULL ? CHECK_UNKNOWN : CHECK_PASSED;
    text_free(&ids);
}

static check_list *add_subject(struct gate *gate, const char *name, bool pooled)
{
    *array_push(&gate->subjects) = (struct gate_subject){ .name = name, .pooled = pooled };
    return &array_last(&gate->subjects)->checks;
}

static void judge_run(struct gate *gate, const struct policy *policy, const struct gate_inputs *inputs,
                      const struct profile *run)
{
    check_list *checks = add_subject(gate, run->name, false);
    bool has_baseline = inputs->baseline_count > 0;
    const struct estimate *baseline =
        has_baseline && run == inputs->current->pooled ? gate->comparison.before_values : NULL;
    array_each (budget, &policy->budgets) {
        if (!budget->fails_if->reads_baseline || !has_baseline)
            judge_budget(gate, policy, budget, run, baseline, checks);
    }
    if (policy->has_fail_on || (policy->budgets.count == 0 && !has_baseline))
        judge_findings(gate, policy->has_fail_on ? policy->fail_on : SEVERITY_CRITICAL, run, checks);
    if (checks->count == 0 && run != inputs->current->pooled)
        gate->subjects.count--;
}

/* A baseline that no budget reads is there for the default comparison. */
static void judge_against_baseline(struct gate *gate, const struct policy *policy, const struct side *current)
{
    check_list *checks =
        current->runs.count > 1 ? add_subject(gate, current->pooled->name, true) : &array_last(&gate->subjects)->checks;
    bool is_read = false;
    array_each (budget, &policy->budgets) {
        if (budget->fails_if->reads_baseline)
            judge_budget(gate, policy, budget, current->pooled, gate->comparison.before_values, checks);
        is_read |= budget->fails_if->reads_baseline;
    }
    if (!is_read || policy->has_comparison) {
        array_each (check, &gate->comparison.checks)
            *array_push(checks) = *check;
        gate->comparison.checks.count = 0;
    }
    array_each (note, &gate->comparison.notes)
        *array_push(&gate->notes) = *note;
}

static bool check_baselines(const struct policy *policy, const struct gate_inputs *inputs, struct error *err)
{
    array_each (budget, &policy->budgets) {
        if (budget->fails_if->reads_baseline && !budget->optional && inputs->baseline_count == 0)
            return error_set(err, "'%s' needs a --baseline", budget->text);
    }
    /* Five repetitions in one folder would add up to a baseline that nothing can exceed. */
    bool is_scaled = policy->comparison.per_second || policy->comparison.work_ratio > 0;
    for (const struct side *side = inputs->baselines; side < inputs->baselines + inputs->baseline_count; side++) {
        if (side->runs.count != inputs->current->runs.count && !is_scaled)
            return error_set(err,
                             "the baseline %s holds %zu JVM%s and the input %zu, so their totals do not compare: give "
                             "each repetition its own --baseline, or pass --work or --per-second",
                             side->name, side->runs.count, side->runs.count == 1 ? "" : "s",
                             inputs->current->runs.count);
    }
    return true;
}

static void sum_up(struct gate *gate)
{
    array_each (subject, &gate->subjects) {
        array_each (check, &subject->checks) {
            gate->counts[check->result]++;
            subject->result = check->result > subject->result ? check->result : subject->result;
        }
        gate->result = subject->result > gate->result ? subject->result : gate->result;
    }
}

static void add_input_check(check_list *checks, const char *name, const char *reason)
{
    struct check *check = check_add(checks, CHECK_OF_INPUT, name);
    check->result = CHECK_UNKNOWN;
    check->reason = reason;
}

static bool judged_anything(const struct gate *gate)
{
    array_each (subject, &gate->subjects) {
        array_each (check, &subject->checks) {
            if (check->result != CHECK_SKIPPED)
                return true;
        }
    }
    return false;
}

bool gate_judge(struct gate *gate, const struct policy *policy, const struct gate_inputs *inputs, struct error *err)
{
    *gate = (struct gate){ 0 };
    const struct side *current = inputs->current;
    if (!check_baselines(policy, inputs, err) ||
        (inputs->baseline_count > 0 && !comparison_make(&gate->comparison, inputs->baselines, inputs->baseline_count,
                                                        current, &policy->comparison, err)))
        return false;
    array_each (run, &current->runs)
        judge_run(gate, policy, inputs, *run);
    if (inputs->baseline_count > 0)
        judge_against_baseline(gate, policy, current);
    if (!judged_anything(gate) || inputs->failures->count > 0) {
        check_list *checks = add_subject(gate, "Input", false);
        array_each (failure, inputs->failures)
            add_input_check(checks, "readable", *failure);
        if (checks->count == 0)
            add_input_check(checks, "judged", "Every check was skipped, so nothing was judged.");
    }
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
    array_free(&gate->notes);
    comparison_free(&gate->comparison);
    arena_free(&gate->arena);
}

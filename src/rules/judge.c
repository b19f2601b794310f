#include "rules/judge.h"

#include "rules/wording.h"

/* How one rule came out on the run. */
struct rule_outcome {
    const struct rule *rule;
    enum answer holds;
    bool suppressed;
    enum severity severity;
    double cost_ms;
    struct rule_outcome *cause; /* that it is folded under */
};

struct diagnosis {
    struct evaluation evaluation;
    struct rule_outcome *outcomes;      /* by the index of the rule */
    ARRAY(struct rule_outcome *) fired; /* in the order of rank */
    const struct rule *wording;         /* whose sentences are being written */
    struct merge merge;
    struct predictor predictor;
};

static int by_rank(const void *left, const void *right)
{
    const struct rule_outcome *a = *(struct rule_outcome *const *)left, *b = *(struct rule_outcome *const *)right;
    double a_cost = a->rule->cost == NULL ? INFINITY : fmax(a->cost_ms, 0);
    double b_cost = b->rule->cost == NULL ? INFINITY : fmax(b->cost_ms, 0);
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a_cost != b_cost)
        return a_cost > b_cost ? -1 : 1;
    return a->rule->index < b->rule->index ? -1 : 1;
}

static void find_fired(struct diagnosis *diagnosis, const struct rules *rules, struct advice *advice)
{
    struct evaluation *evaluation = &diagnosis->evaluation;
    array_each (rule, &rules->list) {
        struct rule_outcome *outcome = &diagnosis->outcomes[(*rule)->index];
        outcome->rule = *rule;
        outcome->holds = expr_truth(evaluation, (*rule)->condition.expr);
        steps_each (step, evaluation, outcome->holds == ANSWER_YES ? (*rule)->steps[KEY_SUPPRESSES] : NULL)
            diagnosis->outcomes[step->rule->index].suppressed = true;
    }
    array_each (rule, &rules->list) {
        struct rule_outcome *outcome = &diagnosis->outcomes[(*rule)->index];
        if ((*rule)->ignored || outcome->suppressed)
            outcome->holds = ANSWER_NO;
        if (outcome->holds == ANSWER_UNKNOWN)
            *array_push(&advice->not_evaluated) = word_unevaluated(evaluation, *rule);
        if (outcome->holds != ANSWER_YES)
            continue;
        outcome->severity = step_taken(evaluation, (*rule)->steps[KEY_SEVERITY])->severity;
        outcome->cost_ms = expr_number(evaluation, (*rule)->cost);
        *array_push(&diagnosis->fired) = outcome;
    }
    if (diagnosis->fired.count > 1)
        qsort(diagnosis->fired.items, diagnosis->fired.count, sizeof diagnosis->fired.items[0], by_rank);
}

static struct rule_outcome *root_cause(struct rule_outcome *outcome)
{
    while (outcome->cause != NULL)
        outcome = outcome->cause;
    return outcome;
}

static void fold_symptoms(struct diagnosis *diagnosis, struct rule_outcome *cause)
{
    steps_each (step, &diagnosis->evaluation, cause->rule->steps[KEY_EXPLAINS]) {
        struct rule_outcome *symptom = &diagnosis->outcomes[step->rule->index];
        if (symptom->holds == ANSWER_YES && symptom->cause == NULL && symptom->severity <= cause->severity &&
            root_cause(cause) != symptom)
            symptom->cause = cause;
    }
}

static double advised(void *context, const struct flag_info *flag)
{
    const struct diagnosis *diagnosis = context;
    return merge_advised(&diagnosis->merge, diagnosis->wording, flag);
}

static struct estimate predicted(void *context, enum predicted_name prediction)
{
    struct diagnosis *diagnosis = context;
    struct predictor *predictor = &diagnosis->predictor;
    if (predictor->predict != NULL)
        predictor->predict(predictor->simulator, &diagnosis->merge, predictor->values);
    predictor->predict = NULL;
    return predictor->values[prediction];
}

static struct finding finding_of(struct diagnosis *diagnosis, const struct rule_outcome *outcome)
{
    const struct rule *rule = diagnosis->wording = outcome->rule;
    struct finding finding = { rule->id, rule->title, outcome->severity, .cost_ms = outcome->cost_ms };
    diagnosis->evaluation.round++;
    merge_share(&diagnosis->merge, rule, &finding);
    word_finding(&diagnosis->evaluation, rule, &finding);
    return finding;
}

void advise_on_facts(const struct rules *rules, struct facts facts, struct predictor predictor, struct advice *advice)
{
    *advice = (struct advice){ 0 };
    struct diagnosis diagnosis = { .evaluation = evaluation_start(&rules->compiler, facts, &advice->arena),
                                   .outcomes =
                                       arena_alloc(&advice->arena, rules->list.count, sizeof(struct rule_outcome)),
                                   .merge = { .rules = rules, .evaluation = &diagnosis.evaluation },
                                   .predictor = predictor };
    diagnosis.evaluation.advised = advised;
    diagnosis.evaluation.predicted = predicted;
    diagnosis.evaluation.context = &diagnosis;

    find_fired(&diagnosis, rules, advice);
    array_each (outcome, &diagnosis.fired)
        fold_symptoms(&diagnosis, *outcome);
    array_each (outcome, &diagnosis.fired) {
        if ((*outcome)->cause == NULL)
            merge_add(&diagnosis.merge, (*outcome)->rule);
    }
    merge_finish(&diagnosis.merge, advice);
    array_each (outcome, &diagnosis.fired) {
        if ((*outcome)->cause != NULL)
            continue;
        struct finding finding = finding_of(&diagnosis, *outcome);
        array_each (symptom, &diagnosis.fired) {
            if (symptom != outcome && root_cause(*symptom) == *outcome)
                *array_push(&finding.symptoms) = finding_of(&diagnosis, *symptom);
        }
        *array_push(&advice->findings) = finding;
    }
    merge_free(&diagnosis.merge);
    array_free(&diagnosis.fired);
}

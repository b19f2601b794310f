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
    if (a->rule->kind != b->rule->kind)
        return a->rule->kind < b->rule->kind ? -1 : 1;
    if (a_cost != b_cost)
        return a_cost > b_cost ? -1 : 1;
    return a->rule->index < b->rule->index ? -1 : 1;
}

static void rank(struct diagnosis *diagnosis)
{
    if (diagnosis->fired.count > 1)
        qsort(diagnosis->fired.items, diagnosis->fired.count, sizeof diagnosis->fired.items[0], by_rank);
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
}

static struct rule_outcome *root_cause(struct rule_outcome *outcome)
{
    while (outcome->cause != NULL)
        outcome = outcome->cause;
    return outcome;
}

/* A cause is as grave as a mere symptom that it explains. Any other finding that is graver stands on its own. So
 * causes are folded among themselves first, while each has its own severity. */
static void fold_symptoms(struct diagnosis *diagnosis, struct rule_outcome *cause, bool mere_symptoms)
{
    steps_each (step, &diagnosis->evaluation, cause->rule->steps[KEY_EXPLAINS]) {
        struct rule_outcome *symptom = &diagnosis->outcomes[step->rule->index], *root = root_cause(cause);
        if (symptom->holds != ANSWER_YES || symptom->cause != NULL || root == symptom ||
            (symptom->rule->kind == FINDING_SYMPTOM) != mere_symptoms ||
            (symptom->severity > root->severity && !mere_symptoms))
            continue;
        symptom->cause = cause;
        root->severity = symptom->severity > root->severity ? symptom->severity : root->severity;
    }
}

static void add_flags(struct diagnosis *diagnosis)
{
    array_each (outcome, &diagnosis->fired) {
        if ((*outcome)->cause == NULL)
            merge_add(&diagnosis->merge, (*outcome)->rule);
    }
}

static struct estimate advised(void *context, const struct flag_info *flag, bool as_option)
{
    const struct diagnosis *diagnosis = context;
    struct estimate value = estimate_exact(merge_advised(&diagnosis->merge, diagnosis->wording, flag));
    if (as_option && !isnan(value.value))
        value = (struct estimate){ NAN, NAN, NAN, merge_option(&diagnosis->merge, flag, value.value) };
    return value;
}

static struct estimate predicted(void *context, enum predicted_name prediction)
{
    struct diagnosis *diagnosis = context;
    struct predictor *predictor = &diagnosis->predictor;
    __typeof__(predictor->size) *ask = prediction == DOUBLED_PAUSE_TOTAL ? &predictor->double_heap : &predictor->size;
    if (prediction < SIZED_HEAP && predictor->predict != NULL) {
        predictor->predict(predictor->simulator, &diagnosis->merge, predictor->values);
        predictor->predict = NULL;
    } else if (prediction >= SIZED_HEAP && *ask != NULL) {
        (*ask)(predictor->simulator, predictor->values);
        *ask = NULL;
    }
    return predictor->values[prediction];
}

static struct finding finding_of(struct diagnosis *diagnosis, const struct rule_outcome *outcome)
{
    const struct rule *rule = diagnosis->wording = outcome->rule;
    struct finding finding = { rule->id, rule->title, outcome->severity, rule->kind, .cost_ms = outcome->cost_ms };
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
    diagnosis.evaluation.run = predictor.simulator != NULL ? predictor.simulator->replay->run : NULL;
    diagnosis.evaluation.context = &diagnosis;

    find_fired(&diagnosis, rules, advice);
    rank(&diagnosis);
    array_each (outcome, &diagnosis.fired)
        fold_symptoms(&diagnosis, *outcome, false);
    array_each (outcome, &diagnosis.fired)
        fold_symptoms(&diagnosis, *outcome, true);
    rank(&diagnosis);
    /* The first round finds the levers and what is decided without them, and the second takes the model's answers. */
    add_flags(&diagnosis);
    if (predictor.search != NULL && diagnosis.merge.levers.count > 0 &&
        predictor.search(predictor.simulator, &diagnosis.merge)) {
        merge_start_again(&diagnosis.merge);
        add_flags(&diagnosis);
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

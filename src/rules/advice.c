/* Which rules fire on a run, in what order, and under which cause. */
#include "rules/merge.h"
#include "rules/wording.h"

const char *severity_id(enum severity severity)
{
    static const char *const ids[] = { "info", "warning", "critical" };
    return ids[severity];
}

bool severity_parse(struct span id, enum severity *severity)
{
    for (enum severity each = SEVERITY_INFO; each < SEVERITY_COUNT; each++) {
        if (span_is(id, severity_id(each))) {
            *severity = each;
            return true;
        }
    }
    return false;
}

void phrase_list_add_once(phrase_list *list, const char *phrase)
{
    array_each (known, list) {
        if (strcmp(*known, phrase) == 0)
            return;
    }
    *array_push(list) = phrase;
}

struct verdict {
    const struct rule *rule;
    enum answer holds;
    bool suppressed;
    enum severity severity;
    double cost_ms;
    struct verdict *cause; /* that it is folded under */
};

struct hearing {
    struct evaluation evaluation;
    struct verdict *verdicts; /* by the index of the rule */
    ARRAY(struct verdict *) shown;
    struct verdict *current;
    struct merge merge;
    struct predictor predictor;
};

static void suppress(const struct step *step, void *context)
{
    struct hearing *hearing = context;
    hearing->verdicts[step->rule->index].suppressed = true;
}

static void take_severity(const struct step *step, void *context)
{
    struct verdict *verdict = context;
    if (verdict->severity == SEVERITY_COUNT)
        verdict->severity = step->severity;
}

static int by_rank(const void *left, const void *right)
{
    const struct verdict *a = *(struct verdict *const *)left, *b = *(struct verdict *const *)right;
    double a_cost = a->rule->cost == NULL ? INFINITY : fmax(a->cost_ms, 0);
    double b_cost = b->rule->cost == NULL ? INFINITY : fmax(b->cost_ms, 0);
    if (a->severity != b->severity)
        return a->severity > b->severity ? -1 : 1;
    if (a_cost != b_cost)
        return a_cost > b_cost ? -1 : 1;
    return a->rule->index < b->rule->index ? -1 : 1;
}

static void judge(struct hearing *hearing, const struct rules *rules, struct advice *advice)
{
    struct evaluation *evaluation = &hearing->evaluation;
    array_each (rule, &rules->list) {
        struct verdict *verdict = &hearing->verdicts[(*rule)->index];
        verdict->rule = *rule;
        verdict->holds = expr_truth(evaluation, (*rule)->condition.expr);
        if (verdict->holds == ANSWER_YES)
            steps_each(evaluation, (*rule)->suppresses, suppress, hearing);
    }
    for (struct verdict *verdict = hearing->verdicts; verdict < hearing->verdicts + rules->list.count; verdict++) {
        const struct rule *rule = verdict->rule;
        if (rule->ignored || verdict->suppressed)
            verdict->holds = ANSWER_NO;
        if (verdict->holds == ANSWER_UNKNOWN)
            *array_push(&advice->not_evaluated) = word_unevaluated(evaluation, rule);
        if (verdict->holds != ANSWER_YES)
            continue;
        verdict->severity = SEVERITY_COUNT;
        steps_each(evaluation, rule->severity, take_severity, verdict);
        verdict->cost_ms = rule->cost != NULL ? expr_value(evaluation, rule->cost).value : NAN;
        *array_push(&hearing->shown) = verdict;
    }
    if (hearing->shown.count > 1)
        qsort(hearing->shown.items, hearing->shown.count, sizeof hearing->shown.items[0], by_rank);
}

static struct verdict *root_cause(struct verdict *verdict)
{
    while (verdict->cause != NULL)
        verdict = verdict->cause;
    return verdict;
}

static void fold(const struct step *step, void *context)
{
    struct hearing *hearing = context;
    struct verdict *cause = hearing->current, *symptom = &hearing->verdicts[step->rule->index];
    if (symptom->holds == ANSWER_YES && symptom->cause == NULL && symptom->severity <= cause->severity &&
        root_cause(cause) != symptom)
        symptom->cause = cause;
}

static double advised(void *context, const struct flag_info *flag)
{
    const struct hearing *hearing = context;
    return merge_advised(&hearing->merge, hearing->current->rule, flag);
}

static struct estimate predicted(void *context, enum prediction prediction)
{
    struct hearing *hearing = context;
    if (hearing->predictor.replay != NULL)
        merge_predict(&hearing->merge, hearing->predictor.replay, hearing->predictor.values);
    hearing->predictor.replay = NULL;
    return hearing->predictor.values[prediction];
}

static struct finding finding_of(struct hearing *hearing, struct verdict *verdict)
{
    const struct rule *rule = verdict->rule;
    struct finding finding = { rule->id, rule->title, verdict->severity, .cost_ms = verdict->cost_ms };
    hearing->current = verdict;
    hearing->evaluation.round++;
    merge_share(&hearing->merge, rule, &finding);
    word_finding(&hearing->evaluation, rule, &finding);
    return finding;
}

void advise_on_facts(const struct rules *rules, struct facts facts, struct predictor predictor, struct advice *advice)
{
    *advice = (struct advice){ 0 };
    struct hearing hearing = { .evaluation = evaluation_start(&rules->compiler, facts, &advice->arena),
                               .verdicts = arena_alloc(&advice->arena, rules->list.count, sizeof(struct verdict)),
                               .merge = { .rules = rules, .evaluation = &hearing.evaluation },
                               .predictor = predictor };
    hearing.evaluation.advised = advised;
    hearing.evaluation.predicted = predicted;
    hearing.evaluation.context = &hearing;

    judge(&hearing, rules, advice);
    array_each (verdict, &hearing.shown) {
        hearing.current = *verdict;
        steps_each(&hearing.evaluation, (*verdict)->rule->explains, fold, &hearing);
    }
    array_each (verdict, &hearing.shown) {
        if ((*verdict)->cause == NULL)
            merge_add(&hearing.merge, (*verdict)->rule);
    }
    merge_finish(&hearing.merge, advice);
    array_each (verdict, &hearing.shown) {
        if ((*verdict)->cause != NULL)
            continue;
        struct finding finding = finding_of(&hearing, *verdict);
        array_each (symptom, &hearing.shown) {
            if (symptom != verdict && root_cause(*symptom) == *verdict)
                *array_push(&finding.symptoms) = finding_of(&hearing, *symptom);
        }
        *array_push(&advice->findings) = finding;
    }
    merge_free(&hearing.merge);
    array_free(&hearing.shown);
}

void advise(const struct rules *rules, const struct replay *replay, const struct estimate *metrics,
            struct advice *advice)
{
    advise_on_facts(rules, facts_of_run(replay->run, metrics), (struct predictor){ .replay = replay }, advice);
}

const struct finding *advice_finding(const struct advice *advice, const char *id)
{
    array_each (finding, &advice->findings) {
        if (strcmp(finding->id, id) == 0)
            return finding;
        array_each (symptom, &finding->symptoms) {
            if (strcmp(symptom->id, id) == 0)
                return symptom;
        }
    }
    return NULL;
}

const struct unevaluated_rule *advice_unevaluated(const struct advice *advice, const char *id)
{
    array_each (rule, &advice->not_evaluated) {
        if (strcmp(rule->id, id) == 0)
            return rule;
    }
    return NULL;
}

static void finding_free(struct finding *finding)
{
    array_each (symptom, &finding->symptoms)
        finding_free(symptom);
    array_free(&finding->symptoms);
    array_free(&finding->suggestions);
    array_free(&finding->flags);
    array_free(&finding->remove_flags);
    array_free(&finding->evidence);
}

void advice_free(struct advice *advice)
{
    array_each (finding, &advice->findings)
        finding_free(finding);
    array_free(&advice->findings);
    array_free(&advice->not_evaluated);
    array_free(&advice->flags);
    array_free(&advice->remove_flags);
    array_free(&advice->notes);
    arena_free(&advice->arena);
}

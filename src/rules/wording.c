#include "rules/wording.h"

struct evidence_list {
    const struct estimate *metrics;
    struct finding *finding;
};

static void add_evidence(const struct expr *leaf, void *context)
{
    const struct evidence_list *evidence = context;
    if (leaf->op != OP_METRIC || !estimate_is_known(evidence->metrics[leaf->index]))
        return;
    array_each (index, &evidence->finding->evidence) {
        if (*index == leaf->index)
            return;
    }
    *array_push(&evidence->finding->evidence) = leaf->index;
}

/* The sentences whose values are known. What they read goes to the evidence, unless that is NULL. */
static phrase_list sentences_of(struct evaluation *evaluation, const struct step *steps, struct evidence_list *evidence)
{
    phrase_list sentences = { 0 };
    steps_each (step, evaluation, steps) {
        const char *sentence = sentence_write(evaluation, step->sentence);
        if (sentence == NULL)
            continue;
        *array_push(&sentences) = sentence;
        for (const struct sentence_part *part = step->sentence; part != NULL && evidence != NULL; part = part->next) {
            if (part->value != NULL)
                expr_each_leaf(evaluation, part->value, false, add_evidence, evidence);
        }
    }
    return sentences;
}

/* NULL if no sentence could be written. */
static const char *paragraph(struct evaluation *evaluation, const struct step *steps, struct evidence_list *evidence)
{
    phrase_list sentences = sentences_of(evaluation, steps, evidence);
    const char *joined = sentences.count > 0 ? arena_adopt(evaluation->arena, phrase_list_join(&sentences, " ")) : NULL;
    array_free(&sentences);
    return joined;
}

void word_finding(struct evaluation *evaluation, const struct rule *rule, struct finding *finding)
{
    struct evidence_list evidence = { evaluation->facts.metrics, finding };
    finding->message = paragraph(evaluation, rule->steps[KEY_MESSAGE], &evidence);
    if (finding->message == NULL)
        finding->message = rule->title;
    expr_each_leaf(evaluation, rule->condition.expr, false, add_evidence, &evidence);
    finding->why = paragraph(evaluation, rule->steps[KEY_WHY], NULL);
    finding->confirm = paragraph(evaluation, rule->steps[KEY_CONFIRM], NULL);
    if (finding->flags.count > 0 || finding->remove_flags.count > 0)
        finding->effect = paragraph(evaluation, rule->steps[KEY_EFFECT], NULL);
    finding->pause_causes = sentences_of(evaluation, rule->steps[KEY_PAUSE_CAUSES], NULL);
    finding->suggestions = sentences_of(evaluation, rule->steps[KEY_SUGGEST], NULL);
}

struct source_of_leaf word_leaf(const struct expr *leaf)
{
    switch (leaf->op) {
    case OP_METRIC:
    case OP_BASELINE:
        return (struct source_of_leaf){ metric_at(leaf->index)->name, metric_at(leaf->index)->needs };
    case OP_PREDICTED:
        return (struct source_of_leaf){ prediction_name((enum predicted_name)leaf->index), NULL };
    case OP_JDK:
        return (struct source_of_leaf){ "jdk", metric_at(METRIC_cpu_count)->needs };
    case OP_COLLECTOR:
    case OP_COLLECTOR_AMONG:
    case OP_CONCURRENT:
        return (struct source_of_leaf){ "collector", "--flags" };
    default:
        return (struct source_of_leaf){ "flags", "--flags" };
    }
}

struct lack {
    const struct facts *facts;
    struct unevaluated_rule rule;
};

static void note_lack(const struct expr *leaf, void *context)
{
    struct lack *lack = context;
    struct source_of_leaf source = word_leaf(leaf);
    if (lack->facts->flags_complete && source.needs != NULL && strcmp(source.needs, "--flags") == 0)
        source.needs = NULL;
    if (lack->rule.missing != NULL && (lack->rule.needs != NULL || source.needs == NULL))
        return;
    struct jvm_target target = lack->facts->target;
    const struct metric *metric = leaf->op == OP_METRIC ? metric_at(leaf->index) : NULL;
    lack->rule.missing = source.name;
    lack->rule.needs = lack->rule.needs_here = source.needs;
    if (metric != NULL && metric->unified_needs != NULL && target.min_jdk > 8)
        lack->rule.needs_here = metric->unified_needs;
    else if (metric != NULL && metric->legacy_needs != NULL && target.max_jdk != 0 && target.max_jdk <= 8)
        lack->rule.needs_here = metric->legacy_needs;
}

struct unevaluated_rule word_unevaluated(struct evaluation *evaluation, const struct rule *rule)
{
    struct lack lack = { &evaluation->facts, { .id = rule->id, .title = rule->title } };
    expr_each_leaf(evaluation, rule->condition.expr, true, note_lack, &lack);
    if (lack.rule.missing == NULL)
        lack.rule.missing = "a divisor that is not zero";
    return lack.rule;
}

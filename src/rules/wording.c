#include "rules/wording.h"

#include "base/text.h"

struct writer {
    struct evaluation *evaluation;
    struct finding *finding;
    bool is_evidence; /* what the sentences read counts as evidence */
    phrase_list sentences;
};

static void add_evidence(const struct expr *leaf, void *context)
{
    const struct writer *writer = context;
    if (leaf->op != OP_METRIC || !estimate_is_known(writer->evaluation->facts.metrics[leaf->index]))
        return;
    array_each (index, &writer->finding->evidence) {
        if (*index == leaf->index)
            return;
    }
    *array_push(&writer->finding->evidence) = leaf->index;
}

static void add_sentence(const struct step *step, void *context)
{
    struct writer *writer = context;
    const char *sentence = sentence_write(writer->evaluation, step->sentence);
    if (sentence == NULL)
        return;
    *array_push(&writer->sentences) = sentence;
    for (const struct piece *piece = step->sentence; piece != NULL && writer->is_evidence; piece = piece->next) {
        if (piece->value != NULL)
            expr_each_leaf(writer->evaluation, piece->value, false, add_evidence, writer);
    }
}

/* NULL if no sentence could be written. */
static const char *paragraph(struct writer *writer, const struct step *steps)
{
    writer->sentences.count = 0;
    steps_each(writer->evaluation, steps, add_sentence, writer);
    if (writer->sentences.count < 2)
        return writer->sentences.count == 1 ? writer->sentences.items[0] : NULL;
    struct text text = { 0 };
    array_each (sentence, &writer->sentences) {
        text_add(&text, span_of(text.len > 0 ? " " : ""));
        text_add(&text, span_of(*sentence));
    }
    return arena_adopt(writer->evaluation->arena, text_take(&text));
}

void word_finding(struct evaluation *evaluation, const struct rule *rule, struct finding *finding)
{
    struct writer writer = { evaluation, finding, .is_evidence = true };
    finding->message = paragraph(&writer, rule->message);
    if (finding->message == NULL)
        finding->message = rule->title;
    expr_each_leaf(evaluation, rule->condition.expr, false, add_evidence, &writer);
    writer.is_evidence = false;
    finding->why = paragraph(&writer, rule->why);
    finding->confirm = paragraph(&writer, rule->confirm);
    if (finding->flags.count > 0 || finding->remove_flags.count > 0)
        finding->effect = paragraph(&writer, rule->effect);
    writer.sentences.count = 0;
    steps_each(evaluation, rule->suggest, add_sentence, &writer);
    finding->suggestions = writer.sentences;
}

struct source_of_leaf word_leaf(const struct expr *leaf)
{
    switch (leaf->op) {
    case OP_METRIC:
    case OP_BASELINE:
        return (struct source_of_leaf){ metric_at(leaf->index)->name, metric_at(leaf->index)->needs };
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
    if (lack->rule.missing == NULL || (lack->rule.needs == NULL && source.needs != NULL)) {
        lack->rule.missing = source.name;
        lack->rule.needs = source.needs;
    }
}

struct unevaluated_rule word_unevaluated(struct evaluation *evaluation, const struct rule *rule)
{
    struct lack lack = { &evaluation->facts, { .id = rule->id, .title = rule->title } };
    expr_each_leaf(evaluation, rule->condition.expr, true, note_lack, &lack);
    if (lack.rule.missing == NULL)
        lack.rule.missing = "a divisor that is not zero";
    return lack.rule;
}

#include "gate/budget.h"

#include "base/text.h"
#include "rules/wording.h"

struct budget_reading {
    struct evaluation evaluation;
    const struct profile *profile;
    struct check *check;
    struct arena *arena; /* of the check */
    struct text words;
    bool lacks_metric;
};

static void note_value(const struct expr *leaf, void *context)
{
    struct budget_reading *reading = context;
    if (leaf->op != OP_METRIC && leaf->op != OP_BASELINE)
        return;
    char *clause = text_format("%s%s is %s", leaf->op == OP_BASELINE ? "baseline." : "", word_leaf(leaf).name,
                               value_label(expr_value(&reading->evaluation, leaf), leaf->type).text);
    if (strstr(text_string(&reading->words), clause) == NULL)
        text_addf(&reading->words, "%s%s", reading->words.len > 0 ? "; " : "", clause);
    free(clause);
    if (leaf->op == OP_METRIC && reading->check->result == CHECK_FAILED)
        check_blame(reading->check, reading->profile, leaf->index, reading->arena);
}

static void note_doubt(const struct expr *leaf, void *context)
{
    struct budget_reading *reading = context;
    struct source_of_leaf source = word_leaf(leaf);
    struct estimate value = expr_value(&reading->evaluation, leaf);
    const char *side = leaf->op == OP_BASELINE ? "baseline" : "input";
    if (reading->lacks_metric || (reading->words.len > 0 && estimate_is_known(value)))
        return;
    text_clear(&reading->words);
    reading->lacks_metric = !estimate_is_known(value);
    if (source.needs == NULL && leaf->op != OP_BASELINE && isnan(reading->profile->metrics[METRIC_full_gc_count].value))
        source.needs = "the log's lines on collections (-Xlog:gc*)";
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
static void take_figures(struct budget_reading *reading, const struct expr *expr)
{
    if (expr->op < OP_LESS || expr->op > OP_UNEQUAL || expr->args[0]->type.kind == TYPE_TEXT)
        return;
    struct check *check = reading->check;
    bool turned = !expr->args[0]->varies || (expr->args[0]->reads_baseline && expr->args[1]->op == OP_METRIC);
    const struct expr *measured = expr->args[turned], *limit = expr->args[!turned];
    check->type = measured->type;
    check->value = expr_value(&reading->evaluation, measured);
    check->limit = expr_value(&reading->evaluation, limit);
    if (measured->op == OP_METRIC)
        check->metric = metric_at(measured->index)->name;
}

void budget_judge(const struct budget *budget, const struct compiler *compiler, const struct profile *profile,
                  const struct estimate *baseline, check_list *checks, struct arena *arena)
{
    struct facts facts = facts_of_profile(profile);
    facts.baseline = baseline;
    struct check *check = check_add(checks, CHECK_OF_BUDGET, budget->text);
    struct arena scratch = { 0 };
    struct budget_reading reading = { evaluation_start(compiler, facts, &scratch), profile, check, .arena = arena };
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
        check->reason = arena_adopt(arena, text_format("%s.", text_string(&reading.words)));
    text_free(&reading.words);
    arena_free(&scratch);
}

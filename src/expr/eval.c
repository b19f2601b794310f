#include "expr/eval.h"

#include "base/text.h"
#include "timeline/moment.h"
#include "timeline/target.h"

enum { OLDEST_JDK = 7 };

struct facts facts_of_run(const struct run *run, const struct estimate *metrics)
{
    return (struct facts){ metrics, NULL, run_target(run), &run->flags, run->flags_complete };
}

struct evaluation evaluation_start(const struct compiler *compiler, struct facts facts, struct arena *arena)
{
    struct name_slot *slots = arena_alloc(arena, compiler->slot_count, sizeof *slots);
    return (struct evaluation){ .facts = facts, .arena = arena, .slots = slots, .round = 1 };
}

static struct estimate text_value(const char *text)
{
    return (struct estimate){ NAN, NAN, NAN, text };
}

/* True if `surely`, false if `surely_not`. Comparisons with NAN give neither. */
static struct estimate truth_of(bool surely, bool surely_not)
{
    return estimate_exact(surely ? 1 : surely_not ? 0 : NAN);
}

static struct estimate truth_if(bool known, bool truth)
{
    return estimate_exact(known ? (double)truth : NAN);
}

static struct estimate bounded(double number, double low, double high)
{
    return isnan(number) || isnan(low) || isnan(high) ? estimate_unknown() : estimate_of(number, low, high);
}

/* An open bound is no real infinity, so zero times it is zero. */
static double times(double a, double b)
{
    return a == 0 || b == 0 ? 0 : a * b;
}

static double over(double a, double b)
{
    return isinf(b) ? 0 : a / b;
}

static struct estimate corners(struct estimate a, struct estimate b, double (*combine)(double, double))
{
    double w = combine(a.low, b.low), x = combine(a.low, b.high), y = combine(a.high, b.low),
           z = combine(a.high, b.high);
    return bounded(combine(a.value, b.value), fmin(fmin(w, x), fmin(y, z)), fmax(fmax(w, x), fmax(y, z)));
}

static double rounded_up(double a, double step)
{
    return ceil(a / step) * step;
}

static double rounded_down(double a, double step)
{
    return floor(a / step) * step;
}

static double power_of_two(double a)
{
    return a <= 1 ? 1 : exp2(ceil(log2(a)));
}

static struct estimate equality(struct estimate a, struct estimate b)
{
    if (a.text != NULL && b.text != NULL)
        return estimate_exact(strcmp(a.text, b.text) == 0);
    return truth_of(a.low == b.high && a.high == b.low, a.high < b.low || b.high < a.low);
}

static struct estimate combine(enum op op, struct estimate a, struct estimate b)
{
    if (!estimate_is_known(a) || !estimate_is_known(b))
        return estimate_unknown();
    switch (op) {
    case OP_LESS:
        return truth_of(a.high < b.low, a.low >= b.high);
    case OP_AT_MOST:
        return truth_of(a.high <= b.low, a.low > b.high);
    case OP_MORE:
        return combine(OP_LESS, b, a);
    case OP_AT_LEAST:
        return combine(OP_AT_MOST, b, a);
    case OP_EQUAL:
        return equality(a, b);
    case OP_UNEQUAL:
        return estimate_exact(1 - equality(a, b).value);
    case OP_ADD:
        return bounded(a.value + b.value, a.low + b.low, a.high + b.high);
    case OP_SUBTRACT:
        return bounded(a.value - b.value, a.low - b.high, a.high - b.low);
    case OP_MULTIPLY:
        return corners(a, b, times);
    case OP_DIVIDE:
        return b.low > 0 || b.high < 0 ? corners(a, b, over) : estimate_unknown();
    case OP_MIN:
        return corners(a, b, fmin);
    case OP_MAX:
        return corners(a, b, fmax);
    default:
        return b.low > 0 ? corners(a, estimate_exact(b.value), op == OP_ROUND_UP ? rounded_up : rounded_down)
                         : estimate_unknown();
    }
}

static struct estimate apply(enum op op, struct estimate a)
{
    if (op == OP_KNOWN)
        return estimate_exact(estimate_is_known(a));
    if (!estimate_is_known(a))
        return estimate_unknown();
    switch (op) {
    case OP_NOT:
        return truth_of(a.high == 0, a.low == 1);
    case OP_ABS:
        return bounded(fabs(a.value), fmax(0, fmax(a.low, -a.high)), fmax(-a.low, a.high));
    case OP_POWER_OF_TWO:
        return bounded(power_of_two(a.value), power_of_two(a.low), power_of_two(a.high));
    default:
        return estimate_exact(op == OP_LOW ? a.low : op == OP_HIGH ? a.high : a.value);
    }
}

static struct estimate logical(struct evaluation *evaluation, const struct expr *expr)
{
    enum answer deciding = expr->op == OP_OR ? ANSWER_YES : ANSWER_NO;
    enum answer left = expr_truth(evaluation, expr->args[0]);
    enum answer right = left == deciding ? left : expr_truth(evaluation, expr->args[1]);
    enum answer result = right == deciding || left == right ? right : ANSWER_UNKNOWN;
    return truth_of(result == ANSWER_YES, result == ANSWER_NO);
}

static struct estimate counted(struct evaluation *evaluation, const struct expr *expr)
{
    struct estimate count = expr_value(evaluation, expr->args[0]);
    bool one = count.low == 1 && (count.high == 1 || isinf(count.high)), irregular = !one && expr->args[2] != NULL;
    const char *noun = expr_value(evaluation, expr->args[irregular ? 2 : 1]).text;
    if (!estimate_is_known(count) || noun == NULL)
        return estimate_unknown();
    struct label number = value_label(count, expr->args[0]->type);
    return text_value(
        arena_adopt(evaluation->arena, text_format("%s %s%s", number.text, noun, one || irregular ? "" : "s")));
}

static struct estimate moment(struct evaluation *evaluation, double time_s)
{
    if (isnan(time_s))
        return estimate_unknown();
    return text_value(arena_copy(evaluation->arena, span_of(moment_label(evaluation->run, time_s).text)));
}

static struct estimate obsolete_flags(struct evaluation *evaluation)
{
    const struct facts *facts = &evaluation->facts;
    struct text options = { 0 };
    array_each (given, &facts->flags->list) {
        const struct flag_info *flag = flag_table_find(span_of(given->name));
        if (flag != NULL && flag_is_obsolete_on(flag, facts->target))
            text_add_item(&options, " ", given->written);
    }
    if (options.len == 0)
        return text_value(facts->flags_complete ? "" : NULL);
    return text_value(arena_adopt(evaluation->arena, text_take(&options)));
}

static struct estimate of_flag(struct evaluation *evaluation, const struct expr *expr)
{
    const struct facts *facts = &evaluation->facts;
    if (expr->op == OP_ACCEPTS)
        return estimate_exact(flag_works_on(expr->flag, facts->target));
    if (expr->late)
        return evaluation->advised(evaluation->context, expr->flag, expr->op == OP_ADVISED);
    const struct jvm_flag *given = jvm_flags_find(facts->flags, expr->flag->name);
    if (expr->op == OP_HAS_FLAG)
        return truth_of(given != NULL, facts->flags_complete);
    if (given == NULL)
        return estimate_exact(expr->op == OP_FLAG_IN_EFFECT ? jvm_flags_in_effect(facts->flags, expr->flag->name)
                                                            : NAN);
    return expr->op == OP_WRITTEN ? text_value(given->written)
                                  : estimate_exact(expr->flag->type == FLAG_WORD ? 1 : given->value);
}

static struct estimate of_jdk(struct jvm_target target)
{
    if (target.min_jdk == 0 && target.max_jdk == 0)
        return estimate_unknown();
    double low = target.min_jdk != 0 ? target.min_jdk : fmin(OLDEST_JDK, target.max_jdk);
    return bounded(low, low, target.max_jdk != 0 ? (double)target.max_jdk : INFINITY);
}

static struct estimate of_name(struct evaluation *evaluation, const struct expr *expr)
{
    struct name_slot *slot = &evaluation->slots[expr->index];
    if (slot->valid_in == 0 || (expr->late && slot->valid_in != evaluation->round)) {
        slot->value = expr_value(evaluation, expr->args[0]);
        slot->valid_in = evaluation->round;
    }
    return slot->value;
}

/* The first argument that is known, or else the last. */
static const struct expr *first_known(struct evaluation *evaluation, const struct expr *expr, struct estimate *value)
{
    const struct expr *const *arg = expr->args;
    while (!estimate_is_known(*value = expr_value(evaluation, *arg)) && arg[1] != NULL)
        arg++;
    return *arg;
}

static const struct expr *branch_taken(struct evaluation *evaluation, const struct expr *expr)
{
    return expr->args[expr_truth(evaluation, expr->args[0]) == ANSWER_YES ? 1 : 2];
}

struct estimate expr_value(struct evaluation *evaluation, const struct expr *expr)
{
    const struct facts *facts = &evaluation->facts;
    enum collector collector = facts->target.collector;
    struct estimate value;
    switch (expr->op) {
    case OP_CONSTANT:
        return estimate_exact(expr->number);
    case OP_TEXT:
        return text_value(expr->text);
    case OP_METRIC:
        return facts->metrics[expr->index];
    case OP_BASELINE:
        return facts->baseline != NULL ? facts->baseline[expr->index] : estimate_unknown();
    case OP_PREDICTED:
        return evaluation->predicted(evaluation->context, (enum predicted_name)expr->index);
    case OP_JDK:
        return of_jdk(facts->target);
    case OP_COLLECTOR:
        return text_value(collector_info(collector)->id);
    case OP_COLLECTOR_AMONG:
        return truth_if(collector != COLLECTOR_UNKNOWN, (expr->index & COLLECTOR_BIT(collector)) != 0);
    case OP_CONCURRENT:
        return truth_if(collector != COLLECTOR_UNKNOWN, collector_info(collector)->concurrent);
    case OP_NAMED:
        return of_name(evaluation, expr);
    case OP_FIRED:
        return expr_value(evaluation, expr->args[0]);
    case OP_AND:
    case OP_OR:
        return logical(evaluation, expr);
    case OP_FIRST:
        first_known(evaluation, expr, &value);
        return value;
    case OP_IF:
        return expr_value(evaluation, branch_taken(evaluation, expr));
    case OP_COUNT:
        return counted(evaluation, expr);
    case OP_MOMENT:
        return moment(evaluation, expr_value(evaluation, expr->args[0]).value);
    case OP_OBSOLETE_FLAGS:
        return obsolete_flags(evaluation);
    default:
        if (expr->args[0] == NULL)
            return of_flag(evaluation, expr);
        value = expr_value(evaluation, expr->args[0]);
        if (expr->args[1] == NULL)
            return apply(expr->op, value);
        for (const struct expr *const *arg = expr->args + 1; *arg != NULL; arg++)
            value = combine(expr->op, value, expr_value(evaluation, *arg));
        return value;
    }
}

enum answer expr_truth(struct evaluation *evaluation, const struct expr *expr)
{
    struct estimate value = expr_value(evaluation, expr);
    return isnan(value.value) || value.low != value.high ? ANSWER_UNKNOWN : value.value != 0 ? ANSWER_YES : ANSWER_NO;
}

struct leaf_search {
    struct evaluation *evaluation;
    bool only_undecided;
    leaf_visitor *visit;
    void *context;
};

static bool is_decided(struct estimate value)
{
    return value.text != NULL || (!isnan(value.value) && value.low == value.high);
}

static void search_from(const struct leaf_search *search, const struct expr *expr)
{
    struct evaluation *evaluation = search->evaluation;
    if (!expr->varies || (search->only_undecided ? is_decided(expr_value(evaluation, expr)) : expr->op == OP_FIRED))
        return;
    if (expr->op == OP_NAMED) {
        if (evaluation->slots[expr->index].visited_in == evaluation->walk)
            return;
        evaluation->slots[expr->index].visited_in = evaluation->walk;
    }
    struct estimate value = estimate_unknown();
    const struct expr *only = expr->op == OP_IF      ? branch_taken(evaluation, expr)
                              : expr->op == OP_FIRST ? first_known(evaluation, expr, &value)
                                                     : NULL;
    if (only != NULL && (expr->op == OP_IF || estimate_is_known(value))) {
        search_from(search, only);
        return;
    }
    if (expr->args[0] == NULL)
        search->visit(expr, search->context);
    for (const struct expr *const *arg = expr->args; *arg != NULL; arg++)
        search_from(search, *arg);
}

void expr_each_leaf(struct evaluation *evaluation, const struct expr *expr, bool only_undecided, leaf_visitor *visit,
                    void *context)
{
    evaluation->walk++;
    search_from(&(struct leaf_search){ evaluation, only_undecided, visit, context }, expr);
}

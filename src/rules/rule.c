#include "rules/rule.h"

#include "base/number.h"
#include "base/text.h"

const char *const rule_keys[] = { "id",           "title",      "when",  "severity",   "message",  "jdks",
                                  "collectors",   "thresholds", "let",   "cost",       "why",      "confirm",
                                  "suggest",      "effect",     "flags", "suppresses", "explains", "kind",
                                  "pause_causes", "examples",   NULL };

struct rule *rules_find(const struct rules *rules, struct span id, struct error *err)
{
    array_each (rule, &rules->list) {
        if (span_equals((*rule)->condition.name, id))
            return *rule;
    }
    if (err != NULL) {
        struct suggestion suggestion = { .typed = id };
        array_each (rule, &rules->list)
            suggestion_offer(&suggestion, (*rule)->id);
        suggestion_explain(&suggestion, "rule", "", err);
    }
    return NULL;
}

struct definition *definition_find(struct definition *list, struct span name)
{
    while (list != NULL && !span_equals(list->name, name))
        list = list->next;
    return list;
}

void definition_refer(struct definition *user, const struct definition *used, struct arena *arena)
{
    struct reference *reference = arena_alloc(arena, 1, sizeof *reference);
    *reference = (struct reference){ used, user->references };
    user->references = reference;
}

bool jdks_read(struct item item, int *first, int *last, struct error *err)
{
    struct span text = item_text(item);
    int64_t from = 0, to = 0;
    if (item.node != NULL) {
        bool ok = number_take_whole(&text, &from);
        to = from;
        if (span_take(&text, "+"))
            to = 0;
        else if (span_take(&text, "-"))
            ok = ok && number_take_whole(&text, &to) && to >= from;
        if (!ok || text.len > 0 || from < 1 || from > 999 || to > 999)
            return item_error(item, err, "write JDKs as 17, 8-17 or 21+");
    }
    *first = (int)from;
    *last = (int)to;
    return true;
}

bool collectors_read(struct item item, unsigned *collectors, struct error *err)
{
    const char *ids[COLLECTOR_COUNT] = { 0 };
    for (enum collector collector = COLLECTOR_SERIAL; collector < COLLECTOR_COUNT; collector++)
        ids[collector - COLLECTOR_SERIAL] = collector_info(collector)->id;
    *collectors = 0;
    item_each_listed (name, item) {
        size_t index;
        if (!item_choose(name, "collector", ids, &index, err))
            return false;
        *collectors |= COLLECTOR_BIT(COLLECTOR_SERIAL + index);
    }
    return true;
}

bool severity_read(struct item item, enum severity *severity, struct error *err)
{
    const char *ids[SEVERITY_COUNT + 1] = { 0 };
    for (enum severity each = SEVERITY_INFO; each < SEVERITY_COUNT; each++)
        ids[each] = severity_id(each);
    size_t index;
    if (!item_choose(item, "severity", ids, &index, err))
        return false;
    *severity = (enum severity)index;
    return true;
}

const struct step *step_after(const struct step *step)
{
    while (step->next == NULL && step->choice != NULL)
        step = step->choice;
    return step->next;
}

const struct step *step_taken(struct evaluation *evaluation, const struct step *step)
{
    while (step != NULL && step->kind == STEP_CHOICE) {
        bool holds = step->condition == NULL || expr_truth(evaluation, step->condition) == ANSWER_YES;
        const struct step *branch = holds ? step->then : step->otherwise;
        step = branch != NULL ? branch : step_after(step);
    }
    return step;
}

const char *sentence_write(struct evaluation *evaluation, const struct sentence_part *sentence)
{
    /* Text without values ends where the document's string does. */
    if (sentence != NULL && sentence->value == NULL && sentence->next == NULL && *span_end(sentence->text) == '\0')
        return sentence->text.ptr;
    struct text text = { 0 };
    for (const struct sentence_part *part = sentence; part != NULL; part = part->next) {
        text_add(&text, part->text);
        if (part->value == NULL)
            continue;
        struct estimate value = expr_value(evaluation, part->value);
        if (!estimate_is_known(value)) {
            text_free(&text);
            return NULL;
        }
        text_addf(&text, "%s", value.text != NULL ? value.text : value_label(value, part->value->type).text);
    }
    return sentence != NULL ? arena_adopt(evaluation->arena, text_take(&text)) : NULL;
}

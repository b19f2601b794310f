#include "rules/finding.h"

#include "base/text.h"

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

char *phrase_list_join(const phrase_list *list, const char *separator)
{
    struct text text = { 0 };
    array_each (phrase, list)
        text_add_item(&text, separator, *phrase);
    return text_take(&text);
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

static bool explains_pauses(const struct finding *finding, const char *pause_cause)
{
    bool explains = false;
    array_each (cause, &finding->pause_causes)
        explains |= strcmp(*cause, pause_cause) == 0;
    array_each (symptom, &finding->symptoms)
        explains |= explains_pauses(symptom, pause_cause);
    return explains;
}

const struct finding *advice_finding_for(const struct advice *advice, const char *pause_cause)
{
    array_each (finding, &advice->findings) {
        if (explains_pauses(finding, pause_cause))
            return finding;
    }
    return NULL;
}

const struct finding *advice_doubt(const struct advice *advice)
{
    array_each (finding, &advice->findings) {
        if (finding->kind == FINDING_DOUBT)
            return finding;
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
    array_free(&finding->pause_causes);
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

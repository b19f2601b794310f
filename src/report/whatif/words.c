#include "report/whatif/whatif.h"

#include "report/words/model.h"
#include "report/words/prediction.h"

static const char *why_not(const struct whatif *whatif, enum figure figure)
{
    const struct prediction *prediction = &whatif->prediction;
    const char *of_metaspace = metaspace_word_declined(whatif->simulator->replay, &whatif->metaspace);
    if (!isnan(prediction->figures[figure].value))
        return NULL;
    if (whatif->objection.is_sure)
        return heap_obstacle_clause(HEAP_OBSTACLE_DIES);
    if (whatif_models_nothing(whatif))
        return "none of the flags is modelled";
    if (figure >= FIRST_HEAP_FIGURE && prediction->obstacle != HEAP_OBSTACLE_NONE)
        return heap_obstacle_clause(prediction->obstacle);
    if (of_metaspace != NULL && (figure < FIRST_HEAP_FIGURE || whatif->changes_metaspace))
        return of_metaspace;
    return "the input does not show it";
}

static char *word_objection(const struct objection *objection)
{
    const char *verdict = objection->is_sure ? "The JVM would not start" : "The JVM may not start";
    const char *flag = objection->flag->written;
    const struct flag_info *info = objection->info;
    if (objection->kind == OBJECTION_LOCKED)
        return text_format("%s: %s needs -XX:+%s before it.", verdict, flag, flag_that_unlocks(info->unlock)->name);
    if (objection->kind == OBJECTION_TOO_NEW)
        return text_format("%s: %s came with JDK %d.", verdict, flag, info->first_jdk);
    if (objection->kind == OBJECTION_OBSOLETE)
        return text_format("%s: after JDK %d, %s is ignored or refused.", verdict, info->last_jdk, flag);
    return text_format("%s: %s chooses a second collector.", verdict, flag);
}

/* What the JVM would make of the flags. */
static void add_heap_notes(const struct whatif *whatif, string_list *notes)
{
    const struct heap_settings *was = &whatif->simulator->heap.settings, *is = &whatif->settings.heap;
    const struct jvm_flags *set = &whatif->changes->set;
    double initial = heap_settings_initial_bytes(is), max = heap_settings_max_bytes(is);
    if (jvm_flags_find(set, "MaxRAMPercentage") != NULL && !isnan(is->given[HEAP_MAX_SIZE]))
        *array_push(notes) = alloc_string("-Xmx overrules MaxRAMPercentage. Take it away with --without Xmx.");
    if (jvm_flags_find(set, "InitialHeapSize") == NULL && is->given[HEAP_INITIAL_SIZE] > max && is->initial_is_seen)
        *array_push(notes) =
            text_format("The heap started at %s. If -Xms set that, lower it too, or the JVM will not start.",
                        units_bytes(is->given[HEAP_INITIAL_SIZE]).text);
    else if (jvm_flags_find(set, "InitialHeapSize") == NULL && initial < max &&
             heap_settings_initial_bytes(was) == heap_settings_max_bytes(was))
        *array_push(notes) =
            text_format("The heap would start at %s and grow, unless -Xms is raised too.", units_bytes(initial).text);
    if (heap_object_growth(&whatif->simulator->heap, is).value > 1)
        *array_push(notes) =
            alloc_string("References would no longer be compressed, which makes objects up to 70% larger.");
    if (!isnan(whatif->needed_heap_bytes))
        *array_push(notes) = text_format(
            "%s would need a heap of about %s for this load. That rests on a guess at the length of its cycles.",
            collector_info(is->kind.collector)->title, units_bytes(whatif->needed_heap_bytes).text);
    heap_word_assumptions(whatif->simulator, notes);
}

struct whatif_words whatif_words_of(const struct whatif *whatif)
{
    const struct replay *replay = whatif->simulator->replay;
    const struct heap_fate *fate = &whatif->prediction.fate;
    struct whatif_words words = { 0 };
    for (enum figure figure = 0; figure < PREDICTED_FIGURE_COUNT; figure++)
        words.why_not[figure] = why_not(whatif, figure);
    if (whatif->objection.kind != OBJECTION_NONE && fate->grounds != HEAP_REFUSED)
        *array_push(&words.reasons) = word_objection(&whatif->objection);
    if (whatif_models_nothing(whatif) || (whatif->objection.is_sure && fate->grounds != HEAP_REFUSED))
        return words;
    if (whatif->changes_metaspace || whatif->metaspace.outcome != OUTCOME_SURVIVES)
        *array_push(&words.reasons) = metaspace_word_outcome(replay, &whatif->metaspace);
    if (whatif->changes_heap || !heap_survives(fate->grounds))
        *array_push(&words.reasons) = heap_word_fate(fate, &whatif->settings.heap);
    if (whatif->may_decide)
        *array_push(&words.reasons) = alloc_string("A flag that is not modelled could decide it.");
    if (whatif->changes_metaspace)
        metaspace_word_whatif_notes(replay, &whatif->metaspace, &words.notes);
    if (whatif->changes_heap && fate->grounds != HEAP_REFUSED)
        add_heap_notes(whatif, &words.notes);
    return words;
}

void whatif_words_free(struct whatif_words *words)
{
    string_list_free(&words->reasons);
    string_list_free(&words->notes);
}

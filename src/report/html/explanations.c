#include "report/html/explanations.h"

#include "analysis/thinning.h"
#include "base/unknown.h"
#include "report/explain/entry.h"

/* This part goes to the first ones, as start-up is where the threshold climbs. */
enum { FIRST_DIVISOR = 4 };

struct candidate {
    size_t place;
    struct entry_reader reader; /* which stands before it */
    double ms;
};

typedef ARRAY(struct candidate) candidate_list;

static candidate_list candidates_of(const struct replay *replay, const index_list *events)
{
    candidate_list candidates = { 0 };
    struct entry_reader reader = entry_reader_at(replay, 0, 0);
    for (size_t place = 0; place < events->count; place++) {
        const struct event *event = &replay->run->events.items[events->items[place]];
        reader.event = events->items[place];
        reader.end_event = reader.event + 1;
        reader.with_holds = event->kind == EVENT_FULL || event->kind == EVENT_DEGENERATED;
        struct entry_reader before = reader;
        struct entry entry;
        if (entry_read(&reader, &entry))
            *array_push(&candidates) = (struct candidate){
                place, before, either(entry.row != NULL ? entry.row->duration_ms : NAN, event_duration_ms(event))
            };
    }
    return candidates;
}

static double cutoff_ms_of(const candidate_list *candidates, size_t most)
{
    double *ms = alloc_zeroed(candidates->count + 1, sizeof *ms);
    for (size_t i = 0; i < candidates->count; i++)
        ms[i] = candidates->items[i].ms;
    double cutoff_ms =
        thinning_cutoff(ms, candidates->count, candidates->count <= most ? most : most - most / FIRST_DIVISOR);
    free(ms);
    return cutoff_ms;
}

static struct explanation explain(const struct replay *replay, const struct candidate *candidate)
{
    struct entry_reader reader = candidate->reader;
    size_t index = reader.event;
    struct text words = { 0 };
    for (struct entry entry; entry_read(&reader, &entry);) {
        text_add(&words, span_of(words.len > 0 ? " " : ""));
        entry_word(replay, &entry, &words);
    }
    event_word_flow(replay->run, index, &words);
    return (struct explanation){ candidate->place, &replay->run->events.items[index], text_take(&words) };
}

explanation_list explanations_of(const struct replay *replay, const index_list *events, size_t most)
{
    explanation_list explanations = { 0 };
    candidate_list candidates = candidates_of(replay, events);
    double cutoff_ms = cutoff_ms_of(&candidates, most);
    for (size_t i = 0; i < candidates.count; i++) {
        if (i < most / FIRST_DIVISOR || candidates.items[i].ms > cutoff_ms)
            *array_push(&explanations) = explain(replay, &candidates.items[i]);
    }
    array_free(&candidates);
    return explanations;
}

void explanations_free(explanation_list *explanations)
{
    array_each (explanation, explanations)
        free(explanation->words);
    array_free(explanations);
}

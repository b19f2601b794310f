/* Orders the lines of one millisecond by what they say: a JVM writes the lines of a pause in a fixed order, and does
 * not start a pause while another is under way. */
#include "parse/block.h"
#include "parse/order/order.h"

/* Keys that put lines without an id before or after all that have one. */
#define KEY_START_UP INT64_C(-1)
#define KEY_AFTER_COLLECTIONS (INT64_C(1) << 33)

static bool is_of_pause(const struct line_place *place)
{
    return place->step >= STEP_BEFORE_PAUSE && place->step <= STEP_AFTER_PAUSE;
}

int order_compare_texts(const struct held_line *first, const struct held_line *second)
{
    const struct block_entry *a = first->entry, *b = second->entry;
    return a->text_len != b->text_len ? (a->text_len < b->text_len ? -1 : 1) : memcmp(a->text, b->text, a->text_len);
}

/* The text comes last, so that a line which an export repeated lies beside its twin. */
static int compare_steps(const void *left, const void *right)
{
    const struct held_line *a = left, *b = right;
    const struct line_place *x = &a->place, *y = &b->place;
    if (a->key != b->key)
        return a->key < b->key ? -1 : 1;
    if (is_of_pause(x) && is_of_pause(y) && x->stage != y->stage)
        return x->stage - y->stage;
    return x->step != y->step ? x->step - y->step : x->rank != y->rank ? x->rank - y->rank : order_compare_texts(a, b);
}

static int64_t id_key(const struct line_place *place, struct amount highest_id)
{
    if (amount_known(place->id))
        return place->id.plus_one;
    return place->step == STEP_START_UP            ? KEY_START_UP
           : place->step == STEP_BEFORE_COLLECTION ? (int64_t)highest_id.plus_one + 1
                                                   : KEY_AFTER_COLLECTIONS;
}

/* Sizes and CPU times do not name their pause. Sizes go with the first one of their id that ends here, or else starts,
 * and each pause that ends gets one line of CPU times.
 */
static void order_collection(struct held_line *lines, size_t count)
{
    uint8_t ending = 0, starting = 0;
    bool ends_update = false, sizes_are_last = false;
    for (const struct held_line *line = lines; line < lines + count; line++) {
        uint8_t *stage = line->place.step == STEP_PAUSE_END ? &ending : &starting;
        *stage = *stage == 0 ? line->place.stage : *stage;
        ends_update |= line->place.stage == STAGE_FINAL_UPDATE;
        sizes_are_last |= (line->place.flags & PLACE_PRECEDES_SIZES) != 0;
    }
    const struct held_line *untimed = lines;
    for (struct held_line *line = lines; line < lines + count; line++) {
        /* These of Shenandoah's pauses follow a cleanup, which otherwise comes after all pauses. */
        line->key += line->place.stage == STAGE_FINAL_ROOTS || (line->place.stage == STAGE_INIT_UPDATE && !ends_update);
        line->key += sizes_are_last && line->place.step == STEP_IN_PAUSE && line->place.series == SERIES_PAUSE ? 2 : 0;
        if (line->place.stage != 0 || !is_of_pause(&line->place))
            continue;
        line->place.stage = ending != 0 || line->place.step == STEP_AFTER_PAUSE ? ending : starting;
        while (line->place.step == STEP_AFTER_PAUSE && untimed < lines + count && untimed->place.step != STEP_PAUSE_END)
            untimed++;
        if (line->place.step == STEP_AFTER_PAUSE && untimed < lines + count)
            line->place.stage = untimed++->place.stage;
    }
    qsort(lines, count, sizeof *lines, compare_steps);
}

/* A pause that lasted a millisecond or more was under way when this one began, so it comes first; of two, the shorter
 * is inside the longer. Then come one that only ends here, those that start and end here, and one that only starts. */
static int64_t collection_key(const struct held_line *lines, size_t count, struct amount highest_id)
{
    enum { KEY_ENDING = 2 * (UINT16_MAX + 1), KEY_WHOLE, KEY_UNFINISHED };
    if (lines[0].key == KEY_START_UP || lines[0].key == KEY_AFTER_COLLECTIONS)
        return lines[0].key;
    int64_t key = lines->place.id.plus_one > highest_id.plus_one ? KEY_WHOLE : KEY_ENDING; /* its start may be cut */
    for (const struct held_line *line = lines; line < lines + count; line++) {
        if (line->place.duration_ms > 0)
            return 2 * line->place.duration_ms + ((line->place.flags & PLACE_NESTS) == 0);
        if (line->place.step == STEP_PAUSE_START || (line->place.step == STEP_PAUSE_END && key == KEY_UNFINISHED))
            key = line->place.step == STEP_PAUSE_START ? KEY_UNFINISHED : KEY_WHOLE;
        else if (line->place.step == STEP_CYCLE_START && key == KEY_ENDING)
            key = KEY_WHOLE;
    }
    return key;
}

void order_tied_lines(struct held_line *lines, size_t count, struct amount highest_id)
{
    for (struct held_line *line = lines; line < lines + count; line++)
        line->key = id_key(&line->place, highest_id);
    qsort(lines, count, sizeof *lines, compare_steps);
    for (size_t at = 0, same; at < count; at += same) {
        same = order_end_of_tie(lines, count, at) - at;
        order_collection(lines + at, same);
        int64_t key = collection_key(lines + at, same, highest_id);
        for (size_t i = 0; i < same; i++)
            lines[at + i].key = key;
    }
    if (lines[0].place.ns != PLACE_NO_TIME)
        order_sort_by_key(lines, count);
}

/* Where a unified line belongs among the others. */
#include "parse/unified/unified.h"

/* The pauses of one id in their order: a concurrent cycle's, and then one that takes over from it. */
static uint8_t stage_of(const struct unified_line *line)
{
    static const char *const titles[] = {
        "Init Mark",   "Initial Mark", "Mark Start",     "Mark End",
        "Remark",      "Final Mark",   "Relocate Start", [STAGE_CLEANUP - 1] = "Cleanup",
        "Init Update", "Final Update", "Final Roots",    "Degenerated"
    };
    struct span title = span_after(line->text, line->timed_prefix_len);
    size_t stage = span_take_through(&title, "Pause ") && title.len > 0 && title.ptr[0] != 'Y' ? 0 : COUNT_OF(titles);
    while (stage < COUNT_OF(titles) && !span_starts_with(title, titles[stage]))
        stage++;
    return (uint8_t)(1 + stage + (line->flags & EVENT_OF_OLD && line->collector == COLLECTOR_ZGC ? 16 : 0));
}

static enum place_step step_of_event(const struct unified_line *line)
{
    if (line->kind <= EVENT_PHASE)
        return STEP_PAUSE_END;
    if (!amount_known(line->gc_id))
        return STEP_AFTER_COLLECTION;
    return line->kind == EVENT_CYCLE_START ? STEP_CYCLE_START
           : line->kind == EVENT_CYCLE     ? STEP_CYCLE_END
                                           : STEP_IN_CYCLE;
}

static enum place_step step_of(const struct unified_line *line)
{
    bool has_id = amount_known(line->gc_id);
    switch ((enum line_type)line->type) {
    case TYPE_TRIGGER:
        return STEP_BEFORE_COLLECTION;
    case TYPE_FLAGS:
        return has_id ? STEP_IN_PAUSE : STEP_BEFORE_COLLECTION;
    case TYPE_PAUSE_START:
        return STEP_PAUSE_START;
    case TYPE_UNREADABLE_PAUSE:
        return STEP_PAUSE_END;
    case TYPE_EVENT:
        return step_of_event(line);
    case TYPE_CPU:
        return STEP_AFTER_PAUSE;
    case TYPE_LIVE:
    case TYPE_RECLAIMED:
    case TYPE_CAPACITY:
    case TYPE_REPORT_FACT:
    case TYPE_METASPACE:
        if (has_id && (line->type != TYPE_METASPACE || line->collector == COLLECTOR_ZGC))
            return STEP_IN_CYCLE;
        break;
    case TYPE_EXIT_TITLE:
    case TYPE_EXIT:
    case TYPE_EXIT_HEAP:
        return STEP_EXIT;
    default:
        break;
    }
    return unified_is_start_up(line) || line->type == TYPE_HINT ? STEP_START_UP
           : has_id                                             ? STEP_IN_PAUSE
                                                                : STEP_AFTER_COLLECTION;
}

/* The rows of ZGC's tables, and then the line that ends its cycle. */
static unsigned rank_in_cycle(const struct unified_line *line)
{
    static const uint8_t types[] = { TYPE_METASPACE, TYPE_REPORT_FACT, TYPE_CAPACITY,
                                     TYPE_LIVE,      TYPE_RECLAIMED,   TYPE_EVENT };
    const uint8_t *found = memchr(types, line->type, sizeof types);
    return found != NULL ? (unsigned)(found - types) : 0;
}

static void set_rank(const struct unified_line *line, struct line_place *place)
{
    bool is_inside = line->type == TYPE_GENERATION || line->type == TYPE_REGIONS || line->type == TYPE_METASPACE ||
                     line->type == TYPE_PHASE;
    if (place->step == STEP_IN_PAUSE ? is_inside : place->step >= STEP_PAUSE_START && place->step <= STEP_AFTER_PAUSE) {
        place->series = SERIES_PAUSE;
        place->rank = place->step;
    } else if ((place->step == STEP_IN_CYCLE && line->type != TYPE_EVENT) ||
               (place->step == STEP_CYCLE_END && line->collector == COLLECTOR_ZGC)) {
        place->series = SERIES_CYCLE;
        place->rank = (uint8_t)rank_in_cycle(line);
    } else if (place->step == STEP_CYCLE_START && line->collector == COLLECTOR_ZGC) {
        place->series = SERIES_CYCLE;
        place->rank = (uint8_t)(rank_in_cycle(line) - 1);
    } else if (line->type == TYPE_TRIGGER) { /* of two, the one that names a cause counts */
        place->rank = line->cause != CAUSE_CONCURRENT_GC;
    } else if (place->step == STEP_EXIT) {
        place->series = SERIES_SUMMARY;
        place->rank = line->area;
    }
}

static struct stamp stamp_of(struct scanner *scanner, const struct unified_line *line)
{
    struct stamp stamp = { 0 };
    if (line->type >= TYPE_EVENT)
        return line->stamp;
    if (line->timed_prefix_len == 0)
        return stamp;
    if (scanner->layout.message != line->timed_prefix_len || !layout_fits(&scanner->layout, line->text))
        layout_read(&scanner->layout, line->text, line->timed_prefix_len);
    layout_stamp(&scanner->layout, line->text, &scanner->date, &stamp);
    return stamp;
}

void unified_locate(struct scanner *scanner, const void *record, struct line_place *place)
{
    const struct unified_line *line = record;
    place_set_time(place, stamp_of(scanner, line));
    place->id = line->gc_id;
    place->step = (uint8_t)step_of(line);
    set_rank(line, place);
    if (place->step == STEP_PAUSE_START || (place->step == STEP_PAUSE_END && line->type == TYPE_EVENT))
        place->stage = stage_of(line);
    place->flags = line->type == TYPE_COLLECTOR ? PLACE_LAUNCHES : 0;
    if (place->series == SERIES_CYCLE) /* a minor cycle runs beside a major one */
        place->stage = line->flags & EVENT_MINOR ? 2 : 1;
    if (line->type != TYPE_EVENT)
        return;
    if (line->kind <= EVENT_FULL || (line->kind == EVENT_CYCLE_START && line->collector == COLLECTOR_ZGC) ||
        line->name == PAUSE_INIT_MARK)
        place->flags = PLACE_ID_RISES | (line->kind == EVENT_FULL ? PLACE_NESTS : 0);
    if (line->collector == COLLECTOR_SHENANDOAH)
        place->flags |= PLACE_PRECEDES_SIZES;
    if (line->kind <= EVENT_PHASE)
        place->duration_ms = (uint16_t)(line->duration_ns < 60 * NS_PER_S ? line->duration_ns / NS_PER_MS : 60000);
}

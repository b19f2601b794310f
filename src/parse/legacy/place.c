/* Where a line of a JDK 8 or older log belongs among the others. Only the first line of a record has a time. */
#include "parse/legacy/token.h"

static void set_series(struct line_place *place, enum place_step step, enum place_series series, unsigned rank)
{
    place->step = (uint8_t)step;
    place->series = (uint8_t)series;
    place->rank = (uint8_t)rank;
}

static unsigned rank_in_summary(enum part part)
{
    return part == PART_HEAP          ? PART_YOUNG
           : part <= PART_OLD         ? part
           : part == PART_CLASS_SPACE ? PART_OLD + 2
                                      : PART_OLD + 1;
}

static void continue_record(const struct token *token, struct line_place *place)
{
    enum { OPENING = 1, TENURING, AGES, CLOSING, PHASES, SIZES, TIMES };
    unsigned rank = token->kind == TOKEN_TENURING                           ? TENURING
                    : token->kind == TOKEN_AGE                              ? AGES
                    : token->kind == TOKEN_PHASE                            ? PHASES
                    : token->kind == TOKEN_TIMES                            ? TIMES
                    : token->part == PART_EDEN && token->kind == TOKEN_OPEN ? SIZES
                                                                            : CLOSING;
    /* An inner bracket can open at any point of a record. */
    bool is_ranked = token->kind != TOKEN_OPEN || rank == SIZES;
    set_series(place, STEP_IN_PAUSE, is_ranked ? SERIES_PAUSE : SERIES_NONE,
               token->kind == TOKEN_PAUSE ? OPENING : rank);
    place->flags |= token->kind == TOKEN_PAUSE ? 0 : PLACE_CONTINUES;
}

void legacy_locate(struct scanner *scanner, const void *record, struct line_place *place)
{
    const struct token_line *line = record;
    const struct token *token = line->tokens, *last = token + line->count - 1;
    (void)scanner;
    if (token->kind == TOKEN_STAMP) {
        if (token->part != STAMP_AFTER_TEXT) /* whose digits it may have taken in */
            place_set_time(place, token->stamp);
        token += token < last;
    }
    switch ((enum token_kind)token->kind) {
    case TOKEN_VERSION:
    case TOKEN_MEMORY:
    case TOKEN_FLAGS:
        set_series(place, STEP_START_UP, SERIES_HEADER, token->kind);
        place->flags = token->kind == TOKEN_VERSION ? PLACE_LAUNCHES : 0;
        break;
    case TOKEN_SUMMARY:
        set_series(place, STEP_EXIT, token->part == SUMMARY_ALONE ? SERIES_SUMMARY : SERIES_NONE, PART_YOUNG - 1);
        place->flags = token->part != SUMMARY_ALONE ? PLACE_CONTINUES : 0;
        break;
    case TOKEN_SPACE:
    case TOKEN_REGION:
        set_series(place, STEP_EXIT, SERIES_SUMMARY,
                   token->kind == TOKEN_REGION ? PART_SURVIVOR : rank_in_summary(token->part));
        break;
    case TOKEN_CONCURRENT:
    case TOKEN_STAMP:
        place->flags = PLACE_CUTS_IN;
        if (token < last) /* the rest is part of a pause's record, and must stay with it */
            *place = (struct line_place){ .ns = PLACE_NO_TIME, .flags = PLACE_CUTS_IN };
        break;
    case TOKEN_TRIGGER:
    case TOKEN_UPGRADE:
        place->flags = PLACE_CONTINUES;
        break;
    default:
        if (token->kind < TOKEN_STOPPED)
            continue_record(token, place);
        else
            place->step = STEP_AFTER_COLLECTION;
    }
}

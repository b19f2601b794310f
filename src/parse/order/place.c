#include "parse/order/place.h"

void place_set_time(struct line_place *place, struct stamp stamp)
{
    bool dated = stamp.date.epoch_ms > 0 && stamp.date.epoch_ms < LATEST_TIME_NS / NS_PER_MS;
    place->is_wall_time = stamp.clock == RUN_CLOCK_NONE && dated;
    place->ns = stamp.clock != RUN_CLOCK_NONE ? stamp.ns : dated ? stamp.date.epoch_ms * NS_PER_MS : PLACE_NO_TIME;
    if (stamp.clock != RUN_CLOCK_UPTIME || !dated)
        return;
    int64_t launch_ms = stamp.date.epoch_ms - stamp.ns / NS_PER_MS;
    place->launch_s = (uint32_t)(launch_ms / 1000);
    /* The two clocks tick at different moments, so of two lines with one uptime, that with the later date is the later.
     */
    place->ns += llabs(launch_ms) % NS_PER_MS;
}

static void add_vote(struct order_tally *tally, int64_t change)
{
    tally->rises += change > 0;
    tally->falls += change < 0;
}

/* Ranks start again with each pause, table and summary, which is a long way down, so only a short way counts. Nothing
 * of a cycle follows its end. */
static void vote_on_ranks(struct order_votes *votes, const struct line_place *earlier, const struct line_place *later)
{
    if (later->series != SERIES_NONE && later->series == earlier->series &&
        later->id.plus_one == earlier->id.plus_one &&
        (later->stage == earlier->stage || later->stage == 0 || earlier->stage == 0) &&
        (abs(later->rank - earlier->rank) <= (later->series == SERIES_SUMMARY ? 4 : 2) ||
         earlier->step == STEP_CYCLE_END))
        add_vote(&votes->ties, later->rank - earlier->rank);
}

/* Whether the line that ends a pause should have come before the other line. */
static bool pause_is_late(const struct line_place *earlier, const struct line_place *pause, int64_t id_change)
{
    if (earlier->step == STEP_PAUSE_START) /* no pause ends while a later one is under way */
        return id_change < 0;
    if (earlier->step == STEP_CYCLE_START) /* G1's cycle is opened by the young pause with the id before */
        return id_change == -1 && (pause->flags & PLACE_ID_RISES) != 0;
    return earlier->step == STEP_CYCLE_END && id_change == 0 && pause->stage <= STAGE_FINAL_UPDATE &&
           pause->stage != STAGE_INIT_UPDATE;
}

/* A plain log has few lines with ranks. But the pauses of one id come in the order of their stages,
 * what sets a collection off is logged before it, and a cycle's pauses lie
 * between its start and its end. */
static void vote_on_collections(struct order_votes *votes, const struct line_place *earlier,
                                const struct line_place *later)
{
    int64_t id_change = (int64_t)later->id.plus_one - earlier->id.plus_one;
    bool is_unreadable = earlier->step == STEP_PAUSE_END && earlier->stage == 0;
    if (is_unreadable)
        return;
    /* One thread writes both lines of these pairs, so even one that is the wrong way round is no accident. */
    votes->has_late_line |=
        earlier->step == STEP_PAUSE_END && id_change == 0 && amount_known(later->id) &&
        (later->step == STEP_CYCLE_START ||
         (earlier->stage == STAGE_CLEANUP && later->step == STEP_PAUSE_END && later->stage < STAGE_CLEANUP));
    if (earlier->step == STEP_PAUSE_END && later->step == STEP_PAUSE_END && id_change == 0 &&
        (abs(later->stage - earlier->stage) <= 2 || earlier->stage == STAGE_CLEANUP || later->stage == STAGE_CLEANUP))
        add_vote(&votes->ties, later->stage - earlier->stage);
    else if (earlier->step == STEP_PAUSE_END && later->step == STEP_BEFORE_COLLECTION)
        votes->ties.falls += earlier->stage == STAGE_INIT_MARK;
    else if (earlier->step == STEP_PAUSE_END && later->step == STEP_CYCLE_START)
        votes->ties.falls += id_change == 0;
    else if (later->step == STEP_PAUSE_END && amount_known(earlier->id))
        votes->ties.falls += pause_is_late(earlier, later, id_change);
}

/* A cycle starts after the last of its sort has ended, whatever pauses lie between the two lines. */
static void vote_on_cycles(struct order_votes *votes, const struct line_place *place)
{
    const struct line_place *earlier = &votes->of_cycle;
    bool is_tie = place->ns == PLACE_NO_TIME ? votes->previous.series == SERIES_CYCLE : place->ns == earlier->ns;
    if (amount_known(earlier->id) && is_tie && place->stage != 0 && place->stage == earlier->stage)
        add_vote(&votes->ties, (int64_t)place->id.plus_one - earlier->id.plus_one);
    votes->of_cycle = *place;
}

/* A pause's sizes come before its end, whatever lines of other collections lie between the two. */
static void vote_on_sizes(struct order_votes *votes, const struct line_place *place)
{
    bool is_same = place->id.plus_one == votes->ended_id.plus_one;
    if (place->step == STEP_PAUSE_END && (place->flags & PLACE_PRECEDES_SIZES) == 0)
        votes->ended_id = place->id;
    else if (place->step == STEP_PAUSE_START && is_same)
        votes->ended_id = (struct amount){ 0 };
    else if (place->step == STEP_IN_PAUSE && place->series == SERIES_PAUSE && is_same)
        votes->ties.falls += votes->previous.step != STEP_PAUSE_END; /* else their ranks have told */
}

static void vote_on_ids(struct order_votes *votes, const struct line_place *place)
{
    int64_t change = (int64_t)place->id.plus_one - votes->rising.id.plus_one;
    bool is_nested = change == -1 && (votes->rising.flags & PLACE_NESTS) != 0;
    bool is_tie = place->ns == votes->rising.ns || (place->flags & PLACE_TIME_IS_FIRST_CELL) != 0;
    if (amount_known(votes->rising.id) && is_tie && !is_nested)
        add_vote(&votes->ties, change);
    votes->rising = *place;
}

static void vote_on_times(struct order_votes *votes, const struct line_place *place)
{
    const struct line_place *earlier = &votes->timed;
    int64_t change = votes->has_timed && place->is_wall_time == earlier->is_wall_time ? place->ns - earlier->ns : 0;
    if (place->flags & PLACE_TIME_IS_FIRST_CELL)
        add_vote(&votes->cells, change != 0 ? change : votes->has_timed);
    else
        add_vote(&votes->times, change);
    votes->has_late_line |= change < -PLACE_LATE_NS && (place->flags & PLACE_TIME_IS_FIRST_CELL) == 0;
    votes->timed = *place;
    votes->has_timed = true;
}

void order_vote(struct order_votes *votes, const struct line_place *place)
{
    if (place->flags & PLACE_CUTS_IN)
        return;
    /* A JVM that restarts is rightly back at the beginning. */
    if (place->step == STEP_START_UP && votes->previous.step != STEP_START_UP)
        order_votes_break(votes);
    bool timed = place->ns != PLACE_NO_TIME;
    if (votes->has_previous && (!timed || votes->previous.ns == PLACE_NO_TIME || place->ns == votes->previous.ns)) {
        vote_on_ranks(votes, &votes->previous, place);
        vote_on_collections(votes, &votes->previous, place);
    }
    votes->pauses_have_summaries |= place->step == STEP_EXIT && (place->flags & PLACE_CONTINUES) != 0;
    votes->summary_is_early |=
        !votes->pauses_have_summaries && votes->has_previous && votes->previous.step == STEP_EXIT &&
        votes->previous.ns == PLACE_NO_TIME &&
        (place->step == STEP_IN_PAUSE || (place->step == STEP_EXIT && place->rank < votes->previous.rank));
    if (amount_known(place->id))
        vote_on_sizes(votes, place);
    if (place->series == SERIES_CYCLE)
        vote_on_cycles(votes, place);
    if (place->flags & PLACE_ID_RISES)
        vote_on_ids(votes, place);
    if (timed)
        vote_on_times(votes, place);
    if (place->step == STEP_IN_PAUSE && place->series == SERIES_NONE && amount_known(place->id) &&
        votes->has_previous && votes->previous.ns == place->ns)
        return; /* it has no rank, and must not keep apart two lines that have */
    votes->previous = *place;
    votes->has_previous = true;
}

#include "timeline/losses.h"

#include "timeline/run.h"

void run_add_loss(struct run *run, struct loss loss)
{
    struct losses *losses = &run->losses;
    *array_push(&losses->list) = loss;
    losses->unrecognized_lines += loss.kind == LOSS_DETAIL || loss.kind == LOSS_PAUSE;
    losses->unrecognized_pauses += loss.kind == LOSS_PAUSE;
    losses->cut_records += loss.kind == LOSS_CUT_RECORD || loss.kind == LOSS_UNFINISHED;
    losses->dropped_messages += loss.kind == LOSS_DROPPED ? loss.count : 0;
    losses->missing_gcs += loss.kind == LOSS_IDS || loss.kind == LOSS_IDS_IN_GAP ? loss.count : 0;
}

/* The JVM gives out ids in order, so one that never appears is a collection whose lines are lost. An id can appear
 * late, as a concurrent cycle's does, so a skip becomes a loss only once the ids have moved this far past it. */
enum { LATEST_ID = 64 };

struct id_check {
    struct run *run;
    uint32_t highest;   /* plus two, so that 1 can stand for a launch and 0 for nothing known */
    int64_t highest_ns; /* when it first appeared */
    uint64_t seen;      /* bit n stands for the id that is n below the highest */
    bool in_gap;        /* a gap lies after the highest id */
    struct skip {
        uint32_t next_id; /* the one after those that were skipped */
        struct loss loss;
    } skips[LATEST_ID];
    size_t first_skip, end_skip; /* of those that may yet shrink; the array is a ring */
};

static void keep_oldest_skip(struct id_check *check)
{
    struct loss loss = check->skips[check->first_skip++ % LATEST_ID].loss;
    if (loss.count > 0)
        run_add_loss(check->run, loss);
}

static void see_higher_id(struct id_check *check, uint32_t id, int64_t time_ns)
{
    uint32_t ahead = check->highest != 0 ? id - check->highest : 1;
    if (ahead > 1 && check->end_skip - check->first_skip == LATEST_ID)
        keep_oldest_skip(check);
    if (ahead > 1)
        check->skips[check->end_skip++ % LATEST_ID] =
            (struct skip){ id, { check->highest_ns, time_ns, ahead - 1, check->in_gap ? LOSS_IDS_IN_GAP : LOSS_IDS } };
    check->seen = (ahead < LATEST_ID ? check->seen << ahead : 0) | 1;
    check->highest = id;
    check->highest_ns = time_ns;
    check->in_gap = false;
}

static void see_id(struct id_check *check, uint32_t id, int64_t time_ns)
{
    uint32_t below = check->highest - id;
    if (id > check->highest) {
        see_higher_id(check, id, time_ns);
    } else if (below < LATEST_ID && (check->seen >> below & 1) == 0) {
        check->seen |= UINT64_C(1) << below;
        size_t skip = check->end_skip - 1;
        while (skip > check->first_skip && check->skips[(skip - 1) % LATEST_ID].next_id > id)
            skip--;
        check->skips[skip % LATEST_ID].loss.count--;
    }
}

static void find_skipped_ids(struct run *run)
{
    struct id_check check = {
        .run = run, .highest = run->from_launch, .highest_ns = run->first_ns, .seen = UINT64_MAX
    };
    array_each (event, &run->events) {
        uint32_t id = event->gc_id.plus_one + 1;
        if (event->kind == EVENT_MARKER && event->name == MARKER_GAP) {
            check.in_gap = true;
            if (check.highest <= 1)
                run_add_loss(run, (struct loss){ event_start_ns(event), event->end_ns, 0, LOSS_UNCOUNTED });
        }
        if (id <= 1 || (check.highest == 0 && event->kind > EVENT_DEGENERATED && event->kind != EVENT_CYCLE_START))
            continue;
        see_id(&check, id, event->end_ns);
        /* A pause with another inside it stands for the id before or after its own, too. */
        if (event->flags & EVENT_BEGAN_YOUNG)
            see_id(&check, id - 1, event->end_ns);
        if (event->flags & EVENT_HOLDS_YOUNG)
            see_id(&check, check.highest + 1, event->end_ns);
    }
    if (check.in_gap && check.highest > 1)
        run_add_loss(run, (struct loss){ check.highest_ns, run->last_ns, 0, LOSS_UNCOUNTED });
    while (check.first_skip < check.end_skip)
        keep_oldest_skip(&check);
}

static int compare_losses(const void *left, const void *right)
{
    const struct loss *a = left, *b = right;
    if (a->from_ns != b->from_ns)
        return a->from_ns < b->from_ns ? -1 : 1;
    return a->to_ns != b->to_ns ? (a->to_ns < b->to_ns ? -1 : 1) : a->kind - b->kind;
}

static int64_t within_run(const struct run *run, int64_t time_ns)
{
    return time_ns < run->first_ns ? run->first_ns : time_ns > run->last_ns ? run->last_ns : time_ns;
}

/* jstat's counters cover a lost row only if rows on both sides of it were read. */
static void lose_outer_rows(struct run *run)
{
    struct loss first = run->losses.list.items[0], last = *array_last(&run->losses.list);
    bool is_lost[] = { first.from_ns < run->events.items[0].end_ns, last.from_ns >= array_last(&run->events)->end_ns };
    int64_t end_ns[] = { run->first_ns, run->last_ns };
    for (size_t i = 0; i < COUNT_OF(is_lost); i++) {
        if (is_lost[i])
            run_add_loss(run, (struct loss){ end_ns[i], end_ns[i], 0, LOSS_TIME });
    }
}

/* A JDK 8 exit summary has no time, so the run's end is lost with its last record. So it is in any log where no time
 * follows the mark of an elision. */
static void lose_end(struct run *run)
{
    const struct loss *latest = array_last(&run->losses.list);
    while (latest > run->losses.list.items && latest->kind == LOSS_DETAIL)
        latest--;
    struct loss last = *latest;
    if (last.kind == LOSS_DETAIL || last.to_ns != LOSS_UNTIL_NEXT_EVENT)
        return;
    size_t end = run->events.count;
    while (end > 0 && !event_is_pause(&run->events.items[end - 1]))
        end--;
    bool is_last_record =
        run->exited && !run->traits.unified_logging && (end == 0 || last.from_ns >= run->events.items[end - 1].end_ns);
    if (is_last_record || (last.kind == LOSS_UNCOUNTED && !run->losses.partial && last.from_ns >= run->last_ns))
        run_add_loss(run, (struct loss){ run->last_ns, run->last_ns, 0, LOSS_TIME });
}

/* Goes through the sorted losses as time goes on. */
struct loss_sweep {
    const struct loss *next, *end;
    int64_t until_ns;
    bool of_rows; /* a lost row of jstat's is a LOSS_DETAIL */
};

static struct loss_sweep sweep_losses(const struct run *run)
{
    return (struct loss_sweep){ run->losses.list.items, run->losses.list.items + run->losses.list.count, INT64_MIN,
                                run->has_counters };
}

/* The latest time at which a pause may have been lost, by the losses that begin no later than `at_ns`. */
static int64_t pause_lost_until_ns(struct loss_sweep *sweep, int64_t at_ns)
{
    for (; sweep->next < sweep->end && sweep->next->from_ns <= at_ns; sweep->next++) {
        const struct loss *loss = sweep->next;
        if ((loss->kind != LOSS_DETAIL || sweep->of_rows) && loss->kind != LOSS_TIME && loss->to_ns > sweep->until_ns)
            sweep->until_ns = loss->to_ns;
    }
    return sweep->until_ns;
}

/* Nothing is to be measured from one side of a lost pause to the other. That includes the length of a cycle without an
 * id, whose start may be another cycle's. */
static void mark_events(struct run *run)
{
    struct loss_sweep sweep = sweep_losses(run);
    int64_t collected_ns = INT64_MIN + 1;
    array_each (event, &run->events) {
        int64_t until_ns = pause_lost_until_ns(&sweep, event->end_ns);
        if (event->flags & EVENT_COUNTERS ? until_ns >= event->end_ns
                                          : event_is_pause(event) && until_ns >= collected_ns)
            event->flags |= EVENT_AFTER_LOSS;
        if (event->kind <= EVENT_FULL)
            collected_ns = event->end_ns;
        if (event->kind == EVENT_CYCLE && !amount_known(event->gc_id) && until_ns > event_start_ns(event))
            event->duration_ns = 0;
    }
}

/* A stop that names no operation may be that of a lost pause. */
static void mark_safepoints(struct run *run)
{
    struct loss_sweep sweep = sweep_losses(run);
    array_each (stop, &run->safepoints)
        stop->for_gc |= stop->operation == NAME_NONE && pause_lost_until_ns(&sweep, stop->end_ns) >= stop->end_ns;
}

void losses_settle(struct run *run)
{
    if (run->has_counters && run->losses.list.count > 0 && run->events.count > 0 && run->clock != RUN_CLOCK_NONE)
        lose_outer_rows(run);
    if (run->losses.list.count > 0)
        lose_end(run);
    find_skipped_ids(run);
    array_each (loss, &run->losses.list) {
        size_t next = loss->to_ns == LOSS_UNTIL_NEXT_EVENT ? run_first_event_from(run, loss->from_ns + 1) : SIZE_MAX;
        loss->to_ns = within_run(run, next < run->events.count ? run->events.items[next].end_ns : loss->to_ns);
        loss->from_ns = within_run(run, loss->from_ns);
    }
    if (run->losses.list.count == 0)
        return;
    qsort(run->losses.list.items, run->losses.list.count, sizeof(struct loss), compare_losses);
    mark_events(run);
    mark_safepoints(run);
}

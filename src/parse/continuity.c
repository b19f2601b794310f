/* Checks each collection against the one before it, for what one JVM with a steady clock cannot have logged. */
#include "parse/builder.h"
#include "timeline/join.h"

/* Stamps are cut to milliseconds, and a JDK 8 record's is taken a little before its pause is timed. */
#define OVERLAP_NS (5 * NS_PER_MS)

/* A few contradictions may come from a damaged line or a paste of excerpts. */
enum { FEWEST_CONTRADICTIONS = 3, MOST_CONTRADICTIONS = 50, COLLECTIONS_PER_CONTRADICTION = 8 };

enum doubt builder_doubt(const struct builder *builder)
{
    const struct continuity *seen = &builder->continuity;
    bool are_common = seen->contradictions >= FEWEST_CONTRADICTIONS &&
                      seen->contradictions * COLLECTIONS_PER_CONTRADICTION >= seen->collections;
    bool are_many = seen->contradictions >= MOST_CONTRADICTIONS && amount_known(seen->highest_id);
    return builder->doubt == DOUBT_NONE && (are_common || are_many) ? DOUBT_SEVERAL_JVMS : builder->doubt;
}

/* Ids rise, but JDK 11 logs a young pause after the Full GC inside it. Without ids, two pauses cannot be under way at
 * once. */
static bool contradicts(const struct continuity *seen, const struct event *event)
{
    if (!amount_known(event->gc_id))
        return event_is_pause(event) && event->end_ns > 0 && event_start_ns(event) < seen->last_end_ns - OVERLAP_NS;
    bool holds_full =
        event->kind == EVENT_YOUNG && seen->last_was_full && event->gc_id.plus_one + 1 == seen->highest_id.plus_one;
    bool takes_over =
        event->kind == EVENT_FULL && !seen->last_was_full && event->gc_id.plus_one == seen->highest_id.plus_one;
    return event->gc_id.plus_one <= seen->highest_id.plus_one && !holds_full && !takes_over;
}

/* The time between the two sides of the step is lost, and all that follows is moved on by what is known of it. */
static void step_clock(struct builder *builder, struct event *event)
{
    int64_t step_ns = builder->continuity.last_end_ns - event_start_ns(event);
    run_note(builder->run,
             "The clock was set back by %s or more at %s, and the log has no uptimes. Times after that are shifted.",
             units_duration((double)step_ns / NS_PER_MS).text, date_label(event_start_date(event)).text);
    builder->wall_shift_ns += step_ns;
    builder->now.ns = event->end_ns += step_ns;
    builder->run->last_ns = event->end_ns > builder->run->last_ns ? event->end_ns : builder->run->last_ns;
    run_add_loss(builder->run, (struct loss){ event_start_ns(event), event->end_ns, 0, LOSS_TIME });
}

static void check_dates(struct builder *builder, const struct event *event)
{
    int64_t launch_ms = event->end_epoch_ms - event->end_ns / NS_PER_MS, known_ms = builder->continuity.launch_ms;
    if (known_ms != 0 && llabs(launch_ms - known_ms) > CLOCK_STEP_MS && builder->continuity.clock_steps++ == 0)
        run_note(
            builder->run,
            "The wall clock was set %s by %s before %s. Durations and rates go by the uptime, and are not affected.",
            launch_ms > known_ms ? "forward" : "back", units_duration((double)llabs(launch_ms - known_ms)).text,
            date_label(event_start_date(event)).text);
    builder->continuity.launch_ms = launch_ms;
}

static bool is_repeat(struct run *run, const struct event *event)
{
    run->events.count--;
    bool repeats = run_holds_pause(run, event);
    run->events.count++;
    return repeats;
}

static void note_collection(struct continuity *seen, const struct event *event)
{
    seen->collections++;
    seen->last_end_ns = event->end_ns;
    seen->last_was_full = event->kind == EVENT_FULL;
    seen->highest_id = event->gc_id.plus_one > seen->highest_id.plus_one ? event->gc_id : seen->highest_id;
}

__attribute__((noinline)) static void check_any(struct builder *builder, struct event *event)
{
    struct run *run = builder->run;
    struct continuity *seen = &builder->continuity;
    bool has_id = amount_known(event->gc_id), is_new_id = event->gc_id.plus_one > seen->highest_id.plus_one;
    if (run->clock == RUN_CLOCK_WALL && event->end_ns < seen->last_end_ns - NS_PER_S &&
        (has_id ? is_new_id : !is_repeat(run, event)))
        step_clock(builder, event);
    if (run->clock == RUN_CLOCK_UPTIME && event->end_epoch_ms != 0 && builder->wrapper_date.epoch_ms == 0)
        check_dates(builder, event);

    /* One that is not later is a line that an export repeated. */
    if (event->end_ns <= seen->last_end_ns && run->clock != RUN_CLOCK_NONE && !is_new_id)
        return;
    seen->contradictions += contradicts(seen, event);
    note_collection(seen, event);
}

void builder_check_continuity(struct builder *builder, struct event *event)
{
    struct continuity *seen = &builder->continuity;
    int64_t drift_ms = event->end_epoch_ms - seen->launch_ms - event->end_ns / NS_PER_MS;
    bool is_usual = event->gc_id.plus_one > seen->highest_id.plus_one && event->end_ns >= seen->last_end_ns &&
                    (event->end_epoch_ms == 0 || llabs(drift_ms) < CLOCK_STEP_MS / 4);
    if (!is_usual) {
        check_any(builder, event);
        return;
    }
    note_collection(seen, event);
}

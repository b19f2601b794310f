#include "watch/thin.h"

#include "derive/step.h"
#include "timeline/ages.h"

/* At most 16,000 events stay, so that each thinning makes room for a good many more. */
enum { START_EVENTS = 1500, RECENT_EVENTS = 8000 };

/* More slots of time than a trend has, and enough events before a low point to hold the cycle that led to it. */
enum { MOST_SLOTS = 128, EVENTS_BEFORE = 20, EVENTS_AFTER = 4 };

enum { MOST_SAFEPOINTS = 100000, RECENT_SAFEPOINTS = 20000, MOST_LOSSES = 10000 };

bool thin_is_due(const struct run *growing)
{
    return growing->events.count >= THIN_MOST_EVENTS || growing->safepoints.count >= MOST_SAFEPOINTS ||
           growing->losses.list.count >= MOST_LOSSES;
}

/* The lowest of a slot's sizes. One left by a collection of the whole heap outranks any other. */
struct low {
    size_t event; /* 0 for none */
    bool is_whole;
    double bytes;
};

static void offer(struct low *low, struct low other)
{
    if (!isnan(other.bytes) &&
        (low->event == 0 || (other.is_whole != low->is_whole ? other.is_whole : other.bytes < low->bytes)))
        *low = other;
}

struct stretch {
    int64_t from_ns, to_ns;
};

/* In the order of their starts, and of their ends. */
typedef ARRAY(struct stretch) stretch_list;

static void keep_around(stretch_list *kept, const struct run *run, size_t event)
{
    size_t last = event + EVENTS_AFTER < run->events.count ? event + EVENTS_AFTER : run->events.count - 1;
    if (event != 0)
        *array_push(kept) =
            (struct stretch){ run->events.items[event > EVENTS_BEFORE ? event - EVENTS_BEFORE : 0].end_ns,
                              run->events.items[last].end_ns };
}

/* The slots double in width as the run grows, so that each is made of whole earlier ones, and its low point is still
 * the lowest of all that it ever held. */
static stretch_list choose_stretches(const struct run *run, int64_t to_ns)
{
    struct {
        struct low heap, metaspace;
    } slots[MOST_SLOTS] = { 0 };
    int64_t slot_ns = NS_PER_MS;
    while ((to_ns - run->first_ns) / slot_ns >= MOST_SLOTS)
        slot_ns *= 2;
    struct heap_step step;
    for (struct step_cursor cursor = steps_between(run, 0, run_first_event_from(run, to_ns));
         step_next(&cursor, &step);) {
        if (step.event->end_ns < run->first_ns)
            continue;
        size_t event = (size_t)(step.event - run->events.items);
        size_t slot = (size_t)((step.event->end_ns - run->first_ns) / slot_ns);
        bool is_whole = !isnan(step.live.value);
        offer(&slots[slot].heap, (struct low){ event, is_whole, is_whole ? step.live.value : step.after_bytes });
        offer(&slots[slot].metaspace,
              (struct low){ event, step.event->kind == EVENT_FULL,
                            amount_bytes(run_detail(run, step.event)->metaspace.used_after_kb) });
    }
    stretch_list kept = { 0 };
    for (size_t i = 0; i < MOST_SLOTS; i++) {
        size_t a = slots[i].heap.event, b = slots[i].metaspace.event;
        keep_around(&kept, run, a < b ? a : b);
        keep_around(&kept, run, a < b ? b : a);
    }
    return kept;
}

static void add_gap(struct run *run, const struct event *next)
{
    int64_t from_ns = array_last(&run->events)->end_ns;
    int64_t to_ns = event_start_ns(next) > from_ns && event_is_pause(next) ? event_start_ns(next)
                    : next->end_ns > from_ns                               ? next->end_ns
                                                                           : from_ns;
    run->losses.gaps++;
    run_add_event(
        run,
        &(struct event){ .kind = EVENT_MARKER, .name = MARKER_GAP, .end_ns = to_ns, .duration_ns = to_ns - from_ns },
        NULL);
}

static void copy_event(struct run *run, const struct run *from, const struct event *event)
{
    struct event *copy = run_add_event(run, event, event->detail != 0 ? run_detail(from, event) : NULL);
    const struct age_table *ages = event->detail != 0 ? run_logged_ages(from, event) : NULL;
    if (ages != NULL)
        run_add_ages(run, copy, ages);
}

/* Leaves the run without events. The result holds them, and borrows all else. */
static struct run take_events(struct run *run)
{
    struct run all = *run;
    memset(&run->events, 0, sizeof run->events);
    memset(&run->details, 0, sizeof run->details);
    memset(&run->ages, 0, sizeof run->ages);
    *array_push(&run->details) = (struct detail){ 0 };
    run->losses.gaps = 0;
    return all;
}

static void free_events(struct run *taken)
{
    array_free(&taken->events);
    array_free(&taken->details);
    array_free(&taken->ages);
}

static void thin_events(struct run *run, const struct run *finished)
{
    struct run all = take_events(run);
    size_t first_recent = all.events.count - RECENT_EVENTS;
    stretch_list kept = { 0 };
    if (run->clock != RUN_CLOCK_NONE)
        kept = choose_stretches(finished, all.events.items[first_recent].end_ns);

    /* Any number of events can share a time, so the stretches alone set no limit. */
    size_t next = 0, room = (size_t)2 * MOST_SLOTS * (EVENTS_BEFORE + 1 + EVENTS_AFTER);
    bool follows_gap = false;
    for (size_t i = 0; i < all.events.count; i++) {
        const struct event *event = &all.events.items[i];
        while (next < kept.count && kept.items[next].to_ns < event->end_ns)
            next++;
        bool is_old = i >= START_EVENTS && i < first_recent;
        bool stays = !is_old || (room > 0 && next < kept.count && kept.items[next].from_ns <= event->end_ns);
        if (!stays || (event->kind == EVENT_MARKER && event->name == MARKER_GAP)) {
            follows_gap = true;
            continue;
        }
        if (follows_gap)
            add_gap(run, event);
        copy_event(run, &all, event);
        follows_gap = false;
        room -= is_old;
    }
    array_free(&kept);
    free_events(&all);
}

void thin_to_last_event(struct builder *builder)
{
    struct run all = take_events(builder->run);
    if (all.events.count > 0) {
        copy_event(builder->run, &all, array_last(&all.events));
        builder_forget_events(builder, all.events.count - 1);
    }
    free_events(&all);
    array_free(&builder->run->safepoints);
}

void thin(struct builder *builder, const struct run *finished)
{
    struct run *run = builder->run;
    size_t count = run->events.count;
    if (count >= THIN_MOST_EVENTS) {
        thin_events(run, finished);
        builder_forget_events(builder, count - run->events.count);
    }
    if (run->safepoints.count > RECENT_SAFEPOINTS) {
        memmove(run->safepoints.items, run->safepoints.items + run->safepoints.count - RECENT_SAFEPOINTS,
                RECENT_SAFEPOINTS * sizeof *run->safepoints.items);
        run->safepoints.count = RECENT_SAFEPOINTS;
    }
    run->losses.list.count = 0; /* their sums stay */
}

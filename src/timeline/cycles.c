#include "timeline/cycles.h"

static struct event *event_at(struct run *run, size_t index_plus_one)
{
    return index_plus_one != 0 ? &run->events.items[index_plus_one - 1] : NULL;
}

static bool same_id(const struct event *a, const struct event *b)
{
    return a->gc_id.plus_one == b->gc_id.plus_one;
}

static bool link_start(struct cycle *cycle, struct run *run, struct event *start, size_t index)
{
    /* G1's cycle is opened by a pause, which has the cause, and announced later with its id. The line of its end
     * reads as a second announcement if it is cut. */
    struct event *opened = cycle->end == 0 ? event_at(run, cycle->start) : NULL;
    if (opened != NULL && (!amount_known(opened->gc_id) || same_id(opened, start)) && amount_known(start->gc_id) &&
        run->jvm.collector == COLLECTOR_G1) {
        opened->gc_id = start->gc_id;
        return false;
    }
    const struct event *before = event_at(run, index);
    if (start->cause == NAME_NONE && before != NULL && (before->flags & EVENT_STARTS_CYCLE) != 0)
        start->cause = before->cause;
    *cycle = (struct cycle){ index + 1, 0 };
    return true;
}

static void link_end(struct cycle *cycle, struct run *run, struct event *end, size_t index)
{
    struct event *start = event_at(run, cycle->start), *earlier_end = event_at(run, cycle->end);
    /* Shenandoah cleans up once or twice in a cycle, and only the last time is its end. */
    bool ends_again = earlier_end != NULL && same_id(earlier_end, end) && run->jvm.collector == COLLECTOR_SHENANDOAH &&
                      (amount_known(end->gc_id) || start != NULL);
    if (ends_again) {
        earlier_end->kind = EVENT_SAMPLE;
        earlier_end->duration_ns = 0;
        earlier_end->flags &= ~(uint32_t)EVENT_START_UNSEEN;
    }
    bool is_own_start = start != NULL && (earlier_end == NULL || ends_again) &&
                        (same_id(start, end) || !amount_known(start->gc_id) || !amount_known(end->gc_id));
    if (!is_own_start) {
        end->flags |= EVENT_START_UNSEEN;
        *cycle = (struct cycle){ 0, index + 1 };
        return;
    }
    if (amount_known(end->gc_id))
        start->gc_id = end->gc_id;
    if (end->cause == NAME_NONE)
        end->cause = start->cause;
    if (end->duration_ns == 0)
        end->duration_ns = end->end_ns - start->end_ns;
    cycle->end = index + 1;
}

bool cycles_link(struct cycles *cycles, struct run *run, struct event *event, size_t index)
{
    struct cycle *cycle = event->flags & EVENT_MINOR ? &cycles->minor : &cycles->whole;
    if (event->kind == EVENT_CYCLE_START)
        return link_start(cycle, run, event, index);
    if (event->kind == EVENT_CYCLE)
        link_end(cycle, run, event, index);
    return true;
}

/* JDK 11's CMS says so only at debug level. */
void cycles_interrupt(struct cycles *cycles, const struct run *run, struct event *full)
{
    if (run->jvm.collector != COLLECTOR_CMS || cycles->whole.start == 0 || cycles->whole.end != 0)
        return;
    cycles->whole = (struct cycle){ 0 };
    if (run->jvm.min_version < 9)
        return;
    bool requested = full->cause >= CAUSE_SYSTEM_GC && full->cause <= CAUSE_JVMTI;
    full->flags |= requested ? EVENT_CONCURRENT_MODE_INTERRUPTED : EVENT_CONCURRENT_MODE_FAILURE;
}

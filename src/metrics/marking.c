/* What the marking cycles of G1 and CMS achieved. */
#include "metrics/measure.h"
#include "model/full_gc/futile.h"

static const double FUTILE_SHARE = 0.02, MUCH_FREED_SHARE = 0.2;

/* JDK 8 needs that many to get from one cleanup to the next initial mark. */
enum { BACK_TO_BACK_YOUNG_GCS = 3 };

struct marking {
    bool running;
    bool for_occupancy;           /* the latest cycle was not asked for by metaspace, a request or a large object */
    int young_gcs_since;          /* it ended */
    double freed_bytes;           /* since it began */
    double heap_bytes, old_bytes; /* after the latest young GC */
    double capacity_bytes;
    double occupancy, trigger_sum, triggers; /* the share in use after that young GC, and where cycles began */
    double streak, longest_streak, late_full_gcs;
    double_list young_ns, mixed_ns;
};

static bool is_for_occupancy(const struct event *event)
{
    switch (event->cause) {
    case NAME_NONE:
    case CAUSE_G1_EVACUATION:
    case CAUSE_G1_PREVENTIVE:
    case CAUSE_GC_LOCKER:
    case CAUSE_CMS_INITIAL_MARK:
        return true;
    default:
        return false;
    }
}

/* A cycle is judged when the next begins, as G1's mixed pauses come after it. */
static void begin_cycle(struct marking *marking, const struct event *event)
{
    bool futile = marking->for_occupancy && marking->young_gcs_since <= BACK_TO_BACK_YOUNG_GCS &&
                  marking->freed_bytes < FUTILE_SHARE * marking->capacity_bytes;
    marking->streak = futile ? marking->streak + 1 : 0;
    marking->longest_streak = larger(marking->longest_streak, marking->streak);
    marking->running = true;
    marking->for_occupancy = is_for_occupancy(event);
    if (marking->for_occupancy && marking->occupancy > 0) {
        marking->trigger_sum += marking->occupancy;
        marking->triggers++;
    }
    marking->young_gcs_since = 0;
    marking->freed_bytes = 0;
}

/* CMS's sweep shows as old having shrunk between two young GCs, and G1's mixed pauses as a fall of the whole heap. */
static void see_young_gc(struct marking *marking, const struct run *run, const struct event *event)
{
    double heap_bytes = amount_bytes(event->heap_after_kb), fall_bytes = marking->heap_bytes - heap_bytes;
    marking->occupancy = quotient(heap_bytes, marking->capacity_bytes);
    if (run->jvm.collector == COLLECTOR_CMS) {
        struct generations sizes = heap_generations(run, event);
        fall_bytes = either(marking->old_bytes - sizes.old_before_bytes, fall_bytes);
        marking->old_bytes = sizes.old_after_bytes;
        marking->occupancy = quotient(sizes.old_after_bytes, sizes.old_capacity_bytes);
    }
    marking->freed_bytes += larger(0, fall_bytes);
    marking->heap_bytes = heap_bytes;
    marking->young_gcs_since += !marking->running && marking->young_gcs_since <= BACK_TO_BACK_YOUNG_GCS;
}

static void see_full_gc(struct marking *marking, const struct event *event)
{
    bool for_room = event->cause == CAUSE_ALLOCATION_FAILURE || event->cause == CAUSE_G1_COMPACTION ||
                    event->cause == CAUSE_G1_EVACUATION || event->cause == CAUSE_G1_HUMONGOUS;
    marking->late_full_gcs += marking->running && for_room && freed_share(event) > MUCH_FREED_SHARE;
    marking->running = marking->for_occupancy = false;
}

static void see(struct marking *marking, const struct run *run, const struct event *event)
{
    marking->capacity_bytes = either(amount_bytes(event->heap_capacity_kb), marking->capacity_bytes);
    if (event->kind <= EVENT_MIXED)
        see_young_gc(marking, run, event);
    else if (event->kind == EVENT_REMARK || event->kind == EVENT_CLEANUP)
        marking->freed_bytes += larger(0, amount_bytes(event->heap_before_kb) - amount_bytes(event->heap_after_kb));
    else if (event->kind == EVENT_FULL)
        see_full_gc(marking, event);
    else if (event->kind == EVENT_CYCLE_START)
        begin_cycle(marking, event);
    else if (event->kind == EVENT_CYCLE)
        marking->running = false;
}

void measure_marking(struct measure *m)
{
    enum collector collector = m->run->jvm.collector;
    if (!m->run->shows.pauses || (collector != COLLECTOR_G1 && collector != COLLECTOR_CMS))
        return;
    struct marking marking = { .heap_bytes = NAN, .old_bytes = NAN, .capacity_bytes = NAN };
    bool has_mixed = m->census.kinds[EVENT_MIXED].count > 0;
    for (const struct event *event = m->first; event < m->end && (m->all.cycles > 0 || has_mixed); event++) {
        see(&marking, m->run, event);
        double_list *durations = event->kind == EVENT_MIXED ? &marking.mixed_ns : &marking.young_ns;
        if (has_mixed && event->kind <= EVENT_MIXED)
            *array_push(durations) = (double)event->duration_ns;
    }
    SET(m, futile_cycle_streak_count, marking.longest_streak);
    SET(m, cycle_trigger_pct, percent(marking.trigger_sum, marking.triggers));
    SET(m, late_marking_full_gc_count, marking.late_full_gcs);
    SET_VALUE(m, mixed_pause_p90_ms, pause_percentile_ms(m, &marking.mixed_ns, 900));
    SET_VALUE(m, young_pause_p90_ms, pause_percentile_ms(m, &marking.young_ns, 900));
    array_free(&marking.mixed_ns);
    array_free(&marking.young_ns);
}

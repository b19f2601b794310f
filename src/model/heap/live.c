#include "model/heap/live.h"

#include "base/unknown.h"
#include "model/heap/replay.h"

struct live_reader live_reader_start(const struct run *run, double max_bytes, struct heap_demand *demand)
{
    return (struct live_reader){
        .run = run, .demand = demand, .max_bytes = max_bytes, .last_bytes = NAN, .left_bytes = NAN
    };
}

/* A large old generation that holds little may never have had the garbage to leave. */
static const double MOST_DEAD_WOOD_SHARE = 0.25;

static double live_after_full_gc_bytes(const struct live_reader *reader, const struct heap_step *step)
{
    if (reader->run->traits.kind.collector != COLLECTOR_SERIAL)
        return step->live.value;
    double old_bytes = either(amount_bytes(run_detail(reader->run, step->event)->old.capacity_before_kb), 0);
    return step->live.value - smaller(serial_dead_wood_bytes(old_bytes), MOST_DEAD_WOOD_SHARE * step->live.value);
}

/* A low point still holds garbage, and what is proven of it leaves out live objects. The live set lies this far from
 * the one to the other, or the second where evacuations failed. Fitted on the benchmark's tuning programs. */
static const double LOW_POINT_SHARE = 0.65, FAILED_LOW_POINT_SHARE = 0.5;

/* Young GCs free the dead humongous objects, so the rest count as proven. Failed evacuations fill old with garbage that
 * takes more than one cycle to free, so a low point after them shows no growth. */
static double live_at_low_point_bytes(const struct live_reader *reader, const struct heap_step *step)
{
    double humongous = amount_bytes(run_detail(reader->run, step->event)->humongous_after_kb);
    double proven = smaller(larger(step->live.low, humongous), step->live.value);
    double bytes = proven + LOW_POINT_SHARE * (step->live.value - proven);
    bool failed = step->live.value < step->after_bytes;
    return failed ? smaller(bytes, either(reader->last_bytes, FAILED_LOW_POINT_SHARE * bytes)) : bytes;
}

/* Now and then a cycle meets a burst and leaves far more garbage, so a rise beyond this factor counts only once the
 * next cycle confirms it. Fitted on the benchmark's tuning programs. */
static const double UNCONFIRMED_RISE = 1.4;

/* Shenandoah keeps all that is allocated while it marks, so only this share of what it keeps is live. Fitted likewise.
 */
static const double SHENANDOAH_LIVE_SHARE = 0.8;

static double live_after_cycle_bytes(struct live_reader *reader, const struct heap_step *step)
{
    enum collector collector = reader->run->traits.kind.collector;
    double left = step->live.value, before = reader->left_bytes, garbage_share = left_garbage_share(collector);
    double marked = (left - garbage_share * reader->max_bytes) / (1 - garbage_share);
    reader->left_bytes = larger(left / 2, collector == COLLECTOR_SHENANDOAH ? SHENANDOAH_LIVE_SHARE * marked : marked);
    return smaller(reader->left_bytes, UNCONFIRMED_RISE * before);
}

/* What came into the part of the heap that the next reading measures. That is old, unless it is a Full GC. A mixed
 * collection hides its promotion behind what it frees, and is taken to promote as much as the young GC before it. */
static double fresh_bytes(const struct live_reader *reader, const struct heap_step *step, double earlier_bytes)
{
    const struct event *event = step->event;
    double gained = step->after_bytes - earlier_bytes;
    if (event->kind == EVENT_FULL)
        return amount_bytes(event->heap_before_kb) - earlier_bytes;
    if (event->kind == EVENT_MIXED)
        return larger(reader->promoted_bytes, gained);
    return (event->flags & EVENT_EVACUATION_FAILED) != 0 ? gained : either(step->promoted_bytes, gained);
}

static void add_reading(struct live_reader *reader, const struct heap_step *step, double clock_bytes)
{
    struct heap_demand *demand = reader->demand;
    struct estimate live = step->live;
    bool is_concurrent = reader->run->traits.evacuates_concurrently;
    bool is_counted = estimate_is_exact(live) || (is_concurrent && live.low > 0);
    struct live_reading before = reader->readings.count > 0
                                     ? *array_last(&reader->readings)
                                     : (struct live_reading){ .kept_bytes = demand->start_bytes };
    double kept = is_counted      ? live_after_full_gc_bytes(reader, step)
                  : is_concurrent ? live_after_cycle_bytes(reader, step)
                                  : live_at_low_point_bytes(reader, step);
    double fresh = is_concurrent ? clock_bytes - before.clock_bytes : reader->fresh_bytes;
    *array_push(&reader->readings) = (struct live_reading){
        clock_bytes, kept, live.low, fresh, larger(fresh - larger(kept - before.kept_bytes, 0), 0), !is_counted
    };
    reader->last_bytes = kept;
    reader->fresh_bytes = 0;
    demand->measured_peak_bytes = larger(demand->measured_peak_bytes, is_counted ? live.value : step->after_bytes);
}

void live_reader_add(struct live_reader *reader, const struct heap_step *step, double earlier_bytes,
                     struct heap_phase *phase)
{
    reader->promoted_bytes = either(step->promoted_bytes, reader->promoted_bytes);
    reader->fresh_bytes += larger(0, fresh_bytes(reader, step, earlier_bytes));
    if ((step->event->flags & (EVENT_EVACUATION_FAILED | EVENT_PROMOTION_FAILED)) != 0 ||
        heap_young_gc_was_skipped(step->event))
        return;
    phase->live_bytes.high = larger(phase->live_bytes.high, step->live.high);
    reader->demand->live_samples++;
    if (!isnan(step->live.value))
        add_reading(reader, step, phase->end_bytes);
}

/* After an evacuation failure, even the lower bound of a low point holds garbage, and the highest of many is such a
 * one. In the benchmark's tuning programs, this share of it was live unless garbage lingered. */
static const double SURE_LOW_POINT_SHARE = 0.6;

/* Adds each reading, without the garbage that lingered, to the sums of its phase and to the peaks. */
static void add_live_points(const struct live_reader *reader)
{
    struct heap_demand *demand = reader->demand;
    struct heap_phase *phase = demand->phases, *last = phase + demand->phase_count - 1;
    struct estimate *peak = &demand->live_peak_bytes;
    demand->lingering = lingering_of(&reader->readings, reader->run->traits.evacuates_concurrently);
    demand->live_points = (double)reader->readings.count;
    peak->low = demand->lingering.steady_bytes;
    array_each (reading, &reader->readings) {
        double garbage = lingering_bytes(&demand->lingering, reading), live = reading->kept_bytes - garbage;
        double least = reading->is_low_point ? smaller(SURE_LOW_POINT_SHARE * reading->least_kept_bytes, live)
                                             : reading->least_kept_bytes - garbage;
        peak->value = larger(peak->value, live);
        peak->low = larger(peak->low, smaller(least, lingering_proven_bytes(&demand->lingering, reading)));
        demand->kept_peak_bytes = larger(demand->kept_peak_bytes, least);
        while (phase < last && phase->end_bytes < reading->clock_bytes)
            phase++;
        phase->points++;
        phase->live_bytes.value = plus_known(phase->live_bytes.value, live);
        phase->live_bytes.low =
            plus_known(phase->live_bytes.low, reading->least_kept_bytes * live / larger(reading->kept_bytes, 1));
    }
}

/* The share of promoted objects that is taken to stay live where nothing measures it. Fitted on the benchmark's tuning
 * programs. */
static const double PROMOTED_LIVE_SHARE = 0.75;

/* Turns the sums of each phase's measurements into a live set for every phase. Between measurements it goes in a
 * straight line. Without any, a share of all that was promoted is taken to stay live, and the more of eden went with it
 * the larger that share: an application that keeps all that it makes is loading its data. */
static void join_live_points(struct heap_demand *demand)
{
    struct heap_phase *const end = demand->phases + demand->phase_count, *last = NULL, *next = demand->phases;
    double guess = PROMOTED_LIVE_SHARE * demand->start_bytes, mean = 0;
    for (struct heap_phase *phase = demand->phases; phase < end; phase++) {
        mean += either(phase->live_bytes.value, 0) / demand->live_points;
        phase->live_bytes.value /= phase->points;
        phase->live_bytes.low /= phase->points;
    }
    for (struct heap_phase *phase = demand->phases; phase < end; phase++) {
        struct estimate *live = &phase->live_bytes;
        const struct survival *seen = &phase->survival;
        double young = either(quotient(seen->survived_bytes, seen->gcs), 0) + phase->large_live_bytes;
        while (next < end && (next < phase || next->points == 0))
            next++;
        live->high = either(live->high, phase > demand->phases ? phase[-1].live_bytes.high : demand->start_bytes);
        guess += PROMOTED_LIVE_SHARE * seen->promoted_bytes + (1 - PROMOTED_LIVE_SHARE) * seen->loaded_bytes;
        if (next == phase) {
            last = phase;
        } else if (next < end && last != NULL) {
            double share = (phase->end_bytes - last->end_bytes) / (next->end_bytes - last->end_bytes);
            live->value = last->live_bytes.value + share * (next->live_bytes.value - last->live_bytes.value);
        } else {
            live->value = next < end     ? next->live_bytes.value
                          : last != NULL ? larger(last->live_bytes.value, mean)
                                         : guess + young;
        }
        live->value = smaller(larger(live->value, phase->points > 0 ? 0 : young), live->high);
        live->low = larger(smaller(live->low, live->value), (demand->live_points > 0 ? 0.7 : 0.4) * live->value);
        demand->live_peak_bytes.value = larger(demand->live_peak_bytes.value, live->value);
        demand->live_peak_bytes.high = larger(demand->live_peak_bytes.high, live->high);
    }
}

void live_reader_finish(struct live_reader *reader)
{
    add_live_points(reader);
    join_live_points(reader->demand);
    array_free(&reader->readings);
}

#include "model/metaspace/simulation.h"

/* A simulation gives up after this many hits more than the demand has points. */
enum { MAX_EXTRA_HITS = 200000 };

/* After so many collections with next to nothing loaded, the threshold has shrunk as far as it will. */
enum { COLLECTIONS_TO_SETTLE = 5 };

/* Places on the axis that are this close are the same place. */
#define SAME_PLACE_BYTES ((double)(16 * KB))

struct playback {
    const struct run *run;
    const struct traits *traits;
    const struct metaspace_demand *demand;
    const struct metaspace_policy *policy;
    struct demand_reading reading;
    predicted_staircase *staircase;
    struct metaspace_simulated result;

    const struct demand_point *point; /* the last one that has been passed */
    double loaded_bytes, end_bytes;   /* on the demand's axis, which is not scaled */
    double occupied_bytes, committed_bytes;
    struct threshold threshold;
};

static const struct demand_point *point_ahead(const struct playback *sim)
{
    return sim->point == array_last(&sim->demand->points) ? sim->point : sim->point + 1;
}

/* How far it is from the last point to the next, 0 to 1. */
static double progress(const struct playback *sim)
{
    double span = point_ahead(sim)->loaded_bytes - sim->point->loaded_bytes;
    return span > 0 ? fmin(fmax((sim->loaded_bytes - sim->point->loaded_bytes) / span, 0), 1) : 0;
}

static double live_of(const struct demand_point *point, enum live_curve curve)
{
    return curve == LIVE_LOW ? point->live_low_bytes : curve == LIVE_HIGH ? point->live_high_bytes : point->live_bytes;
}

static double live_now(const struct playback *sim)
{
    double from = live_of(sim->point, sim->reading.live), to = live_of(point_ahead(sim), sim->reading.live);
    double unseen = sim->loaded_bytes - array_last(&sim->demand->points)->loaded_bytes;
    double more = unseen > 0 && sim->reading.live != LIVE_LOW ? unseen * sim->demand->final_slope : 0;
    return (from + (to - from) * progress(sim) + more) * sim->reading.scale;
}

static int64_t time_now_ns(const struct playback *sim)
{
    return sim->point->time_ns + (int64_t)((double)(point_ahead(sim)->time_ns - sim->point->time_ns) * progress(sim));
}

static void record(const struct playback *sim, bool hit)
{
    if (sim->staircase == NULL)
        return;
    if (hit || sim->staircase->count == 0 || array_last(sim->staircase)->threshold_bytes != sim->threshold.bytes)
        *array_push(sim->staircase) = (struct predicted_threshold){ time_now_ns(sim), sim->threshold.bytes, hit };
}

static bool in_window(const struct playback *sim)
{
    const struct window *window = &sim->run->window;
    return !window->narrowed || (time_now_ns(sim) >= window->from_ns && time_now_ns(sim) <= window->to_ns);
}

static void load(struct playback *sim, double up_to_bytes)
{
    double more = fmax(fmin(up_to_bytes, sim->end_bytes) - sim->loaded_bytes, 0);
    sim->loaded_bytes += more;
    sim->occupied_bytes = fmin(sim->occupied_bytes + more * sim->reading.scale, sim->policy->flags[METASPACE_MAX_SIZE]);
    sim->committed_bytes = fmax(sim->committed_bytes, sim->occupied_bytes);
    while (point_ahead(sim) != sim->point && point_ahead(sim)->loaded_bytes <= sim->loaded_bytes + SAME_PLACE_BYTES)
        sim->point++;
    if (in_window(sim))
        sim->result.peak_bytes = fmax(sim->result.peak_bytes, sim->committed_bytes);
}

/* What the nearest collection of the real run was like. */
static const struct demand_point *model_point(const struct playback *sim)
{
    return (sim->point->flags & DEMAND_UNLOADED) && progress(sim) == 0 ? sim->point : point_ahead(sim);
}

static void unload(struct playback *sim, double live_bytes, double retained_share)
{
    double granule = sim->policy->granule_bytes;
    sim->occupied_bytes = fmin(sim->occupied_bytes, live_bytes);
    double committed = sim->occupied_bytes + retained_share * (sim->committed_bytes - sim->occupied_bytes);
    sim->committed_bytes = round(committed / granule) * granule;
}

static void run_full_gc(struct playback *sim, bool counted)
{
    unload(sim, live_now(sim), model_point(sim)->retained_share);
    /* Memory that stayed committed is filled before more is asked for. */
    bool has_room = sim->committed_bytes - sim->occupied_bytes > sim->policy->granule_bytes;
    enum metaspace_rung rung = metaspace_ladder(sim->policy, &sim->threshold, sim->committed_bytes, has_room ? 0 : 1);
    sim->result.cut_short = rung == RUNG_OUT_OF_MEMORY;
    sim->result.gcs += counted;
    sim->result.full_gcs += counted;
}

static void run_cycle(struct playback *sim, bool counted)
{
    bool stepped = metaspace_step(sim->policy, &sim->threshold, 1);
    if (stepped || !sim->traits->cycles_start_when_polled) {
        sim->result.gcs += counted;
        sim->result.cycles += counted;
    }
    if (stepped) {
        double room = (sim->policy->flags[METASPACE_MAX_SIZE] - sim->occupied_bytes) / sim->reading.scale;
        stepped = model_point(sim)->creep_bytes < room;
        load(sim, sim->loaded_bytes + fmin(model_point(sim)->creep_bytes, room));
        sim->threshold.bytes = metaspace_stepped_to(sim->policy, sim->threshold.bytes, sim->committed_bytes);
    }
    if (!stepped) {
        /* ZGC and Shenandoah block the thread for a cycle, which is no Full GC. */
        run_full_gc(sim, counted && !sim->traits->evacuates_concurrently);
        return;
    }
    unload(sim, live_now(sim), model_point(sim)->retained_share);
    if (model_point(sim)->flags & DEMAND_RECOMPUTED)
        metaspace_recompute(sim->policy, &sim->threshold, sim->committed_bytes);
}

static void run_forced(struct playback *sim, const struct demand_point *forced)
{
    load(sim, forced->loaded_bytes);
    sim->threshold.bytes = metaspace_stepped_to(sim->policy, sim->threshold.bytes, sim->committed_bytes);
    unload(sim, live_of(forced, sim->reading.live) * sim->reading.scale, forced->retained_share);
    if (forced->flags & DEMAND_RECOMPUTED)
        metaspace_recompute(sim->policy, &sim->threshold, sim->committed_bytes);
}

static const struct demand_point *next_forced(const struct metaspace_demand *demand, const struct demand_point *point)
{
    while (point++ != array_last(&demand->points)) {
        if (point->flags & DEMAND_FORCED)
            return point;
    }
    return NULL;
}

static double first_threshold(const struct metaspace_demand *demand, const struct metaspace_policy *policy)
{
    double bytes = fmax(policy->flags[METASPACE_SIZE], demand->start_threshold_bytes);
    return multiple_below(fmin(bytes, policy->flags[METASPACE_MAX_SIZE]), policy->granule_bytes);
}

struct metaspace_simulated metaspace_simulate(const struct run *run, const struct traits *traits,
                                              const struct metaspace_demand *demand,
                                              const struct metaspace_policy *policy, struct demand_reading reading,
                                              predicted_staircase *staircase)
{
    struct playback sim = { run, traits, demand, policy, reading, staircase, .point = demand->points.items };
    double unseen = isfinite(demand->unseen_bytes) ? demand->unseen_bytes * reading.unseen_share : 0;
    sim.end_bytes = array_last(&demand->points)->loaded_bytes + unseen;
    sim.threshold.bytes = first_threshold(demand, policy);
    record(&sim, false);

    const struct demand_point *forced = next_forced(demand, sim.point);
    for (size_t hits = 0; !sim.result.cut_short;) {
        double hit_bytes = sim.loaded_bytes + (sim.threshold.bytes - sim.occupied_bytes) / reading.scale;
        /* A cycle that is under way takes steps instead. */
        double grace = demand->concurrent && forced != NULL ? forced->creep_bytes : 0;
        if (forced != NULL && forced->loaded_bytes < hit_bytes + grace) {
            run_forced(&sim, forced);
            forced = next_forced(demand, forced);
            record(&sim, false);
            continue;
        }
        load(&sim, hit_bytes);
        if (hit_bytes > sim.end_bytes + SAME_PLACE_BYTES)
            break;
        (demand->concurrent ? run_cycle : run_full_gc)(&sim, in_window(&sim));
        record(&sim, true);
        sim.result.cut_short |= ++hits > demand->points.count + MAX_EXTRA_HITS;
    }
    return sim.result;
}

static float between(float from, float to, double share)
{
    return (float)(from + (to - from) * share);
}

/* Copies the demand's points from `*next` up to a time. The collections that the run's heap asked for are no longer
 * forced. */
static void copy_points(const struct metaspace_demand *from, size_t *next, int64_t to_ns, struct metaspace_demand *to)
{
    for (; *next < from->points.count && (*next == 0 || from->points.items[*next].time_ns <= to_ns); ++*next) {
        struct demand_point point = from->points.items[*next];
        if (!(point.flags & DEMAND_REQUESTED))
            point.flags &= (uint8_t)~DEMAND_FORCED;
        *array_push(&to->points) = point;
    }
}

struct metaspace_demand metaspace_demand_beside(const struct metaspace_demand *demand,
                                                const struct heap_collections *heap)
{
    struct metaspace_demand beside = *demand;
    memset(&beside.points, 0, sizeof beside.points);
    beside.concurrent = heap->traits->concurrent;
    size_t next = 0, idle = 0;
    double passed = 0, last_bytes = 0; /* collections before this slice, and where the last one came */
    int64_t from_ns = demand->points.items[0].time_ns;
    for (const struct collection_slice *slice = heap->slices; slice < heap->slices + heap->slice_count; slice++) {
        for (size_t number = (size_t)passed + 1; (double)number <= passed + slice->count; number++) {
            int64_t time_ns =
                from_ns + (int64_t)((double)(slice->to_ns - from_ns) * ((double)number - passed) / slice->count);
            copy_points(demand, &next, time_ns, &beside);
            const struct demand_point *a = &demand->points.items[next - 1], *b = a + (next < demand->points.count);
            double share =
                b->time_ns > a->time_ns ? (double)(time_ns - a->time_ns) / (double)(b->time_ns - a->time_ns) : 0;
            double bytes = a->loaded_bytes + (b->loaded_bytes - a->loaded_bytes) * share;
            idle = bytes < last_bytes + MB ? idle + 1 : 0;
            last_bytes = idle == 0 ? bytes : last_bytes;
            if (idle <= COLLECTIONS_TO_SETTLE)
                *array_push(&beside.points) =
                    (struct demand_point){ bytes,
                                           time_ns,
                                           between(a->live_bytes, b->live_bytes, share),
                                           between(a->live_low_bytes, b->live_low_bytes, share),
                                           between(a->live_high_bytes, b->live_high_bytes, share),
                                           b->retained_share,
                                           b->creep_bytes,
                                           DEMAND_FORCED | DEMAND_RECOMPUTED };
        }
        passed += slice->count;
        from_ns = slice->to_ns;
    }
    copy_points(demand, &next, INT64_MAX, &beside);
    return beside;
}
